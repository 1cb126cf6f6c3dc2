//! The insertion-ordered hash table behind every keyed collection.
//!
//! Entries are appended to one array. Removal leaves a hole, and the holes are squeezed out when the array is full
//! or nearly empty. The table does not know its iterators. Instead each entry has a *serial*, the number of entries
//! that were ever added before it, by which a [`Cursor`] finds its place again after a compaction.

use std::cell::Cell;
use std::marker::PhantomData;

use tackjs_runtime::{
    Arguments, Class, Field, Gc, Instance, InstanceData, Intrinsic, JsResult, Object, Trace, Tracer, Value, ValueArray,
    Vm,
};

use super::index::{Hash, Index};

const MIN_CAPACITY: usize = 4;
/// Up to this capacity a search is as quick as a hash, and there is no index.
const MAX_UNINDEXED: usize = 8;
const MAX_CAPACITY: usize = 1 << 26;

/// What tells `Map`, `Set`, `WeakMap` and `WeakSet` apart.
pub(super) trait Flavor: Copy + 'static {
    /// The values in an entry: a key, and in a map its value.
    const WIDTH: usize;
    const IS_WEAK: bool;
    const PROTOTYPE: Intrinsic;

    fn class() -> &'static Class;
}

/// A key in the form in which equal keys have equal bits, unless they are strings or BigInts.
#[derive(Clone, Copy)]
pub(super) struct Key(Value);

impl Key {
    #[inline(always)]
    pub(super) fn new(value: Value) -> Key {
        Key(value.as_number().filter(|_| !value.is_int32()).map_or(value, |number| Value::number(number + 0.0)))
    }

    pub(super) fn value(self) -> Value {
        self.0
    }

    #[inline(always)]
    fn has_contents(self) -> bool {
        self.0.is_string() || self.0.as_bigint().is_some()
    }

    #[inline(always)]
    fn hash(self, vm: &Vm) -> Hash {
        Hash::of_bits(if let Some(string) = self.0.as_string() {
            string.hash(vm).into()
        } else if let Some(bigint) = self.0.as_bigint() {
            std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, bigint.value())
        } else {
            self.0.bits()
        })
    }
}

/// A place in a table that stays valid whatever happens to the table.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    /// The serial of the next entry is at least this.
    serial: u64,
    /// Where that is, for as long as the table has dropped just `dropped` holes.
    position: usize,
    dropped: u64,
}

/// The internal slots of a collection.
pub(super) struct Table<F> {
    entries: Field<Option<Gc<ValueArray>>>,
    index: Field<Option<Index>>,
    /// The serials of the entries that the last compaction kept. Any other entry's is its position plus `dropped`.
    serials: Field<Option<Gc<ValueArray>>>,
    /// How many holes have ever been squeezed out.
    dropped: Cell<u64>,
    /// The first entry that is no hole, so that a queue or an LRU cache finds its oldest entry at once.
    first: Cell<u32>,
    end: Cell<u32>,
    len: Cell<u32>,
    /// Until there has been a cursor, nothing needs serials.
    has_had_cursor: Cell<bool>,
    flavor: PhantomData<F>,
}

