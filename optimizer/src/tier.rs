//! The optimizing tier of one runtime: it asks the policy, takes snapshots, installs code and discards it.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use tackjs_bytecode::Pc;
use tackjs_profiler::events::{self, Mismatch};
use tackjs_profiler::thresholds::{ALERT_SAMPLE_INTERVAL, HOT_BUDGET, MAX_QUEUED_JOBS, SAMPLE_INTERVAL};
use tackjs_profiler::{Decision, ExitReason, FunctionPolicy, Version};
use tackjs_runtime::frames::OsrEntry;
use tackjs_runtime::function::Entry;
use tackjs_runtime::shape::Dependent;
use tackjs_runtime::{Closure, Code, Gc, TierData, Tiering, Trace, Tracer, Vm};

use crate::backend::MachineCode;
use crate::build::{self, Analysis};
use crate::compiled::{Compiled, Guard};
use crate::ir::Signature;
use crate::lower::Addresses;
use crate::pool::{Failure, Job, Mailbox, Outcome};
use crate::window::{Epoch, Window};
use crate::{Options, adapters, sampler};

/// The native stack that taking a snapshot may need. With less, a function waits for its next report.
const SNAPSHOT_STACK_BYTES: usize = if cfg!(debug_assertions) { 768 << 10 } else { 192 << 10 };

/// What the optimizer keeps for one function.
#[derive(Default)]
pub(crate) struct FunctionData {
    pub(crate) policy: RefCell<FunctionPolicy>,
    pub(crate) epoch: RefCell<Epoch>,
    analysis: OnceCell<Rc<Analysis>>,
    /// For each entry point, at most one installed compilation and one that is queued.
    versions: RefCell<Vec<Rc<Compiled>>>,
}

impl FunctionData {
    pub(crate) fn of<'a>(code: Gc<Code>) -> &'a FunctionData {
        let data: &dyn Any = &**code.get_ref().tier.get_or_init(|| Box::new(FunctionData::default()));
        data.downcast_ref().expect("only the optimizer keeps data in code")
    }

    pub(crate) fn analysis(code: Gc<Code>) -> Rc<Analysis> {
        Rc::clone(FunctionData::of(code).analysis.get_or_init(|| Rc::new(Analysis::new(code.bytecode()))))
    }

    pub(crate) fn has_queued_version(&self) -> bool {
        self.versions.borrow().iter().any(|version| !version.is_installed())
    }

    fn installed_at(&self, osr_pc: Option<Pc>) -> Option<Rc<Compiled>> {
        self.versions.borrow().iter().find(|version| version.osr_pc == osr_pc && version.is_installed()).cloned()
    }
}

impl Trace for FunctionData {
    fn trace(&self, tracer: &mut Tracer) {
        self.versions.borrow().iter().for_each(|compiled| Compiled::trace(compiled, tracer));
    }
}

impl TierData for FunctionData {}

pub(crate) struct Optimizer {
    pub(crate) options: Options,
    start: Instant,
    mailbox: Arc<Mailbox>,
    next_serial: Cell<u64>,
    /// Compilations whose jobs have not come back.
    queued: RefCell<Vec<Rc<Compiled>>>,
    /// Installed code by its id. It dies with its function.
    pub(crate) installed: RefCell<FxHashMap<u64, Weak<Compiled>>>,
    /// Discarded code that may still be on the stack.
    retired: RefCell<Vec<Rc<Compiled>>>,
    is_tick_requested: Cell<bool>,
    /// How often sampling has been sped up, and the samples that are left of the last time.
    pub(crate) alerts: Cell<u32>,
    pub(crate) alert_samples: Cell<u32>,
    pub(crate) window: RefCell<Option<Window>>,
    /// Code whose loop should exit, and how many more polls are asked for until it has.
    pub(crate) leaving: Cell<Option<(u64, u32)>>,
    /// Under deopt stress, the guards that pass before one fails, and the state of the numbers that it comes from.
    pub(crate) stress_countdown: Cell<u64>,
    stress_random: Cell<u64>,
}

impl Optimizer {
    pub(crate) fn new(vm: &Vm, options: Options) -> Optimizer {
        let mailbox =
            Mailbox { outcomes: Default::default(), is_sample_due: false.into(), signals: Arc::clone(vm.signals()) };
        Optimizer {
            options,
            start: Instant::now(),
            mailbox: Arc::new(mailbox),
            next_serial: Cell::new(0),
            queued: RefCell::default(),
            installed: RefCell::default(),
            retired: RefCell::default(),
            is_tick_requested: Cell::new(false),
            alerts: Cell::new(0),
            alert_samples: Cell::new(0),
            window: RefCell::new(None),
            leaving: Cell::new(None),
            stress_countdown: Cell::new(5),
            stress_random: Cell::new(0x2545_f491_4f6c_dd1d),
        }
    }

