//! Small, conservative sets of "what may come next in the input".
//!
//! A guard never changes what matches. It lets the matcher skip a choice that is sure to fail.

use std::array;
use std::ops::{BitAnd, BitOr, Sub};

use crate::unicode::char_set::CharRange;
use crate::unicode::utf16::{FIRST_ASTRAL, FIRST_LEAD};

/// A Latin-1 code unit, a block of 1,024 other code units, or the end of the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Symbol(usize);

impl Symbol {
    const LATIN1_COUNT: usize = 256;
    const END: Symbol = Symbol(Self::LATIN1_COUNT + 64);
    pub(crate) const COUNT: usize = Self::END.0 + 1;

    #[inline(always)]
    pub(crate) fn of(unit: u32) -> Symbol {
        let unit = unit as u16 as usize;
        Symbol(if unit < Self::LATIN1_COUNT { unit } else { Self::LATIN1_COUNT + (unit >> 10) })
    }

    #[inline(always)]
    pub(crate) fn at<U: Copy + Into<u32>>(input: &[U], position: usize) -> Symbol {
        input.get(position).map_or(Symbol::END, |&unit| Symbol::of(unit.into()))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

const WORDS: usize = Symbol::COUNT.div_ceil(64);

/// One bit for each [`Symbol`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guard([u64; WORDS]);

impl Guard {
    pub(crate) const NONE: Guard = Guard([0; WORDS]);
    pub(crate) const ALL: Guard = Guard([!0, !0, !0, !0, !0, 1]);
    pub(crate) const END: Guard = Guard([0, 0, 0, 0, 0, 1]);
    pub(crate) const LATIN1: Guard = Guard([!0, !0, !0, !0, 0, 0]);

    /// The symbols with which these characters start.
    pub(crate) fn of_ranges(ranges: &[CharRange]) -> Guard {
        let mut guard = Guard::NONE;
        for &(low, high) in ranges {
            if low < FIRST_ASTRAL {
                guard.insert(Symbol::of(low), Symbol::of(high.min(FIRST_ASTRAL - 1)));
            }
            if high >= FIRST_ASTRAL {
                guard.insert(Symbol::of(FIRST_LEAD), Symbol::of(FIRST_LEAD));
            }
        }
        guard
    }

    pub(crate) fn of_unit(unit: u16) -> Guard {
        Guard::of_ranges(&[(unit.into(), unit.into())])
    }

    fn insert(&mut self, Symbol(first): Symbol, Symbol(last): Symbol) {
        for word in first / 64..=last / 64 {
            let base = word * 64;
            self.0[word] |= (!0 << first.saturating_sub(base)) & (!0 >> (base + 63).saturating_sub(last));
        }
    }

    #[inline(always)]
    pub(crate) fn contains(&self, Symbol(index): Symbol) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    pub(crate) fn overlaps(self, other: Guard) -> bool {
        self & other != Guard::NONE
    }

    pub(crate) fn symbols(self) -> impl Iterator<Item = Symbol> {
        self.0.into_iter().enumerate().flat_map(|(word, mut bits)| {
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(Symbol(word * 64 + bit))
            })
        })
    }

    /// The Latin-1 members if there are one to three, with the first repeated to fill the array.
    pub(crate) fn few_bytes(self) -> Option<[u8; 3]> {
        let mut bytes = (self & Guard::LATIN1).symbols().map(|symbol| symbol.0 as u8);
        let first = bytes.next()?;
        let few = [first, bytes.next().unwrap_or(first), bytes.next().unwrap_or(first)];
        bytes.next().is_none().then_some(few)
    }
}

impl BitOr for Guard {
    type Output = Guard;
    fn bitor(self, other: Guard) -> Guard {
        Guard(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Guard {
    type Output = Guard;
    fn bitand(self, other: Guard) -> Guard {
        Guard(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for Guard {
    type Output = Guard;
    fn sub(self, other: Guard) -> Guard {
        Guard(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
