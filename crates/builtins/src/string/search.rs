//! Looking for a substring: `indexOf`, `lastIndexOf`, `includes`, `startsWith` and `endsWith`.

use tackjs_runtime::{Arguments, JsResult, JsString, Value, Vm};

use super::find::{find, find_last};
use super::{clamped_index, method_name, this_string};
use crate::regexp::is_regexp;

fn position_value(position: Option<usize>) -> Value {
    Value::int32(position.map_or(-1, |position| position as i32))
}

/// The first argument, for the methods that refuse a RegExp.
#[inline]
fn plain_needle(vm: &Vm, args: &Arguments<'_>) -> JsResult<JsString> {
    if is_regexp(vm, args.get(0))? {
        let method = method_name(vm, args);
        return Err(vm.type_error(format!("First argument to {method} must not be a regular expression")));
    }
    args.get(0).to_string(vm)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.indexof>
pub(super) fn index_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (string, needle) = (this_string(vm, args)?, args.get(0).to_string(vm)?);
    let start = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(position_value(find(string.view(vm), needle.view(vm), start)))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.lastindexof>
pub(super) fn last_index_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (string, needle) = (this_string(vm, args)?, args.get(0).to_string(vm)?);
    // `min` drops a NaN, which stands for the end.
    let start = args.get(1).to_number(vm)?.min(string.len() as f64) as usize;
    Ok(position_value(find_last(string.view(vm), needle.view(vm), start)))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.includes>
pub(super) fn includes(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (string, needle) = (this_string(vm, args)?, plain_needle(vm, args)?);
    let start = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(find(string.view(vm), needle.view(vm), start).is_some().into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.startswith>
pub(super) fn starts_with(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (string, needle) = (this_string(vm, args)?, plain_needle(vm, args)?);
    let start = clamped_index(vm, args.get(1), string.len(), 0)?;
    let end = start + needle.len();
    Ok((end <= string.len() && string.view(vm).slice(start..end) == needle.view(vm)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.endswith>
pub(super) fn ends_with(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (string, needle) = (this_string(vm, args)?, plain_needle(vm, args)?);
    let end = clamped_index(vm, args.get(1), string.len(), string.len())?;
    Ok((needle.len() <= end && string.view(vm).slice(end - needle.len()..end) == needle.view(vm)).into())
}
