//! Finds the shapes of parsed objects, and predicts them from those that were parsed before.

use tackjs_runtime::{
    Class, Gc, Intrinsic, JsResult, Object, OwnProperty, PropertyFlags, PropertyKey, RealmSlot, Shape, Value,
    ValueArray, Vm,
};

const PREDICTION_BITS: u32 = 8;

/// Where an object stands in a document: a hash of the key that it is under and of how its text starts.
#[derive(Clone, Copy)]
pub(super) struct Context(usize);

impl Context {
    #[inline(always)]
    pub(super) fn new(parent_key: PropertyKey, first_bytes: [u8; 4]) -> Context {
        let mixed = parent_key.to_stored().bits() ^ u64::from(u32::from_le_bytes(first_bytes)) << 24;
        Context((mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PREDICTION_BITS)) as usize)
    }
}

/// The shape that was last seen in each context. No key of these needs an escape, so a key can be compared with
/// the text as it stands.
#[derive(Clone, Copy)]
pub(super) struct Predictions(Gc<ValueArray>);

impl Predictions {
    pub(super) fn of_realm(vm: &Vm) -> Predictions {
        static TABLE: RealmSlot = RealmSlot::new();
        let table = TABLE.get_or_init(vm, || Value::from_cell(ValueArray::new(vm, &[], 1 << PREDICTION_BITS)));
        Predictions(table.downcast().expect("a slot holds one type"))
    }

    #[inline(always)]
    pub(super) fn get(self, context: Context) -> Option<Gc<Shape>> {
        self.0.get(context.0).downcast()
    }

    pub(super) fn set(self, vm: &Vm, context: Context, shape: Gc<Shape>) {
        self.0.set(vm, context.0, Value::from_cell(shape));
    }
}

/// The shared shape with exactly these stored keys, all in the object. None if there are too many, or if one is an
/// index or is repeated.
pub(super) fn shape_with_keys(vm: &Vm, keys: &[Value]) -> Option<Gc<Shape>> {
    let capacity = u8::try_from(keys.len()).ok().filter(|&count| count <= Object::MAX_CAPACITY)?;
    let root = Shape::root(vm, Some(vm.intrinsic(Intrinsic::ObjectPrototype)), Class::OBJECT, capacity);
    keys.iter().map(|&key| PropertyKey::from_stored(key)).try_fold(root, |shape, key| {
        shape.known_transition(key, PropertyFlags::DATA).or_else(|| {
            let is_new_name = key.as_index().is_none() && shape.find(key).is_none();
            is_new_name.then(|| shape.try_with_property(vm, key, PropertyFlags::DATA))?
        })
    })
}

/// An object with any stored keys, made one property at a time.
pub(super) fn irregular_object(vm: &Vm, keys: &[Value], values: &[Value]) -> JsResult<Object> {
    let object = Object::new(vm);
    for (&key, &value) in keys.iter().zip(values) {
        object.put_own(vm, PropertyKey::from_stored(key), OwnProperty::data(value, PropertyFlags::DATA))?;
    }
    Ok(object)
}
