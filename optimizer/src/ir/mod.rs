//! The typed SSA form. It holds addresses but never follows them, so any thread may work on it.

mod op;
mod print;

use std::ops::{Index, IndexMut};

pub use op::{Call, Field, FloatFunction, Op, Parameter, Rep, Target, Writes};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tackjs_profiler::TypeSet;
use tackjs_runtime::Value;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A node made later has a higher id.
    NodeId,
    BlockId,
    /// One interpreted frame that an exit rebuilds.
    StateId,
}

/// One speculation, which an exit reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuardId(pub u32);

/// Where the interpreter takes over, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub state: StateId,
    pub guard: GuardId,
}

/// The values of one interpreted frame, in the order of its layout.
pub struct FrameState {
    /// The frame of the function that this one is inlined in.
    pub parent: Option<StateId>,
    pub values: Vec<NodeId>,
}

/// The int32s from `low` to `high`, in a type wide enough for sums and products of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const INT32: Range = Range::new(i32::MIN as i64, i32::MAX as i64);
    pub const NATURAL: Range = Range::new(0, i32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Range {
        Range { low, high }
    }

    pub fn contains(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn intersect(self, other: Range) -> Range {
        Range::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn union(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn has(self, number: i64) -> bool {
        self.low <= number && number <= self.high
    }
}

pub type Inputs = SmallVec<[NodeId; 4]>;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub inputs: Inputs,
    pub rep: Rep,
    /// What the value is once it is boxed.
    pub types: TypeSet,
    /// For an int32.
    pub range: Range,
    pub exit: Option<Exit>,
}

impl Node {
    pub fn new(op: Op, inputs: &[NodeId], rep: Rep) -> Node {
        let types = match rep {
            Rep::Int32 => TypeSet::INT32,
            Rep::Float64 => TypeSet::NUMBER,
            Rep::Bool => TypeSet::BOOLEAN,
            Rep::Tagged => TypeSet::all(),
            Rep::Word | Rep::None => TypeSet::INTERNAL,
        };
        Node { op, inputs: inputs.into(), rep, types, range: Range::INT32, exit: None }
    }
}

/// How a block ends. The targets of a branch or a switch have no other predecessor.
#[derive(Clone, Debug)]
pub enum Terminator {
    Jump(BlockId),
    Branch {
        condition: NodeId,
        if_true: BlockId,
        if_false: BlockId,
    },
    /// Goes to the entry at an int32, or to the last entry if there is none.
    Switch {
        index: NodeId,
        targets: Box<[BlockId]>,
    },
    Return(NodeId),
    Exit(Exit),
}

impl Terminator {
    pub fn input_mut(&mut self) -> Option<&mut NodeId> {
        match self {
            Terminator::Branch { condition: input, .. }
            | Terminator::Switch { index: input, .. }
            | Terminator::Return(input) => Some(input),
            Terminator::Jump(_) | Terminator::Exit(_) => None,
        }
    }
}

pub struct Block {
    /// Each has one input for each predecessor.
    pub phis: Vec<NodeId>,
    pub nodes: Vec<NodeId>,
    pub end: Terminator,
    /// For a loop's header: the entry, then the back edge.
    pub predecessors: SmallVec<[BlockId; 2]>,
    pub is_loop: bool,
    /// An estimate of how often it runs for each entry into the code.
    pub frequency: f32,
    /// For a loop's header, an exit for guards at the end of its entry block.
    pub entry_exit: Option<Exit>,
}

impl Block {
    /// Whether it runs so rarely that it is laid out apart.
    pub fn is_cold(&self) -> bool {
        self.frequency < 0.02
    }
}

/// How compiled code is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// As any function's entry.
    General,
    /// With the callee, the receiver and this many parameters.
    Direct(usize),
    /// With an interpreted frame.
    Osr,
}

/// One function, with all that is inlined in it.
pub struct Graph {
    pub signature: Signature,
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    /// The reachable blocks. Each comes after its predecessors, but for back edges.
    pub order: Vec<BlockId>,
    pub states: Vec<FrameState>,
    /// Int32s that must not wrap around, though no use in the graph shows it.
    pub relied_on: Vec<NodeId>,
    constants: FxHashMap<(u64, Rep), NodeId>,
    /// What each node has been replaced by, or itself.
    replacements: Vec<NodeId>,
}

impl Graph {
    pub fn new(signature: Signature) -> Graph {
        let (nodes, blocks, order, states, relied_on, constants, replacements) = Default::default();
        Graph { signature, nodes, blocks, order, states, relied_on, constants, replacements }
    }

    /// Adds a node that is in no block yet.
    pub fn add(&mut self, node: Node) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(node);
        self.replacements.push(id);
        id
    }

    /// Adds a node at the end of a block.
    pub fn append(&mut self, block: BlockId, node: Node) -> NodeId {
        let id = self.add(node);
        self[block].nodes.push(id);
        id
    }

    /// Adds a block, which jumps to itself until it is given its end.
    pub fn add_block(&mut self, predecessors: &[BlockId], frequency: f32) -> BlockId {
        let id = BlockId(self.blocks.len() as u32);
        let (phis, nodes, end, predecessors) = (Vec::new(), Vec::new(), Terminator::Jump(id), predecessors.into());
        self.blocks.push(Block { phis, nodes, end, predecessors, is_loop: false, frequency, entry_exit: None });
        id
    }

    fn constant(&mut self, bits: u64, rep: Rep, types: TypeSet) -> NodeId {
        if let Some(&known) = self.constants.get(&(bits, rep)) {
            return known;
        }
        let number = i64::from(bits as i32);
        let id = self.add(Node { types, range: Range::new(number, number), ..Node::new(Op::Constant(bits), &[], rep) });
        self.constants.insert((bits, rep), id);
        id
    }

    /// A boxed constant of these types. Whoever adds a cell keeps it alive.
    pub fn tagged(&mut self, value: Value, types: TypeSet) -> NodeId {
        self.constant(value.bits(), Rep::Tagged, types)
    }

    /// A boxed constant that is no cell.
    pub fn immediate(&mut self, value: Value) -> NodeId {
        let is_internal = value.is_hole() || value == Value::THROWN;
        self.tagged(value, if is_internal { TypeSet::INTERNAL } else { value.type_set() })
    }

    pub fn int32(&mut self, number: i32) -> NodeId {
        self.constant(u64::from(number as u32), Rep::Int32, TypeSet::INT32)
    }

    pub fn float64(&mut self, number: f64) -> NodeId {
        self.constant(number.to_bits(), Rep::Float64, TypeSet::NUMBER)
    }

    pub fn boolean(&mut self, value: bool) -> NodeId {
        self.constant(value.into(), Rep::Bool, TypeSet::BOOLEAN)
    }

    pub fn word(&mut self, bits: usize) -> NodeId {
        self.constant(bits as u64, Rep::Word, TypeSet::INTERNAL)
    }

    /// The boxed form of a constant. Only the runtime's own thread may look into a cell.
    pub fn value_of(&self, id: NodeId) -> Option<Value> {
        let Op::Constant(bits) = self[id].op else { return None };
        match self[id].rep {
            // SAFETY: `tagged` took the bits from a value, whose cell the compilation keeps alive.
            Rep::Tagged => Some(unsafe { Value::from_bits(bits) }),
            Rep::Int32 => Some(Value::int32(bits as i32)),
            Rep::Float64 => Some(Value::number(f64::from_bits(bits))),
            Rep::Bool => Some(Value::boolean(bits != 0)),
            Rep::Word | Rep::None => None,
        }
    }

    pub fn is_constant(&self, id: NodeId) -> bool {
        matches!(self[id].op, Op::Constant(_))
    }

    /// The unboxed value, if the node boxes one.
    pub fn unboxed(&self, id: NodeId) -> NodeId {
        if self[id].op == Op::Box { self.resolve(self[id].inputs[0]) } else { id }
    }

    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        self.replacements[old.index()] = new;
    }

    pub fn resolve(&self, mut id: NodeId) -> NodeId {
        while self.replacements[id.index()] != id {
            id = self.replacements[id.index()];
        }
        id
    }

    pub fn resolve_inputs(&mut self, id: NodeId) {
        for index in 0..self[id].inputs.len() {
            self[id].inputs[index] = self.resolve(self[id].inputs[index]);
        }
    }

    /// Rewrites every use of a replaced node, and takes such nodes out of their blocks.
    pub fn apply_replacements(&mut self) {
        (0..self.nodes.len() as u32).for_each(|id| self.resolve_inputs(NodeId(id)));
        let (mut blocks, mut states) = (std::mem::take(&mut self.blocks), std::mem::take(&mut self.states));
        for block in &mut blocks {
            block.phis.retain(|&id| self.resolve(id) == id);
            block.nodes.retain(|&id| self.resolve(id) == id);
            block.end.input_mut().into_iter().for_each(|input| *input = self.resolve(*input));
        }
        // An exit boxes for itself.
        states
            .iter_mut()
            .flat_map(|state| &mut state.values)
            .for_each(|value| *value = self.unboxed(self.resolve(*value)));
        (self.blocks, self.states) = (blocks, states);
    }

    /// A frame state and those of the functions that it is inlined in.
    pub fn state_chain(&self, state: StateId) -> impl Iterator<Item = &FrameState> {
        std::iter::successors(Some(&self.states[state.index()]), |state| Some(&self.states[state.parent?.index()]))
    }
}

macro_rules! index_by {
    ($id:ty, $field:ident, $output:ty) => {
        impl Index<$id> for Graph {
            type Output = $output;

            fn index(&self, id: $id) -> &$output {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Graph {
            fn index_mut(&mut self, id: $id) -> &mut $output {
                &mut self.$field[id.index()]
            }
        }
    };
}
index_by!(NodeId, nodes, Node);
index_by!(BlockId, blocks, Block);
