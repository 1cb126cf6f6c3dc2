//! Functions that are made from strings.

use tackjs_runtime::language::source_of;
use tackjs_runtime::{Arguments, Closure, FunctionFlags, Intrinsic, JsResult, Source, StringBuilder, Value, Vm};

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>, where `kind` may have `ASYNC` and `GENERATOR`.
pub(crate) fn create_dynamic_function(vm: &Vm, args: &Arguments<'_>, kind: FunctionFlags) -> JsResult<Value> {
    let (keyword, default) = match (kind.contains(FunctionFlags::ASYNC), kind.contains(FunctionFlags::GENERATOR)) {
        (false, false) => ("function", Intrinsic::FunctionPrototype),
        (false, true) => ("function*", Intrinsic::GeneratorFunctionPrototype),
        (true, false) => ("async function", Intrinsic::AsyncFunctionPrototype),
        (true, true) => ("async function*", Intrinsic::AsyncGeneratorFunctionPrototype),
    };
    let mut text = StringBuilder::new();
    text.push_str(keyword);
    text.push_str(" anonymous(");
    for (index, parameter) in args.values[..args.values.len().saturating_sub(1)].iter().enumerate() {
        vm.poll()?;
        text.push_str(if index == 0 { "" } else { "," });
        text.push_string(vm, parameter.to_string(vm)?);
    }
    text.push_str("\n");
    let parameters_end = Source::encoded_len(&text.view().units().collect::<Vec<_>>());
    text.push_str(") {\n");
    if let Some(body) = args.values.last() {
        text.push_string(vm, body.to_string(vm)?);
    }
    text.push_str("\n}");

    let source = source_of(vm, text.finish(vm)?);
    let body_start = parameters_end + ") ".len() as u32;
    let template = tackjs_bytecode::compile_dynamic_function(&source, parameters_end, body_start, vm.stack_limit());
    let template = template.map_err(|error| vm.compile_error(&source, error))?;
    let prototype = vm.prototype_for(args.new_target, default)?;
    let function = Closure::of_template(vm, template, Value::UNDEFINED);
    function.try_set_prototype(vm, Some(prototype))?;
    Ok(function.into())
}