    pub(crate) fn of(vm: &Vm) -> &Optimizer {
        let tiering: &dyn Any = vm.tiering().expect("compiled code implies the optimizer");
        tiering.downcast_ref().expect("there is one optimizing tier")
    }

    /// The policy's clock. Synchronous compilation is for repeatable runs, so there the clock stands still.
    pub(crate) fn now(&self) -> Duration {
        if self.options.synchronous { Duration::ZERO } else { self.start.elapsed() }
    }

    fn consider(&self, vm: &Vm, callee: Gc<Closure>, osr_pc: Option<Pc>) {
        let (code, data) = (callee.code, FunctionData::of(callee.code));
        if self.on_window_report(vm, callee) {
            return;
        }
        if let Some(version) = data.versions.borrow().iter().find(|version| version.osr_pc == osr_pc) {
            version.ticket.heat.fetch_add(HOT_BUDGET as u64, Ordering::Relaxed);
            return;
        }
        let decision = data.policy.borrow_mut().on_hot(code.bytecode().code().len(), vm.options.eager_tiering);
        // Behind a long queue a snapshot would only go out of date. The hottest functions ask again soonest.
        if let Decision::Compile { priority } = decision
            && self.queued.borrow().len() < MAX_QUEUED_JOBS
        {
            let reason = if osr_pc.is_some() { "a long-running loop" } else { "many calls or iterations" };
            self.compile(vm, code, Some(callee), osr_pc, reason, priority);
        }
    }

    /// Takes a snapshot and queues it. If the code's only closure is given, it is specialized for that.
    pub(crate) fn compile(
        &self,
        vm: &Vm,
        code: Gc<Code>,
        closure: Option<Gc<Closure>>,
        osr_pc: Option<Pc>,
        reason: &str,
        priority: u64,
    ) {
        if !vm.has_stack(SNAPSHOT_STACK_BYTES) || !FunctionData::analysis(code).is_compilable {
            return;
        }
        let start = Instant::now();
        events::queued(&vm.stats, || code.place(osr_pc), reason, priority);
        let signature = match osr_pc {
            Some(_) => Signature::Osr,
            None => build::direct_arity(code).map_or(Signature::General, Signature::Direct),
        };
        let compiled =
            Rc::new(Compiled::new(code, osr_pc, signature, self.next_serial.replace(self.next_serial.get() + 1)));
        // A panic must not unwind into the compiled frames below.
        let snapshot = || catch_unwind(AssertUnwindSafe(|| build::build(vm, self, &compiled, closure)));
        let Ok((graph, tables)) = vm.in_realm(code.realm, snapshot) else {
            return Optimizer::give_up(vm, &compiled, "the graph builder panicked");
        };
        let tables = compiled.tables.get_or_init(|| tables);
        FunctionData::of(code).versions.borrow_mut().push(Rc::clone(&compiled));
        vm.heap.barrier(code);
        let dependent: Weak<dyn Dependent> = Rc::downgrade(&compiled) as Weak<Compiled>;
        tables.dependencies.iter().for_each(|cell| cell.add_dependent(dependent.clone()));
        vm.stats.snapshot_us.add(start.elapsed().as_micros() as u64);

        compiled.ticket.heat.store(priority, Ordering::Relaxed);
        let (addresses, ticket) = (Addresses::new(vm, compiled.id()), Arc::clone(&compiled.ticket));
        let job = Job { graph, addresses, ticket, mailbox: Arc::downgrade(&self.mailbox) };
        self.queued.borrow_mut().push(compiled);
        if self.options.synchronous {
            job.run();
            self.on_poll(vm);
        } else if !job.submit() {
            let code = Err(Failure::Error("there is no compile thread".into()));
            self.finish(vm, Outcome { id: addresses.compiled, code, time: Duration::ZERO });
        }
    }

    fn finish(&self, vm: &Vm, outcome: Outcome) {
        let Some(compiled) = self.queued.borrow_mut().extract_if(.., |compiled| compiled.id() == outcome.id).next()
        else {
            return;
        };
        let (code, data) = (compiled.code, FunctionData::of(compiled.code));
        match outcome.code {
            Ok(machine_code) if compiled.tables().dependencies.iter().all(|cell| cell.is_valid()) => {
                return self.install(vm, &compiled, machine_code, outcome.time);
            }
            Ok(_) | Err(Failure::Stale) => {
                vm.stats.compiles_dropped.add(1);
                self.back_off(vm, code);
            }
            Err(Failure::Error(error)) => Optimizer::give_up(vm, &compiled, &error),
        }
        data.versions.borrow_mut().retain(|version| !Rc::ptr_eq(version, &compiled));
    }

