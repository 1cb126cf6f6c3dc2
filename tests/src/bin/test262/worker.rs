//! Worker processes. Each reads the name of a test from a line, and answers with a line.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::execute::run_test;
use crate::options::Options;
use crate::results::Verdict;
use crate::suite::Suite;

/// The worker's side.
pub fn serve(options: &Options) -> io::Result<()> {
    // A panic cannot unwind through the engine, so the worker answers from where it stands and ends.
    std::panic::set_hook(Box::new(|panic| {
        _ = answer(&Verdict::Crashed(panic.to_string()));
        std::process::exit(101);
    }));
    let mut suite = Suite::open(&options.checkout)?;
    io::stdin().lines().try_for_each(|name| answer(&run_test(&mut suite, options, &name?)))
}

fn answer(verdict: &Verdict) -> io::Result<()> {
    let line = match verdict {
        Verdict::Passed => "passed".into(),
        Verdict::Excluded => "excluded".into(),
        Verdict::Failed(reason) => format!("failed {reason}"),
        Verdict::Crashed(reason) => format!("crashed {reason}"),
    };
    writeln!(io::stdout(), "{}", line.replace(char::is_control, " "))
}

struct Worker {
    process: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start() -> io::Result<Worker> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("--worker").args(std::env::args_os().skip(1)).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn()?;
        let (requests, answers) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        Ok(Worker { process, requests, answers: BufReader::new(answers) })
    }

    fn run(&mut self, test: &str) -> io::Result<Verdict> {
        let mut line = String::new();
        if self.requests.write_all(format!("{test}\n").as_bytes()).is_ok() {
            self.answers.read_line(&mut line)?;
        }
        let line = line.trim_end();
        Ok(match line.split_once(' ').unwrap_or((line, "")) {
            ("passed", _) => Verdict::Passed,
            ("excluded", _) => Verdict::Excluded,
            ("failed", reason) => Verdict::Failed(reason.into()),
            ("", _) => Verdict::Crashed(self.process.wait()?.to_string()),
            (_, reason) => Verdict::Crashed(reason.into()),
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Either fails only if the process has ended already.
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Runs the tests on as many workers as the options ask for.
pub fn run_all(options: &Options, tests: &[String]) -> io::Result<BTreeMap<String, Verdict>> {
    // A faulty checkout is reported once, here, and not as a crash of each test.
    Suite::open(&options.checkout)?;
    let jobs = options.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let next = AtomicUsize::new(0);
    let drive_worker = || -> io::Result<Vec<(String, Verdict)>> {
        let mut verdicts = Vec::new();
        let mut worker = Worker::start()?;
        while let Some(test) = tests.get(next.fetch_add(1, Ordering::Relaxed)) {
            let verdict = worker.run(test)?;
            if let Verdict::Crashed(_) = verdict {
                worker = Worker::start()?;
            }
            if let Some(line) = verdict.failure_line(test).filter(|_| options.verbose) {
                writeln!(io::stdout(), "{line}")?;
            }
            verdicts.push((test.clone(), verdict));
        }
        Ok(verdicts)
    };
    thread::scope(|scope| {
        let drivers: Vec<_> = (0..jobs).map(|_| scope.spawn(drive_worker)).collect();
        let mut verdicts = BTreeMap::new();
        for driver in drivers {
            verdicts.extend(driver.join().expect("a driver does not panic")?);
        }
        Ok(verdicts)
    })
}