impl<F: Flavor> Table<F> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len.get() as usize
    }

    #[inline(always)]
    fn end(&self) -> usize {
        self.end.get() as usize
    }

    #[inline(always)]
    fn slots<'a>(&self) -> &'a [Value] {
        self.entries.get().map_or(&[], |entries| entries.get_ref().as_slice())
    }

    #[inline(always)]
    fn capacity(&self) -> usize {
        self.slots().len() / F::WIDTH
    }

    /// The key at a position, or the hole.
    #[inline(always)]
    pub(super) fn key_at(&self, position: usize) -> Value {
        self.slots()[position * F::WIDTH]
    }

    /// The value at a position. In a set, that is the key.
    #[inline(always)]
    pub(super) fn value_at(&self, position: usize) -> Value {
        self.slots()[position * F::WIDTH + F::WIDTH - 1]
    }

    /// The positions of the entries. Nothing may be added while this is in use.
    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        (self.first.get() as usize..self.end()).filter(|&position| !self.key_at(position).is_hole())
    }

    #[inline(always)]
    pub(super) fn find(&self, vm: &Vm, key: Key) -> Option<usize> {
        if !F::IS_WEAK && key.has_contents() {
            return self.find_by_contents(vm, key);
        }
        self.search(|| Hash::of_bits(key.0.bits()), |stored| stored == key.0)
    }

    fn find_by_contents(&self, vm: &Vm, key: Key) -> Option<usize> {
        self.search(|| key.hash(vm), |stored| !stored.is_hole() && key.0.strict_equals(vm, stored))
    }

    #[inline(always)]
    fn search(&self, hash: impl FnOnce() -> Hash, is_key: impl Fn(Value) -> bool) -> Option<usize> {
        let slots = self.slots();
        let is_wanted = |position: usize| is_key(slots[position * F::WIDTH]);
        match self.index.get() {
            Some(index) => index.find(hash(), is_wanted).map(|(_, position)| position),
            None => (0..self.end()).find(|&position| is_wanted(position)),
        }
    }

    #[inline(always)]
    pub(super) fn has(&self, vm: &Vm, key: Key) -> bool {
        self.find(vm, key).is_some()
    }

    #[inline(always)]
    pub(super) fn get(&self, vm: &Vm, key: Key) -> Option<Value> {
        self.find(vm, key).map(|position| self.value_at(position))
    }

    /// Makes an entry a hole. This neither allocates nor moves other entries.
    #[inline]
    fn remove_at(&self, vm: &Vm, position: usize) {
        if let Some(index) = self.index.get() {
            index.remove(vm, Key(self.key_at(position)).hash(vm), position);
        }
        self.entries.get().inspect(|entries| entries.clear(position * F::WIDTH..(position + 1) * F::WIDTH));
        self.len.set(self.len.get() - 1);
        if position == self.first.get() as usize {
            self.first.set(self.positions().next().unwrap_or(self.end()) as u32);
        }
    }

    /// A cursor before the first entry.
    pub(super) fn cursor(&self) -> Cursor {
        self.has_had_cursor.set(true);
        Cursor { serial: 0, position: 0, dropped: self.dropped.get() }
    }

    /// Moves a cursor over the next entry, and gives that entry's position.
    #[inline]
    pub(super) fn advance(&self, cursor: &mut Cursor) -> Option<usize> {
        let dropped = self.dropped.get();
        let start = if cursor.dropped == dropped { cursor.position } else { self.position_of(cursor.serial) };
        let position = (start.max(self.first.get() as usize)..self.end()).find(|&at| !self.key_at(at).is_hole())?;
        *cursor = Cursor { serial: self.serial_at(position) + 1, position: position + 1, dropped };
        Some(position)
    }

    #[inline]
    fn kept_serials<'a>(&self) -> &'a [Value] {
        self.serials.get().map_or(&[], |serials| serials.get_ref().as_slice())
    }

    #[inline]
    fn serial_at(&self, position: usize) -> u64 {
        let kept = self.kept_serials().get(position).and_then(|serial| serial.as_number());
        kept.map_or(position as u64 + self.dropped.get(), |serial| serial as u64)
    }

    /// The first position whose serial is at least this.
    fn position_of(&self, serial: u64) -> usize {
        let among_kept = self.kept_serials().partition_point(|kept| kept.as_number() < Some(serial as f64));
        among_kept.max(serial.saturating_sub(self.dropped.get()) as usize)
    }
}

