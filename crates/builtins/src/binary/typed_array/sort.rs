//! `sort` and `toSorted` of typed arrays. They sort a copy, which neither a script nor another thread can change.

use tackjs_runtime::{Arguments, ElementKind, JsResult, Termination, Value, Vm};

use super::copying::duplicate;
use super::{TypedArray, this_array};
use crate::array::{comparator, merge_sort};
use crate::binary::element;
use crate::binary::memory::{Word, with_word};

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort>
pub(super) fn sort(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (comparator, (array, _)) = (comparator(vm, args)?, this_array(vm, args)?);
    with_word!(array.kind, |W| sort_words::<W>(vm, array, comparator))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.tosorted>
pub(super) fn to_sorted(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (comparator, (array, length)) = (comparator(vm, args)?, this_array(vm, args)?);
    let copy = duplicate(vm, array, length)?;
    with_word!(copy.kind, |W| sort_words::<W>(vm, copy, comparator))
}

fn sort_words<W: Word>(vm: &Vm, array: TypedArray, comparator: Option<Value>) -> JsResult<Value> {
    let (kind, cells) = (array.kind, W::cells(array.bytes()));
    let mut words = Vec::new();
    words.try_reserve_exact(cells.len()).map_err(|_| vm.terminate(Termination::OutOfMemory))?;
    words.extend(cells.iter().map(|cell| cell.get()));
    match comparator {
        Some(function) => merge_sort(&mut words, |&later, &earlier| {
            let pair = [element::decode(vm, kind, later.into())?, element::decode(vm, kind, earlier.into())?];
            vm.call(function, Value::UNDEFINED, &pair)?.to_number(vm).map(|order| order < 0.0)
        })?,
        None => sort_numerically(&mut words, kind),
    }
    W::cells(array.bytes()).iter().zip(words).for_each(|(cell, word)| cell.set(word));
    Ok(array.into())
}

/// Maps the elements to unsigned integers that are ordered as they are, sorts those, and maps them back.
fn sort_numerically<W: Word>(words: &mut [W], kind: ElementKind) {
    use ElementKind::*;
    let (top, is_float) = (1 << (8 * size_of::<W>() - 1), element::is_float(kind));
    let sign = if is_float || matches!(kind, Int8Array | Int16Array | Int32Array | BigInt64Array) { top } else { 0 };
    let infinity = element::encode_number(kind, f64::INFINITY);
    convert(words, |bits| match bits {
        // A NaN comes last whatever its sign.
        _ if is_float && bits & !sign > infinity => bits | sign,
        _ if is_float && bits & sign != 0 => !bits,
        _ => bits ^ sign,
    });
    words.sort_unstable();
    convert(words, |key| if is_float && key & sign == 0 { !key } else { key ^ sign });
}

fn convert<W: Word>(words: &mut [W], change: impl Fn(u64) -> u64) {
    words.iter_mut().for_each(|word| *word = W::truncate(change((*word).into())));
}
