//! `await`, and the promise of an asynchronous function.

use tackjs_bytecode::FunctionFlags;
use tackjs_heap::Gc;

use super::AsyncGenerator;
use crate::promise::{Outcome, Promise};
use crate::{Closure, Coroutine, JsResult, Record, ResumeMode, Value, Vm};

/// The driver of an asynchronous function is its promise. A generator becomes the driver later.
pub(super) fn new_coroutine(vm: &Vm, function: Gc<Closure>) -> Record<Coroutine> {
    let has_promise = function.code.flags & (FunctionFlags::ASYNC | FunctionFlags::GENERATOR) == FunctionFlags::ASYNC;
    Coroutine::new(vm, function, if has_promise { Promise::new(vm).into() } else { Value::UNDEFINED })
}

/// Gives the value to suspend with: the promise of a function, or for a generator the coroutine, which no `yield`
/// can give.
pub(super) fn await_value(vm: &Vm, coroutine: Record<Coroutine>, value: Value) -> JsResult<Value> {
    vm.await_value(value, resume_after_await, coroutine.to_value())?;
    let is_generator = coroutine.function.code.flags.contains(FunctionFlags::GENERATOR);
    Ok(if is_generator { coroutine.to_value() } else { coroutine.driver.get() })
}

fn resume_after_await(vm: &Vm, coroutine: Value, outcome: Outcome) -> JsResult<()> {
    let coroutine = Record::<Coroutine>::from_value(coroutine).expect("the reaction holds a coroutine");
    let result = match outcome {
        Ok(value) => coroutine.resume(vm, ResumeMode::Next, value),
        Err(reason) => coroutine.resume(vm, ResumeMode::Throw, reason),
    };
    match coroutine.driver.get().instance::<AsyncGenerator>(vm) {
        Some(generator) => generator.go_on_after_await(vm, coroutine, result),
        None => result.map(|_| ()),
    }
}

/// Settles the promise of an asynchronous function, and gives it.
pub(super) fn settle(vm: &Vm, coroutine: Record<Coroutine>, outcome: Outcome) -> JsResult<Value> {
    let promise = Promise::from_value(vm, coroutine.driver.get()).expect("the driver is a promise");
    promise.settle(vm, outcome).map(|()| promise.into())
}
