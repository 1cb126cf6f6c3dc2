//! Verdicts, the lists of failures, and the summary.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::options::Options;

const LIST_HEADER: &str = "# The test262 files that fail. `test262 CHECKOUT --update` rewrites this list.\n";

/// How a test file ended.
#[derive(Debug)]
pub enum Verdict {
    Passed,
    Excluded,
    Failed(String),
    /// A panic or a signal. No list excuses that.
    Crashed(String),
}

impl Verdict {
    pub fn failure_line(&self, test: &str) -> Option<String> {
        match self {
            Verdict::Passed | Verdict::Excluded => None,
            Verdict::Failed(reason) => Some(format!("FAIL {test}: {reason}")),
            Verdict::Crashed(reason) => Some(format!("CRASH {test}: {reason}")),
        }
    }
}

fn read_list(path: &Path) -> io::Result<BTreeSet<String>> {
    let text = match std::fs::read_to_string(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        other => other?,
    };
    Ok(text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect())
}

/// Brings a list up to date for the tests that ran, and leaves its other entries alone.
fn update_list(path: &Path, verdicts: &BTreeMap<String, Verdict>) -> io::Result<()> {
    let mut list = read_list(path)?;
    list.retain(|test| !verdicts.contains_key(test));
    let failures = verdicts.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Failed(_) | Verdict::Crashed(_)));
    list.extend(failures.map(|(test, _)| test.clone()));
    std::fs::write(path, list.iter().fold(String::from(LIST_HEADER), |text, test| text + test + "\n"))
}

/// The list of recent failures lies beside the runner, in the build folder. Each checkout has its own.
fn last_failures_path(options: &Options) -> io::Result<PathBuf> {
    let checkout = BuildHasherDefault::<DefaultHasher>::new().hash_one(options.checkout.canonicalize()?);
    Ok(std::env::current_exe()?.with_file_name(format!("test262-last-failures-{checkout:x}.txt")))
}

pub fn last_failures(options: &Options) -> io::Result<BTreeSet<String>> {
    read_list(&last_failures_path(options)?)
}

/// Prints what differs from the expected failures, then the totals. Gives whether nothing did.
pub fn conclude(options: &Options, verdicts: &BTreeMap<String, Verdict>) -> io::Result<bool> {
    update_list(&last_failures_path(options)?, verdicts)?;
    if options.update {
        update_list(&options.expected, verdicts)?;
    }
    let expected = read_list(&options.expected)?;
    let mut out = io::stdout().lock();
    let (mut passed, mut excluded, mut known, mut new, mut stale) = (0_usize, 0, 0, 0, 0_usize);
    for (test, verdict) in verdicts {
        match (verdict, expected.contains(test)) {
            (Verdict::Excluded, _) => excluded += 1,
            (Verdict::Passed, false) => passed += 1,
            (Verdict::Passed, true) => {
                stale += 1;
                writeln!(out, "PASS {test}: listed as failing; --update removes it from the list")?;
            }
            (Verdict::Failed(_), true) => known += 1,
            (Verdict::Failed(_) | Verdict::Crashed(_), _) => {
                new += 1;
                if let Some(line) = verdict.failure_line(test).filter(|_| !options.verbose) {
                    writeln!(out, "{line}")?;
                }
            }
        }
    }
    let (passing, in_scope) = (passed + stale, verdicts.len() - excluded);
    // Rounded down, so that 100% means all.
    let rate = (passing * 10_000).checked_div(in_scope).unwrap_or(0) as f64 / 100.0;
    writeln!(out, "{passing} of {in_scope} files pass ({rate:.2}%); {excluded} excluded, {known} expected to fail")?;
    writeln!(out, "{passed} passed, {} failed, {} skipped", new + stale, excluded + known)?;
    Ok(new + stale == 0)
}
