//! What the parser reports when it rejects a source.

use std::fmt;

/// Which JavaScript error a [`ParseError`] becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A `SyntaxError`.
    Syntax,
    /// The source nests too deeply for the native stack: a `RangeError`.
    StackOverflow,
}

/// The first error in a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub kind: ErrorKind,
    pub message: String,
    /// A byte offset into the source.
    pub offset: u32,
}

/// The error is boxed so that results stay in registers.
pub(crate) type Parsed<T> = Result<T, Box<ParseError>>;

#[cold]
#[inline(never)]
pub(crate) fn syntax_error(offset: u32, message: impl Into<String>) -> Box<ParseError> {
    Box::new(ParseError { kind: ErrorKind::Syntax, message: message.into(), offset })
}

#[inline]
pub(crate) fn fail<T>(offset: u32, message: &'static str) -> Parsed<T> {
    Err(syntax_error(offset, message))
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ParseError {}
