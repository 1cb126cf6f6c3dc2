//! The internal methods of a proxy. Each asks the handler, then checks the answer against the target.
//!
//! <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots>

use rustc_hash::FxHashSet;
use tackjs_runtime::{
    Array, Exotic, JsResult, KeyList, Object, OwnProperty, PropertyDescriptor, PropertyKey, Realm, Thrown, Value, Vm,
};

use super::proxy::ProxyData;
use crate::object::descriptor::{from_descriptor, to_descriptor};

fn target_and_handler(vm: &Vm, proxy: Object, operation: impl FnOnce() -> String) -> JsResult<(Object, Object)> {
    let parts = proxy.instance::<ProxyData>(vm).and_then(|proxy| proxy.target_and_handler.get());
    parts.ok_or_else(|| vm.type_error(format!("Cannot perform '{}' on a proxy that has been revoked", operation())))
}

/// A function of a handler.
#[derive(Clone, Copy)]
struct Trap<'vm> {
    vm: &'vm Vm,
    name: PropertyKey,
    handler: Object,
    function: Value,
}

impl<'vm> Trap<'vm> {
    /// The proxy's target, and its trap of this name if it has one.
    #[inline]
    fn find(vm: &'vm Vm, proxy: Object, name: PropertyKey) -> JsResult<(Object, Option<Trap<'vm>>)> {
        // Proxies that are each other's targets and handlers can take exponential time without calling a function.
        vm.poll()?;
        let (target, handler) = target_and_handler(vm, proxy, || name.describe(vm))?;
        let function = Value::from(handler).get_method(vm, name)?;
        Ok((target, function.map(|function| Trap { vm, name, handler, function })))
    }

    #[inline]
    fn call(self, arguments: &[Value]) -> JsResult<Value> {
        self.vm.call(self.function, self.handler.into(), arguments)
    }

    /// The error for an answer that the target contradicts.
    #[cold]
    fn violation(self, problem: &str) -> Thrown {
        self.vm.type_error(format!("'{}' on proxy: {problem}", self.name.describe(self.vm)))
    }

    /// Like `violation`, where `problem` has `%` for the key.
    #[cold]
    fn violation_at(self, key: PropertyKey, problem: &str) -> Thrown {
        self.violation(&problem.replace('%', &format!("'{}'", key.describe(self.vm))))
    }

    /// Checks an answer which says that the key is not there, when the target has `own` for it.
    fn check_absence(self, target: Object, key: PropertyKey, own: Option<OwnProperty>, answer: &str) -> JsResult<()> {
        let reason = match own {
            Some(own) if !own.is_configurable() => "which is non-configurable in the proxy target",
            Some(_) if !target.is_extensible(self.vm)? => "which exists in the non-extensible proxy target",
            _ => return Ok(()),
        };
        Err(self.violation_at(key, &format!("trap returned {answer} for property % {reason}")))
    }

    /// The keys in the result of `ownKeys`, in order and as a set.
    fn read_keys(self, result: Value) -> JsResult<(KeyList, FxHashSet<PropertyKey>)> {
        let vm = self.vm;
        let list = result.as_object().ok_or_else(|| vm.type_error("CreateListFromArrayLike called on non-object"))?;
        let length = list.length(vm)?;
        if length > Array::MAX_DENSE_LEN.into() {
            return Err(vm.range_error("Invalid array length"));
        }
        let mut keys = KeyList::default();
        for index in 0..length {
            vm.poll()?;
            let item = list.get_index(vm, index)?;
            if !item.is_string() && item.as_symbol().is_none() {
                return Err(vm.type_error(format!("{} is not a valid property name", vm.describe(item))));
            }
            keys.push(vm, item.to_key(vm)?);
        }
        let mut set = FxHashSet::default();
        if let Some(key) = keys.iter().find(|&key| !set.insert(key)) {
            return Err(self.violation_at(key, "trap returned duplicate entries for %"));
        }
        Ok((keys, set))
    }
}

/// The target's own property, if it is not configurable.
#[inline]
fn fixed_property(vm: &Vm, target: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
    Ok(target.get_own_property(vm, key)?.filter(|own| !own.is_configurable()))
}

/// Whether a property that is not configurable is read-only data with another value.
#[inline]
fn contradicts(vm: &Vm, fixed: OwnProperty, value: Value) -> bool {
    fixed.accessor().is_none() && !fixed.is_writable() && !fixed.value.same_value(vm, value)
}

pub(super) struct Traps;

impl Exotic for Traps {
    fn intercepts(&self, _: &Vm, _: PropertyKey) -> bool {
        true
    }

