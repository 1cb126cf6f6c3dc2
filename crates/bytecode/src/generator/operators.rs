//! Unary, binary and logical operators whose value is wanted.

use smallvec::SmallVec;
use tackjs_syntax::ast::*;

use super::assembler::Label;
use super::conditions::comparison_of;
use super::references::Reference;
use super::{Dest, Generator, Mark};
use crate::opcodes::{Instruction, op};
use crate::operand::{Comparison, Out, Reg, Special, TypeSite};

/// The instruction of an arithmetic operator.
fn arithmetic(operator: BinaryOp, dst: Out, left: Reg, right: Reg, site: TypeSite) -> Instruction<'static> {
    macro_rules! choose {
        ($($operator:ident => $opcode:ident),*) => {
            match operator {
                $(BinaryOp::$operator => op::$opcode { dst, left, right, site }.into(),)*
                _ => unreachable!("{operator:?} is not arithmetic"),
            }
        };
    }
    choose!(Add => Add, Sub => Sub, Mul => Mul, Div => Div, Rem => Mod, Exp => Pow, BitAnd => BitAnd, BitOr => BitOr,
        BitXor => BitXor, Shl => Shl, Shr => Sar, UShr => Shr)
}

type IntForm = fn(Out, Reg, i32, TypeSite) -> Instruction<'static>;

/// Makes the instruction of an operator whose right operand is a literal, if it has one.
fn int_form(operator: BinaryOp) -> Option<IntForm> {
    macro_rules! choose {
        ($($operator:ident => $opcode:ident),*) => {
            match operator {
                $(BinaryOp::$operator => Some(|dst, left, right, site| op::$opcode { dst, left, right, site }.into()),)*
                _ => None,
            }
        };
    }
    choose!(Add => AddInt, Sub => SubInt, Mul => MulInt, Rem => ModInt, BitAnd => BitAndInt, BitOr => BitOrInt,
        Shl => ShlInt, Shr => SarInt, UShr => ShrInt)
}

