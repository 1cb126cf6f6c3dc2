//! The iterator protocol, for native code.

use crate::{JsResult, Object, Thrown, Value, ValueList, Vm, trace_fields};

/// An iterator and its `next` method.
#[derive(Clone, Copy)]
pub struct IteratorRecord {
    pub iterator: Object,
    pub next: Value,
}
trace_fields!(IteratorRecord { iterator, next });

impl IteratorRecord {
    /// GetIterator.
    pub fn open(vm: &Vm, iterable: Value) -> JsResult<IteratorRecord> {
        let method = if iterable.is_nullish() { iterable } else { iterable.get(vm, vm.symbols.iterator)? };
        if method.is_callable() {
            IteratorRecord::open_with(vm, iterable, method)
        } else {
            Err(vm.not_iterable(iterable))
        }
    }

    /// GetIteratorFromMethod.
    pub fn open_with(vm: &Vm, iterable: Value, method: Value) -> JsResult<IteratorRecord> {
        let iterator = vm.call(method, iterable, &[])?.as_object();
        IteratorRecord::direct(
            vm,
            iterator.ok_or_else(|| vm.type_error("Result of the Symbol.iterator method is not an object"))?,
        )
    }

    /// GetIteratorDirect.
    pub fn direct(vm: &Vm, iterator: Object) -> JsResult<IteratorRecord> {
        Ok(IteratorRecord { iterator, next: iterator.get(vm, vm.names.next)? })
    }

    /// IteratorStep: the next result, unless it is done.
    pub fn step(self, vm: &Vm) -> JsResult<Option<Object>> {
        let result = require_result(vm, vm.call(self.next, self.iterator.into(), &[])?)?;
        Ok((!result.get(vm, vm.names.done)?.is_truthy()).then_some(result))
    }

    /// IteratorStepValue.
    pub fn next_value(self, vm: &Vm) -> JsResult<Option<Value>> {
        if let Some(iterator) = self.iterator.instance::<crate::ArrayIterator>(vm)
            && self.next == vm.intrinsic(crate::Intrinsic::ArrayIteratorNext).into()
        {
            return vm.poll().and_then(|()| iterator.step(vm));
        }
        self.step(vm)?.map(|result| result.get(vm, vm.names.value)).transpose()
    }

    /// IteratorClose after a normal completion.
    pub fn close(self, vm: &Vm) -> JsResult<()> {
        let Some(method) = Value::from(self.iterator).get_method(vm, vm.names.return_)? else { return Ok(()) };
        require_result(vm, vm.call(method, self.iterator.into(), &[])?).map(|_| ())
    }

    /// IteratorClose after a throw, which stays the pending one.
    pub fn close_after(self, vm: &Vm, thrown: Thrown) -> Thrown {
        let exception = match vm.catch(thrown) {
            Ok(exception) => exception,
            Err(termination) => return termination,
        };
        // An exception from closing is replaced by the first; a termination stays in force.
        _ = self.close(vm);
        vm.throw(exception)
    }
}

pub(crate) fn require_result(vm: &Vm, result: Value) -> JsResult<Object> {
    result.as_object().ok_or_else(|| vm.type_error(format!("Iterator result {} is not an object", vm.describe(result))))
}

impl Vm {
    /// Passes each value of an iterable, and closes the iterator if `visit` throws.
    pub fn iterate(&self, iterable: Value, mut visit: impl FnMut(Value) -> JsResult<()>) -> JsResult<()> {
        if let Some(array) = iterable.as_object().and_then(Object::as_array).filter(|_| self.is_plain_array(iterable)) {
            let mut index = 0;
            while index < array.length() {
                self.poll()?;
                visit(array.object().get_index(self, index.into())?)?;
                index += 1;
            }
            return Ok(());
        }
        let record = IteratorRecord::open(self, iterable)?;
        while let Some(value) = record.next_value(self)? {
            visit(value).map_err(|thrown| record.close_after(self, thrown))?;
        }
        Ok(())
    }

    /// IteratorToList.
    pub fn iterable_to_list(&self, iterable: Value) -> JsResult<ValueList> {
        let mut list = ValueList::new();
        self.iterate(iterable, |value| {
            list.push(self, value);
            crate::Array::check_dense_len(self, list.len())
        })?;
        Ok(list)
    }
}
