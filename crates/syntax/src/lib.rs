//! The JavaScript parser of Tack.
//!
//! One pass over a source reports every early error, but keeps a syntax tree only for the outermost code. Each inner
//! function shrinks to a [`FunctionSummary`], from which [`parse_function`] rebuilds its tree on the first call. A
//! reparse jumps over the functions inside, so no text is parsed more than twice.
//!
//! Every entry point takes a `stack_limit`: the lowest native stack address that the parser may use. A source that
//! nests too deeply for it fails with [`ErrorKind::StackOverflow`].
//!
//! ```
//! use tackjs_syntax::ast::StmtKind;
//! use tackjs_syntax::{Source, parse_function, parse_script};
//!
//! let source = Source::new("add.js", "function add(a) { return a + step; }".to_owned());
//! let script = parse_script(&source, 0)?;
//! let first = script.ast[script.body][0];
//! let StmtKind::Function { function, .. } = script.ast[first].kind else { panic!("a declaration") };
//! let summary = &script.ast[function];
//! assert_eq!(summary.free_names[0].name, source.intern("step"));
//! assert_eq!(parse_function(&source, summary, 0)?.parameters.len(), 1);
//! # Ok::<(), tackjs_syntax::ParseError>(())
//! ```

#![forbid(unsafe_code)]

mod arena;
pub mod ast;
mod error;
mod lexer;
mod names;
mod parser;
mod source;
mod summary;
mod text;

pub use error::{ErrorKind, ParseError};
pub use names::Name;
pub use parser::{parse_dynamic_function, parse_eval, parse_function, parse_module, parse_script};
pub use source::{Location, Source, Span};
pub use summary::{EvalContext, FreeName, FunctionKind, FunctionSummary};
pub use text::Text;
