//! The cache of a literal: the shape of its objects, or the widest kind of its arrays.

use std::cell::Cell;

use tackjs_heap::{Gc, Tracer};

use super::feedback::survives;
use crate::{Array, Class, ElementKind, Intrinsic, Object, PropertyFlags, PropertyKey, Shape, Value, ValueArray, Vm};

#[repr(C)]
pub struct LiteralIc(Cell<Value>);

impl LiteralIc {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shape(&self) -> Option<Gc<Shape>> {
        self.0.get().downcast()
    }

    fn store(&self, vm: &Vm, value: Value) {
        if !vm.cold_feedback.holds(self) {
            self.0.set(value);
        }
    }

    /// The shape of an object literal whose keys are this constant.
    #[inline(never)]
    pub fn learn_shape(&self, vm: &Vm, keys: Value, capacity: u16) -> Gc<Shape> {
        let keys = keys.downcast::<ValueArray>().expect("a literal's keys are a value array");
        let capacity = capacity.min(Object::MAX_CAPACITY.into()) as u8;
        let root = Shape::root(vm, Some(vm.intrinsic(Intrinsic::ObjectPrototype)), Class::OBJECT, capacity);
        let add = |shape: Gc<Shape>, &key| shape.with_property(vm, PropertyKey::from_stored(key), PropertyFlags::DATA);
        let shape = keys.as_slice().iter().fold(root, add);
        self.store(vm, Value::from_cell(shape));
        shape
    }

    /// The widest kind of array that the literal has made.
    #[inline]
    pub fn element_kind(&self) -> Option<ElementKind> {
        self.0.get().as_int32().and_then(|kind| ElementKind::from_byte(kind as u8))
    }

    #[inline]
    pub fn new_array(&self, vm: &Vm, values: &[Value]) -> Array {
        let array = Array::new(vm, values);
        if Some(array.object().element_kind()) > self.element_kind() {
            self.store(vm, Value::int32(array.object().element_kind() as i32));
        }
        array
    }

    /// The prototype of an ordinary object, or null.
    #[inline]
    pub fn prototype_of(&self, vm: &Vm, object: Value) -> Value {
        let Some(shape) = object.as_object().map(|object| object.shape(vm)) else { return Value::NULL };
        self.store(vm, Value::from_cell(shape));
        shape.prototype.map_or(Value::NULL, Value::from)
    }

    pub(super) fn sweep(&self, tracer: &Tracer) {
        if !survives(self.0.get(), tracer) {
            self.0.set(Value::HOLE);
        }
    }
}
