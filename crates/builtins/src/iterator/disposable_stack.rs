//! `DisposableStack` and `AsyncDisposableStack`, which keep their resources as `using` declarations do.

use std::cell::Cell;

use tackjs_runtime::language::ResourceStack;
use tackjs_runtime::promise::{Outcome, Promise};
use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, JsResult, Member, NativeFunction, Object, RealmSlot, Record, Value, Vm,
    object_class, record_class, trace_fields,
};

pub(super) static SYNC: Blueprint =
    Blueprint::constructor(name(false), 0, construct::<false>, Some(prototype(false)), &[]);

pub(super) static ASYNC: Blueprint =
    Blueprint::constructor(name(true), 0, construct::<true>, Some(prototype(true)), &[]);

pub(super) static SYNC_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::DisposableStack),
    Member::method("use", 1, use_resource::<false>),
    Member::computed("dispose", dispose_method),
    Member::getter("disposed", disposed::<false>),
    Member::method("adopt", 2, adopt::<false>),
    Member::method("defer", 1, defer::<false>),
    Member::method("move", 0, move_resources::<false>),
    Member::computed("Symbol.dispose", dispose_method),
    Member::tag(name(false)),
]);

pub(super) static ASYNC_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::AsyncDisposableStack),
    Member::method("use", 1, use_resource::<true>),
    Member::computed("disposeAsync", dispose_async_method),
    Member::getter("disposed", disposed::<true>),
    Member::method("adopt", 2, adopt::<true>),
    Member::method("defer", 1, defer::<true>),
    Member::method("move", 0, move_resources::<true>),
    Member::computed("Symbol.asyncDispose", dispose_async_method),
    Member::tag(name(true)),
]);

const fn name(is_async: bool) -> &'static str {
    if is_async { "AsyncDisposableStack" } else { "DisposableStack" }
}

const fn prototype(is_async: bool) -> Intrinsic {
    if is_async { Intrinsic::AsyncDisposableStackPrototype } else { Intrinsic::DisposableStackPrototype }
}

struct Stack {
    /// None once the stack is disposed. It is only ever cleared, so it needs no barrier.
    resources: Cell<Option<Record<ResourceStack>>>,
    is_async: bool,
}
trace_fields!(Stack { resources });
object_class!(Stack, "DisposableStack");

fn create(vm: &Vm, prototype: Object, resources: Record<ResourceStack>, is_async: bool) -> Value {
    Instance::new(vm, Some(prototype), Stack { resources: Cell::new(Some(resources)), is_async }).into()
}

fn receiver(vm: &Vm, this: Value, is_async: bool, method: &str) -> JsResult<Instance<Stack>> {
    let stack = this.instance::<Stack>(vm).filter(|stack| stack.is_async == is_async);
    stack.ok_or_else(|| vm.incompatible_receiver(&format!("{}.prototype.{method}", name(is_async)), this))
}

/// The resources of a receiver that must not be disposed yet.
fn pending(vm: &Vm, this: Value, is_async: bool, method: &str) -> JsResult<Record<ResourceStack>> {
    receiver(vm, this, is_async, method)?.resources.get().ok_or_else(|| {
        let name = name(is_async);
        vm.reference_error(format!("Cannot call {name}.prototype.{method} on an already-disposed {name}"))
    })
}

/// <https://tc39.es/ecma262/#sec-disposablestack>
fn construct<const ASYNC: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if args.new_target.is_none() {
        return Err(vm.type_error(format!("Constructor {} requires 'new'", name(ASYNC))));
    }
    Ok(create(vm, vm.prototype_for(args.new_target, prototype(ASYNC))?, ResourceStack::new(vm), ASYNC))
}

/// <https://tc39.es/ecma262/#sec-get-disposablestack.prototype.disposed>
fn disposed<const ASYNC: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(receiver(vm, args.this, ASYNC, "disposed")?.resources.get().is_none().into())
}

/// <https://tc39.es/ecma262/#sec-disposablestack.prototype.use>
fn use_resource<const ASYNC: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    pending(vm, args.this, ASYNC, "use")?.add(vm, args.get(0), ASYNC)?;
    Ok(args.get(0))
}

