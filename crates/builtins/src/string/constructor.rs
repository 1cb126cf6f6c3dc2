//! Making strings, and the objects that wrap them.

use tackjs_runtime::{Arguments, Intrinsic, JsResult, JsString, Object, StringBuilder, Value, Vm};

use super::method_name;

/// <https://tc39.es/ecma262/#sec-string-constructor-string-value>
pub(super) fn string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = match (args.values.first(), args.get(0).as_symbol()) {
        (_, Some(symbol)) if args.new_target.is_none() => symbol.descriptive_string(vm)?,
        (Some(value), _) => value.to_string(vm)?,
        (None, _) => vm.string(""),
    };
    if args.new_target.is_none() {
        return Ok(string.into());
    }
    Ok(Object::wrapping(vm, string.into(), vm.prototype_for(args.new_target, Intrinsic::StringPrototype)?).into())
}

/// <https://tc39.es/ecma262/#sec-string.fromcharcode>
pub(super) fn from_char_code(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    from_each(vm, args.values, |code| Ok(code.to_uint32(vm)? & 0xffff))
}

/// <https://tc39.es/ecma262/#sec-string.fromcodepoint>
pub(super) fn from_code_point(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    from_each(vm, args.values, |code| {
        let number = code.to_number(vm)?;
        if f64::from(number as u32) != number || number as u32 > char::MAX.into() {
            return Err(vm.range_error(format!("Invalid code point {}", vm.describe(Value::number(number)))));
        }
        Ok(number as u32)
    })
}

#[inline]
fn from_each(vm: &Vm, codes: &[Value], to_code_point: impl Fn(Value) -> JsResult<u32>) -> JsResult<Value> {
    let mut out = StringBuilder::with_capacity(if codes.len() > 1 { codes.len() } else { 0 });
    for &code in codes {
        let code_point = to_code_point(code)?;
        if let (1, Ok(unit)) = (codes.len(), u16::try_from(code_point)) {
            return Ok(JsString::from_unit(vm, unit).into());
        }
        out.push_code_point(code_point);
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.raw>
pub(super) fn raw(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let literals = args.get(0).to_object(vm)?.get(vm, vm.key("raw"))?.to_object(vm)?;
    let mut substitutions = args.rest(1).iter();
    let mut out = StringBuilder::new();
    for index in 0..literals.length(vm)? {
        vm.poll()?;
        vm.check_string_length(out.len())?;
        if index > 0
            && let Some(substitution) = substitutions.next()
        {
            out.push_string(vm, substitution.to_string(vm)?);
        }
        out.push_string(vm, literals.get_index(vm, index)?.to_string(vm)?);
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.valueof>, which `toString` does too.
pub(super) fn value_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let primitive = args.this.as_object().map_or(Some(args.this), |object| object.wrapped_value(vm));
    primitive
        .filter(|primitive| primitive.is_string())
        .ok_or_else(|| vm.type_error(format!("{} requires that 'this' be a String", method_name(vm, args))))
}
