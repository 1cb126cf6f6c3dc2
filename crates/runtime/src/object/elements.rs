//! Indexed properties, which are stored apart from named ones.
//!
//! Dense elements are boxed values with holes, whatever their kind, so a kind only promises something about them
//! and a change of kind writes one byte. While `Vm::dense_chains` is valid, nothing on the prototype chain of an
//! object with dense elements has an indexed property, so a hole reads as undefined and can simply be filled.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use tackjs_heap::{Gc, Tracer};

use super::{Object, OwnProperty};
use crate::gc::{GcRefCell, Kind, Record, Trace, ValueArray};
use crate::shape::{PropertyFlags, Restriction, ShapeFlags, Validity};
use crate::{JsResult, PropertyKey, Value, Vm, record_class};

/// How far past the end of a dense store a write may land and keep it dense.
const MAX_GAP: u32 = 1024;

/// A shorter dense store may grow however many holes it has.
const MAX_HOLLOW_LEN: u32 = 1 << 15;
/// A longer one grows only if it has one element in this many slots.
const MAX_SLOTS_PER_ELEMENT: usize = 16;

/// How an object keeps its indexed properties. It is in the object's header, so a guard is one comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum ElementKind {
    None,
    /// An array of int32s, without holes. Each array kind includes those before it.
    Int32,
    /// An array of numbers, without holes.
    Double,
    /// An array without holes.
    Any,
    /// Any dense array that can be written.
    Holey,
    /// A dense array that is frozen.
    Frozen,
    /// The dense elements of an object that is no array.
    Indexed,
    /// A hash table, whose entries have attributes.
    Sparse,
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    Float64Array,
    Float16Array,
    BigInt64Array,
    BigUint64Array,
}

impl ElementKind {
    /// The narrowest array kind that can hold `value`.
    #[inline(always)]
    pub fn holding(value: Value) -> ElementKind {
        match value {
            _ if value.is_int32() => ElementKind::Int32,
            _ if value.is_number() => ElementKind::Double,
            Value::HOLE => ElementKind::Holey,
            _ => ElementKind::Any,
        }
    }

    pub fn from_byte(byte: u8) -> Option<ElementKind> {
        // SAFETY: the kinds are numbered without gaps.
        (byte <= ElementKind::BigUint64Array as u8).then(|| unsafe { std::mem::transmute::<u8, ElementKind>(byte) })
    }

    /// Whether the object is an extensible array whose `length` can be written and whose elements are plain data.
    #[inline(always)]
    pub fn is_writable_array(self) -> bool {
        (ElementKind::Int32..=ElementKind::Holey).contains(&self)
    }

    #[inline(always)]
    pub fn is_dense_array(self) -> bool {
        (ElementKind::Int32..=ElementKind::Frozen).contains(&self)
    }

    #[inline(always)]
    pub fn is_dense(self) -> bool {
        (ElementKind::Int32..=ElementKind::Indexed).contains(&self)
    }

    #[inline(always)]
    pub fn is_typed(self) -> bool {
        self >= ElementKind::Int8Array
    }
}

/// The elements of kind `Sparse`.
pub(super) struct Sparse {
    pub(super) entries: GcRefCell<FxHashMap<u32, OwnProperty>>,
    /// The count at which the elements may next become dense. It doubles, which keeps the cost of the tests linear.
    next_review: Cell<usize>,
}
record_class!(Sparse);

impl Trace for Sparse {
    fn trace(&self, tracer: &mut Tracer) {
        let entries = self.entries.borrow();
        entries.values().for_each(|own| own.trace(tracer));
        if tracer.is_major() {
            tracer.count_external(entries.capacity() * 24);
        }
    }
}

impl Object {
    #[inline(always)]
    pub fn element_kind(self) -> ElementKind {
        // SAFETY: the flags of an object are always made from an `ElementKind`.
        unsafe { std::mem::transmute::<u8, ElementKind>(self.0.header.flags.get()) }
    }

    #[inline(always)]
    pub(super) fn set_element_kind(self, kind: ElementKind) {
        self.0.header.flags.set(kind as u8);
    }

    #[inline(always)]
    fn side_store(self) -> Value {
        self.0.out_of_line.get().map_or(Value::HOLE, |store| store.get(0))
    }

    pub(crate) fn set_side_store(self, vm: &Vm, kind: ElementKind, store: Value) {
        self.reserve_out_of_line(vm, 0).set(vm, 0, store);
        self.set_element_kind(kind);
    }

    #[inline(always)]
    fn indexed_store(self) -> Option<Gc<ValueArray>> {
        if self.element_kind() == ElementKind::Indexed { self.side_store().downcast() } else { None }
    }

    pub(super) fn sparse(self) -> Option<Record<Sparse>> {
        if self.element_kind() == ElementKind::Sparse { Record::from_value(self.side_store()) } else { None }
    }

