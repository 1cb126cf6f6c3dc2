//! Boxing, unboxing and conversions between numbers.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use tackjs_profiler::TypeSet;
use tackjs_runtime::{ElementKind, Value};

use super::Lowering;
use crate::helpers;
use crate::ir::{Graph, Node, Op, Rep};

/// For each node, whether it is a double that may carry the payload of a NaN from a buffer, which must not be boxed.
pub(super) fn impure_doubles(graph: &Graph) -> Vec<bool> {
    let mut is_impure = vec![false; graph.nodes.len()];
    let doubles: Vec<_> = graph.nodes.iter().enumerate().filter(|(_, node)| node.rep == Rep::Float64).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(index, node) in &doubles {
            let is_source = matches!(node.op, Op::LoadElement(_) | Op::Min | Op::Max);
            if !is_impure[index] && (is_source || node.inputs.iter().any(|input| is_impure[input.index()])) {
                (is_impure[index], has_changed) = (true, true);
            }
        }
    }
    is_impure
}

impl Lowering<'_> {
    pub(super) fn bits_of(&mut self, number: clif::Value) -> clif::Value {
        self.builder.ins().bitcast(I64, MemFlagsData::new(), number)
    }

    pub(super) fn unbox_double(&mut self, value: clif::Value) -> clif::Value {
        let bits = self.builder.ins().iadd_imm_s(value, Value::NUMBER_TAG as i64);
        self.builder.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    pub(super) fn convert(&mut self, node: &Node) -> clif::Value {
        let (input, from) = (self.value(node.inputs[0]), &self.graph[node.inputs[0]]);
        match node.op {
            Op::Box if from.rep == Rep::Float64 => {
                let number = if self.may_be_impure[node.inputs[0].index()] { self.purify(input) } else { input };
                let bits = self.bits_of(number);
                self.builder.ins().iadd_imm_s(bits, Value::DOUBLE_OFFSET as i64)
            }
            Op::Box => {
                let payload = self.builder.ins().uextend(I64, input);
                self.builder.ins().bor_imm_s(
                    payload,
                    if from.rep == Rep::Int32 { Value::NUMBER_TAG } else { Value::FALSE.bits() } as i64,
                )
            }
            Op::UnboxInt32 => self.builder.ins().ireduce(I32, input),
            Op::Int32ToFloat64 => self.builder.ins().fcvt_from_sint(F64, input),
            Op::Uint32ToFloat64 => {
                let wide = self.builder.ins().uextend(I64, input);
                self.builder.ins().fcvt_from_sint(F64, wide)
            }
            Op::ToFloat64(allowed) => self.unbox_number(node, input, allowed),
            Op::TruncateFloat64 => self.truncate(input),
            Op::TruncateTagged(allowed) => {
                let (is_int, other, (done, result)) = (self.is_int32(input), self.new_block(), self.join_block(I32));
                self.leave_if(is_int, false, other);
                let int = self.builder.ins().ireduce(I32, input);
                self.jump(done, &[int]);
                self.enter(other);
                let number = self.unbox_number(node, input, allowed - TypeSet::INT32);
                let truncated = self.truncate(number);
                self.jump(done, &[truncated]);
                self.enter(done);
                result
            }
            Op::ExactInt32 => {
                let fail = self.exit_edge(node.exit.expect("an exact conversion has an exit"), None);
                self.exact_int32(input, fail)
            }
            Op::ClampToByte => {
                let rounded = self.builder.ins().nearest(input);
                let (int, low, high) =
                    (self.builder.ins().fcvt_to_sint_sat(I32, rounded), self.int32(0), self.int32(255));
                let positive = self.builder.ins().smax(int, low);
                self.builder.ins().smin(positive, high)
            }
            Op::KindHolding => {
                let [int, double, any] =
                    [ElementKind::Int32, ElementKind::Double, ElementKind::Any].map(|kind| self.int32(kind as i32));
                let is_number = self.compare_bits(IntCC::UnsignedGreaterThanOrEqual, input, Value::DOUBLE_OFFSET);
                let (wide, is_int) = (self.builder.ins().select(is_number, double, any), self.is_int32(input));
                self.builder.ins().select(is_int, int, wide)
            }
            op => unreachable!("{op:?} is no conversion"),
        }
    }

    pub(super) fn exact_int32(&mut self, input: clif::Value, fail: clif::Block) -> clif::Value {
        let int = self.builder.ins().fcvt_to_sint_sat(I32, input);
        let back = self.builder.ins().fcvt_from_sint(F64, int);
        // Comparing bits tells -0 from 0.
        let bits = [self.bits_of(input), self.bits_of(back)];
        let is_exact = self.builder.ins().icmp(IntCC::Equal, bits[0], bits[1]);
        self.leave_if(is_exact, false, fail);
        int
    }

    fn is_int32(&mut self, value: clif::Value) -> clif::Value {
        self.compare_bits(IntCC::UnsignedGreaterThanOrEqual, value, Value::NUMBER_TAG)
    }

    fn unbox_number(&mut self, node: &Node, value: clif::Value, allowed: TypeSet) -> clif::Value {
        let (done, result) = self.join_block(F64);
        let mut rest = allowed;
        for group in [TypeSet::DOUBLE, TypeSet::INT32, TypeSet::BOOLEAN, TypeSet::NULL, TypeSet::UNDEFINED] {
            if !allowed.contains(group) {
                continue;
            }
            rest -= group;
            let next = match node.exit {
                _ if !rest.is_empty() => Some(self.new_block()),
                Some(exit) => Some(self.exit_edge(exit, Some(node.inputs[0]))),
                None => None,
            };
            if let Some((next, has_tag)) = next.zip(self.has_tag(value, group)) {
                self.leave_if(has_tag, false, next);
            }
            let number = match group {
                TypeSet::DOUBLE => self.unbox_double(value),
                TypeSet::UNDEFINED => self.builder.ins().f64const(f64::NAN),
                _ => {
                    let payload = self.builder.ins().ireduce(I32, value);
                    let int = if group == TypeSet::INT32 { payload } else { self.builder.ins().band_imm_s(payload, 1) };
                    self.builder.ins().fcvt_from_sint(F64, int)
                }
            };
            self.jump(done, &[number]);
            next.filter(|_| !rest.is_empty()).inspect(|&next| self.enter(next));
        }
        self.enter(done);
        result
    }

    /// ToInt32. The CPU's conversion is exact below 2^63, and the rest is left to the runtime.
    fn truncate(&mut self, number: clif::Value) -> clif::Value {
        let (slow, (done, result)) = (self.cold_block(), self.join_block(I32));
        let (size, limit) = (self.builder.ins().fabs(number), self.builder.ins().f64const(9.2e18));
        let is_small = self.builder.ins().fcmp(FloatCC::LessThan, size, limit);
        self.leave_if(is_small, false, slow);
        let wide = self.builder.ins().fcvt_to_sint_sat(I64, number);
        let int = self.builder.ins().ireduce(I32, wide);
        self.jump(done, &[int]);
        self.enter(slow);
        let bits = self.bits_of(number);
        let boxed = self.call_slow(helpers::truncate(), &[bits]);
        let int = self.builder.ins().ireduce(I32, boxed);
        self.jump(done, &[int]);
        self.enter(done);
        result
    }
}
