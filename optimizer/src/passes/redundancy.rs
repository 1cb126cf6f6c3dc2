//! Removes what is already known: repeated values, loads, guards and barriers, and branches that go one way.
//!
//! Nothing is hoisted. The builder peels a hot loop's first iteration, which makes the invariant work in the loop
//! redundant, so a guard always fails at its own place.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tackjs_bytecode::Comparison;
use tackjs_profiler::TypeSet;
use tackjs_runtime::ops::BinaryOp;
use tackjs_runtime::{ElementKind, ShapeId};

use super::dominators::Dominators;
use super::fold::{Facts, simplify};
use super::memory::{Location, Memory, Region};
use crate::ir::{BlockId, Field, Graph, Inputs, NodeId, Op, Range, Rep, Terminator};

/// Facts by key, each with the block from which on it holds.
struct Scoped<K, V>(FxHashMap<K, SmallVec<[(BlockId, V); 1]>>);

impl<K: std::hash::Hash + Eq, V: Copy> Scoped<K, V> {
    /// Only this many of the newest facts about a key are looked at.
    const DEPTH: usize = 12;

    fn new() -> Self {
        Scoped(FxHashMap::default())
    }

    fn add(&mut self, key: K, block: BlockId, value: V) {
        self.0.entry(key).or_default().push((block, value));
    }

    fn get<'a>(&'a self, key: &K, pass: &'a Pass) -> impl Iterator<Item = V> + use<'a, K, V> {
        let newest = self.0.get(key).into_iter().flatten().rev().take(Self::DEPTH);
        newest.filter(|(block, _)| pass.dominators.dominates(*block, pass.block)).map(|&(_, value)| value)
    }
}

struct Pass {
    dominators: Dominators,
    block: BlockId,
    values: Scoped<(Op, Inputs), NodeId>,
    truths: Scoped<NodeId, bool>,
    types: Scoped<NodeId, TypeSet>,
    ranges: Scoped<NodeId, Range>,
    less: Scoped<(NodeId, NodeId), ()>,
}

impl Facts for Pass {
    fn types(&self, graph: &Graph, node: NodeId) -> TypeSet {
        self.types.get(&node, self).fold(graph[node].types, TypeSet::intersection)
    }

    fn range(&self, graph: &Graph, node: NodeId) -> Range {
        if graph[node].rep == Rep::Int32 {
            self.ranges.get(&node, self).fold(graph[node].range, Range::intersect)
        } else {
            Range::INT32
        }
    }

    fn is_less(&self, left: NodeId, right: NodeId) -> bool {
        self.less.get(&(left, right), self).next().is_some()
    }
}

pub(super) fn eliminate(graph: &mut Graph) {
    let mut pass = Pass {
        dominators: Dominators::new(graph),
        block: graph.order[0],
        values: Scoped::new(),
        truths: Scoped::new(),
        types: Scoped::new(),
        ranges: Scoped::new(),
        less: Scoped::new(),
    };
    // None for a block that cannot be reached.
    let mut memories: Vec<Option<Memory>> = vec![None; graph.blocks.len()];
    for block in graph.order.clone() {
        pass.block = block;
        let Some(mut memory) = pass.enter(graph, &memories) else { continue };
        let mut nodes = std::mem::take(&mut graph[block].nodes);
        nodes.retain(|&id| pass.visit(graph, &mut memory, id));
        graph[block].nodes = nodes;
        pass.leave(graph);
        memories[block.index()] = Some(memory);
    }
    graph.order.retain(|block| memories[block.index()].is_some());
    for block in graph.order.clone() {
        drop_dead_edges(graph, block, &memories, 0);
        graph[block].is_loop &= graph[block].predecessors.len() == 2;
    }
    graph.apply_replacements();
}

/// Removes the predecessors that no longer lead here, but for the last `kept`.
fn drop_dead_edges(graph: &mut Graph, block: BlockId, memories: &[Option<Memory>], kept: usize) {
    for index in (0..graph[block].predecessors.len() - kept).rev() {
        let from = graph[block].predecessors[index];
        if memories[from.index()].is_none() || matches!(graph[from].end, Terminator::Jump(target) if target != block) {
            graph[block].predecessors.remove(index);
            graph[block].phis.clone().into_iter().for_each(|phi| _ = graph[phi].inputs.remove(index));
        }
    }
}

