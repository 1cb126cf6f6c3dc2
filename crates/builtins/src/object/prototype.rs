//! `Object.prototype`.

use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, PropertyDescriptor, Value, Vm};

use super::{prototype_value, require_coercible, set_prototype};

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::Object),
    Member::method("__defineGetter__", 2, |vm, args| define_accessor(vm, args, Half::Getter)),
    Member::method("__defineSetter__", 2, |vm, args| define_accessor(vm, args, Half::Setter)),
    Member::method("hasOwnProperty", 1, has_own_property),
    Member::method("__lookupGetter__", 1, |vm, args| lookup_accessor(vm, args, Half::Getter)),
    Member::method("__lookupSetter__", 1, |vm, args| lookup_accessor(vm, args, Half::Setter)),
    Member::method("isPrototypeOf", 1, is_prototype_of),
    Member::method("propertyIsEnumerable", 1, property_is_enumerable),
    Member::intrinsic("toString", Intrinsic::ObjectToString),
    Member::method("valueOf", 0, value_of),
    Member::accessor("__proto__", Some(get_proto), Some(set_proto)),
    Member::method("toLocaleString", 0, to_locale_string),
]);

/// One of the two functions of an accessor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Half {
    Getter,
    Setter,
}

/// <https://tc39.es/ecma262/#sec-object.prototype.hasownproperty>
fn has_own_property(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let key = args.get(0).to_key(vm)?;
    Ok(args.this.to_object(vm)?.has_own_property(vm, key)?.into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.isprototypeof>
fn is_prototype_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let value = args.get(0);
    Ok((value.is_object() && value.inherits_from(vm, args.this.to_object(vm)?)?).into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable>
fn property_is_enumerable(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let key = args.get(0).to_key(vm)?;
    Ok(args.this.to_object(vm)?.get_own_property(vm, key)?.is_some_and(|own| own.is_enumerable()).into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tolocalestring>
fn to_locale_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_coercible(vm, args.this, "Object.prototype.toLocaleString")?.invoke(vm, vm.names.to_string, &[])
}

/// <https://tc39.es/ecma262/#sec-object.prototype.valueof>
fn value_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    args.this.to_object(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-get-object.prototype.__proto__>
fn get_proto(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    prototype_value(vm, args.this.to_object(vm)?)
}

/// <https://tc39.es/ecma262/#sec-set-object.prototype.__proto__>
fn set_proto(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (this, prototype) = (require_coercible(vm, args.this, "set Object.prototype.__proto__")?, args.get(0));
    if let Some(object) = this.as_object().filter(|_| prototype.is_object() || prototype.is_null()) {
        set_prototype(vm, object, prototype.as_object())?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__>
fn define_accessor(vm: &Vm, args: &Arguments<'_>, half: Half) -> JsResult<Value> {
    let (object, function) = (args.this.to_object(vm)?, args.get(1));
    if !function.is_callable() {
        return Err(vm.type_error(format!("Object.prototype.__define{half:?}__: Expecting function")));
    }
    let descriptor = PropertyDescriptor {
        getter: (half == Half::Getter).then_some(function),
        setter: (half == Half::Setter).then_some(function),
        enumerable: Some(true),
        configurable: Some(true),
        ..PropertyDescriptor::default()
    };
    object.define(vm, args.get(0).to_key(vm)?, &descriptor)?;
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__>
fn lookup_accessor(vm: &Vm, args: &Arguments<'_>, half: Half) -> JsResult<Value> {
    let mut next = Some(args.this.to_object(vm)?);
    let key = args.get(0).to_key(vm)?;
    while let Some(object) = next {
        vm.poll()?;
        if let Some(own) = object.get_own_property(vm, key)? {
            return Ok(own.accessor().map_or(Value::UNDEFINED, |accessor| match half {
                Half::Getter => accessor.getter,
                Half::Setter => accessor.setter,
            }));
        }
        next = object.get_prototype(vm)?;
    }
    Ok(Value::UNDEFINED)
}
