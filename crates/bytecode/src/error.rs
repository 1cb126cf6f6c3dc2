//! Why a source could not be compiled.

use std::fmt;

use tackjs_syntax::{ErrorKind, ParseError};

/// Which JavaScript error a [`CompileError`] becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompileErrorKind {
    /// A `SyntaxError`.
    Syntax,
    /// The code nests too deeply or is too large: a `RangeError`.
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    pub kind: CompileErrorKind,
    pub message: String,
    /// A byte offset into the source.
    pub offset: u32,
}

impl From<ParseError> for CompileError {
    fn from(error: ParseError) -> CompileError {
        let kind = match error.kind {
            ErrorKind::Syntax => CompileErrorKind::Syntax,
            ErrorKind::StackOverflow => CompileErrorKind::Limit,
        };
        CompileError { kind, message: error.message, offset: error.offset }
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for CompileError {}

impl CompileError {
    pub(crate) fn syntax(message: String, offset: u32) -> CompileError {
        CompileError { kind: CompileErrorKind::Syntax, message, offset }
    }

    pub(crate) fn too_large(offset: u32) -> CompileError {
        CompileError { kind: CompileErrorKind::Limit, message: "Function is too large to compile".into(), offset }
    }

    /// Fails if the native stack has grown past `stack_limit`.
    #[inline]
    pub(crate) fn check_stack(stack_limit: usize, offset: u32) -> Result<(), CompileError> {
        let marker = 0u8;
        if (&raw const marker).addr() >= stack_limit {
            return Ok(());
        }
        Err(CompileError { kind: CompileErrorKind::Limit, message: "Maximum call stack size exceeded".into(), offset })
    }
}
