//! The trees of shared shapes: their roots, and the edges between them.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tackjs_heap::{Gc, Tracer};

use super::{Property, PropertyFlags, PropertyTable, Shape, ShapeFlags, ShapeParts, Slot};
use crate::gc::CellType;
use crate::{Class, Object, PropertyKey, Vm};

/// A shape with more edges than this is being used as a hash table.
const MAX_TRANSITIONS: usize = 1024;

/// A change to a whole object that cannot be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Restriction {
    FixLength,
    PreventExtensions,
    Seal,
    Freeze,
}

impl Restriction {
    pub(super) fn shape_flags(self) -> ShapeFlags {
        match self {
            Restriction::FixLength => ShapeFlags::FIXED_LENGTH,
            Restriction::PreventExtensions | Restriction::Seal => ShapeFlags::NOT_EXTENSIBLE,
            Restriction::Freeze => ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_LENGTH,
        }
    }

    /// The attributes that every property loses.
    pub(crate) fn lost_attributes(self) -> PropertyFlags {
        match self {
            Restriction::FixLength | Restriction::PreventExtensions => PropertyFlags::empty(),
            Restriction::Seal => PropertyFlags::CONFIGURABLE,
            Restriction::Freeze => PropertyFlags::CONFIGURABLE | PropertyFlags::WRITABLE,
        }
    }

