//! `Function.prototype.bind`, and the functions that it makes.

use tackjs_runtime::shape::ShapeFlags;
use tackjs_runtime::{
    Arguments, Exotic, Gc, Instance, JsResult, JsString, Object, OwnProperty, PropertyFlags, PropertyKey, Realm, Value,
    ValueArray, ValueList, Vm, object_class, trace_fields,
};

/// Up to this many arguments are joined on the native stack.
const MAX_STACK_ARGUMENTS: usize = 8;

struct BoundFunction {
    target: Object,
    this: Value,
    arguments: Option<Gc<ValueArray>>,
    /// Kept here, since asking a long chain of bound functions would recurse.
    is_constructor: bool,
}
trace_fields!(BoundFunction { target, this, arguments });
object_class!(BoundFunction, "Function", exotic = Forwarding);

impl BoundFunction {
    #[inline]
    fn of(vm: &Vm, object: Object) -> Instance<BoundFunction> {
        object.instance(vm).expect("only bound functions have this behaviour")
    }

    /// Passes the bound arguments followed by `later`.
    #[inline]
    fn with_arguments<T>(&self, vm: &Vm, later: &[Value], run: impl FnOnce(&[Value]) -> JsResult<T>) -> JsResult<T> {
        let Some(bound) = self.arguments else { return run(later) };
        let count = bound.len() + later.len();
        if count <= MAX_STACK_ARGUMENTS {
            let mut all = [Value::UNDEFINED; MAX_STACK_ARGUMENTS];
            all.iter_mut().zip(bound.as_slice().iter().chain(later)).for_each(|(slot, &value)| *slot = value);
            return run(&all[..count]);
        }
        if count > Vm::MAX_ARGUMENTS {
            return Err(vm.range_error("Too many arguments in function call"));
        }
        let mut all = ValueList::with_capacity(vm, count);
        all.extend_from_slice(vm, bound.as_slice());
        all.extend_from_slice(vm, later);
        run(&all)
    }
}

struct Forwarding;

impl Exotic for Forwarding {
    fn intercepts(&self, _: &Vm, _: PropertyKey) -> bool {
        false
    }

    fn call(&self, vm: &Vm, object: Object, _: Value, arguments: &[Value]) -> JsResult<Value> {
        let bound = BoundFunction::of(vm, object);
        bound.with_arguments(vm, arguments, |all| vm.call(bound.target.into(), bound.this, all))
    }

    fn is_constructor(&self, vm: &Vm, object: Object) -> bool {
        BoundFunction::of(vm, object).is_constructor
    }

    fn construct(&self, vm: &Vm, object: Object, arguments: &[Value], new_target: Object) -> JsResult<Object> {
        let bound = BoundFunction::of(vm, object);
        let new_target = if new_target == object { bound.target } else { new_target };
        bound.with_arguments(vm, arguments, |all| vm.construct(bound.target.into(), all, new_target.into()))
    }

    fn bound_target(&self, vm: &Vm, object: Object) -> Option<Object> {
        Some(BoundFunction::of(vm, object).target)
    }

    fn function_realm(&self, vm: &Vm, object: Object) -> JsResult<Realm> {
        BoundFunction::of(vm, object).target.function_realm(vm)
    }
}

/// The `length` and `name` of a function. A closure that has not made them yet is spared that.
fn length_and_name(vm: &Vm, function: Object) -> JsResult<(f64, Option<JsString>)> {
    if let Some(closure) = function.as_closure().filter(|_| function.shape(vm).has(ShapeFlags::LAZY_FUNCTION)) {
        let template = &closure.code.template;
        return Ok((template.length().into(), Some(JsString::from_text(vm, template.name()))));
    }
    let length = function.has_own_property(vm, vm.names.length)?.then(|| function.get(vm, vm.names.length));
    let length = length.transpose()?.filter(|length| length.is_number());
    Ok((length.map_or(Ok(0.0), |length| length.to_integer(vm))?, function.get(vm, vm.names.name)?.as_string()))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.bind>
pub(super) fn bind(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let target = args.this.as_callable().ok_or_else(|| vm.type_error("Bind must be called on a function"))?;
    let prototype = target.get_prototype(vm)?;
    let (length, name) = length_and_name(vm, target)?;
    let values = args.rest(1);
    let length = if length > values.len() as f64 { length - values.len() as f64 } else { 0.0 };
    let prefix = vm.names.bound_prefix.to_string(vm);
    let name = name.map_or(Ok(prefix), |name| prefix.concat(vm, name))?;

    let arguments = (!values.is_empty()).then(|| ValueArray::new(vm, values, values.len()));
    let data = BoundFunction { target, this: args.get(0), arguments, is_constructor: target.is_constructor(vm) };
    let bound = Instance::new_callable(vm, prototype, data).object();
    bound.add_named(vm, vm.names.length, OwnProperty::data(length.into(), PropertyFlags::CONFIGURABLE));
    bound.add_named(vm, vm.names.name, OwnProperty::data(name.into(), PropertyFlags::CONFIGURABLE));
    Ok(bound.into())
}
