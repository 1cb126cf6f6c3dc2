//! The memory of a `SharedArrayBuffer`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tackjs_runtime::{Intrinsic, JsResult, Object, Value, Vm};

use super::{Buffer, BufferData, Storage, allocate};
use crate::binary::atomics::WaiterList;
use crate::binary::memory::{Block, Bytes};

struct Contents {
    /// It has room for the greatest length, so it never moves.
    block: Block,
    length: AtomicUsize,
    max_length: Option<u32>,
    waiters: WaiterList,
}

/// The bytes of a `SharedArrayBuffer`, in a form that can be sent to a runtime on another thread.
#[derive(Clone)]
pub struct SharedMemory(Arc<Contents>);

impl SharedMemory {
    /// The memory of a `SharedArrayBuffer`; None for any other value.
    pub fn of(vm: &Vm, value: Value) -> Option<SharedMemory> {
        value.instance::<BufferData>(vm)?.shared_memory()
    }

    /// A new `SharedArrayBuffer` of this memory, in the current realm.
    pub fn to_object(&self, vm: &Vm) -> Object {
        self.to_buffer(vm, vm.intrinsic(Intrinsic::SharedArrayBufferPrototype)).object()
    }

    pub(super) fn to_buffer(&self, vm: &Vm, prototype: Object) -> Buffer {
        BufferData::create(vm, prototype, Storage::Shared(self.clone()), self.0.max_length)
    }

    pub(super) fn zeroed(vm: &Vm, length: u64, max_length: Option<u32>) -> JsResult<SharedMemory> {
        let block = allocate(vm, max_length.map_or(length, u64::from))?;
        let length = AtomicUsize::new(length as usize);
        Ok(SharedMemory(Arc::new(Contents { block, length, max_length, waiters: WaiterList::default() })))
    }

    #[inline]
    pub(super) fn bytes<'a>(&self) -> &'a Bytes {
        &self.0.block.bytes()[..self.0.length.load(Ordering::SeqCst)]
    }

    /// Fails if the length is more than the greatest, or less than the present one.
    pub(super) fn grow(&self, length: u64) -> bool {
        length <= self.0.block.capacity() as u64
            && self.0.length.fetch_max(length as usize, Ordering::SeqCst) <= length as usize
    }

    pub(in crate::binary) fn waiters(&self) -> &WaiterList {
        &self.0.waiters
    }
}
