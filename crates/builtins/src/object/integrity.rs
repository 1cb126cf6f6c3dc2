//! The functions of `Object` that fix an object's properties, or ask whether they are fixed.

use tackjs_runtime::{Arguments, IntegrityLevel, JsResult, Object, Thrown, Value, Vm};

#[cold]
fn refusal(vm: &Vm, object: Object, action: &str) -> Thrown {
    if crate::reflection::is_proxy(vm, object) {
        vm.type_error("'preventExtensions' on proxy: trap returned falsish")
    } else {
        vm.type_error(format!("Cannot {action} {}", vm.describe(object.into())))
    }
}

fn set_level(vm: &Vm, value: Value, level: IntegrityLevel, action: &str) -> JsResult<Value> {
    match value.as_object() {
        Some(object) if !object.set_integrity_level(vm, level)? => Err(refusal(vm, object, action)),
        _ => Ok(value),
    }
}

/// TestIntegrityLevel. A primitive has every level.
fn has_level(vm: &Vm, value: Value, level: IntegrityLevel) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(true) };
    if object.is_extensible(vm)? {
        return Ok(false);
    }
    for key in object.own_keys(vm)?.iter() {
        vm.poll()?;
        let own = object.get_own_property(vm, key)?;
        if own.is_some_and(|own| own.is_configurable() || (level == IntegrityLevel::Frozen && own.is_writable())) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// <https://tc39.es/ecma262/#sec-object.freeze>
pub(super) fn freeze(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    set_level(vm, args.get(0), IntegrityLevel::Frozen, "freeze")
}

/// <https://tc39.es/ecma262/#sec-object.isextensible>
pub(super) fn is_extensible(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    args.get(0).as_object().map_or(Ok(false), |object| object.is_extensible(vm)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.isfrozen>
pub(super) fn is_frozen(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    has_level(vm, args.get(0), IntegrityLevel::Frozen).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.issealed>
pub(super) fn is_sealed(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    has_level(vm, args.get(0), IntegrityLevel::Sealed).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.preventextensions>
pub(super) fn prevent_extensions(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    match args.get(0).as_object() {
        Some(object) if !object.try_prevent_extensions(vm)? => Err(refusal(vm, object, "prevent extensions of")),
        _ => Ok(args.get(0)),
    }
}

/// <https://tc39.es/ecma262/#sec-object.seal>
pub(super) fn seal(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    set_level(vm, args.get(0), IntegrityLevel::Sealed, "seal")
}
