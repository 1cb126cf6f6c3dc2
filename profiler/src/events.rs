//! The events that a runtime reports through `tracing`.
//!
//! Each has the target `tack::NAME`, an `event` field with its name, and a message that reads as a sentence. `ic`
//! events are at level TRACE, those that come steadily at DEBUG, and the others at INFO. Text is built only for a
//! subscriber.

use std::time::Duration;

use tracing::{debug, info, trace};

use crate::{ExitReason, IcState, Outcome, Stats};

/// Where in a script something happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub function: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// Reports an event that has a place, if anyone listens.
macro_rules! report_at {
    ($macro:ident, $level:ident, $name:literal, $place:expr, $($rest:tt)*) => {
        if tracing::enabled!(target: concat!("tack::", $name), tracing::Level::$level) {
            let Place { function, file, line, column } = $place();
            $macro!(target: concat!("tack::", $name), event = $name, function, file, line, column, $($rest)*);
        }
    };
}

/// A function or a loop became hot.
pub fn queued(stats: &Stats, place: impl FnOnce() -> Place, reason: &str, priority: u64) {
    stats.queued.add(1);
    report_at!(
        info,
        INFO,
        "queued",
        place,
        reason,
        priority,
        message = format!("hot ({reason}); sent to the compiler")
    );
}

/// Compiled code was installed.
pub fn tier_up(stats: &Stats, place: impl FnOnce() -> Place, osr: bool, time: Duration, code_bytes: u64, inlined: u64) {
    let compile_us = time.as_micros() as u64;
    stats.tier_ups.add(1);
    stats.osr_tier_ups.add(osr.into());
    stats.inlined_calls.add(inlined);
    stats.compile_us.add(compile_us);
    stats.code_bytes.add(code_bytes);
    stats.peak_code_bytes.raise_to(stats.code_bytes.get());
    report_at!(
        info,
        INFO,
        "tier_up",
        place,
        osr,
        compile_us,
        code_bytes,
        inlined,
        message = format!(
            "compiled {} in {:.1} ms: {code_bytes} bytes, {inlined} inlined call{}",
            if osr { "from this loop on" } else { "the function" },
            time.as_secs_f64() * 1e3,
            if inlined == 1 { "" } else { "s" },
        )
    );
}

/// The compiler gave up on a function, which stays in the interpreter.
pub fn compile_failed(stats: &Stats, place: impl FnOnce() -> Place, reason: &str) {
    stats.compiles_failed.add(1);
    report_at!(info, INFO, "compile_failed", place, reason, message = format!("could not be compiled: {reason}"));
}

/// What a guard wanted and what it met.
pub struct Mismatch {
    pub expected: String,
    pub seen: String,
}

/// Compiled code gave up. `confidence` is the site's, before and after.
pub fn deopt(
    stats: &Stats,
    place: impl FnOnce() -> Place,
    reason: ExitReason,
    mismatch: impl FnOnce() -> Mismatch,
    (before, confidence): (f64, f64),
) {
    stats.deopts.add(1);
    if tracing::enabled!(target: "tack::deopt", tracing::Level::INFO) {
        let Mismatch { expected, seen } = mismatch();
        report_at!(
            info,
            INFO,
            "deopt",
            place,
            %reason,
            expected,
            seen,
            confidence,
            message = match reason.is_failed_speculation() {
                false => format!("left compiled code ({reason}): {seen}"),
                true if confidence < before => format!(
                    "guard failed ({reason}): expected {expected}, saw {seen}; confidence down from {before:.2} to {confidence:.2}"
                ),
                true => format!("guard failed ({reason}) in another copy: expected {expected}, saw {seen}"),
            }
        );
    }
}

/// Re-specialized code met a case that it puts up with. This is a `deopt` event at level DEBUG.
pub fn outlier(stats: &Stats, place: impl FnOnce() -> Place, reason: ExitReason, mismatch: impl FnOnce() -> Mismatch) {
    stats.deopts.add(1);
    if tracing::enabled!(target: "tack::deopt", tracing::Level::DEBUG) {
        let (Mismatch { expected, seen }, confidence) = (mismatch(), 1.0);
        report_at!(debug, DEBUG, "deopt", place, %reason, expected, seen, confidence, message = format!(
            "left compiled code for an outlier ({reason}): expected {expected}, saw {seen}"
        ));
    }
}

/// Compiled code was discarded.
pub fn invalidated(stats: &Stats, place: impl FnOnce() -> Place, reason: impl FnOnce() -> String) {
    stats.invalidations.add(1);
    if tracing::enabled!(target: "tack::invalidated", tracing::Level::INFO) {
        let reason = reason();
        report_at!(info, INFO, "invalidated", place, reason, message = format!("compiled code discarded: {reason}"));
    }
}

/// A recompile was put off until the function has done `work` more loop iterations' worth in the interpreter.
pub fn backoff(stats: &Stats, place: impl FnOnce() -> Place, level: u8, work: u64) {
    stats.backoffs.add(1);
    report_at!(
        info,
        INFO,
        "backoff",
        place,
        level,
        work,
        message = format!(
            "waiting before the next compile (back-off level {level}): {work} steps in the interpreter to gather new feedback"
        )
    );
}

/// Hot code was interpreted for a window. Only a window that changes something is at level INFO.
pub fn reprofile(stats: &Stats, place: impl FnOnce() -> Place, outcome: Outcome) {
    stats.reprofiles.add(1);
    if outcome == Outcome::Narrower {
        stats.respecializations.add(1);
        let message = "looked at again: it now meets fewer cases than it was compiled for";
        report_at!(info, INFO, "reprofile", place, %outcome, message);
    } else {
        report_at!(debug, DEBUG, "reprofile", place, %outcome, message = format!("looked at again: {outcome}"));
    }
}

/// An inline cache changed state.
pub fn ic(stats: &Stats, place: impl FnOnce() -> Place, kind: &str, from: IcState, to: IcState) {
    stats.ic_transitions.add(1);
    report_at!(trace, TRACE, "ic", place, kind, %from, %to, message = format!("{kind} cache went from {from} to {to}"));
}

/// A collection ended.
pub fn collected(stats: &Stats, is_major: bool, pause: Duration, live_bytes: usize) {
    let (kind, counter) =
        if is_major { ("major", &stats.major_collections) } else { ("minor", &stats.minor_collections) };
    let pause_us = pause.as_micros() as u64;
    counter.add(1);
    stats.gc_pause_us.add(pause_us);
    stats.longest_gc_pause_us.raise_to(pause_us);
    debug!(target: "tack::gc", event = "gc", kind, pause_us, live_bytes, "{kind} collection: {pause_us} us, {live_bytes} bytes live");
}