    fn get_own_property(&self, vm: &Vm, proxy: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.get_own_property_descriptor)?;
        let Some(trap) = trap else { return target.get_own_property(vm, key) };
        let result = trap.call(&[target.into(), key.to_value(vm)])?;
        if !result.is_object() && !result.is_undefined() {
            return Err(trap.violation_at(key, "trap returned neither object nor undefined for property %"));
        }
        let actual = target.get_own_property(vm, key)?;
        if result.is_undefined() {
            return trap.check_absence(target, key, actual, "undefined").map(|()| None);
        }
        let is_extensible = target.is_extensible(vm)?;
        let claimed = to_descriptor(vm, result)?.apply_to(vm, None, true);
        let claimed =
            claimed.filter(|&own| PropertyDescriptor::from(own).apply_to(vm, actual, is_extensible).is_some());
        let problem = match (claimed, actual.filter(|own| !own.is_configurable())) {
            (None, _) => {
                "trap returned descriptor for property % that is incompatible with the existing property in the proxy \
                 target"
            }
            (Some(claimed), None) if !claimed.is_configurable() => {
                "trap reported non-configurability for property % which is either non-existent or configurable in the \
                 proxy target"
            }
            (Some(claimed), Some(fixed)) if fixed.is_writable() && !claimed.is_writable() => {
                "trap reported non-configurable and non-writable for property % which is writable in the proxy target"
            }
            _ => return Ok(claimed),
        };
        Err(trap.violation_at(key, problem))
    }

    fn define(&self, vm: &Vm, proxy: Object, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.define_property)?;
        let Some(trap) = trap else { return target.try_define(vm, key, descriptor) };
        if !trap.call(&[target.into(), key.to_value(vm), from_descriptor(vm, descriptor)?])?.is_truthy() {
            return Ok(false);
        }
        let (actual, is_extensible) = (target.get_own_property(vm, key)?, target.is_extensible(vm)?);
        let problem = match actual.filter(|own| !own.is_configurable()) {
            _ if actual.is_none() && !is_extensible => {
                "trap returned truish for adding property % to the non-extensible proxy target"
            }
            _ if descriptor.apply_to(vm, actual, is_extensible).is_none() => {
                "trap returned truish for adding property % that is incompatible with the existing property in the \
                 proxy target"
            }
            None if descriptor.configurable == Some(false) => {
                "trap returned truish for defining non-configurable property % which is either non-existent or \
                 configurable in the proxy target"
            }
            Some(fixed) if fixed.is_writable() && descriptor.writable == Some(false) => {
                "trap returned truish for making non-configurable property % read-only, but it is writable in the \
                 proxy target"
            }
            _ => return Ok(true),
        };
        Err(trap.violation_at(key, problem))
    }

    fn has_property(&self, vm: &Vm, proxy: Object, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.has)?;
        let Some(trap) = trap else { return target.has_property(vm, key) };
        let has = trap.call(&[target.into(), key.to_value(vm)])?.is_truthy();
        if !has {
            trap.check_absence(target, key, target.get_own_property(vm, key)?, "falsish")?;
        }
        Ok(has)
    }

    fn get(&self, vm: &Vm, proxy: Object, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.get)?;
        let Some(trap) = trap else { return target.get_for(vm, key, receiver) };
        let value = trap.call(&[target.into(), key.to_value(vm), receiver])?;
        let problem = match fixed_property(vm, target, key)? {
            Some(fixed) if contradicts(vm, fixed, value) => {
                "property % is a read-only and non-configurable data property on the proxy target but the proxy did \
                 not return its actual value"
            }
            Some(fixed) if fixed.accessor().is_some_and(|pair| pair.getter.is_undefined()) && !value.is_undefined() => {
                "property % is a non-configurable accessor property on the proxy target and does not have a getter \
                 function, but the trap did not return 'undefined'"
            }
            _ => return Ok(value),
        };
        Err(trap.violation_at(key, problem))
    }

    fn set(&self, vm: &Vm, proxy: Object, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.set)?;
        let Some(trap) = trap else { return target.try_set(vm, key, value, receiver) };
        if !trap.call(&[target.into(), key.to_value(vm), value, receiver])?.is_truthy() {
            return Ok(false);
        }
        let problem = match fixed_property(vm, target, key)? {
            Some(fixed) if contradicts(vm, fixed, value) => {
                "trap returned truish for property % which exists in the proxy target as a non-configurable and \
                 non-writable data property with a different value"
            }
            Some(fixed) if fixed.accessor().is_some_and(|pair| pair.setter.is_undefined()) => {
                "trap returned truish for property % which exists in the proxy target as a non-configurable accessor \
                 property without a setter"
            }
            _ => return Ok(true),
        };
        Err(trap.violation_at(key, problem))
    }

    fn delete(&self, vm: &Vm, proxy: Object, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.delete_property)?;
        let Some(trap) = trap else { return target.try_delete(vm, key) };
        let is_deleted = trap.call(&[target.into(), key.to_value(vm)])?.is_truthy();
        if is_deleted {
            trap.check_absence(target, key, target.get_own_property(vm, key)?, "truish")?;
        }
        Ok(is_deleted)
    }

    fn own_keys(&self, vm: &Vm, proxy: Object) -> JsResult<KeyList> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.own_keys)?;
        let Some(trap) = trap else { return target.own_keys(vm) };
        let (keys, listed) = trap.read_keys(trap.call(&[target.into()])?)?;
        let is_extensible = target.is_extensible(vm)?;
        let actual = target.own_keys(vm)?;
        // All of the target's properties are looked at before a missing one is reported.
        let mut missing = None;
        for key in actual.iter() {
            vm.poll()?;
            if (fixed_property(vm, target, key)?.is_some() || !is_extensible) && !listed.contains(&key) {
                missing = missing.or(Some(key));
            }
        }
        match missing {
            Some(key) => Err(trap.violation_at(key, "trap result did not include %")),
            None if !is_extensible && keys.len() != actual.len() => {
                Err(trap.violation("trap returned extra keys but proxy target is non-extensible"))
            }
            None => Ok(keys),
        }
    }

    fn overrides_prototype(&self) -> bool {
        true
    }

    fn get_prototype(&self, vm: &Vm, proxy: Object) -> JsResult<Option<Object>> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.get_prototype_of)?;
        let Some(trap) = trap else { return target.get_prototype(vm) };
        let result = trap.call(&[target.into()])?;
        if !result.is_object() && !result.is_null() {
            return Err(trap.violation("trap returned neither object nor null"));
        }
        if !target.is_extensible(vm)? && target.get_prototype(vm)? != result.as_object() {
            return Err(
                trap.violation("proxy target is non-extensible but the trap did not return its actual prototype")
            );
        }
        Ok(result.as_object())
    }

    fn set_prototype(&self, vm: &Vm, proxy: Object, prototype: Option<Object>) -> JsResult<bool> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.set_prototype_of)?;
        let Some(trap) = trap else { return target.try_set_prototype(vm, prototype) };
        let is_set = trap.call(&[target.into(), prototype.map_or(Value::NULL, Value::from)])?.is_truthy();
        if is_set && !target.is_extensible(vm)? && target.get_prototype(vm)? != prototype {
            let problem = "trap returned truish for setting a new prototype on the non-extensible proxy target";
            return Err(trap.violation(problem));
        }
        Ok(is_set)
    }

    fn is_extensible(&self, vm: &Vm, proxy: Object) -> JsResult<bool> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.is_extensible)?;
        let Some(trap) = trap else { return target.is_extensible(vm) };
        let is_extensible = trap.call(&[target.into()])?.is_truthy();
        if is_extensible != target.is_extensible(vm)? {
            return Err(trap.violation("trap result does not reflect extensibility of proxy target"));
        }
        Ok(is_extensible)
    }

    fn prevent_extensions(&self, vm: &Vm, proxy: Object) -> JsResult<bool> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.prevent_extensions)?;
        let Some(trap) = trap else { return target.try_prevent_extensions(vm) };
        let is_prevented = trap.call(&[target.into()])?.is_truthy();
        if is_prevented && target.is_extensible(vm)? {
            return Err(trap.violation("trap returned truish but the proxy target is extensible"));
        }
        Ok(is_prevented)
    }

    fn is_array(&self, vm: &Vm, proxy: Object) -> JsResult<bool> {
        target_and_handler(vm, proxy, || "IsArray".into())?.0.is_array(vm)
    }

    fn call(&self, vm: &Vm, proxy: Object, this: Value, arguments: &[Value]) -> JsResult<Value> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.apply)?;
        let Some(trap) = trap else { return vm.call(target.into(), this, arguments) };
        trap.call(&[target.into(), this, Array::new(vm, arguments).object().into()])
    }

    fn is_constructor(&self, vm: &Vm, proxy: Object) -> bool {
        proxy.instance::<ProxyData>(vm).is_some_and(|proxy| proxy.is_constructor)
    }

    fn construct(&self, vm: &Vm, proxy: Object, arguments: &[Value], new_target: Object) -> JsResult<Object> {
        let (target, trap) = Trap::find(vm, proxy, vm.names.construct)?;
        let Some(trap) = trap else { return vm.construct(target.into(), arguments, new_target.into()) };
        let result = trap.call(&[target.into(), Array::new(vm, arguments).object().into(), new_target.into()])?;
        result.as_object().ok_or_else(|| vm.type_error("proxy [[Construct]] must return an object"))
    }

    fn function_realm(&self, vm: &Vm, proxy: Object) -> JsResult<Realm> {
        target_and_handler(vm, proxy, || "GetFunctionRealm".into())?.0.function_realm(vm)
    }
}
