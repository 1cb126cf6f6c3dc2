//! The `arguments` object of a sloppy function, whose elements alias the parameters.

use tackjs_heap::Gc;

use crate::{
    Array, Exotic, Instance, InstanceData, Intrinsic, JsResult, KeyList, Object, OwnProperty, PropertyDescriptor,
    PropertyFlags, PropertyKey, RealmSlot, Scope, Shape, Value, ValueArray, Vm, object_class, trace_fields,
};

struct MappedArguments {
    scope: Gc<Scope>,
    /// For each parameter that was passed, its slot in the scope; the hole once it is no longer aliased.
    slots: Gc<ValueArray>,
    /// The elements, until something does more than read or assign them. Then they become ordinary properties,
    /// and these become holes.
    elements: Gc<ValueArray>,
}
trace_fields!(MappedArguments { scope, slots, elements });
object_class!(MappedArguments, "Arguments", exotic = Aliasing);

/// An object like `plain` whose elements alias the slots of `scope` that the list names.
pub(super) fn map(vm: &Vm, plain: Object, scope: Value, slot_list: Array) -> JsResult<Object> {
    static SHAPE: RealmSlot = RealmSlot::new();
    let shape = SHAPE.shape(vm, || {
        let root = Shape::root(vm, Some(vm.intrinsic(Intrinsic::ObjectPrototype)), MappedArguments::class(), 0);
        let keys = [vm.names.length, vm.names.callee, vm.symbols.iterator];
        keys.into_iter().fold(root, |shape, key| shape.with_property(vm, key, PropertyFlags::HIDDEN))
    });
    let count = plain.length(vm)? as usize;
    let properties = [count.into(), plain.get(vm, vm.names.callee)?, vm.intrinsic(Intrinsic::ArrayValues).into()];
    let elements = ValueArray::try_new(vm, &[], count)?;
    (0..count).try_for_each(|index| plain.get_index(vm, index as u64).map(|value| elements.set(vm, index, value)))?;

    let slots = ValueArray::new(vm, &[], count.min(slot_list.length() as usize));
    for (index, &slot) in slot_list.elements()[..slots.len()].iter().enumerate() {
        if slot.as_int32().is_some_and(|slot| slot >= 0) {
            slots.set(vm, index, slot);
        }
    }
    let scope = scope.downcast().expect("mapped parameters live in a scope");
    Ok(Instance::with_shape(vm, shape, &properties, MappedArguments { scope, slots, elements }).object())
}

/// One index of a mapped object.
struct Element {
    arguments: Instance<MappedArguments>,
    index: usize,
}

impl Element {
    fn new(vm: &Vm, object: Object, key: PropertyKey) -> Element {
        Element { arguments: data(vm, object), index: key.as_index().map_or(usize::MAX, |index| index as usize) }
    }

    fn slot(&self) -> Option<u32> {
        self.arguments.slots.as_slice().get(self.index)?.as_int32().map(|slot| slot as u32)
    }

    /// The value that the object keeps apart from its properties.
    fn kept(&self) -> Option<Value> {
        self.arguments.elements.as_slice().get(self.index).copied().filter(|value| !value.is_hole())
    }

    fn unmap(&self) {
        if self.slot().is_some() {
            self.arguments.slots.clear(self.index..self.index + 1);
        }
    }
}

fn data(vm: &Vm, object: Object) -> Instance<MappedArguments> {
    object.instance(vm).expect("the object is of this class")
}

/// Turns the kept elements into ordinary properties.
fn make_ordinary(vm: &Vm, object: Object) -> JsResult<()> {
    let elements = data(vm, object).elements;
    if elements.as_slice().last().is_some_and(|last| !last.is_hole()) {
        for index in 0..elements.len() {
            object.put_own(
                vm,
                PropertyKey::index(index as u32),
                OwnProperty::data(elements.get(index), PropertyFlags::DATA),
            )?;
        }
        elements.clear(0..elements.len());
    }
    Ok(())
}

struct Aliasing;

impl Exotic for Aliasing {
    fn intercepts(&self, _vm: &Vm, key: PropertyKey) -> bool {
        key.as_index().is_some()
    }

    fn get_own_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        let element = Element::new(vm, object, key);
        let kept = element.kept().map(|value| OwnProperty::data(value, PropertyFlags::DATA));
        let own = kept.or_else(|| object.ordinary_get_own_property(vm, key));
        Ok(own.map(|own| {
            element.slot().map_or(own, |slot| OwnProperty { value: element.arguments.scope.get(slot), ..own })
        }))
    }

    fn define(&self, vm: &Vm, object: Object, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let element = Element::new(vm, object, key);
        let (scope, slot) = (element.arguments.scope, element.slot());
        let PropertyDescriptor { writable, enumerable, configurable, .. } = *descriptor;
        if element.kept().is_some()
            && !descriptor.is_accessor()
            && ![writable, enumerable, configurable].contains(&Some(false))
        {
            descriptor.value.inspect(|&value| element.arguments.elements.set(vm, element.index, value));
        } else {
            make_ordinary(vm, object)?;
            // An element that stops being writable keeps the parameter's present value.
            let aliased = slot.filter(|_| writable == Some(false)).map(|slot| scope.get(slot));
            if !object.ordinary_define(
                vm,
                key,
                &PropertyDescriptor { value: descriptor.value.or(aliased), ..*descriptor },
            )? {
                return Ok(false);
            }
        }
        if let Some((slot, value)) = slot.zip(descriptor.value) {
            scope.set(vm, slot, value);
        }
        if descriptor.is_accessor() || writable == Some(false) {
            element.unmap();
        }
        Ok(true)
    }

    fn delete(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        make_ordinary(vm, object)?;
        let is_deleted = object.ordinary_delete(vm, key);
        if is_deleted {
            Element::new(vm, object, key).unmap();
        }
        Ok(is_deleted)
    }

    fn own_keys(&self, vm: &Vm, object: Object) -> JsResult<KeyList> {
        make_ordinary(vm, object).map(|()| object.ordinary_own_keys(vm))
    }

    fn prevent_extensions(&self, vm: &Vm, object: Object) -> JsResult<bool> {
        make_ordinary(vm, object)?;
        object.ordinary_prevent_extensions(vm);
        Ok(true)
    }
}
