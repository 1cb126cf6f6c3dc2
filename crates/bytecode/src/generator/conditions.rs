//! Expressions whose truth decides a jump. These make no boolean.

use tackjs_syntax::ast::*;

use super::assembler::{LATER, Label};
use super::folding::Literal;
use super::{Dest, Generator};
use crate::opcodes::op;
use crate::operand::{Comparison, Reg, Special, TypeTest};

/// The comparison behind an operator, and the outcome of it that makes the operator true.
pub(super) fn comparison_of(operator: BinaryOp) -> Option<(Comparison, bool)> {
    Some(match operator {
        BinaryOp::Lt => (Comparison::Less, true),
        BinaryOp::LtEq => (Comparison::LessEqual, true),
        BinaryOp::Gt => (Comparison::Greater, true),
        BinaryOp::GtEq => (Comparison::GreaterEqual, true),
        BinaryOp::Eq => (Comparison::Equal, true),
        BinaryOp::NotEq => (Comparison::Equal, false),
        BinaryOp::StrictEq => (Comparison::StrictEqual, true),
        BinaryOp::StrictNotEq => (Comparison::StrictEqual, false),
        _ => return None,
    })
}

/// The comparison that gives the same result with its operands swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessEqual => Comparison::GreaterEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterEqual => Comparison::LessEqual,
        symmetric => symmetric,
    }
}

/// `typeof operand === "..."`, or its negation.
pub(super) struct TypeofTest {
    operand: ExprId,
    /// `None` tests for undefined.
    test: Option<TypeTest>,
    holds: bool,
}

impl Generator<'_> {
    /// Jumps if the truth of the expression equals `when`.
    pub(super) fn branch(&mut self, id: ExprId, when: bool, label: Label) {
        let expr = &self.ast[id];
        if !self.may_descend(expr.position) {
            return;
        }
        let mark = self.mark();
        if let Some(literal) = self.literal(id) {
            if literal.is_truthy() == when {
                self.code.goto(label);
            }
        } else if let Some(TypeofTest { operand, test, holds }) = self.typeof_test(id) {
            let value = self.typeof_operand(operand);
            match test {
                Some(test) => self.jump_if_type(value, test, when == holds, label),
                None => self.jump_if_special(value, Special::Undefined, when == holds, label),
            }
        } else if let Some((test, operand)) = self.intrinsic_test(id) {
            let value = self.value(operand);
            self.jump_if_type(value, test, when, label);
        } else {
            self.branch_on_operator(id, when, label);
        }
        self.release(mark);
    }

    fn branch_on_operator(&mut self, id: ExprId, when: bool, label: Label) {
        let expr = &self.ast[id];
        match expr.kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => self.branch(operand, !when, label),
            ExprKind::Sequence(list) => {
                let last = self.all_but_last(list);
                self.branch(last, when, label);
            }
            ExprKind::Conditional { .. } => self.conditional(id, |this, branch| this.branch(branch, when, label)),
            ExprKind::Logical { op: operator @ (LogicalOp::And | LogicalOp::Or), .. } => {
                let (leading, last) = self.logical_operands(id, operator);
                let decisive = operator == LogicalOp::Or;
                self.skippable(|this, end| {
                    let decided = if decisive == when { label } else { end };
                    leading.iter().for_each(|&operand| this.branch(operand, decisive, decided));
                    this.branch(last, when, label);
                });
            }
            ExprKind::Binary { op, left, right } if let Some((comparison, holds)) = comparison_of(op) => {
                let (comparison, left, right) = match self.literal(left) {
                    Some(_) => (mirrored(comparison), right, left),
                    None => (comparison, left, right),
                };
                let left = self.operand(left, expr.span.end);
                self.branch_on_comparison(comparison, left, right, expr.position, when == holds, label);
            }
            _ => {
                let value = self.value(id);
                self.jump_if_truthy(value, when, label);
            }
        }
    }

    /// Evaluates the right operand, and jumps if the comparison's result equals `when`.
    pub(super) fn branch_on_comparison(
        &mut self,
        comparison: Comparison,
        left: Reg,
        right: ExprId,
        position: u32,
        when: bool,
        label: Label,
    ) {
        macro_rules! jump {
            ($right:expr; $($comparison:ident => $opcode:ident),*) => {{
                let right = $right;
                self.code.position = position;
                match comparison {
                    $(Comparison::$comparison => {
                        self.jump(op::$opcode { left, right, when, site: self.site(), target: LATER }, label)
                    })*
                }
            }};
        }
        let mark = self.mark();
        match (comparison, self.literal(right)) {
            (_, Some(literal)) if let Some(int) = literal.as_int() => jump!(int;
                Less => JumpIfLessInt, LessEqual => JumpIfLessEqualInt, Greater => JumpIfGreaterInt,
                GreaterEqual => JumpIfGreaterEqualInt, Equal => JumpIfEqualInt, StrictEqual => JumpIfStrictEqualInt),
            (Comparison::Equal, Some(Literal::Special(Special::Null | Special::Undefined))) => {
                self.jump_if_nullish(left, when, label);
            }
            (Comparison::StrictEqual, Some(Literal::Special(special))) => {
                self.jump_if_special(left, special, when, label)
            }
            (Comparison::StrictEqual, Some(string @ Literal::String(_))) => {
                let right = self.code.constant(string.into());
                self.jump(op::JumpIfString { left, right, when, site: self.site(), target: LATER }, label);
            }
            _ => jump!(self.value(right);
                Less => JumpIfLess, LessEqual => JumpIfLessEqual, Greater => JumpIfGreater,
                GreaterEqual => JumpIfGreaterEqual, Equal => JumpIfEqual, StrictEqual => JumpIfStrictEqual),
        }
        self.release(mark);
    }

    pub(super) fn typeof_test(&mut self, id: ExprId) -> Option<TypeofTest> {
        let ExprKind::Binary { op, left, right } = self.ast[id].kind else { return None };
        let (Comparison::Equal | Comparison::StrictEqual, holds) = comparison_of(op)? else { return None };
        let (operand, name) = match (self.ast[left].kind, self.ast[right].kind) {
            (ExprKind::Unary { op: UnaryOp::Typeof, operand }, _) => (operand, right),
            (_, ExprKind::Unary { op: UnaryOp::Typeof, operand }) => (operand, left),
            _ => return None,
        };
        let Literal::String(tackjs_syntax::Text::Latin1(name)) = self.literal(name)? else { return None };
        let test = match &*name {
            b"undefined" => None,
            b"boolean" => Some(TypeTest::Boolean),
            b"number" => Some(TypeTest::Number),
            b"bigint" => Some(TypeTest::BigInt),
            b"string" => Some(TypeTest::String),
            b"symbol" => Some(TypeTest::Symbol),
            b"object" => Some(TypeTest::Object),
            b"function" => Some(TypeTest::Function),
            _ => return None,
        };
        Some(TypeofTest { operand, test, holds })
    }

    /// The value of a test that is cheapest as a jump.
    pub(super) fn boolean_of(&mut self, id: ExprId, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.either(
            |this, otherwise| {
                this.branch(id, false, otherwise);
                this.load_bool(true, Dest::Into(dst));
            },
            |this| _ = this.load_bool(false, Dest::Into(dst)),
        );
        dst
    }
}
