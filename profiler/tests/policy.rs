//! The control loop on a simulated clock.

use std::time::Duration;

use tackjs_profiler::thresholds::*;
use tackjs_profiler::{Decision, Evidence, ExitRate, ExitReason, FunctionPolicy, Outcome, Version, dominant_cases};

const SIZE: usize = 200;
const SITE: u32 = 7;
const TICK: Duration = Duration::from_millis(1);

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// One function with one site, wired to the policy as the optimizer wires it. Sets of cases are bit masks.
#[derive(Default)]
struct Model {
    policy: FunctionPolicy,
    now: Duration,
    feedback: u32,
    epoch: u32,
    dropped: u32,
    /// The cases that the installed code has fast paths for, and whether others take a fallback.
    code: Option<(u32, bool)>,
    exits: ExitRate,
    compiles: Vec<Duration>,
}

impl Model {
    fn compile(&mut self) {
        let has_fallback = !self.policy.may_speculate(SITE, self.now) || self.feedback.count_ones() > 4;
        (self.code, self.exits) = (Some((self.feedback, has_fallback)), ExitRate::default());
        self.policy.on_install(self.now);
        self.compiles.push(self.now);
    }

    /// Runs for one tick on these cases, which is about fifty reports in the interpreter.
    fn tick(&mut self, cases: u32) {
        self.now += TICK;
        self.feedback |= cases;
        match self.code {
            None if (0..50).any(|_| matches!(self.policy.on_hot(SIZE, false), Decision::Compile { .. })) => {
                self.compile()
            }
            None => {}
            Some((known, false)) if cases & !known != 0 => self.fail(cases),
            Some((known, has_fallback)) if self.now.as_millis().is_multiple_of(SAMPLE_INTERVAL.as_millis()) => {
                self.sample(known.count_ones() + 2 * u32::from(has_fallback && known.count_ones() <= 4), cases);
            }
            Some(_) => {}
        }
    }

    fn fail(&mut self, cases: u32) {
        let serial = self.compiles.len() as u64;
        while self.code.is_some() {
            self.policy.on_exit(SITE, ExitReason::WrongShape, Version { serial, next_serial: serial + 1 }, self.now);
            self.code = self.code.filter(|_| !self.exits.is_too_high_after_exit(self.now));
        }
        if cases & self.dropped != 0 {
            self.dropped &= !cases;
            self.policy.reprofiler.on_regret(self.now);
        }
        self.policy.on_discard(SIZE, self.now);
    }

    fn sample(&mut self, width: u32, cases: u32) {
        if width == 1 || !self.policy.reprofiler.on_sample(0) {
            return;
        }
        self.epoch |= cases;
        let saving = f64::from(width.saturating_sub(self.epoch.count_ones())) * 2_000.0;
        match self.policy.reprofiler.on_window(
            Evidence { work: 10_000.0, saving, proven_saving: saving, signature: self.epoch.into() },
            self.now,
        ) {
            Outcome::Narrower => {
                self.dropped |= self.feedback & !self.epoch;
                self.feedback = std::mem::take(&mut self.epoch);
                self.policy.restore_confidence(SITE);
                self.compile();
            }
            Outcome::Unchanged => self.epoch = 0,
            Outcome::Promising | Outcome::TooShort => {}
        }
    }

    fn run(&mut self, time: Duration, cases: impl Fn(u128) -> u32) {
        (0..time.as_millis()).for_each(|at| self.tick(cases(at)));
    }

    fn compiles_in_last(&self, time: Duration) -> usize {
        self.compiles.iter().filter(|&&at| at + time > self.now).count()
    }
}

#[test]
fn stable_input_is_compiled_once() {
    let mut model = Model::default();
    model.run(Duration::from_secs(600), |_| 1);
    assert_eq!((model.compiles.len(), model.code), (1, Some((1, false))));
}

#[test]
fn an_abrupt_change_ends_in_code_for_the_new_case_alone() {
    for phase in [10, 100, 1_000, 60_000] {
        let mut model = Model::default();
        (0..8).for_each(|case| model.run(ms(phase), |_| 1 << case));
        model.run(ms(250), |_| 1 << 8);
        assert_eq!(model.code, Some((1 << 8, false)), "after phases of {phase} ms");
    }
}

#[test]
fn a_return_to_an_earlier_case_is_followed_too() {
    let mut model = Model::default();
    [1, 2].into_iter().for_each(|case| model.run(ms(1_000), |_| case));
    model.run(ms(250), |_| 1);
    assert_eq!(model.code, Some((1, false)));
}

