//! `break`, `continue` and `return`, and the code that must run when they or an exception leave a region.
//!
//! An exit from such a region jumps to a stub behind it, so the cleanup runs outside the region's handlers.

use tackjs_syntax::Name;

use super::assembler::{GuardedRange, Label};
use super::{Dest, Generator};
use crate::opcodes::op;
use crate::operand::{Pc, Reg, Special};
use crate::runtime_function::RuntimeFunction;

/// A way out of a region, other than its end or an exception.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// To the label of the control at this depth.
    Jump {
        depth: usize,
        label: Label,
    },
    Return,
}

/// A statement around the code that is being generated.
pub(super) enum Control {
    /// A labelled statement, or without a name a loop or a `switch`.
    Break(Option<Name>, Label),
    Continue(Label),
    /// A region with a cleanup. A `return` leaves its result in `value`.
    Cleanup {
        value: Reg,
        exits: Vec<(Exit, Label)>,
    },
}

/// The numbers that tell a `finally` block how it was entered. The exits follow.
const ENDED: i32 = 0;
const THREW: i32 = 1;
const FIRST_EXIT: i32 = 2;

impl Generator<'_> {
    fn with_control(&mut self, control: Control, generate: impl FnOnce(&mut Self)) -> Option<Control> {
        self.controls.push(control);
        generate(self);
        self.controls.pop()
    }

    /// Generates code that `break` can leave. It is given the label of its end.
    pub(super) fn breakable(&mut self, name: Option<Name>, generate: impl FnOnce(&mut Self, Label)) {
        self.skippable(|this, end| _ = this.with_control(Control::Break(name, end), |this| generate(this, end)));
    }

    /// Generates code that `continue` can leave.
    pub(super) fn continuable(&mut self, generate: impl FnOnce(&mut Self)) {
        self.skippable(|this, end| _ = this.with_control(Control::Continue(end), generate));
    }

    /// Generates a region, and gives the labels that its exits jump to.
    pub(super) fn intercepting(&mut self, value: Reg, generate: impl FnOnce(&mut Self)) -> Vec<(Exit, Label)> {
        let control = self.with_control(Control::Cleanup { value, exits: Vec::new() }, generate);
        let Some(Control::Cleanup { mut exits, .. }) = control else { return Vec::new() };
        exits.retain(|&(_, label)| self.code.is_wanted(label));
        exits
    }

    pub(super) fn guarded<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> (GuardedRange, T) {
        let range = self.code.begin_guard();
        let result = generate(self);
        (self.code.end_guard(range), result)
    }

    pub(super) fn try_catch(&mut self, body: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self, Reg)) {
        self.skippable(|this, end| {
            let (range, ()) = this.guarded(|this| this.with_temporaries(body));
            this.code.goto(end);
            let exception = this.temporary();
            this.code.catch(range, exception);
            handler(this, exception);
        });
    }

    /// Starts a loop, and gives its header for `loop_back`.
    pub(super) fn begin_loop(&mut self) -> Pc {
        if self.last_loop_header == Some(self.code.pin()) {
            // Each loop has a header of its own.
            self.with_temporaries(|this| this.load_int(0, Dest::Unused));
        }
        *self.last_loop_header.insert(self.code.pin())
    }

    /// The label that a `break` or a `continue` jumps to.
    pub(super) fn label_for(&mut self, name: Option<Name>, continues: bool) -> Label {
        let named =
            self.controls.iter().rposition(|control| matches!(control, Control::Break(other, _) if *other == name));
        let mut loops = (0..self.controls.len()).filter(|&depth| matches!(self.controls[depth], Control::Continue(_)));
        let depth = match (continues, name) {
            (false, _) => named,
            (true, Some(_)) => loops.find(|&depth| Some(depth) > named),
            (true, None) => loops.next_back(),
        };
        match depth.map(|depth| (depth, &self.controls[depth])) {
            Some((depth, &(Control::Break(_, label) | Control::Continue(label)))) => {
                self.stub_for(Exit::Jump { depth, label }).map_or(label, |(stub, _)| stub)
            }
            _ => unreachable!("the parser rejects a jump without a target"),
        }
    }

    /// The stub of the first cleanup that an exit must run, and the register for a returned value.
    fn stub_for(&mut self, exit: Exit) -> Option<(Label, Reg)> {
        let depth = if let Exit::Jump { depth, .. } = exit { depth } else { 0 };
        self.controls[depth..].iter_mut().rev().find_map(|control| {
            let Control::Cleanup { value, exits } = control else { return None };
            let known = exits.iter().find(|(other, _)| *other == exit).map(|&(_, label)| label);
            Some((known.unwrap_or_else(|| exits.push_mut((exit, self.code.label())).1), *value))
        })
    }

    fn leave(&mut self, exit: Exit, value: Reg) {
        match (self.stub_for(exit), exit) {
            (Some((stub, _)), Exit::Jump { .. }) | (None, Exit::Jump { label: stub, .. }) => self.code.goto(stub),
            (Some((stub, result)), Exit::Return) => {
                self.copy(result, value);
                self.code.goto(stub);
            }
            (None, Exit::Return) => match self.coroutine.filter(|_| self.is_async_function()) {
                Some(coroutine) => self.return_from_async(RuntimeFunction::ResolveAsync, coroutine, value),
                None => self.emit(op::Return { value }),
            },
        }
    }

    pub(super) fn return_value(&mut self, value: Reg) {
        self.leave(Exit::Return, value);
    }

    pub(super) fn return_undefined(&mut self) {
        let value = self.with_temporaries(|this| this.load_special(Special::Undefined, Dest::Any));
        self.return_value(value);
    }

    /// Generates a region, and `close` for each way of leaving it early. `close` is told if that is an exception.
    pub(super) fn closing(&mut self, generate: impl FnOnce(&mut Self), close: impl Fn(&mut Self, bool)) {
        self.skippable(|this, end| {
            let value = this.temporary();
            let (range, exits) = this.guarded(|this| this.intercepting(value, generate));
            this.code.goto(end);
            for (exit, label) in exits {
                this.code.bind(label);
                this.with_temporaries(|this| close(this, false));
                this.leave(exit, value);
            }
            this.code.catch(range, value);
            close(this, true);
            this.emit(op::Throw { value, rethrow: true });
        });
    }

    /// Generates a region, and once the code that runs after it. That gets the registers which hold how the region
    /// was left, and with what value.
    pub(super) fn try_finally(&mut self, generate: impl FnOnce(&mut Self), finalize: impl FnOnce(&mut Self, Reg, Reg)) {
        self.skippable(|this, end| {
            let (reason, value) = (this.temporary(), this.temporary());
            let (range, exits) = this.guarded(|this| this.intercepting(value, generate));
            let (can_end, mut can_throw) = (this.code.is_reachable(), false);
            this.skippable(|this, finalizer| {
                let enter = |this: &mut Self, number: i32, has_value: bool| {
                    if !has_value {
                        this.load_special(Special::Undefined, Dest::Into(value));
                    }
                    this.load_int(number, Dest::Into(reason));
                    this.code.goto(finalizer);
                };
                enter(this, ENDED, false);
                for (number, &(exit, label)) in (FIRST_EXIT..).zip(&exits) {
                    this.code.bind(label);
                    enter(this, number, exit == Exit::Return);
                }
                this.code.catch(range, value);
                can_throw = this.code.is_reachable();
                enter(this, THREW, true);
            });
            this.with_temporaries(|this| finalize(this, reason, value));

            if can_end && (can_throw || !exits.is_empty()) {
                this.jump_if_int(reason, ENDED, true, end);
            }
            for (index, &(exit, _)) in exits.iter().enumerate() {
                this.skippable(|this, other| {
                    if can_throw || index + 1 < exits.len() {
                        this.jump_if_int(reason, FIRST_EXIT + index as i32, false, other);
                    }
                    this.leave(exit, value);
                });
            }
            if can_throw {
                this.emit(op::Throw { value, rethrow: true });
            }
        });
    }

    /// Generates the code of the current scope, and then disposes what its `using` declarations hold.
    pub(super) fn with_resources(&mut self, generate: impl FnOnce(&mut Self)) {
        let scope = self.analysis.scope(self.current_scope());
        if !scope.has_resources {
            return generate(self);
        }
        let stack = self.call_runtime(RuntimeFunction::NewResourceStack, &[], Dest::Any);
        self.scopes.last_mut().into_iter().for_each(|open| open.resources = Some(stack));
        let record = |this: &mut Self, error| {
            _ = this.call_runtime(RuntimeFunction::RecordDisposalError, &[stack, error], Dest::Unused)
        };
        self.try_finally(generate, |this, reason, value| {
            this.skippable(|this, no_error| {
                this.jump_if_int(reason, THREW, false, no_error);
                record(this, value);
            });
            this.skippable(|this, disposed| {
                let header = this.begin_loop();
                let pending = this.call_runtime(RuntimeFunction::DisposeResources, &[stack], Dest::Any);
                if scope.has_async_resources {
                    this.jump_if_special(pending, Special::Hole, true, disposed);
                    this.try_catch(|this| _ = this.await_value(pending, Dest::Unused), record);
                    this.code.loop_back(header);
                }
            });
        });
    }

    /// Registers the value of a `using` declaration with the current scope.
    pub(super) fn add_resource(&mut self, value: Reg, is_async: bool) {
        let Some(stack) = self.scopes.last().and_then(|scope| scope.resources) else { return };
        let arguments = [stack, value, self.load_bool(is_async, Dest::Any)];
        self.call_runtime(RuntimeFunction::AddResource, &arguments, Dest::Unused);
    }
}
