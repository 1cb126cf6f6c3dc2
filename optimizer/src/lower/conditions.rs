//! Conditions, which become branches where they are tested.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use tackjs_bytecode::Comparison;
use tackjs_profiler::TypeSet;
use tackjs_runtime::gc::{Header, Kind};
use tackjs_runtime::string::StringCell;
use tackjs_runtime::{Closure, Value};

use super::Lowering;
use crate::helpers;
use crate::ir::{Graph, NodeId, Op, Rep, Terminator};

/// For each node, whether something needs it as a value rather than as a branch.
pub(super) fn used_as_values(graph: &Graph) -> Vec<bool> {
    let mut is_used = vec![false; graph.nodes.len()];
    let mut has_exit = vec![false; graph.states.len()];
    for &block in &graph.order {
        for node in graph[block].phis.iter().chain(&graph[block].nodes).map(|&id| &graph[id]) {
            let tested = usize::from(matches!(node.op, Op::Guard(_) | Op::Not));
            node.inputs.iter().skip(tested).for_each(|input| is_used[input.index()] = true);
            node.exit.inspect(|exit| has_exit[exit.state.index()] = true);
        }
        if let Terminator::Exit(exit) = graph[block].end {
            has_exit[exit.state.index()] = true;
        }
    }
    // A state comes after its parent.
    for (index, state) in graph.states.iter().enumerate().rev() {
        if has_exit[index] {
            state.values.iter().for_each(|value| is_used[value.index()] = true);
            state.parent.inspect(|parent| has_exit[parent.index()] = true);
        }
    }
    is_used
}

fn condition_codes(comparison: Comparison) -> (IntCC, FloatCC) {
    match comparison {
        Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        Comparison::LessEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Comparison::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Comparison::GreaterEqual => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        Comparison::Equal | Comparison::StrictEqual => (IntCC::Equal, FloatCC::Equal),
    }
}

