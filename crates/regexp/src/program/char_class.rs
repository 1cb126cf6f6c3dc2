//! A set of characters in the form that the matcher tests and scans.

use crate::ast::UNBOUNDED;
use crate::guard::Guard;
use crate::input::{CodeUnit, find_any_byte};
use crate::tree::Set;
use crate::unicode::char_set::{CharRange, ranges_overlap};
use crate::unicode::utf16;

/// Most runs are shorter than this, and end before a vector search would have paid for its start.
const SCALAR_PREFIX: usize = 12;

#[derive(Debug)]
pub(crate) struct CharClass {
    /// A byte for each character, since one load beats a shift and a mask.
    latin1: [bool; 256],
    /// The ranges that reach past Latin-1.
    wide: Box<[CharRange]>,
    stops: Stops,
    joins_pairs: bool,
}

/// The Latin-1 characters outside a class.
#[derive(Clone, Copy, Debug)]
enum Stops {
    None,
    Few([u8; 3]),
    Many,
}

impl CharClass {
    pub(super) fn new(set: &Set) -> CharClass {
        let ranges = set.chars.ranges();
        let mut latin1 = [false; 256];
        for &(low, high) in ranges.iter().take_while(|range| range.0 <= 0xFF) {
            latin1[low as usize..=high.min(0xFF) as usize].fill(true);
        }
        let stops = match Guard::LATIN1 - Guard::of_ranges(ranges) {
            Guard::NONE => Stops::None,
            outside => outside.few_bytes().map_or(Stops::Many, Stops::Few),
        };
        let wide = ranges[ranges.partition_point(|range| range.1 <= 0xFF)..].into();
        CharClass { latin1, wide, stops, joins_pairs: set.joins_pairs }
    }

    pub(super) fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.wide)
    }

    #[inline(always)]
    pub(crate) fn joins_pairs<U: CodeUnit>(&self) -> bool {
        U::IS_WIDE && self.joins_pairs
    }

    #[inline(always)]
    fn contains(&self, code: u32) -> bool {
        match self.latin1.get(code as usize) {
            Some(&is_member) => is_member,
            None => ranges_overlap(&self.wide, code, code),
        }
    }

    /// The position after the next character, if that is a member.
    #[inline(always)]
    pub(crate) fn step<U: CodeUnit>(&self, input: &[U], position: usize) -> Option<usize> {
        let (code, next) = utf16::char_at(input, position, self.joins_pairs::<U>())?;
        self.contains(code).then_some(next)
    }

    /// The position before the previous character, if that is a member.
    #[inline(always)]
    pub(crate) fn step_back<U: CodeUnit>(&self, input: &[U], position: usize) -> Option<usize> {
        let (code, previous) = utf16::char_before(input, position, self.joins_pairs::<U>())?;
        self.contains(code).then_some(previous)
    }

    /// The position after exactly `count` members, or else the position of the obstacle.
    #[inline(always)]
    pub(crate) fn skip_exactly<U: CodeUnit>(&self, input: &[U], position: usize, count: u32) -> Result<usize, usize> {
        (0..count).try_fold(position, |position, _| self.step(input, position).ok_or(position))
    }

    /// The position after as many members as there are, up to `limit`.
    #[inline(always)]
    pub(crate) fn skip_up_to<U: CodeUnit>(&self, input: &[U], mut position: usize, limit: u32) -> usize {
        if self.joins_pairs::<U>() {
            let (Ok(end) | Err(end)) = self.skip_exactly(input, position, limit);
            return end;
        }
        let input =
            if limit == UNBOUNDED { input } else { &input[..input.len().min(position.saturating_add(limit as usize))] };
        if let (Some(bytes), Stops::None | Stops::Few(_)) = (U::as_latin1(input), self.stops) {
            return self.skip_to_stop(bytes, position);
        }
        while input.get(position).is_some_and(|&unit| self.contains(unit.into())) {
            position += 1;
        }
        position
    }

    #[inline]
    fn skip_to_stop(&self, input: &[u8], position: usize) -> usize {
        let Stops::Few(stops) = self.stops else { return input.len() };
        let rest = &input[position..];
        let (head, tail) = rest.split_at(rest.len().min(SCALAR_PREFIX));
        let in_head = head.iter().position(|&byte| !self.contains(byte.into()));
        position + in_head.unwrap_or_else(|| head.len() + find_any_byte(stops, tail).unwrap_or(tail.len()))
    }
}
