//! Runtimes, their settings, and the one way from the host into the engine.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::str::FromStr;
use std::sync::Arc;

use tackjs_runtime::{Hooks, JsResult, Realm, Root, Signals, Vm, VmOptions, VmSlot, trace_fields};

use crate::function::HostClosure;
use crate::{Context, Error, Result, exception};

/// Settings that make rare paths of the engine common. They cost speed and never change a script's result.
///
/// It parses from a list such as `jit,deopt`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stress {
    /// Compile every function at once, and synchronously.
    pub jit: bool,
    /// Fail guards at seeded random.
    pub deopt: bool,
    /// Collect very often, check write barriers and poison dead cells.
    pub gc: bool,
}

impl FromStr for Stress {
    type Err = Error;

    fn from_str(list: &str) -> Result<Stress> {
        let mut stress = Stress::default();
        for mode in list.split(',') {
            match mode {
                "jit" => stress.jit = true,
                "deopt" => stress.deopt = true,
                "gc" => stress.gc = true,
                _ => return Err(Error::host(format!("'{mode}' is no stress mode; the modes are jit, deopt and gc"))),
            }
        }
        Ok(stress)
    }
}

/// The settings of a new [`Runtime`].
#[derive(Clone, Copy, Debug)]
#[must_use]
#[cfg_attr(not(feature = "jit"), expect(dead_code, reason = "only the optimizing tier reads some settings"))]
pub struct RuntimeBuilder {
    jit: bool,
    synchronous: bool,
    respecialize: bool,
    code_limit: u64,
    stress: Stress,
}

impl RuntimeBuilder {
    /// Whether hot code is compiled. It is by default, if the `jit` Cargo feature is on. Without, no executable memory
    /// is mapped.
    pub fn jit(self, jit: bool) -> Self {
        RuntimeBuilder { jit, ..self }
    }

    /// Whether a script waits for the compiler, which makes the order of events repeatable. By default it does not.
    pub fn synchronous_compilation(self, synchronous: bool) -> Self {
        RuntimeBuilder { synchronous, ..self }
    }

    /// Whether hot code is sampled, and compiled again once it meets fewer cases than it was compiled for. It is by
    /// default, unless compilation is synchronous.
    pub fn respecialize(self, respecialize: bool) -> Self {
        RuntimeBuilder { respecialize, ..self }
    }

    /// The most bytes of machine code to hold; 64 MiB by default. Past it, the coldest code is evicted.
    pub fn code_limit(self, code_limit: u64) -> Self {
        RuntimeBuilder { code_limit, ..self }
    }

    /// Turns stress modes on.
    pub fn stress(self, stress: Stress) -> Self {
        RuntimeBuilder { stress, ..self }
    }

    /// Makes the runtime, for use on this thread.
    pub fn build(self) -> Runtime {
        let hooks = Hooks {
            interpret: tackjs_interpreter::interpret,
            resume: tackjs_interpreter::resume,
            library: &tackjs_builtins::LIBRARY,
        };
        let options = VmOptions { stress_gc: self.stress.gc, eager_tiering: self.stress.jit };
        let vm = Rc::new(Vm::new(hooks, options));
        if self.jit {
            attach_optimizer(&vm, self);
        }
        vm.slot::<HostState>().runtime.get_or_init(|| (Rc::downgrade(&vm), self));
        Runtime { vm, settings: self }
    }
}

#[cfg(feature = "jit")]
fn attach_optimizer(vm: &Vm, settings: RuntimeBuilder) {
    let RuntimeBuilder { respecialize, code_limit, stress, .. } = settings;
    let synchronous = settings.synchronous || stress.jit;
    tackjs_optimizer::attach(
        vm,
        tackjs_optimizer::Options { synchronous, stress_deopt: stress.deopt, respecialize, code_limit },
    );
}

#[cfg(not(feature = "jit"))]
fn attach_optimizer(_: &Vm, _: RuntimeBuilder) {}

/// What this crate keeps in each runtime.
#[derive(Default)]
pub(crate) struct HostState {
    runtime: OnceCell<(Weak<Box<Vm>>, RuntimeBuilder)>,
    /// The realm in which errors are described that come from no call of a context.
    latest_realm: RefCell<Weak<Root>>,
    /// Closures whose functions were collected. Their destructors are host code, so they wait until the collector is done.
    pub(crate) dead_closures: Rc<RefCell<Vec<HostClosure>>>,
}
trace_fields!(HostState {});
impl VmSlot for HostState {}

