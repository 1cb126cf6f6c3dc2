//! `import()` and `import.meta`.

use std::rc::Rc;

use tackjs_bytecode::ModuleRequest;
use tackjs_syntax::Text;

use super::Module;
use crate::{
    Closure, Field, JsResult, JsString, Object, Outcome, OwnProperty, Promise, Record, Source, Value, Vm, record_class,
    trace_fields,
};

/// A call of `import()` that is under way.
struct Import {
    request: ModuleRequest,
    referrer: Rc<Source>,
    promise: Promise,
    module: Field<Option<Module>>,
}
trace_fields!(Import { promise, module });
record_class!(Import);

/// `import.meta` of the module that a function is part of.
pub(crate) fn import_meta(vm: &Vm, function: &Closure) -> JsResult<Object> {
    let source = function.code.template.source();
    let module = Module::compiled_from(vm, source).expect("only a module can use import.meta");
    if let Some(meta) = module.meta.get() {
        return Ok(meta);
    }
    let meta = Object::with_prototype(vm, None);
    for (key, text) in vm.module_loader().map(|loader| loader.meta(source.file_name())).unwrap_or_default() {
        meta.create_data_property(vm, vm.key(&key), vm.string(&text).into())?;
    }
    module.meta.set(vm, module, Some(meta));
    Ok(meta)
}

/// Checks the arguments of `import()` now, and leaves the rest to a job.
pub(crate) fn dynamic_import(vm: &Vm, function: &Closure, specifier: Value, options: Value) -> JsResult<Promise> {
    let promise = Promise::new(vm);
    match request_from(vm, specifier, options) {
        Ok(request) => {
            let referrer = Rc::clone(function.code.template.source());
            let import = Record::new(vm, Import { request, referrer, promise, module: Field::default() });
            vm.enqueue_job(start, [import.to_value(); 3]);
        }
        Err(thrown) => promise.reject(vm, vm.catch(thrown)?),
    }
    Ok(promise)
}

fn request_from(vm: &Vm, specifier: Value, options: Value) -> JsResult<ModuleRequest> {
    let text = |string: JsString| Text::from_utf16(&string.view(vm).units().collect::<Vec<_>>());
    let optional_object = |value: Value, what: &str| match value.as_object() {
        None if !value.is_undefined() => Err(vm.type_error(format!("The {what} of import() must be an object"))),
        object => Ok(object),
    };
    let mut request = ModuleRequest { specifier: text(specifier.to_string(vm)?), attributes: Vec::new() };
    let Some(options) = optional_object(options, "second argument")? else { return Ok(request) };
    let Some(attributes) = optional_object(options.get(vm, vm.key("with"))?, "'with' option")? else {
        return Ok(request);
    };
    let mut entries = Vec::new();
    for key in attributes.own_keys(vm)?.iter().filter(|key| key.as_symbol().is_none()) {
        if attributes.get_own_property(vm, key)?.is_some_and(OwnProperty::is_enumerable) {
            let name = text(key.to_string(vm));
            entries.push(attributes.get(vm, key)?.as_string().map(|value| (name, text(value))));
        }
    }
    let entries = entries.into_iter().collect::<Option<_>>();
    request.attributes = entries.ok_or_else(|| vm.type_error("Import attribute values must be strings"))?;
    Ok(request)
}

fn start(vm: &Vm, [import, ..]: [Value; 3]) -> JsResult<()> {
    let import = Record::<Import>::from_value(import).expect("the job holds an import");
    let evaluation = Module::load(vm, &import.request, import.referrer.file_name()).and_then(|module| {
        import.module.set(vm, import, Some(module));
        module.evaluate(vm)
    });
    match evaluation {
        Ok(evaluation) => evaluation.then_native(vm, finish, import.to_value()),
        Err(thrown) => import.promise.reject(vm, vm.catch(thrown)?),
    }
    Ok(())
}

fn finish(vm: &Vm, import: Value, outcome: Outcome) -> JsResult<()> {
    let import = Record::<Import>::from_value(import).expect("the reaction holds an import");
    let module = import.module.get().expect("the module has been loaded");
    import.promise.settle(vm, outcome.map(|_| module.namespace(vm)))
}
