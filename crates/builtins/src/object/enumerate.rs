//! The functions of `Object` that go through all of an object's own properties.

use tackjs_runtime::{Arguments, Array, Gc, JsResult, Object, PropertyFlags, PropertyKey, Shape, Value, ValueList, Vm};

use super::own_key_array;

/// Which keys a walk takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    Strings,
    All,
}

/// The object's shape, if that lists every own property that can be enumerable.
#[inline]
fn telling_shape(vm: &Vm, object: Object) -> Option<Gc<Shape>> {
    let shape = object.shape(vm);
    (shape.class.exotic.is_none() && !object.may_have_elements(vm)).then_some(shape)
}

/// The value of an own property, if it is enumerable.
#[inline]
fn enumerable_value(vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<Value>> {
    match object.get_own_property(vm, key)?.filter(|own| own.is_enumerable()) {
        Some(own) if object.class(vm).exotic.is_none() => own.read(vm, object.into()).map(Some),
        Some(_) => object.get(vm, key).map(Some),
        None => Ok(None),
    }
}

/// Passes the key and the value of each own enumerable property. `visit` and getters may change the object.
#[inline]
pub(super) fn for_each_enumerable(
    vm: &Vm,
    object: Object,
    keys: Keys,
    mut visit: impl FnMut(PropertyKey, Value) -> JsResult<()>,
) -> JsResult<()> {
    let Some(shape) = telling_shape(vm, object).filter(|shape| !shape.is_unique() && !object.is_callable()) else {
        for key in object.own_keys(vm)?.iter().filter(|key| keys == Keys::All || key.as_symbol().is_none()) {
            vm.poll()?;
            enumerable_value(vm, object, key)?.map_or(Ok(()), |value| visit(key, value))?;
        }
        return Ok(());
    };
    // A shared shape never changes, so it serves as the list of keys. Symbols need a second pass.
    for wants_symbols in [false, true] {
        let mut has_skipped = false;
        for property in (0..).map_while(|position| shape.property_at(position)) {
            if property.key.as_symbol().is_some() != wants_symbols {
                has_skipped = true;
                continue;
            }
            let value = if wants_symbols && property.key.is_private() {
                None
            } else if object.shape_id() != shape.id() {
                enumerable_value(vm, object, property.key)?
            } else if property.flags.contains(PropertyFlags::ENUMERABLE) {
                Some(object.own_at(vm, property).read(vm, object.into())?)
            } else {
                None
            };
            value.map_or(Ok(()), |value| visit(property.key, value))?;
        }
        if keys == Keys::Strings || !has_skipped {
            break;
        }
    }
    Ok(())
}

/// An array with one item for each own enumerable property whose key is a string.
#[inline]
fn list_properties(vm: &Vm, value: Value, item: impl Fn(PropertyKey, Value) -> Value) -> JsResult<Value> {
    let object = value.to_object(vm)?;
    let mut items = ValueList::with_capacity(vm, object.shape(vm).property_count_bound());
    for_each_enumerable(vm, object, Keys::Strings, |key, value| {
        items.push(vm, item(key, value));
        Ok(())
    })?;
    Ok(Array::from_list(vm, items).object().into())
}

/// <https://tc39.es/ecma262/#sec-object.assign>
pub(super) fn assign(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = args.get(0).to_object(vm)?;
    for source in args.rest(1).iter().filter(|source| !source.is_nullish()) {
        vm.poll()?;
        for_each_enumerable(vm, source.to_object(vm)?, Keys::All, |key, value| target.set(vm, key, value))?;
    }
    Ok(target.into())
}

/// <https://tc39.es/ecma262/#sec-object.entries>
pub(super) fn entries(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    list_properties(vm, args.get(0), |key, value| Array::new(vm, &[key.to_value(vm), value]).object().into())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertynames>
pub(super) fn get_own_property_names(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    own_key_array(vm, args.get(0).to_object(vm)?, |key| key.as_symbol().is_none())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertysymbols>
pub(super) fn get_own_property_symbols(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    own_key_array(vm, args.get(0).to_object(vm)?, |key| key.as_symbol().is_some())
}

/// <https://tc39.es/ecma262/#sec-object.keys>
pub(super) fn keys(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    if let Some(keys) = object.cached_enumerable_keys(vm) {
        return Ok(Array::new(vm, keys).object().into());
    }
    let mut keys = ValueList::with_capacity(vm, object.shape(vm).property_count_bound());
    if let Some(shape) = telling_shape(vm, object) {
        let properties = shape.properties();
        let enumerable = properties.iter().filter(|property| property.flags.contains(PropertyFlags::ENUMERABLE));
        enumerable.filter_map(|property| property.key.as_atom()).for_each(|name| keys.push(vm, name));
    } else {
        for key in object.own_keys(vm)?.iter().filter(|key| key.as_symbol().is_none()) {
            vm.poll()?;
            if object.get_own_property(vm, key)?.is_some_and(|own| own.is_enumerable()) {
                keys.push(vm, key.to_value(vm));
            }
        }
    }
    Ok(Array::from_list(vm, keys).object().into())
}

/// <https://tc39.es/ecma262/#sec-object.values>
pub(super) fn values(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    list_properties(vm, args.get(0), |_, value| value)
}
