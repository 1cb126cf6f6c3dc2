//! `BigInt`: <https://tc39.es/ecma262/#sec-bigint-objects>

use num_bigint::BigInt;
use num_traits::{FromPrimitive, One, Signed};
use tackjs_runtime::ops::Hint;
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsBigInt, JsResult, Member, Value, Vm};

use super::{format, is_integer, to_radix, unwrapped};

pub(super) static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "BigInt",
    1,
    convert,
    Some(Intrinsic::BigIntPrototype),
    &[Member::method("asUintN", 2, as_uint_n), Member::method("asIntN", 2, as_int_n)],
);

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::BigInt),
    Member::method("toLocaleString", 0, to_locale_string),
    Member::method("toString", 0, to_string),
    Member::method("valueOf", 0, |vm, args| this_bigint(vm, args, "valueOf").map(Value::from)),
    Member::tag("BigInt"),
]);

/// <https://tc39.es/ecma262/#sec-bigint-constructor-number-value>
fn convert(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if args.new_target.is_some() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = args.get(0).to_primitive(vm, Hint::Number)?;
    let Some(number) = primitive.as_number() else { return primitive.to_bigint(vm).map(Value::from) };
    let integer = BigInt::from_f64(number).filter(|_| is_integer(number)).ok_or_else(|| {
        let number = vm.describe(primitive);
        vm.range_error(format!("The number {number} cannot be converted to a BigInt because it is not an integer"))
    })?;
    JsBigInt::new(vm, integer).map(Value::from)
}

/// The value modulo two to the power of `bits`.
fn low_bits(vm: &Vm, value: &BigInt, bits: u64) -> JsResult<BigInt> {
    JsBigInt::check_bits(vm, bits)?;
    Ok(value & ((BigInt::one() << bits) - 1))
}

/// <https://tc39.es/ecma262/#sec-bigint.asuintn>
fn as_uint_n(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (bits, bigint) = (args.get(0).to_index(vm, "number of bits")?, args.get(1).to_bigint(vm)?);
    if !bigint.value().is_negative() && bigint.value().bits() <= bits {
        return Ok(bigint.into());
    }
    JsBigInt::new(vm, low_bits(vm, bigint.value(), bits)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-bigint.asintn>
fn as_int_n(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (bits, bigint) = (args.get(0).to_index(vm, "number of bits")?, args.get(1).to_bigint(vm)?);
    if bigint.value().bits() < bits {
        return Ok(bigint.into());
    }
    let low = low_bits(vm, bigint.value(), bits)?;
    let is_negative = bits > 0 && low.bit(bits - 1);
    JsBigInt::new(vm, if is_negative { low - (BigInt::one() << bits) } else { low }).map(Value::from)
}

fn this_bigint(vm: &Vm, args: &Arguments<'_>, method: &str) -> JsResult<JsBigInt> {
    let bigint = unwrapped(vm, args.this).as_bigint();
    bigint.ok_or_else(|| vm.type_error(format!("BigInt.prototype.{method} requires that 'this' be a BigInt")))
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tolocalestring>, always for en-US.
fn to_locale_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let value = this_bigint(vm, args, "toLocaleString")?.value();
    let sign = if value.is_negative() { "-" } else { "" };
    Ok(vm.string(&format!("{sign}{}", format::grouped(&value.magnitude().to_string()))).into())
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tostring>
fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (bigint, radix) = (this_bigint(vm, args, "toString")?, to_radix(vm, args.get(0))?);
    Ok(vm.string(&bigint.value().to_str_radix(radix)).into())
}
