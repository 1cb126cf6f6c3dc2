//! Where the sources and generated files are, and the tools that produce the latter.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use crate::Result;
use crate::program::Program;

pub struct Workspace {
    /// The `benches` folder.
    pub sources: PathBuf,
    target: PathBuf,
}

impl Workspace {
    pub fn locate() -> Result<Self> {
        let executable = env::current_exe()?;
        let target = executable.ancestors().nth(2).ok_or("the executable is not in a Cargo target folder")?;
        let workspace = Self { sources: env!("CARGO_MANIFEST_DIR").into(), target: target.into() };
        fs::create_dir_all(workspace.scripts())?;
        Ok(workspace)
    }

    pub fn scripts(&self) -> PathBuf {
        self.target.join("bench")
    }

    pub fn script(&self, program: &Program) -> PathBuf {
        let suffix = if program.has_timeline { "-timeline" } else { "" };
        self.scripts().join(format!("{}{suffix}.js", program.name))
    }

    /// Returns `node_modules`, after installing it if it is missing.
    pub fn packages(&self) -> Result<PathBuf> {
        let packages = self.sources.join("node_modules");
        if !packages.is_dir() {
            self.run_tool(Command::new("npm").args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
        }
        Ok(packages)
    }

    pub fn build_tack(&self) -> Result<PathBuf> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        self.run_tool(cargo.args(["build", "--release", "-p", "tackjs-cli", "--target-dir"]).arg(&self.target))?;
        Ok(self.target.join("release/tack"))
    }

    /// Runs a tool in the `benches` folder. Its output goes to stderr, which leaves stdout to the report.
    pub fn run_tool(&self, command: &mut Command) -> Result<()> {
        let status = command.current_dir(&self.sources).stdout(io::stderr()).status();
        let tool = Path::new(command.get_program()).display();
        match status {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("{tool} failed ({status})").into()),
            Err(error) => Err(format!("cannot run {tool}: {error}").into()),
        }
    }
}
