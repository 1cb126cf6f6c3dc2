//! The internal slots of `ArrayBuffer` and `SharedArrayBuffer`.

mod methods;
mod shared;

use std::cell::{Cell, RefCell};

pub(super) use methods::{ARRAY_BUFFER, ARRAY_BUFFER_PROTOTYPE, SHARED_ARRAY_BUFFER, SHARED_ARRAY_BUFFER_PROTOTYPE};
pub use shared::SharedMemory;
use smallvec::SmallVec;
use tackjs_runtime::gc::AsCell;
use tackjs_runtime::object::TypedView;
use tackjs_runtime::{GcRefCell, Instance, JsResult, Object, Trace, Tracer, Value, Vm, object_class};

use super::memory::{self, Block, Bytes};
use super::typed_array::TypedArray;

/// The most bytes in a buffer, so that any view of one has a length that a typed array can have.
const MAX_BYTE_LENGTH: u64 = TypedView::MAX_LEN as u64;

pub(super) type Buffer = Instance<BufferData>;

enum Storage {
    Detached,
    /// The bytes past the length are zero.
    Owned {
        block: Block,
        length: usize,
    },
    Shared(SharedMemory),
}

/// The typed arrays to update when the bytes move. They are held weakly.
#[derive(Default)]
struct Views {
    arrays: SmallVec<[TypedArray; 2]>,
    /// So many have survived a collection, and a minor one need not look at them.
    old_count: usize,
}

pub(super) struct BufferData {
    storage: RefCell<Storage>,
    /// None if the length is fixed.
    max_length: Option<u32>,
    views: GcRefCell<Views>,
    /// The bytes that the collector already counts as alive.
    counted_bytes: Cell<usize>,
}

impl Trace for BufferData {
    fn trace(&self, tracer: &mut Tracer) {
        let bytes = self.bytes().len();
        let counted = self.counted_bytes.replace(bytes);
        tracer.count_external(if tracer.is_major() { bytes } else { bytes.saturating_sub(counted) });
        if !self.views.borrow().arrays.is_empty() {
            // SAFETY: only the slots of an instance are traced.
            tracer.sweep_later(unsafe { Instance::cell_of(self) });
        }
    }
}

object_class!(BufferData, "ArrayBuffer";
    fn sweep(&self, _vm: &Vm, tracer: &Tracer) {
        let views = &mut *self.views.borrow_to_remove();
        let first = if tracer.is_major() { 0 } else { views.old_count };
        let mut kept = first;
        for index in first..views.arrays.len() {
            if tracer.is_marked(views.arrays[index].as_cell()) {
                views.arrays.swap(kept, index);
                kept += 1;
            }
        }
        views.arrays.truncate(kept);
        views.old_count = kept;
    }
);

fn checked_length(vm: &Vm, length: u64) -> JsResult<u32> {
    if length <= MAX_BYTE_LENGTH { Ok(length as u32) } else { Err(vm.range_error("Array buffer allocation failed")) }
}

/// Zeroed bytes, or a RangeError.
pub(super) fn allocate(vm: &Vm, length: u64) -> JsResult<Block> {
    let length = checked_length(vm, length)? as usize;
    let block = Block::zeroed(length).or_else(|| {
        vm.collect_garbage();
        Block::zeroed(length)
    });
    let block = block.ok_or_else(|| vm.range_error("Array buffer allocation failed"))?;
    vm.note_external_memory(length);
    Ok(block)
}

impl BufferData {
    fn create(vm: &Vm, prototype: Object, storage: Storage, max_length: Option<u32>) -> Buffer {
        let (storage, views) = (RefCell::new(storage), GcRefCell::default());
        Instance::new(vm, Some(prototype), BufferData { storage, max_length, views, counted_bytes: Cell::new(0) })
    }

    /// AllocateArrayBuffer.
    pub(super) fn zeroed(vm: &Vm, prototype: Object, length: u64, max_length: Option<u32>) -> JsResult<Buffer> {
        let storage = Storage::Owned { block: allocate(vm, length)?, length: length as usize };
        Ok(BufferData::create(vm, prototype, storage, max_length))
    }

    /// Empty if the buffer is detached.
    #[inline]
    pub(super) fn bytes(&self) -> &Bytes {
        match &*self.storage.borrow() {
            Storage::Detached => Block::EMPTY.bytes(),
            Storage::Owned { block, length } => &block.bytes()[..*length],
            Storage::Shared(memory) => memory.bytes(),
        }
    }

    #[inline]
    pub(super) fn is_detached(&self) -> bool {
        matches!(*self.storage.borrow(), Storage::Detached)
    }

    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        matches!(*self.storage.borrow(), Storage::Shared(_))
    }

    #[inline]
    pub(super) fn has_fixed_length(&self) -> bool {
        self.max_length.is_none()
    }

    pub(super) fn shared_memory(&self) -> Option<SharedMemory> {
        if let Storage::Shared(memory) = &*self.storage.borrow() { Some(memory.clone()) } else { None }
    }

    /// The bytes of a view, which without a length reaches to the end. None if it is detached or out of bounds.
    #[inline]
    pub(super) fn window(&self, offset: u32, length: Option<u32>) -> Option<&Bytes> {
        let rest = self.bytes().get(offset as usize..).filter(|_| !self.is_detached())?;
        length.map_or(Some(rest), |length| rest.get(..length as usize))
    }

    /// Keeps an array of this buffer up to date from now on.
    pub(super) fn add_view(&self, vm: &Vm, array: TypedArray) {
        // Shared bytes never move or shrink.
        if !self.is_shared() {
            self.views.borrow_mut(vm, array.buffer).arrays.push(array);
        }
    }

    fn replace_storage(&self, storage: Storage) -> Storage {
        let old = self.storage.replace(storage);
        self.views.borrow().arrays.iter().for_each(|array| array.refresh());
        old
    }

    fn detach(&self) -> Storage {
        let storage = self.replace_storage(Storage::Detached);
        *self.views.borrow_to_remove() = Views::default();
        storage
    }

    /// Changes the length of a buffer that is neither shared nor detached. It takes room for up to `limit` bytes.
    fn resize(&self, vm: &Vm, length: usize, limit: usize) -> JsResult<()> {
        let capacity = if let Storage::Owned { block, .. } = &*self.storage.borrow() { block.capacity() } else { 0 };
        let (kept, dropped) = self.bytes().split_at(length.min(self.bytes().len()));
        let block = if (capacity / 4..=capacity).contains(&length) {
            dropped.iter().for_each(|byte| byte.set(0));
            let Storage::Owned { block, .. } = self.storage.replace(Storage::Detached) else { return Ok(()) };
            block
        } else {
            let block = allocate(vm, length.max(limit.min(kept.len() * 2)) as u64)?;
            memory::copy(block.bytes(), kept);
            block
        };
        self.replace_storage(Storage::Owned { block, length });
        Ok(())
    }
}

/// Detaches an `ArrayBuffer`. Throws a TypeError for anything else.
pub fn detach_array_buffer(vm: &Vm, value: Value) -> JsResult<()> {
    let buffer = value.instance::<BufferData>(vm).filter(|buffer| !buffer.is_shared());
    buffer.ok_or_else(|| vm.type_error(format!("{} is not an ArrayBuffer", vm.describe(value))))?.detach();
    Ok(())
}
