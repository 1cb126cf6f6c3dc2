//! The part of a typed array that element access needs.

use std::cell::Cell;

use super::{ArrayCell, ElementKind, Instance, Object, ObjectCell};
use crate::Value;
use crate::ops::double_to_int32;

/// Where a typed array's elements are now. Whoever detaches or resizes the buffer updates this.
#[repr(C)]
pub struct TypedView {
    data: Cell<*mut u8>,
    length: Cell<u32>,
    /// Tells an array that is detached or out of bounds from one that is only empty.
    is_out_of_bounds: Cell<bool>,
}

const _: () = assert!(ObjectCell::INLINE_OFFSET + std::mem::offset_of!(TypedView, data) == ArrayCell::DATA_OFFSET);
const _: () = assert!(ObjectCell::INLINE_OFFSET + std::mem::offset_of!(TypedView, length) == ArrayCell::LENGTH_OFFSET);

impl<T> Instance<T> {
    /// Lets fast paths treat this object as a typed array.
    ///
    /// # Safety
    /// `T` is `repr(C)` and starts with a [`TypedView`] of elements of this kind.
    pub unsafe fn become_typed_array(self, kind: ElementKind) {
        assert!(kind.is_typed());
        self.object().set_element_kind(kind);
    }
}

impl Object {
    #[inline(always)]
    pub fn as_typed_view<'a>(self) -> Option<&'a TypedView> {
        // SAFETY: `become_typed_array` promised a view right after the object's fields.
        self.element_kind().is_typed().then(|| unsafe { &*self.inline_slots().cast() })
    }
}

impl ElementKind {
    /// The bytes that one element of a typed array takes.
    #[inline]
    pub const fn element_bytes(self) -> usize {
        use ElementKind::*;
        match self {
            Int8Array | Uint8Array | Uint8ClampedArray => 1,
            Int16Array | Uint16Array | Float16Array => 2,
            Int32Array | Uint32Array | Float32Array => 4,
            _ => 8,
        }
    }

    /// Whether compiled code and [`TypedView`] read and write typed arrays of this kind in line.
    #[inline]
    pub fn is_inline_typed(self) -> bool {
        (ElementKind::Int8Array..=ElementKind::Float64Array).contains(&self)
    }
}

impl TypedView {
    /// The most elements in a typed array.
    pub const MAX_LEN: u32 = i32::MAX as u32;

    /// A view of nothing, as of a detached buffer.
    pub const fn empty() -> TypedView {
        TypedView {
            data: Cell::new(std::ptr::dangling_mut::<u64>().cast()),
            length: Cell::new(0),
            is_out_of_bounds: Cell::new(true),
        }
    }

    /// # Safety
    /// Until the next call, `length` aligned elements at `data` stay readable and writable while the array lives.
    pub unsafe fn point_to(&self, data: *mut u8, length: u32) {
        assert!(length <= TypedView::MAX_LEN);
        self.data.set(data);
        self.length.set(length);
        self.is_out_of_bounds.set(false);
    }

    /// Makes this a view of nothing until the next `point_to`. Iterators throw on such an array.
    pub fn set_out_of_bounds(&self) {
        self.length.set(0);
        self.is_out_of_bounds.set(true);
    }

    /// Whether the buffer is detached, or too short for the array.
    #[inline(always)]
    pub fn is_out_of_bounds(&self) -> bool {
        self.is_out_of_bounds.get()
    }

    #[inline(always)]
    pub fn data(&self) -> *mut u8 {
        self.data.get()
    }

    /// Zero if the array is detached or out of bounds.
    #[inline(always)]
    pub fn length(&self) -> u32 {
        self.length.get()
    }

    /// The element, if it exists and its kind `is_inline_typed`.
    #[inline(always)]
    pub(super) fn read_number(&self, kind: ElementKind, index: u32) -> Option<Value> {
        if index >= self.length() {
            return None;
        }
        let (data, index) = (self.data(), index as usize);
        // SAFETY: the index is in bounds, and the kind is that of the elements.
        Some(unsafe {
            match kind {
                ElementKind::Int8Array => Value::int32(data.cast::<i8>().add(index).read().into()),
                ElementKind::Uint8Array | ElementKind::Uint8ClampedArray => Value::int32(data.add(index).read().into()),
                ElementKind::Int16Array => Value::int32(data.cast::<i16>().add(index).read().into()),
                ElementKind::Uint16Array => Value::int32(data.cast::<u16>().add(index).read().into()),
                ElementKind::Int32Array => Value::int32(data.cast::<i32>().add(index).read()),
                ElementKind::Uint32Array => Value::from(data.cast::<u32>().add(index).read()),
                ElementKind::Float32Array => Value::number(data.cast::<f32>().add(index).read().into()),
                ElementKind::Float64Array => Value::number(data.cast::<f64>().add(index).read()),
                _ => return None,
            }
        })
    }

    /// Stores a number, if the element exists and its kind `is_inline_typed`.
    #[inline(always)]
    pub(super) fn write_number(&self, kind: ElementKind, index: u32, value: Value) -> bool {
        let Some(number) = value.as_number().filter(|_| index < self.length()) else { return false };
        let (data, index) = (self.data(), index as usize);
        let int = || value.as_int32().unwrap_or_else(|| double_to_int32(number));
        // SAFETY: the index is in bounds, and the kind is that of the elements.
        unsafe {
            match kind {
                ElementKind::Int8Array | ElementKind::Uint8Array => data.add(index).write(int() as u8),
                ElementKind::Uint8ClampedArray => data.add(index).write(number.round_ties_even() as u8),
                ElementKind::Int16Array | ElementKind::Uint16Array => data.cast::<u16>().add(index).write(int() as u16),
                ElementKind::Int32Array | ElementKind::Uint32Array => data.cast::<i32>().add(index).write(int()),
                ElementKind::Float32Array => data.cast::<f32>().add(index).write(number as f32),
                ElementKind::Float64Array => data.cast::<f64>().add(index).write(number),
                _ => return false,
            }
        }
        true
    }
}
