//! The chain of running frames, and the stack that interpreted frames sit on.
//!
//! Every tier links a two-word [`Frame`] into one chain. It gives the current realm, stack traces, and the compiled
//! code that is in use, without frame pointers or unwind tables.

use std::cell::Cell;

use tackjs_bytecode::{Pc, Reg};
use tackjs_heap::{Gc, Tracer};

use crate::gc::Trace;
use crate::{Code, NativeFunction, Realm, Value, Vm};

const STACK_WORDS: usize = (4 << 20) / 8;

/// A link in the chain.
#[repr(C)]
pub struct Frame {
    pub caller: *const Frame,
    /// An address, with what it points to in the two low bits.
    pub owner: usize,
}

const INTERPRETED: usize = 0;
const NATIVE: usize = 1;
const COMPILED: usize = 2;
const HOST: usize = 3;

/// A place in compiled code that calls out.
pub struct CompiledSite {
    /// The inlined functions, innermost first, then the function that was compiled.
    pub frames: Box<[(Gc<Code>, Pc)]>,
    /// Identifies the compiled code to the optimizer.
    pub code_id: u64,
}

impl CompiledSite {
    /// What compiled code stores as its frame's owner. The site must outlive the code.
    pub fn as_owner(&self) -> usize {
        std::ptr::from_ref(self).expose_provenance() | COMPILED
    }
}

/// The head of an interpreted frame. Its registers follow.
#[repr(C)]
pub struct InterpreterFrame {
    /// Its owner is the [`Code`].
    pub link: Frame,
    /// The running instruction, stored before anything that can throw or call.
    pub pc: *const u8,
    /// Where the caller goes on; null if the caller is no interpreted frame.
    pub return_pc: *const u8,
    /// The actual arguments, if the code reads them.
    pub arguments: *const Value,
    pub argument_count: u32,
    /// The caller's register for the result.
    pub result: Reg,
    /// A primitive result is replaced by the receiver.
    pub is_construct: bool,
    /// The function's budget has already run out in a loop of this call.
    pub has_reported: bool,
}

impl InterpreterFrame {
    pub const WORDS: usize = size_of::<InterpreterFrame>() / 8;

    #[inline(always)]
    pub fn code(&self) -> Gc<Code> {
        // SAFETY: the tag of an interpreted frame is zero, and the frame keeps its code alive.
        unsafe { Gc::from_address(self.link.owner) }
    }

    #[inline]
    pub fn offset(&self) -> Pc {
        self.code().offset_of(self.pc)
    }
}

/// Compiled code that takes over an interpreted frame. It gives the function's result or `Value::THROWN`, or the
/// hole after writing a state back into the frame.
pub type OsrEntry = unsafe extern "C" fn(*mut InterpreterFrame) -> Value;

/// The memory for interpreted frames. The part in use is scanned conservatively, so dead registers may hold anything.
#[repr(C)]
pub struct InterpreterStack {
    /// The first free word.
    pub top: Cell<*mut Value>,
    pub end: *mut Value,
    memory: *mut [usize],
}

impl InterpreterStack {
    pub(crate) fn new() -> InterpreterStack {
        let memory = Box::into_raw(vec![0usize; STACK_WORDS].into_boxed_slice());
        InterpreterStack {
            top: Cell::new(memory.cast()),
            end: memory.cast::<Value>().wrapping_add(STACK_WORDS),
            memory,
        }
    }

    pub(crate) fn words_in_use(&self) -> &[usize] {
        // SAFETY: the top is within the memory, all of which is initialized.
        unsafe { std::slice::from_raw_parts(self.memory.cast(), (self.top.get().addr() - self.memory.addr()) / 8) }
    }
}

impl Drop for InterpreterStack {
    fn drop(&mut self) {
        // SAFETY: `new` leaked this box.
        drop(unsafe { Box::from_raw(self.memory) });
    }
}

