//! `%TypedArray%.prototype`: its table, its getters and its iterators.

use tackjs_runtime::array_iterator::{IterationKind, new_array_iterator};
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, JsString, Known, Member, StringBuilder, Value, Vm};

use super::{TypedArray, TypedData, callbacks, copying, kinds, require_array, search, signed_index, sort, this_array};
use crate::array::join_elements;

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::TypedArray),
    Member::getter("buffer", buffer),
    Member::getter("byteLength", byte_length),
    Member::getter("byteOffset", byte_offset),
    Member::getter("length", length).known(&Known::TypedArrayLength),
    Member::method("entries", 0, |vm, args| iterate(vm, args, IterationKind::Entries)),
    Member::method("keys", 0, |vm, args| iterate(vm, args, IterationKind::Keys)),
    Member::intrinsic("values", Intrinsic::TypedArrayValues),
    Member::method("at", 1, at),
    Member::method("copyWithin", 2, copying::copy_within),
    callbacks::EVERY,
    Member::method("fill", 1, copying::fill),
    callbacks::FIND,
    callbacks::FIND_INDEX,
    callbacks::FIND_LAST,
    callbacks::FIND_LAST_INDEX,
    Member::method("includes", 1, search::includes),
    Member::method("indexOf", 1, search::index_of),
    Member::method("join", 1, join),
    Member::method("lastIndexOf", 1, search::last_index_of),
    Member::method("reverse", 0, copying::reverse),
    Member::method("set", 1, copying::set),
    Member::method("slice", 2, copying::slice),
    callbacks::SOME,
    Member::method("sort", 1, sort::sort),
    Member::method("subarray", 2, copying::subarray),
    Member::method("toReversed", 0, copying::to_reversed),
    Member::method("toSorted", 1, sort::to_sorted),
    Member::method("with", 2, copying::with),
    callbacks::FILTER,
    callbacks::FOR_EACH,
    callbacks::MAP,
    callbacks::REDUCE,
    callbacks::REDUCE_RIGHT,
    Member::method("toLocaleString", 0, to_locale_string),
    Member::intrinsic("toString", Intrinsic::ArrayToString),
    Member::getter("Symbol.toStringTag", to_string_tag),
    Member::intrinsic("Symbol.iterator", Intrinsic::TypedArrayValues),
]);

pub(super) static VALUES: Blueprint =
    Blueprint::function("values", 0, |vm, args| iterate(vm, args, IterationKind::Values));

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.buffer>
fn buffer(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(require_array(vm, args.this)?.buffer.into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.bytelength>
fn byte_length(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(require_array(vm, args.this)?.bytes().len().into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.byteoffset>
fn byte_offset(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = require_array(vm, args.this)?;
    Ok(if array.is_out_of_bounds() { 0 } else { array.byte_offset }.into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.length>
fn length(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(require_array(vm, args.this)?.length().into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype-%symbol.tostringtag%>
fn to_string_tag(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = args.this.instance::<TypedData>(vm);
    Ok(array.map_or(Value::UNDEFINED, |array| vm.string(kinds::describe(array.kind).name).into()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.values>
fn iterate(vm: &Vm, args: &Arguments<'_>, kind: IterationKind) -> JsResult<Value> {
    Ok(new_array_iterator(vm, this_array(vm, args)?.0.object(), kind, 0).into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.at>
fn at(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let index = signed_index(vm, args.get(0), length)?.filter(|&index| index < length);
    index.map_or(Ok(Value::UNDEFINED), |index| array.read(vm, index))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.join>
fn join(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let separator = if args.get(0).is_undefined() { vm.string(",") } else { args.get(0).to_string(vm)? };
    join_with(vm, array, length, separator, Ok)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.tolocalestring>
fn to_locale_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, length) = this_array(vm, args)?;
    let method = vm.key("toLocaleString");
    join_with(vm, array, length, vm.string(","), |element| element.invoke(vm, method, &[]))
}

fn join_with(
    vm: &Vm,
    array: TypedArray,
    length: usize,
    separator: JsString,
    present: impl Fn(Value) -> JsResult<Value>,
) -> JsResult<Value> {
    let read = |index| {
        vm.poll()?;
        array.read(vm, index as usize)
    };
    join_elements(vm, StringBuilder::new(), length as u64, separator, read, |element| present(element)?.to_string(vm))
}
