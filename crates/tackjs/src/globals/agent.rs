//! `$262.agent`: runtimes on other threads that share memory with this one.

use std::cell::{OnceCell, RefCell};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tackjs_builtins::SharedMemory;
use tackjs_runtime::{Arguments, ErrorKind, JsBigInt, JsResult, NativeFn, Object, Value, Vm, VmSlot, trace_fields};

use super::shell::define_methods;
use crate::{InterruptHandle, Result, Runtime, RuntimeBuilder};

/// The longest that a blocked agent goes without noticing an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const STACK_BYTES: usize = 8 << 20;

struct Broadcast {
    memory: SharedMemory,
    /// The number as text, for a BigInt cannot leave its heap.
    number: String,
    is_bigint: bool,
    /// The sender waits until every clone of this has been dropped.
    receipt: Sender<()>,
}

struct Child {
    thread: JoinHandle<()>,
    interrupt: InterruptHandle,
    broadcasts: Sender<Broadcast>,
}

impl Drop for Child {
    fn drop(&mut self) {
        self.interrupt.interrupt();
    }
}

struct Parent {
    broadcasts: Receiver<Broadcast>,
    reports: Sender<String>,
}

/// One runtime's links to the others.
struct Agents {
    parent: OnceCell<Parent>,
    children: RefCell<Vec<Child>>,
    reports: (Sender<String>, Receiver<String>),
}
trace_fields!(Agents {});
impl VmSlot for Agents {}

impl Default for Agents {
    fn default() -> Agents {
        Agents { parent: OnceCell::new(), children: RefCell::default(), reports: mpsc::channel() }
    }
}

/// Whether another thread could still notify this runtime.
pub(crate) fn has_other_agents(vm: &Vm) -> bool {
    let agents = vm.slot::<Agents>();
    agents.parent.get().is_some() || agents.children.borrow().iter().any(|child| !child.thread.is_finished())
}

const METHODS: &[(&str, NativeFn)] = &[
    ("start", start),
    ("broadcast", broadcast),
    ("getReport", get_report),
    ("receiveBroadcast", receive_broadcast),
    ("report", report),
    // An agent ends by itself once it has nothing left to do.
    ("leaving", |_, _| Ok(Value::UNDEFINED)),
    ("sleep", sleep),
    ("monotonicNow", monotonic_now),
];

pub(super) fn create(vm: &Vm) -> JsResult<Object> {
    let agent = Object::new(vm);
    define_methods(vm, agent, METHODS).map(|()| agent)
}

/// Blocks for a message, but not past an interrupt. Gives None once all senders are gone.
fn receive<T>(vm: &Vm, channel: &Receiver<T>) -> JsResult<Option<T>> {
    loop {
        match channel.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => vm.poll()?,
            received => return Ok(received.ok()),
        }
    }
}

fn start(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    let source = arguments.get(0).to_string(vm)?.to_rust_string(vm);
    let (agents, settings) = (vm.slot::<Agents>(), Runtime::of(vm).settings());
    let ((broadcasts, inbox), (started, has_started)) = (mpsc::channel(), mpsc::channel());
    let parent = Parent { broadcasts: inbox, reports: agents.reports.0.clone() };
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let reports = parent.reports.clone();
        if let Err(error) = run_agent(settings, parent, &started, source) {
            _ = reports.send(format!("the agent failed: {error}"));
        }
    });
    match (thread, has_started.recv()) {
        (Ok(thread), Ok(interrupt)) => agents.children.borrow_mut().push(Child { thread, interrupt, broadcasts }),
        _ => return Err(vm.throw_error(ErrorKind::Error, "Cannot start a thread for the agent")),
    }
    Ok(Value::UNDEFINED)
}

fn run_agent(
    settings: RuntimeBuilder,
    parent: Parent,
    started: &Sender<InterruptHandle>,
    source: String,
) -> Result<()> {
    let runtime = settings.build();
    runtime.vm().slot::<Agents>().parent.get_or_init(|| parent);
    let context = runtime.context();
    // The host's sink stays on the host's thread, so an agent speaks only through its reports.
    context.install_shell(|_| ())?;
    _ = started.send(runtime.interrupt_handle());
    context.eval("agent", source)?;
    while runtime.wait_for_jobs()? {
        runtime.run_jobs()?;
    }
    Ok(())
}

fn broadcast(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    let not_shared = || vm.type_error(format!("{} is not a SharedArrayBuffer", vm.describe(arguments.get(0))));
    let memory = SharedMemory::of(vm, arguments.get(0)).ok_or_else(not_shared)?;
    let (number, is_bigint) = match arguments.get(1).as_bigint() {
        Some(bigint) => (bigint.value().to_string(), true),
        None => (arguments.get(1).to_int32(vm)?.to_string(), false),
    };
    let (receipt, all_received) = mpsc::channel();
    for child in vm.slot::<Agents>().children.borrow().iter() {
        let message = Broadcast { memory: memory.clone(), number: number.clone(), is_bigint, receipt: receipt.clone() };
        // An agent that has ended needs no message.
        _ = child.broadcasts.send(message);
    }
    drop(receipt);
    receive(vm, &all_received).map(|_| Value::UNDEFINED)
}

fn parent(vm: &Vm) -> JsResult<&Parent> {
    vm.slot::<Agents>().parent.get().ok_or_else(|| vm.type_error("Only an agent that another one started can do this"))
}

fn receive_broadcast(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    let Some(Broadcast { memory, number, is_bigint, receipt }) = receive(vm, &parent(vm)?.broadcasts)? else {
        return Ok(Value::UNDEFINED);
    };
    drop(receipt);
    let text = Value::from(vm.string(&number));
    let number = if is_bigint { text.to_bigint(vm).map(JsBigInt::into)? } else { text.to_numeric(vm)? };
    vm.call(arguments.get(0), Value::UNDEFINED, &[memory.to_object(vm).into(), number])
}

fn report(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    let message = arguments.get(0).to_string(vm)?.to_rust_string(vm);
    // The parent may have ended without waiting for it.
    _ = parent(vm)?.reports.send(message);
    Ok(Value::UNDEFINED)
}

fn get_report(vm: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    Ok(vm.slot::<Agents>().reports.1.try_recv().map_or(Value::NULL, |message| vm.string(&message).into()))
}

fn sleep(vm: &Vm, arguments: &Arguments<'_>) -> JsResult<Value> {
    let (duration, start) = (Duration::from_millis(arguments.get(0).to_length(vm)?), Instant::now());
    while let Some(rest) = duration.checked_sub(start.elapsed()) {
        thread::sleep(rest.min(POLL_INTERVAL));
        vm.poll()?;
    }
    Ok(Value::UNDEFINED)
}

/// Milliseconds on a clock that all agents share.
fn monotonic_now(_: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok(Value::number(ORIGIN.elapsed().as_secs_f64() * 1e3))
}
