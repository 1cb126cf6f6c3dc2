//! Turns bytecode and feedback into a graph, on the runtime's thread.
//!
//! The builder walks each function once, in bytecode order, with the node that each register holds. It speculates
//! where the feedback and the site's confidence allow, and otherwise calls what the interpreter calls. This is the
//! only part of the optimizer that reads the heap.

mod allocate;
mod analysis;
mod arithmetic;
mod calls;
mod elements;
mod flow;
mod guards;
mod inline;
mod instructions;
mod known;
mod properties;
mod values;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

pub(crate) use analysis::Analysis;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tackjs_bytecode::{Pc, Reg};
use tackjs_profiler::{ExitReason, TypeSet};
use tackjs_runtime::ic::FeedbackPtr;
use tackjs_runtime::{Closure, Code, Gc, ShapeId, Value, Vm};

use self::guards::Check;
use crate::adapters::MAX_DIRECT_PARAMETERS;
use crate::compiled::{Compiled, Tables};
use crate::ir::{BlockId, Graph, Inputs, NodeId, Op, Parameter, Rep, StateId, Terminator, Writes};
use crate::tier::{FunctionData, Optimizer};

/// The result of building something: None if control never gets past it.
type Flow<T = ()> = Option<T>;

/// A frame state that exits may go back to, because nothing observable has happened since.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Checkpoint {
    state: StateId,
    /// Cells from this node on were made after it, so writing to them is not observable either.
    first_new_node: NodeId,
}

/// One way through the code, up to the open end of a block.
#[derive(Clone)]
struct Path {
    block: BlockId,
    /// Those of the innermost frame. A dead one may hold anything.
    registers: Vec<NodeId>,
    shapes: SmallVec<[(NodeId, ShapeId); 8]>,
    checkpoint: Option<Checkpoint>,
    /// Script code has run since the code last checked that it is still valid.
    may_be_invalid: bool,
    /// An estimate of how often this runs for each entry into the compiled code.
    frequency: f32,
}

/// A function that is being built: the compiled one, or one inlined in it.
struct Frame {
    code: Gc<Code>,
    callee: NodeId,
    analysis: Rc<Analysis>,
    feedback: FeedbackPtr,
    /// The instruction being built, and the one after it.
    pc: Pc,
    next_pc: Pc,
    /// The actual arguments, if the function is inlined.
    arguments: Option<Inputs>,
    is_construct: bool,
    caller_state: Option<StateId>,
    /// The registers, while a callee is being inlined.
    suspended: Vec<NodeId>,
    /// Forward jumps, by target.
    pending: BTreeMap<Pc, Vec<Path>>,
    back_edge: Option<Path>,
    returns: Vec<(Path, NodeId)>,
    /// Turns a branch's count into a frequency, once the first branch has set it.
    frequency_scale: Option<f32>,
}

impl Frame {
    fn new(code: Gc<Code>, callee: NodeId) -> Frame {
        Frame {
            code,
            callee,
            analysis: FunctionData::analysis(code),
            feedback: code.own_feedback().expect("only warm functions are compiled").as_ptr(),
            pc: Pc(0),
            next_pc: Pc(0),
            arguments: None,
            is_construct: false,
            caller_state: None,
            suspended: Vec::new(),
            pending: BTreeMap::new(),
            back_edge: None,
            returns: Vec::new(),
            frequency_scale: None,
        }
    }
}

struct Builder<'a> {
    vm: &'a Vm,
    optimizer: &'a Optimizer,
    compiled: &'a Compiled,
    now: Duration,
    graph: Graph,
    tables: Tables,
    referenced: FxHashSet<Value>,
    frames: Vec<Frame>,
    path: Path,
    /// While a fast path has an in-line fallback, the paths that have missed it.
    misses: Option<Vec<Path>>,
    /// The code and scope of the closures that the graph makes.
    new_closures: FxHashMap<NodeId, (Gc<Code>, NodeId)>,
    /// The parents of the scopes that the graph makes.
    scope_parents: FxHashMap<NodeId, NodeId>,
    /// Code that has never run becomes an exit.
    prunes_cold_code: bool,
    inlined_bytes: usize,
    is_peeling: bool,
}

/// The number of parameters of the function's register entry, if it can have one.
pub(crate) fn direct_arity(code: Gc<Code>) -> Option<usize> {
    let count = usize::from(code.parameter_count.get());
    let is_simple = code.linked().is_some() && !code.reads_arguments.get() && count <= MAX_DIRECT_PARAMETERS;
    (is_simple && !FunctionData::analysis(code).reads_new_target).then_some(count)
}

