//! The interpreter for one attempt at one start position.

use super::scratch::{Entry, POLL_INTERVAL, Stack};
use super::text::{equal_under, has_literal_at, holds, unit_at};
use super::{Poll, UNSET, is_inside_character};
use crate::MatchError;
use crate::ast::UNBOUNDED;
use crate::guard::Symbol;
use crate::input::CodeUnit;
use crate::program::{GuardId, Instruction, Program, Register, Run, Target};
use crate::unicode::case::Case;
use crate::unicode::utf16::splits_pair;

/// The position after a piece of the pattern, or `None` if it does not match.
type Advance = Result<Option<usize>, MatchError>;

pub(super) struct Machine<'a, 'p, U> {
    pub(super) program: &'a Program,
    pub(super) input: &'a [U],
    pub(super) registers: &'a mut [u32],
    pub(super) stack: &'a mut Stack,
    pub(super) fuel: &'a mut isize,
    pub(super) poll: Poll<'p>,
}

#[cold]
fn refuel(fuel: &mut isize, poll: Poll<'_>) -> Result<(), MatchError> {
    *fuel = POLL_INTERVAL;
    if poll() { Err(MatchError::Interrupted) } else { Ok(()) }
}

/// How many characters a run may take beyond its minimum.
#[inline(always)]
fn optional_count(run: &Run) -> u32 {
    if run.max == UNBOUNDED { UNBOUNDED } else { run.max - run.min }
}

