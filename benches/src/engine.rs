//! Finds the engines and knows how each one runs a classic script.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

use clap::ValueEnum;
use serde::Serialize;

use crate::Result;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum EngineKind {
    Tack,
    TackNoRespecialize,
    TackNoJit,
    Node,
    Bun,
    Qjs,
    Boa,
}

impl EngineKind {
    pub fn is_tack(self) -> bool {
        matches!(self, Self::Tack | Self::TackNoRespecialize | Self::TackNoJit)
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[derive(Serialize)]
pub struct Engine {
    #[serde(rename = "name")]
    pub kind: EngineKind,
    pub version: String,
    #[serde(skip)]
    pub executable: PathBuf,
}

impl Engine {
    fn new(kind: EngineKind, executable: PathBuf) -> Result<Self> {
        // QuickJS has no version option, but its help opens with the version.
        let option = if kind == EngineKind::Qjs { "--help" } else { "--version" };
        let output = Command::new(&executable).arg(option).output();
        let output = output.map_err(|error| format!("cannot run {}: {error}", executable.display()))?;
        Ok(Self { kind, version: parse_version(&String::from_utf8_lossy(&output.stdout)).into(), executable })
    }

    pub fn command(&self, script: &Path, workspace: &Workspace) -> Command {
        self.command_with(&[], script, workspace)
    }

    /// Makes Tack write its events to `trace`.
    pub fn traced_command(&self, script: &Path, trace: &Path, workspace: &Workspace) -> Command {
        self.command_with(&["--trace".as_ref(), trace.as_os_str()], script, workspace)
    }

    fn command_with(&self, options: &[&OsStr], script: &Path, workspace: &Workspace) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(options);
        match self.kind {
            EngineKind::Tack => command.args(["--script", "--shell"]),
            EngineKind::TackNoRespecialize => command.args(["--no-respecialize", "--script", "--shell"]),
            EngineKind::TackNoJit => command.args(["--no-jit", "--script", "--shell"]),
            EngineKind::Node | EngineKind::Bun => command.arg(workspace.sources.join("host.cjs")),
            EngineKind::Qjs => command.arg("--script"),
            EngineKind::Boa => &mut command,
        }
        .arg(script);
        command
    }
}

/// Finds the `wanted` engines, or all available ones if none is named.
pub fn find(wanted: &[EngineKind], tack: Option<&Path>, workspace: &Workspace) -> Result<Vec<Engine>> {
    let mut tack = tack.map(PathBuf::from);
    let mut engines = Vec::new();
    for &kind in EngineKind::value_variants().iter().filter(|kind| wanted.is_empty() || wanted.contains(kind)) {
        if kind.is_tack() && tack.is_none() {
            tack = Some(workspace.build_tack()?);
        }
        match if kind.is_tack() { tack.clone() } else { search_path(&kind.to_string()) } {
            Some(executable) => engines.push(Engine::new(kind, executable)?),
            None if wanted.is_empty() => {}
            None => return Err(format!("{kind} is not on PATH").into()),
        }
    }
    Ok(engines)
}

fn search_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0))
}

fn parse_version(output: &str) -> &str {
    let words = output.lines().next().unwrap_or_default().split_whitespace();
    let mut words = words.map(|word| word.trim_start_matches('v'));
    words.find(|word| word.starts_with(|first: char| first.is_ascii_digit())).unwrap_or("unknown")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_found_in_each_format() {
        assert_eq!(parse_version("v26.10.0\n"), "26.10.0");
        assert_eq!(parse_version("tack 0.1.0\n"), "0.1.0");
        assert_eq!(parse_version("QuickJS version 2025-09-13\nusage: qjs"), "2025-09-13");
        assert_eq!(parse_version(""), "unknown");
    }
}
