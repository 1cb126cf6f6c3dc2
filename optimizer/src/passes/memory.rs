//! What is known to be in memory at one point, for load elimination.

use smallvec::SmallVec;
use tackjs_runtime::ElementKind;

use crate::ir::{BlockId, Field, Graph, NodeId, Op, Writes};

/// The oldest entries are forgotten past this many, which keeps the pass linear.
const MAX_ENTRIES: usize = 96;

/// A kind of location. Two locations can overlap only if their kinds are equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    Field(Field),
    Elements,
    /// Views of different types can share a buffer.
    TypedElements,
}

impl Region {
    pub(super) fn of_elements(kind: ElementKind) -> Region {
        if kind.is_typed() { Region::TypedElements } else { Region::Elements }
    }

    fn is_storage(self) -> bool {
        use Field::*;
        matches!(
            self,
            Region::Elements
                | Region::Field(ElementKind | OutOfLine | ArrayData | ArrayLength | ArrayCapacity | ArrayStore)
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Location {
    pub(super) region: Region,
    pub(super) base: NodeId,
    /// For an element, its index and how it is read.
    pub(super) element: Option<(NodeId, ElementKind)>,
}

impl Location {
    /// The location that a load or a store accesses.
    pub(super) fn of(graph: &Graph, id: NodeId) -> Option<Location> {
        let node = &graph[id];
        let (region, element) = match node.op {
            Op::Load(field) | Op::Store(field) => (Region::Field(field), None),
            Op::LoadElement(kind) | Op::StoreElement(kind) => {
                let read_as = if kind.is_typed() { kind } else { ElementKind::Holey };
                (Region::of_elements(kind), Some((graph.resolve(node.inputs[1]), read_as)))
            }
            _ => return None,
        };
        Some(Location { region, base: graph.resolve(node.inputs[0]), element })
    }
}

/// The allocation that a cell or its data comes from.
pub(crate) fn allocation_of(graph: &Graph, base: NodeId) -> Option<NodeId> {
    match graph[base].op {
        Op::Allocate { .. } => Some(base),
        Op::StoreData => allocation_of(graph, graph.resolve(graph[base].inputs[0])),
        _ => None,
    }
}

fn may_overlap(graph: &Graph, a: Location, b: Location) -> bool {
    // A new cell differs from every constant, every other new cell, and every value from before it.
    let differs = |new: NodeId, other: NodeId| {
        allocation_of(graph, new).is_some_and(|new| match allocation_of(graph, other) {
            Some(other) => other != new,
            None => other < new || graph.is_constant(other),
        })
    };
    let are_constants = |a: NodeId, b: NodeId| a != b && graph.is_constant(a) && graph.is_constant(b);
    let has_other_index =
        a.element.zip(b.element).is_some_and(|(x, y)| a.base == b.base && x.1 == y.1 && are_constants(x.0, y.0));
    a.region == b.region
        && !(are_constants(a.base, b.base) || differs(a.base, b.base) || differs(b.base, a.base) || has_other_index)
}

#[derive(Clone, Default)]
pub(super) struct Memory {
    entries: Vec<(Location, NodeId)>,
    /// Cells that no collection can have seen, so that stores into them need no barrier.
    young: SmallVec<[NodeId; 4]>,
}

impl Memory {
    pub(super) fn get(&self, location: Location) -> Option<NodeId> {
        self.entries.iter().rev().find(|entry| entry.0 == location).map(|entry| entry.1)
    }

    pub(super) fn remember(&mut self, location: Location, value: NodeId) {
        if self.entries.len() == MAX_ENTRIES {
            self.entries.remove(0);
        }
        self.entries.push((location, value));
    }

    pub(super) fn is_young(&self, cell: NodeId) -> bool {
        self.young.contains(&cell)
    }

    /// Forgets what the node may change.
    pub(super) fn step(&mut self, graph: &Graph, id: NodeId) {
        match graph[id].op {
            Op::Store(_) | Op::StoreElement(_) => {
                let written = Location::of(graph, id).expect("a store has a location");
                self.entries.retain(|entry| !may_overlap(graph, entry.0, written));
            }
            Op::Allocate { .. } => self.young.push(id),
            Op::Poll(_) => self.young.clear(),
            Op::Call(call) if call.writes == Writes::Storage => {
                self.entries.retain(|entry| !entry.0.region.is_storage())
            }
            Op::Call(call) if call.writes == Writes::Anything => {
                self.entries.retain(|entry| matches!(entry.0.region, Region::Field(field) if field.is_immutable()));
                self.young.clear();
            }
            _ => {}
        }
    }

    pub(super) fn intersect(&mut self, other: &Memory) {
        self.entries.retain(|entry| other.entries.contains(entry));
        self.young.retain(|cell| other.young.contains(cell));
    }

    /// Forgets what any iteration of a loop may change.
    pub(super) fn enter_loop(&mut self, graph: &Graph, header: BlockId) {
        self.young.clear();
        let mut is_seen = vec![false; graph.blocks.len()];
        let mut pending: Vec<BlockId> = graph[header].predecessors[1..].into();
        while let Some(block) = pending.pop().filter(|_| !self.entries.is_empty()) {
            if !std::mem::replace(&mut is_seen[block.index()], true) {
                graph[block].nodes.iter().for_each(|&node| self.step(graph, node));
                pending.extend(graph[block].predecessors.iter().filter(|_| block != header));
            }
        }
        self.young.clear();
    }
}
