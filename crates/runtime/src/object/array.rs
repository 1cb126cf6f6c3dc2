//! Arrays.

use std::cell::Cell;
use std::mem::offset_of;
use std::ops::Range;

use tackjs_heap::{Gc, Header};

use super::{Class, ElementKind, Object, ObjectCell, OwnProperty, PropertyDescriptor};
use crate::gc::{Kind, ValueArray, ValueList};
use crate::shape::{PropertyFlags, Restriction, Shape, ShapeFlags, ShapeId};
use crate::{JsResult, Value, Vm, trace_fields};

/// An array. If it is dense, `length` is at most `capacity`, and the slots between the two are holes.
#[repr(C)]
pub struct ArrayCell {
    object: ObjectCell,
    /// The first element. `shift` moves this along the store.
    data: Cell<*mut Value>,
    length: Cell<u32>,
    /// The slots from `data` to the end of the store.
    capacity: Cell<u32>,
    store: Cell<Option<Gc<ValueArray>>>,
}
trace_fields!(ArrayCell { store });

impl ArrayCell {
    /// A typed array has its data and its length at the same offsets.
    pub const DATA_OFFSET: usize = offset_of!(ArrayCell, data);
    pub const LENGTH_OFFSET: usize = offset_of!(ArrayCell, length);
    pub const CAPACITY_OFFSET: usize = offset_of!(ArrayCell, capacity);
    pub const STORE_OFFSET: usize = offset_of!(ArrayCell, store);

    /// The header of a new array.
    pub fn header(shape: ShapeId, kind: ElementKind) -> Header {
        Header::with_flags(Kind::Array as u8, shape.0, kind as u8)
    }
}

/// An array exotic object. The methods that change elements directly need an array from `as_writable_array`, or a
/// new one, with no script code run since.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Array(Gc<ArrayCell>);
trace_fields!(Array { 0 });

impl From<Array> for Value {
    #[inline(always)]
    fn from(array: Array) -> Value {
        array.object().into()
    }
}

impl Object {
    #[inline(always)]
    fn array_if(self, is_array: bool) -> Option<Array> {
        // SAFETY: each caller's test holds only for arrays.
        is_array.then(|| Array(unsafe { self.0.cast() }))
    }

    #[inline(always)]
    pub fn as_array(self) -> Option<Array> {
        self.array_if(self.kind() == Kind::Array)
    }

    /// The array, if its elements are dense. It may be frozen.
    #[inline(always)]
    pub fn as_dense_array(self) -> Option<Array> {
        self.array_if(self.element_kind().is_dense_array())
    }

    /// The array, if it is dense, extensible and writable.
    #[inline(always)]
    pub fn as_writable_array(self) -> Option<Array> {
        self.array_if(self.element_kind().is_writable_array())
    }
}

#[inline]
fn kind_holding(values: &[Value]) -> ElementKind {
    values.iter().fold(ElementKind::Int32, |kind, &value| kind.max(ElementKind::holding(value)))
}

impl Array {
    /// Longer arrays are sparse.
    pub const MAX_DENSE_LEN: u32 = 1 << 28;
    /// `new Array(n)` and a write to `length` reserve no more slots than this.
    const MAX_RESERVED_LEN: u32 = 1 << 25;

    #[inline(always)]
    fn empty(vm: &Vm, shape: ShapeId, kind: ElementKind) -> Array {
        Array(vm.allocate(ArrayCell {
            object: ObjectCell::new(Kind::Array, shape, kind),
            data: Cell::new(std::ptr::dangling_mut()),
            length: Cell::new(0),
            capacity: Cell::new(0),
            store: Cell::new(None),
        }))
    }

    /// An array of these values, which may include holes.
    #[inline]
    pub fn new(vm: &Vm, values: &[Value]) -> Array {
        Array::with_shape(vm, vm.realm().array_shape(vm), &[], values)
    }

    /// An array with a shared shape of `Class::ARRAY`, and one value for each of the shape's properties.
    #[inline]
    pub fn with_shape(vm: &Vm, shape: Gc<Shape>, properties: &[Value], values: &[Value]) -> Array {
        assert!(shape.class.is(Class::ARRAY) && shape.inline_capacity() == 0);
        let array = Array::empty(vm, shape.id(), kind_holding(values));
        array.object().fill_out_of_line(vm, shape, properties);
        if !values.is_empty() {
            array.use_store(vm, ValueArray::new(vm, values, values.len()));
            array.0.length.set(values.len() as u32);
        }
        array
    }

    /// An array with the elements of a linked `Constant::List`.
    pub fn from_constant(vm: &Vm, list: Value) -> Array {
        Array::new(vm, list.downcast::<ValueArray>().expect("a list constant is a value array").as_slice())
    }

