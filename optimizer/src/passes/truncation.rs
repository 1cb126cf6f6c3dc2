//! Turns sums and products into wrapping int32 arithmetic where only the low 32 bits of the result are used.
//!
//! That is exact while every intermediate result is a whole number below 2^53, which a bound on each shows.

use tackjs_runtime::ops::{BinaryOp, double_to_int32};

use super::fold::{may_wrap, result_range};
use crate::ir::{Graph, Node, NodeId, Op, Range, Rep, Terminator};

const MAX_EXACT: f64 = (1u64 << 53) as f64;

fn magnitude(range: Range) -> f64 {
    range.low.abs().max(range.high.abs()) as f64
}

fn candidate(node: &Node) -> Option<BinaryOp> {
    match node.op {
        Op::Float(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)) => Some(op),
        Op::Exact(op) if may_wrap(node) => Some(op),
        _ => None,
    }
}

/// For each node, whether its result is whole and exact as a double even if no overflow is checked.
fn exact_results(graph: &Graph, nodes: &[NodeId]) -> Vec<bool> {
    let mut stays_checked = vec![false; graph.nodes.len()];
    let constant =
        |id: NodeId| graph.value_of(id).and_then(|value| value.as_number()).filter(|number| number.fract() == 0.0);
    let initial = |(id, node): (u32, &Node)| match node.op {
        _ if node.rep == Rep::Int32 => magnitude(node.range),
        Op::Uint32ToFloat64 => f64::from(u32::MAX),
        Op::Int32ToFloat64 => magnitude(graph[node.inputs[0]].range),
        _ => constant(NodeId(id)).map_or(f64::INFINITY, f64::abs),
    };
    let mut bounds: Vec<f64> = (0..).zip(&graph.nodes).map(initial).collect();
    for &id in nodes {
        if let Some(op) = candidate(&graph[id]) {
            let [left, right] = [0, 1].map(|side| bounds[graph[id].inputs[side].index()]);
            // A checked product has int32 operands, since it does not pass its truncation on.
            let narrow = || {
                result_range(op, graph[graph[id].inputs[0]].range, graph[graph[id].inputs[1]].range)
                    .map_or(f64::INFINITY, magnitude)
            };
            bounds[id.index()] = match op {
                BinaryOp::Mul if graph[id].rep == Rep::Int32 => narrow(),
                BinaryOp::Mul => left * right,
                _ => left + right,
            };
            // One that is too large keeps its check, and so gives an int32.
            if graph[id].rep == Rep::Int32 && bounds[id.index()] >= MAX_EXACT {
                (bounds[id.index()], stays_checked[id.index()]) = (magnitude(Range::INT32), true);
            }
        }
    }
    bounds.into_iter().zip(stays_checked).map(|(bound, stays_checked)| bound < MAX_EXACT && !stays_checked).collect()
}

pub(super) fn apply(graph: &mut Graph) {
    let nodes: Vec<NodeId> = graph.order.iter().flat_map(|&block| graph[block].nodes.iter().copied()).collect();
    let is_exact = exact_results(graph, &nodes);

    let mut needs_exact = vec![false; graph.nodes.len()];
    graph.relied_on.iter().for_each(|&id| needs_exact[graph.resolve(id).index()] = true);
    let need_state = |needs_exact: &mut Vec<bool>, graph: &Graph, exit: crate::ir::Exit| {
        graph
            .state_chain(exit.state)
            .flat_map(|state| &state.values)
            .for_each(|value| needs_exact[value.index()] = true);
    };
    let mut is_state_seen = vec![false; graph.states.len()];
    for block in graph.order.clone() {
        graph[block].end.input_mut().into_iter().for_each(|input| needs_exact[input.index()] = true);
        graph[block]
            .phis
            .iter()
            .flat_map(|&phi| &graph[phi].inputs)
            .for_each(|input| needs_exact[input.index()] = true);
        if let Terminator::Exit(exit) = graph[block].end {
            need_state(&mut needs_exact, graph, exit);
        }
    }
    // Every use of a node comes after it, but for phis, so one pass backwards settles each in turn.
    let mut wraps = vec![false; graph.nodes.len()];
    for &id in nodes.iter().rev() {
        let node = &graph[id];
        wraps[id.index()] = candidate(node).is_some() && !needs_exact[id.index()] && is_exact[id.index()];
        let truncates = match node.op {
            Op::Exact(BinaryOp::Mul) => false,
            Op::Wrapping(_) | Op::TruncateFloat64 => true,
            _ => wraps[id.index()],
        };
        if !truncates {
            node.inputs.iter().for_each(|input| needs_exact[input.index()] = true);
        }
        if let Some(exit) = node
            .exit
            .filter(|exit| !wraps[id.index()] && !std::mem::replace(&mut is_state_seen[exit.state.index()], true))
        {
            need_state(&mut needs_exact, graph, exit);
        }
    }

    for &id in &nodes {
        if let Some(op) = candidate(&graph[id]).filter(|_| wraps[id.index()]) {
            let inputs = [0, 1].map(|side| low_bits(graph, graph[id].inputs[side]));
            // A double that is also needed exactly keeps its checks, and is converted for this use.
            let inputs = inputs
                .map(|input| if graph[input].rep == Rep::Int32 { input } else { truncate_before(graph, id, input) });
            graph[id] = Node::new(Op::Wrapping(op), &inputs, Rep::Int32);
        } else if keeps_its_input(graph, id) {
            graph.replace(id, graph[id].inputs[0]);
        }
    }
    graph.relied_on.clear();
    graph.apply_replacements();
}

/// Whether a node only truncates what is already an int32.
fn keeps_its_input(graph: &Graph, id: NodeId) -> bool {
    match (graph[id].op, &graph[id].inputs[..]) {
        (Op::TruncateFloat64, &[input]) => graph[input].rep == Rep::Int32,
        (Op::Wrapping(op), &[_, right]) => {
            op != BinaryOp::Mul && op != BinaryOp::BitAnd && graph[right].op == Op::Constant(0)
        }
        _ => false,
    }
}

/// An int32 with the low bits of a whole number, if there is one at hand; otherwise the number.
fn low_bits(graph: &mut Graph, id: NodeId) -> NodeId {
    match graph[id].op {
        Op::Int32ToFloat64 | Op::Uint32ToFloat64 => graph[id].inputs[0],
        Op::Constant(bits) if graph[id].rep == Rep::Float64 => graph.int32(double_to_int32(f64::from_bits(bits))),
        _ => id,
    }
}

fn truncate_before(graph: &mut Graph, user: NodeId, input: NodeId) -> NodeId {
    let truncated = graph.add(Node::new(Op::TruncateFloat64, &[input], Rep::Int32));
    for block in &mut graph.blocks {
        if let Some(position) = block.nodes.iter().position(|&id| id == user) {
            block.nodes.insert(position, truncated);
        }
    }
    truncated
}
