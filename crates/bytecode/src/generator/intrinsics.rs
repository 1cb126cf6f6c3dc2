//! The `$` names that standard-library functions use to reach opcodes and native helpers.

use tackjs_syntax::ast::{ExprId, ExprKind};
use tackjs_syntax::{Name, Text};

use super::calls::Callee;
use super::{Dest, Generator};
use crate::opcodes::op;
use crate::operand::{Reg, Special, TypeTest};
use crate::template::FunctionFlags;

/// A call that compiles to an instruction.
#[derive(Clone, Copy)]
pub(super) enum Intrinsic<'a> {
    /// `$call(function, receiver, ...arguments)`
    Call(ExprId, ExprId, &'a [ExprId]),
    /// `$define(object, key, value)`
    Define([ExprId; 3]),
    /// `$isObject(value)` and `$isCallable(value)`
    Test(TypeTest, ExprId),
    /// `$argumentCount()`
    ArgumentCount,
}

impl<'a> Generator<'a> {
    /// What follows the `$` of a name in built-in code.
    pub(super) fn builtin_helper(&self, name: Name) -> Option<Text> {
        if !self.flags.contains(FunctionFlags::BUILTIN) {
            return None;
        }
        self.source.name_text(name).to_string().strip_prefix('$').map(Text::from)
    }

    pub(super) fn intrinsic(&self, id: ExprId) -> Option<Intrinsic<'a>> {
        let ExprKind::Call { callee, arguments, .. } = self.ast[id].kind else { return None };
        let ExprKind::Identifier(name) = self.ast[callee].kind else { return None };
        match (self.builtin_helper(name)?.to_string().as_str(), &self.ast[arguments]) {
            ("call", &[function, receiver, ref rest @ ..]) => Some(Intrinsic::Call(function, receiver, rest)),
            ("define", &[object, key, value]) => Some(Intrinsic::Define([object, key, value])),
            ("isObject", &[value]) => Some(Intrinsic::Test(TypeTest::Receiver, value)),
            ("isCallable", &[value]) => Some(Intrinsic::Test(TypeTest::Function, value)),
            ("argumentCount", []) => Some(Intrinsic::ArgumentCount),
            _ => None,
        }
    }

    pub(super) fn intrinsic_test(&self, id: ExprId) -> Option<(TypeTest, ExprId)> {
        let Intrinsic::Test(test, value) = self.intrinsic(id)? else { return None };
        Some((test, value))
    }

    pub(super) fn call_intrinsic(&mut self, id: ExprId, dest: Dest) -> Reg {
        let (expr, mark) = (&self.ast[id], self.mark());
        let until = expr.span.end;
        match self.intrinsic(id).expect("a chain starts with a call only if that is an intrinsic") {
            Intrinsic::Call(function, receiver, arguments) => {
                let callee =
                    Callee { function: self.operand(function, until), this: Some(self.operand(receiver, until)) };
                let arguments = self.arguments(None, arguments, until);
                self.code.position = expr.position;
                self.finish_call(callee, &arguments, self.ast[function].span, mark, dest)
            }
            Intrinsic::Define(operands) => {
                let [object, key, value] = operands.map(|operand| self.operand(operand, until));
                self.define_keyed(object, key, value);
                if dest == Dest::Unused { value } else { self.load_special(Special::Undefined, dest) }
            }
            Intrinsic::Test(..) => self.boolean_of(id, dest),
            Intrinsic::ArgumentCount => {
                let dst = self.target(dest);
                self.emit(op::ArgumentCount { dst: dst.out() });
                dst
            }
        }
    }
}
