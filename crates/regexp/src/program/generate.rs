//! Emits the program for a tree.
//!
//! Each node is emitted once, knowing what may follow it. That tells which choices are worth remembering.

use super::assembler::Assembler;
use super::{Instruction, Program, Register, Run, StartPlan, Target};
use crate::Tuning;
use crate::ast::{Look, Pattern, Repeat, UNBOUNDED};
use crate::guard::{Guard, Symbol};
use crate::tree::{Kind, Node, Set};

/// From this many alternatives on, a table finds the first candidate faster than a chain of guards.
const MIN_SWITCH_CHOICES: usize = 4;
/// How far to look for the next alternative that can start alike. The limit keeps compilation linear.
const RIVAL_SEARCH_LIMIT: usize = 256;

pub(crate) fn generate(pattern: &Pattern, root: &Node, unicode: bool, tuning: Tuning) -> Program {
    let mut generator = Generator { out: Assembler::new(pattern.capture_count), backward: false, tuning };
    let captures_are_unread = tuning.optimizes() && !pattern.has_back_references;
    generator.node(root, &Guard::ALL, captures_are_unread);
    let mut out = generator.out;
    let start = match tuning {
        Tuning::Optimized => StartPlan::new(root, captures_are_unread, &mut out),
        #[cfg(test)]
        Tuning::Plain => StartPlan::EVERYWHERE,
    };
    out.finish(start, unicode)
}

struct Generator {
    out: Assembler,
    /// Inside a lookbehind, terms match from right to left.
    backward: bool,
    tuning: Tuning,
}

/// The labels and registers of a loop whose body is being emitted.
struct OpenLoop {
    head: Target,
    exit: Target,
    counter: Option<Register>,
    iteration_start: Option<Register>,
}

/// Where an alternative is tested, and where it runs once its guard is known to hold.
struct Choice {
    guard: Guard,
    /// The part of `guard` that later alternatives accept too.
    contested: Guard,
    test: Target,
    body: Target,
}

impl Generator {
    /// Summaries describe forward matching only.
    fn looks_ahead(&self) -> bool {
        self.tuning.optimizes() && !self.backward
    }

    fn guard(&self, node: &Node, follow: &Guard) -> Guard {
        if self.looks_ahead() { node.guard(*follow) } else { Guard::ALL }
    }

    /// With `is_final`, every match runs this node exactly once on its successful path, and nothing reads captures.
    fn node(&mut self, node: &Node, follow: &Guard, is_final: bool) {
        match &node.kind {
            Kind::Literal(units) => self.literal(units),
            Kind::Set(set) => self.set(set),
            Kind::Assertion(assertion) => self.out.emit(Instruction::Assert(*assertion)),
            &Kind::BackReference { group, case } => {
                let start = Register::start_of(group);
                self.out.emit(Instruction::BackReference { start, case, backward: self.backward });
            }
            Kind::Sequence(terms) => self.sequence(terms, follow, is_final),
            Kind::Alternation(choices) => self.alternation(choices, follow, None),
            Kind::Capture(group, body) => self.capture(*group, body, follow, is_final),
            Kind::Look(look, body) => self.look(*look, body),
            Kind::Repeat(repeat, body) => self.repeat(repeat, body, follow),
        }
    }

    fn literal(&mut self, units: &[u16]) {
        let instruction = match *units {
            _ if self.backward => Instruction::LiteralBackward(self.out.literal(units)),
            [unit] => Instruction::Unit(unit),
            _ => Instruction::Literal(self.out.literal(units)),
        };
        self.out.emit(instruction);
    }

    fn set(&mut self, set: &Set) {
        let mut chars = set.chars.chars().map(u16::try_from);
        let instruction = match (chars.next(), chars.next(), chars.next()) {
            _ if self.backward => Instruction::ClassBackward(self.out.class(set)),
            (Some(Ok(first)), Some(Ok(second)), None) if !set.joins_pairs => Instruction::EitherUnit(first, second),
            _ => Instruction::Class(self.out.class(set)),
        };
        self.out.emit(instruction);
    }

    fn sequence(&mut self, terms: &[Node], follow: &Guard, is_final: bool) {
        let mut follows = vec![*follow; terms.len()];
        for index in (1..terms.len()).rev() {
            follows[index - 1] = self.guard(&terms[index], &follows[index]);
        }
        for step in 0..terms.len() {
            let index = if self.backward { terms.len() - 1 - step } else { step };
            self.node(&terms[index], &follows[index], is_final);
        }
    }

