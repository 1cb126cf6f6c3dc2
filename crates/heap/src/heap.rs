//! Allocation and the write barrier.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use crate::block::{Block, BlockPool};
use crate::cell::{CellPtr, Gc, LARGE, OLD, REMEMBERED, YOUNG};
use crate::large::{LargeCell, LargeSpace};
use crate::size_class::SizeClass;

/// The free run that one size class is allocating from. Compiled code bumps it in line.
#[repr(C)]
pub struct Allocator {
    pub cursor: Cell<usize>,
    pub limit: Cell<usize>,
}

/// A cell and the function that drops its contents.
pub(crate) type Finalizer = (CellPtr, unsafe fn(CellPtr));

pub(crate) const MIN_NURSERY_BYTES: usize = 4 << 20;
pub(crate) const MIN_MAJOR_BYTES: usize = 16 << 20;

pub(crate) struct Spaces {
    pub(crate) blocks: BlockPool,
    pub(crate) large: LargeSpace,
    /// The block that each size class is allocating from.
    pub(crate) current: [Option<Block>; SizeClass::COUNT],
    /// Blocks with marked cells and enough room between them.
    pub(crate) reusable: [Vec<Block>; SizeClass::COUNT],
    /// The blocks allocated from since the last collection.
    pub(crate) nursery: Vec<Block>,
    pub(crate) remembered: Vec<CellPtr>,
    pub(crate) dirty_cards: Vec<(LargeCell, usize)>,
    pub(crate) young_finalizers: Vec<Finalizer>,
    pub(crate) old_finalizers: Vec<Finalizer>,
    /// Kept between collections for its capacity.
    pub(crate) mark_stack: Vec<CellPtr>,
}

/// The cells of one runtime.
#[repr(C)]
pub struct Heap {
    /// Indexed by size class.
    pub allocators: [Allocator; SizeClass::COUNT],
    /// The state of a marked cell.
    pub(crate) colour: Cell<u8>,
    /// Bytes handed out since the last collection.
    pub(crate) young_bytes: Cell<usize>,
    pub(crate) nursery_budget: Cell<usize>,
    /// Bytes that have survived a collection since the last major one began.
    pub(crate) old_bytes: Cell<usize>,
    pub(crate) major_budget: Cell<usize>,
    pub(crate) collections: Cell<usize>,
    pub(crate) stress: bool,
    pub(crate) spaces: RefCell<Spaces>,
}

impl Heap {
    /// An empty heap. Under `stress` it asks for collections very often, checks barriers and poisons dead cells.
    pub fn new(stress: bool) -> Heap {
        Heap {
            allocators: [const { Allocator { cursor: Cell::new(0), limit: Cell::new(0) } }; SizeClass::COUNT],
            colour: Cell::new(OLD),
            young_bytes: Cell::new(0),
            nursery_budget: Cell::new(if stress { 0 } else { MIN_NURSERY_BYTES }),
            old_bytes: Cell::new(0),
            major_budget: Cell::new(MIN_MAJOR_BYTES),
            collections: Cell::new(0),
            stress,
            spaces: RefCell::new(Spaces {
                blocks: BlockPool::default(),
                large: LargeSpace::default(),
                current: [None; SizeClass::COUNT],
                reusable: [const { Vec::new() }; SizeClass::COUNT],
                nursery: Vec::new(),
                remembered: Vec::new(),
                dirty_cards: Vec::new(),
                young_finalizers: Vec::new(),
                old_finalizers: Vec::new(),
                mark_stack: Vec::new(),
            }),
        }
    }

    /// The address of an uninitialized cell, or None if the class needs a [`Heap::refill`].
    #[inline(always)]
    pub fn bump(&self, class: SizeClass) -> Option<usize> {
        let allocator = &self.allocators[class.index()];
        let cell = allocator.cursor.get();
        if cell == allocator.limit.get() {
            return None;
        }
        allocator.cursor.set(cell + class.bytes());
        Some(cell)
    }

