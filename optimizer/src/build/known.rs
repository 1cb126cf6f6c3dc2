//! Built-in functions that compiled code does without a call.

use tackjs_bytecode::Comparison;
use tackjs_profiler::{ExitReason, TypeSet};
use tackjs_runtime::ic::{CallIc, NativeSeen};
use tackjs_runtime::ops::{BinaryOp, js_pow};
use tackjs_runtime::{ElementKind, Known, Value};

use super::calls::CallSite;
use super::guards::Check;
use super::{Builder, Flow};
use crate::ir::{Field, FloatFunction, Node, NodeId, Op, Range, Rep};

impl Builder<'_> {
    pub(super) fn call_known(&mut self, known: Known, call: &CallSite, cache: Option<&CallIc>) -> Flow<NodeId> {
        // The site's feedback is about this function only if the site calls it itself.
        let seen = cache.map_or(NativeSeen::all(), CallIc::native_seen);
        let are = |types: TypeSet, unless: NativeSeen| {
            call.arguments.iter().all(|&argument| match self.types(argument) {
                known if known.is_within(TypeSet::NUMBER) && self.rep(argument) != Rep::Tagged => {
                    known.is_within(types)
                }
                known => known.intersects(types) && !seen.contains(unless),
            })
        };
        let (takes_ints, takes_numbers) =
            (are(TypeSet::INT32, NativeSeen::DOUBLE_ARGUMENT), are(TypeSet::NUMBER, NativeSeen::OTHER_ARGUMENT));
        let (takes_ints, gives_int) = (takes_ints && takes_numbers, !seen.contains(NativeSeen::OTHER_RESULT));
        let result = match (known, &call.arguments[..]) {
            (Known::FunctionCall, arguments) => {
                let callee = self.boxed(call.this);
                let is_callable = match self.graph.value_of(callee) {
                    Some(constant) => self.graph.boolean(constant.is_callable()),
                    None => self.test(Op::IsCallable, &[callee]),
                };
                self.require(is_callable, true, Check::text(ExitReason::WrongCallTarget, "a function").seeing(callee))?;
                let this = arguments.first().copied().unwrap_or(self.undefined());
                return self.call(CallSite::new(callee, this, arguments.get(1..).unwrap_or(&[]), call.result), None);
            }
            (Known::ArrayPush, &[value]) if self.rely_on_plain_holes() => return self.push(call.this, value),
            (Known::ArrayPop, []) if self.rely_on_plain_holes() => return self.pop(call.this),
            (Known::StringCharCodeAt, &[index]) if takes_numbers => {
                return self.code_unit_at(call, index, !gives_int, |_, unit| unit);
            }
            (Known::StringCharAt, &[index]) if takes_numbers => {
                return self.code_unit_at(call, index, true, Self::unit_string);
            }
            (Known::StringFromCharCode, &[code]) if takes_numbers => {
                let inputs = [self.truncated(code, TypeSet::empty())?, self.graph.int32(0xffff)];
                let unit = self.emit(Op::Wrapping(BinaryOp::BitAnd), &inputs, Rep::Int32);
                return Some(self.unit_string(unit));
            }
            (Known::MathImul, &[left, right]) if takes_numbers => {
                let inputs = [self.truncated(left, TypeSet::empty())?, self.truncated(right, TypeSet::empty())?];
                return Some(self.emit(Op::Wrapping(BinaryOp::Mul), &inputs, Rep::Int32));
            }
            (Known::MathClz32, &[value]) if takes_numbers => {
                let bits = self.truncated(value, TypeSet::empty())?;
                return Some(self.emit_node(Node {
                    range: Range::new(0, 32),
                    ..Node::new(Op::CountLeadingZeros, &[bits], Rep::Int32)
                }));
            }
            (Known::MathFloor | Known::MathCeil | Known::MathRound | Known::MathTrunc, &[value]) if takes_ints => {
                return self.int32(value);
            }
            (Known::MathAbs, &[value]) if takes_ints && gives_int => {
                let (value, zero) = (self.int32(value)?, self.graph.int32(0));
                let negated = self.emit_checked(
                    Op::Exact(BinaryOp::Sub),
                    &[zero, value],
                    Rep::Int32,
                    Check::text(ExitReason::Overflow, "an int32"),
                );
                return Some(
                    self.emit_node(Node { range: Range::NATURAL, ..Node::new(Op::Max, &[value, negated], Rep::Int32) }),
                );
            }
            (Known::MathMin | Known::MathMax, [_, ..]) if takes_numbers => {
                let (op, rep) = (
                    if matches!(known, Known::MathMin) { Op::Min } else { Op::Max },
                    if takes_ints { Rep::Int32 } else { Rep::Float64 },
                );
                let mut best = None;
                for &argument in &call.arguments {
                    let next =
                        if takes_ints { self.int32(argument)? } else { self.float64(argument, TypeSet::empty())? };
                    best = Some(best.map_or(next, |best| self.emit(op, &[best, next], rep)));
                }
                return best;
            }
            (Known::MathPow, &[base, exponent]) if takes_numbers => {
                let inputs = [self.float64(base, TypeSet::empty())?, self.float64(exponent, TypeSet::empty())?];
                self.emit(Op::CallMath(js_pow as *const () as usize), &inputs, Rep::Float64)
            }
            (_, &[value]) if takes_numbers && let Some(op) = float_op(known) => {
                let number = self.float64(value, TypeSet::empty())?;
                self.emit(op, &[number], Rep::Float64)
            }
            _ => return self.call_native(call),
        };
        let is_whole =
            matches!(known, Known::MathFloor | Known::MathCeil | Known::MathRound | Known::MathTrunc | Known::MathPow);
        if is_whole && gives_int { self.int32(result) } else { Some(result) }
    }

    fn code_unit_at(
        &mut self,
        call: &CallSite,
        index: NodeId,
        may_miss: bool,
        finish: fn(&mut Self, NodeId) -> NodeId,
    ) -> Flow<NodeId> {
        let fast = |this: &mut Self| {
            let (string, index) = (this.require_type(call.this, TypeSet::STRING)?, this.int32(index)?);
            let length = this.load(string, Field::StringLength);
            let in_bounds = this.test(Op::Below, &[index, length]);
            this.require(in_bounds, true, Check::text(ExitReason::OutOfBounds, "an index inside the string"))?;
            let unit = this.emit(Op::CodeUnit, &[string, index], Rep::Int32);
            Some(finish(this, unit))
        };
        self.speculate(may_miss, fast, |this| this.call_native(call))
    }

    fn require_writable_array(&mut self, value: NodeId) -> Flow<NodeId> {
        let array = self.boxed(value);
        let check = Check::text(ExitReason::WrongElements, "a dense array").seeing(array);
        self.require_cell(array, check.clone())?;
        let is_writable = self.has_elements(array, ElementKind::Int32, ElementKind::Holey);
        self.require(is_writable, true, check).map(|()| array)
    }

    fn push(&mut self, receiver: NodeId, value: NodeId) -> Flow<NodeId> {
        let array = self.require_writable_array(receiver)?;
        let (length, one) = (self.dense_length(array), self.graph.int32(1));
        self.checkpoint();
        self.extend_array(array, length, length)?;
        let data = self.load(array, Field::ArrayData);
        self.write_array_element(array, data, length, value, true);
        Some(self.emit(Op::Wrapping(BinaryOp::Add), &[length, one], Rep::Int32))
    }

    fn pop(&mut self, receiver: NodeId) -> Flow<NodeId> {
        let array = self.require_writable_array(receiver)?;
        let (length, undefined) = (self.dense_length(array), self.undefined());
        let has_elements = self.compare_int32(length, Comparison::Greater, 0);
        let take_last = |this: &mut Self| {
            let (one, hole) = (this.graph.int32(1), this.graph.immediate(Value::HOLE));
            let (last, data) = (
                this.emit(Op::Wrapping(BinaryOp::Sub), &[length, one], Rep::Int32),
                this.load(array, Field::ArrayData),
            );
            let value = this.emit(Op::LoadElement(ElementKind::Holey), &[data, last], Rep::Tagged);
            this.emit(Op::StoreElement(ElementKind::Holey), &[data, last, hole], Rep::None);
            this.store(array, Field::ArrayLength, last);
            let is_hole = this.is_value(value, Value::HOLE);
            this.if_else((is_hole, 0.01), |_| Some(undefined), |_| Some(value))
        };
        self.if_else((has_elements, 0.95), take_last, |_| Some(undefined))
    }
}

fn float_op(known: Known) -> Option<Op> {
    Some(Op::FloatFunction(match known {
        Known::MathAbs => FloatFunction::Abs,
        Known::MathCeil => FloatFunction::Ceil,
        Known::MathFloor => FloatFunction::Floor,
        Known::MathFround => FloatFunction::Fround,
        Known::MathRound => FloatFunction::Round,
        Known::MathSqrt => FloatFunction::Sqrt,
        Known::MathTrunc => FloatFunction::Trunc,
        Known::MathUnary(function) => return Some(Op::CallMath(function as usize)),
        _ => return None,
    }))
}
