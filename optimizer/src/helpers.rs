//! The runtime functions that compiled code calls. Each does what the interpreter's handler does off its fast path.
//!
//! All arguments are one word each. A helper gives `Value::THROWN` if it throws.

use tackjs_bytecode::{Comparison, FunctionId, Pc, RuntimeFunction};
use tackjs_runtime::gc::{CellPtr, SizeClass};
use tackjs_runtime::ic::{KeyedIc, LiteralIc, PropertyIc};
use tackjs_runtime::ops::{BinaryOp, UnaryOp, double_to_int32};
use tackjs_runtime::{
    Array, Closure, Code, Coroutine, Gc, JsResult, JsString, NativeFunction, Object, PropertyKey, Scope, Shape, Thrown,
    Value, Vm, language,
};

use crate::compiled::Compiled;
use crate::ir::Writes;

/// A helper, and what the optimizer must know about it.
#[derive(Clone, Copy)]
pub(crate) struct Helper {
    pub(crate) name: &'static str,
    pub(crate) address: usize,
    /// The arguments after the runtime and before the list.
    pub(crate) fixed: u8,
    pub(crate) has_list: bool,
    pub(crate) writes: Writes,
    pub(crate) throws: bool,
}

macro_rules! helpers {
    ($(
        $(#[$doc:meta])* $writes:ident $throws:ident
        fn $name:ident($vm:tt $(, $argument:ident: $type:ty)* $(; $list:ident)?) $body:block
    )*) => {$(
        $(#[$doc])*
        pub(crate) fn $name() -> Helper {
            // SAFETY: the builder passes arguments of these types, and a list as its address and its length.
            unsafe extern "C" fn run($vm: &Vm, $($argument: $type,)* $($list: *const Value, count: usize)?) -> Value {
                // SAFETY: see above.
                $(let $list = unsafe { std::slice::from_raw_parts($list, count) };)?
                let body = || -> JsResult<Value> { Ok($body.into()) };
                body().unwrap_or(Value::THROWN)
            }
            Helper {
                name: stringify!($name),
                address: run as *const () as usize,
                fixed: <[&str]>::len(&[$(stringify!($argument)),*]) as u8,
                has_list: !stringify!($($list)?).is_empty(),
                writes: Writes::$writes,
                throws: stringify!($throws) == "throws",
            }
        }
    )*};
}

/// The result of a helper that gives nothing.
fn done((): ()) -> Value {
    Value::UNDEFINED
}

helpers! {
    Anything throws fn binary(vm, op: BinaryOp, left: Value, right: Value) { op.apply(vm, left, right)? }
    /// `binary`, for operands that are no objects.
    Nothing throws fn primitive_binary(vm, op: BinaryOp, left: Value, right: Value) { op.apply(vm, left, right)? }
    Nothing throws fn concat(vm, left: JsString, right: JsString) { left.concat(vm, right)? }
    Nothing throws fn concat_all(vm; parts) { vm.concat_all(parts)? }
    Anything throws fn unary(vm, op: UnaryOp, value: Value) { op.apply(vm, value)? }
    Anything throws fn compare(vm, comparison: Comparison, left: Value, right: Value) {
        left.compare(vm, comparison, right)?
    }
    /// `compare`, for operands that are no objects.
    Nothing throws fn primitive_compare(vm, comparison: Comparison, left: Value, right: Value) {
        left.compare(vm, comparison, right)?
    }
    Nothing total fn strict_equals(vm, left: Value, right: Value) { left.strict_equals(vm, right) }
    Nothing total fn is_truthy(_, value: Value) { value.is_truthy() }
    Nothing total fn is_apply(vm, value: Value) { value.passes(vm, tackjs_bytecode::TypeTest::Apply) }
    Nothing total fn truncate(_, bits: u64) { double_to_int32(f64::from_bits(bits)) }
    /// The int32 that a value equals, or `otherwise`.
    Nothing total fn switch_key(_, value: Value, otherwise: i32) { value.switch_key().unwrap_or(otherwise) }
    Nothing total fn type_name(vm, value: Value) { value.type_name(vm) }
    Anything throws fn to_string(vm, value: Value) { value.to_string(vm)? }
    /// `to_string`, for a value that is no object.
    Nothing throws fn primitive_to_string(vm, value: Value) { value.to_string(vm)? }
    Anything throws fn to_stable_key(vm, key: Value, receiver: Value) { key.to_stable_key(vm, receiver)? }
    Nothing total fn coerce_this(vm, this: Value) { this.coerce_this(vm) }
    Anything throws fn instance_of(vm, value: Value, target: Value) { value.instance_of(vm, target)? }
    Nothing total fn flatten(vm, string: JsString) { string.view(vm).len() }
    Nothing total fn unit_string(vm, unit: u32) { JsString::from_unit(vm, unit as u16) }

    Anything throws fn get_property(vm, cache: &PropertyIc, object: Value, key: PropertyKey, this: Value) {
        cache.get(vm, object, key, this)?
    }
    Anything throws fn set_property(vm, cache: &PropertyIc, object: Value, key: PropertyKey, value: Value, strict: bool) {
        done(cache.set(vm, object, key, value, strict)?)
    }
    Anything throws fn define_property(vm, cache: &PropertyIc, object: Value, key: PropertyKey, value: Value) {
        done(cache.define(vm, object, key, value)?)
    }
    Anything throws fn get_global(vm, cache: &PropertyIc, key: PropertyKey, for_typeof: bool) {
        cache.get_global(vm, key, for_typeof)?
    }
    Anything throws fn set_global(vm, cache: &PropertyIc, key: PropertyKey, value: Value, strict: bool) {
        done(cache.set_global(vm, key, value, strict)?)
    }
    Anything throws fn get_keyed(vm, cache: &KeyedIc, object: Value, key: Value) { cache.get(vm, object, key)? }
    Anything throws fn has_keyed(vm, cache: &KeyedIc, object: Value, key: Value) { cache.has(vm, object, key)? }
    Anything throws fn set_keyed(vm, cache: &KeyedIc, object: Value, key: Value, value: Value, strict: bool) {
        done(cache.set(vm, object, key, value, strict)?)
    }
    Anything throws fn define_keyed(vm, cache: &KeyedIc, object: Value, key: Value, value: Value) {
        done(cache.define(vm, object, key, value)?)
    }
    Nothing total fn prototype_of(vm, cache: &LiteralIc, object: Value) { cache.prototype_of(vm, object) }
    Storage total fn reserve_out_of_line(vm, object: Object, index: u32) {
        Value::from_cell(object.reserve_out_of_line(vm, index as usize))
    }
    /// Makes a writable array long enough for an index, and says whether it could stay dense.
    Storage throws fn extend_array(vm, array: Array, index: u32) { array.extend_densely(vm, index)? }
    Anything throws fn for_in_keys(vm, object: Value) { Value::from_cell(object.to_object(vm)?.for_in_keys(vm)?) }
    Anything throws fn for_in_next(vm, object: Value, keys: Value, index: Value) {
        vm.for_in_next(object, keys, index)?
    }

    Nothing total fn new_scope(vm, parent: Value, slot_count: u32, undefined_count: u32) {
        Value::from_cell(Scope::new(vm, parent, slot_count, undefined_count))
    }
    Nothing total fn copy_scope(vm, scope: Gc<Scope>) { Value::from_cell(scope.copy(vm)) }
    Nothing total fn new_object(vm, shape: Gc<Shape>; values) { Object::with_shape(vm, shape, values) }
    Nothing total fn new_array(vm; values) { Array::new(vm, values) }
    Nothing total fn new_array_of(vm, list: Value) { Array::from_constant(vm, list) }
    Storage throws fn append(vm, array: Value, value: Value) { done(Array::append_to(vm, array, value)?) }
    Nothing total fn new_closure(vm, outer: Gc<Code>, function: u32, scope: Value) {
        Closure::new(vm, outer.inner_function(vm, FunctionId(function)), scope).object()
    }
    Nothing total fn new_rest(vm, start: u32; arguments) {
        Array::new(vm, arguments.get(start as usize..).unwrap_or(&[]))
    }
    /// The callee is the hole in a strict function.
    Nothing throws fn new_arguments(vm, callee: Value; arguments) {
        Object::new_arguments(vm, arguments, Some(callee).filter(|callee| !callee.is_hole()))?
    }
    Anything throws fn new_instance(vm, new_target: Object) { new_target.new_instance(vm)? }

    Anything throws fn call_native(vm, callee: Gc<NativeFunction>, this: Value; arguments) {
        callee.invoke(vm, this, arguments, None)?
    }
    Anything throws fn construct(vm, callee: Value, new_target: Value; arguments) {
        vm.construct(callee, arguments, new_target)?
    }
    Anything throws fn call_runtime(vm, function: RuntimeFunction; arguments) {
        language::call_runtime(vm, function, arguments)?
    }

    Nothing throws fn throw_uninitialized(vm, name: PropertyKey) { Err::<Value, _>(vm.uninitialized(name))? }
    Nothing throws fn throw(vm, value: Value, code: Gc<Code>, pc: u32) {
        Err::<Value, _>(vm.throw_at(value, code, Pc(pc)))?
    }
    Nothing throws fn rethrow(vm, value: Value) { Err::<Value, _>(vm.throw(value))? }
    Nothing throws fn catch(vm) { vm.catch(Thrown::pending())? }
    Nothing total fn suspend(vm, generator: Value, pc: u32; registers) {
        Coroutine::of(generator).suspend(vm, Pc(pc), registers);
        Value::UNDEFINED
    }
    Nothing total fn resume_mode(_, generator: Value) { Coroutine::of(generator).mode.get() as i32 }

    Nothing throws fn check_stack(vm) { done(vm.check_stack_and_poll()?) }
    /// Says whether the loop should exit.
    Nothing throws fn poll(vm, compiled: &Compiled) { vm.poll().map(|()| compiled.should_leave.get())? }
    Nothing total fn refill(vm, class: SizeClass) {
        vm.refill(class);
        Value::UNDEFINED
    }
    Nothing total fn barrier(vm, owner: CellPtr, slot: usize) {
        vm.heap.barrier_slots(owner, slot..slot + 8);
        Value::UNDEFINED
    }
}

/// Stands in for the entry of a callee that is no closure.
///
/// # Safety
/// `arguments` points to `count` values.
pub(crate) unsafe extern "C" fn call_other(
    vm: &Vm,
    callee: Value,
    this: Value,
    count: usize,
    arguments: *const Value,
    _: Value,
) -> Value {
    // SAFETY: the caller's promise.
    vm.call(callee, this, unsafe { std::slice::from_raw_parts(arguments, count) }).unwrap_or(Value::THROWN)
}
