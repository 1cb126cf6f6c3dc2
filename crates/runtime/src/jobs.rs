//! The queue of jobs that run when no script does.

use crate::{JsResult, Realm, Value, ValueList, Vm, trace_fields};

/// A function and the values to run it with.
#[derive(Clone, Copy)]
pub struct Job {
    pub run: fn(&Vm, [Value; 3]) -> JsResult<()>,
    pub values: [Value; 3],
    pub realm: Realm,
}
trace_fields!(Job { values, realm });

/// Numbers the stretches of time that end when the job queue has been emptied.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Turn(u64);

/// The targets of weak references that a script has seen in this turn.
#[derive(Default)]
pub(crate) struct KeptValues {
    turn: Turn,
    values: ValueList,
}
trace_fields!(KeptValues { values });

impl Vm {
    pub fn turn(&self) -> Turn {
        self.kept.borrow().turn
    }

    /// AddToKeptObjects.
    pub fn keep_for_turn(&self, value: Value) {
        self.kept.borrow_mut().values.push(self, value);
    }

    /// Queues a job in the current realm.
    #[inline]
    pub fn enqueue_job(&self, run: fn(&Vm, [Value; 3]) -> JsResult<()>, values: [Value; 3]) {
        self.enqueue(Job { run, values, realm: self.realm() });
    }

    #[inline]
    pub fn enqueue(&self, job: Job) {
        self.jobs.borrow_mut().push_back(job);
    }

    /// Runs jobs until there are none, or one throws.
    pub fn run_jobs(&self) -> JsResult<()> {
        self.run_some_jobs(usize::MAX).map(drop)
    }

    /// Like `run_jobs`, but stops after `limit` jobs. Gives whether it found the queue empty.
    pub fn run_some_jobs(&self, limit: usize) -> JsResult<bool> {
        for _ in 0..limit {
            let Some(job) = self.jobs.borrow_mut().pop_front() else {
                self.kept.replace(KeptValues { turn: Turn(self.turn().0 + 1), values: ValueList::new() });
                return Ok(true);
            };
            self.in_realm(job.realm, || self.poll().and_then(|()| (job.run)(self, job.values)))?;
        }
        Ok(false)
    }

    pub fn has_jobs(&self) -> bool {
        !self.jobs.borrow().is_empty()
    }
}
