//! The methods of typed arrays that move elements in bulk.

use tackjs_runtime::{Arguments, JsResult, Object, Value, Vm};

use super::construct::{has_plain_species, species_create, species_with_length, view_buffer};
use super::{TypedArray, TypedData, kinds, position, require_array, signed_index, this_array};
use crate::binary::element;
use crate::binary::memory::{self, Word, with_word};

pub(super) fn require_same_content(vm: &Vm, first: TypedArray, second: TypedArray) -> JsResult<()> {
    if element::is_bigint(first.kind) == element::is_bigint(second.kind) {
        Ok(())
    } else {
        Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions"))
    }
}

/// A new array of the same kind, with as many of the first `length` elements as exist.
pub(super) fn duplicate(vm: &Vm, array: TypedArray, length: usize) -> JsResult<TypedArray> {
    let copy = TypedData::zeroed(vm, None, array.kind, length as u64)?;
    memory::copy(copy.bytes(), array.bytes_from(0, length));
    Ok(copy)
}

/// Copies the first `count` elements of `source` to `offset`, where there is room for them.
pub(super) fn copy_elements(
    vm: &Vm,
    target: TypedArray,
    offset: usize,
    source: TypedArray,
    count: usize,
) -> JsResult<()> {
    require_same_content(vm, target, source)?;
    let room = target.bytes_from(offset, count);
    if element::converts_bitwise(source.kind, target.kind) {
        memory::copy(room, source.bytes_from(0, count));
        return Ok(());
    }
    let source = if memory::overlap(room, source.bytes()) { duplicate(vm, source, count)? } else { source };
    let (from, to) = (source.kind, target.kind);
    with_word!(from, |S| with_word!(to, |T| {
        for (target, source) in T::cells(room).iter().zip(S::cells(source.bytes())) {
            target.set(T::truncate(element::encode_number(to, element::decode_number(from, source.get().widen()))));
        }
    }));
    Ok(())
}

/// Copies the first `count` elements of any object to `offset`.
pub(super) fn copy_array_like(
    vm: &Vm,
    target: TypedArray,
    offset: usize,
    source: Object,
    count: usize,
) -> JsResult<()> {
    let (kind, mut copied) = (target.kind, 0);
    if !element::is_bigint(kind) {
        let numbers = source.dense_elements().iter().map_while(|value| value.as_number());
        with_word!(kind, |W| {
            for (cell, number) in W::cells(target.bytes_from(offset, count)).iter().zip(numbers) {
                cell.set(W::truncate(element::encode_number(kind, number)));
                copied += 1;
            }
        });
    }
    (copied..count).try_for_each(|index| {
        vm.poll()?;
        target.write(vm, offset + index, source.get_index(vm, index as u64)?)
    })
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.set>
pub(super) fn set(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (target, offset) = (require_array(vm, args.this)?, args.get(1).to_integer(vm)?);
    let out_of_bounds = || vm.range_error("offset is out of bounds");
    if offset < 0.0 {
        return Err(out_of_bounds());
    }
    let length = target.checked_length(vm, args)?;
    let check_room =
        |count: f64| if offset + count > length as f64 { Err(out_of_bounds()) } else { Ok(count as usize) };
    let source = args.get(0).to_object(vm)?;
    match source.instance::<TypedData>(vm) {
        Some(source) => {
            let count = source.checked_length(vm, args)?;
            require_same_content(vm, target, source)?;
            copy_elements(vm, target, offset as usize, source, check_room(count as f64)?)?;
        }
        None => copy_array_like(vm, target, offset as usize, source, check_room(source.length(vm)? as f64)?)?,
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin>
pub(super) fn copy_within(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let (to, from) = (position(vm, args.get(0), length, 0)?, position(vm, args.get(1), length, 0)?);
    let count = position(vm, args.get(2), length, length)?.saturating_sub(from).min(length - to);
    if count > 0 {
        let count = count.min(array.checked_length(vm, args)?.saturating_sub(to.max(from)));
        memory::copy(array.bytes_from(to, count), array.bytes_from(from, count));
    }
    Ok(args.this)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill>
pub(super) fn fill(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let bits = element::encode(vm, array.kind, args.get(0))?;
    let start = position(vm, args.get(1), length, 0)?;
    let count = position(vm, args.get(2), length, length)?.saturating_sub(start);
    array.checked_length(vm, args)?;
    let bytes = array.bytes_from(start, count);
    with_word!(array.kind, |W| W::cells(bytes).iter().for_each(|cell| cell.set(W::truncate(bits))));
    Ok(args.this)
}

fn reverse_in_place(array: TypedArray) -> Value {
    with_word!(array.kind, |W| {
        let cells = W::cells(array.bytes());
        let (front, back) = cells.split_at(cells.len() / 2);
        front.iter().zip(back.iter().rev()).for_each(|(first, second)| first.set(second.replace(first.get())));
    });
    array.into()
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse>
pub(super) fn reverse(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(reverse_in_place(this_array(vm, args)?.0))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.toreversed>
pub(super) fn to_reversed(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    duplicate(vm, array, length).map(reverse_in_place)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.with>
pub(super) fn with(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let index = signed_index(vm, args.get(0), length)?;
    let bits = element::encode(vm, array.kind, args.get(1))?;
    let index = index.filter(|&index| index < array.length());
    let index = index.ok_or_else(|| vm.range_error("Invalid typed array index"))?;
    let copy = duplicate(vm, array, length)?;
    (array.length()..length).try_for_each(|lost| copy.write(vm, lost, Value::UNDEFINED))?;
    copy.write_bits(index, bits);
    Ok(copy.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice>
pub(super) fn slice(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let start = position(vm, args.get(0), length, 0)?;
    let count = position(vm, args.get(1), length, length)?.saturating_sub(start);
    let copy = species_with_length(vm, array, count)?;
    if count == 0 {
        return Ok(copy.into());
    }
    let count = count.min(array.checked_length(vm, args)?.saturating_sub(start)).min(copy.length());
    let source = array.bytes_from(start, count);
    if copy.kind != array.kind {
        (0..count)
            .try_for_each(|index| vm.poll().and_then(|()| copy.write(vm, index, array.read(vm, start + index)?)))?;
    } else if memory::overlap(copy.bytes(), source) {
        // A species that shares the buffer sees the bytes go over one at a time.
        copy.bytes().iter().zip(source).for_each(|(target, source)| target.set(source.get()));
    } else {
        memory::copy(copy.bytes(), source);
    }
    Ok(copy.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray>
pub(super) fn subarray(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = require_array(vm, args.this)?;
    let (kind, length) = (array.kind, array.length());
    let start = position(vm, args.get(0), length, 0)?;
    let offset = Value::from(u64::from(array.byte_offset) + (start * kind.element_bytes()) as u64);
    let count = match args.get(1) {
        Value::UNDEFINED if array.byte_length.is_none() => Value::UNDEFINED,
        end => position(vm, end, length, length)?.saturating_sub(start).into(),
    };
    let view = if has_plain_species(vm, array) {
        view_buffer(vm, vm.intrinsic(kinds::describe(kind).prototype), kind, array.buffer, offset, count)
    } else {
        species_create(vm, array, &[array.buffer.into(), offset, count][..if count.is_undefined() { 2 } else { 3 }])
    };
    view.map(Value::from)
}
