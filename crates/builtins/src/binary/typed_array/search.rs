//! `includes`, `indexOf` and `lastIndexOf` of typed arrays. They compare bits, and box nothing.

use std::ops::Range;

use tackjs_runtime::{Arguments, JsResult, Value, Vm};

use super::{TypedArray, position, signed_index, this_array};
use crate::binary::element;
use crate::binary::memory::{Word, with_word};

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// The index of an element in the range that is strictly equal to the value.
fn find(
    vm: &Vm,
    array: TypedArray,
    range: Range<usize>,
    value: Value,
    direction: Direction,
) -> JsResult<Option<usize>> {
    let kind = array.kind;
    if !if element::is_bigint(kind) { value.as_bigint().is_some() } else { value.is_number() } {
        return Ok(None);
    }
    let bits = element::encode(vm, kind, value)?;
    if !element::decode(vm, kind, bits)?.strict_equals(vm, value) {
        return Ok(None);
    }
    // Only zero has a second encoding.
    let twin =
        value.as_number().filter(|&number| number == 0.0).map_or(bits, |zero| element::encode_number(kind, -zero));
    let found = with_word!(kind, |W| {
        let (bits, twin) = (W::truncate(bits), W::truncate(twin));
        let mut words = W::cells(array.bytes_from(range.start, range.len())).iter().map(|cell| cell.get());
        match direction {
            Direction::Forward => words.position(|word| word == bits || word == twin),
            Direction::Backward => words.rposition(|word| word == bits || word == twin),
        }
    });
    Ok(found.map(|index| range.start + index))
}

/// The receiver, and the indexes from the second argument on.
fn forward_range(vm: &Vm, args: &Arguments<'_>) -> JsResult<(TypedArray, Range<usize>)> {
    let (array, length) = this_array(vm, args)?;
    Ok((array, if length == 0 { 0..0 } else { position(vm, args.get(1), length, 0)?..length }))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.includes>
pub(super) fn includes(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let ((array, mut range), value) = (forward_range(vm, args)?, args.get(0));
    let is_found = if value.is_undefined() {
        // Elements that were lost while the start was converted read as undefined.
        range.start.max(array.length()) < range.end
    } else if value.as_number().is_some_and(f64::is_nan) && element::is_float(array.kind) {
        range.any(|index| array.read_bits(index).is_some_and(|bits| element::decode_number(array.kind, bits).is_nan()))
    } else {
        find(vm, array, range, value, Direction::Forward)?.is_some()
    };
    Ok(is_found.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.indexof>
pub(super) fn index_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, range) = forward_range(vm, args)?;
    Ok(find(vm, array, range, args.get(0), Direction::Forward)?.map_or(Value::int32(-1), Value::from))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.lastindexof>
pub(super) fn last_index_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let end = match args.values.get(1).filter(|_| length > 0) {
        Some(&last) => signed_index(vm, last, length)?.map_or(0, |last| last.min(length - 1) + 1),
        None => length,
    };
    Ok(find(vm, array, 0..end, args.get(0), Direction::Backward)?.map_or(Value::int32(-1), Value::from))
}
