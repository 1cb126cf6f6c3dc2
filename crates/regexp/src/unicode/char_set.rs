//! Sets of code points as sorted ranges.

use std::ops::RangeInclusive;

use super::MAX_CODE_POINT;

/// The first and the last code point of a range.
pub(crate) type CharRange = (u32, u32);

/// The ranges are sorted, and they neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CharSet {
    ranges: Vec<CharRange>,
}

impl CharSet {
    /// Takes ranges in any order.
    pub(crate) fn new(ranges: impl Into<Vec<CharRange>>) -> Self {
        let mut ranges = ranges.into();
        // The stable sort merges runs, and most inputs are a few sorted lists joined together.
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        CharSet { ranges }
    }

    pub(crate) fn ranges(&self) -> &[CharRange] {
        &self.ranges
    }

    pub(crate) fn chars(&self) -> impl Iterator<Item = u32> {
        self.ranges.iter().flat_map(|&(low, high)| low..=high)
    }

    pub(crate) fn overlaps(&self, low: u32, high: u32) -> bool {
        ranges_overlap(&self.ranges, low, high)
    }

    pub(crate) fn complement(&self) -> CharSet {
        let mut ranges = Vec::with_capacity(self.ranges.len() + 1);
        let mut next = 0;
        for &(low, high) in &self.ranges {
            if next < low {
                ranges.push((next, low - 1));
            }
            next = high + 1;
        }
        if next <= MAX_CODE_POINT {
            ranges.push((next, MAX_CODE_POINT));
        }
        CharSet { ranges }
    }

    pub(crate) fn union(&self, other: &CharSet) -> CharSet {
        CharSet::new([self.ranges(), other.ranges()].concat())
    }

    pub(crate) fn difference(&self, other: &CharSet) -> CharSet {
        self.complement().union(other).complement()
    }

    pub(crate) fn intersection(&self, other: &CharSet) -> CharSet {
        self.difference(&other.complement())
    }
}

impl FromIterator<RangeInclusive<u32>> for CharSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u32>>>(ranges: I) -> Self {
        CharSet::new(ranges.into_iter().map(RangeInclusive::into_inner).collect::<Vec<_>>())
    }
}

/// Whether any of the sorted `ranges` has a member in `low..=high`.
#[inline]
pub(crate) fn ranges_overlap(ranges: &[CharRange], low: u32, high: u32) -> bool {
    ranges.get(ranges.partition_point(|range| range.1 < low)).is_some_and(|range| range.0 <= high)
}
