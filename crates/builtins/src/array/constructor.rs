//! The `Array` constructor and its own methods.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{Arguments, Array, Blueprint, Class, Intrinsic, JsResult, Known, Member, Shape, Value, Vm};

use super::array_like::ArrayLike;
use super::output::{Output, constructor_of};

pub(super) static ARRAY: Blueprint = Blueprint::constructor(
    "Array",
    1,
    construct,
    Some(Intrinsic::ArrayPrototype),
    &[
        Member::method("isArray", 1, is_array).known(&Known::ArrayIsArray),
        Member::script("from", include_str!("scripts/from.js")),
        Member::script("fromAsync", include_str!("scripts/from_async.js")),
        Member::method("of", 0, of),
        crate::SPECIES,
    ],
)
.known(&Known::ArrayConstructor);

/// <https://tc39.es/ecma262/#sec-array>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let subclass = args.new_target.filter(|&target| target != args.callee.object());
    let prototype = subclass.map(|_| vm.prototype_for(subclass, Intrinsic::ArrayPrototype)).transpose()?;
    let array = match *args.values {
        [length] if let Some(length) = length.as_number() => {
            if f64::from(length as u32) != length {
                return Err(vm.range_error("Invalid array length"));
            }
            Array::with_length(vm, length as u64, prototype)?
        }
        _ if prototype.is_none() => Array::new(vm, args.values),
        _ => Array::with_shape(vm, Shape::root(vm, prototype, Class::ARRAY, 0), &[], args.values),
    };
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.isarray>
fn is_array(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    args.get(0).as_object().map_or(Ok(false), |object| object.is_array(vm)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-array.of>
fn of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let mut output = Output::new(vm, constructor_of(vm, args.this), Some(args.values.len() as u64))?;
    output.extend(vm, args.values)?;
    output.finish(vm)
}

/// `Array.from` without a map function.
pub(super) fn from(vm: &Vm, this: Value, items: Value) -> JsResult<Value> {
    if items.is_nullish() {
        return Err(vm.not_iterable(items));
    }
    let constructor = constructor_of(vm, this);
    // With no getter and no constructor to run, nothing can tell iteration from a copy.
    let is_copy = constructor.is_none()
        && vm.is_plain_array(items)
        && ArrayLike::new(vm, items.to_object(vm)?)?.readable(vm).is_some();
    let method = if is_copy { None } else { items.get_method(vm, vm.symbols.iterator)? };
    let Some(method) = method else {
        let source = ArrayLike::new(vm, items.to_object(vm)?)?;
        let mut output = Output::new(vm, constructor, Some(source.length))?;
        output.copy(vm, source, 0..source.length)?;
        return output.finish(vm);
    };
    let mut output = Output::new(vm, constructor, None)?;
    let iterator = IteratorRecord::open_with(vm, items, method)?;
    while let Some(value) = iterator.next_value(vm)? {
        output.push(vm, value).map_err(|thrown| iterator.close_after(vm, thrown))?;
    }
    output.finish(vm)
}
