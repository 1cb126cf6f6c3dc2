//! Binary data: buffers, typed arrays, `DataView` and `Atomics`.

mod atomics;
mod buffer;
mod data_view;
mod element;
mod memory;
mod typed_array;

pub use atomics::{has_timed_waits, settle_async_waits};
pub use buffer::{SharedMemory, detach_array_buffer};
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, Object, Thrown, Vm};

pub(crate) const GLOBALS: &[Member] = &[
    Member::intrinsic("ArrayBuffer", Intrinsic::ArrayBuffer),
    Member::intrinsic("SharedArrayBuffer", Intrinsic::SharedArrayBuffer),
    Member::intrinsic("Atomics", Intrinsic::Atomics),
    Member::intrinsic("DataView", Intrinsic::DataView),
    Member::intrinsic("Int8Array", Intrinsic::Int8Array),
    Member::intrinsic("Uint8Array", Intrinsic::Uint8Array),
    Member::intrinsic("Uint8ClampedArray", Intrinsic::Uint8ClampedArray),
    Member::intrinsic("Int16Array", Intrinsic::Int16Array),
    Member::intrinsic("Uint16Array", Intrinsic::Uint16Array),
    Member::intrinsic("Int32Array", Intrinsic::Int32Array),
    Member::intrinsic("Uint32Array", Intrinsic::Uint32Array),
    Member::intrinsic("Float16Array", Intrinsic::Float16Array),
    Member::intrinsic("Float32Array", Intrinsic::Float32Array),
    Member::intrinsic("Float64Array", Intrinsic::Float64Array),
    Member::intrinsic("BigInt64Array", Intrinsic::BigInt64Array),
    Member::intrinsic("BigUint64Array", Intrinsic::BigUint64Array),
];
pub(crate) const HELPERS: &[Member] = typed_array::HELPERS;

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    match id {
        Intrinsic::ArrayBuffer => Some(&buffer::ARRAY_BUFFER),
        Intrinsic::ArrayBufferPrototype => Some(&buffer::ARRAY_BUFFER_PROTOTYPE),
        Intrinsic::SharedArrayBuffer => Some(&buffer::SHARED_ARRAY_BUFFER),
        Intrinsic::SharedArrayBufferPrototype => Some(&buffer::SHARED_ARRAY_BUFFER_PROTOTYPE),
        Intrinsic::Atomics => Some(&atomics::ATOMICS),
        Intrinsic::DataView => Some(&data_view::CONSTRUCTOR),
        Intrinsic::DataViewPrototype => Some(&data_view::PROTOTYPE),
        _ => typed_array::blueprint(id),
    }
}

fn require_new(vm: &Vm, args: &Arguments<'_>) -> JsResult<Object> {
    let name = || args.callee.name.to_rust_string(vm);
    args.new_target.ok_or_else(|| vm.type_error(format!("Constructor {} requires 'new'", name())))
}

/// The prototype for what a constructor is making. Its own `prototype` cannot change, so that needs no lookup.
fn instance_prototype(vm: &Vm, args: &Arguments<'_>, default: Intrinsic) -> JsResult<Object> {
    vm.prototype_for(args.new_target.filter(|&target| target != args.callee.object()), default)
}

/// The running method's full name, for a message.
#[cold]
fn method_name(vm: &Vm, args: &Arguments<'_>, class: &str) -> String {
    let name = args.callee.name.to_rust_string(vm);
    match name.strip_prefix("get ") {
        Some(name) => format!("get {class}.prototype.{name}"),
        None => format!("{class}.prototype.{name}"),
    }
}

#[cold]
fn detached_error(vm: &Vm, operation: &str) -> Thrown {
    vm.type_error(format!("Cannot perform {operation} on a detached or out-of-bounds ArrayBuffer"))
}
