//! `Promise.all`, `allSettled`, `any` and `race`.

use std::cell::Cell;

use tackjs_runtime::{
    Arguments, Array, Capability, Intrinsic, JsResult, NativeFn, NativeFunction, Object, Outcome, Promise,
    PropertyFlags, RealmSlot, Record, Value, Vm, record_class, trace_fields,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

impl Combinator {
    /// Whether such an outcome is gathered. Any other settles the combined promise at once.
    fn gathers(self, is_fulfilled: bool) -> bool {
        self == Combinator::AllSettled || self == if is_fulfilled { Combinator::All } else { Combinator::Any }
    }
}

/// The state of one call.
struct Gathering {
    combinator: Combinator,
    resolve: Value,
    reject: Value,
    results: Array,
    /// The results that are missing, and one more until the iteration ends.
    remaining: Cell<u32>,
}
trace_fields!(Gathering { resolve, reject, results });
record_class!(Gathering);

/// One of the promises that a call waits for.
struct Element {
    gathering: Record<Gathering>,
    index: u32,
    is_done: Cell<bool>,
}
trace_fields!(Element { gathering });
record_class!(Element);

/// <https://tc39.es/ecma262/#sec-promise.all>
pub(super) fn all(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    combine(vm, args, Combinator::All)
}

/// <https://tc39.es/ecma262/#sec-promise.allsettled>
pub(super) fn all_settled(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    combine(vm, args, Combinator::AllSettled)
}

/// <https://tc39.es/ecma262/#sec-promise.any>
pub(super) fn any(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    combine(vm, args, Combinator::Any)
}

/// <https://tc39.es/ecma262/#sec-promise.race>
pub(super) fn race(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    combine(vm, args, Combinator::Race)
}

fn combine(vm: &Vm, args: &Arguments<'_>, combinator: Combinator) -> JsResult<Value> {
    let capability = Capability::new(vm, args.this)?;
    let [resolve, reject] = capability.into_functions(vm);
    let results = Array::new(vm, &[]);
    let gathering = Record::new(vm, Gathering { combinator, resolve, reject, results, remaining: Cell::new(1) });
    if let Err(reason) = vm.outcome_of(subscribe_to_all(vm, gathering, args.this, args.get(0)))? {
        vm.call(reject, Value::UNDEFINED, &[reason])?;
    }
    Ok(capability.promise().into())
}

fn subscribe_to_all(vm: &Vm, gathering: Record<Gathering>, constructor: Value, iterable: Value) -> JsResult<Value> {
    let resolve = constructor.get(vm, vm.key("resolve"))?.require_callable(vm)?;
    let is_built_in = constructor == vm.intrinsic(Intrinsic::Promise).into()
        && resolve == vm.intrinsic(Intrinsic::PromiseResolve).into();
    vm.iterate(iterable, |value| {
        let index = gathering.results.length();
        gathering.results.push(vm, Value::UNDEFINED)?;
        let promise =
            if is_built_in { Promise::resolved(vm, value)?.into() } else { vm.call(resolve, constructor, &[value])? };
        gathering.remaining.set(gathering.remaining.get() + 1);
        let element = Record::new(vm, Element { gathering, index, is_done: Cell::new(false) }).to_value();
        match Promise::unmodified(vm, promise).filter(|_| is_built_in) {
            Some(promise) => {
                promise.then_native(vm, |vm, element, outcome| note(vm, element, outcome).map(|_| ()), element)
            }
            None => _ = promise.invoke(vm, vm.names.then, &gathering.handlers(vm, element))?,
        }
        Ok(())
    })?;
    match gathering.count_down(vm) {
        Some(Ok(results)) => vm.call(gathering.resolve, Value::UNDEFINED, &[results]),
        Some(Err(error)) => Err(vm.throw(error)),
        None => Ok(Value::UNDEFINED),
    }
}

impl Gathering {
    /// The arguments for an element's `then`.
    fn handlers(&self, vm: &Vm, element: Value) -> [Value; 2] {
        let handler = |is_fulfilled, direct, function: NativeFn| {
            if self.combinator.gathers(is_fulfilled) {
                NativeFunction::create(vm, "", 1, function, element).into()
            } else {
                direct
            }
        };
        [
            handler(true, self.resolve, |vm, args| note(vm, args.callee.data, Ok(args.get(0)))),
            handler(false, self.reject, |vm, args| note(vm, args.callee.data, Err(args.get(0)))),
        ]
    }

    /// The combined outcome, if nothing else is missing.
    fn count_down(&self, vm: &Vm) -> Option<Outcome> {
        self.remaining.set(self.remaining.get() - 1);
        match self.combinator {
            _ if self.remaining.get() > 0 => None,
            Combinator::Race => None,
            Combinator::All | Combinator::AllSettled => Some(Ok(self.results.object().into())),
            Combinator::Any => {
                let message = vm.string("All promises were rejected");
                let error = vm.new_error_with(vm.intrinsic(Intrinsic::AggregateErrorPrototype), Some(message));
                error.put(vm, vm.key("errors"), self.results.object(), PropertyFlags::HIDDEN);
                Some(Err(error.into()))
            }
        }
    }

    fn settle(&self, vm: &Vm, outcome: Outcome) -> JsResult<Value> {
        let (Ok(value) | Err(value)) = outcome;
        vm.call(if outcome.is_ok() { self.resolve } else { self.reject }, Value::UNDEFINED, &[value])
    }
}

/// Takes note of how an element settled.
fn note(vm: &Vm, element: Value, outcome: Outcome) -> JsResult<Value> {
    let element = Record::<Element>::from_value(element).expect("a handler holds its element");
    let gathering = element.gathering;
    if !gathering.combinator.gathers(outcome.is_ok()) {
        return gathering.settle(vm, outcome);
    }
    if element.is_done.replace(true) {
        return Ok(Value::UNDEFINED);
    }
    let (Ok(value) | Err(value)) = outcome;
    let result = if gathering.combinator == Combinator::AllSettled { describe_outcome(vm, outcome) } else { value };
    gathering.results.put(vm, element.index, result)?;
    gathering.count_down(vm).map_or(Ok(Value::UNDEFINED), |outcome| gathering.settle(vm, outcome))
}

/// `{ status, value }` or `{ status, reason }`
fn describe_outcome(vm: &Vm, outcome: Outcome) -> Value {
    static FULFILLED: RealmSlot = RealmSlot::new();
    static REJECTED: RealmSlot = RealmSlot::new();
    let (slot, status, key, value) = match outcome {
        Ok(value) => (&FULFILLED, "fulfilled", "value", value),
        Err(reason) => (&REJECTED, "rejected", "reason", reason),
    };
    let shape = slot.plain_shape(vm, || [vm.key("status"), vm.key(key)]);
    Object::with_shape(vm, shape, &[vm.key(status).to_value(vm), value]).into()
}
