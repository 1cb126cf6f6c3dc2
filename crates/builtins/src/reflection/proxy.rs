//! The `Proxy` constructor, and the internal slots of a proxy.

use tackjs_runtime::{
    Arguments, Blueprint, Field, Instance, JsResult, Member, NativeFunction, Object, RealmSlot, Value, Vm,
    object_class, trace_fields,
};

use super::traps::Traps;

pub(super) static CONSTRUCTOR: Blueprint =
    Blueprint::constructor("Proxy", 2, construct, None, &[Member::method("revocable", 2, revocable)]);

pub(super) struct ProxyData {
    /// None once the proxy is revoked.
    pub(super) target_and_handler: Field<Option<(Object, Object)>>,
    pub(super) is_constructor: bool,
}
trace_fields!(ProxyData { target_and_handler });
object_class!(ProxyData, "Proxy", exotic = Traps);

pub(crate) fn is_proxy(vm: &Vm, object: Object) -> bool {
    object.instance::<ProxyData>(vm).is_some()
}

/// For a proxy, its target, or None once it is revoked.
pub fn proxy_target(vm: &Vm, object: Object) -> Option<Option<Object>> {
    Some(object.instance::<ProxyData>(vm)?.target_and_handler.get().map(|(target, _)| target))
}

/// ProxyCreate. The shape has no prototype, so that searches of a chain end at the proxy.
fn create(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (Some(target), Some(handler)) = (args.get(0).as_object(), args.get(1).as_object()) else {
        return Err(vm.type_error("Cannot create proxy with a non-object as target or handler"));
    };
    let data = ProxyData {
        target_and_handler: Field::new(Some((target, handler))),
        is_constructor: target.is_constructor(vm),
    };
    Ok(if target.is_callable() { Instance::new_callable(vm, None, data) } else { Instance::new(vm, None, data) }.into())
}

/// <https://tc39.es/ecma262/#sec-proxy-target-handler>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if args.new_target.is_none() {
        return Err(vm.type_error("Constructor Proxy requires 'new'"));
    }
    create(vm, args)
}

/// <https://tc39.es/ecma262/#sec-proxy.revocable>
fn revocable(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    static SHAPE: RealmSlot = RealmSlot::new();
    let proxy = create(vm, args)?;
    let shape = SHAPE.plain_shape(vm, || [vm.key("proxy"), vm.key("revoke")]);
    Ok(Object::with_shape(vm, shape, &[proxy, NativeFunction::create(vm, "", 0, revoke, proxy).into()]).into())
}

fn revoke(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if let Some(proxy) = args.callee.data.instance::<ProxyData>(vm) {
        proxy.target_and_handler.set(vm, proxy, None);
    }
    Ok(Value::UNDEFINED)
}
