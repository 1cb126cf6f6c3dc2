//! A collection: marking, then deciding what each block is good for.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::block::Block;
use crate::cell::{AWAITED, CellPtr, Gc};
use crate::heap::{Heap, MIN_MAJOR_BYTES, MIN_NURSERY_BYTES, Spaces};
use crate::large::LargeCell;
use crate::size_class::SizeClass;
use crate::stack::{StackBounds, prefetch, scan_native_stack};

const MAX_NURSERY_BYTES: usize = 16 << 20;
const POISON: u8 = 0xdb;
/// How many cells are being fetched from memory while one is traced.
const PREFETCH_DISTANCE: usize = 8;

/// Which cells a collection looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Those allocated since the last collection.
    Minor,
    /// All.
    Major,
}

/// Receives the pointers of roots and of traced cells.
pub struct Tracer {
    stack: Vec<CellPtr>,
    colour: u8,
    collection: Collection,
    marked_bytes: usize,
    /// The values of ephemerons, by the unmarked key that they wait for.
    ephemerons: FxHashMap<CellPtr, Vec<CellPtr>>,
    weak_owners: Vec<CellPtr>,
}

impl Tracer {
    /// Keeps a cell alive.
    #[inline(always)]
    pub fn visit<T>(&mut self, cell: Gc<T>) {
        self.stack.push(cell.erase());
    }

    /// Keeps a cell alive without looking at what it points to.
    #[inline]
    pub fn visit_untraced<T>(&mut self, cell: Gc<T>) {
        if !self.is_marked(cell) {
            self.mark(cell.erase());
        }
    }

    /// Keeps `value` alive if `key` stays alive. Chains of these take linear time.
    pub fn visit_ephemeron(&mut self, key: CellPtr, value: CellPtr) {
        if self.is_marked(key) {
            return self.visit(value);
        }
        key.traits.set(key.traits.get() | AWAITED);
        self.ephemerons.entry(key).or_default().push(value);
    }

    /// Lists a cell in [`Marker::take_weak_owners`], so that it can drop its dead entries.
    pub fn sweep_later<T>(&mut self, owner: Gc<T>) {
        self.weak_owners.push(owner.erase());
    }

    /// Counts memory that the cell being traced holds outside the heap.
    #[inline]
    pub fn count_external(&mut self, bytes: usize) {
        self.marked_bytes += bytes;
    }

    #[inline]
    pub fn is_major(&self) -> bool {
        self.collection == Collection::Major
    }

    /// Whether the cell is known to survive. This is final once marking has ended.
    #[inline(always)]
    pub fn is_marked<T>(&self, cell: Gc<T>) -> bool {
        cell.erase().state.get() == self.colour
    }

    #[inline(always)]
    fn mark(&mut self, cell: CellPtr) {
        cell.state.set(self.colour);
        if cell.traits.get() != 0 && self.mark_unusual(cell) {
            return;
        }
        let block = Block::containing(cell.address());
        if block.mark(cell.address()) {
            self.marked_bytes += block.class.get().map_or(0, SizeClass::bytes);
        }
    }

    /// Wakes the ephemerons that wait for a cell, and says whether it is large.
    #[cold]
    fn mark_unusual(&mut self, cell: CellPtr) -> bool {
        if cell.traits.get() & AWAITED != 0 {
            cell.traits.set(cell.traits.get() & !AWAITED);
            self.stack.extend(self.ephemerons.remove(&cell).unwrap_or_default());
        }
        if cell.is_large() {
            self.marked_bytes += LargeCell(cell.address()).bytes();
        }
        cell.is_large()
    }
}

/// A collection in progress.
pub struct Marker<'heap> {
    heap: &'heap Heap,
    pub tracer: Tracer,
    dirty_slots: Vec<Range<usize>>,
}

impl Heap {
    /// The kind of collection that is due.
    pub fn next_collection(&self) -> Collection {
        let stressed = self.stress && self.collections.get() % 8 == 7;
        if stressed || self.old_bytes.get() > self.major_budget.get() { Collection::Major } else { Collection::Minor }
    }

