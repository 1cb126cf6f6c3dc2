//! Turns a function's constants into values.

use tackjs_bytecode::Constant;

use crate::{JsResult, JsString, Value, ValueArray, ValueList, Vm};

/// Strings become atoms; `Keys` and `List` become value arrays.
pub(crate) fn link_constant(vm: &Vm, constant: &Constant) -> JsResult<Value> {
    let array = |values: ValueList| Value::from_cell(ValueArray::new(vm, &values, values.len()));
    let mut values = ValueList::new();
    Ok(match constant {
        Constant::Number(number) => Value::number(*number),
        Constant::String(text) => JsString::atom(vm, text.into()).into(),
        Constant::Special(special) => Value::special(*special),
        Constant::Keys(keys) => {
            keys.iter().for_each(|key| values.push(vm, JsString::atom(vm, key.into())));
            array(values)
        }
        Constant::List(items) => {
            items.iter().try_for_each(|item| link_constant(vm, item).map(|value| values.push(vm, value)))?;
            array(values)
        }
        _ => Value::UNDEFINED,
    })
}
