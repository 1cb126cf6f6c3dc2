//! `Boolean` and its prototype.

use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, Object, Value, Vm};

pub(super) static CONSTRUCTOR: Blueprint =
    Blueprint::constructor("Boolean", 1, construct, Some(Intrinsic::BooleanPrototype), &[]);

pub(super) static PROTOTYPE: Blueprint = Blueprint::custom(
    |vm| Object::wrapping(vm, Value::FALSE, vm.intrinsic(Intrinsic::ObjectPrototype)),
    &[
        Member::intrinsic("constructor", Intrinsic::Boolean),
        Member::method("toString", 0, to_string),
        Member::method("valueOf", 0, value_of),
    ],
);

/// <https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let value = args.get(0).is_truthy().into();
    if args.new_target.is_none() {
        return Ok(value);
    }
    Ok(Object::wrapping(vm, value, vm.prototype_for(args.new_target, Intrinsic::BooleanPrototype)?).into())
}

fn this_boolean(vm: &Vm, this: Value, method: &str) -> JsResult<bool> {
    let primitive = this.as_object().and_then(|object| object.wrapped_value(vm)).unwrap_or(this);
    let mismatch = || vm.type_error(format!("Boolean.prototype.{method} requires that 'this' be a Boolean"));
    primitive.as_boolean().ok_or_else(mismatch)
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.tostring>
fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(if this_boolean(vm, args.this, "toString")? { vm.names.true_ } else { vm.names.false_ }.to_value(vm))
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.valueof>
fn value_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(this_boolean(vm, args.this, "valueOf")?.into())
}
