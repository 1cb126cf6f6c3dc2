//! Handles to JavaScript values.

use std::fmt;
use std::rc::Rc;

use tackjs_runtime::{JsResult, Root, Value as Raw, ValueList, Vm};

use crate::{Context, Result, inspect};

/// A JavaScript value. The handle keeps it from being collected, but does not keep its runtime alive.
///
/// Numbers, booleans, null and undefined belong to no runtime. Using any other value with a context of another runtime
/// gives a `TypeError`.
#[derive(Clone)]
pub struct Value(Handle);

#[derive(Clone)]
enum Handle {
    /// Never a pointer into a heap.
    Immediate(Raw),
    Rooted(Rc<Root>),
}

impl Value {
    /// `undefined`
    pub const UNDEFINED: Value = Value(Handle::Immediate(Raw::UNDEFINED));
    /// `null`
    pub const NULL: Value = Value(Handle::Immediate(Raw::NULL));

    pub(crate) fn new(vm: &Vm, raw: Raw) -> Value {
        Value(if raw.is_cell() { Handle::Rooted(Rc::new(Root::new(vm, raw))) } else { Handle::Immediate(raw) })
    }

    pub(crate) fn raw(&self, vm: &Vm) -> JsResult<Raw> {
        match &self.0 {
            Handle::Immediate(raw) => Ok(*raw),
            Handle::Rooted(root) => root.get(vm).ok_or_else(|| vm.type_error("The value belongs to another runtime")),
        }
    }

    pub(crate) fn raw_list(vm: &Vm, values: &[Value]) -> JsResult<ValueList> {
        let mut list = ValueList::new();
        for value in values {
            list.push(vm, value.raw(vm)?);
        }
        Ok(list)
    }

    fn immediate(&self) -> Option<Raw> {
        if let Handle::Immediate(raw) = self.0 { Some(raw) } else { None }
    }

    /// Whether this is `undefined`.
    pub fn is_undefined(&self) -> bool {
        self.immediate().is_some_and(Raw::is_undefined)
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        self.immediate().is_some_and(Raw::is_null)
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        self.immediate()?.as_boolean()
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        self.immediate()?.as_number()
    }

    /// The result of `typeof`.
    pub fn type_of(&self, context: &Context) -> Result<String> {
        context.enter(|vm| Ok(self.raw(vm)?.type_name(vm).to_string(vm)?.to_rust_string(vm)))
    }

    /// Converts as unary `+` does, which may run script code.
    pub fn to_number(&self, context: &Context) -> Result<f64> {
        context.enter(|vm| self.raw(vm)?.to_number(vm))
    }

    /// Converts as a template literal does, which may run script code. A lone surrogate becomes U+FFFD.
    pub fn to_string(&self, context: &Context) -> Result<String> {
        context.enter(|vm| Ok(self.raw(vm)?.to_string(vm)?.to_rust_string(vm)))
    }

    /// The text that `console.log` prints for this value.
    pub fn display(&self, context: &Context) -> Result<String> {
        context.enter(|vm| inspect::format(vm, &[self.raw(vm)?]))
    }

    /// Reads a property.
    pub fn get(&self, context: &Context, key: &str) -> Result<Value> {
        context.enter_for_value(|vm| self.raw(vm)?.get(vm, vm.key(key)))
    }

    /// Assigns to a property, as strict code does.
    pub fn set(&self, context: &Context, key: &str, value: &Value) -> Result<()> {
        context.enter(|vm| self.raw(vm)?.assign(vm, vm.key(key), value.raw(vm)?, true))
    }

    /// Calls this function.
    pub fn call(&self, context: &Context, this: &Value, arguments: &[Value]) -> Result<Value> {
        context.enter_for_value(|vm| vm.call(self.raw(vm)?, this.raw(vm)?, &Value::raw_list(vm, arguments)?))
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value(Handle::Immediate(Raw::boolean(value)))
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Value {
        Value(Handle::Immediate(Raw::int32(value)))
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Value {
        // The payload of a NaN could be taken for a pointer.
        Value(Handle::Immediate(if value.is_nan() { Raw::NAN } else { Raw::number(value) }))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.immediate() {
            Some(raw) => write!(formatter, "Value({raw:?})"),
            None => formatter.write_str("Value(..)"),
        }
    }
}
