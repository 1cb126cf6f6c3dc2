//! The generational, non-moving collector of Tack.
//!
//! Small cells live in blocks of one size class and are bump-allocated in the free runs between marked cells, so
//! sweeping is only a scan of a block's mark bits. Marks are sticky: a cell that survives one collection is old,
//! and a minor collection traces only from the roots and from the old cells that the write barrier remembered.
//! Large cells are allocated one by one, and stores into them are remembered by card.
//!
//! The heap is traced precisely. Stacks are scanned conservatively, interior pointers included, so a [`Gc`] on the
//! stack needs no handle. This crate knows nothing of JavaScript: its user drives a collection through [`Marker`].
//!
//! Obligations of that user:
//! - Collect only where every cell is fully initialized. Allocation never collects.
//! - Keep each `Gc` that is in use on the stack, in a traced cell or in a root that it visits.
//! - Call the barrier after storing a pointer into a cell that may have survived a collection.

mod block;
mod cell;
mod collect;
mod heap;
mod large;
mod size_class;
mod stack;

pub use cell::{CellPtr, Gc, Header};
pub use collect::{Collection, Marker, Tracer};
pub use heap::{Allocator, Heap};
pub use size_class::SizeClass;
pub use stack::{StackBounds, stack_pointer};
