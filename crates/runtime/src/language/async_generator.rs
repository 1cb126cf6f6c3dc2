//! Asynchronous generators, which serve their requests one after another.

use std::cell::Cell;
use std::ops::ControlFlow;

use crate::promise::{Outcome, Promise};
use crate::{
    Coroutine, Field, Instance, Intrinsic, JsResult, Object, Record, ResumeMode, Value, Vm, object_class, record_class,
    trace_fields,
};

/// A call of `next`, `throw` or `return` that has no answer yet.
struct Request {
    mode: ResumeMode,
    value: Value,
    promise: Promise,
    next: Field<Option<Record<Request>>>,
}
trace_fields!(Request { value, promise, next });
record_class!(Request);

/// The internal slots of an asynchronous generator.
pub struct AsyncGenerator {
    /// None once it has finished.
    coroutine: Field<Option<Record<Coroutine>>>,
    /// The oldest request and the newest.
    queue: Field<Option<(Record<Request>, Record<Request>)>>,
    has_started: Cell<bool>,
    /// Whether the queue is being served, or will be when an awaited value settles.
    is_busy: Cell<bool>,
}
trace_fields!(AsyncGenerator { coroutine, queue });
object_class!(AsyncGenerator, "AsyncGenerator");

impl AsyncGenerator {
    pub(super) fn create(vm: &Vm, coroutine: Record<Coroutine>) -> JsResult<Object> {
        let prototype = vm.prototype_for(Some(coroutine.function.object()), Intrinsic::AsyncGeneratorPrototype)?;
        let (queue, has_started, is_busy) = Default::default();
        let data = AsyncGenerator { coroutine: Field::new(Some(coroutine)), queue, has_started, is_busy };
        let generator = Instance::new(vm, Some(prototype), data);
        coroutine.driver.set(vm, coroutine, generator.into());
        Ok(generator.object())
    }
}

impl Instance<AsyncGenerator> {
    /// `next`, `throw` and `return`.
    pub fn request(self, vm: &Vm, mode: ResumeMode, value: Value) -> JsResult<Promise> {
        let request = Record::new(vm, Request { mode, value, promise: Promise::new(vm), next: Field::new(None) });
        let oldest = self.queue.get().map_or(request, |(oldest, newest)| {
            newest.next.set(vm, newest, Some(request));
            oldest
        });
        self.queue.set(vm, self, Some((oldest, request)));
        if !self.is_busy.replace(true) {
            self.serve(vm)?;
        }
        Ok(request.promise)
    }

    /// Serves requests until none is left, or one has to wait.
    fn serve(self, vm: &Vm) -> JsResult<()> {
        while let Some((request, _)) = self.queue.get() {
            let can_run = self.has_started.replace(true) || request.mode == ResumeMode::Next;
            let progress = match self.coroutine.get().filter(|_| can_run) {
                Some(coroutine) => {
                    self.take_result(vm, coroutine, coroutine.resume(vm, request.mode, request.value))?
                }
                None => self.answer_when_finished(vm, request)?,
            };
            if progress.is_break() {
                return Ok(());
            }
        }
        self.is_busy.set(false);
        Ok(())
    }

    pub(super) fn go_on_after_await(
        self,
        vm: &Vm,
        coroutine: Record<Coroutine>,
        result: JsResult<Value>,
    ) -> JsResult<()> {
        if self.take_result(vm, coroutine, result)?.is_break() { Ok(()) } else { self.serve(vm) }
    }

    /// Answers the oldest request with what the code gave, unless the code has stopped at an `await`.
    fn take_result(self, vm: &Vm, coroutine: Record<Coroutine>, result: JsResult<Value>) -> JsResult<ControlFlow<()>> {
        let outcome = vm.outcome_of(result)?;
        if outcome == Ok(coroutine.to_value()) {
            return Ok(ControlFlow::Break(()));
        }
        if outcome.is_err() || coroutine.suspended_at.get().is_none() {
            self.coroutine.set(vm, self, None);
        }
        self.answer(vm, outcome).map(ControlFlow::Continue)
    }

    fn answer_when_finished(self, vm: &Vm, request: Record<Request>) -> JsResult<ControlFlow<()>> {
        self.coroutine.set(vm, self, None);
        let result = match request.mode {
            ResumeMode::Return => match vm.await_value(request.value, answer_awaited_return, self.into()) {
                Ok(()) => return Ok(ControlFlow::Break(())),
                Err(thrown) => Err(thrown),
            },
            mode => mode.outcome_when_finished(vm, request.value),
        };
        self.answer(vm, vm.outcome_of(result)?).map(ControlFlow::Continue)
    }

    fn answer(self, vm: &Vm, outcome: Outcome) -> JsResult<()> {
        let Some((oldest, newest)) = self.queue.get() else { return Ok(()) };
        self.queue.set(vm, self, oldest.next.get().map(|next| (next, newest)));
        let done = self.coroutine.get().is_none();
        oldest.promise.settle(vm, outcome.map(|value| vm.iterator_result(value, done).into()))
    }
}

fn answer_awaited_return(vm: &Vm, generator: Value, outcome: Outcome) -> JsResult<()> {
    let generator = generator.instance::<AsyncGenerator>(vm).expect("the reaction holds a generator");
    generator.answer(vm, outcome).and_then(|()| generator.serve(vm))
}
