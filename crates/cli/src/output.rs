//! Standard output and standard error, in the order in which they were written to.
//!
//! The first lines go out at once. Only a script that prints a lot gets a buffer, and a thread that empties it often
//! enough for a reader to follow along.

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use parking_lot::Mutex;

use crate::events;
use crate::report::Status;

const UNBUFFERED_LINES: u64 = 256;
const BUFFER_BYTES: usize = 32 << 10;
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

struct Stdout {
    buffer: Vec<u8>,
    lines: u64,
}

static STDOUT: Mutex<Stdout> = Mutex::new(Stdout { buffer: Vec::new(), lines: 0 });

impl Stdout {
    /// Ends the process if the output cannot be written; quietly, if its reader has gone.
    fn flush(&mut self) {
        if let Err(cause) = io::stdout().write_all(&self.buffer) {
            let is_closed = cause.kind() == ErrorKind::BrokenPipe;
            if !is_closed {
                write_stderr(&format!("tack: cannot write to standard output: {cause}"));
            }
            end_process(if is_closed { Status::Success } else { Status::Failure });
        }
        self.buffer.clear();
    }
}

/// Writes a line to standard output.
pub fn print(line: &str) {
    let mut stdout = STDOUT.lock();
    stdout.buffer.extend_from_slice(line.as_bytes());
    stdout.buffer.push(b'\n');
    stdout.lines += 1;
    if stdout.lines <= UNBUFFERED_LINES || stdout.buffer.len() >= BUFFER_BYTES {
        stdout.flush();
    }
    if stdout.lines == UNBUFFERED_LINES && std::thread::Builder::new().spawn(flush_regularly).is_err() {
        stdout.lines = 0;
    }
}

fn flush_regularly() {
    loop {
        std::thread::sleep(FLUSH_INTERVAL);
        STDOUT.lock().flush();
    }
}

/// Writes a line to standard error, after all that was printed before.
pub fn print_error(line: &str) {
    STDOUT.lock().flush();
    write_stderr(line);
}

fn write_stderr(line: &str) {
    // There is nowhere left to report a failure.
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Keeps what a script has printed, should the engine panic.
pub fn flush_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if let Some(mut stdout) = STDOUT.try_lock() {
            stdout.flush();
        }
        report(panic);
    }));
}

/// Writes what is left, and ends the process.
pub fn exit(status: Status) -> ! {
    STDOUT.lock().flush();
    end_process(status)
}

fn end_process(mut status: Status) -> ! {
    if let Err(cause) = events::finish_trace() {
        write_stderr(&format!("tack: cannot write the trace: {cause}"));
        status = status.max(Status::Failure);
    }
    std::process::exit(status as i32)
}
