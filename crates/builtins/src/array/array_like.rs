//! The receiver of an array method, which may be any object.

use std::ops::Range;

use tackjs_runtime::ops::MAX_SAFE_INTEGER;
use tackjs_runtime::{Array, ElementKind, JsResult, Object, PropertyKey, Thrown, Value, Vm};

/// ToObject for the `this` of a method of `Array.prototype`.
#[inline]
pub(super) fn receiver(vm: &Vm, this: Value, method: &str) -> JsResult<Object> {
    match this.as_object() {
        Some(object) => Ok(object),
        None if this.is_nullish() => Err(nullish_receiver(vm, method)),
        None => this.to_object(vm),
    }
}

#[cold]
fn nullish_receiver(vm: &Vm, method: &str) -> Thrown {
    vm.type_error(format!("Array.prototype.{method} called on null or undefined"))
}

/// Throws if an array-like object cannot be this long.
#[inline]
pub(super) fn check_length(vm: &Vm, length: u64) -> JsResult<u64> {
    if length > MAX_SAFE_INTEGER { Err(vm.type_error("Invalid array length")) } else { Ok(length) }
}

/// Positions in a dense array.
#[inline]
pub(super) fn slots(range: &Range<u64>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// An object, and the length that it had when the method began. Each access to an element polls, so loops need not.
#[derive(Clone, Copy)]
pub(super) struct ArrayLike {
    pub object: Object,
    pub length: u64,
}

impl ArrayLike {
    #[inline]
    pub fn new(vm: &Vm, object: Object) -> JsResult<ArrayLike> {
        Ok(ArrayLike { object, length: object.length(vm)? })
    }

    #[inline]
    pub fn of_receiver(vm: &Vm, this: Value, method: &str) -> JsResult<ArrayLike> {
        ArrayLike::new(vm, receiver(vm, this, method)?)
    }

    /// The array, if its dense elements say all there is to read: it is as long as it was, and no hole shows an
    /// inherited element.
    #[inline]
    pub fn readable(self, vm: &Vm) -> Option<Array> {
        let is_plain = self.object.element_kind() < ElementKind::Holey || vm.holes_are_plain();
        self.object.as_dense_array().filter(|array| is_plain && u64::from(array.length()) == self.length)
    }

    /// The array, if it is `readable` and its elements can be changed, added and deleted directly.
    #[inline]
    pub fn writable(self, vm: &Vm) -> Option<Array> {
        self.object.as_writable_array().filter(|array| vm.holes_are_plain() && u64::from(array.length()) == self.length)
    }

    #[inline]
    pub fn get(self, vm: &Vm, index: u64) -> JsResult<Value> {
        vm.poll()?;
        match self.readable(vm).and_then(|array| array.elements().get(index as usize)) {
            Some(value) => Ok(value.or_undefined()),
            None => self.object.get_index(vm, index),
        }
    }

    /// The element, unless it is missing.
    #[inline]
    pub fn find(self, vm: &Vm, index: u64) -> JsResult<Option<Value>> {
        vm.poll()?;
        if let Some(value) = u32::try_from(index).ok().and_then(|index| self.object.fast_element(index)) {
            return Ok(Some(value));
        }
        let key = PropertyKey::from_u64(vm, index);
        if self.readable(vm).is_some() || !self.object.has_property(vm, key)? {
            return Ok(None);
        }
        self.object.get(vm, key).map(Some)
    }

    #[inline]
    pub fn set(self, vm: &Vm, index: u64, value: Value) -> JsResult<()> {
        vm.poll()?;
        self.object.set_index(vm, index, value)
    }

    pub fn delete(self, vm: &Vm, index: u64) -> JsResult<()> {
        vm.poll()?;
        self.object.delete(vm, PropertyKey::from_u64(vm, index))
    }

    /// Writes back what `find` gave.
    pub fn set_or_delete(self, vm: &Vm, index: u64, element: Option<Value>) -> JsResult<()> {
        element.map_or_else(|| self.delete(vm, index), |value| self.set(vm, index, value))
    }

    /// Copies the elements at each offset from `from` to that offset from `to`. Missing ones delete their target.
    pub fn copy(self, vm: &Vm, from: u64, to: u64, mut offsets: impl Iterator<Item = u64>) -> JsResult<()> {
        offsets.try_for_each(|offset| self.set_or_delete(vm, to + offset, self.find(vm, from + offset)?))
    }

    pub fn set_length(self, vm: &Vm, length: u64) -> JsResult<()> {
        self.object.set(vm, vm.names.length, length.into())
    }
}
