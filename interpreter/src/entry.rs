//! The ways into the interpreter, and out of it into compiled code.

use tackjs_bytecode::{Instruction, Pc};
use tackjs_profiler::thresholds::CALL_COST;
use tackjs_runtime::frames::OsrEntry;
use tackjs_runtime::{Closure, Coroutine, FunctionFlags, Gc, JsResult, Record, Value, Vm};

use crate::dispatch::run;
use crate::frame::{Activation, FramePtr};

/// Takes a call from the function's budget, and says whether it can simply be interpreted.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn charge_call(vm: &Vm, callee: Gc<Closure>) -> bool {
    let code = callee.code;
    let budget = code.budget.get() - CALL_COST;
    let is_ready = code.is_interpreted.get() && budget >= 0 && !vm.wants_poll();
    if is_ready {
        code.budget.set(budget);
    }
    is_ready
}

/// Does what `charge_call` stopped for: links, polls, and reports to the optimizing tier. Says whether the call
/// should still be interpreted.
#[inline(never)]
pub(crate) fn prepare_call(vm: &Vm, callee: Gc<Closure>) -> JsResult<bool> {
    let code = callee.code;
    code.link(vm)?;
    vm.poll()?;
    code.budget.set(code.budget.get() - CALL_COST);
    if code.budget.get() < 0
        && code.renew_budget(vm)
        && let Some(tiering) = vm.tiering()
    {
        tiering.on_hot_function(vm, callee);
    }
    Ok(code.is_interpreted.get())
}

/// Polls at a loop's header or a resume point, and reports if the budget has run out: the point itself if `is_own`,
/// and otherwise its function. Gives code to go on in.
#[inline]
fn visit_point(vm: &Vm, frame: FramePtr, pc: Pc, is_own: bool) -> JsResult<Option<OsrEntry>> {
    vm.poll()?;
    let code = frame.code();
    let is_hot = code.budget.get() < 0 && code.renew_budget(vm);
    let Some(tiering) = vm.tiering() else { return Ok(None) };
    if is_hot && is_own {
        tiering.on_hot_point(vm, frame.callee(), pc);
    } else if is_hot {
        frame.head().has_reported = true;
        tiering.on_hot_function(vm, frame.callee());
    }
    Ok(tiering.entry_at(code, pc))
}

/// A loop gets code of its own only once this one call has used up a whole budget.
#[inline(never)]
pub(crate) fn visit_loop(vm: &Vm, frame: FramePtr, header: Pc) -> JsResult<Option<OsrEntry>> {
    let runs_once = frame.code().flags.contains(FunctionFlags::TOP_LEVEL);
    visit_point(vm, frame, header, frame.head().has_reported || runs_once)
}

/// Runs the frames that `push` makes until the first of them returns, and pops them. `push` checks the native stack.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn run_from(vm: &Vm, push: impl FnOnce() -> JsResult<(FramePtr, Option<OsrEntry>)>) -> JsResult<Value> {
    let (top, caller) = (vm.stack.top.get(), vm.top_frame());
    let result = push().and_then(|(frame, compiled)| run(vm, frame, compiled));
    vm.stack.top.set(top);
    // SAFETY: the caller's frame is still running.
    unsafe { vm.set_top_frame(caller) };
    result
}

/// The entry of every function that has no compiled code.
///
/// # Safety
/// `callee` is a closure, and `arguments` points to `count` values.
pub unsafe extern "C" fn interpret(
    vm: &Vm,
    callee: Value,
    this: Value,
    count: usize,
    arguments: *const Value,
    new_target: Value,
) -> Value {
    // SAFETY: the caller's promise.
    let (callee, arguments): (Gc<Closure>, _) =
        unsafe { (Gc::from_address(callee.bits() as usize), std::slice::from_raw_parts(arguments, count)) };
    let result = match if charge_call(vm, callee) { Ok(true) } else { prepare_call(vm, callee) } {
        Ok(true) => run_from(vm, || {
            vm.check_stack()?;
            Ok((FramePtr::push(vm, Activation { callee, this, new_target }, arguments.iter().copied())?, None))
        }),
        Ok(false) => callee.invoke(vm, this, arguments, new_target),
        Err(thrown) => Err(thrown),
    };
    result.unwrap_or(Value::THROWN)
}

/// Runs a suspended coroutine until it next suspends or ends.
pub fn resume(vm: &Vm, coroutine: Record<Coroutine>, sent: Value) -> JsResult<Value> {
    let suspended_at = coroutine.suspended_at.take().ok_or_else(|| vm.type_error("Generator is already running"))?;
    let (callee, code) = (coroutine.function, coroutine.function.code);
    // SAFETY: a coroutine stands at the start of an instruction.
    let Instruction::Suspend(suspend) = (unsafe { Instruction::read(code.address_of(suspended_at)) }) else {
        unreachable!("a coroutine stands at a Suspend")
    };
    let pc = Pc(suspended_at.0 + suspend.size() as u32);
    run_from(vm, || {
        vm.check_stack()?;
        let activation = Activation { callee, this: Value::UNDEFINED, new_target: Value::UNDEFINED };
        let frame = FramePtr::push(vm, activation, std::iter::empty())?;
        frame.registers().copy_from_slice(coroutine.registers.as_slice());
        frame.set(suspend.dst, sent);
        frame.go_to(pc);
        frame.head().has_reported = true;
        code.budget.set(code.budget.get() - CALL_COST);
        Ok((frame, visit_point(vm, frame, pc, true)?))
    })
}
