//! Finds places where the first few code units of a match could stand.
//!
//! Each offset of the window has its own set of symbols. One table lookup per code unit tracks all offsets at once,
//! and Latin-1 input uses vector searches where the window has a literal or a rare byte.

use memchr::memmem::Finder;

use crate::guard::{Guard, Symbol};
use crate::input::{CodeUnit, find_any_byte};
use crate::tree::{Kind, Node};

/// One bit for each offset of the window.
type Offsets = u8;
const MAX_WIDTH: usize = Offsets::BITS as usize;

/// On less input than this, the table scan ends before a vector search has started.
const MIN_VECTOR_LENGTH: usize = 32;

#[derive(Debug)]
pub(super) struct Window {
    width: usize,
    /// The offsets at which each symbol may stand.
    offsets: [Offsets; Symbol::COUNT],
    landmark: Option<Landmark>,
}

/// A part of the window that a vector search can find.
#[derive(Debug)]
struct Landmark {
    offset: usize,
    needle: Needle,
}

#[derive(Debug)]
enum Needle {
    AnyOf([u8; 3]),
    Literal(Box<Finder<'static>>),
}

impl Window {
    pub(super) fn new(root: &Node) -> Option<Box<Window>> {
        let width = MAX_WIDTH.min(root.summary.min_length as usize);
        let mut survey = Survey { guards: [Guard::NONE; MAX_WIDTH], width };
        survey.visit(root, 1);
        survey.guards[0] = root.guard(Guard::ALL);
        let guards = Some(&survey.guards[..survey.width]).filter(|guards| !guards.is_empty())?;
        let mut offsets = [0; Symbol::COUNT];
        for (offset, guard) in guards.iter().enumerate() {
            guard.symbols().for_each(|symbol| offsets[symbol.index()] |= 1 << offset);
        }
        Some(Box::new(Window { width: guards.len(), offsets, landmark: Landmark::choose(guards) }))
    }

    /// The first position from `from` on where the window fits.
    #[inline(always)]
    pub(super) fn find<U: CodeUnit>(&self, input: &[U], from: usize) -> Option<usize> {
        let rest = &input[from..];
        let distance = match (U::as_latin1(rest), &self.landmark) {
            (Some(bytes), Some(landmark)) if bytes.len() >= MIN_VECTOR_LENGTH => self.leap(landmark, bytes),
            _ => self.scan(rest),
        };
        Some(from + distance?)
    }

    #[inline(always)]
    fn scan<U: CodeUnit>(&self, input: &[U]) -> Option<usize> {
        let complete = 1 << (self.width - 1);
        let mut alive = 0_u32;
        let last = input.iter().position(|&unit| {
            alive = (alive * 2 + 1) & u32::from(self.offsets[Symbol::of(unit.into()).index()]);
            alive >= complete
        })?;
        Some(last + 1 - self.width)
    }

    fn leap(&self, landmark: &Landmark, input: &[u8]) -> Option<usize> {
        let mut start = 0;
        loop {
            let haystack = input.get(start + landmark.offset..)?;
            start += match &landmark.needle {
                Needle::AnyOf(bytes) => find_any_byte(*bytes, haystack),
                Needle::Literal(finder) => finder.find(haystack),
            }?;
            if self.scan(input.get(start..start + self.width)?).is_some() {
                return Some(start);
            }
            start += 1;
        }
    }
}

impl Landmark {
    fn choose(guards: &[Guard]) -> Option<Landmark> {
        let few: Vec<Option<[u8; 3]>> = guards.iter().map(|guard| guard.few_bytes()).collect();
        let literal_at = |offset: usize| {
            few[offset..].iter().map_while(|bytes| bytes.filter(|bytes| bytes[0] == bytes[1]).map(|bytes| bytes[0]))
        };
        let longest = (0..few.len()).max_by_key(|&offset| literal_at(offset).count())?;
        let literal: Vec<u8> = literal_at(longest).collect();
        if literal.len() > 1 {
            let needle = Needle::Literal(Box::new(Finder::new(&literal).into_owned()));
            return Some(Landmark { offset: longest, needle });
        }
        // A search that stops every few bytes is slower than the table, and text is mostly small letters and spaces.
        let is_rare = |bytes: &[u8; 3]| !bytes.iter().any(|byte| matches!(byte, b' ' | b'a'..=b'z'));
        few.iter().enumerate().find_map(|(offset, bytes)| {
            let bytes = bytes.filter(|bytes| few.len() == 1 || is_rare(bytes))?;
            Some(Landmark { offset, needle: Needle::AnyOf(bytes) })
        })
    }
}

/// Gathers what may stand at each offset. It narrows the window where it loses track.
struct Survey {
    guards: [Guard; MAX_WIDTH],
    width: usize,
}

impl Survey {
    /// Takes the offsets at which `node` may start and returns those at which it may end.
    fn visit(&mut self, node: &Node, starts: Offsets) -> Offsets {
        if starts.trailing_zeros() as usize >= self.width {
            return 0;
        }
        match &node.kind {
            Kind::Literal(units) => self.literal(units, starts),
            Kind::Set(set) => {
                let ends = self.unit(&node.summary.first, starts);
                if set.joins_pairs { self.give_up_at(ends) } else { ends }
            }
            Kind::Assertion(_) | Kind::Look(..) => starts,
            Kind::BackReference { .. } => self.give_up_at(starts),
            Kind::Sequence(terms) => terms.iter().fold(starts, |starts, term| self.visit(term, starts)),
            Kind::Alternation(choices) => choices.iter().fold(0, |ends, choice| ends | self.visit(choice, starts)),
            Kind::Capture(_, body) => self.visit(body, starts),
            Kind::Repeat(repeat, body) => {
                // Unrolling nested loops would take exponential time, so only simple bodies are followed further.
                let is_simple = matches!(body.kind, Kind::Literal(_) | Kind::Set(_));
                let mut ends = if repeat.min == 0 { starts } else { 0 };
                let mut reached = starts;
                for count in 1..=repeat.max.min(MAX_WIDTH as u32) {
                    reached =
                        if is_simple || count == 1 { self.visit(body, reached) } else { self.give_up_at(reached) };
                    ends |= if count >= repeat.min { reached } else { 0 };
                }
                ends
            }
        }
    }

    fn literal(&mut self, units: &[u16], starts: Offsets) -> Offsets {
        units.iter().take(MAX_WIDTH).fold(starts, |starts, &unit| self.unit(&Guard::of_unit(unit), starts))
    }

    fn unit(&mut self, guard: &Guard, starts: Offsets) -> Offsets {
        for offset in (0..self.width).filter(|offset| starts >> offset & 1 != 0) {
            self.guards[offset] = self.guards[offset] | *guard;
        }
        starts << 1
    }

    fn give_up_at(&mut self, offsets: Offsets) -> Offsets {
        self.width = self.width.min(offsets.trailing_zeros() as usize);
        0
    }
}
