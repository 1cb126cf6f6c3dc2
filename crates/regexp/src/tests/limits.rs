//! Large patterns and long matches end in a result or an error, never in a crash or a hang.

use super::{compile, exec, regex};
use crate::{MAX_CAPTURES, MAX_NESTING, MatchError, Scratch, SyntaxError, Tuning};

fn error_of(pattern: &str, flags: &str) -> Option<SyntaxError> {
    compile(pattern, flags, Tuning::Optimized).err()
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let check = || {
        for (open, close) in [("(x|y?", ")+"), ("(?:x|^", "){1,2}?"), ("(?<!x|y", ")"), ("[b", "]")] {
            let nested = |depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
            assert!(matches!(exec(&regex(&nested(MAX_NESTING), "v"), b"a", 0, 1000), Ok(Some(_))), "{open}");
            assert_eq!(error_of(&nested(MAX_NESTING + 2), "v"), Some(SyntaxError::TooDeeplyNested));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn long_alternations_and_sequences_do_not_recurse() {
    let words: Vec<String> = (0..20_000).map(|number| format!("w{number};")).collect();
    assert_eq!(exec(&regex(&words.join("|"), ""), b"w19999;", 0, 1000), Ok(Some(vec![0, 7])));
    assert_eq!(exec(&regex(&r"\d".repeat(20_000), ""), &[b'1'; 20_000], 0, 1000), Ok(Some(vec![0, 20_000])));
}

#[test]
fn oversized_patterns_are_refused() {
    assert_eq!(error_of(&"()".repeat(MAX_CAPTURES as usize + 1), ""), Some(SyntaxError::TooManyCaptures));
    assert_eq!(error_of(&r"\p{ASCII}".repeat(10_000), "u"), Some(SyntaxError::TooLarge));
}

#[test]
fn counts_do_not_change_the_program_size() {
    let size = |pattern| regex(pattern, "").heap_size();
    assert_eq!(size("(?:(?:a|bc){10,20}){30}"), size("(?:(?:a|bc){100000,200000}){300000}"));
}

#[test]
fn polling_interrupts_long_matches() {
    let input = [b'a'; 50_000];
    for pattern in ["(?:a+)+b", "(?:aa)*$", r"(a*)\1b", "a(?=a*b)", "a.*?b", "(?<=ba*)a"] {
        assert_eq!(exec(&regex(pattern, ""), &input, 0, 3), Err(MatchError::Interrupted), "{pattern}");
    }
}

#[test]
fn a_leading_run_is_not_rescanned() {
    let input = format!("{}x", " ".repeat(50_000));
    assert_eq!(exec(&regex(r"\s+$", ""), input.as_bytes(), 0, 10), Ok(None));
}

#[test]
fn the_backtrack_stack_has_a_limit() {
    let input = "ab".repeat(1000);
    let mut scratch = Scratch::with_stack_limit(1024);
    let mut search = |pattern| regex(pattern, "").search(input.as_bytes(), 0, &mut [], &mut scratch, &mut || false);
    assert_eq!(search("(ab)*a"), Err(MatchError::StackOverflow));
    // A run takes one entry, and a loop that cannot be mistaken for what follows it takes none.
    assert_eq!(search(".*a"), Ok(true));
    assert_eq!(search("(?:ab)*$"), Ok(true));
}
