//! Objects: their layout, and the operations on their properties.

mod array;
mod class;
mod define;
mod descriptor;
mod elements;
mod keys;
mod methods;
mod named;
mod typed;
mod wrapper;

use std::cell::Cell;
use std::mem::offset_of;

pub use array::{Array, ArrayCell};
pub use class::{Class, Exotic, Instance, InstanceData};
pub use descriptor::{Accessor, OwnProperty, PropertyDescriptor};
pub use elements::ElementKind;
pub use keys::KeyList;
pub use methods::{IntegrityLevel, set_through};
pub use named::SlotPlace;
use tackjs_heap::{CellPtr, Gc, Header, Tracer};
pub use typed::TypedView;

use crate::gc::{AsCell, Kind, Trace, ValueArray, cell_type};
use crate::shape::{Shape, ShapeId};
use crate::{Intrinsic, Value, Vm, trace_fields};

/// The part that every object has. In-object properties or internal slots follow.
#[repr(C)]
pub struct ObjectCell {
    /// Holds the shape's id, and the [`ElementKind`] as its flags.
    header: Header,
    /// The first entry is for the elements, unless the object is a dense array; the others are properties.
    out_of_line: Cell<Option<Gc<ValueArray>>>,
}
cell_type!(ObjectCell, Object);

impl ObjectCell {
    pub const OUT_OF_LINE_OFFSET: usize = offset_of!(ObjectCell, out_of_line);
    pub const INLINE_OFFSET: usize = size_of::<ObjectCell>();

    #[inline(always)]
    pub(crate) fn new(kind: Kind, shape: ShapeId, elements: ElementKind) -> ObjectCell {
        ObjectCell { header: Header::with_flags(kind as u8, shape.0, elements as u8), out_of_line: Cell::new(None) }
    }
}

/// Any JavaScript object.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Object(pub(crate) Gc<ObjectCell>);
trace_fields!(Object { 0 });

impl AsCell for Object {
    #[inline(always)]
    fn as_cell(self) -> CellPtr {
        self.0.erase()
    }
}

impl Object {
    /// The in-object room of an object whose size is not known.
    pub const DEFAULT_CAPACITY: u8 = 4;
    /// The most in-object properties.
    pub const MAX_CAPACITY: u8 = 128;

    /// An empty ordinary object that inherits from `Object.prototype`.
    #[inline]
    pub fn new(vm: &Vm) -> Object {
        Object::with_prototype(vm, Some(vm.intrinsic(Intrinsic::ObjectPrototype)))
    }

    #[inline]
    pub fn with_prototype(vm: &Vm, prototype: Option<Object>) -> Object {
        Object::with_shape(vm, Shape::root(vm, prototype, Class::OBJECT, Object::DEFAULT_CAPACITY), &[])
    }

    /// An object without internal slots that has a shared shape, and one value for each of its properties.
    #[inline(always)]
    pub fn with_shape(vm: &Vm, shape: Gc<Shape>, values: &[Value]) -> Object {
        assert!(values.len() == shape.slot_count() as usize);
        Object::with_values(vm, shape, values.iter().copied())
    }

    /// Like `with_shape`. Missing values are undefined.
    #[inline(always)]
    pub fn with_values(vm: &Vm, shape: Gc<Shape>, mut values: impl Iterator<Item = Value>) -> Object {
        debug_assert!(!shape.is_unique());
        let (count, capacity) = (shape.slot_count(), shape.inline_capacity());
        let fields = ObjectCell::new(Kind::Object, shape.id(), ElementKind::None);
        // SAFETY: the loop writes the in-object slots in use, and nothing reads or traces the others.
        let object = Object(unsafe { vm.allocate_with_tail(fields, capacity as usize * 8) });
        for slot in 0..count.min(capacity) as usize {
            // SAFETY: the slot is in the tail.
            unsafe { object.inline_slots().add(slot).write(values.next().unwrap_or(Value::UNDEFINED)) };
        }
        if count > capacity {
            let store = object.reserve_out_of_line(vm, (count - capacity) as usize);
            (1..=(count - capacity) as usize)
                .for_each(|at| store.set(vm, at, values.next().unwrap_or(Value::UNDEFINED)));
        }
        object
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        Kind::of(self.0.erase())
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.0.header.kind() >= Kind::Closure as u8
    }

    #[inline(always)]
    pub fn shape_id(self) -> ShapeId {
        ShapeId(self.0.header.word.get())
    }

    #[inline(always)]
    pub fn shape(self, vm: &Vm) -> Gc<Shape> {
        // SAFETY: the id is this object's.
        unsafe { vm.shapes.get_unchecked(self.shape_id()) }
    }

    #[inline(always)]
    pub fn class(self, vm: &Vm) -> &'static Class {
        self.shape(vm).class
    }

    /// Takes a shape whose slots all have values before the next poll.
    #[inline(always)]
    pub(crate) fn adopt(self, shape: Gc<Shape>) -> Gc<Shape> {
        self.0.header.word.set(shape.id().0);
        shape
    }

    #[inline(always)]
    fn inline_slots(self) -> *mut Value {
        std::ptr::with_exposed_provenance_mut(self.0.address() + ObjectCell::INLINE_OFFSET)
    }

    #[inline(always)]
    pub(crate) fn trace_properties(self, shape: Gc<Shape>, tracer: &mut Tracer) {
        // Shapes are tenured.
        if tracer.is_major() && !tracer.is_marked(shape) {
            tracer.visit(shape);
        }
        self.0.out_of_line.trace(tracer);
        let count = shape.slot_count().min(shape.inline_capacity()) as usize;
        // SAFETY: the in-object slots in use have values.
        unsafe { std::slice::from_raw_parts(self.inline_slots(), count) }.trace(tracer);
    }
}
