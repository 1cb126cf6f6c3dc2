//! The methods that make a new array from the elements of others.

use std::ops::Range;

use tackjs_runtime::{Arguments, Intrinsic, JsResult, Object, RealmSlot, Value, Vm};

use super::array_like::{ArrayLike, check_length, receiver};
use super::mutate::{relative_range, spliced_range};
use super::output::{Output, has_plain_shape, reserve_for};
use super::search::index_from_either_end;

/// <https://tc39.es/ecma262/#sec-array.prototype.slice>
pub(super) fn slice(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let source = ArrayLike::of_receiver(vm, args.this, "slice")?;
    let range = relative_range(vm, args.get(0), args.get(1), source.length)?;
    let mut output = Output::like(vm, source.object, range.end - range.start)?;
    output.copy_with_holes(vm, source, range)?;
    output.finish(vm)
}

/// IsConcatSpreadable.
#[inline]
fn is_spreadable(vm: &Vm, object: Object) -> JsResult<bool> {
    static PROTECTOR: RealmSlot = RealmSlot::new();
    let key = vm.symbols.is_concat_spreadable;
    let arrays_spread = || {
        PROTECTOR.holds(vm, |watch| {
            watch.data_constant(vm.intrinsic(Intrinsic::ArrayPrototype), key) == Some(Value::UNDEFINED)
        })
    };
    if has_plain_shape(vm, object) && arrays_spread() {
        return Ok(true);
    }
    let choice = object.get(vm, key)?;
    if choice.is_undefined() { object.is_array(vm) } else { Ok(choice.is_truthy()) }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.concat>
pub(super) fn concat(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = receiver(vm, args.this, "concat")?;
    let items = || std::iter::once(object.into()).chain(args.values.iter().copied());
    let mut output = Output::like(vm, object, 0)?;
    if let Some(array) = output.appendable() {
        let dense_len = |item: Value| item.as_object().and_then(Object::as_dense_array).map_or(1, |item| item.length());
        reserve_for(vm, array, items().map(|item| u64::from(dense_len(item))).sum())?;
    }
    for item in items() {
        match item.as_object() {
            Some(object) if is_spreadable(vm, object)? => {
                let source = ArrayLike::new(vm, object)?;
                check_length(vm, output.count + source.length)?;
                output.copy_with_holes(vm, source, 0..source.length)?;
            }
            _ => check_length(vm, output.count + 1).and_then(|_| output.push(vm, item))?,
        }
    }
    output.finish(vm)
}

/// Adds the elements of `value` if it is an array and `depth` allows, and otherwise the value itself.
pub(super) fn push_flattened(vm: &Vm, output: &mut Output, value: Value, depth: u64) -> JsResult<()> {
    match value.as_object() {
        Some(object) if depth > 0 && object.is_array(vm)? => {
            flatten(vm, output, ArrayLike::new(vm, object)?, depth - 1)
        }
        _ => output.push(vm, value),
    }
}

/// FlattenIntoArray.
fn flatten(vm: &Vm, output: &mut Output, source: ArrayLike, depth: u64) -> JsResult<()> {
    vm.check_stack()?;
    for index in 0..source.length {
        if let Some(element) = source.find(vm, index)? {
            push_flattened(vm, output, element, depth)?;
        }
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.flat>
pub(super) fn flat(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let source = ArrayLike::of_receiver(vm, args.this, "flat")?;
    let depth = if args.get(0).is_undefined() { 1 } else { args.get(0).to_length(vm)? };
    let mut output = Output::like(vm, source.object, 0)?;
    flatten(vm, &mut output, source, depth)?;
    Ok(output.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.toreversed>
pub(super) fn to_reversed(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let source = ArrayLike::of_receiver(vm, args.this, "toReversed")?;
    let mut output = Output::new(vm, None, Some(source.length))?;
    if let Some(array) = output.appendable().filter(|_| source.readable(vm).is_some()) {
        output.copy(vm, source, 0..source.length)?;
        array.reverse(vm);
    } else {
        (0..source.length).rev().try_for_each(|index| output.push(vm, source.get(vm, index)?))?;
    }
    output.finish(vm)
}

/// A plain array of the elements of `source`, with `items` in place of those in `gap`.
fn copy_replacing(vm: &Vm, source: ArrayLike, gap: Range<u64>, items: &[Value]) -> JsResult<Value> {
    let length = source.length - (gap.end - gap.start) + items.len() as u64;
    let mut output = Output::new(vm, None, Some(length))?;
    if let Some(array) = output.appendable() {
        reserve_for(vm, array, length)?;
    }
    output.copy(vm, source, 0..gap.start)?;
    output.extend(vm, items)?;
    output.copy(vm, source, gap.end..source.length)?;
    output.finish(vm)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tospliced>
pub(super) fn to_spliced(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let source = ArrayLike::of_receiver(vm, args.this, "toSpliced")?;
    copy_replacing(vm, source, spliced_range(vm, args, source.length)?, args.rest(2))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.with>
pub(super) fn with(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let source = ArrayLike::of_receiver(vm, args.this, "with")?;
    let index = index_from_either_end(vm, args.get(0), source.length)?;
    let index = index.ok_or_else(|| vm.range_error(format!("Invalid index : {}", vm.describe(args.get(0)))))?;
    copy_replacing(vm, source, index..index + 1, &[args.get(1)])
}
