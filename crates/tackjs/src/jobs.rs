//! What runs after a script has returned: promise reactions, and the ends of asynchronous waits.

use tackjs_builtins::{has_timed_waits, settle_async_waits};

use crate::globals::has_other_agents;
use crate::{Error, Result, Runtime};

/// Waits are looked at after this many jobs, for a script may keep the queue full until one has ended.
const JOBS_PER_ROUND: usize = 1024;

impl Runtime {
    /// Runs pending jobs, such as promise reactions, until there are none. It never waits.
    pub fn run_jobs(&self) -> Result<()> {
        self.enter(|vm| {
            loop {
                settle_async_waits(vm);
                if vm.run_some_jobs(JOBS_PER_ROUND)? {
                    return Ok(());
                }
            }
        })
    }

    /// Blocks until there is a job to run, as when an `Atomics.waitAsync` ends. Gives false if none can ever come.
    pub fn wait_for_jobs(&self) -> Result<bool> {
        self.enter(|vm| {
            loop {
                let may_be_notified = has_other_agents(vm);
                match settle_async_waits(vm) {
                    _ if vm.has_jobs() => return Ok(true),
                    Some(pause) if may_be_notified || has_timed_waits(vm) => std::thread::park_timeout(pause),
                    _ => return Ok(false),
                }
                vm.poll()?;
            }
        })
    }

    /// The reason of the oldest rejected promise that has no handler. Ask once the jobs have run, and until there is
    /// none, for the runtime keeps each such promise until then.
    pub fn take_unhandled_rejection(&self) -> Option<Error> {
        let reason = self.vm().take_unhandled_rejection()?.outcome()?.err()?;
        self.enter::<()>(|vm| Err(vm.throw(reason))).err()
    }
}
