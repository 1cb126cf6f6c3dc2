//! Blocks of small cells, and the chunks of memory that they are cut from.

use std::alloc::Layout;
use std::cell::Cell;
use std::ops::Range;

use crate::size_class::SizeClass;

const BLOCK_BYTES: usize = 32 << 10;
const MARK_WORDS: usize = BLOCK_BYTES / 8 / 64;
const FIRST_CELL: usize = size_of::<BlockHeader>().next_multiple_of(64);

/// A small heap takes small chunks, so that an idle runtime stays cheap; a large one takes huge pages.
const SMALL_CHUNK_BYTES: usize = 1 << 20;
const HUGE_CHUNK_BYTES: usize = 2 << 20;

#[repr(C)]
pub(crate) struct BlockHeader {
    /// One bit for each word; the bit of a marked cell's first word is set.
    marks: [Cell<u64>; MARK_WORDS],
    pub(crate) marked_cells: Cell<u32>,
    /// None while the block is in the free pool.
    pub(crate) class: Cell<Option<SizeClass>>,
    /// Unmarked cells below this address were allocated since the last collection; those above it are dead.
    pub(crate) allocated_end: Cell<usize>,
}

/// The address of a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Block(usize);

impl std::ops::Deref for Block {
    type Target = BlockHeader;

    #[inline(always)]
    fn deref(&self) -> &BlockHeader {
        // SAFETY: a `Block` is made only for memory that `BlockPool::take` has given a header.
        unsafe { &*std::ptr::with_exposed_provenance(self.0) }
    }
}

impl Block {
    /// The block of a small cell.
    #[inline(always)]
    pub(crate) fn containing(address: usize) -> Block {
        Block(address & !(BLOCK_BYTES - 1))
    }

    /// The addresses that cells of this size take.
    pub(crate) fn cells(self, cell_bytes: usize) -> Range<usize> {
        let start = self.0 + FIRST_CELL;
        start..start + (BLOCK_BYTES - FIRST_CELL) / cell_bytes * cell_bytes
    }

    #[inline(always)]
    fn mark_position(address: usize) -> (usize, u64) {
        let word = (address & (BLOCK_BYTES - 1)) / 8;
        (word / 64, 1 << (word % 64))
    }

    /// Marks a cell, and says whether it was unmarked.
    #[inline(always)]
    pub(crate) fn mark(self, address: usize) -> bool {
        let (index, bit) = Block::mark_position(address);
        let marks = self.marks[index].get();
        self.marks[index].set(marks | bit);
        let fresh = marks & bit == 0;
        self.marked_cells.set(self.marked_cells.get() + u32::from(fresh));
        fresh
    }

    pub(crate) fn is_marked(self, address: usize) -> bool {
        let (index, bit) = Block::mark_position(address);
        self.marks[index].get() & bit != 0
    }

    pub(crate) fn clear_marks(self) {
        self.marks.iter().for_each(|word| word.set(0));
        self.marked_cells.set(0);
    }

    /// The first run of unmarked cells at or after `from`.
    pub(crate) fn free_run(self, mut from: usize, cell_bytes: usize) -> Option<Range<usize>> {
        let end = self.cells(cell_bytes).end;
        while from < end && self.is_marked(from) {
            from += cell_bytes;
        }
        if from >= end {
            return None;
        }
        if self.marked_cells.get() == 0 {
            return Some(from..end);
        }
        let (mut index, bit) = Block::mark_position(from);
        let mut marks = self.marks[index].get() & !(bit - 1);
        while marks == 0 {
            index += 1;
            match self.marks.get(index) {
                Some(word) => marks = word.get(),
                None => return Some(from..end),
            }
        }
        Some(from..self.0 + (index * 64 + marks.trailing_zeros() as usize) * 8)
    }

    /// The cell that `address` points into, if it holds a value.
    fn live_cell_at(self, address: usize) -> Option<usize> {
        let cell_bytes = self.class.get()?.bytes();
        let cells = self.cells(cell_bytes);
        if !cells.contains(&address) {
            return None;
        }
        let cell = address - (address - cells.start) % cell_bytes;
        (cell < self.allocated_end.get() || self.is_marked(cell)).then_some(cell)
    }
}