    fn give_up(vm: &Vm, compiled: &Compiled, reason: &str) {
        events::compile_failed(&vm.stats, || compiled.code.place(compiled.osr_pc), reason);
        FunctionData::of(compiled.code).policy.borrow_mut().on_compile_failed();
    }

    fn install(&self, vm: &Vm, compiled: &Rc<Compiled>, machine_code: MachineCode, time: Duration) {
        let (code, data, bytes) = (compiled.code, FunctionData::of(compiled.code), machine_code.bytes());
        if let Some(old) = data.installed_at(compiled.osr_pc) {
            self.retire(vm, &old);
            events::invalidated(&vm.stats, || code.place(old.osr_pc), || "a narrower version replaces it".into());
        }
        let has_narrowed = |&code: &Gc<Code>| FunctionData::of(code).epoch.borrow().has_dropped_cases();
        compiled.tolerates_outliers.set(compiled.tables().functions.iter().any(has_narrowed));
        self.make_room(vm, bytes as u64);
        compiled.machine_code.get_or_init(|| machine_code);
        compiled.last_seen.set(self.now());
        data.policy.borrow_mut().on_install(self.now());
        let mut installed = self.installed.borrow_mut();
        if installed.len() == installed.capacity() {
            installed.retain(|_, compiled| compiled.strong_count() > 0);
        }
        installed.insert(compiled.id(), Rc::downgrade(compiled));
        Optimizer::update_entry(vm, code);
        if compiled.osr_pc.is_some() {
            // The next iteration looks for the new code.
            code.budget.set(0);
        }
        vm.note_external_memory(bytes);
        let inlined = compiled.tables().inlined_calls;
        events::tier_up(
            &vm.stats,
            || code.place(compiled.osr_pc),
            compiled.osr_pc.is_some(),
            time,
            bytes as u64,
            inlined,
        );
        self.request_tick();
    }

    /// If this much more code would pass the limit, evicts the code that was seen running longest ago.
    fn make_room(&self, vm: &Vm, bytes: u64) {
        if vm.stats.code_bytes.get() + bytes <= self.options.code_limit {
            return;
        }
        let mut oldest_first: Vec<Rc<Compiled>> = self.installed.borrow().values().filter_map(Weak::upgrade).collect();
        oldest_first.sort_by_key(|compiled| (compiled.last_seen.get(), compiled.serial));
        let mut excess = (vm.stats.code_bytes.get() + bytes).saturating_sub(self.options.code_limit / 4 * 3);
        for compiled in oldest_first {
            if excess > 0 {
                excess = excess.saturating_sub(compiled.machine_code.get().map_or(0, MachineCode::bytes) as u64);
                self.discard(vm, &compiled, &|| "the limit on code memory was reached".into());
            }
        }
        self.free_retired(vm);
    }

    /// Points a function's entries at its installed code, or at the interpreter if it has none or is in a window.
    pub(crate) fn update_entry(vm: &Vm, code: Gc<Code>) {
        let data = FunctionData::of(code);
        let version = data.installed_at(None).filter(|_| !data.epoch.borrow().is_in_window);
        let address = version.as_ref().and_then(|version| Some(version.machine_code.get()?.entry));
        match build::direct_arity(code) {
            Some(arity) => {
                code.direct_entry.set(address.unwrap_or(adapters::from_direct(arity)));
                code.set_entry(vm, address.map(|_| adapters::to_direct(arity)));
            }
            // SAFETY: without a register entry, the code was compiled with the signature of a general one.
            None => code.set_entry(vm, address.map(|address| unsafe { std::mem::transmute::<usize, Entry>(address) })),
        }
    }

    /// Takes installed code out of use. Its memory is freed once no frame is in it.
    fn retire(&self, vm: &Vm, compiled: &Compiled) {
        compiled.is_discarded.set(true);
        let mut versions = FunctionData::of(compiled.code).versions.borrow_mut();
        self.retired.borrow_mut().extend(versions.extract_if(.., |version| version.id() == compiled.id()));
        drop(versions);
        self.installed.borrow_mut().remove(&compiled.id());
        Optimizer::update_entry(vm, compiled.code);
        self.ask_to_leave(vm, compiled);
    }

    /// Gives up on a compilation, whether it is installed or still queued.
    pub(crate) fn discard(&self, vm: &Vm, compiled: &Compiled, reason: &dyn Fn() -> String) {
        compiled.ticket.is_stale.store(true, Ordering::Relaxed);
        if compiled.is_installed() && !compiled.is_discarded.get() {
            self.retire(vm, compiled);
            events::invalidated(&vm.stats, || compiled.code.place(compiled.osr_pc), reason);
            self.back_off(vm, compiled.code);
        }
    }

    fn back_off(&self, vm: &Vm, code: Gc<Code>) {
        let wait = FunctionData::of(code).policy.borrow_mut().on_discard(code.bytecode().code().len(), self.now());
        events::backoff(&vm.stats, || code.place(None), wait.level, wait.work);
    }

