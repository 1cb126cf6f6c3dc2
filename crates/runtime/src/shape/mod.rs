//! Shapes: what objects with the same class, prototype and named properties have in common.
//!
//! A *shared* shape never changes. Shared shapes form trees, with a root for each prototype and class, and weak
//! edges to the shapes that one more property leads to.
//!
//! A *unique* shape belongs to one object, a dictionary or a prototype, and changes in place. Before a change that
//! would mislead a cache that has seen its id, the object moves to a new shape that takes over the same table.

mod registry;
mod table;
mod transitions;
mod unique;
mod watch;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) use registry::ShapeRegistry;
use table::PropertyTable;
pub use table::{Property, PropertyFlags, Slot};
use tackjs_heap::{Gc, Header, Tracer};
pub(crate) use transitions::Restriction;
use transitions::Transitions;
pub(crate) use unique::UniqueData;
pub use watch::{Dependent, Protector, Validity, Watch};

use crate::function::Construction;
use crate::gc::{CellType, Field, Kind, Trace, ValueArray, cell_type};
use crate::{Class, Object, PropertyKey, Vm};

/// What an object's header holds in place of a pointer to its shape, so that a guard is one 32-bit comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct ShapeId(pub u32);

impl ShapeId {
    /// In an empty cache. No value has it.
    pub const NONE: ShapeId = ShapeId(0);
    pub const STRING: ShapeId = ShapeId(1);
    pub const SYMBOL: ShapeId = ShapeId(2);
    pub const BIGINT: ShapeId = ShapeId(3);
    pub const NUMBER: ShapeId = ShapeId(4);
    pub const BOOLEAN: ShapeId = ShapeId(5);
    pub const NULLISH: ShapeId = ShapeId(6);
    const FIRST_OBJECT: ShapeId = ShapeId(7);

    #[inline]
    pub fn is_object(self) -> bool {
        self >= ShapeId::FIRST_OBJECT
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ShapeFlags: u16 {
        const NOT_EXTENSIBLE = 1;
        /// An array's `length` is not writable.
        const FIXED_LENGTH = 1 << 1;
        /// A function that has not made its `length`, `name` and `prototype` yet.
        const LAZY_FUNCTION = 1 << 2;
        /// `Object.prototype`, whose prototype cannot be set.
        const FIXED_PROTOTYPE = 1 << 3;
        /// Some string key is, or has been, enumerable.
        const HAS_ENUMERABLE = 1 << 4;
        /// Caches may depend on the object's properties through validity cells.
        const WATCHED = 1 << 5;
        /// The object is, or has been, a prototype.
        const PROTOTYPE = 1 << 6;
        /// The object is on the prototype chain of an object with dense elements.
        const ABOVE_DENSE = 1 << 7;
        /// A cache has seen this unique shape's id.
        const OBSERVED = 1 << 8;
        /// A cache relies on this unique shape lacking some key.
        const OBSERVED_ABSENCE = 1 << 9;
        /// The object has left this unique shape, so no value has its id any more.
        const RETIRED = 1 << 10;
    }
}

/// The class, prototype and named properties of objects.
#[repr(C)]
pub struct Shape {
    header: Header,
    pub prototype: Option<Object>,
    pub class: &'static Class,
    /// The slots in use; for a shared shape, also its number of properties.
    slot_count: Cell<u32>,
    inline_capacity: Cell<u8>,
    flags: Cell<ShapeFlags>,
    table: Rc<RefCell<PropertyTable>>,
    parent: Option<Gc<Shape>>,
    transitions: RefCell<Transitions>,
    unique: RefCell<Option<Box<UniqueData>>>,
    is_unique: bool,
    /// On the shape of a constructor, what `new` and `instanceof` need to know.
    pub(crate) construction: Field<Option<Construction>>,
    /// On a shared shape, the keys that `for-in` and `Object.keys` list.
    pub(crate) enumerable_keys: Field<Option<Gc<ValueArray>>>,
}
cell_type!(Shape, Shape);

/// What a new shape is made from.
struct ShapeParts {
    prototype: Option<Object>,
    class: &'static Class,
    slot_count: u32,
    inline_capacity: u8,
    flags: ShapeFlags,
    table: Rc<RefCell<PropertyTable>>,
    parent: Option<Gc<Shape>>,
    unique: Option<Box<UniqueData>>,
}

impl Shape {
    fn create(vm: &Vm, parts: ShapeParts) -> Gc<Shape> {
        vm.note_external_memory(128);
        vm.shapes.register(|id| {
            let shape = vm.allocate(Shape {
                header: Kind::Shape.header(id.0),
                prototype: parts.prototype,
                class: parts.class,
                slot_count: Cell::new(parts.slot_count),
                inline_capacity: Cell::new(parts.inline_capacity),
                flags: Cell::new(parts.flags),
                table: parts.table,
                parent: parts.parent,
                transitions: RefCell::default(),
                is_unique: parts.unique.is_some(),
                unique: RefCell::new(parts.unique),
                construction: Field::new(None),
                enumerable_keys: Field::new(None),
            });
            vm.heap.tenure(shape);
            shape
        })
    }

