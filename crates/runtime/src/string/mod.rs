//! Strings: Latin-1 or UTF-16, stored in line, as a slice of another string, or as a rope.

mod atoms;
mod builder;
mod rope;
mod view;

use std::cell::Cell;
use std::mem::offset_of;

pub(crate) use atoms::{Atoms, StringCaches};
pub use builder::StringBuilder;
use tackjs_heap::{CellPtr, Gc, Header, Tracer};
use tackjs_syntax::Text;
pub use view::StrView;

use crate::gc::{CellType, Kind, Trace, cell_type};
use crate::shape::ShapeId;
use crate::{Vm, trace_fields};

/// Shorter substrings and concatenations are copied, which is no larger than pointing.
const MIN_SHARED_LEN: usize = 17;

/// The part that every string has. Its characters, its owner, or the halves of its rope follow.
#[repr(C)]
pub struct StringCell {
    header: Header,
    len: u32,
    /// Zero until it is computed.
    hash: Cell<u32>,
    /// Null in a rope.
    data: Cell<*const u8>,
}
cell_type!(StringCell, String);

impl StringCell {
    pub const LEN_OFFSET: usize = offset_of!(StringCell, len);
    pub const DATA_OFFSET: usize = offset_of!(StringCell, data);

    /// Always set, so that the flags never look like an object's element kind.
    const NO_ELEMENTS: u8 = 0x80;
    /// The characters are UTF-16.
    pub const WIDE: u8 = 1;
    /// This is the one string with these characters in the atom table.
    pub const ATOM: u8 = 2;
    /// The first link is the cell that holds the characters.
    const SLICE: u8 = 4;
    /// The two links are the halves.
    const ROPE: u8 = 8;
    /// The characters are those of an equal atom.
    const FORWARDED: u8 = 16;

    #[inline(always)]
    fn new(flags: u8, len: usize, data: *const u8) -> StringCell {
        let header = Header::with_flags(Kind::String as u8, ShapeId::STRING.0, flags | StringCell::NO_ELEMENTS);
        StringCell { header, len: len as u32, hash: Cell::new(0), data: Cell::new(data) }
    }

    #[inline(always)]
    fn has(&self, flag: u8) -> bool {
        self.header.flags.get() & flag != 0
    }

    #[inline(always)]
    fn tail(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.as_gc().address() + size_of::<StringCell>())
    }

    /// A pointer in the tail: one for a slice, two for a rope.
    #[inline(always)]
    fn link(&self, index: usize) -> &Cell<CellPtr> {
        debug_assert!(self.has(StringCell::ROPE) || (self.has(StringCell::SLICE) && index == 0));
        // SAFETY: slices and ropes are allocated with their links.
        unsafe { &*self.tail().cast::<Cell<CellPtr>>().add(index) }
    }

    /// The cell that holds the characters of a string that is no rope.
    #[inline]
    fn owner(&self) -> CellPtr {
        if self.has(StringCell::FORWARDED) {
            // SAFETY: an atom keeps its characters in line, right after its fields.
            unsafe { Gc::from_address(self.data.get().addr() - size_of::<StringCell>()) }
        } else if self.has(StringCell::SLICE) {
            self.link(0).get()
        } else {
            self.as_gc().erase()
        }
    }
}

impl Trace for StringCell {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if self.has(StringCell::ROPE) {
            tracer.visit(self.link(0).get());
            tracer.visit(self.link(1).get());
        } else if self.has(StringCell::SLICE | StringCell::FORWARDED) {
            tracer.visit(self.owner());
        }
    }
}

/// A JavaScript string. `==` compares identity; see [`JsString::equals`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct JsString(pub(crate) Gc<StringCell>);
trace_fields!(JsString { 0 });

impl JsString {
    /// The most code units in a string. Code that can exceed it calls [`Vm::check_string_length`] first.
    pub const MAX_LEN: usize = (1 << 29) - 24;

    /// A string whose characters `fill` writes in line.
    #[inline(always)]
    fn inline(vm: &Vm, wide: bool, len: usize, fill: impl FnOnce(*mut u8)) -> JsString {
        let flags = if wide { StringCell::WIDE } else { 0 };
        // SAFETY: `fill` writes the characters.
        let cell =
            unsafe { vm.allocate_with_tail(StringCell::new(flags, len, std::ptr::null()), len << u8::from(wide)) };
        cell.data.set(cell.tail());
        fill(cell.tail());
        JsString(cell)
    }

