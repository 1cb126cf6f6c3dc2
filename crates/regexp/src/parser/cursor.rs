//! A position in the pattern text. Copying it is how the parser backs up.

use crate::unicode::utf16;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a [u16],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a [u16]) -> Self {
        Cursor { text, position: 0 }
    }

    pub(super) fn rewound(self) -> Self {
        Cursor::new(self.text)
    }

    pub(super) fn at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    /// Reads a code point if `join_pairs` is set, and a code unit otherwise.
    pub(super) fn next_char(&mut self, join_pairs: bool) -> Option<u32> {
        let (code, next) = utf16::char_at(self.text, self.position, join_pairs)?;
        self.position = next;
        Some(code)
    }

    pub(super) fn peek_ascii(&self) -> Option<u8> {
        self.text.get(self.position).and_then(|&unit| u8::try_from(unit).ok()).filter(u8::is_ascii)
    }

    pub(super) fn eat_if(&mut self, accepts: impl FnOnce(&u8) -> bool) -> Option<u8> {
        self.peek_ascii().filter(accepts).inspect(|_| self.position += 1)
    }

    pub(super) fn next_ascii(&mut self) -> Option<u8> {
        self.eat_if(|_| true)
    }

    pub(super) fn eat_one_of(&mut self, choices: &[u8]) -> Option<u8> {
        self.eat_if(|byte| choices.contains(byte))
    }

    pub(super) fn eat(&mut self, expected: &str) -> bool {
        self.attempt(|cursor| expected.bytes().all(|byte| cursor.next_ascii() == Some(byte)).then_some(())).is_some()
    }

    pub(super) fn looking_at(mut self, expected: &str) -> bool {
        self.eat(expected)
    }

    /// Runs `read`, and consumes nothing if it fails.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        read(&mut trial).inspect(|_| *self = trial)
    }

    pub(super) fn digit(&mut self, radix: u32) -> Option<u32> {
        char::from(self.peek_ascii()?).to_digit(radix).inspect(|_| self.position += 1)
    }

    /// Reads one or more digits. The value saturates.
    pub(super) fn number(&mut self, radix: u32) -> Option<u64> {
        let mut value = u64::from(self.digit(radix)?);
        while let Some(digit) = self.digit(radix) {
            value = value.saturating_mul(radix.into()).saturating_add(digit.into());
        }
        Some(value)
    }

    pub(super) fn hex_digits(&mut self, count: usize) -> Option<u32> {
        self.attempt(|cursor| (0..count).try_fold(0, |value, _| Some(value * 16 + cursor.digit(16)?)))
    }
}
