//! The process's timer. A runtime asks for one tick at a time, and for the next only when it has served that one. So
//! an idle runtime wakes no thread.

use std::sync::atomic::Ordering;
use std::sync::{OnceLock, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::{Sender, unbounded};

use crate::pool::Mailbox;

/// Has the runtime poll, with a sample due, after about this delay.
pub(crate) fn request_tick(mailbox: Weak<Mailbox>, delay: Duration) {
    static REQUESTS: OnceLock<Sender<(Instant, Weak<Mailbox>)>> = OnceLock::new();
    let requests = REQUESTS.get_or_init(|| {
        let (sender, receiver) = unbounded::<(Instant, Weak<Mailbox>)>();
        let tick = move || {
            // The delays are short and alike, so requests can be served in the order that they arrive.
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
    _ = requests.send((Instant::now() + delay, mailbox));
}
