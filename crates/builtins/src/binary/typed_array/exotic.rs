//! The internal methods of typed arrays, for keys that spell a number.

use tackjs_runtime::ops::string_to_number;
use tackjs_runtime::{
    Array, Exotic, JsResult, KeyList, Object, OwnProperty, PropertyDescriptor, PropertyFlags, PropertyKey, Value, Vm,
};

use super::{TypedArray, TypedData};

pub(super) struct IntegerIndexed;

fn as_array(vm: &Vm, object: Object) -> TypedArray {
    object.instance::<TypedData>(vm).expect("these methods belong to typed arrays")
}

/// The array and the index. A number that is no array index becomes one that no element has.
fn locate(vm: &Vm, object: Object, key: PropertyKey) -> (TypedArray, usize) {
    (as_array(vm, object), key.as_index().map_or(usize::MAX, |index| index as usize))
}

impl Exotic for IntegerIndexed {
    fn intercepts(&self, vm: &Vm, key: PropertyKey) -> bool {
        let Some(name) = key.as_atom() else { return key.as_index().is_some() };
        let text = name.view(vm);
        matches!(text.get(0).map(u8::try_from), Some(Ok(b'0'..=b'9' | b'-' | b'I' | b'N')))
            && (text == "-0" || vm.number_to_string(string_to_number(text).into()).equals(vm, name))
    }

    fn get_own_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        let value = self.get(vm, object, key, object.into())?;
        Ok((!value.is_undefined()).then(|| OwnProperty::data(value, PropertyFlags::DATA)))
    }

    fn define(&self, vm: &Vm, object: Object, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let (array, index) = locate(vm, object, key);
        let attributes = [descriptor.writable, descriptor.enumerable, descriptor.configurable];
        if index >= array.length() || descriptor.is_accessor() || attributes.contains(&Some(false)) {
            return Ok(false);
        }
        descriptor.value.map_or(Ok(()), |value| array.write(vm, index, value)).map(|()| true)
    }

    fn has_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        let (array, index) = locate(vm, object, key);
        Ok(index < array.length())
    }

    fn get(&self, vm: &Vm, object: Object, key: PropertyKey, _receiver: Value) -> JsResult<Value> {
        let (array, index) = locate(vm, object, key);
        array.read(vm, index)
    }

    fn set(&self, vm: &Vm, object: Object, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let (array, index) = locate(vm, object, key);
        if receiver == object.into() {
            return array.write(vm, index, value).map(|()| true);
        }
        match self.get_own_property(vm, object, key)? {
            Some(own) => tackjs_runtime::object::set_through(vm, Some(own), key, value, receiver),
            None => Ok(true),
        }
    }

    fn delete(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        self.has_property(vm, object, key).map(|exists| !exists)
    }

    fn own_keys(&self, vm: &Vm, object: Object) -> JsResult<KeyList> {
        let length = as_array(vm, object).length();
        if length > Array::MAX_DENSE_LEN as usize {
            return Err(vm.range_error("Too many properties to enumerate"));
        }
        let mut keys = KeyList::default();
        (0..length as u32).for_each(|index| keys.push(vm, PropertyKey::index(index)));
        object.ordinary_own_keys(vm).iter().for_each(|key| keys.push(vm, key));
        Ok(keys)
    }

    fn prevent_extensions(&self, vm: &Vm, object: Object) -> JsResult<bool> {
        let array = as_array(vm, object);
        let has_fixed_length =
            array.byte_length.is_some() && (array.buffer.has_fixed_length() || array.buffer.is_shared());
        if has_fixed_length {
            object.ordinary_prevent_extensions(vm);
        }
        Ok(has_fixed_length)
    }
}
