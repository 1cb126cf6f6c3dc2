//! The ordinary internal methods that touch only the object itself.

use super::{Object, OwnProperty, PropertyDescriptor};
use crate::shape::{PropertyFlags, Restriction, ShapeFlags};
use crate::{JsResult, PropertyKey, Value, Vm};

impl Object {
    #[inline]
    pub fn ordinary_get_own_property(self, vm: &Vm, key: PropertyKey) -> Option<OwnProperty> {
        if let Some(index) = key.as_index() {
            return self.own_element(index);
        }
        match self.as_array() {
            Some(array) if key == vm.names.length => Some(array.length_property(vm)),
            _ => self.find_named(vm, key).map(|property| self.own_at(vm, property)),
        }
    }

    /// OrdinaryDefineOwnProperty, with the rules for arrays.
    pub fn ordinary_define(self, vm: &Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let array = self.as_array();
        if let Some(array) = array.filter(|_| key == vm.names.length) {
            return array.define_length(vm, descriptor);
        }
        let grows_fixed_array = array
            .zip(key.as_index())
            .is_some_and(|(array, index)| index >= array.length() && self.shape(vm).has(ShapeFlags::FIXED_LENGTH));
        let current = self.ordinary_get_own_property(vm, key);
        match descriptor.apply_to(vm, current, self.ordinary_is_extensible(vm) && !grows_fixed_array) {
            Some(own) if Some(own) == current => Ok(true),
            Some(own) => self.put_own(vm, key, own).map(|()| true),
            None => Ok(false),
        }
    }

    /// Adds or replaces an own property without any check. The key is not an array's `length`.
    pub fn put_own(self, vm: &Vm, key: PropertyKey, own: OwnProperty) -> JsResult<()> {
        match key.as_index() {
            Some(index) => return self.put_element(vm, index, own),
            None => self.put_named(vm, key, own),
        }
        Ok(())
    }

    /// `put_own` for a key that is no index.
    pub fn put_named(self, vm: &Vm, key: PropertyKey, own: OwnProperty) {
        match self.find_named(vm, key) {
            Some(property) => self.replace_named(vm, property, own),
            None => self.add_named(vm, key, own),
        }
    }

    /// `put_named` for a data property, to fill an object that no script has seen.
    pub fn put(self, vm: &Vm, key: PropertyKey, value: impl Into<Value>, flags: PropertyFlags) {
        self.put_named(vm, key, OwnProperty::data(value.into(), flags));
    }

    pub fn ordinary_delete(self, vm: &Vm, key: PropertyKey) -> bool {
        let Some(own) = self.ordinary_get_own_property(vm, key) else { return true };
        if own.is_configurable() {
            match key.as_index() {
                Some(index) => self.remove_element(vm, index),
                None => self.find_named(vm, key).into_iter().for_each(|property| self.remove_named(vm, property)),
            }
        }
        own.is_configurable()
    }

    #[inline]
    pub fn ordinary_is_extensible(self, vm: &Vm) -> bool {
        !self.shape(vm).has(ShapeFlags::NOT_EXTENSIBLE)
    }

    pub fn ordinary_prevent_extensions(self, vm: &Vm) {
        self.restrict(vm, Restriction::PreventExtensions);
    }

    pub(super) fn restrict(self, vm: &Vm, restriction: Restriction) {
        self.restrict_elements(vm, restriction);
        self.restrict_shape(vm, restriction);
    }

    pub fn ordinary_set_prototype(self, vm: &Vm, prototype: Option<Object>) -> bool {
        let shape = self.shape(vm);
        if prototype == shape.prototype {
            return true;
        }
        // A proxy's shape has no prototype, so the search for a cycle ends there.
        let mut chain = std::iter::successors(prototype, |object| object.shape(vm).prototype);
        let may_cycle = shape.has(ShapeFlags::PROTOTYPE) || prototype == Some(self);
        if shape.has(ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_PROTOTYPE)
            || (may_cycle && chain.any(|o| o == self))
        {
            return false;
        }
        self.replace_prototype(vm, prototype);
        true
    }
}
