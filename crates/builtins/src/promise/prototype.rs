//! `Promise.prototype`.

use tackjs_runtime::{
    Arguments, Blueprint, Capability, Intrinsic, JsResult, Member, NativeFn, NativeFunction, Object, Promise, Record,
    Value, Vm, record_class, trace_fields,
};

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::Promise),
    Member::intrinsic("then", Intrinsic::PromiseThen),
    Member::method("catch", 1, catch),
    Member::method("finally", 1, finally),
    Member::tag("Promise"),
]);
pub(super) static THEN: Blueprint = Blueprint::function("then", 2, then);

/// <https://tc39.es/ecma262/#sec-promise.prototype.then>
fn then(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (promise, derived) = match Promise::unmodified(vm, args.this) {
        Some(promise) => (promise, Capability::Direct(Promise::new(vm))),
        None => {
            let promise = Promise::from_value(vm, args.this)
                .ok_or_else(|| vm.incompatible_receiver("Promise.prototype.then", args.this))?;
            (promise, Capability::new(vm, vm.species_constructor(promise.object(), Intrinsic::Promise)?.into())?)
        }
    };
    promise.then(vm, args.get(0), args.get(1), Some(derived));
    Ok(derived.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.catch>
fn catch(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    args.this.invoke(vm, vm.names.then, &[Value::UNDEFINED, args.get(0)])
}

struct Finally {
    callback: Value,
    constructor: Object,
}
trace_fields!(Finally { callback, constructor });
record_class!(Finally);

/// <https://tc39.es/ecma262/#sec-promise.prototype.finally>
fn finally(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let promise = super::this_object(vm, args, "Promise.prototype.finally")?;
    let (constructor, callback) = (vm.species_constructor(promise, Intrinsic::Promise)?, args.get(0));
    let handlers = if callback.is_callable() {
        let shared = Record::new(vm, Finally { callback, constructor }).to_value();
        let handlers: [NativeFn; 2] = [
            |vm, args| run_finally(vm, args, |_, args| Ok(args.callee.data)),
            |vm, args| run_finally(vm, args, |vm, args| Err(vm.throw(args.callee.data))),
        ];
        handlers.map(|handler| NativeFunction::create(vm, "", 1, handler, shared).into())
    } else {
        [callback; 2]
    };
    args.this.invoke(vm, vm.names.then, &handlers)
}

/// Calls the callback, waits for its result, and then has `restore` bring back the original outcome.
fn run_finally(vm: &Vm, args: &Arguments<'_>, restore: NativeFn) -> JsResult<Value> {
    let shared = Record::<Finally>::from_value(args.callee.data).expect("the handler holds its record");
    let result = vm.call(shared.callback, Value::UNDEFINED, &[])?;
    let promise = Value::from(Promise::resolved_by(vm, shared.constructor, result)?);
    promise.invoke(vm, vm.names.then, &[NativeFunction::create(vm, "", 0, restore, args.get(0)).into()])
}
