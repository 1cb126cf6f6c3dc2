//! The parts of handlers that are too large or too rare for the dispatch loop. Those that take a site record in it.

use tackjs_bytecode::{Comparison, TypeSite};
use tackjs_profiler::{OperandTypes, TypeSet};
use tackjs_runtime::ic::FeedbackPtr;
use tackjs_runtime::ops::{BinaryOp, UnaryOp};
use tackjs_runtime::{Gc, JsResult, Scope, Value, Vm};

use crate::frame::FramePtr;

/// A binary operator on two numbers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn on_numbers(
    op: BinaryOp,
    left: Value,
    right: Value,
    feedback: FeedbackPtr,
    site: TypeSite,
) -> Option<Value> {
    if let Some((left, right)) = left.as_int32().zip(right.as_int32()) {
        return op.on_int32(left, right).map(Value::int32);
    }
    if !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div) {
        return None;
    }
    let (left, right) = left.as_number().zip(right.as_number())?;
    feedback.record(site, OperandTypes::DOUBLES);
    Some(op.on_numbers(left, right))
}

#[inline(never)]
pub(crate) fn binary(
    vm: &Vm,
    op: BinaryOp,
    left: Value,
    right: Value,
    feedback: FeedbackPtr,
    site: TypeSite,
) -> JsResult<Value> {
    feedback.record_values(site, left, right);
    op.apply(vm, left, right)
}

#[inline(never)]
pub(crate) fn unary(vm: &Vm, op: UnaryOp, value: Value, feedback: FeedbackPtr, site: TypeSite) -> JsResult<Value> {
    feedback.record_values(site, value, Value::int32(0));
    op.apply(vm, value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn holds<T: PartialOrd>(comparison: Comparison, left: T, right: T) -> bool {
    match comparison {
        Comparison::Less => left < right,
        Comparison::LessEqual => left <= right,
        Comparison::Greater => left > right,
        Comparison::GreaterEqual => left >= right,
        Comparison::Equal | Comparison::StrictEqual => left == right,
    }
}

/// A comparison of two int32s.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn compare_int32(comparison: Comparison, left: Value, right: Value) -> Option<bool> {
    left.as_int32().zip(right.as_int32()).map(|(left, right)| holds(comparison, left, right))
}

#[inline(never)]
pub(crate) fn compare(
    vm: &Vm,
    comparison: Comparison,
    left: Value,
    right: Value,
    feedback: FeedbackPtr,
    site: TypeSite,
) -> JsResult<bool> {
    if let Some((left, right)) = left.as_number().zip(right.as_number()) {
        feedback.record(site, OperandTypes::DOUBLES);
        return Ok(holds(comparison, left, right));
    }
    feedback.record_values(site, left, right);
    left.compare(vm, comparison, right)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn is_truthy(value: Value, feedback: FeedbackPtr, site: TypeSite) -> bool {
    value.as_boolean().unwrap_or_else(|| is_other_truthy(value, feedback, site))
}

#[inline(never)]
fn is_other_truthy(value: Value, feedback: FeedbackPtr, site: TypeSite) -> bool {
    feedback.record(site, OperandTypes::new(value.type_set(), TypeSet::empty()));
    value.is_truthy()
}

/// The scope `depth` parents above the one in `value`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn scope_at(mut value: Value, depth: u16) -> Gc<Scope> {
    // SAFETY: the generator names only scopes that exist.
    let scope = |value: Value| unsafe { Gc::<Scope>::from_address(value.bits() as usize) };
    let mut rest = depth;
    while rest != 0 {
        value = scope(value).parent();
        rest -= 1;
    }
    scope(value)
}

/// Pops frames until one has a handler for the pending exception, and goes to that. None once the first frame of
/// this run has none. The handlers of `frame` itself are skipped unless `is_inside`.
#[inline(never)]
pub(crate) fn unwind(vm: &Vm, mut frame: FramePtr, mut is_inside: bool) -> Option<FramePtr> {
    loop {
        let handler = frame.code().bytecode().handler_at(frame.head().offset());
        if let Some(handler) = handler.filter(|_| is_inside && !vm.is_terminating()) {
            frame.go_to(handler);
            return Some(frame);
        }
        if frame.head().return_pc.is_null() {
            return None;
        }
        (frame, is_inside) = (frame.pop(vm), true);
    }
}
