//! What all closures of one function share, in every realm.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use tackjs_syntax::{FunctionSummary, Source, Span, Text};

use crate::environment::Environment;
use crate::error::CompileError;
use crate::module::ModuleTables;
use crate::unit::Bytecode;

bitflags::bitflags! {
    /// What sort of function a template describes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct FunctionFlags: u16 {
        const STRICT = 1;
        const ARROW = 1 << 1;
        /// A method, an accessor, or the initializer of a class's fields.
        const METHOD = 1 << 2;
        /// It can be called with `new`.
        const CONSTRUCTOR = 1 << 3;
        const CLASS_CONSTRUCTOR = 1 << 4;
        /// The constructor of a class with an `extends` clause.
        const DERIVED = 1 << 5;
        const GENERATOR = 1 << 6;
        const ASYNC = 1 << 7;
        /// A script, a module or the code of an `eval`.
        const TOP_LEVEL = 1 << 8;
        /// Part of the standard library.
        const BUILTIN = 1 << 9;
    }
}

/// A function's description, and its code once that has been generated.
pub struct FunctionTemplate {
    pub(crate) name: Text,
    pub(crate) length: u16,
    pub(crate) flags: FunctionFlags,
    pub(crate) source: Rc<Source>,
    pub(crate) span: Span,
    pub(crate) origin: Origin,
    pub(crate) code: OnceCell<Rc<Bytecode>>,
}

/// Where a template's code comes from.
pub(crate) enum Origin {
    /// The text is parsed again on first use.
    Lazy(Rc<FunctionSummary>, Environment),
    /// The code was generated with the template.
    Eager,
    /// Like `Eager`, for a module.
    Module(Box<ModuleTables>),
}

impl FunctionTemplate {
    /// The declared or inferred name, or the empty string.
    #[inline]
    pub fn name(&self) -> &Text {
        &self.name
    }

    /// The value of the `length` property.
    #[inline]
    pub fn length(&self) -> u16 {
        self.length
    }

    #[inline]
    pub fn flags(&self) -> FunctionFlags {
        self.flags
    }

    #[inline]
    pub fn source(&self) -> &Rc<Source> {
        &self.source
    }

    /// The text that `toString` returns.
    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }

    /// The imports and exports, if this is a module.
    pub fn module(&self) -> Option<&ModuleTables> {
        match &self.origin {
            Origin::Module(tables) => Some(tables),
            _ => None,
        }
    }

    /// The code, which the first call generates. `stack_limit` is the lowest native stack address to use for that.
    pub fn bytecode(&self, stack_limit: usize) -> Result<Rc<Bytecode>, CompileError> {
        if let (None, Origin::Lazy(summary, environment)) = (self.code.get(), &self.origin) {
            let code = crate::compile::compile_function(self, summary, environment, stack_limit)?;
            return Ok(self.code.get_or_init(|| Rc::new(code)).clone());
        }
        Ok(self.code.get().expect("only a lazy template starts without code").clone())
    }
}

impl fmt::Debug for FunctionTemplate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "FunctionTemplate({:?}, {:?})", self.name, self.flags)
    }
}