impl Pass {
    fn enter(&mut self, graph: &mut Graph, memories: &[Option<Memory>]) -> Option<Memory> {
        let block = self.block;
        if block == graph.order[0] {
            return Some(Memory::default());
        }
        let back_edges = usize::from(graph[block].is_loop);
        drop_dead_edges(graph, block, memories, back_edges);
        let forward = &graph[block].predecessors[..graph[block].predecessors.len() - back_edges];
        let mut incoming = forward.iter().filter_map(|from| memories[from.index()].as_ref());
        let mut memory = incoming.next()?.clone();
        incoming.for_each(|other| memory.intersect(other));
        if graph[block].is_loop {
            memory.enter_loop(graph, block);
        } else if let Terminator::Branch { condition, if_true, .. } = graph[forward[0]].end {
            self.assume(graph, condition, if_true == block);
        }
        graph[block].phis.clone().into_iter().for_each(|phi| self.visit_phi(graph, phi));
        Some(memory)
    }

    fn visit_phi(&mut self, graph: &mut Graph, phi: NodeId) {
        graph.resolve_inputs(phi);
        let inputs = graph[phi].inputs.clone();
        if inputs.iter().all(|&input| input == inputs[0]) {
            return graph.replace(phi, inputs[0]);
        }
        if !graph[self.block].is_loop {
            let types = inputs.iter().fold(TypeSet::empty(), |types, &input| types | graph[input].types);
            graph[phi].types &= types;
            graph[phi].range =
                inputs.iter().map(|&input| graph[input].range).reduce(Range::union).unwrap_or(Range::INT32);
        } else if let (Op::Exact(op @ (BinaryOp::Add | BinaryOp::Sub)), &[counter, step]) =
            (graph[inputs[1]].op, &graph[inputs[1]].inputs[..])
            && graph.resolve(counter) == phi
            && let Some(step) = graph.value_of(step).and_then(|step| step.as_int32())
        {
            // A counter that cannot overflow never goes back past its start.
            let start = self.range(graph, inputs[0]);
            let rises = (op == BinaryOp::Add) == (step >= 0);
            graph[phi].range = if rises {
                Range { low: start.low, ..Range::INT32 }
            } else {
                Range { high: start.high, ..Range::INT32 }
            };
        }
    }

    /// Says whether the node stays.
    fn visit(&mut self, graph: &mut Graph, memory: &mut Memory, id: NodeId) -> bool {
        graph.resolve_inputs(id);
        let mut node = graph[id].clone();
        let simpler = simplify(graph, self, &mut node);
        graph[id] = node;
        if let Some(existing) = simpler.or_else(|| self.find_equal(graph, memory, id)) {
            graph.replace(id, existing);
            return false;
        }
        let inputs = graph[id].inputs.clone();
        match graph[id].op {
            Op::Guard(when) if self.truth(graph, inputs[0]) == Some(when) => return false,
            Op::Guard(when) => self.assume(graph, inputs[0], when),
            Op::ToFloat64(allowed) | Op::TruncateTagged(allowed) => self.types.add(inputs[0], self.block, allowed),
            Op::Barrier { field, .. } => {
                let known = self.types(graph, inputs[1]);
                let store = Location { region: Region::Field(Field::ArrayStore), base: inputs[0], element: None };
                let owner = if field == Field::ArrayStore { memory.get(store) } else { Some(inputs[0]) };
                graph[id].op = Op::Barrier { field, known };
                return known.intersects(TypeSet::CELL | TypeSet::INTERNAL)
                    && !owner.is_some_and(|owner| memory.is_young(owner));
            }
            _ => {}
        }
        memory.step(graph, id);
        record_contents(graph, memory, id);
        true
    }

    fn find_equal(&mut self, graph: &Graph, memory: &Memory, id: NodeId) -> Option<NodeId> {
        let node = &graph[id];
        if matches!(node.op, Op::Load(_) | Op::LoadElement(_))
            && let Some(known) = memory.get(Location::of(graph, id)?)
        {
            // What the load promised about its result holds for the value that stands in for it.
            self.types.add(known, self.block, node.types);
            self.ranges.add(known, self.block, node.range);
            return Some(known);
        }
        if !node.op.is_pure() {
            return None;
        }
        let key = (node.op, node.inputs.clone());
        let known = self.values.get(&key, self).next();
        match known {
            Some(known) => self.ranges.add(known, self.block, node.range),
            None => self.values.add(key, self.block, id),
        }
        known
    }

    fn truth(&self, graph: &Graph, condition: NodeId) -> Option<bool> {
        graph
            .value_of(condition)
            .and_then(|value| value.as_boolean())
            .or_else(|| self.truths.get(&condition, self).next())
    }

    fn leave(&mut self, graph: &mut Graph) {
        let Terminator::Branch { condition, if_true, if_false } = graph[self.block].end else { return };
        let condition = graph.resolve(condition);
        graph[self.block].end = match self.truth(graph, condition) {
            Some(truth) => Terminator::Jump(if truth { if_true } else { if_false }),
            None => Terminator::Branch { condition, if_true, if_false },
        };
    }

