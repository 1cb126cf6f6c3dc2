//! Lists of an object's keys, and the `for-in` protocol.

use rustc_hash::FxHashSet;
use tackjs_heap::Gc;

use super::Object;
use crate::gc::{Kind, ValueArray, ValueList};
use crate::shape::{PropertyFlags, Shape, ShapeFlags};
use crate::{JsResult, PropertyKey, Value, Vm};

/// Keys that stay alive while the list is on the native stack.
#[derive(Default)]
pub struct KeyList(ValueList);

impl KeyList {
    #[inline]
    pub fn push(&mut self, vm: &Vm, key: PropertyKey) {
        self.0.push(vm, key.to_stored());
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = PropertyKey> {
        self.0.iter().map(|&stored| PropertyKey::from_stored(stored))
    }
}

impl Shape {
    /// For a shared shape: the shape itself, then its enumerable string keys.
    fn enumeration(&self, vm: &Vm) -> Gc<ValueArray> {
        self.enumerable_keys.get().unwrap_or_else(|| {
            let this = crate::gc::CellType::as_gc(self);
            let listed = self.properties().into_iter().filter(|property| {
                property.flags.contains(PropertyFlags::ENUMERABLE) && property.key.as_atom().is_some()
            });
            let values: Vec<Value> =
                [Value::from_cell(this)].into_iter().chain(listed.map(|property| property.key.to_stored())).collect();
            let keys = ValueArray::new(vm, &values, values.len());
            self.enumerable_keys.set(vm, this, Some(keys));
            keys
        })
    }
}

impl Object {
    /// Indexes in order, then strings and then symbols in the order of their creation.
    pub fn ordinary_own_keys(self, vm: &Vm) -> KeyList {
        let mut keys = KeyList::default();
        self.element_indexes().into_iter().for_each(|index| keys.push(vm, PropertyKey::index(index)));
        if self.kind() == Kind::Array {
            keys.push(vm, vm.names.length);
        }
        let properties = self.settled_shape(vm).properties();
        let named = properties.iter().map(|property| property.key);
        named.clone().filter(|key| key.as_atom().is_some()).for_each(|key| keys.push(vm, key));
        named.filter(|key| key.as_atom().is_none() && !key.is_private()).for_each(|key| keys.push(vm, key));
        keys
    }

    fn cached_enumeration(self, vm: &Vm) -> Option<Gc<ValueArray>> {
        let shape = self.shape(vm);
        let is_plain = !shape.is_unique() && self.exotic_class(vm).is_none() && !self.may_have_elements(vm);
        is_plain.then(|| shape.enumeration(vm))
    }

    /// The own enumerable string keys, as strings, if the shape alone tells them.
    pub fn cached_enumerable_keys<'a>(self, vm: &Vm) -> Option<&'a [Value]> {
        self.cached_enumeration(vm).map(|keys| &keys.get_ref().as_slice()[1..])
    }

    /// What `for-in` iterates: a shape that is known to have all of the keys or undefined, then the keys.
    pub fn for_in_keys(self, vm: &Vm) -> JsResult<Gc<ValueArray>> {
        let adds_keys = |object: Object| {
            object.shape(vm).has(ShapeFlags::HAS_ENUMERABLE)
                || object.exotic_class(vm).is_some()
                || object.may_have_elements(vm)
        };
        let inherits_keys = |object: Object| {
            std::iter::successors(object.shape(vm).prototype, |object| object.shape(vm).prototype).any(adds_keys)
        };
        if let Some(keys) = self.cached_enumeration(vm).filter(|_| !inherits_keys(self)) {
            return Ok(keys);
        }

        let mut listed = ValueList::from_slice(vm, &[Value::UNDEFINED]);
        // The list keeps the keys in the set alive.
        let (mut shadowing, mut shadowing_list) = (FxHashSet::default(), KeyList::default());
        let mut next = Some(self);
        while let Some(object) = next {
            vm.poll()?;
            let goes_on = object.exotic_class(vm).is_some() || inherits_keys(object);
            for key in object.own_keys(vm)?.iter().filter(|key| key.as_symbol().is_none()) {
                if shadowing.contains(&key) {
                    continue;
                }
                let Some(own) = object.get_own_property(vm, key)? else { continue };
                if own.is_enumerable() {
                    listed.push(vm, key.to_stored());
                }
                if goes_on {
                    shadowing.insert(key);
                    shadowing_list.push(vm, key);
                }
            }
            next = if goes_on { object.get_prototype(vm)? } else { None };
        }
        Ok(ValueArray::new(vm, &listed, listed.len()))
    }

    #[inline]
    fn for_in_next(self, vm: &Vm, keys: Gc<ValueArray>, index: usize) -> JsResult<Value> {
        let Some(&stored) = keys.as_slice().get(index + 1) else { return Ok(Value::HOLE) };
        if keys.get(0) == Value::from_cell(self.shape(vm)) {
            return Ok(stored);
        }
        let key = PropertyKey::from_stored(stored);
        let is_proxy = self.exotic_class(vm).is_some_and(|exotic| exotic.overrides_prototype());
        Ok(if is_proxy || self.has_property(vm, key)? { key.to_value(vm) } else { Value::UNDEFINED })
    }
}

impl Vm {
    /// The string at `index` of `Object::for_in_keys`; undefined if it has been deleted; the hole past the end.
    pub fn for_in_next(&self, object: Value, keys: Value, index: Value) -> JsResult<Value> {
        let (keys, index) = keys.downcast().zip(index.as_number()).expect("the generator passes keys and an index");
        object.to_object(self)?.for_in_next(self, keys, index as usize)
    }
}
