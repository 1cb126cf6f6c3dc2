//! Decides at which positions a search runs the program at all.

use super::ClassId;
use super::assembler::Assembler;
use super::window::Window;
use crate::ast::UNBOUNDED;
use crate::guard::{Guard, Symbol};
use crate::input::CodeUnit;
use crate::tree::{Assertion, Kind, Node};
use crate::unicode::is_line_terminator;

/// Where every match starts or ends, from the weakest promise to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Anchor {
    Anywhere,
    Line,
    Input,
}

#[derive(Debug)]
pub(crate) struct StartPlan {
    pub(crate) anchor: Anchor,
    first: Guard,
    min_length: usize,
    /// No match starts further than this from the end of the input.
    max_distance_to_end: usize,
    window: Option<Box<Window>>,
    /// The class of an unbounded run that opens the pattern. A failed attempt has tried every way to end that run,
    /// so no later start inside it can succeed.
    pub(crate) leading_run: Option<ClassId>,
}

impl StartPlan {
    pub(super) const EVERYWHERE: StartPlan = StartPlan {
        anchor: Anchor::Anywhere,
        first: Guard::ALL,
        min_length: 0,
        max_distance_to_end: usize::MAX,
        window: None,
        leading_run: None,
    };

    pub(super) fn new(root: &Node, captures_are_unread: bool, out: &mut Assembler) -> StartPlan {
        let mut plan = StartPlan {
            anchor: anchor(root, false),
            first: root.guard(Guard::ALL),
            min_length: root.summary.min_length as usize,
            ..StartPlan::EVERYWHERE
        };
        if plan.anchor != Anchor::Input {
            plan.window = Window::new(root);
            plan.leading_run = leading_run(root, out).filter(|_| captures_are_unread);
            if anchor(root, true) == Anchor::Input {
                plan.max_distance_to_end = root.summary.max_length as usize;
            }
        }
        plan
    }

    pub(super) fn heap_size(&self) -> usize {
        self.window.as_deref().map_or(0, size_of_val)
    }

    /// A quick test that passes wherever a match starts.
    #[inline(always)]
    pub(crate) fn allows<U: CodeUnit>(&self, input: &[U], position: usize) -> bool {
        input.len() - position >= self.min_length && self.first.contains(Symbol::at(input, position))
    }

    /// The first position from `from` on at which a match might start.
    #[inline(always)]
    pub(crate) fn next_candidate<U: CodeUnit>(&self, input: &[U], from: usize) -> Option<usize> {
        let last = input.len().checked_sub(self.min_length)?;
        let mut from = from.max(input.len().saturating_sub(self.max_distance_to_end));
        while from <= last {
            let candidate = match &self.window {
                Some(window) => window.find(input, from).filter(|&candidate| candidate <= last)?,
                None => (from..last + 1).find(|&position| self.first.contains(Symbol::at(input, position)))?,
            };
            if self.anchor == Anchor::Anywhere || candidate == 0 {
                return Some(candidate);
            }
            match input[candidate - 1..].iter().position(|&unit| is_line_terminator(unit.into()))? {
                0 => return Some(candidate),
                distance => from = candidate + distance,
            }
        }
        None
    }
}

fn anchor(node: &Node, at_end: bool) -> Anchor {
    match &node.kind {
        Kind::Assertion(Assertion::InputStart) if !at_end => Anchor::Input,
        Kind::Assertion(Assertion::LineStart) if !at_end => Anchor::Line,
        Kind::Assertion(Assertion::InputEnd) if at_end => Anchor::Input,
        Kind::Sequence(terms) => {
            let outermost = if at_end { terms.last() } else { terms.first() };
            outermost.map_or(Anchor::Anywhere, |term| anchor(term, at_end))
        }
        Kind::Alternation(choices) => {
            let mut weakest = Anchor::Input;
            for choice in choices {
                weakest = weakest.min(anchor(choice, at_end));
            }
            weakest
        }
        Kind::Capture(_, body) => anchor(body, at_end),
        Kind::Repeat(repeat, body) if repeat.min > 0 => anchor(body, at_end),
        _ => Anchor::Anywhere,
    }
}

fn leading_run(node: &Node, out: &mut Assembler) -> Option<ClassId> {
    match &node.kind {
        Kind::Sequence(terms) => leading_run(terms.first()?, out),
        Kind::Capture(_, body) => leading_run(body, out),
        Kind::Repeat(repeat, body) if repeat.max == UNBOUNDED => body.as_set().map(|set| out.class(&set)),
        _ => None,
    }
}
