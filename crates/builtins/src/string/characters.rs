//! Reading one character.

use tackjs_runtime::{Arguments, JsResult, JsString, StrView, Value, Vm};

use super::this_string;

/// The receiver's characters and the first argument, if that is an index of them.
#[inline]
fn locate<'a>(vm: &Vm, args: &Arguments<'a>, may_count_back: bool) -> JsResult<Option<(StrView<'a>, usize)>> {
    let string = this_string(vm, args)?;
    let index = match args.get(0).as_int32() {
        Some(index) => i64::from(index),
        None => args.get(0).to_integer(vm)? as i64,
    };
    let index = if may_count_back && index < 0 { index + string.len() as i64 } else { index };
    Ok((0..string.len() as i64).contains(&index).then(|| (string.view(vm), index as usize)))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.at>
pub(super) fn at(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(locate(vm, args, true)?.map_or(Value::UNDEFINED, |(view, index)| JsString::from_unit(vm, view.at(index)).into()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charat>
pub(super) fn char_at(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(match locate(vm, args, false)? {
        Some((view, index)) => JsString::from_unit(vm, view.at(index)).into(),
        None => vm.names.empty.to_value(vm),
    })
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charcodeat>
pub(super) fn char_code_at(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(locate(vm, args, false)?.map_or(Value::NAN, |(view, index)| Value::int32(view.at(index).into())))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.codepointat>
pub(super) fn code_point_at(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(locate(vm, args, false)?
        .map_or(Value::UNDEFINED, |(view, index)| Value::int32(view.code_point_at(index).0 as i32)))
}
