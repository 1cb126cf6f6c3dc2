//! Where named properties are stored, and the changes to an object's own ones.

use tackjs_heap::Gc;

use super::{Object, OwnProperty};
use crate::gc::{Kind, ValueArray};
use crate::shape::{Property, PropertyFlags, Shape, ShapeFlags, Slot};
use crate::{PropertyKey, Value, Vm};

/// An object with more properties than this becomes a dictionary.
const MAX_SHARED_PROPERTIES: u32 = 512;

/// Where a slot lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotPlace {
    /// This many values after the object's fields.
    Inline(u32),
    /// At this index of the out-of-line store.
    OutOfLine(u32),
}

impl SlotPlace {
    /// Whether an object that has every slot before this one may have to grow its store for it.
    pub fn may_need_room(self) -> bool {
        matches!(self, SlotPlace::OutOfLine(index) if index == 1 || (index >= 4 && index.is_power_of_two()))
    }
}

impl Shape {
    /// Whether an object with this shape stays out of dictionary mode when it gets one more property.
    #[inline]
    pub(crate) fn can_share_another(&self) -> bool {
        !self.is_unique() && self.slot_count() < MAX_SHARED_PROPERTIES
    }

    #[inline(always)]
    pub fn place(&self, slot: Slot) -> SlotPlace {
        match slot.0.checked_sub(self.inline_capacity()) {
            None => SlotPlace::Inline(slot.0),
            Some(index) => SlotPlace::OutOfLine(index + 1),
        }
    }
}

impl Object {
    /// # Safety
    /// The place is that of a slot of the object's shape.
    #[inline(always)]
    pub unsafe fn read_place(self, place: SlotPlace) -> Value {
        // SAFETY: an object has room for all slots of its shape.
        unsafe {
            match place {
                SlotPlace::Inline(index) => self.inline_slots().add(index as usize).read(),
                SlotPlace::OutOfLine(index) => {
                    self.0.out_of_line.get().unwrap_unchecked().data().add(index as usize).read()
                }
            }
        }
    }

    /// # Safety
    /// The object has room for the place.
    #[inline(always)]
    pub unsafe fn write_place(self, vm: &Vm, place: SlotPlace, value: Value) {
        // SAFETY: the caller's promise.
        unsafe {
            match place {
                SlotPlace::Inline(index) => {
                    self.inline_slots().add(index as usize).write(value);
                    if value.is_cell() {
                        vm.heap.barrier(self.0);
                    }
                }
                SlotPlace::OutOfLine(index) => {
                    let store = self.0.out_of_line.get().unwrap_unchecked();
                    let slot = store.data().add(index as usize);
                    slot.write(value);
                    store.barrier(vm, slot, value);
                }
            }
        }
    }

    #[inline]
    fn checked_place(self, vm: &Vm, slot: Slot) -> SlotPlace {
        let shape = self.shape(vm);
        assert!(slot.0 < shape.slot_count());
        shape.place(slot)
    }

    /// The raw value in a slot of the object's shape.
    #[inline]
    pub fn read_slot(self, vm: &Vm, slot: Slot) -> Value {
        // SAFETY: the slot is the shape's.
        unsafe { self.read_place(self.checked_place(vm, slot)) }
    }

    /// Replaces the value in a slot. This is only for shared shapes, whose objects nothing watches.
    #[inline]
    pub fn write_slot(self, vm: &Vm, slot: Slot, value: Value) {
        // SAFETY: the slot is the shape's.
        unsafe { self.write_place(vm, self.checked_place(vm, slot), value) }
    }

    /// The out-of-line store, with room for the entry at `index`. Its length is always a power of two.
    #[inline]
    pub fn reserve_out_of_line(self, vm: &Vm, index: usize) -> Gc<ValueArray> {
        match self.0.out_of_line.get() {
            Some(store) if index < store.len() => store,
            old => {
                let kept = old.map_or(&[][..], |old| old.get_ref().as_slice());
                let store = ValueArray::new(vm, kept, (index + 1).next_power_of_two().max(4));
                self.0.out_of_line.set(Some(store));
                vm.heap.barrier(self.0);
                store
            }
        }
    }

    /// Gives a new object without in-object room the values of its shape's properties.
    #[inline]
    pub(crate) fn fill_out_of_line(self, vm: &Vm, shape: Gc<Shape>, values: &[Value]) {
        assert!(values.len() == shape.slot_count() as usize && !shape.is_unique());
        if !values.is_empty() {
            self.reserve_out_of_line(vm, values.len()).copy_from(vm, 1, values);
        }
    }

