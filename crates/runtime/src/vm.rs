//! One runtime: a heap, its stacks and tables, and the poll through which all outside events arrive.

use std::any::{Any, TypeId};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::mem::offset_of;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use tackjs_bytecode::Pc;
use tackjs_heap::{Allocator, Gc, Heap, SizeClass, StackBounds, Tracer, stack_pointer};
use tackjs_profiler::Stats;

use crate::frames::{Frame, InterpreterStack, OsrEntry};
use crate::function::Entry;
use crate::gc::{Roots, Trace};
use crate::ic::{ColdFeedback, MegamorphicCache};
use crate::jobs::KeptValues;
use crate::names::{Names, Symbols};
use crate::shape::{ShapeRegistry, Validity};
use crate::string::{Atoms, StringCaches};
use crate::{Code, Coroutine, Job, JsResult, Library, Record, Shape, Termination, Value};

/// The native stack that is kept for making the error, and for code that does not check.
const STACK_RESERVE: usize = if cfg!(debug_assertions) { 384 << 10 } else { 96 << 10 };

/// How the runtime reaches the crates above it.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// The entry of every function that has no compiled code.
    pub interpret: Entry,
    /// Runs a suspended coroutine until it next suspends or ends.
    pub resume: fn(&Vm, Record<Coroutine>, Value) -> JsResult<Value>,
    pub library: &'static Library,
}

/// The optimizing tier, as the runtime and the interpreter see it. None of these runs script code.
pub trait Tiering: Trace + Any {
    /// A function has used up its budget by being called.
    fn on_hot_function(&self, vm: &Vm, callee: Gc<crate::Closure>);

    /// A function has used up its budget at a loop's header or a resume point.
    fn on_hot_point(&self, vm: &Vm, callee: Gc<crate::Closure>, pc: Pc);

    /// The code to go on in at a loop's header or a resume point, if there is any.
    fn entry_at(&self, code: Gc<Code>, pc: Pc) -> Option<OsrEntry>;

    /// The compile thread has asked for a poll.
    fn on_poll(&self, vm: &Vm);
}

/// Settings that are fixed when a runtime is made.
#[derive(Clone, Copy, Debug, Default)]
pub struct VmOptions {
    /// Collect very often, check barriers and poison dead cells.
    pub stress_gc: bool,
    /// Gather feedback from the first call on, and report every call and iteration as hot.
    pub eager_tiering: bool,
}

/// What other threads may do to a runtime.
#[derive(Default)]
pub struct Signals {
    /// The address of the runtime's poll word, or zero once it is gone.
    poll_word: Mutex<usize>,
    interrupted: AtomicBool,
}

impl Signals {
    /// Makes the runtime stop at its next poll.
    pub fn request_poll(&self) {
        let address = self.poll_word.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the runtime clears the address, under this lock, before its memory goes.
        if let Some(word) = unsafe { std::ptr::with_exposed_provenance::<AtomicUsize>(*address).as_ref() } {
            word.store(usize::MAX, Ordering::SeqCst);
        }
    }

    /// Terminates the running script, or the next one.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::SeqCst);
        self.request_poll();
    }
}

/// State that a part of the standard library or the host keeps once in each runtime. It is a root.
pub trait VmSlot: Trace + Any {}

/// A runtime. It stays on the thread that made it, at one address.
#[repr(C)]
pub struct Vm {
    /// The native stack limit, or `usize::MAX` when a poll is wanted. So one comparison serves both.
    poll_word: AtomicUsize,
    pub(crate) top_frame: Cell<*const Frame>,
    pub stack: InterpreterStack,
    pub(crate) shapes: ShapeRegistry,
    pub(crate) dense_chains: Cell<Option<Gc<Validity>>>,
    pub heap: Heap,
    pub names: Names,
    pub symbols: Symbols,
    pub stats: Rc<Stats>,
    pub hooks: Hooks,
    pub options: VmOptions,
    pub(crate) string_caches: StringCaches,
    pub(crate) megamorphic: MegamorphicCache,
    pub(crate) cold_feedback: ColdFeedback,
    pub(crate) atoms: Atoms,
    pub(crate) native_stack: StackBounds,
    stack_limit: usize,
    pub(crate) exception: Cell<Value>,
    /// Where the last `throw` statement ran, and what it threw.
    pub(crate) throw_site: Cell<Option<(Gc<Code>, Pc, Value)>>,
    pub(crate) termination: Cell<Option<Termination>>,
    pub(crate) roots: Rc<RefCell<Roots>>,
    /// The roots of the shapes that have no prototype.
    pub(crate) orphan_roots: RefCell<Vec<Gc<Shape>>>,
    pub(crate) jobs: RefCell<VecDeque<Job>>,
    pub(crate) kept: RefCell<KeptValues>,
    pub(crate) realm_count: Cell<usize>,
    slots: RefCell<FxHashMap<TypeId, Box<dyn VmSlot>>>,
    tiering: OnceCell<Box<dyn Tiering>>,
    signals: Arc<Signals>,
}

impl Vm {
    pub const POLL_WORD_OFFSET: usize = offset_of!(Vm, poll_word);
    pub const TOP_FRAME_OFFSET: usize = offset_of!(Vm, top_frame);
    /// The offset of the table of one-character strings, whose entries are null until they are needed.
    pub const UNIT_STRINGS_OFFSET: usize = offset_of!(Vm, string_caches) + offset_of!(StringCaches, units);

    /// The offset of the pointer to the shapes, by id.
    pub const SHAPE_TABLE_OFFSET: usize = offset_of!(Vm, shapes) + offset_of!(ShapeRegistry, table);

