//! Concatenation, and flattening what it builds.
//!
//! A flattened rope becomes a slice of a buffer. When a later rope starts with the slice that ends a buffer, it is
//! flattened into the buffer's spare room, so a loop that appends and reads takes linear time.

use std::cell::Cell;

use smallvec::SmallVec;
use tackjs_heap::{CellPtr, Gc, Header};

use super::{JsString, MIN_SHARED_LEN, StringCell};
use crate::gc::{CellType, Kind, cell_type};
use crate::{JsResult, Value, Vm};

/// A header with the capacity in bytes, the end of the bytes in use, then the bytes.
#[repr(C)]
struct Characters {
    header: Header,
    used_end: Cell<*const u8>,
}
cell_type!(Characters, Characters);

impl Characters {
    fn start(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.as_gc().address() + size_of::<Characters>())
    }

    fn spare_bytes(&self) -> usize {
        self.start().addr() + self.header.word.get() as usize - self.used_end.get().addr()
    }
}

fn half(link: &Cell<CellPtr>) -> JsString {
    // SAFETY: the links of a rope are strings.
    JsString(unsafe { link.get().cast() })
}

impl JsString {
    #[inline]
    pub fn concat(self, vm: &Vm, right: JsString) -> JsResult<JsString> {
        if self.is_empty() || right.is_empty() {
            return Ok(if self.is_empty() { right } else { self });
        }
        let len = self.len() + right.len();
        let wide = self.0.has(StringCell::WIDE) || right.0.has(StringCell::WIDE);
        if len < MIN_SHARED_LEN {
            // SAFETY: the new string has room for both, and strings this short are never ropes.
            return Ok(JsString::inline(vm, wide, len, |data| unsafe {
                self.flat_view().write_to(data, wide);
                right.flat_view().write_to(data.add(self.len() << u8::from(wide)), wide);
            }));
        }
        vm.check_string_length(len)?;
        let flags = StringCell::ROPE | if wide { StringCell::WIDE } else { 0 };
        // SAFETY: the links are written at once.
        let rope = unsafe { vm.allocate_with_tail(StringCell::new(flags, len, std::ptr::null()), 16) };
        rope.link(0).set(self.0.erase());
        rope.link(1).set(right.0.erase());
        Ok(JsString(rope))
    }

    #[inline(never)]
    pub(super) fn flatten(self, vm: &Vm) {
        let wide = self.0.has(StringCell::WIDE);
        let shift = u8::from(wide);
        let mut pending: SmallVec<[JsString; 32]> = SmallVec::new();
        let first = self.descend(&mut pending);
        let (bytes, first_bytes) = (self.len() << shift, first.len() << shift);

        let ended_buffer = Value::from_cell(first.0.owner()).downcast::<Characters>().filter(|buffer| {
            first.0.has(StringCell::WIDE) == wide
                && buffer.used_end.get().addr() == first.0.data.get().addr() + first_bytes
        });
        let (buffer, start) = match ended_buffer {
            Some(buffer) if buffer.spare_bytes() >= bytes - first_bytes => (buffer, first.0.data.get().cast_mut()),
            _ => {
                let buffer = new_buffer(vm, if ended_buffer.is_some() { bytes * 2 } else { bytes });
                // SAFETY: the buffer is new, and has room for the whole rope.
                unsafe { first.flat_view().write_to(buffer.start(), wide) };
                (buffer, buffer.start())
            }
        };
        let mut end = start.wrapping_add(first_bytes);
        while let Some(next) = pending.pop() {
            let leaf = next.descend(&mut pending);
            // SAFETY: the leaves add up to the rope's length, and no string points past the buffer's used end.
            unsafe { leaf.flat_view().write_to(end, wide) };
            end = end.wrapping_add(leaf.len() << shift);
        }
        buffer.used_end.set(end);

        self.0.link(0).set(buffer.erase());
        self.0.data.set(start);
        self.0.header.flags.set(self.0.header.flags.get() & !StringCell::ROPE | StringCell::SLICE);
        vm.heap.barrier(self.0);
    }

    /// The leftmost leaf; the right halves on the way to it are pushed.
    #[inline]
    fn descend(mut self, pending: &mut SmallVec<[JsString; 32]>) -> JsString {
        while self.0.has(StringCell::ROPE) {
            pending.push(half(self.0.link(1)));
            self = half(self.0.link(0));
        }
        self
    }
}

fn new_buffer(vm: &Vm, bytes: usize) -> Gc<Characters> {
    let fields = Characters { header: Kind::Characters.header(bytes as u32), used_end: Cell::new(std::ptr::null()) };
    // SAFETY: the bytes are not traced, and are read only through strings that have written them.
    unsafe { vm.allocate_with_tail(fields, bytes) }
}
