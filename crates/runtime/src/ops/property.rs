//! Property access on any value, without a cache.

use crate::{JsResult, JsString, Object, OwnProperty, PropertyFlags, PropertyKey, Thrown, Value, ValueList, Vm};

impl Value {
    /// GetV. A private key reads an own field, and throws if there is none.
    pub fn get(self, vm: &Vm, key: PropertyKey) -> JsResult<Value> {
        if key.is_private() {
            return self.private_field(vm, key, "read")?.1.read(vm, self);
        }
        if let Some(object) = self.as_object() {
            return object.get(vm, key);
        }
        if let Some(own) = self.own_property_of_string(vm, key) {
            return Ok(own);
        }
        let prototype = self.wrapper_prototype().ok_or_else(|| vm.nullish_access(self, key.to_value(vm), false))?;
        vm.intrinsic(prototype).get_for(vm, key, self)
    }

    fn own_property_of_string(self, vm: &Vm, key: PropertyKey) -> Option<Value> {
        let string = self.as_string()?;
        match key.as_index() {
            Some(index) => string.view(vm).get(index as usize).map(|unit| JsString::from_unit(vm, unit).into()),
            None => (key == vm.names.length).then(|| string.len().into()),
        }
    }

    /// GetMethod.
    pub fn get_method(self, vm: &Vm, key: PropertyKey) -> JsResult<Option<Value>> {
        let method = self.get(vm, key)?;
        if method.is_nullish() { Ok(None) } else { method.require_callable(vm).map(Some) }
    }

    /// Calls a method.
    pub fn invoke(self, vm: &Vm, key: PropertyKey, arguments: &[Value]) -> JsResult<Value> {
        vm.call(self.get(vm, key)?, self, arguments)
    }

    /// PutValue. A private key writes an own field, and throws if there is none.
    pub fn assign(self, vm: &Vm, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
        if key.is_private() {
            let (object, own) = self.private_field(vm, key, "write")?;
            return object.put_own(vm, key, OwnProperty { value, ..own });
        }
        if let Some(object) = self.as_object() {
            return if object.try_set(vm, key, value, self)? || !strict {
                Ok(())
            } else {
                Err(object.refused_assignment(vm, key))
            };
        }
        let prototype = self.wrapper_prototype().ok_or_else(|| vm.nullish_access(self, key.to_value(vm), true))?;
        let is_done =
            self.own_property_of_string(vm, key).is_none() && vm.intrinsic(prototype).try_set(vm, key, value, self)?;
        if is_done || !strict {
            return Ok(());
        }
        Err(vm.type_error(format!("Cannot create property '{}' on {}", key.describe(vm), vm.describe(self))))
    }

    /// CreateDataPropertyOrThrow. A private key adds a field, and throws if there is one.
    pub fn define_field(self, vm: &Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        let object = self.to_object(vm)?;
        if !key.is_private() {
            return object.create_data_property(vm, key, value);
        }
        if object.find_named(vm, key).is_some() {
            return Err(vm.type_error(format!("Cannot initialize {} twice on the same object", key.describe(vm))));
        }
        object.add_named(vm, key, OwnProperty::data(value, PropertyFlags::WRITABLE));
        Ok(())
    }

    /// `key in self`
    pub fn has_key(self, vm: &Vm, key: Value) -> JsResult<bool> {
        let Some(object) = self.as_object() else {
            let (key, object) = (vm.describe(key), vm.describe(self));
            return Err(vm.type_error(format!("Cannot use 'in' operator to search for {key} in {object}")));
        };
        let key = key.to_key(vm)?;
        if key.is_private() { Ok(object.find_named(vm, key).is_some()) } else { object.has_property(vm, key) }
    }

    fn private_field(self, vm: &Vm, key: PropertyKey, verb: &str) -> Result<(Object, OwnProperty), Thrown> {
        let field = self.as_object().and_then(|object| Some((object, object.ordinary_get_own_property(vm, key)?)));
        field.ok_or_else(|| {
            let name = key.describe(vm);
            vm.type_error(format!("Cannot {verb} private member {name} of an object whose class did not declare it"))
        })
    }

    /// CreateListFromArrayLike, for the arguments of a call.
    pub fn to_argument_list(self, vm: &Vm) -> JsResult<ValueList> {
        let object = self.as_object().ok_or_else(|| vm.type_error("CreateListFromArrayLike called on non-object"))?;
        let length = object.length(vm)?;
        if length > Vm::MAX_ARGUMENTS as u64 {
            return Err(vm.range_error("Too many arguments in function call"));
        }
        let mut list = ValueList::new();
        match object.dense_elements().get(..length as usize) {
            Some(values) if !values.contains(&Value::HOLE) => list.extend_from_slice(vm, values),
            _ => (0..length).try_for_each(|index| object.get_index(vm, index).map(|value| list.push(vm, value)))?,
        }
        Ok(list)
    }
}
