//! The arguments of `console.log`, with `%s` and its kin in the first.

use tackjs_runtime::{FunctionFlags, Intrinsic, JsResult, Object, Value, Vm};

use super::{show, show_to_depth};

/// The depth that `%o` shows.
const DETAILED_DEPTH: usize = 4;

/// The line that the console prints for these arguments.
pub(crate) fn format(vm: &Vm, values: &[Value]) -> JsResult<String> {
    let Some((&first, mut rest)) = values.split_first() else { return Ok(String::new()) };
    let mut line = unquoted(vm, first)?;
    if first.is_string() && !rest.is_empty() && line.contains('%') {
        line = substitute(vm, &line, &mut rest)?;
    }
    for &value in rest {
        line.push(' ');
        line.push_str(&unquoted(vm, value)?);
        vm.check_string_length(line.len())?;
    }
    Ok(line)
}

fn unquoted(vm: &Vm, value: Value) -> JsResult<String> {
    value.as_string().map_or_else(|| show(vm, value), |text| Ok(text.to_rust_string(vm)))
}

/// Takes one value for each specifier, while there are any.
fn substitute(vm: &Vm, template: &str, values: &mut &[Value]) -> JsResult<String> {
    let mut line = String::new();
    let mut characters = template.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '%'
            && characters.next_if_eq(&'%').is_none()
            && let Some((&value, rest)) = values.split_first()
            && let Some(specifier) = characters.next_if(|&next| "sdifjoOc".contains(next))
        {
            *values = rest;
            line.push_str(&convert(vm, specifier, value)?);
            vm.check_string_length(line.len())?;
        } else {
            line.push(character);
        }
    }
    Ok(line)
}

fn convert(vm: &Vm, specifier: char, value: Value) -> JsResult<String> {
    let text = |value: Value| Ok(value.to_string(vm)?.to_rust_string(vm));
    let parse = |parser| show(vm, vm.call(vm.intrinsic(parser).into(), Value::UNDEFINED, &[value])?);
    match (specifier, value.as_object()) {
        ('s', Some(object)) if object.is_callable() || has_scripted_to_string(vm, object)? => text(value),
        ('s', Some(_)) => show_to_depth(vm, value, 0),
        ('s', None) => unquoted(vm, value),
        ('d' | 'i', _) if value.as_bigint().is_some() => show(vm, value),
        ('d' | 'i' | 'f', _) if value.as_symbol().is_some() => Ok("NaN".into()),
        ('d', _) => show(vm, Value::number(value.to_number(vm)?)),
        ('i', _) => parse(Intrinsic::ParseInt),
        ('f', _) => parse(Intrinsic::ParseFloat),
        ('j', _) => text(Value::from(vm.intrinsic(Intrinsic::Json)).invoke(vm, vm.key("stringify"), &[value])?),
        ('o', _) => show_to_depth(vm, value, DETAILED_DEPTH),
        ('O', _) => show(vm, value),
        // `%c` takes CSS, which a terminal has no use for.
        _ => Ok(String::new()),
    }
}

fn has_scripted_to_string(vm: &Vm, object: Object) -> JsResult<bool> {
    let method = object.get(vm, vm.key("toString"))?.as_object().and_then(Object::as_closure);
    Ok(method.is_some_and(|closure| !closure.code.flags.contains(FunctionFlags::BUILTIN)))
}