    /// Appends a value or the hole to an array literal that is being built.
    pub fn append_to(vm: &Vm, literal: Value, value: Value) -> JsResult<()> {
        literal.as_object().and_then(Object::as_writable_array).expect("a literal is dense").push(vm, value)
    }

    /// An array that takes over the list's store.
    pub fn from_list(vm: &Vm, list: ValueList) -> Array {
        let array = Array::empty(vm, vm.realm().array_shape(vm).id(), kind_holding(&list));
        array.0.length.set(list.len() as u32);
        list.into_store().inspect(|&store| array.use_store(vm, store));
        array
    }

    /// ArrayCreate: an array of holes. `prototype` stands in for this realm's `Array.prototype`.
    pub fn with_length(vm: &Vm, length: u64, prototype: Option<Object>) -> JsResult<Array> {
        let length = u32::try_from(length).map_err(|_| vm.range_error("Invalid array length"))?;
        let shape =
            prototype.map_or_else(|| vm.realm().array_shape(vm), |_| Shape::root(vm, prototype, Class::ARRAY, 0));
        let array = Array::empty(vm, shape.id(), ElementKind::Int32);
        array.resize(vm, length)?;
        Ok(array)
    }

    #[inline(always)]
    pub fn object(self) -> Object {
        // SAFETY: the cell starts with an `ObjectCell`.
        Object(unsafe { self.0.cast() })
    }

    #[inline(always)]
    pub fn length(self) -> u32 {
        self.0.length.get()
    }

    /// The elements, with holes; empty unless the array is dense. Nothing may change them while they are borrowed.
    #[inline(always)]
    pub fn elements<'a>(self) -> &'a [Value] {
        // SAFETY: `capacity` initialized slots follow `data`.
        unsafe { std::slice::from_raw_parts(self.0.data.get(), self.length().min(self.0.capacity.get()) as usize) }
    }

    /// Whether a range of a dense array's elements has a hole.
    #[inline]
    pub fn has_holes(self, range: Range<usize>) -> bool {
        self.object().element_kind() >= ElementKind::Holey && self.elements()[range].contains(&Value::HOLE)
    }

    pub(super) fn use_store(self, vm: &Vm, store: Gc<ValueArray>) {
        self.0.data.set(store.data());
        self.0.capacity.set(store.len() as u32);
        self.0.store.set(Some(store));
        vm.heap.barrier(self.0);
    }

    pub(super) fn drop_store(self) {
        self.0.data.set(std::ptr::dangling_mut());
        self.0.capacity.set(0);
        self.0.store.set(None);
    }

    /// Makes a sparse array long enough for an index.
    pub(super) fn cover(self, index: u32) {
        self.0.length.set(self.length().max(index + 1));
    }

    #[inline(always)]
    fn widen(self, kind: ElementKind) {
        if kind > self.object().element_kind() {
            self.object().set_element_kind(kind);
        }
    }

    /// The store and the index in it of the first element.
    #[inline]
    fn store(self) -> Option<(Gc<ValueArray>, usize)> {
        self.0.store.get().map(|store| (store, store.len() - self.0.capacity.get() as usize))
    }

    /// Makes room for `length` elements.
    #[inline]
    pub fn reserve(self, vm: &Vm, length: usize) -> JsResult<()> {
        if length <= self.0.capacity.get() as usize { Ok(()) } else { self.grow(vm, length) }
    }

    pub(super) fn capacity(self) -> u32 {
        self.0.capacity.get()
    }