impl<F: Flavor> Trace for Table<F> {
    fn trace(&self, tracer: &mut Tracer) {
        self.index.trace(tracer);
        self.serials.get().inspect(|&serials| tracer.visit_untraced(serials));
        let Some(entries) = self.entries.get() else { return };
        // A minor collection treats weak entries as strong, so that it need not look at a whole table.
        if !F::IS_WEAK || !tracer.is_major() {
            return tracer.visit(entries);
        }
        tracer.visit_untraced(entries);
        for position in self.positions().filter(|_| F::WIDTH > 1) {
            if let Some((key, value)) = self.key_at(position).as_cell().zip(self.value_at(position).as_cell()) {
                tracer.visit_ephemeron(key, value);
            }
        }
        // SAFETY: a table is only ever traced as the data of an instance.
        tracer.sweep_later(unsafe { Instance::cell_of(self) });
    }
}

impl<F: Flavor> InstanceData for Table<F> {
    #[inline(always)]
    fn class() -> &'static Class {
        F::class()
    }

    fn sweep(&self, vm: &Vm, tracer: &Tracer) {
        let is_dead = |position: &usize| self.key_at(*position).as_cell().is_some_and(|key| !tracer.is_marked(key));
        self.positions().filter(is_dead).for_each(|position| self.remove_at(vm, position));
    }
}

/// A collection object. It has the operations that may replace the table's arrays.
#[derive(Clone, Copy)]
pub(super) struct Collection<F>(Instance<Table<F>>);

impl<F> std::ops::Deref for Collection<F> {
    type Target = Table<F>;

    #[inline(always)]
    fn deref(&self) -> &Table<F> {
        &self.0
    }
}

impl<F> Trace for Collection<F> {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<F> From<Collection<F>> for Value {
    #[inline(always)]
    fn from(collection: Collection<F>) -> Value {
        collection.0.into()
    }
}

impl<F: Flavor> Collection<F> {
    pub(super) fn new(vm: &Vm) -> Self {
        Collection::with_prototype(vm, vm.intrinsic(F::PROTOTYPE))
    }

    pub(super) fn with_prototype(vm: &Vm, prototype: Object) -> Self {
        let table = Table {
            entries: Field::new(None),
            index: Field::new(None),
            serials: Field::new(None),
            dropped: Cell::new(0),
            first: Cell::new(0),
            end: Cell::new(0),
            len: Cell::new(0),
            has_had_cursor: Cell::new(false),
            flavor: PhantomData,
        };
        Collection(Instance::new(vm, Some(prototype), table))
    }

    #[inline(always)]
    pub(super) fn from_value(vm: &Vm, value: Value) -> Option<Self> {
        value.instance(vm).map(Collection)
    }

    /// The receiver of a method.
    #[inline(always)]
    pub(super) fn of_this(vm: &Vm, args: &Arguments<'_>) -> JsResult<Self> {
        Collection::from_value(vm, args.this).ok_or_else(|| super::wrong_receiver(vm, args, F::class().name))
    }

    /// A new collection with the same entries.
    pub(super) fn duplicate(self, vm: &Vm) -> JsResult<Self> {
        let copy = Collection::new(vm);
        copy.entries.set(vm, copy.0, Some(ValueArray::try_new(vm, self.slots(), self.slots().len())?));
        copy.index.set(vm, copy.0, self.index.get().map(|index| index.duplicate(vm)).transpose()?);
        copy.first.set(self.first.get());
        copy.end.set(self.end.get());
        copy.len.set(self.len.get());
        Ok(copy)
    }

    /// Adds an entry, or replaces its value. A set ignores the value.
    #[inline(always)]
    pub(super) fn insert(self, vm: &Vm, key: Key, value: Value) -> JsResult<()> {
        let Some(position) = self.find(vm, key) else { return self.append(vm, key, value) };
        if let Some(entries) = self.entries.get().filter(|_| F::WIDTH > 1) {
            entries.set(vm, position * F::WIDTH + 1, value);
        }
        Ok(())
    }

