//! `delete`, `super` and the spreading of objects.

use crate::{Array, JsResult, KeyList, Object, OwnProperty, PropertyFlags, PropertyKey, Value, Vm};

pub(super) fn delete(vm: &Vm, object: Object, key: PropertyKey, strict: bool) -> JsResult<bool> {
    if strict { object.delete(vm, key).map(|()| true) } else { object.try_delete(vm, key) }
}

/// The prototype of a home object. It is checked before the key is converted.
pub(super) fn super_base(vm: &Vm, base: Value, key: Value, is_store: bool) -> JsResult<Object> {
    base.as_object().ok_or_else(|| vm.nullish_access(base, key, is_store))
}

pub(super) fn set_super(
    vm: &Vm,
    base: Object,
    key: PropertyKey,
    value: Value,
    this: Value,
    strict: bool,
) -> JsResult<()> {
    if base.try_set(vm, key, value, this)? || !strict {
        return Ok(());
    }
    Err(this.as_object().unwrap_or(base).refused_assignment(vm, key))
}

pub(super) fn set_literal_prototype(vm: &Vm, object: Object, prototype: Value) {
    if prototype.is_object() || prototype.is_null() {
        object.ordinary_set_prototype(vm, prototype.as_object());
    }
}

/// CopyDataProperties, into an ordinary object that no script has seen.
pub(super) fn copy_properties(vm: &Vm, target: Object, source: Value, excluded: Option<Array>) -> JsResult<()> {
    if source.is_nullish() {
        return Ok(());
    }
    let source = source.to_object(vm)?;
    let mut excluded_keys = KeyList::default();
    for &key in excluded.map_or(&[][..], Array::elements) {
        excluded_keys.push(vm, key.to_key(vm)?);
    }
    for key in source.own_keys(vm)?.iter() {
        vm.poll()?;
        if excluded_keys.iter().any(|excluded| excluded == key) {
            continue;
        }
        let Some(own) = source.get_own_property(vm, key)?.filter(|own| own.is_enumerable()) else { continue };
        let value =
            if source.exotic_for(vm, key).is_some() { source.get(vm, key)? } else { own.read(vm, source.into())? };
        target.put_own(vm, key, OwnProperty::data(value, PropertyFlags::DATA))?;
    }
    Ok(())
}
