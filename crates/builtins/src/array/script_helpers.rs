//! What the methods in `scripts/` call as `$name`.

use tackjs_runtime::{Arguments, JsResult, Member, Value, Vm};

use super::array_like::receiver;
use super::output::{Output, array_to_fill, constructor_of, reserve_for, species_of};
use super::{constructor, copy};

pub(crate) const HELPERS: &[Member] = &[
    Member::method("arrayReceiver", 2, array_receiver),
    Member::method("arrayLength", 1, |vm, args| args.get(0).to_length(vm).map(Value::from)),
    Member::method("arraySpecies", 1, array_species),
    Member::method("arrayToFill", 1, new_array_to_fill),
    Member::method("customArrayConstructor", 1, |vm, args| {
        Ok(constructor_of(vm, args.get(0)).map_or(Value::UNDEFINED, Value::from))
    }),
    Member::method("arrayFrom", 2, |vm, args| constructor::from(vm, args.get(0), args.get(1))),
    Member::method("pushFlattened", 3, push_flattened),
    Member::method("throwNotCallable", 1, |vm, args| args.get(0).require_callable(vm)),
    Member::method("throwEmptyReduce", 0, |vm, _| Err(vm.type_error("Reduce of empty array with no initial value"))),
    Member::method("iterationMethod", 2, iteration_method),
    Member::method("isPlainArray", 1, |vm, args| Ok(vm.is_plain_array(args.get(0)).into())),
    Member::computed("iteratorKey", |vm| vm.symbols.iterator.to_value(vm)),
    Member::computed("asyncIteratorKey", |vm| vm.symbols.async_iterator.to_value(vm)),
    Member::script("iterableThrough", include_str!("scripts/iterable_through.js")),
    Member::script("collectAsync", include_str!("scripts/collect_async.js")),
];

/// `(this, method)`: gives the object that a primitive receiver stands for.
fn array_receiver(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    receiver(vm, args.get(0), &args.get(1).to_string(vm)?.to_rust_string(vm)).map(Value::from)
}

/// `(object)`: gives the constructor of a method's result, or undefined for a plain array.
fn array_species(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(species_of(vm, args.get(0).to_object(vm)?)?.map_or(Value::UNDEFINED, Value::from))
}

/// `(length)`: gives an empty array with room for that many elements.
fn new_array_to_fill(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let length = args.get(0).to_length(vm)?;
    let array = array_to_fill(vm, length)?;
    reserve_for(vm, array, length)?;
    Ok(array.into())
}

/// `(target, count, value)`: adds an array's elements or any other value from index `count` on. Gives the new count.
fn push_flattened(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let mut output = Output { object: args.get(0).to_object(vm)?, count: args.get(1).to_length(vm)? };
    copy::push_flattened(vm, &mut output, args.get(2), 1)?;
    Ok(output.count.into())
}

/// `(items, key)`: gives the method, or undefined.
fn iteration_method(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let items = args.get(0);
    if items.is_nullish() {
        return Err(vm.not_iterable(items));
    }
    Ok(items.get_method(vm, args.get(1).to_key(vm)?)?.unwrap_or(Value::UNDEFINED))
}
