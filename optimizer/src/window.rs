//! Re-specialization. Generic code never fails a guard, so nothing tells it that the program has calmed down.
//!
//! When the sampler finds such code hot, its functions go back to the interpreter for a short *window*, recording
//! into fresh feedback. Windows add up to an *epoch*. If the epoch stays clearly narrower than what the code was
//! compiled for, it replaces the feedback of the instructions that ran often in it, and a new version is compiled.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashSet, FxHasher};
use tackjs_bytecode::Pc;
use tackjs_profiler::thresholds::{
    ALERT_SAMPLES, CALL_COST, HOT_BUDGET, MIN_SITE_RUNS, WINDOW_REPORTS, WINDOW_SAMPLES,
};
use tackjs_profiler::{Evidence, Outcome, events};
use tackjs_runtime::{Closure, Code, Gc, Vm};

use crate::breadth::{Breadth, Case, TRIED_AGAIN, executions, instruction_at, outcome_count};
use crate::compiled::Compiled;
use crate::tier::{FunctionData, Optimizer};

/// The most dropped cases that one function remembers.
const MAX_DROPPED_CASES: usize = 1024;
/// What reading a method as a variable costs, with the check of the call that follows.
const MUTABLE_METHOD_COST: f64 = 2.0;
/// What a branch costs whose common side has died: that side still decides layout, inlining and what a loop may assume.
const DEAD_SIDE_COST: f64 = 1.5;
/// How many polls in callees may pass before a loop that should exit gets to its own.
const LEAVING_POLLS: u32 = 64;

/// The one window that a runtime has open.
pub(crate) struct Window {
    pub(crate) compiled: Rc<Compiled>,
    reports: u32,
    samples: u32,
}

/// A function's share of the current epoch.
#[derive(Default)]
pub(crate) struct Epoch {
    pub(crate) is_in_window: bool,
    /// What the windows have taken from its budget.
    steps: i64,
    /// The cases that earlier epochs dropped from its sites.
    dropped: FxHashSet<(Pc, Case)>,
}

impl Epoch {
    pub(crate) fn has_dropped_cases(&self) -> bool {
        !self.dropped.is_empty()
    }

    /// Whether a site has now met a case that it had dropped. Each is reported once.
    pub(crate) fn take_regret(&mut self, code: Gc<Code>, pc: Pc) -> bool {
        let cases =
            code.own_feedback().map(|feedback| Breadth::of(code, pc, feedback.as_ptr()).cases).unwrap_or_default();
        let cases = cases.into_iter().chain([Case::Anything, TRIED_AGAIN]);
        cases.filter(|&case| self.dropped.remove(&(pc, case))).count() > 0
    }
}

impl Optimizer {
    /// Serves a tick of the timer.
    pub(crate) fn on_sample(&self, vm: &Vm) {
        let open = self.window.borrow_mut().as_mut().map(|window| {
            window.samples += 1;
            (Rc::clone(&window.compiled), window.samples, window.reports)
        });
        match open {
            Some((_, WINDOW_SAMPLES.., _)) => return self.close_window(vm),
            // No call has come, so the time goes to a loop that is already running.
            Some((compiled, _, 0)) => return self.ask_to_leave(vm, &compiled),
            Some(_) => return,
            None => {}
        }
        // A poll on entry to a function ends time that its caller spent.
        let running: Vec<Rc<Compiled>> =
            vm.running_compiled_code().take(2).filter_map(|id| self.installed.borrow().get(&id)?.upgrade()).collect();
        vm.stats.samples.add((!running.is_empty()).into());
        let mut due = None;
        for compiled in running.into_iter().filter(|compiled| !compiled.is_discarded.get()) {
            compiled.last_seen.set(self.now());
            let data = FunctionData::of(compiled.code);
            if compiled.tables().is_pessimistic()
                && !data.has_queued_version()
                && data.policy.borrow_mut().reprofiler.on_sample(self.alerts.get())
            {
                due = due.or(Some(compiled));
            }
        }
        due.into_iter().for_each(|compiled| self.open_window(vm, compiled));
    }

    /// Has the code's running loop exit at its next poll.
    pub(crate) fn ask_to_leave(&self, vm: &Vm, compiled: &Compiled) {
        compiled.should_leave.set(true);
        self.leaving.set(Some((compiled.id(), LEAVING_POLLS)));
        vm.request_poll();
    }

    /// Keeps the poll raised for a loop that should exit, since a callee may have served it instead.
    pub(crate) fn remind_leaving_loop(&self, vm: &Vm) {
        let is_near = |id| vm.running_compiled_code().take(3).any(|running| running == id);
        if let Some((id, polls)) = self.leaving.take().filter(|&(id, polls)| polls > 0 && is_near(id)) {
            self.leaving.set(Some((id, polls - 1)));
            vm.request_poll();
        }
    }

    fn open_window(&self, vm: &Vm, compiled: Rc<Compiled>) {
        for &code in &compiled.tables().functions {
            code.feedback.set(code.epoch_feedback().as_ptr());
            code.budget.set(HOT_BUDGET);
            FunctionData::of(code).epoch.borrow_mut().is_in_window = true;
            Optimizer::update_entry(vm, code);
        }
        if compiled.osr_pc.is_some() {
            self.ask_to_leave(vm, &compiled);
        }
        self.window.replace(Some(Window { compiled, reports: 0, samples: 0 }));
    }

    /// Counts a report from a function in the open window, and says whether it was one.
    pub(crate) fn on_window_report(&self, vm: &Vm, callee: Gc<Closure>) -> bool {
        let mut epoch = FunctionData::of(callee.code).epoch.borrow_mut();
        if !epoch.is_in_window {
            return false;
        }
        epoch.steps += i64::from(HOT_BUDGET);
        drop(epoch);
        let reports = self.window.borrow_mut().as_mut().map_or(0, |window| {
            window.reports += 1;
            window.reports
        });
        if reports >= WINDOW_REPORTS {
            self.close_window(vm);
        }
        true
    }

