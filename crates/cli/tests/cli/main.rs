//! Runs `tack` as a user does.

mod diagnostics;
mod errors;
mod modules;
mod options;
mod sources;
mod streams;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// An empty folder for the running test, in which `tack` is started.
struct Folder(PathBuf);

/// How a run ended.
#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Folder {
        let test = std::thread::current().name().expect("a test's thread has its name").replace("::", "-");
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("cli").join(test);
        _ = std::fs::remove_dir_all(&path);
        std::fs::create_dir_all(&path).unwrap();
        Folder(path)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Folder {
        let path = self.0.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tack"));
        command.args(arguments).current_dir(&self.0).env_remove("TACK_LOG");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn tack(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }
}

fn tack(arguments: &[&str]) -> Run {
    Folder::new().tack(arguments)
}

impl Run {
    fn of(command: &mut Command, input: &[u8]) -> Run {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Succeeded with this output, and said nothing else.
    #[track_caller]
    fn prints(&self, stdout: &str) {
        assert_eq!((self.status, &*self.stdout, &*self.stderr), (Some(0), stdout, ""));
    }

    /// Ended with this status, and has this in its message.
    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(message), "{self:#?}");
    }
}
