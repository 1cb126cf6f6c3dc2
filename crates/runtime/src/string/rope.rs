//! Concatenation, and flattening what it builds.
//!
//! A flattened rope becomes a slice of a buffer. When a later rope starts with the slice that ends a buffer, it is
//! flattened into the buffer's spare room, so a loop that appends and reads takes linear time. Prepending
//! works the same way at the other end.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;
use tackjs_heap::{CellPtr, Gc, Header};

use super::{JsString, MIN_SHARED_LEN, StringCell};
use crate::gc::{CellType, Kind, cell_type};
use crate::{JsResult, Value, Vm};

/// Prepending to a shorter string copies it.
const MIN_PREPENDED_LEN: usize = 256;

/// A header with the capacity in bytes, the offsets of the bytes in use, then the bytes.
#[repr(C)]
struct Characters {
    header: Header,
    used_start: Cell<u32>,
    used_end: Cell<u32>,
}
cell_type!(Characters, Characters);

impl Characters {
    /// A buffer with room on either side of the place where its use begins.
    fn new(vm: &Vm, room_before: usize, room_after: usize) -> Gc<Characters> {
        let (bytes, place) = (room_before + room_after, Cell::new(room_before as u32));
        let header = Kind::Characters.header(bytes as u32);
        // SAFETY: the bytes are not traced, and are read only through strings that have written them.
        unsafe { vm.allocate_with_tail(Characters { header, used_start: place.clone(), used_end: place }, bytes) }
    }

    /// The buffer that holds a flat string of this width, if one does.
    fn holding(string: JsString, wide: bool) -> Option<Gc<Characters>> {
        Value::from_cell(string.0.owner()).downcast().filter(|_| string.0.has(StringCell::WIDE) == wide)
    }

    fn at(&self, offset: &Cell<u32>) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.as_gc().address() + size_of::<Characters>() + offset.get() as usize)
    }

    fn room_before(&self) -> usize {
        self.used_start.get() as usize
    }

    fn room_after(&self) -> usize {
        (self.header.word.get() - self.used_end.get()) as usize
    }

    /// Takes bytes from the room before the used ones, and gives the first.
    fn claim_before(&self, bytes: usize) -> *mut u8 {
        self.used_start.set(self.used_start.get() - bytes as u32);
        self.at(&self.used_start)
    }

    /// Takes bytes from the room after the used ones, and gives the first.
    fn claim_after(&self, bytes: usize) -> *mut u8 {
        let first = self.at(&self.used_end);
        self.used_end.set(self.used_end.get() + bytes as u32);
        first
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
        let (buffer, start, missing) = self.place(vm, first, wide);

        let (mut leaf, mut offset) = (first, 0);
        loop {
            if missing.contains(&offset) {
                // SAFETY: the leaves add up to the rope's length, and no string points to the missing bytes.
                unsafe { leaf.flat_view().write_to(start.add(offset), wide) };
            }
            offset += leaf.len() << shift;
            let Some(next) = pending.pop() else { break };
            leaf = next.descend(&mut pending);
        }

        self.0.link(0).set(buffer.erase());
        self.0.data.set(start);
        self.0.header.flags.set(self.0.header.flags.get() & !StringCell::ROPE | StringCell::SLICE);
        vm.heap.barrier(self.0);
    }

    /// Claims room for a rope: its buffer, its first byte, and which of its bytes are not there yet.
    #[inline]
    fn place(self, vm: &Vm, first: JsString, wide: bool) -> (Gc<Characters>, *mut u8, Range<usize>) {
        let size = |string: JsString| string.len() << u8::from(wide);
        let bytes = size(self);
        let ended = Characters::holding(first, wide)
            .filter(|buffer| buffer.at(&buffer.used_end).addr() == first.0.data.get().addr() + size(first));
        if let Some(buffer) = ended.filter(|buffer| buffer.room_after() >= bytes - size(first)) {
            buffer.claim_after(bytes - size(first));
            return (buffer, first.0.data.get().cast_mut(), size(first)..bytes);
        }
        let last = self.dominant_last_leaf();
        let begun = last.and_then(|last| {
            Characters::holding(last, wide)
                .filter(|buffer| buffer.at(&buffer.used_start).addr() == last.0.data.get().addr())
        });
        let prefix = bytes - last.map_or(0, size);
        // A buffer that replaces another keeps the room at the other end, for strings that grow both ways.
        let (before, after) = match (begun, ended) {
            (Some(buffer), _) if buffer.room_before() >= prefix => {
                return (buffer, buffer.claim_before(prefix), 0..prefix);
            }
            (Some(buffer), _) => (bytes, buffer.room_after().min(bytes)),
            (None, Some(buffer)) => (buffer.room_before().min(bytes), bytes),
            (None, None) => (0, 0),
        };
        let buffer = Characters::new(vm, before, bytes + after);
        (buffer, buffer.claim_after(bytes), 0..bytes)
    }

    /// The rightmost leaf, if it is long and makes up most of the rope.
    fn dominant_last_leaf(self) -> Option<JsString> {
        let is_dominant = |part: &JsString| part.len() >= MIN_PREPENDED_LEN.max(self.len() / 2);
        let right_half = |part: &JsString| Some(half(part.0.link(1))).filter(is_dominant);
        let mut part = right_half(&self)?;
        while part.0.has(StringCell::ROPE) {
            part = right_half(&part)?;
        }
        Some(part)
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