impl<U: CodeUnit> Machine<'_, '_, U> {
    /// Returns the end of the match.
    #[inline(always)]
    pub(super) fn attempt(&mut self, start: usize) -> Advance {
        let (program, input) = (self.program, self.input);
        let code = &*program.code;
        let mut pc = 0;
        let mut position = start;
        loop {
            // Each arm ends in one of these macros, or else falls through to backtracking.
            macro_rules! go_to {
                ($pc:expr) => {{
                    pc = $pc;
                    continue;
                }};
            }
            macro_rules! proceed_if {
                ($condition:expr) => {
                    if $condition {
                        go_to!(pc + 1)
                    }
                };
            }
            macro_rules! advance {
                ($next:expr) => {
                    if let Some(next) = $next {
                        position = next;
                        go_to!(pc + 1)
                    }
                };
            }
            let here = Target(pc as u32);
            match code[pc] {
                Instruction::Unit(unit) => {
                    advance!((unit_at(input, position) == Some(unit.into())).then_some(position + 1))
                }
                Instruction::EitherUnit(first, second) => {
                    let found =
                        unit_at(input, position).filter(|&unit| (unit == first.into()) | (unit == second.into()));
                    advance!(found.map(|_| position + 1));
                }
                Instruction::Literal(span) => {
                    let literal = program.literal(span);
                    advance!(has_literal_at(input, position, literal).then_some(position + literal.len()));
                }
                Instruction::LiteralBackward(span) => {
                    let literal = program.literal(span);
                    advance!(position.checked_sub(literal.len()).filter(|&from| has_literal_at(input, from, literal)));
                }
                Instruction::Class(class) => advance!(program.class(class).step(input, position)),
                Instruction::ClassBackward(class) => advance!(program.class(class).step_back(input, position)),
                Instruction::PossessiveRun(ref run) => advance!(self.longest_run(run, position)?.map(|(_, end)| end)),
                Instruction::GreedyRun(ref run) => {
                    if let Some((floor, end)) = self.longest_run(run, position)? {
                        advance!(self.settle_greedy(here, run, end, floor)?);
                    }
                }
                Instruction::LazyRun(ref run) => {
                    if let Some(floor) = self.shortest_run(run, position)? {
                        advance!(self.settle_lazy(here, run, floor, optional_count(run))?);
                    }
                }
                Instruction::BackReference { start, case, backward } => {
                    advance!(self.back_reference(start, case, backward, position)?);
                }
                Instruction::Assert(assertion) => proceed_if!(holds(assertion, input, position)),
                Instruction::Peek(look, class) => {
                    let class = program.class(class);
                    let found =
                        if look.behind { class.step_back(input, position) } else { class.step(input, position) };
                    proceed_if!(found.is_some() != look.negated);
                }
                Instruction::Branch { guard, otherwise, retry_guard, retry } => {
                    if !self.passes(guard, position) {
                        go_to!(otherwise.index());
                    }
                    if self.passes(retry_guard, position) {
                        self.stack.push(Entry::Choice { target: retry, position: position as u32 })?;
                    }
                    go_to!(pc + 1);
                }
                Instruction::Switch(table) => {
                    go_to!(program.switches[table.index()][Symbol::at(input, position).index()].index());
                }
                Instruction::Jump(target) => go_to!(target.index()),
                Instruction::Loop(target) => {
                    self.spend(pc - target.index())?;
                    go_to!(target.index());
                }
                Instruction::Save(register) => {
                    self.write(register, position as u32)?;
                    go_to!(pc + 1);
                }
                Instruction::SaveFinal(register) => {
                    self.registers[register.index()] = position as u32;
                    go_to!(pc + 1);
                }
                Instruction::ClearCaptures { first, end } => {
                    self.clear_captures(first, end)?;
                    go_to!(pc + 1);
                }
                Instruction::ResetCounter(counter) => {
                    self.write(counter, 0)?;
                    go_to!(pc + 1);
                }
                Instruction::Increment(counter) => {
                    self.write(counter, self.read(counter).saturating_add(1))?;
                    go_to!(pc + 1);
                }
                Instruction::JumpIfBelow { counter, count, target } => {
                    go_to!(if self.read(counter) < count { target.index() } else { pc + 1 });
                }
                Instruction::JumpIfReached { counter, count, target } => {
                    go_to!(if self.read(counter) >= count { target.index() } else { pc + 1 });
                }
                Instruction::RequireProgress(saved) => proceed_if!(self.read(saved) != position as u32),
                Instruction::BeginLook(state) => {
                    self.registers[state.index()] = position as u32;
                    self.registers[state.next().index()] = self.stack.entries.len() as u32;
                    go_to!(pc + 1);
                }
                Instruction::AcceptLook(state) => {
                    self.stack.commit(self.read(state.next()) as usize);
                    advance!(Some(self.read(state) as usize));
                }
                Instruction::RejectLook(state) => self.stack.commit(self.read(state.next()) as usize),
                Instruction::Fail => {}
                Instruction::Match => return Ok(Some(position)),
            }
            let failed_at = pc;
            let Some(resumed) = self.backtrack()? else { return self.spend(failed_at).map(|()| None) };
            (pc, position) = resumed;
            // The distance in the code bounds the straight-line work that may be repeated.
            self.spend(1 + failed_at.saturating_sub(pc))?;
        }
    }