    fn capture(&mut self, group: u32, body: &Node, follow: &Guard, is_final: bool) {
        let start = Register::start_of(group);
        let (before, after) = if self.backward { (start.next(), start) } else { (start, start.next()) };
        let save = if is_final { Instruction::SaveFinal } else { Instruction::Save };
        self.out.emit(save(before));
        self.node(body, follow, is_final);
        self.out.emit(save(after));
    }

    fn look(&mut self, look: Look, body: &Node) {
        if let Some(set) = body.as_set().filter(|_| self.tuning.optimizes()) {
            let class = self.out.class(&set);
            return self.out.emit(Instruction::Peek(look, class));
        }
        let outer_direction = std::mem::replace(&mut self.backward, look.behind);
        let (state, after) = (self.out.registers(2), self.out.label());
        self.out.emit(Instruction::BeginLook(state));
        if look.negated {
            self.branch(&self.guard(body, &Guard::ALL), after, &Guard::ALL, after);
        }
        self.node(body, &Guard::ALL, false);
        self.out.emit(if look.negated { Instruction::RejectLook(state) } else { Instruction::AcceptLook(state) });
        self.out.bind(after);
        self.backward = outer_direction;
    }

    fn branch(&mut self, guard: &Guard, otherwise: Target, retry_guard: &Guard, retry: Target) {
        let retry_guard = if guard.overlaps(*retry_guard) { self.out.guard(*retry_guard) } else { Assembler::NEVER };
        let guard = self.out.guard(*guard);
        self.out.emit(Instruction::Branch { guard, otherwise, retry_guard, retry });
    }

    /// `loop_exit` is given if this is the whole body of a loop without counter, and is what may follow that loop.
    fn alternation(&mut self, nodes: &[Node], follow: &Guard, loop_exit: Option<&Guard>) {
        let choices = self.plan_choices(nodes, follow);
        if self.looks_ahead() && choices.len() >= MIN_SWITCH_CHOICES {
            self.switch(&choices);
        }
        let end = self.out.label();
        for (index, node) in nodes.iter().enumerate() {
            self.enter_choice(&choices[index..]);
            if !loop_exit.is_some_and(|exit| self.try_whole_run(node, &choices, index, exit)) {
                self.node(node, follow, false);
            }
            if index + 1 < nodes.len() {
                self.out.emit(Instruction::Jump(end));
            }
        }
        self.out.bind(end);
    }

    fn plan_choices(&mut self, nodes: &[Node], follow: &Guard) -> Vec<Choice> {
        let mut later = Guard::NONE;
        let mut choices = Vec::with_capacity(nodes.len());
        for node in nodes.iter().rev() {
            let guard = self.guard(node, follow);
            choices.push(Choice { guard, contested: guard & later, test: self.out.label(), body: self.out.label() });
            later = later | guard;
        }
        choices.reverse();
        choices
    }

    fn switch(&mut self, choices: &[Choice]) {
        let mut table = [Assembler::FAIL; Symbol::COUNT];
        let mut taken = Guard::NONE;
        for choice in choices {
            for symbol in (choice.guard - taken).symbols() {
                table[symbol.index()] = if choice.contested.contains(symbol) { choice.test } else { choice.body };
            }
            taken = taken | choice.guard;
        }
        let table = self.out.switch(&table);
        self.out.emit(Instruction::Switch(table));
    }

    /// Emits the test of the first of these alternatives. The very last one needs none.
    fn enter_choice(&mut self, remaining: &[Choice]) {
        let [choice, later @ ..] = remaining else { return };
        self.out.bind(choice.test);
        if let Some(next) = later.first() {
            let nearby = &later[..later.len().min(RIVAL_SEARCH_LIMIT)];
            let rival = match choice.contested {
                Guard::NONE => None,
                contested => nearby.iter().find(|other| other.guard.overlaps(contested)).or(nearby.last()),
            };
            self.branch(&choice.guard, next.test, &choice.contested, rival.unwrap_or(next).test);
        }
        self.out.bind(choice.body);
    }

    /// In `(?:[^"\\]|\\.)*"` nothing but the class can take a character of the class, so it may take them all at once.
    fn try_whole_run(&mut self, node: &Node, choices: &[Choice], index: usize, loop_exit: &Guard) -> bool {
        let Some(set) = node.as_set().filter(|_| self.looks_ahead() && index < RIVAL_SEARCH_LIMIT) else {
            return false;
        };
        let Choice { guard, contested, .. } = choices[index];
        let is_exclusive = contested == Guard::NONE
            && !guard.overlaps(*loop_exit)
            && choices[..index].iter().all(|earlier| !earlier.guard.overlaps(guard));
        if is_exclusive {
            let run = Run { class: self.out.class(&set), min: 1, max: UNBOUNDED, follow: Assembler::ALWAYS };
            self.out.emit(Instruction::PossessiveRun(run));
        }
        is_exclusive
    }

