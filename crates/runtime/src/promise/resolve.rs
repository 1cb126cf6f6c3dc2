//! Resolving a promise, which may mean following a thenable.

use super::{Capability, Outcome, Promise, State};
use crate::{Arguments, Field, Intrinsic, JsResult, NativeFunction, Record, Value, Vm, record_class, trace_fields};

/// What a pair of resolving functions shares. The first call of either takes the promise.
struct Unresolved(Field<Option<Promise>>);
trace_fields!(Unresolved { 0 });
record_class!(Unresolved);

impl Promise {
    /// Does what the promise's `resolve` function would. It fails only by termination.
    #[inline]
    pub fn resolve(self, vm: &Vm, resolution: Value) -> JsResult<()> {
        if resolution.is_object() {
            return self.resolve_with_object(vm, resolution);
        }
        self.fulfill(vm, resolution);
        Ok(())
    }

    fn resolve_with_object(self, vm: &Vm, resolution: Value) -> JsResult<()> {
        let then = if resolution == self.into() {
            Err(vm.type_error("Chaining cycle detected for promise #<Promise>"))
        } else if Promise::unmodified(vm, resolution).is_some() {
            Ok(vm.intrinsic(Intrinsic::PromiseThen).into())
        } else {
            resolution.get(vm, vm.names.then)
        };
        match vm.outcome_of(then)? {
            Ok(then) if then.is_callable() => vm.enqueue_job(follow_thenable, [self.into(), resolution, then]),
            Ok(_) => self.fulfill(vm, resolution),
            Err(reason) => self.reject(vm, reason),
        }
        Ok(())
    }

    /// Resolves or rejects. It fails only by termination.
    #[inline]
    pub fn settle(self, vm: &Vm, outcome: Outcome) -> JsResult<()> {
        match outcome {
            Ok(value) => return self.resolve(vm, value),
            Err(reason) => self.reject(vm, reason),
        }
        Ok(())
    }

    /// Fulfills a pending promise without looking for a `then`.
    #[inline]
    pub fn fulfill(self, vm: &Vm, value: Value) {
        self.finish(vm, State::Fulfilled, value);
    }

    /// Rejects a pending promise.
    pub fn reject(self, vm: &Vm, reason: Value) {
        if self.finish(vm, State::Rejected, reason) && !self.0.is_handled.get() {
            self.note_unhandled(vm);
        }
    }

    #[inline]
    fn finish(self, vm: &Vm, state: State, result: Value) -> bool {
        if self.0.state.get() != State::Pending {
            return false;
        }
        let reactions = self.0.contents.get();
        self.0.state.set(state);
        self.0.contents.set(vm, self.0, result);
        self.trigger(vm, reactions);
        true
    }

    /// CreateResolvingFunctions: `resolve` and `reject`.
    pub fn resolving_functions(self, vm: &Vm) -> [Value; 2] {
        let shared = Record::new(vm, Unresolved(Field::new(Some(self)))).to_value();
        [
            NativeFunction::create(vm, "", 1, |vm, args| settle_once(vm, args, Ok(args.get(0))), shared).into(),
            NativeFunction::create(vm, "", 1, |vm, args| settle_once(vm, args, Err(args.get(0))), shared).into(),
        ]
    }

    /// Calls an executor, or a thenable's `then`, with new resolving functions, and rejects if it throws.
    pub fn run_executor(self, vm: &Vm, executor: Value, this: Value) -> JsResult<()> {
        let functions = self.resolving_functions(vm);
        if let Err(reason) = vm.outcome_of(vm.call(executor, this, &functions))? {
            vm.call(functions[1], Value::UNDEFINED, &[reason])?;
        }
        Ok(())
    }
}

fn settle_once(vm: &Vm, args: &Arguments<'_>, outcome: Outcome) -> JsResult<Value> {
    let shared = Record::<Unresolved>::from_value(args.callee.data).expect("a resolving function holds its record");
    if let Some(promise) = shared.0.get() {
        shared.0.set(vm, shared, None);
        promise.settle(vm, outcome)?;
    }
    Ok(Value::UNDEFINED)
}

fn follow_thenable(vm: &Vm, [promise, thenable, then]: [Value; 3]) -> JsResult<()> {
    let promise = Promise::from_value(vm, promise).expect("the job holds a promise");
    match Promise::unmodified(vm, thenable).filter(|_| then == vm.intrinsic(Intrinsic::PromiseThen).into()) {
        // No script could see the resolving functions, or the promise that `then` would return.
        Some(source) => source.then(vm, Value::UNDEFINED, Value::UNDEFINED, Some(Capability::Direct(promise))),
        None => promise.run_executor(vm, then, thenable)?,
    }
    Ok(())
}