    /// The offset of a size class's [`Allocator`].
    pub const fn allocator_offset(class: SizeClass) -> usize {
        offset_of!(Vm, heap) + class.index() * size_of::<Allocator>()
    }

    pub fn new(hooks: Hooks, options: VmOptions) -> Box<Vm> {
        let native_stack = StackBounds::of_this_thread();
        let stack_limit = native_stack.low.max(native_stack.high.saturating_sub(64 << 20)) + STACK_RESERVE;
        let mut vm = Box::new(Vm {
            poll_word: AtomicUsize::new(stack_limit),
            top_frame: Cell::new(std::ptr::null()),
            stack: InterpreterStack::new(),
            shapes: ShapeRegistry::new(),
            dense_chains: Cell::new(None),
            heap: Heap::new(options.stress_gc),
            names: Names::UNSET,
            symbols: Symbols::UNSET,
            stats: Rc::default(),
            hooks,
            options,
            string_caches: StringCaches::new(),
            megamorphic: MegamorphicCache::new(),
            cold_feedback: ColdFeedback::new(),
            atoms: Atoms::new(),
            native_stack,
            stack_limit,
            exception: Cell::new(Value::UNDEFINED),
            throw_site: Cell::new(None),
            termination: Cell::new(None),
            roots: Rc::default(),
            orphan_roots: RefCell::default(),
            jobs: RefCell::default(),
            kept: RefCell::default(),
            realm_count: Cell::new(0),
            slots: RefCell::default(),
            tiering: OnceCell::new(),
            signals: Arc::default(),
        });
        vm.names = Names::new(&vm);
        vm.symbols = Symbols::new(&vm);
        vm.dense_chains.set(Some(Validity::new(&vm)));
        vm.publish_poll_word(std::ptr::from_ref(&vm.poll_word).expose_provenance());
        vm
    }

    fn publish_poll_word(&self, address: usize) {
        *self.signals.poll_word.lock().unwrap_or_else(PoisonError::into_inner) = address;
    }

    /// Turns the optimizing tier on. Later calls are ignored.
    pub fn set_tiering(&self, tiering: Box<dyn Tiering>) {
        self.tiering.get_or_init(|| tiering);
    }

    #[inline]
    pub fn tiering(&self) -> Option<&dyn Tiering> {
        self.tiering.get().map(|tiering| &**tiering)
    }

    pub fn signals(&self) -> &Arc<Signals> {
        &self.signals
    }

    /// This runtime's `T`, made on first use.
    pub fn slot<T: VmSlot + Default>(&self) -> &T {
        let mut slots = self.slots.borrow_mut();
        let slot: &dyn Any = &**slots.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        let slot: *const T = slot.downcast_ref().expect("a slot is stored under its own type");
        // SAFETY: the box is never replaced or removed, so it lives as long as the runtime.
        unsafe { &*slot }
    }

    /// The lowest native stack address that recursion may reach.
    #[inline]
    pub fn stack_limit(&self) -> usize {
        self.stack_limit
    }

    /// Whether this many bytes of native stack are left.
    #[inline]
    pub fn has_stack(&self, bytes: usize) -> bool {
        stack_pointer() >= self.stack_limit + bytes
    }

    /// Throws a RangeError if the native stack is nearly full. Recursive code calls this at each level.
    #[inline(always)]
    pub fn check_stack(&self) -> JsResult<()> {
        if stack_pointer() < self.stack_limit { Err(self.stack_overflow()) } else { Ok(()) }
    }

    #[inline]
    pub fn request_poll(&self) {
        self.poll_word.store(usize::MAX, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn wants_poll(&self) -> bool {
        self.poll_word.load(Ordering::Relaxed) == usize::MAX
    }

    /// Lets the runtime collect, install code or terminate the script. Long loops call this in each iteration.
    #[inline(always)]
    pub fn poll(&self) -> JsResult<()> {
        if self.wants_poll() { self.serve_poll() } else { Ok(()) }
    }

    /// `check_stack` and `poll` in one comparison.
    #[inline(always)]
    pub fn check_stack_and_poll(&self) -> JsResult<()> {
        if stack_pointer() < self.poll_word.load(Ordering::Relaxed) {
            self.check_stack().and_then(|()| self.poll())
        } else {
            Ok(())
        }
    }

    #[cold]
    #[inline(never)]
    fn serve_poll(&self) -> JsResult<()> {
        self.poll_word.store(self.stack_limit, Ordering::SeqCst);
        if self.signals.interrupted.swap(false, Ordering::SeqCst) {
            return Err(self.terminate(Termination::Interrupted));
        }
        if let Some(tiering) = self.tiering() {
            tiering.on_poll(self);
        }
        if self.heap.wants_collection() {
            self.collect(self.heap.next_collection());
        }
        Ok(())
    }

    pub(crate) fn trace_roots(&self, tracer: &mut Tracer) {
        self.names.trace(tracer);
        self.symbols.trace(tracer);
        self.string_caches.trace(tracer);
        self.dense_chains.trace(tracer);
        self.exception.trace(tracer);
        self.throw_site.get().map(|(code, _, value)| (code, value)).trace(tracer);
        self.roots.trace(tracer);
        self.orphan_roots.trace(tracer);
        self.jobs.trace(tracer);
        self.kept.trace(tracer);
        self.slots.borrow().values().for_each(|slot| slot.trace(tracer));
        self.tiering().inspect(|tiering| tiering.trace(tracer));
        self.trace_frames(tracer);
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.publish_poll_word(0);
    }
}
