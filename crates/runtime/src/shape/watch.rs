//! Validity cells: how caches and compiled code rely on prototypes and globals without checking them.
//!
//! A lookup through watched objects leaves a cell with each of them, under its key. A change to that key on that
//! object invalidates the cell, and nothing else does. Until a property has changed a few times, its value counts
//! as part of what was looked up, so methods and most globals are constants.

use std::cell::RefCell;
use std::rc::Weak;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tackjs_heap::{Gc, Header, Tracer};

use super::{Property, PropertyFlags, Shape, ShapeFlags};
use crate::gc::{Field, Kind, Record, Trace, cell_type};
use crate::{Object, OwnProperty, PropertyKey, Value, Vm, record_class};

/// How often one function can replace another before the property is read like a variable.
const MAX_METHOD_OVERWRITES: u8 = 24;

/// What a lookup found, and on which object.
pub type Found = Option<(Object, Property)>;

/// Compiled code that must not run once a cell is invalid.
pub trait Dependent {
    fn invalidate(&self, vm: &Vm, reason: &dyn Fn() -> String);
}

/// True until something that it watches changes. It is tenured.
#[repr(C)]
pub struct Validity {
    header: Header,
    dependents: RefCell<Vec<Weak<dyn Dependent>>>,
}
cell_type!(Validity, Validity);

impl Validity {
    /// The offset of a byte that is not zero while the cell is valid.
    pub const VALID_OFFSET: usize = Header::FLAGS_OFFSET;

    pub fn new(vm: &Vm) -> Gc<Validity> {
        let header = Header::with_flags(Kind::Validity as u8, 0, 1);
        let cell = vm.allocate(Validity { header, dependents: RefCell::default() });
        vm.heap.tenure(cell);
        cell
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.header.flags.get() != 0
    }

    pub fn add_dependent(&self, dependent: Weak<dyn Dependent>) {
        let mut dependents = self.dependents.borrow_mut();
        if dependents.len() == dependents.capacity() {
            dependents.retain(|dependent| dependent.strong_count() > 0);
        }
        dependents.push(dependent);
    }

    pub(crate) fn invalidate(&self, vm: &Vm, reason: &dyn Fn() -> String) {
        self.header.flags.set(0);
        self.dependents.take().iter().filter_map(Weak::upgrade).for_each(|dependent| dependent.invalidate(vm, reason));
    }
}

#[derive(Default)]
struct KeyWatchers {
    /// The cell for lookups that start at this object.
    from_here: Option<Gc<Validity>>,
    all: SmallVec<[Gc<Validity>; 2]>,
}

/// The cells that watch one object, held weakly.
#[derive(Default)]
pub(super) struct Watchers(FxHashMap<PropertyKey, KeyWatchers>);

impl Watchers {
    pub(super) fn sweep(&mut self, tracer: &Tracer) {
        let is_needed = |cell: &Gc<Validity>| tracer.is_marked(*cell) && cell.is_valid();
        self.0.retain(|key, watchers| {
            watchers.from_here = watchers.from_here.filter(is_needed);
            watchers.all.retain(|cell| is_needed(cell));
            !watchers.all.is_empty() && key.to_stored().as_cell().is_none_or(|key| tracer.is_marked(key))
        });
    }
}

impl Shape {
    /// Invalidates what relies on this key of the owner.
    #[inline]
    pub(crate) fn invalidate_key(&self, vm: &Vm, key: PropertyKey) {
        if self.has(ShapeFlags::WATCHED) {
            let watchers = self.unique_data().watchers.0.remove(&key);
            for cell in watchers.iter().flat_map(|watchers| &watchers.all) {
                cell.invalidate(vm, &|| {
                    format!("`{}` was changed on a prototype or the global object", key.describe(vm))
                });
            }
        }
    }

    pub(crate) fn invalidate_all(&self, vm: &Vm, reason: &str) {
        let watchers = std::mem::take(&mut self.unique_data().watchers);
        watchers.0.values().flat_map(|watchers| &watchers.all).for_each(|cell| cell.invalidate(vm, &|| reason.into()));
    }

    /// Call before replacing the value of a watched property that is not yet mutable.
    pub(crate) fn note_overwrite(&self, vm: &Vm, key: PropertyKey, old: Value, new: Value) {
        if old == new {
            return;
        }
        self.invalidate_key(vm, key);
        self.update_property(key, |property| {
            property.overwrites = property.overwrites.saturating_add(1);
            let initializes = property.overwrites == 1 && (old.is_nullish() || old.is_hole());
            let patches = new.is_callable() && property.overwrites < MAX_METHOD_OVERWRITES;
            if !initializes && !patches {
                property.flags |= PropertyFlags::MUTABLE;
            }
        });
    }
}

impl Object {
    /// Lets validity cells watch this object.
    pub(crate) fn become_watched(self, vm: &Vm) -> Gc<Shape> {
        let shape = self.shape(vm);
        if shape.has(ShapeFlags::WATCHED) {
            return shape;
        }
        // A cached store to the old shape would change a value unnoticed.
        let shape = self.unobserved_shape(vm, ShapeFlags::OBSERVED);
        shape.add_flags(ShapeFlags::WATCHED);
        shape
    }