    /// The parts of a child that is like this shape.
    fn parts(&self) -> ShapeParts {
        ShapeParts {
            prototype: self.prototype,
            class: self.class,
            slot_count: self.slot_count.get(),
            inline_capacity: self.inline_capacity.get(),
            flags: self.flags.get(),
            table: Rc::clone(&self.table),
            parent: Some(self.as_gc()),
            unique: None,
        }
    }

    #[inline(always)]
    pub fn id(&self) -> ShapeId {
        ShapeId(self.header.word.get())
    }

    #[inline(always)]
    pub fn has(&self, flags: ShapeFlags) -> bool {
        self.flags.get().intersects(flags)
    }

    #[inline]
    pub(crate) fn add_flags(&self, flags: ShapeFlags) {
        self.flags.set(self.flags.get() | flags);
    }

    #[inline(always)]
    pub fn is_unique(&self) -> bool {
        self.is_unique
    }

    #[inline(always)]
    pub fn slot_count(&self) -> u32 {
        self.slot_count.get()
    }

    /// The slots that lie in the object itself.
    #[inline(always)]
    pub fn inline_capacity(&self) -> u32 {
        u32::from(self.inline_capacity.get())
    }

    #[inline]
    fn visible_entries(&self) -> usize {
        if self.is_unique { usize::MAX } else { self.slot_count.get() as usize }
    }

    /// The property as the table has it, which may be lazy.
    #[inline]
    pub fn find(&self, key: PropertyKey) -> Option<Property> {
        let table = self.table.borrow();
        table.position(key).filter(|&at| at < self.visible_entries()).map(|at| table.entries()[at])
    }

    /// The properties in the order of their creation.
    pub fn properties(&self) -> Vec<Property> {
        self.table.borrow().live(self.visible_entries()).collect()
    }

    /// At least the number of properties and at most twice that. The slots of a dictionary can be far more.
    pub fn property_count_bound(&self) -> usize {
        self.table.borrow().entries().len().min(self.visible_entries())
    }

    /// The property at this position of a shared shape.
    #[inline]
    pub fn property_at(&self, position: u32) -> Option<Property> {
        (!self.is_unique && position < self.slot_count()).then(|| self.table.borrow().entries()[position as usize])
    }

    /// The keys, for a message: `{x, y}`.
    pub fn describe(&self, vm: &Vm) -> String {
        const MAX_KEYS: usize = 8;
        let table = self.table.borrow();
        let mut keys: Vec<String> =
            table.live(self.visible_entries()).take(MAX_KEYS + 1).map(|property| property.key.describe(vm)).collect();
        if let Some(extra) = keys.get_mut(MAX_KEYS) {
            *extra = "...".into();
        }
        let class = if self.class.name == "Object" { "" } else { self.class.name };
        format!("{class}{{{}}}", keys.join(", "))
    }
}

impl Trace for Shape {
    fn trace(&self, tracer: &mut Tracer) {
        self.prototype.trace(tracer);
        self.parent.trace(tracer);
        self.construction.trace(tracer);
        self.enumerable_keys.trace(tracer);
        if let Some(unique) = &*self.unique.borrow() {
            unique.trace(tracer);
        }
        // Keys are tenured. Those of a shared shape, but for the last, are its parent's.
        if tracer.is_major() && !self.has(ShapeFlags::RETIRED) {
            let table = self.table.borrow();
            let count = table.entries().len().min(self.visible_entries());
            let first = self.parent.map_or(0, |parent| parent.slot_count() as usize);
            table.entries()[first..count].iter().for_each(|property| property.key.trace(tracer));
            tracer.count_external(128 + if self.is_unique { table.bytes() } else { 0 });
        }
    }
}
