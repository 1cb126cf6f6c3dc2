//! Typed arrays: their internal slots, and access to their elements.

mod callbacks;
mod construct;
mod copying;
mod exotic;
mod kinds;
mod prototype;
mod search;
mod sort;
mod text;

pub(super) use callbacks::HELPERS;
pub(super) use kinds::blueprint;
use tackjs_runtime::object::TypedView;
use tackjs_runtime::{
    Arguments, ElementKind, Instance, Intrinsic, JsResult, Object, Value, Vm, object_class, trace_fields,
};

use super::buffer::{Buffer, BufferData};
use super::memory::{Bytes, Word, with_word};
use super::{detached_error, element, method_name};

pub(super) type TypedArray = Instance<TypedData>;

#[repr(C)]
pub(super) struct TypedData {
    view: TypedView,
    pub(super) buffer: Buffer,
    pub(super) byte_offset: u32,
    /// None if the array reaches to the end of a buffer that can be resized.
    byte_length: Option<u32>,
    pub(super) kind: ElementKind,
    /// Another thread can change the length, so `view` may be behind and fast paths must not use it.
    follows_shared_length: bool,
}
trace_fields!(TypedData { buffer });
object_class!(TypedData, "TypedArray", exotic = exotic::IntegerIndexed);

impl TypedData {
    /// A view of a buffer. The offset is a multiple of the size of an element.
    fn view_of(
        vm: &Vm,
        prototype: Object,
        kind: ElementKind,
        buffer: Buffer,
        byte_offset: u32,
        byte_length: Option<u32>,
    ) -> TypedArray {
        assert!((byte_offset as usize).is_multiple_of(kind.element_bytes()));
        let follows_shared_length = byte_length.is_none() && buffer.is_shared();
        let data =
            TypedData { view: TypedView::empty(), buffer, byte_offset, byte_length, kind, follows_shared_length };
        let array = Instance::new(vm, Some(prototype), data);
        array.refresh();
        buffer.add_view(vm, array);
        if !follows_shared_length {
            // SAFETY: the slots start with the view, whose elements are of this kind.
            unsafe { array.become_typed_array(kind) };
        }
        array
    }

    /// An array with a buffer of its own. Without a prototype, it gets that of its kind.
    fn zeroed(vm: &Vm, prototype: Option<Object>, kind: ElementKind, length: u64) -> JsResult<TypedArray> {
        if length > TypedView::MAX_LEN.into() {
            return Err(vm.range_error(format!("Invalid typed array length: {length}")));
        }
        let bytes = length * kind.element_bytes() as u64;
        let buffer = BufferData::zeroed(vm, vm.intrinsic(Intrinsic::ArrayBufferPrototype), bytes, None)?;
        let prototype = prototype.unwrap_or_else(|| vm.intrinsic(kinds::describe(kind).prototype));
        Ok(TypedData::view_of(vm, prototype, kind, buffer, 0, Some(bytes as u32)))
    }

    /// Brings the view up to date with the buffer.
    pub(super) fn refresh(&self) {
        let Some(bytes) = self.buffer.window(self.byte_offset, self.byte_length) else {
            return self.view.set_out_of_bounds();
        };
        let length = bytes.len() >> self.kind.element_bytes().trailing_zeros();
        // SAFETY: the elements are aligned and within the buffer, which this array keeps alive, and which calls this
        // again whenever its bytes move or shrink.
        unsafe { self.view.point_to(bytes.as_ptr().cast_mut().cast(), length as u32) }
    }

    /// Zero if the array is detached or out of bounds.
    #[inline]
    pub(super) fn length(&self) -> usize {
        if self.follows_shared_length {
            self.refresh();
        }
        self.view.length() as usize
    }

    #[inline]
    pub(super) fn is_out_of_bounds(&self) -> bool {
        self.view.is_out_of_bounds()
    }

    /// The bytes of all the elements.
    #[inline]
    pub(super) fn bytes(&self) -> &Bytes {
        let byte_length = self.length() * self.kind.element_bytes();
        // SAFETY: `refresh` keeps the view on live bytes, or empty.
        unsafe { std::slice::from_raw_parts(self.view.data().cast(), byte_length) }
    }

    /// The bytes of those of the `count` elements from `start` on that exist.
    #[inline]
    fn bytes_from(&self, start: usize, count: usize) -> &Bytes {
        let (size, length) = (self.kind.element_bytes(), self.length());
        &self.bytes()[start.min(length) * size..(start + count).min(length) * size]
    }

    #[inline]
    fn read_bits(&self, index: usize) -> Option<u64> {
        with_word!(self.kind, |W| W::cells(self.bytes()).get(index).map(|cell| cell.get().widen()))
    }

    /// Does nothing if there is no such element.
    #[inline]
    fn write_bits(&self, index: usize, bits: u64) {
        with_word!(self.kind, |W| _ = W::cells(self.bytes()).get(index).inspect(|cell| cell.set(W::truncate(bits))));
    }

    /// Undefined if there is no such element.
    fn read(&self, vm: &Vm, index: usize) -> JsResult<Value> {
        self.read_bits(index).map_or(Ok(Value::UNDEFINED), |bits| element::decode(vm, self.kind, bits))
    }

    /// TypedArraySetElement.
    fn write(&self, vm: &Vm, index: usize, value: Value) -> JsResult<()> {
        element::encode(vm, self.kind, value).map(|bits| self.write_bits(index, bits))
    }

    /// The length, or a TypeError if the array is detached or out of bounds.
    #[inline]
    fn checked_length(&self, vm: &Vm, args: &Arguments<'_>) -> JsResult<usize> {
        if self.is_out_of_bounds() {
            return Err(detached_error(vm, &method_name(vm, args, "%TypedArray%")));
        }
        Ok(self.length())
    }
}

#[inline]
fn require_array(vm: &Vm, value: Value) -> JsResult<TypedArray> {
    value.instance(vm).ok_or_else(|| vm.type_error(format!("{} is not a typed array", vm.describe(value))))
}

/// ValidateTypedArray for the receiver: the array and its length.
#[inline]
fn this_array(vm: &Vm, args: &Arguments<'_>) -> JsResult<(TypedArray, usize)> {
    let array = require_array(vm, args.this)?;
    Ok((array, array.checked_length(vm, args)?))
}

/// A position in `0..=length`, counted from the end if it is negative.
#[inline]
fn position(vm: &Vm, value: Value, length: usize, default: usize) -> JsResult<usize> {
    value.to_relative_index(vm, length as u64, default as u64).map(|position| position as usize)
}

/// An index that is counted from the end if it is negative. None if it lies before the start.
fn signed_index(vm: &Vm, value: Value, length: usize) -> JsResult<Option<usize>> {
    let index = value.to_integer(vm)?;
    let index = if index < 0.0 { length as f64 + index } else { index };
    Ok((index >= 0.0).then_some(index as usize))
}
