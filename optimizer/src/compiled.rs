//! One compilation, as its runtime's thread sees it: what its code refers to, relies on and needs at an exit.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tackjs_bytecode::{CountSite, Pc, Reg};
use tackjs_profiler::{ExitRate, ExitReason, Stats, TypeSet};
use tackjs_runtime::frames::CompiledSite;
use tackjs_runtime::shape::{Dependent, Validity};
use tackjs_runtime::{Closure, Code, Gc, Object, PropertyKey, ShapeId, Trace, Tracer, Value, Vm};

use crate::backend::MachineCode;
use crate::ir::{Signature, StateId};
use crate::pool::Ticket;
use crate::tier::Optimizer;

/// What a guard wants, for the event when it fails.
#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Shapes(smallvec::SmallVec<[ShapeId; 4]>),
    Types(TypeSet),
    Value(Value),
    Text(&'static str),
}

/// One speculation, at one instruction.
pub(crate) struct Guard {
    pub(crate) code: Gc<Code>,
    pub(crate) pc: Pc,
    pub(crate) reason: ExitReason,
    pub(crate) expected: Expected,
}

/// How to make an interpreted frame from the values of a frame state: the callee, the registers, then the
/// actual arguments of an inlined function that reads them.
pub(crate) struct FrameLayout {
    pub(crate) parent: Option<StateId>,
    /// The instruction to run, or in a frame with an inlined callee, the one that calls it.
    pub(crate) pc: Pc,
    /// The live registers.
    pub(crate) registers: Box<[Reg]>,
    pub(crate) value_count: usize,
    /// In a frame with an inlined callee, where it goes on and where the result goes.
    pub(crate) return_to: Option<(Pc, Reg)>,
    pub(crate) is_construct: bool,
}

/// What the graph builder leaves on the runtime's thread.
#[derive(Default)]
pub(crate) struct Tables {
    /// The cells whose addresses or ids are in the code.
    pub(crate) references: Vec<Value>,
    pub(crate) dependencies: Vec<Gc<Validity>>,
    /// Boxed, since the code holds their addresses.
    #[expect(clippy::vec_box)]
    pub(crate) sites: Vec<Box<CompiledSite>>,
    pub(crate) guards: Vec<Guard>,
    /// Indexed like the graph's frame states.
    pub(crate) layouts: Vec<FrameLayout>,
    pub(crate) inlined_calls: u64,
    /// The closure that the code is specialized for.
    pub(crate) only_closure: Option<Gc<Closure>>,
    /// The compiled function, then those inlined in it.
    pub(crate) functions: Vec<Gc<Code>>,
    /// The sites that were compiled for more than one case, with what each run of them costs.
    pub(crate) costs: FxHashMap<(Gc<Code>, Pc), f64>,
    pub(crate) mutable_methods: Vec<MutableMethod>,
    /// The branches that were compiled both ways, with which of their two outcomes were common.
    pub(crate) branches: FxHashMap<(Gc<Code>, Pc), (CountSite, [bool; 2])>,
}

impl Tables {
    /// Whether the code could be faster if the program has calmed down.
    pub(crate) fn is_pessimistic(&self) -> bool {
        !self.costs.is_empty() || !self.mutable_methods.is_empty() || !self.branches.is_empty()
    }
}

/// A function on a prototype or the global object whose watchpoint has given up, and its value at the snapshot.
pub(crate) struct MutableMethod {
    pub(crate) site: (Gc<Code>, Pc),
    pub(crate) holder: Object,
    pub(crate) key: PropertyKey,
    pub(crate) value: Value,
}

impl MutableMethod {
    pub(crate) fn is_unchanged(&self, vm: &Vm) -> bool {
        self.holder.ordinary_get_own_property(vm, self.key).is_some_and(|own| own.value == self.value)
    }
}

/// A compilation, from its snapshot until its code is freed. The code holds its address.
pub(crate) struct Compiled {
    pub(crate) code: Gc<Code>,
    /// Where it takes over an interpreted frame; None for the function's entry.
    pub(crate) osr_pc: Option<Pc>,
    pub(crate) signature: Signature,
    pub(crate) serial: u64,
    pub(crate) ticket: Arc<Ticket>,
    /// When it was installed, or last found running.
    pub(crate) last_seen: Cell<Duration>,
    /// A loop of it that is running should exit at its next poll.
    pub(crate) should_leave: Cell<bool>,
    /// Cleared when an assumption breaks. Code on the stack reads this before it next relies on one.
    pub(crate) is_valid: Cell<bool>,
    /// Its feedback has been narrowed, so it puts up with the outliers that were dropped.
    pub(crate) tolerates_outliers: Cell<bool>,
    /// When it was last left, until the interpreter is done with that exit.
    pub(crate) exited_at: Cell<Option<Duration>>,
    /// No call can enter it any more.
    pub(crate) is_discarded: Cell<bool>,
    /// Exits that are running in the interpreter, and will return through the code.
    pub(crate) running_exits: Cell<u32>,
    pub(crate) exit_rate: RefCell<ExitRate>,
    pub(crate) tables: OnceCell<Tables>,
    pub(crate) machine_code: OnceCell<MachineCode>,
    stats: Rc<Stats>,
}

impl Compiled {
    pub(crate) fn new(code: Gc<Code>, osr_pc: Option<Pc>, signature: Signature, serial: u64) -> Compiled {
        Compiled {
            code,
            osr_pc,
            signature,
            serial,
            ticket: Arc::default(),
            last_seen: Cell::default(),
            should_leave: Cell::new(false),
            is_valid: Cell::new(true),
            tolerates_outliers: Cell::new(false),
            exited_at: Cell::new(None),
            is_discarded: Cell::new(false),
            running_exits: Cell::new(0),
            exit_rate: RefCell::default(),
            tables: OnceCell::new(),
            machine_code: OnceCell::new(),
            stats: Rc::clone(&code.vm().stats),
        }
    }

    pub(crate) fn id(&self) -> u64 {
        std::ptr::from_ref(self).expose_provenance() as u64
    }

    pub(crate) fn is_installed(&self) -> bool {
        self.machine_code.get().is_some()
    }

    pub(crate) fn tables(&self) -> &Tables {
        self.tables.get().expect("the graph has been built")
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        self.stats.code_bytes.subtract(self.machine_code.get().map_or(0, MachineCode::bytes) as u64);
    }
}

impl Trace for Compiled {
    fn trace(&self, tracer: &mut Tracer) {
        self.code.trace(tracer);
        if let Some(tables) = self.tables.get() {
            tables.references.trace(tracer);
            tables.dependencies.trace(tracer);
        }
        if tracer.is_major() {
            tracer.count_external(self.machine_code.get().map_or(0, MachineCode::bytes));
        }
    }
}

impl Dependent for Compiled {
    fn invalidate(&self, vm: &Vm, reason: &dyn Fn() -> String) {
        self.is_valid.set(false);
        Optimizer::of(vm).discard(vm, self, reason);
    }
}
