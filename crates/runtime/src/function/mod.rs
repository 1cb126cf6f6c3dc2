//! Functions, and calling them.

mod call;
mod closure;
mod construction;
mod native;

pub use closure::Closure;
pub use construction::Construction;
pub(crate) use native::NativeParts;
pub use native::{Arguments, Known, NativeFn, NativeFunction};

use crate::{Value, Vm};

/// Runs a closure: `(vm, callee, this, argument_count, arguments, new_target)`. Gives `Value::THROWN` if it throws.
/// It may leave the runtime's top frame pointing anywhere, so its caller restores that.
pub type Entry = unsafe extern "C" fn(&Vm, Value, Value, usize, *const Value, Value) -> Value;