    /// A new string with these characters, as Latin-1 if they all fit.
    #[inline]
    fn copy_of(vm: &Vm, view: StrView<'_>) -> JsString {
        let wide = !view.fits_latin1();
        // SAFETY: the string has room for the view at this width.
        JsString::inline(vm, wide, view.len(), |data| unsafe { view.write_to(data, wide) })
    }

    #[inline]
    pub fn from_view(vm: &Vm, view: StrView<'_>) -> JsString {
        match view.len() {
            0 => vm.names.empty.to_string(vm),
            1 => JsString::from_unit(vm, view.at(0)),
            _ => JsString::copy_of(vm, view),
        }
    }

    /// A string of one code unit. The Latin-1 ones are atoms.
    #[inline]
    pub fn from_unit(vm: &Vm, unit: u16) -> JsString {
        match u8::try_from(unit) {
            Ok(byte) => vm.string_caches.unit(vm, byte),
            Err(_) => JsString::copy_of(vm, StrView::Utf16(&[unit])),
        }
    }

    #[inline]
    pub fn from_latin1(vm: &Vm, bytes: &[u8]) -> JsString {
        JsString::from_view(vm, StrView::Latin1(bytes))
    }

    #[inline]
    pub fn from_utf16(vm: &Vm, units: &[u16]) -> JsString {
        JsString::from_view(vm, StrView::Utf16(units))
    }

    pub fn from_text(vm: &Vm, text: &Text) -> JsString {
        JsString::from_view(vm, text.into())
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.len == 0
    }

    #[inline(always)]
    pub fn is_atom(self) -> bool {
        self.0.has(StringCell::ATOM)
    }

    /// The characters, flattening a rope first. The view keeps them alive while it is on the stack.
    #[inline(always)]
    pub fn view<'a>(self, vm: &Vm) -> StrView<'a> {
        if self.0.has(StringCell::ROPE) {
            self.flatten(vm);
        }
        self.flat_view()
    }

    #[inline(always)]
    fn flat_view<'a>(self) -> StrView<'a> {
        let (data, len) = (self.0.data.get(), self.len());
        // SAFETY: a string that is no rope points to `len` aligned characters of its width, which never change.
        unsafe {
            if self.0.has(StringCell::WIDE) {
                StrView::Utf16(std::slice::from_raw_parts(data.cast(), len))
            } else {
                StrView::Latin1(std::slice::from_raw_parts(data, len))
            }
        }
    }

    /// The code units in `start..end`. A long one shares this string's characters.
    pub fn substring(self, vm: &Vm, start: usize, end: usize) -> JsString {
        if end - start == self.len() {
            return self;
        }
        let view = self.view(vm).slice(start..end);
        if view.len() < MIN_SHARED_LEN {
            return JsString::from_view(vm, view);
        }
        let flags = StringCell::SLICE | (self.0.header.flags.get() & StringCell::WIDE);
        // SAFETY: the link is written at once.
        let slice = unsafe { vm.allocate_with_tail(StringCell::new(flags, view.len(), view.as_ptr()), 8) };
        slice.link(0).set(self.0.owner());
        JsString(slice)
    }

    #[inline]
    pub fn equals(self, vm: &Vm, other: JsString) -> bool {
        self == other
            || (self.len() == other.len() && !(self.is_atom() && other.is_atom()) && self.view(vm) == other.view(vm))
    }

    /// A hash of the characters, never zero.
    #[inline]
    pub fn hash(self, vm: &Vm) -> u32 {
        if self.0.hash.get() == 0 {
            self.0.hash.set(self.view(vm).hash());
        }
        self.0.hash.get()
    }

    /// The text, with U+FFFD for each lone surrogate.
    pub fn to_rust_string(self, vm: &Vm) -> String {
        self.view(vm).to_string()
    }
}

impl Vm {
    /// A JavaScript string with this text.
    #[inline]
    pub fn string(&self, text: &str) -> JsString {
        StrView::with_str(text, |view| JsString::from_view(self, view))
    }

    /// Throws a RangeError if no string can be this long.
    #[inline]
    pub fn check_string_length(&self, len: usize) -> crate::JsResult<()> {
        if len > JsString::MAX_LEN { Err(self.range_error("Invalid string length")) } else { Ok(()) }
    }
}
