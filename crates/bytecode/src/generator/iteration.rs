//! The iterator protocols, and the index loop that replaces them for a plain array.

use tackjs_syntax::Span;

use super::assembler::{LATER, Label};
use super::{Dest, Generator};
use crate::opcodes::op;
use crate::operand::{Reg, Special, TypeTest};
use crate::runtime_function::RuntimeFunction;
use crate::unit::Constant;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Protocol {
    Sync,
    /// Like `Sync`, but a plain array is read by index.
    SyncOrArray,
    Async,
}

/// The registers of an open iterator.
pub(super) struct Iteration {
    /// The iterator, or the array that is read by index.
    pub iterator: Reg,
    /// The `next` method, or the hole for an array.
    pub next: Reg,
    index: Option<Reg>,
    is_async: bool,
}

impl Generator<'_> {
    /// Replaces the iterable in a register with its iterator. `subject` is its text, for an error.
    pub(super) fn open_iterator(&mut self, iterator: Reg, subject: Option<Span>, protocol: Protocol) -> Iteration {
        let next = self.temporary();
        let index = (protocol == Protocol::SyncOrArray).then(|| self.load_int(0, Dest::Any));
        let iteration = Iteration { iterator, next, index, is_async: protocol == Protocol::Async };
        self.skippable(|this, opened| {
            if index.is_some() {
                this.load_special(Special::Hole, Dest::Into(next));
                this.jump_if_type(iterator, TypeTest::PlainArray, true, opened);
            }
            if iteration.is_async {
                this.open_async_iterator(&iteration, subject);
            } else {
                this.open_sync_iterator(&iteration, subject);
            }
            this.get_property(iterator, "next", Dest::Into(next));
        });
        iteration
    }

    fn open_async_iterator(&mut self, iteration: &Iteration, subject: Option<Span>) {
        let &Iteration { iterator, next, .. } = iteration;
        self.either(
            |this, synchronous| {
                this.get_iterator_method(iteration, Constant::AsyncIteratorSymbol, synchronous);
                this.jump_if_nullish(next, true, synchronous);
                this.call_iterator_method(iteration);
            },
            |this| {
                this.open_sync_iterator(iteration, subject);
                this.get_property(iterator, "next", Dest::Into(next));
                this.call_runtime(RuntimeFunction::NewAsyncFromSyncIterator, &[iterator, next], Dest::Into(iterator));
            },
        );
    }

    fn open_sync_iterator(&mut self, iteration: &Iteration, subject: Option<Span>) {
        self.skippable(|this, iterable| {
            this.skippable(|this, nullish| {
                this.get_iterator_method(iteration, Constant::IteratorSymbol, nullish);
                this.jump_if_type(iteration.next, TypeTest::Function, true, iterable);
            });
            let is_async = this.load_bool(iteration.is_async, Dest::Any);
            subject.into_iter().for_each(|span| this.code.subject(span));
            this.throw_new(RuntimeFunction::NewNotIterableError, &[iteration.iterator, is_async]);
        });
        self.call_iterator_method(iteration);
    }

    /// Loads the method of the iterable into the `next` register.
    fn get_iterator_method(&mut self, iteration: &Iteration, symbol: Constant, nullish: Label) {
        self.jump_if_nullish(iteration.iterator, true, nullish);
        self.load_constant(symbol, Dest::Into(iteration.next));
        self.get_keyed(iteration.iterator, iteration.next, Dest::Into(iteration.next));
    }

    fn call_iterator_method(&mut self, iteration: &Iteration) {
        self.call(iteration.next, Some(iteration.iterator), &[], Dest::Into(iteration.iterator));
        self.require_object(iteration.iterator);
    }

    fn require_object(&mut self, value: Reg) {
        self.skippable(|this, is_object| {
            this.jump_if_type(value, TypeTest::Receiver, true, is_object);
            this.throw_new(RuntimeFunction::NewIteratorResultError, &[value]);
        });
    }

    /// Checks what a method of the iterator gave, and jumps if that says it is done.
    pub(super) fn check_iterator_result(&mut self, iteration: &Iteration, result: Reg, exhausted: Label) {
        if iteration.is_async {
            self.await_value(result, Dest::Into(result));
        }
        self.require_object(result);
        let done = self.with_temporaries(|this| this.get_property(result, "done", Dest::Any));
        self.jump_if_truthy(done, true, exhausted);
    }

    /// Advances the iterator, and reads the value if there is a register for it.
    pub(super) fn step_iterator(&mut self, iteration: &Iteration, value: Option<Reg>, exhausted: Label) {
        let &Iteration { iterator, next, index, .. } = iteration;
        let call_next = |this: &mut Self| {
            let result = this.call(next, Some(iterator), &[], Dest::Any);
            this.check_iterator_result(iteration, result, exhausted);
            value.into_iter().for_each(|value| _ = this.get_property(result, "value", Dest::Into(value)));
        };
        let Some(index) = index else { return self.with_temporaries(call_next) };
        self.either(
            |this, array| {
                this.jump_if_special(next, Special::Hole, true, array);
                call_next(this);
            },
            |this| {
                let length = this.get_property(iterator, "length", Dest::Any);
                this.jump(
                    op::JumpIfLess { left: index, right: length, when: false, site: this.site(), target: LATER },
                    exhausted,
                );
                this.get_keyed(iterator, index, value.map_or(Dest::Unused, Dest::Into));
                this.increment(index);
            },
        );
    }

    /// Tells the iterator that it is left early. A `quiet` close ignores any failure.
    pub(super) fn close_iterator(&mut self, iteration: &Iteration, quiet: bool) {
        let &Iteration { iterator, next, index, is_async } = iteration;
        match (is_async, quiet) {
            (true, true) => self.try_catch(|this| this.close_async_iterator(iterator), |_, _| {}),
            (true, false) => self.close_async_iterator(iterator),
            (false, _) => self.skippable(|this, closed| {
                if index.is_some() && !quiet {
                    this.skippable(|this, generic| {
                        this.jump_if_special(next, Special::Hole, false, generic);
                        this.jump_if_type(iterator, TypeTest::PlainArray, true, closed);
                    });
                }
                let arguments = [iterator, next, index.unwrap_or(next), this.load_bool(quiet, Dest::Any)];
                this.call_runtime(RuntimeFunction::CloseIterator, &arguments, Dest::Unused);
            }),
        }
    }

    fn close_async_iterator(&mut self, iterator: Reg) {
        self.skippable(|this, closed| {
            let result = this.get_property(iterator, "return", Dest::Any);
            this.jump_if_nullish(result, true, closed);
            this.call(result, Some(iterator), &[], Dest::Into(result));
            this.await_value(result, Dest::Into(result));
            this.require_object(result);
        });
    }
}
