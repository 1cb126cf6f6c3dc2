//! What `new` and `instanceof` learn from a function's `prototype`, and how much room its instances get.

use tackjs_bytecode::FunctionFlags;
use tackjs_heap::{Gc, Tracer};

use super::{Closure, Known};
use crate::gc::Trace;
use crate::shape::{Validity, Watch};
use crate::{Class, Intrinsic, JsResult, Object, Shape, Value, Vm};

/// The first instances of a prototype get this much in-object room; later ones get what those used.
const GENEROUS_CAPACITY: u8 = 32;
const GENEROUS_INSTANCES: u8 = 12;

/// Facts about a function that hold while `validity` does.
#[derive(Clone, Copy)]
pub struct Construction {
    pub validity: Gc<Validity>,
    pub prototype: Object,
    /// The shape of a new receiver.
    pub instance_shape: Gc<Shape>,
    /// Its `Symbol.hasInstance` is the built-in one.
    pub has_ordinary_instances: bool,
    /// The instances' room has been settled.
    pub is_settled: bool,
}

impl Trace for Construction {
    fn trace(&self, tracer: &mut Tracer) {
        self.validity.trace(tracer);
        self.instance_shape.trace(tracer);
    }
}

impl Object {
    /// The facts about this function, if they are known.
    #[inline(always)]
    pub fn cached_construction(self, vm: &Vm) -> Option<Construction> {
        self.shape(vm).construction.get().filter(|construction| construction.validity.is_valid())
    }

    /// The facts about this function, if its `prototype` is a constant object.
    #[inline]
    pub fn construction(self, vm: &Vm) -> Option<Construction> {
        self.cached_construction(vm).or_else(|| self.learn_construction(vm))
    }

    #[inline(never)]
    fn learn_construction(self, vm: &Vm) -> Option<Construction> {
        if self.exotic_class(vm).is_some() {
            return None;
        }
        let own = self.ordinary_get_own_property(vm, vm.names.prototype)?;
        let prototype = own.value.as_object()?;
        let watch = Watch::new(vm);
        watch.data_constant(self, vm.names.prototype)?;
        let has_instance = watch.data_constant(self, vm.symbols.has_instance).and_then(Value::known);
        prototype.become_prototype(vm);
        let known_root = prototype.shape(vm).unique_data().instance_root;
        let instance_shape = known_root.unwrap_or_else(|| {
            let root = Shape::new_root(vm, Some(prototype), Class::OBJECT, GENEROUS_CAPACITY);
            let shape = prototype.shape(vm);
            let mut unique = shape.unique_data();
            (unique.instance_root, unique.slack_countdown) = (Some(root), GENEROUS_INSTANCES);
            root
        });
        let construction = Construction {
            validity: watch.cell(),
            prototype,
            instance_shape,
            has_ordinary_instances: matches!(has_instance, Some(Known::FunctionHasInstance)),
            is_settled: false,
        };
        self.remember_construction(vm, construction);
        Some(construction)
    }

    fn remember_construction(self, vm: &Vm, construction: Construction) {
        let shape = self.shape(vm);
        shape.construction.set(vm, shape, Some(construction));
    }

    /// OrdinaryCreateFromConstructor for a plain object, with this function as `new.target`.
    #[inline]
    pub fn new_instance(self, vm: &Vm) -> JsResult<Object> {
        match self.shape(vm).construction.get() {
            Some(known) if known.is_settled && known.validity.is_valid() => {
                Ok(Object::with_values(vm, known.instance_shape, std::iter::empty()))
            }
            _ => self.new_early_instance(vm),
        }
    }

    #[inline(never)]
    fn new_early_instance(self, vm: &Vm) -> JsResult<Object> {
        let Some(construction) = self.construction(vm) else {
            return Ok(Object::with_prototype(vm, Some(vm.prototype_for(Some(self), Intrinsic::ObjectPrototype)?)));
        };
        let shape = construction.prototype.shape(vm);
        let countdown = shape.unique_data().slack_countdown;
        shape.unique_data().slack_countdown = countdown.saturating_sub(1);
        match countdown {
            0 => self.remember_construction(vm, Construction { is_settled: true, ..construction }),
            1 => construction.instance_shape.shrink_to_fit(),
            _ => {}
        }
        Ok(Object::with_shape(vm, construction.instance_shape, &[]))
    }
}

impl Closure {
    /// The receiver that this constructor starts with: the hole if it is derived.
    #[inline]
    pub fn new_receiver(&self, vm: &Vm, new_target: Object) -> JsResult<Value> {
        if self.code.flags.contains(FunctionFlags::DERIVED) {
            Ok(Value::HOLE)
        } else {
            new_target.new_instance(vm).map(Value::from)
        }
    }
}
