//! Tests of the whole engine, and what they share.

mod agreement;
mod limits;
mod matching;
mod syntax;

use crate::{CodeUnit, Flags, MatchError, Regex, Scratch, SyntaxError, Tuning, UNSET};

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn narrow(text: &[u16]) -> Option<Vec<u8>> {
    text.iter().map(|&unit| u8::try_from(unit).ok()).collect()
}

fn compile(pattern: &str, flags: &str, tuning: Tuning) -> Result<Regex, SyntaxError> {
    Regex::with_tuning(&wide(pattern), Flags::parse(flags).unwrap(), tuning)
}

fn regex(pattern: &str, flags: &str) -> Regex {
    compile(pattern, flags, Tuning::Optimized).unwrap()
}

/// The capture slots of a match, which is sticky if the pattern has the `y` flag. Gives up after `polls` polls.
fn exec<U: CodeUnit>(regex: &Regex, input: &[U], start: usize, mut polls: u32) -> Result<Option<Vec<u32>>, MatchError> {
    let mut captures = vec![UNSET; regex.capture_count() * 2];
    let run = if regex.flags().contains(Flags::STICKY) { Regex::match_at } else { Regex::search };
    let mut poll = || {
        polls -= 1;
        polls == 0
    };
    Ok(run(regex, input, start, &mut captures, &mut Scratch::new(), &mut poll)?.then_some(captures))
}
