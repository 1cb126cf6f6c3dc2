//! `Object` and `Boolean`.

mod boolean;
pub(crate) mod descriptor;
mod enumerate;
mod integrity;
mod prototype;
mod to_string;

use tackjs_runtime::{
    Arguments, Array, Blueprint, Intrinsic, JsResult, Member, Object, PropertyKey, Value, ValueList, Vm,
};

pub(crate) const GLOBALS: &[Member] =
    &[Member::intrinsic("Object", Intrinsic::Object), Member::intrinsic("Boolean", Intrinsic::Boolean)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    Some(match id {
        Intrinsic::Object => &CONSTRUCTOR,
        Intrinsic::ObjectPrototype => &prototype::PROTOTYPE,
        Intrinsic::ObjectToString => &to_string::FUNCTION,
        Intrinsic::Boolean => &boolean::CONSTRUCTOR,
        Intrinsic::BooleanPrototype => &boolean::PROTOTYPE,
        _ => return None,
    })
}

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "Object",
    1,
    construct,
    Some(Intrinsic::ObjectPrototype),
    &[
        Member::method("assign", 2, enumerate::assign),
        Member::method("getOwnPropertyDescriptor", 2, descriptor::get_own_property_descriptor),
        Member::method("getOwnPropertyDescriptors", 1, descriptor::get_own_property_descriptors),
        Member::method("getOwnPropertyNames", 1, enumerate::get_own_property_names),
        Member::method("getOwnPropertySymbols", 1, enumerate::get_own_property_symbols),
        Member::method("hasOwn", 2, has_own),
        Member::method("is", 2, is),
        Member::method("preventExtensions", 1, integrity::prevent_extensions),
        Member::method("seal", 1, integrity::seal),
        Member::method("create", 2, create),
        Member::method("defineProperties", 2, descriptor::define_properties),
        Member::method("defineProperty", 3, descriptor::define_property),
        Member::method("freeze", 1, integrity::freeze),
        Member::method("getPrototypeOf", 1, get_prototype_of),
        Member::method("setPrototypeOf", 2, set_prototype_of),
        Member::method("isExtensible", 1, integrity::is_extensible),
        Member::method("isFrozen", 1, integrity::is_frozen),
        Member::method("isSealed", 1, integrity::is_sealed),
        Member::method("keys", 1, enumerate::keys),
        Member::method("entries", 1, enumerate::entries),
        Member::method("fromEntries", 1, from_entries),
        Member::method("values", 1, enumerate::values),
        Member::method("groupBy", 2, group_by),
    ],
);

/// The value as an object, for a function that converts no primitive.
#[inline]
pub(crate) fn require_object(vm: &Vm, value: Value, function: &str) -> JsResult<Object> {
    value.as_object().ok_or_else(|| vm.type_error(format!("{function} called on non-object")))
}

fn require_coercible(vm: &Vm, value: Value, function: &str) -> JsResult<Value> {
    if value.is_nullish() { Err(vm.type_error(format!("{function} called on null or undefined"))) } else { Ok(value) }
}

/// The prototype that an object or null stands for.
#[inline]
pub(crate) fn require_prototype(vm: &Vm, value: Value) -> JsResult<Option<Object>> {
    match value.as_object() {
        None if !value.is_null() => {
            Err(vm.type_error(format!("Object prototype may only be an Object or null: {}", vm.describe(value))))
        }
        prototype => Ok(prototype),
    }
}

/// The object's prototype, or null.
#[inline]
pub(crate) fn prototype_value(vm: &Vm, object: Object) -> JsResult<Value> {
    Ok(object.get_prototype(vm)?.map_or(Value::NULL, Value::from))
}

/// An array of the object's own keys that pass `filter`.
pub(crate) fn own_key_array(vm: &Vm, object: Object, filter: impl Fn(PropertyKey) -> bool) -> JsResult<Value> {
    let mut listed = ValueList::new();
    for key in object.own_keys(vm)?.iter().filter(|&key| filter(key)) {
        vm.poll()?;
        listed.push(vm, key.to_value(vm));
    }
    Ok(Array::from_list(vm, listed).object().into())
}

/// Sets the prototype, or throws an error that says why that is refused.
fn set_prototype(vm: &Vm, object: Object, prototype: Option<Object>) -> JsResult<()> {
    if object.try_set_prototype(vm, prototype)? {
        return Ok(());
    }
    Err(vm.type_error(if crate::reflection::is_proxy(vm, object) {
        "'setPrototypeOf' on proxy: trap returned falsish".into()
    } else if !object.is_extensible(vm)? {
        format!("{} is not extensible", vm.describe(object.into()))
    } else if object == vm.intrinsic(Intrinsic::ObjectPrototype) {
        "Immutable prototype object 'Object.prototype' cannot have their prototype set".into()
    } else {
        String::from("Cyclic __proto__ value")
    }))
}

/// <https://tc39.es/ecma262/#sec-object-value>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = match args.new_target {
        Some(subclass) if subclass != args.callee.object() => subclass.new_instance(vm)?,
        _ if args.get(0).is_nullish() => Object::new(vm),
        _ => args.get(0).to_object(vm)?,
    };
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.create>
fn create(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = Object::with_prototype(vm, require_prototype(vm, args.get(0))?);
    if !args.get(1).is_undefined() {
        descriptor::define_all(vm, object, args.get(1))?;
    }
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.fromentries>
fn from_entries(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = Object::new(vm);
    vm.iterate(args.get(0), |entry| {
        let not_entry = || vm.type_error(format!("Iterator value {} is not an entry object", vm.describe(entry)));
        let entry = entry.as_object().ok_or_else(not_entry)?;
        let (key, value) = (entry.get_index(vm, 0)?, entry.get_index(vm, 1)?);
        object.create_data_property(vm, key.to_key(vm)?, value)
    })?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.getprototypeof>
fn get_prototype_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    prototype_value(vm, args.get(0).to_object(vm)?)
}

/// <https://tc39.es/ecma262/#sec-object.groupby>
fn group_by(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let items = require_coercible(vm, args.get(0), "Object.groupBy")?;
    let callback = args.get(1).require_callable(vm)?;
    let groups = Object::with_prototype(vm, None);
    let mut index = 0u64;
    vm.iterate(items, |item| {
        let key = vm.call(callback, Value::UNDEFINED, &[item, index.into()])?.to_key(vm)?;
        index += 1;
        match groups.get(vm, key)?.as_object().and_then(Object::as_array) {
            Some(group) => group.push(vm, item),
            None => groups.create_data_property(vm, key, Array::new(vm, &[item]).object().into()),
        }
    })?;
    Ok(groups.into())
}

/// <https://tc39.es/ecma262/#sec-object.hasown>
fn has_own(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).to_object(vm)?.has_own_property(vm, args.get(1).to_key(vm)?)?.into())
}

/// <https://tc39.es/ecma262/#sec-object.is>
fn is(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).same_value(vm, args.get(1)).into())
}

/// <https://tc39.es/ecma262/#sec-object.setprototypeof>
fn set_prototype_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = require_coercible(vm, args.get(0), "Object.setPrototypeOf")?;
    let prototype = require_prototype(vm, args.get(1))?;
    if let Some(object) = target.as_object() {
        set_prototype(vm, object, prototype)?;
    }
    Ok(target)
}