    /// The dense elements, with holes; empty for other kinds. Nothing may change them while they are borrowed.
    #[inline(always)]
    pub fn dense_elements<'a>(self) -> &'a [Value] {
        match self.as_dense_array() {
            Some(array) => array.elements(),
            None => self.indexed_store().map_or(&[], |store| store.get_ref().as_slice()),
        }
    }

    /// An own element that is plain data in a dense store or a typed array.
    #[inline(always)]
    pub fn fast_element(self, index: u32) -> Option<Value> {
        match self.as_typed_view() {
            Some(view) => view.read_number(self.element_kind(), index),
            None => self.dense_elements().get(index as usize).copied().filter(|value| !value.is_hole()),
        }
    }

    /// Assigns an element if that is a plain store, and says whether it was.
    #[inline]
    pub fn try_set_fast_element(self, vm: &Vm, index: u32, value: Value) -> bool {
        if let Some(array) = self.as_writable_array() {
            return array.try_set(vm, index, value);
        }
        if let Some(view) = self.as_typed_view() {
            return view.write_number(self.element_kind(), index, value);
        }
        let store = self.indexed_store().filter(|store| (index as usize) < store.len());
        let store = store.filter(|store| !store.get(index as usize).is_hole() || vm.holes_are_plain());
        store.map(|store| store.set(vm, index as usize, value)).is_some()
    }

    pub(super) fn own_element(self, index: u32) -> Option<OwnProperty> {
        if let Some(sparse) = self.sparse() {
            return sparse.entries.borrow().get(&index).copied();
        }
        let frozen = self.element_kind() == ElementKind::Frozen;
        let value = self.dense_elements().get(index as usize).filter(|value| !value.is_hole())?;
        Some(OwnProperty::data(*value, if frozen { PropertyFlags::ENUMERABLE } else { PropertyFlags::DATA }))
    }

    /// Adds or replaces an element, which is known to be allowed.
    pub(super) fn put_element(self, vm: &Vm, index: u32, own: OwnProperty) -> JsResult<()> {
        if own.flags == PropertyFlags::DATA && self.put_dense(vm, index, own.value)? {
            return Ok(());
        }
        if self.shape(vm).has(ShapeFlags::ABOVE_DENSE) {
            vm.give_up_dense_chains();
        }
        let sparse = self.make_sparse(vm);
        let count = {
            let mut entries = sparse.entries.borrow_mut(vm, sparse);
            entries.insert(index, own).is_none().then(|| entries.len())
        };
        vm.note_external_memory(24);
        if let Some(array) = self.as_array() {
            array.cover(index);
        }
        if count == Some(sparse.next_review.get()) {
            sparse.next_review.update(|count| count * 2);
            self.make_dense_if_full(vm, sparse)?;
        }
        Ok(())
    }

    /// Whether the dense elements can take a write at the index. Holes are counted only when the store has to grow.
    pub(super) fn stays_dense(self, index: u32) -> bool {
        let elements = self.dense_elements();
        let len = elements.len() as u32;
        let is_hollow =
            || elements.iter().filter(|value| !value.is_hole()).count() * MAX_SLOTS_PER_ELEMENT < elements.len();
        // Appending to an array makes no hole.
        let room = self.as_dense_array().map_or(len, |array| array.capacity().max(len + 1));
        index <= len.saturating_add(MAX_GAP.max(len / 2))
            && index < super::Array::MAX_DENSE_LEN
            && (index < room || len <= MAX_HOLLOW_LEN || !is_hollow())
    }

    fn put_dense(self, vm: &Vm, index: u32, value: Value) -> JsResult<bool> {
        let len = self.dense_elements().len() as u32;
        if !self.stays_dense(index) {
            return Ok(false);
        }
        if let Some(array) = self.as_writable_array() {
            array.put(vm, index, value)?;
            return Ok(true);
        }
        let store = match self.indexed_store() {
            Some(store) if index < len => store,
            None if self.element_kind() != ElementKind::None
                || self.kind() == Kind::Array
                || !self.can_be_dense(vm) =>
            {
                return Ok(false);
            }
            _ => {
                let len = ValueArray::good_len((index as usize + 1).max(len as usize * 2).max(4));
                let store = ValueArray::try_new(vm, self.dense_elements(), len)?;
                self.set_side_store(vm, ElementKind::Indexed, Value::from_cell(store));
                store
            }
        };
        store.set(vm, index as usize, value);
        Ok(true)
    }

    fn can_be_dense(self, vm: &Vm) -> bool {
        let shape = self.shape(vm);
        !shape.has(ShapeFlags::PROTOTYPE | ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_LENGTH)
            && self.exotic_for(vm, PropertyKey::index(0)).is_none()
            && vm.note_dense_chain(shape.prototype)
    }

