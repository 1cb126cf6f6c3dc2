//! Fixed arrays of values in the heap, and a growable list on top of them.

use std::cell::Cell;
use std::ops::Range;

use tackjs_heap::{Gc, Header, SizeClass};

use super::{CellType, Kind, cell_type};
use crate::{JsResult, Termination, Value, Vm};

/// A header with the length, followed by that many values. Large ones are remembered by card.
#[repr(C)]
pub struct ValueArray {
    header: Header,
}
cell_type!(ValueArray, ValueArray);

impl ValueArray {
    pub const DATA_OFFSET: usize = size_of::<ValueArray>();

    /// The largest length that takes no more memory than `len` does.
    #[inline]
    pub const fn good_len(len: usize) -> usize {
        SizeClass::round_up(ValueArray::DATA_OFFSET + len * 8) / 8 - 1
    }

    /// An array of `len` values that starts with `first` and goes on with holes.
    #[inline]
    pub fn try_new(vm: &Vm, first: &[Value], len: usize) -> JsResult<Gc<ValueArray>> {
        assert!(first.len() <= len);
        let word = u32::try_from(len).map_err(|_| vm.terminate(Termination::OutOfMemory))?;
        // SAFETY: the two writes cover the tail, and a hole is all zeros.
        unsafe {
            let array = vm.try_allocate_with_tail(ValueArray { header: Kind::ValueArray.header(word) }, len * 8)?;
            array.data().copy_from_nonoverlapping(first.as_ptr(), first.len());
            array.data().add(first.len()).write_bytes(0, len - first.len());
            Ok(array)
        }
    }

    /// `try_new` for a length that is small, or in proportion to memory already held.
    #[inline]
    pub fn new(vm: &Vm, first: &[Value], len: usize) -> Gc<ValueArray> {
        let array = ValueArray::try_new(vm, first, len);
        array.unwrap_or_else(|_| std::alloc::handle_alloc_error(std::alloc::Layout::new::<ValueArray>()))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.header.word.get() as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn data(&self) -> *mut Value {
        std::ptr::with_exposed_provenance_mut(self.as_gc().address() + ValueArray::DATA_OFFSET)
    }

    #[inline(always)]
    pub(crate) fn cells(&self) -> &[Cell<Value>] {
        // SAFETY: that many initialized values follow the header.
        unsafe { std::slice::from_raw_parts(self.data().cast(), self.len()) }
    }

    /// The values. Nothing may write to the array while they are borrowed.
    #[inline(always)]
    pub fn as_slice(&self) -> &[Value] {
        // SAFETY: as for `cells`.
        unsafe { std::slice::from_raw_parts(self.data(), self.len()) }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        self.cells()[index].get()
    }

    #[inline(always)]
    pub fn set(&self, vm: &Vm, index: usize, value: Value) {
        let slot = &self.cells()[index];
        slot.set(value);
        self.barrier(vm, slot.as_ptr(), value);
    }

    /// Makes slots holes.
    #[inline]
    pub fn clear(&self, range: Range<usize>) {
        self.cells()[range].iter().for_each(|slot| slot.set(Value::HOLE));
    }

    /// Copies `source`, which may lie in this array, to the slots from `start` on.
    #[inline]
    pub fn copy_from(&self, vm: &Vm, start: usize, source: *const [Value]) {
        let target = self.cells()[start..start + source.len()].as_ptr_range();
        // SAFETY: the target is in bounds, the source is a slice of values, and `copy` allows an overlap.
        unsafe { std::ptr::copy(source.cast::<Value>(), target.start.cast_mut().cast(), source.len()) };
        vm.heap.barrier_slots(self.as_gc(), target.start.addr()..target.end.addr());
    }

    /// Call after storing `value` at `slot`, which is in this array.
    #[inline(always)]
    pub(crate) fn barrier(&self, vm: &Vm, slot: *const Value, value: Value) {
        if value.is_cell() {
            vm.heap.barrier_slots(self.as_gc(), slot.addr()..slot.addr() + 8);
        }
    }
}

/// A growable list that keeps its values alive while it is on the native stack. Use it instead of a `Vec<Value>`.
#[derive(Default)]
pub struct ValueList {
    store: Option<Gc<ValueArray>>,
    len: usize,
}
crate::trace_fields!(ValueList { store });

impl ValueList {
    #[inline]
    pub const fn new() -> ValueList {
        ValueList { store: None, len: 0 }
    }

    /// An empty list with room for a number of values that is in proportion to memory already held.
    #[inline]
    pub fn with_capacity(vm: &Vm, capacity: usize) -> ValueList {
        ValueList { store: (capacity > 0).then(|| ValueArray::new(vm, &[], ValueArray::good_len(capacity))), len: 0 }
    }

    #[inline]
    pub fn from_slice(vm: &Vm, values: &[Value]) -> ValueList {
        let mut list = ValueList::new();
        list.extend_from_slice(vm, values);
        list
    }

    /// The store, with room for `extra` more values.
    #[inline]
    fn reserve(&mut self, vm: &Vm, extra: usize) -> Gc<ValueArray> {
        match self.store {
            Some(store) if self.len + extra <= store.len() => store,
            _ => {
                let len = ValueArray::good_len((self.len + extra).max(self.len * 2).max(4));
                *self.store.insert(ValueArray::new(vm, self, len))
            }
        }
    }

    #[inline]
    pub fn push(&mut self, vm: &Vm, value: impl Into<Value>) {
        self.reserve(vm, 1).set(vm, self.len, value.into());
        self.len += 1;
    }

    #[inline]
    pub fn extend_from_slice(&mut self, vm: &Vm, values: &[Value]) {
        self.reserve(vm, values.len()).copy_from(vm, self.len, values);
        self.len += values.len();
    }

    #[inline]
    pub fn set(&mut self, vm: &Vm, index: usize, value: Value) {
        assert!(index < self.len);
        self.reserve(vm, 0).set(vm, index, value);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        let last = *self.last()?;
        self.truncate(self.len - 1);
        Some(last)
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if let Some(store) = self.store.filter(|_| len < self.len) {
            store.clear(len..self.len);
            self.len = len;
        }
    }

    /// The store, whose slots past the list's end are holes.
    pub(crate) fn into_store(self) -> Option<Gc<ValueArray>> {
        self.store
    }
}

impl std::ops::Deref for ValueList {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.store.as_ref().map_or(&[], |store| &store.as_slice()[..self.len])
    }
}
