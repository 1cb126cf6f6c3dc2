//! Contexts: a global object, and running code in it.

use std::rc::Rc;

use tackjs_runtime::{JsResult, Object, PropertyFlags, Realm, Root, Source, Value as Raw, Vm};

use crate::{Result, Runtime, Value};

/// A global object with its own standard library. It keeps its runtime alive. A clone is another handle to it.
#[derive(Clone)]
pub struct Context {
    runtime: Runtime,
    pub(crate) realm: Rc<Root>,
}

impl Context {
    pub(crate) fn of(runtime: Runtime, realm: Realm) -> Context {
        Context { realm: Rc::new(Root::new(runtime.vm(), realm.to_value())), runtime }
    }

    /// The runtime that this context lives in.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Runs a classic script and gives the value of its last statement. `name` is the file name in errors and events.
    ///
    /// Jobs that the script queues wait for [`Runtime::run_jobs`].
    pub fn eval(&self, name: &str, source: impl Into<String>) -> Result<Value> {
        let source = Rc::new(Source::new(name, source.into()));
        self.enter_for_value(|vm| vm.evaluate_script(&source))
    }

    /// The global object.
    pub fn global(&self) -> Value {
        Value::new(self.runtime.vm(), self.realm().global().into())
    }

    /// Makes a string.
    pub fn string(&self, text: &str) -> Result<Value> {
        self.enter_for_value(|vm| new_string(vm, text))
    }

    /// Makes an empty object.
    pub fn object(&self) -> Value {
        self.in_realm(|vm| Value::new(vm, Object::new(vm).into()))
    }

    /// Makes an array.
    pub fn array(&self, elements: &[Value]) -> Result<Value> {
        self.enter_for_value(|vm| Ok(tackjs_runtime::Array::from_list(vm, Value::raw_list(vm, elements)?).into()))
    }

    /// Defines a global as the standard ones are: writable, configurable and not enumerable.
    pub fn define_global(&self, name: &str, value: &Value) -> Result<()> {
        self.enter(|vm| define_hidden(vm, vm.realm().global(), name, value.raw(vm)?))
    }

    fn realm(&self) -> Realm {
        self.realm.get(self.runtime.vm()).and_then(Realm::from_value).expect("a context roots a realm of its runtime")
    }

    /// Runs engine code that cannot throw.
    pub(crate) fn in_realm<T>(&self, body: impl FnOnce(&Vm) -> T) -> T {
        let vm = self.runtime.vm();
        vm.in_realm(self.realm(), || body(vm))
    }

    pub(crate) fn enter<T>(&self, body: impl FnOnce(&Vm) -> JsResult<T>) -> Result<T> {
        self.runtime.enter_realm(Some(self.realm()), body)
    }

    pub(crate) fn enter_for_value(&self, body: impl FnOnce(&Vm) -> JsResult<Raw>) -> Result<Value> {
        self.enter(|vm| Ok(Value::new(vm, body(vm)?)))
    }
}

/// A string from text of any length.
pub(crate) fn new_string(vm: &Vm, text: &str) -> JsResult<Raw> {
    vm.check_string_length(text.len())?;
    Ok(vm.string(text).into())
}

pub(crate) fn define_hidden(vm: &Vm, object: Object, name: &str, value: impl Into<Raw>) -> JsResult<()> {
    object.define(vm, vm.key(name), &tackjs_runtime::PropertyDescriptor::data(value.into(), PropertyFlags::HIDDEN))
}
