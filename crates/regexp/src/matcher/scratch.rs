//! The memory that a match works in.

use crate::MatchError;
use crate::program::{Register, Target};

/// How many bytes the backtrack stack may take unless [`Scratch::with_stack_limit`] says otherwise.
pub const DEFAULT_STACK_LIMIT: usize = 256 << 20;

/// How many entries the stack starts with, and the most it keeps after a match.
const INITIAL_ENTRIES: usize = 64;
const RETAINED_ENTRIES: usize = 1 << 16;

/// How many steps pass between two polls. A step is a backtrack, a loop iteration or a character of a run.
pub(super) const POLL_INTERVAL: isize = 8192;

/// What to do when the current path fails.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    /// Continue at `target`.
    Choice { target: Target, position: u32 },
    /// Put a register back and keep backtracking.
    Undo { register: Register, value: u32 },
    /// End the greedy run at `run` before `position`, but not before `floor`.
    Shorten { run: Target, position: u32, floor: u32 },
    /// End the lazy run at `run` after `position`, at most `remaining` characters further.
    Lengthen { run: Target, position: u32, remaining: u32 },
}

#[derive(Debug)]
pub(super) struct Stack {
    pub(super) entries: Vec<Entry>,
    max_entries: usize,
}

impl Stack {
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry) -> Result<(), MatchError> {
        if self.entries.len() == self.entries.capacity() {
            return self.grow_and_push(entry);
        }
        self.entries.push(entry);
        Ok(())
    }

    #[cold]
    fn grow_and_push(&mut self, entry: Entry) -> Result<(), MatchError> {
        let length = self.entries.len();
        let additional = length.max(INITIAL_ENTRIES).min(self.max_entries.saturating_sub(length));
        if additional == 0 || self.entries.try_reserve_exact(additional).is_err() {
            return Err(MatchError::StackOverflow);
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Drops the choices above `height` and keeps the undo entries.
    #[inline]
    pub(super) fn commit(&mut self, height: usize) {
        let mut kept = height;
        for index in height..self.entries.len() {
            if let undo @ Entry::Undo { .. } = self.entries[index] {
                self.entries[kept] = undo;
                kept += 1;
            }
        }
        self.entries.truncate(kept);
    }

    /// Gives back the memory of an unusually deep match.
    #[inline]
    pub(super) fn trim(&mut self) {
        if self.entries.capacity() > RETAINED_ENTRIES {
            self.entries = Vec::new();
        }
    }
}

/// Reusable working memory. Once it has grown to fit, matching allocates nothing. Any pattern can use any scratch.
#[derive(Debug)]
pub struct Scratch {
    pub(super) stack: Stack,
    pub(super) registers: Vec<u32>,
    /// The steps left until the next poll. They carry over, so a loop of short matches polls too.
    pub(super) fuel: isize,
}

impl Scratch {
    /// Allocates nothing until it is used.
    pub fn new() -> Scratch {
        Scratch::with_stack_limit(DEFAULT_STACK_LIMIT)
    }

    /// A match that needs a backtrack stack of more than `bytes` ends with [`MatchError::StackOverflow`].
    pub fn with_stack_limit(bytes: usize) -> Scratch {
        // A lookaround keeps the stack height in a register.
        let max_entries = (bytes / size_of::<Entry>()).min(u32::MAX as usize);
        Scratch { stack: Stack { entries: Vec::new(), max_entries }, registers: Vec::new(), fuel: POLL_INTERVAL }
    }
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch::new()
    }
}
