//! The object that a method collects its result in, and who gets to make it.

use std::ops::Range;

use tackjs_runtime::{Array, Intrinsic, JsResult, Object, PropertyKey, RealmSlot, Value, Vm};

use super::array_like::{ArrayLike, slots};
use crate::has_built_in_species;

/// Whether the object is an array of this realm with no named property of its own.
#[inline]
pub(super) fn has_plain_shape(vm: &Vm, object: Object) -> bool {
    object.shape_id() == vm.realm().array_shape(vm).id()
}

#[inline]
fn species_is_untouched(vm: &Vm) -> bool {
    static PROTECTOR: RealmSlot = RealmSlot::new();
    PROTECTOR.holds(vm, |watch| {
        let array = vm.intrinsic(Intrinsic::Array);
        watch.data_constant(vm.intrinsic(Intrinsic::ArrayPrototype), vm.names.constructor) == Some(array.into())
            && has_built_in_species(vm, watch, array)
    })
}

/// The constructor that ArraySpeciesCreate calls, or None if a plain array will do.
#[inline]
pub(super) fn species_of(vm: &Vm, object: Object) -> JsResult<Option<Object>> {
    if has_plain_shape(vm, object) && species_is_untouched(vm) { Ok(None) } else { look_up_species(vm, object) }
}

fn look_up_species(vm: &Vm, object: Object) -> JsResult<Option<Object>> {
    if !object.is_array(vm)? {
        return Ok(None);
    }
    let mut species = object.get(vm, vm.names.constructor)?;
    if let Some(constructor) = species.as_constructor(vm) {
        let realm = constructor.function_realm(vm)?;
        if realm != vm.realm() && constructor == realm.intrinsic(vm, Intrinsic::Array) {
            return Ok(None);
        }
    }
    if let Some(constructor) = species.as_object() {
        species = constructor.get(vm, vm.symbols.species)?;
        if species.is_null() {
            return Ok(None);
        }
    }
    if species.is_undefined() {
        return Ok(None);
    }
    let not_constructor = || vm.type_error("object.constructor[Symbol.species] is not a constructor");
    Ok(unless_plain(vm, species.as_constructor(vm).ok_or_else(not_constructor)?))
}

fn unless_plain(vm: &Vm, constructor: Object) -> Option<Object> {
    (constructor != vm.intrinsic(Intrinsic::Array)).then_some(constructor)
}

/// The constructor that a static method such as `Array.of` calls, or None if a plain array will do.
pub(super) fn constructor_of(vm: &Vm, this: Value) -> Option<Object> {
    unless_plain(vm, this.as_constructor(vm)?)
}

/// ArrayCreate for an array that will be filled in order. It starts empty, so that it need never have holes.
#[inline]
pub(super) fn array_to_fill(vm: &Vm, length: u64) -> JsResult<Array> {
    if length > u32::MAX.into() { Err(vm.range_error("Invalid array length")) } else { Ok(Array::new(vm, &[])) }
}

/// Makes room in a new array, but not so much that a long and mostly empty source wastes memory.
#[inline]
pub(super) fn reserve_for(vm: &Vm, array: Array, length: u64) -> JsResult<()> {
    array.reserve(vm, length.min(1 << 22) as usize)
}

/// An object whose elements are defined in order.
pub(super) struct Output {
    pub object: Object,
    /// The index of the next element.
    pub count: u64,
}

impl Output {
    /// Calls the constructor, with the length if there is one, or makes a plain array.
    #[inline]
    pub fn new(vm: &Vm, constructor: Option<Object>, length: Option<u64>) -> JsResult<Output> {
        let object = match constructor.map(Value::from) {
            Some(constructor) => vm.construct(constructor, length.map(Value::from).as_slice(), constructor)?,
            None => array_to_fill(vm, length.unwrap_or(0))?.object(),
        };
        Ok(Output { object, count: 0 })
    }

    /// ArraySpeciesCreate.
    #[inline]
    pub fn like(vm: &Vm, original: Object, length: u64) -> JsResult<Output> {
        Output::new(vm, species_of(vm, original)?, Some(length))
    }

    /// The array, if the next element goes at its end.
    #[inline]
    pub fn appendable(&self) -> Option<Array> {
        self.object.as_writable_array().filter(|array| u64::from(array.length()) == self.count)
    }

    #[inline]
    pub fn push(&mut self, vm: &Vm, value: Value) -> JsResult<()> {
        match self.appendable() {
            Some(array) => array.push(vm, value)?,
            None => self.object.create_data_property(vm, PropertyKey::from_u64(vm, self.count), value)?,
        }
        self.count += 1;
        Ok(())
    }

    pub fn extend(&mut self, vm: &Vm, values: &[Value]) -> JsResult<()> {
        values.iter().try_for_each(|&value| self.push(vm, value))
    }

    /// Adds a range of elements, and leaves a gap for each missing one.
    #[inline]
    pub fn copy_with_holes(&mut self, vm: &Vm, source: ArrayLike, range: Range<u64>) -> JsResult<()> {
        if let Some((target, source)) = self.appendable().zip(source.readable(vm)) {
            self.count += range.end - range.start;
            return target.append(vm, source, slots(&range));
        }
        for index in range {
            match source.find(vm, index)? {
                Some(value) => self.push(vm, value)?,
                None => self.count += 1,
            }
        }
        Ok(())
    }

    /// Adds a range of elements, with undefined for each missing one.
    pub fn copy(&mut self, vm: &Vm, source: ArrayLike, mut range: Range<u64>) -> JsResult<()> {
        if source.readable(vm).is_some_and(|array| !array.has_holes(slots(&range))) {
            return self.copy_with_holes(vm, source, range);
        }
        if let Some(array) = self.appendable() {
            reserve_for(vm, array, self.count + range.end - range.start)?;
        }
        range.try_for_each(|index| self.push(vm, source.get(vm, index)?))
    }

    /// Sets `length` to the count.
    #[inline]
    pub fn finish(self, vm: &Vm) -> JsResult<Value> {
        if self.appendable().is_none() {
            self.object.set(vm, vm.names.length, self.count.into())?;
        }
        Ok(self.object.into())
    }
}
