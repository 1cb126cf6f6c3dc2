//! Records the running functions when an error is made. This runs no script code and never polls.

use std::rc::Rc;

use tackjs_bytecode::{FunctionFlags, FunctionTemplate};
use tackjs_heap::{Gc, Tracer};
use tackjs_syntax::Source;

use crate::frames::StackFrame;
use crate::{Code, Field, Intrinsic, Known, NativeFunction, Object, Trace, Value, Vm, object_class};

/// A place in a script that a stack trace shows.
#[derive(Clone)]
pub struct TraceEntry {
    /// None for the place of a syntax error.
    pub function: Option<Rc<FunctionTemplate>>,
    pub source: Rc<Source>,
    /// A byte offset into the source.
    pub position: u32,
}

/// A function of the standard library. Stack traces show both kinds alike.
#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Native(Gc<NativeFunction>),
    Script(Gc<Code>),
}

impl Trace for Builtin {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Builtin::Native(function) => function.trace(tracer),
            Builtin::Script(code) => code.trace(tracer),
        }
    }
}

/// One line of a stack trace.
#[derive(Clone)]
pub(super) enum CallSite {
    Script(TraceEntry),
    Builtin(Builtin),
}

/// The internal slots of an error: where it was made.
pub struct ErrorData {
    /// The places in scripts, innermost first.
    pub trace: Vec<TraceEntry>,
    /// The built-in functions among them, each with its line in the whole trace.
    builtins: Vec<(usize, Builtin)>,
    /// The value of `stack`; the hole until that is first read.
    pub(super) stack: Field<Value>,
}
object_class!(ErrorData, "Error");

impl Trace for ErrorData {
    fn trace(&self, tracer: &mut Tracer) {
        self.builtins.iter().for_each(|(_, builtin)| builtin.trace(tracer));
        self.stack.trace(tracer);
        if tracer.is_major() {
            tracer.count_external(self.external_bytes());
        }
    }
}

impl ErrorData {
    /// Records `first`, then the running functions but for the innermost `skipped`.
    pub(super) fn capture(vm: &Vm, first: Option<TraceEntry>, skipped: usize) -> ErrorData {
        /// The room that a trace of the usual limit needs.
        const USUAL_LEN: usize = 10;
        let limit = trace_limit(vm);
        let stack = Field::new(if limit.is_some() { Value::HOLE } else { Value::UNDEFINED });
        let limit = limit.unwrap_or(0);
        let mut data = ErrorData { trace: Vec::with_capacity(limit.min(USUAL_LEN)), builtins: Vec::new(), stack };
        data.trace.extend(first);
        let mut frames = vm.stack_frames().skip(skipped).peekable();
        while data.len() < limit
            && let Some(frame) = frames.next()
        {
            match frame {
                StackFrame::Script { code, .. } if is_builtin_script(frame) => {
                    data.builtins.push((data.len(), Builtin::Script(code)));
                }
                StackFrame::Script { code, pc } => data.trace.push(TraceEntry {
                    function: Some(Rc::clone(&code.template)),
                    source: Rc::clone(code.template.source()),
                    position: code.bytecode().position_at(pc),
                }),
                StackFrame::Native(function) if is_plumbing(function, frames.peek().copied()) => {}
                StackFrame::Native(function) => data.builtins.push((data.len(), Builtin::Native(function))),
            }
        }
        vm.note_external_memory(data.external_bytes());
        data
    }

    fn len(&self) -> usize {
        self.trace.len() + self.builtins.len()
    }

    fn external_bytes(&self) -> usize {
        self.trace.capacity() * size_of::<TraceEntry>() + size_of_val(self.builtins.as_slice())
    }

    /// The text of each line of the trace, without the `at`.
    pub fn lines(&self, vm: &Vm) -> impl Iterator<Item = String> {
        self.call_sites().map(move |site| site.describe(vm))
    }

    /// All lines of the trace, innermost first.
    pub(super) fn call_sites(&self) -> impl Iterator<Item = CallSite> {
        let (mut scripts, mut builtins) = (self.trace.iter(), self.builtins.iter().peekable());
        (0..).map_while(move |line| match builtins.next_if(|(at, _)| *at == line) {
            Some(&(_, builtin)) => Some(CallSite::Builtin(builtin)),
            None => scripts.next().cloned().map(CallSite::Script),
        })
    }
}

/// `Error.stackTraceLimit`, unless that is no number.
fn trace_limit(vm: &Vm) -> Option<usize> {
    let limit = vm.intrinsic(Intrinsic::Error).ordinary_get_own_property(vm, vm.names.stack_trace_limit)?;
    limit.value.as_number().map(|limit| limit as usize)
}

fn is_builtin_script(frame: StackFrame) -> bool {
    matches!(frame, StackFrame::Script { code, .. } if code.flags.contains(FunctionFlags::BUILTIN))
}

/// Whether a native function only passes a call on, or is a part of another built-in function.
fn is_plumbing(function: Gc<NativeFunction>, caller: Option<StackFrame>) -> bool {
    function.name.is_empty()
        || matches!(function.known, Some(Known::FunctionApply | Known::FunctionCall))
        || caller.is_some_and(is_builtin_script)
}

/// The number of frames up to and with the innermost call of `function`, if that is among the first `within`.
/// Frames do not name their closure, so any closure of the same code counts.
pub(super) fn frames_through(vm: &Vm, function: Object, within: usize) -> Option<usize> {
    let runs_function = |frame| match frame {
        StackFrame::Script { code, .. } => function.as_closure().is_some_and(|closure| closure.code == code),
        StackFrame::Native(native) => native.object() == function,
    };
    vm.stack_frames().take(within).position(runs_function).map(|position| position + 1)
}
