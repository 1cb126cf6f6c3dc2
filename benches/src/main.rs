//! The benchmark command: runs Tack beside its peers and compares their speed, memory and results.

mod engine;
mod process;
mod program;
mod report;
mod sample;
mod script;
mod statistics;
mod table;
mod workspace;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use engine::{Engine, EngineKind};
use program::{Program, Suite};
use report::{ProgramRuns, Report};
use workspace::Workspace;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs Tack and the peer engines on PATH, checks their results and compares their speed.
#[derive(Parser)]
struct Options {
    /// Suites to run [default: classic, or every suite when --programs is given]
    #[arg(long, alias = "suite", value_delimiter = ',')]
    suites: Vec<Suite>,
    /// Programs to run; a scenario's name selects both of its forms [default: all in the suites]
    #[arg(long, alias = "program", value_delimiter = ',')]
    programs: Vec<String>,
    /// Engines to run [default: tack, tack-no-jit and the peers on PATH]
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
    /// Only writes the scripts and prints their paths
    #[arg(long)]
    prepare: bool,
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    let workspace = Workspace::locate()?;
    let programs = program::select(program::catalog(&workspace.sources)?, &options.suites, &options.programs)?;
    for program in &programs {
        script::write(program, &workspace)?;
    }
    if options.prepare {
        for program in &programs {
            println!("{}", workspace.script(&program.name).display());
        }
        return Ok(ExitCode::SUCCESS);
    }

    let engines = engine::find(&options.engines, options.tack.as_deref(), &workspace)?;
    let runs = measure(programs, &engines, options, &workspace)?;
    let report = Report::new(engines, options.rounds, runs);
    print!("{}", table::render(&report));
    if let Some(path) = &options.json {
        let json = serde_json::to_string_pretty(&report)? + "\n";
        fs::write(path, json).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(if report.tack_failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Engines take turns on each program, so that drift in the machine's speed reaches all of them alike.
fn measure(
    programs: Vec<Program>,
    engines: &[Engine],
    options: &Options,
    workspace: &Workspace,
) -> Result<Vec<ProgramRuns>> {
    let timeout = Duration::from_secs(options.timeout.into());
    let mut all_runs: Vec<_> = programs.into_iter().map(|program| ProgramRuns { program, runs: Vec::new() }).collect();
    for round in 1..=options.rounds {
        for ProgramRuns { program, runs } in &mut all_runs {
            for engine in engines {
                // One failure already spoils the figure, and repeating a timeout is slow.
                if runs.iter().any(|(kind, outcome)| *kind == engine.kind && outcome.is_err()) {
                    continue;
                }
                let command = engine.command(&workspace.script(&program.name), workspace);
                let outcome = sample::read(&process::run(command, timeout, &workspace.scripts())?, program.group);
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
