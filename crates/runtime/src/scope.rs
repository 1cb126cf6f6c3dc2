//! Heap scopes, which hold the variables that closures capture.

use std::cell::Cell;

use tackjs_heap::{Gc, Header, Tracer};

use crate::gc::{CellType, Kind, Trace, cell_type};
use crate::{Value, Vm};

/// A header with the slot count, the enclosing scope or undefined, then the slots.
#[repr(C)]
pub struct Scope {
    header: Header,
    parent: Value,
}
cell_type!(Scope, Scope);

impl Scope {
    pub const PARENT_OFFSET: usize = std::mem::offset_of!(Scope, parent);
    pub const SLOTS_OFFSET: usize = size_of::<Scope>();

    #[inline(always)]
    fn filled(vm: &Vm, parent: Value, slot_count: u32, fill: impl Fn(usize) -> Value) -> Gc<Scope> {
        let fields = Scope { header: Kind::Scope.header(slot_count), parent };
        // SAFETY: the loop writes each slot of the tail.
        unsafe {
            let scope = vm.allocate_with_tail(fields, slot_count as usize * 8);
            (0..slot_count as usize).for_each(|slot| scope.first_slot().add(slot).write(fill(slot)));
            scope
        }
    }

    /// A scope whose first `undefined_count` slots are undefined and whose others are holes.
    #[inline]
    pub fn new(vm: &Vm, parent: Value, slot_count: u32, undefined_count: u32) -> Gc<Scope> {
        let fill = |slot| if slot < undefined_count as usize { Value::UNDEFINED } else { Value::HOLE };
        Scope::filled(vm, parent, slot_count, fill)
    }

    pub fn copy(&self, vm: &Vm) -> Gc<Scope> {
        Scope::filled(vm, self.parent, self.header.word.get(), |slot| self.slots()[slot].get())
    }

    #[inline(always)]
    pub fn parent(&self) -> Value {
        self.parent
    }

    #[inline(always)]
    fn first_slot(&self) -> *mut Value {
        std::ptr::with_exposed_provenance_mut(self.as_gc().address() + Scope::SLOTS_OFFSET)
    }

    #[inline(always)]
    fn slots(&self) -> &[Cell<Value>] {
        // SAFETY: that many initialized values follow the fields.
        unsafe { std::slice::from_raw_parts(self.first_slot().cast(), self.header.word.get() as usize) }
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> Value {
        self.slots()[slot as usize].get()
    }

    #[inline(always)]
    pub fn set(&self, vm: &Vm, slot: u32, value: Value) {
        let slot = &self.slots()[slot as usize];
        slot.set(value);
        if value.is_cell() {
            vm.heap.barrier_slots(self.as_gc(), slot.as_ptr().addr()..slot.as_ptr().addr() + 8);
        }
    }

    pub(crate) fn trace_slots(&self, tracer: &mut Tracer) {
        self.parent.trace(tracer);
        self.slots().trace(tracer);
    }
}
