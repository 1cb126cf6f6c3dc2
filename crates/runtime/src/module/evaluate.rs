//! Runs modules in dependency order. The modules of a cycle finish together, and one that awaits at its top level
//! holds back only those that depend on it.

use std::cell::Cell;

use super::Module;
use crate::{ErrorKind, Field, GcRefCell, JsResult, Outcome, Promise, ResumeMode, Value, Vm, VmSlot, trace_fields};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    NotStarted,
    /// Its cycle is not complete yet.
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

/// How far a module has run.
#[derive(Default)]
pub(super) struct Evaluation {
    status: Cell<Status>,
    error: Field<Option<Value>>,
    /// When the earliest module of its cycle was entered, as far as that is known.
    earliest_entry: Cell<u64>,
    cycle_root: Field<Option<Module>>,
    /// When it began to wait, for itself or for a dependency. None if it does not wait.
    waiting_since: Cell<Option<u64>>,
    awaited_dependencies: Cell<usize>,
    waiting_parents: GcRefCell<Vec<Module>>,
    /// For whoever asked for this module's evaluation.
    promise: Field<Option<Promise>>,
}
trace_fields!(Evaluation { error, cycle_root, waiting_parents, promise });

/// Puts the events of all evaluations in order.
#[derive(Default)]
struct Clock(Cell<u64>);
trace_fields!(Clock {});
impl VmSlot for Clock {}

fn tick(vm: &Vm) -> u64 {
    let clock = &vm.slot::<Clock>().0;
    clock.replace(clock.get() + 1)
}

/// A module on the path of the depth-first search.
struct Visit {
    module: Module,
    entered: u64,
    next_dependency: usize,
}

/// A search for the strongly connected components of the graph, which runs each module as it leaves it.
struct Search {
    started: u64,
    path: Vec<Visit>,
    /// The modules whose cycle is not complete yet.
    open: Vec<Module>,
}

impl Search {
    fn enter(&mut self, vm: &Vm, module: Module) {
        let entered = tick(vm);
        module.evaluation.status.set(Status::Evaluating);
        module.evaluation.earliest_entry.set(entered);
        self.open.push(module);
        self.path.push(Visit { module, entered, next_dependency: 0 });
    }

    fn run(&mut self, vm: &Vm) -> JsResult<()> {
        while let Some(visit) = self.path.last_mut() {
            let (module, entered) = (visit.module, visit.entered);
            let dependency = module.dependencies.borrow().get(visit.next_dependency).copied();
            match dependency {
                Some(dependency) if dependency.evaluation.status.get() == Status::NotStarted => {
                    self.enter(vm, dependency);
                }
                Some(dependency) => {
                    visit.next_dependency += 1;
                    self.note_dependency(vm, module, dependency)?;
                }
                None => {
                    self.path.pop();
                    self.leave(vm, module, entered)?;
                }
            }
        }
        Ok(())
    }

    fn note_dependency(&self, vm: &Vm, module: Module, dependency: Module) -> JsResult<()> {
        let (state, earliest) = (&module.evaluation, dependency.evaluation.earliest_entry.get());
        // A host function can start one evaluation inside another, whose open modules are not part of this search.
        if dependency.evaluation.status.get() == Status::Evaluating && earliest > self.started {
            state.earliest_entry.set(state.earliest_entry.get().min(earliest));
        }
        if let Some(error) = dependency.failure() {
            return Err(vm.throw(error));
        }
        let awaited = dependency.root();
        if awaited.evaluation.waiting_since.get().is_some() {
            state.awaited_dependencies.set(state.awaited_dependencies.get() + 1);
            awaited.evaluation.waiting_parents.borrow_mut(vm, awaited).push(module);
        }
        Ok(())
    }

    fn leave(&mut self, vm: &Vm, module: Module, entered: u64) -> JsResult<()> {
        let state = &module.evaluation;
        if state.awaited_dependencies.get() > 0 || module.awaits() {
            state.waiting_since.set(Some(tick(vm)));
        }
        if state.awaited_dependencies.get() == 0 {
            module.execute(vm)?;
        }
        if state.earliest_entry.get() == entered {
            let start = self.open.iter().rposition(|&open| open == module).expect("a module on the path is open");
            for member in self.open.drain(start..) {
                let waits = member.evaluation.waiting_since.get().is_some();
                member.evaluation.status.set(if waits { Status::EvaluatingAsync } else { Status::Evaluated });
                member.evaluation.cycle_root.set(vm, member, Some(module));
            }
        }
        Ok(())
    }
}

