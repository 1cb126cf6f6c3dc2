//! The constructors and methods that `Map`, `Set`, `WeakMap` and `WeakSet` have in common. Links are to `Map`'s.

use tackjs_runtime::{Arguments, Array, JsResult, NativeFn, NativeFunction, Object, PropertyKey, Value, Vm};

use super::table::{Collection, Flavor, Key};
use super::{Map, require_new, require_weakly_holdable};

/// <https://tc39.es/ecma262/#sec-map-iterable>
pub(super) fn construct<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let prototype = vm.prototype_for(Some(require_new(vm, args)?), F::PROTOTYPE)?;
    let collection = Collection::<F>::with_prototype(vm, prototype);
    let this = Value::from(collection);
    if args.get(0).is_nullish() {
        return Ok(this);
    }
    let (name, builtin): (_, NativeFn) = (if F::WIDTH > 1 { vm.names.set } else { vm.names.add }, insert::<F>);
    let adder = this.get(vm, name)?.require_callable(vm)?;
    let is_builtin =
        adder.downcast::<NativeFunction>().is_some_and(|adder| std::ptr::fn_addr_eq(adder.function, builtin));
    vm.iterate(args.get(0), |item| {
        let entry = if F::WIDTH > 1 { split_entry(vm, item)? } else { [item; 2] };
        if is_builtin {
            collection.insert(vm, storable_key::<F>(vm, entry[0])?, entry[1])
        } else {
            vm.call(adder, this, &entry[..F::WIDTH]).map(|_| ())
        }
    })?;
    Ok(this)
}

fn split_entry(vm: &Vm, item: Value) -> JsResult<[Value; 2]> {
    let message = || format!("Iterator value {} is not an entry object", vm.describe(item));
    let entry = item.as_object().ok_or_else(|| vm.type_error(message()))?;
    Ok([entry.get_index(vm, 0)?, entry.get_index(vm, 1)?])
}

#[inline(always)]
fn storable_key<F: Flavor>(vm: &Vm, key: Value) -> JsResult<Key> {
    if F::IS_WEAK {
        let problem =
            if F::WIDTH > 1 { "Invalid value used as weak map key" } else { "Invalid value used in weak set" };
        require_weakly_holdable(vm, key, problem)?;
    }
    Ok(Key::new(key))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.get>
pub(super) fn get<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(Collection::<F>::of_this(vm, args)?.get(vm, Key::new(args.get(0))).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.has>
pub(super) fn has<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(Collection::<F>::of_this(vm, args)?.has(vm, Key::new(args.get(0))).into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.set>, and <https://tc39.es/ecma262/#sec-set.prototype.add>.
pub(super) fn insert<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Collection::<F>::of_this(vm, args)?.insert(vm, storable_key::<F>(vm, args.get(0))?, args.get(1))?;
    Ok(args.this)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.delete>
pub(super) fn delete<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Collection::<F>::of_this(vm, args)?.remove(vm, Key::new(args.get(0))).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.clear>
pub(super) fn clear<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Collection::<F>::of_this(vm, args)?.clear(vm);
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-get-map.prototype.size>
pub(super) fn size<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(Collection::<F>::of_this(vm, args)?.len().into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.foreach>
pub(super) fn for_each<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (collection, callback) = (Collection::<F>::of_this(vm, args)?, args.get(0).require_callable(vm)?);
    let mut cursor = collection.cursor();
    while let Some(position) = collection.advance(&mut cursor) {
        vm.call(callback, args.get(1), &[collection.value_at(position), collection.key_at(position), args.this])?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsert>
pub(super) fn get_or_insert<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (map, key) = (Collection::<F>::of_this(vm, args)?, storable_key::<F>(vm, args.get(0))?);
    map.get(vm, key).map_or_else(|| map.append(vm, key, args.get(1)).map(|()| args.get(1)), Ok)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed>
pub(super) fn get_or_insert_computed<F: Flavor>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (map, key) = (Collection::<F>::of_this(vm, args)?, storable_key::<F>(vm, args.get(0))?);
    let compute = args.get(1).require_callable(vm)?;
    if let Some(value) = map.get(vm, key) {
        return Ok(value);
    }
    let value = vm.call(compute, Value::UNDEFINED, &[key.value()])?;
    map.insert(vm, key, value).map(|()| value)
}

/// <https://tc39.es/ecma262/#sec-map.groupby>
pub(super) fn group_by(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (classify, groups) = (args.get(1).require_callable(vm)?, Collection::<Map>::new(vm));
    let mut index = 0u64;
    vm.iterate(args.get(0), |item| {
        let key = Key::new(vm.call(classify, Value::UNDEFINED, &[item, index.into()])?);
        index += 1;
        match groups.get(vm, key).and_then(Value::as_object).and_then(Object::as_array) {
            Some(group) => group.object().create_data_property(vm, PropertyKey::index(group.length()), item),
            None => groups.append(vm, key, Array::new(vm, &[item]).into()),
        }
    })?;
    Ok(groups.into())
}
