//! A pattern as it was written. Nothing here depends on Unicode tables, which keeps validation cheap.

use std::collections::HashMap;
use std::ops::Range;

use crate::Flags;
use crate::unicode::property::Property;

/// The maximum of a quantifier that has none. Larger counts saturate to it, since no input is that long.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

pub(crate) struct Pattern {
    pub(crate) root: Ast,
    /// The number of groups, with the whole match as group 0.
    pub(crate) capture_count: u32,
    pub(crate) names: GroupNames,
    pub(crate) has_back_references: bool,
}

/// A group name and the groups that carry it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedGroup {
    /// The name in UTF-16, with escapes resolved.
    pub name: Box<[u16]>,
    /// The group numbers in rising order. At most one of them takes part in a match.
    pub groups: Vec<u32>,
}

/// The names of a pattern in order of first appearance.
#[derive(Default)]
pub(crate) struct GroupNames {
    pub(crate) in_order: Vec<NamedGroup>,
    positions: HashMap<Box<[u16]>, usize>,
}

impl GroupNames {
    pub(crate) fn groups(&self, name: &[u16]) -> &[u32] {
        self.positions.get(name).map_or(&[], |&position| &self.in_order[position].groups)
    }

    pub(crate) fn add(&mut self, name: Box<[u16]>, group: u32) {
        let position = *self.positions.entry(name.clone()).or_insert(self.in_order.len());
        match self.in_order.get_mut(position) {
            Some(named) => named.groups.push(group),
            None => self.in_order.push(NamedGroup { name, groups: vec![group] }),
        }
    }
}

pub(crate) enum Ast {
    Char(u32),
    Dot,
    Class(Class),
    Caret,
    Dollar,
    WordBoundary { negated: bool },
    BackReference(u32),
    NamedBackReference(Box<[u16]>),
    Sequence(Vec<Ast>),
    Alternation(Vec<Ast>),
    Group(GroupKind, Box<Ast>),
    Repeat(Repeat, Box<Ast>),
}

#[derive(Clone, Copy)]
pub(crate) enum GroupKind {
    Capture(u32),
    /// A plain `(?:...)` adds and removes nothing.
    Modifiers {
        add: Flags,
        remove: Flags,
    },
    Look(Look),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub(crate) behind: bool,
    pub(crate) negated: bool,
}

#[derive(Clone)]
pub(crate) struct Repeat {
    pub(crate) min: u32,
    pub(crate) max: u32,
    pub(crate) greedy: bool,
    /// The groups inside the body, which every iteration resets.
    pub(crate) groups: Range<u32>,
}

#[derive(Clone, Copy)]
pub(crate) enum Shorthand {
    Digit,
    Space,
    Word,
}

/// A bracketed class, a part of one, or a class escape.
pub(crate) enum Class {
    Range(u32, u32),
    Shorthand { kind: Shorthand, negated: bool },
    Property { property: Property, negated: bool },
    Strings(Vec<Vec<u32>>),
    Operation(SetOperator, Vec<Class>),
    Negated(Box<Class>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SetOperator {
    Union,
    Intersection,
    Difference,
}

impl Class {
    /// Judges by syntax alone, as the early error for negated classes does.
    pub(crate) fn may_contain_strings(&self) -> bool {
        match self {
            Class::Range(..) | Class::Shorthand { .. } | Class::Negated(_) => false,
            Class::Property { property, .. } => matches!(property, Property::Emoji(_)),
            Class::Strings(strings) => strings.iter().any(|string| string.len() != 1),
            Class::Operation(SetOperator::Union, operands) => operands.iter().any(Class::may_contain_strings),
            Class::Operation(SetOperator::Intersection, operands) => operands.iter().all(Class::may_contain_strings),
            Class::Operation(SetOperator::Difference, operands) => {
                operands.first().is_some_and(Class::may_contain_strings)
            }
        }
    }
}
