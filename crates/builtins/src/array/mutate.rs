//! The methods that change their receiver, apart from `sort`.

use std::ops::Range;

use tackjs_runtime::{Arguments, JsResult, Value, Vm};

use super::array_like::{ArrayLike, check_length, slots};
use super::output::Output;

/// Replaces a range of the elements with `items`, moves the rest to fit, and gives the new length.
#[inline]
fn replace_range(vm: &Vm, target: ArrayLike, range: Range<u64>, items: &[Value]) -> JsResult<Value> {
    match target.writable(vm) {
        Some(array) => array.splice(vm, slots(&range), items).map(|()| array.length().into()),
        None => replace_range_by_steps(vm, target, range, items),
    }
}

fn replace_range_by_steps(vm: &Vm, target: ArrayLike, range: Range<u64>, items: &[Value]) -> JsResult<Value> {
    let (tail_len, new_end) = (target.length - range.end, range.start + items.len() as u64);
    let new_length = check_length(vm, new_end + tail_len)?;
    if new_end < range.end {
        target.copy(vm, range.end, new_end, 0..tail_len)?;
        (new_length..target.length).rev().try_for_each(|index| target.delete(vm, index))?;
    } else if new_end > range.end {
        target.copy(vm, range.end, new_end, (0..tail_len).rev())?;
    }
    (range.start..).zip(items).try_for_each(|(index, &item)| target.set(vm, index, item))?;
    target.set_length(vm, new_length)?;
    Ok(new_length.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.push>
pub(super) fn push(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = ArrayLike::of_receiver(vm, args.this, "push")?;
    match (target.writable(vm), args.values) {
        (Some(array), &[item]) => array.push(vm, item).map(|()| array.length().into()),
        _ => replace_range(vm, target, target.length..target.length, args.values),
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.pop>
pub(super) fn pop(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = ArrayLike::of_receiver(vm, args.this, "pop")?;
    match target.writable(vm) {
        Some(array) => Ok(array.pop().map_or(Value::UNDEFINED, Value::or_undefined)),
        None => remove(vm, target, target.length.saturating_sub(1)),
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.shift>
pub(super) fn shift(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    remove(vm, ArrayLike::of_receiver(vm, args.this, "shift")?, 0)
}

/// Takes out one element, unless there is none.
#[inline]
fn remove(vm: &Vm, target: ArrayLike, index: u64) -> JsResult<Value> {
    let end = target.length.min(index + 1);
    let element = if index < end { target.get(vm, index)? } else { Value::UNDEFINED };
    replace_range(vm, target, index..end, &[])?;
    Ok(element)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.unshift>
pub(super) fn unshift(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    replace_range(vm, ArrayLike::of_receiver(vm, args.this, "unshift")?, 0..0, args.values)
}

/// The range that the arguments of `splice` or `toSpliced` remove.
pub(super) fn spliced_range(vm: &Vm, args: &Arguments<'_>, length: u64) -> JsResult<Range<u64>> {
    let start = args.get(0).to_relative_index(vm, length, 0)?;
    let count = match args.values {
        [] => 0,
        [_] => length - start,
        [_, count, ..] => count.to_length(vm)?.min(length - start),
    };
    check_length(vm, length - count + args.rest(2).len() as u64)?;
    Ok(start..start + count)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.splice>
pub(super) fn splice(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = ArrayLike::of_receiver(vm, args.this, "splice")?;
    let range = spliced_range(vm, args, target.length)?;
    let mut removed = Output::like(vm, target.object, range.end - range.start)?;
    removed.copy_with_holes(vm, target, range.clone())?;
    let removed = removed.finish(vm)?;
    replace_range(vm, target, range, args.rest(2))?;
    Ok(removed)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reverse>
pub(super) fn reverse(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = ArrayLike::of_receiver(vm, args.this, "reverse")?;
    if let Some(array) = target.writable(vm) {
        array.reverse(vm);
        return Ok(array.into());
    }
    for lower in 0..target.length / 2 {
        let upper = target.length - 1 - lower;
        let (first, last) = (target.find(vm, lower)?, target.find(vm, upper)?);
        if first.is_some() || last.is_some() {
            target.set_or_delete(vm, lower, last)?;
            target.set_or_delete(vm, upper, first)?;
        }
    }
    Ok(target.object.into())
}

/// The range between two arguments that count from either end. It is empty if they are the wrong way round.
#[inline]
pub(super) fn relative_range(vm: &Vm, start: Value, end: Value, length: u64) -> JsResult<Range<u64>> {
    let start = start.to_relative_index(vm, length, 0)?;
    Ok(start..end.to_relative_index(vm, length, length)?.max(start))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.fill>
pub(super) fn fill(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (target, value) = (ArrayLike::of_receiver(vm, args.this, "fill")?, args.get(0));
    let mut range = relative_range(vm, args.get(1), args.get(2), target.length)?;
    match target.writable(vm) {
        Some(array) => array.fill(vm, slots(&range), value),
        None => range.try_for_each(|index| target.set(vm, index, value))?,
    }
    Ok(target.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.copywithin>
pub(super) fn copy_within(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = ArrayLike::of_receiver(vm, args.this, "copyWithin")?;
    let to = args.get(0).to_relative_index(vm, target.length, 0)?;
    let Range { start: from, end } = relative_range(vm, args.get(1), args.get(2), target.length)?;
    let count = (end - from).min(target.length - to);
    match target.writable(vm) {
        Some(array) => array.copy_within(vm, slots(&(from..from + count)), to as usize),
        None if from < to && to < from + count => target.copy(vm, from, to, (0..count).rev())?,
        None => target.copy(vm, from, to, 0..count)?,
    }
    Ok(target.object.into())
}
