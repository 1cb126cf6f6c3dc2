//! Checks the runs against each other and reduces them to medians, geometric means and ratios.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::engine::{Engine, EngineKind};
use crate::program::{Group, Program};
use crate::sample::{Failure, Outcome};
use crate::statistics::{geometric_mean, median, mode};
use crate::timeline::Adaptation;

pub struct ProgramRuns {
    pub program: Program,
    pub runs: Vec<(EngineKind, Outcome)>,
}

#[derive(Serialize)]
pub struct Report {
    pub engines: Vec<Engine>,
    pub rounds: u32,
    pub groups: Vec<GroupReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adaptations: Vec<Adaptation>,
}

#[derive(Serialize)]
pub struct GroupReport {
    pub name: Group,
    pub unit: &'static str,
    pub programs: Vec<Row>,
    pub geomean: Row,
}

#[derive(Default, Serialize)]
pub struct Row {
    pub name: String,
    /// The result that each run had to print.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    pub figures: BTreeMap<EngineKind, Figures>,
    pub failures: BTreeMap<EngineKind, Failure>,
    /// For each form of Tack, its speed over that of each engine listed after it.
    pub speedups: BTreeMap<EngineKind, BTreeMap<EngineKind, f64>>,
    /// Tack's speed over that of the faster of Node and Bun, which is chosen for each program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over_best_peer: Option<f64>,
    /// For a scenario after its history, each engine's rate over its own clean rate.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub over_clean: BTreeMap<EngineKind, f64>,
}

#[derive(Serialize)]
pub struct Figures {
    pub value: f64,
    pub peak_rss_mib: f64,
    /// The figures that `value` sums up: one a round, or one a program in a geometric mean.
    pub samples: Vec<f64>,
}

impl Figures {
    fn summarize(values_and_rss: Vec<(f64, f64)>, summary: fn(&[f64]) -> Option<f64>) -> Option<Self> {
        let (samples, rss): (Vec<f64>, Vec<f64>) = values_and_rss.into_iter().unzip();
        Some(Self { value: summary(&samples)?, peak_rss_mib: summary(&rss)?, samples })
    }
}

impl Report {
    /// Expects the programs of a group to be adjacent, and clean scenarios to come before their twins.
    pub fn new(engines: Vec<Engine>, rounds: u32, runs: &[ProgramRuns]) -> Self {
        let kinds: Vec<EngineKind> = engines.iter().map(|engine| engine.kind).collect();
        let mut report = Self { engines, rounds, groups: Vec::new(), adaptations: Vec::new() };
        for runs in runs.chunk_by(|a, b| a.program.group == b.program.group) {
            let group = runs[0].program.group;
            let clean_row = |runs: &ProgramRuns| report.row(&runs.program.clean_twin()?);
            let programs: Vec<Row> = runs.iter().map(|runs| Row::of_program(runs, clean_row(runs), &kinds)).collect();
            let geomean = Row::geomean(&programs, group, &kinds);
            report.groups.push(GroupReport { name: group, unit: group.unit(), programs, geomean });
        }
        report
    }

    pub fn row(&self, name: &str) -> Option<&Row> {
        self.programs().find(|row| row.name == name)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Row> {
        self.groups.iter().flat_map(|group| &group.programs)
    }

    pub fn tack_failed(&self) -> bool {
        self.programs().any(|row| row.failures.keys().any(|engine| engine.is_tack()))
    }
}

impl ProgramRuns {
    /// The peers decide by majority. Without them, the interpreter is trusted before the optimizer.
    fn expected_result(&self) -> Option<&Value> {
        let most_printed_by = |trusted: fn(EngineKind) -> bool| {
            let runs = self.runs.iter().filter(|(engine, _)| trusted(*engine));
            let results: Vec<&Value> = runs.filter_map(|(_, outcome)| outcome.as_ref().ok()?.result.as_ref()).collect();
            mode(&results).copied()
        };
        most_printed_by(|engine| !engine.is_tack())
            .or_else(|| most_printed_by(|engine| engine == EngineKind::TackNoJit))
            .or_else(|| most_printed_by(|_| true))
    }
}

fn verify(outcome: &Outcome, expected: Option<&Value>) -> Result<(f64, f64), Failure> {
    let sample = outcome.as_ref().map_err(Failure::clone)?;
    match sample.result.as_ref().zip(expected) {
        Some((result, expected)) if result != expected => {
            Err(Failure::Wrong(format!("printed {result}, expected {expected}")))
        }
        _ => Ok((sample.value, sample.peak_rss_mib)),
    }
}

impl Row {
    pub fn value(&self, engine: EngineKind) -> Option<f64> {
        self.figures.get(&engine).map(|figures| figures.value)
    }

    fn of_program(runs: &ProgramRuns, clean: Option<&Self>, engines: &[EngineKind]) -> Self {
        let expected = runs.expected_result();
        let mut row = Self { name: runs.program.name.clone(), result: expected.cloned(), ..Self::default() };
        for &engine in engines {
            let own = runs.runs.iter().filter(|(kind, _)| *kind == engine);
            match own.map(|(_, outcome)| verify(outcome, expected)).collect() {
                Ok(samples) => row.figures.extend(Figures::summarize(samples, median).map(|median| (engine, median))),
                Err(failure) => row.failures.extend([(engine, failure)]),
            }
        }
        let over_clean = |&engine| Some((engine, row.value(engine)? / clean?.value(engine)?));
        row.over_clean = engines.iter().filter_map(over_clean).collect();
        let over = |peer| Some(runs.program.group.speedup(row.value(EngineKind::Tack)?, row.value(peer)?));
        row.over_best_peer = over(EngineKind::Node).zip(over(EngineKind::Bun)).map(|(node, bun)| node.min(bun));
        row.with_speedups(runs.program.group)
    }

