//! The methods that make array iterators, and `%ArrayIteratorPrototype%`.

use tackjs_runtime::{
    Arguments, ArrayIterator, Blueprint, Intrinsic, IterationKind, JsResult, Member, Value, Vm, new_array_iterator,
};

use super::array_like::receiver;

pub(super) static PROTOTYPE: Blueprint =
    Blueprint::object(&[Member::intrinsic("next", Intrinsic::ArrayIteratorNext), Member::tag("Array Iterator")])
        .inheriting(Some(Intrinsic::IteratorPrototype));

pub(super) static NEXT: Blueprint = Blueprint::function("next", 0, next);

/// <https://tc39.es/ecma262/#sec-array.prototype.keys>
pub(super) fn keys(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(new_array_iterator(vm, receiver(vm, args.this, "keys")?, IterationKind::Keys, 0).into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.values>
pub(super) fn values(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(new_array_iterator(vm, receiver(vm, args.this, "values")?, IterationKind::Values, 0).into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.entries>
pub(super) fn entries(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(new_array_iterator(vm, receiver(vm, args.this, "entries")?, IterationKind::Entries, 0).into())
}

/// <https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next>
fn next(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterator = args.this.instance::<ArrayIterator>(vm);
    let value =
        iterator.ok_or_else(|| vm.incompatible_receiver("Array Iterator.prototype.next", args.this))?.step(vm)?;
    Ok(vm.iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()).into())
}
