//! The benchmark programs, their suites, and the choice among them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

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
    /// Stable, alternating, sudden and gradual workloads, some of them on npm libraries
    Changes,
    /// Patterns known to cause repeated deoptimization or lasting slowness
    Patterns,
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
    ChangesClean,
    ChangesAfter,
    PatternsClean,
    PatternsAfter,
    Libraries,
}

/// A folder of scenarios, each of which runs clean and after its history.
pub struct ScenarioSuite {
    suite: Suite,
    pub folder: &'static str,
    pub clean: Group,
    pub after: Group,
}

static SCENARIO_SUITES: [ScenarioSuite; 3] = [
    ScenarioSuite { suite: Suite::Phases, folder: "phases", clean: Group::PhasesClean, after: Group::PhasesAfter },
    ScenarioSuite {
        suite: Suite::Changes,
        folder: "phases/changes",
        clean: Group::ChangesClean,
        after: Group::ChangesAfter,
    },
    ScenarioSuite {
        suite: Suite::Patterns,
        folder: "phases/patterns",
        clean: Group::PatternsClean,
        after: Group::PatternsAfter,
    },
];

impl Group {
    pub fn scenario_suite(self) -> Option<&'static ScenarioSuite> {
        SCENARIO_SUITES.iter().find(|suite| suite.clean == self || suite.after == self)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Octane => "Octane",
            Self::PhasesClean => "Phases, clean",
            Self::PhasesAfter => "Phases, after history",
            Self::ChangesClean => "Changes, clean",
            Self::ChangesAfter => "Changes, after history",
            Self::PatternsClean => "Patterns, clean",
            Self::PatternsAfter => "Patterns, after history",
            Self::Libraries => "Libraries",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Octane => "points",
            Self::Libraries => "ms",
            _ => "steps/s",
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
    /// The program's own files, without their extension, in the folder of its group.
    pub files: Vec<String>,
    /// One of the words on a scenario's `// Variants:` line.
    pub variant: Option<String>,
    /// Whether the scenario also records its throughput over time.
    pub has_timeline: bool,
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
        let files = files.iter().map(|&file| file.into()).collect();
        Self { name: name.into(), group, files, variant: None, has_timeline: false }
    }

    /// The name that both forms of a scenario share.
    pub fn scenario(&self) -> Option<&str> {
        self.group.scenario_suite().and(self.name.rsplit_once('-')).map(|(scenario, _)| scenario)
    }

    /// For a scenario after its history, the name of its clean form.
    pub fn clean_twin(&self) -> Option<String> {
        let is_after = self.group.scenario_suite()?.after == self.group;
        self.scenario().filter(|_| is_after).map(|scenario| format!("{scenario}-clean"))
    }

    fn is_in(&self, suite: Suite) -> bool {
        match suite {
            Suite::Classic => CLASSIC.contains(&self.name.as_str()),
            Suite::Octane => self.group == Group::Octane,
            Suite::Libraries => self.group == Group::Libraries,
            _ => self.group.scenario_suite().is_some_and(|own| own.suite == suite),
        }
    }

    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.scenario().is_some_and(|scenario| scenario == name || self.files == [name])
    }
}

/// Lists every program, group by group.
pub fn catalog(sources: &Path) -> Result<Vec<Program>> {
    let mut programs = Vec::from(CLASSIC.map(|name| Program::new(name, Group::Octane, &[name])));
    programs.extend(REST_OF_OCTANE.map(|(name, files)| Program::new(name, Group::Octane, files)));
    for suite in &SCENARIO_SUITES {
        let scenarios = scripts(&sources.join(suite.folder))?;
        for (form, group) in [("clean", suite.clean), ("after", suite.after)] {
            for (file, path) in &scenarios {
                programs.extend(variants(&fs::read_to_string(path)?).into_iter().map(|variant| {
                    let name: Vec<&str> = [Some(file.as_str()), variant, Some(form)].into_iter().flatten().collect();
                    Program { variant: variant.map(String::from), ..Program::new(&name.join("-"), group, &[file]) }
                }));
            }
        }
    }
    let jobs = scripts(&sources.join("libraries"))?;
    programs.extend(jobs.keys().map(|name| Program::new(name, Group::Libraries, &[name])));
    Ok(programs)
}

fn variants(source: &str) -> Vec<Option<&str>> {
    let line = source.lines().find_map(|line| line.strip_prefix("// Variants:"));
    line.map_or_else(|| vec![None], |words| words.split_whitespace().map(Some).collect())
}

fn scripts(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut scripts = BTreeMap::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("cannot list {}: {error}", folder.display()))? {
        let file = entry?.file_name();
        let name = file.to_str().and_then(|file| file.strip_suffix(".js").or_else(|| file.strip_suffix(".mjs")));
        scripts.extend(name.filter(|name| !name.starts_with('_')).map(|name| (name.into(), folder.join(&file))));
    }
    Ok(scripts)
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
    fn variants_are_chosen_together_or_alone() {
        assert_eq!(selected(&[Suite::Changes], &["alternating"]).unwrap().len(), 8);
        assert_eq!(selected(&[], &["alternating-1ms"]).unwrap(), ["alternating-1ms-clean", "alternating-1ms-after"]);
    }

    #[test]
    fn a_name_outside_the_chosen_suites_is_an_error() {
        assert!(selected(&[Suite::Classic], &["zod"]).is_err());
        assert!(selected(&[], &["_driver"]).is_err());
    }
}
