//! Cells that hold any traceable Rust value and are no JavaScript object.

use std::ops::Deref;

use tackjs_heap::{CellPtr, Gc, Header, Tracer};

use super::{AsCell, Kind, Trace};
use crate::{Value, Vm};

/// What the collector needs to know about one type of record. Its address identifies the type.
pub struct RecordClass {
    pub(super) trace: unsafe fn(CellPtr, &mut Tracer),
    pub(super) sweep: unsafe fn(CellPtr, &Vm, &Tracer),
}

impl RecordClass {
    pub const fn of<T: RecordData>() -> RecordClass {
        // SAFETY: both are called only with a record whose class this is, so with a `RecordCell<T>`.
        unsafe {
            RecordClass {
                trace: |cell, tracer| cell.cast::<RecordCell<T>>().data.trace(tracer),
                sweep: |cell, vm, tracer| cell.cast::<RecordCell<T>>().data.sweep(vm, tracer),
            }
        }
    }
}

/// The contents of a record. Declare it with [`crate::record_class!`].
pub trait RecordData: Trace + Sized + 'static {
    fn class() -> &'static RecordClass;

    /// Drops weak entries once marking has ended, if tracing passed this record to `Tracer::sweep_later`.
    fn sweep(&self, _vm: &Vm, _tracer: &Tracer) {}
}

/// Lets a type be put in a [`Record`]. Methods of [`RecordData`] may follow the type.
#[macro_export]
macro_rules! record_class {
    ($type:ty $(, $($method:item)+)?) => {
        impl $crate::gc::RecordData for $type {
            #[inline(always)]
            fn class() -> &'static $crate::gc::RecordClass {
                static CLASS: $crate::gc::RecordClass = $crate::gc::RecordClass::of::<$type>();
                &CLASS
            }
            $($($method)+)?
        }
    };
}

#[repr(C)]
pub(super) struct RecordCell<T> {
    header: Header,
    pub(super) class: &'static RecordClass,
    data: T,
}

/// A pointer to a `T` in the heap.
pub struct Record<T> {
    cell: Gc<RecordCell<T>>,
}

impl<T: RecordData> Record<T> {
    #[inline]
    pub fn new(vm: &Vm, data: T) -> Self {
        Record { cell: vm.allocate(RecordCell { header: Kind::Record.header(0), class: T::class(), data }) }
    }

    /// The record as a value, for a slot that scripts cannot read.
    #[inline]
    pub fn to_value(self) -> Value {
        Value::from_cell(self.cell)
    }

    #[inline]
    pub fn from_value(value: Value) -> Option<Self> {
        let cell = value.as_cell().filter(|&cell| Kind::of(cell) == Kind::Record)?;
        // SAFETY: every record starts alike, and its class identifies its type.
        unsafe { std::ptr::eq(cell.cast::<RecordCell<()>>().class, T::class()).then(|| Record { cell: cell.cast() }) }
    }
}

impl<T> Deref for Record<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.cell.data
    }
}

impl<T> Clone for Record<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Record<T> {}

impl<T> PartialEq for Record<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cell == other.cell
    }
}

impl<T> AsCell for Record<T> {
    #[inline(always)]
    fn as_cell(self) -> CellPtr {
        self.cell.erase()
    }
}

impl<T> Trace for Record<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(self.cell);
    }
}
