//! Reads a measurement, or the reason there is none, from a finished process.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::process::Finished;
use crate::program::Group;
use crate::timeline::Timeline;

pub struct Sample {
    /// The figure, in the unit of the program's group.
    pub value: f64,
    pub peak_rss_mib: f64,
    /// What engines must agree on. Octane programs check themselves and have none.
    pub result: Option<Value>,
    pub timeline: Option<Timeline>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "detail", rename_all = "kebab-case")]
pub enum Failure {
    Failed(String),
    Timeout(String),
    Wrong(String),
}

impl Failure {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Failed(_) => "FAILED",
            Self::Timeout(_) => "TIMEOUT",
            Self::Wrong(_) => "WRONG",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Failed(detail) | Self::Timeout(detail) | Self::Wrong(detail)) = self;
        write!(formatter, "{} ({detail})", self.label())
    }
}

pub type Outcome = Result<Sample, Failure>;

/// The line of JSON that a script prints at its end.
#[derive(Deserialize)]
struct Printed {
    #[serde(alias = "rate")]
    score: Option<f64>,
    result: Option<Value>,
    timeline: Option<Timeline>,
}

pub fn read(finished: &Finished, group: Group) -> Outcome {
    let status = finished.status.ok_or_else(|| Failure::Timeout(format!("killed after {:?}", finished.elapsed)))?;
    let failed = |reason: &dyn fmt::Display| match complaint(&finished.stderr) {
        Some(line) => Failure::Failed(format!("{reason}; {line:.200}")),
        None => Failure::Failed(reason.to_string()),
    };
    if !status.success() {
        return Err(failed(&status));
    }
    let mut printed: Option<Printed> = finished.stdout.lines().rev().find_map(|line| serde_json::from_str(line).ok());
    let timeline = printed.as_mut().and_then(|printed| printed.timeline.take());
    let (value, result) = match (group, printed) {
        (Group::Octane, Some(Printed { score, .. })) => (score, None),
        (Group::Libraries, Some(Printed { result: Some(result), .. })) => {
            (Some(finished.elapsed.as_secs_f64() * 1000.0), Some(result))
        }
        (_, Some(Printed { score, result: Some(result), .. })) => (score, Some(result)),
        _ => (None, None),
    };
    let value = value.filter(|&value| value > 0.0).ok_or_else(|| failed(&"printed no result"))?;
    Ok(Sample { value, peak_rss_mib: finished.peak_rss_mib, result, timeline })
}

/// Picks the error message from among the source excerpts and stack frames around it.
fn complaint(stderr: &str) -> Option<&str> {
    let mut lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.clone().find(|line| line.contains("Error:") || line.starts_with("error:")).or_else(|| lines.next())
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::time::Duration;

    use super::*;

    fn printing(stdout: &str) -> Finished {
        Finished {
            status: Some(ExitStatus::default()),
            elapsed: Duration::from_millis(250),
            peak_rss_mib: 8.0,
            stdout: stdout.into(),
            stderr: String::new(),
        }
    }

    #[test]
    fn each_group_has_its_own_figure() {
        let figure = |stdout, group| read(&printing(stdout), group).map(|sample| (sample.value, sample.result));
        assert_eq!(figure("noise\n{\"score\":1200}\nundefined\n", Group::Octane), Ok((1200.0, None)));
        assert_eq!(figure(r#"{"rate":7.5,"result":42}"#, Group::PhasesAfter), Ok((7.5, Some(42.into()))));
        assert_eq!(figure(r#"{"result":"ab/9"}"#, Group::Libraries), Ok((250.0, Some("ab/9".into()))));
    }

    #[test]
    fn incomplete_output_is_a_failure() {
        for (stdout, group) in [
            ("", Group::Libraries),
            (r#"{"score":null}"#, Group::Octane),
            (r#"{"score":0}"#, Group::Octane),
            (r#"{"rate":5}"#, Group::PhasesClean),
        ] {
            assert_eq!(read(&printing(stdout), group).err(), Some(Failure::Failed("printed no result".into())));
        }
    }

    #[test]
    fn a_bad_exit_outweighs_a_printed_score() {
        let mut finished = printing(r#"{"score":1}"#);
        finished.stderr = "a.js:1\n  f()\n\nTypeError: f is not a function\n  at a.js:1\n".into();
        finished.status = Some(ExitStatus::from_raw(1 << 8));
        let detail = "exit status: 1; TypeError: f is not a function";
        assert_eq!(read(&finished, Group::Octane).err(), Some(Failure::Failed(detail.into())));
        finished.status = None;
        assert!(matches!(read(&finished, Group::Octane), Err(Failure::Timeout(_))));
    }
}
