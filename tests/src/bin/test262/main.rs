//! Runs test262, the conformance suite of ECMAScript, and compares the result with the expected failures.
//!
//! Tests run in worker processes, each of which runs many, with a fresh runtime for each. So a crash costs one test
//! and is reported under that test's name.

mod execute;
mod metadata;
mod options;
mod results;
mod suite;
mod worker;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use crate::options::Options;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(cause) => {
            eprintln!("test262: {cause}");
            ExitCode::from(2)
        }
    }
}

/// Whether all went as expected.
fn run(options: &Options) -> io::Result<bool> {
    if options.worker {
        return worker::serve(options).map(|()| true);
    }
    let mut tests = suite::find_tests(&options.checkout, &options.filters)?;
    if options.failed {
        let failures = results::last_failures(options)?;
        tests.retain(|test| failures.contains(test));
    } else if tests.is_empty() {
        return Err(io::Error::other("no test matches the filter"));
    }
    let verdicts = worker::run_all(options, &tests)?;
    results::conclude(options, &verdicts)
}
