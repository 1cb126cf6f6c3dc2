//! `$262`, through which the conformance suite reaches its host.

use std::rc::Rc;

use tackjs_runtime::{Arguments, JsResult, Object, Realm, Source, Value, Vm};

use super::agent;
use super::shell::{self, Printer, define_methods};
use crate::context::define_hidden;
use crate::function::host_function;

/// The `$262` of the current realm.
pub(super) fn create(vm: &Vm, printer: Printer) -> JsResult<Object> {
    let host = Object::new(vm);
    let create_realm = host_function(vm, "createRealm", move |vm, _| {
        vm.in_realm(Realm::new(vm), || Ok(shell::install(vm, Rc::clone(&printer))?.into()))
    });
    define_hidden(vm, host, "createRealm", create_realm)?;
    define_hidden(vm, host, "global", vm.realm().global())?;
    define_hidden(vm, host, "agent", agent::create(vm)?)?;
    define_methods(
        vm,
        host,
        &[("detachArrayBuffer", detach_array_buffer), ("evalScript", eval_script), ("gc", shell::gc)],
    )?;
    Ok(host)
}

fn eval_script(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    let units: Vec<u16> = arguments.get(0).to_string(vm)?.view(vm).units().collect();
    vm.evaluate_script(&Rc::new(Source::from_utf16("evalScript", &units)))
}

fn detach_array_buffer(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    tackjs_builtins::detach_array_buffer(vm, arguments.get(0)).map(|()| Value::NULL)
}
