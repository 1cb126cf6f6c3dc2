//! `Iterator.from`, and the wrappers that it puts round iterators without helpers.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, JsResult, Member, Value, Vm, object_class, trace_fields,
};

use super::protocol::{open_flattenable, open_iterable_or_iterator};

pub(super) static WRAPPER_PROTOTYPE: Blueprint =
    Blueprint::object(&[Member::method("next", 0, next), Member::method("return", 0, finish)])
        .inheriting(Some(Intrinsic::IteratorPrototype));

struct Wrapper(IteratorRecord);
trace_fields!(Wrapper { 0 });
object_class!(Wrapper, "Iterator");

/// <https://tc39.es/ecma262/#sec-iterator.from>
pub(super) fn from(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let open = if args.get(0).is_string() { open_iterable_or_iterator } else { open_flattenable };
    let record = open(vm, args.get(0), "Iterator.from")?;
    let iterator = Value::from(record.iterator);
    if iterator.inherits_from(vm, vm.intrinsic(Intrinsic::IteratorPrototype))? {
        return Ok(iterator);
    }
    Ok(Instance::new(vm, Some(vm.intrinsic(Intrinsic::WrapForValidIteratorPrototype)), Wrapper(record)).into())
}

fn wrapped(vm: &Vm, this: Value, method: &str) -> JsResult<IteratorRecord> {
    this.instance::<Wrapper>(vm).map(|wrapper| wrapper.0).ok_or_else(|| vm.incompatible_receiver(method, this))
}

/// <https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%.next>
fn next(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let record = wrapped(vm, args.this, "%WrapForValidIteratorPrototype%.next")?;
    vm.call(record.next, record.iterator.into(), &[])
}

/// <https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%.return>
fn finish(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterator = Value::from(wrapped(vm, args.this, "%WrapForValidIteratorPrototype%.return")?.iterator);
    match iterator.get_method(vm, vm.names.return_)? {
        Some(method) => vm.call(method, iterator, &[]),
        None => Ok(vm.iterator_result(Value::UNDEFINED, true).into()),
    }
}
