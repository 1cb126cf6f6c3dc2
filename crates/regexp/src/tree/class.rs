//! Evaluates classes to their members.
//!
//! Every operand is closed under case before it is combined. Complement, union, intersection and difference all
//! keep a set closed.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::lower::{Lowered, Lowering, only_or, sequence_of};
use super::{Kind, Node};
use crate::Flags;
use crate::ast::{Class, SetOperator, Shorthand};
use crate::unicode::char_set::CharSet;
use crate::unicode::property::Property;
use crate::unicode::{DIGITS, SPACES, WORD_CHARS};

/// What the matcher's lookup table for a class takes.
const CLASS_COST: usize = 256;
/// Stands for the time of one walk over a Unicode table, however few members it finds.
const PROPERTY_COST: usize = 32 << 10;

#[derive(Default)]
struct Members {
    chars: CharSet,
    /// Canonicalized, and never one character long.
    strings: BTreeSet<Vec<u32>>,
}

impl From<CharSet> for Members {
    fn from(chars: CharSet) -> Self {
        Members { chars, strings: BTreeSet::new() }
    }
}

fn complement_if(negated: bool, chars: CharSet) -> CharSet {
    if negated { chars.complement() } else { chars }
}

impl Lowering<'_> {
    /// Tries the strings from longest to shortest, with single characters before the empty string.
    pub(super) fn class(&mut self, class: &Class) -> Lowered<Node> {
        self.charge(CLASS_COST)?;
        let Members { chars, mut strings } = self.members(class)?;
        if strings.is_empty() {
            return Ok(self.set(chars));
        }
        let empty = strings.take(&Vec::new()).map(|_| sequence_of([]));
        let strings: Vec<&[u32]> = strings.iter().map(Vec::as_slice).collect();
        let mut choices = if self.tuning.optimizes() && !self.backward {
            strings.chunk_by(|a, b| a[0] == b[0]).map(|family| self.with_shared_first(family)).collect()
        } else {
            self.longest_first(strings)
        };
        choices.push(self.set(chars));
        choices.extend(empty);
        Ok(only_or(choices, Kind::Alternation))
    }

    /// Tests the common first character once, which matters for the thousands of emoji sequences.
    fn with_shared_first(&self, family: &[&[u32]]) -> Node {
        let tails = self.longest_first(family.iter().map(|string| &string[1..]).collect());
        sequence_of([self.character(family[0][0]), only_or(tails, Kind::Alternation)])
    }

    fn longest_first(&self, mut strings: Vec<&[u32]>) -> Vec<Node> {
        strings.sort_by_key(|string| Reverse(string.len()));
        strings.iter().map(|string| sequence_of(string.iter().map(|&code| self.character(code)))).collect()
    }

    fn members(&mut self, class: &Class) -> Lowered<Members> {
        let members = match class {
            Class::Range(low, high) => self.case().close(CharSet::new([(*low, *high)])).into(),
            Class::Shorthand { kind, negated } => complement_if(*negated, self.shorthand(*kind)).into(),
            Class::Property { property, negated } => self.property(*property, *negated)?,
            Class::Strings(strings) => self.strings(strings.iter().map(|string| string.iter().copied()))?,
            Class::Negated(inner) => self.members(inner)?.chars.complement().into(),
            Class::Operation(SetOperator::Union, operands) => self.union(operands)?,
            Class::Operation(operator, operands) => self.narrow(operands, *operator == SetOperator::Intersection)?,
        };
        self.charge(size_of_val(members.chars.ranges()))?;
        Ok(members)
    }

    fn shorthand(&self, kind: Shorthand) -> CharSet {
        match kind {
            Shorthand::Digit => CharSet::new(DIGITS),
            Shorthand::Space => CharSet::new(SPACES),
            Shorthand::Word => self.case().close(CharSet::new(WORD_CHARS)),
        }
    }

    fn property(&mut self, property: Property, negated: bool) -> Lowered<Members> {
        self.charge(PROPERTY_COST)?;
        // `\P` ignores case before complementing under the `v` flag, and afterwards under `u`.
        let chars = if self.flags.contains(Flags::UNICODE_SETS) {
            complement_if(negated, self.case().close(property.chars()))
        } else {
            self.case().close(complement_if(negated, property.chars()))
        };
        let Property::Emoji(emoji) = property else { return Ok(chars.into()) };
        Ok(Members { chars, ..self.strings(emoji.sequences().map(|sequence| sequence.chars().map(u32::from)))? })
    }

    fn strings(&mut self, written: impl Iterator<Item = impl Iterator<Item = u32>>) -> Lowered<Members> {
        let case = self.case();
        let mut singles = Vec::new();
        let mut strings = BTreeSet::new();
        for string in written {
            let string: Vec<u32> = string.map(|code| case.canonicalize(code)).collect();
            self.charge_nodes(string.len())?;
            match *string {
                [code] => singles.push((code, code)),
                _ => _ = strings.insert(string),
            }
        }
        Ok(Members { chars: case.close(CharSet::new(singles)), strings })
    }

    fn union(&mut self, operands: &[Class]) -> Lowered<Members> {
        let mut written = Vec::new();
        let mut closed = Vec::new();
        let mut strings = BTreeSet::new();
        for operand in operands {
            if let Class::Range(low, high) = *operand {
                written.push((low, high));
            } else {
                let members = self.members(operand)?;
                closed.extend(members.chars.ranges());
                strings.extend(members.strings);
            }
        }
        let mut chars = self.case().close(CharSet::new(written));
        if !closed.is_empty() {
            closed.extend(chars.ranges());
            chars = CharSet::new(closed);
        }
        Ok(Members { chars, strings })
    }

    /// Keeps those members of the first operand that the others all have, or all lack.
    fn narrow(&mut self, operands: &[Class], keep_shared: bool) -> Lowered<Members> {
        let Some((first, others)) = operands.split_first() else { return Ok(Members::default()) };
        let Members { mut chars, mut strings } = self.members(first)?;
        for operand in others {
            self.charge(size_of_val(chars.ranges()) + strings.len() * size_of::<Vec<u32>>())?;
            let other = self.members(operand)?;
            chars = if keep_shared { chars.intersection(&other.chars) } else { chars.difference(&other.chars) };
            strings.retain(|string| other.strings.contains(string) == keep_shared);
        }
        Ok(Members { chars, strings })
    }
}
