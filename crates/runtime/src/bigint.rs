//! BigInt values and their arithmetic.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};
use tackjs_heap::{Gc, Header, Tracer};

use crate::gc::{Kind, Trace, cell_type};
use crate::ops::BinaryOp;
use crate::{JsResult, ShapeId, StrView, Vm, trace_fields};

#[repr(C)]
pub struct BigIntCell {
    header: Header,
    value: BigInt,
}
cell_type!(BigIntCell, BigInt);

impl Trace for BigIntCell {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.count_external(self.value.bits() as usize / 8);
    }
}

/// A JavaScript BigInt. `==` compares identity.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct JsBigInt(pub(crate) Gc<BigIntCell>);
trace_fields!(JsBigInt { 0 });

impl JsBigInt {
    /// The most bits in a BigInt. One operation on numbers of this size takes well under a second.
    pub const MAX_BITS: u64 = 1 << 20;

    pub fn new(vm: &Vm, value: impl Into<BigInt>) -> JsResult<JsBigInt> {
        let value = value.into();
        JsBigInt::check_bits(vm, value.bits())?;
        vm.note_external_memory(32 + value.bits() as usize / 8);
        Ok(JsBigInt(vm.allocate(BigIntCell { header: Kind::BigInt.header(ShapeId::BIGINT.0), value })))
    }

    /// Throws a RangeError if no BigInt can have this many bits.
    pub fn check_bits(vm: &Vm, bits: u64) -> JsResult<()> {
        if bits > JsBigInt::MAX_BITS { Err(vm.range_error("Maximum BigInt size exceeded")) } else { Ok(()) }
    }

    #[inline]
    pub fn value<'a>(self) -> &'a BigInt {
        &self.0.get_ref().value
    }

    /// StringToBigInt.
    pub fn parse(vm: &Vm, text: StrView<'_>) -> JsResult<Option<JsBigInt>> {
        let text = text.trim_start().trim_end().to_string();
        let (radix, digits) = crate::ops::split_radix_prefix(text.as_bytes());
        let unsigned = if radix == 10 { digits.strip_prefix(b"-").or(digits.strip_prefix(b"+")) } else { None };
        let unsigned = unsigned.unwrap_or(digits);
        if text.is_empty() {
            return JsBigInt::new(vm, 0).map(Some);
        }
        if !unsigned.iter().all(|&digit| char::from(digit).is_digit(radix)) {
            return Ok(None);
        }
        let significant = unsigned.iter().skip_while(|&&digit| digit == b'0').count() as u64;
        JsBigInt::check_bits(vm, significant.saturating_sub(1) * u64::from(radix.ilog2()))?;
        BigInt::parse_bytes(digits, radix).map(|value| JsBigInt::new(vm, value)).transpose()
    }

    /// None if the number is NaN.
    pub(crate) fn compare_to_number(self, number: f64) -> Option<Ordering> {
        match BigInt::from_f64(number.floor()) {
            Some(floor) if number.floor() == number => Some(self.value().cmp(&floor)),
            Some(floor) => Some(self.value().cmp(&floor).then(Ordering::Less)),
            None => 0.0.partial_cmp(&number),
        }
    }

    pub(crate) fn binary(self, vm: &Vm, op: BinaryOp, other: JsBigInt) -> JsResult<JsBigInt> {
        let (left, right) = (self.value(), other.value());
        let result = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Sub => left - right,
            BinaryOp::Mul => left * right,
            BinaryOp::Div | BinaryOp::Mod if right.is_zero() => return Err(vm.range_error("Division by zero")),
            BinaryOp::Div => left / right,
            BinaryOp::Mod => left % right,
            BinaryOp::Pow => power(vm, left, right)?,
            BinaryOp::BitAnd => left & right,
            BinaryOp::BitOr => left | right,
            BinaryOp::BitXor => left ^ right,
            BinaryOp::Shl => shift_left(vm, left, right)?,
            BinaryOp::Sar => shift_left(vm, left, &-right)?,
            BinaryOp::Shr => return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead")),
        };
        JsBigInt::new(vm, result)
    }
}

fn power(vm: &Vm, base: &BigInt, exponent: &BigInt) -> JsResult<BigInt> {
    if exponent.is_negative() {
        return Err(vm.range_error("Exponent must be non-negative"));
    }
    if base.bits() <= 1 && !exponent.is_zero() {
        return Ok(if exponent.bit(0) || base.is_zero() { base.clone() } else { BigInt::one() });
    }
    let exponent = exponent.to_u32().unwrap_or(u32::MAX);
    JsBigInt::check_bits(vm, base.bits().saturating_sub(1) * u64::from(exponent))?;
    Ok(base.pow(exponent))
}

fn shift_left(vm: &Vm, value: &BigInt, count: &BigInt) -> JsResult<BigInt> {
    let distance = count.magnitude().to_u32().unwrap_or(u32::MAX);
    if count.is_negative() || value.is_zero() {
        return Ok(value >> distance);
    }
    JsBigInt::check_bits(vm, distance.into())?;
    Ok(value << distance)
}
