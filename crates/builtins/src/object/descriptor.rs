//! Property descriptors as objects, and the functions of `Object` that take or give them.

use tackjs_runtime::{
    Arguments, JsResult, Object, OwnProperty, PropertyDescriptor, PropertyKey, RealmSlot, Record, Trace, Tracer, Value,
    ValueList, Vm, record_class,
};

use super::enumerate::{Keys, for_each_enumerable};
use super::require_object;

/// The value of a property that the object has or inherits.
#[inline]
fn field(vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<Value>> {
    let own = object.class(vm).exotic.is_none().then(|| object.ordinary_get_own_property(vm, key)).flatten();
    match own {
        Some(own) => own.read(vm, object.into()).map(Some),
        None => object.has_property(vm, key)?.then(|| object.get(vm, key)).transpose(),
    }
}

/// ToPropertyDescriptor.
pub(crate) fn to_descriptor(vm: &Vm, value: Value) -> JsResult<PropertyDescriptor> {
    let Some(object) = value.as_object() else {
        return Err(vm.type_error(format!("Property description must be an object: {}", vm.describe(value))));
    };
    let flag = |key| field(vm, object, key).map(|flag| flag.map(Value::is_truthy));
    let function = |key, role: &str| match field(vm, object, key)? {
        Some(value) if !value.is_undefined() && !value.is_callable() => {
            Err(vm.type_error(format!("{role} must be a function: {}", vm.describe(value))))
        }
        function => Ok(function),
    };
    // Scripts can observe the order of these reads.
    let descriptor = PropertyDescriptor {
        enumerable: flag(vm.names.enumerable)?,
        configurable: flag(vm.names.configurable)?,
        value: field(vm, object, vm.names.value)?,
        writable: flag(vm.names.writable)?,
        getter: function(vm.names.get, "Getter")?,
        setter: function(vm.names.set, "Setter")?,
    };
    if descriptor.is_accessor() && descriptor.is_data() {
        return Err(vm.type_error(
            "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
        ));
    }
    Ok(descriptor)
}

/// FromPropertyDescriptor, for a descriptor that may lack fields.
pub(crate) fn from_descriptor(vm: &Vm, descriptor: &PropertyDescriptor) -> JsResult<Value> {
    let object = Object::new(vm);
    let fields = [
        (vm.names.value, descriptor.value),
        (vm.names.writable, descriptor.writable.map(Value::from)),
        (vm.names.get, descriptor.getter),
        (vm.names.set, descriptor.setter),
        (vm.names.enumerable, descriptor.enumerable.map(Value::from)),
        (vm.names.configurable, descriptor.configurable.map(Value::from)),
    ];
    for (key, value) in fields {
        if let Some(value) = value {
            object.create_data_property(vm, key, value)?;
        }
    }
    Ok(object.into())
}

/// FromPropertyDescriptor, for a whole property.
fn from_property(vm: &Vm, own: OwnProperty) -> Value {
    static DATA: RealmSlot = RealmSlot::new();
    static ACCESSOR: RealmSlot = RealmSlot::new();
    let names = &vm.names;
    let (slot, keys, values) = match own.accessor() {
        Some(accessor) => (&ACCESSOR, [names.get, names.set], [accessor.getter, accessor.setter]),
        None => (&DATA, [names.value, names.writable], [own.value, own.is_writable().into()]),
    };
    let shape = slot.plain_shape(vm, || [keys[0], keys[1], names.enumerable, names.configurable]);
    let values = [values[0], values[1], own.is_enumerable().into(), own.is_configurable().into()];
    Object::with_shape(vm, shape, &values).into()
}

/// The descriptor of an own property as an object, or undefined.
pub(crate) fn describe_own(vm: &Vm, object: Object, key: Value) -> JsResult<Value> {
    Ok(object.get_own_property(vm, key.to_key(vm)?)?.map_or(Value::UNDEFINED, |own| from_property(vm, own)))
}

/// A property that waits until all other descriptors have been read.
struct Definition(PropertyKey, PropertyDescriptor);
record_class!(Definition);

impl Trace for Definition {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        [self.1.value, self.1.getter, self.1.setter].trace(tracer);
    }
}

/// ObjectDefineProperties.
pub(super) fn define_all(vm: &Vm, object: Object, descriptors: Value) -> JsResult<()> {
    let mut definitions = ValueList::new();
    for_each_enumerable(vm, descriptors.to_object(vm)?, Keys::All, |key, descriptor| {
        definitions.push(vm, Record::new(vm, Definition(key, to_descriptor(vm, descriptor)?)).to_value());
        Ok(())
    })?;
    for definition in definitions.iter().copied().filter_map(Record::<Definition>::from_value) {
        vm.poll()?;
        object.define(vm, definition.0, &definition.1)?;
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-object.defineproperties>
pub(super) fn define_properties(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    define_all(vm, require_object(vm, args.get(0), "Object.defineProperties")?, args.get(1))?;
    Ok(args.get(0))
}

/// <https://tc39.es/ecma262/#sec-object.defineproperty>
pub(super) fn define_property(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = require_object(vm, args.get(0), "Object.defineProperty")?;
    object.define(vm, args.get(1).to_key(vm)?, &to_descriptor(vm, args.get(2))?)?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptor>
pub(super) fn get_own_property_descriptor(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    describe_own(vm, args.get(0).to_object(vm)?, args.get(1))
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptors>
pub(super) fn get_own_property_descriptors(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (object, descriptors) = (args.get(0).to_object(vm)?, Object::new(vm));
    for key in object.own_keys(vm)?.iter() {
        vm.poll()?;
        if let Some(own) = object.get_own_property(vm, key)? {
            descriptors.create_data_property(vm, key, from_property(vm, own))?;
        }
    }
    Ok(descriptors.into())
}