/// A value, and the function that disposes of it.
struct Adopted {
    value: Value,
    callback: Value,
}
trace_fields!(Adopted { value, callback });
record_class!(Adopted);

/// <https://tc39.es/ecma262/#sec-disposablestack.prototype.adopt>
fn adopt<const ASYNC: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let resources = pending(vm, args.this, ASYNC, "adopt")?;
    let adopted = Record::new(vm, Adopted { value: args.get(0), callback: args.get(1).require_callable(vm)? });
    resources.add_callback(vm, NativeFunction::create(vm, "", 0, dispose_adopted, adopted.to_value()).into(), ASYNC)?;
    Ok(args.get(0))
}

fn dispose_adopted(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let adopted = Record::<Adopted>::from_value(args.callee.data).expect("`adopt` made this function");
    vm.call(adopted.callback, Value::UNDEFINED, &[adopted.value])
}

/// <https://tc39.es/ecma262/#sec-disposablestack.prototype.defer>
fn defer<const ASYNC: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    pending(vm, args.this, ASYNC, "defer")?.add_callback(vm, args.get(0).require_callable(vm)?, ASYNC)?;
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-disposablestack.prototype.move>
fn move_resources<const ASYNC: bool>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let resources = pending(vm, args.this, ASYNC, "move")?;
    receiver(vm, args.this, ASYNC, "move")?.resources.set(None);
    Ok(create(vm, vm.intrinsic(prototype(ASYNC)), resources, ASYNC))
}

/// The one function behind both `dispose` and `Symbol.dispose`.
fn dispose_method(vm: &Vm) -> Value {
    static METHOD: RealmSlot = RealmSlot::new();
    METHOD.get_or_init(vm, || NativeFunction::create(vm, "dispose", 0, dispose, Value::UNDEFINED).into())
}

/// <https://tc39.es/ecma262/#sec-disposablestack.prototype.dispose>
fn dispose(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if let Some(resources) = receiver(vm, args.this, false, "dispose")?.resources.take() {
        resources.dispose(vm)?;
    }
    Ok(Value::UNDEFINED)
}

/// The one function behind both `disposeAsync` and `Symbol.asyncDispose`.
fn dispose_async_method(vm: &Vm) -> Value {
    static METHOD: RealmSlot = RealmSlot::new();
    METHOD.get_or_init(vm, || NativeFunction::create(vm, "disposeAsync", 0, dispose_async, Value::UNDEFINED).into())
}

/// A call of `disposeAsync` that has not settled its promise yet.
struct Disposal {
    resources: Record<ResourceStack>,
    promise: Promise,
}
trace_fields!(Disposal { resources, promise });
record_class!(Disposal);

/// <https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.disposeAsync>
fn dispose_async(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let promise = Promise::new(vm);
    match receiver(vm, args.this, true, "disposeAsync").map(|stack| stack.resources.take()) {
        Ok(Some(resources)) => {
            resume(vm, Record::new(vm, Disposal { resources, promise }).to_value(), Ok(Value::UNDEFINED))?
        }
        Ok(None) => promise.fulfill(vm, Value::UNDEFINED),
        Err(thrown) => promise.reject(vm, vm.catch(thrown)?),
    }
    Ok(promise.object().into())
}

/// Goes on disposing after an await.
fn resume(vm: &Vm, captured: Value, mut awaited: Outcome) -> JsResult<()> {
    let disposal = Record::<Disposal>::from_value(captured).expect("`dispose_async` made this record");
    loop {
        if let Err(error) = awaited {
            disposal.resources.record_error(vm, error);
        }
        let value = match disposal.resources.dispose(vm) {
            Ok(Some(value)) => value,
            ended => return disposal.promise.settle(vm, vm.outcome_of(ended.map(|_| Value::UNDEFINED))?),
        };
        let Err(thrown) = vm.await_value(value, resume, captured) else { return Ok(()) };
        awaited = Err(vm.catch(thrown)?);
    }
}
