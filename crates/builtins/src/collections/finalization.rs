//! `FinalizationRegistry`: <https://tc39.es/ecma262/#sec-finalization-registry-objects>
//!
//! A major collection queues one job for each target that it finds dead.

use std::cell::Cell;

use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, Job, JsResult, Member, Realm, Record, Trace, Tracer, Value, Vm,
    object_class, record_class, trace_fields,
};

use super::table::{Collection, Key};
use super::weak_ref::WeakRef;
use super::{Set, WeakMap, require_new, require_weakly_holdable, wrong_receiver};

const INVALID_TOKEN: &str = "Invalid unregisterToken";

pub(super) static CONSTRUCTOR: Blueprint =
    Blueprint::constructor("FinalizationRegistry", 1, construct, Some(Intrinsic::FinalizationRegistryPrototype), &[]);

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::FinalizationRegistry),
    Member::method("register", 2, register),
    Member::method("unregister", 1, unregister),
    Member::tag("FinalizationRegistry"),
]);

struct Registration {
    registry: Instance<Registry>,
    target: Instance<WeakRef>,
    held_value: Value,
    /// The registrations with the same token, if there is a token.
    group: Option<Collection<Set>>,
    is_queued: Cell<bool>,
}
trace_fields!(Registration { registry, target, held_value, group });
record_class!(Registration);

struct Registry {
    callback: Value,
    realm: Realm,
    registrations: Collection<Set>,
    /// The group of each token.
    groups: Collection<WeakMap>,
}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        self.callback.trace(tracer);
        self.realm.trace(tracer);
        self.registrations.trace(tracer);
        self.groups.trace(tracer);
        if tracer.is_major() {
            // SAFETY: a registry is only ever traced as the data of an instance.
            tracer.sweep_later(unsafe { Instance::cell_of(self) });
        }
    }
}

object_class!(Registry, "FinalizationRegistry";
    fn sweep(&self, vm: &Vm, tracer: &Tracer) {
        let stored = self.registrations.positions().map(|position| self.registrations.key_at(position));
        for registration in stored.filter_map(Record::<Registration>::from_value) {
            if !registration.target.survives(tracer) && !registration.is_queued.replace(true) {
                vm.enqueue(Job { run: clean_up, values: [registration.to_value(); 3], realm: self.realm });
            }
        }
    }
);

/// Calls the callback for a dead target, unless it has been unregistered since.
fn clean_up(vm: &Vm, [stored, ..]: [Value; 3]) -> JsResult<()> {
    let registration = Record::<Registration>::from_value(stored).expect("the job was queued with a registration");
    if let Some(group) = registration.group {
        group.remove(vm, Key::new(stored))?;
    }
    if registration.registry.registrations.remove(vm, Key::new(stored))? {
        vm.call(registration.registry.callback, Value::UNDEFINED, &[registration.held_value])?;
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-finalization-registry-cleanup-callback>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_new(vm, args)?;
    let callback = args.get(0).require_callable(vm)?;
    let prototype = vm.prototype_for(args.new_target, Intrinsic::FinalizationRegistryPrototype)?;
    let registry =
        Registry { callback, realm: vm.realm(), registrations: Collection::new(vm), groups: Collection::new(vm) };
    Ok(Instance::new(vm, Some(prototype), registry).into())
}

fn this_registry(vm: &Vm, args: &Arguments<'_>) -> JsResult<Instance<Registry>> {
    args.this.instance(vm).ok_or_else(|| wrong_receiver(vm, args, "FinalizationRegistry"))
}

impl Registry {
    fn group_of(&self, vm: &Vm, token: Key) -> Option<Collection<Set>> {
        Collection::from_value(vm, self.groups.get(vm, token)?)
    }
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.register>
fn register(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (registry, held_value, token) = (this_registry(vm, args)?, args.get(1), args.get(2));
    let target = require_weakly_holdable(vm, args.get(0), "FinalizationRegistry.prototype.register: invalid target")?;
    if target == held_value {
        return Err(vm.type_error("FinalizationRegistry.prototype.register: target and holdings must not be same"));
    }
    let group = if token.is_undefined() {
        None
    } else {
        let token = Key::new(require_weakly_holdable(vm, token, INVALID_TOKEN)?);
        let group = registry.group_of(vm, token).unwrap_or_else(|| Collection::new(vm));
        registry.groups.insert(vm, token, group.into())?;
        Some(group)
    };
    let target = Instance::new(vm, None, WeakRef::new(target));
    let registration = Record::new(vm, Registration { registry, target, held_value, group, is_queued: false.into() });
    for set in group.into_iter().chain([registry.registrations]) {
        set.append(vm, Key::new(registration.to_value()), Value::UNDEFINED)?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister>
fn unregister(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let registry = this_registry(vm, args)?;
    let token = Key::new(require_weakly_holdable(vm, args.get(0), INVALID_TOKEN)?);
    let Some(group) = registry.group_of(vm, token) else { return Ok(Value::FALSE) };
    registry.groups.remove(vm, token)?;
    for position in group.positions() {
        registry.registrations.remove(vm, Key::new(group.key_at(position)))?;
    }
    Ok((group.len() > 0).into())
}
