//! Interpreted frames: their registers, and pushing them.

use tackjs_bytecode::{ConstantId, Out, Pc, Reg, RegList};
use tackjs_runtime::frames::InterpreterFrame;
use tackjs_runtime::gc::stack_pointer;
use tackjs_runtime::{Closure, Code, Gc, JsResult, PropertyKey, Value, Vm};

/// Every frame leaves this many words free, so that an instruction can gather a register list without a check.
const SCRATCH_WORDS: usize = 256;

/// A call that compiled code has begun must get its frame back even near the end of either stack, or its handlers
/// would be skipped. Other frames leave this many words of both stacks for that.
const EXIT_WORDS: usize = 2048;

/// What a call passes, besides its arguments.
#[derive(Clone, Copy)]
pub struct Activation {
    pub callee: Gc<Closure>,
    pub this: Value,
    pub new_target: Value,
}

/// A frame on the interpreter's stack, by its first register. It is valid until the frame is popped, and only
/// operands of the frame's own code may be passed to it.
#[derive(Clone, Copy)]
pub struct FramePtr(*mut Value);

impl FramePtr {
    /// # Safety
    /// The frame is on the interpreter's stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn from_head(head: *mut InterpreterFrame) -> FramePtr {
        FramePtr(head.wrapping_add(1).cast())
    }

    /// Pushes a frame for linked code, as the top frame, with the arguments in its parameters. It returns to native
    /// code until `return_to` says otherwise.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(
        vm: &Vm,
        activation: Activation,
        arguments: impl ExactSizeIterator<Item = Value> + Clone,
    ) -> JsResult<FramePtr> {
        FramePtr::push_leaving(SCRATCH_WORDS + EXIT_WORDS, vm, activation, arguments)
    }

    /// Like `push`, for a call that has run as compiled code so far. This checks the native stack too.
    pub fn push_for_exit(vm: &Vm, activation: Activation, arguments: &[Value]) -> JsResult<FramePtr> {
        if stack_pointer() + EXIT_WORDS * size_of::<Value>() < vm.stack_limit() {
            return Err(vm.stack_overflow());
        }
        FramePtr::push_leaving(SCRATCH_WORDS, vm, activation, arguments.iter().copied())
    }

    #[inline(always)]
    fn push_leaving(
        free_words: usize,
        vm: &Vm,
        activation: Activation,
        arguments: impl ExactSizeIterator<Item = Value> + Clone,
    ) -> JsResult<FramePtr> {
        let Activation { callee, this, new_target } = activation;
        let (code, base) = (callee.code, vm.stack.top.get());
        let kept = if code.reads_arguments.get() { arguments.len() } else { 0 };
        let frame = FramePtr(base.wrapping_add(kept + InterpreterFrame::WORDS));
        let top = frame.0.wrapping_add(code.register_count());
        if top.wrapping_add(free_words) > vm.stack.end {
            return Err(vm.stack_overflow());
        }
        // SAFETY: everything from `base` to `top` is free stack, and the frame is linked only once it is whole.
        unsafe {
            if kept != 0 {
                arguments.clone().enumerate().for_each(|(index, value)| base.add(index).write(value));
            }
            let head = frame.head();
            head.link.caller = vm.top_frame();
            head.link.owner = code.address();
            head.pc = code.first_instruction.get();
            head.return_pc = std::ptr::null();
            head.arguments = base;
            head.argument_count = arguments.len() as u32;
            (head.is_construct, head.has_reported) = (false, false);
            frame.0.cast::<[Value; 4]>().write([callee.object().into(), this, new_target, callee.scope]);
            let mut next = frame.0.add(Reg::FIRST_PARAMETER.index());
            for value in arguments.take(code.parameter_count.get().into()) {
                // Volatile keeps these short loops from being unrolled, which costs more than it saves.
                next.write_volatile(value);
                next = next.add(1);
            }
            while next < frame.0.add(code.initialized_count.get().into()) {
                next.write_volatile(Value::UNDEFINED);
                next = next.add(1);
            }
            vm.stack.top.set(top);
            vm.set_top_frame(&head.link);
        }
        Ok(frame)
    }

    /// Has the frame return to the interpreted frame below it. A `result` past that frame's registers is dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn return_to(self, pc: *const u8, result: Reg) {
        self.head().return_pc = pc;
        self.head().result = result;
    }

    /// Pops a frame that returns to an interpreted one, and gives that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pop(self, vm: &Vm) -> FramePtr {
        let head = self.head();
        vm.stack.top.set(head.arguments.cast_mut());
        // SAFETY: the caller is an interpreted frame that is still running.
        unsafe {
            vm.set_top_frame(head.link.caller);
            FramePtr::from_head(head.link.caller.cast_mut().cast())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn head<'a>(self) -> &'a mut InterpreterFrame {
        // SAFETY: the head lies right before the registers, and no borrow of it is kept across a call.
        unsafe { &mut *self.0.cast::<InterpreterFrame>().sub(1) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn code(self) -> Gc<Code> {
        self.head().code()
    }

    /// Makes this the instruction that runs next.
    pub fn go_to(self, pc: Pc) {
        self.head().pc = self.code().address_of(pc);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self, reg: Reg) -> Value {
        // SAFETY: an operand is below the code's register count.
        unsafe { self.0.add(reg.index()).read() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(self, out: Out, value: Value) {
        // SAFETY: an operand is below the code's register count.
        unsafe { self.0.add(out.reg().index()).write(value) }
    }

    /// All registers, of a function that has filled them all.
    pub fn registers<'a>(self) -> &'a mut [Value] {
        // SAFETY: the frame has that many, and stack memory is always initialized.
        unsafe { std::slice::from_raw_parts_mut(self.0, self.code().register_count()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn values(self, list: RegList<'_>) -> impl ExactSizeIterator<Item = Value> + Clone {
        list.iter().map(move |reg| self.get(reg))
    }

    /// Passes the values of a register list as a slice on the interpreter's stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn with_values<T>(self, vm: &Vm, list: RegList<'_>, then: impl FnOnce(&[Value]) -> T) -> T {
        let base = vm.stack.top.get();
        // SAFETY: `push` left room for a list above this frame, which is the top one.
        let values = unsafe {
            self.values(list).enumerate().for_each(|(index, value)| base.add(index).write_volatile(value));
            std::slice::from_raw_parts(base, list.len())
        };
        vm.stack.top.set(base.wrapping_add(list.len()));
        let result = then(values);
        vm.stack.top.set(base);
        result
    }

    /// The actual arguments, of a function that reads them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn arguments<'a>(self) -> &'a [Value] {
        // SAFETY: `push` kept them below the frame.
        unsafe { std::slice::from_raw_parts(self.head().arguments, self.head().argument_count as usize) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn constant(self, id: ConstantId) -> Value {
        // SAFETY: an operand is below the code's number of constants.
        unsafe { self.code().constants.get().add(id.0 as usize).read() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn name(self, id: ConstantId) -> PropertyKey {
        PropertyKey::from_stored(self.constant(id))
    }

    pub(crate) fn callee(self) -> Gc<Closure> {
        self.get(Reg::CALLEE).downcast().expect("a frame's callee is a closure")
    }
}