    fn repeat(&mut self, repeat: &Repeat, body: &Node, follow: &Guard) {
        if self.looks_ahead() && self.try_run(repeat, body, follow) {
            return;
        }
        let after_body = if repeat.max > 1 { *follow | body.summary.first } else { *follow };
        let open = self.open_loop(repeat, body, &after_body, follow);
        match &body.kind {
            Kind::Alternation(choices) if open.counter.is_none() && repeat.max == UNBOUNDED => {
                self.alternation(choices, &after_body, Some(follow));
            }
            _ => self.node(body, &after_body, false),
        }
        self.close_loop(repeat, &open);
    }

    fn try_run(&mut self, repeat: &Repeat, body: &Node, follow: &Guard) -> bool {
        let Some(set) = body.as_set() else { return false };
        let run = Run { class: self.out.class(&set), min: repeat.min, max: repeat.max, follow: Assembler::ALWAYS };
        // If what follows cannot start with a member, only the longest run can succeed, greedy or not.
        let instruction = if repeat.min == repeat.max || !body.summary.first.overlaps(*follow) {
            Instruction::PossessiveRun(run)
        } else {
            let run = Run { follow: self.out.guard(*follow), ..run };
            if repeat.greedy { Instruction::GreedyRun(run) } else { Instruction::LazyRun(run) }
        };
        self.out.emit(instruction);
        true
    }

    /// Emits everything up to the body. Counts live in a register, so the size does not depend on them.
    fn open_loop(&mut self, repeat: &Repeat, body: &Node, after_body: &Guard, follow: &Guard) -> OpenLoop {
        let Repeat { min, max, .. } = *repeat;
        let (head, enter, exit) = (self.out.label(), self.out.label(), self.out.label());
        let may_be_empty = body.summary.min_length == 0;
        let needs_counter = min > u32::from(!may_be_empty) || (max > 1 && max != UNBOUNDED);
        let counter = needs_counter.then(|| self.out.registers(1));

        match counter {
            Some(counter) => self.out.emit(Instruction::ResetCounter(counter)),
            None if min == 1 => self.out.emit(Instruction::Jump(enter)),
            None => {}
        }
        self.out.bind(head);
        if let Some(counter) = counter.filter(|_| min > 0) {
            self.out.emit(Instruction::JumpIfBelow { counter, count: min, target: enter });
        }
        if let Some(counter) = counter.filter(|_| max != UNBOUNDED) {
            self.out.emit(Instruction::JumpIfReached { counter, count: max, target: exit });
        }
        let (again, leave) =
            if self.looks_ahead() { (body.guard(*after_body), *follow) } else { (Guard::ALL, Guard::ALL) };
        if repeat.greedy {
            self.branch(&again, exit, &leave, exit);
        } else {
            self.branch(&leave, enter, &again, enter);
            self.out.emit(Instruction::Jump(exit));
        }

        self.out.bind(enter);
        let iteration_start = (may_be_empty && min != max).then(|| self.out.registers(1));
        if let Some(register) = iteration_start {
            self.out.emit(Instruction::Save(register));
        }
        if max > 1 && !repeat.groups.is_empty() {
            let (first, end) = (Register::start_of(repeat.groups.start), Register::start_of(repeat.groups.end));
            self.out.emit(Instruction::ClearCaptures { first, end });
        }
        OpenLoop { head, exit, counter, iteration_start }
    }

    fn close_loop(&mut self, repeat: &Repeat, open: &OpenLoop) {
        if let Some(iteration_start) = open.iteration_start {
            // Only the required iterations may be empty.
            let checked = self.out.label();
            if let Some(counter) = open.counter {
                self.out.emit(Instruction::JumpIfBelow { counter, count: repeat.min, target: checked });
            }
            self.out.emit(Instruction::RequireProgress(iteration_start));
            self.out.bind(checked);
        }
        if let Some(counter) = open.counter {
            self.out.emit(Instruction::Increment(counter));
        }
        if repeat.max > 1 {
            self.out.emit(Instruction::Loop(open.head));
        }
        self.out.bind(open.exit);
    }
}
