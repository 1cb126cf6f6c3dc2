//! `Math`: <https://tc39.es/ecma262/#sec-math-object>

mod random;
mod sum_precise;

use std::f64::consts;

use smallvec::SmallVec;
use tackjs_runtime::ops::js_pow;
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Known, Member, Value, Vm};

use crate::float16::{double_to_float16, float16_to_double};

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("Math", Intrinsic::Math)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    (id == Intrinsic::Math).then_some(&MATH)
}

/// A method that applies a pure function to one number. Compiled code calls that function directly.
macro_rules! unary {
    ($name:literal, $function:expr) => {{
        extern "C" fn compute(number: f64) -> f64 {
            $function(number)
        }
        Member::method($name, 1, |vm, args| apply(vm, args, $function)).known(&Known::MathUnary(compute))
    }};
}

static MATH: Blueprint = Blueprint::object(&[
    Member::method("abs", 1, |vm, args| apply(vm, args, f64::abs)).known(&Known::MathAbs),
    unary!("acos", libm::acos),
    unary!("acosh", acosh),
    unary!("asin", libm::asin),
    unary!("asinh", libm::asinh),
    unary!("atan", libm::atan),
    unary!("atanh", libm::atanh),
    Member::method("atan2", 2, |vm, args| apply_to_two(vm, args, libm::atan2)),
    Member::method("ceil", 1, |vm, args| apply_rounding(vm, args, f64::ceil)).known(&Known::MathCeil),
    unary!("cbrt", libm::cbrt),
    unary!("expm1", libm::expm1),
    Member::method("clz32", 1, clz32).known(&Known::MathClz32),
    unary!("cos", libm::cos),
    unary!("cosh", libm::cosh),
    unary!("exp", libm::exp),
    Member::method("floor", 1, |vm, args| apply_rounding(vm, args, f64::floor)).known(&Known::MathFloor),
    unary!("f16round", round_to_half_precision),
    Member::method("fround", 1, |vm, args| apply(vm, args, |number| f64::from(number as f32)))
        .known(&Known::MathFround),
    Member::method("hypot", 2, hypot),
    Member::method("imul", 2, imul).known(&Known::MathImul),
    unary!("log", libm::log),
    unary!("log1p", libm::log1p),
    unary!("log2", libm::log2),
    unary!("log10", libm::log10),
    Member::method("max", 2, max).known(&Known::MathMax),
    Member::method("min", 2, min).known(&Known::MathMin),
    Member::method("pow", 2, |vm, args| apply_to_two(vm, args, |base, exponent| js_pow(base, exponent)))
        .known(&Known::MathPow),
    Member::method("random", 0, random::random),
    Member::method("round", 1, |vm, args| apply_rounding(vm, args, round)).known(&Known::MathRound),
    unary!("sign", sign),
    unary!("sin", libm::sin),
    unary!("sinh", libm::sinh),
    Member::method("sqrt", 1, |vm, args| apply(vm, args, f64::sqrt)).known(&Known::MathSqrt),
    Member::method("sumPrecise", 1, sum_precise::sum_precise),
    unary!("tan", libm::tan),
    unary!("tanh", libm::tanh),
    Member::method("trunc", 1, |vm, args| apply_rounding(vm, args, f64::trunc)).known(&Known::MathTrunc),
    Member::constant("E", consts::E),
    Member::constant("LN10", consts::LN_10),
    Member::constant("LN2", consts::LN_2),
    Member::constant("LOG10E", consts::LOG10_E),
    Member::constant("LOG2E", consts::LOG2_E),
    Member::constant("PI", consts::PI),
    Member::constant("SQRT1_2", consts::FRAC_1_SQRT_2),
    Member::constant("SQRT2", consts::SQRT_2),
    Member::tag("Math"),
]);

#[inline(always)]
fn apply(vm: &Vm, args: &Arguments<'_>, function: impl Fn(f64) -> f64) -> JsResult<Value> {
    Ok(function(args.get(0).to_number(vm)?).into())
}

#[inline(always)]
fn apply_rounding(vm: &Vm, args: &Arguments<'_>, function: impl Fn(f64) -> f64) -> JsResult<Value> {
    if args.get(0).is_int32() { Ok(args.get(0)) } else { apply(vm, args, function) }
}

#[inline(always)]
fn apply_to_two(vm: &Vm, args: &Arguments<'_>, function: impl Fn(f64, f64) -> f64) -> JsResult<Value> {
    Ok(function(args.get(0).to_number(vm)?, args.get(1).to_number(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-math.acosh>
fn acosh(number: f64) -> f64 {
    // The library's formula cancels to a finite result for some negative numbers.
    if number < 1.0 { f64::NAN } else { libm::acosh(number) }
}

/// <https://tc39.es/ecma262/#sec-math.round>
fn round(number: f64) -> f64 {
    let ceiling = number.ceil();
    if ceiling - 0.5 > number { ceiling - 1.0 } else { ceiling }
}

/// <https://tc39.es/ecma262/#sec-math.sign>
fn sign(number: f64) -> f64 {
    if number == 0.0 { number } else { number.signum() }
}

/// <https://tc39.es/ecma262/#sec-math.f16round>
fn round_to_half_precision(number: f64) -> f64 {
    float16_to_double(double_to_float16(number))
}

/// <https://tc39.es/ecma262/#sec-math.clz32>
fn clz32(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).to_int32(vm)?.leading_zeros().into())
}

/// <https://tc39.es/ecma262/#sec-math.imul>
fn imul(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).to_int32(vm)?.wrapping_mul(args.get(1).to_int32(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-math.max>
fn max(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    extreme(vm, args, f64::NEG_INFINITY, |number, best| number > best || (number == best && best.is_sign_negative()))
}

/// <https://tc39.es/ecma262/#sec-math.min>
fn min(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    extreme(vm, args, f64::INFINITY, |number, best| number < best || (number == best && best.is_sign_positive()))
}

#[inline(always)]
fn extreme(vm: &Vm, args: &Arguments<'_>, mut best: f64, beats: impl Fn(f64, f64) -> bool) -> JsResult<Value> {
    for value in args.values {
        let number = value.to_number(vm)?;
        if number.is_nan() || beats(number, best) {
            best = number;
        }
    }
    Ok(best.into())
}

/// <https://tc39.es/ecma262/#sec-math.hypot>
fn hypot(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let sides = args.values.iter().map(|side| side.to_number(vm)).collect::<JsResult<SmallVec<[f64; 4]>>>()?;
    let longest = sides.iter().fold(0.0, |longest, side| side.abs().max(longest));
    if longest.is_infinite() {
        return Ok(longest.into());
    }
    // Scaling keeps the squares in range, and a compensated sum keeps their low bits.
    let scale = if longest == 0.0 { 1.0 } else { longest };
    let (mut sum, mut excess) = (0.0, 0.0);
    for side in sides {
        let term = (side / scale) * (side / scale) - excess;
        let next = sum + term;
        (sum, excess) = (next, (next - sum) - term);
    }
    Ok((f64::sqrt(sum) * scale).into())
}
