//! Optimized programs agree with plain ones on random patterns and inputs.

use super::{compile, exec, narrow, wide};
use crate::Tuning;

const ATOMS: &[&str] = &[
    "a",
    "a",
    "b",
    "b",
    "ab",
    "A",
    "k",
    " ",
    r"\n",
    "é",
    "😀",
    r"\ud83d",
    ".",
    ".",
    r"\w",
    r"\W",
    r"\s",
    "[ab]",
    "[^a]",
    "[^b😀]",
    r"[\q{ab|abb|b|}]",
    r"\1",
    r"\2",
];
const ASSERTIONS: &[&str] = &["^", "$", r"\b", r"\B"];
const GROUPS: &[&str] = &["(", "(", "(?:", "(?:", "(?:", "(?i:", "(?m-i:"];
const LOOKAROUNDS: &[&str] = &["(?=", "(?!", "(?<=", "(?<!"];
const QUANTIFIERS: &[&str] = &["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?", "{2,}", "{0}"];
const FLAGS: &[&str] = &["", "", "i", "m", "s", "u", "y", "iu", "v", "imv"];
const LATIN1_TEXT: &str = "aaaabbbAk \né";
const WIDE_TEXT: &str = "aaabb \n😀\u{212A}\u{2028}";

/// A xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn disjunction(&mut self, depth: usize) -> String {
        let count = self.pick(&[1, 1, 1, 2, 2, 5]);
        let alternatives =
            (0..count).map(|_| (0..self.pick(&[0, 1, 1, 1, 2, 2, 3, 4])).map(|_| self.term(depth)).collect());
        alternatives.collect::<Vec<String>>().join("|")
    }

    fn term(&mut self, depth: usize) -> String {
        let atom = match self.below(10) {
            0 => return self.pick(ASSERTIONS).to_owned(),
            1 if depth > 0 => return format!("{}{})", self.pick(LOOKAROUNDS), self.disjunction(depth - 1)),
            2..=4 if depth > 0 => format!("{}{})", self.pick(GROUPS), self.disjunction(depth - 1)),
            _ => self.pick(ATOMS).to_owned(),
        };
        if self.below(2) == 0 { atom } else { atom + self.pick(QUANTIFIERS) }
    }

    /// Picks code units, so lone surrogates occur. Some inputs are long enough for the vector searches.
    fn input(&mut self) -> Vec<u16> {
        let alphabet = wide(self.pick(&[LATIN1_TEXT, WIDE_TEXT]));
        let limit = self.pick(&[6, 12, 60]);
        (0..self.below(limit)).map(|_| self.pick(&alphabet)).collect()
    }
}

#[test]
fn optimized_programs_agree_with_plain_ones() {
    let mut random = Random(0x5EED_1234_ABCD_0001);
    let (mut matches, mut misses) = (0, 0);
    for _ in 0..4000 {
        let (pattern, flags) = (random.disjunction(2), random.pick(FLAGS));
        let Ok(plain) = compile(&pattern, flags, Tuning::Plain) else { continue };
        let optimized = compile(&pattern, flags, Tuning::Optimized).unwrap();
        for _ in 0..8 {
            let (input, start) = (random.input(), random.pick(&[0, 0, 1, 3]));
            // Some random patterns take exponential time.
            let Ok(expected) = exec(&plain, &input, start, 4) else { continue };
            *if expected.is_some() { &mut matches } else { &mut misses } += 1;
            let expected = Ok(expected);
            assert_eq!(exec(&optimized, &input, start, 1000), expected, "/{pattern}/{flags} on {input:x?} at {start}");
            if let Some(bytes) = narrow(&input) {
                assert_eq!(
                    exec(&optimized, &bytes, start, 1000),
                    expected,
                    "/{pattern}/{flags} on {bytes:x?} at {start}"
                );
            }
        }
    }
    assert!(matches > 5000 && misses > 5000, "{matches} matches and {misses} misses");
}
