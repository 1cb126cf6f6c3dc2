//! The regular expression engine of Tack.
#![allow(dead_code)]

mod ast;
mod error;
mod flags;
mod parser;
mod unicode;

pub use error::SyntaxError;
pub use flags::Flags;
pub use parser::{MAX_CAPTURES, MAX_NESTING};

/// Checks a pattern for early errors without building any character set or program.
pub fn validate(pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    parser::parse(pattern, flags).map(drop)
}
