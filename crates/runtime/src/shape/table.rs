//! The table of named properties behind a shape.

use hashbrown::HashTable;

use crate::{PropertyKey, Value};

/// Up to this many entries, a search is quicker than a hash.
const MAX_UNINDEXED: usize = 8;

bitflags::bitflags! {
    /// The attributes of a property, and what the engine knows about it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct PropertyFlags: u8 {
        const WRITABLE = 1;
        const ENUMERABLE = 1 << 1;
        const CONFIGURABLE = 1 << 2;
        /// The slot holds an `Accessor`.
        const ACCESSOR = 1 << 3;
        /// The slot names a built-in `Member` that has not been made yet. Only in unique shapes.
        const LAZY = 1 << 4;
        /// The value changes too often for caches to treat it as a constant. Only in watched shapes.
        const MUTABLE = 1 << 5;

        /// As made by assignment.
        const DATA = Self::WRITABLE.bits() | Self::ENUMERABLE.bits() | Self::CONFIGURABLE.bits();
        /// As for built-in methods.
        const HIDDEN = Self::WRITABLE.bits() | Self::CONFIGURABLE.bits();
    }
}

impl PropertyFlags {
    /// The flags that scripts can see.
    #[inline]
    pub fn attributes(self) -> PropertyFlags {
        self - (PropertyFlags::LAZY | PropertyFlags::MUTABLE)
    }
}

/// Numbers an object's named values: first those in the object, then those in its out-of-line store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

/// One named property of a shape.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub key: PropertyKey,
    pub slot: Slot,
    pub flags: PropertyFlags,
    /// How often a watched object has had this value replaced.
    pub(crate) overwrites: u8,
}

/// Properties in the order of their creation. A chain of shared shapes uses one table, each shape a prefix of it.
#[derive(Default)]
pub(crate) struct PropertyTable {
    entries: Vec<Property>,
    /// Positions in `entries`; empty while there are few.
    index: HashTable<u32>,
    /// The slots of removed properties.
    free_slots: Vec<Slot>,
    removed: usize,
}

fn removed_key() -> PropertyKey {
    PropertyKey::from_stored(Value::HOLE)
}

#[inline]
fn hash(key: PropertyKey) -> u64 {
    let product = key.to_stored().bits().wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl PropertyTable {
    pub(super) fn from_entries(entries: Vec<Property>) -> PropertyTable {
        let mut table = PropertyTable { entries, ..PropertyTable::default() };
        table.rebuild_index();
        table
    }

    /// The entries, removed ones included.
    #[inline]
    pub(super) fn entries(&self) -> &[Property] {
        &self.entries
    }

    /// The properties among the first `count` entries.
    pub(super) fn live(&self, count: usize) -> impl Iterator<Item = Property> {
        self.entries.iter().take(count).copied().filter(|entry| entry.key != removed_key())
    }

    #[inline]
    pub(super) fn position(&self, key: PropertyKey) -> Option<usize> {
        if self.entries.len() <= MAX_UNINDEXED {
            return self.entries.iter().position(|entry| entry.key == key);
        }
        self.index.find(hash(key), |&at| self.entries[at as usize].key == key).map(|&at| at as usize)
    }

    pub(crate) fn get_mut(&mut self, key: PropertyKey) -> Option<&mut Property> {
        self.position(key).map(|at| &mut self.entries[at])
    }

    pub(super) fn push(&mut self, key: PropertyKey, slot: Slot, flags: PropertyFlags) {
        self.entries.push(Property { key, slot, flags, overwrites: 0 });
        if self.entries.len() == MAX_UNINDEXED + 1 {
            self.rebuild_index();
        } else if self.entries.len() > MAX_UNINDEXED {
            let entries = &self.entries;
            self.index.insert_unique(hash(key), entries.len() as u32 - 1, |&at| hash(entries[at as usize].key));
        }
    }

    pub(super) fn take_free_slot(&mut self) -> Option<Slot> {
        self.free_slots.pop()
    }

    pub(super) fn remove(&mut self, key: PropertyKey) {
        let Some(position) = self.position(key) else { return };
        if let Ok(entry) = self.index.find_entry(hash(key), |&at| at as usize == position) {
            entry.remove();
        }
        self.entries[position].key = removed_key();
        self.free_slots.push(self.entries[position].slot);
        self.removed += 1;
        if self.removed * 2 > self.entries.len() {
            self.entries.retain(|entry| entry.key != removed_key());
            self.removed = 0;
            self.rebuild_index();
        }
    }

    pub(super) fn reserve(&mut self, extra: usize) {
        self.entries.reserve_exact(extra);
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Property>() + self.index.capacity() * 5
    }

    fn rebuild_index(&mut self) {
        self.index = HashTable::new();
        if self.entries.len() > MAX_UNINDEXED {
            let entries = &self.entries;
            let rehash = |&at: &u32| hash(entries[at as usize].key);
            self.index.reserve(entries.capacity().min(entries.len() * 8), rehash);
            for at in (0..entries.len() as u32).filter(|&at| entries[at as usize].key != removed_key()) {
                self.index.insert_unique(rehash(&at), at, rehash);
            }
        }
    }
}