    #[inline]
    pub(crate) fn become_prototype(self, vm: &Vm) {
        if !self.shape(vm).has(ShapeFlags::PROTOTYPE) {
            self.become_watched(vm).add_flags(ShapeFlags::PROTOTYPE);
            self.make_elements_watchable(vm);
        }
    }

    /// Treats a watched property as a constant again, until its next change.
    pub fn rearm(self, vm: &Vm, key: PropertyKey) {
        if self.shape(vm).has(ShapeFlags::WATCHED) {
            // Cached stores to it must miss, by the shape or by their cell.
            let shape = self.unobserved_shape(vm, ShapeFlags::OBSERVED);
            shape.update_property(key, |property| property.flags -= PropertyFlags::MUTABLE);
            shape.invalidate_key(vm, key);
        }
    }

    /// Has a change to this key of this object, or to its prototype, invalidate `cell`.
    pub(crate) fn add_watcher(self, vm: &Vm, key: PropertyKey, cell: Gc<Validity>) {
        let shape = self.become_watched(vm);
        let mut unique = shape.unique_data();
        let all = &mut unique.watchers.0.entry(key).or_default().all;
        if all.len() == all.capacity() {
            all.retain(|cell| cell.is_valid());
        }
        if all.last() != Some(&cell) {
            all.push(cell);
        }
    }

    /// Looks `key` up from this object on, and gives a cell that is valid while the result stays the same.
    /// None if an exotic object is in the way.
    pub fn watched_lookup(self, vm: &Vm, key: PropertyKey) -> Option<(Gc<Validity>, Found)> {
        let shape = self.become_watched(vm);
        let known = shape.unique_data().watchers.0.get(&key).and_then(|watchers| watchers.from_here);
        if let Some(cell) = known.filter(|cell| cell.is_valid()) {
            return Some((cell, self.walk_chain(vm, key, |_| ())?));
        }
        self.walk_chain(vm, key, |_| ())?;
        let cell = Validity::new(vm);
        let found = self.walk_chain(vm, key, |object| object.add_watcher(vm, key, cell))?;
        self.shape(vm).unique_data().watchers.0.entry(key).or_default().from_here = Some(cell);
        Some((cell, found))
    }

    fn walk_chain(self, vm: &Vm, key: PropertyKey, visit: impl Fn(Object)) -> Option<Found> {
        let mut next = Some(self);
        while let Some(object) = next {
            if object.has_special_property(vm, key) {
                return None;
            }
            let found = object.find_named(vm, key);
            visit(object);
            if let Some(property) = found {
                return Some(Some((object, property)));
            }
            next = object.shape(vm).prototype;
        }
        Some(None)
    }
}

/// Gathers what a [`Protector`] relies on.
pub struct Watch<'vm> {
    vm: &'vm Vm,
    cell: Gc<Validity>,
}

impl<'vm> Watch<'vm> {
    pub fn new(vm: &'vm Vm) -> Watch<'vm> {
        Watch { vm, cell: Validity::new(vm) }
    }

    /// The cell that is valid while every answer so far stays the same.
    pub fn cell(&self) -> Gc<Validity> {
        self.cell
    }

    /// The property that `key` finds on `object` or its prototypes, if its value can be relied on. A missing one
    /// reads as undefined.
    pub fn property(&self, object: Object, key: PropertyKey) -> Option<OwnProperty> {
        match object.walk_chain(self.vm, key, |object| object.add_watcher(self.vm, key, self.cell))? {
            None => Some(OwnProperty::data(Value::UNDEFINED, PropertyFlags::empty())),
            Some((_, property)) if property.flags.contains(PropertyFlags::MUTABLE) => None,
            Some((holder, property)) => Some(holder.own_at(self.vm, property)),
        }
    }

    /// The constant value of a data property.
    pub fn data_constant(&self, object: Object, key: PropertyKey) -> Option<Value> {
        self.property(object, key).filter(|own| own.accessor().is_none()).map(|own| own.value)
    }

    /// The constant getter of an accessor.
    pub fn getter(&self, object: Object, key: PropertyKey) -> Option<Value> {
        Some(self.property(object, key)?.accessor()?.getter)
    }
}

/// A condition on built-in objects that lets a fast path skip their lookups. It is tested again only after one of
/// the properties that it read has changed, so it recovers when a script restores them.
pub struct Protector {
    verdict: Field<Option<(Gc<Validity>, bool)>>,
}

impl Trace for Protector {
    fn trace(&self, tracer: &mut Tracer) {
        self.verdict.get().map(|(cell, _)| cell).trace(tracer);
    }
}
record_class!(Protector);

impl Record<Protector> {
    pub fn untested(vm: &Vm) -> Self {
        Record::new(vm, Protector { verdict: Field::new(None) })
    }

    /// A cell that is valid while the condition holds, or None if it does not hold.
    #[inline]
    pub fn check(self, vm: &Vm, condition: impl FnOnce(&Watch<'_>) -> bool) -> Option<Gc<Validity>> {
        let (cell, holds) = self.verdict.get().filter(|(cell, _)| cell.is_valid()).unwrap_or_else(|| {
            let watch = Watch::new(vm);
            let verdict = (watch.cell, condition(&watch));
            self.verdict.set(vm, self, Some(verdict));
            verdict
        });
        holds.then_some(cell)
    }
}
