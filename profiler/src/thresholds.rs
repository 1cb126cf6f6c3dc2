//! Every number that tiering depends on.

use std::time::Duration;

/// What a call takes from a function's budget. A loop iteration takes one step.
pub const CALL_COST: i32 = 8;
/// The steps before a function gets feedback of its own: code that runs once never pays for caches.
pub const WARM_BUDGET: i32 = 12;
/// The steps between two reports to the policy.
pub const HOT_BUDGET: i32 = 1_000;
/// The reports before a small function is compiled.
pub const HOT_REPORTS: u32 = 8;
/// A function waits one more report for each this many bytes, since compile time grows with size.
pub const BYTES_PER_REPORT: usize = 200;
/// The most jobs that one runtime has in the compile queue.
pub const MAX_QUEUED_JOBS: usize = 12;
/// A larger function stays in the interpreter.
pub const MAX_COMPILED_BYTES: usize = 200_000;
/// So does one whose size times its registers is larger, since that bounds the values that its exits save.
pub const MAX_COMPILED_AREA: usize = 100_000_000;
/// And so does one whose loops nest deeper than this.
pub const MAX_LOOP_DEPTH: usize = 24;

/// What is left of a site's confidence after one of its guards fails.
pub const CONFIDENCE_KEPT: f64 = 0.8;
/// A site stops speculating below this confidence.
pub const STOP_SPECULATING: f64 = 0.3;
/// It starts again above this one.
pub const START_SPECULATING: f64 = 0.7;
/// Lost confidence halves in this time.
pub const CONFIDENCE_HALF_LIFE: Duration = Duration::from_secs(2);

/// Code is discarded when its recent exits add up to this, so that one outlier costs one exit.
pub const MAX_RECENT_EXITS: f64 = 2.5;
/// An exit counts half as much after this time.
pub const EXIT_HALF_LIFE: Duration = Duration::from_millis(40);
/// Re-specialized code is expected to meet outliers, so it is discarded only if its exits take this share of the time.
pub const MAX_LOST_SHARE: f64 = 0.15;
/// One exit counts for no more than this, since the thread may simply have been descheduled.
pub const MAX_LOSS_PER_EXIT: Duration = Duration::from_micros(300);
/// Time lost to an exit counts half as much after this time.
pub const LOST_TIME_HALF_LIFE: Duration = Duration::from_millis(4);
/// After this many discards for reaching code that had never run, cold code is compiled too.
pub const MAX_COLD_DISCARDS: u8 = 4;

/// Each discard doubles the wait before the next compile, up to this many times.
pub const MAX_BACKOFF_LEVEL: u8 = 12;
/// The level falls by one for each such time that the discarded code had been installed.
pub const BACKOFF_DECAY: Duration = Duration::from_millis(40);

/// The uses of a site before its counts decide anything.
pub const MIN_EVIDENCE: u32 = 16;
/// A megamorphic site keeps fast paths for the cases that together have this share of its uses.
pub const DOMINANCE: f64 = 0.8;
/// The least share that earns one of those cases its path, and that makes a side of a branch a common one.
pub const MIN_CASE_SHARE: f64 = 0.1;

/// The time between two samples of a running script.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(5);
/// When one function has narrowed, others probably have too, so this many samples follow at a shorter interval.
pub const ALERT_SAMPLES: u32 = 200;
pub const ALERT_SAMPLE_INTERVAL: Duration = Duration::from_millis(1);
/// The samples of new code before its first window, and how often that gap can double.
pub const FIRST_WINDOW_SAMPLES: u32 = 2;
pub const MAX_WINDOW_DOUBLINGS: u32 = 3;
/// A window ends after this many reports, or this many samples.
pub const WINDOW_REPORTS: u32 = 3;
pub const WINDOW_SAMPLES: u32 = 3;
/// The instructions that an epoch must have seen.
pub const MIN_WINDOW_WORK: f64 = 1_000.0;
/// The runs of an instruction in an epoch before that replaces its feedback. Fewer would miss its rarer cases.
pub const MIN_SITE_RUNS: f64 = 1_000.0;
/// The share of its work that a new version must save.
pub const MIN_SAVING: f64 = 0.08;
/// The share of that saving which must be at instructions that have run that often.
pub const MIN_PROVEN_SHARE: f64 = 0.8;
/// While the evidence builds up, this many windows follow each other closely.
pub const MAX_EAGER_WINDOWS: u32 = 12;
/// How long the program must look the same before it gets a new version.
pub const MIN_STREAK: Duration = Duration::from_millis(8);
/// Each time a dropped case comes back, that time doubles this often, up to the most.
pub const REGRET_STEP: u32 = 3;
pub const MAX_REGRET: u32 = 15;
/// One doubling is forgiven for each such time.
pub const REGRET_DECAY: Duration = Duration::from_secs(60);

/// The machine code that one runtime may hold. Past it, the code that was sampled longest ago is evicted.
pub const CODE_BYTES_LIMIT: u64 = 64 << 20;

/// A callee this small is inlined wherever it is called.
pub const TINY_FUNCTION_BYTES: usize = 100;
/// The largest callee that is inlined.
pub const MAX_INLINED_BYTES: usize = 1_200;
/// The most bytecode that is inlined into one function.
pub const MAX_TOTAL_INLINED_BYTES: usize = 3_000;
pub const MAX_INLINE_DEPTH: usize = 6;
/// A call that runs less often than this for each entry into its function is not worth inlining.
pub const MIN_INLINE_FREQUENCY: f32 = 0.1;
/// The largest loop whose first iteration is built apart, and the most calls in it.
pub const MAX_PEELED_BYTES: usize = 900;
pub const MAX_PEELED_CALLS: usize = 2;
