//! Making a string longer: `concat`, `repeat`, `padStart` and `padEnd`.

use tackjs_runtime::{Arguments, JsResult, JsString, Value, Vm};

use super::this_string;

/// <https://tc39.es/ecma262/#sec-string.prototype.concat>
pub(super) fn concat(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let append = |string: JsString, value: &Value| string.concat(vm, value.to_string(vm)?);
    Ok(args.values.iter().try_fold(this_string(vm, args)?, append)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.repeat>
pub(super) fn repeat(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let count = args.get(0).to_integer(vm)?;
    if count < 0.0 || count.is_infinite() {
        return Err(vm.range_error(format!("Invalid count value: {}", vm.describe(args.get(0)))));
    }
    Ok(cycle(vm, string, string.len().saturating_mul(count as usize))?.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.padstart>
pub(super) fn pad_start(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(padding(vm, args, string)?.concat(vm, string)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.padend>
pub(super) fn pad_end(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(string.concat(vm, padding(vm, args, string)?)?.into())
}

fn padding(vm: &Vm, args: &Arguments<'_>, string: JsString) -> JsResult<JsString> {
    let missing = usize::try_from(args.get(0).to_length(vm)?).unwrap_or(usize::MAX).saturating_sub(string.len());
    let filler = if missing == 0 || args.get(1).is_undefined() { vm.string(" ") } else { args.get(1).to_string(vm)? };
    cycle(vm, filler, missing)
}

/// `len` code units of a repeated string. Doubling makes a rope, which takes no memory until it is read.
fn cycle(vm: &Vm, unit: JsString, len: usize) -> JsResult<JsString> {
    /// Up to this length, a block is flattened, so that the rope has few leaves.
    const FLAT_BLOCK_LEN: usize = 4096;
    if unit.is_empty() {
        return Ok(unit);
    }
    vm.check_string_length(len)?;
    let mut result = unit.substring(vm, 0, len % unit.len());
    let (mut block, mut count) = (unit, len / unit.len());
    while count > 0 {
        if count % 2 == 1 {
            result = block.concat(vm, result)?;
        }
        count /= 2;
        if count > 0 {
            block = block.concat(vm, block)?;
            if block.len() <= FLAT_BLOCK_LEN {
                block.view(vm);
            }
        }
    }
    Ok(result)
}
