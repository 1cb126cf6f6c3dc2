//! Simplifies one node from what is known of its inputs. The graph builder and redundancy elimination both use it.

use tackjs_bytecode::Comparison;
use tackjs_profiler::TypeSet;
use tackjs_runtime::ops::{BinaryOp, double_to_int32};
use tackjs_runtime::{ElementKind, Value, exact_int32};

use crate::ir::{Field, Graph, Node, NodeId, Op, Range, Rep};

/// What is known of values at one point of the program.
pub(crate) trait Facts {
    fn types(&self, graph: &Graph, node: NodeId) -> TypeSet {
        graph[node].types
    }

    fn range(&self, graph: &Graph, node: NodeId) -> Range {
        graph[node].range
    }

    /// Whether `left < right` is known, for two int32s.
    fn is_less(&self, _left: NodeId, _right: NodeId) -> bool {
        false
    }
}

/// Only what holds everywhere.
pub(crate) struct Everywhere;

impl Facts for Everywhere {}

/// Types whose values are equal only if their bits are.
const IDENTITY_TYPES: TypeSet = TypeSet::OBJECT.union(TypeSet::SYMBOL).union(TypeSet::BOOLEAN).union(TypeSet::NULLISH);

/// Gives an existing node that can stand for this one. Otherwise the node may have been made simpler in place.
pub(crate) fn simplify(graph: &mut Graph, facts: &impl Facts, node: &mut Node) -> Option<NodeId> {
    loop {
        let before = node.op;
        let found = conversion(graph, facts, node)
            .or_else(|| arithmetic(graph, facts, node))
            .or_else(|| condition(graph, facts, node));
        if found.is_some_and(|found| graph.is_constant(found)) {
            // The answer may rest on ranges that hold only while overflow is checked.
            for &input in &node.inputs {
                if matches!(graph[input].op, Op::Exact(_) | Op::Wrapping(_) | Op::Max | Op::Phi)
                    && graph[input].rep == Rep::Int32
                {
                    graph.relied_on.push(input);
                }
            }
        }
        if found.is_some() || node.op == before {
            return found;
        }
    }
}

fn rewrite(node: &mut Node, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
    (node.op, node.inputs, node.exit) = (op, inputs.into(), None);
    None
}

fn conversion(graph: &mut Graph, facts: &impl Facts, node: &mut Node) -> Option<NodeId> {
    let input = *node.inputs.first()?;
    let (inner, types) = (graph.unboxed(input), facts.types(graph, input));
    let number = graph.value_of(input).and_then(Value::as_number);
    let (source, origin) = (graph[input].op, graph[input].inputs.first().map(|&origin| graph.resolve(origin)));
    match (node.op, graph[inner].rep) {
        (Op::Box, _) => {
            // A double stays one: `UnboxInt32` of it would fail its guard.
            node.types = if graph[input].rep == Rep::Float64 { TypeSet::DOUBLE } else { types };
            graph.value_of(input).map(|value| graph.immediate(value))
        }
        (Op::UnboxInt32 | Op::TruncateTagged(_), Rep::Int32) | (Op::ToFloat64(_), Rep::Float64) => Some(inner),
        (Op::UnboxInt32 | Op::TruncateTagged(_) | Op::TruncateFloat64, _) if number.is_some() => {
            number.map(|number| graph.int32(double_to_int32(number)))
        }
        (Op::ToFloat64(_) | Op::Int32ToFloat64, _) if number.is_some() => number.map(|number| graph.float64(number)),
        (Op::ToFloat64(_), Rep::Int32) => rewrite(node, Op::Int32ToFloat64, &[inner]),
        (Op::TruncateTagged(_), Rep::Float64) => rewrite(node, Op::TruncateFloat64, &[inner]),
        (Op::TruncateTagged(_), _) if types == TypeSet::INT32 => rewrite(node, Op::UnboxInt32, &[input]),
        (Op::ToFloat64(allowed), _) if types.is_within(allowed) && !types.is_empty() => {
            rewrite(node, Op::ToFloat64(types), &[input])
        }
        (Op::TruncateTagged(allowed), _) if types.is_within(allowed) => rewrite(node, node.op, &[input]),
        (Op::TruncateFloat64, _) if matches!(source, Op::Int32ToFloat64 | Op::Uint32ToFloat64) => origin,
        (Op::ExactInt32, _) if source == Op::Int32ToFloat64 => origin,
        (Op::ExactInt32, _) => number.and_then(exact_int32).map(|number| graph.int32(number)),
        (Op::KindHolding, _) if types == TypeSet::INT32 => Some(graph.int32(ElementKind::Int32 as i32)),
        (Op::KindHolding, _) if types == TypeSet::DOUBLE => Some(graph.int32(ElementKind::Double as i32)),
        (Op::KindHolding, _) if !types.intersects(TypeSet::NUMBER) => Some(graph.int32(ElementKind::Any as i32)),
        _ => None,
    }
}