    /// Returns the instruction and the position of the latest choice that is still open.
    #[inline(always)]
    fn backtrack(&mut self) -> Result<Option<(usize, usize)>, MatchError> {
        let program = self.program;
        while let Some(entry) = self.stack.entries.pop() {
            match entry {
                Entry::Choice { target, position } => return Ok(Some((target.index(), position as usize))),
                Entry::Undo { register, value } => self.registers[register.index()] = value,
                Entry::Shorten { run: at, position, floor } => {
                    if let Instruction::GreedyRun(run) = &program.code[at.index()]
                        && let Some(end) = self.settle_greedy(at, run, position as usize - 1, floor as usize)?
                    {
                        return Ok(Some((at.index() + 1, end)));
                    }
                }
                Entry::Lengthen { run: at, position, remaining } => {
                    if let Instruction::LazyRun(run) = &program.code[at.index()]
                        && let Some(next) = program.class(run.class).step(self.input, position as usize)
                        && let Some(end) = self.settle_lazy(at, run, next, remaining - 1)?
                    {
                        return Ok(Some((at.index() + 1, end)));
                    }
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), MatchError> {
        *self.fuel -= steps as isize;
        if *self.fuel < 0 { refuel(self.fuel, self.poll) } else { Ok(()) }
    }

    #[inline(always)]
    fn passes(&self, guard: GuardId, position: usize) -> bool {
        self.program.guard(guard).contains(Symbol::at(self.input, position))
    }

    #[inline(always)]
    fn read(&self, register: Register) -> u32 {
        self.registers[register.index()]
    }

    #[inline(always)]
    fn write(&mut self, register: Register, value: u32) -> Result<(), MatchError> {
        let value = std::mem::replace(&mut self.registers[register.index()], value);
        self.stack.push(Entry::Undo { register, value })
    }

    #[inline(always)]
    fn clear_captures(&mut self, first: Register, end: Register) -> Result<(), MatchError> {
        for register in (first.0..end.0).map(Register) {
            if self.read(register) != UNSET {
                self.write(register, UNSET)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn shortest_run(&mut self, run: &Run, position: usize) -> Advance {
        let class = self.program.class(run.class);
        match run.min {
            0 => Ok(Some(position)),
            1 => Ok(class.step(self.input, position)),
            min => {
                let outcome @ (Ok(reached) | Err(reached)) = class.skip_exactly(self.input, position, min);
                self.spend(reached - position)?;
                Ok(outcome.ok())
            }
        }
    }

    /// Returns where the shortest and the longest run end.
    #[inline(always)]
    fn longest_run(&mut self, run: &Run, position: usize) -> Result<Option<(usize, usize)>, MatchError> {
        let Some(floor) = self.shortest_run(run, position)? else { return Ok(None) };
        let end = self.program.class(run.class).skip_up_to(self.input, floor, optional_count(run));
        self.spend(end - floor)?;
        Ok(Some((floor, end)))
    }

    /// Moves left from `end` to where the rest of the pattern could start, and remembers the shorter runs.
    #[inline(always)]
    fn settle_greedy(&mut self, at: Target, run: &Run, mut end: usize, floor: usize) -> Advance {
        let follow = self.program.guard(run.follow);
        let joins_pairs = self.program.class(run.class).joins_pairs::<U>();
        while !follow.contains(Symbol::at(self.input, end)) || (joins_pairs && splits_pair(self.input, end)) {
            if end <= floor {
                return Ok(None);
            }
            end -= 1;
        }
        if end > floor {
            self.stack.push(Entry::Shorten { run: at, position: end as u32, floor: floor as u32 })?;
        }
        Ok(Some(end))
    }

    /// Moves right from `from` to where the rest of the pattern could start, and remembers the longer runs.
    #[inline(always)]
    fn settle_lazy(&mut self, at: Target, run: &Run, from: usize, mut remaining: u32) -> Advance {
        let (class, follow) = (self.program.class(run.class), self.program.guard(run.follow));
        let mut end = from;
        while !follow.contains(Symbol::at(self.input, end)) {
            match class.step(self.input, end) {
                Some(next) if remaining > 0 => (end, remaining) = (next, remaining - 1),
                _ => return self.spend(end - from).map(|()| None),
            }
        }
        self.spend(end - from)?;
        if remaining > 0 {
            self.stack.push(Entry::Lengthen { run: at, position: end as u32, remaining })?;
        }
        Ok(Some(end))
    }

    #[inline(always)]
    fn back_reference(&mut self, start: Register, case: Case, backward: bool, position: usize) -> Advance {
        let (start, end) = (self.read(start), self.read(start.next()));
        if start == UNSET || end == UNSET {
            return Ok(Some(position));
        }
        let captured = &self.input[start as usize..end as usize];
        self.spend(captured.len())?;
        let next = if backward { position.wrapping_sub(captured.len()) } else { position + captured.len() };
        let found = self.input.get(if backward { next..position } else { position..next });
        let matches = found.is_some_and(|found| equal_under(case, captured, found));
        Ok((matches && !is_inside_character(self.program, self.input, next)).then_some(next))
    }
}
