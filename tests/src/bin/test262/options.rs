//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;
use tackjs::Stress;

/// Runs test262 on Tack. Fails if the result differs in any way from the list of expected failures.
#[derive(Parser)]
#[command(name = "test262")]
pub struct Options {
    /// A checkout of test262
    pub checkout: PathBuf,

    /// Run only the tests whose path contains one of these, such as built-ins/Array/
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,

    /// How many tests run at once [default: one for each core]
    #[arg(short, long)]
    pub jobs: Option<NonZeroUsize>,

    /// Only interpret
    #[arg(long)]
    pub no_jit: bool,

    /// Any of jit, deopt and gc, with commas between
    #[arg(long, value_name = "MODES")]
    pub stress: Option<Stress>,

    /// The time limit of one test
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    pub timeout: u64,

    /// Give the reason for every failure as it happens, expected ones too
    #[arg(short, long)]
    pub verbose: bool,

    /// Run only the tests that failed when they last ran
    #[arg(long)]
    pub failed: bool,

    /// The list of expected failures
    #[arg(long, value_name = "FILE", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/test262-failures.txt"))]
    pub expected: PathBuf,

    /// Rewrite that list for the tests that ran
    #[arg(long)]
    pub update: bool,

    /// Run the tests named on standard input, and answer each with a line
    #[arg(long, hide = true)]
    pub worker: bool,
}