    fn make_dense_if_full(self, vm: &Vm, sparse: Record<Sparse>) -> JsResult<()> {
        let entries = sparse.entries.borrow();
        let end = entries.keys().max().map_or(0, |&last| last + 1);
        let len = self.as_array().map_or(end, |array| array.length());
        let is_full = len as usize <= entries.len() * 8 && len < super::Array::MAX_DENSE_LEN;
        if is_full && entries.values().all(|own| own.flags == PropertyFlags::DATA) && self.can_be_dense(vm) {
            let store = ValueArray::try_new(vm, &[], len as usize)?;
            entries.iter().for_each(|(&index, own)| store.set(vm, index as usize, own.value));
            self.set_side_store(vm, ElementKind::Indexed, Value::from_cell(store));
            if let Some(array) = self.as_array() {
                self.set_side_store(vm, ElementKind::Holey, Value::HOLE);
                array.use_store(vm, store);
            }
        }
        Ok(())
    }

    pub(super) fn make_sparse(self, vm: &Vm) -> Record<Sparse> {
        self.sparse().unwrap_or_else(|| {
            let indexes = 0..self.dense_elements().len() as u32;
            let entries: FxHashMap<_, _> =
                indexes.filter_map(|index| Some((index, self.own_element(index)?))).collect();
            let next_review = Cell::new((entries.len() + 1).next_power_of_two().max(32));
            let sparse = Record::new(vm, Sparse { entries: GcRefCell::new(entries), next_review });
            self.as_dense_array().inspect(|array| array.drop_store());
            self.set_side_store(vm, ElementKind::Sparse, sparse.to_value());
            sparse
        })
    }

    pub(super) fn remove_element(self, vm: &Vm, index: u32) {
        if let Some(sparse) = self.sparse() {
            let mut entries = sparse.entries.borrow_to_remove();
            entries.remove(&index);
            // Listing the keys takes time in the capacity.
            if entries.capacity() / 8 > entries.len().max(8) {
                entries.shrink_to_fit();
            }
        } else if let Some(array) = self.as_dense_array() {
            array.write(vm, index, Value::HOLE);
        } else if let Some(store) = self.indexed_store() {
            store.set(vm, index as usize, Value::HOLE);
        }
    }

    /// The indexes of the own elements, in order.
    pub(super) fn element_indexes(self) -> Vec<u32> {
        if let Some(sparse) = self.sparse() {
            let mut indexes: Vec<u32> = sparse.entries.borrow().keys().copied().collect();
            indexes.sort_unstable();
            return indexes;
        }
        (0..).zip(self.dense_elements()).filter(|(_, value)| !value.is_hole()).map(|(index, _)| index).collect()
    }

    /// Keeps fast paths, which tell no one, away from the elements of a new prototype.
    pub(crate) fn make_elements_watchable(self, vm: &Vm) {
        if self.element_kind().is_dense() {
            self.make_sparse(vm);
        }
    }

    pub(super) fn restrict_elements(self, vm: &Vm, restriction: Restriction) {
        let kind = self.element_kind();
        if restriction == Restriction::Freeze && kind.is_dense_array() {
            self.set_element_kind(ElementKind::Frozen);
        } else if kind != ElementKind::Frozen && (kind.is_dense() || kind == ElementKind::Sparse) {
            let sparse = self.make_sparse(vm);
            sparse.entries.borrow_to_remove().values_mut().for_each(|own| own.flags -= restriction.lost_attributes());
        }
    }

    /// Whether some index may be an own property.
    pub fn may_have_elements(self, vm: &Vm) -> bool {
        match self.sparse() {
            Some(sparse) if !sparse.entries.borrow().is_empty() => true,
            _ => !self.dense_elements().is_empty() || self.exotic_for(vm, PropertyKey::index(0)).is_some(),
        }
    }
}

impl Vm {
    /// Whether a hole in dense elements, or an index past them, is missing from the prototype chain too.
    #[inline(always)]
    pub fn holes_are_plain(&self) -> bool {
        self.dense_chains().is_valid()
    }

    /// The cell behind `holes_are_plain`.
    #[inline(always)]
    pub fn dense_chains(&self) -> Gc<Validity> {
        self.dense_chains.get().expect("it is made with the runtime")
    }

    /// Notes that dense elements rely on this chain, if it has no elements. Says whether it has none.
    pub(crate) fn note_dense_chain(&self, first: Option<Object>) -> bool {
        let chain = || std::iter::successors(first, |object| object.shape(self).prototype);
        let unknown = || chain().take_while(|object| !object.shape(self).has(ShapeFlags::ABOVE_DENSE));
        let is_plain = !unknown().any(|object| object.may_have_elements(self));
        if is_plain {
            unknown().for_each(|object| object.shape(self).add_flags(ShapeFlags::ABOVE_DENSE));
        }
        is_plain
    }

    pub(crate) fn give_up_dense_chains(&self) {
        self.dense_chains().invalidate(self, &|| "a prototype of arrays got an indexed property".into());
    }
}
