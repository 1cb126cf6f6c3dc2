//! Surrogate pairs. A lone surrogate counts as a code point of its own.

pub(crate) const FIRST_LEAD: u32 = 0xD800;
pub(crate) const FIRST_TRAIL: u32 = 0xDC00;
pub(crate) const LAST_TRAIL: u32 = 0xDFFF;
pub(crate) const FIRST_ASTRAL: u32 = 0x1_0000;

#[inline]
pub(crate) fn join(lead: u32, trail: u32) -> Option<u32> {
    let is_pair = (FIRST_LEAD..FIRST_TRAIL).contains(&lead) && (FIRST_TRAIL..=LAST_TRAIL).contains(&trail);
    is_pair.then(|| FIRST_ASTRAL + ((lead - FIRST_LEAD) << 10) + (trail - FIRST_TRAIL))
}

pub(crate) fn encode(code: u32) -> impl Iterator<Item = u16> {
    let (first, second) = match code.checked_sub(FIRST_ASTRAL) {
        Some(offset) => (FIRST_LEAD + (offset >> 10), Some(FIRST_TRAIL + (offset & 0x3FF))),
        None => (code, None),
    };
    std::iter::once(first).chain(second).map(|unit| unit as u16)
}

/// The character that starts at `position`, and the position after it.
#[inline(always)]
pub(crate) fn char_at<U: Copy + Into<u32>>(text: &[U], position: usize, join_pairs: bool) -> Option<(u32, usize)> {
    let first = (*text.get(position)?).into();
    if join_pairs
        && first >= FIRST_LEAD
        && let Some(code) = text.get(position + 1).and_then(|&second| join(first, second.into()))
    {
        return Some((code, position + 2));
    }
    Some((first, position + 1))
}

/// The character that ends at `position`, and the position where it starts.
#[inline(always)]
pub(crate) fn char_before<U: Copy + Into<u32>>(text: &[U], position: usize, join_pairs: bool) -> Option<(u32, usize)> {
    let last = (*text.get(position.wrapping_sub(1))?).into();
    if join_pairs
        && last >= FIRST_TRAIL
        && let Some(code) = text.get(position.wrapping_sub(2)).and_then(|&first| join(first.into(), last))
    {
        return Some((code, position - 2));
    }
    Some((last, position - 1))
}

/// Whether `position` lies between the two halves of a pair.
#[inline(always)]
pub(crate) fn splits_pair<U: Copy + Into<u32>>(text: &[U], position: usize) -> bool {
    char_before(text, position + 1, true).is_some_and(|(code, _)| code >= FIRST_ASTRAL)
}
