//! `DataView`.

use tackjs_runtime::{
    Arguments, Blueprint, ElementKind, Instance, Intrinsic, JsResult, Member, Value, Vm, object_class, trace_fields,
};

use super::buffer::{Buffer, BufferData};
use super::memory::Bytes;
use super::{detached_error, element, instance_prototype, method_name, require_new};

pub(super) struct DataViewData {
    buffer: Buffer,
    offset: u32,
    /// None if the view reaches to the end of a buffer that can be resized.
    length: Option<u32>,
}
trace_fields!(DataViewData { buffer });
object_class!(DataViewData, "DataView");

pub(super) static CONSTRUCTOR: Blueprint =
    Blueprint::constructor("DataView", 1, construct, Some(Intrinsic::DataViewPrototype), &[]);

macro_rules! prototype {
    ($($name:literal: $kind:ident,)*) => {
        Blueprint::object(&[
            Member::intrinsic("constructor", Intrinsic::DataView),
            Member::getter("buffer", buffer),
            Member::getter("byteLength", byte_length),
            Member::getter("byteOffset", byte_offset),
            $(
                Member::method(concat!("get", $name), 1, |vm, args| get(vm, args, ElementKind::$kind)),
                Member::method(concat!("set", $name), 2, |vm, args| set(vm, args, ElementKind::$kind)),
            )*
            Member::tag("DataView"),
        ])
    };
}

pub(super) static PROTOTYPE: Blueprint = prototype! {
    "Int8": Int8Array,
    "Uint8": Uint8Array,
    "Int16": Int16Array,
    "Uint16": Uint16Array,
    "Int32": Int32Array,
    "Uint32": Uint32Array,
    "Float16": Float16Array,
    "Float32": Float32Array,
    "Float64": Float64Array,
    "BigInt64": BigInt64Array,
    "BigUint64": BigUint64Array,
};

/// <https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_new(vm, args)?;
    let buffer = args.get(0).instance::<BufferData>(vm);
    let buffer =
        buffer.ok_or_else(|| vm.type_error("First argument to DataView constructor must be an ArrayBuffer"))?;
    let offset = args.get(1).to_index(vm, "DataView offset")?;
    let room = || match (buffer.bytes().len() as u64).checked_sub(offset) {
        _ if buffer.is_detached() => Err(detached_error(vm, "DataView")),
        Some(room) => Ok(room),
        None => Err(vm.range_error(format!("Start offset {offset} is outside the bounds of the buffer"))),
    };
    let check = |length: Option<u64>, room| match length {
        Some(length) if length > room => Err(vm.range_error(format!("Invalid DataView length {length}"))),
        _ => Ok(()),
    };
    let first_room = room()?;
    let length = match args.get(2) {
        Value::UNDEFINED => buffer.has_fixed_length().then_some(first_room),
        length => Some(length.to_index(vm, "DataView length")?),
    };
    check(length, first_room)?;
    let prototype = instance_prototype(vm, args, Intrinsic::DataViewPrototype)?;
    check(length, room()?)?;
    let data = DataViewData { buffer, offset: offset as u32, length: length.map(|length| length as u32) };
    Ok(Instance::new(vm, Some(prototype), data).into())
}

#[inline]
fn this_view(vm: &Vm, args: &Arguments<'_>) -> JsResult<Instance<DataViewData>> {
    args.this.instance(vm).ok_or_else(|| vm.incompatible_receiver(&method_name(vm, args, "DataView"), args.this))
}

impl DataViewData {
    #[inline]
    fn bytes(&self, vm: &Vm, args: &Arguments<'_>) -> JsResult<&Bytes> {
        let bytes = self.buffer.window(self.offset, self.length);
        bytes.ok_or_else(|| detached_error(vm, &method_name(vm, args, "DataView")))
    }

    #[inline(always)]
    fn element(&self, vm: &Vm, args: &Arguments<'_>, index: u64, kind: ElementKind) -> JsResult<&Bytes> {
        let bytes = self.bytes(vm, args)?;
        let element = usize::try_from(index).ok().and_then(|index| bytes.get(index..)?.get(..kind.element_bytes()));
        element.ok_or_else(|| vm.range_error("Offset is outside the bounds of the DataView"))
    }
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.buffer>
fn buffer(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(this_view(vm, args)?.buffer.into())
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.bytelength>
fn byte_length(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(this_view(vm, args)?.bytes(vm, args)?.len().into())
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.byteoffset>
fn byte_offset(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let view = this_view(vm, args)?;
    view.bytes(vm, args).map(|_| view.offset.into())
}

#[inline(always)]
fn request_index(vm: &Vm, value: Value) -> JsResult<u64> {
    match value.as_int32() {
        Some(index @ 0..) => Ok(index as u64),
        _ => value.to_index(vm, "DataView offset"),
    }
}

/// Converts between little-endian order and the order that a script asked for.
#[inline(always)]
fn reorder(bits: u64, kind: ElementKind, is_little_endian: Value) -> u64 {
    if is_little_endian.is_truthy() { bits } else { bits.swap_bytes() >> (64 - 8 * kind.element_bytes()) }
}

/// <https://tc39.es/ecma262/#sec-getviewvalue>
#[inline(always)]
fn get(vm: &Vm, args: &Arguments<'_>, kind: ElementKind) -> JsResult<Value> {
    let view = this_view(vm, args)?;
    let source = view.element(vm, args, request_index(vm, args.get(0))?, kind)?;
    let mut bytes = [0; 8];
    bytes.iter_mut().zip(source).for_each(|(byte, source)| *byte = source.get());
    element::decode(vm, kind, reorder(u64::from_le_bytes(bytes), kind, args.get(1)))
}

/// <https://tc39.es/ecma262/#sec-setviewvalue>
#[inline(always)]
fn set(vm: &Vm, args: &Arguments<'_>, kind: ElementKind) -> JsResult<Value> {
    let (view, index) = (this_view(vm, args)?, request_index(vm, args.get(0))?);
    let bytes = reorder(element::encode(vm, kind, args.get(1))?, kind, args.get(2)).to_le_bytes();
    view.element(vm, args, index, kind)?.iter().zip(bytes).for_each(|(target, byte)| target.set(byte));
    Ok(Value::UNDEFINED)
}