struct Chunk {
    start: usize,
    /// Memory from here on has never been touched.
    cut_end: usize,
    layout: Layout,
}

impl Chunk {
    fn new(huge: bool) -> Chunk {
        let (size, align) = if huge { (HUGE_CHUNK_BYTES, HUGE_CHUNK_BYTES) } else { (SMALL_CHUNK_BYTES, BLOCK_BYTES) };
        let layout = Layout::from_size_align(size, align).expect("the sizes are powers of two");
        // SAFETY: the layout is not empty.
        let memory = unsafe { std::alloc::alloc(layout) };
        if memory.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        #[cfg(target_os = "linux")]
        if huge {
            // SAFETY: the range is page-aligned and ours, and the advice does not change its contents.
            unsafe { libc::madvise(memory.cast(), size, libc::MADV_HUGEPAGE) };
        }
        let start = memory.expose_provenance();
        Chunk { start, cut_end: start, layout }
    }

    fn blocks(&self) -> impl Iterator<Item = Block> + use<> {
        (self.start..self.cut_end).step_by(BLOCK_BYTES).map(Block)
    }

    fn cut(&mut self) -> Option<Block> {
        if self.cut_end == self.start + self.layout.size() {
            return None;
        }
        let header = BlockHeader {
            marks: [const { Cell::new(0) }; MARK_WORDS],
            marked_cells: Cell::new(0),
            class: Cell::new(None),
            allocated_end: Cell::new(0),
        };
        let block = Block(self.cut_end);
        // SAFETY: the block lies inside the chunk, is aligned, and has no other user.
        unsafe { std::ptr::with_exposed_provenance_mut::<BlockHeader>(block.0).write(header) };
        self.cut_end += BLOCK_BYTES;
        Some(block)
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: `new` allocated this memory with this layout.
        unsafe { std::alloc::dealloc(std::ptr::with_exposed_provenance_mut(self.start), self.layout) };
    }
}

/// All blocks of a heap.
#[derive(Default)]
pub(crate) struct BlockPool {
    /// Sorted by address.
    chunks: Vec<Chunk>,
    /// Used last in, first out, so that the nursery stays in the cache.
    free: Vec<Block>,
}

impl BlockPool {
    pub(crate) fn take(&mut self, class: SizeClass) -> Block {
        let block = self.free.pop().or_else(|| self.chunks.iter_mut().find_map(Chunk::cut)).unwrap_or_else(|| {
            let mut chunk = Chunk::new(self.chunks.len() >= 2);
            let block = chunk.cut().expect("a new chunk has room");
            self.chunks.insert(self.chunks.partition_point(|other| other.start < chunk.start), chunk);
            block
        });
        block.class.set(Some(class));
        block
    }

    /// Takes back a block that has no marked cell.
    pub(crate) fn give_back(&mut self, block: Block) {
        block.class.set(None);
        self.free.push(block);
    }

    /// The blocks that hold cells.
    pub(crate) fn in_use(&self) -> impl Iterator<Item = (Block, SizeClass)> {
        self.chunks.iter().flat_map(Chunk::blocks).filter_map(|block| Some((block, block.class.get()?)))
    }

    /// Returns empty chunks to the system while more than `spare_bytes` are free.
    pub(crate) fn shrink(&mut self, spare_bytes: usize) {
        let mut free_bytes = self.free.len() * BLOCK_BYTES;
        let count = self.chunks.len();
        self.chunks.retain(|chunk| {
            let bytes = chunk.cut_end - chunk.start;
            let release = free_bytes >= spare_bytes + bytes && chunk.blocks().all(|block| block.class.get().is_none());
            free_bytes -= if release { bytes } else { 0 };
            !release
        });
        if self.chunks.len() != count {
            let blocks = self.chunks.iter().flat_map(Chunk::blocks);
            self.free = blocks.filter(|block| block.class.get().is_none()).collect();
        }
    }

    /// The small cell that `address` points into, if there is one.
    pub(crate) fn live_cell_at(&self, address: usize) -> Option<usize> {
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.start <= address).checked_sub(1)?];
        if address < chunk.cut_end { Block::containing(address).live_cell_at(address) } else { None }
    }
}
