//! The entry points: from a source to a template that runs as an ordinary closure.
#![allow(unused_variables)]

use std::rc::Rc;

use tackjs_syntax::{FunctionSummary, Source};

use crate::environment::{Environment, EvalSite};
use crate::{Bytecode, CompileError, FunctionTemplate};

type Compiled = Result<Rc<FunctionTemplate>, CompileError>;

/// Compiles a script. Call its closure with any receiver but an object other than the global one.
pub fn compile_script(source: &Rc<Source>, stack_limit: usize) -> Compiled {
    Err(CompileError::too_large(0))
}

/// Compiles a module; `FunctionTemplate::module` gives its tables.
pub fn compile_module(source: &Rc<Source>, stack_limit: usize) -> Compiled {
    Err(CompileError::too_large(0))
}

/// Compiles the argument of `eval`. An indirect call has no site.
pub fn compile_eval(source: &Rc<Source>, site: Option<&EvalSite>, stack_limit: usize) -> Compiled {
    Err(CompileError::too_large(0))
}

/// Compiles a standard-library function. The source is that one function.
pub fn compile_builtin(source: &Rc<Source>, stack_limit: usize) -> Compiled {
    Err(CompileError::too_large(0))
}

/// Compiles `[async ]function[*] anonymous(PARAMETERS\n) {\nBODY\n}`, given the offsets of that `)` and that `{`.
pub fn compile_dynamic_function(
    source: &Rc<Source>,
    parameters_end: u32,
    body_start: u32,
    stack_limit: usize,
) -> Compiled {
    Err(CompileError::too_large(0))
}

pub(crate) fn compile_function(
    template: &FunctionTemplate,
    summary: &FunctionSummary,
    environment: &Environment,
    stack_limit: usize,
) -> Result<Bytecode, CompileError> {
    Err(CompileError::too_large(0))
}
