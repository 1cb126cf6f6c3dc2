//! The optimizing tier of one runtime: it asks the policy, takes snapshots, installs code and discards it.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use tackjs_bytecode::Pc;
use tackjs_profiler::{Decision, FunctionPolicy, events};
use tackjs_runtime::frames::OsrEntry;
use tackjs_runtime::function::Entry;
use tackjs_runtime::shape::Dependent;
use tackjs_runtime::{Closure, Code, Gc, TierData, Tiering, Trace, Tracer, Vm};

use crate::build::{self, Analysis};
use crate::compiled::Compiled;
use crate::ir::Signature;
use crate::lower::Addresses;
use crate::pool::{Job, Mailbox, Outcome};
use crate::{Options, adapters};

/// What the optimizer keeps for one function.
#[derive(Default)]
pub(crate) struct FunctionData {
    pub(crate) policy: RefCell<FunctionPolicy>,
    analysis: OnceCell<Rc<Analysis>>,
    /// Its compilations that are queued or installed, at most one for each entry point.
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
    /// Compilations whose jobs have not come back.
    queued: RefCell<Vec<Rc<Compiled>>>,
    /// Discarded code that may still be on the stack.
    retired: RefCell<Vec<Rc<Compiled>>>,
    /// Under deopt stress, the guards that pass before one fails, and the state of the numbers that it comes from.
    pub(crate) stress_countdown: Cell<u64>,
    stress_random: Cell<u64>,
}