impl Generator<'_> {
    pub(super) fn unary(&mut self, expr: &Expr, operator: UnaryOp, operand: ExprId, dest: Dest) -> Reg {
        match operator {
            UnaryOp::Delete => return self.delete(operand, dest),
            UnaryOp::Void | UnaryOp::Not if dest == Dest::Unused => return self.expression(operand, dest),
            UnaryOp::Void => {
                self.effect(operand);
                return self.load_special(Special::Undefined, dest);
            }
            _ => {}
        }
        let src = self.with_temporaries(|this| match operator {
            UnaryOp::Typeof => this.typeof_operand(operand),
            _ => this.value(operand),
        });
        let dst = self.target(dest).out();
        self.code.position = expr.position;
        match operator {
            UnaryOp::Minus => self.emit(op::Negate { dst, src, site: self.site() }),
            UnaryOp::Plus => self.emit(op::ToNumber { dst, src, site: self.site() }),
            UnaryOp::BitNot => self.emit(op::BitNot { dst, src, site: self.site() }),
            UnaryOp::Not => self.emit(op::Not { dst, src, site: self.site() }),
            _ => self.emit(op::TypeOf { dst, src }),
        }
        dst.reg()
    }

    /// Evaluates an expression in which a missing global is undefined.
    pub(super) fn typeof_operand(&mut self, id: ExprId) -> Reg {
        if let ExprKind::Identifier(name) = self.ast[id].kind
            && let Reference::Variable { binding, holder, .. } = self.variable_reference(name, None)
        {
            self.code.position = self.ast[id].position;
            return self.load_variable(name, binding, holder, true, Dest::Any);
        }
        self.value(id)
    }

    fn delete(&mut self, operand: ExprId, dest: Dest) -> Reg {
        use ExprKind::*;
        let expr = &self.ast[operand];
        match expr.kind {
            Identifier(_) | Member { .. } | Index { .. } | SuperMember(_) | SuperIndex(_) => {
                let reference = self.reference(operand, expr.span.end);
                self.code.position = expr.position;
                self.delete_reference(&reference, dest)
            }
            OptionalChain(chain) if matches!(self.ast[chain].kind, Member { .. } | Index { .. }) => {
                self.delete_optional(chain, dest)
            }
            _ => {
                self.effect(operand);
                self.load_bool(true, dest)
            }
        }
    }

    pub(super) fn binary(&mut self, id: ExprId, dest: Dest) -> Reg {
        if self.typeof_test(id).is_some() {
            return self.boolean_of(id, dest);
        }
        let mut steps: SmallVec<[(BinaryOp, ExprId, u32); 4]> = SmallVec::new();
        let mut first = id;
        while let ExprKind::Binary { op, left, right } = self.ast[first].kind {
            if self.literal(first).is_some() {
                break;
            }
            // A number's conversion has no effects, so it can change places in an operator that commutes.
            let commutes = matches!(op, BinaryOp::Mul | BinaryOp::BitAnd | BinaryOp::BitOr);
            let swaps = commutes && self.int_literal(left).is_some();
            steps.push((op, if swaps { left } else { right }, self.ast[first].position));
            first = if swaps { right } else { left };
        }
        let mark = self.mark();
        let mut left = self.operand(first, steps.last().map_or(0, |&(_, right, _)| self.ast[right].span.end));
        while let Some((operator, right, position)) = steps.pop() {
            left = self.operate(operator, left, right, position, mark, if steps.is_empty() { dest } else { Dest::Any });
        }
        left
    }

    /// Evaluates the right operand and applies the operator. The result may reuse the registers above `mark`.
    pub(super) fn operate(
        &mut self,
        operator: BinaryOp,
        left: Reg,
        right: ExprId,
        position: u32,
        mark: Mark,
        dest: Dest,
    ) -> Reg {
        if let Some((form, int)) = int_form(operator).zip(self.int_literal(right)) {
            self.release(mark);
            let dst = self.target(dest);
            self.code.position = position;
            self.emit(form(dst.out(), left, int, self.site()));
            return dst;
        }
        let right = self.value(right);
        self.release(mark);
        let dst = self.target(dest).out();
        self.code.position = position;
        match (operator, comparison_of(operator)) {
            (_, Some((comparison, when))) => self.compare(dst, comparison, left, right, when),
            (BinaryOp::In, _) => _ = self.has_keyed(right, left, Dest::Into(dst.reg())),
            (BinaryOp::Instanceof, _) => {
                self.emit(op::InstanceOf { dst, value: left, constructor: right, site: self.site() })
            }
            _ => self.emit(arithmetic(operator, dst, left, right, self.site())),
        }
        dst.reg()
    }

    fn compare(&mut self, dst: Out, comparison: Comparison, left: Reg, right: Reg, when: bool) {
        self.emit(op::Compare { dst, comparison, left, right, when, site: self.site() });
    }

    /// The operands of a run of one logical operator: the last, and those before it from the left.
    pub(super) fn logical_operands(&self, mut id: ExprId, operator: LogicalOp) -> (SmallVec<[ExprId; 4]>, ExprId) {
        let mut operands = SmallVec::new();
        while let ExprKind::Logical { op, left, right } = self.ast[id].kind
            && op == operator
        {
            operands.push(right);
            id = left;
        }
        operands.push(id);
        operands.reverse();
        let last = operands.pop().unwrap_or(id);
        (operands, last)
    }

    /// Jumps if `value` is the result of the operator, whatever its right operand.
    pub(super) fn short_circuit(&mut self, operator: LogicalOp, value: Reg, label: Label) {
        match operator {
            LogicalOp::Coalesce => self.jump_if_nullish(value, false, label),
            _ => self.jump_if_truthy(value, operator == LogicalOp::Or, label),
        }
    }

    pub(super) fn logical(&mut self, id: ExprId, operator: LogicalOp, dest: Dest) -> Reg {
        let (leading, last) = self.logical_operands(id, operator);
        if dest == Dest::Unused && operator != LogicalOp::Coalesce {
            self.skippable(|this, end| {
                leading.iter().for_each(|&operand| this.branch(operand, operator == LogicalOp::Or, end));
                this.effect(last);
            });
            return Reg::CALLEE;
        }
        let result = match (&leading[..], dest) {
            // In `x = x || y`, the variable already holds the first candidate.
            (&[first], Dest::Into(dst)) if self.register_of(first) == Some(dst) => dst,
            _ => self.scratch(dest),
        };
        self.skippable(|this, end| {
            for operand in leading {
                this.expression(operand, Dest::Into(result));
                this.short_circuit(operator, result, end);
            }
            this.expression(last, Dest::Into(result));
        });
        self.deliver(result, dest)
    }

    /// The register of the variable that an expression names.
    fn register_of(&mut self, id: ExprId) -> Option<Reg> {
        let ExprKind::Identifier(name) = self.ast[id].kind else { return None };
        self.resolve_statically(name)?.register
    }
}
