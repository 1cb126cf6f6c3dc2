//! The globals that the shells of JavaScript engines have, and that benchmarks and test suites expect.

use std::rc::Rc;

use tackjs_runtime::{Arguments, JsResult, NativeFn, NativeFunction, Object, Source, Value, Vm};

use super::test262;
use crate::context::{define_hidden, new_string};
use crate::function::host_function;
use crate::{Context, Result, exception, read_source};

/// Where `print` writes.
pub(super) type Printer = Rc<dyn Fn(&str)>;

impl Context {
    /// Defines `print`, `load`, `read`, `gc` and `$262`. `print` gives each line to `sink`, without its newline.
    ///
    /// With these a script can read any file that the process can, and start threads.
    pub fn install_shell(&self, sink: impl Fn(&str) + 'static) -> Result<()> {
        self.enter(|vm| install(vm, Rc::new(sink)).map(drop))
    }
}

/// Defines the globals in the current realm, and gives its `$262`.
pub(super) fn install(vm: &Vm, printer: Printer) -> JsResult<Object> {
    let global = vm.realm().global();
    let host = test262::create(vm, Rc::clone(&printer))?;
    define_hidden(vm, global, "$262", host)?;
    let print = host_function(vm, "print", move |vm, arguments| {
        let words = arguments.values.iter().map(|&value| match value.as_symbol() {
            Some(symbol) => Ok(symbol.describe(vm)),
            None => Ok(value.to_string(vm)?.to_rust_string(vm)),
        });
        printer(&words.collect::<JsResult<Vec<_>>>()?.join(" "));
        Ok(Value::UNDEFINED)
    });
    define_hidden(vm, global, "print", print)?;
    define_methods(vm, global, &[("load", load), ("read", read), ("gc", gc)])?;
    Ok(host)
}

pub(super) fn define_methods(vm: &Vm, object: Object, methods: &[(&str, NativeFn)]) -> JsResult<()> {
    methods.iter().try_for_each(|&(name, function)| {
        define_hidden(vm, object, name, NativeFunction::create(vm, name, 0, function, Value::UNDEFINED))
    })
}

fn read_file(vm: &Vm, path: Value) -> JsResult<(String, String)> {
    let path = path.to_string(vm)?.to_rust_string(vm);
    let text = read_source(&path).map_err(|error| exception::throw(vm, &error))?;
    Ok((path, text))
}

/// Runs each named file as a classic script.
fn load(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    for &path in arguments.values {
        let (path, text) = read_file(vm, path)?;
        vm.evaluate_script(&Rc::new(Source::new(path, text)))?;
    }
    Ok(Value::UNDEFINED)
}

fn read(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    new_string(vm, &read_file(vm, arguments.get(0))?.1)
}

pub(super) fn gc(vm: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    vm.collect_garbage();
    Ok(Value::UNDEFINED)
}
