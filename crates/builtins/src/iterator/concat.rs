//! `Iterator.concat`.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{Arguments, Array, Instance, JsResult, Value, Vm};

use super::helper::{Helper, Producer};
use super::protocol::require_object;

/// <https://tc39.es/ecma262/#sec-iterator.concat>
pub(super) fn concat(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterables = Array::new(vm, &[]);
    for &iterable in args.values {
        require_object(vm, iterable, "Iterator.concat")?;
        let method = iterable.get_method(vm, vm.symbols.iterator)?.ok_or_else(|| vm.not_iterable(iterable))?;
        iterables.push(vm, iterable)?;
        iterables.push(vm, method)?;
    }
    Ok(Helper::create(vm, Producer::Concat(iterables)))
}

/// The helper's next value.
pub(super) fn step(vm: &Vm, helper: Instance<Helper>, iterables: Array) -> JsResult<Option<Value>> {
    loop {
        if let Some(inner) = helper.inner.get()
            && let Some(value) = inner.next_value(vm)?
        {
            return Ok(Some(value));
        }
        let Some(&[iterable, method]) = iterables.elements().first_chunk() else { return Ok(None) };
        iterables.splice(vm, 0..2, &[])?;
        helper.inner.set(vm, helper, Some(IteratorRecord::open_with(vm, iterable, method)?));
    }
}
