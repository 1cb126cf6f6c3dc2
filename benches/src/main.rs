//! The benchmark command: runs Tack beside its peers and compares their speed, memory and results.

mod engine;
mod plot;
mod process;
mod program;
mod report;
mod sample;
mod script;
mod statistics;
mod table;
mod timeline;
mod workspace;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use engine::{Engine, EngineKind};
use program::{Program, Suite};
use report::{ProgramRuns, Report};
use timeline::Adaptation;
use workspace::Workspace;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs Tack and the peer engines on PATH, checks their results and compares their speed.
#[derive(Parser)]
struct Options {
    /// Suites to run [default: classic; phases with --plot; every suite with --programs]
    #[arg(long, alias = "suite", value_delimiter = ',')]
    suites: Vec<Suite>,
    /// Programs to run; a scenario's name selects both of its forms [default: all in the suites]
    #[arg(long, alias = "program", value_delimiter = ',')]
    programs: Vec<String>,
    /// Engines to run [default: every form of Tack and the peers on PATH]
    #[arg(long, alias = "engine", value_delimiter = ',')]
    engines: Vec<EngineKind>,
    /// How often each engine runs each program
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Time after which a process is killed and counted as failed
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Uses this Tack executable instead of building one
    #[arg(long, value_name = "PATH")]
    tack: Option<PathBuf>,
    /// Also writes the report, with every sample, as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Samples the scenarios over time and writes an SVG of each to this folder
    #[arg(long, value_name = "DIR")]
    plot: Option<PathBuf>,
    /// Only writes the scripts and prints their paths
    #[arg(long)]
    prepare: bool,
}

impl Options {
    fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    let workspace = Workspace::locate()?;
    let plots_by_default = options.plot.is_some() && options.suites.is_empty() && options.programs.is_empty();
    let suites: &[Suite] = if plots_by_default { &[Suite::Phases] } else { &options.suites };
    let mut programs = program::select(program::catalog(&workspace.sources)?, suites, &options.programs)?;
    for program in &mut programs {
        program.has_timeline = options.plot.is_some() && program.scenario().is_some();
        script::write(program, &workspace)?;
    }
    if options.prepare {
        for program in &programs {
            println!("{}", workspace.script(program).display());
        }
        return Ok(ExitCode::SUCCESS);
    }

    if let Some(folder) = &options.plot {
        fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }
    let engines = engine::find(&options.engines, options.tack.as_deref(), &workspace)?;
    let runs = measure(programs, &engines, options, &workspace)?;
    let mut report = Report::new(engines, options.rounds, &runs);
    if options.plot.is_some() {
        report.adaptations = runs.iter().filter_map(|runs| study(runs, &report, options, &workspace)).collect();
    }
    print!("{}", table::render(&report));
    if let Some(path) = &options.json {
        write(path, &(serde_json::to_string_pretty(&report)? + "\n"))?;
    }
    if let Some(folder) = &options.plot {
        for adaptation in &report.adaptations {
            write(&folder.join(format!("{}.svg", adaptation.scenario)), &plot::render(adaptation))?;
        }
    }
    Ok(if report.tack_failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// A traced run that fails costs only its counts, not the measurements already made.
fn study(runs: &ProgramRuns, report: &Report, options: &Options, workspace: &Workspace) -> Option<Adaptation> {
    let mut adaptation = Adaptation::new(runs, report)?;
    let tack = report.engines.iter().find(|engine| engine.kind == EngineKind::Tack);
    if let Some(tack) = tack.filter(|tack| adaptation.timelines.contains_key(&tack.kind)) {
        let compiles = timeline::trace_compiles(&runs.program, tack, options.timeout(), workspace);
        adaptation.compiles =
            compiles.inspect_err(|error| eprintln!("cannot trace {}: {error}", runs.program.name)).ok();
    }
    Some(adaptation)
}

/// Engines take turns on each program, so that drift in the machine's speed reaches all of them alike.
fn measure(
    programs: Vec<Program>,
    engines: &[Engine],
    options: &Options,
    workspace: &Workspace,
) -> Result<Vec<ProgramRuns>> {
    let mut all_runs: Vec<_> = programs.into_iter().map(|program| ProgramRuns { program, runs: Vec::new() }).collect();
    for round in 1..=options.rounds {
        for ProgramRuns { program, runs } in &mut all_runs {
            for engine in engines {
                // One failure already spoils the figure, and repeating a timeout is slow.
                if runs.iter().any(|(kind, outcome)| *kind == engine.kind && outcome.is_err()) {
                    continue;
                }
                let command = engine.command(&workspace.script(program), workspace);
                let outcome =
                    sample::read(&process::run(command, options.timeout(), &workspace.scripts())?, program.group);
                let shown = match &outcome {
                    Ok(sample) => format!("{} {}", table::figure(sample.value), program.group.unit()),
                    Err(failure) => failure.to_string(),
                };
                eprintln!("[{round}/{}] {} on {}: {shown}", options.rounds, program.name, engine.kind);
                runs.push((engine.kind, outcome));
            }
        }
    }
    Ok(all_runs)
}
