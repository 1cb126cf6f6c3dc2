//! The flags that follow a pattern.

use std::fmt::{self, Write};

bitflags::bitflags! {
    /// A combination of `dgimsuvy`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// `d`
        const HAS_INDICES = 1;
        /// `g`
        const GLOBAL = 1 << 1;
        /// `i`
        const IGNORE_CASE = 1 << 2;
        /// `m`
        const MULTILINE = 1 << 3;
        /// `s`
        const DOT_ALL = 1 << 4;
        /// `u`
        const UNICODE = 1 << 5;
        /// `v`
        const UNICODE_SETS = 1 << 6;
        /// `y`
        const STICKY = 1 << 7;
    }
}

/// The letter of each flag, in the order of the bits.
const LETTERS: &str = "dgimsuvy";

impl Flags {
    /// Returns `None` for an unknown or repeated letter, and for `u` together with `v`.
    pub fn parse(text: &str) -> Option<Flags> {
        let mut flags = Flags::empty();
        for letter in text.chars() {
            flags |= Flags::from_letter(letter).filter(|&flag| !flags.contains(flag))?;
        }
        (!flags.contains(Flags::UNICODE | Flags::UNICODE_SETS)).then_some(flags)
    }

    pub(crate) fn from_letter(letter: char) -> Option<Flags> {
        LETTERS.find(letter).map(|bit| Flags::from_bits_retain(1 << bit))
    }

    /// Whether pattern and input are read as code points, which both `u` and `v` ask for.
    #[inline]
    pub fn is_unicode_aware(self) -> bool {
        self.intersects(Flags::UNICODE | Flags::UNICODE_SETS)
    }
}

/// Prints the letters in the order of `RegExp.prototype.flags`.
impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut present = LETTERS.chars().enumerate().filter(|(bit, _)| self.bits() >> bit & 1 != 0);
        present.try_for_each(|(_, letter)| f.write_char(letter))
    }
}
