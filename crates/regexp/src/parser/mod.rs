//! Turns pattern text into an [`Ast`] and reports every early error.
//!
//! Open groups live on an explicit stack, so only the nested classes of the `v` flag recurse.

mod class;
mod cursor;
mod escape;

use std::mem;

use crate::ast::{Ast, GroupKind, GroupNames, Look, Pattern, Repeat, UNBOUNDED};
use crate::{Flags, SyntaxError};
use cursor::Cursor;

/// How deep groups and classes may nest. The passes over the tree recurse, and at this depth compiling takes up to
/// 1 MiB of native stack in a debug build.
pub const MAX_NESTING: usize = 256;

/// How many capturing groups a pattern may have.
pub const MAX_CAPTURES: u32 = 65_535;

type Parsed<T> = Result<T, SyntaxError>;

pub(crate) fn parse(pattern: &[u16], flags: Flags) -> Parsed<Pattern> {
    let mut parser = Parser {
        cursor: Cursor::new(pattern),
        unicode: flags.is_unicode_aware(),
        unicode_sets: flags.contains(Flags::UNICODE_SETS),
        current: Disjunction::starting_at(1),
        enclosing: Vec::new(),
        capture_count: 1,
        names: GroupNames::default(),
        referenced_names: Vec::new(),
        has_back_references: false,
        census: None,
    };
    parser.terms()?;
    let Parser { current, capture_count, names, referenced_names, has_back_references, .. } = parser;
    if referenced_names.iter().any(|name| names.groups(name).is_empty()) {
        return Err(SyntaxError::UnknownGroupName);
    }
    Ok(Pattern { root: current.finish(), capture_count, names, has_back_references })
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    unicode: bool,
    unicode_sets: bool,
    current: Disjunction,
    enclosing: Vec<OpenGroup>,
    capture_count: u32,
    names: GroupNames,
    referenced_names: Vec<Box<[u16]>>,
    has_back_references: bool,
    census: Option<escape::GroupCensus>,
}

struct OpenGroup {
    kind: GroupKind,
    /// The number of this group if it captures, or else of the first that could follow.
    first_group: u32,
    outer: Disjunction,
}

/// The alternatives read so far at one level of nesting.
struct Disjunction {
    alternatives: Vec<Ast>,
    terms: Vec<Ast>,
    /// The groups of the finished alternatives, none of which can match along with a later group.
    rival_groups: std::ops::Range<u32>,
}

impl Disjunction {
    fn starting_at(next_group: u32) -> Self {
        Disjunction { alternatives: Vec::new(), terms: Vec::new(), rival_groups: next_group..next_group }
    }

    fn end_alternative(&mut self, next_group: u32) {
        self.alternatives.push(Ast::Sequence(mem::take(&mut self.terms)));
        self.rival_groups.end = next_group;
    }

    fn finish(mut self) -> Ast {
        let last = Ast::Sequence(self.terms);
        if self.alternatives.is_empty() {
            return last;
        }
        self.alternatives.push(last);
        Ast::Alternation(self.alternatives)
    }
}