    /// Moves to a shape with one more slot, at `place`, and fills that.
    ///
    /// # Safety
    /// `shape` follows from the object's shape by adding the property at `place`.
    #[inline(always)]
    pub(crate) unsafe fn add_slot(self, vm: &Vm, shape: Gc<Shape>, place: SlotPlace, value: Value) {
        if let SlotPlace::OutOfLine(index) = place {
            self.reserve_out_of_line(vm, index as usize);
        }
        // SAFETY: an in-object place is within the capacity, and there is now room for any other.
        unsafe { self.write_place(vm, place, value) };
        self.adopt(shape);
    }

    /// The shape, once a function has made its lazy properties.
    #[inline]
    pub fn settled_shape(self, vm: &Vm) -> Gc<Shape> {
        if self.shape(vm).has(ShapeFlags::LAZY_FUNCTION) {
            self.make_function_properties(vm);
        }
        self.shape(vm)
    }

    /// Whether a named key behaves in a way that shapes do not describe.
    #[inline]
    pub fn has_special_property(self, vm: &Vm, key: PropertyKey) -> bool {
        (self.kind() == Kind::Array && key == vm.names.length) || self.exotic_for(vm, key).is_some()
    }

    /// The own property with a key that is no index. A lazy one is made now, which can change the shape.
    #[inline]
    pub fn find_named(self, vm: &Vm, key: PropertyKey) -> Option<Property> {
        let shape = self.shape(vm);
        match shape.find(key) {
            Some(property) if property.flags.contains(PropertyFlags::LAZY) => Some(self.make_member(vm, property)),
            None if shape.has(ShapeFlags::LAZY_FUNCTION) && vm.is_function_property(key) => {
                self.settled_shape(vm).find(key)
            }
            found => found,
        }
    }

    #[inline]
    pub fn own_at(self, vm: &Vm, property: Property) -> OwnProperty {
        OwnProperty { value: self.read_slot(vm, property.slot), flags: property.flags.attributes() }
    }

    /// Replaces the value of a property from `find_named`.
    #[inline]
    pub(crate) fn overwrite(self, vm: &Vm, property: Property, value: Value) {
        let shape = self.shape(vm);
        if shape.has(ShapeFlags::WATCHED) && !property.flags.contains(PropertyFlags::MUTABLE) {
            shape.note_overwrite(vm, property.key, self.read_slot(vm, property.slot), value);
        }
        self.write_slot(vm, property.slot, value);
    }

    /// Adds a property whose key is no index, and which the object is known to lack.
    pub fn add_named(self, vm: &Vm, key: PropertyKey, own: OwnProperty) {
        let shape = self.settled_shape(vm);
        let (shape, slot) =
            match shape.can_share_another().then(|| shape.try_with_property(vm, key, own.flags)).flatten() {
                Some(next) => (next, Slot(shape.slot_count())),
                None => {
                    let slot = self.add_to_dictionary(vm, key, own.flags);
                    (self.shape(vm), slot)
                }
            };
        // SAFETY: the slot is the one that was just added.
        unsafe { self.add_slot(vm, shape, shape.place(slot), own.value) };
    }

    /// Replaces the value and the attributes of a property from `find_named`.
    pub(super) fn replace_named(self, vm: &Vm, property: Property, own: OwnProperty) {
        let shape = self.shape(vm);
        if property.flags.attributes() != own.flags {
            if shape.is_unique() || shape.slot_count() > 32 {
                let shape = self.unobserved_shape(vm, ShapeFlags::OBSERVED);
                shape.invalidate_key(vm, property.key);
                shape.update_property(property.key, |entry| entry.flags = own.flags);
            } else {
                let flags_of = |other: Property| if other.key == property.key { own.flags } else { other.flags };
                self.adopt(shape.rebuilt(vm, shape.prototype, flags_of));
            }
            return self.write_slot(vm, property.slot, own.value);
        }
        self.overwrite(vm, property, own.value);
    }

    pub(super) fn remove_named(self, vm: &Vm, property: Property) {
        self.write_slot(vm, property.slot, Value::UNDEFINED);
        match self.shape(vm).without_last(property.key) {
            Some(parent) => _ = self.adopt(parent),
            None => self.remove_from_dictionary(vm, property.key),
        }
    }

    /// Sets the prototype, which is known to be allowed.
    pub fn replace_prototype(self, vm: &Vm, prototype: Option<Object>) {
        let shape = self.settled_shape(vm);
        if shape.is_unique() {
            prototype.inspect(|prototype| prototype.become_prototype(vm));
            self.renew_shape(vm, prototype).invalidate_all(vm, "the prototype of a prototype was replaced");
        } else {
            self.adopt(shape.rebuilt(vm, prototype, |property| property.flags));
        }
        let relies_on_chain = self.element_kind().is_dense() || self.kind() == Kind::Array;
        if (relies_on_chain || shape.has(ShapeFlags::ABOVE_DENSE)) && !vm.note_dense_chain(prototype) {
            vm.give_up_dense_chains();
        }
    }
}
