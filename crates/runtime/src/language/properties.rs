//! `delete`, `super` and the spreading of objects.

use crate::gc::Kind;
use crate::{Array, Class, ElementKind, JsResult, KeyList, Object, OwnProperty, PropertyFlags, PropertyKey, Value, Vm};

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

/// CopyDataProperties, into an ordinary object that no script has seen. Gives that object, or one in its place.
pub(super) fn copy_properties(vm: &Vm, target: Object, source: Value, excluded: Option<Array>) -> JsResult<Object> {
    if source.is_nullish() {
        return Ok(target);
    }
    let source = source.to_object(vm)?;
    let mut excluded_keys = KeyList::default();
    for &key in excluded.map_or(&[][..], Array::elements) {
        excluded_keys.push(vm, key.to_key(vm)?);
    }
    let is_wanted = |key: &PropertyKey| excluded_keys.iter().all(|excluded| excluded != *key);
    if is_plain_data(vm, source) {
        let (shape, target_shape) = (source.shape(vm), target.shape(vm));
        let properties = (0..shape.slot_count()).filter_map(|position| shape.property_at(position));
        let is_empty = target_shape.slot_count() == 0 && target.element_kind() == ElementKind::None;
        if is_empty && excluded_keys.is_empty() && shape.slot_count() > 0 && shape.prototype == target_shape.prototype {
            return Ok(Object::with_values(vm, shape, properties.map(|property| source.read_slot(vm, property.slot))));
        }
        for property in properties.filter(|property| is_wanted(&property.key)) {
            target.put_named(vm, property.key, source.own_at(vm, property));
        }
        return Ok(target);
    }
    for key in source.own_keys(vm)?.iter().filter(is_wanted) {
        vm.poll()?;
        let Some(own) = source.get_own_property(vm, key)?.filter(|own| own.is_enumerable()) else { continue };
        let value =
            if source.exotic_for(vm, key).is_some() { source.get(vm, key)? } else { own.read(vm, source.into())? };
        target.put_own(vm, key, OwnProperty::data(value, PropertyFlags::DATA))?;
    }
    Ok(target)
}

/// Whether an object is like one that a literal with only named values makes.
fn is_plain_data(vm: &Vm, object: Object) -> bool {
    let shape = object.shape(vm);
    let is_data = |position| shape.property_at(position).is_some_and(|property| property.flags == PropertyFlags::DATA);
    object.kind() == Kind::Object
        && shape.class.is(Class::OBJECT)
        && !shape.is_unique()
        && object.element_kind() == ElementKind::None
        && object.ordinary_is_extensible(vm)
        && (0..shape.slot_count()).all(is_data)
}
