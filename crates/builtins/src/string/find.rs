//! Finding one text in another, in linear time.

use memchr::memmem;
use smallvec::SmallVec;
use tackjs_runtime::StrView;

/// `memmem` is slow to set up, so this many places that start right are compared first.
const DIRECT_TRIES: usize = 6;

/// The first position of `needle` at or after `start`.
#[inline]
pub(super) fn find(haystack: StrView<'_>, needle: StrView<'_>, start: usize) -> Option<usize> {
    if start + needle.len() > haystack.len() {
        return None;
    }
    let offset = match haystack.slice(start..haystack.len()) {
        _ if needle.is_empty() => Some(0),
        StrView::Latin1(bytes) => with_bytes(needle, |needle| find_bytes(bytes, needle)),
        StrView::Utf16(units) => {
            let first = find_unit(units, needle.at(0))?;
            end_of_first(units[first..].iter().copied(), needle.units()).map(|end| first + end - needle.len())
        }
    };
    Some(start + offset?)
}

/// The last position of `needle` at or before `start`.
pub(super) fn find_last(haystack: StrView<'_>, needle: StrView<'_>, start: usize) -> Option<usize> {
    if needle.len() > haystack.len() {
        return None;
    }
    match haystack.slice(0..(start + needle.len()).min(haystack.len())) {
        before if needle.is_empty() => Some(before.len()),
        StrView::Latin1(bytes) => with_bytes(needle, |needle| match *needle {
            [byte] => memchr::memrchr(byte, bytes),
            _ => memmem::rfind(bytes, needle),
        }),
        StrView::Utf16(units) => {
            end_of_first(units.iter().rev().copied(), needle.units().rev()).map(|end| units.len() - end)
        }
    }
}

/// Searches with the needle as Latin-1. One that does not fit cannot be found.
#[inline]
fn with_bytes(needle: StrView<'_>, search: impl FnOnce(&[u8]) -> Option<usize>) -> Option<usize> {
    match needle {
        StrView::Latin1(bytes) => search(bytes),
        StrView::Utf16(units) => {
            search(&units.iter().map(|&unit| u8::try_from(unit).ok()).collect::<Option<SmallVec<[u8; 32]>>>()?)
        }
    }
}

#[inline]
fn find_bytes(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let mut position = 0;
    for _ in 0..DIRECT_TRIES {
        position += memchr::memchr(needle[0], &haystack[position..])?;
        if needle.len() == 1 || haystack[position..].starts_with(needle) {
            return Some(position);
        }
        position += 1;
    }
    Some(position + memmem::find(&haystack[position..], needle)?)
}

fn find_unit(haystack: &[u16], unit: u16) -> Option<usize> {
    // A test of a whole block has no early exit, so it compiles to vector instructions.
    let lacks_unit = |block: &&[u16; 16]| !block.iter().fold(false, |found, &other| found | (other == unit));
    let skipped = haystack.as_chunks().0.iter().take_while(lacks_unit).count() * 16;
    Some(skipped + haystack[skipped..].iter().position(|&other| other == unit)?)
}

/// Where the first occurrence of a needle that is not empty ends, by the Knuth-Morris-Pratt algorithm.
fn end_of_first(mut haystack: impl Iterator<Item = u16>, needle: impl Iterator<Item = u16>) -> Option<usize> {
    let needle: SmallVec<[u16; 32]> = needle.collect();
    // For each prefix of the needle, the length of the longest shorter prefix that also ends it.
    let mut borders: SmallVec<[u32; 32]> = SmallVec::from_slice(&[0]);
    let extend = |borders: &[u32], mut matched: usize, unit: u16| {
        while matched > 0 && needle[matched] != unit {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(needle[matched] == unit)
    };
    for index in 1..needle.len() {
        borders.push(extend(&borders, borders[index - 1] as usize, needle[index]) as u32);
    }
    let (borders, len, mut matched) = (borders.as_slice(), needle.len(), 0);
    let last = haystack.position(|unit| {
        matched = extend(borders, matched, unit);
        matched == len
    });
    Some(last? + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every text of up to `max_len` letters from two.
    fn texts(max_len: u32) -> impl Iterator<Item = (Vec<u8>, Vec<u16>)> {
        (1..2u32 << max_len)
            .map(|bits| (0..bits.ilog2()).map(|at| (bits >> at & 1) as u8).map(|b| (b, u16::from(b))).unzip())
    }

    #[test]
    fn agrees_with_a_plain_search_at_every_width() {
        for (bytes, units) in texts(9) {
            for (needle_bytes, needle_units) in texts(4) {
                let start = bytes.len() / 4;
                let occurs = |&at: &usize| bytes[at..].starts_with(&needle_bytes);
                let expected = ((start..=bytes.len()).find(occurs), (0..=start * 3).rfind(occurs));
                for haystack in [StrView::Latin1(&bytes), StrView::Utf16(&units)] {
                    for needle in [StrView::Latin1(&needle_bytes), StrView::Utf16(&needle_units)] {
                        assert_eq!((find(haystack, needle, start), find_last(haystack, needle, start * 3)), expected);
                    }
                }
            }
        }
    }
}
