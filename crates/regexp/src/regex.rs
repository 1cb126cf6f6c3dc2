//! A compiled pattern.

use crate::ast::NamedGroup;
use crate::input::CodeUnit;
use crate::matcher::{self, Poll, Scratch};
use crate::program::{self, Program};
use crate::{Flags, MatchError, SyntaxError, Tuning, parser, tree};

/// A compiled pattern. It is immutable, and threads can share it.
#[derive(Debug)]
pub struct Regex {
    program: Program,
    flags: Flags,
    capture_count: usize,
    names: Box<[NamedGroup]>,
}

impl Regex {
    /// Fails wherever [`validate`](crate::validate) does, and with [`SyntaxError::TooLarge`] if the pattern expands
    /// to more than about 128 MiB.
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Regex, SyntaxError> {
        Regex::with_tuning(pattern, flags, Tuning::Optimized)
    }

    pub(crate) fn with_tuning(pattern: &[u16], flags: Flags, tuning: Tuning) -> Result<Regex, SyntaxError> {
        let pattern = parser::parse(pattern, flags)?;
        let root = tree::lower(&pattern, flags, tuning)?;
        let program = program::generate(&pattern, &root, flags.is_unicode_aware(), tuning);
        Ok(Regex {
            program,
            flags,
            capture_count: pattern.capture_count as usize,
            names: pattern.names.in_order.into(),
        })
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of groups, counting the whole match as group 0. Each group has two capture slots.
    #[inline]
    pub fn capture_count(&self) -> usize {
        self.capture_count
    }

    /// The distinct group names in order of first appearance.
    #[inline]
    pub fn named_groups(&self) -> &[NamedGroup] {
        &self.names
    }

    /// About how many bytes this value owns on the heap.
    pub fn heap_size(&self) -> usize {
        let name_size =
            |named: &NamedGroup| size_of_val(named) + size_of_val(&*named.name) + size_of_val(&*named.groups);
        self.program.heap_size() + self.names.iter().map(name_size).sum::<usize>()
    }

    /// Looks for the first match at or after `start`, whatever the `g` and `y` flags say.
    ///
    /// On success, slots `2n` and `2n + 1` of `captures` get the start and end of group `n` in code units, or
    /// [`UNSET`](crate::UNSET). A short buffer gets the slots that fit. Without a match it is left alone.
    ///
    /// With `u` or `v`, a `start` inside a surrogate pair means the start of that pair.
    #[inline]
    pub fn search<U: CodeUnit>(
        &self,
        input: &[U],
        start: usize,
        captures: &mut [u32],
        scratch: &mut Scratch,
        poll: Poll<'_>,
    ) -> Result<bool, MatchError> {
        matcher::run(&self.program, input, start, false, self.slots_of(captures), scratch, poll)
    }

    /// Like [`search`](Regex::search), but sticky: the match must begin at `start`.
    #[inline]
    pub fn match_at<U: CodeUnit>(
        &self,
        input: &[U],
        start: usize,
        captures: &mut [u32],
        scratch: &mut Scratch,
        poll: Poll<'_>,
    ) -> Result<bool, MatchError> {
        matcher::run(&self.program, input, start, true, self.slots_of(captures), scratch, poll)
    }

    #[inline]
    fn slots_of<'a>(&self, captures: &'a mut [u32]) -> &'a mut [u32] {
        let count = captures.len().min(self.capture_count * 2);
        &mut captures[..count]
    }
}
