//! Turns the syntax tree of one function into bytecode.
//!
//! Registers are allocated as a stack: the variables of a scope when it is entered, and temporaries above them.
//! An expression is told where its result should go (see [`Dest`]). When any register will do, a variable is used
//! in place, and `protect` copies it only if a later operand can assign to it.
//!
//! A failure (too deep, too large) is recorded and stops the descent, so the methods here return no `Result`.

mod arguments;
mod assembler;
mod calls;
mod chains;
mod classes;
mod conditions;
mod control;
mod coroutines;
mod emit;
mod expressions;
mod folding;
mod functions;
mod intrinsics;
mod iteration;
mod literals;
mod loops;
mod operators;
mod patterns;
mod programs;
mod references;
mod scopes;
mod statements;
mod variables;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tackjs_syntax::ast::Ast;
use tackjs_syntax::{Name, Source, Text};

pub(crate) use functions::lazy_template;

use crate::analysis::{Analysis, VariableId};
use crate::environment::{Environment, Moment};
use crate::error::CompileError;
use crate::operand::{Pc, Reg};
use crate::template::FunctionFlags;
use crate::unit::Bytecode;
use assembler::{Assembler, FrameLayout};
use control::Control;
use scopes::{OpenScope, VariableState};
use variables::Resolution;

/// The most registers that one instruction can list.
const MAX_LIST_LENGTH: usize = u8::MAX as usize;

/// Where the value of an expression goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dest {
    /// Any register, even that of a variable.
    Any,
    /// This register. If it is a variable that code can see, only the last step may write it.
    Into(Reg),
    Unused,
}

/// The top of the register stack at some point.
#[derive(Clone, Copy)]
struct Mark(usize);

/// What code is generated from.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub ast: &'a Ast,
    pub source: &'a Rc<Source>,
    pub analysis: &'a Analysis,
    pub environment: &'a Environment,
    pub flags: FunctionFlags,
    pub stack_limit: usize,
}

pub(crate) struct Generator<'a> {
    ast: &'a Ast,
    source: &'a Rc<Source>,
    analysis: &'a Analysis,
    environment: &'a Environment,
    name: Text,
    flags: FunctionFlags,
    stack_limit: usize,
    /// Unlike the flag, this also holds inside the classes of sloppy code.
    strict: bool,
    code: Assembler,
    error: Option<CompileError>,

    /// For each allocated register, the variable that it holds.
    registers: Vec<Option<VariableId>>,
    frame: FrameLayout,
    scopes: Vec<OpenScope>,
    variables: Vec<VariableState>,
    now: Moment,
    /// The names found outside this function so far.
    outer_names: FxHashMap<Name, Resolution>,
    texts: FxHashMap<Name, Text>,
    /// The names `NaN` and `Infinity`.
    number_names: [Name; 2],

    controls: Vec<Control>,
    last_loop_header: Option<Pc>,
    /// Holds the value of the last statement, in a script or an `eval`.
    completion: Option<Reg>,
    /// Holds what `Suspend` saves the frame in.
    coroutine: Option<Reg>,
}

impl<'a> Generator<'a> {
    /// `position` is where the code starts in its source.
    pub(crate) fn new(input: Input<'a>, position: u32, name: Text) -> Generator<'a> {
        let Input { ast, source, analysis, environment, flags, stack_limit } = input;
        let fixed = Reg::FIRST_PARAMETER.0;
        let mut code = Assembler::default();
        code.position = position;
        Generator {
            ast,
            source,
            analysis,
            environment,
            name,
            flags,
            stack_limit,
            strict: flags.contains(FunctionFlags::STRICT),
            code,
            error: None,
            registers: vec![None; fixed.into()],
            frame: FrameLayout { parameter_count: 0, initialized_count: fixed, register_count: fixed },
            scopes: Vec::new(),
            variables: vec![VariableState::default(); analysis.variables.len()],
            now: Moment::default(),
            outer_names: FxHashMap::default(),
            texts: FxHashMap::default(),
            number_names: ["NaN", "Infinity"].map(|name| source.intern(name)),
            controls: Vec::new(),
            last_loop_header: None,
            completion: None,
            coroutine: None,
        }
    }

    fn finish(mut self) -> Result<Bytecode, CompileError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.coroutine.is_some() {
            self.frame.initialized_count = self.frame.register_count;
        }
        let position = self.code.position;
        self.code.finish(self.frame).ok_or_else(|| CompileError::too_large(position))
    }

    fn fail(&mut self, error: CompileError) {
        self.error.get_or_insert(error);
    }

    /// Whether to descend further into the tree.
    fn may_descend(&mut self, position: u32) -> bool {
        if let Err(error) = CompileError::check_stack(self.stack_limit, position) {
            self.fail(error);
        }
        self.error.is_none()
    }

    fn text(&mut self, name: Name) -> Text {
        self.texts.entry(name).or_insert_with(|| self.source.name_text(name)).clone()
    }

    fn add_parameters(&mut self, count: usize) {
        for _ in 0..count {
            self.temporary();
        }
        self.frame.parameter_count = count as u16;
        self.frame.initialized_count = self.frame.register_count;
    }

    fn temporary(&mut self) -> Reg {
        let index = self.registers.len();
        if index == usize::from(u16::MAX) {
            self.fail(CompileError::too_large(self.code.position));
            return Reg::CALLEE;
        }
        self.registers.push(None);
        self.frame.register_count = self.frame.register_count.max(index as u16 + 1);
        Reg(index as u16)
    }

    fn mark(&self) -> Mark {
        Mark(self.registers.len())
    }

    /// Frees the registers allocated since the mark. The next instruction may still read them.
    fn release(&mut self, mark: Mark) {
        self.registers.truncate(mark.0);
    }

    /// Runs `generate`, then frees the registers that it allocated.
    fn with_temporaries<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = generate(self);
        self.release(mark);
        result
    }

    fn variable_in(&self, reg: Reg) -> Option<VariableId> {
        self.registers.get(reg.index()).copied().flatten()
    }

    /// The register for a result that one instruction writes, as the last step of an expression.
    fn target(&mut self, dest: Dest) -> Reg {
        match dest {
            Dest::Into(reg) => reg,
            Dest::Any | Dest::Unused => self.temporary(),
        }
    }

    /// The register for a result that is built in several steps. Pass it to `deliver` at the end.
    fn scratch(&mut self, dest: Dest) -> Reg {
        match dest {
            Dest::Into(reg) if !self.is_observable(reg) => reg,
            _ => self.temporary(),
        }
    }

    fn deliver(&mut self, value: Reg, dest: Dest) -> Reg {
        let Dest::Into(dst) = dest else { return value };
        self.copy(dst, value);
        dst
    }

    /// A register that keeps the present value of `reg` while the source from `start` to `end` runs.
    fn protect(&mut self, reg: Reg, start: u32, end: u32) -> Reg {
        if !self.variable_in(reg).is_some_and(|id| self.analysis.variable(id).is_assigned_in(start, end)) {
            return reg;
        }
        let copy = self.temporary();
        self.deliver(reg, Dest::Into(copy))
    }
}
