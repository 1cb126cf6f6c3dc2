//! The process's timer. A runtime asks for one tick at a time, and for the next only when it has served that one. So
//! an idle runtime wakes no thread.

use std::sync::atomic::Ordering;
use std::sync::{OnceLock, Weak};
use std::time::Instant;

use crossbeam_channel::{Sender, unbounded};
use tackjs_profiler::thresholds::SAMPLE_INTERVAL;

use crate::pool::Mailbox;

/// Has the runtime poll, with a sample due, one interval from now.
pub(crate) fn request_tick(mailbox: Weak<Mailbox>) {
    static REQUESTS: OnceLock<Sender<(Instant, Weak<Mailbox>)>> = OnceLock::new();
    let requests = REQUESTS.get_or_init(|| {
        let (sender, receiver) = unbounded::<(Instant, Weak<Mailbox>)>();
        let tick = move || {
            // Every delay is the same, so requests arrive in the order that they are due.
            for (due, mailbox) in receiver {
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                if let Some(mailbox) = mailbox.upgrade() {
                    mailbox.is_sample_due.store(true, Ordering::SeqCst);
                    mailbox.signals.request_poll();
                }
            }
        };
        // Without the thread, code is simply never looked at again.
        _ = std::thread::Builder::new().name("tack-sampler".into()).stack_size(64 << 10).spawn(tick);
        sender
    });
    _ = requests.send((Instant::now() + SAMPLE_INTERVAL, mailbox));
}
