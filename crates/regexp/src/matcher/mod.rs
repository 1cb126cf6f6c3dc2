//! Runs a program: picks start positions, and makes an attempt at each.

mod attempt;
mod scratch;
mod text;

pub use scratch::{DEFAULT_STACK_LIMIT, Scratch};

use crate::MatchError;
use crate::ast::UNBOUNDED;
use crate::input::CodeUnit;
use crate::program::{Anchor, Program};
use crate::unicode::utf16::splits_pair;
use attempt::Machine;

/// The value of both capture slots of a group that took no part in the match.
pub const UNSET: u32 = u32::MAX;

/// Called every few thousand steps of a match. Returning `true` interrupts it.
pub type Poll<'a> = &'a mut dyn FnMut() -> bool;

/// On success the capture slots are the first registers of `scratch`, and `captures` has a copy.
#[inline]
pub(crate) fn run<U: CodeUnit>(
    program: &Program,
    input: &[U],
    start: usize,
    sticky: bool,
    captures: &mut [u32],
    scratch: &mut Scratch,
    poll: Poll<'_>,
) -> Result<bool, MatchError> {
    if input.len() >= UNSET as usize {
        return Err(MatchError::InputTooLong);
    }
    if start > input.len() {
        return Ok(false);
    }
    // An index inside a pair names the code point that the pair encodes.
    let start = start - usize::from(is_inside_character(program, input, start));
    let tries_once = sticky || program.start.anchor == Anchor::Input;
    let candidate = if tries_once {
        program.start.allows(input, start).then_some(start)
    } else {
        program.start.next_candidate(input, start)
    };
    let Some(candidate) = candidate else { return Ok(false) };

    let outcome = search(program, input, candidate, tries_once, scratch, poll);
    scratch.stack.trim();
    if outcome == Ok(true) {
        captures.copy_from_slice(&scratch.registers[..captures.len()]);
    }
    outcome
}

#[inline(always)]
fn is_inside_character<U: CodeUnit>(program: &Program, input: &[U], position: usize) -> bool {
    U::IS_WIDE && program.unicode && splits_pair(input, position)
}

#[inline(never)]
fn search<U: CodeUnit>(
    program: &Program,
    input: &[U],
    mut start: usize,
    tries_once: bool,
    scratch: &mut Scratch,
    poll: Poll<'_>,
) -> Result<bool, MatchError> {
    // A failed attempt undoes its own changes, so the registers are cleared only once.
    let Scratch { stack, registers, fuel } = scratch;
    registers.clear();
    registers.resize(program.register_count, UNSET);
    stack.entries.clear();
    let mut machine = Machine { program, input, registers, stack, fuel, poll };
    loop {
        let mut tried_up_to = start;
        if !is_inside_character(program, input, start) {
            if let Some(end) = machine.attempt(start)? {
                machine.registers[..2].copy_from_slice(&[start as u32, end as u32]);
                return Ok(true);
            }
            if let Some(class) = program.start.leading_run.filter(|_| !tries_once) {
                tried_up_to = program.class(class).skip_up_to(input, start, UNBOUNDED);
            }
        }
        let next = if tries_once { None } else { program.start.next_candidate(input, tried_up_to + 1) };
        let Some(next) = next else { return Ok(false) };
        machine.spend(next - start)?;
        start = next;
    }
}