/// The results of an operator on two ranges, before any wrapping.
pub(super) fn result_range(op: BinaryOp, left: Range, right: Range) -> Option<Range> {
    let shift = (right.low == right.high).then_some(right.low & 31);
    let all_ones = |range: Range| ((range.high + 1) as u64).next_power_of_two() as i64 - 1;
    match op {
        BinaryOp::BitOr if right == Range::new(0, 0) => Some(left),
        BinaryOp::Add => Some(Range::new(left.low + right.low, left.high + right.high)),
        BinaryOp::Sub => Some(Range::new(left.low - right.high, left.high - right.low)),
        BinaryOp::Mul => [left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high]
            .into_iter()
            .map(|corner| Range::new(corner, corner))
            .reduce(Range::union),
        BinaryOp::Mod if right.low > 0 => {
            Some(Range::new(if left.low >= 0 { 0 } else { 1 - right.high }, right.high - 1))
        }
        BinaryOp::BitAnd => [left, right]
            .into_iter()
            .filter(|side| side.low >= 0)
            .map(|side| Range::new(0, side.high))
            .reduce(Range::intersect),
        BinaryOp::BitOr | BinaryOp::BitXor if left.low >= 0 && right.low >= 0 => {
            Some(Range::new(0, all_ones(left.union(right))))
        }
        BinaryOp::Shl => shift.map(|shift| Range::new(left.low << shift, left.high << shift)),
        BinaryOp::Sar => {
            Some(shift.map_or(left.union(Range::new(0, 0)), |shift| Range::new(left.low >> shift, left.high >> shift)))
        }
        BinaryOp::Shr if left.low >= 0 => Some(Range::new(0, left.high >> shift.unwrap_or(0))),
        BinaryOp::Shr => shift.map(|shift| Range::new(0, i64::from(u32::MAX) >> shift)),
        _ => None,
    }
}

/// Whether a node has an overflow check that truncation can remove.
pub(super) fn may_wrap(node: &Node) -> bool {
    matches!(node.op, Op::Exact(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)) && node.exit.is_some()
}

fn arithmetic(graph: &mut Graph, facts: &impl Facts, node: &mut Node) -> Option<NodeId> {
    let (op, is_exact) = match node.op {
        Op::Wrapping(op) => (op, false),
        Op::Exact(op) => (op, true),
        Op::Load(Field::ArrayCapacity | Field::TypedLength | Field::StringLength | Field::StoreLength) => {
            node.range = Range::NATURAL;
            return None;
        }
        Op::CodeUnit => {
            node.range = Range::new(0, 0xffff);
            return None;
        }
        _ => return None,
    };
    // Truncation may yet let a checked operand of a wrapping operator overflow.
    let range_of = |id: NodeId| if !is_exact && may_wrap(&graph[id]) { Range::INT32 } else { facts.range(graph, id) };
    let (left, right) = (range_of(node.inputs[0]), range_of(node.inputs[1]));
    // An empty range belongs to code that never runs.
    if left.low > left.high || right.low > right.high {
        return None;
    }
    if left.low == left.high
        && right.low == right.high
        && let Some(result) = op.on_int32(left.low as i32, right.low as i32)
    {
        return Some(graph.int32(result));
    }
    if is_exact
        && right == if op == BinaryOp::Mul { Range::new(1, 1) } else { Range::new(0, 0) }
        && matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)
    {
        return Some(node.inputs[0]);
    }
    // An `x | 0` that may let a checked sum wrap stays until truncation has seen it.
    let can_overflow = |input: &Node| input.exit.is_some() || input.op == Op::UnboxInt32;
    if op == BinaryOp::BitOr && right == Range::new(0, 0) && !can_overflow(&graph[node.inputs[0]]) {
        return Some(node.inputs[0]);
    }
    let result = result_range(op, left, right)?;
    let fits = Range::INT32.contains(result);
    if fits || is_exact {
        node.range = node.range.intersect(result);
    }
    let can_be_negative_zero = match op {
        BinaryOp::Mul => (left.has(0) && right.low < 0) || (right.has(0) && left.low < 0),
        BinaryOp::Mod => left.low < 0,
        _ => false,
    };
    if fits && !can_be_negative_zero {
        node.exit = None;
    }
    None
}

