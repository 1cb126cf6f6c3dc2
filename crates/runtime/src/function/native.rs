//! Functions written in Rust.

use tackjs_bytecode::FunctionFlags;
use tackjs_heap::Gc;

use crate::gc::{CellType, Kind};
use crate::object::ObjectCell;
use crate::{ElementKind, JsResult, JsString, Object, Realm, ShapeId, Value, Vm, trace_fields};

/// The one signature of every native function.
pub type NativeFn = fn(&Vm, &Arguments<'_>) -> JsResult<Value>;

/// What a native function is called with.
pub struct Arguments<'a> {
    pub callee: Gc<NativeFunction>,
    pub this: Value,
    /// None unless it was called with `new`.
    pub new_target: Option<Object>,
    pub values: &'a [Value],
}

impl Arguments<'_> {
    /// The argument, or undefined.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        self.values.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    /// The arguments from `start` on.
    #[inline]
    pub fn rest(&self, start: usize) -> &[Value] {
        self.values.get(start..).unwrap_or(&[])
    }
}

/// A built-in function that caches and the optimizer know the meaning of.
#[derive(Clone, Copy, Debug)]
pub enum Known {
    ArrayConstructor,
    ArrayIsArray,
    ArrayPop,
    ArrayPush,
    FunctionApply,
    FunctionCall,
    FunctionHasInstance,
    MathAbs,
    MathCeil,
    MathClz32,
    MathFloor,
    MathFround,
    MathImul,
    MathMax,
    MathMin,
    MathPow,
    MathRound,
    MathSqrt,
    MathTrunc,
    /// Any other pure function of one number.
    MathUnary(extern "C" fn(f64) -> f64),
    /// A getter of `Symbol.species` that gives its receiver.
    Species,
    StringCharAt,
    StringCharCodeAt,
    StringFromCharCode,
    /// The getter of `%TypedArray%.prototype.length`.
    TypedArrayLength,
}

/// A function object that runs a [`NativeFn`].
#[repr(C)]
pub struct NativeFunction {
    object: ObjectCell,
    pub function: NativeFn,
    pub realm: Realm,
    /// What the function has captured: any value, or a record.
    pub data: Value,
    /// The initial `name` and `length`.
    pub name: JsString,
    pub length: u16,
    pub is_constructor: bool,
    pub known: Option<&'static Known>,
}
trace_fields!(NativeFunction { realm, data, name });

// SAFETY: an `ObjectCell` starts with the header, and only `NativeFunction::allocate` uses this kind.
unsafe impl CellType for NativeFunction {
    const KIND: Kind = Kind::Native;
}

/// What a native function is made from.
#[derive(Clone, Copy)]
pub(crate) struct NativeParts {
    pub(crate) function: NativeFn,
    pub(crate) length: u16,
    pub(crate) is_constructor: bool,
    pub(crate) known: Option<&'static Known>,
}

impl NativeFunction {
    /// A function of the current realm that is no constructor. It finds `data` in `Arguments::callee`.
    #[inline]
    pub fn create(vm: &Vm, name: &str, length: u16, function: NativeFn, data: Value) -> Object {
        let parts = NativeParts { function, length, is_constructor: false, known: None };
        NativeFunction::allocate(
            vm,
            vm.realm().closure_shape(vm, FunctionFlags::empty()).id(),
            vm.string(name),
            parts,
            data,
        )
    }

    #[inline]
    pub(crate) fn allocate(vm: &Vm, shape: ShapeId, name: JsString, parts: NativeParts, data: Value) -> Object {
        let NativeParts { function, length, is_constructor, known } = parts;
        let object = ObjectCell::new(Kind::Native, shape, ElementKind::None);
        vm.allocate(NativeFunction { object, function, realm: vm.realm(), data, name, length, is_constructor, known })
            .object()
    }

    #[inline(always)]
    pub fn object(&self) -> Object {
        // SAFETY: the cell starts with an `ObjectCell`.
        Object(unsafe { self.as_gc().cast() })
    }

    /// Runs the function in a frame of its own.
    #[inline(always)]
    pub fn invoke(&self, vm: &Vm, this: Value, values: &[Value], new_target: Option<Object>) -> JsResult<Value> {
        vm.check_stack_and_poll()?;
        let callee = self.as_gc();
        vm.in_native_frame(callee, || (self.function)(vm, &Arguments { callee, this, new_target, values }))
    }
}
