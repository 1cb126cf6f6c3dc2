//! Builds the resolved tree from the syntax tree.

use super::{Assertion, Kind, Node, Set, Summary};
use crate::ast::{Ast, GroupKind, GroupNames, Pattern, Repeat};
use crate::unicode::case::Case;
use crate::unicode::char_set::{CharRange, CharSet};
use crate::unicode::utf16::{self, FIRST_ASTRAL, FIRST_LEAD, LAST_TRAIL};
use crate::unicode::{LINE_TERMINATORS, MAX_CODE_POINT};
use crate::{Flags, SyntaxError, Tuning};

/// Roughly how many bytes a tree may take. A short escape can stand for thousands of ranges or strings, so the
/// length of the pattern bounds neither memory nor compile time.
const BUDGET: usize = 128 << 20;

pub(super) type Lowered<T> = Result<T, SyntaxError>;

pub(crate) fn lower(pattern: &Pattern, flags: Flags, tuning: Tuning) -> Lowered<Node> {
    Lowering { names: &pattern.names, flags, backward: false, tuning, budget: BUDGET }.node(&pattern.root)
}

pub(super) struct Lowering<'a> {
    names: &'a GroupNames,
    /// The flags of the pattern as the enclosing modifiers have changed them.
    pub(super) flags: Flags,
    pub(super) backward: bool,
    pub(super) tuning: Tuning,
    budget: usize,
}

/// Collects terms, flattening nested sequences and joining neighbouring literals.
#[derive(Default)]
struct SequenceBuilder {
    terms: Vec<Node>,
    literal: Vec<u16>,
}

impl SequenceBuilder {
    fn push(&mut self, term: Node) {
        match term.kind {
            Kind::Literal(units) => self.literal.extend(units),
            Kind::Sequence(terms) => terms.into_iter().for_each(|term| self.push(term)),
            _ => {
                self.end_literal();
                self.terms.push(term);
            }
        }
    }

    fn end_literal(&mut self) {
        if !self.literal.is_empty() {
            self.terms.push(Node::new(Kind::Literal(std::mem::take(&mut self.literal))));
        }
    }

    fn finish(mut self) -> Node {
        self.end_literal();
        only_or(self.terms, Kind::Sequence)
    }
}

/// The only node of the list, or else all of them under one parent.
pub(super) fn only_or(nodes: Vec<Node>, parent: fn(Vec<Node>) -> Kind) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(|nodes| Node::new(parent(nodes)), |[only]| only)
}

pub(super) fn sequence_of(terms: impl IntoIterator<Item = Node>) -> Node {
    let mut sequence = SequenceBuilder::default();
    terms.into_iter().for_each(|term| sequence.push(term));
    sequence.finish()
}

