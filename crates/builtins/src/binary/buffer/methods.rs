//! The constructors and methods of `ArrayBuffer` and `SharedArrayBuffer`.

use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, Value, Vm};

use super::{Buffer, BufferData, SharedMemory, checked_length};
use crate::SPECIES;
use crate::binary::data_view::DataViewData;
use crate::binary::typed_array::TypedData;
use crate::binary::{detached_error, instance_prototype, memory, method_name, require_new};

pub(in crate::binary) static ARRAY_BUFFER: Blueprint = Blueprint::constructor(
    "ArrayBuffer",
    1,
    construct::<false>,
    Some(Intrinsic::ArrayBufferPrototype),
    &[Member::method("isView", 1, is_view), SPECIES],
);

pub(in crate::binary) static ARRAY_BUFFER_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::ArrayBuffer),
    Member::getter("byteLength", byte_length::<false>),
    Member::method("slice", 2, slice::<false>),
    Member::getter("maxByteLength", max_byte_length::<false>),
    Member::getter("resizable", is_resizable::<false>),
    Member::method("resize", 1, resize),
    Member::method("transfer", 0, |vm, args| transfer(vm, args, true)),
    Member::method("transferToFixedLength", 0, |vm, args| transfer(vm, args, false)),
    Member::getter("detached", detached),
    Member::tag("ArrayBuffer"),
]);

pub(in crate::binary) static SHARED_ARRAY_BUFFER: Blueprint = Blueprint::constructor(
    "SharedArrayBuffer",
    1,
    construct::<true>,
    Some(Intrinsic::SharedArrayBufferPrototype),
    &[SPECIES],
);

pub(in crate::binary) static SHARED_ARRAY_BUFFER_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::SharedArrayBuffer),
    Member::getter("byteLength", byte_length::<true>),
    Member::method("slice", 2, slice::<true>),
    Member::getter("maxByteLength", max_byte_length::<true>),
    Member::getter("growable", is_resizable::<true>),
    Member::method("grow", 1, grow),
    Member::tag("SharedArrayBuffer"),
]);

fn name_of<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>) -> String {
    method_name(vm, args, if SHARED { "SharedArrayBuffer" } else { "ArrayBuffer" })
}

fn require_buffer<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>, value: Value) -> JsResult<Buffer> {
    let buffer = value.instance::<BufferData>(vm).filter(|buffer| buffer.is_shared() == SHARED);
    buffer.ok_or_else(|| vm.incompatible_receiver(&name_of::<SHARED>(vm, args), value))
}

fn require_attached(vm: &Vm, args: &Arguments<'_>, buffer: Buffer) -> JsResult<()> {
    if buffer.is_detached() { Err(detached_error(vm, &name_of::<false>(vm, args))) } else { Ok(()) }
}

/// The receiver and its greatest length.
fn this_resizable<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<(Buffer, u32)> {
    let buffer = require_buffer::<SHARED>(vm, args, args.this)?;
    let max = buffer.max_length.ok_or_else(|| vm.incompatible_receiver(&name_of::<SHARED>(vm, args), args.this))?;
    Ok((buffer, max))
}

