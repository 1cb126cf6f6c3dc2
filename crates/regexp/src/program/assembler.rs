//! Collects instructions and their tables, and resolves labels.

use rustc_hash::FxHashMap;

use super::{
    CharClass, ClassId, GuardId, Instruction, Program, Register, Span, StartPlan, SwitchId, SwitchTable, Target,
};
use crate::guard::Guard;
use crate::tree::Set;

pub(super) struct Assembler {
    code: Vec<Instruction>,
    /// Where each label stands in the code.
    labels: Vec<Target>,
    literals: Vec<u16>,
    classes: Vec<CharClass>,
    class_ids: FxHashMap<Set, ClassId>,
    guards: Vec<Guard>,
    switches: Vec<SwitchTable>,
    register_count: u32,
}

impl Assembler {
    /// A label that every program has.
    pub(super) const FAIL: Target = Target(0);
    pub(super) const ALWAYS: GuardId = GuardId(0);
    pub(super) const NEVER: GuardId = GuardId(1);

    pub(super) fn new(capture_count: u32) -> Self {
        Assembler {
            code: Vec::with_capacity(16),
            labels: vec![Self::FAIL],
            literals: Vec::new(),
            classes: Vec::new(),
            class_ids: FxHashMap::default(),
            guards: vec![Guard::ALL, Guard::NONE],
            switches: Vec::new(),
            register_count: capture_count * 2,
        }
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        self.code.push(instruction);
    }

    pub(super) fn label(&mut self) -> Target {
        self.labels.push(Self::FAIL);
        Target(self.labels.len() as u32 - 1)
    }

    pub(super) fn bind(&mut self, label: Target) {
        self.labels[label.index()] = Target(self.code.len() as u32);
    }

    /// Reserves neighbouring registers and returns the first.
    pub(super) fn registers(&mut self, count: u32) -> Register {
        self.register_count += count;
        Register(self.register_count - count)
    }

    pub(super) fn literal(&mut self, units: &[u16]) -> Span {
        let start = self.literals.len() as u32;
        self.literals.extend(units);
        Span { start, end: self.literals.len() as u32 }
    }

    pub(super) fn class(&mut self, set: &Set) -> ClassId {
        if let Some(&id) = self.class_ids.get(set) {
            return id;
        }
        let id = ClassId(self.classes.len() as u32);
        self.classes.push(CharClass::new(set));
        self.class_ids.insert(set.clone(), id);
        id
    }

    pub(super) fn guard(&mut self, guard: Guard) -> GuardId {
        match guard {
            Guard::ALL => Self::ALWAYS,
            Guard::NONE => Self::NEVER,
            _ => {
                self.guards.push(guard);
                GuardId(self.guards.len() as u32 - 1)
            }
        }
    }

    pub(super) fn switch(&mut self, table: &SwitchTable) -> SwitchId {
        self.switches.push(*table);
        SwitchId(self.switches.len() as u32 - 1)
    }

    pub(super) fn finish(mut self, start: StartPlan, unicode: bool) -> Program {
        self.emit(Instruction::Match);
        self.bind(Self::FAIL);
        self.emit(Instruction::Fail);
        self.resolve_labels();
        Program {
            code: self.code.into(),
            literals: self.literals.into(),
            classes: self.classes.into(),
            guards: self.guards.into(),
            switches: self.switches.into(),
            register_count: self.register_count as usize,
            unicode,
            start,
        }
    }

    fn resolve_labels(&mut self) {
        let resolve = |target: &mut Target| *target = self.labels[target.index()];
        self.switches.iter_mut().flatten().for_each(resolve);
        // Going backwards, the destination of a jump is final by the time the jump is seen.
        for index in (0..self.code.len()).rev() {
            match &mut self.code[index] {
                Instruction::Branch { otherwise, retry, .. } => [otherwise, retry].into_iter().for_each(resolve),
                Instruction::Jump(target)
                | Instruction::Loop(target)
                | Instruction::JumpIfBelow { target, .. }
                | Instruction::JumpIfReached { target, .. } => resolve(target),
                _ => {}
            }
            if let Instruction::Jump(target) = self.code[index]
                && let exit @ (Instruction::Jump(_) | Instruction::Loop(_) | Instruction::Match) =
                    self.code[target.index()]
            {
                self.code[index] = exit;
            }
        }
    }
}
