//! What the script tests and the test262 runner of Tack share.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use tackjs::InterruptHandle;

/// How long an interrupted script gets to stop.
const GRACE: Duration = Duration::from_secs(20);

/// Every file under a folder, in order. `keep` chooses among files and folders alike.
pub fn files_under(folder: &Path, keep: &dyn Fn(&Path, bool) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (path, is_folder) = (entry.path(), entry.file_type()?.is_dir());
        match (keep(&path, is_folder), is_folder) {
            (true, true) => files.extend(files_under(&path, keep)?),
            (true, false) => files.push(path),
            (false, _) => {}
        }
    }
    files.sort();
    Ok(files)
}

/// Interrupts a script unless it is dropped in time.
pub struct Watchdog {
    _cancel: Sender<()>,
}

impl Watchdog {
    /// Panics on its own thread if the script does not heed the interrupt.
    pub fn start(handle: InterruptHandle, limit: Duration) -> Watchdog {
        let (cancel, cancelled) = mpsc::channel();
        std::thread::spawn(move || {
            let runs_out = |time| cancelled.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if runs_out(limit) {
                handle.interrupt();
                assert!(!runs_out(GRACE), "the script ran past its time limit and ignored the interrupt");
            }
        });
        Watchdog { _cancel: cancel }
    }
}