    /// Adds an entry whose key is not in the table.
    pub(super) fn append(self, vm: &Vm, key: Key, value: Value) -> JsResult<()> {
        let entries = match self.entries.get() {
            Some(entries) if self.end() < self.capacity() => entries,
            _ => self.rebuild(vm)?,
        };
        let position = self.end();
        entries.set(vm, position * F::WIDTH, key.0);
        if F::WIDTH > 1 {
            entries.set(vm, position * F::WIDTH + 1, value);
        }
        if let Some(index) = self.index.get() {
            index.insert(vm, key.hash(vm), position);
        }
        self.end.set(self.end.get() + 1);
        self.len.set(self.len.get() + 1);
        Ok(())
    }

    /// Says whether there was such an entry.
    #[inline]
    pub(super) fn remove(self, vm: &Vm, key: Key) -> JsResult<bool> {
        let Some(position) = self.find(vm, key) else { return Ok(false) };
        self.remove_at(vm, position);
        if self.len() * 8 < self.capacity() && self.capacity() > 4 * MAX_UNINDEXED {
            self.rebuild(vm)?;
        }
        Ok(true)
    }

    pub(super) fn clear(self, vm: &Vm) {
        self.dropped.set(self.dropped.get() + self.end() as u64);
        self.entries.set(vm, self.0, None);
        self.index.set(vm, self.0, None);
        self.serials.set(vm, self.0, None);
        [&self.first, &self.end, &self.len].into_iter().for_each(|count| count.set(0));
    }

    /// Drops the holes, and leaves room for half as many entries again, which pays for the next rebuild.
    #[inline(never)]
    fn rebuild(self, vm: &Vm) -> JsResult<Gc<ValueArray>> {
        let (len, end) = (self.len(), self.end());
        let capacity = (len + len / 2 + 1).next_power_of_two().max(MIN_CAPACITY);
        if capacity > MAX_CAPACITY {
            return Err(vm.range_error(format!("{} maximum size exceeded", F::class().name)));
        }
        // All that can fail comes first. A table whose size is steady reuses its arrays.
        let kept = if len == end { &self.slots()[..len * F::WIDTH] } else { &[] };
        let (entries, index) = match self.entries.get() {
            Some(entries) if capacity == self.capacity() => (entries, self.index.get()),
            _ => (
                ValueArray::try_new(vm, kept, capacity * F::WIDTH)?,
                (capacity > MAX_UNINDEXED).then(|| Index::new(vm, capacity)).transpose()?,
            ),
        };
        if len < end {
            self.compact_into(vm, entries)?;
        }
        let is_in_place = self.entries.get() == Some(entries);
        self.entries.set(vm, self.0, Some(entries));
        match (index, self.index.get()) {
            (Some(index), Some(old)) if len == end && !is_in_place => index.insert_all(vm, old),
            (Some(index), _) => {
                index.clear();
                (0..len).for_each(|position| index.insert(vm, Key(self.key_at(position)).hash(vm), position));
            }
            (None, _) => {}
        }
        self.index.set(vm, self.0, index);
        Ok(entries)
    }

    /// Moves the entries to the start of `target`, which may be the array that they are in.
    fn compact_into(self, vm: &Vm, target: Gc<ValueArray>) -> JsResult<()> {
        let (len, end) = (self.len(), self.end());
        let serials = self.has_had_cursor.get().then(|| ValueArray::try_new(vm, &[], len)).transpose()?;
        for (to, from) in self.positions().enumerate() {
            serials.inspect(|serials| serials.set(vm, to, Value::double(self.serial_at(from) as f64)));
            (0..F::WIDTH).for_each(|part| target.set(vm, to * F::WIDTH + part, self.slots()[from * F::WIDTH + part]));
        }
        target.clear(len * F::WIDTH..target.len());
        self.serials.set(vm, self.0, serials);
        self.dropped.set(self.dropped.get() + (end - len) as u64);
        self.first.set(0);
        self.end.set(len as u32);
        Ok(())
    }
}
