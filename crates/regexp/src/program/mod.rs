//! The backtracking program.
//!
//! The machine has a position, a file of 32-bit registers and one explicit stack of choices and register values to
//! restore. The first registers are the capture slots. Nothing recurses, all jump targets are fixed, and every cycle
//! passes through [`Instruction::Loop`], a run or a backtrack, which are the poll points. So each instruction can
//! also be translated to one piece of machine code.

mod assembler;
mod char_class;
mod generate;
mod start;
mod window;

pub(crate) use char_class::CharClass;
pub(crate) use generate::generate;
pub(crate) use start::{Anchor, StartPlan};

use crate::ast::Look;
use crate::guard::{Guard, Symbol};
use crate::tree::Assertion;
use crate::unicode::case::Case;

macro_rules! define_indices {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name(pub(crate) u32);

        impl $name {
            #[inline(always)]
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

define_indices! {
    /// A place in the code. It holds a label number until the assembler finishes.
    Target,
    /// A capture slot, a loop counter or a remembered position.
    Register,
    /// An entry of [`Program::classes`].
    ClassId,
    /// An entry of [`Program::guards`].
    GuardId,
    /// An entry of [`Program::switches`].
    SwitchId,
}

impl Register {
    /// The slot that holds the start of a group. Its end is in the next one.
    #[inline(always)]
    pub(crate) fn start_of(group: u32) -> Register {
        Register(group * 2)
    }

    #[inline(always)]
    pub(crate) fn next(self) -> Register {
        Register(self.0 + 1)
    }
}

/// A stretch of [`Program::literals`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

/// Between `min` and `max` characters of one class.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) class: ClassId,
    pub(crate) min: u32,
    pub(crate) max: u32,
    /// The run may stop only where this guard holds.
    pub(crate) follow: GuardId,
}

/// An instruction that does not match backtracks. Changes to registers are undone by backtracking unless it says
/// otherwise.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Instruction {
    /// Consumes this code unit.
    Unit(u16),
    /// Consumes one of two code units, typically the two cases of a letter.
    EitherUnit(u16, u16),
    /// Consumes these code units.
    Literal(Span),
    /// Consumes these code units leftwards.
    LiteralBackward(Span),
    /// Consumes a member of the class.
    Class(ClassId),
    /// Consumes a member of the class leftwards.
    ClassBackward(ClassId),
    /// Consumes as much as it can and never gives any back.
    PossessiveRun(Run),
    /// Consumes as much as it can. One stack entry stands for all shorter runs.
    GreedyRun(Run),
    /// Consumes as little as it can. One stack entry stands for all longer runs.
    LazyRun(Run),
    /// Consumes what the group at `start` captured.
    BackReference { start: Register, case: Case, backward: bool },
    /// Tests the position.
    Assert(Assertion),
    /// A lookaround for a single character.
    Peek(Look, ClassId),
    /// Goes to `otherwise` unless `guard` holds. Then leaves the choice of `retry` if `retry_guard` holds.
    Branch { guard: GuardId, otherwise: Target, retry_guard: GuardId, retry: Target },
    /// Goes to the target that the table has for the next symbol.
    Switch(SwitchId),
    /// Goes forward.
    Jump(Target),
    /// Goes back, and polls.
    Loop(Target),
    /// Stores the position.
    Save(Register),
    /// Stores the position without undo, for a slot that every successful path writes and nothing reads.
    SaveFinal(Register),
    /// Unsets the capture slots from `first` up to `end`.
    ClearCaptures { first: Register, end: Register },
    /// Zeroes a loop counter.
    ResetCounter(Register),
    /// Adds one to a loop counter.
    Increment(Register),
    /// Goes to `target` if the counter is below `count`.
    JumpIfBelow { counter: Register, count: u32, target: Target },
    /// Goes to `target` if the counter has reached `count`.
    JumpIfReached { counter: Register, count: u32, target: Target },
    /// Fails if the position is still the saved one.
    RequireProgress(Register),
    /// Stores the position in this register and the stack height in the next. It needs no undo, since a finished
    /// lookaround is never resumed.
    BeginLook(Register),
    /// Returns to the stored position and drops the choices made since, but not the undo entries.
    AcceptLook(Register),
    /// Drops the choices made since, and fails.
    RejectLook(Register),
    /// Backtracks.
    Fail,
    /// Ends the match at the position.
    Match,
}

pub(crate) type SwitchTable = [Target; Symbol::COUNT];

#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) code: Box<[Instruction]>,
    pub(crate) literals: Box<[u16]>,
    pub(crate) classes: Box<[CharClass]>,
    pub(crate) guards: Box<[Guard]>,
    pub(crate) switches: Box<[SwitchTable]>,
    pub(crate) register_count: usize,
    /// Whether the input is read as code points.
    pub(crate) unicode: bool,
    pub(crate) start: StartPlan,
}

impl Program {
    #[inline(always)]
    pub(crate) fn literal(&self, span: Span) -> &[u16] {
        &self.literals[span.start as usize..span.end as usize]
    }

    #[inline(always)]
    pub(crate) fn class(&self, id: ClassId) -> &CharClass {
        &self.classes[id.index()]
    }

    #[inline(always)]
    pub(crate) fn guard(&self, id: GuardId) -> &Guard {
        &self.guards[id.index()]
    }

    pub(crate) fn heap_size(&self) -> usize {
        size_of_val(&*self.code)
            + size_of_val(&*self.literals)
            + size_of_val(&*self.guards)
            + size_of_val(&*self.switches)
            + self.classes.iter().map(CharClass::size).sum::<usize>()
            + self.start.heap_size()
    }
}