    /// Throws if no dense array can be this long.
    #[inline]
    pub fn check_dense_len(vm: &Vm, length: usize) -> JsResult<()> {
        if length > Array::MAX_DENSE_LEN as usize { Err(vm.range_error("Invalid array length")) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow(self, vm: &Vm, length: usize) -> JsResult<()> {
        Array::check_dense_len(vm, length)?;
        let old = self.length() as usize;
        let roomy = if old == 0 { 4 } else { old + old.min(4096).max(old / 2) + 4 };
        self.use_store(vm, ValueArray::try_new(vm, self.elements(), ValueArray::good_len(length.max(roomy)))?);
        Ok(())
    }

    /// Replaces a slot within the capacity.
    #[inline(always)]
    pub fn write(self, vm: &Vm, index: u32, value: Value) {
        assert!(index < self.0.capacity.get());
        // SAFETY: the slot is within the capacity, so there is a store.
        unsafe {
            let slot = self.0.data.get().add(index as usize);
            slot.write(value);
            if !value.is_int32() {
                self.widen(ElementKind::holding(value));
                self.0.store.get().unwrap_unchecked().barrier(vm, slot, value);
            }
        }
    }

    /// An element of a dense array, if it exists.
    #[inline(always)]
    pub(crate) fn element(self, index: u32) -> Option<Value> {
        // SAFETY: the length of a dense array is within its capacity.
        (index < self.length())
            .then(|| unsafe { self.0.data.get().add(index as usize).read() })
            .filter(|value| !value.is_hole())
    }

    /// Replaces an element if it exists and the array's kind stays the same.
    #[inline(always)]
    pub(crate) fn try_replace(self, vm: &Vm, index: u32, value: Value) -> bool {
        let fits = value.is_int32() || ElementKind::holding(value) <= self.object().element_kind();
        self.element(index).filter(|_| fits).map(|_| self.write(vm, index, value)).is_some()
    }

    /// Assigns an element if that needs neither more room nor a look at the prototypes.
    #[inline(always)]
    pub fn try_set(self, vm: &Vm, index: u32, value: Value) -> bool {
        let exists = self.elements().get(index as usize).is_some_and(|old| !old.is_hole());
        if !exists {
            if index >= self.0.capacity.get() || !vm.holes_are_plain() {
                return false;
            }
            self.extend_to(index);
        }
        self.write(vm, index, value);
        true
    }

    #[inline(always)]
    fn extend_to(self, index: u32) {
        if index > self.length() {
            self.widen(ElementKind::Holey);
        }
        self.cover(index);
    }

    /// Defines an element, growing the array to it.
    #[inline]
    pub fn put(self, vm: &Vm, index: u32, value: Value) -> JsResult<()> {
        self.reserve(vm, index as usize + 1)?;
        self.extend_to(index);
        self.write(vm, index, value);
        Ok(())
    }

    /// Lengthens the array to cover an index, which the caller then writes, unless that would make it sparse.
    pub fn extend_densely(self, vm: &Vm, index: u32) -> JsResult<bool> {
        if !self.object().stays_dense(index) {
            return Ok(false);
        }
        self.reserve(vm, index as usize + 1)?;
        self.extend_to(index);
        Ok(true)
    }

    /// Defines an element at the end. The value may be the hole.
    #[inline]
    pub fn push(self, vm: &Vm, value: Value) -> JsResult<()> {
        self.put(vm, self.length(), value)
    }

    /// Replaces a range of the elements with `values`, which must not lie in this array. Taking elements from the
    /// front or the back takes time only in their number.
    pub fn splice(self, vm: &Vm, range: Range<usize>, values: &[Value]) -> JsResult<()> {
        let old_len = self.length() as usize;
        assert!(range.start <= range.end && range.end <= old_len);
        let new_len = old_len - range.len() + values.len();
        Array::check_dense_len(vm, new_len)?;
        let spare_front = self.store().map_or(0, |(_, first)| first);
        if range.start == 0 && range.end < old_len && values.len() <= range.len() + spare_front {
            self.move_front(range.len() as isize - values.len() as isize);
        } else if range.start == 0 && new_len > old_len && old_len >= 64 {
            // Leave room in front, so that a run of `unshift` calls takes linear time.
            let store = ValueArray::try_new(vm, &[], ValueArray::good_len(new_len + new_len / 2))?;
            store.copy_from(vm, new_len / 4 + values.len(), &self.elements()[range.end..]);
            self.use_store(vm, store);
            self.move_front((new_len / 4) as isize);
        } else {
            self.reserve(vm, new_len)?;
            if let Some((store, first)) = self.store().filter(|_| new_len != old_len) {
                store.copy_from(vm, first + range.start + values.len(), &self.elements()[range.end..]);
                store.clear(first + new_len.min(old_len)..first + old_len);
            }
        }
        self.0.length.set(new_len as u32);
        self.copy_to(vm, range.start, values);
        self.widen(kind_holding(values));
        Ok(())
    }

    /// Adds a range of the elements of a dense array, holes included, at the end.
    pub fn append(self, vm: &Vm, source: Array, range: Range<usize>) -> JsResult<()> {
        let (old_len, new_len) = (self.length() as usize, self.length() as usize + range.len());
        if range.is_empty() {
            return Ok(());
        }
        // Looking at each element pays only if it may show that there are no holes.
        let kind = source.object().element_kind();
        self.widen(if kind < ElementKind::Holey { kind } else { kind_holding(&source.elements()[range.clone()]) });
        if self.0.store.get().is_none() {
            self.use_store(vm, ValueArray::try_new(vm, &source.elements()[range], ValueArray::good_len(new_len))?);
        } else {
            self.reserve(vm, new_len)?;
            self.copy_to(vm, old_len, &source.elements()[range]);
        }
        self.0.length.set(new_len as u32);
        Ok(())
    }

    #[inline]
    fn copy_to(self, vm: &Vm, start: usize, values: *const [Value]) {
        if let Some((store, first)) = self.store() {
            store.copy_from(vm, first + start, values);
        }
    }

    /// Copies a range of the elements, holes included, over those from `start` on.
    pub fn copy_within(self, vm: &Vm, range: Range<usize>, start: usize) {
        assert!(start + range.len() <= self.elements().len());
        self.copy_to(vm, start, &self.elements()[range]);
    }

    /// Changes a range of the elements in place. `edit` must not poll.
    fn edit(self, vm: &Vm, range: Range<usize>, edit: impl FnOnce(&mut [Value])) {
        assert!(range.start <= range.end && range.end <= self.elements().len());
        if let Some((store, _)) = self.store() {
            // SAFETY: the range is within the elements, and no one borrows them across a change.
            let slots = unsafe { std::slice::from_raw_parts_mut(self.0.data.get().add(range.start), range.len()) };
            edit(slots);
            let written = slots.as_ptr_range();
            vm.heap.barrier_slots(store, written.start.addr()..written.end.addr());
        }
    }

    pub fn reverse(self, vm: &Vm) {
        self.edit(vm, 0..self.length() as usize, <[Value]>::reverse);
    }

    /// Replaces a range of the elements. Filling all of them narrows the kind, as `new Array(n).fill(0)` needs.
    pub fn fill(self, vm: &Vm, range: Range<usize>, value: Value) {
        if range.len() == self.length() as usize {
            self.object().set_element_kind(ElementKind::Int32);
        }
        self.widen(ElementKind::holding(value));
        self.edit(vm, range, |slots| slots.fill(value));
    }

    fn move_front(self, distance: isize) {
        if let Some((store, first)) = self.store() {
            let new_first = first.strict_add_signed(distance);
            store.clear(first..new_first.max(first));
            self.0.data.set(store.data().wrapping_add(new_first));
            self.0.capacity.set((store.len() - new_first) as u32);
        }
    }

    /// Removes and gives the last slot, which may be a hole.
    #[inline]
    pub fn pop(self) -> Option<Value> {
        let last = *self.elements().last()?;
        self.0.length.set(self.length() - 1);
        // SAFETY: this is the slot that was just read.
        unsafe { self.0.data.get().add(self.length() as usize).write(Value::HOLE) };
        Some(last)
    }

    /// Sets a writable length, deleting or adding holes. False if an element cannot be deleted.
    pub fn resize(self, vm: &Vm, length: u32) -> JsResult<bool> {
        let old = self.length();
        if !self.object().element_kind().is_writable_array() || (length > old && length > Array::MAX_RESERVED_LEN) {
            return Ok(self.resize_sparse(vm, length));
        }
        if length > old {
            self.reserve(vm, length as usize)?;
            self.widen(ElementKind::Holey);
        } else if let Some((store, first)) = self.store() {
            store.clear(first + length as usize..first + old as usize);
        }
        self.0.length.set(length);
        if self.0.capacity.get() / 8 > length.max(128) {
            self.use_store(vm, ValueArray::new(vm, self.elements(), length as usize * 2 + 4));
        }
        Ok(true)
    }

    fn resize_sparse(self, vm: &Vm, length: u32) -> bool {
        let sparse = self.object().make_sparse(vm);
        let mut entries = sparse.entries.borrow_to_remove();
        let mut doomed: Vec<u32> = if (self.length().saturating_sub(length) as usize) < entries.len() {
            (length..self.length()).filter(|index| entries.contains_key(index)).collect()
        } else {
            entries.keys().copied().filter(|&index| index >= length).collect()
        };
        let fixed_end = doomed.iter().filter(|index| !entries[index].is_configurable()).map(|index| index + 1).max();
        self.0.length.set(fixed_end.unwrap_or(length));
        doomed.retain(|&index| index >= self.length());
        doomed.iter().for_each(|index| _ = entries.remove(index));
        fixed_end.is_none()
    }

    pub(super) fn length_property(self, vm: &Vm) -> OwnProperty {
        let is_fixed = self.object().shape(vm).has(ShapeFlags::FIXED_LENGTH);
        OwnProperty::data(self.length().into(), if is_fixed { PropertyFlags::empty() } else { PropertyFlags::WRITABLE })
    }

    /// ArraySetLength.
    pub(super) fn define_length(self, vm: &Vm, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let length = descriptor.value.map(|value| {
            let length = value.to_uint32(vm)?;
            if f64::from(length) == value.to_number(vm)? {
                Ok(length)
            } else {
                Err(vm.range_error("Invalid array length"))
            }
        });
        let length = length.transpose()?;
        let descriptor = PropertyDescriptor { value: length.map(Value::from), ..*descriptor };
        let Some(own) = descriptor.apply_to(vm, Some(self.length_property(vm)), true) else { return Ok(false) };
        let resized =
            length.filter(|&length| length != self.length()).map_or(Ok(true), |length| self.resize(vm, length))?;
        if !own.is_writable() {
            self.object().restrict(vm, Restriction::FixLength);
        }
        Ok(resized)
    }
}
