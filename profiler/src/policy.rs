//! When to compile a function, and where it may speculate. The clock is passed in, so tests can simulate hours.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::exit::decayed;
use crate::thresholds::*;
use crate::{ExitReason, Reprofiler};

/// What to do about a report that a function is hot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// `priority` is the steps that the function has run since it was last discarded.
    Compile {
        priority: u64,
    },
    /// It has not run long enough to be worth its compile time, or it is backing off.
    Wait,
    TooLarge,
}

/// How long a function stays in the interpreter after a discard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    pub level: u8,
    /// In steps of its budget.
    pub work: u64,
}

/// Identifies a compilation that has failed a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// Compilations are numbered in the order of their snapshots.
    pub serial: u64,
    /// The number that the next one will get.
    pub next_serial: u64,
}

/// How far one site's feedback is trusted.
#[derive(Clone, Copy, Debug)]
struct Confidence {
    /// One minus the confidence, as of `at`.
    doubt: f64,
    at: Duration,
    speculates: bool,
    /// The compilation whose failures count, and the first one to be made after they began.
    blamed: Version,
}

impl Confidence {
    /// Brings the confidence up to date. Two thresholds keep a site near one of them from flapping.
    fn settle(&mut self, kept: f64, now: Duration) -> (f64, f64) {
        let before = 1.0 - decayed(self.doubt, now.saturating_sub(self.at), CONFIDENCE_HALF_LIFE);
        let after = before * kept;
        let threshold = if self.speculates { STOP_SPECULATING } else { START_SPECULATING };
        *self = Confidence { doubt: 1.0 - after, at: now, speculates: after >= threshold, ..*self };
        (before, after)
    }
}

/// The tiering state of one function. A site is named by its bytecode offset.
#[derive(Debug, Default)]
pub struct FunctionPolicy {
    reports: u32,
    backoff_level: u8,
    /// When its newest code was installed, until that is discarded.
    installed_at: Option<Duration>,
    cold_discards: u8,
    /// Only the sites whose guards have failed.
    sites: FxHashMap<u32, Confidence>,
    pub reprofiler: Reprofiler,
}

impl FunctionPolicy {
    fn reports_needed(&self, bytecode_bytes: usize) -> u32 {
        (HOT_REPORTS + (bytecode_bytes / BYTES_PER_REPORT) as u32) << self.backoff_level
    }

    /// The function has used up a budget. An `eager` runtime compiles at once, but still backs off.
    pub fn on_hot(&mut self, bytecode_bytes: usize, eager: bool) -> Decision {
        self.reports = self.reports.saturating_add(1);
        let needed = if eager { 1 << self.backoff_level } else { self.reports_needed(bytecode_bytes) };
        match self.reports {
            _ if bytecode_bytes > MAX_COMPILED_BYTES => Decision::TooLarge,
            reports if reports < needed => Decision::Wait,
            reports => Decision::Compile { priority: u64::from(reports) * HOT_BUDGET as u64 },
        }
    }

    /// Compiled code was left at one of this function's sites. Gives the site's confidence before and after.
    ///
    /// A site can be inlined in many compilations. One change in the program fails them all, but counts only once.
    pub fn on_exit(&mut self, site: u32, reason: ExitReason, version: Version, now: Duration) -> (f64, f64) {
        if !reason.is_failed_speculation() {
            return self.sites.get_mut(&site).map_or((1.0, 1.0), |confidence| confidence.settle(1.0, now));
        }
        let confidence =
            self.sites.entry(site).or_insert(Confidence { doubt: 0.0, at: now, speculates: true, blamed: version });
        if version.serial >= confidence.blamed.next_serial {
            confidence.blamed = version;
        }
        confidence.settle(if version.serial == confidence.blamed.serial { CONFIDENCE_KEPT } else { 1.0 }, now)
    }

    /// A site has run steadily through an epoch.
    pub fn restore_confidence(&mut self, site: u32) {
        self.sites.remove(&site);
    }

    pub fn on_install(&mut self, now: Duration) {
        self.installed_at = Some(now);
        self.reprofiler.on_install();
    }

    /// Whether a site may be compiled with guards that exit. If not, it gets an in-line fallback.
    pub fn may_speculate(&mut self, site: u32, now: Duration) -> bool {
        self.sites.get_mut(&site).is_none_or(|confidence| {
            confidence.settle(1.0, now);
            confidence.speculates
        })
    }

    /// This function's code is being discarded for its exits, of which this was the last.
    pub fn on_too_many_exits(&mut self, reason: ExitReason) {
        self.cold_discards = self.cold_discards.saturating_add(reason.is_cold_code().into());
    }

    /// Whether code that has never run is left out of a compilation.
    pub fn prunes_cold_code(&self) -> bool {
        self.cold_discards < MAX_COLD_DISCARDS
    }

    /// This function's code was discarded, or was out of date when it arrived.
    pub fn on_discard(&mut self, bytecode_bytes: usize, now: Duration) -> Wait {
        let lifetime = self.installed_at.take().map_or(Duration::ZERO, |installed_at| now.saturating_sub(installed_at));
        let calm = lifetime.div_duration_f64(BACKOFF_DECAY) as u8;
        self.backoff_level = (self.backoff_level.saturating_sub(calm) + 1).min(MAX_BACKOFF_LEVEL);
        self.reports = 0;
        Wait { level: self.backoff_level, work: u64::from(self.reports_needed(bytecode_bytes)) * HOT_BUDGET as u64 }
    }

    /// The compiler could not compile this function, so the next try waits as long as any.
    pub fn on_compile_failed(&mut self) {
        (self.reports, self.backoff_level) = (0, MAX_BACKOFF_LEVEL);
    }
}
