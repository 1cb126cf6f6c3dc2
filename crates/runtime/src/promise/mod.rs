//! Promises: their state, how they are resolved, and what runs when they settle.

mod capability;
mod reaction;
mod rejections;
mod resolve;

use std::cell::Cell;

pub use capability::Capability;
pub use reaction::NativeReaction;

use crate::{
    Field, Gc, Instance, InstanceData, Intrinsic, JsResult, Known, Object, RealmSlot, Shape, Value, Vm, object_class,
    trace_fields,
};

/// The value that a promise was fulfilled with, or the reason that it was rejected with.
pub type Outcome = Result<Value, Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Pending,
    Fulfilled,
    Rejected,
}

/// The internal slots of a promise.
pub struct PromiseData {
    /// The result, or while the promise is pending, the newest of its reactions.
    contents: Field<Value>,
    state: Cell<State>,
    is_handled: Cell<bool>,
}
trace_fields!(PromiseData { contents });
object_class!(PromiseData, "Promise");

impl PromiseData {
    fn pending() -> PromiseData {
        let contents = Field::new(Value::UNDEFINED);
        PromiseData { contents, state: Cell::new(State::Pending), is_handled: Cell::new(false) }
    }
}

/// A promise object.
#[derive(Clone, Copy, PartialEq)]
pub struct Promise(Instance<PromiseData>);
trace_fields!(Promise { 0 });

impl Promise {
    /// A pending promise of the current realm.
    #[inline]
    pub fn new(vm: &Vm) -> Promise {
        Promise(Instance::with_shape(vm, plain_shape(vm), &[], PromiseData::pending()))
    }

    pub fn with_prototype(vm: &Vm, prototype: Object) -> Promise {
        Promise(Instance::new(vm, Some(prototype), PromiseData::pending()))
    }

    #[inline]
    pub fn from_value(vm: &Vm, value: Value) -> Option<Promise> {
        value.instance(vm).map(Promise)
    }

    /// The promise, if looking up its `then` and its species would run no script and find the built-in ones.
    #[inline]
    pub fn unmodified(vm: &Vm, value: Value) -> Option<Promise> {
        static PROTECTOR: RealmSlot = RealmSlot::new();
        let promise = Promise::from_value(vm, value).filter(|_| value.shape_id() == plain_shape(vm).id())?;
        let holds = PROTECTOR.holds(vm, |watch| {
            let (constructor, prototype) =
                (vm.intrinsic(Intrinsic::Promise), vm.intrinsic(Intrinsic::PromisePrototype));
            watch.data_constant(prototype, vm.names.constructor) == Some(constructor.into())
                && watch.data_constant(prototype, vm.names.then) == Some(vm.intrinsic(Intrinsic::PromiseThen).into())
                && watch.getter(constructor, vm.symbols.species).is_some_and(is_species_getter)
        });
        holds.then_some(promise)
    }

    /// PromiseResolve with this realm's `Promise`, as `await` does it.
    #[inline]
    pub fn resolved(vm: &Vm, value: Value) -> JsResult<Promise> {
        if let Some(promise) = Promise::from_value(vm, value)
            && (Promise::unmodified(vm, value).is_some()
                || promise.object().get(vm, vm.names.constructor)? == vm.intrinsic(Intrinsic::Promise).into())
        {
            return Ok(promise);
        }
        let promise = Promise::new(vm);
        promise.resolve(vm, value).map(|()| promise)
    }

    /// PromiseResolve.
    pub fn resolved_by(vm: &Vm, constructor: Object, value: Value) -> JsResult<Object> {
        if constructor == vm.intrinsic(Intrinsic::Promise) {
            return Promise::resolved(vm, value).map(Promise::object);
        }
        if let Some(promise) = Promise::from_value(vm, value)
            && promise.object().get(vm, vm.names.constructor)? == constructor.into()
        {
            return Ok(promise.object());
        }
        let capability = Capability::new(vm, constructor.into())?;
        capability.settle(vm, Ok(value)).map(|()| capability.promise())
    }

    #[inline]
    pub fn object(self) -> Object {
        self.0.object()
    }

    /// None while the promise is pending.
    #[inline]
    pub fn outcome(self) -> Option<Outcome> {
        match self.0.state.get() {
            State::Pending => None,
            State::Fulfilled => Some(Ok(self.0.contents.get())),
            State::Rejected => Some(Err(self.0.contents.get())),
        }
    }
}

impl From<Promise> for Value {
    #[inline]
    fn from(promise: Promise) -> Value {
        promise.0.into()
    }
}

#[inline]
fn plain_shape(vm: &Vm) -> Gc<Shape> {
    static SHAPE: RealmSlot = RealmSlot::new();

    SHAPE.shape(vm, || Shape::root(vm, Some(vm.intrinsic(Intrinsic::PromisePrototype)), PromiseData::class(), 0))
}

fn is_species_getter(getter: Value) -> bool {
    matches!(getter.known(), Some(Known::Species))
}

impl Vm {
    /// Turns a throw into a rejection. Only a termination is passed on.
    #[inline]
    pub fn outcome_of(&self, result: JsResult<Value>) -> JsResult<Outcome> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(thrown) => self.catch(thrown).map(Err),
        }
    }
}