    /// An engine that missed a program gets no mean, since one over fewer programs would not be comparable.
    fn geomean(programs: &[Self], group: Group, engines: &[EngineKind]) -> Self {
        let figures = engines.iter().filter_map(|engine| {
            let medians = programs.iter().map(|row| row.figures.get(engine).map(|own| (own.value, own.peak_rss_mib)));
            Some((*engine, Figures::summarize(medians.collect::<Option<_>>()?, geometric_mean)?))
        });
        let mean = |ratio: &dyn Fn(&Self) -> Option<f64>| {
            geometric_mean(&programs.iter().map(ratio).collect::<Option<Vec<_>>>()?)
        };
        let over_clean = |engine: &EngineKind| Some((*engine, mean(&|row| row.over_clean.get(engine).copied())?));
        Self {
            name: "geomean".into(),
            figures: figures.collect(),
            over_best_peer: mean(&|row| row.over_best_peer),
            over_clean: engines.iter().filter_map(over_clean).collect(),
            ..Self::default()
        }
        .with_speedups(group)
    }

    fn with_speedups(mut self, group: Group) -> Self {
        for (&tack, own) in self.figures.iter().filter(|(engine, _)| engine.is_tack()) {
            let others = self.figures.iter().filter(|(other, _)| **other > tack);
            let speedups = others.map(|(&other, figures)| (other, group.speedup(own.value, figures.value)));
            self.speedups.insert(tack, speedups.collect());
        }
        self
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::sample::Sample;
    use EngineKind::{Bun, Node, Tack, TackNoJit};

    /// Builds a report from each program's runs, given as engine, figure and result.
    pub fn report(group: Group, programs: &[&[Run]]) -> Report {
        let named = |(index, &runs)| (Program::new(&format!("job{index}"), group, &[]), runs);
        report_of(programs.iter().enumerate().map(named).collect())
    }

    type Run = (EngineKind, f64, i32);

    fn report_of(programs: Vec<(Program, &[Run])>) -> Report {
        let engines =
            [Tack, TackNoJit, Node, Bun].into_iter().filter(|&kind| programs[0].1.iter().any(|run| run.0 == kind));
        let engines = engines.map(|kind| Engine { kind, version: "1.0".into(), executable: "engine".into() }).collect();
        let run = |&(engine, value, result): &Run| {
            (engine, Ok(Sample { value, peak_rss_mib: 10.0, result: Some(result.into()), timeline: None }))
        };
        let runs =
            programs.into_iter().map(|(program, runs)| ProgramRuns { program, runs: runs.iter().map(run).collect() });
        Report::new(engines, 1, &runs.collect::<Vec<_>>())
    }

    #[test]
    fn the_best_peer_is_chosen_for_each_program() {
        let programs: [&[_]; 2] =
            [&[(Tack, 8.0, 0), (Node, 4.0, 0), (Bun, 1.0, 0)], &[(Tack, 8.0, 0), (Node, 0.5, 0), (Bun, 1.0, 0)]];
        let mean = report(Group::PhasesAfter, &programs).groups[0].geomean.over_best_peer;
        assert!((mean.unwrap() - 4.0).abs() < 1e-12);
    }

    #[test]
    fn a_scenario_is_compared_with_its_clean_twin() {
        let report = report_of(vec![
            (Program::new("a-clean", Group::PatternsClean, &[]), &[(Tack, 8.0, 0)]),
            (Program::new("a-after", Group::PatternsAfter, &[]), &[(Tack, 2.0, 0)]),
        ]);
        assert!(report.row("a-clean").unwrap().over_clean.is_empty());
        assert_eq!(report.row("a-after").unwrap().over_clean[&Tack], 0.25);
    }

    #[test]
    fn a_speedup_above_one_means_faster_in_every_unit() {
        let runs = [(Tack, 10.0, 0), (Tack, 90.0, 0), (Tack, 20.0, 0), (Node, 40.0, 0)];
        let speedup = |group| report(group, &[&runs]).groups[0].programs[0].speedups[&Tack][&Node];
        assert_eq!(speedup(Group::PhasesClean), 0.5);
        assert_eq!(speedup(Group::Libraries), 2.0);
    }

    #[test]
    fn tack_cannot_outvote_a_peer() {
        let report = report(Group::Libraries, &[&[(Tack, 1.0, 7), (TackNoJit, 1.0, 7), (Node, 1.0, 8)]]);
        assert!(report.groups[0].programs[0].failures.keys().eq(&[Tack, TackNoJit]));
        assert!(report.tack_failed());
    }

    #[test]
    fn without_peers_the_interpreter_is_the_reference() {
        let report = report(Group::Libraries, &[&[(Tack, 1.0, 7), (TackNoJit, 1.0, 8)]]);
        assert!(report.groups[0].programs[0].failures.keys().eq(&[Tack]));
    }

    #[test]
    fn a_wrong_peer_loses_its_geomean_and_does_not_fail_tack() {
        let unsteady = [(Tack, 8.0, 0), (Node, 1.0, 0), (Node, 1.0, 0), (Node, 1.0, 5)];
        let report = report(Group::Libraries, &[&[(Tack, 2.0, 0), (Node, 1.0, 0)], &unsteady]);
        let means = &report.groups[0].geomean.figures;
        assert!((means[&Tack].value - 4.0).abs() < 1e-12);
        assert!(!means.contains_key(&Node));
        assert!(!report.tack_failed());
    }
}
