//! The internal methods of any object, and the abstract operations on top of them.

use super::{Exotic, Object, OwnProperty, PropertyDescriptor};
use crate::gc::Kind;
use crate::shape::{PropertyFlags, Restriction};
use crate::{JsResult, PropertyKey, Thrown, Value, Vm};

/// How much of an object is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegrityLevel {
    Sealed,
    Frozen,
}

/// Where a walk up the prototype chain ended.
enum Search {
    Found(Object, OwnProperty),
    Exotic(Object, &'static dyn Exotic),
    Missing,
}

impl Object {
    #[inline(always)]
    pub(crate) fn exotic_class(self, vm: &Vm) -> Option<&'static dyn Exotic> {
        if matches!(self.kind(), Kind::Instance | Kind::CallableInstance) { self.class(vm).exotic } else { None }
    }

    #[inline(always)]
    pub(crate) fn exotic_for(self, vm: &Vm, key: PropertyKey) -> Option<&'static dyn Exotic> {
        self.exotic_class(vm).filter(|exotic| !key.is_private() && exotic.intercepts(vm, key))
    }

    /// Runs the exotic method if there is one, and otherwise the ordinary one.
    #[inline(always)]
    fn dispatch<T>(
        vm: &Vm,
        class: Option<&'static dyn Exotic>,
        exotic: impl FnOnce(&dyn Exotic) -> JsResult<T>,
        ordinary: impl FnOnce() -> JsResult<T>,
    ) -> JsResult<T> {
        match class {
            Some(class) => vm.check_stack().and_then(|()| exotic(class)),
            None => ordinary(),
        }
    }

    #[inline]
    fn search(self, vm: &Vm, key: PropertyKey) -> JsResult<Search> {
        let mut next = Some(self);
        while let Some(object) = next {
            if let Some(exotic) = object.exotic_for(vm, key) {
                return vm.check_stack().map(|()| Search::Exotic(object, exotic));
            }
            if let Some(own) = object.ordinary_get_own_property(vm, key) {
                return Ok(Search::Found(object, own));
            }
            next = object.shape(vm).prototype;
        }
        Ok(Search::Missing)
    }

    #[inline]
    pub fn get_own_property(self, vm: &Vm, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        let ordinary = || Ok(self.ordinary_get_own_property(vm, key));
        Object::dispatch(vm, self.exotic_for(vm, key), |exotic| exotic.get_own_property(vm, self, key), ordinary)
    }

    #[inline]
    pub fn has_own_property(self, vm: &Vm, key: PropertyKey) -> JsResult<bool> {
        Ok(self.get_own_property(vm, key)?.is_some())
    }

    pub fn has_property(self, vm: &Vm, key: PropertyKey) -> JsResult<bool> {
        match self.search(vm, key)? {
            Search::Found(..) => Ok(true),
            Search::Exotic(object, exotic) => exotic.has_property(vm, object, key),
            Search::Missing => Ok(false),
        }
    }

    #[inline]
    pub fn get(self, vm: &Vm, key: PropertyKey) -> JsResult<Value> {
        self.get_for(vm, key, self.into())
    }

    /// \[\[Get\]\], which gives `receiver` to a getter.
    pub fn get_for(self, vm: &Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match self.search(vm, key)? {
            Search::Found(_, own) => own.read(vm, receiver),
            Search::Exotic(object, exotic) => exotic.get(vm, object, key, receiver),
            Search::Missing => Ok(Value::UNDEFINED),
        }
    }

    #[inline]
    pub fn get_index(self, vm: &Vm, index: u64) -> JsResult<Value> {
        match u32::try_from(index).ok().and_then(|index| self.fast_element(index)) {
            Some(value) => Ok(value),
            None => self.get(vm, PropertyKey::from_u64(vm, index)),
        }
    }

    /// LengthOfArrayLike.
    #[inline]
    pub fn length(self, vm: &Vm) -> JsResult<u64> {
        match self.as_array() {
            Some(array) => Ok(array.length().into()),
            None => self.get(vm, vm.names.length)?.to_length(vm),
        }
    }

    /// \[\[Set\]\].
    pub fn try_set(self, vm: &Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let is_receiver = receiver == self.into();
        match self.search(vm, key)? {
            Search::Exotic(object, exotic) => exotic.set(vm, object, key, value, receiver),
            Search::Found(holder, own) if is_receiver && holder == self && own.is_writable() => {
                match self.as_array().filter(|_| key == vm.names.length) {
                    Some(array) => {
                        array.define_length(vm, &PropertyDescriptor { value: Some(value), ..Default::default() })
                    }
                    None => self.put_own(vm, key, OwnProperty { value, ..own }).map(|()| true),
                }
            }
            Search::Missing if is_receiver && key.as_index().is_none() && self.ordinary_is_extensible(vm) => {
                self.add_named(vm, key, OwnProperty::data(value, PropertyFlags::DATA));
                Ok(true)
            }
            Search::Found(_, own) => set_through(vm, Some(own), key, value, receiver),
            Search::Missing => set_through(vm, None, key, value, receiver),
        }
    }

    /// Assigns as strict code does.
    #[inline]
    pub fn set(self, vm: &Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        if self.try_set(vm, key, value, self.into())? { Ok(()) } else { Err(self.refused_assignment(vm, key)) }
    }

    #[inline]
    pub fn set_index(self, vm: &Vm, index: u64, value: Value) -> JsResult<()> {
        if u32::try_from(index).is_ok_and(|index| self.try_set_fast_element(vm, index, value)) {
            return Ok(());
        }
        self.set(vm, PropertyKey::from_u64(vm, index), value)
    }

    #[cold]
    pub(crate) fn refused_assignment(self, vm: &Vm, key: PropertyKey) -> Thrown {
        let (name, object) = (key.describe(vm), vm.describe(self.into()));
        vm.type_error(match self.search(vm, key) {
            Ok(Search::Found(_, own)) if own.accessor().is_some() => {
                format!("Cannot set property {name} of {object} which has only a getter")
            }
            Ok(Search::Found(_, own)) if !own.is_writable() => {
                format!("Cannot assign to read only property '{name}' of object '{object}'")
            }
            Ok(Search::Missing) => format!("Cannot add property {name}, object is not extensible"),
            _ => format!("Cannot assign to property '{name}' of {object}"),
        })
    }

    /// \[\[DefineOwnProperty\]\].
    #[inline]
    pub fn try_define(self, vm: &Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let ordinary = || self.ordinary_define(vm, key, descriptor);
        Object::dispatch(vm, self.exotic_for(vm, key), |exotic| exotic.define(vm, self, key, descriptor), ordinary)
    }

    /// DefinePropertyOrThrow.
    pub fn define(self, vm: &Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<()> {
        if self.try_define(vm, key, descriptor)? {
            return Ok(());
        }
        let name = key.describe(vm);
        let is_missing = self.exotic_for(vm, key).is_none() && self.ordinary_get_own_property(vm, key).is_none();
        Err(vm.type_error(match is_missing {
            true => format!("Cannot define property {name}, object is not extensible"),
            false => format!("Cannot redefine property: {name}"),
        }))
    }

    /// CreateDataPropertyOrThrow.
    #[inline]
    pub fn create_data_property(self, vm: &Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        match (self.as_writable_array(), key.as_index()) {
            (Some(array), Some(index)) if index <= array.length() => array.put(vm, index, value),
            (None, None)
                if self.kind() == Kind::Object
                    && self.ordinary_is_extensible(vm)
                    && self.shape(vm).find(key).is_none() =>
            {
                self.add_named(vm, key, OwnProperty::data(value, PropertyFlags::DATA));
                Ok(())
            }
            _ => self.define(vm, key, &PropertyDescriptor::data(value, PropertyFlags::DATA)),
        }
    }

    /// \[\[Delete\]\].
    pub fn try_delete(self, vm: &Vm, key: PropertyKey) -> JsResult<bool> {
        let ordinary = || Ok(self.ordinary_delete(vm, key));
        Object::dispatch(vm, self.exotic_for(vm, key), |exotic| exotic.delete(vm, self, key), ordinary)
    }

    /// DeletePropertyOrThrow.
    pub fn delete(self, vm: &Vm, key: PropertyKey) -> JsResult<()> {
        if self.try_delete(vm, key)? {
            return Ok(());
        }
        Err(vm.type_error(format!("Cannot delete property '{}' of {}", key.describe(vm), vm.describe(self.into()))))
    }

    pub fn own_keys(self, vm: &Vm) -> JsResult<super::KeyList> {
        Object::dispatch(
            vm,
            self.exotic_class(vm),
            |exotic| exotic.own_keys(vm, self),
            || Ok(self.ordinary_own_keys(vm)),
        )
    }

    #[inline]
    pub fn get_prototype(self, vm: &Vm) -> JsResult<Option<Object>> {
        let ordinary = || Ok(self.shape(vm).prototype);
        Object::dispatch(vm, self.exotic_class(vm), |exotic| exotic.get_prototype(vm, self), ordinary)
    }

    /// \[\[SetPrototypeOf\]\].
    pub fn try_set_prototype(self, vm: &Vm, prototype: Option<Object>) -> JsResult<bool> {
        let ordinary = || Ok(self.ordinary_set_prototype(vm, prototype));
        Object::dispatch(vm, self.exotic_class(vm), |exotic| exotic.set_prototype(vm, self, prototype), ordinary)
    }

    pub fn is_extensible(self, vm: &Vm) -> JsResult<bool> {
        let ordinary = || Ok(self.ordinary_is_extensible(vm));
        Object::dispatch(vm, self.exotic_class(vm), |exotic| exotic.is_extensible(vm, self), ordinary)
    }

    /// \[\[PreventExtensions\]\].
    pub fn try_prevent_extensions(self, vm: &Vm) -> JsResult<bool> {
        let ordinary = || {
            self.ordinary_prevent_extensions(vm);
            Ok(true)
        };
        Object::dispatch(vm, self.exotic_class(vm), |exotic| exotic.prevent_extensions(vm, self), ordinary)
    }

    /// IsArray.
    #[inline]
    pub fn is_array(self, vm: &Vm) -> JsResult<bool> {
        let ordinary = || Ok(self.kind() == Kind::Array);
        Object::dispatch(vm, self.exotic_class(vm), |exotic| exotic.is_array(vm, self), ordinary)
    }

    /// SetIntegrityLevel.
    pub fn set_integrity_level(self, vm: &Vm, level: IntegrityLevel) -> JsResult<bool> {
        let frozen = level == IntegrityLevel::Frozen;
        if self.exotic_class(vm).is_none() {
            self.restrict(vm, if frozen { Restriction::Freeze } else { Restriction::Seal });
            return Ok(true);
        }
        if !self.try_prevent_extensions(vm)? {
            return Ok(false);
        }
        for key in self.own_keys(vm)?.iter() {
            let mut descriptor = PropertyDescriptor { configurable: Some(false), ..Default::default() };
            if frozen {
                let Some(own) = self.get_own_property(vm, key)? else { continue };
                descriptor.writable = own.accessor().is_none().then_some(false);
            }
            self.define(vm, key, &descriptor)?;
        }
        Ok(true)
    }
}

/// The end of OrdinarySet, once the chain has given `found` or nothing.
pub fn set_through(
    vm: &Vm,
    found: Option<OwnProperty>,
    key: PropertyKey,
    value: Value,
    receiver: Value,
) -> JsResult<bool> {
    if let Some(accessor) = found.and_then(OwnProperty::accessor) {
        return Ok(!accessor.setter.is_undefined() && vm.call(accessor.setter, receiver, &[value]).map(|_| true)?);
    }
    let Some(receiver) = receiver.as_object().filter(|_| found.is_none_or(OwnProperty::is_writable)) else {
        return Ok(false);
    };
    match receiver.get_own_property(vm, key)? {
        Some(own) if !own.is_writable() => Ok(false),
        Some(_) => receiver.try_define(vm, key, &PropertyDescriptor { value: Some(value), ..Default::default() }),
        None => receiver.try_define(vm, key, &PropertyDescriptor::data(value, PropertyFlags::DATA)),
    }
}
