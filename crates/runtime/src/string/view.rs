//! Borrowed characters of either width.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;
use tackjs_syntax::Text;

/// The code units of a string. UTF-16 ones may all be below 256.
#[derive(Clone, Copy, Debug)]
pub enum StrView<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl<'a> StrView<'a> {
    /// Passes `text` as code units, without a copy if it is ASCII.
    #[inline]
    pub fn with_str<T>(text: &str, then: impl FnOnce(StrView<'_>) -> T) -> T {
        if text.is_ascii() {
            then(StrView::Latin1(text.as_bytes()))
        } else {
            then(StrView::Utf16(&text.encode_utf16().collect::<Vec<_>>()))
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            StrView::Latin1(bytes) => bytes.len(),
            StrView::Utf16(units) => units.len(),
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The code unit at an index that is in range.
    #[inline(always)]
    pub fn at(self, index: usize) -> u16 {
        match self {
            StrView::Latin1(bytes) => u16::from(bytes[index]),
            StrView::Utf16(units) => units[index],
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The code point that starts at an index in range, and its length in code units. A lone surrogate is itself.
    #[inline]
    pub fn code_point_at(self, index: usize) -> (u32, usize) {
        match (self.at(index), self.get(index + 1)) {
            (high @ 0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => {
                (0x10000 + (u32::from(high - 0xd800) << 10) + u32::from(low - 0xdc00), 2)
            }
            (unit, _) => (u32::from(unit), 1),
        }
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> StrView<'a> {
        match self {
            StrView::Latin1(bytes) => StrView::Latin1(&bytes[range]),
            StrView::Utf16(units) => StrView::Utf16(&units[range]),
        }
    }

    #[inline]
    pub fn units(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            StrView::Latin1(_) => true,
            StrView::Utf16(units) => units.iter().all(|&unit| unit < 256),
        }
    }

    /// Without white space and line terminators at the start.
    pub fn trim_start(self) -> StrView<'a> {
        self.slice(self.units().take_while(|&unit| is_white_space(unit)).count()..self.len())
    }

    /// Without white space and line terminators at the end.
    pub fn trim_end(self) -> StrView<'a> {
        self.slice(0..self.len() - self.units().rev().take_while(|&unit| is_white_space(unit)).count())
    }

    /// The array index that this text is the canonical spelling of.
    #[inline]
    pub fn as_array_index(self) -> Option<u32> {
        let first = self.get(0).filter(|unit| (0x30..0x3a).contains(unit))?;
        if self.len() > 10 || (first == 0x30 && self.len() > 1) {
            return None;
        }
        let digit = |unit: u16| Some(u64::from(unit.wrapping_sub(0x30))).filter(|&digit| digit < 10);
        let number = self.units().try_fold(0, |number, unit| Some(number * 10 + digit(unit)?))?;
        u32::try_from(number).ok().filter(|&index| index != u32::MAX)
    }

    /// A hash that does not depend on the width, and is never zero.
    pub(super) fn hash(self) -> u32 {
        let mut hasher = FxHasher::default();
        match self {
            StrView::Latin1(bytes) => hasher.write(bytes),
            StrView::Utf16(units) if self.fits_latin1() => {
                hasher.write(&units.iter().map(|&unit| unit as u8).collect::<smallvec::SmallVec<[u8; 64]>>());
            }
            StrView::Utf16(units) => std::hash::Hash::hash_slice(units, &mut hasher),
        }
        (hasher.finish() as u32).max(1)
    }

    #[inline(always)]
    pub(super) fn as_ptr(self) -> *const u8 {
        match self {
            StrView::Latin1(bytes) => bytes.as_ptr(),
            StrView::Utf16(units) => units.as_ptr().cast(),
        }
    }

    /// Writes the characters at the given width.
    ///
    /// # Safety
    /// `target` is aligned, has room for them, and does not overlap them.
    #[inline(always)]
    pub(super) unsafe fn write_to(self, target: *mut u8, wide: bool) {
        // SAFETY: the caller's promise.
        unsafe {
            match (self, wide) {
                (StrView::Latin1(bytes), true) => {
                    bytes.iter().enumerate().for_each(|(i, &byte)| target.cast::<u16>().add(i).write(byte.into()));
                }
                (StrView::Utf16(units), false) => {
                    units.iter().enumerate().for_each(|(i, &unit)| target.add(i).write(unit as u8));
                }
                _ => target.copy_from_nonoverlapping(self.as_ptr(), self.len() << u8::from(wide)),
            }
        }
    }
}

fn is_white_space(unit: u16) -> bool {
    matches!(unit, 9..=13 | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff)
}

impl<'a> From<&'a Text> for StrView<'a> {
    fn from(text: &'a Text) -> Self {
        match text {
            Text::Latin1(bytes) => StrView::Latin1(bytes),
            Text::Utf16(units) => StrView::Utf16(units),
        }
    }
}

impl PartialEq for StrView<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (StrView::Latin1(a), StrView::Latin1(b)) => a == b,
            (StrView::Utf16(a), StrView::Utf16(b)) => a == b,
            (a, b) => a.len() == b.len() && a.units().eq(b.units()),
        }
    }
}

impl Eq for StrView<'_> {}

impl PartialEq<&str> for StrView<'_> {
    fn eq(&self, text: &&str) -> bool {
        self.units().eq(text.encode_utf16())
    }
}

impl Ord for StrView<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (StrView::Latin1(a), StrView::Latin1(b)) => a.cmp(b),
            (a, b) => a.units().cmp(b.units()),
        }
    }
}

impl PartialOrd for StrView<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes U+FFFD for each lone surrogate.
impl fmt::Display for StrView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let StrView::Latin1(bytes) = self
            && bytes.is_ascii()
        {
            return f.write_str(&String::from_utf8_lossy(bytes));
        }
        char::decode_utf16(self.units()).try_for_each(|c| f.write_char(c.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