#[derive(Clone, Copy)]
enum Owner<'a> {
    Interpreted(&'a InterpreterFrame),
    Native(Gc<NativeFunction>),
    Compiled(&'a CompiledSite),
    Host(Realm),
}

impl Frame {
    #[inline(always)]
    fn owner(&self) -> Owner<'_> {
        let address = self.owner & !3;
        // SAFETY: whoever linked the frame tagged the address with its type.
        unsafe {
            match self.owner & 3 {
                INTERPRETED => Owner::Interpreted(&*std::ptr::with_exposed_provenance(std::ptr::from_ref(self).addr())),
                NATIVE => Owner::Native(Gc::from_address(address)),
                COMPILED => Owner::Compiled(&*std::ptr::with_exposed_provenance(address)),
                _ => Owner::Host(Realm(Gc::from_address(address))),
            }
        }
    }
}

/// A running function, as a stack trace shows it.
#[derive(Clone, Copy)]
pub enum StackFrame {
    Script { code: Gc<Code>, pc: Pc },
    Native(Gc<NativeFunction>),
}

impl Vm {
    #[inline(always)]
    pub fn top_frame(&self) -> *const Frame {
        self.top_frame.get()
    }

    /// # Safety
    /// The frame and its callers stay valid until another frame is made the top one.
    #[inline(always)]
    pub unsafe fn set_top_frame(&self, frame: *const Frame) {
        self.top_frame.set(frame);
    }

    #[inline(always)]
    fn with_frame<T>(&self, owner: usize, body: impl FnOnce() -> T) -> T {
        let frame = Frame { caller: self.top_frame.get(), owner };
        self.top_frame.set(&frame);
        let result = body();
        self.top_frame.set(frame.caller);
        result
    }

    #[inline(always)]
    pub(crate) fn in_native_frame<T>(&self, function: Gc<NativeFunction>, body: impl FnOnce() -> T) -> T {
        self.with_frame(function.address() | NATIVE, body)
    }

    /// Runs `body` with this as the current realm. The host enters the engine through this.
    #[inline]
    pub fn in_realm<T>(&self, realm: Realm, body: impl FnOnce() -> T) -> T {
        self.with_frame(realm.0.address() | HOST, body)
    }

    fn frame_owners(&self) -> impl Iterator<Item = Owner<'_>> {
        // SAFETY: every frame in the chain belongs to a call that is still running.
        unsafe { std::iter::successors(self.top_frame.get().as_ref(), |frame| frame.caller.as_ref()).map(Frame::owner) }
    }

    /// The realm of the running function.
    #[inline]
    pub fn realm(&self) -> Realm {
        match self.frame_owners().next().expect("the host enters through `in_realm`") {
            Owner::Interpreted(frame) => frame.code().realm,
            Owner::Native(function) => function.realm,
            Owner::Compiled(site) => site.frames[0].0.realm,
            Owner::Host(realm) => realm,
        }
    }

    /// The running functions, innermost first, with inlined ones expanded.
    pub fn stack_frames(&self) -> impl Iterator<Item = StackFrame> {
        self.frame_owners().flat_map(|owner| {
            let (single, inlined) = match owner {
                Owner::Interpreted(frame) => {
                    (Some(StackFrame::Script { code: frame.code(), pc: frame.offset() }), &[][..])
                }
                Owner::Native(function) => (Some(StackFrame::Native(function)), &[][..]),
                Owner::Compiled(site) => (None, &*site.frames),
                Owner::Host(_) => (None, &[][..]),
            };
            single.into_iter().chain(inlined.iter().map(|&(code, pc)| StackFrame::Script { code, pc }))
        })
    }

    /// The `code_id` of each compiled frame.
    pub fn running_compiled_code(&self) -> impl Iterator<Item = u64> {
        self.frame_owners()
            .filter_map(|owner| if let Owner::Compiled(site) = owner { Some(site.code_id) } else { None })
    }

    pub(crate) fn trace_frames(&self, tracer: &mut Tracer) {
        for owner in self.frame_owners() {
            if let Owner::Compiled(site) = owner {
                site.frames.iter().for_each(|(code, _)| code.trace(tracer));
            }
        }
    }
}