/// A heap and a job queue. It stays on the thread that made it. A clone is another handle to the same runtime.
#[derive(Clone)]
pub struct Runtime {
    #[expect(clippy::redundant_allocation, reason = "a Vm must stay at the address that it was made at")]
    vm: Rc<Box<Vm>>,
    settings: RuntimeBuilder,
}

impl Default for Runtime {
    fn default() -> Runtime {
        Runtime::new()
    }
}

impl Runtime {
    /// A runtime with the default settings.
    pub fn new() -> Runtime {
        Runtime::builder().build()
    }

    /// Starts from the default settings.
    pub fn builder() -> RuntimeBuilder {
        RuntimeBuilder {
            jit: true,
            synchronous: false,
            respecialize: true,
            code_limit: tackjs_profiler::thresholds::CODE_BYTES_LIMIT,
            stress: Stress::default(),
        }
    }

    /// Makes a context that has the standard library and nothing else.
    pub fn context(&self) -> Context {
        let context = Context::of(self.clone(), Realm::new(&self.vm));
        self.vm.slot::<HostState>().latest_realm.replace(Rc::downgrade(&context.realm));
        context
    }

    /// Collects the whole heap now.
    pub fn collect_garbage(&self) {
        self.vm.collect_garbage();
        self.drop_dead_closures();
    }

    /// The counters as they stand now.
    pub fn stats(&self) -> Stats {
        Stats(self.vm.stats.all().collect())
    }

    /// A handle with which any thread can stop this runtime's script.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(Arc::clone(self.vm.signals()))
    }

    pub(crate) fn vm(&self) -> &Vm {
        &self.vm
    }

    pub(crate) fn downgrade(&self) -> Weak<Box<Vm>> {
        Rc::downgrade(&self.vm)
    }

    pub(crate) fn settings(&self) -> RuntimeBuilder {
        self.settings
    }

    /// The runtime that is calling a host function.
    pub(crate) fn of(vm: &Vm) -> Runtime {
        let (vm, settings) = vm.slot::<HostState>().runtime.get().expect("it is set when the runtime is made");
        Runtime { vm: vm.upgrade().expect("whoever runs a script holds its runtime"), settings: *settings }
    }

    /// Runs engine code, and turns what it throws into an [`Error`].
    pub(crate) fn enter<T>(&self, body: impl FnOnce(&Vm) -> JsResult<T>) -> Result<T> {
        self.enter_realm(None, body)
    }

    pub(crate) fn enter_realm<T>(&self, realm: Option<Realm>, body: impl FnOnce(&Vm) -> JsResult<T>) -> Result<T> {
        let vm = self.vm();
        let result = match realm {
            _ if vm.is_terminating() => Err(tackjs_runtime::Thrown::pending()),
            Some(realm) => vm.in_realm(realm, || body(vm)),
            None => body(vm),
        };
        let result =
            result.map_err(|thrown| exception::to_error(vm, realm.unwrap_or_else(|| self.any_realm()), thrown));
        self.drop_dead_closures();
        result
    }

    fn any_realm(&self) -> Realm {
        let root = self.vm.slot::<HostState>().latest_realm.borrow().upgrade();
        root.and_then(|root| Realm::from_value(root.get(&self.vm)?)).unwrap_or_else(|| Realm::new(&self.vm))
    }

    fn drop_dead_closures(&self) {
        drop(self.vm.slot::<HostState>().dead_closures.take());
    }
}

/// Stops a script from any thread. It may outlive its runtime.
#[derive(Clone)]
pub struct InterruptHandle(Arc<Signals>);

impl InterruptHandle {
    /// Ends the running script, or else the next one, with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    /// The script cannot catch that, and the runtime stays usable.
    pub fn interrupt(&self) {
        self.0.interrupt();
    }
}

/// A runtime's counters at one moment, such as `tier_ups`, `deopts` and `major_collections`.
#[derive(Clone, Debug)]
pub struct Stats(Vec<(&'static str, u64)>);

impl Stats {
    /// The counter of this name.
    pub fn get(&self, name: &str) -> Option<u64> {
        self.iter().find_map(|(known, count)| (known == name).then_some(count))
    }

    /// Each counter with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().copied()
    }
}
