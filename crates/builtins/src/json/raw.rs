//! Objects that `JSON.stringify` prints as a given text.

use tackjs_runtime::{
    Arguments, Instance, IntegrityLevel, JsResult, JsString, PropertyFlags, Value, Vm, object_class, trace_fields,
};

use super::{parse, syntax_error};

pub(super) struct RawJson(pub(super) JsString);
trace_fields!(RawJson { 0 });
object_class!(RawJson, "Object");

/// <https://tc39.es/ecma262/#sec-json.rawjson>
pub(super) fn raw_json(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    let view = text.view(vm);
    for (position, forbidden) in [(0, " \t\n\r[{"), (view.len().saturating_sub(1), " \t\n\r")] {
        if view.get(position).is_none_or(|unit| forbidden.encode_utf16().any(|other| other == unit)) {
            return Err(syntax_error::unexpected(vm, view, position));
        }
    }
    parse::parse(vm, text, None)?;
    let object = Instance::new(vm, None, RawJson(text)).object();
    object.put(vm, vm.key("rawJSON"), text, PropertyFlags::DATA);
    object.set_integrity_level(vm, IntegrityLevel::Frozen)?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-json.israwjson>
pub(super) fn is_raw_json(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).instance::<RawJson>(vm).is_some().into())
}
