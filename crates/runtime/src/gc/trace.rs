//! How a type shows the collector its pointers.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use tackjs_heap::{Gc, Tracer};

use crate::Value;

/// A type that may hold pointers to cells.
pub trait Trace {
    /// Visits every pointer that must keep its cell alive.
    fn trace(&self, tracer: &mut Tracer);
}

/// Implements [`Trace`] by tracing the listed fields: `trace_fields!(Type { first, second })`.
#[macro_export]
macro_rules! trace_fields {
    ($type:ty { $($field:tt),* $(,)? }) => {
        impl $crate::gc::Trace for $type {
            #[inline]
            fn trace(&self, _tracer: &mut $crate::gc::Tracer) {
                $($crate::gc::Trace::trace(&self.$field, _tracer);)*
            }
        }
    };
}

impl Trace for Value {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(cell) = self.as_cell() {
            tracer.visit(cell);
        }
    }
}

impl<T> Trace for Gc<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(*self);
    }
}

impl<T: Trace> Trace for Option<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(inner) = self {
            inner.trace(tracer);
        }
    }
}

impl<T: Trace + Copy> Trace for Cell<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

impl<T: Trace> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.borrow().trace(tracer);
    }
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, tracer: &mut Tracer) {
        (**self).trace(tracer);
    }
}

impl<T: Trace> Trace for [T] {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }
}

impl<T: Trace, const N: usize> Trace for [T; N] {
    fn trace(&self, tracer: &mut Tracer) {
        self.as_slice().trace(tracer);
    }
}

impl<T: Trace> Trace for Vec<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.as_slice().trace(tracer);
    }
}

impl<T: Trace> Trace for VecDeque<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}
