//! The tables that all megamorphic sites of a runtime share.

use std::cell::Cell;
use std::mem::offset_of;

use super::{Access, Plan};
use crate::{PropertyKey, ShapeId, Value, Vm};

/// A plan for one key. All zeros is an empty entry.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MegamorphicEntry {
    plan: Plan,
    key: Value,
}

impl MegamorphicEntry {
    pub const KEY_OFFSET: usize = offset_of!(MegamorphicEntry, key);
}

/// Direct-mapped tables of plans, by shape and key. Each major collection empties them.
pub struct MegamorphicCache {
    /// One table for loads, then one for stores.
    entries: Box<[Cell<MegamorphicEntry>]>,
    is_used: Cell<bool>,
}

impl MegamorphicCache {
    /// The entries in one table.
    pub const LEN: usize = 4096;

    pub(crate) fn new() -> MegamorphicCache {
        // SAFETY: all zeros is an empty entry.
        let entries = unsafe { Box::new_zeroed_slice(MegamorphicCache::LEN * 2).assume_init() };
        MegamorphicCache { entries, is_used: Cell::new(false) }
    }

    /// What to add to a shape's id, modulo `LEN`, to find the entry for a key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key_offset(key: PropertyKey) -> u32 {
        (key.to_stored().bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u32
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn entry(&self, is_store: bool, shape: ShapeId, key: PropertyKey) -> &Cell<MegamorphicEntry> {
        let index = shape.0.wrapping_add(MegamorphicCache::key_offset(key)) as usize % MegamorphicCache::LEN;
        &self.entries[index + usize::from(is_store) * MegamorphicCache::LEN]
    }

    /// A valid plan for the receiver, from the table or added to it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plan(&self, vm: &Vm, access: Access, receiver: Value, key: PropertyKey) -> Option<Plan> {
        let shape = receiver.shape_id();
        let entry = self.entry(access == Access::Set, shape, key).get();
        let is_hit = entry.plan.shape == shape && entry.key == key.to_stored() && entry.plan.is_valid();
        match access {
            Access::Get | Access::Set if is_hit => Some(entry.plan),
            Access::Get | Access::Set => self.learn(vm, access, receiver, key),
            Access::Has | Access::Define => None,
        }
    }

    #[inline(never)]
    fn learn(&self, vm: &Vm, access: Access, receiver: Value, key: PropertyKey) -> Option<Plan> {
        let plan = Plan::for_receiver(vm, access, receiver, key)?;
        // Primitives have the same ids in every realm, but not the same prototypes.
        if plan.shape.is_object() || vm.realm_count.get() == 1 {
            self.is_used.set(true);
            self.entry(access == Access::Set, plan.shape, key).set(MegamorphicEntry { plan, key: key.to_stored() });
        }
        Some(plan)
    }

    pub(crate) fn clear(&self) {
        if self.is_used.replace(false) {
            self.entries
                .iter()
                .for_each(|entry| entry.set(MegamorphicEntry { plan: Plan::default(), key: Value::HOLE }));
        }
    }
}

impl Vm {
    /// The address of the table for loads, which compiled code probes in line.
    pub fn megamorphic_loads(&self) -> usize {
        self.megamorphic.entries.as_ptr().expose_provenance()
    }
}
