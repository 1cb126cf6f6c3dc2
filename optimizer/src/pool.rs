//! The process's compile threads, which start at the first hot function.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::{Sender, unbounded};
use parking_lot::Mutex;
use tackjs_runtime::Signals;

use crate::backend::{self, MachineCode};
use crate::ir::Graph;
use crate::lower::Addresses;
use crate::passes;

const MAX_THREADS: usize = 2;

/// A finished job.
pub(crate) struct Outcome {
    pub(crate) id: u64,
    pub(crate) code: Result<MachineCode, String>,
    pub(crate) time: Duration,
}

/// Where one runtime's outcomes wait for its next poll.
pub(crate) struct Mailbox {
    pub(crate) outcomes: Mutex<Vec<Outcome>>,
    pub(crate) signals: Arc<Signals>,
}

/// An immutable snapshot to compile. Nothing in it is followed into the runtime's heap.
pub(crate) struct Job {
    pub(crate) graph: Graph,
    pub(crate) addresses: Addresses,
    /// Dead once the runtime is.
    pub(crate) mailbox: Weak<Mailbox>,
}

impl Job {
    /// Compiles on the calling thread. A panic fails only this job.
    pub(crate) fn run(mut self) {
        if self.mailbox.strong_count() == 0 {
            return;
        }
        let start = Instant::now();
        let compile = || {
            passes::optimize(&mut self.graph);
            tracing::trace!(target: "tack_ir", graph = %self.graph);
            backend::compile(&self.graph, self.addresses)
        };
        let code = catch_unwind(AssertUnwindSafe(compile)).unwrap_or_else(|_| Err("the compiler panicked".into()));
        if let Some(mailbox) = self.mailbox.upgrade() {
            mailbox.outcomes.lock().push(Outcome { id: self.addresses.compiled, code, time: start.elapsed() });
            mailbox.signals.request_poll();
        }
    }

    /// Queues the job, and says whether there is a thread to run it.
    pub(crate) fn submit(self) -> bool {
        static QUEUE: OnceLock<Sender<Job>> = OnceLock::new();
        let queue = QUEUE.get_or_init(|| {
            let (sender, receiver) = unbounded::<Job>();
            let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
            for _ in 0..spare_cores.clamp(1, MAX_THREADS) {
                let receiver = receiver.clone();
                let thread = std::thread::Builder::new().name("tack-compile".into()).stack_size(8 << 20);
                // Without a thread the channel closes, and scripts stay in the interpreter.
                _ = thread.spawn(move || receiver.iter().for_each(Job::run));
            }
            sender
        });
        queue.send(self).is_ok()
    }
}
