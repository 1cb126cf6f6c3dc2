//! `Array.prototype.sort` and `toSorted`.

use tackjs_runtime::{Arguments, Array, ElementKind, JsResult, JsString, Root, StrView, Value, Vm};

use super::array_like::ArrayLike;
use super::merge_sort::merge_sort;
use super::output::{Output, array_to_fill};

pub(crate) fn comparator(vm: &Vm, args: &Arguments<'_>) -> JsResult<Option<Value>> {
    match args.get(0) {
        Value::UNDEFINED => Ok(None),
        function if function.is_callable() => Ok(Some(function)),
        _ => Err(vm.type_error("The comparison function must be either a function or undefined")),
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.sort>
pub(super) fn sort(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let comparator = comparator(vm, args)?;
    let target = ArrayLike::of_receiver(vm, args.this, "sort")?;
    let present = Array::new(vm, &[]);
    match target.readable(vm).filter(|array| !array.has_holes(0..array.length() as usize)) {
        Some(array) => present.append(vm, array, 0..array.length() as usize)?,
        None => {
            for index in 0..target.length {
                target.find(vm, index)?.map_or(Ok(()), |element| present.push(vm, element))?;
            }
        }
    }
    sort_private(vm, present, comparator)?;
    let count = present.length();
    match target.writable(vm) {
        Some(array) => array.splice(vm, 0..count as usize, present.elements())?,
        None => (0..count).try_for_each(|at| target.set(vm, at.into(), present.elements()[at as usize]))?,
    }
    (count.into()..target.length).try_for_each(|index| target.delete(vm, index))?;
    Ok(target.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tosorted>
pub(super) fn to_sorted(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let comparator = comparator(vm, args)?;
    let source = ArrayLike::of_receiver(vm, args.this, "toSorted")?;
    let array = array_to_fill(vm, source.length)?;
    Output { object: array.object(), count: 0 }.copy(vm, source, 0..source.length)?;
    sort_private(vm, array, comparator)?;
    Ok(array.into())
}

/// Sorts a dense array that has no holes, and that no script can reach.
fn sort_private(vm: &Vm, array: Array, comparator: Option<Value>) -> JsResult<()> {
    // The array keeps the values alive while they are moved about in a vector.
    let _root = Root::new(vm, array.into());
    let mut values = array.elements().to_vec();
    values.retain(|value| !value.is_undefined());
    match comparator {
        _ if values.len() < 2 => {}
        Some(function) => merge_sort(&mut values, |&later, &earlier| {
            vm.call(function, Value::UNDEFINED, &[later, earlier])?.to_number(vm).map(|order| order < 0.0)
        })?,
        None if array.object().element_kind() == ElementKind::Int32 => {
            values.sort_by_cached_key(|value| value.as_int32().map_or(0, decimal_rank));
        }
        None => sort_as_strings(vm, &mut values)?,
    }
    values.resize(array.length() as usize, Value::UNDEFINED);
    array.splice(vm, 0..values.len(), &values)
}

/// A number that orders integers as their decimal strings are ordered: by sign, then digits, then length.
fn decimal_rank(int: i32) -> u64 {
    let magnitude = u64::from(int.unsigned_abs());
    let extra_digits = magnitude.checked_ilog10().unwrap_or(0);
    u64::from(int >= 0) << 63 | (magnitude * 10u64.pow(9 - extra_digits)) << 4 | u64::from(extra_digits)
}

/// The first code units, packed so that strings whose prefixes differ are ordered as those are.
fn packed_prefix(text: StrView<'_>) -> u64 {
    let mut bytes = [0; 8];
    for (byte, unit) in bytes.iter_mut().zip(text.units()) {
        *byte = u8::try_from(unit).unwrap_or(u8::MAX);
        if *byte == u8::MAX {
            break;
        }
    }
    u64::from_be_bytes(bytes)
}

/// The default order. Each value is converted once.
fn sort_as_strings(vm: &Vm, values: &mut [Value]) -> JsResult<()> {
    let converted = Array::new(vm, &[]);
    let _root = Root::new(vm, converted.into());
    let mut entries: Vec<(u64, JsString, Value)> = Vec::with_capacity(values.len());
    for &value in &*values {
        vm.poll()?;
        let text = value.to_string(vm)?;
        if !value.is_string() {
            converted.push(vm, text.into())?;
        }
        entries.push((packed_prefix(text.view(vm)), text, value));
    }
    merge_sort(&mut entries, |later, earlier| {
        if later.0 == earlier.0 {
            vm.poll().map(|()| later.1.view(vm) < earlier.1.view(vm))
        } else {
            Ok(later.0 < earlier.0)
        }
    })?;
    values.iter_mut().zip(entries).for_each(|(slot, (.., value))| *slot = value);
    Ok(())
}