    /// Records what follows from a condition's outcome, from here on.
    fn assume(&mut self, graph: &Graph, condition: NodeId, truth: bool) {
        let block = self.block;
        self.truths.add(condition, block, truth);
        let inputs = &graph[condition].inputs;
        match graph[condition].op {
            Op::Not => self.assume(graph, inputs[0], !truth),
            Op::IsType { types, .. } => self.types.add(inputs[0], block, if truth { types } else { !types }),
            Op::Truthy { .. } if truth => self.types.add(inputs[0], block, !TypeSet::NULLISH),
            Op::Same if truth => self.types.add(inputs[0], block, graph[inputs[1]].types),
            Op::Same if graph[inputs[1]].types.is_within(TypeSet::NULLISH) && graph.is_constant(inputs[1]) => {
                self.types.add(inputs[0], block, !graph[inputs[1]].types);
            }
            Op::InRange(low, high) if truth => self.narrow(graph, inputs[0], Range::new(low.into(), high.into())),
            Op::IsAnyOf(options) if truth => {
                let options = options.map(|option| Range::new(option.into(), option.into()));
                self.narrow(graph, inputs[0], options.into_iter().fold(options[0], Range::union));
            }
            Op::Below if truth && self.range(graph, inputs[1]).low >= 0 => {
                self.ranges.add(inputs[0], block, Range::NATURAL);
                self.order(graph, inputs[0], inputs[1], true);
            }
            Op::Compare(comparison) if graph[inputs[0]].rep == Rep::Int32 => match (comparison, truth) {
                (Comparison::Less, true) | (Comparison::GreaterEqual, false) => {
                    self.order(graph, inputs[0], inputs[1], true)
                }
                (Comparison::Greater, true) | (Comparison::LessEqual, false) => {
                    self.order(graph, inputs[1], inputs[0], true)
                }
                (Comparison::LessEqual, true) | (Comparison::Greater, false) => {
                    self.order(graph, inputs[0], inputs[1], false)
                }
                (Comparison::GreaterEqual, true) | (Comparison::Less, false) => {
                    self.order(graph, inputs[1], inputs[0], false)
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// Narrows an int32. If it is a cell's shape or element kind, that can show the cell to be an object.
    fn narrow(&mut self, graph: &Graph, node: NodeId, range: Range) {
        self.ranges.add(node, self.block, range);
        let types = match graph[node].op {
            Op::Load(Field::Shape) if ShapeId(range.low as u32).is_object() => TypeSet::OBJECT,
            Op::Load(Field::Shape) if range == Range::new(ShapeId::STRING.0.into(), ShapeId::STRING.0.into()) => {
                TypeSet::STRING
            }
            Op::Load(Field::ElementKind) if range.high <= ElementKind::BigUint64Array as i64 => TypeSet::OBJECT,
            _ => return,
        };
        self.types.add(graph[node].inputs[0], self.block, types);
    }

    fn order(&mut self, graph: &Graph, lower: NodeId, upper: NodeId, is_strict: bool) {
        let (low, high) =
            (self.range(graph, lower).low + i64::from(is_strict), self.range(graph, upper).high - i64::from(is_strict));
        for (node, range) in [(lower, Range { high, ..Range::INT32 }), (upper, Range { low, ..Range::INT32 })] {
            if !graph.is_constant(node) {
                self.ranges.add(node, self.block, range);
            }
        }
        if is_strict {
            self.less.add((lower, upper), self.block, ());
        }
    }
}

/// Remembers what a load, a store or an allocation shows to be in memory.
fn record_contents(graph: &mut Graph, memory: &mut Memory, id: NodeId) {
    let value = match graph[id].op {
        Op::Load(field) if field.is_immutable() => return,
        Op::Load(_) | Op::LoadElement(_) => id,
        // A typed store converts its value.
        Op::StoreElement(kind)
            if kind.is_typed() && !matches!(kind, ElementKind::Int32Array | ElementKind::Uint32Array) =>
        {
            return;
        }
        Op::Store(_) | Op::StoreElement(_) => *graph[id].inputs.last().expect("a store has a value"),
        Op::Allocate { header, .. } => {
            let [a, b, c, d, .., flags] = header.to_ne_bytes();
            for (field, value) in [(Field::Shape, i32::from_ne_bytes([a, b, c, d])), (Field::ElementKind, flags.into())]
            {
                memory.remember(Location { region: Region::Field(field), base: id, element: None }, graph.int32(value));
            }
            return;
        }
        _ => return,
    };
    memory.remember(Location::of(graph, id).expect("it is a load or a store"), value);
}
