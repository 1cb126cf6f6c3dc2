//! The feedback of a call: which functions it has reached.

use std::cell::Cell;

use smallvec::SmallVec;
use tackjs_heap::Tracer;
use tackjs_profiler::{IcState, dominant_cases};

use super::feedback::{Overflow, survives, tenured};
use super::{MAX_CASES, increment, report};
use crate::{Closure, JsResult, Value, Vm};

pub(super) struct Targets {
    targets: [Cell<Value>; MAX_CASES],
    hits: [Cell<u32>; MAX_CASES],
    /// The calls that found no room among the targets. With any, the site is megamorphic.
    overflows: Cell<u32>,
}

impl Default for Targets {
    fn default() -> Targets {
        Targets {
            targets: [const { Cell::new(Value::HOLE) }; MAX_CASES],
            hits: Default::default(),
            overflows: Cell::new(0),
        }
    }
}

bitflags::bitflags! {
    /// What has gone into and come out of the known built-ins at a site, other than int32s.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct NativeSeen: u8 {
        const DOUBLE_ARGUMENT = 1;
        const OTHER_ARGUMENT = 1 << 1;
        const OTHER_RESULT = 1 << 2;
    }
}

/// A target is one function object or, once a second closure of the same function has been called, its `Code`.
#[repr(C)]
pub struct CallIc {
    first: Cell<Value>,
    pub(super) more: Overflow<Targets>,
    native_seen: Cell<NativeSeen>,
}

fn code_of(target: Value) -> Value {
    target.downcast::<Closure>().map_or(target, |closure| Value::from_cell(closure.code))
}

impl CallIc {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record(&self, vm: &Vm, callee: Value) {
        if callee != self.first.get() {
            self.record_other(vm, callee);
        }
    }

    #[inline(never)]
    fn record_other(&self, vm: &Vm, callee: Value) {
        let code = code_of(callee);
        if code == self.first.get() || vm.cold_feedback.holds(self) || !callee.is_callable() {
            return;
        }
        let Some(more) = self.more.get() else {
            let first = self.first.get();
            if first.is_hole() {
                self.first.set(tenured(vm, callee));
                report(vm, "call", IcState::Uninitialized, IcState::Monomorphic);
            } else if code_of(first) == code {
                self.first.set(tenured(vm, code));
            } else {
                let more = self.more.get_or_create();
                more.targets[0].set(self.first.replace(Value::HOLE));
                more.hits[0].set(1);
                self.record_other(vm, callee);
            }
            return;
        };
        if let Some(at) = more.targets.iter().position(|target| code_of(target.get()) == code) {
            increment(&more.hits[at]);
            if more.targets[at].get() != callee {
                more.targets[at].set(tenured(vm, code));
            }
            return;
        }
        if more.overflows.get() != 0 {
            return increment(&more.overflows);
        }
        let from = self.state();
        match more.targets.iter().position(|target| target.get().is_hole()) {
            Some(at) => {
                more.targets[at].set(tenured(vm, callee));
                more.hits[at].set(1);
            }
            None => increment(&more.overflows),
        }
        report(vm, "call", from, self.state());
    }

    /// Calls anything but an interpreted function, and notes the numbers that a known built-in takes and gives.
    #[inline]
    pub fn call(&self, vm: &Vm, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
        let result = vm.call(callee, this, arguments)?;
        if callee.known().is_some() && !vm.cold_feedback.holds(self) {
            let mut seen = if result.is_int32() { NativeSeen::empty() } else { NativeSeen::OTHER_RESULT };
            for argument in arguments.iter().filter(|argument| !argument.is_int32()) {
                seen |= if argument.is_number() { NativeSeen::DOUBLE_ARGUMENT } else { NativeSeen::OTHER_ARGUMENT };
            }
            self.native_seen.set(self.native_seen.get() | seen);
        }
        Ok(result)
    }

    pub fn native_seen(&self) -> NativeSeen {
        self.native_seen.get()
    }

    pub fn state(&self) -> IcState {
        match self.more.get() {
            Some(more) if more.overflows.get() != 0 => IcState::Megamorphic,
            _ => IcState::of_cases(self.targets().len()),
        }
    }

    /// The targets that deserve a fast path, most called first.
    pub fn targets(&self) -> SmallVec<[Value; MAX_CASES]> {
        let (mut targets, overflows): (SmallVec<[(Value, u32); MAX_CASES]>, u32) = match self.more.get() {
            Some(more) => (
                more.targets.iter().map(Cell::get).zip(more.hits.iter().map(Cell::get)).collect(),
                more.overflows.get(),
            ),
            None => (smallvec::smallvec![(self.first.get(), 1)], 0),
        };
        targets.retain(|(target, _)| !target.is_hole());
        dominant_cases(&mut targets, overflows).collect()
    }

    pub(super) fn sweep(&self, tracer: &Tracer) {
        for target in std::iter::once(&self.first).chain(self.more.get().into_iter().flat_map(|more| &more.targets)) {
            // A dead closure still tells which function the site calls.
            let candidates = [target.get(), code_of(target.get())];
            target.set(candidates.into_iter().find(|&value| survives(value, tracer)).unwrap_or(Value::HOLE));
        }
    }
}
