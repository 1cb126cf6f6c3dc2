//! The methods that turn an array into a string.

use std::cell::RefCell;

use tackjs_runtime::{
    Arguments, Intrinsic, JsResult, JsString, Object, StringBuilder, Value, Vm, VmSlot, trace_fields,
};

use super::array_like::{ArrayLike, receiver};

/// The objects that are being joined. One that turns up inside itself joins to the empty string.
#[derive(Default)]
struct Joining(RefCell<Vec<Object>>);
trace_fields!(Joining { 0 });
impl VmSlot for Joining {}

/// Keeps an object among those being joined.
struct Visit<'vm>(&'vm Joining);

impl Visit<'_> {
    fn begin(vm: &Vm, object: Object) -> Option<Visit<'_>> {
        let joining = vm.slot::<Joining>();
        let is_new = !joining.0.borrow().contains(&object);
        is_new.then(|| {
            joining.0.borrow_mut().push(object);
            Visit(joining)
        })
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        self.0.0.borrow_mut().pop();
    }
}

fn join_with(
    vm: &Vm,
    source: ArrayLike,
    separator: JsString,
    convert: impl Fn(Value) -> JsResult<JsString>,
) -> JsResult<Value> {
    let Some(_visit) = Visit::begin(vm, source.object) else { return Ok(vm.string("").into()) };
    let separators = usize::try_from(source.length.saturating_sub(1)).unwrap_or(usize::MAX);
    vm.check_string_length(separators.saturating_mul(separator.len()))?;
    let text = StringBuilder::with_capacity(source.length.min(1 << 16) as usize * (4 + separator.len().min(4)));
    join_elements(vm, text, source.length, separator, |index| source.get(vm, index), convert)
}

/// Joins `length` elements into `text`, leaving out the nullish ones. `read` must poll for interrupts.
#[inline]
pub(crate) fn join_elements(
    vm: &Vm,
    mut text: StringBuilder,
    length: u64,
    separator: JsString,
    read: impl Fn(u64) -> JsResult<Value>,
    convert: impl Fn(Value) -> JsResult<JsString>,
) -> JsResult<Value> {
    let unit = (separator.len() == 1).then(|| separator.view(vm).at(0));
    for index in 0..length {
        match unit {
            _ if index == 0 => {}
            Some(unit) => text.push_unit(unit),
            None => text.push_string(vm, separator),
        }
        let element = read(index)?;
        if !element.is_nullish() {
            text.push_string(vm, convert(element)?);
        }
        vm.check_string_length(text.len())?;
    }
    text.finish(vm).map(Value::from)
}

fn comma(vm: &Vm) -> JsString {
    JsString::from_unit(vm, b','.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.join>
pub(super) fn join(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let source = ArrayLike::of_receiver(vm, args.this, "join")?;
    let separator = if args.get(0).is_undefined() { comma(vm) } else { args.get(0).to_string(vm)? };
    join_with(vm, source, separator, |element| element.to_string(vm))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tolocalestring>
pub(super) fn to_locale_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (source, key) = (ArrayLike::of_receiver(vm, args.this, "toLocaleString")?, vm.key("toLocaleString"));
    join_with(vm, source, comma(vm), |element| element.invoke(vm, key, &[])?.to_string(vm))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tostring>
pub(super) fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = receiver(vm, args.this, "toString")?;
    let join = object.get(vm, vm.names.join)?;
    vm.call(if join.is_callable() { join } else { vm.intrinsic(Intrinsic::ObjectToString).into() }, object.into(), &[])
}
