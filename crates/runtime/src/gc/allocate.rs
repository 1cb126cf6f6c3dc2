//! Typed allocation. It never collects: it asks for a poll when a collection is due.

use tackjs_heap::{CellPtr, Gc, SizeClass};

use crate::{JsResult, Termination, Vm};

/// # Safety
/// The cell is a `T` that is never used again.
pub(crate) unsafe fn drop_cell<T>(cell: CellPtr) {
    // SAFETY: the caller's promise.
    unsafe { cell.cast::<T>().as_ptr().drop_in_place() }
}

impl Vm {
    /// Moves a value that starts with a header into the heap.
    #[inline(always)]
    pub(crate) fn allocate<T>(&self, contents: T) -> Gc<T> {
        // SAFETY: there are no further bytes to initialize.
        unsafe { self.allocate_with_tail(contents, 0) }
    }

    /// Like `allocate`, with `tail_bytes` after the value.
    ///
    /// # Safety
    /// Before the next poll, the caller initializes whatever of the tail can be read or traced.
    #[inline(always)]
    pub(crate) unsafe fn allocate_with_tail<T>(&self, contents: T, tail_bytes: usize) -> Gc<T> {
        // SAFETY: the caller's promise.
        let cell = unsafe { self.try_allocate_with_tail(contents, tail_bytes) };
        cell.unwrap_or_else(|_| std::alloc::handle_alloc_error(std::alloc::Layout::new::<T>()))
    }

    /// Like `allocate_with_tail`, for a size that a script chose: without memory, the script is terminated.
    ///
    /// # Safety
    /// As for `allocate_with_tail`.
    #[inline(always)]
    pub(crate) unsafe fn try_allocate_with_tail<T>(&self, contents: T, tail_bytes: usize) -> JsResult<Gc<T>> {
        const { assert!(align_of::<T>() == 8) };
        let class = SizeClass::of(size_of::<T>() + tail_bytes);
        let address = match class {
            Some(class) => self.heap.bump(class).unwrap_or_else(|| self.refill_and_bump(class)),
            None => self.allocate_large(size_of::<T>() + tail_bytes)?,
        };
        // SAFETY: the memory is fresh, aligned and large enough.
        let cell = unsafe {
            std::ptr::with_exposed_provenance_mut::<T>(address).write(contents);
            Gc::<T>::from_address(address)
        };
        if class.is_none() {
            self.heap.adopt_large(cell.erase());
        }
        if std::mem::needs_drop::<T>() {
            self.heap.finalize(cell.erase(), drop_cell::<T>);
        }
        Ok(cell)
    }

    #[cold]
    #[inline(never)]
    fn refill_and_bump(&self, class: SizeClass) -> usize {
        self.refill(class);
        self.heap.bump(class).expect("a refill leaves room for a cell")
    }

    /// Makes room for at least one more cell in an exhausted size class.
    pub fn refill(&self, class: SizeClass) {
        self.heap.refill(class);
        self.note_external_memory(0);
    }

    #[inline(never)]
    fn allocate_large(&self, bytes: usize) -> JsResult<usize> {
        let address = self.heap.allocate_large(bytes).ok_or_else(|| self.terminate(Termination::OutOfMemory))?;
        self.note_external_memory(0);
        Ok(address)
    }

    /// Counts memory that a cell has just taken outside the heap. Its `trace` should count it too.
    #[inline]
    pub fn note_external_memory(&self, bytes: usize) {
        self.heap.note_external(bytes);
        if self.heap.wants_collection() {
            self.request_poll();
        }
    }
}
