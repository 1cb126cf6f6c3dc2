//! Tests on the input that need no machine state.

use crate::input::CodeUnit;
use crate::tree::Assertion;
use crate::unicode::case::Case;
use crate::unicode::utf16::char_at;
use crate::unicode::{is_line_terminator, is_word_char};

#[inline(always)]
pub(super) fn unit_at<U: CodeUnit>(input: &[U], position: usize) -> Option<u32> {
    input.get(position).map(|&unit| unit.into())
}

#[inline(always)]
pub(super) fn has_literal_at<U: CodeUnit>(input: &[U], position: usize, literal: &[u16]) -> bool {
    let found = input.get(position..position + literal.len());
    found.is_some_and(|found| found.iter().zip(literal).all(|(&unit, &expected)| unit.into() == u32::from(expected)))
}

#[inline(always)]
pub(super) fn holds<U: CodeUnit>(assertion: Assertion, input: &[U], position: usize) -> bool {
    let before = || unit_at(input, position.wrapping_sub(1));
    let after = || unit_at(input, position);
    match assertion {
        Assertion::InputStart => position == 0,
        Assertion::InputEnd => position == input.len(),
        Assertion::LineStart => before().is_none_or(is_line_terminator),
        Assertion::LineEnd => after().is_none_or(is_line_terminator),
        Assertion::WordBoundary { negated, case } => {
            let is_word = |unit: Option<u32>| unit.is_some_and(|unit| is_word_char(unit, case));
            (is_word(before()) != is_word(after())) != negated
        }
    }
}

/// Compares two texts of the same length. No case mapping changes the number of code units.
pub(super) fn equal_under<U: CodeUnit>(case: Case, left: &[U], right: &[U]) -> bool {
    if case == Case::Exact {
        return left == right;
    }
    let join_pairs = U::IS_WIDE && case == Case::Folded;
    let mut position = 0;
    while let (Some((a, next)), Some((b, _))) =
        (char_at(left, position, join_pairs), char_at(right, position, join_pairs))
    {
        if a != b && case.canonicalize(a) != case.canonicalize(b) {
            return false;
        }
        position = next;
    }
    true
}
