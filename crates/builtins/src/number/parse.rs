//! `parseInt` and `parseFloat`.

use std::borrow::Cow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use tackjs_runtime::{Arguments, Blueprint, JsResult, StrView, Value, Vm};

pub(super) static PARSE_FLOAT: Blueprint = Blueprint::function("parseFloat", 1, parse_float);
pub(super) static PARSE_INT: Blueprint = Blueprint::function("parseInt", 2, parse_int);

/// The sign as a factor, and bytes that start with all that can be part of the number after it.
fn split_sign(text: StrView<'_>) -> (f64, Cow<'_, [u8]>) {
    let text = text.trim_start();
    let sign = text.get(0).filter(|&unit| unit == u16::from(b'-') || unit == u16::from(b'+'));
    let bytes = match text.slice(usize::from(sign.is_some())..text.len()) {
        StrView::Latin1(bytes) => Cow::Borrowed(bytes),
        wide => {
            let in_number = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
            wide.units().map_while(|unit| u8::try_from(unit).ok().filter(in_number)).collect()
        }
    };
    (if sign == Some(b'-'.into()) { -1.0 } else { 1.0 }, bytes)
}

/// <https://tc39.es/ecma262/#sec-parsefloat-string>
fn parse_float(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if let Some(number) = args.get(0).as_number() {
        return Ok((number + 0.0).into());
    }
    let (sign, text) = split_sign(args.get(0).to_string(vm)?.view(vm));
    let magnitude = match text.first() {
        Some(b'0'..=b'9' | b'.') => fast_float2::parse_partial(&text).map_or(f64::NAN, |(number, _)| number),
        _ if text.starts_with(b"Infinity") => f64::INFINITY,
        _ => f64::NAN,
    };
    Ok((sign * magnitude).into())
}

/// <https://tc39.es/ecma262/#sec-parseint-string-radix>
fn parse_int(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    // Numbers in this range print without an exponent.
    if let Some(number) = args.get(0).as_number().filter(|number| (1e-6..1e21).contains(&number.abs()))
        && (args.get(1).is_undefined() || args.get(1) == Value::int32(10))
    {
        return Ok(number.trunc().into());
    }
    let (text, radix) = (args.get(0).to_string(vm)?, args.get(1).to_uint32(vm)?);
    let (sign, text) = split_sign(text.view(vm));
    let (radix, digits) = match (radix, &*text) {
        (0 | 16, [b'0', b'x' | b'X', digits @ ..]) => (16, digits),
        (0, digits) => (10, digits),
        (2..=36, digits) => (radix, digits),
        _ => return Ok(Value::NAN),
    };
    Ok((sign * leading_integer(digits, radix)).into())
}

fn leading_integer(text: &[u8], radix: u32) -> f64 {
    let (mut count, mut small) = (0, Some(0u64));
    for digit in text.iter().map_while(|&byte| char::from(byte).to_digit(radix)) {
        count += 1;
        small = small.and_then(|small| small.checked_mul(radix.into())?.checked_add(digit.into()));
    }
    match small {
        _ if count == 0 => f64::NAN,
        Some(small) => small as f64,
        None => {
            let digits = &text[text.iter().take_while(|&&digit| digit == b'0').count()..count];
            let may_be_finite = digits.len() <= f64::MAX_EXP as usize;
            may_be_finite.then(|| BigUint::parse_bytes(digits, radix)?.to_f64()).flatten().unwrap_or(f64::INFINITY)
        }
    }
}
