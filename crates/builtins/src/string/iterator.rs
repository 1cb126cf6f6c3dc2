//! Iterating over the code points of a string.

use std::cell::Cell;

use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, JsResult, JsString, Member, Value, Vm, object_class, trace_fields,
};

use super::this_string;

pub(super) static PROTOTYPE: Blueprint =
    Blueprint::object(&[Member::method("next", 0, next), Member::tag("String Iterator")])
        .inheriting(Some(Intrinsic::IteratorPrototype));

struct StringIterator {
    string: JsString,
    position: Cell<usize>,
}
trace_fields!(StringIterator { string });
object_class!(StringIterator, "String Iterator");

/// <https://tc39.es/ecma262/#sec-string.prototype-%25symbol.iterator%25>
pub(super) fn iterate(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterator = StringIterator { string: this_string(vm, args)?, position: Cell::new(0) };
    Ok(Instance::new(vm, Some(vm.intrinsic(Intrinsic::StringIteratorPrototype)), iterator).into())
}

/// <https://tc39.es/ecma262/#sec-%25stringiteratorprototype%25.next>
fn next(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterator = args.this.instance::<StringIterator>(vm);
    let iterator = iterator.ok_or_else(|| vm.incompatible_receiver("String Iterator.prototype.next", args.this))?;
    let (view, start) = (iterator.string.view(vm), iterator.position.get());
    if start == view.len() {
        return Ok(vm.iterator_result(Value::UNDEFINED, true).into());
    }
    let end = start + view.code_point_at(start).1;
    iterator.position.set(end);
    Ok(vm.iterator_result(JsString::from_view(vm, view.slice(start..end)).into(), false).into())
}
