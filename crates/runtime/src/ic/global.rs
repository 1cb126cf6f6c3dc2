//! Global variables. Their plans have no receiver: the validity cell is the only guard.

use super::{Action, Plan, PropertyIc, report};
use crate::{JsResult, PropertyFlags, PropertyKey, Realm, ShapeId, Value, Vm};

/// Marks a plan as filled; no global access compares it.
const NO_RECEIVER: ShapeId = ShapeId::NULLISH;

impl Plan {
    /// The plan for a global that exists and is initialized. For a write, only a plain store has one.
    pub fn for_global(vm: &Vm, realm: Realm, key: PropertyKey, is_write: bool) -> Option<Plan> {
        let is_lexical = realm.lexicals().find_named(vm, key).is_some();
        let (cell, found) = if is_lexical { realm.lexicals() } else { realm.global() }.watched_lookup(vm, key)?;
        realm.lexicals().add_watcher(vm, key, cell);
        let (holder, property) = found?;
        let is_plain_store = property.flags.contains(PropertyFlags::WRITABLE | PropertyFlags::MUTABLE)
            && (is_lexical || holder == realm.global());
        let is_usable = !holder.read_slot(vm, property.slot).is_hole() && (!is_write || is_plain_store);
        let plan = is_usable.then(|| Plan::reading(vm, NO_RECEIVER, Some(cell), found))??;
        matches!(plan.action, Action::Constant | Action::HolderSlot).then_some(plan)
    }
}

impl PropertyIc {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_get_global(&self) -> Option<Value> {
        self.first().validity.and_then(|_| self.first().read_quickly(Value::UNDEFINED))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_set_global(&self, vm: &Vm, value: Value) -> bool {
        self.first().validity.is_some() && self.first().write_quickly(vm, Value::UNDEFINED, value)
    }

    fn learn_global(&self, vm: &Vm, key: PropertyKey, is_write: bool) {
        if !vm.cold_feedback.holds(self)
            && let Some(plan) = Plan::for_global(vm, vm.realm(), key, is_write)
        {
            let from = self.state();
            self.first.set(plan);
            report(vm, "global", from, self.state());
        }
    }

    /// Reads a global. A missing one throws, unless this is `for_typeof`.
    #[inline(never)]
    pub fn get_global(&self, vm: &Vm, key: PropertyKey, for_typeof: bool) -> JsResult<Value> {
        if let Some(value) = self.try_get_global() {
            return Ok(value);
        }
        self.learn_global(vm, key, false);
        let realm = vm.realm();
        match realm.lexicals().ordinary_get_own_property(vm, key) {
            Some(own) if own.value.is_hole() => Err(vm.uninitialized(key)),
            Some(own) => Ok(own.value),
            None if realm.global().has_property(vm, key)? => realm.global().get(vm, key),
            None if for_typeof => Ok(Value::UNDEFINED),
            None => Err(vm.not_defined(key)),
        }
    }

    /// Assigns to a global.
    #[inline(never)]
    pub fn set_global(&self, vm: &Vm, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
        if self.try_set_global(vm, value) {
            return Ok(());
        }
        let realm = vm.realm();
        match realm.lexicals().find_named(vm, key) {
            Some(binding) if realm.lexicals().read_slot(vm, binding.slot).is_hole() => {
                return Err(vm.uninitialized(key));
            }
            Some(binding) if binding.flags.contains(PropertyFlags::WRITABLE) => {
                realm.lexicals().overwrite(vm, binding, value)
            }
            Some(_) => return Err(vm.type_error("Assignment to constant variable.")),
            None if strict && !realm.global().has_property(vm, key)? => return Err(vm.not_defined(key)),
            None => Value::from(realm.global()).assign(vm, key, value, strict)?,
        }
        self.learn_global(vm, key, true);
        Ok(())
    }
}
