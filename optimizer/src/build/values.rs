//! Makes nodes: constants, conversions between representations, loads and stores.

use tackjs_bytecode::Comparison;
use tackjs_profiler::{ExitReason, TypeSet};
use tackjs_runtime::gc::Kind;
use tackjs_runtime::{Gc, Value};

use super::guards::Check;
use super::{Builder, Flow};
use crate::ir::{Field, Node, NodeId, Op, Rep};
use crate::passes::allocation_of;
use crate::passes::fold::{Everywhere, simplify};

impl Builder<'_> {
    pub(super) fn emit_node(&mut self, mut node: Node) -> NodeId {
        simplify(&mut self.graph, &Everywhere, &mut node).unwrap_or_else(|| self.graph.append(self.path.block, node))
    }

    pub(super) fn emit(&mut self, op: Op, inputs: &[NodeId], rep: Rep) -> NodeId {
        self.emit_node(Node::new(op, inputs, rep))
    }

    /// A node that exits if it cannot give its result.
    pub(super) fn emit_checked(&mut self, op: Op, inputs: &[NodeId], rep: Rep, check: Check) -> NodeId {
        let exit = Some(self.exit(check));
        self.emit_node(Node { exit, ..Node::new(op, inputs, rep) })
    }

    pub(super) fn test(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.emit(op, inputs, Rep::Bool)
    }

    /// Keeps a cell alive for as long as the code lives.
    pub(super) fn refer_to(&mut self, value: Value) {
        if value.is_cell() && self.referenced.insert(value) {
            self.tables.references.push(value);
        }
    }

    pub(super) fn constant(&mut self, value: Value) -> NodeId {
        self.refer_to(value);
        match (value.as_int32(), value.as_number(), value.as_cell()) {
            (Some(int), ..) => self.graph.int32(int),
            (_, Some(number), _) => self.graph.float64(number),
            (.., Some(cell)) if Kind::of(cell) < Kind::Symbol => self.graph.tagged(value, TypeSet::INTERNAL),
            (.., Some(_)) => self.graph.tagged(value, value.type_set()),
            _ => self.graph.immediate(value),
        }
    }

    pub(super) fn cell<T>(&mut self, cell: Gc<T>) -> NodeId {
        self.constant(Value::from_cell(cell))
    }

    pub(super) fn undefined(&mut self) -> NodeId {
        self.graph.immediate(Value::UNDEFINED)
    }

    /// The address of something that outlives the code, such as a cache.
    pub(super) fn address_of<T>(&mut self, target: &T) -> NodeId {
        self.graph.word(std::ptr::from_ref(target).expose_provenance())
    }

    pub(super) fn rep(&self, node: NodeId) -> Rep {
        self.graph[node].rep
    }

    pub(super) fn types(&self, node: NodeId) -> TypeSet {
        self.graph[node].types
    }

    /// The boxed value that an int32 was taken from, or the node itself.
    pub(super) fn origin(&self, node: NodeId) -> NodeId {
        if self.graph[node].op == Op::UnboxInt32 { self.graph[node].inputs[0] } else { node }
    }

    /// Boxes a value in a way that keeps its type in sight.
    pub(super) fn boxed(&mut self, node: NodeId) -> NodeId {
        if matches!(self.rep(node), Rep::Tagged | Rep::Word) { node } else { self.emit(Op::Box, &[node], Rep::Tagged) }
    }

    pub(super) fn is_type(&mut self, value: NodeId, types: TypeSet) -> NodeId {
        let value = self.boxed(value);
        self.test(Op::IsType { types, known: TypeSet::all() }, &[value])
    }

    pub(super) fn is_value(&mut self, node: NodeId, value: Value) -> NodeId {
        let constant = self.constant(value);
        let inputs = [self.boxed(node), self.boxed(constant)];
        self.test(Op::Same, &inputs)
    }

    pub(super) fn compare_int32(&mut self, left: NodeId, comparison: Comparison, right: i32) -> NodeId {
        let right = self.graph.int32(right);
        self.test(Op::Compare(comparison), &[left, right])
    }

    pub(super) fn require_type(&mut self, value: NodeId, types: TypeSet) -> Flow<NodeId> {
        let value = self.boxed(value);
        let has_type = self.is_type(value, types);
        self.require(has_type, true, Check::types(types, value)).map(|()| value)
    }

    /// Speculates that a value is an int32.
    pub(super) fn int32(&mut self, value: NodeId) -> Flow<NodeId> {
        match self.rep(self.graph.unboxed(value)) {
            Rep::Int32 => Some(self.graph.unboxed(value)),
            Rep::Float64 if self.misses.is_none() => {
                let check = Check::text(ExitReason::NotInt32, "a whole 32-bit number");
                Some(self.emit_checked(Op::ExactInt32, &[self.graph.unboxed(value)], Rep::Int32, check))
            }
            _ => {
                let value = self.require_type(value, TypeSet::INT32)?;
                let int = self.emit(Op::UnboxInt32, &[value], Rep::Int32);
                self.path.registers.iter_mut().filter(|held| **held == value).for_each(|held| *held = int);
                Some(int)
            }
        }
    }

    fn convert(&mut self, op: Op, value: NodeId, allowed: TypeSet, rep: Rep) -> Flow<NodeId> {
        let value = self.boxed(value);
        if self.misses.is_some() || !self.types(value).intersects(allowed) {
            self.require_type(value, allowed)?;
            return Some(self.emit(op, &[value], rep));
        }
        Some(self.emit_checked(op, &[value], rep, Check::types(allowed, value)))
    }

    /// Speculates that a value is a number, or one of the booleans, null and undefined in `also`.
    pub(super) fn float64(&mut self, value: NodeId, also: TypeSet) -> Flow<NodeId> {
        match self.rep(value) {
            Rep::Float64 => Some(value),
            Rep::Int32 => Some(self.emit(Op::Int32ToFloat64, &[value], Rep::Float64)),
            _ => self.convert(Op::ToFloat64(also | TypeSet::NUMBER), value, also | TypeSet::NUMBER, Rep::Float64),
        }
    }

    /// Like `float64`, then ToInt32.
    pub(super) fn truncated(&mut self, value: NodeId, also: TypeSet) -> Flow<NodeId> {
        match self.rep(value) {
            Rep::Int32 => Some(value),
            Rep::Float64 => Some(self.emit(Op::TruncateFloat64, &[value], Rep::Int32)),
            _ => self.convert(Op::TruncateTagged(also | TypeSet::NUMBER), value, also | TypeSet::NUMBER, Rep::Int32),
        }
    }

    pub(super) fn load(&mut self, cell: NodeId, field: Field) -> NodeId {
        self.emit(Op::Load(field), &[cell], field.rep())
    }

    /// Notes a write to a cell or its data, which an exit must not repeat unless the cell is new.
    pub(super) fn note_write(&mut self, base: NodeId) {
        let allocation = allocation_of(&self.graph, base);
        self.path.checkpoint = self.path.checkpoint.filter(|checkpoint| allocation >= Some(checkpoint.first_new_node));
    }

    /// Writes a field that needs no barrier.
    pub(super) fn store(&mut self, cell: NodeId, field: Field, value: NodeId) {
        let value = if field.rep() == Rep::Tagged { self.boxed(value) } else { value };
        self.emit(Op::Store(field), &[cell, value], Rep::None);
        self.note_write(cell);
    }

    pub(super) fn store_with_barrier(&mut self, cell: NodeId, field: Field, value: NodeId) {
        let value = self.boxed(value);
        self.store(cell, field, value);
        self.emit(Op::Barrier { field, known: TypeSet::all() }, &[cell, value], Rep::None);
    }
}
