//! The `tack` command.

#![forbid(unsafe_code)]

mod events;
mod options;
mod output;
mod report;
mod run;

use clap::Parser;

fn main() {
    let options = options::Options::parse();
    output::flush_on_panic();
    let status = run::run(&options).map_or_else(|error| report::report(&error), |()| report::Status::Success);
    output::exit(status);
}
