//! The memory for one function's feedback: counters below a pointer, caches above it.
//!
//! Handlers write counters without asking, but fill caches only in a slow path. So all cold functions can share one
//! buffer, whose counters are noise and whose caches always miss.

use std::cell::Cell;

use tackjs_bytecode::{
    BranchSite, Bytecode, CacheKind, CallSite, CountSite, KeyedSite, LiteralSite, OperandUse, PropertySite, TypeSite,
};
use tackjs_heap::Tracer;
use tackjs_profiler::{OperandTypes, is_common};

use super::{CallIc, KeyedIc, LiteralIc, PropertyIc};
use crate::{Value, Vm};

const COLD_WORDS: usize = 4096;

const _: () = assert!(size_of::<PropertyIc>() == CacheKind::Property.words() as usize * 8);
const _: () = assert!(size_of::<KeyedIc>() == CacheKind::Keyed.words() as usize * 8);
const _: () = assert!(size_of::<CallIc>() == CacheKind::Call.words() as usize * 8);
const _: () = assert!(size_of::<LiteralIc>() == CacheKind::Literal.words() as usize * 8);

/// Reaches a function's feedback. Only that function's own sites may be passed to it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct FeedbackPtr(*const Cell<u64>);

impl FeedbackPtr {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cache<'a, T>(self, word: u32) -> &'a T {
        // SAFETY: the generator left room for a cache of this type here, and all zeros is its empty state.
        unsafe { &*self.0.add(word as usize).cast() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn counter<'a>(self, index: usize) -> &'a Cell<u32> {
        // SAFETY: the buffer has room for all of the function's counters below the pointer.
        unsafe { &*self.0.cast::<Cell<u32>>().sub(index + 1) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn property<'a>(self, site: PropertySite) -> &'a PropertyIc {
        self.cache(site.0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keyed<'a>(self, site: KeyedSite) -> &'a KeyedIc {
        self.cache(site.0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call<'a>(self, site: CallSite) -> &'a CallIc {
        self.cache(site.0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn literal<'a>(self, site: LiteralSite) -> &'a LiteralIc {
        self.cache(site.0)
    }

    /// Counts one outcome of an instruction.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn count(self, site: CountSite, outcome: usize) {
        let counter = self.counter(site.0 as usize + outcome);
        counter.set(counter.get().wrapping_add(1));
    }

    pub fn count_of(self, site: CountSite, outcome: usize) -> u32 {
        self.counter(site.0 as usize + outcome).get()
    }

    /// The site of a branch's two counts: fell through, and jumped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outcomes_of(site: BranchSite) -> CountSite {
        CountSite(site.0)
    }

    /// The site of a branch's operand types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn operands_of(site: BranchSite) -> TypeSite {
        TypeSite(site.0 + 2)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record(self, site: TypeSite, types: OperandTypes) {
        let counter = self.counter(site.0 as usize);
        counter.set(counter.get() | types.to_bits());
    }

    /// Records the types of two operands.
    #[inline]
    pub fn record_values(self, site: TypeSite, left: Value, right: Value) {
        self.record(site, OperandTypes::new(left.type_set(), right.type_set()));
    }

    pub fn types(self, site: TypeSite) -> OperandTypes {
        OperandTypes::from_bits(self.counter(site.0 as usize).get())
    }
}

struct Buffer {
    words: Box<[Cell<u64>]>,
    counter_words: usize,
}

impl Buffer {
    fn new(counter_words: usize, cache_words: usize) -> Buffer {
        // SAFETY: all zeros is a valid `Cell<u64>`.
        Buffer { words: unsafe { Box::new_zeroed_slice(counter_words + cache_words).assume_init() }, counter_words }
    }

    fn as_ptr(&self) -> FeedbackPtr {
        FeedbackPtr(self.words.as_ptr().wrapping_add(self.counter_words))
    }
}

/// The buffer that cold functions share.
pub(crate) struct ColdFeedback(Buffer);

impl ColdFeedback {
    pub(crate) fn new() -> ColdFeedback {
        ColdFeedback(Buffer::new(COLD_WORDS / 4, COLD_WORDS))
    }

    pub(crate) fn as_ptr(&self) -> FeedbackPtr {
        self.0.as_ptr()
    }

    pub(crate) fn fits(&self, bytecode: &Bytecode) -> bool {
        bytecode.cache_words as usize <= COLD_WORDS && bytecode.counter_count as usize <= self.0.counter_words * 2
    }

    /// Whether this cache belongs to no function, and so must stay empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn holds<T>(&self, cache: &T) -> bool {
        self.0.words.as_ptr_range().contains(&std::ptr::from_ref(cache).cast())
    }
}

/// The feedback of a warm function.
pub struct Feedback {
    buffer: Buffer,
    caches: Box<[(CacheKind, u32)]>,
}

impl Feedback {
    pub(crate) fn new(vm: &Vm, bytecode: &Bytecode) -> Feedback {
        let mut caches = Vec::new();
        for (_, instruction) in bytecode.instructions() {
            instruction.describe(|operand| {
                if let OperandUse::Caches(kind, word) = operand {
                    caches.push((kind, word));
                }
            });
        }
        let buffer = Buffer::new(bytecode.counter_count.div_ceil(2) as usize, bytecode.cache_words as usize);
        vm.note_external_memory(size_of_val(&*buffer.words));
        Feedback { buffer, caches: caches.into() }
    }

    pub fn as_ptr(&self) -> FeedbackPtr {
        self.buffer.as_ptr()
    }

    /// Forgets everything.
    pub fn clear(&self) {
        self.property_caches().for_each(|cache| cache.more.free());
        for &(_, word) in self.caches.iter().filter(|(kind, _)| *kind == CacheKind::Call) {
            self.as_ptr().cache::<CallIc>(word).more.free();
        }
        self.buffer.words.iter().for_each(|word| word.set(0));
    }

    /// Ages one site of an instruction that ran in `epoch`, which is the same function's. Caches and types become the
    /// epoch's. So do the site's `outcomes` counts, but a rare outcome, which an epoch may miss, is remembered once more.
    pub fn age_site(&self, epoch: &Feedback, site: OperandUse, outcomes: usize) {
        let (old, new) = (self.as_ptr(), epoch.as_ptr());
        let age_types = |site: TypeSite| old.counter(site.0 as usize).swap(new.counter(site.0 as usize));
        let age_counts = |site: CountSite, outcomes: usize| {
            let counts = (site.0 as usize..).take(outcomes);
            let total = counts.clone().map(|count| u64::from(old.counter(count).get())).sum();
            for (old, new) in counts.map(|count| (old.counter(count), new.counter(count))) {
                old.set(new.get().saturating_add((old.get() > 1 && !is_common(old.get(), total)).into()));
            }
        };
        match site {
            OperandUse::Caches(kind, first) => {
                (first..first + kind.words()).for_each(|word| old.cache::<Cell<u64>>(word).swap(new.cache(word)));
            }
            OperandUse::Records(site) => age_types(site),
            OperandUse::Counts(site) => age_counts(site, outcomes),
            OperandUse::Branches(site) => {
                age_counts(FeedbackPtr::outcomes_of(site), 2);
                age_types(FeedbackPtr::operands_of(site));
            }
            OperandUse::Reads(_) | OperandUse::Writes(_) | OperandUse::Jumps(_) => {}
        }
    }

    fn property_caches(&self) -> impl Iterator<Item = &PropertyIc> {
        // A keyed cache starts with a property cache.
        let caches = self.caches.iter().filter(|(kind, _)| matches!(kind, CacheKind::Property | CacheKind::Keyed));
        caches.map(|&(_, word)| self.as_ptr().cache(word))
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        tracer.count_external(size_of_val(&*self.buffer.words));
        self.property_caches().for_each(|cache| cache.trace(tracer));
    }

    pub(crate) fn sweep(&self, vm: &Vm, tracer: &Tracer) {
        let feedback = self.as_ptr();
        for &(kind, word) in &self.caches {
            match kind {
                CacheKind::Property => feedback.cache::<PropertyIc>(word).sweep(vm, tracer),
                CacheKind::Keyed => feedback.cache::<KeyedIc>(word).sweep(vm, tracer),
                CacheKind::Call => feedback.cache::<CallIc>(word).sweep(tracer),
                CacheKind::Literal => feedback.cache::<LiteralIc>(word).sweep(tracer),
            }
        }
    }
}

impl Drop for Feedback {
    fn drop(&mut self) {
        self.clear();
    }
}

/// The part of a cache that it allocates once it is no longer monomorphic. All zeros is "not allocated".
#[repr(transparent)]
pub(super) struct Overflow<T>(Cell<*mut T>);

impl<T: Default> Overflow<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self) -> Option<&T> {
        // SAFETY: the pointer is null, or a box that lives until the feedback is cleared. That happens only at a
        // poll, and no cache keeps this reference across one.
        unsafe { self.0.get().as_ref() }
    }

    pub(super) fn get_or_create(&self) -> &T {
        if self.0.get().is_null() {
            self.0.set(Box::into_raw(Box::default()));
        }
        self.get().expect("it was just made")
    }

    fn free(&self) {
        let pointer = self.0.replace(std::ptr::null_mut());
        if !pointer.is_null() {
            // SAFETY: `get_or_create` leaked this box, and nothing refers to it; see `get`.
            drop(unsafe { Box::from_raw(pointer) });
        }
    }
}

/// Whether a value that a cache holds survives the collection.
pub(super) fn survives(value: Value, tracer: &Tracer) -> bool {
    value.as_cell().is_none_or(|cell| tracer.is_marked(cell))
}

/// Makes a value safe to store in a cache.
pub(super) fn tenured(vm: &Vm, value: Value) -> Value {
    value.as_cell().inspect(|&cell| vm.heap.tenure(cell));
    value
}
