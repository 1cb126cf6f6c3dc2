//! Making typed arrays: the constructors, `from`, `of`, and species.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{Arguments, Array, ElementKind, InstanceData, JsResult, Object, Shape, Value, ValueList, Vm};

use super::copying::{copy_array_like, copy_elements, require_same_content};
use super::kinds::describe;
use super::{TypedArray, TypedData, require_array};
use crate::binary::buffer::{Buffer, BufferData};
use crate::binary::{detached_error, instance_prototype, require_new};

/// <https://tc39.es/ecma262/#sec-typedarray>
pub(super) fn construct(vm: &Vm, args: &Arguments<'_>, kind: ElementKind) -> JsResult<Value> {
    require_new(vm, args)?;
    let prototype = || instance_prototype(vm, args, describe(kind).prototype);
    let Some(source) = args.get(0).as_object() else {
        let length = args.get(0).to_index(vm, "typed array length")?;
        return TypedData::zeroed(vm, Some(prototype()?), kind, length).map(Value::from);
    };
    let prototype = prototype()?;
    if let Some(buffer) = source.instance::<BufferData>(vm) {
        return view_buffer(vm, prototype, kind, buffer, args.get(1), args.get(2)).map(Value::from);
    }
    if let Some(source) = source.instance::<TypedData>(vm) {
        if source.is_out_of_bounds() {
            return Err(detached_error(vm, "Construct"));
        }
        let length = source.length();
        let array = TypedData::zeroed(vm, Some(prototype), kind, length as u64)?;
        return copy_elements(vm, array, 0, source, length).map(|()| array.into());
    }
    // Converting numbers runs no script code, so no snapshot of them is needed.
    let holds_numbers = matches!(source.element_kind(), ElementKind::Int32 | ElementKind::Double);
    let source = if holds_numbers && vm.is_plain_array(source.into()) { source } else { gather(vm, source.into())? };
    let length = source.length(vm)?;
    let array = TypedData::zeroed(vm, Some(prototype), kind, length)?;
    copy_array_like(vm, array, 0, source, length as usize).map(|()| array.into())
}

/// An array of what the value yields if it is iterable; otherwise the value itself, as an array-like object.
fn gather(vm: &Vm, source: Value) -> JsResult<Object> {
    if vm.is_plain_array(source) {
        return Ok(Array::from_list(vm, vm.iterable_to_list(source)?).object());
    }
    let Some(method) = source.get_method(vm, vm.symbols.iterator)? else { return source.to_object(vm) };
    let (iterator, values) = (IteratorRecord::open_with(vm, source, method)?, Array::from_list(vm, ValueList::new()));
    while let Some(value) = iterator.next_value(vm)? {
        values.push(vm, value)?;
    }
    Ok(values.object())
}

/// InitializeTypedArrayFromArrayBuffer.
pub(super) fn view_buffer(
    vm: &Vm,
    prototype: Object,
    kind: ElementKind,
    buffer: Buffer,
    offset: Value,
    length: Value,
) -> JsResult<TypedArray> {
    let size = kind.element_bytes() as u64;
    let misaligned = |what| vm.range_error(format!("{what} of {} should be a multiple of {size}", describe(kind).name));
    let offset = offset.to_index(vm, "typed array offset")?;
    if offset & (size - 1) != 0 {
        return Err(misaligned("start offset"));
    }
    let length = (!length.is_undefined()).then(|| length.to_index(vm, "typed array length")).transpose()?;
    if buffer.is_detached() {
        return Err(detached_error(vm, "Construct"));
    }
    let room = (buffer.bytes().len() as u64).checked_sub(offset);
    let room =
        room.ok_or_else(|| vm.range_error(format!("Start offset {offset} is outside the bounds of the buffer")))?;
    let byte_length = match length {
        Some(length) if length * size > room => {
            return Err(vm.range_error(format!("Invalid typed array length: {length}")));
        }
        Some(length) => Some(length * size),
        None if !buffer.has_fixed_length() => None,
        None if room & (size - 1) != 0 => return Err(misaligned("byte length")),
        None => Some(room),
    };
    Ok(TypedData::view_of(vm, prototype, kind, buffer, offset as u32, byte_length.map(|bytes| bytes as u32)))
}

/// TypedArrayCreateFromCtor.
fn create_with(vm: &Vm, constructor: Value, arguments: &[Value]) -> JsResult<TypedArray> {
    let array = require_array(vm, vm.construct(constructor, arguments, constructor)?.into())?;
    if array.is_out_of_bounds() {
        return Err(detached_error(vm, "Construct"));
    }
    if matches!(arguments, [length] if length.as_number() > Some(array.length() as f64)) {
        return Err(vm.type_error("Derived TypedArray constructor created an array which was too small"));
    }
    Ok(array)
}

/// Whether looking up the array's species would run no script and find the constructor of its kind.
pub(super) fn has_plain_species(vm: &Vm, array: TypedArray) -> bool {
    let kind = describe(array.kind);
    let shape =
        kind.plain_shape.shape(vm, || Shape::root(vm, Some(vm.intrinsic(kind.prototype)), TypedData::class(), 0));
    array.object().shape_id() == shape.id()
        && kind.plain_species.holds(vm, |watch| {
            let constructor = vm.intrinsic(kind.constructor);
            watch.data_constant(vm.intrinsic(kind.prototype), vm.names.constructor) == Some(constructor.into())
                && crate::has_built_in_species(vm, watch, constructor)
        })
}

/// TypedArraySpeciesCreate.
pub(super) fn species_create(vm: &Vm, exemplar: TypedArray, arguments: &[Value]) -> JsResult<TypedArray> {
    let species = vm.species_constructor(exemplar.object(), describe(exemplar.kind).constructor)?;
    let array = create_with(vm, species.into(), arguments)?;
    require_same_content(vm, array, exemplar).map(|()| array)
}

/// TypedArraySpeciesCreate with a length.
pub(super) fn species_with_length(vm: &Vm, exemplar: TypedArray, length: usize) -> JsResult<TypedArray> {
    if has_plain_species(vm, exemplar) {
        TypedData::zeroed(vm, None, exemplar.kind, length as u64)
    } else {
        species_create(vm, exemplar, &[length.into()])
    }
}

fn this_constructor(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let constructor = args.this.as_constructor(vm).map(Value::from);
    constructor.ok_or_else(|| vm.type_error(format!("{} is not a constructor", vm.describe(args.this))))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.from>
pub(super) fn from(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let constructor = this_constructor(vm, args)?;
    let mapper = (!args.get(1).is_undefined()).then(|| args.get(1).require_callable(vm)).transpose()?;
    let source = gather(vm, args.get(0))?;
    let length = source.length(vm)?;
    let array = create_with(vm, constructor, &[length.into()])?;
    let Some(mapper) = mapper else {
        return copy_array_like(vm, array, 0, source, length as usize).map(|()| array.into());
    };
    for index in 0..length {
        array.write(
            vm,
            index as usize,
            vm.call(mapper, args.get(2), &[source.get_index(vm, index)?, index.into()])?,
        )?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.of>
pub(super) fn of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = create_with(vm, this_constructor(vm, args)?, &[args.values.len().into()])?;
    args.values.iter().enumerate().try_for_each(|(index, &value)| array.write(vm, index, value))?;
    Ok(array.into())
}
