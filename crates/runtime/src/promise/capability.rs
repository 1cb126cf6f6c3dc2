//! A promise of any class, with the means to settle it.

use super::{Outcome, Promise};
use crate::{
    Arguments, Field, Intrinsic, JsResult, NativeFunction, Object, Record, Trace, Tracer, Value, Vm, record_class,
    trace_fields,
};

/// A PromiseCapability record.
#[derive(Clone, Copy)]
pub enum Capability {
    /// A built-in promise that has no resolving functions. Its holder settles it at most once.
    Direct(Promise),
    /// A promise with its `resolve` and `reject`.
    Functions(Object, [Value; 2]),
}

impl Trace for Capability {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Capability::Direct(promise) => promise.trace(tracer),
            Capability::Functions(promise, functions) => (*promise, *functions).trace(tracer),
        }
    }
}

/// What a constructor has passed to the executor.
struct Received(Field<[Value; 2]>);
trace_fields!(Received { 0 });
record_class!(Received);

impl Capability {
    /// NewPromiseCapability.
    #[inline]
    pub fn new(vm: &Vm, constructor: Value) -> JsResult<Capability> {
        if constructor == vm.intrinsic(Intrinsic::Promise).into() {
            Ok(Capability::Direct(Promise::new(vm)))
        } else {
            Capability::construct(vm, constructor)
        }
    }

    fn construct(vm: &Vm, constructor: Value) -> JsResult<Capability> {
        if constructor.as_constructor(vm).is_none() {
            return Err(vm.type_error(format!("{} is not a constructor", vm.describe(constructor))));
        }
        let received = Record::new(vm, Received(Field::new([Value::UNDEFINED; 2])));
        let executor = NativeFunction::create(vm, "", 2, receive_functions, received.to_value());
        let promise = vm.construct(constructor, &[executor.into()], constructor)?;
        let functions = received.0.get();
        if !functions.iter().all(|function| function.is_callable()) {
            return Err(vm.type_error("Promise resolve or reject function is not callable"));
        }
        Ok(Capability::Functions(promise, functions))
    }

    #[inline]
    pub fn promise(self) -> Object {
        match self {
            Capability::Direct(promise) => promise.object(),
            Capability::Functions(promise, _) => promise,
        }
    }

    /// `resolve` and `reject`, which from now on are the only way to settle the promise.
    pub fn into_functions(self, vm: &Vm) -> [Value; 2] {
        match self {
            Capability::Direct(promise) => promise.resolving_functions(vm),
            Capability::Functions(_, functions) => functions,
        }
    }

    /// Resolves or rejects the promise.
    #[inline]
    pub fn settle(self, vm: &Vm, outcome: Outcome) -> JsResult<()> {
        match (self, outcome) {
            (Capability::Direct(promise), _) => promise.settle(vm, outcome),
            (Capability::Functions(_, [function, _]), Ok(value))
            | (Capability::Functions(_, [_, function]), Err(value)) => {
                vm.call(function, Value::UNDEFINED, &[value]).map(|_| ())
            }
        }
    }
}

fn receive_functions(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let received = Record::<Received>::from_value(args.callee.data).expect("the executor holds its record");
    if received.0.get() != [Value::UNDEFINED; 2] {
        return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    received.0.set(vm, received, [args.get(0), args.get(1)]);
    Ok(Value::UNDEFINED)
}
