//! The compiled form of one function, script, module or eval. It holds no engine values, so realms can share it.

use std::rc::Rc;

use tackjs_syntax::{Span, Text};

use crate::environment::EvalSite;
use crate::opcodes::Instruction;
use crate::operand::{Jump, Pc, Special};
use crate::span_table::SpanTable;
use crate::template::FunctionTemplate;

/// Code and the tables that it refers to.
pub struct Bytecode {
    pub(crate) code: Box<[u8]>,
    pub constants: Box<[Constant]>,
    pub functions: Box<[Rc<FunctionTemplate>]>,
    /// Inner handlers come before the handlers that enclose them.
    pub handlers: Box<[Handler]>,
    pub switch_tables: Box<[SwitchTable]>,
    /// The direct calls of `eval`, which `RuntimeFunction::ResolveEval` names by index.
    pub eval_sites: Box<[EvalSite]>,
    pub(crate) positions: SpanTable,
    pub(crate) subjects: SpanTable,
    /// Parameters that have a register; a rest parameter has none.
    pub parameter_count: u16,
    /// Entry fills the registers below this one: first the fixed ones and the parameters, then undefined. A
    /// function that suspends has all of its registers filled.
    pub initialized_count: u16,
    pub register_count: u16,
    /// The 64-bit words that the inline caches take.
    pub cache_words: u32,
    /// The number of 32-bit counters.
    pub counter_count: u32,
    /// Whether the code reads the actual arguments, which it may do only before it first suspends.
    pub reads_arguments: bool,
}

/// A constant, which the runtime turns into a value when it links the code.
#[derive(Clone, Debug)]
pub enum Constant {
    Number(f64),
    String(Text),
    /// The distinct names of an object literal; none is an array index or `__proto__`.
    Keys(Box<[Text]>),
    /// The elements of an array literal that holds only primitives.
    List(Box<[Constant]>),
    Special(Special),
    BigInt {
        digits: Text,
        radix: u8,
    },
    /// A regular expression literal. Its value is opaque, and only `RuntimeFunction::NewRegExp` takes it.
    RegExp {
        pattern: Text,
        flags: Text,
    },
    /// The frozen strings array of a tagged template. A string with an invalid escape is not cooked.
    TemplateObject {
        cooked: Box<[Option<Text>]>,
        raw: Box<[Text]>,
    },
    /// `Symbol.iterator`
    IteratorSymbol,
    /// `Symbol.asyncIterator`
    AsyncIteratorSymbol,
    /// The native helper that built-in code calls `$name`. The text has no `$`.
    Builtin(Text),
}

/// Sends a throw from `start..end` to `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: Pc,
    pub end: Pc,
    pub target: Pc,
}

/// The forward jumps of a `Switch` for the numbers `low..low + targets.len()`. A number without a case jumps to
/// the next instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SwitchTable {
    pub low: i32,
    pub targets: Box<[Jump]>,
}

impl Bytecode {
    #[inline]
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// The instructions in order.
    pub fn instructions(&self) -> impl Iterator<Item = (Pc, Instruction<'_>)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let rest = self.code.get(next..).filter(|rest| !rest.is_empty())?;
            // SAFETY: the code is a sequence of encoded instructions, and `next` steps from one to the next.
            let instruction = unsafe { Instruction::read(rest.as_ptr()) };
            let pc = Pc(next as u32);
            next += instruction.size();
            Some((pc, instruction))
        })
    }

    /// Where a throw from the instruction at `pc` goes.
    pub fn handler_at(&self, pc: Pc) -> Option<Pc> {
        self.handlers.iter().find(|handler| (handler.start..handler.end).contains(&pc)).map(|handler| handler.target)
    }

    /// The source offset that a stack trace shows for the instruction that starts at `pc` or holds it.
    pub fn position_at(&self, pc: Pc) -> u32 {
        self.positions.at_or_before(pc).map_or(0, |(_, span)| span.start)
    }

    /// The text that an error from the instruction that starts at `pc` is about: a callee, or the operand of an
    /// iteration or a destructuring.
    pub fn subject_at(&self, pc: Pc) -> Option<Span> {
        self.subjects.at_or_before(pc).filter(|&(start, _)| start == pc).map(|(_, span)| span)
    }
}

impl Drop for Bytecode {
    /// Flattens the tree of inner functions, because it may be dropped with far less stack than built it.
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.functions).into_vec();
        while let Some(template) = pending.pop() {
            let code = Rc::into_inner(template).and_then(|template| template.code.into_inner());
            if let Some(mut code) = code.and_then(Rc::into_inner) {
                pending.extend(std::mem::take(&mut code.functions));
            }
        }
    }
}