impl Optimizer {
    pub(crate) fn new(vm: &Vm, options: Options) -> Optimizer {
        Optimizer {
            options,
            start: Instant::now(),
            mailbox: Arc::new(Mailbox { outcomes: Default::default(), signals: Arc::clone(vm.signals()) }),
            queued: RefCell::default(),
            retired: RefCell::default(),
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

    pub(crate) fn restart_stress_countdown(&self) {
        let random = self.stress_random.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        self.stress_random.set(random);
        self.stress_countdown.set(1 + (random >> 58));
    }

    fn consider(&self, vm: &Vm, callee: Gc<Closure>, osr_pc: Option<Pc>) {
        let (code, data) = (callee.code, FunctionData::of(callee.code));
        if data.versions.borrow().iter().any(|version| version.osr_pc == osr_pc) {
            return;
        }
        let size = code.bytecode().code().len();
        let Decision::Compile { priority } = data.policy.borrow_mut().on_hot(size, vm.options.eager_tiering) else {
            return;
        };
        let reason = if osr_pc.is_some() { "a long-running loop" } else { "many calls or iterations" };
        events::queued(&vm.stats, || code.place(osr_pc), reason, priority);

        let start = Instant::now();
        let signature = osr_pc.map_or_else(
            || build::direct_arity(code).map_or(Signature::General, Signature::Direct),
            |_| Signature::Osr,
        );
        let compiled = Rc::new(Compiled::new(code, osr_pc, signature));
        let (graph, tables) = vm.in_realm(code.realm, || build::build(vm, self, &compiled, callee));
        compiled.tables.get_or_init(|| tables);
        vm.stats.snapshot_us.add(start.elapsed().as_micros() as u64);
        data.versions.borrow_mut().push(Rc::clone(&compiled));
        vm.heap.barrier(code);

        let addresses = Addresses::new(vm, compiled.id());
        let job = Job { graph, addresses, mailbox: Arc::downgrade(&self.mailbox) };
        self.queued.borrow_mut().push(compiled);
        if self.options.synchronous {
            job.run();
            self.on_poll(vm);
        } else if !job.submit() {
            self.finish(
                vm,
                Outcome { id: addresses.compiled, code: Err("no compile thread".into()), time: Duration::ZERO },
            );
        }
    }

    /// Installs a job's code, if all that it assumed still holds.
    fn finish(&self, vm: &Vm, outcome: Outcome) {
        let Some(compiled) = self.queued.borrow_mut().extract_if(.., |compiled| compiled.id() == outcome.id).next()
        else {
            return;
        };
        let (code, data, tables) = (compiled.code, FunctionData::of(compiled.code), compiled.tables());
        let machine_code = match outcome.code {
            Ok(machine_code) if tables.dependencies.iter().all(|cell| cell.is_valid()) => machine_code,
            failed => {
                data.versions.borrow_mut().retain(|version| !Rc::ptr_eq(version, &compiled));
                return match failed {
                    Ok(_) => {
                        vm.stats.compiles_dropped.add(1);
                        self.back_off(vm, code);
                    }
                    Err(error) => {
                        events::compile_failed(&vm.stats, || code.place(compiled.osr_pc), &error);
                        data.policy.borrow_mut().on_compile_failed();
                    }
                };
            }
        };
        let (entry, bytes) = (machine_code.entry, machine_code.bytes());
        compiled.machine_code.get_or_init(|| machine_code);
        let dependent: Weak<dyn Dependent> = Rc::downgrade(&compiled) as Weak<Compiled>;
        tables.dependencies.iter().for_each(|cell| cell.add_dependent(dependent.clone()));
        match compiled.signature {
            // SAFETY: the code was compiled with the signature of an entry.
            Signature::General => code.set_entry(vm, Some(unsafe { std::mem::transmute::<usize, Entry>(entry) })),
            Signature::Direct(arity) => {
                code.direct_entry.set(entry);
                code.set_entry(vm, Some(adapters::to_direct(arity)));
            }
            // The next iteration looks for the new code.
            Signature::Osr => code.budget.set(0),
        }
        vm.note_external_memory(bytes);
        events::tier_up(
            &vm.stats,
            || code.place(compiled.osr_pc),
            compiled.osr_pc.is_some(),
            outcome.time,
            bytes as u64,
            tables.inlined_calls,
        );
    }

    /// Sends the code's entry back to the interpreter. Its memory is freed once no frame is in it.
    pub(crate) fn discard(&self, vm: &Vm, compiled: &Compiled, reason: &dyn Fn() -> String) {
        if compiled.is_discarded.replace(true) {
            return;
        }
        let code = compiled.code;
        let mut versions = FunctionData::of(code).versions.borrow_mut();
        self.retired.borrow_mut().extend(versions.extract_if(.., |version| version.id() == compiled.id()));
        drop(versions);
        if let Signature::Direct(arity) = compiled.signature {
            code.direct_entry.set(adapters::from_direct(arity));
        }
        if compiled.signature != Signature::Osr {
            code.set_entry(vm, None);
        }
        events::invalidated(&vm.stats, || code.place(compiled.osr_pc), reason);
        self.back_off(vm, code);
        vm.request_poll();
    }

    fn back_off(&self, vm: &Vm, code: Gc<Code>) {
        let wait = FunctionData::of(code).policy.borrow_mut().on_discard(code.bytecode().code().len(), self.now());
        events::backoff(&vm.stats, || code.place(None), wait.level, wait.work);
    }

    fn free_retired(&self, vm: &Vm) {
        let mut retired = self.retired.borrow_mut();
        if !retired.is_empty() {
            let running: FxHashSet<u64> = vm.running_compiled_code().collect();
            retired.retain(|compiled| compiled.running_exits.get() > 0 || running.contains(&compiled.id()));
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
        code.tier.get()?;
        let versions = FunctionData::of(code).versions.borrow();
        let entry = versions.iter().find(|version| version.osr_pc == Some(pc))?.machine_code.get()?.entry;
        // SAFETY: code with an OSR point was compiled with that signature.
        Some(unsafe { std::mem::transmute::<usize, OsrEntry>(entry) })
    }

    fn on_poll(&self, vm: &Vm) {
        let outcomes = std::mem::take(&mut *self.mailbox.outcomes.lock());
        outcomes.into_iter().for_each(|outcome| self.finish(vm, outcome));
        self.free_retired(vm);
    }
}

impl Trace for Optimizer {
    fn trace(&self, tracer: &mut Tracer) {
        self.queued
            .borrow()
            .iter()
            .chain(&*self.retired.borrow())
            .for_each(|compiled| Compiled::trace(compiled, tracer));
    }
}
