//! Turns a program into the one classic script that every engine runs.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::program::{Group, Program};
use crate::workspace::Workspace;

pub fn write(program: &Program, workspace: &Workspace) -> Result<()> {
    let output = workspace.script(program);
    let sources = &workspace.sources;
    let files_in = |folder: PathBuf| program.files.iter().map(move |file| folder.join(format!("{file}.js")));
    match program.group {
        Group::Octane => {
            let octane = workspace.packages()?.join("benchmark-octane/lib/octane");
            let setup = [sources.join("octane/prelude.js"), octane.join("base.js")];
            let parts = setup.into_iter().chain(files_in(octane)).chain([sources.join("octane/driver.js")]);
            concatenate("", parts, &output)
        }
        Group::Libraries => bundle(files_in(sources.join("libraries")), &output, workspace),
        _ => write_scenario(program, &output, workspace),
    }
}

fn write_scenario(program: &Program, output: &Path, workspace: &Workspace) -> Result<()> {
    let (Some(suite), [file]) = (program.group.scenario_suite(), program.files.as_slice()) else {
        return Err(format!("{} is not a scenario", program.name).into());
    };
    let mut header = format!("var HISTORY = {};\n", program.group == suite.after);
    if let Some(variant) = &program.variant {
        header += &format!("var VARIANT = {};\n", serde_json::to_string(variant)?);
    }
    let mut scenario = workspace.sources.join(suite.folder).join(format!("{file}.js"));
    let module = scenario.with_extension("mjs");
    if module.is_file() {
        scenario = workspace.scripts().join(format!("{file}.bundle"));
        bundle([module], &scenario, workspace)?;
    }
    let driver = if program.has_timeline { "phases/_timeline.js" } else { "phases/_driver.js" };
    concatenate(&header, [scenario, workspace.sources.join(driver)].into_iter(), output)
}

fn bundle(entries: impl IntoIterator<Item = PathBuf>, output: &Path, workspace: &Workspace) -> Result<()> {
    workspace.run_tool(
        Command::new(workspace.packages()?.join(".bin/esbuild"))
            .args(entries)
            .args(["--bundle", "--format=iife", "--platform=browser", "--target=esnext", "--log-level=error"])
            .args(["--inject:libraries/support/prelude.js", "--loader:.d.ts=text"])
            .arg("--define:process.env.NODE_ENV=\"production\"")
            .arg(format!("--outfile={}", output.display())),
    )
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
