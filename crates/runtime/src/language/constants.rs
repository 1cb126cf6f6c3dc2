//! Turns a function's constants into values.

use num_bigint::BigInt;
use tackjs_bytecode::Constant;
use tackjs_syntax::Text;

use crate::regexp::regexp_literal;
use crate::{
    Array, IntegrityLevel, JsBigInt, JsResult, JsString, PropertyFlags, StrView, Value, ValueArray, ValueList, Vm,
};

/// Strings become atoms; `Keys` and `List` become value arrays.
pub(crate) fn link_constant(vm: &Vm, constant: &Constant) -> JsResult<Value> {
    let array = |values: &[Value]| Value::from_cell(ValueArray::new(vm, values, values.len()));
    Ok(match constant {
        Constant::Number(number) => Value::number(*number),
        Constant::String(text) => atom(vm, text),
        Constant::Special(special) => Value::special(*special),
        Constant::Keys(keys) => array(&atoms(vm, keys.iter().map(Some))),
        Constant::List(items) => {
            let mut values = ValueList::new();
            items.iter().try_for_each(|item| link_constant(vm, item).map(|value| values.push(vm, value)))?;
            array(&values)
        }
        Constant::BigInt { digits, radix } => bigint(vm, digits, (*radix).into())?.into(),
        Constant::RegExp { pattern, flags } => regexp_literal(vm, pattern, flags),
        Constant::TemplateObject { cooked, raw } => {
            let strings = Array::from_list(vm, atoms(vm, cooked.iter().map(Option::as_ref))).object();
            let raw = Array::from_list(vm, atoms(vm, raw.iter().map(Some))).object();
            strings.put(vm, vm.key("raw"), raw, PropertyFlags::empty());
            raw.set_integrity_level(vm, IntegrityLevel::Frozen)?;
            strings.set_integrity_level(vm, IntegrityLevel::Frozen)?;
            strings.into()
        }
        Constant::IteratorSymbol => vm.symbols.iterator.to_stored(),
        Constant::AsyncIteratorSymbol => vm.symbols.async_iterator.to_stored(),
        Constant::Builtin(name) => {
            vm.builtin_helper(name.into()).ok_or_else(|| vm.reference_error(format!("${name} is not defined")))?
        }
    })
}

fn atom(vm: &Vm, text: &Text) -> Value {
    JsString::atom(vm, text.into()).into()
}

/// A missing text becomes undefined.
fn atoms<'a>(vm: &Vm, texts: impl IntoIterator<Item = Option<&'a Text>>) -> ValueList {
    let mut values = ValueList::new();
    texts.into_iter().for_each(|text| values.push(vm, text.map_or(Value::UNDEFINED, |text| atom(vm, text))));
    values
}

fn bigint(vm: &Vm, digits: &Text, radix: u32) -> JsResult<JsBigInt> {
    let digits = StrView::from(digits).to_string();
    let significant = digits.trim_start_matches('0');
    JsBigInt::check_bits(vm, significant.len().saturating_sub(1) as u64 * u64::from(radix.ilog2()))?;
    JsBigInt::new(vm, BigInt::parse_bytes(significant.as_bytes(), radix).unwrap_or_default())
}