    /// Starts a collection, with the cells that this thread's stack, its registers or `other_stack` point into
    /// as its first roots.
    pub fn start(&self, collection: Collection, stack: StackBounds, other_stack: &[usize]) -> Marker<'_> {
        let spaces = &mut *self.spaces.borrow_mut();
        for (allocator, block) in self.allocators.iter().zip(&mut spaces.current) {
            if let Some(block) = block.take() {
                block.allocated_end.set(allocator.cursor.get());
            }
            allocator.cursor.set(0);
            allocator.limit.set(0);
        }

        // This needs the old marks, which tell a live cell from a dead one.
        let mut roots = std::mem::take(&mut spaces.mark_stack);
        let mut consider = |word: usize| {
            if let Some(cell) = spaces.blocks.live_cell_at(word).or_else(|| spaces.large.cell_at(word)) {
                // SAFETY: the cell was marked by the last collection or allocated after it.
                roots.push(unsafe { Gc::from_address(cell) });
            }
        };
        other_stack.iter().copied().for_each(&mut consider);
        scan_native_stack(stack, &mut consider);

        let mut dirty_slots = Vec::new();
        for (cell, card) in spaces.dirty_cards.drain(..) {
            cell.cards()[card].set(false);
            dirty_slots.push(cell.card_range(card));
        }
        if collection == Collection::Minor {
            roots.append(&mut spaces.remembered);
        } else {
            dirty_slots.clear();
            spaces.remembered.clear();
            spaces.blocks.in_use().for_each(|(block, _)| block.clear_marks());
            self.colour.set(self.colour.get() ^ 1);
            self.old_bytes.set(0);
        }
        let tracer = Tracer {
            stack: roots,
            colour: self.colour.get(),
            collection,
            marked_bytes: 0,
            ephemerons: FxHashMap::default(),
            weak_owners: Vec::new(),
        };
        Marker { heap: self, tracer, dirty_slots }
    }
}