impl Parser<'_> {
    fn terms(&mut self) -> Parsed<()> {
        while let Some(code) = self.cursor.next_char(self.unicode) {
            let mut first_group = self.capture_count;
            let atom = match u8::try_from(code) {
                Ok(b'|') => {
                    self.current.end_alternative(self.capture_count);
                    continue;
                }
                Ok(b'(') => {
                    self.open_group()?;
                    continue;
                }
                Ok(b')') => {
                    let group = self.enclosing.pop().ok_or(SyntaxError::UnmatchedParenthesis)?;
                    first_group = group.first_group;
                    Ast::Group(group.kind, Box::new(mem::replace(&mut self.current, group.outer).finish()))
                }
                Ok(b'^') => Ast::Caret,
                Ok(b'$') => Ast::Dollar,
                Ok(b'.') => Ast::Dot,
                Ok(b'[') => Ast::Class(self.class(self.enclosing.len())?),
                Ok(b'\\') => self.atom_escape()?,
                Ok(b'*' | b'+' | b'?') => return Err(SyntaxError::NothingToRepeat),
                Ok(b'{') if self.unicode || self.braced_counts().is_some() => return Err(SyntaxError::NothingToRepeat),
                Ok(b'}' | b']') if self.unicode => return Err(SyntaxError::LoneQuantifierBrackets),
                _ => Ast::Char(code),
            };
            let term = if self.is_quantifiable(&atom) { self.quantified(atom, first_group)? } else { atom };
            self.current.terms.push(term);
        }
        if self.enclosing.is_empty() { Ok(()) } else { Err(SyntaxError::UnterminatedGroup) }
    }

    fn is_quantifiable(&self, atom: &Ast) -> bool {
        match atom {
            Ast::Caret | Ast::Dollar | Ast::WordBoundary { .. } => false,
            Ast::Group(GroupKind::Look(look), _) => !look.behind && !self.unicode,
            _ => true,
        }
    }

    fn quantified(&mut self, atom: Ast, first_group: u32) -> Parsed<Ast> {
        let start = self.cursor;
        let counts = match self.cursor.next_ascii() {
            Some(b'*') => Some((0, u64::MAX)),
            Some(b'+') => Some((1, u64::MAX)),
            Some(b'?') => Some((0, 1)),
            Some(b'{') if self.unicode => Some(self.braced_counts().ok_or(SyntaxError::IncompleteQuantifier)?),
            Some(b'{') => self.braced_counts(),
            _ => None,
        };
        let Some((min, max)) = counts else {
            self.cursor = start;
            return Ok(atom);
        };
        if min > max {
            return Err(SyntaxError::QuantifierOutOfOrder);
        }
        let [min, max] = [min, max].map(|count| u32::try_from(count).unwrap_or(UNBOUNDED));
        let repeat = Repeat { min, max, greedy: !self.cursor.eat("?"), groups: first_group..self.capture_count };
        Ok(Ast::Repeat(repeat, Box::new(atom)))
    }

    /// Reads `n}`, `n,}` or `n,m}`, or else nothing.
    fn braced_counts(&mut self) -> Option<(u64, u64)> {
        self.cursor.attempt(|cursor| {
            let min = cursor.number(10)?;
            let max = if cursor.eat(",") { cursor.number(10).unwrap_or(u64::MAX) } else { min };
            cursor.eat("}").then_some((min, max))
        })
    }

    fn open_group(&mut self) -> Parsed<()> {
        if self.enclosing.len() >= MAX_NESTING {
            return Err(SyntaxError::TooDeeplyNested);
        }
        let first_group = self.capture_count;
        let kind = self.group_kind()?;
        let outer = mem::replace(&mut self.current, Disjunction::starting_at(self.capture_count));
        self.enclosing.push(OpenGroup { kind, first_group, outer });
        Ok(())
    }

    fn group_kind(&mut self) -> Parsed<GroupKind> {
        if self.cursor.eat("?") {
            let angled = self.cursor.eat("<");
            let negated = self.cursor.eat("!");
            if negated || self.cursor.eat("=") {
                return Ok(GroupKind::Look(Look { behind: angled, negated }));
            }
            if !angled {
                return self.modifiers();
            }
            self.declare_name()?;
        }
        if self.capture_count > MAX_CAPTURES {
            return Err(SyntaxError::TooManyCaptures);
        }
        self.capture_count += 1;
        Ok(GroupKind::Capture(self.capture_count - 1))
    }

    fn declare_name(&mut self) -> Parsed<()> {
        let name = self.group_name()?;
        // The earlier groups of this name exclude each other, so excluding the latest excludes them all.
        if let Some(latest) = self.names.groups(&name).last() {
            let mut levels = self.enclosing.iter().map(|group| &group.outer).chain([&self.current]);
            if !levels.any(|level| level.rival_groups.contains(latest)) {
                return Err(SyntaxError::DuplicateGroupName);
            }
        }
        self.names.add(name, self.capture_count);
        Ok(())
    }

    fn modifiers(&mut self) -> Parsed<GroupKind> {
        let add = self.modifier_letters(Flags::empty())?;
        let has_dash = self.cursor.eat("-");
        let remove = self.modifier_letters(add)?;
        if !self.cursor.eat(":") {
            return Err(SyntaxError::InvalidGroup);
        }
        if has_dash && (add | remove).is_empty() {
            return Err(SyntaxError::InvalidModifiers);
        }
        Ok(GroupKind::Modifiers { add, remove })
    }

    fn modifier_letters(&mut self, taken: Flags) -> Parsed<Flags> {
        let mut flags = Flags::empty();
        while let Some(flag) = self.cursor.eat_one_of(b"ims").and_then(|letter| Flags::from_letter(letter.into())) {
            if (flags | taken).contains(flag) {
                return Err(SyntaxError::RepeatedModifier);
            }
            flags |= flag;
        }
        Ok(flags)
    }
}
