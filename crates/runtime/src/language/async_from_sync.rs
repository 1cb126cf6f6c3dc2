//! The asynchronous view of a synchronous iterator, for `for await` and `yield*`.

use crate::ops::{IteratorRecord, require_result};
use crate::promise::{Outcome, Promise};
use crate::{
    Instance, Intrinsic, JsResult, Object, Record, ResumeMode, Value, Vm, object_class, record_class, trace_fields,
};

/// The internal slots of the view.
pub struct AsyncFromSyncIterator(IteratorRecord);
trace_fields!(AsyncFromSyncIterator { 0 });
object_class!(AsyncFromSyncIterator, "Async-from-Sync Iterator");

/// A step whose value is being awaited.
struct PendingStep {
    promise: Promise,
    done: bool,
    /// The iterator to close if the value is rejected.
    open: Option<IteratorRecord>,
}
trace_fields!(PendingStep { promise, open });
record_class!(PendingStep);

impl AsyncFromSyncIterator {
    pub fn create(vm: &Vm, source: IteratorRecord) -> Object {
        let prototype = vm.intrinsic(Intrinsic::AsyncFromSyncIteratorPrototype);
        Instance::new(vm, Some(prototype), AsyncFromSyncIterator(source)).object()
    }

    /// `next`, `throw` and `return`. The first argument, if there is one, is passed on.
    pub fn request(&self, vm: &Vm, mode: ResumeMode, arguments: &[Value]) -> JsResult<Promise> {
        let promise = Promise::new(vm);
        if let Err(thrown) = self.start_step(vm, promise, mode, &arguments[..arguments.len().min(1)]) {
            promise.reject(vm, vm.catch(thrown)?);
        }
        Ok(promise)
    }

    fn start_step(&self, vm: &Vm, promise: Promise, mode: ResumeMode, arguments: &[Value]) -> JsResult<()> {
        let (source, iterator) = (self.0, Value::from(self.0.iterator));
        let method = match mode {
            ResumeMode::Next => Some(source.next),
            ResumeMode::Throw => iterator.get_method(vm, vm.names.throw)?,
            ResumeMode::Return => iterator.get_method(vm, vm.names.return_)?,
        };
        let Some(method) = method else {
            if mode == ResumeMode::Throw {
                source.close(vm)?;
                return Err(vm.type_error("The iterator does not provide a 'throw' method"));
            }
            let value = arguments.first().copied().unwrap_or(Value::UNDEFINED);
            return promise.resolve(vm, vm.iterator_result(value, true).into());
        };
        let result = require_result(vm, vm.call(method, iterator, arguments)?)?;
        let done = result.get(vm, vm.names.done)?.is_truthy();
        let value = result.get(vm, vm.names.value)?;
        let open = (!done && mode != ResumeMode::Return).then_some(source);
        let step = Record::new(vm, PendingStep { promise, done, open });
        vm.await_value(value, finish_step, step.to_value()).map_err(|thrown| match open {
            Some(open) => open.close_after(vm, thrown),
            None => thrown,
        })
    }
}

fn finish_step(vm: &Vm, step: Value, outcome: Outcome) -> JsResult<()> {
    let step = Record::<PendingStep>::from_value(step).expect("the reaction holds a step");
    if let (Err(reason), Some(open)) = (outcome, step.open) {
        vm.catch(open.close_after(vm, vm.throw(reason)))?;
    }
    step.promise.settle(vm, outcome.map(|value| vm.iterator_result(value, step.done).into()))
}
