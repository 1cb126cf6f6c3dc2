//! The `stack` property. It is an accessor, so that the text is made only if a script reads it.

use std::cell::Cell;

use super::trace::{ErrorData, frames_through};
use crate::{
    Arguments, Array, Instance, Intrinsic, JsResult, JsString, NativeFunction, Object, OwnProperty, PropertyDescriptor,
    PropertyFlags, RealmSlot, StringBuilder, Value, ValueList, Vm, VmSlot, trace_fields,
};

pub(super) const STACK_FLAGS: PropertyFlags = PropertyFlags::ACCESSOR.union(PropertyFlags::CONFIGURABLE);

/// Set while `Error.prepareStackTrace` runs, so that the stacks which it reads get the usual text.
#[derive(Default)]
struct IsPreparing(Cell<bool>);
trace_fields!(IsPreparing {});
impl VmSlot for IsPreparing {}

/// An accessor for `stack`. The getter reads `trace`, or if that is undefined, the error that it is called on.
fn new_accessor(vm: &Vm, trace: Value) -> OwnProperty {
    static SETTER: RealmSlot = RealmSlot::new();
    let setter = SETTER.get_or_init(vm, || NativeFunction::create(vm, "", 1, set_stack, Value::UNDEFINED).into());
    OwnProperty::with_accessors(vm, NativeFunction::create(vm, "", 0, get_stack, trace).into(), setter, STACK_FLAGS)
}

/// What the `stack` slot of each new error holds.
pub(super) fn shared_accessor(vm: &Vm) -> Value {
    static ACCESSOR: RealmSlot = RealmSlot::new();
    ACCESSOR.get_or_init(vm, || new_accessor(vm, Value::UNDEFINED).value)
}

fn get_stack(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let Some(this) = args.this.as_object() else { return Ok(Value::UNDEFINED) };
    let mut chain = std::iter::successors(Some(this), |object| object.shape(vm).prototype);
    let inherited = || chain.find_map(|object| Some((object, object.instance::<ErrorData>(vm)?)));
    let captured = args.callee.data.instance::<ErrorData>(vm).map(|data| (this, data));
    let Some((error, data)) = captured.or_else(inherited) else { return Ok(Value::UNDEFINED) };
    if data.stack.get().is_hole() {
        data.stack.set(vm, data, format(vm, error, data)?);
    }
    Ok(data.stack.get())
}

/// Replaces the accessor with plain data, as if it had been that all along.
fn set_stack(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if let Some(this) = args.this.as_object() {
        this.try_define(vm, vm.names.stack, &PropertyDescriptor::data(args.get(0), PropertyFlags::HIDDEN))?;
    }
    Ok(Value::UNDEFINED)
}

fn format(vm: &Vm, error: Object, data: Instance<ErrorData>) -> JsResult<Value> {
    let (constructor, is_preparing) = (vm.intrinsic(Intrinsic::Error), &vm.slot::<IsPreparing>().0);
    let prepare =
        if is_preparing.get() { Value::UNDEFINED } else { constructor.get(vm, vm.key("prepareStackTrace"))? };
    if prepare.is_callable() {
        let mut sites = ValueList::new();
        data.call_sites().for_each(|site| sites.push(vm, site.into_object(vm)));
        is_preparing.set(true);
        let result = vm.call(prepare, constructor.into(), &[error.into(), Array::from_list(vm, sites).object().into()]);
        is_preparing.set(false);
        return result;
    }
    let mut text = StringBuilder::new();
    text.push_string(vm, error.error_heading(vm)?);
    for site in data.call_sites() {
        vm.poll()?;
        text.push_str("\n    at ");
        text.push_str(&site.describe(vm));
    }
    text.finish(vm).map(Value::from)
}

impl Object {
    /// The `name` and `message` of an error, joined as `Error.prototype.toString` joins them.
    pub fn error_heading(self, vm: &Vm) -> JsResult<JsString> {
        let part = |key, default| match self.get(vm, key)? {
            Value::UNDEFINED => Ok(vm.string(default)),
            value => value.to_string(vm),
        };
        match (part(vm.names.name, "Error")?, part(vm.names.message, "")?) {
            (name, message) if name.is_empty() => Ok(message),
            (name, message) if message.is_empty() => Ok(name),
            (name, message) => name.concat(vm, vm.string(": "))?.concat(vm, message),
        }
    }
}

impl Vm {
    /// Gives any object a `stack` that starts at the caller of `top`, or else at that of the running native function.
    pub fn capture_stack_trace(&self, object: Object, top: Option<Object>) -> JsResult<()> {
        let skipped = top.map_or(1, |top| frames_through(self, top, usize::MAX).unwrap_or(usize::MAX));
        let trace = Instance::new(self, None, ErrorData::capture(self, None, skipped));
        object.define(self, self.names.stack, &new_accessor(self, trace.into()).into())
    }
}
