//! Throughput over time, and what it says about how Tack adapts.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::{Engine, EngineKind};
use crate::program::Program;
use crate::report::{ProgramRuns, Report};
use crate::statistics::median;
use crate::workspace::Workspace;
use crate::{Result, process, sample};

/// The share of its clean rate at which Tack counts as recovered.
const RECOVERED: f64 = 0.9;
const SECOND_MS: f64 = 1000.0;

/// What `phases/_timeline.js` prints. Times are milliseconds since `origin`.
#[derive(Clone, Deserialize, Serialize)]
pub struct Timeline {
    /// When the first step began, by the script's clock.
    pub origin: f64,
    pub changes: Vec<f64>,
    pub windows: Vec<Window>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Window {
    pub from: f64,
    pub to: f64,
    pub rate: f64,
}

impl Window {
    pub fn middle(&self) -> f64 {
        self.from.midpoint(self.to)
    }
}

impl Timeline {
    pub fn end(&self) -> f64 {
        self.windows.last().map_or(0.0, |window| window.to)
    }

    /// The time from the last change to the end of the first window that is fast enough, or infinity.
    fn recovery_ms(&self, clean_rate: f64) -> f64 {
        let change = self.changes.last().copied().unwrap_or(0.0);
        let mut later = self.windows.iter().filter(|window| window.middle() > change);
        later.find(|window| window.rate >= RECOVERED * clean_rate).map_or(f64::INFINITY, |window| window.to - change)
    }
}

/// One scenario through its history and steady phase.
#[derive(Serialize)]
pub struct Adaptation {
    pub scenario: String,
    pub tack_clean_rate: Option<f64>,
    /// The median of the rounds; `None` if Tack did not recover, or has no clean rate.
    pub recovery_ms: Option<f64>,
    pub compiles: Option<Compiles>,
    /// For each engine, the round with the median steady rate.
    pub timelines: BTreeMap<EngineKind, Timeline>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Compiles {
    pub first_second: u32,
    pub last_second: u32,
}

impl Adaptation {
    /// Returns `None` unless the program is a scenario with its history. Engines that failed on it are left out.
    pub fn new(runs: &ProgramRuns, report: &Report) -> Option<Self> {
        let row = report.row(&runs.program.name)?;
        let clean = report.row(&runs.program.clean_twin()?);
        let rounds_of = |engine: EngineKind| {
            let own = runs.runs.iter().filter(|(kind, _)| *kind == engine && row.figures.contains_key(kind));
            let mut samples: Vec<_> = own.filter_map(|(_, outcome)| outcome.as_ref().ok()).collect();
            samples.sort_by(|a, b| a.value.total_cmp(&b.value));
            samples.into_iter().filter_map(|sample| sample.timeline.as_ref()).collect::<Vec<_>>()
        };
        let tack_rounds = rounds_of(EngineKind::Tack);
        let tack_clean_rate = clean.and_then(|clean| clean.value(EngineKind::Tack));
        let recovery_ms = tack_clean_rate
            .and_then(|rate| median(&tack_rounds.iter().map(|round| round.recovery_ms(rate)).collect::<Vec<_>>()));
        let timelines = row.figures.keys().filter_map(|&engine| {
            let rounds = rounds_of(engine);
            Some((engine, (*rounds.get(rounds.len() / 2)?).clone()))
        });
        Some(Self {
            scenario: runs.program.scenario()?.into(),
            tack_clean_rate,
            recovery_ms: recovery_ms.filter(|time| time.is_finite()),
            compiles: None,
            timelines: timelines.collect(),
        })
    }
}

/// Counts compiles in a run of its own, so that writing the trace slows no timed run.
pub fn trace_compiles(program: &Program, tack: &Engine, timeout: Duration, workspace: &Workspace) -> Result<Compiles> {
    let script = workspace.script(program);
    let trace = script.with_extension("jsonl");
    let finished = process::run(tack.traced_command(&script, &trace, workspace), timeout, &workspace.scripts())?;
    let sample = sample::read(&finished, program.group).map_err(|failure| failure.to_string())?;
    let timeline = sample.timeline.ok_or("printed no timeline")?;
    let compiles = count_compiles(BufReader::new(File::open(&trace)?), timeline.origin + timeline.end())?;
    fs::remove_file(trace)?;
    Ok(compiles)
}

/// The trace's clock starts just before the script's, which can only lengthen the last second.
fn count_compiles(trace: impl BufRead, end_ms: f64) -> Result<Compiles> {
    #[derive(Deserialize)]
    struct Event {
        event: Option<String>,
        time_us: f64,
    }
    let mut compiles = Compiles::default();
    for line in trace.lines() {
        let Event { event, time_us } = serde_json::from_str(&line?)?;
        if event.as_deref() == Some("tier_up") {
            let time_ms = time_us / 1000.0;
            compiles.first_second += u32::from(time_ms < SECOND_MS);
            compiles.last_second += u32::from(time_ms >= end_ms - SECOND_MS);
        }
    }
    Ok(compiles)
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn timeline(changes: &[f64], rates: &[f64]) -> Timeline {
        let window = |(index, &rate)| Window { from: index as f64 * 25.0, to: (index + 1) as f64 * 25.0, rate };
        Timeline { origin: 0.0, changes: changes.into(), windows: rates.iter().enumerate().map(window).collect() }
    }

    #[test]
    fn recovery_counts_from_the_last_change() {
        let timeline = timeline(&[25.0, 50.0], &[100.0, 100.0, 10.0, 89.0, 91.0, 95.0]);
        assert_eq!(timeline.recovery_ms(100.0), 75.0);
        assert_eq!(timeline.recovery_ms(200.0), f64::INFINITY);
    }

    #[test]
    fn only_compiles_at_either_end_are_counted() {
        let events = [("tier_up", 5), ("ic", 6), ("tier_up", 900), ("tier_up", 1200), ("tier_up", 2400)];
        let trace = events.map(|(event, ms)| format!("{{\"event\":\"{event}\",\"time_us\":{ms}000}}\n")).concat();
        assert_eq!(count_compiles(trace.as_bytes(), 2500.0).unwrap(), Compiles { first_second: 2, last_second: 1 });
    }
}
