//! Variables that are the properties of an object.

use crate::{JsResult, Object, PropertyKey, Value, Vm};

pub(super) fn has_binding(vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
    if !object.has_property(vm, key)? {
        return Ok(false);
    }
    match object.get(vm, vm.symbols.unscopables)?.as_object() {
        Some(unscopables) => Ok(!unscopables.get(vm, key)?.is_truthy()),
        None => Ok(true),
    }
}

/// Whether a property that a lookup has found is still there. In strict code it must be.
fn still_exists(vm: &Vm, object: Object, key: PropertyKey, strict: bool) -> JsResult<bool> {
    let exists = object.has_property(vm, key)?;
    if strict && !exists { Err(vm.not_defined(key)) } else { Ok(exists) }
}

pub(super) fn get_binding(vm: &Vm, object: Object, key: PropertyKey, strict: bool) -> JsResult<Value> {
    if still_exists(vm, object, key, strict)? { object.get(vm, key) } else { Ok(Value::UNDEFINED) }
}

pub(super) fn set_binding(vm: &Vm, object: Object, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
    still_exists(vm, object, key, strict)?;
    Value::from(object).assign(vm, key, value, strict)
}
