//! Runs one process under a time limit and measures its wall time and peak memory.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{mem, thread};

/// Only the end of the output matters, and a runaway script must not swell this process.
const KEPT_OUTPUT_BYTES: u64 = 64 * 1024;
const RSS_UNITS_PER_MIB: f64 = if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 };

pub struct Finished {
    /// `None` if the process was killed at the time limit.
    pub status: Option<ExitStatus>,
    pub elapsed: Duration,
    pub peak_rss_mib: f64,
    pub stdout: String,
    pub stderr: String,
}

/// Output goes to unnamed files in `scratch`, so no reader competes with the process being timed.
pub fn run(mut command: Command, timeout: Duration, scratch: &Path) -> io::Result<Finished> {
    let (stdout, stderr) = (unnamed_file(scratch)?, unnamed_file(scratch)?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let start = Instant::now();
    let mut child = command.spawn()?;
    let id = child.id();

    let (exited, exit) = mpsc::channel();
    let waiter = thread::spawn(move || exited.send(await_exit(id).map(|()| start.elapsed())).is_ok());
    let elapsed = exit.recv_timeout(timeout).ok().transpose()?;
    if elapsed.is_none() {
        child.kill()?;
    }
    waiter.join().map_err(|_| io::Error::other("the waiting thread panicked"))?;

    let (status, usage) = reap(child)?;
    Ok(Finished {
        status: elapsed.map(|_| status),
        elapsed: elapsed.unwrap_or(timeout),
        peak_rss_mib: usage.ru_maxrss as f64 / RSS_UNITS_PER_MIB,
        stdout: read_end(stdout)?,
        stderr: read_end(stderr)?,
    })
}

/// Waits without reaping, so that the id cannot pass to another process while it may still be killed.
fn await_exit(id: u32) -> io::Result<()> {
    let mut info = mem::MaybeUninit::<libc::siginfo_t>::zeroed();
    // SAFETY: `info` is valid for writes of a `siginfo_t`.
    check(unsafe { libc::waitid(libc::P_PID, id, info.as_mut_ptr(), libc::WEXITED | libc::WNOWAIT) })
}

fn reap(child: Child) -> io::Result<(ExitStatus, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers come from live exclusive references of the right types.
    check(unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) })?;
    Ok((ExitStatus::from_raw(status), usage))
}

fn check(result: libc::c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn unnamed_file(folder: &Path) -> io::Result<File> {
    let path = folder.join(format!("output-{}-{:?}", std::process::id(), thread::current().id()));
    let file = File::create_new(&path)?;
    fs::remove_file(path)?;
    Ok(file)
}

fn read_end(mut file: File) -> io::Result<String> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(KEPT_OUTPUT_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(KEPT_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, timeout: Duration) -> Finished {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        run(command, timeout, &std::env::temp_dir()).unwrap()
    }

    #[test]
    fn output_status_and_memory_are_captured() {
        let finished = shell("echo out; echo err >&2; exit 3", Duration::MAX);
        assert_eq!((finished.stdout.as_str(), finished.stderr.as_str()), ("out\n", "err\n"));
        assert_eq!(finished.status.unwrap().code(), Some(3));
        assert!(finished.peak_rss_mib > 0.0);
    }

    #[test]
    fn an_endless_process_is_killed() {
        assert!(shell("while :; do :; done", Duration::ZERO).status.is_none());
    }
}
