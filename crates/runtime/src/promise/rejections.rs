//! Remembers the promises that were rejected with nothing waiting for them.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::Promise;
use crate::{Vm, VmSlot, trace_fields};

/// Oldest first. Some may have been handled since.
#[derive(Default)]
struct Rejections(RefCell<VecDeque<Promise>>);
trace_fields!(Rejections { 0 });
impl VmSlot for Rejections {}

impl Promise {
    /// Keeps a rejection of this promise from being reported.
    #[inline]
    pub fn mark_handled(self) {
        self.0.is_handled.set(true);
    }

    pub(super) fn note_unhandled(self, vm: &Vm) {
        let mut rejections = vm.slot::<Rejections>().0.borrow_mut();
        if rejections.len() == rejections.capacity() {
            rejections.retain(|promise| !promise.0.is_handled.get());
            let survivors = rejections.len();
            rejections.reserve(survivors);
        }
        rejections.push_back(self);
    }
}

impl Vm {
    /// The oldest rejected promise that still has no handler. The host asks once the jobs have run.
    pub fn take_unhandled_rejection(&self) -> Option<Promise> {
        let mut rejections = self.slot::<Rejections>().0.borrow_mut();
        std::iter::from_fn(|| rejections.pop_front()).find(|promise| !promise.0.is_handled.get())
    }
}
