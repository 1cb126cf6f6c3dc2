//! Reactions: what waits for a promise, and the jobs that run it.

use smallvec::SmallVec;

use super::{Capability, Outcome, Promise};
use crate::{Job, JsResult, Realm, Record, Trace, Tracer, Value, Vm, record_class, trace_fields};

/// A reaction in Rust. It gets the value that it captured, and how the promise settled.
pub type NativeReaction = fn(&Vm, Value, Outcome) -> JsResult<()>;

#[derive(Clone, Copy)]
enum Handler {
    /// A function that is not callable passes the outcome on.
    Script {
        on_fulfilled: Value,
        on_rejected: Value,
        derived: Option<Capability>,
    },
    Native(NativeReaction, Value),
}

impl Trace for Handler {
    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Handler::Script { on_fulfilled, on_rejected, derived } => {
                ([on_fulfilled, on_rejected], derived).trace(tracer);
            }
            Handler::Native(_, captured) => captured.trace(tracer),
        }
    }
}

struct Reaction {
    earlier: Option<Record<Reaction>>,
    realm: Realm,
    handler: Handler,
}
trace_fields!(Reaction { earlier, realm, handler });
record_class!(Reaction);

impl Promise {
    /// PerformPromiseThen.
    #[inline]
    pub fn then(self, vm: &Vm, on_fulfilled: Value, on_rejected: Value, derived: Option<Capability>) {
        self.add_reaction(vm, Handler::Script { on_fulfilled, on_rejected, derived });
    }

    /// Runs `reaction` in a job of the current realm once the promise has settled.
    #[inline]
    pub fn then_native(self, vm: &Vm, reaction: NativeReaction, captured: Value) {
        self.add_reaction(vm, Handler::Native(reaction, captured));
    }

    #[inline]
    fn add_reaction(self, vm: &Vm, handler: Handler) {
        self.mark_handled();
        match self.outcome() {
            Some(outcome) => enqueue(vm, new_reaction(vm, None, handler), outcome),
            None => {
                let reaction = new_reaction(vm, Record::from_value(self.0.contents.get()), handler);
                self.0.contents.set(vm, self.0, reaction.to_value());
            }
        }
    }

    /// Queues the reactions of a promise that has just settled, oldest first.
    #[inline]
    pub(super) fn trigger(self, vm: &Vm, newest: Value) {
        let (Some(newest), Some(outcome)) = (Record::<Reaction>::from_value(newest), self.outcome()) else { return };
        let reactions: SmallVec<[_; 4]> = std::iter::successors(Some(newest), |reaction| reaction.earlier).collect();
        reactions.iter().rev().for_each(|&reaction| enqueue(vm, reaction, outcome));
    }
}

impl Vm {
    /// The first half of Await: runs `reaction` in a job once `value`, or the promise that it is, has settled.
    #[inline]
    pub fn await_value(&self, value: Value, reaction: NativeReaction, captured: Value) -> JsResult<()> {
        if value.is_object() {
            Promise::resolved(self, value)?.then_native(self, reaction, captured);
        } else {
            enqueue(self, new_reaction(self, None, Handler::Native(reaction, captured)), Ok(value));
        }
        Ok(())
    }
}

#[inline]
fn new_reaction(vm: &Vm, earlier: Option<Record<Reaction>>, handler: Handler) -> Record<Reaction> {
    Record::new(vm, Reaction { earlier, realm: vm.realm(), handler })
}

#[inline]
fn enqueue(vm: &Vm, reaction: Record<Reaction>, outcome: Outcome) {
    let (Ok(value) | Err(value)) = outcome;
    vm.enqueue(Job { run, values: [reaction.to_value(), value, outcome.is_ok().into()], realm: reaction.realm });
}

fn run(vm: &Vm, [reaction, value, is_fulfilled]: [Value; 3]) -> JsResult<()> {
    let reaction = Record::<Reaction>::from_value(reaction).expect("the job holds a reaction");
    let outcome = if is_fulfilled == Value::TRUE { Ok(value) } else { Err(value) };
    match reaction.handler {
        Handler::Native(reaction, captured) => reaction(vm, captured, outcome),
        Handler::Script { on_fulfilled, on_rejected, derived } => {
            let function = if outcome.is_ok() { on_fulfilled } else { on_rejected };
            let outcome = if function.is_callable() {
                vm.outcome_of(vm.call(function, Value::UNDEFINED, &[value]))?
            } else {
                outcome
            };
            derived.map_or(Ok(()), |derived| derived.settle(vm, outcome))
        }
    }
}
