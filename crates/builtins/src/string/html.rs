//! The methods of Annex B that put a string in an HTML element.

use tackjs_runtime::{Arguments, JsResult, StringBuilder, Value, Vm};

use super::this_string;

/// <https://tc39.es/ecma262/#sec-createhtml>
pub(super) fn wrap(vm: &Vm, args: &Arguments<'_>, tag: &str, attribute: Option<&str>) -> JsResult<Value> {
    let content = this_string(vm, args)?;
    let mut out = StringBuilder::new();
    out.push_str(&format!("<{tag}"));
    if let Some(attribute) = attribute {
        out.push_str(&format!(" {attribute}=\""));
        for unit in args.get(0).to_string(vm)?.view(vm).units() {
            if unit == u16::from(b'"') { out.push_str("&quot;") } else { out.push_unit(unit) }
        }
        out.push_str("\"");
    }
    out.push_str(">");
    out.push_string(vm, content);
    out.push_str(&format!("</{tag}>"));
    Ok(out.finish(vm)?.into())
}
