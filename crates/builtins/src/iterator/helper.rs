//! Iterator helper objects. Each is a small state machine that behaves as a generator would.

use std::cell::Cell;

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{
    Arguments, Array, Blueprint, Field, Instance, Intrinsic, JsResult, Member, Trace, Tracer, Value, Vm, object_class,
    trace_fields,
};

use super::concat;
use super::protocol::close_all;
use super::transform::Transform;
use super::zip::Zip;

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::method("next", 0, next),
    Member::method("return", 0, finish),
    Member::tag("Iterator Helper"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unstarted,
    Suspended,
    Running,
    Done,
}

/// Where a helper's values come from.
#[derive(Clone, Copy)]
pub(super) enum Producer {
    Transform(IteratorRecord, Transform),
    /// Each iterable that is left, followed by its iteration method.
    Concat(Array),
    Zip(Zip),
}

impl Trace for Producer {
    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Producer::Transform(source, transform) => (source, transform).trace(tracer),
            Producer::Concat(iterables) => iterables.trace(tracer),
            Producer::Zip(zip) => zip.trace(tracer),
        }
    }
}

pub(super) struct Helper {
    producer: Producer,
    state: Cell<State>,
    /// How many values the source has given.
    pub count: Cell<u64>,
    /// The iterator that `flatMap` or `concat` is passing on.
    pub inner: Field<Option<IteratorRecord>>,
}
trace_fields!(Helper { producer, inner });
object_class!(Helper, "Iterator Helper");

impl Helper {
    pub fn create(vm: &Vm, producer: Producer) -> Value {
        let helper =
            Helper { producer, state: Cell::new(State::Unstarted), count: Cell::new(0), inner: Field::new(None) };
        Instance::new(vm, Some(vm.intrinsic(Intrinsic::IteratorHelperPrototype)), helper).into()
    }

    /// Counts a value of the source, and gives its index.
    pub fn next_index(&self) -> u64 {
        self.count.replace(self.count.get() + 1)
    }

    /// Says that the value about to be yielded is the last, and that nothing is left to close.
    pub fn mark_done(&self) {
        self.state.set(State::Done);
    }

    fn close(&self, vm: &Vm) -> JsResult<()> {
        match self.producer {
            Producer::Transform(source, _) => close_all(vm, [source].into_iter().chain(self.inner.get()), Ok(())),
            Producer::Concat(_) => close_all(vm, self.inner.get().into_iter(), Ok(())),
            Producer::Zip(zip) => zip.close(vm, Ok(())),
        }
    }
}

fn idle_receiver(vm: &Vm, this: Value, method: &str) -> JsResult<Instance<Helper>> {
    let helper = this.instance::<Helper>(vm).ok_or_else(|| vm.incompatible_receiver(method, this))?;
    if helper.state.get() == State::Running { Err(vm.type_error("Generator is already running")) } else { Ok(helper) }
}

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next>
fn next(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let helper = idle_receiver(vm, args.this, "Iterator Helper.prototype.next")?;
    let result = match helper.producer {
        _ if helper.state.replace(State::Running) == State::Done => Ok(None),
        Producer::Transform(source, transform) => transform.step(vm, helper, source),
        Producer::Concat(iterables) => concat::step(vm, helper, iterables),
        Producer::Zip(zip) => zip.step(vm),
    };
    let goes_on = matches!(result, Ok(Some(_))) && helper.state.get() == State::Running;
    helper.state.set(if goes_on { State::Suspended } else { State::Done });
    result.map(|value| vm.iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()).into())
}

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return>
fn finish(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let helper = idle_receiver(vm, args.this, "Iterator Helper.prototype.return")?;
    let state = helper.state.get();
    if state != State::Done {
        helper.state.set(if state == State::Suspended { State::Running } else { State::Done });
        let closed = helper.close(vm);
        helper.mark_done();
        closed?;
    }
    Ok(vm.iterator_result(Value::UNDEFINED, true).into())
}
