//! A pattern with its flags applied: classes are plain sets, case is resolved, and names are numbers.
//!
//! Each node sums up its subtree when it is built, so no later pass has to look down the tree twice.

mod class;
mod lower;

use std::borrow::Cow;

pub(crate) use lower::lower;

use crate::ast::{Look, Repeat, UNBOUNDED};
use crate::guard::Guard;
use crate::unicode::LINE_TERMINATORS;
use crate::unicode::case::Case;
use crate::unicode::char_set::CharSet;

pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) summary: Box<Summary>,
}

pub(crate) enum Kind {
    /// One or more code units.
    Literal(Vec<u16>),
    Set(Set),
    Assertion(Assertion),
    BackReference {
        group: u32,
        case: Case,
    },
    Sequence(Vec<Node>),
    Alternation(Vec<Node>),
    Capture(u32, Box<Node>),
    Look(Look, Box<Node>),
    Repeat(Repeat, Box<Node>),
}

/// Matches one character.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Set {
    pub(crate) chars: CharSet,
    /// Surrogate pairs are read as one character. Sets for which that makes no difference leave it off.
    pub(crate) joins_pairs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assertion {
    InputStart,
    InputEnd,
    LineStart,
    LineEnd,
    WordBoundary { negated: bool, case: Case },
}

/// What holds for every forward match of a node.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    /// What comes next when the match consumes something.
    pub(crate) first: Guard,
    /// What comes next when the match is empty.
    pub(crate) when_empty: Guard,
    /// Lengths count code units and saturate at [`UNBOUNDED`].
    pub(crate) min_length: u32,
    pub(crate) max_length: u32,
}

impl Node {
    pub(crate) fn new(kind: Kind) -> Node {
        Node { summary: Box::new(Summary::of(&kind)), kind }
    }

    /// What comes next when this node matches, and then something that starts with `follow`.
    pub(crate) fn guard(&self, follow: Guard) -> Guard {
        self.summary.first | (self.summary.when_empty & follow)
    }

    /// The node as a set, if it matches exactly one character.
    pub(crate) fn as_set(&self) -> Option<Cow<'_, Set>> {
        match &self.kind {
            Kind::Set(set) => Some(Cow::Borrowed(set)),
            Kind::Literal(units) if units.len() == 1 => {
                let code = units[0].into();
                Some(Cow::Owned(Set { chars: CharSet::new([(code, code)]), joins_pairs: false }))
            }
            _ => None,
        }
    }
}

impl Summary {
    const EMPTY: Summary = Summary::zero_width(Guard::ALL);
    const FAILURE: Summary = Summary::consuming(Guard::NONE, UNBOUNDED, 0);

    const fn zero_width(when_empty: Guard) -> Summary {
        Summary { first: Guard::NONE, when_empty, min_length: 0, max_length: 0 }
    }

    const fn consuming(first: Guard, min_length: u32, max_length: u32) -> Summary {
        Summary { first, when_empty: Guard::NONE, min_length, max_length }
    }

    fn of(kind: &Kind) -> Summary {
        match kind {
            Kind::Literal(units) => {
                Summary::consuming(Guard::of_unit(units[0]), units.len() as u32, units.len() as u32)
            }
            Kind::Set(set) => {
                Summary::consuming(Guard::of_ranges(set.chars.ranges()), 1, 1 + u32::from(set.joins_pairs))
            }
            Kind::Assertion(Assertion::InputEnd) => Summary::zero_width(Guard::END),
            Kind::Assertion(Assertion::LineEnd) => {
                Summary::zero_width(Guard::END | Guard::of_ranges(&LINE_TERMINATORS))
            }
            Kind::Assertion(_) | Kind::Look(Look { behind: true, .. }, _) => Summary::EMPTY,
            Kind::Look(Look { negated: false, .. }, body) => Summary::zero_width(body.guard(Guard::ALL)),
            // A guard is exact only within Latin-1, so only that part can be complemented.
            Kind::Look(_, body) if body.as_set().is_some() => {
                Summary::zero_width(Guard::ALL - (body.summary.first & Guard::LATIN1))
            }
            Kind::Look(..) => Summary::EMPTY,
            Kind::BackReference { .. } => Summary { first: Guard::ALL, max_length: UNBOUNDED, ..Summary::EMPTY },
            Kind::Sequence(terms) => terms.iter().fold(Summary::EMPTY, |sum, term| sum.then(&term.summary)),
            Kind::Alternation(choices) => choices.iter().fold(Summary::FAILURE, |sum, choice| sum.or(&choice.summary)),
            Kind::Capture(_, body) => *body.summary,
            Kind::Repeat(repeat, body) => Summary {
                first: body.summary.first,
                when_empty: if repeat.min == 0 { Guard::ALL } else { body.summary.when_empty },
                min_length: body.summary.min_length.saturating_mul(repeat.min),
                max_length: body.summary.max_length.saturating_mul(repeat.max),
            },
        }
    }

    fn then(self, next: &Summary) -> Summary {
        Summary {
            first: self.first | (self.when_empty & next.first),
            when_empty: self.when_empty & next.when_empty,
            min_length: self.min_length.saturating_add(next.min_length),
            max_length: self.max_length.saturating_add(next.max_length),
        }
    }

    fn or(self, other: &Summary) -> Summary {
        Summary {
            first: self.first | other.first,
            when_empty: self.when_empty | other.when_empty,
            min_length: self.min_length.min(other.min_length),
            max_length: self.max_length.max(other.max_length),
        }
    }
}
