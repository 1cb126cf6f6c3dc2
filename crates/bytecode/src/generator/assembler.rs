//! Encodes instructions, resolves jumps and collects the tables of one function.
//!
//! It drops code that cannot be reached, and sends a jump that would land on a `Goto` straight to its target.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tackjs_syntax::{Span, Text};

use crate::environment::EvalSite;
use crate::instruction::Effect;
use crate::opcodes::{Instruction, op};
use crate::operand::*;
use crate::span_table::SpanTable;
use crate::template::FunctionTemplate;
use crate::unit::{Bytecode, Constant, Handler, SwitchTable};

/// The jump operand of an instruction that is given to `Assembler::jump`.
pub(super) const LATER: Jump = Jump(0);

/// The target of forward jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Label(u32);

/// A jump distance that is not known yet.
#[derive(Clone, Copy)]
enum Patch {
    Operand { from: Pc, at: usize },
    TableEntry { from: Pc, table: usize, index: usize },
}

/// Code whose exceptions go to a handler that is still to come.
pub(super) struct GuardedRange {
    start: Pc,
    end: Pc,
    throws: u32,
}

/// The numbers that describe a function's frame.
pub(super) struct FrameLayout {
    pub parameter_count: u16,
    pub initialized_count: u16,
    pub register_count: u16,
}

#[derive(Default)]
pub(super) struct Assembler {
    /// The source offset of the instructions to come.
    pub position: u32,
    pub functions: Vec<Rc<FunctionTemplate>>,
    pub eval_sites: Vec<EvalSite>,
    code: Vec<u8>,
    constants: Vec<Constant>,
    strings: FxHashMap<Text, ConstantId>,
    numbers: FxHashMap<u64, ConstantId>,
    handlers: Vec<Handler>,
    switch_tables: Vec<SwitchTable>,
    positions: Vec<(Pc, Span)>,
    subjects: Vec<(Pc, Span)>,
    cache_words: Cell<u32>,
    counter_count: Cell<u32>,
    reads_arguments: bool,
    /// For each label, the jumps that wait for it.
    labels: Vec<SmallVec<[Patch; 2]>>,
    /// The jumps that land at the end of the code.
    landing: Vec<Patch>,
    /// Whether the last instruction never goes on to the next.
    ended: bool,
    /// The last instruction, if it is a `Goto` that may still be removed.
    last_goto: Option<(Label, Pc)>,
    /// How many instructions so far can throw without a handler.
    throws: u32,
}

/// An operand that claims room for feedback.
pub(super) trait Site {
    fn claim(assembler: &Assembler) -> Self;
}

macro_rules! sites {
    ($($site:ident from $pool:ident takes $size:expr;)*) => {$(
        impl Site for $site {
            fn claim(assembler: &Assembler) -> Self {
                $site(assembler.claim(&assembler.$pool, $size))
            }
        }
    )*};
}

sites! {
    PropertySite from cache_words takes CacheKind::Property.words();
    KeyedSite from cache_words takes CacheKind::Keyed.words();
    CallSite from cache_words takes CacheKind::Call.words();
    LiteralSite from cache_words takes CacheKind::Literal.words();
    TypeSite from counter_count takes 1;
    BranchSite from counter_count takes BranchSite::COUNTERS;
    CountSite from counter_count takes 1;
}

impl Assembler {
    fn claim(&self, pool: &Cell<u32>, size: u32) -> u32 {
        pool.replace(pool.get().saturating_add(if self.is_reachable() { size } else { 0 }))
    }

    pub fn is_reachable(&self) -> bool {
        !self.ended || !self.landing.is_empty()
    }

    fn pc(&self) -> Pc {
        Pc(self.code.len() as u32)
    }

    /// The offset of the next instruction, which from now on stays where it is.
    pub fn pin(&mut self) -> Pc {
        self.ended = !self.is_reachable();
        self.last_goto = None;
        let here = self.pc();
        for patch in self.landing.drain(..) {
            match patch {
                Patch::Operand { from, at } => self.code[at..at + 4].copy_from_slice(&(here.0 - from.0).to_ne_bytes()),
                Patch::TableEntry { from, table, index } => {
                    self.switch_tables[table].targets[index] = Jump((here.0 - from.0) as i32);
                }
            }
        }
        here
    }

    pub fn emit(&mut self, instruction: Instruction<'_>) {
        let pc = self.pin();
        if self.ended {
            return;
        }
        let effect = instruction.opcode().effect();
        let throws = matches!(effect, Effect::Throws | Effect::Raises);
        let needs_position = throws || self.positions.is_empty() || matches!(instruction, Instruction::Loop(_));
        if needs_position && self.positions.last().is_none_or(|(_, last)| last.start != self.position) {
            self.positions.push((pc, Span { start: self.position, end: self.position }));
        }
        self.reads_arguments |= {
            use Instruction::*;
            matches!(
                instruction,
                ArgumentCount(_) | JumpUnlessArgument(_) | CallForwarding(_) | NewRest(_) | NewArguments(_)
            )
        };
        self.throws += u32::from(throws);
        self.ended = matches!(effect, Effect::Leaves | Effect::Raises);
        instruction.encode(&mut self.code);
    }