#[test]
fn alternation_at_any_period_stops_causing_compiles() {
    for period in [1, 3, 10, 30, 100, 300, 1_000] {
        let mut model = Model::default();
        model.run(Duration::from_secs(1_800), |at| 1 << (at / period % 2));
        let recent = model.compiles_in_last(Duration::from_secs(1_200));
        assert!(recent <= 20, "{recent} compiles in twenty minutes at a period of {period} ms");
    }
}

#[test]
fn a_site_that_stays_megamorphic_is_left_alone() {
    let mut model = Model::default();
    model.run(Duration::from_secs(600), |_| 0xff);
    assert_eq!(model.compiles.len(), 1);
}

#[test]
fn recompiles_stay_bounded_for_any_sequence() {
    for seed in 1..=60u64 {
        let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut random = |bound: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % bound
        };
        let (mut model, longest, case_count) = (Model::default(), 1 << random(11), 2 + random(6));
        while model.now < Duration::from_secs(60) {
            let cases = if random(4) == 0 { 1 + random((1 << case_count) - 1) } else { 1 << random(case_count) };
            model.run(ms(1 + random(longest)), |_| cases as u32);
        }
        // Each narrowing can be undone once for each case, and each undoing makes the next one wait longer.
        assert!(
            model.compiles.len() as u64 <= 8 * (case_count + 1),
            "{} compiles with seed {seed}",
            model.compiles.len()
        );
    }
}

#[test]
fn confidence_falls_and_recovers_with_hysteresis() {
    let mut policy = FunctionPolicy::default();
    let fail = |policy: &mut FunctionPolicy| {
        policy.on_exit(SITE, ExitReason::WrongType, Version { serial: 0, next_serial: 1 }, ms(0)).1
    };
    while fail(&mut policy) >= STOP_SPECULATING {
        assert!(policy.may_speculate(SITE, ms(0)));
    }
    // One half-life brings it between the two thresholds, and a second one above both.
    assert!(!policy.may_speculate(SITE, CONFIDENCE_HALF_LIFE));
    assert!(policy.may_speculate(SITE, CONFIDENCE_HALF_LIFE * 2));
    assert!(policy.may_speculate(SITE + 1, ms(0)));
}

#[test]
fn one_change_counts_once_however_many_copies_fail() {
    let mut policy = FunctionPolicy::default();
    let mut fail = |serial| policy.on_exit(SITE, ExitReason::WrongShape, Version { serial, next_serial: 5 }, ms(0)).1;
    assert_eq!([fail(2), fail(1), fail(4)], [CONFIDENCE_KEPT; 3]);
    assert!(fail(5) < CONFIDENCE_KEPT);
}

#[test]
fn backoff_doubles_and_decays() {
    let mut policy = FunctionPolicy::default();
    let waits: Vec<u64> = (0..3).map(|_| policy.on_discard(SIZE, ms(0)).work).collect();
    assert_eq!(waits, [18_000, 36_000, 72_000]);
    assert_eq!((0..72).filter(|_| policy.on_hot(SIZE, false) == Decision::Wait).count(), 71);
    policy.on_install(ms(0));
    assert_eq!(policy.on_discard(SIZE, BACKOFF_DECAY * 3).level, 1);
}

#[test]
fn rare_exits_never_discard_and_a_burst_does() {
    let mut rate = ExitRate::default();
    assert!(!(0..10_000).any(|count| rate.is_too_high_after_exit(EXIT_HALF_LIFE * count)));
    let mut rate = ExitRate::default();
    assert_eq!([0; 3].map(|_| rate.is_too_high_after_exit(ms(0))), [false, false, true]);
}

#[test]
fn only_dominant_cases_of_a_megamorphic_site_get_fast_paths() {
    let kept = |mut cases: [(char, u32); 3], overflows| dominant_cases(&mut cases, overflows).collect::<String>();
    assert_eq!(kept([('a', 1), ('b', 900), ('c', 30)], 0), "bca");
    assert_eq!(kept([('a', 1), ('b', 900), ('c', 30)], 50), "b");
    assert_eq!(kept([('a', 300), ('b', 300), ('c', 100)], 300), "");
    assert_eq!(kept([('a', 9), ('b', 0), ('c', 0)], 1), "", "ten uses are too few to tell");
}

#[test]
fn outliers_are_put_up_with_until_they_take_real_time() {
    let is_ever_costly = |loss_us: u64| {
        let mut rate = ExitRate::default();
        (0..10_000).any(|count| {
            rate.add_loss(Duration::from_micros(loss_us), Duration::from_micros(200 * count));
            rate.is_costly()
        })
    };
    assert_eq!([is_ever_costly(10), is_ever_costly(100)], [false, true]);
}
