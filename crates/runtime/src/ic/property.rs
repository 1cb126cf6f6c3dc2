//! The cache of a load or a store with one name.

use std::cell::Cell;

use smallvec::SmallVec;
use tackjs_heap::Tracer;
use tackjs_profiler::{IcState, dominant_cases};

use super::feedback::Overflow;
use super::{Access, MAX_CASES, Plan, increment, report};
use crate::gc::Trace;
use crate::shape::ShapeFlags;
use crate::{JsResult, PropertyKey, ShapeId, Value, Vm};

/// The plans of a cache that has outgrown its first, with how often each was used.
#[derive(Default)]
pub(super) struct Cases {
    plans: [Cell<Plan>; MAX_CASES],
    hits: [Cell<u32>; MAX_CASES],
    /// The uses that found no room among the plans. With any, the cache is megamorphic.
    overflows: Cell<u32>,
    /// Some access had no plan.
    has_uncached: Cell<bool>,
}

/// Plans by the receiver's shape.
#[repr(C)]
pub struct PropertyIc {
    /// The only plan; empty once there are cases.
    pub(super) first: Cell<Plan>,
    pub(super) more: Overflow<Cases>,
}

impl PropertyIc {
    /// The first plan, which nothing changes while a quick read or write uses it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn first(&self) -> &Plan {
        // SAFETY: see above; the reference does not outlive such a use.
        unsafe { &*self.first.as_ptr() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn first_for(&self, receiver: Value) -> Option<&Plan> {
        receiver.as_cell().filter(|cell| cell.word.get() == self.first().shape.0).map(|_| self.first())
    }

    /// The result, if the cache is monomorphic for this receiver and the read calls nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_get(&self, receiver: Value) -> Option<Value> {
        self.first_for(receiver)?.read_quickly(receiver)
    }

