//! The parts of the language that generated code leaves to the runtime.

mod constants;

pub(crate) use constants::link_constant;
use tackjs_bytecode::RuntimeFunction;

use crate::{JsResult, Value, Vm};

/// Runs the operation of a `CallRuntime` instruction.
pub fn call_runtime(vm: &Vm, function: RuntimeFunction, _arguments: &[Value]) -> JsResult<Value> {
    Err(vm.type_error(format!("{function:?} is not supported")))
}
