//! Arithmetic on unboxed numbers.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use tackjs_runtime::ops::BinaryOp;

use super::Lowering;
use crate::ir::{FloatFunction, Node, Op, Rep};

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, node: &Node) -> clif::Value {
        let [left, right] = [0, node.inputs.len() - 1].map(|at| self.value(node.inputs[at]));
        let is_int = node.rep == Rep::Int32;
        match node.op {
            Op::Exact(op) if node.exit.is_some() => self.exact(node, op, left, right),
            Op::Exact(BinaryOp::Mod) => self.remainder(node, left, right),
            Op::Exact(op) | Op::Wrapping(op) => self.wrapping(op, left, right),
            Op::Float(BinaryOp::Add) => self.builder.ins().fadd(left, right),
            Op::Float(BinaryOp::Sub) => self.builder.ins().fsub(left, right),
            Op::Float(BinaryOp::Mul) => self.builder.ins().fmul(left, right),
            Op::Float(BinaryOp::Div) => self.builder.ins().fdiv(left, right),
            Op::FloatFunction(function) => self.float_function(function, left),
            Op::Min if is_int => self.builder.ins().smin(left, right),
            Op::Max if is_int => self.builder.ins().smax(left, right),
            Op::Min => self.builder.ins().fmin(left, right),
            Op::Max => self.builder.ins().fmax(left, right),
            Op::CountLeadingZeros => self.builder.ins().clz(left),
            op => unreachable!("{op:?} is no arithmetic"),
        }
    }

    /// Replaces any NaN by one that can be boxed.
    pub(super) fn purify(&mut self, number: clif::Value) -> clif::Value {
        let (is_nan, (done, result)) =
            (self.builder.ins().fcmp(FloatCC::Unordered, number, number), self.join_block(F64));
        let replace = self.cold_block();
        self.builder.ins().brif(is_nan, replace, &[], done, &[number.into()]);
        self.enter(replace);
        let nan = self.builder.ins().f64const(f64::NAN);
        self.jump(done, &[nan]);
        self.enter(done);
        result
    }

    fn wrapping(&mut self, op: BinaryOp, left: clif::Value, right: clif::Value) -> clif::Value {
        let ins = self.builder.ins();
        match op {
            BinaryOp::Add => ins.iadd(left, right),
            BinaryOp::Sub => ins.isub(left, right),
            BinaryOp::Mul => ins.imul(left, right),
            BinaryOp::BitAnd => ins.band(left, right),
            BinaryOp::BitOr => ins.bor(left, right),
            BinaryOp::BitXor => ins.bxor(left, right),
            BinaryOp::Shl => ins.ishl(left, right),
            BinaryOp::Sar => ins.sshr(left, right),
            BinaryOp::Shr => ins.ushr(left, right),
            BinaryOp::Div | BinaryOp::Mod | BinaryOp::Pow => unreachable!("{op:?} does not wrap"),
        }
    }

    /// The remainder of a dividend that is not negative and a positive divisor.
    fn remainder(&mut self, node: &Node, left: clif::Value, right: clif::Value) -> clif::Value {
        let divisor =
            self.graph.value_of(node.inputs[1]).and_then(|divisor| divisor.as_int32()).filter(|&divisor| divisor > 0);
        let Some(divisor) = divisor.map(|divisor| divisor as u64) else { return self.builder.ins().urem(left, right) };
        if divisor.is_power_of_two() {
            return self.builder.ins().band_imm_s(left, divisor as i64 - 1);
        }
        // Below 2^31, multiplying by this rounded-up reciprocal gives the exact quotient.
        let shift = 32 + divisor.ilog2();
        let wide = self.builder.ins().uextend(clif::types::I64, left);
        let scaled = self.builder.ins().imul_imm_s(wide, (1u64 << shift).div_ceil(divisor) as i64);
        let quotient = self.builder.ins().ushr_imm_s(scaled, i64::from(shift));
        let quotient = self.builder.ins().ireduce(clif::types::I32, quotient);
        let product = self.builder.ins().imul(quotient, right);
        self.builder.ins().isub(left, product)
    }

    fn exact(&mut self, node: &Node, op: BinaryOp, left: clif::Value, right: clif::Value) -> clif::Value {
        let fail = self.exit_edge(node.exit.expect("the caller has checked"), None);
        let fail_if = |this: &mut Self, code: IntCC, value: clif::Value, bound: i64| {
            let fails = this.builder.ins().icmp_imm_s(code, value, bound);
            this.leave_if(fails, true, fail);
        };
        let (result, overflows) = match op {
            BinaryOp::Add => self.builder.ins().sadd_overflow(left, right),
            BinaryOp::Sub => self.builder.ins().ssub_overflow(left, right),
            BinaryOp::Mul => {
                // Unlike `smul_overflow`, this needs no particular registers, and its test fuses with the branch.
                let [left, right] = [left, right].map(|int| self.builder.ins().sextend(clif::types::I64, int));
                let wide = self.builder.ins().imul(left, right);
                let product = self.builder.ins().ireduce(clif::types::I32, wide);
                let widened = self.builder.ins().sextend(clif::types::I64, product);
                (product, self.builder.ins().icmp(IntCC::NotEqual, wide, widened))
            }
            BinaryOp::Shr => {
                let result = self.builder.ins().ushr(left, right);
                fail_if(self, IntCC::SignedLessThan, result, 0);
                return result;
            }
            BinaryOp::Mod => return self.exact_remainder(node, left, right, fail),
            _ => {
                // Dividing as doubles cannot trap, and is as quick.
                let [dividend, divisor] = [left, right].map(|int| self.builder.ins().fcvt_from_sint(F64, int));
                let quotient = self.builder.ins().fdiv(dividend, divisor);
                return self.exact_int32(quotient, fail);
            }
        };
        self.leave_if(overflows, true, fail);
        let ranges = [0, 1].map(|side| self.graph[node.inputs[side]].range);
        if op == BinaryOp::Mul && ((ranges[0].has(0) && ranges[1].low < 0) || (ranges[1].has(0) && ranges[0].low < 0)) {
            // Zero times a negative number is -0.
            let (zero, done) = (self.cold_block(), self.new_block());
            self.branch(result, done, zero);
            self.enter(zero);
            let signs = self.builder.ins().bor(left, right);
            fail_if(self, IntCC::SignedLessThan, signs, 0);
            self.jump(done, &[]);
            self.enter(done);
        }
        result
    }

    fn exact_remainder(
        &mut self,
        node: &Node,
        left: clif::Value,
        right: clif::Value,
        fail: clif::Block,
    ) -> clif::Value {
        let (unusual, (done, result)) = (self.cold_block(), self.join_block(clif::types::I32));
        let is_negative = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
        self.leave_if(is_negative, true, unusual);
        if self.graph[node.inputs[1]].range.low <= 0 {
            let is_positive = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThan, right, 0);
            self.leave_if(is_positive, false, unusual);
        }
        let rest = self.remainder(node, left, right);
        self.jump(done, &[rest]);

        self.enter(unusual);
        self.leave_if(right, false, fail);
        let [dividend, divisor] = [left, right].map(|int| self.builder.ins().sextend(clif::types::I64, int));
        let rest = self.builder.ins().srem(dividend, divisor);
        let rest = self.builder.ins().ireduce(clif::types::I32, rest);
        // A zero with the sign of a negative dividend is -0.
        let (is_zero, is_negative) = (
            self.builder.ins().icmp_imm_s(IntCC::Equal, rest, 0),
            self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0),
        );
        let is_negative_zero = self.builder.ins().band(is_zero, is_negative);
        self.leave_if(is_negative_zero, true, fail);
        self.jump(done, &[rest]);
        self.enter(done);
        result
    }

    fn float_function(&mut self, function: FloatFunction, number: clif::Value) -> clif::Value {
        match function {
            FloatFunction::Abs => self.builder.ins().fabs(number),
            FloatFunction::Ceil => self.builder.ins().ceil(number),
            FloatFunction::Floor => self.builder.ins().floor(number),
            FloatFunction::Sqrt => self.builder.ins().sqrt(number),
            FloatFunction::Trunc => self.builder.ins().trunc(number),
            FloatFunction::Fround => {
                let single = self.builder.ins().fdemote(F32, number);
                self.builder.ins().fpromote(F64, single)
            }
            FloatFunction::Round => {
                // Rounding up first keeps -0, and is exact where adding a half is not.
                let (up, half, one) = (
                    self.builder.ins().ceil(number),
                    self.builder.ins().f64const(0.5),
                    self.builder.ins().f64const(1.0),
                );
                let (middle, down) = (self.builder.ins().fsub(up, half), self.builder.ins().fsub(up, one));
                let is_lower = self.builder.ins().fcmp(FloatCC::GreaterThan, middle, number);
                self.builder.ins().select(is_lower, down, up)
            }
        }
    }
}
