//! `Promise`.

mod combinators;
mod prototype;

use tackjs_runtime::{
    Arguments, Blueprint, Capability, Intrinsic, JsResult, Member, Object, Promise, RealmSlot, Value, Vm,
};

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("Promise", Intrinsic::Promise)];
pub(crate) const HELPERS: &[Member] = &[];

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "Promise",
    1,
    construct,
    Some(Intrinsic::PromisePrototype),
    &[
        Member::method("all", 1, combinators::all),
        Member::method("allSettled", 1, combinators::all_settled),
        Member::method("any", 1, combinators::any),
        Member::intrinsic("resolve", Intrinsic::PromiseResolve),
        Member::method("withResolvers", 0, with_resolvers),
        Member::method("race", 1, combinators::race),
        Member::method("reject", 1, reject),
        Member::method("try", 1, try_),
        crate::SPECIES,
    ],
);
static RESOLVE: Blueprint = Blueprint::function("resolve", 1, resolve);

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    match id {
        Intrinsic::Promise => Some(&CONSTRUCTOR),
        Intrinsic::PromisePrototype => Some(&prototype::PROTOTYPE),
        Intrinsic::PromiseResolve => Some(&RESOLVE),
        Intrinsic::PromiseThen => Some(&prototype::THEN),
        _ => None,
    }
}

fn this_object(vm: &Vm, args: &Arguments<'_>, method: &str) -> JsResult<Object> {
    args.this.as_object().ok_or_else(|| vm.type_error(format!("{method} called on non-object")))
}

/// <https://tc39.es/ecma262/#sec-promise-executor>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let new_target =
        args.new_target.ok_or_else(|| vm.type_error("Promise constructor cannot be invoked without 'new'"))?;
    let executor = args.get(0);
    if !executor.is_callable() {
        return Err(vm.type_error(format!("Promise resolver {} is not a function", vm.describe(executor))));
    }
    let promise = if new_target == args.callee.object() {
        Promise::new(vm)
    } else {
        Promise::with_prototype(vm, vm.prototype_for(Some(new_target), Intrinsic::PromisePrototype)?)
    };
    promise.run_executor(vm, executor, Value::UNDEFINED).map(|()| promise.into())
}

/// <https://tc39.es/ecma262/#sec-promise.resolve>
fn resolve(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Promise::resolved_by(vm, this_object(vm, args, "PromiseResolve")?, args.get(0)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-promise.reject>
fn reject(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let capability = Capability::new(vm, args.this)?;
    capability.settle(vm, Err(args.get(0))).map(|()| capability.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise.try>
fn try_(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let capability = Capability::new(vm, this_object(vm, args, "Promise.try")?.into())?;
    let outcome = vm.outcome_of(vm.call(args.get(0), Value::UNDEFINED, args.rest(1)))?;
    capability.settle(vm, outcome).map(|()| capability.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise.withResolvers>
fn with_resolvers(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    static SHAPE: RealmSlot = RealmSlot::new();
    let capability = Capability::new(vm, args.this)?;
    let [resolve, reject] = capability.into_functions(vm);
    let shape = SHAPE.plain_shape(vm, || ["promise", "resolve", "reject"].map(|name| vm.key(name)));
    Ok(Object::with_shape(vm, shape, &[capability.promise().into(), resolve, reject]).into())
}
