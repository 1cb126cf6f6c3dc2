//! Values that Rust code keeps outside the stack and the heap.

use std::cell::RefCell;
use std::rc::Rc;

use tackjs_heap::Tracer;

use super::Trace;
use crate::{Value, Vm};

#[derive(Default)]
pub(crate) struct Roots {
    values: Vec<Value>,
    free: Vec<usize>,
}

impl Trace for Roots {
    fn trace(&self, tracer: &mut Tracer) {
        self.values.trace(tracer);
    }
}

/// Keeps a value alive until it is dropped. It may outlive its runtime.
pub struct Root {
    roots: Rc<RefCell<Roots>>,
    index: usize,
}

impl Root {
    pub fn new(vm: &Vm, value: Value) -> Root {
        let mut roots = vm.roots.borrow_mut();
        let index = roots.free.pop().unwrap_or_else(|| {
            roots.values.push(Value::UNDEFINED);
            roots.values.len() - 1
        });
        roots.values[index] = value;
        Root { roots: Rc::clone(&vm.roots), index }
    }

    /// The value, or None if it belongs to another runtime.
    pub fn get(&self, vm: &Vm) -> Option<Value> {
        Rc::ptr_eq(&self.roots, &vm.roots).then(|| self.roots.borrow().values[self.index])
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        let mut roots = self.roots.borrow_mut();
        roots.values[self.index] = Value::UNDEFINED;
        roots.free.push(self.index);
    }
}
