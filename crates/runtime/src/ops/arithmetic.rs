//! The arithmetic operators on any values.

use super::{Hint, double_to_int32};
use crate::{JsBigInt, JsResult, JsString, StringBuilder, Value, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Sar,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum UnaryOp {
    Negate,
    BitNot,
    Increment,
    Decrement,
    ToNumber,
    ToNumeric,
}

/// Number::exponentiate.
pub extern "C" fn js_pow(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) { f64::NAN } else { base.powf(exponent) }
}

/// Number::remainder.
pub extern "C" fn js_mod(left: f64, right: f64) -> f64 {
    let (dividend, divisor) = (left as i64, right as i64);
    if dividend > 0 && dividend < 1 << 53 && divisor > 0 && dividend as f64 == left && divisor as f64 == right {
        return (dividend % divisor) as f64;
    }
    left % right
}

impl BinaryOp {
    #[inline]
    pub fn is_bitwise(self) -> bool {
        self as u8 >= BinaryOp::BitAnd as u8
    }

    /// The result, if it is an int32.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn on_int32(self, left: i32, right: i32) -> Option<i32> {
        match self {
            BinaryOp::Add => left.checked_add(right),
            BinaryOp::Sub => left.checked_sub(right),
            BinaryOp::Mul => left.checked_mul(right).filter(|&product| product != 0 || (left | right) >= 0),
            BinaryOp::Div => left.checked_div(right).filter(|&exact| exact * right == left && (left != 0 || right > 0)),
            BinaryOp::Mod => left.checked_rem(right).filter(|&rest| rest != 0 || left >= 0),
            BinaryOp::Pow => None,
            BinaryOp::BitAnd => Some(left & right),
            BinaryOp::BitOr => Some(left | right),
            BinaryOp::BitXor => Some(left ^ right),
            BinaryOp::Shl => Some(left.wrapping_shl(right as u32)),
            BinaryOp::Sar => Some(left.wrapping_shr(right as u32)),
            BinaryOp::Shr => i32::try_from((left as u32).wrapping_shr(right as u32)).ok(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn on_numbers(self, left: f64, right: f64) -> Value {
        match self {
            BinaryOp::Add => Value::double(left + right),
            BinaryOp::Sub => Value::double(left - right),
            BinaryOp::Mul => Value::double(left * right),
            BinaryOp::Div => Value::number(left / right),
            BinaryOp::Mod => Value::number(js_mod(left, right)),
            BinaryOp::Pow => Value::number(js_pow(left, right)),
            BinaryOp::Shr => Value::from((double_to_int32(left) as u32).wrapping_shr(double_to_int32(right) as u32)),
            _ => Value::int32(self.on_int32(double_to_int32(left), double_to_int32(right)).unwrap_or_default()),
        }
    }

    /// The operator on any values.
    pub fn apply(self, vm: &Vm, mut left: Value, mut right: Value) -> JsResult<Value> {
        if let Some(result) = left.as_int32().zip(right.as_int32()).and_then(|(left, right)| self.on_int32(left, right))
        {
            return Ok(Value::int32(result));
        }
        if self == BinaryOp::Add {
            (left, right) = (left.to_primitive(vm, Hint::Default)?, right.to_primitive(vm, Hint::Default)?);
            if left.is_string() || right.is_string() {
                return left.to_string(vm)?.concat(vm, right.to_string(vm)?).map(Value::from);
            }
        }
        let (left, right) = (left.to_numeric(vm)?, right.to_numeric(vm)?);
        if let Some((left, right)) = left.as_number().zip(right.as_number()) {
            let result = self.on_numbers(left, right);
            return Ok(result.as_number().map_or(result, Value::number));
        }
        match left.as_bigint().zip(right.as_bigint()) {
            Some((left, right)) => left.binary(vm, self, right).map(Value::from),
            None => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
        }
    }
}

impl UnaryOp {
    /// The binary operator and right operand that do the same to a number, if any is needed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn as_binary(self) -> Option<(BinaryOp, i32)> {
        match self {
            UnaryOp::Negate => Some((BinaryOp::Mul, -1)),
            UnaryOp::BitNot => Some((BinaryOp::BitXor, -1)),
            UnaryOp::Increment => Some((BinaryOp::Add, 1)),
            UnaryOp::Decrement => Some((BinaryOp::Sub, 1)),
            UnaryOp::ToNumber | UnaryOp::ToNumeric => None,
        }
    }

    /// The operator on any value.
    pub fn apply(self, vm: &Vm, value: Value) -> JsResult<Value> {
        let numeric =
            if self == UnaryOp::ToNumber { Value::number(value.to_number(vm)?) } else { value.to_numeric(vm)? };
        match self.as_binary() {
            None => Ok(numeric),
            Some((op, right)) if numeric.is_number() => op.apply(vm, numeric, Value::int32(right)),
            Some((op, right)) => op.apply(vm, numeric, JsBigInt::new(vm, right)?.into()),
        }
    }
}

impl Vm {
    /// Joins values that are all strings.
    pub fn concat_all(&self, parts: &[Value]) -> JsResult<Value> {
        let strings = || parts.iter().filter_map(|part| part.as_string());
        let len: usize = strings().map(JsString::len).sum();
        // A long part may be a string that is being appended to, which must not be copied each time.
        if len > 256 {
            return strings().try_fold(self.string(""), |joined, part| joined.concat(self, part)).map(Value::from);
        }
        let mut builder = StringBuilder::with_capacity(len);
        strings().for_each(|part| builder.push_string(self, part));
        builder.finish(self).map(Value::from)
    }
}
