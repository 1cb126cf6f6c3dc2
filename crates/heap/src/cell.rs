//! The header that every cell starts with, and pointers to cells.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr::NonNull;

/// Allocated since the last collection.
pub(crate) const YOUNG: u8 = 0;
/// To be traced by the next minor collection.
pub(crate) const REMEMBERED: u8 = 1;
/// Set in both colours of a marked cell. A major collection unmarks every cell at once by changing colour.
pub(crate) const OLD: u8 = 2;

/// The cell is outside any block.
pub(crate) const LARGE: u8 = 1;
/// An ephemeron is waiting for this cell to be marked.
pub(crate) const AWAITED: u8 = 2;

/// The first eight bytes of a cell.
#[repr(C, align(8))]
pub struct Header {
    /// For the cell's own use: a shape id or a length.
    pub word: Cell<u32>,
    kind: u8,
    pub(crate) state: Cell<u8>,
    pub(crate) traits: Cell<u8>,
    /// For the cell's own use.
    pub flags: Cell<u8>,
}

impl Header {
    pub const KIND_OFFSET: usize = std::mem::offset_of!(Header, kind);
    pub const STATE_OFFSET: usize = std::mem::offset_of!(Header, state);
    pub const FLAGS_OFFSET: usize = std::mem::offset_of!(Header, flags);
    /// A store into a cell needs the barrier if its state has this bit.
    pub const OLD_BIT: u8 = OLD;

    #[inline(always)]
    pub const fn new(kind: u8, word: u32) -> Header {
        Header::with_flags(kind, word, 0)
    }

    #[inline(always)]
    pub const fn with_flags(kind: u8, word: u32, flags: u8) -> Header {
        Header { word: Cell::new(word), kind, state: Cell::new(YOUNG), traits: Cell::new(0), flags: Cell::new(flags) }
    }

    /// The header as the word that compiled code stores.
    pub fn to_bits(self) -> u64 {
        let [a, b, c, d] = self.word.get().to_ne_bytes();
        u64::from_ne_bytes([a, b, c, d, self.kind, self.state.get(), self.traits.get(), self.flags.get()])
    }

    #[inline(always)]
    pub fn kind(&self) -> u8 {
        self.kind
    }

    #[inline(always)]
    pub(crate) fn is_old(&self) -> bool {
        self.state.get() & OLD != 0
    }

    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.traits.get() & LARGE != 0
    }
}

/// A pointer to a cell of type `T`, which starts with a [`Header`].
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

/// A pointer to a cell of any type.
pub type CellPtr = Gc<Header>;

impl<T> Gc<T> {
    /// # Safety
    /// `address` is that of a live, initialized cell of type `T`.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Self {
        // SAFETY: a cell is never at address zero.
        Gc(unsafe { NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address)) })
    }

    /// # Safety
    /// The cell is a `U`, or starts with one.
    #[inline(always)]
    pub unsafe fn cast<U>(self) -> Gc<U> {
        Gc(self.0.cast())
    }

    #[inline(always)]
    pub fn erase(self) -> CellPtr {
        Gc(self.0.cast())
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    #[inline(always)]
    pub fn as_ptr(self) -> *mut T {
        self.0.as_ptr()
    }

    /// Borrows the cell for as long as the caller likes: the reference itself keeps the cell alive, since the
    /// stack scan accepts interior pointers.
    #[inline(always)]
    pub fn get_ref<'a>(self) -> &'a T {
        // SAFETY: a `Gc` in use is reachable, as the crate's obligations demand, and cells never move.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.get_ref()
    }
}

impl<T> Clone for Gc<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> Hash for Gc<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.address());
    }
}

impl<T> fmt::Debug for Gc<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cell@{:x}", self.address())
    }
}
