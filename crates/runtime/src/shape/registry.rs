//! The weak table from ids to shapes.

use std::cell::{Cell, RefCell, UnsafeCell};

use tackjs_heap::{Gc, Tracer};

use super::{Shape, ShapeId};
use crate::Vm;

pub(crate) struct ShapeRegistry {
    /// The start of `shapes`, for compiled code.
    pub(crate) table: Cell<*const Option<Gc<Shape>>>,
    /// No reference into this outlives the method that makes it.
    shapes: UnsafeCell<Vec<Option<Gc<Shape>>>>,
    free: RefCell<Vec<ShapeId>>,
}

impl ShapeRegistry {
    pub(crate) fn new() -> ShapeRegistry {
        ShapeRegistry {
            table: Cell::new(std::ptr::null()),
            shapes: UnsafeCell::new(vec![None; ShapeId::FIRST_OBJECT.0 as usize]),
            free: RefCell::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: ShapeId) -> Option<Gc<Shape>> {
        // SAFETY: see the field.
        unsafe { &*self.shapes.get() }.get(id.0 as usize).copied().flatten()
    }

    /// # Safety
    /// The id is in the header of a live object.
    #[inline(always)]
    pub(crate) unsafe fn get_unchecked(&self, id: ShapeId) -> Gc<Shape> {
        // SAFETY: an object keeps its shape, and so its entry, alive.
        unsafe { (&*self.shapes.get()).get_unchecked(id.0 as usize).unwrap_unchecked() }
    }

    fn update<T>(&self, change: impl FnOnce(&mut Vec<Option<Gc<Shape>>>) -> T) -> T {
        // SAFETY: no caller's `change` reaches this registry.
        change(unsafe { &mut *self.shapes.get() })
    }

    pub(super) fn register(&self, make: impl FnOnce(ShapeId) -> Gc<Shape>) -> Gc<Shape> {
        let id = self.free.borrow_mut().pop().unwrap_or_else(|| {
            self.update(|shapes| {
                shapes.push(None);
                self.table.set(shapes.as_ptr());
                ShapeId(shapes.len() as u32 - 1)
            })
        });
        let shape = make(id);
        self.update(|shapes| shapes[id.0 as usize] = Some(shape));
        shape
    }

    /// Frees the ids of dead shapes. Every cache must have dropped them already.
    pub(crate) fn sweep(&self, tracer: &Tracer) {
        let mut free = self.free.borrow_mut();
        self.update(|shapes| {
            for (id, entry) in shapes.iter_mut().enumerate() {
                match *entry {
                    Some(shape) if tracer.is_marked(shape) => {
                        shape.transitions.borrow_mut().sweep(tracer);
                        if let Some(unique) = &mut *shape.unique.borrow_mut() {
                            unique.watchers.sweep(tracer);
                        }
                    }
                    Some(_) => {
                        *entry = None;
                        free.push(ShapeId(id as u32));
                    }
                    None => {}
                }
            }
        });
    }
}

impl Vm {
    /// The shape with this id; None for the ids of primitives.
    #[inline]
    pub fn shape(&self, id: ShapeId) -> Option<Gc<Shape>> {
        self.shapes.get(id)
    }

    /// Names what has this id, for a message.
    pub fn describe_shape(&self, id: ShapeId) -> String {
        match id {
            ShapeId::STRING => "a string".into(),
            ShapeId::SYMBOL => "a symbol".into(),
            ShapeId::BIGINT => "a BigInt".into(),
            ShapeId::NUMBER => "a number".into(),
            ShapeId::BOOLEAN => "a boolean".into(),
            _ => self.shape(id).map_or_else(|| "null or undefined".into(), |shape| shape.describe(self)),
        }
    }
}
