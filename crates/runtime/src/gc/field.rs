//! Mutable fields of cells. They can be written only through the barrier.

use std::cell::{Cell, Ref, RefCell, RefMut};

use tackjs_heap::{CellPtr, Gc, Tracer};

use super::Trace;
use crate::Vm;

/// A handle to the cell that owns a field.
pub trait AsCell: Copy {
    fn as_cell(self) -> CellPtr;
}

impl<T> AsCell for Gc<T> {
    #[inline(always)]
    fn as_cell(self) -> CellPtr {
        self.erase()
    }
}

/// A small mutable field that holds pointers.
#[derive(Default)]
#[repr(transparent)]
pub struct Field<T: Copy>(Cell<T>);

impl<T: Copy> Field<T> {
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Field(Cell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    /// Writes the field of `owner`.
    #[inline(always)]
    pub fn set(&self, vm: &Vm, owner: impl AsCell, value: T) {
        self.0.set(value);
        vm.heap.barrier(owner.as_cell());
    }
}

impl<T: Trace + Copy> Trace for Field<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

/// A mutable container inside a cell. No borrow may be held while script code runs.
///
/// Each minor collection after a write traces all of it, so a container that can grow large belongs in a
/// [`super::ValueArray`].
#[derive(Default)]
pub struct GcRefCell<T>(RefCell<T>);

impl<T> GcRefCell<T> {
    pub const fn new(value: T) -> Self {
        GcRefCell(RefCell::new(value))
    }

    #[inline]
    pub fn borrow(&self) -> Ref<'_, T> {
        self.0.borrow()
    }

    /// Borrows the container of `owner` for writing.
    #[inline]
    pub fn borrow_mut(&self, vm: &Vm, owner: impl AsCell) -> RefMut<'_, T> {
        vm.heap.barrier(owner.as_cell());
        self.0.borrow_mut()
    }

    /// Borrows the container in order to take pointers out, and to put none in.
    #[inline]
    pub fn borrow_to_remove(&self) -> RefMut<'_, T> {
        self.0.borrow_mut()
    }
}

impl<T: Trace> Trace for GcRefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}
