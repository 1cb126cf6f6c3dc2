//! Converts between values and the bits of an element, which sit at the low end of a `u64`.

use num_bigint::Sign;
use tackjs_runtime::ElementKind::{self, *};
use tackjs_runtime::ops::double_to_int32;
use tackjs_runtime::{JsBigInt, JsResult, Value, Vm};

use crate::float16::{double_to_float16, float16_to_double};

#[inline]
pub(super) fn is_bigint(kind: ElementKind) -> bool {
    matches!(kind, BigInt64Array | BigUint64Array)
}

#[inline]
pub(super) fn is_float(kind: ElementKind) -> bool {
    matches!(kind, Float16Array | Float32Array | Float64Array)
}

/// Converts a value for a store, which may run script code. The bits above the element's width are arbitrary.
#[inline(always)]
pub(super) fn encode(vm: &Vm, kind: ElementKind, value: Value) -> JsResult<u64> {
    if is_bigint(kind) {
        value.to_bigint(vm).map(encode_bigint)
    } else {
        value.to_number(vm).map(|number| encode_number(kind, number))
    }
}

pub(super) fn encode_bigint(bigint: JsBigInt) -> u64 {
    let low = bigint.value().iter_u64_digits().next().unwrap_or(0);
    if bigint.value().sign() == Sign::Minus { low.wrapping_neg() } else { low }
}

#[inline(always)]
pub(super) fn encode_number(kind: ElementKind, number: f64) -> u64 {
    match kind {
        Float64Array => number.to_bits(),
        Float32Array => (number as f32).to_bits().into(),
        Float16Array => double_to_float16(number).into(),
        Uint8ClampedArray => (number.round_ties_even() as u8).into(),
        _ => double_to_int32(number) as u64,
    }
}

#[inline(always)]
pub(super) fn decode(vm: &Vm, kind: ElementKind, bits: u64) -> JsResult<Value> {
    match kind {
        BigInt64Array => JsBigInt::new(vm, bits as i64).map(Value::from),
        BigUint64Array => JsBigInt::new(vm, bits).map(Value::from),
        _ => Ok(Value::number(decode_number(kind, bits))),
    }
}

#[inline(always)]
pub(super) fn decode_number(kind: ElementKind, bits: u64) -> f64 {
    match kind {
        Int8Array => (bits as i8).into(),
        Uint8Array | Uint8ClampedArray => (bits as u8).into(),
        Int16Array => (bits as i16).into(),
        Uint16Array => (bits as u16).into(),
        Int32Array => (bits as i32).into(),
        Uint32Array => (bits as u32).into(),
        Float16Array => float16_to_double(bits as u16),
        Float32Array => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// Whether converting elements from one kind to another leaves their bits as they are.
pub(super) fn converts_bitwise(from: ElementKind, to: ElementKind) -> bool {
    let wraps = !is_float(from) && !is_float(to) && (from, to) != (Int8Array, Uint8ClampedArray);
    from == to || (wraps && from.element_bytes() == to.element_bytes())
}
