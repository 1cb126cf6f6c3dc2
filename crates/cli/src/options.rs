//! The command line.

use std::path::PathBuf;

use clap::Parser;
use tackjs::Stress;

const EXIT_STATUS: &str = "\
Exit status:
  0  success
  1  uncaught error, syntax error or unhandled rejection
  2  wrong usage, or a file that cannot be read
  3  out of memory";

/// Runs JavaScript, on an engine that adapts when the workload changes.
#[derive(Parser, Debug)]
#[command(name = "tack", version, after_help = EXIT_STATUS, arg_required_else_help = true)]
#[command(
    override_usage = "tack [OPTIONS] FILE [ARGS]...\n       tack [OPTIONS] -e CODE\n       tack [OPTIONS] -p CODE"
)]
pub struct Options {
    /// The file to run, or - for standard input, and its arguments; the script finds all of them in scriptArgs
    #[arg(value_name = "FILE", trailing_var_arg = true, required_unless_present_any = ["eval", "print"])]
    pub operands: Vec<PathBuf>,

    /// Evaluate CODE
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    pub eval: Option<String>,

    /// Evaluate CODE and print the result
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with_all = ["eval", "module"])]
    pub print: Option<String>,

    /// Run as a classic script, whatever the file's name
    #[arg(long, conflicts_with = "module")]
    pub script: bool,

    /// Run as an ES module, as .mjs files are
    #[arg(long)]
    pub module: bool,

    /// Run a classic script first (repeatable)
    #[arg(long, value_name = "FILE")]
    pub preload: Vec<PathBuf>,

    /// Add the engine-shell globals print, load, read, gc and $262
    #[arg(long)]
    pub shell: bool,

    /// Only interpret; map no executable memory
    #[arg(long, help_heading = "Engine")]
    pub no_jit: bool,

    /// Never look at compiled code again to see whether it could be narrower
    #[arg(long, help_heading = "Engine")]
    pub no_respecialize: bool,

    /// Any of jit (compile at once), deopt (fail guards at random), gc (collect very often), with commas between
    #[arg(long, value_name = "MODES", help_heading = "Engine")]
    pub stress: Option<Stress>,

    /// Tell on stderr what is compiled and deoptimized, and why (TACK_LOG takes a tracing filter)
    #[arg(long, help_heading = "Diagnostics")]
    pub log: bool,

    /// Write every event to FILE as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Diagnostics")]
    pub trace: Option<PathBuf>,

    /// Print the engine's counters on stderr at exit
    #[arg(long, help_heading = "Diagnostics")]
    pub stats: bool,
}