/// The graph for a compilation, and the tables that stay behind.
pub(crate) fn build(
    vm: &Vm,
    optimizer: &Optimizer,
    compiled: &Compiled,
    closure: Option<Gc<Closure>>,
) -> (Graph, Tables) {
    let mut graph = Graph::new(compiled.signature);
    let block = graph.add_block(&[], 1.0);
    let registers = vec![graph.immediate(Value::UNDEFINED); compiled.code.register_count()];
    let mut builder = Builder {
        vm,
        optimizer,
        compiled,
        now: optimizer.now(),
        graph,
        tables: Tables::default(),
        referenced: FxHashSet::default(),
        frames: Vec::new(),
        path: Path {
            block,
            registers,
            shapes: SmallVec::new(),
            checkpoint: None,
            may_be_invalid: false,
            frequency: 1.0,
        },
        misses: None,
        new_closures: FxHashMap::default(),
        scope_parents: FxHashMap::default(),
        prunes_cold_code: FunctionData::of(compiled.code).policy.borrow().prunes_cold_code(),
        inlined_bytes: 0,
        is_peeling: false,
    };
    builder.build_root(closure);
    (builder.graph, builder.tables)
}

impl Builder<'_> {
    fn frame(&self) -> &Frame {
        self.frames.last().expect("a function is being built")
    }

    fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a function is being built")
    }

    fn get(&self, reg: Reg) -> NodeId {
        self.path.registers[reg.index()]
    }

    fn parameter(&mut self, parameter: Parameter) -> NodeId {
        let rep = match parameter {
            Parameter::Register(_) => Rep::Tagged,
            Parameter::ArgumentCount => Rep::Int32,
            Parameter::Arguments => Rep::Word,
        };
        self.emit(Op::Parameter(parameter), &[], rep)
    }

    fn build_root(&mut self, closure: Option<Gc<Closure>>) {
        let (code, start) = (self.compiled.code, self.compiled.osr_pc.unwrap_or(Pc(0)));
        let callee_node = self.parameter(Parameter::Register(Reg::CALLEE));
        self.graph[callee_node].types = TypeSet::OBJECT;
        self.tables.functions.push(code);
        self.frames.push(Frame { pc: start, ..Frame::new(code, callee_node) });
        let live = self.frame().analysis.liveness.live_before(start);
        let passed = Reg::FIRST_PARAMETER.0 + code.parameter_count.get();
        for reg in live.iter().filter(|reg| self.compiled.osr_pc.is_some() || reg.0 < passed) {
            self.path.registers[reg.index()] = match reg {
                Reg::CALLEE => callee_node,
                Reg::OUTER_SCOPE => self.load(callee_node, crate::ir::Field::ClosureScope),
                _ => self.parameter(Parameter::Register(reg)),
            };
        }
        let stack_check = self.compiled.osr_pc.is_none().then(|| {
            let site = self.site();
            self.emit(Op::CheckStack(site), &[], Rep::None)
        });

        // While a function has one closure, the variables that it captured can be constants.
        self.tables.only_closure = closure
            .filter(|only| code.closure_count.get() == 1 && live.contains(Reg::OUTER_SCOPE) && only.scope.is_cell());
        if let Some(callee) = self.tables.only_closure {
            let only = self.constant(callee.object().into());
            let is_only = self.test(Op::Same, &[callee_node, only]);
            self.guard(is_only, true, Check::text(ExitReason::SecondClosure, "the function's only closure"));
            self.frame_mut().callee = only;
            self.path.registers[Reg::CALLEE.index()] = only;
            self.path.registers[Reg::OUTER_SCOPE.index()] = self.constant(callee.scope);
            self.path.checkpoint = None;
        }
        self.jump_to(start);
        self.build_function(false);

        // Code that is as narrow as it can be never leaves at a poll.
        if !self.tables.is_pessimistic() || !self.optimizer.options.respecialize {
            self.graph.nodes.iter_mut().filter(|node| matches!(node.op, Op::Poll(_))).for_each(|poll| poll.exit = None);
        }

        // A function that calls no script code cannot recurse, and ends soon or polls in its loops.
        let is_leaf =
            !self.graph.nodes.iter().any(|node| matches!(node.op, Op::Call(call) if call.writes == Writes::Anything));
        let entry = self.graph.order[0];
        self.graph[entry].nodes.retain(|&id| !(is_leaf && Some(id) == stack_check));
    }

    fn terminate(&mut self, block: BlockId, end: Terminator) {
        self.graph[block].end = end;
        self.graph.order.push(block);
    }
}
