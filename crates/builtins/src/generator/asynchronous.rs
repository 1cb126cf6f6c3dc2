//! The prototypes of asynchronous iterators and generators.

use tackjs_runtime::language::{AsyncFromSyncIterator, AsyncGenerator};
use tackjs_runtime::promise::{Outcome, Promise};
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, ResumeMode, Value, Vm};

use super::link;

/// <https://tc39.es/ecma262/#sec-asynciteratorprototype>
pub(super) static ITERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::method("Symbol.asyncIterator", 0, |_, arguments| Ok(arguments.this)),
    Member::method("Symbol.asyncDispose", 0, dispose),
]);

/// <https://tc39.es/ecma262/#sec-properties-of-asyncgenerator-prototype>
pub(super) static GENERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[
    link("constructor", Intrinsic::AsyncGeneratorFunctionPrototype),
    Member::method("next", 1, |vm, arguments| ask_generator(vm, arguments, ResumeMode::Next, "next")),
    Member::method("return", 1, |vm, arguments| ask_generator(vm, arguments, ResumeMode::Return, "return")),
    Member::method("throw", 1, |vm, arguments| ask_generator(vm, arguments, ResumeMode::Throw, "throw")),
    Member::tag("AsyncGenerator"),
])
.inheriting(Some(Intrinsic::AsyncIteratorPrototype));

/// <https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%-object>
pub(super) static FROM_SYNC_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::method("next", 1, |vm, arguments| ask_sync_iterator(vm, arguments, ResumeMode::Next, "next")),
    Member::method("return", 1, |vm, arguments| ask_sync_iterator(vm, arguments, ResumeMode::Return, "return")),
    Member::method("throw", 1, |vm, arguments| ask_sync_iterator(vm, arguments, ResumeMode::Throw, "throw")),
])
.inheriting(Some(Intrinsic::AsyncIteratorPrototype));

fn ask_generator(vm: &Vm, arguments: &Arguments<'_>, mode: ResumeMode, method: &str) -> JsResult<Value> {
    if let Some(generator) = arguments.this.instance::<AsyncGenerator>(vm) {
        return generator.request(vm, mode, arguments.get(0)).map(Value::from);
    }
    let promise = Promise::new(vm);
    promise.reject(vm, vm.catch(vm.incompatible_receiver(method, arguments.this))?);
    Ok(promise.into())
}

fn ask_sync_iterator(vm: &Vm, arguments: &Arguments<'_>, mode: ResumeMode, method: &str) -> JsResult<Value> {
    let iterator = arguments.this.instance::<AsyncFromSyncIterator>(vm);
    let iterator = iterator.ok_or_else(|| vm.incompatible_receiver(method, arguments.this))?;
    iterator.request(vm, mode, arguments.values).map(Value::from)
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-%asynciteratorprototype%-@@asyncdispose>
fn dispose(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    let promise = Promise::new(vm);
    let start = || {
        let Some(method) = arguments.this.get_method(vm, vm.names.return_)? else {
            return promise.resolve(vm, Value::UNDEFINED);
        };
        vm.await_value(vm.call(method, arguments.this, &[])?, finish_disposal, promise.into())
    };
    if let Err(thrown) = start() {
        promise.reject(vm, vm.catch(thrown)?);
    }
    Ok(promise.into())
}

fn finish_disposal(vm: &Vm, promise: Value, outcome: Outcome) -> JsResult<()> {
    let promise = Promise::from_value(vm, promise).expect("the reaction holds a promise");
    promise.settle(vm, outcome.map(|_| Value::UNDEFINED))
}
