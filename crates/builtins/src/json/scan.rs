//! What the parser and the serializer need to know about code units of either width.

use tackjs_runtime::StrView;

pub(super) trait Unit: Copy + Into<u16> {
    fn view(units: &[Self]) -> StrView<'_>;

    /// The unit if it is Latin-1; otherwise a byte that means nothing in JSON's syntax.
    fn byte(self) -> u8;

    /// How many units come before the first quote, backslash or control character.
    fn plain_len(units: &[Self]) -> usize;
}

#[inline(always)]
pub(super) fn is_special(byte: u8) -> bool {
    byte < 0x20 || byte == b'"' || byte == b'\\'
}

impl Unit for u8 {
    #[inline(always)]
    fn view(units: &[u8]) -> StrView<'_> {
        StrView::Latin1(units)
    }

    #[inline(always)]
    fn byte(self) -> u8 {
        self
    }

    #[inline(always)]
    fn plain_len(units: &[u8]) -> usize {
        const fn each(byte: u8) -> u64 {
            u64::from_le_bytes([byte; 8])
        }
        let (words, tail) = units.as_chunks::<8>();
        for (index, &word) in words.iter().enumerate() {
            let word = u64::from_le_bytes(word);
            // Each subtraction borrows first at a byte that is below its limit, and sets that byte's top bit.
            let borrows = word.wrapping_sub(each(0x20))
                | (word ^ each(b'"')).wrapping_sub(each(1))
                | (word ^ each(b'\\')).wrapping_sub(each(1));
            let found = borrows & !word & each(0x80);
            if found != 0 {
                return index * 8 + found.trailing_zeros() as usize / 8;
            }
        }
        words.len() * 8 + tail.iter().take_while(|&&byte| !is_special(byte)).count()
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn view(units: &[u16]) -> StrView<'_> {
        StrView::Utf16(units)
    }

    #[inline(always)]
    fn byte(self) -> u8 {
        self.min(0xff) as u8
    }

    #[inline(always)]
    fn plain_len(units: &[u16]) -> usize {
        units.iter().take_while(|unit| !is_special(unit.byte())).count()
    }
}
