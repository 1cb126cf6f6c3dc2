//! Turns a program into the one classic script that every engine runs.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::program::{Group, Program};
use crate::workspace::Workspace;

pub fn write(program: &Program, workspace: &Workspace) -> Result<()> {
    let output = workspace.script(&program.name);
    let sources = &workspace.sources;
    let files_in = |folder: PathBuf| program.files.iter().map(move |file| folder.join(format!("{file}.js")));
    match program.group {
        Group::Octane => {
            let octane = workspace.packages()?.join("benchmark-octane/lib/octane");
            let setup = [sources.join("octane/prelude.js"), octane.join("base.js")];
            let parts = setup.into_iter().chain(files_in(octane)).chain([sources.join("octane/driver.js")]);
            concatenate("", parts, &output)
        }
        Group::PhasesClean | Group::PhasesAfter => {
            let header = format!("var HISTORY = {};\n", program.group == Group::PhasesAfter);
            concatenate(&header, files_in(sources.join("phases")).chain([sources.join("phases/_driver.js")]), &output)
        }
        Group::Libraries => workspace.run_tool(
            Command::new(workspace.packages()?.join(".bin/esbuild"))
                .args(files_in(sources.join("libraries")))
                .args(["--bundle", "--format=iife", "--platform=browser", "--target=esnext", "--log-level=error"])
                .args(["--inject:libraries/support/prelude.js", "--loader:.d.ts=text"])
                .arg("--define:process.env.NODE_ENV=\"production\"")
                .arg(format!("--outfile={}", output.display())),
        ),
    }
}

/// Streams the parts, because on Linux a child's peak memory starts from that of this process.
fn concatenate(header: &str, parts: impl Iterator<Item = PathBuf>, output: &Path) -> Result<()> {
    let mut script = File::create(output).map_err(|error| format!("cannot write {}: {error}", output.display()))?;
    script.write_all(header.as_bytes())?;
    for part in parts {
        let mut file = File::open(&part).map_err(|error| format!("cannot read {}: {error}", part.display()))?;
        io::copy(&mut file, &mut script)?;
        script.write_all(b"\n")?;
    }
    Ok(())
}
