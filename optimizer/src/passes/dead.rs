//! Removes nodes whose results are not used, and new cells that are only ever written to.

use rustc_hash::FxHashMap;

use super::memory::allocation_of;
use crate::ir::{Exit, Graph, NodeId, Op, Terminator};

struct Marking<'graph> {
    graph: &'graph Graph,
    is_live: Vec<bool>,
    is_state_live: Vec<bool>,
    pending: Vec<NodeId>,
}

impl Marking<'_> {
    fn keep_exit(&mut self, exit: Exit) {
        if !std::mem::replace(&mut self.is_state_live[exit.state.index()], true) {
            self.pending.extend(self.graph.state_chain(exit.state).flat_map(|state| &state.values));
        }
    }
}

pub(super) fn eliminate(graph: &mut Graph) {
    let ends: Vec<NodeId> =
        graph.order.clone().into_iter().filter_map(|block| graph[block].end.input_mut().copied()).collect();
    let (is_live, is_state_live) = (vec![false; graph.nodes.len()], vec![false; graph.states.len()]);
    let mut marking = Marking { graph, is_live, is_state_live, pending: ends };
    marking.pending.extend(graph.relied_on.iter().map(|&id| graph.resolve(id)));
    // A write to a new cell matters only if something else needs the cell.
    let mut writes: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for &block in &graph.order {
        if let Terminator::Exit(exit) = graph[block].end {
            marking.keep_exit(exit);
        }
        for &id in graph[block].nodes.iter().filter(|&&id| graph[id].op.has_effect() || graph[id].exit.is_some()) {
            let is_write = matches!(graph[id].op, Op::Store(_) | Op::StoreElement(_) | Op::Barrier { .. });
            match is_write.then(|| allocation_of(graph, graph[id].inputs[0])).flatten() {
                Some(cell) => writes.entry(cell).or_default().push(id),
                None => marking.pending.push(id),
            }
        }
    }
    while let Some(id) = marking.pending.pop() {
        if !std::mem::replace(&mut marking.is_live[id.index()], true) {
            marking.pending.extend(&graph[id].inputs);
            if matches!(graph[id].op, Op::Allocate { .. }) {
                marking.pending.extend(writes.remove(&id).unwrap_or_default());
            }
            graph[id].exit.into_iter().for_each(|exit| marking.keep_exit(exit));
        }
    }
    let is_live = marking.is_live;
    for block in &mut graph.blocks {
        block.phis.retain(|id| is_live[id.index()]);
        block.nodes.retain(|id| is_live[id.index()]);
    }
}
