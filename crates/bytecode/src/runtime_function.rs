//! The operations behind `CallRuntime`.

use crate::operand::{Operand, plain_operand};

/// An operation too rare or too large to have an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum RuntimeFunction {
    /// `(message)`: throws a TypeError.
    ThrowTypeError,
}
plain_operand!(RuntimeFunction, u8, |value| value as u8);
