//! Removes phis that choose nothing, and unboxes those that only ever hold numbers or booleans.

use tackjs_profiler::TypeSet;

use super::fold::{Everywhere, simplify};
use crate::ir::{BlockId, Graph, Node, NodeId, Op, Rep};

fn all_phis(graph: &Graph) -> Vec<(BlockId, NodeId)> {
    graph.order.iter().flat_map(|&block| graph[block].phis.iter().map(move |&phi| (block, phi))).collect()
}

pub(super) fn remove_trivial(graph: &mut Graph) {
    let mut phis = all_phis(graph);
    loop {
        let count = phis.len();
        phis.retain(|&(_, phi)| {
            let mut others = graph[phi].inputs.iter().map(|&input| graph.resolve(input)).filter(|&input| input != phi);
            let only = others.next().filter(|&first| others.all(|other| other == first));
            only.inspect(|&only| graph.replace(phi, only)).is_none()
        });
        if phis.len() == count {
            return graph.apply_replacements();
        }
    }
}

/// The narrowest representation for both. `Rep::None` stands for "nothing seen yet".
fn join(a: Rep, b: Rep) -> Rep {
    match (a, b) {
        (Rep::None, other) | (other, Rep::None) => other,
        (Rep::Int32, Rep::Float64) | (Rep::Float64, Rep::Int32) => Rep::Float64,
        _ if a == b => a,
        _ => Rep::Tagged,
    }
}

/// The representation that a boxed value can be had in without a guard.
fn natural_rep(graph: &Graph, reps: &[Rep], input: NodeId) -> Rep {
    match graph[input].types {
        _ if graph[input].op == Op::Phi => reps[input.index()],
        TypeSet::INT32 => Rep::Int32,
        TypeSet::BOOLEAN => Rep::Bool,
        types if types.is_within(TypeSet::NUMBER) && (graph[input].op == Op::Box || graph.is_constant(input)) => {
            Rep::Float64
        }
        _ => Rep::Tagged,
    }
}

pub(super) fn unbox(graph: &mut Graph) {
    let mut phis = all_phis(graph);
    phis.retain(|&(_, phi)| graph[phi].rep == Rep::Tagged);

    // A loop may check a value once, on entry, if its body would check it anyway.
    let mut is_checked = vec![false; graph.nodes.len()];
    for &id in graph.order.iter().flat_map(|&block| &graph[block].nodes) {
        if matches!(graph[id].op, Op::UnboxInt32 | Op::ToFloat64(_) | Op::TruncateTagged(_)) {
            is_checked[graph[id].inputs[0].index()] = true;
        }
    }
    let may_guard_entry = |graph: &Graph, block: BlockId, phi: NodeId| {
        let types = graph[graph[phi].inputs[0]].types;
        graph[block].is_loop
            && graph[block].entry_exit.is_some()
            && is_checked[phi.index()]
            && types.contains(TypeSet::NUMBER)
    };

    let mut reps = vec![Rep::None; graph.nodes.len()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(block, phi) in &phis {
            let mut inputs = graph[phi].inputs.iter().map(|&input| natural_rep(graph, &reps, input));
            let (first, rest) = (inputs.next().unwrap_or(Rep::None), inputs.fold(Rep::None, join));
            let is_guarded = first == Rep::Tagged && rest != Rep::Bool && may_guard_entry(graph, block, phi);
            let rep = join(reps[phi.index()], if is_guarded { rest } else { join(first, rest) });
            has_changed |= std::mem::replace(&mut reps[phi.index()], rep) != rep;
        }
        // Phis that wait only for each other stay boxed.
        if !has_changed && let Some(&(_, phi)) = phis.iter().find(|(_, phi)| reps[phi.index()] == Rep::None) {
            (reps[phi.index()], has_changed) = (Rep::Tagged, true);
        }
    }

    phis.retain(|&(_, phi)| reps[phi.index()] != Rep::Tagged);
    let unboxed: Vec<NodeId> =
        phis.iter().map(|&(block, phi)| replace_by_box(graph, block, phi, reps[phi.index()])).collect();
    for (&(block, old), &new) in phis.iter().zip(&unboxed) {
        for (index, input) in graph[old].inputs.clone().into_iter().enumerate() {
            let converted = convert(graph, block, index, graph.resolve(input), graph[new].rep);
            graph[new].inputs.push(converted);
        }
    }
    graph.apply_replacements();
    // An int32 guard on what is now a double would always fail, though the double may be whole.
    accept_whole_doubles(graph);
}

/// Gives a new phi without inputs, whose box replaces the old one.
fn replace_by_box(graph: &mut Graph, block: BlockId, old: NodeId, rep: Rep) -> NodeId {
    let phi = graph.add(Node::new(Op::Phi, &[], rep));
    let mut boxed = Node::new(Op::Box, &[phi], Rep::Tagged);
    simplify(graph, &Everywhere, &mut boxed);
    let boxed = graph.add(boxed);
    graph[block].phis.push(phi);
    graph[block].nodes.insert(0, boxed);
    graph.replace(old, boxed);
    phi
}

/// Unboxes an input at the end of the predecessor that it comes from.
fn convert(graph: &mut Graph, block: BlockId, index: usize, input: NodeId, rep: Rep) -> NodeId {
    let (from, exit) = (graph[block].predecessors[index], graph[block].entry_exit);
    let append = |graph: &mut Graph, mut node: Node| {
        simplify(graph, &Everywhere, &mut node).unwrap_or_else(|| graph.append(from, node))
    };
    match rep {
        Rep::Int32 => {
            if graph[input].types != TypeSet::INT32 {
                let is_int = append(
                    graph,
                    Node::new(Op::IsType { types: TypeSet::INT32, known: TypeSet::all() }, &[input], Rep::Bool),
                );
                graph.append(from, Node { exit, ..Node::new(Op::Guard(true), &[is_int, input], Rep::None) });
            }
            append(graph, Node::new(Op::UnboxInt32, &[input], rep))
        }
        Rep::Float64 => append(graph, Node { exit, ..Node::new(Op::ToFloat64(TypeSet::NUMBER), &[input], rep) }),
        _ => {
            let truth = graph.immediate(tackjs_runtime::Value::TRUE);
            append(graph, Node::new(Op::Same, &[input, truth], rep))
        }
    }
}

/// Turns "is an int32" of a boxed double, and the unboxing that it guards, into an exact conversion.
fn accept_whole_doubles(graph: &mut Graph) {
    // The guard may be all that keeps a double out of an array of int32s.
    let mut is_element = vec![false; graph.nodes.len()];
    for node in graph.nodes.iter().filter(|node| matches!(node.op, Op::StoreElement(_))) {
        is_element[node.inputs[2].index()] = true;
    }
    for block in graph.order.clone() {
        let nodes = graph[block].nodes.clone();
        for pair in nodes.windows(2) {
            let (guard, unbox) = (pair[0], pair[1]);
            if graph[guard].op == Op::Guard(true) && graph[unbox].op == Op::UnboxInt32 {
                let (boxed, test) = (graph[unbox].inputs[0], &graph[graph[guard].inputs[0]]);
                let tests_it = matches!(test.op, Op::IsType { types: TypeSet::INT32, .. }) && test.inputs[0] == boxed;
                if tests_it && !is_element[boxed.index()] && graph[graph.unboxed(boxed)].rep == Rep::Float64 {
                    graph[unbox] = Node {
                        exit: graph[guard].exit,
                        ..Node::new(Op::ExactInt32, &[graph.unboxed(boxed)], Rep::Int32)
                    };
                    graph[block].nodes.retain(|&id| id != guard);
                }
            }
        }
    }
}
