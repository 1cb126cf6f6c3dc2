//! Leaves compiled code: rebuilds the interpreted frames, inlined ones too, and tells the policy.

use smallvec::SmallVec;
use tackjs_interpreter::{Activation, FramePtr, run_from};
use tackjs_profiler::events::Mismatch;
use tackjs_runtime::frames::{Frame, InterpreterFrame};
use tackjs_runtime::{Closure, JsResult, Value, Vm};

use crate::compiled::{Compiled, Expected, FrameLayout, Guard};
use crate::ir::{Rep, StateId};
use crate::tier::Optimizer;

/// Where an exit finds one value of a frame state.
#[derive(Clone, Copy)]
pub(crate) enum ValueSource {
    Constant(Value),
    /// At this index of `ExitRecord::values`.
    Saved(u32, Rep),
}

/// What compiled code fills in on its own stack before it exits.
#[repr(C)]
pub(crate) struct ExitRecord {
    /// The compiled function's link in the chain of frames.
    pub(crate) link: Frame,
    /// For OSR, the interpreted frame; for a general entry, the arguments.
    pub(crate) entry_pointer: *mut u8,
    pub(crate) argument_count: usize,
    pub(crate) values: [u64; 0],
}

struct SavedFrame<'a> {
    layout: &'a FrameLayout,
    values: SmallVec<[Value; 16]>,
}

/// Runs the rest of the function in the interpreter and gives its result. For OSR, it only writes the frames, and
/// gives the hole.
///
/// # Safety
/// The arguments are those that this compilation's code passes at an exit.
pub(crate) unsafe extern "C" fn deoptimize(
    compiled: &Compiled,
    record: *const ExitRecord,
    state: u32,
    guard: u32,
    seen: Value,
) -> Value {
    let vm = compiled.code.vm();
    // SAFETY: the code has filled the record, and saved the values that its exit table lists.
    let (head, frames) = unsafe { (&*record, read_frames(compiled, record, StateId(state))) };
    // SAFETY: the compiled function's caller is still running.
    unsafe { vm.set_top_frame(head.link.caller) };
    compiled.running_exits.set(compiled.running_exits.get() + 1);
    let guard = &compiled.tables().guards[guard as usize];
    Optimizer::of(vm).on_exit(vm, compiled, guard, || mismatch(vm, guard, seen));

    let result = if compiled.osr_pc.is_some() {
        // SAFETY: OSR code keeps the frame that it took over here, and that is still the stack's top one.
        let first = unsafe { FramePtr::from_head(head.entry_pointer.cast::<InterpreterFrame>()) };
        // SAFETY: as above.
        unsafe { vm.set_top_frame(&first.head().link) };
        rebuild(vm, compiled, &frames, first).map(|_| Value::HOLE)
    } else {
        let arguments = match compiled.code.reads_arguments.get() {
            // SAFETY: such a function has a general entry, which saves its arguments' address and count.
            true => unsafe { std::slice::from_raw_parts(head.entry_pointer.cast::<Value>(), head.argument_count) },
            false => &[],
        };
        let result = run_from(vm, || Ok((rebuild(vm, compiled, &frames, push(vm, &frames[0], arguments)?)?, None)));
        Optimizer::of(vm).on_exit_done(compiled);
        result
    };
    compiled.running_exits.set(compiled.running_exits.get() - 1);
    result.unwrap_or(Value::THROWN)
}

/// The frames, outermost first. The record, on the native stack, keeps their values alive.
///
/// # Safety
/// The record holds the values that the exit table lists for this state.
unsafe fn read_frames(compiled: &Compiled, record: *const ExitRecord, state: StateId) -> SmallVec<[SavedFrame<'_>; 2]> {
    let machine_code = compiled.machine_code.get().expect("running code has been installed");
    let mut values = machine_code.exits[state.index()].iter().map(|&source| match source {
        ValueSource::Constant(value) => value,
        // SAFETY: the caller's promise.
        ValueSource::Saved(index, rep) => unsafe {
            let slot = (&raw const (*record).values).cast::<u64>().add(index as usize);
            match rep {
                Rep::Int32 => Value::int32(slot.cast::<i32>().read()),
                Rep::Float64 => Value::number(slot.cast::<f64>().read()),
                Rep::Bool => Value::boolean(slot.cast::<u8>().read() != 0),
                _ => Value::from_bits(slot.read()),
            }
        },
    });
    let layouts = &compiled.tables().layouts;
    let chain = std::iter::successors(Some(state), |state| layouts[state.index()].parent);
    let mut frames: SmallVec<_> = chain
        .map(|state| SavedFrame {
            layout: &layouts[state.index()],
            values: values.by_ref().take(layouts[state.index()].value_count).collect(),
        })
        .collect();
    frames.reverse();
    frames
}

fn push(vm: &Vm, saved: &SavedFrame<'_>, arguments: &[Value]) -> JsResult<FramePtr> {
    let callee = saved.values[0].downcast::<Closure>().expect("a frame state starts with its callee");
    let activation = Activation { callee, this: Value::UNDEFINED, new_target: Value::UNDEFINED };
    let frame = FramePtr::push_for_exit(vm, activation, arguments)?;
    frame.head().is_construct = saved.layout.is_construct;
    Ok(frame)
}

/// Fills the first frame, pushes the inlined ones above it, and gives the innermost.
fn rebuild(vm: &Vm, compiled: &Compiled, frames: &[SavedFrame<'_>], first: FramePtr) -> JsResult<FramePtr> {
    let (mut frame, mut return_to) = (first, None);
    for saved in frames {
        let (registers, arguments) = saved.values[1..].split_at(saved.layout.registers.len());
        if let Some((pc, result)) = return_to {
            let address = frame.code().address_of(pc);
            frame = push(vm, saved, arguments)?;
            frame.return_to(address, result);
        }
        saved.layout.registers.iter().zip(registers).for_each(|(reg, &value)| frame.set(reg.out(), value));
        frame.go_to(saved.layout.pc);
        if compiled.exited_at.get().is_some() {
            // After an outlier, a loop goes on in code of its own from its next iteration.
            frame.head().has_reported = true;
            frame.code().budget.set(0);
        }
        return_to = saved.layout.return_to;
    }
    Ok(frame)
}

fn mismatch(vm: &Vm, guard: &Guard, seen: Value) -> Mismatch {
    let describe = |value: Value| match value.downcast::<Closure>().map(|closure| closure.code).or(value.downcast()) {
        Some(code) => format!("function {}", code.place(None).function),
        None => vm.describe(value),
    };
    let (expected, seen) = match &guard.expected {
        Expected::Shapes(shapes) => {
            let shapes: Vec<String> = shapes.iter().map(|&shape| vm.describe_shape(shape)).collect();
            (shapes.join(" or "), vm.describe_shape(seen.shape_id()))
        }
        Expected::Types(types) => (types.to_string(), seen.type_set().to_string()),
        Expected::Value(value) => (describe(*value), describe(seen)),
        Expected::Text(text) if seen.is_hole() => ((*text).into(), guard.reason.unseen_cause().into()),
        Expected::Text(text) => ((*text).into(), describe(seen)),
    };
    Mismatch { expected, seen }
}