impl Lowering<'_> {
    pub(super) fn compare_bits(&mut self, code: IntCC, value: clif::Value, bits: u64) -> clif::Value {
        self.builder.ins().icmp_imm_s(code, value, bits as i64)
    }

    pub(super) fn compare_kind(&mut self, cell: clif::Value, code: IntCC, kind: Kind) -> clif::Value {
        let found = self.load(I8, cell, Header::KIND_OFFSET);
        self.compare_bits(code, found, kind as u64)
    }

    pub(super) fn leave_unless_cell(&mut self, value: clif::Value, known: TypeSet, target: clif::Block) {
        if !known.is_within(TypeSet::CELL | TypeSet::INTERNAL) {
            let tags = self.builder.ins().band_imm_s(value, Value::NOT_CELL_MASK as i64);
            self.leave_if(tags, true, target);
        }
    }

    /// A test of one instruction or two for a set of types that needs no look at a cell.
    pub(super) fn has_tag(&mut self, value: clif::Value, types: TypeSet) -> Option<clif::Value> {
        let mut masked = |cleared: u64, expected: Value| {
            let rest = if cleared == 0 { value } else { self.builder.ins().band_imm_s(value, !cleared as i64) };
            self.compare_bits(IntCC::Equal, rest, expected.bits())
        };
        Some(match types {
            TypeSet::BOOLEAN => masked(1, Value::FALSE),
            TypeSet::NULLISH => masked(Value::UNDEFINED_TAG, Value::NULL),
            TypeSet::UNDEFINED => masked(0, Value::UNDEFINED),
            TypeSet::NULL => masked(0, Value::NULL),
            TypeSet::INT32 => self.compare_bits(IntCC::UnsignedGreaterThanOrEqual, value, Value::NUMBER_TAG),
            TypeSet::NUMBER => self.compare_bits(IntCC::UnsignedGreaterThanOrEqual, value, Value::DOUBLE_OFFSET),
            TypeSet::DOUBLE => {
                let bits = self.builder.ins().iadd_imm_s(value, Value::NUMBER_TAG as i64);
                self.compare_bits(IntCC::UnsignedLessThan, bits, Value::NUMBER_TAG - Value::DOUBLE_OFFSET)
            }
            _ => return None,
        })
    }

    /// The condition as a value, if that takes no branch.
    fn flag(&mut self, id: NodeId) -> Option<clif::Value> {
        let node = &self.graph[id];
        if self.graph.is_constant(id) || self.values[id.index()].is_some() {
            return Some(self.value(id));
        }
        let mut inputs = || [0, node.inputs.len() - 1].map(|at| self.value(node.inputs[at]));
        Some(match node.op {
            Op::Same | Op::Below | Op::Compare(_) => {
                let [left, right] = inputs();
                match node.op {
                    Op::Compare(comparison) if self.graph[node.inputs[0]].rep == Rep::Float64 => {
                        self.builder.ins().fcmp(condition_codes(comparison).1, left, right)
                    }
                    Op::Compare(comparison) => self.builder.ins().icmp(condition_codes(comparison).0, left, right),
                    Op::Same => self.builder.ins().icmp(IntCC::Equal, left, right),
                    _ => self.builder.ins().icmp(IntCC::UnsignedLessThan, left, right),
                }
            }
            Op::InRange(low, high) | Op::IsAnyOf([low, high, ..]) if low == high => {
                let value = self.value(node.inputs[0]);
                self.builder.ins().icmp_imm_s(IntCC::Equal, value, i64::from(low))
            }
            Op::InRange(low, high) => {
                let value = self.value(node.inputs[0]);
                let offset = self.builder.ins().iadd_imm_s(value, -i64::from(low));
                self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThanOrEqual, offset, i64::from(high - low))
            }
            Op::IsType { types, .. } if !types.intersects(TypeSet::CELL) => {
                let value = self.value(node.inputs[0]);
                self.has_tag(value, types)?
            }
            Op::IsCleared(address) => {
                let address = self.word(address as u64);
                let byte = self.load(I8, address, 0);
                self.compare_bits(IntCC::Equal, byte, 0)
            }
            Op::CountsDown(address) => {
                let address = self.word(address as u64);
                let count = self.load(I64, address, 0);
                let rest = self.builder.ins().iadd_imm_s(count, -1);
                self.store(address, 0, rest);
                self.compare_bits(IntCC::Equal, rest, 0)
            }
            Op::Not => {
                let inner = self.flag(node.inputs[0])?;
                self.compare_bits(IntCC::Equal, inner, 0)
            }
            _ => return None,
        })
    }

    pub(super) fn materialize(&mut self, id: NodeId) -> clif::Value {
        self.flag(id).unwrap_or_else(|| {
            let (arms, (done, result)) = ([self.new_block(), self.new_block()], self.join_block(I8));
            self.branch_on(id, arms[1], arms[0]);
            for (truth, arm) in (0..).zip(arms) {
                self.enter(arm);
                let truth = self.builder.ins().iconst(I8, truth);
                self.jump(done, &[truth]);
            }
            self.enter(done);
            result
        })
    }

    /// Ends the current block by going to `yes` or `no`.
    pub(super) fn branch_on(&mut self, id: NodeId, yes: clif::Block, no: clif::Block) {
        let node = &self.graph[id];
        if node.op == Op::Not {
            return self.branch_on(node.inputs[0], no, yes);
        }
        if let Some(flag) = self.flag(id) {
            return self.branch(flag, yes, no);
        }
        let (value, known) = (self.value(node.inputs[0]), self.graph[node.inputs[0]].types);
        let last = match node.op {
            Op::IsType { types, known } => return self.branch_on_type(value, types, known, (yes, no)),
            Op::Truthy { expected, known } => return self.branch_on_truthy(value, expected, known, (yes, no)),
            Op::StrictEqual { expects_strings } => {
                return self.branch_on_equal([node.inputs[0], node.inputs[1]], expects_strings, (yes, no));
            }
            Op::IsAnyOf(options) => {
                for &option in options[1..].iter().filter(|&&option| option != options[0]) {
                    let is_option = self.builder.ins().icmp_imm_s(IntCC::Equal, value, i64::from(option));
                    self.leave_if(is_option, true, yes);
                }
                self.builder.ins().icmp_imm_s(IntCC::Equal, value, i64::from(options[0]))
            }
            Op::IsCallable => {
                self.leave_unless_cell(value, known, no);
                self.compare_kind(value, IntCC::UnsignedGreaterThanOrEqual, Kind::Closure)
            }
            Op::IsTypeofObject => {
                let is_null = self.compare_bits(IntCC::Equal, value, Value::NULL.bits());
                self.leave_if(is_null, true, yes);
                self.leave_unless_cell(value, known, no);
                let kind = self.load(I8, value, Header::KIND_OFFSET);
                let offset = self.builder.ins().iadd_imm_s(kind, -(Kind::Object as i64));
                self.compare_bits(IntCC::UnsignedLessThan, offset, Kind::Closure as u64 - Kind::Object as u64)
            }
            Op::HasCode => {
                let is_closure = self.compare_kind(value, IntCC::Equal, Kind::Closure);
                self.leave_if(is_closure, false, no);
                let (found, expected) = (self.load(I64, value, Closure::CODE_OFFSET), self.value(node.inputs[1]));
                self.builder.ins().icmp(IntCC::Equal, found, expected)
            }
            op => unreachable!("{op:?} is no condition"),
        };
        self.branch(last, yes, no);
    }

    fn branch_on_type(
        &mut self,
        value: clif::Value,
        types: TypeSet,
        known: TypeSet,
        (yes, no): (clif::Block, clif::Block),
    ) {
        let known = known - TypeSet::INTERNAL;
        let (wanted, unwanted) = (types & known, known - types);
        // Test for whichever side has only cells.
        if !wanted.is_within(TypeSet::CELL) && unwanted.is_within(TypeSet::CELL) && !unwanted.is_empty() {
            return self.branch_on_type(value, unwanted, known, (no, yes));
        }
        let mut immediates = wanted - TypeSet::CELL;
        for group in [TypeSet::NUMBER, TypeSet::NULLISH].into_iter().chain((wanted - TypeSet::CELL).iter()) {
            if immediates.contains(group)
                && let Some(has_tag) = self.has_tag(value, group)
            {
                immediates -= group;
                self.leave_if(has_tag, true, yes);
            }
        }
        if !wanted.intersects(TypeSet::CELL) {
            return self.jump(no, &[]);
        }
        if !unwanted.intersects(TypeSet::CELL) {
            let tags = self.builder.ins().band_imm_s(value, Value::NOT_CELL_MASK as i64);
            return self.branch(tags, no, yes);
        }
        self.leave_unless_cell(value, known, no);
        let kinds = [
            (TypeSet::OBJECT, Kind::Object),
            (TypeSet::STRING, Kind::String),
            (TypeSet::SYMBOL, Kind::Symbol),
            (TypeSet::BIGINT, Kind::BigInt),
        ];
        let mut rest = wanted & TypeSet::CELL;
        for (one, kind) in kinds.into_iter().filter(|&(one, _)| wanted.contains(one)) {
            let code = if one == TypeSet::OBJECT { IntCC::UnsignedGreaterThanOrEqual } else { IntCC::Equal };
            let has_kind = self.compare_kind(value, code, kind);
            rest -= one;
            if rest.is_empty() {
                self.branch(has_kind, yes, no)
            } else {
                self.leave_if(has_kind, true, yes)
            };
        }
    }

    /// Asks a helper, from a cold block.
    fn branch_on_helper(
        &mut self,
        slow: clif::Block,
        helper: helpers::Helper,
        arguments: &[clif::Value],
        (yes, no): (clif::Block, clif::Block),
    ) {
        self.enter(slow);
        let answer = self.call_slow(helper, arguments);
        let is_true = self.compare_bits(IntCC::Equal, answer, Value::TRUE.bits());
        self.branch(is_true, yes, no);
    }

    fn branch_on_truthy(
        &mut self,
        value: clif::Value,
        expected: TypeSet,
        known: TypeSet,
        (yes, no): (clif::Block, clif::Block),
    ) {
        let known = known - TypeSet::INTERNAL;
        let expected = if known.is_within(TypeSet::NUMBER) { known } else { expected & known };
        if known == TypeSet::BOOLEAN {
            let is_true = self.compare_bits(IntCC::Equal, value, Value::TRUE.bits());
            return self.branch(is_true, yes, no);
        }
        let slow = self.cold_block();
        if expected.intersects(TypeSet::OBJECT | TypeSet::STRING) {
            let other = self.new_block();
            self.leave_unless_cell(value, known, other);
            let is_object = self.compare_kind(value, IntCC::UnsignedGreaterThanOrEqual, Kind::Object);
            if expected.contains(TypeSet::STRING) {
                self.leave_if(is_object, true, yes);
                let is_string = self.compare_kind(value, IntCC::Equal, Kind::String);
                self.leave_if(is_string, false, slow);
                let length = self.load(I32, value, StringCell::LEN_OFFSET);
                self.branch(length, yes, no);
            } else {
                self.branch(is_object, yes, slow);
            }
            self.enter(other);
        }
        if expected.contains(TypeSet::INT32) {
            let is_nonzero = self.compare_bits(IntCC::UnsignedGreaterThan, value, Value::NUMBER_TAG);
            self.leave_if(is_nonzero, true, yes);
            let is_zero = self.compare_bits(IntCC::Equal, value, Value::NUMBER_TAG);
            self.leave_if(is_zero, true, no);
        }
        if expected.contains(TypeSet::DOUBLE) {
            let (is_double, other) =
                (self.has_tag(value, TypeSet::DOUBLE).expect("doubles have a tag"), self.new_block());
            self.leave_if(is_double, false, other);
            let (number, zero) = (self.unbox_double(value), self.builder.ins().f64const(0.0));
            let size = self.builder.ins().fabs(number);
            let is_nonzero = self.builder.ins().fcmp(FloatCC::GreaterThan, size, zero);
            self.branch(is_nonzero, yes, no);
            self.enter(other);
        }
        let is_true = self.compare_bits(IntCC::Equal, value, Value::TRUE.bits());
        self.leave_if(is_true, true, yes);
        // What is left of the small constants is false, null and undefined.
        let is_constant = self.compare_bits(IntCC::UnsignedLessThanOrEqual, value, Value::UNDEFINED.bits());
        self.branch(is_constant, no, slow);
        self.branch_on_helper(slow, helpers::is_truthy(), &[value], (yes, no));
    }

    fn branch_on_equal(&mut self, operands: [NodeId; 2], expects_strings: bool, (yes, no): (clif::Block, clif::Block)) {
        let ([left, right], types) = (operands.map(|id| self.value(id)), operands.map(|id| self.graph[id].types));
        let slow = self.cold_block();
        // Where both can be numbers, a double may be NaN or equal an int32. All else is equal if its bits are.
        if types.iter().all(|types| types.intersects(TypeSet::NUMBER)) {
            for (value, _) in [left, right].into_iter().zip(types).filter(|(_, types)| types.contains(TypeSet::DOUBLE))
            {
                let is_double = self.has_tag(value, TypeSet::DOUBLE).expect("doubles have a tag");
                self.leave_if(is_double, true, slow);
            }
        }
        let is_same = self.builder.ins().icmp(IntCC::Equal, left, right);
        self.leave_if(is_same, true, yes);
        if !types.iter().all(|types| types.intersects(TypeSet::STRING | TypeSet::BIGINT)) {
            self.jump(no, &[]);
            return self.branch_on_helper(slow, helpers::strict_equals(), &[left, right], (yes, no));
        }
        self.leave_unless_cell(left, types[0], no);
        self.leave_unless_cell(right, types[1], no);
        if expects_strings {
            let other = self.new_block();
            for (value, _) in [left, right].into_iter().zip(types).filter(|&(_, types)| types != TypeSet::STRING) {
                let is_string = self.compare_kind(value, IntCC::Equal, Kind::String);
                self.leave_if(is_string, false, other);
            }
            let flags = [left, right].map(|string| {
                self.builder.ins().uload8(I32, MemFlagsData::trusted(), string, Header::FLAGS_OFFSET as i32)
            });
            let shared = self.builder.ins().band(flags[0], flags[1]);
            let are_atoms = self.builder.ins().band_imm_s(shared, i64::from(StringCell::ATOM));
            self.leave_if(are_atoms, true, no);
            let lengths = [left, right].map(|string| self.load(I32, string, StringCell::LEN_OFFSET));
            let may_match = self.builder.ins().icmp(IntCC::Equal, lengths[0], lengths[1]);
            self.branch(may_match, slow, no);
            self.enter(other);
        }
        let is_object = self.compare_kind(left, IntCC::UnsignedGreaterThanOrEqual, Kind::Object);
        self.branch(is_object, no, slow);
        self.branch_on_helper(slow, helpers::strict_equals(), &[left, right], (yes, no));
    }
}
