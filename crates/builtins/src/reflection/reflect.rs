//! `Reflect`.

use tackjs_runtime::{Arguments, Blueprint, JsResult, Member, Value, Vm};

use crate::function::require_applicable;
use crate::object::descriptor::{describe_own, to_descriptor};
use crate::object::{own_key_array, prototype_value, require_object, require_prototype};

pub(super) static NAMESPACE: Blueprint = Blueprint::object(&[
    Member::method("defineProperty", 3, define_property),
    Member::method("deleteProperty", 2, delete_property),
    Member::method("apply", 3, apply),
    Member::method("construct", 2, construct),
    Member::method("get", 2, get),
    Member::method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    Member::method("getPrototypeOf", 1, get_prototype_of),
    Member::method("has", 2, has),
    Member::method("isExtensible", 1, is_extensible),
    Member::method("ownKeys", 1, own_keys),
    Member::method("preventExtensions", 1, prevent_extensions),
    Member::method("set", 3, set),
    Member::method("setPrototypeOf", 2, set_prototype_of),
    Member::tag("Reflect"),
]);

/// The argument at `index`. If there are too few, it is the target.
fn argument_or_target(args: &Arguments<'_>, index: usize) -> Value {
    args.values.get(index).copied().unwrap_or(args.get(0))
}

/// <https://tc39.es/ecma262/#sec-reflect.apply>
fn apply(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    vm.call(require_applicable(vm, args.get(0), "Reflect.apply")?, args.get(1), &args.get(2).to_argument_list(vm)?)
}

/// <https://tc39.es/ecma262/#sec-reflect.construct>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (target, new_target) = (args.get(0), argument_or_target(args, 2));
    if let Some(other) = [target, new_target].into_iter().find(|value| value.as_constructor(vm).is_none()) {
        return Err(vm.not_constructor(other));
    }
    vm.construct(target, &args.get(1).to_argument_list(vm)?, new_target).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.defineproperty>
fn define_property(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = require_object(vm, args.get(0), "Reflect.defineProperty")?;
    target.try_define(vm, args.get(1).to_key(vm)?, &to_descriptor(vm, args.get(2))?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.deleteproperty>
fn delete_property(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = require_object(vm, args.get(0), "Reflect.deleteProperty")?;
    target.try_delete(vm, args.get(1).to_key(vm)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.get>
fn get(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_object(vm, args.get(0), "Reflect.get")?.get_for(vm, args.get(1).to_key(vm)?, argument_or_target(args, 2))
}

/// <https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    describe_own(vm, require_object(vm, args.get(0), "Reflect.getOwnPropertyDescriptor")?, args.get(1))
}

/// <https://tc39.es/ecma262/#sec-reflect.getprototypeof>
fn get_prototype_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    prototype_value(vm, require_object(vm, args.get(0), "Reflect.getPrototypeOf")?)
}

/// <https://tc39.es/ecma262/#sec-reflect.has>
fn has(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_object(vm, args.get(0), "Reflect.has")?.has_property(vm, args.get(1).to_key(vm)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.isextensible>
fn is_extensible(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_object(vm, args.get(0), "Reflect.isExtensible")?.is_extensible(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.ownkeys>
fn own_keys(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    own_key_array(vm, require_object(vm, args.get(0), "Reflect.ownKeys")?, |_| true)
}

/// <https://tc39.es/ecma262/#sec-reflect.preventextensions>
fn prevent_extensions(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_object(vm, args.get(0), "Reflect.preventExtensions")?.try_prevent_extensions(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.set>
fn set(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = require_object(vm, args.get(0), "Reflect.set")?;
    target.try_set(vm, args.get(1).to_key(vm)?, args.get(2), argument_or_target(args, 3)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.setprototypeof>
fn set_prototype_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = require_object(vm, args.get(0), "Reflect.setPrototypeOf")?;
    target.try_set_prototype(vm, require_prototype(vm, args.get(1))?).map(Value::from)
}
