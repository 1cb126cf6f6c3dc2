//! The bytes of buffers.
//!
//! They are only ever seen as cells, because views alias each other and another thread may write shared ones. So
//! nothing may rely on two reads giving the same value.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering};

/// Bytes that are good until script code next runs.
pub(super) type Bytes = [Cell<u8>];

/// Zeroed memory that is aligned for every type of element.
pub(super) struct Block {
    start: NonNull<u8>,
    capacity: usize,
}

// SAFETY: the block owns its memory, and scripts may race on it as their memory model allows.
unsafe impl Send for Block {}
// SAFETY: as for `Send`.
unsafe impl Sync for Block {}

impl Block {
    pub(super) const EMPTY: Block = Block { start: NonNull::<u64>::dangling().cast(), capacity: 0 };

    fn layout(capacity: usize) -> Option<Layout> {
        Layout::from_size_align(capacity, align_of::<u64>()).ok().filter(|layout| layout.size() > 0)
    }

    /// None if the system has no memory for it.
    pub(super) fn zeroed(capacity: usize) -> Option<Block> {
        if capacity == 0 {
            return Some(Block::EMPTY);
        }
        // SAFETY: the size is not zero.
        NonNull::new(unsafe { alloc_zeroed(Block::layout(capacity)?) }).map(|start| Block { start, capacity })
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    /// The bytes. They must not be used once the block is dropped.
    #[inline]
    pub(super) fn bytes<'a>(&self) -> &'a Bytes {
        // SAFETY: that many bytes are allocated and initialized.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr().cast(), self.capacity) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(layout) = Block::layout(self.capacity) {
            // SAFETY: `zeroed` allocated it with this layout.
            unsafe { dealloc(self.start.as_ptr(), layout) }
        }
    }
}

/// Copies `source` to the start of `target`. They may overlap.
#[inline]
pub(super) fn copy(target: &Bytes, source: &Bytes) {
    let target = &target[..source.len()];
    // SAFETY: both have that many bytes, and cells can be written through a shared reference.
    unsafe { std::ptr::copy(source.as_ptr(), target.as_ptr().cast_mut(), source.len()) }
}

pub(super) fn overlap(first: &Bytes, second: &Bytes) -> bool {
    let (first, second) = (first.as_ptr_range(), second.as_ptr_range());
    first.start < second.end && second.start < first.end
}

/// An unsigned integer as wide as some type of element. Every bit pattern is one.
pub(super) trait Word: Copy + Ord + Into<u64> {
    /// The low bits.
    fn truncate(bits: u64) -> Self;

    #[inline(always)]
    fn widen(self) -> u64 {
        self.into()
    }

    /// Aligned bytes as words.
    fn cells(bytes: &Bytes) -> &[Cell<Self>];

    /// Atomically replaces the word, unless `change` gives None, and gives what it was.
    fn update(cell: &Cell<Self>, change: impl FnMut(Self) -> Option<Self>) -> Self;
}

macro_rules! words {
    ($($word:ty: $atomic:ty),*) => {$(
        impl Word for $word {
            #[inline(always)]
            fn truncate(bits: u64) -> $word {
                bits as $word
            }

            #[inline(always)]
            fn cells(bytes: &Bytes) -> &[Cell<$word>] {
                let start = bytes.as_ptr().cast::<Cell<$word>>();
                assert!(start.cast::<$atomic>().is_aligned());
                // SAFETY: the words are aligned and lie within the bytes, and any bits are a valid word.
                unsafe { std::slice::from_raw_parts(start, bytes.len() / size_of::<$word>()) }
            }

            #[inline]
            fn update(cell: &Cell<$word>, change: impl FnMut($word) -> Option<$word>) -> $word {
                // SAFETY: `cells` checked the alignment, and the cell outlives this call.
                let atomic = unsafe { <$atomic>::from_ptr(cell.as_ptr()) };
                atomic.fetch_update(Ordering::SeqCst, Ordering::SeqCst, change).unwrap_or_else(|unchanged| unchanged)
            }
        }
    )*};
}
words!(u8: AtomicU8, u16: AtomicU16, u32: AtomicU32, u64: AtomicU64);

/// Evaluates an expression with a name for the [`Word`] that is as wide as the elements of a kind.
macro_rules! with_word {
    ($kind:expr, |$word:ident| $body:expr) => {
        match $kind.element_bytes() {
            1 => {
                type $word = u8;
                $body
            }
            2 => {
                type $word = u16;
                $body
            }
            4 => {
                type $word = u32;
                $body
            }
            _ => {
                type $word = u64;
                $body
            }
        }
    };
}
pub(super) use with_word;
