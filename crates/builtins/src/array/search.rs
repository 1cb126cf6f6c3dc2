//! The methods that look for one element.

use tackjs_runtime::{Arguments, Array, ElementKind, JsResult, Value, Vm, exact_int32};

use super::array_like::{ArrayLike, slots};

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

impl Direction {
    #[inline(always)]
    fn position(self, elements: &[Value], matches: impl Fn(Value) -> bool) -> Option<usize> {
        match self {
            Direction::Forward => elements.iter().position(|&element| matches(element)),
            Direction::Backward => elements.iter().rposition(|&element| matches(element)),
        }
    }
}

/// Finds a strictly equal element among some of a dense array's, with the cheapest test that the two types allow.
#[inline(always)]
fn scan(vm: &Vm, array: Array, elements: &[Value], wanted: Value, direction: Direction) -> Option<usize> {
    let same_bits = |wanted: Value| direction.position(elements, |element| element == wanted);
    match wanted.as_number() {
        // Adding zero turns -0 into 0.
        Some(number) if array.object().element_kind() == ElementKind::Int32 => {
            same_bits(exact_int32(number + 0.0)?.into())
        }
        Some(number) => direction.position(elements, |element| element.as_number() == Some(number)),
        None if wanted.is_cell() && !wanted.is_object() => {
            direction.position(elements, |element| wanted.strict_equals(vm, element))
        }
        None => same_bits(wanted),
    }
}

/// The first of the indexes whose element exists and is strictly equal.
fn probe(vm: &Vm, source: ArrayLike, indexes: impl Iterator<Item = u64>, wanted: Value) -> JsResult<Option<u64>> {
    for index in indexes {
        if source.find(vm, index)?.is_some_and(|element| wanted.strict_equals(vm, element)) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

const NOT_FOUND: Value = Value::int32(-1);

/// <https://tc39.es/ecma262/#sec-array.prototype.indexof>
pub(super) fn index_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (source, wanted) = (ArrayLike::of_receiver(vm, args.this, "indexOf")?, args.get(0));
    if source.length == 0 {
        return Ok(NOT_FOUND);
    }
    let range = args.get(1).to_relative_index(vm, source.length, 0)?..source.length;
    let found = match source.readable(vm) {
        Some(array) => scan(vm, array, &array.elements()[slots(&range)], wanted, Direction::Forward)
            .map(|offset| range.start + offset as u64),
        None => probe(vm, source, range, wanted)?,
    };
    Ok(found.map_or(NOT_FOUND, Value::from))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.lastindexof>
pub(super) fn last_index_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (source, wanted) = (ArrayLike::of_receiver(vm, args.this, "lastIndexOf")?, args.get(0));
    if source.length == 0 {
        return Ok(NOT_FOUND);
    }
    let last = args.values.get(1).map_or(Ok(-1.0), |last| last.to_integer(vm))?;
    let end = ((if last < 0.0 { source.length as f64 + last } else { last } + 1.0) as u64).min(source.length);
    let found = match source.readable(vm) {
        Some(array) => {
            scan(vm, array, &array.elements()[..end as usize], wanted, Direction::Backward).map(|index| index as u64)
        }
        None => probe(vm, source, (0..end).rev(), wanted)?,
    };
    Ok(found.map_or(NOT_FOUND, Value::from))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.includes>
pub(super) fn includes(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (source, wanted) = (ArrayLike::of_receiver(vm, args.this, "includes")?, args.get(0));
    if source.length == 0 {
        return Ok(Value::FALSE);
    }
    let range = args.get(1).to_relative_index(vm, source.length, 0)?..source.length;
    // Only NaN and undefined match something that is not strictly equal to them.
    let is_strict = !wanted.is_undefined() && !wanted.as_number().is_some_and(f64::is_nan);
    if let Some(array) = source.readable(vm).filter(|_| is_strict) {
        return Ok(scan(vm, array, &array.elements()[slots(&range)], wanted, Direction::Forward).is_some().into());
    }
    for index in range {
        if wanted.same_value_zero(vm, source.get(vm, index)?) {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}

/// The index that a position counted from either end names, if it is in bounds.
pub(super) fn index_from_either_end(vm: &Vm, position: Value, length: u64) -> JsResult<Option<u64>> {
    let position = position.to_integer(vm)?;
    let index = if position < 0.0 { length as f64 + position } else { position };
    Ok((0.0..length as f64).contains(&index).then_some(index as u64))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.at>
pub(super) fn at(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let source = ArrayLike::of_receiver(vm, args.this, "at")?;
    index_from_either_end(vm, args.get(0), source.length)?.map_or(Ok(Value::UNDEFINED), |index| source.get(vm, index))
}
