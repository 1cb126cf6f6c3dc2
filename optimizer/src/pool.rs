//! The process's compile threads, which start at the first hot function, and their queue.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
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
/// What a compilation costs apart from its size, in nodes.
const FIXED_COST: usize = 100;

static WAITING: Mutex<Vec<Job>> = Mutex::new(Vec::new());

/// Why a job gave no code.
pub(crate) enum Failure {
    /// One of its assumptions broke first.
    Stale,
    Error(String),
}

/// A finished job.
pub(crate) struct Outcome {
    pub(crate) id: u64,
    pub(crate) code: Result<MachineCode, Failure>,
    pub(crate) time: Duration,
}

/// What other threads leave for one runtime's next poll.
pub(crate) struct Mailbox {
    pub(crate) outcomes: Mutex<Vec<Outcome>>,
    pub(crate) is_sample_due: AtomicBool,
    pub(crate) signals: Arc<Signals>,
}

/// What a runtime goes on telling the queue about a job that waits.
#[derive(Default)]
pub(crate) struct Ticket {
    /// The steps that the function has spent in the interpreter.
    pub(crate) heat: AtomicU64,
    pub(crate) is_stale: AtomicBool,
}

/// An immutable snapshot to compile. Nothing in it is followed into the runtime's heap.
pub(crate) struct Job {
    pub(crate) graph: Graph,
    pub(crate) addresses: Addresses,
    pub(crate) ticket: Arc<Ticket>,
    /// Dead once the runtime is.
    pub(crate) mailbox: Weak<Mailbox>,
}

impl Job {
    fn is_stale(&self) -> bool {
        self.mailbox.strong_count() == 0 || self.ticket.is_stale.load(Ordering::Relaxed)
    }

    /// The time that it is expected to save for each unit of compile time. Stale jobs go first, to free their memory.
    fn benefit(&self) -> u64 {
        if self.is_stale() {
            u64::MAX
        } else {
            self.ticket.heat.load(Ordering::Relaxed) * 1024 / (self.graph.nodes.len() + FIXED_COST) as u64
        }
    }

    /// Compiles on the calling thread. A panic fails only this job.
    pub(crate) fn run(mut self) {
        let (start, is_stale) = (Instant::now(), self.is_stale());
        let compile = || {
            passes::optimize(&mut self.graph);
            tracing::trace!(target: "tack_ir", event = "graph", graph = %self.graph, "optimized a graph");
            backend::compile(&self.graph, self.addresses)
        };
        let code = match is_stale {
            true => Err(Failure::Stale),
            false => catch_unwind(AssertUnwindSafe(compile))
                .unwrap_or_else(|_| Err("the compiler panicked".into()))
                .map_err(Failure::Error),
        };
        if let Some(mailbox) = self.mailbox.upgrade() {
            mailbox.outcomes.lock().push(Outcome { id: self.addresses.compiled, code, time: start.elapsed() });
            mailbox.signals.request_poll();
        }
    }

    /// Queues the job, and says whether there is a thread to run it.
    pub(crate) fn submit(self) -> bool {
        // Each message stands for one waiting job; which one is chosen when a thread is free.
        static WAKE: OnceLock<Option<Sender<()>>> = OnceLock::new();
        let wake = WAKE.get_or_init(|| {
            let (sender, receiver) = unbounded();
            let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
            let start = |_| {
                let receiver = receiver.clone();
                let thread = std::thread::Builder::new().name("tack-compile".into()).stack_size(8 << 20);
                thread
                    .spawn(move || receiver.iter().filter_map(|()| take_best(&mut WAITING.lock())).for_each(Job::run))
                    .ok()
            };
            ((0..spare_cores.clamp(1, MAX_THREADS)).filter_map(start).count() > 0).then_some(sender)
        });
        wake.as_ref().is_some_and(|wake| {
            WAITING.lock().push(self);
            wake.send(()).is_ok()
        })
    }
}

fn take_best(waiting: &mut Vec<Job>) -> Option<Job> {
    let best = (0..waiting.len()).max_by_key(|&index| waiting[index].benefit())?;
    Some(waiting.swap_remove(best))
}
