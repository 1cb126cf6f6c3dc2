//! Code points, sets of them, and the Unicode data that patterns can name.

pub(crate) mod case;
pub(crate) mod char_set;
pub(crate) mod emoji;
pub(crate) mod property;
pub(crate) mod utf16;

use case::Case;
use char_set::CharRange;

pub(crate) const MAX_CODE_POINT: u32 = 0x10_FFFF;

pub(crate) const LINE_TERMINATORS: [CharRange; 3] = [(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];

pub(crate) const DIGITS: [CharRange; 1] = [(0x30, 0x39)];

pub(crate) const WORD_CHARS: [CharRange; 4] = [(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];

/// White space and line terminators.
pub(crate) const SPACES: [CharRange; 10] = [
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

#[inline]
pub(crate) fn is_line_terminator(code: u32) -> bool {
    LINE_TERMINATORS.iter().any(|&(low, high)| (low..=high).contains(&code))
}

/// Whether `\w` accepts `code`.
#[inline]
pub(crate) fn is_word_char(code: u32, case: Case) -> bool {
    const ASCII_WORD: [bool; 128] = {
        let mut table = [false; 128];
        let mut byte = 0_u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    match ASCII_WORD.get(code as usize) {
        Some(&is_word) => is_word,
        None => case == Case::Folded && case::FOLDS_INTO_ASCII.iter().any(|&(_, partner)| partner == code),
    }
}