    /// Tells the policy that a guard has failed, and discards the code if that happens too often.
    pub(crate) fn on_exit(&self, vm: &Vm, compiled: &Compiled, guard: &Guard, mismatch: impl FnOnce() -> Mismatch) {
        if guard.reason == ExitReason::Reprofile {
            return self.leaving.set(None);
        }
        let (now, site) = (self.now(), FunctionData::of(guard.code));
        if compiled.osr_pc.is_some() {
            // The next iteration comes straight back.
            compiled.code.budget.set(0);
        }
        if compiled.tolerates_outliers.get() && !compiled.is_discarded.get() && !compiled.exit_rate.borrow().is_costly()
        {
            compiled.exited_at.set(Some(now));
            return events::outlier(&vm.stats, || guard.code.place(Some(guard.pc)), guard.reason, mismatch);
        }
        let version = Version { serial: compiled.serial, next_serial: self.next_serial.get() };
        let confidence = site.policy.borrow_mut().on_exit(guard.pc.0, guard.reason, version, now);
        events::deopt(&vm.stats, || guard.code.place(Some(guard.pc)), guard.reason, mismatch, confidence);
        if guard.reason == ExitReason::Stress {
            let random = self.stress_random.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            self.stress_random.set(random);
            self.stress_countdown.set(1 + (random >> 58));
        } else if !compiled.is_discarded.get() && compiled.exit_rate.borrow_mut().is_too_high_after_exit(now) {
            let mut policy = FunctionData::of(compiled.code).policy.borrow_mut();
            policy.on_too_many_exits(guard.reason);
            if site.epoch.borrow_mut().take_regret(guard.code, guard.pc) {
                policy.reprofiler.on_regret(now);
            }
            drop(policy);
            self.discard(vm, compiled, &|| format!("its guards fail too often (last: {})", guard.reason));
        }
    }

    /// The interpreter has run what an exit left to it.
    pub(crate) fn on_exit_done(&self, compiled: &Compiled) {
        if let Some(exited_at) = compiled.exited_at.take() {
            let now = self.now();
            compiled.exit_rate.borrow_mut().add_loss(now - exited_at, now);
        }
    }

    fn free_retired(&self, vm: &Vm) {
        let mut retired = self.retired.borrow_mut();
        if !retired.is_empty() {
            let running: FxHashSet<u64> = vm.running_compiled_code().collect();
            retired.retain(|compiled| compiled.running_exits.get() > 0 || running.contains(&compiled.id()));
        }
    }

    fn request_tick(&self) {
        if self.options.respecialize && !self.options.synchronous && !self.is_tick_requested.replace(true) {
            let is_alert = self.alert_samples.replace(self.alert_samples.get().saturating_sub(1)) > 0;
            let delay = if is_alert { ALERT_SAMPLE_INTERVAL } else { SAMPLE_INTERVAL };
            sampler::request_tick(Arc::downgrade(&self.mailbox), delay);
        }
    }
}

impl Tiering for Optimizer {
    fn on_hot_function(&self, vm: &Vm, callee: Gc<Closure>) {
        self.consider(vm, callee, None);
    }

    fn on_hot_point(&self, vm: &Vm, callee: Gc<Closure>, pc: Pc) {
        self.consider(vm, callee, Some(pc));
    }

    fn entry_at(&self, code: Gc<Code>, pc: Pc) -> Option<OsrEntry> {
        let data = code.tier.get().map(|_| FunctionData::of(code)).filter(|data| !data.epoch.borrow().is_in_window)?;
        let compiled = data.installed_at(Some(pc))?;
        self.on_exit_done(&compiled);
        let entry = compiled.machine_code.get()?.entry;
        // SAFETY: code with an OSR point was compiled with that signature.
        Some(unsafe { std::mem::transmute::<usize, OsrEntry>(entry) })
    }

    fn on_poll(&self, vm: &Vm) {
        self.remind_leaving_loop(vm);
        if self.leaving.get().is_none() {
            self.free_retired(vm);
        }
        let outcomes = std::mem::take(&mut *self.mailbox.outcomes.lock());
        outcomes.into_iter().for_each(|outcome| self.finish(vm, outcome));
        if self.mailbox.is_sample_due.swap(false, Ordering::SeqCst) {
            self.is_tick_requested.set(false);
            self.request_tick();
            self.on_sample(vm);
        }
    }
}

impl Trace for Optimizer {
    fn trace(&self, tracer: &mut Tracer) {
        let (queued, retired, window) = (self.queued.borrow(), self.retired.borrow(), self.window.borrow());
        let in_window = window.as_ref().map(|window| &window.compiled);
        queued.iter().chain(&*retired).chain(in_window).for_each(|compiled| Compiled::trace(compiled, tracer));
    }
}
