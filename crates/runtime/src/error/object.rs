//! Error objects.

use std::rc::Rc;

use tackjs_bytecode::{CompileError, CompileErrorKind};
use tackjs_syntax::Source;

use super::Thrown;
use super::stack::{STACK_FLAGS, shared_accessor};
use super::trace::{ErrorData, TraceEntry, frames_through};
use crate::{Instance, InstanceData, Intrinsic, JsString, Object, PropertyFlags, Shape, Vm};

/// How far from the top of the stack the constructor of a subclass is looked for.
const MAX_SUBCLASS_FRAMES: usize = 16;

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

impl Vm {
    fn error_from(&self, prototype: Object, message: Option<JsString>, data: ErrorData) -> Object {
        let root = Shape::root(self, Some(prototype), ErrorData::class(), 0);
        let (shape, stack) = (root.with_property(self, self.names.stack, STACK_FLAGS), shared_accessor(self));
        match message {
            Some(message) => {
                let shape = shape.with_property(self, self.names.message, PropertyFlags::HIDDEN);
                Instance::with_shape(self, shape, &[stack, message.into()], data).object()
            }
            None => Instance::with_shape(self, shape, &[stack], data).object(),
        }
    }

    /// An error object with the current stack trace. This runs no script code and never polls.
    pub fn new_error_with(&self, prototype: Object, message: Option<JsString>) -> Object {
        self.error_from(prototype, message, ErrorData::capture(self, None, 0))
    }

    /// `new_error_with` for a native constructor. The trace leaves it out, and the constructors of subclasses too.
    pub fn construct_error(&self, prototype: Object, message: Option<JsString>, new_target: Option<Object>) -> Object {
        let skipped = new_target.and_then(|subclass| frames_through(self, subclass, MAX_SUBCLASS_FRAMES));
        self.error_from(prototype, message, ErrorData::capture(self, None, skipped.unwrap_or(1)))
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
        let data = ErrorData::capture(self, Some(place), 0);
        self.throw(self.error_from(self.intrinsic(kind.prototype()), Some(self.string(&error.message)), data).into())
    }
}
