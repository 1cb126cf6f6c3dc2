//! `Number` and `BigInt`: <https://tc39.es/ecma262/#sec-numbers-and-dates>

mod bigint;
mod format;
mod parse;

use std::ops::RangeInclusive;

use num_traits::ToPrimitive;
use tackjs_runtime::ops::MAX_SAFE_INTEGER;
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, Object, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[
    Member::intrinsic("Number", Intrinsic::Number),
    Member::intrinsic("BigInt", Intrinsic::BigInt),
    Member::intrinsic("parseFloat", Intrinsic::ParseFloat),
    Member::intrinsic("parseInt", Intrinsic::ParseInt),
];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    Some(match id {
        Intrinsic::Number => &CONSTRUCTOR,
        Intrinsic::NumberPrototype => &PROTOTYPE,
        Intrinsic::BigInt => &bigint::CONSTRUCTOR,
        Intrinsic::BigIntPrototype => &bigint::PROTOTYPE,
        Intrinsic::ParseFloat => &parse::PARSE_FLOAT,
        Intrinsic::ParseInt => &parse::PARSE_INT,
        _ => return None,
    })
}

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "Number",
    1,
    construct,
    Some(Intrinsic::NumberPrototype),
    &[
        Member::method("isFinite", 1, |_, args| test(args, f64::is_finite)),
        Member::method("isInteger", 1, |_, args| test(args, is_integer)),
        Member::method("isNaN", 1, |_, args| test(args, f64::is_nan)),
        Member::method("isSafeInteger", 1, |_, args| test(args, is_safe_integer)),
        Member::intrinsic("parseFloat", Intrinsic::ParseFloat),
        Member::intrinsic("parseInt", Intrinsic::ParseInt),
        Member::constant("MAX_VALUE", f64::MAX),
        Member::constant("MIN_VALUE", 5e-324),
        Member::constant("NaN", f64::NAN),
        Member::constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        Member::constant("POSITIVE_INFINITY", f64::INFINITY),
        Member::constant("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER as f64),
        Member::constant("MIN_SAFE_INTEGER", -(MAX_SAFE_INTEGER as f64)),
        Member::constant("EPSILON", f64::EPSILON),
    ],
);

static PROTOTYPE: Blueprint = Blueprint::custom(
    |vm| Object::wrapping(vm, Value::int32(0), vm.intrinsic(Intrinsic::ObjectPrototype)),
    &[
        Member::intrinsic("constructor", Intrinsic::Number),
        Member::method("toExponential", 1, to_exponential),
        Member::method("toFixed", 1, to_fixed),
        Member::method("toPrecision", 1, to_precision),
        Member::method("toString", 1, to_string),
        Member::method("valueOf", 0, |vm, args| this_number(vm, args, "valueOf").map(Value::number)),
        Member::method("toLocaleString", 0, to_locale_string),
    ],
);

/// <https://tc39.es/ecma262/#sec-number-constructor-number-value>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let numeric = args.values.first().map_or(Ok(Value::int32(0)), |value| value.to_numeric(vm))?;
    let number = numeric.as_bigint().and_then(|bigint| bigint.value().to_f64()).map_or(numeric, Value::number);
    if args.new_target.is_none() {
        return Ok(number);
    }
    Ok(Object::wrapping(vm, number, vm.prototype_for(args.new_target, Intrinsic::NumberPrototype)?).into())
}

#[inline(always)]
fn test(args: &Arguments<'_>, predicate: impl Fn(f64) -> bool) -> JsResult<Value> {
    Ok(args.get(0).as_number().is_some_and(predicate).into())
}

fn is_integer(number: f64) -> bool {
    is_safe_integer(number) || (number.is_finite() && number.abs() > MAX_SAFE_INTEGER as f64)
}

fn is_safe_integer(number: f64) -> bool {
    number.abs() <= MAX_SAFE_INTEGER as f64 && number as i64 as f64 == number
}

/// The primitive inside a wrapper object; any other value as it is.
fn unwrapped(vm: &Vm, value: Value) -> Value {
    value.as_object().and_then(|object| object.wrapped_value(vm)).unwrap_or(value)
}

fn this_number(vm: &Vm, args: &Arguments<'_>, method: &str) -> JsResult<f64> {
    let number = unwrapped(vm, args.this).as_number();
    number.ok_or_else(|| vm.type_error(format!("Number.prototype.{method} requires that 'this' be a Number")))
}

fn require_between(vm: &Vm, integer: f64, range: RangeInclusive<u8>, what: &str) -> JsResult<u8> {
    let (low, high) = range.into_inner();
    if (f64::from(low)..=f64::from(high)).contains(&integer) {
        Ok(integer as u8)
    } else {
        Err(vm.range_error(format!("{what} must be between {low} and {high}")))
    }
}

fn to_radix(vm: &Vm, radix: Value) -> JsResult<u32> {
    if radix.is_undefined() {
        return Ok(10);
    }
    require_between(vm, radix.to_integer(vm)?, 2..=36, "toString() radix").map(u32::from)
}

fn plain(vm: &Vm, number: f64) -> JsResult<Value> {
    Ok(vm.number_to_string(number.into()).into())
}

/// Puts the sign before what `print` makes of the magnitude.
fn signed(vm: &Vm, number: f64, print: impl FnOnce(f64) -> String) -> JsResult<Value> {
    let mut text = print(number.abs());
    if number < 0.0 {
        text.insert(0, '-');
    }
    Ok(vm.string(&text).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toexponential>
fn to_exponential(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (number, places) = (this_number(vm, args, "toExponential")?, args.get(0).to_integer(vm)?);
    if !number.is_finite() {
        return plain(vm, number);
    }
    let places = require_between(vm, places, 0..=100, "toExponential() argument")?;
    signed(vm, number, |magnitude| format::exponential(magnitude, (!args.get(0).is_undefined()).then_some(places)))
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tofixed>
fn to_fixed(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let number = this_number(vm, args, "toFixed")?;
    let places = require_between(vm, args.get(0).to_integer(vm)?, 0..=100, "toFixed() digits argument")?;
    if number.abs() < 1e21 {
        signed(vm, number, |magnitude| format::fixed(magnitude, places))
    } else {
        plain(vm, number)
    }
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toprecision>
fn to_precision(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (number, count) = (this_number(vm, args, "toPrecision")?, args.get(0).to_integer(vm)?);
    if args.get(0).is_undefined() || !number.is_finite() {
        return plain(vm, number);
    }
    let count = require_between(vm, count, 1..=100, "toPrecision() argument")?;
    signed(vm, number, |magnitude| format::precision(magnitude, count))
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tostring>
fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (number, radix) = (this_number(vm, args, "toString")?, to_radix(vm, args.get(0))?);
    if radix == 10 || !number.is_finite() {
        return plain(vm, number);
    }
    signed(vm, number, |magnitude| format::in_radix(magnitude, radix))
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tolocalestring>, always for en-US.
fn to_locale_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let number = this_number(vm, args, "toLocaleString")?;
    if number.is_nan() {
        return plain(vm, number);
    }
    let sign = if number.is_sign_negative() { "-" } else { "" };
    Ok(vm.string(&format!("{sign}{}", format::localized(number.abs()))).into())
}