fn decide(graph: &mut Graph, is_true: bool, is_false: bool) -> Option<NodeId> {
    (is_true || is_false).then(|| graph.boolean(is_true))
}

fn condition(graph: &mut Graph, facts: &impl Facts, node: &mut Node) -> Option<NodeId> {
    let first = *node.inputs.first().filter(|_| node.rep == Rep::Bool)?;
    let second = node.inputs.get(1).copied().unwrap_or(first);
    let (types, other_types) = (facts.types(graph, first), facts.types(graph, second));
    let (range, other_range) = (facts.range(graph, first), facts.range(graph, second));
    let (inner, other_inner) = (graph.unboxed(first), graph.unboxed(second));
    match node.op {
        Op::IsType { types: wanted, .. } => {
            node.op = Op::IsType { types: wanted, known: types };
            decide(graph, types.is_within(wanted), !types.intersects(wanted))
        }
        Op::IsCallable => decide(graph, false, !types.contains(TypeSet::OBJECT)),
        Op::Not if graph[first].op == Op::Not => Some(graph.resolve(graph[first].inputs[0])),
        Op::Not => graph.value_of(first).map(|value| graph.boolean(value == Value::FALSE)),
        Op::Same if graph[inner].rep == Rep::Bool && graph.value_of(second) == Some(Value::TRUE) => Some(inner),
        Op::Same => {
            let are_constants = graph.is_constant(first) && graph.is_constant(second);
            decide(graph, first == second, are_constants || !types.intersects(other_types))
        }
        Op::StrictEqual { .. } if graph[inner].rep == Rep::Int32 && graph[other_inner].rep == Rep::Int32 => {
            rewrite(node, Op::Compare(Comparison::StrictEqual), &[inner, other_inner])
        }
        Op::StrictEqual { .. } if types.is_within(IDENTITY_TYPES) || other_types.is_within(IDENTITY_TYPES) => {
            rewrite(node, Op::Same, &[first, second])
        }
        Op::StrictEqual { .. } => decide(graph, first == second && !types.contains(TypeSet::DOUBLE), false),
        Op::Truthy { .. } if graph[inner].rep == Rep::Bool => Some(inner),
        Op::Truthy { .. } if graph[inner].rep == Rep::Int32 => {
            let zero = graph.int32(0);
            rewrite(node, Op::Below, &[zero, inner])
        }
        Op::Truthy { expected, .. } => {
            node.op = Op::Truthy { expected, known: types };
            let constant = graph.value_of(first).filter(|value| !value.is_cell()).map(Value::is_truthy);
            let is_true = types.is_within(TypeSet::OBJECT | TypeSet::SYMBOL) || constant == Some(true);
            decide(graph, is_true, types.is_within(TypeSet::NULLISH) || constant == Some(false))
        }
        Op::InRange(low, high) => {
            let wanted = Range::new(low.into(), high.into());
            decide(graph, wanted.contains(range), range.high < wanted.low || range.low > wanted.high)
        }
        Op::IsAnyOf(options) => {
            let is_possible = options.iter().any(|&option| range.has(option.into()));
            decide(graph, is_possible && range.low == range.high, !is_possible)
        }
        Op::Below if range.low >= 0 && other_range.low >= 0 => {
            decide(graph, range.high < other_range.low || facts.is_less(first, second), range.low >= other_range.high)
        }
        Op::Compare(comparison) if graph[first].rep == Rep::Int32 => {
            let (less, greater) = (range.high < other_range.low, range.low > other_range.high);
            let (at_most, at_least) = (range.high <= other_range.low, range.low >= other_range.high);
            match comparison {
                Comparison::Less => decide(graph, less, at_least),
                Comparison::LessEqual => decide(graph, at_most, greater),
                Comparison::Greater => decide(graph, greater, at_most),
                Comparison::GreaterEqual => decide(graph, at_least, less),
                Comparison::Equal | Comparison::StrictEqual => decide(graph, at_most && at_least, less || greater),
            }
        }
        Op::Compare(_) if graph[first].op == Op::Int32ToFloat64 && graph[second].op == Op::Int32ToFloat64 => {
            rewrite(node, node.op, &[graph.resolve(graph[first].inputs[0]), graph.resolve(graph[second].inputs[0])])
        }
        _ => None,
    }
}
