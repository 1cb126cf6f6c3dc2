//! The hash index of a table: open addressing with linear probing, never more than half full.
//!
//! A slot is a hole, or packs a hash and a position into a double, which the collector ignores. So a probe reads
//! an entry only when the hashes agree, and neither growing nor removing needs a key.

use tackjs_runtime::{Gc, JsResult, Tracer, Value, ValueArray, Vm};

const HASH_BITS: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Hash(u32);

impl Hash {
    #[inline(always)]
    pub(super) fn of_bits(bits: u64) -> Hash {
        // One multiplication would leave keys with certain strides in clusters.
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let product = bits.wrapping_mul(ODD);
        Hash(((product ^ product >> 32).wrapping_mul(ODD) >> (64 - HASH_BITS)) as u32)
    }
}

#[inline(always)]
fn unpack(slot: Value) -> Option<(Hash, usize)> {
    let bits = slot.bits().wrapping_sub(Value::DOUBLE_OFFSET);
    (!slot.is_hole()).then_some((Hash((bits >> 32) as u32), bits as u32 as usize))
}

#[derive(Clone, Copy)]
pub(super) struct Index(Gc<ValueArray>);

impl tackjs_runtime::Trace for Index {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visit_untraced(self.0);
    }
}

impl Index {
    /// An empty index for a power of two of entries.
    pub(super) fn new(vm: &Vm, capacity: usize) -> JsResult<Index> {
        ValueArray::try_new(vm, &[], capacity * 2).map(Index)
    }

    pub(super) fn duplicate(self, vm: &Vm) -> JsResult<Index> {
        ValueArray::try_new(vm, self.0.as_slice(), self.0.len()).map(Index)
    }

    pub(super) fn clear(self) {
        self.0.clear(0..self.0.len());
    }

    #[inline(always)]
    fn home(self, hash: Hash) -> usize {
        ((u64::from(hash.0) * self.0.len() as u64) >> HASH_BITS) as usize
    }

    #[inline(always)]
    fn wrap(self, slot: usize) -> usize {
        slot & (self.0.len() - 1)
    }

    /// The slot and the position of the first entry with this hash that `is_wanted`.
    #[inline(always)]
    pub(super) fn find(self, hash: Hash, is_wanted: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let mut slot = self.home(hash);
        loop {
            let (stored_hash, position) = unpack(self.0.get(slot))?;
            if stored_hash == hash && is_wanted(position) {
                return Some((slot, position));
            }
            slot = self.wrap(slot + 1);
        }
    }

    #[inline]
    pub(super) fn insert(self, vm: &Vm, hash: Hash, position: usize) {
        let mut slot = self.home(hash);
        while !self.0.get(slot).is_hole() {
            slot = self.wrap(slot + 1);
        }
        self.0.set(vm, slot, Value::double(f64::from_bits(u64::from(hash.0) << 32 | position as u64)));
    }

    /// Inserts all that `other` has. Slots are in the order of their hashes, so this streams through both.
    pub(super) fn insert_all(self, vm: &Vm, other: Index) {
        for (hash, position) in other.0.as_slice().iter().copied().filter_map(unpack) {
            self.insert(vm, hash, position);
        }
    }

    /// Removes a position and moves later slots back over it, so that no tombstone lengthens a probe.
    #[inline]
    pub(super) fn remove(self, vm: &Vm, hash: Hash, position: usize) {
        let Some((mut gap, _)) = self.find(hash, |found| found == position) else { return };
        let mut slot = self.wrap(gap + 1);
        while let Some((hash, _)) = unpack(self.0.get(slot)) {
            if self.wrap(slot.wrapping_sub(self.home(hash))) >= self.wrap(slot.wrapping_sub(gap)) {
                self.0.set(vm, gap, self.0.get(slot));
                gap = slot;
            }
            slot = self.wrap(slot + 1);
        }
        self.0.clear(gap..gap + 1);
    }
}
