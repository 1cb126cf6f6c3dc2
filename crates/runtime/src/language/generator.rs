//! Generator objects.

use std::cell::Cell;

use crate::{
    Coroutine, Field, Instance, Intrinsic, JsResult, Object, Record, ResumeMode, Value, Vm, object_class, trace_fields,
};

/// The internal slots of a generator.
pub struct Generator {
    /// None once it has finished.
    coroutine: Field<Option<Record<Coroutine>>>,
    has_started: Cell<bool>,
}
trace_fields!(Generator { coroutine });
object_class!(Generator, "Generator");

impl Generator {
    pub(super) fn create(vm: &Vm, coroutine: Record<Coroutine>) -> JsResult<Object> {
        let prototype = vm.prototype_for(Some(coroutine.function.object()), Intrinsic::GeneratorPrototype)?;
        let generator = Generator { coroutine: Field::new(Some(coroutine)), has_started: Cell::new(false) };
        Ok(Instance::new(vm, Some(prototype), generator).object())
    }
}

impl Instance<Generator> {
    /// `next`, `throw` and `return`.
    #[inline]
    pub fn resume(self, vm: &Vm, mode: ResumeMode, value: Value) -> JsResult<Value> {
        let can_run = self.has_started.replace(true) || mode == ResumeMode::Next;
        let result = match self.coroutine.get().filter(|_| can_run) {
            Some(coroutine) if coroutine.suspended_at.get().is_none() => {
                return Err(vm.type_error("Generator is already running"));
            }
            Some(coroutine) => match coroutine.resume(vm, mode, value) {
                // The code makes the result of a `yield` itself, because `yield*` passes results on unchanged.
                Ok(yielded) if coroutine.suspended_at.get().is_some() => return Ok(yielded),
                ended => ended,
            },
            None => mode.outcome_when_finished(vm, value),
        };
        self.coroutine.set(vm, self, None);
        Ok(vm.iterator_result(result?, true).into())
    }
}

impl ResumeMode {
    /// What a request gives when the generator has no code left to run.
    pub(super) fn outcome_when_finished(self, vm: &Vm, value: Value) -> JsResult<Value> {
        match self {
            ResumeMode::Next => Ok(Value::UNDEFINED),
            ResumeMode::Throw => Err(vm.throw(value)),
            ResumeMode::Return => Ok(value),
        }
    }
}
