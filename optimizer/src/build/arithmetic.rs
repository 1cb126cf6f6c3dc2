//! Operators: unboxed where the operands' types are known or have been stable, and generic otherwise.

use tackjs_bytecode::{Comparison, TypeSite};
use tackjs_profiler::{ExitReason, OperandTypes, TypeSet};
use tackjs_runtime::Value;
use tackjs_runtime::ops::{BinaryOp, UnaryOp, js_mod, js_pow};

use super::guards::Check;
use super::{Builder, Flow};
use crate::helpers;
use crate::ir::{NodeId, Op, Rep};

/// What ToNumber converts without a call.
const NUMBER_LIKE: TypeSet = TypeSet::NUMBER.union(TypeSet::BOOLEAN).union(TypeSet::NULLISH);
const PRIMITIVE: TypeSet = NUMBER_LIKE.union(TypeSet::STRING).union(TypeSet::SYMBOL).union(TypeSet::BIGINT);

impl Builder<'_> {
    /// What to expect of two operands: what the graph knows of each, or else what the site has seen.
    fn expectations(&mut self, site: TypeSite, left: NodeId, right: NodeId) -> (OperandTypes, bool) {
        self.note_breadth();
        let seen = self.frame().feedback.types(site);
        let expect = |node: NodeId, seen_here: TypeSet| match self.types(node) {
            known if self.rep(node) != Rep::Tagged || known.bits().is_power_of_two() => known,
            _ if seen_here.is_empty() => TypeSet::INT32,
            _ => seen_here,
        };
        (OperandTypes::new(expect(left, seen.left), expect(right, seen.right)), seen.either().is_empty())
    }

    /// Whether an operator may speculate on its operands: the site is trusted, or nothing about them is a guess.
    fn may_expect(&self, operands: [NodeId; 2]) -> bool {
        self.is_confident() || operands.iter().all(|&operand| self.types(operand).is_within(TypeSet::NUMBER))
    }

    fn require_primitives(&mut self, left: NodeId, right: NodeId) -> Flow<[NodeId; 2]> {
        Some([self.require_type(left, PRIMITIVE)?, self.require_type(right, PRIMITIVE)?])
    }

    fn number(&mut self, value: NodeId, expected: TypeSet) -> Flow<NodeId> {
        let value = if expected == TypeSet::INT32 { self.int32(value)? } else { value };
        self.float64(value, expected)
    }

    fn on_numbers(&mut self, op: BinaryOp, left: NodeId, right: NodeId, site: TypeSite) -> Flow<NodeId> {
        let (types, stayed_int32) = self.expectations(site, left, right);
        let is_exact = stayed_int32 && types.either() == TypeSet::INT32 && self.is_confident();
        let overflow = Check::text(ExitReason::Overflow, "a result that is a 32-bit integer");
        if op.is_bitwise() {
            let mut bits = |value, expected| {
                if expected == TypeSet::INT32 { self.int32(value) } else { self.truncated(value, expected) }
            };
            let inputs = [bits(left, types.left)?, bits(right, types.right)?];
            if op == BinaryOp::Shr && is_exact {
                return Some(self.emit_checked(Op::Exact(op), &inputs, Rep::Int32, overflow));
            }
            let result = self.emit(Op::Wrapping(op), &inputs, Rep::Int32);
            let is_large = op == BinaryOp::Shr && self.graph[result].range.low < 0;
            return Some(if is_large { self.emit(Op::Uint32ToFloat64, &[result], Rep::Float64) } else { result });
        }
        if is_exact && op != BinaryOp::Pow {
            let inputs = [self.int32(left)?, self.int32(right)?];
            return Some(self.emit_checked(Op::Exact(op), &inputs, Rep::Int32, overflow));
        }
        let inputs = [self.number(left, types.left)?, self.number(right, types.right)?];
        let op = match op {
            BinaryOp::Mod => Op::CallMath(js_mod as *const () as usize),
            BinaryOp::Pow => Op::CallMath(js_pow as *const () as usize),
            _ => Op::Float(op),
        };
        Some(self.emit(op, &inputs, Rep::Float64))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId, site: TypeSite) -> Flow<NodeId> {
        let (types, _) = self.expectations(site, left, right);
        if types.either().is_within(NUMBER_LIKE) && self.may_expect([left, right]) {
            return self.on_numbers(op, left, right, site);
        }
        let is_string = |node| op == BinaryOp::Add && self.types(node) == TypeSet::STRING;
        let result = if is_string(left) || is_string(right) { TypeSet::STRING } else { PRIMITIVE };
        let operator = self.graph.word(op as usize);
        if types.either().contains(TypeSet::OBJECT) || !self.is_confident() {
            return self.call_giving(result, helpers::binary(), &[operator, left, right]);
        }
        if op == BinaryOp::Add && types.either() == TypeSet::STRING {
            let strings = [self.require_type(left, TypeSet::STRING)?, self.require_type(right, TypeSet::STRING)?];
            return self.call_giving(TypeSet::STRING, helpers::concat(), &strings);
        }
        let [left, right] = self.require_primitives(left, right)?;
        self.call_giving(result, helpers::primitive_binary(), &[operator, left, right])
    }

    pub(super) fn unary(&mut self, op: UnaryOp, value: NodeId, site: TypeSite) -> Flow<NodeId> {
        let (types, _) = self.expectations(site, value, value);
        if !types.left.is_within(NUMBER_LIKE) || !self.may_expect([value; 2]) {
            let operator = self.graph.word(op as usize);
            return self.call_giving(TypeSet::NUMBER | TypeSet::BIGINT, helpers::unary(), &[operator, value]);
        }
        match op.as_binary() {
            Some((op, right)) => {
                let right = self.graph.int32(right);
                self.on_numbers(op, value, right, site)
            }
            None if types.left == TypeSet::INT32 => self.int32(value),
            None => self.float64(value, types.left),
        }
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: NodeId,
        right: NodeId,
        site: TypeSite,
    ) -> Flow<NodeId> {
        let (types, _) = self.expectations(site, left, right);
        let (either, may_expect) = (types.either(), self.may_expect([left, right]));
        let numeric = match comparison {
            Comparison::StrictEqual => TypeSet::NUMBER,
            Comparison::Equal => TypeSet::NUMBER | TypeSet::BOOLEAN,
            _ => NUMBER_LIKE,
        };
        if either.is_within(numeric) && may_expect {
            let inputs = match either {
                TypeSet::INT32 => [self.int32(left)?, self.int32(right)?],
                _ => [self.number(left, types.left)?, self.number(right, types.right)?],
            };
            return Some(self.test(Op::Compare(comparison), &inputs));
        }
        let (left, right) = (self.boxed(left), self.boxed(right));
        let strict = Op::StrictEqual { expects_strings: either.contains(TypeSet::STRING) };
        if comparison == Comparison::StrictEqual {
            return Some(self.test(strict, &[left, right]));
        }
        if comparison == Comparison::Equal && may_expect {
            if matches!(either, TypeSet::STRING | TypeSet::OBJECT | TypeSet::SYMBOL) {
                let inputs = [self.require_type(left, either)?, self.require_type(right, either)?];
                return Some(self.test(if either == TypeSet::STRING { strict } else { Op::Same }, &inputs));
            }
            if either.is_within(TypeSet::OBJECT | TypeSet::NULLISH) {
                return self.equal_objects_or_nullish(left, right);
            }
        }
        let operator = self.graph.word(comparison as usize);
        let result = if may_expect && !either.contains(TypeSet::OBJECT) {
            let [left, right] = self.require_primitives(left, right)?;
            self.call_helper(helpers::primitive_compare(), &[operator, left, right])?
        } else {
            self.call_helper(helpers::compare(), &[operator, left, right])?
        };
        Some(self.is_value(result, Value::TRUE))
    }

    fn equal_objects_or_nullish(&mut self, left: NodeId, right: NodeId) -> Flow<NodeId> {
        self.require_type(left, TypeSet::OBJECT | TypeSet::NULLISH)?;
        self.require_type(right, TypeSet::OBJECT | TypeSet::NULLISH)?;
        let is_nullish = self.is_type(left, TypeSet::NULLISH);
        let result = self.if_else(
            (is_nullish, 0.3),
            |this| Some(this.is_type(right, TypeSet::NULLISH)),
            |this| Some(this.test(Op::Same, &[left, right])),
        )?;
        Some(self.is_value(result, Value::TRUE))
    }

    /// ToBoolean, which never needs a guard.
    pub(super) fn is_truthy(&mut self, value: NodeId, site: TypeSite) -> NodeId {
        let (expected, value) = (self.frame().feedback.types(site).left | TypeSet::BOOLEAN, self.boxed(value));
        self.test(Op::Truthy { expected, known: TypeSet::all() }, &[value])
    }

    pub(super) fn string_of(&mut self, value: NodeId, site: TypeSite) -> Flow<NodeId> {
        let seen = self.frame().feedback.types(site).left;
        if self.types(value) == TypeSet::STRING {
            return Some(value);
        }
        let generic = |this: &mut Self| this.call_giving(TypeSet::STRING, helpers::to_string(), &[value]);
        let fast = |this: &mut Self| match seen {
            TypeSet::STRING => this.require_type(value, TypeSet::STRING),
            _ => this
                .require_type(value, PRIMITIVE)
                .and_then(|value| this.call_giving(TypeSet::STRING, helpers::primitive_to_string(), &[value])),
        };
        self.speculate(seen.contains(TypeSet::OBJECT), fast, generic)
    }

    /// The value itself if it has one of `types`, and otherwise what `convert` makes of it.
    pub(super) fn unless_type(
        &mut self,
        value: NodeId,
        types: TypeSet,
        site: TypeSite,
        convert: impl FnOnce(&mut Self) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let has_converted = !self.frame().feedback.types(site).left.is_within(types);
        self.speculate(has_converted, |this| this.require_type(value, types).map(|_| value), convert)
    }

    pub(super) fn stable_key(&mut self, key: NodeId, object: NodeId, site: TypeSite) -> Flow<NodeId> {
        self.unless_type(key, PRIMITIVE, site, |this| this.call_helper(helpers::to_stable_key(), &[key, object]))
    }
}
