//! Spreading, and the rare steps of iteration.

use crate::ops::IteratorRecord;
use crate::{Array, IterationKind, JsResult, Object, Value, ValueList, Vm, new_array_iterator};

pub(super) fn append_spread(vm: &Vm, array: Array, iterable: Value) -> JsResult<()> {
    let plain = iterable.as_object().and_then(Object::as_writable_array).filter(|_| vm.is_plain_array(iterable));
    if let Some(source) = plain.filter(|source| !source.elements().contains(&Value::HOLE))
        && array.object().as_writable_array().is_some()
        && source.length() < Array::MAX_DENSE_LEN - array.length()
    {
        let end = array.length() as usize;
        return array.splice(vm, end..end, source.elements());
    }
    vm.iterate(iterable, |value| array.push(vm, value))
}

/// The values in a list, which no script can reach or change.
pub(super) fn as_arguments<'a>(vm: &Vm, list: Array) -> JsResult<&'a [Value]> {
    if list.length() as usize > Vm::MAX_ARGUMENTS {
        return Err(vm.range_error("Too many arguments in function call"));
    }
    Ok(list.elements())
}

pub(super) fn take_values(vm: &Vm, iterable: Value, count: u32) -> JsResult<Array> {
    let mut open = Some(IteratorRecord::open(vm, iterable)?);
    let mut values = ValueList::new();
    for _ in 0..count {
        let value = open.map(|record| record.next_value(vm)).transpose()?.flatten();
        open = open.filter(|_| value.is_some());
        values.push(vm, value.unwrap_or(Value::UNDEFINED));
    }
    open.map_or(Ok(()), |record| record.close(vm))?;
    Ok(Array::from_list(vm, values))
}

/// If `next` is the hole, `iterator` is an array that an index loop has read up to `index`. A script may have given
/// array iterators a `return` method since, so the iterator that the loop has stood in for is made now.
pub(super) fn close(vm: &Vm, mut iterator: Object, next: Value, index: Value, quiet: bool) -> JsResult<()> {
    if next.is_hole() {
        iterator = new_array_iterator(vm, iterator, IterationKind::Values, index.to_length(vm)?);
    }
    let closed = IteratorRecord { iterator, next }.close(vm);
    closed.or_else(|thrown| if quiet { vm.catch(thrown).map(|_| ()) } else { Err(thrown) })
}