    fn close_window(&self, vm: &Vm) {
        let Some(Window { compiled, .. }) = self.window.take() else { return };
        compiled.should_leave.set(compiled.is_discarded.get());
        let functions = &compiled.tables().functions;
        let ran: Vec<Vec<(Pc, f64)>> = functions.iter().map(|&code| leave_window(vm, code)).collect();
        let evidence = weigh(vm, &compiled, &ran);
        let outcome = FunctionData::of(compiled.code).policy.borrow_mut().reprofiler.on_window(evidence, self.now());
        events::reprofile(&vm.stats, || compiled.code.place(compiled.osr_pc), outcome);
        if outcome == Outcome::Narrower {
            if self.alert_samples.get() == 0 {
                self.alerts.set(self.alerts.get() + 1);
                self.alert_samples.set(ALERT_SAMPLES);
            }
            functions.iter().zip(&ran).for_each(|(&code, ran)| self.adopt_epoch(code, ran));
            for method in compiled.tables().mutable_methods.iter().filter(|method| method.is_unchanged(vm)) {
                method.holder.rearm(vm, method.key);
            }
            if !compiled.is_discarded.get() {
                self.compile(
                    vm,
                    compiled.code,
                    compiled.tables().only_closure,
                    compiled.osr_pc,
                    "it meets fewer cases than before",
                    1 << 20,
                );
            }
        }
        if matches!(outcome, Outcome::Narrower | Outcome::Unchanged) {
            for &code in functions {
                code.epoch_feedback().clear();
                FunctionData::of(code).epoch.borrow_mut().steps = 0;
            }
        }
    }

    /// Makes the epoch's feedback the function's own, wherever it ran often enough.
    fn adopt_epoch(&self, code: Gc<Code>, ran: &[(Pc, f64)]) {
        let (Some(own), epoch, data) = (code.own_feedback(), code.epoch_feedback(), FunctionData::of(code)) else {
            return;
        };
        let (mut policy, dropped) = (data.policy.borrow_mut(), &mut data.epoch.borrow_mut().dropped);
        if dropped.len() > MAX_DROPPED_CASES {
            dropped.clear();
        }
        let often = ran.iter().filter(|&&(_, count)| count >= MIN_SITE_RUNS).map(|&(pc, _)| pc);
        // A handler that has not run is evidence too, if what it covers has.
        let mut sites: Vec<Pc> = often.flat_map(|pc| [Some(pc), code.bytecode().handler_at(pc)]).flatten().collect();
        sites.sort_unstable();
        sites.dedup();
        for pc in sites {
            let (cases, instruction) = (|| Breadth::of(code, pc, own.as_ptr()).cases, instruction_at(code, pc));
            let (old, was_doubted) = (cases(), (!policy.may_speculate(pc.0, self.now())).then_some(TRIED_AGAIN));
            instruction.describe(|site| own.age_site(epoch, site, outcome_count(code, instruction)));
            let new = cases();
            dropped
                .extend(old.into_iter().filter(|case| !new.contains(case)).chain(was_doubted).map(|case| (pc, case)));
            policy.restore_confidence(pc.0);
        }
    }
}

/// Takes a function out of the window, and gives what has run in its epoch.
fn leave_window(vm: &Vm, code: Gc<Code>) -> Vec<(Pc, f64)> {
    let (data, feedback) = (FunctionData::of(code), code.epoch_feedback().as_ptr());
    let mut epoch = data.epoch.borrow_mut();
    epoch.is_in_window = false;
    epoch.steps += i64::from((HOT_BUDGET - code.budget.replace(HOT_BUDGET / 8)).clamp(0, HOT_BUDGET));
    let iterations: i64 =
        FunctionData::analysis(code).loops.iter().map(|each| i64::from(feedback.count_of(each.iterations, 0))).sum();
    let calls = (epoch.steps - iterations).max(0) / i64::from(CALL_COST);
    drop(epoch);
    code.own_feedback().inspect(|own| code.feedback.set(own.as_ptr()));
    Optimizer::update_entry(vm, code);
    executions(code, feedback, calls as u32)
}

/// Compares the epoch with what the code was compiled for.
fn weigh(vm: &Vm, compiled: &Compiled, ran: &[Vec<(Pc, f64)>]) -> Evidence {
    let tables = compiled.tables();
    let (mut work, mut saving, mut proven_saving, mut signature) = (0.0, 0.0, 0.0, FxHasher::default());
    for (&code, ran) in tables.functions.iter().zip(ran) {
        for &(pc, count) in ran {
            let mut saved = 0.0;
            if let Some(&compiled_cost) = tables.costs.get(&(code, pc)) {
                let now = Breadth::of(code, pc, code.epoch_feedback().as_ptr());
                saved += (compiled_cost - now.cost).max(0.0) * count;
                (pc, now.cases).hash(&mut signature);
            }
            if let Some(&(site, common)) = tables.branches.get(&(code, pc)) {
                let has_died = |side: usize| common[side] && code.epoch_feedback().as_ptr().count_of(site, side) == 0;
                saved += if has_died(0) || has_died(1) { DEAD_SIDE_COST * count } else { 0.0 };
            }
            if tables.mutable_methods.iter().any(|method| method.site == (code, pc) && method.is_unchanged(vm)) {
                saved += MUTABLE_METHOD_COST * count;
            }
            work += count;
            saving += saved;
            proven_saving += if count >= MIN_SITE_RUNS { saved } else { 0.0 };
        }
    }
    Evidence { work, saving, proven_saving, signature: signature.finish() }
}