    /// Does the write, if the cache is monomorphic for this receiver and the write calls nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_set(&self, vm: &Vm, receiver: Value, value: Value) -> bool {
        self.first_for(receiver).is_some_and(|plan| plan.write_quickly(vm, receiver, value))
    }

    /// `receiver.key`, with `this` for a getter.
    #[inline(never)]
    pub fn get(&self, vm: &Vm, receiver: Value, key: PropertyKey, this: Value) -> JsResult<Value> {
        match (self.plan(vm, "load", Access::Get, receiver, key), receiver.as_object()) {
            (Some(plan), _) => plan.read(vm, receiver, this),
            (None, Some(object)) => object.get_for(vm, key, this),
            (None, None) => receiver.get(vm, key),
        }
    }

    /// `receiver.key = value`
    #[inline(never)]
    pub fn set(&self, vm: &Vm, receiver: Value, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
        match self.plan(vm, "store", Access::Set, receiver, key) {
            Some(plan) => plan.write(vm, receiver, value),
            None => receiver.assign(vm, key, value, strict),
        }
    }

    /// Defines a literal's property or a class's field.
    #[inline(never)]
    pub fn define(&self, vm: &Vm, receiver: Value, key: PropertyKey, value: Value) -> JsResult<()> {
        match self.plan(vm, "store", Access::Define, receiver, key) {
            Some(plan) => plan.write(vm, receiver, value),
            None => receiver.define_field(vm, key, value),
        }
    }

    /// A valid plan for the receiver, from the cache or added to it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plan(&self, vm: &Vm, kind: &str, access: Access, receiver: Value, key: PropertyKey) -> Option<Plan> {
        let shape = receiver.shape_id();
        let known = match self.more.get() {
            None => Some(self.first.get()).filter(|plan| plan.shape == shape),
            Some(cases) => match cases.plans.iter().position(|plan| plan.get().shape == shape) {
                Some(at) => {
                    increment(&cases.hits[at]);
                    Some(cases.plans[at].get())
                }
                None if cases.overflows.get() != 0 => {
                    increment(&cases.overflows);
                    return vm.megamorphic.plan(vm, access, receiver, key);
                }
                None => None,
            },
        };
        known.filter(Plan::is_valid).or_else(|| self.learn(vm, kind, access, receiver, key))
    }

    #[inline(never)]
    fn learn(&self, vm: &Vm, kind: &str, access: Access, receiver: Value, key: PropertyKey) -> Option<Plan> {
        if vm.cold_feedback.holds(self) || receiver.is_nullish() {
            return None;
        }
        let (from, shape) = (self.state(), receiver.shape_id());
        let plan = Plan::for_receiver(vm, access, receiver, key);
        match plan {
            Some(plan) if plan.shape == shape => self.add(vm, plan),
            _ => self.cases().has_uncached.set(true),
        }
        report(vm, kind, from, self.state());
        plan
    }

    fn cases(&self) -> &Cases {
        if self.more.get().is_none() {
            let cases = self.more.get_or_create();
            cases.plans[0].set(self.first.take());
            cases.hits[0].set(1);
        }
        self.more.get_or_create()
    }

    fn add(&self, vm: &Vm, plan: Plan) {
        let is_replaced = |old: &Cell<Plan>| old.get().shape == plan.shape;
        let is_dead = |old: &Cell<Plan>| {
            old.get().shape == ShapeId::NONE
                || vm.shape(old.get().shape).is_some_and(|shape| shape.has(ShapeFlags::RETIRED))
        };
        if self.more.get().is_none() && (is_replaced(&self.first) || is_dead(&self.first)) {
            return self.first.set(plan);
        }
        let cases = self.cases();
        match cases.plans.iter().position(is_replaced).or_else(|| cases.plans.iter().position(is_dead)) {
            Some(at) => {
                cases.plans[at].set(plan);
                cases.hits[at].set(1);
            }
            None => increment(&cases.overflows),
        }
    }

    /// Sends every use to the shared table, for a site whose key varies.
    pub(super) fn become_megamorphic(&self) {
        let cases = self.cases();
        increment(&cases.overflows);
        cases.plans.iter().for_each(|plan| plan.set(Plan::default()));
    }

    pub fn state(&self) -> IcState {
        match self.more.get() {
            Some(cases) if cases.overflows.get() != 0 => IcState::Megamorphic,
            _ => IcState::of_cases(self.plan_count()),
        }
    }

    pub(super) fn plan_count(&self) -> usize {
        self.entries().filter(|plan| plan.get().shape != ShapeId::NONE).count()
    }

    /// Whether some access had no plan.
    pub fn has_uncached(&self) -> bool {
        self.more.get().is_some_and(|cases| cases.has_uncached.get())
    }

    /// The shapes that deserve a fast path, most used first.
    pub fn shapes(&self) -> SmallVec<[ShapeId; MAX_CASES]> {
        let (mut shapes, overflows): (SmallVec<[(ShapeId, u32); MAX_CASES]>, u32) = match self.more.get() {
            Some(cases) => (
                cases.plans.iter().map(|plan| plan.get().shape).zip(cases.hits.iter().map(Cell::get)).collect(),
                cases.overflows.get(),
            ),
            None => (smallvec::smallvec![(self.first.get().shape, 1)], 0),
        };
        shapes.retain(|(shape, _)| *shape != ShapeId::NONE);
        dominant_cases(&mut shapes, overflows).collect()
    }

    fn entries(&self) -> impl Iterator<Item = &Cell<Plan>> {
        std::iter::once(&self.first).chain(self.more.get().into_iter().flat_map(|cases| &cases.plans))
    }

    pub(super) fn trace(&self, tracer: &mut Tracer) {
        self.entries().for_each(|plan| plan.get().validity.trace(tracer));
    }

    pub(super) fn sweep(&self, vm: &Vm, tracer: &Tracer) {
        self.entries().filter(|plan| !plan.get().survives(vm, tracer)).for_each(|plan| plan.set(Plan::default()));
    }
}
