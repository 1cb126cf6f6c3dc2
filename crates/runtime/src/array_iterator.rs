//! The iterators of arrays, typed arrays and array-like objects.

use std::cell::Cell;

use crate::{Array, Instance, InstanceData, Intrinsic, JsResult, Object, RealmSlot, Shape, Value, Vm};
use crate::{object_class, trace_fields};

/// What an iterator over a collection yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IterationKind {
    Keys,
    Values,
    Entries,
}

/// The internal slots of an array iterator.
pub struct ArrayIterator {
    /// None once the iterator is done. It is only ever cleared, so it needs no barrier.
    source: Cell<Option<Object>>,
    index: Cell<u64>,
    kind: IterationKind,
}
trace_fields!(ArrayIterator { source });
object_class!(ArrayIterator, "Array Iterator");

/// CreateArrayIterator, for an iterator that stands at `index`.
#[inline]
pub fn new_array_iterator(vm: &Vm, object: Object, kind: IterationKind, index: u64) -> Object {
    static SHAPE: RealmSlot = RealmSlot::new();
    let root = || Shape::root(vm, Some(vm.intrinsic(Intrinsic::ArrayIteratorPrototype)), ArrayIterator::class(), 0);
    let data = ArrayIterator { source: Cell::new(Some(object)), index: Cell::new(index), kind };
    Instance::with_shape(vm, SHAPE.shape(vm, root), &[], data).object()
}

impl ArrayIterator {
    /// What `next` yields, or None at the end.
    #[inline]
    pub fn step(&self, vm: &Vm) -> JsResult<Option<Value>> {
        let Some(source) = self.source.get() else { return Ok(None) };
        let index = self.index.get();
        let length = match source.as_typed_view() {
            Some(view) if view.is_out_of_bounds() => {
                return Err(vm.type_error("Cannot perform Array Iterator.prototype.next on a detached ArrayBuffer"));
            }
            Some(view) => view.length().into(),
            None => source.length(vm)?,
        };
        if index >= length {
            self.source.set(None);
            return Ok(None);
        }
        self.index.set(index + 1);
        let key = || Value::number(index as f64);
        Ok(Some(match self.kind {
            IterationKind::Keys => key(),
            IterationKind::Values => source.get_index(vm, index)?,
            IterationKind::Entries => Array::new(vm, &[key(), source.get_index(vm, index)?]).into(),
        }))
    }
}
