//! The abstract operations on values.

mod arithmetic;
mod compare;
mod convert;
mod iterate;
mod number;
mod property;

pub use arithmetic::{BinaryOp, UnaryOp, js_mod, js_pow};
pub use convert::Hint;
pub use iterate::IteratorRecord;
pub(crate) use iterate::require_result;
pub(crate) use number::split_radix_prefix;
pub use number::{MAX_SAFE_INTEGER, double_to_int32, string_to_number};