    pub(super) fn apply(self, property: Property) -> PropertyFlags {
        if property.key.is_private() { property.flags } else { property.flags - self.lost_attributes() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Edge {
    Add(PropertyKey, PropertyFlags),
    Restrict(Restriction),
}

/// Weak edges. Most shapes have at most one.
#[derive(Default)]
pub(super) struct Transitions {
    first: Option<(Edge, Gc<Shape>)>,
    others: Option<Box<OtherEdges>>,
}

#[derive(Default)]
struct OtherEdges(FxHashMap<Edge, Gc<Shape>>);

impl Transitions {
    #[inline]
    fn get(&self, edge: Edge) -> Option<Gc<Shape>> {
        match self.first {
            Some((first, shape)) if first == edge => Some(shape),
            _ => self.others.as_ref()?.0.get(&edge).copied(),
        }
    }

    fn insert(&mut self, edge: Edge, shape: Gc<Shape>) {
        match self.first {
            None => self.first = Some((edge, shape)),
            Some(_) => _ = self.others.get_or_insert_default().0.insert(edge, shape),
        }
    }

    fn targets(&self) -> impl Iterator<Item = Gc<Shape>> {
        self.first
            .iter()
            .map(|&(_, shape)| shape)
            .chain(self.others.iter().flat_map(|others| others.0.values().copied()))
    }

    pub(super) fn sweep(&mut self, tracer: &Tracer) {
        self.first = self.first.filter(|&(_, shape)| tracer.is_marked(shape));
        if let Some(others) = &mut self.others {
            others.0.retain(|_, shape| tracer.is_marked(*shape));
        }
    }
}

pub(super) fn enumerable_flag(key: PropertyKey, flags: PropertyFlags) -> ShapeFlags {
    let listed = flags.contains(PropertyFlags::ENUMERABLE) && key.as_symbol().is_none();
    if listed { ShapeFlags::HAS_ENUMERABLE } else { ShapeFlags::empty() }
}

impl Shape {
    /// A root that is in no table.
    pub(crate) fn new_root(vm: &Vm, prototype: Option<Object>, class: &'static Class, capacity: u8) -> Gc<Shape> {
        if let Some(prototype) = prototype {
            prototype.become_prototype(vm);
        }
        let (flags, table) = (ShapeFlags::empty(), Rc::default());
        let parts = ShapeParts {
            prototype,
            class,
            slot_count: 0,
            inline_capacity: capacity,
            flags,
            table,
            parent: None,
            unique: None,
        };
        let root = Shape::create(vm, parts);
        if class.is(Class::ARRAY) && !vm.note_dense_chain(prototype) {
            vm.give_up_dense_chains();
        }
        root
    }

    /// The shape of empty objects with this prototype and class, and room for `capacity` in-object properties.
    #[inline]
    pub fn root(vm: &Vm, prototype: Option<Object>, class: &'static Class, capacity: u8) -> Gc<Shape> {
        let fits = |root: &&Gc<Shape>| root.class.is(class) && root.inline_capacity.get() == capacity;
        let found = match prototype {
            Some(prototype) => {
                let shape = prototype.shape(vm);
                shape.unique.borrow().as_ref().and_then(|unique| unique.roots.iter().find(fits).copied())
            }
            None => vm.orphan_roots.borrow().iter().find(fits).copied(),
        };
        found.unwrap_or_else(|| {
            let root = Shape::new_root(vm, prototype, class, capacity);
            match prototype {
                Some(prototype) => prototype.shape(vm).unique_data().roots.push(root),
                None => vm.orphan_roots.borrow_mut().push(root),
            }
            root
        })
    }

    /// The shared shape with one more property, if it has been made before.
    #[inline]
    pub fn known_transition(&self, key: PropertyKey, flags: PropertyFlags) -> Option<Gc<Shape>> {
        self.transitions.borrow().get(Edge::Add(key, flags))
    }

    /// The shared shape with one more property, unless this one has had too many different ones.
    #[inline]
    pub fn try_with_property(&self, vm: &Vm, key: PropertyKey, flags: PropertyFlags) -> Option<Gc<Shape>> {
        let transitions = self.transitions.borrow();
        let known = transitions.get(Edge::Add(key, flags));
        let crowded = transitions.others.as_ref().is_some_and(|others| others.0.len() >= MAX_TRANSITIONS);
        drop(transitions);
        known.or_else(|| (!crowded).then(|| self.new_child(vm, key, flags)))
    }

    /// The shared shape with one more property, whose key is no array index and is not in this shape.
    pub fn with_property(&self, vm: &Vm, key: PropertyKey, flags: PropertyFlags) -> Gc<Shape> {
        self.try_with_property(vm, key, flags).unwrap_or_else(|| self.new_child(vm, key, flags))
    }

    #[inline(never)]
    fn new_child(&self, vm: &Vm, key: PropertyKey, flags: PropertyFlags) -> Gc<Shape> {
        debug_assert!(!self.is_unique && key.as_index().is_none() && self.find(key).is_none());
        let mut parts = self.parts();
        if self.table.borrow().entries().len() != parts.slot_count as usize {
            vm.note_external_memory(parts.slot_count as usize * size_of::<Property>());
            parts.table = Rc::new(RefCell::new(PropertyTable::from_entries(self.properties())));
        }
        parts.table.borrow_mut().push(key, Slot(parts.slot_count), flags);
        parts.slot_count += 1;
        parts.flags |= enumerable_flag(key, flags);
        let child = Shape::create(vm, parts);
        self.transitions.borrow_mut().insert(Edge::Add(key, flags), child);
        child
    }

    /// The shape before the last property was added, if that was the last change.
    pub(crate) fn without_last(&self, key: PropertyKey) -> Option<Gc<Shape>> {
        self.parent.filter(|parent| self.property_at(parent.slot_count()).is_some_and(|last| last.key == key))
    }

    pub(crate) fn restricted(&self, vm: &Vm, restriction: Restriction) -> Gc<Shape> {
        if let Some(known) = self.transitions.borrow().get(Edge::Restrict(restriction)) {
            return known;
        }
        let mut parts = self.parts();
        parts.flags |= restriction.shape_flags();
        let mut entries = self.properties();
        if parts.flags == self.flags.get() && entries.iter().all(|entry| entry.flags == restriction.apply(*entry)) {
            return self.as_gc();
        }
        entries.iter_mut().for_each(|entry| entry.flags = restriction.apply(*entry));
        parts.table = Rc::new(RefCell::new(PropertyTable::from_entries(entries)));
        let child = Shape::create(vm, parts);
        self.transitions.borrow_mut().insert(Edge::Restrict(restriction), child);
        child
    }

    /// The shared shape with the same slots, under `prototype`, with the flags that `flags_of` gives.
    pub(crate) fn rebuilt(
        &self,
        vm: &Vm,
        prototype: Option<Object>,
        flags_of: impl Fn(Property) -> PropertyFlags,
    ) -> Gc<Shape> {
        let mut shape = if prototype == self.prototype {
            std::iter::successors(Some(self.as_gc()), |shape| shape.parent).last().expect("the chain has a start")
        } else {
            Shape::root(vm, prototype, self.class, self.inline_capacity.get())
        };
        for property in self.properties() {
            shape = shape.with_property(vm, property.key, flags_of(property));
        }
        let restrictions = [Restriction::FixLength, Restriction::PreventExtensions];
        let kept = restrictions.into_iter().filter(|restriction| self.has(restriction.shape_flags()));
        kept.fold(shape, |shape, restriction| shape.restricted(vm, restriction))
    }

    /// Gives up the in-object room that no shape in this root's tree uses. Existing objects merely keep slack.
    pub(crate) fn shrink_to_fit(&self) {
        let mut tree = vec![self.as_gc()];
        let mut next = 0;
        while let Some(&shape) = tree.get(next) {
            tree.extend(shape.transitions.borrow().targets());
            next += 1;
        }
        let needed = tree.iter().map(|shape| shape.slot_count()).max().unwrap_or(0);
        if needed < self.inline_capacity() {
            tree.iter().for_each(|shape| shape.inline_capacity.set(needed as u8));
        }
    }
}
