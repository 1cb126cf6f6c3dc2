//! `WeakRef`: <https://tc39.es/ecma262/#sec-weak-ref-objects>

use std::cell::Cell;

use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, JsResult, Member, Trace, Tracer, Turn, Value, Vm, object_class,
};

use super::{require_new, require_weakly_holdable, wrong_receiver};

pub(super) static CONSTRUCTOR: Blueprint =
    Blueprint::constructor("WeakRef", 1, construct, Some(Intrinsic::WeakRefPrototype), &[]);

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::WeakRef),
    Member::method("deref", 0, deref),
    Member::tag("WeakRef"),
]);

/// A reference that only a major collection treats as weak.
pub(super) struct WeakRef {
    /// Undefined once the target is dead.
    target: Cell<Value>,
    /// The last turn for which the target was kept alive.
    kept_in: Cell<Option<Turn>>,
}

impl WeakRef {
    pub(super) fn new(target: Value) -> WeakRef {
        WeakRef { target: Cell::new(target), kept_in: Cell::new(None) }
    }

    /// Whether the target survives the collection whose marking has just ended.
    pub(super) fn survives(&self, tracer: &Tracer) -> bool {
        self.target.get().as_cell().is_some_and(|target| tracer.is_marked(target))
    }

    /// The target, which then stays alive until the job queue is next empty.
    fn keep_target(&self, vm: &Vm) -> Value {
        if self.kept_in.replace(Some(vm.turn())) != Some(vm.turn()) {
            vm.keep_for_turn(self.target.get());
        }
        self.target.get()
    }
}

impl Trace for WeakRef {
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.is_major() {
            // SAFETY: a weak reference is only ever traced as the data of an instance.
            tracer.sweep_later(unsafe { Instance::cell_of(self) });
        } else {
            self.target.trace(tracer);
        }
    }
}

object_class!(WeakRef, "WeakRef";
    fn sweep(&self, _: &Vm, tracer: &Tracer) {
        if !self.survives(tracer) {
            self.target.set(Value::UNDEFINED);
        }
    }
);

/// <https://tc39.es/ecma262/#sec-weak-ref-target>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_new(vm, args)?;
    let target = require_weakly_holdable(vm, args.get(0), "Invalid WeakRef constructor target")?;
    let prototype = vm.prototype_for(args.new_target, Intrinsic::WeakRefPrototype)?;
    let reference = Instance::new(vm, Some(prototype), WeakRef::new(target));
    reference.keep_target(vm);
    Ok(reference.into())
}

/// <https://tc39.es/ecma262/#sec-weak-ref.prototype.deref>
fn deref(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.this.instance::<WeakRef>(vm).ok_or_else(|| wrong_receiver(vm, args, "WeakRef"))?.keep_target(vm))
}
