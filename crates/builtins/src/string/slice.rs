//! Taking a part of a string. Long parts share its characters.

use tackjs_runtime::{Arguments, JsResult, NativeFunction, RealmSlot, Value, Vm};

use super::{clamped_index, this_string};

/// A position in `0..=len` that counts from the end if it is negative; `default` for undefined.
#[inline]
fn relative_index(vm: &Vm, value: Value, len: usize, default: usize) -> JsResult<usize> {
    match value.as_int32() {
        Some(index @ 0..) => Ok((index as usize).min(len)),
        _ => Ok(value.to_relative_index(vm, len as u64, default as u64)? as usize),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.slice>
pub(super) fn slice(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let start = relative_index(vm, args.get(0), string.len(), 0)?;
    let end = relative_index(vm, args.get(1), string.len(), string.len())?;
    Ok(string.substring(vm, start, end.max(start)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substring>
pub(super) fn substring(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let start = clamped_index(vm, args.get(0), string.len(), 0)?;
    let end = clamped_index(vm, args.get(1), string.len(), string.len())?;
    Ok(string.substring(vm, start.min(end), start.max(end)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substr>
pub(super) fn substr(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let start = relative_index(vm, args.get(0), string.len(), 0)?;
    let rest = string.len() - start;
    Ok(string.substring(vm, start, start + clamped_index(vm, args.get(1), rest, rest)?).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.trim>
pub(super) fn trim(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let rest = string.view(vm).trim_start();
    let start = string.len() - rest.len();
    Ok(string.substring(vm, start, start + rest.trim_end().len()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.trimstart>
fn trim_start(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(string.substring(vm, string.len() - string.view(vm).trim_start().len(), string.len()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.trimend>
fn trim_end(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(string.substring(vm, 0, string.view(vm).trim_end().len()).into())
}

/// The one function that is both `trimStart` and `trimLeft`.
pub(super) fn trim_start_function(vm: &Vm) -> Value {
    static FUNCTION: RealmSlot = RealmSlot::new();
    FUNCTION.get_or_init(vm, || NativeFunction::create(vm, "trimStart", 0, trim_start, Value::UNDEFINED).into())
}

/// The one function that is both `trimEnd` and `trimRight`.
pub(super) fn trim_end_function(vm: &Vm) -> Value {
    static FUNCTION: RealmSlot = RealmSlot::new();
    FUNCTION.get_or_init(vm, || NativeFunction::create(vm, "trimEnd", 0, trim_end, Value::UNDEFINED).into())
}