impl Module {
    /// Links the module if need be, and runs it and its dependencies as far as they go without waiting. The promise
    /// settles when they have ended. Only a failure to load or link is thrown.
    pub fn evaluate(self, vm: &Vm) -> JsResult<Promise> {
        self.link(vm)?;
        let module = self.root();
        let state = &module.evaluation;
        if let Some(promise) = state.promise.get() {
            return Ok(promise);
        }
        let promise = Promise::new(vm);
        state.promise.set(vm, module, Some(promise));
        if state.status.get() == Status::NotStarted {
            let mut search = Search { started: tick(vm), path: Vec::new(), open: Vec::new() };
            search.enter(vm, module);
            let result = search.run(vm);
            fail_on_throw(vm, result, |error| search.open.iter().for_each(|open| open.finish(vm, Some(error))))?;
        }
        if state.status.get() == Status::Evaluated {
            module.finish(vm, state.error.get());
        }
        Ok(promise)
    }

    fn root(self) -> Module {
        self.evaluation.cycle_root.get().unwrap_or(self)
    }

    /// What this module or its cycle threw.
    fn failure(self) -> Option<Value> {
        self.evaluation.error.get().or(self.root().evaluation.error.get())
    }

    fn awaits(self) -> bool {
        self.body.as_ref().is_some_and(|body| body.tables().has_top_level_await)
    }

    /// Runs the module's own code, up to its first `await`.
    fn execute(self, vm: &Vm) -> JsResult<()> {
        let Some(body) = &self.body else { return Ok(()) };
        let result = body.coroutine.resume(vm, ResumeMode::Next, Value::UNDEFINED)?;
        if self.awaits() {
            let promise = Promise::from_value(vm, result).expect("a module that awaits gives a promise");
            promise.then_native(vm, after_awaiting, self.to_value());
        }
        Ok(())
    }

    fn finish(self, vm: &Vm, error: Option<Value>) {
        let state = &self.evaluation;
        state.status.set(Status::Evaluated);
        state.waiting_since.set(None);
        state.error.set(vm, self, error);
        match (state.promise.get(), error) {
            (Some(promise), Some(error)) => promise.reject(vm, error),
            (Some(promise), None) => promise.fulfill(vm, Value::UNDEFINED),
            (None, _) => {}
        }
    }

    /// Fails this module and all that wait for it.
    fn fail(self, vm: &Vm, error: Value) {
        let mut pending = vec![self];
        while let Some(module) = pending.pop() {
            if module.evaluation.status.get() != Status::Evaluated {
                module.finish(vm, Some(error));
                pending.extend(module.evaluation.waiting_parents.borrow().iter().rev());
            }
        }
    }

    /// The modules that can run now that this one has ended, in the order in which they began to wait.
    fn release_ancestors(self) -> Vec<Module> {
        let (mut released, mut pending) = (Vec::new(), vec![self]);
        while let Some(module) = pending.pop() {
            for &parent in module.evaluation.waiting_parents.borrow().iter().filter(|parent| parent.failure().is_none())
            {
                let awaited = &parent.evaluation.awaited_dependencies;
                // A parent that does not wait yet is still on the path of a search, which will run it.
                if awaited.replace(awaited.get() - 1) == 1 && parent.evaluation.waiting_since.get().is_some() {
                    released.push(parent);
                    pending.extend((!parent.awaits()).then_some(parent));
                }
            }
        }
        released.sort_by_key(|module| module.evaluation.waiting_since.get());
        released
    }
}

/// Passes what was thrown to `fail`. A module that is terminated fails too, for it can never go on.
fn fail_on_throw(vm: &Vm, result: JsResult<()>, fail: impl FnOnce(Value)) -> JsResult<()> {
    let Err(thrown) = result else { return Ok(()) };
    let caught = vm.catch(thrown);
    fail(match caught {
        Ok(error) => error,
        Err(_) => vm.new_error(ErrorKind::Error, "The evaluation of the module was terminated").into(),
    });
    caught.map(|_| ())
}

fn after_awaiting(vm: &Vm, module: Value, outcome: Outcome) -> JsResult<()> {
    let module = Module::from_value(module).expect("the reaction holds a module");
    if let Err(error) = outcome {
        module.fail(vm, error);
    }
    if module.evaluation.status.get() == Status::Evaluated {
        return Ok(());
    }
    module.finish(vm, None);
    for ancestor in module.release_ancestors() {
        let is_unfinished = || ancestor.evaluation.status.get() != Status::Evaluated;
        if is_unfinished() {
            fail_on_throw(vm, ancestor.execute(vm), |error| ancestor.fail(vm, error))?;
        }
        if is_unfinished() && !ancestor.awaits() {
            ancestor.finish(vm, None);
        }
    }
    Ok(())
}
