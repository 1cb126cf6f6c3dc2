//! The methods of `Iterator.prototype` that run the iterator at once.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{Arguments, Array, JsResult, Value, Vm};

use super::protocol::{Visitor, open_receiver, require_integer, to_count};

/// The first value that passes the test, which also gets its index. Finding one closes the iterator.
fn search(
    vm: &Vm,
    source: IteratorRecord,
    mut test: impl FnMut(Value, u64) -> JsResult<bool>,
) -> JsResult<Option<Value>> {
    let mut index = 0;
    while let Some(value) = source.next_value(vm)? {
        if test(value, index)? {
            return source.close(vm).map(|()| Some(value));
        }
        index += 1;
    }
    Ok(None)
}

/// The first value for which the callback's verdict is the one to stop at, if there is such a verdict.
fn search_by_callback(vm: &Vm, args: &Arguments<'_>, method: &str, stop_at: Option<bool>) -> JsResult<Option<Value>> {
    let visitor = Visitor::open(vm, args, method)?;
    search(
        vm,
        visitor.source,
        |value, index| Ok(Some(visitor.call(vm, &[value, index.into()])?.is_truthy()) == stop_at),
    )
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.foreach>
pub(super) fn for_each(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    search_by_callback(vm, args, "Iterator.prototype.forEach", None).map(|_| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.some>
pub(super) fn some(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(search_by_callback(vm, args, "Iterator.prototype.some", Some(true))?.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.every>
pub(super) fn every(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(search_by_callback(vm, args, "Iterator.prototype.every", Some(false))?.is_none().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.find>
pub(super) fn find(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(search_by_callback(vm, args, "Iterator.prototype.find", Some(true))?.unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.includes>
pub(super) fn includes(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (source, skipped) = open_receiver(vm, args, "Iterator.prototype.includes", || match args.get(1) {
        Value::UNDEFINED => Ok(0),
        count => {
            to_count(vm, count.as_number().filter(|n| n.is_infinite()).map_or_else(|| require_integer(vm, count), Ok)?)
        }
    })?;
    let found = search(vm, source, |value, index| Ok(index >= skipped && value.same_value_zero(vm, args.get(0))))?;
    Ok(found.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.reduce>
pub(super) fn reduce(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let visitor = Visitor::open(vm, args, "Iterator.prototype.reduce")?;
    let mut result = args.values.get(1).copied();
    search(vm, visitor.source, |value, index| {
        result = Some(result.map_or(Ok(value), |result| visitor.call(vm, &[result, value, index.into()]))?);
        Ok(false)
    })?;
    result.ok_or_else(|| vm.type_error("Reduce of a done iterator with no initial value"))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.toarray>
pub(super) fn to_array(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (source, ()) = open_receiver(vm, args, "Iterator.prototype.toArray", || Ok(()))?;
    let array = Array::new(vm, &[]);
    while let Some(value) = source.next_value(vm)? {
        array.push(vm, value)?;
    }
    Ok(array.into())
}
