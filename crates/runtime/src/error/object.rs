//! Error objects.

use std::rc::Rc;

use tackjs_bytecode::{CompileError, CompileErrorKind, FunctionTemplate};
use tackjs_syntax::Source;

use super::Thrown;
use crate::frames::StackFrame;
use crate::{Instance, Intrinsic, JsString, Object, PropertyFlags, Vm, object_class, trace_fields};

const MAX_TRACE_LEN: usize = 10;

/// The errors that the engine throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

impl ErrorKind {
    fn prototype(self) -> Intrinsic {
        match self {
            ErrorKind::Error => Intrinsic::ErrorPrototype,
            ErrorKind::Range => Intrinsic::RangeErrorPrototype,
            ErrorKind::Reference => Intrinsic::ReferenceErrorPrototype,
            ErrorKind::Syntax => Intrinsic::SyntaxErrorPrototype,
            ErrorKind::Type => Intrinsic::TypeErrorPrototype,
            ErrorKind::Uri => Intrinsic::UriErrorPrototype,
        }
    }
}

/// One line of a stack trace.
#[derive(Clone)]
pub struct TraceEntry {
    /// None for the place of a syntax error.
    pub function: Option<Rc<FunctionTemplate>>,
    pub source: Rc<Source>,
    /// A byte offset into the source.
    pub position: u32,
}

/// The internal slots of an error: where it was made, innermost first.
pub struct ErrorData {
    pub trace: Vec<TraceEntry>,
}
trace_fields!(ErrorData {});
object_class!(ErrorData, "Error");

impl Vm {
    fn error_at(&self, prototype: Object, message: Option<JsString>, first: Option<TraceEntry>) -> Object {
        let running = self.stack_frames().filter_map(|frame| match frame {
            StackFrame::Script { code, pc } => Some(TraceEntry {
                function: Some(Rc::clone(&code.template)),
                source: Rc::clone(code.template.source()),
                position: code.bytecode().position_at(pc),
            }),
            StackFrame::Native(_) => None,
        });
        let trace = first.into_iter().chain(running.take(MAX_TRACE_LEN)).collect();
        let error = Instance::new(self, Some(prototype), ErrorData { trace }).object();
        message.inspect(|&message| error.put(self, self.names.message, message, PropertyFlags::HIDDEN));
        error
    }

    /// An error object with the current stack trace.
    pub fn new_error_with(&self, prototype: Object, message: Option<JsString>) -> Object {
        self.error_at(prototype, message, None)
    }

    pub fn new_error(&self, kind: ErrorKind, message: &str) -> Object {
        self.new_error_with(self.intrinsic(kind.prototype()), Some(self.string(message)))
    }

    #[cold]
    #[inline(never)]
    pub fn throw_error(&self, kind: ErrorKind, message: &str) -> Thrown {
        self.throw(self.new_error(kind, message).into())
    }

    #[cold]
    pub fn type_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw_error(ErrorKind::Type, message.as_ref())
    }

    #[cold]
    pub fn range_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw_error(ErrorKind::Range, message.as_ref())
    }

    #[cold]
    pub fn reference_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw_error(ErrorKind::Reference, message.as_ref())
    }

    #[cold]
    pub fn syntax_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw_error(ErrorKind::Syntax, message.as_ref())
    }

    /// Throws the error for a source that could not be compiled.
    #[cold]
    pub fn compile_error(&self, source: &Rc<Source>, error: CompileError) -> Thrown {
        let kind = if error.kind == CompileErrorKind::Syntax { ErrorKind::Syntax } else { ErrorKind::Range };
        let place = TraceEntry { function: None, source: Rc::clone(source), position: error.offset };
        self.throw(
            self.error_at(self.intrinsic(kind.prototype()), Some(self.string(&error.message)), Some(place)).into(),
        )
    }
}
