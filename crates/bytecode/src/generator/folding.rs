//! Expressions whose value is known when they are compiled.

use tackjs_syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};
use tackjs_syntax::{Name, Text};

use super::{Dest, Generator};
use crate::operand::{Reg, Special};
use crate::unit::Constant;

/// How far folding looks into an expression. The bound keeps its cost linear, although every level asks again.
const MAX_DEPTH: u32 = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    Number(f64),
    String(Text),
    Special(Special),
}

impl Literal {
    pub fn from_bool(value: bool) -> Literal {
        Literal::Special(if value { Special::True } else { Special::False })
    }

    pub fn as_int(&self) -> Option<i32> {
        let Literal::Number(number) = *self else { return None };
        Some(number as i32).filter(|&int| f64::from(int).to_bits() == number.to_bits())
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Literal::Number(number) => *number != 0.0 && !number.is_nan(),
            Literal::String(text) => !text.is_empty(),
            Literal::Special(special) => *special == Special::True,
        }
    }
}

impl From<Literal> for Constant {
    fn from(literal: Literal) -> Constant {
        match literal {
            // Arithmetic can give a NaN with any sign and payload, which must not be mistaken for a boxed value.
            Literal::Number(number) => Constant::Number(if number.is_nan() { f64::NAN } else { number }),
            Literal::String(text) => Constant::String(text),
            Literal::Special(special) => Constant::Special(special),
        }
    }
}

pub(super) fn is_array_index(text: &Text) -> bool {
    let Text::Latin1(bytes) = text else { return false };
    let is_canonical = matches!(**bytes, [b'0'] | [b'1'..=b'9', ..]) && bytes.len() <= 10;
    is_canonical && str::from_utf8(bytes).is_ok_and(|digits| digits.parse::<u32>().is_ok_and(|index| index != u32::MAX))
}

fn to_int32(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}

fn fold_binary(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    let (a, b) = (to_int32(left), to_int32(right));
    Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Rem => left % right,
        // Only powers of two are the same in every implementation of `pow`.
        BinaryOp::Exp if left == 2.0 && f64::from(b) == right && (0..64).contains(&b) => (1u64 << b) as f64,
        BinaryOp::BitAnd => (a & b).into(),
        BinaryOp::BitOr => (a | b).into(),
        BinaryOp::BitXor => (a ^ b).into(),
        BinaryOp::Shl => a.wrapping_shl(b as u32).into(),
        BinaryOp::Shr => a.wrapping_shr(b as u32).into(),
        BinaryOp::UShr => (a as u32).wrapping_shr(b as u32).into(),
        _ => return None,
    })
}

impl Generator<'_> {
    /// The value of an expression that has no effects and only constant parts.
    pub(super) fn literal(&mut self, id: ExprId) -> Option<Literal> {
        self.fold(id, MAX_DEPTH)
    }

    pub(super) fn int_literal(&mut self, id: ExprId) -> Option<i32> {
        self.literal(id)?.as_int()
    }

    fn fold(&mut self, id: ExprId, depth: u32) -> Option<Literal> {
        match self.ast[id].kind {
            ExprKind::Null => Some(Literal::Special(Special::Null)),
            ExprKind::Hole => Some(Literal::Special(Special::Hole)),
            ExprKind::Boolean(value) => Some(Literal::from_bool(value)),
            ExprKind::Number(number) => Some(Literal::Number(number)),
            ExprKind::String(text) => Some(Literal::String(self.ast[text].clone())),
            ExprKind::Template { tag: None, strings, expressions } if expressions.is_empty() => {
                Some(Literal::String(self.ast[self.ast[strings].first()?.cooked?].clone()))
            }
            ExprKind::Identifier(name) => {
                let literal = match name {
                    Name::UNDEFINED => Literal::Special(Special::Undefined),
                    _ if name == self.number_names[0] => Literal::Number(f64::NAN),
                    _ if name == self.number_names[1] => Literal::Number(f64::INFINITY),
                    _ => return None,
                };
                self.is_global(name).then_some(literal)
            }
            ExprKind::Unary { op: UnaryOp::Delete | UnaryOp::Typeof, .. } => None,
            ExprKind::Unary { op, operand } => match (op, self.fold(operand, depth.checked_sub(1)?)?) {
                (UnaryOp::Void, _) => Some(Literal::Special(Special::Undefined)),
                (UnaryOp::Not, literal) => Some(Literal::from_bool(!literal.is_truthy())),
                (UnaryOp::Plus, Literal::Number(number)) => Some(Literal::Number(number)),
                (UnaryOp::Minus, Literal::Number(number)) => Some(Literal::Number(-number)),
                (UnaryOp::BitNot, Literal::Number(number)) => Some(Literal::Number((!to_int32(number)).into())),
                _ => None,
            },
            ExprKind::Binary { op, left, right } => {
                let depth = depth.checked_sub(1)?;
                match (self.fold(left, depth)?, self.fold(right, depth)?) {
                    (Literal::Number(left), Literal::Number(right)) => {
                        fold_binary(op, left, right).map(Literal::Number)
                    }
                    (Literal::String(left), Literal::String(right)) if op == BinaryOp::Add => {
                        Some(Literal::String(Text::from_utf16(&left.units().chain(right.units()).collect::<Vec<_>>())))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn load_literal(&mut self, literal: Literal, dest: Dest) -> Reg {
        match (literal.as_int(), literal) {
            (Some(int), _) => self.load_int(int, dest),
            (_, Literal::Special(special)) => self.load_special(special, dest),
            (_, literal) => self.load_constant(literal.into(), dest),
        }
    }

    /// Whether the expression can never give an object.
    pub(super) fn is_primitive(&self, id: ExprId) -> bool {
        use ExprKind::*;
        matches!(
            self.ast[id].kind,
            Number(_)
                | String(_)
                | BigInt { .. }
                | Unary { .. }
                | Update { .. }
                | Binary { .. }
                | CompoundAssign { .. }
        )
    }
}
