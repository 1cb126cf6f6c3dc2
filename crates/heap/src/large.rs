//! Cells too large for a block. Each has an allocation of its own: its size, the cell, then its cards.

use std::alloc::Layout;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;

const CARD_BYTES: usize = 512;
const PREFIX_BYTES: usize = 16;

fn layout(cell_bytes: usize) -> Option<Layout> {
    let bytes = cell_bytes.checked_add(PREFIX_BYTES + cell_bytes.div_ceil(CARD_BYTES))?;
    Layout::from_size_align(bytes, PREFIX_BYTES).ok()
}

/// The address of a large cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LargeCell(pub(crate) usize);

impl LargeCell {
    #[inline]
    pub(crate) fn bytes(self) -> usize {
        // SAFETY: `allocate` wrote the size at the start of the prefix.
        unsafe { *std::ptr::with_exposed_provenance(self.0 - PREFIX_BYTES) }
    }

    /// The indexes of the cards that cover these addresses of the cell.
    #[inline]
    pub(crate) fn cards_over(self, addresses: Range<usize>) -> Range<usize> {
        (addresses.start - self.0) / CARD_BYTES..(addresses.end - self.0).div_ceil(CARD_BYTES)
    }

    /// Whether each card is dirty.
    #[inline]
    pub(crate) fn cards<'a>(self) -> &'a [Cell<bool>] {
        let bytes = self.bytes();
        // SAFETY: `layout` leaves one zeroed byte for each card after the cell.
        unsafe {
            std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.0 + bytes), bytes.div_ceil(CARD_BYTES))
        }
    }

    /// The addresses under a card, without the cell's header.
    pub(crate) fn card_range(self, card: usize) -> Range<usize> {
        self.0 + (card * CARD_BYTES).max(8)..self.0 + ((card + 1) * CARD_BYTES).min(self.bytes())
    }

    fn free(self) {
        let layout = layout(self.bytes()).expect("it was allocated with this layout");
        // SAFETY: `allocate` made this allocation, and the caller is forgetting it.
        unsafe { std::alloc::dealloc(std::ptr::with_exposed_provenance_mut(self.0 - PREFIX_BYTES), layout) };
    }
}

#[derive(Default)]
pub(crate) struct LargeSpace {
    all: BTreeSet<LargeCell>,
    young: Vec<LargeCell>,
}

impl LargeSpace {
    /// Memory for a cell, or None if the system has none.
    pub(crate) fn allocate(&mut self, cell_bytes: usize) -> Option<usize> {
        let cell_bytes = cell_bytes.checked_next_multiple_of(8)?;
        let layout = layout(cell_bytes)?;
        // SAFETY: the layout is not empty, and both writes lie inside it.
        let memory = unsafe {
            let memory = std::ptr::NonNull::new(std::alloc::alloc(layout))?;
            memory.cast::<usize>().write(cell_bytes);
            memory.add(PREFIX_BYTES + cell_bytes).write_bytes(0, cell_bytes.div_ceil(CARD_BYTES));
            memory
        };
        let cell = LargeCell(memory.as_ptr().expose_provenance() + PREFIX_BYTES);
        self.all.insert(cell);
        self.young.push(cell);
        Some(cell.0)
    }

    pub(crate) fn cell_at(&self, address: usize) -> Option<usize> {
        let cell = self.all.range(..=LargeCell(address)).next_back()?;
        (address < cell.0 + cell.bytes()).then_some(cell.0)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = usize> {
        self.all.iter().map(|cell| cell.0)
    }

    /// Frees the dead cells: all of them, or only the young ones.
    pub(crate) fn sweep(&mut self, all: bool, is_live: impl Fn(usize) -> bool) {
        if all {
            self.young = self.all.iter().copied().collect();
        }
        for cell in self.young.drain(..).filter(|cell| !is_live(cell.0)) {
            self.all.remove(&cell);
            cell.free();
        }
    }
}

impl Drop for LargeSpace {
    fn drop(&mut self) {
        self.all.iter().for_each(|cell| cell.free());
    }
}
