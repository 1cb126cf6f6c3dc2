//! Case-insensitive equivalence. Sets are closed under it when compiled, so only back references fold while matching.

use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use super::char_set::CharSet;
use super::utf16::FIRST_ASTRAL;
use crate::Flags;

/// Simple case folding takes the long s and the Kelvin sign into ASCII, and nothing else.
pub(crate) const FOLDS_INTO_ASCII: [(u8, u32); 2] = [(b's', 0x17F), (b'k', 0x212A)];

/// How two characters are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Exact,
    /// The `i` flag alone: by upper case, as long as that is one code unit and does not enter ASCII.
    Uppercased,
    /// The `i` flag with `u` or `v`: by simple case folding.
    Folded,
}

impl Case {
    pub(crate) fn of(flags: Flags) -> Case {
        match (flags.contains(Flags::IGNORE_CASE), flags.is_unicode_aware()) {
            (false, _) => Case::Exact,
            (true, false) => Case::Uppercased,
            (true, true) => Case::Folded,
        }
    }

    pub(crate) fn canonicalize(self, code: u32) -> u32 {
        let Some(c) = char::from_u32(code) else { return code };
        match self {
            Case::Exact => code,
            Case::Folded => CaseMapper::new().simple_fold(c).into(),
            Case::Uppercased => {
                let mut upper = c.to_uppercase();
                match (upper.next(), upper.next()) {
                    (Some(upper), None) if code < FIRST_ASTRAL && (c.is_ascii() || !upper.is_ascii()) => upper.into(),
                    _ => code,
                }
            }
        }
    }

    /// Adds every character that compares equal to a member.
    pub(crate) fn close(self, set: CharSet) -> CharSet {
        static UPPERCASED: LazyLock<Equivalences> = LazyLock::new(|| Equivalences::new(Case::Uppercased));
        static FOLDED: LazyLock<Equivalences> = LazyLock::new(|| Equivalences::new(Case::Folded));
        match self {
            Case::Exact => set,
            _ if set.ranges().last().is_none_or(|range| range.1 < 0x80) => self.close_ascii(&set),
            Case::Uppercased => UPPERCASED.close(&set),
            Case::Folded => FOLDED.close(&set),
        }
    }

    /// Spares most programs from ever building the tables.
    fn close_ascii(self, set: &CharSet) -> CharSet {
        const CASE_BIT: u32 = 0x20;
        let mut ranges = set.ranges().to_vec();
        for &(low, high) in set.ranges() {
            for (first, last) in [(b'A', b'Z'), (b'a', b'z')] {
                let (low, high) = (low.max(first.into()), high.min(last.into()));
                if low > high {
                    continue;
                }
                ranges.push((low ^ CASE_BIT, high ^ CASE_BIT));
                for (letter, partner) in FOLDS_INTO_ASCII {
                    if self == Case::Folded && (low | CASE_BIT..=high | CASE_BIT).contains(&letter.into()) {
                        ranges.push((partner, partner));
                    }
                }
            }
        }
        CharSet::new(ranges)
    }
}

/// Every ordered pair of distinct characters that compare equal, sorted.
struct Equivalences(Vec<(u32, u32)>);

impl Equivalences {
    fn new(case: Case) -> Self {
        let candidates = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
        let mut by_canonical: Vec<(u32, u32)> = candidates.map(|code| (case.canonicalize(code), code)).collect();
        by_canonical.sort();
        let mut pairs = Vec::new();
        for class in by_canonical.chunk_by(|a, b| a.0 == b.0) {
            for &(_, code) in class {
                pairs.extend(class.iter().filter(|other| other.1 != code).map(|other| (code, other.1)));
            }
        }
        pairs.sort();
        Equivalences(pairs)
    }

    fn close(&self, set: &CharSet) -> CharSet {
        let mut ranges = set.ranges().to_vec();
        for &(low, high) in set.ranges() {
            let from_low = &self.0[self.0.partition_point(|pair| pair.0 < low)..];
            let partners = from_low.iter().take_while(|pair| pair.0 <= high).map(|pair| pair.1);
            ranges.extend(partners.filter(|partner| !(low..=high).contains(partner)).map(|partner| (partner, partner)));
        }
        CharSet::new(ranges)
    }
}
