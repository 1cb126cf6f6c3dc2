//! When hot code that was compiled for a varied past is looked at again, and when what is seen replaces that past.

use std::fmt;
use std::time::Duration;

use crate::thresholds::*;

/// What the windows of the current epoch have seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// The instructions that ran.
    pub work: f64,
    /// What code for this feedback would have saved over the installed code, in instructions.
    pub saving: f64,
    /// The part of that at sites that have run often enough to be sure of.
    pub proven_saving: f64,
    /// Changes whenever a site that matters meets a new case.
    pub signature: u64,
}

/// What came of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Too little ran to tell. Silence is no evidence.
    TooShort,
    /// The installed code still fits. The epoch starts over.
    Unchanged,
    /// The program looks narrower, but has not been so for long enough.
    Promising,
    /// The epoch's feedback replaces the old, and a new version is compiled.
    Narrower,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Outcome::TooShort => "too short",
            Outcome::Unchanged => "unchanged",
            Outcome::Promising => "promising",
            Outcome::Narrower => "narrower",
        })
    }
}

/// The re-specialization state of one function.
#[derive(Debug, Default)]
pub struct Reprofiler {
    /// The samples since the last window, and how often the gap between windows has doubled.
    samples: u32,
    doublings: u32,
    /// The last alert that it has heard of.
    alert: u32,
    /// What the program has looked like in every window since this time.
    streak: Option<(u64, Duration)>,
    /// The windows of this epoch that have looked narrower.
    promising_windows: u32,
    /// Doubles the streak that a new version needs. It rises when a case that was dropped comes back.
    regret: u32,
    last_regret: Duration,
}

impl Reprofiler {
    /// The sampler found this function's code running. Says whether a window is due. `alert` counts the times that
    /// any function has narrowed after a calm, each of which is a reason to look at this one soon.
    pub fn on_sample(&mut self, alert: u32) -> bool {
        if std::mem::replace(&mut self.alert, alert) != alert {
            (self.samples, self.doublings) = (FIRST_WINDOW_SAMPLES, 0);
        }
        self.samples += 1;
        self.samples >= FIRST_WINDOW_SAMPLES << self.doublings
    }

    /// New code was installed, so the next change is looked for soon.
    pub fn on_install(&mut self) {
        (self.samples, self.doublings, self.streak) = (0, 0, None);
    }

    fn regret_at(&self, now: Duration) -> u32 {
        self.regret.saturating_sub(now.saturating_sub(self.last_regret).div_duration_f64(REGRET_DECAY) as u32)
    }

    /// Code was discarded for meeting a case that an earlier epoch had dropped.
    pub fn on_regret(&mut self, now: Duration) {
        (self.regret, self.last_regret) = ((self.regret_at(now) + REGRET_STEP).min(MAX_REGRET), now);
    }

    pub fn on_window(&mut self, evidence: Evidence, now: Duration) -> Outcome {
        self.samples = 0;
        self.doublings = (self.doublings + 1).min(MAX_WINDOW_DOUBLINGS);
        if evidence.work < MIN_WINDOW_WORK {
            return Outcome::TooShort;
        }
        if evidence.saving < evidence.work * MIN_SAVING {
            (self.streak, self.promising_windows) = (None, 0);
            return Outcome::Unchanged;
        }
        let regret = self.regret_at(now);
        let since =
            self.streak.filter(|&(signature, _)| signature == evidence.signature).map_or(now, |(_, since)| since);
        let is_proven = evidence.proven_saving >= evidence.saving * MIN_PROVEN_SHARE;
        if is_proven && now.saturating_sub(since) >= MIN_STREAK * (1 << regret) {
            (self.streak, self.promising_windows) = (None, 0);
            return Outcome::Narrower;
        }
        // A sign of change is followed up soon, unless such signs have misled before.
        if regret <= REGRET_STEP && self.promising_windows < MAX_EAGER_WINDOWS {
            self.doublings = 0;
        }
        self.promising_windows = self.promising_windows.saturating_add(1);
        self.streak = Some((evidence.signature, since));
        Outcome::Promising
    }
}