    /// Names the text that an error from the next instruction is about.
    pub fn subject(&mut self, span: Span) {
        if self.is_reachable() {
            self.subjects.push((self.pc(), span));
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(SmallVec::new());
        Label(self.labels.len() as u32 - 1)
    }

    /// Whether any jump waits for the label.
    pub fn is_wanted(&self, label: Label) -> bool {
        !self.labels[label.0 as usize].is_empty()
    }

    /// Emits an instruction whose last operand is to become a jump to the label.
    pub fn jump(&mut self, instruction: Instruction<'_>, label: Label) {
        if self.is_reachable() {
            let from = self.pc();
            self.emit(instruction);
            self.labels[label.0 as usize].push(Patch::Operand { from, at: self.code.len() - size_of::<Jump>() });
        }
    }

    pub fn goto(&mut self, label: Label) {
        self.labels[label.0 as usize].extend(self.landing.drain(..));
        if !self.ended {
            let from = self.pc();
            self.jump(op::Goto { target: LATER }.into(), label);
            self.last_goto = Some((label, from));
        }
    }

    pub fn bind(&mut self, label: Label) {
        let mut patches = std::mem::take(&mut self.labels[label.0 as usize]);
        if let Some((_, pc)) = self.last_goto.take_if(|(target, _)| *target == label) {
            patches.retain(|patch| !matches!(patch, Patch::Operand { from, .. } if *from == pc));
            self.code.truncate(pc.index());
            self.positions.pop_if(|(last, _)| *last == pc);
            self.ended = false;
        }
        self.landing.extend(patches);
    }

    /// Emits a `Switch`. A number without a label goes on to the next instruction.
    pub fn switch(&mut self, value: Reg, low: i32, labels: &[Option<Label>]) {
        if !self.is_reachable() {
            return;
        }
        let (from, table) = (self.pc(), self.switch_tables.len());
        let site = CountSite(self.claim(&self.counter_count, labels.len() as u32 + 1));
        let switch = op::Switch { value, table: SwitchId(table as u32), site };
        self.emit(switch.into());
        self.switch_tables.push(SwitchTable { low, targets: vec![Jump(switch.size() as i32); labels.len()].into() });
        for (index, label) in labels.iter().enumerate() {
            if let Some(label) = label {
                self.labels[label.0 as usize].push(Patch::TableEntry { from, table, index });
            }
        }
    }

    pub fn loop_back(&mut self, header: Pc) {
        let target = Jump(header.0.wrapping_sub(self.pc().0) as i32);
        self.emit(op::Loop { site: CountSite::claim(self), target }.into());
    }

    pub fn begin_guard(&mut self) -> GuardedRange {
        let start = self.pin();
        GuardedRange { start, end: start, throws: self.throws }
    }

    pub fn end_guard(&mut self, range: GuardedRange) -> GuardedRange {
        GuardedRange { end: self.pin(), throws: self.throws - range.throws, ..range }
    }

    /// Starts the handler of a range, if anything in it can throw. The code before must not go on into it.
    pub fn catch(&mut self, range: GuardedRange, dst: Reg) {
        if range.throws > 0 {
            let target = self.pin();
            self.handlers.push(Handler { start: range.start, end: range.end, target });
            self.throws -= range.throws;
            self.ended = false;
            self.emit(op::Catch { dst: dst.out(), site: CountSite::claim(self) }.into());
        }
    }

    pub fn constant(&mut self, constant: Constant) -> ConstantId {
        let next = ConstantId(self.constants.len() as u32);
        let id = match &constant {
            Constant::String(text) => *self.strings.entry(text.clone()).or_insert(next),
            Constant::Number(number) => *self.numbers.entry(number.to_bits()).or_insert(next),
            _ => next,
        };
        if id == next {
            self.constants.push(constant);
        }
        id
    }

    /// The finished code, unless it is too long for a jump to span.
    pub fn finish(self, frame: FrameLayout) -> Option<Bytecode> {
        i32::try_from(self.code.len()).ok()?;
        Some(Bytecode {
            code: self.code.into(),
            constants: self.constants.into(),
            functions: self.functions.into(),
            handlers: self.handlers.into(),
            switch_tables: self.switch_tables.into(),
            eval_sites: self.eval_sites.into(),
            positions: SpanTable::new(&self.positions),
            subjects: SpanTable::new(&self.subjects),
            parameter_count: frame.parameter_count,
            initialized_count: frame.initialized_count,
            register_count: frame.register_count,
            cache_words: self.cache_words.get(),
            counter_count: self.counter_count.get(),
            reads_arguments: self.reads_arguments,
        })
    }
}
