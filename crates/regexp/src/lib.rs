//! The regular expression engine of Tack: ECMAScript patterns, matched by backtracking over Latin-1 or UTF-16.
//!
//! A pattern passes through four stages. `parser` checks the syntax, `tree` applies flags and Unicode data,
//! `program` emits instructions and plans where a search starts, and `matcher` runs them.
//!
//! ```
//! use tackjs_regexp::{Flags, Regex, Scratch};
//!
//! let pattern: Vec<u16> = r"(\d+)px".encode_utf16().collect();
//! let regex = Regex::new(&pattern, Flags::IGNORE_CASE)?;
//! let mut captures = [0; 4];
//! assert!(regex.search(b"width: 12PX", 0, &mut captures, &mut Scratch::new(), &mut || false)?);
//! assert_eq!(captures, [7, 11, 7, 9]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ast;
mod error;
mod flags;
mod guard;
mod input;
mod matcher;
mod parser;
mod program;
mod regex;
#[cfg(test)]
mod tests;
mod tree;
mod unicode;

pub use ast::NamedGroup;
pub use error::{MatchError, SyntaxError};
pub use flags::Flags;
pub use input::CodeUnit;
pub use matcher::{DEFAULT_STACK_LIMIT, Poll, Scratch, UNSET};
pub use parser::{MAX_CAPTURES, MAX_NESTING};
pub use regex::Regex;

/// Checks a pattern for early errors without building any character set or program.
pub fn validate(pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    parser::parse(pattern, flags).map(drop)
}

/// Whether the compiler takes its shortcuts. Tests compare them against the plain translation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tuning {
    Optimized,
    #[cfg(test)]
    Plain,
}

impl Tuning {
    fn optimizes(self) -> bool {
        self == Tuning::Optimized
    }
}
