//! Runs a collection: visits the roots, traces each kind of cell, and clears weak tables.
//!
//! Shapes, atoms, symbols and everything in an inline cache are tenured as they are made or stored. So pointers to
//! them need no barrier, and only a major collection has to look at the tables that refer to them weakly.

use std::time::Instant;

use tackjs_heap::{CellPtr, Collection, Tracer};
use tackjs_profiler::events;

use super::record::RecordCell;
use super::{Kind, Trace, ValueArray};
use crate::function::{Closure, NativeFunction};
use crate::object::{Accessor, ArrayCell};
use crate::shape::Shape;
use crate::string::StringCell;
use crate::symbol::SymbolCell;
use crate::{Code, Object, RealmCell, Scope, Value, Vm, bigint::BigIntCell};

impl Vm {
    /// Collects the whole heap.
    pub fn collect_garbage(&self) {
        self.collect(Collection::Major);
    }

    pub(crate) fn collect(&self, collection: Collection) {
        let start = Instant::now();
        let mut marker = self.heap.start(collection, self.native_stack, self.stack.words_in_use());
        for slots in marker.take_dirty_slots() {
            let first = std::ptr::with_exposed_provenance::<Value>(slots.start);
            // SAFETY: only value arrays and scopes are remembered by card, and all their slots are values.
            unsafe { std::slice::from_raw_parts(first, slots.len() / 8) }.trace(&mut marker.tracer);
        }
        self.trace_roots(&mut marker.tracer);
        marker.mark_reachable(|cell, tracer| self.trace_cell(cell, tracer));
        marker.verify_barriers(|cell, tracer| self.trace_cell(cell, tracer));

        for owner in marker.take_weak_owners() {
            self.sweep_cell(owner, &marker.tracer);
        }
        if collection == Collection::Major {
            self.megamorphic.clear();
            self.shapes.sweep(&marker.tracer);
            self.atoms.sweep(&marker.tracer);
        }
        self.string_caches.clear_numbers();
        marker.finish();
        events::collected(&self.stats, collection == Collection::Major, start.elapsed(), self.heap.live_bytes());
    }

    #[inline(always)]
    fn trace_cell(&self, cell: CellPtr, tracer: &mut Tracer) {
        // SAFETY: the kind identifies the type.
        unsafe {
            match Kind::of(cell) {
                Kind::Characters | Kind::Validity => {}
                Kind::ValueArray => cell.cast::<ValueArray>().as_slice().trace(tracer),
                Kind::Scope => cell.cast::<Scope>().trace_slots(tracer),
                Kind::Shape => Shape::trace(&cell.cast::<Shape>(), tracer),
                Kind::Accessor => Accessor::trace(&cell.cast::<Accessor>(), tracer),
                Kind::Code => Code::trace(&cell.cast::<Code>(), tracer),
                Kind::Realm => RealmCell::trace(&cell.cast::<RealmCell>(), tracer),
                Kind::Record => (cell.cast::<RecordCell<()>>().class.trace)(cell, tracer),
                Kind::Symbol => SymbolCell::trace(&cell.cast::<SymbolCell>(), tracer),
                Kind::BigInt => BigIntCell::trace(&cell.cast::<BigIntCell>(), tracer),
                Kind::String => StringCell::trace(&cell.cast::<StringCell>(), tracer),
                kind => {
                    let object = Object(cell.cast());
                    let shape = object.shape(self);
                    object.trace_properties(shape, tracer);
                    match kind {
                        Kind::Object => {}
                        Kind::Array => ArrayCell::trace(&cell.cast::<ArrayCell>(), tracer),
                        Kind::Closure => Closure::trace(&cell.cast::<Closure>(), tracer),
                        Kind::Native => NativeFunction::trace(&cell.cast::<NativeFunction>(), tracer),
                        _ => (shape.class.trace)(object, tracer),
                    }
                }
            }
        }
    }

    fn sweep_cell(&self, cell: CellPtr, tracer: &Tracer) {
        // SAFETY: the kind identifies the type.
        unsafe {
            match Kind::of(cell) {
                Kind::Code => cell.cast::<Code>().sweep_feedback(self, tracer),
                Kind::Record => (cell.cast::<RecordCell<()>>().class.sweep)(cell, self, tracer),
                Kind::Instance | Kind::CallableInstance => {
                    let object = Object(cell.cast());
                    (object.shape(self).class.sweep)(object, self, tracer);
                }
                _ => {}
            }
        }
    }
}
