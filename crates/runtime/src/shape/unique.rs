//! Unique shapes, which dictionaries and prototypes change in place.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use smallvec::SmallVec;
use tackjs_heap::{Gc, Tracer};

use super::transitions::enumerable_flag;
use super::watch::Watchers;
use super::{Property, PropertyFlags, PropertyTable, Restriction, Shape, ShapeFlags, ShapeParts, Slot};
use crate::gc::Trace;
use crate::{Object, PropertyKey, Realm, Vm};

/// A dictionary that has had to change its id this often is no longer cached by id,
const MAX_RENEWALS: u8 = 24;
/// until this many lookups in a row have found it unchanged.
const SETTLING_LOOKUPS: u8 = 100;

/// What only a unique shape has. The shapes in it are tenured, so storing one needs no barrier.
pub(crate) struct UniqueData {
    pub(super) owner: Object,
    /// The roots of the shapes that have the owner as their prototype.
    pub(super) roots: SmallVec<[Gc<Shape>; 2]>,
    /// The root for objects that constructors make with the owner as their prototype.
    pub(crate) instance_root: Option<Gc<Shape>>,
    /// How many more of those are made before their slack is given up.
    pub(crate) slack_countdown: u8,
    /// The realm that lazy properties are made in.
    pub(crate) realm: Option<Realm>,
    pub(super) watchers: Watchers,
    renewals: u8,
    calm_lookups: u8,
}

impl Trace for UniqueData {
    fn trace(&self, tracer: &mut Tracer) {
        self.owner.trace(tracer);
        self.roots.trace(tracer);
        self.instance_root.trace(tracer);
        self.realm.trace(tracer);
    }
}

impl Shape {
    pub(crate) fn unique_data(&self) -> RefMut<'_, UniqueData> {
        RefMut::map(self.unique.borrow_mut(), |unique| &mut **unique.as_mut().expect("the shape is unique"))
    }

    /// The one object that has this shape, if it is unique.
    pub fn owner(&self) -> Option<Object> {
        self.unique.borrow().as_ref().map(|unique| unique.owner)
    }

    /// Notes that a cache will compare this shape's id, and says whether it may.
    pub(crate) fn observe(&self, absence: bool) -> bool {
        if self.is_unique {
            let mut unique = self.unique_data();
            unique.calm_lookups = unique.calm_lookups.saturating_add(1);
            if unique.renewals >= MAX_RENEWALS && unique.calm_lookups < SETTLING_LOOKUPS {
                return false;
            }
            self.add_flags(ShapeFlags::OBSERVED);
            if absence {
                self.add_flags(ShapeFlags::OBSERVED_ABSENCE);
            }
        }
        true
    }

    /// Changes a property of a unique shape in a way that no cache of its id depends on.
    pub(crate) fn update_property(&self, key: PropertyKey, change: impl FnOnce(&mut Property)) {
        debug_assert!(self.is_unique);
        if let Some(property) = self.table.borrow_mut().get_mut(key) {
            change(property);
            self.add_flags(enumerable_flag(key, property.flags));
        }
    }

    pub(crate) fn reserve(&self, extra: usize) {
        self.table.borrow_mut().reserve(extra);
    }
}

impl Object {
    /// Gives the object a shape of its own, if it has none.
    pub(crate) fn make_unique(self, vm: &Vm) -> Gc<Shape> {
        let shape = self.settled_shape(vm);
        if shape.is_unique {
            return shape;
        }
        let unique = UniqueData {
            owner: self,
            roots: SmallVec::new(),
            instance_root: None,
            slack_countdown: 0,
            realm: None,
            watchers: Watchers::default(),
            renewals: 0,
            calm_lookups: 0,
        };
        let table = Rc::new(RefCell::new(PropertyTable::from_entries(shape.properties())));
        self.adopt(Shape::create(
            vm,
            ShapeParts { table, parent: None, unique: Some(Box::new(unique)), ..shape.parts() },
        ))
    }

    /// Moves an object with a unique shape to one that no cache has seen.
    pub(crate) fn renew_shape(self, vm: &Vm, prototype: Option<Object>) -> Gc<Shape> {
        let old = self.shape(vm);
        let mut unique = old.unique.take().expect("the shape is unique");
        unique.renewals = unique.renewals.saturating_add(1);
        let flags = old.flags.get() - ShapeFlags::OBSERVED - ShapeFlags::OBSERVED_ABSENCE;
        let parts = ShapeParts { prototype, flags, parent: None, unique: Some(unique), ..old.parts() };
        old.add_flags(ShapeFlags::RETIRED);
        self.adopt(Shape::create(vm, parts))
    }

    /// A unique shape for the object that no cache relies on in the way that `observation` names.
    pub(crate) fn unobserved_shape(self, vm: &Vm, observation: ShapeFlags) -> Gc<Shape> {
        let shape = self.make_unique(vm);
        shape.unique_data().calm_lookups = 0;
        if shape.has(observation) { self.renew_shape(vm, shape.prototype) } else { shape }
    }

    /// Adds a key to the object's unique shape, and gives the slot that the caller must fill.
    pub(crate) fn add_to_dictionary(self, vm: &Vm, key: PropertyKey, flags: PropertyFlags) -> Slot {
        let shape = self.unobserved_shape(vm, ShapeFlags::OBSERVED_ABSENCE);
        shape.invalidate_key(vm, key);
        let mut table = shape.table.borrow_mut();
        let slot = table.take_free_slot().unwrap_or_else(|| Slot(shape.slot_count.replace(shape.slot_count() + 1)));
        table.push(key, slot, flags);
        shape.add_flags(enumerable_flag(key, flags));
        vm.note_external_memory(size_of::<Property>());
        slot
    }

    pub(crate) fn remove_from_dictionary(self, vm: &Vm, key: PropertyKey) {
        let shape = self.unobserved_shape(vm, ShapeFlags::OBSERVED);
        shape.invalidate_key(vm, key);
        shape.table.borrow_mut().remove(key);
    }

    /// Applies a restriction to the shape and the named properties.
    pub(crate) fn restrict_shape(self, vm: &Vm, restriction: Restriction) {
        let shape = self.settled_shape(vm);
        if !shape.is_unique {
            self.adopt(shape.restricted(vm, restriction));
            return;
        }
        let shape = self.unobserved_shape(vm, ShapeFlags::OBSERVED);
        shape.add_flags(restriction.shape_flags());
        for property in shape.properties() {
            shape.update_property(property.key, |property| property.flags = restriction.apply(*property));
        }
        shape.invalidate_all(vm, "an object was frozen or sealed");
    }
}
