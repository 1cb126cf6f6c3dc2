//! A JavaScript engine that adapts when the workload changes.
//!
//! A [`Runtime`] is a heap and stays on one thread. A [`Context`] is a global object in it. Scripts reach only what
//! the host gives them.
//!
//! ```
//! use tackjs::{Runtime, Value};
//!
//! let runtime = Runtime::new();
//! let context = runtime.context();
//! context.define_function("half", |call| Ok(Value::from(call.argument(0).to_number(call.context())? / 2.0)))?;
//! let result = context.eval("example.js", "half(84)")?;
//! assert_eq!(result.as_number(), Some(42.0));
//! # Ok::<(), tackjs::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod context;
mod error;
mod exception;
mod file_loader;
mod function;
mod globals;
mod inspect;
mod jobs;
mod module;
mod runtime;
mod source;
mod value;

pub use context::Context;
pub use error::{Error, ErrorKind, Location, Result};
pub use file_loader::FileLoader;
pub use function::Call;
pub use globals::Level;
pub use module::{Module, ModuleLoader};
pub use runtime::{InterruptHandle, Runtime, RuntimeBuilder, Stats, Stress};
pub use source::{decode_source, read_source};
pub use value::Value;