impl Marker<'_> {
    /// The addresses of slots in large old cells that may point to young cells. They are roots.
    pub fn take_dirty_slots(&mut self) -> Vec<Range<usize>> {
        std::mem::take(&mut self.dirty_slots)
    }

    /// Marks all that is reachable from the visited cells; `trace` visits the pointers of one cell.
    #[inline(always)]
    pub fn mark_reachable(&mut self, mut trace: impl FnMut(CellPtr, &mut Tracer)) {
        let tracer = &mut self.tracer;
        let mut fetching: [Option<CellPtr>; PREFETCH_DISTANCE] = [None; PREFETCH_DISTANCE];
        let (mut turn, mut idle_turns) = (0, 0);
        while idle_turns < PREFETCH_DISTANCE {
            let next = tracer.stack.pop();
            if let Some(next) = next {
                prefetch(next.address());
            }
            let ready = std::mem::replace(&mut fetching[turn], next);
            turn = (turn + 1) % PREFETCH_DISTANCE;
            idle_turns = if next.is_none() && ready.is_none() { idle_turns + 1 } else { 0 };
            if let Some(cell) = ready
                && !tracer.is_marked(cell)
            {
                tracer.mark(cell);
                trace(cell, tracer);
            }
        }
    }

    /// Under stress, now and then, checks that no marked cell points to an unmarked one.
    ///
    /// # Panics
    /// If one does, which means that a barrier is missing.
    pub fn verify_barriers(&mut self, mut trace: impl FnMut(CellPtr, &mut Tracer)) {
        if !self.heap.stress || self.tracer.is_major() || !self.heap.collections.get().is_multiple_of(2) {
            return;
        }
        let spaces = self.heap.spaces.borrow();
        let small = spaces.blocks.in_use().flat_map(|(block, class)| {
            block.cells(class.bytes()).step_by(class.bytes()).filter(move |&cell| block.is_marked(cell))
        });
        let tracer = &mut self.tracer;
        let (marked_bytes, weak_owners) = (tracer.marked_bytes, tracer.weak_owners.len());
        for address in small.chain(spaces.large.cells()) {
            // SAFETY: marked cells and unswept large cells are initialized.
            let cell: CellPtr = unsafe { Gc::from_address(address) };
            if tracer.is_marked(cell) {
                trace(cell, tracer);
            }
            while let Some(child) = tracer.stack.pop() {
                assert!(tracer.is_marked(child), "missing barrier: kind {} to kind {}", cell.kind(), child.kind());
            }
        }
        tracer.marked_bytes = marked_bytes;
        tracer.weak_owners.truncate(weak_owners);
    }

    /// The cells that asked to drop their dead entries.
    pub fn take_weak_owners(&mut self) -> Vec<CellPtr> {
        std::mem::take(&mut self.tracer.weak_owners)
    }

    /// Frees every unmarked cell.
    pub fn finish(self) {
        let Marker { heap, tracer, .. } = self;
        let major = tracer.is_major();
        let dead = heap.spaces.borrow_mut().take_dead_finalizers(&tracer);
        for (cell, drop) in dead {
            // SAFETY: the cell is dead but not yet reused, and its entry has left the lists.
            unsafe { drop(cell) };
        }

        let live_bytes = heap.old_bytes.get() + tracer.marked_bytes;
        heap.old_bytes.set(live_bytes);
        heap.young_bytes.set(0);
        heap.collections.set(heap.collections.get() + 1);
        heap.nursery_budget.set(if heap.stress {
            // Every poll collects at first; a long or large program gets some room, so that it ends.
            (heap.collections.get().saturating_sub(32) * 32).min(64 << 10) + live_bytes.saturating_sub(1 << 20) / 8
        } else {
            (live_bytes / 4).clamp(MIN_NURSERY_BYTES, MAX_NURSERY_BYTES)
        });

        let spaces = &mut *heap.spaces.borrow_mut();
        // SAFETY: a large cell is initialized until it is swept.
        spaces.large.sweep(major, |cell| tracer.is_marked(unsafe { CellPtr::from_address(cell) }));
        spaces.sort_blocks(major, heap.stress);
        if major {
            heap.major_budget.set(MIN_MAJOR_BYTES.max(live_bytes * 2));
            spaces.blocks.shrink(heap.major_budget.get() - live_bytes + heap.nursery_budget.get());
        }
        spaces.mark_stack = tracer.stack;
        spaces.mark_stack.shrink_to(1 << 16);
    }
}

impl Spaces {
    fn take_dead_finalizers(&mut self, tracer: &Tracer) -> Vec<crate::heap::Finalizer> {
        let first = if tracer.is_major() { 0 } else { self.old_finalizers.len() };
        self.old_finalizers.append(&mut self.young_finalizers);
        self.old_finalizers.extract_if(first.., |(cell, _)| !tracer.is_marked(*cell)).collect()
    }

    /// Puts each block whose marks may have changed in the free pool, on its class's list, or aside as full.
    fn sort_blocks(&mut self, major: bool, poison: bool) {
        if major {
            self.reusable.iter_mut().for_each(Vec::clear);
            self.nursery = self.blocks.in_use().map(|(block, _)| block).collect();
        }
        for block in self.nursery.drain(..) {
            let class = block.class.get().expect("a block in use has a class");
            let cells = block.cells(class.bytes());
            let allocated_end = block.allocated_end.replace(0);
            if poison {
                poison_free_cells(block, cells.start..if major { cells.end } else { allocated_end }, class);
            }
            match block.marked_cells.get() as usize * class.bytes() {
                0 => self.blocks.give_back(block),
                // Short runs would cost more in refills than their memory is worth.
                live if live < cells.len() * 3 / 4 => self.reusable[class.index()].push(block),
                _ => {}
            }
        }
    }
}

fn poison_free_cells(block: Block, mut range: Range<usize>, class: SizeClass) {
    while let Some(run) = block.free_run(range.start, class.bytes()).filter(|run| run.start < range.end) {
        let bytes = run.end.min(range.end) - run.start;
        // SAFETY: the run lies in the block and holds only dead cells.
        unsafe { std::ptr::with_exposed_provenance_mut::<u8>(run.start).write_bytes(POISON, bytes) };
        range.start = run.end;
    }
}
