//! The JavaScript parser of Tack.
//!
//! One pass over a source reports every early error, but keeps a syntax tree only for the outermost code. Each inner
//! function shrinks to a [`FunctionSummary`], from which `parse_function` rebuilds its tree on the first call.
//!
//! ```text
//! fn parse_script(source: &Source, stack_limit: usize) -> Result<Program, ParseError>
//! fn parse_module(source: &Source, stack_limit: usize) -> Result<Module, ParseError>
//! fn parse_eval(source: &Source, context: &EvalContext, stack_limit: usize) -> Result<Program, ParseError>
//! fn parse_function(source: &Source, summary: &FunctionSummary, stack_limit: usize) -> Result<Function, ParseError>
//! fn parse_dynamic_function(source: &Source, parameters_end: u32, body_start: u32, stack_limit: usize)
//!     -> Result<Rc<FunctionSummary>, ParseError>
//! ```
//!
//! `stack_limit` is the lowest native stack address that the parser may use. `parse_dynamic_function` takes
//! `[async ]function[*] anonymous(PARAMETERS\n) {\nBODY\n}` with the byte offsets of that `)` and that `{`.

mod arena;
pub mod ast;
mod error;
mod names;
mod source;
mod summary;
mod text;

pub use error::{ErrorKind, ParseError};
pub use names::Name;
pub use source::{Location, Source, Span};
pub use summary::{EvalContext, FreeName, FunctionKind, FunctionSummary};
pub use text::Text;
