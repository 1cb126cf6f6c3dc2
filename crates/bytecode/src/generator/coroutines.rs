//! `yield`, `yield*` and `await`.

use tackjs_syntax::ast::ExprId;

use super::iteration::{Iteration, Protocol};
use super::{Dest, Generator};
use crate::opcodes::op;
use crate::operand::Reg;
use crate::runtime_function::RuntimeFunction;
use crate::template::FunctionFlags;

/// The results of `ResumeMode`.
const NEXT: i32 = 0;
const THROW: i32 = 1;
const RETURN: i32 = 2;

impl Generator<'_> {
    /// Whether the function's result is a promise.
    pub(super) fn is_async_function(&self) -> bool {
        self.flags.contains(FunctionFlags::ASYNC) && !self.flags.contains(FunctionFlags::GENERATOR)
    }

    pub(super) fn is_async_generator(&self) -> bool {
        self.flags.contains(FunctionFlags::ASYNC | FunctionFlags::GENERATOR)
    }

    pub(super) fn new_coroutine(&mut self) -> Reg {
        let coroutine = self.call_runtime(RuntimeFunction::NewCoroutine, &[Reg::CALLEE], Dest::Any);
        *self.coroutine.insert(coroutine)
    }

    fn coroutine(&self) -> Reg {
        self.coroutine.expect("the parser allows `yield` and `await` only in coroutines")
    }

    /// Generates the body of an asynchronous function.
    pub(super) fn rejecting_on_throw(&mut self, generate: impl FnOnce(&mut Self)) {
        self.try_catch(generate, |this, error| {
            this.return_from_async(RuntimeFunction::RejectAsync, this.coroutine(), error)
        });
    }

    pub(super) fn return_from_async(&mut self, settle: RuntimeFunction, coroutine: Reg, result: Reg) {
        let value = self.with_temporaries(|this| this.call_runtime(settle, &[coroutine, result], Dest::Any));
        self.emit(op::Return { value });
    }

    pub(super) fn suspend(&mut self, value: Reg, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::Suspend { dst: dst.out(), generator: self.coroutine(), value });
        dst
    }

    fn resume_mode(&mut self, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::ResumeMode { dst: dst.out(), generator: self.coroutine() });
        dst
    }

    /// Waits for a value to settle, and puts its result or its reason in `settled`.
    fn wait_for(&mut self, value: Reg, settled: Reg) {
        self.call_runtime(RuntimeFunction::Await, &[self.coroutine(), value], Dest::Into(settled));
        self.suspend(settled, Dest::Into(settled));
    }

    pub(super) fn await_value(&mut self, value: Reg, dest: Dest) -> Reg {
        let settled = self.scratch(dest);
        self.wait_for(value, settled);
        self.skippable(|this, fulfilled| {
            let mode = this.resume_mode(Dest::Any);
            this.jump_if_int(mode, NEXT, true, fulfilled);
            this.emit(op::Throw { value: settled, rethrow: false });
        });
        self.deliver(settled, dest)
    }

    /// Returns a value, which an asynchronous generator awaits first.
    pub(super) fn return_awaited(&mut self, value: Reg) {
        let value = if self.is_async_generator() { self.await_value(value, Dest::Any) } else { value };
        self.return_value(value);
    }

    pub(super) fn yield_value(&mut self, value: Reg, dest: Dest) -> Reg {
        let received = self.scratch(dest);
        if self.is_async_generator() {
            self.await_value(value, Dest::Into(received));
        } else {
            let done = self.load_bool(false, Dest::Any);
            self.new_object(["value".into(), "done".into()].into(), &[value, done], 2, Dest::Into(received));
        }
        self.suspend(received, Dest::Into(received));
        self.skippable(|this, resumed| {
            let mode = this.resume_mode(Dest::Any);
            this.jump_if_int(mode, NEXT, true, resumed);
            this.skippable(|this, returns| {
                this.jump_if_int(mode, THROW, false, returns);
                this.emit(op::Throw { value: received, rethrow: false });
            });
            this.return_awaited(received);
        });
        self.deliver(received, dest)
    }

    /// `yield*`
    pub(super) fn delegate(&mut self, operand: ExprId, dest: Dest) -> Reg {
        let is_async = self.is_async_generator();
        let iterable = self.private_value(operand);
        self.code.position = self.ast[operand].position;
        let protocol = if is_async { Protocol::Async } else { Protocol::Sync };
        let iteration = self.open_iterator(iterable, Some(self.ast[operand].span), protocol);
        let received = self.value_or_undefined(None);
        let (mode, result) = (self.load_int(NEXT, Dest::Any), self.temporary());
        self.skippable(|this, finished| {
            let header = this.begin_loop();
            let method = this.delegated_method(&iteration, mode, received);
            this.call(method, Some(iteration.iterator), &[received], Dest::Into(result));
            this.check_iterator_result(&iteration, result, finished);
            if is_async {
                this.get_property(result, "value", Dest::Into(result));
            }
            this.suspend(result, Dest::Into(received));
            this.resume_mode(Dest::Into(mode));
            if is_async {
                this.await_returned_value(mode, received);
            }
            this.code.loop_back(header);
        });
        self.get_property(result, "value", Dest::Into(result));
        self.skippable(|this, goes_on| {
            this.jump_if_int(mode, RETURN, false, goes_on);
            this.return_value(result);
        });
        self.deliver(result, dest)
    }

    /// The method of the inner iterator that stands for the way in which the generator was resumed.
    fn delegated_method(&mut self, iteration: &Iteration, mode: Reg, received: Reg) -> Reg {
        let method = self.temporary();
        self.copy(method, iteration.next);
        self.skippable(|this, found| {
            this.jump_if_int(mode, NEXT, true, found);
            this.skippable(|this, returns| {
                this.jump_if_int(mode, THROW, false, returns);
                this.get_property(iteration.iterator, "throw", Dest::Into(method));
                this.jump_if_nullish(method, false, found);
                this.close_iterator(iteration, false);
                this.throw_type_error("The iterator does not provide a 'throw' method");
            });
            this.get_property(iteration.iterator, "return", Dest::Into(method));
            this.jump_if_nullish(method, false, found);
            this.return_awaited(received);
        });
        method
    }

    /// If the generator was told to return, awaits the value. A rejection turns the request into a throw.
    fn await_returned_value(&mut self, mode: Reg, received: Reg) {
        self.skippable(|this, end| {
            this.jump_if_int(mode, RETURN, false, end);
            this.try_catch(
                |this| _ = this.await_value(received, Dest::Into(received)),
                |this, reason| {
                    this.copy(received, reason);
                    this.load_int(THROW, Dest::Into(mode));
                },
            );
        });
    }
}
