//! The state of a suspended generator, asynchronous function or module. Both tiers use this one layout.

use std::cell::Cell;

use tackjs_bytecode::Pc;
use tackjs_heap::Gc;

use crate::{Closure, Field, JsResult, Record, Value, ValueArray, Vm, record_class, trace_fields};

/// How a coroutine is resumed. The numbers are those that the `ResumeMode` opcode gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResumeMode {
    Next = 0,
    Throw = 1,
    Return = 2,
}

/// What the `generator` operand of `Suspend` holds, as a [`Record`].
pub struct Coroutine {
    pub function: Gc<Closure>,
    /// One value for each register; those that are dead may be anything.
    pub registers: Gc<ValueArray>,
    /// The `Suspend` instruction that it stands at. None while it runs and after it ends.
    pub suspended_at: Cell<Option<Pc>>,
    pub mode: Cell<ResumeMode>,
    /// For whoever drives it: a generator object, a promise or a module.
    pub driver: Field<Value>,
}
trace_fields!(Coroutine { function, registers, driver });
record_class!(Coroutine);

impl Coroutine {
    /// The coroutine in a `generator` operand.
    #[inline]
    pub fn of(operand: Value) -> Record<Coroutine> {
        Record::from_value(operand).expect("the generator passes a coroutine")
    }

    /// A coroutine for the function that is running.
    pub fn new(vm: &Vm, function: Gc<Closure>, driver: Value) -> Record<Coroutine> {
        let registers = ValueArray::new(vm, &[], function.code.register_count());
        let (suspended_at, mode) = (Cell::new(None), Cell::new(ResumeMode::Next));
        Record::new(vm, Coroutine { function, registers, suspended_at, mode, driver: Field::new(driver) })
    }
}

impl Record<Coroutine> {
    /// Saves the registers at a `Suspend` instruction.
    #[inline]
    pub fn suspend(self, vm: &Vm, at: Pc, registers: &[Value]) {
        self.registers.copy_from(vm, 0, registers);
        self.suspended_at.set(Some(at));
    }

    /// Runs a suspended coroutine. Gives what it returned, or the operand of its next `Suspend`; `suspended_at`
    /// tells which.
    #[inline]
    pub fn resume(self, vm: &Vm, mode: ResumeMode, value: Value) -> JsResult<Value> {
        self.mode.set(mode);
        (vm.hooks.resume)(vm, self, value)
    }
}
