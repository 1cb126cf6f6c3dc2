//! Opening and closing the iterators that helpers work on.

use tackjs_runtime::ops::{IteratorRecord, MAX_SAFE_INTEGER};
use tackjs_runtime::{Arguments, JsResult, Object, Value, Vm};

/// An iterator that is only to be closed, so that its `next` does not matter.
pub(super) fn unopened(iterator: Object) -> IteratorRecord {
    IteratorRecord { iterator, next: Value::UNDEFINED }
}

pub(super) fn require_object(vm: &Vm, value: Value, method: &str) -> JsResult<Object> {
    value.as_object().ok_or_else(|| vm.type_error(format!("{method} called on non-object")))
}

/// How every method of `Iterator.prototype` starts. If the arguments are not valid, the receiver is closed.
pub(super) fn open_receiver<T>(
    vm: &Vm,
    args: &Arguments<'_>,
    method: &str,
    validate: impl FnOnce() -> JsResult<T>,
) -> JsResult<(IteratorRecord, T)> {
    let iterator = require_object(vm, args.this, method)?;
    let valid = validate().map_err(|thrown| unopened(iterator).close_after(vm, thrown))?;
    Ok((IteratorRecord::direct(vm, iterator)?, valid))
}

/// The receiver of a method, with the function that is its first argument.
#[derive(Clone, Copy)]
pub(super) struct Visitor {
    pub source: IteratorRecord,
    pub callback: Value,
}

impl Visitor {
    pub fn open(vm: &Vm, args: &Arguments<'_>, method: &str) -> JsResult<Visitor> {
        let (source, callback) = open_receiver(vm, args, method, || args.get(0).require_callable(vm))?;
        Ok(Visitor { source, callback })
    }

    /// Calls back, and closes the source if that throws.
    #[inline]
    pub fn call(self, vm: &Vm, arguments: &[Value]) -> JsResult<Value> {
        vm.call(self.callback, Value::UNDEFINED, arguments).map_err(|thrown| self.source.close_after(vm, thrown))
    }
}

/// A number of values to take or skip. Infinity becomes a count that is never reached.
pub(super) fn to_count(vm: &Vm, number: f64) -> JsResult<u64> {
    if number == f64::INFINITY || (0.0..=MAX_SAFE_INTEGER as f64).contains(&number.trunc()) {
        Ok(number as u64)
    } else {
        Err(vm.range_error(format!("{} must be a positive safe integer", vm.describe(number.into()))))
    }
}

/// A whole number, which is not converted from another type.
pub(super) fn require_integer(vm: &Vm, value: Value) -> JsResult<f64> {
    let integer = value.as_number().filter(|number| number.fract() == 0.0);
    integer.ok_or_else(|| vm.type_error(format!("{} is not an integer", vm.describe(value))))
}

/// GetIteratorFlattenable, for a value that must be an object.
pub(super) fn open_flattenable(vm: &Vm, value: Value, method: &str) -> JsResult<IteratorRecord> {
    require_object(vm, value, method)?;
    open_iterable_or_iterator(vm, value, method)
}

/// GetIteratorFlattenable, for a value whose type is allowed.
pub(super) fn open_iterable_or_iterator(vm: &Vm, value: Value, method: &str) -> JsResult<IteratorRecord> {
    match value.get_method(vm, vm.symbols.iterator)? {
        Some(open) => IteratorRecord::open_with(vm, value, open),
        None => IteratorRecord::direct(vm, require_object(vm, value, method)?),
    }
}

/// IteratorCloseAll: closes the last iterator first. The first exception is the one that counts.
pub(super) fn close_all(
    vm: &Vm,
    iterators: impl DoubleEndedIterator<Item = IteratorRecord>,
    completion: JsResult<()>,
) -> JsResult<()> {
    iterators.rfold(completion, |completion, iterator| match completion {
        Ok(()) => iterator.close(vm),
        Err(thrown) => Err(iterator.close_after(vm, thrown)),
    })
}

/// The choice that a string names, without conversion. Undefined names the first.
pub(super) fn choose<T: Copy>(vm: &Vm, name: Value, choices: &[(&str, T)]) -> JsResult<T> {
    let matches =
        |spelling: &str| name.is_undefined() || name.as_string().is_some_and(|name| name.view(vm) == spelling);
    choices.iter().find(|(spelling, _)| matches(spelling)).map(|&(_, choice)| choice).ok_or_else(|| {
        let spellings: Vec<&str> = choices.iter().map(|&(spelling, _)| spelling).collect();
        vm.type_error(format!("{} is not one of \"{}\"", vm.describe(name), spellings.join("\", \"")))
    })
}