    /// Gives an exhausted class its next free run.
    pub fn refill(&self, class: SizeClass) {
        let spaces = &mut *self.spaces.borrow_mut();
        let (allocator, cell_bytes) = (&self.allocators[class.index()], class.bytes());
        let mut run = spaces.current[class.index()].and_then(|block| block.free_run(allocator.limit.get(), cell_bytes));
        let mut run = loop {
            if let Some(run) = run {
                break run;
            }
            let block = spaces.reusable[class.index()].pop().unwrap_or_else(|| spaces.blocks.take(class));
            block.allocated_end.set(usize::MAX);
            spaces.current[class.index()] = Some(block);
            spaces.nursery.push(block);
            run = block.free_run(block.cells(cell_bytes).start, cell_bytes);
        };
        if self.stress {
            // Short runs bring the allocation count, and so the next collection, up to date more often.
            run.end = run.end.min(run.start + 4 * cell_bytes);
        }
        self.young_bytes.set(self.young_bytes.get() + run.len());
        allocator.cursor.set(run.start);
        allocator.limit.set(run.end);
    }

    /// The address of an uninitialized cell that no size class fits, or None if the system has no memory for it.
    /// Pass the cell to [`Heap::adopt_large`] once it has its header.
    pub fn allocate_large(&self, bytes: usize) -> Option<usize> {
        let cell = self.spaces.borrow_mut().large.allocate(bytes)?;
        self.note_external(bytes);
        Some(cell)
    }

    /// Records in a new cell's header that it came from [`Heap::allocate_large`].
    #[inline]
    pub fn adopt_large(&self, cell: CellPtr) {
        cell.traits.set(LARGE);
    }

    /// Counts memory that a cell has taken outside the heap toward the next collection.
    #[inline]
    pub fn note_external(&self, bytes: usize) {
        self.young_bytes.set(self.young_bytes.get().saturating_add(bytes));
    }

    /// Has `drop` called when the cell dies, or when the heap does. It must not touch other cells.
    pub fn finalize(&self, cell: CellPtr, drop: unsafe fn(CellPtr)) {
        self.spaces.borrow_mut().young_finalizers.push((cell, drop));
    }

    #[inline]
    pub fn wants_collection(&self) -> bool {
        self.young_bytes.get() > self.nursery_budget.get()
    }

    /// The bytes that have survived collections, external memory included.
    pub fn live_bytes(&self) -> usize {
        self.old_bytes.get()
    }

    /// Call after storing a pointer anywhere in `owner`, or in memory that only it traces.
    #[inline(always)]
    pub fn barrier<T>(&self, owner: Gc<T>) {
        if owner.erase().is_old() {
            self.remember(owner.erase());
        }
    }

    /// Call after storing pointers at `addresses` in a cell that is a header followed by slots of one word each.
    #[inline(always)]
    pub fn barrier_slots<T>(&self, owner: Gc<T>, addresses: Range<usize>) {
        if owner.erase().is_old() {
            self.remember_slots(owner.erase(), addresses);
        }
    }

    /// Makes a cell survive minor collections, so that it can be stored without a barrier.
    #[inline]
    pub fn tenure<T>(&self, cell: Gc<T>) {
        if cell.erase().state.get() == YOUNG {
            self.remember(cell.erase());
        }
    }

    #[cold]
    fn remember(&self, cell: CellPtr) {
        cell.state.set(REMEMBERED);
        self.spaces.borrow_mut().remembered.push(cell);
    }

    #[inline(never)]
    fn remember_slots(&self, owner: CellPtr, addresses: Range<usize>) {
        if !owner.is_large() {
            return self.remember(owner);
        }
        let cell = LargeCell(owner.address());
        for card in cell.cards_over(addresses) {
            if !cell.cards()[card].replace(true) {
                self.spaces.borrow_mut().dirty_cards.push((cell, card));
            }
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        let spaces = self.spaces.get_mut();
        for (cell, drop) in spaces.young_finalizers.drain(..).chain(spaces.old_finalizers.drain(..)) {
            // SAFETY: the cell's memory is still there, and each entry is run once.
            unsafe { drop(cell) };
        }
    }
}
