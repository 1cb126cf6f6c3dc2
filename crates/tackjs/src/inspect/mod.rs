//! Values as the console shows them.

use tackjs_runtime::{JsResult, Value, Vm};

/// One value, with strings in quotes.
pub(crate) fn show(vm: &Vm, value: Value) -> JsResult<String> {
    Ok(vm.describe(value))
}

/// The arguments of `console.log`.
pub(crate) fn format(vm: &Vm, values: &[Value]) -> JsResult<String> {
    let parts = values
        .iter()
        .map(|&value| value.as_string().map_or_else(|| show(vm, value), |text| Ok(text.to_rust_string(vm))));
    Ok(parts.collect::<JsResult<Vec<_>>>()?.join(" "))
}
