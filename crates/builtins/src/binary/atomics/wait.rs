//! `Atomics.wait`, `waitAsync` and `notify`. A waiting thread is parked, and a notifier unparks it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use tackjs_runtime::{Arguments, ElementKind, JsResult, Object, Promise, RealmSlot, Value, Vm, VmSlot, trace_fields};

use super::Location;
use crate::binary::SharedMemory;
use crate::binary::typed_array::TypedArray;

/// The longest that a parked thread goes without noticing an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A byte offset, and a number that orders those who wait there.
type Ticket = (usize, u64);

struct Waiter {
    thread: Thread,
    is_notified: AtomicBool,
}

#[derive(Default)]
struct Queue {
    waiters: BTreeMap<Ticket, Arc<Waiter>>,
    next_number: u64,
}

/// Those who wait on one shared memory.
#[derive(Default)]
pub(in crate::binary) struct WaiterList(Mutex<Queue>);

impl WaiterList {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A place in a queue, which is given up when this is dropped.
struct Wait {
    memory: SharedMemory,
    ticket: Ticket,
    waiter: Arc<Waiter>,
    deadline: Option<Instant>,
}

impl Wait {
    /// Joins the queue, or gives the result if there is no need to wait.
    fn begin(vm: &Vm, args: &Arguments<'_>) -> JsResult<Result<Wait, &'static str>> {
        let accepts = |array: TypedArray| is_waitable(array) && array.buffer.is_shared();
        let location = Location::find(vm, args, "a shared int32 or BigInt64", accepts)?;
        let expected = location.encode(vm, args.get(2))?;
        let milliseconds = args.get(3).to_number(vm)?;
        let memory = location.array.buffer.shared_memory().expect("the buffer is shared");
        let mut queue = memory.waiters().lock();
        if location.update(vm, |_| None)? != expected {
            return Ok(Err("not-equal"));
        }
        if milliseconds <= 0.0 {
            return Ok(Err("timed-out"));
        }
        let timeout = Duration::try_from_secs_f64(milliseconds / 1000.0).ok();
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let ticket = (byte_offset(location), queue.next_number);
        let waiter = Arc::new(Waiter { thread: thread::current(), is_notified: AtomicBool::new(false) });
        queue.next_number += 1;
        queue.waiters.insert(ticket, Arc::clone(&waiter));
        drop(queue);
        Ok(Ok(Wait { memory, ticket, waiter, deadline }))
    }

    /// The result, if the wait is over. Under the lock, a timeout and a notification cannot both win.
    fn result(&self, now: Instant) -> Option<&'static str> {
        if self.deadline.is_some_and(|deadline| deadline <= now) && self.leave() {
            return Some("timed-out");
        }
        self.waiter.is_notified.load(Ordering::SeqCst).then_some("ok")
    }

    /// How long the thread may be parked.
    fn pause(&self, now: Instant) -> Duration {
        self.deadline.map_or(POLL_INTERVAL, |deadline| POLL_INTERVAL.min(deadline - now))
    }

    fn leave(&self) -> bool {
        self.memory.waiters().lock().waiters.remove(&self.ticket).is_some()
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        self.leave();
    }
}

struct AsyncWait {
    wait: Wait,
    promise: Promise,
}
trace_fields!(AsyncWait { promise });

/// What a runtime is waiting for.
#[derive(Default)]
struct Agent {
    async_waits: RefCell<Vec<AsyncWait>>,
}
trace_fields!(Agent { async_waits });
impl VmSlot for Agent {}

/// Fulfills the promises of `Atomics.waitAsync` whose waits are over. If others could still end, it gives how long an
/// event loop may park its thread before it calls this again.
pub fn settle_async_waits(vm: &Vm) -> Option<Duration> {
    let (mut waits, now) = (vm.slot::<Agent>().async_waits.borrow_mut(), Instant::now());
    waits.retain(|AsyncWait { wait, promise }| {
        wait.result(now).inspect(|result| promise.fulfill(vm, vm.string(result).into())).is_none()
    });
    waits.iter().map(|pending| pending.wait.pause(now)).min()
}

/// Whether an `Atomics.waitAsync` is pending that will end even if nobody notifies it.
pub fn has_timed_waits(vm: &Vm) -> bool {
    vm.slot::<Agent>().async_waits.borrow().iter().any(|pending| pending.wait.deadline.is_some())
}

fn is_waitable(array: TypedArray) -> bool {
    matches!(array.kind, ElementKind::Int32Array | ElementKind::BigInt64Array)
}

fn byte_offset(location: Location) -> usize {
    location.array.byte_offset as usize + location.index * location.array.kind.element_bytes()
}

/// <https://tc39.es/ecma262/#sec-atomics.wait>
pub(super) fn wait(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let wait = match Wait::begin(vm, args)? {
        Ok(wait) => wait,
        Err(result) => return Ok(vm.string(result).into()),
    };
    loop {
        let now = Instant::now();
        if let Some(result) = wait.result(now) {
            return Ok(vm.string(result).into());
        }
        thread::park_timeout(wait.pause(now));
        vm.poll()?;
    }
}

/// <https://tc39.es/ecma262/#sec-atomics.waitasync>
pub(super) fn wait_async(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    static SHAPE: RealmSlot = RealmSlot::new();
    let values = match Wait::begin(vm, args)? {
        Ok(wait) => {
            let promise = Promise::new(vm);
            vm.slot::<Agent>().async_waits.borrow_mut().push(AsyncWait { wait, promise });
            [Value::TRUE, promise.into()]
        }
        Err(result) => [Value::FALSE, vm.string(result).into()],
    };
    Ok(Object::with_shape(vm, SHAPE.plain_shape(vm, || [vm.key("async"), vm.names.value]), &values).into())
}

/// <https://tc39.es/ecma262/#sec-atomics.notify>
pub(super) fn notify(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let location = Location::find(vm, args, "an int32 or BigInt64", is_waitable)?;
    let limit = if args.get(2).is_undefined() { usize::MAX } else { args.get(2).to_integer(vm)? as usize };
    let Some(memory) = location.array.buffer.shared_memory() else { return Ok(Value::int32(0)) };
    let (offset, mut count) = (byte_offset(location), 0usize);
    for (_, waiter) in
        memory.waiters().lock().waiters.extract_if((offset, 0)..=(offset, u64::MAX), |_, _| true).take(limit)
    {
        waiter.is_notified.store(true, Ordering::SeqCst);
        waiter.thread.unpark();
        count += 1;
    }
    if count > 0 {
        settle_async_waits(vm);
    }
    Ok(count.into())
}
