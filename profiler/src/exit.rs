//! Why compiled code is left, and how often.

use std::fmt;
use std::time::Duration;

use crate::thresholds::{EXIT_HALF_LIFE, LOST_TIME_HALF_LIFE, MAX_LOSS_PER_EXIT, MAX_LOST_SHARE, MAX_RECENT_EXITS};

/// Why compiled code went back to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitReason {
    WrongShape,
    WrongType,
    WrongElements,
    WrongKey,
    WrongCallTarget,
    /// An int32 operation had a result that is no int32.
    Overflow,
    /// A double was needed as an int32, and is none.
    NotInt32,
    OutOfBounds,
    /// Code for a function's only closure was entered through another.
    SecondClosure,
    /// The code had never run when it was compiled.
    Unreached,
    /// An exception went to a handler that had never run.
    Exception,
    /// Something that the code assumed was changed while it was on the stack.
    Invalidated,
    /// The code left a loop for a window in the interpreter, or for a newer version.
    Reprofile,
    /// `--stress deopt`
    Stress,
}

impl ExitReason {
    /// Whether the exit shows a speculation at its site to be wrong, rather than its feedback to be incomplete.
    pub fn is_failed_speculation(self) -> bool {
        !self.is_cold_code()
            && !matches!(
                self,
                ExitReason::SecondClosure | ExitReason::Invalidated | ExitReason::Reprofile | ExitReason::Stress
            )
    }

    pub fn is_cold_code(self) -> bool {
        matches!(self, ExitReason::Unreached | ExitReason::Exception)
    }

    /// What happened, for a guard that has no value to show.
    pub fn unseen_cause(self) -> &'static str {
        match self {
            ExitReason::Overflow => "a larger number, a fraction or -0",
            ExitReason::NotInt32 => "a fraction, a large number or -0",
            ExitReason::OutOfBounds => "a hole or an index past the end",
            ExitReason::SecondClosure => "the function now has a second closure",
            ExitReason::Unreached => "this path had not run before",
            ExitReason::Exception => "an exception took a path that had not run before",
            ExitReason::Invalidated => "the code was discarded while it ran",
            ExitReason::Reprofile => "the loop is being looked at again, or has newer code",
            ExitReason::Stress => "a forced exit",
            _ => "something else",
        }
    }
}

impl fmt::Display for ExitReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ExitReason::WrongShape => "wrong shape",
            ExitReason::WrongType => "wrong type",
            ExitReason::WrongElements => "wrong kind of elements",
            ExitReason::WrongKey => "wrong key",
            ExitReason::WrongCallTarget => "wrong call target",
            ExitReason::Overflow => "overflow",
            ExitReason::NotInt32 => "not an int32",
            ExitReason::OutOfBounds => "out of bounds",
            ExitReason::SecondClosure => "second closure",
            ExitReason::Unreached => "new path",
            ExitReason::Exception => "exception",
            ExitReason::Invalidated => "invalidated",
            ExitReason::Reprofile => "reprofile",
            ExitReason::Stress => "stress",
        })
    }
}

/// What is left of something that halves every `half_life`.
pub(crate) fn decayed(amount: f64, elapsed: Duration, half_life: Duration) -> f64 {
    amount * (-elapsed.div_duration_f64(half_life)).exp2()
}

/// The recent exits from one piece of compiled code.
#[derive(Debug, Default)]
pub struct ExitRate {
    recent: f64,
    last: Duration,
    /// In seconds, as of `last_loss`.
    lost: f64,
    last_loss: Duration,
}

impl ExitRate {
    /// Counts an exit, and says whether the code should be discarded.
    pub fn is_too_high_after_exit(&mut self, now: Duration) -> bool {
        self.recent = decayed(self.recent, now.saturating_sub(self.last), EXIT_HALF_LIFE) + 1.0;
        self.last = now;
        self.recent >= MAX_RECENT_EXITS
    }

    /// Counts the time that the interpreter took after an exit.
    pub fn add_loss(&mut self, time: Duration, now: Duration) {
        // Time spent in the exit itself forgives nothing, or a run of long exits would never add up.
        let calm = now.saturating_sub(self.last_loss).saturating_sub(time);
        self.lost = decayed(self.lost, calm, LOST_TIME_HALF_LIFE) + time.min(MAX_LOSS_PER_EXIT).as_secs_f64();
        self.last_loss = now;
    }

    /// Whether recent exits have taken more time than code for their cases would.
    pub fn is_costly(&self) -> bool {
        // The weights of all past moments add up to the half-life over ln 2.
        self.lost > MAX_LOST_SHARE * LOST_TIME_HALF_LIFE.as_secs_f64() / std::f64::consts::LN_2
    }
}
