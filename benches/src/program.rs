//! The benchmark programs, their suites, and the choice among them.

use std::fs;
use std::path::Path;

use clap::ValueEnum;
use serde::Serialize;

use crate::Result;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Suite {
    /// Seven small programs of Octane
    Classic,
    /// All 15 programs of Octane
    Octane,
    /// Steady-state speed, clean and after a different history
    Phases,
    /// Popular npm libraries, timed as whole processes
    Libraries,
}

/// Programs that share a unit, a table and a geometric mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Group {
    Octane,
    PhasesClean,
    PhasesAfter,
    Libraries,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Octane => "Octane",
            Self::PhasesClean => "Phases, clean",
            Self::PhasesAfter => "Phases, after history",
            Self::Libraries => "Libraries",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Octane => "points",
            Self::PhasesClean | Self::PhasesAfter => "steps/s",
            Self::Libraries => "ms",
        }
    }

    /// How many times faster `own` is than `other`, whichever way the unit points.
    pub fn speedup(self, own: f64, other: f64) -> f64 {
        if self == Self::Libraries { other / own } else { own / other }
    }
}

pub struct Program {
    pub name: String,
    pub group: Group,
    /// The program's own files, without `.js`, in the folder of its group.
    pub files: Vec<String>,
}

const CLASSIC: [&str; 7] = ["richards", "deltablue", "crypto", "raytrace", "earley-boyer", "splay", "navier-stokes"];

const REST_OF_OCTANE: [(&str, &[&str]); 8] = [
    ("regexp", &["regexp"]),
    ("pdfjs", &["pdfjs"]),
    ("mandreel", &["mandreel"]),
    ("gameboy", &["gbemu-part1", "gbemu-part2"]),
    ("code-load", &["code-load"]),
    ("box2d", &["box2d"]),
    ("zlib", &["zlib", "zlib-data"]),
    ("typescript", &["typescript", "typescript-input", "typescript-compiler"]),
];

impl Program {
    pub fn new(name: &str, group: Group, files: &[&str]) -> Self {
        Self { name: name.into(), group, files: files.iter().map(|&file| file.into()).collect() }
    }

    fn is_in(&self, suite: Suite) -> bool {
        match suite {
            Suite::Classic => CLASSIC.contains(&self.name.as_str()),
            Suite::Octane => self.group == Group::Octane,
            Suite::Phases => matches!(self.group, Group::PhasesClean | Group::PhasesAfter),
            Suite::Libraries => self.group == Group::Libraries,
        }
    }

    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.is_in(Suite::Phases) && self.files == [name]
    }
}

/// Lists every program, group by group.
pub fn catalog(sources: &Path) -> Result<Vec<Program>> {
    let mut programs = Vec::from(CLASSIC.map(|name| Program::new(name, Group::Octane, &[name])));
    programs.extend(REST_OF_OCTANE.map(|(name, files)| Program::new(name, Group::Octane, files)));
    let scenarios = script_names(&sources.join("phases"))?;
    for (suffix, group) in [("clean", Group::PhasesClean), ("after", Group::PhasesAfter)] {
        programs.extend(scenarios.iter().map(|name| Program::new(&format!("{name}-{suffix}"), group, &[name])));
    }
    let jobs = script_names(&sources.join("libraries"))?;
    programs.extend(jobs.iter().map(|name| Program::new(name, Group::Libraries, &[name])));
    Ok(programs)
}

fn script_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("cannot list {}: {error}", folder.display()))? {
        let file = entry?.file_name();
        let name = file.to_str().and_then(|file| file.strip_suffix(".js"));
        names.extend(name.filter(|name| !name.starts_with('_')).map(String::from));
    }
    names.sort();
    Ok(names)
}

pub fn select(mut programs: Vec<Program>, suites: &[Suite], names: &[String]) -> Result<Vec<Program>> {
    let suites = if suites.is_empty() && names.is_empty() { &[Suite::Classic] } else { suites };
    programs.retain(|program| suites.is_empty() || suites.iter().any(|&suite| program.is_in(suite)));
    if let Some(unknown) = names.iter().find(|name| !programs.iter().any(|program| program.answers_to(name))) {
        let known: Vec<&str> = programs.iter().map(|program| program.name.as_str()).collect();
        return Err(format!("no program is named {unknown}; choose from {}", known.join(", ")).into());
    }
    programs.retain(|program| names.is_empty() || names.iter().any(|name| program.answers_to(name)));
    Ok(programs)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selected(suites: &[Suite], names: &[&str]) -> Result<Vec<String>> {
        let names: Vec<String> = names.iter().map(|&name| name.into()).collect();
        let programs = select(catalog(Path::new(env!("CARGO_MANIFEST_DIR")))?, suites, &names)?;
        Ok(programs.into_iter().map(|program| program.name).collect())
    }

    #[test]
    fn the_default_is_the_classic_suite() {
        assert_eq!(selected(&[], &[]).unwrap(), CLASSIC);
    }

    #[test]
    fn overlapping_suites_run_a_program_once() {
        assert_eq!(selected(&[Suite::Classic, Suite::Octane], &[]).unwrap().len(), 15);
    }

    #[test]
    fn names_reach_every_suite_and_both_forms_of_a_scenario() {
        let names = selected(&[], &["zod", "hot-patch", "typescript"]).unwrap();
        assert_eq!(names, ["typescript", "hot-patch-clean", "hot-patch-after", "zod"]);
    }

    #[test]
    fn a_name_outside_the_chosen_suites_is_an_error() {
        assert!(selected(&[Suite::Classic], &["zod"]).is_err());
        assert!(selected(&[], &["_driver"]).is_err());
    }
}
