//! The objects that wrap primitives, and `arguments` objects.

use super::{Class, ElementKind, Exotic, Instance, KeyList, Object, OwnProperty, PropertyDescriptor};
use crate::{
    Intrinsic, JsResult, JsString, PropertyFlags, PropertyKey, RealmSlot, Shape, Value, ValueArray, Vm, object_class,
    trace_fields,
};

/// A Boolean, Number, Symbol or BigInt object.
struct Wrapper(Value);
trace_fields!(Wrapper { 0 });
object_class!(Wrapper, "Object");

struct StringWrapper(JsString);
trace_fields!(StringWrapper { 0 });
object_class!(StringWrapper, "String", exotic = Characters);

struct Characters;

fn character(vm: &Vm, object: Object, key: PropertyKey) -> Option<OwnProperty> {
    let unit = object.instance::<StringWrapper>(vm)?.0.view(vm).get(key.as_index()? as usize)?;
    Some(OwnProperty::data(JsString::from_unit(vm, unit).into(), PropertyFlags::ENUMERABLE))
}

impl Exotic for Characters {
    fn intercepts(&self, _: &Vm, key: PropertyKey) -> bool {
        key.as_index().is_some()
    }

    fn get_own_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        Ok(character(vm, object, key).or_else(|| object.ordinary_get_own_property(vm, key)))
    }

    fn define(&self, vm: &Vm, object: Object, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        match character(vm, object, key) {
            Some(own) => Ok(descriptor.apply_to(vm, Some(own), false).is_some()),
            None => object.ordinary_define(vm, key, descriptor),
        }
    }

    fn delete(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        Ok(character(vm, object, key).is_none() && object.ordinary_delete(vm, key))
    }

    fn own_keys(&self, vm: &Vm, object: Object) -> JsResult<KeyList> {
        let length = object.wrapped_value(vm).and_then(Value::as_string).map_or(0, JsString::len);
        let mut keys = KeyList::default();
        (0..length as u32).for_each(|index| keys.push(vm, PropertyKey::index(index)));
        object.ordinary_own_keys(vm).iter().for_each(|key| keys.push(vm, key));
        Ok(keys)
    }
}

impl Object {
    /// The object form of a primitive other than null and undefined.
    pub fn wrapping(vm: &Vm, primitive: Value, prototype: Object) -> Object {
        let Some(string) = primitive.as_string() else {
            return Instance::new(vm, Some(prototype), Wrapper(primitive)).object();
        };
        let object = Instance::new(vm, Some(prototype), StringWrapper(string)).object();
        object.put(vm, vm.names.length, string.len(), PropertyFlags::empty());
        object
    }

    /// The primitive that this object wraps.
    pub fn wrapped_value(self, vm: &Vm) -> Option<Value> {
        let string = || self.instance::<StringWrapper>(vm).map(|wrapper| wrapper.0.into());
        self.instance::<Wrapper>(vm).map(|wrapper| wrapper.0).or_else(string)
    }

    /// An `arguments` object that aliases no parameter. Only a sloppy one has a callee.
    pub fn new_arguments(vm: &Vm, values: &[Value], callee: Option<Value>) -> JsResult<Object> {
        static SHAPES: [RealmSlot; 2] = [RealmSlot::new(), RealmSlot::new()];
        static THROWER: RealmSlot = RealmSlot::new();
        let shape = SHAPES[usize::from(callee.is_some())].shape(vm, || {
            Shape::root(vm, Some(vm.intrinsic(Intrinsic::ObjectPrototype)), Class::ARGUMENTS, 3)
                .with_property(vm, vm.names.length, PropertyFlags::HIDDEN)
                .with_property(vm, vm.names.callee, callee.map_or(PropertyFlags::ACCESSOR, |_| PropertyFlags::HIDDEN))
                .with_property(vm, vm.symbols.iterator, PropertyFlags::HIDDEN)
        });
        let callee = callee.unwrap_or_else(|| {
            THROWER.get_or_init(vm, || {
                let thrower = vm.intrinsic(Intrinsic::ThrowTypeError).into();
                OwnProperty::with_accessors(vm, thrower, thrower, PropertyFlags::empty()).value
            })
        });
        let object =
            Object::with_shape(vm, shape, &[values.len().into(), callee, vm.intrinsic(Intrinsic::ArrayValues).into()]);
        if !values.is_empty() {
            object.set_side_store(
                vm,
                ElementKind::Indexed,
                Value::from_cell(ValueArray::try_new(vm, values, values.len())?),
            );
            if !vm.note_dense_chain(shape.prototype) {
                object.make_sparse(vm);
            }
        }
        Ok(object)
    }
}