impl Lowering<'_> {
    pub(super) fn case(&self) -> Case {
        Case::of(self.flags)
    }

    pub(super) fn charge(&mut self, bytes: usize) -> Lowered<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or(SyntaxError::TooLarge)?;
        Ok(())
    }

    pub(super) fn charge_nodes(&mut self, count: usize) -> Lowered<()> {
        self.charge(count * (size_of::<Node>() + size_of::<Summary>()))
    }

    fn node(&mut self, ast: &Ast) -> Lowered<Node> {
        self.charge_nodes(1)?;
        match ast {
            Ast::Sequence(terms) => self.sequence(terms),
            Ast::Alternation(choices) => self.alternation(choices),
            Ast::Group(kind, body) => self.group(*kind, body),
            Ast::Repeat(repeat, body) => self.repeat(repeat, body),
            Ast::Char(code) => Ok(self.character(*code)),
            Ast::Class(class) => self.class(class),
            Ast::Dot => Ok(self.dot()),
            Ast::Caret => Ok(self.edge(Assertion::InputStart, Assertion::LineStart)),
            Ast::Dollar => Ok(self.edge(Assertion::InputEnd, Assertion::LineEnd)),
            Ast::WordBoundary { negated } => Ok(self.word_boundary(*negated)),
            Ast::BackReference(group) => self.back_references(&[*group]),
            Ast::NamedBackReference(name) => self.back_references(self.names.groups(name)),
        }
    }

    fn sequence(&mut self, terms: &[Ast]) -> Lowered<Node> {
        let mut sequence = SequenceBuilder::default();
        for term in terms {
            match *term {
                Ast::Char(code) if code < FIRST_LEAD && self.case() == Case::Exact => {
                    self.charge(size_of::<u16>())?;
                    sequence.literal.push(code as u16);
                }
                _ => sequence.push(self.node(term)?),
            }
        }
        Ok(sequence.finish())
    }

    fn alternation(&mut self, choices: &[Ast]) -> Lowered<Node> {
        let mut nodes = Vec::with_capacity(choices.len());
        for choice in choices {
            nodes.push(self.node(choice)?);
        }
        Ok(only_or(if self.tuning.optimizes() { self.merge_sets(nodes) } else { nodes }, Kind::Alternation))
    }

    /// Turns neighbouring one-character alternatives into one set, so that `(?:.|\n)*` becomes a run.
    fn merge_sets(&self, choices: Vec<Node>) -> Vec<Node> {
        let mut merged = Vec::with_capacity(choices.len());
        let mut pending: Option<Vec<CharRange>> = None;
        for choice in choices {
            if let Some(set) = choice.as_set() {
                pending.get_or_insert_default().extend(set.chars.ranges());
                continue;
            }
            merged.extend(pending.take().map(|ranges| self.set(CharSet::new(ranges))));
            merged.push(choice);
        }
        merged.extend(pending.map(|ranges| self.set(CharSet::new(ranges))));
        merged
    }

    fn group(&mut self, kind: GroupKind, body: &Ast) -> Lowered<Node> {
        let outer = (self.flags, self.backward);
        match kind {
            GroupKind::Modifiers { add, remove } => self.flags = (self.flags | add) - remove,
            GroupKind::Look(look) => self.backward = look.behind,
            GroupKind::Capture(_) => {}
        }
        let body = self.node(body)?;
        (self.flags, self.backward) = outer;
        Ok(match kind {
            GroupKind::Modifiers { .. } => body,
            GroupKind::Look(look) => Node::new(Kind::Look(look, Box::new(body))),
            GroupKind::Capture(group) => Node::new(Kind::Capture(group, Box::new(body))),
        })
    }

    fn repeat(&mut self, repeat: &Repeat, body: &Ast) -> Lowered<Node> {
        let body = self.node(body)?;
        // Without consuming anything, the optional iterations are refused and the required ones are all alike.
        let is_stationary = self.tuning.optimizes() && body.summary.max_length == 0;
        Ok(match (repeat.min, if is_stationary { repeat.min } else { repeat.max }) {
            (_, 0) => sequence_of([]),
            (_, max) if is_stationary || (repeat.min, max) == (1, 1) => body,
            _ => Node::new(Kind::Repeat(repeat.clone(), Box::new(body))),
        })
    }

    pub(super) fn character(&self, code: u32) -> Node {
        self.set(self.case().close(CharSet::new([(code, code)])))
    }

    /// Matches one member of a set that is already closed under case.
    pub(super) fn set(&self, chars: CharSet) -> Node {
        let unicode = self.flags.is_unicode_aware();
        let has_surrogates = unicode && chars.overlaps(FIRST_LEAD, LAST_TRAIL);
        Node::new(match *chars.ranges() {
            [(low, high)] if low == high && !has_surrogates => Kind::Literal(utf16::encode(low).collect()),
            _ => {
                let joins_pairs = has_surrogates || unicode && chars.overlaps(FIRST_ASTRAL, MAX_CODE_POINT);
                Kind::Set(Set { chars, joins_pairs })
            }
        })
    }

    fn dot(&self) -> Node {
        let excluded: &[CharRange] = if self.flags.contains(Flags::DOT_ALL) { &[] } else { &LINE_TERMINATORS };
        self.set(CharSet::new(excluded).complement())
    }

    fn edge(&self, of_input: Assertion, of_line: Assertion) -> Node {
        Node::new(Kind::Assertion(if self.flags.contains(Flags::MULTILINE) { of_line } else { of_input }))
    }

    fn word_boundary(&self, negated: bool) -> Node {
        Node::new(Kind::Assertion(Assertion::WordBoundary { negated, case: self.case() }))
    }

    /// At most one group of a name is set, and a reference to an unset group matches the empty string.
    fn back_references(&mut self, groups: &[u32]) -> Lowered<Node> {
        self.charge_nodes(groups.len())?;
        Ok(sequence_of(groups.iter().map(|&group| Node::new(Kind::BackReference { group, case: self.case() }))))
    }
}