/// <https://tc39.es/ecma262/#sec-arraybuffer-length>
fn construct<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_new(vm, args)?;
    let length = args.get(0).to_index(vm, "array buffer length")?;
    let max = args.get(1).as_object().map(|options| options.get(vm, vm.key("maxByteLength"))).transpose()?;
    let max =
        max.filter(|max| !max.is_undefined()).map(|max| max.to_index(vm, "array buffer max length")).transpose()?;
    if max.is_some_and(|max| length > max) {
        return Err(vm.range_error("Invalid array buffer max length"));
    }
    let default = if SHARED { Intrinsic::SharedArrayBufferPrototype } else { Intrinsic::ArrayBufferPrototype };
    let prototype = instance_prototype(vm, args, default)?;
    let max = max.map(|max| checked_length(vm, max)).transpose()?;
    if SHARED {
        Ok(SharedMemory::zeroed(vm, length, max)?.to_buffer(vm, prototype).into())
    } else {
        BufferData::zeroed(vm, prototype, length, max).map(Value::from)
    }
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.isview>
fn is_view(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let value = args.get(0);
    Ok((value.instance::<TypedData>(vm).is_some() || value.instance::<DataViewData>(vm).is_some()).into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.bytelength>
fn byte_length<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(require_buffer::<SHARED>(vm, args, args.this)?.bytes().len().into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.maxbytelength>
fn max_byte_length<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let buffer = require_buffer::<SHARED>(vm, args, args.this)?;
    Ok(buffer.max_length.filter(|_| !buffer.is_detached()).map_or(buffer.bytes().len().into(), Value::from))
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.resizable>
fn is_resizable<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(require_buffer::<SHARED>(vm, args, args.this)?.max_length.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.detached>
fn detached(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(require_buffer::<false>(vm, args, args.this)?.is_detached().into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice>
fn slice<const SHARED: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let buffer = require_buffer::<SHARED>(vm, args, args.this)?;
    require_attached(vm, args, buffer)?;
    let length = buffer.bytes().len() as u64;
    let start = args.get(0).to_relative_index(vm, length, 0)? as usize;
    let count = (args.get(1).to_relative_index(vm, length, length)? as usize).saturating_sub(start);
    let default = if SHARED { Intrinsic::SharedArrayBuffer } else { Intrinsic::ArrayBuffer };
    let species = Value::from(vm.species_constructor(buffer.object(), default)?);
    let copy = require_buffer::<SHARED>(vm, args, vm.construct(species, &[count.into()], species)?.into())?;
    require_attached(vm, args, copy)?;
    if copy == buffer || memory::overlap(copy.bytes(), buffer.bytes()) {
        return Err(vm.type_error("ArrayBuffer subclass returned this from species constructor"));
    }
    if copy.bytes().len() < count {
        return Err(vm.type_error("ArrayBuffer subclass returned too small a buffer from species constructor"));
    }
    require_attached(vm, args, buffer)?;
    let rest = buffer.bytes().get(start..).unwrap_or_default();
    memory::copy(copy.bytes(), &rest[..count.min(rest.len())]);
    Ok(copy.into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize>
fn resize(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (buffer, max) = this_resizable::<false>(vm, args)?;
    let length = args.get(0).to_index(vm, "array buffer length")?;
    require_attached(vm, args, buffer)?;
    if length > max.into() {
        return Err(vm.range_error("ArrayBuffer.prototype.resize: Invalid length parameter"));
    }
    buffer.resize(vm, length as usize, max as usize).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-sharedarraybuffer.prototype.grow>
fn grow(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (buffer, _) = this_resizable::<true>(vm, args)?;
    let length = args.get(0).to_index(vm, "array buffer length")?;
    if buffer.shared_memory().is_some_and(|memory| memory.grow(length)) {
        Ok(Value::UNDEFINED)
    } else {
        Err(vm.range_error("SharedArrayBuffer.prototype.grow: Invalid length parameter"))
    }
}

/// <https://tc39.es/ecma262/#sec-arraybuffercopyanddetach>
fn transfer(vm: &Vm, args: &Arguments<'_>, stays_resizable: bool) -> JsResult<Value> {
    let buffer = require_buffer::<false>(vm, args, args.this)?;
    let length = match args.get(0) {
        Value::UNDEFINED => buffer.bytes().len() as u64,
        length => length.to_index(vm, "array buffer length")?,
    };
    require_attached(vm, args, buffer)?;
    let max = buffer.max_length.filter(|_| stays_resizable);
    if max.is_some_and(|max| length > max.into()) {
        return Err(vm.range_error("Invalid array buffer length"));
    }
    buffer.resize(vm, checked_length(vm, length)? as usize, 0)?;
    Ok(BufferData::create(vm, vm.intrinsic(Intrinsic::ArrayBufferPrototype), buffer.detach(), max).into())
}
