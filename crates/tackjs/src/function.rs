//! Rust closures as JavaScript functions.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use tackjs_runtime::{
    Arguments, JsResult, NativeFunction, Object, Record, Thrown, Value as Raw, Vm, record_class, trace_fields,
};

use crate::runtime::HostState;
use crate::{Context, Error, ErrorKind, Result, Runtime, Value, exception};

pub(crate) type HostClosure = Rc<dyn Fn(&Vm, &Arguments<'_>) -> JsResult<Raw>>;

struct HostFunction {
    closure: Option<HostClosure>,
    dead_closures: Rc<RefCell<Vec<HostClosure>>>,
}
trace_fields!(HostFunction {});
record_class!(HostFunction);

impl Drop for HostFunction {
    fn drop(&mut self) {
        self.dead_closures.borrow_mut().extend(self.closure.take());
    }
}

/// A function of the current realm that runs host code.
pub(crate) fn host_function(
    vm: &Vm,
    name: &str,
    closure: impl Fn(&Vm, &Arguments<'_>) -> JsResult<Raw> + 'static,
) -> Object {
    let dead_closures = Rc::clone(&vm.slot::<HostState>().dead_closures);
    let record = Record::new(vm, HostFunction { closure: Some(Rc::new(closure)), dead_closures });
    NativeFunction::create(vm, name, 0, call_host_function, record.to_value())
}

fn call_host_function(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Raw> {
    let closure = Record::<HostFunction>::from_value(arguments.callee.data).and_then(|record| record.closure.clone());
    let closure = closure.expect("a live host function has its closure");
    contain_panic(vm, || closure(vm, arguments))
}

/// Runs host code from within the engine. Compiled frames cannot be unwound, so a panic becomes a termination.
pub(crate) fn contain_panic<T>(vm: &Vm, host_code: impl FnOnce() -> JsResult<T>) -> JsResult<T> {
    match catch_unwind(AssertUnwindSafe(host_code)) {
        Ok(_) if vm.is_terminating() => Err(Thrown::pending()),
        Ok(result) => result,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
            let message = format!("a host function panicked: {}", text.unwrap_or("no message"));
            Err(exception::terminate(vm, Error::without_place(ErrorKind::Panic, String::new(), message)))
        }
    }
}

/// What a host function is called with.
pub struct Call<'a> {
    context: Context,
    arguments: &'a Arguments<'a>,
}

impl Call<'_> {
    /// The context that the function was made in.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The receiver.
    pub fn this(&self) -> Value {
        Value::new(self.context.runtime().vm(), self.arguments.this)
    }

    /// One argument, or undefined past the last.
    pub fn argument(&self, index: usize) -> Value {
        Value::new(self.context.runtime().vm(), self.arguments.get(index))
    }

    /// All the arguments.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.arguments.values.len()).map(|index| self.argument(index))
    }
}

impl Context {
    /// Makes a function from a closure.
    ///
    /// An error that the closure returns is thrown. A panic ends the script with [`ErrorKind::Panic`]. Use
    /// [`Call::context`] inside: a closure that owns a [`Context`] or a [`Runtime`] keeps that runtime alive for good.
    pub fn function(&self, name: &str, closure: impl Fn(&Call<'_>) -> Result<Value> + 'static) -> Value {
        let adapter = move |vm: &Vm, arguments: &Arguments<'_>| {
            let call = Call { context: Context::of(Runtime::of(vm), vm.realm()), arguments };
            closure(&call).map_err(|error| exception::throw(vm, &error))?.raw(vm)
        };
        self.in_realm(|vm| Value::new(vm, host_function(vm, name, adapter).into()))
    }

    /// Makes a [`function`](Context::function) and defines it as a global.
    pub fn define_function(&self, name: &str, closure: impl Fn(&Call<'_>) -> Result<Value> + 'static) -> Result<()> {
        self.define_global(name, &self.function(name, closure))
    }
}
