//! The dispatch over expressions, and assignments.

use tackjs_syntax::Name;
use tackjs_syntax::ast::*;

use super::functions::Naming;
use super::patterns::BindMode;
use super::references::Reference;
use super::{Dest, Generator, Mark};
use crate::opcodes::op;
use crate::operand::{Reg, Special};
use crate::runtime_function::RuntimeFunction;
use crate::unit::Constant;

impl Generator<'_> {
    /// Evaluates an expression. With `Dest::Any` the result's register stays allocated; with `Dest::Unused` it
    /// means nothing.
    pub(super) fn expression(&mut self, id: ExprId, dest: Dest) -> Reg {
        if !self.may_descend(self.ast[id].position) {
            return Reg::CALLEE;
        }
        let mark = self.mark();
        let result = match self.literal(id) {
            Some(_) if dest == Dest::Unused => Reg::CALLEE,
            Some(literal) => self.load_literal(literal, dest),
            None => self.computed_expression(id, dest),
        };
        self.release(if dest == Dest::Any { Mark(mark.0.max(result.index() + 1)) } else { mark });
        result
    }

    pub(super) fn value(&mut self, id: ExprId) -> Reg {
        self.expression(id, Dest::Any)
    }

    pub(super) fn effect(&mut self, id: ExprId) {
        self.expression(id, Dest::Unused);
    }

    /// Evaluates an expression whose value is needed after the source up to `until` has run.
    pub(super) fn operand(&mut self, id: ExprId, until: u32) -> Reg {
        let value = self.value(id);
        self.protect(value, self.ast[id].span.end, until)
    }

    /// Evaluates an expression into a register that the caller may change.
    pub(super) fn private_value(&mut self, id: ExprId) -> Reg {
        let dst = self.temporary();
        self.expression(id, Dest::Into(dst))
    }

    fn computed_expression(&mut self, id: ExprId, dest: Dest) -> Reg {
        use ExprKind::*;
        let expr = &self.ast[id];
        self.code.position = expr.position;
        match expr.kind {
            Null | Boolean(_) | Number(_) | String(_) | Hole => unreachable!("literals are folded"),
            Spread(_) => unreachable!("the list that holds a spread generates it"),
            BigInt { digits, radix } => {
                self.load_constant(Constant::BigInt { digits: self.ast[digits].clone(), radix }, dest)
            }
            RegExp { pattern, flags } => {
                let literal = Constant::RegExp { pattern: self.ast[pattern].clone(), flags: self.ast[flags].clone() };
                let literal = self.with_temporaries(|this| this.load_constant(literal, Dest::Any));
                self.call_runtime(RuntimeFunction::NewRegExp, &[literal], dest)
            }
            Template { tag: None, strings, expressions } => self.template(strings, expressions, dest),
            Identifier(name) => {
                let reference = self.variable_reference(name, None);
                self.load(&reference, dest)
            }
            This => self.read_special_name(Name::THIS, dest),
            NewTarget => self.read_special_name(Name::NEW_TARGET, dest),
            ImportMeta => self.call_runtime(RuntimeFunction::ImportMeta, &[Reg::CALLEE], dest),
            Array(elements) => self.array(&self.ast[elements], expr.span.end, dest),
            Object(properties) => self.object(id, properties, dest),
            Function(_) | Class(_) => self.named_expression(id, Naming::Anonymous, dest),
            Member { .. } | Index { .. } | PrivateMember { .. } | Call { .. } | Template { .. } => self.chain(id, dest),
            OptionalChain(chain) => self.optional_chain(chain, dest),
            SuperMember(_) | SuperIndex(_) => {
                let reference = self.reference(id, expr.span.end);
                self.code.position = expr.position;
                self.load(&reference, dest)
            }
            SuperCall(arguments) => self.super_call(expr, arguments, dest),
            New { callee, arguments } => self.new_expression(expr, callee, arguments, dest),
            ImportCall { specifier, options } => {
                let specifier = self.operand(specifier, expr.span.end);
                let options = self.value_or_undefined(options);
                self.code.position = expr.position;
                self.call_runtime(RuntimeFunction::DynamicImport, &[Reg::CALLEE, specifier, options], dest)
            }
            Unary { op, operand } => self.unary(expr, op, operand, dest),
            Update { op, prefix, target } => self.update(expr, op, prefix, target, dest),
            Binary { .. } => self.binary(id, dest),
            Logical { op, .. } => self.logical(id, op, dest),
            PrivateIn { name, object } => {
                let (object, key) = (self.value(object), self.read_special_name(name, Dest::Any));
                self.code.position = expr.position;
                self.has_keyed(object, key, dest)
            }
            Conditional { .. } => {
                let dest = if dest == Dest::Any { Dest::Into(self.temporary()) } else { dest };
                self.conditional(id, |this, branch| _ = this.expression(branch, dest));
                self.target(dest)
            }
            Assign { target, value } => self.assignment(expr, target, value, dest),
            CompoundAssign { op, target, value } => self.compound_assignment(expr, op, target, value, dest),
            LogicalAssign { op, target, value } => self.logical_assignment(expr, op, target, value, dest),
            Sequence(list) => {
                let last = self.all_but_last(list);
                self.expression(last, dest)
            }
            Yield(operand) => {
                let value = self.value_or_undefined(operand);
                self.code.position = expr.position;
                self.yield_value(value, dest)
            }
            YieldStar(operand) => self.delegate(operand, dest),
            Await(operand) => {
                let value = self.value(operand);
                self.code.position = expr.position;
                self.await_value(value, dest)
            }
        }
    }

    pub(super) fn value_or_undefined(&mut self, id: Option<ExprId>) -> Reg {
        match id {
            Some(id) => self.value(id),
            None => self.load_special(Special::Undefined, Dest::Any),
        }
    }

    /// Runs a comma list up to its last expression, which it gives.
    pub(super) fn all_but_last(&mut self, list: List<ExprId>) -> ExprId {
        let (&last, others) = self.ast[list].split_last().expect("a comma list is not empty");
        others.iter().for_each(|&other| self.effect(other));
        last
    }

    /// Generates the tests of a chain of `?:`, and lets `generate` do each branch.
    pub(super) fn conditional(&mut self, mut id: ExprId, mut generate: impl FnMut(&mut Self, ExprId)) {
        self.skippable(|this, end| {
            while let ExprKind::Conditional { test, consequent, alternate } = this.ast[id].kind {
                this.skippable(|this, otherwise| {
                    this.branch(test, false, otherwise);
                    generate(this, consequent);
                    this.code.goto(end);
                });
                id = alternate;
            }
            generate(this, id);
        });
    }

    /// Where to compute the value of an assignment whose own result goes to `dest`.
    fn assigned_dest(&self, reference: &Reference, dest: Dest) -> Dest {
        match (self.store_dest(reference), dest) {
            (Dest::Any, Dest::Into(reg)) if !self.is_observable(reg) => dest,
            (direct, _) => direct,
        }
    }

    fn assignment(&mut self, expr: &Expr, target: PatternId, value: ExprId, dest: Dest) -> Reg {
        let Some(reference) = self.target_reference(target, BindMode::Assign, expr.span.end) else {
            let value = self.destructure_expression(target, value, BindMode::Assign);
            return self.deliver(value, dest);
        };
        let naming = self.naming_of(target);
        let value = self.named_expression(value, naming, self.assigned_dest(&reference, dest));
        self.code.position = expr.position;
        self.store(&reference, value);
        self.deliver(value, dest)
    }

    fn compound_assignment(&mut self, expr: &Expr, op: BinaryOp, target: ExprId, value: ExprId, dest: Dest) -> Reg {
        let reference = self.updated_reference(target, expr.span.end);
        let mark = self.mark();
        let old = self.load(&reference, Dest::Any);
        let old = self.protect(old, self.ast[target].span.end, expr.span.end);
        let new = self.operate(op, old, value, expr.position, mark, self.assigned_dest(&reference, dest));
        self.store(&reference, new);
        self.deliver(new, dest)
    }

    fn logical_assignment(&mut self, expr: &Expr, op: LogicalOp, target: ExprId, value: ExprId, dest: Dest) -> Reg {
        let reference = self.updated_reference(target, expr.span.end);
        let result = match self.store_dest(&reference) {
            Dest::Into(variable) => variable,
            _ => self.scratch(dest),
        };
        let naming = match self.ast[target] {
            Expr { kind: ExprKind::Identifier(name), parenthesized: false, .. } => Naming::Variable(name),
            _ => Naming::Anonymous,
        };
        self.skippable(|this, end| {
            this.load(&reference, Dest::Into(result));
            this.short_circuit(op, result, end);
            this.named_expression(value, naming, Dest::Into(result));
            this.code.position = expr.position;
            this.store(&reference, result);
        });
        self.deliver(result, dest)
    }

    fn update(&mut self, expr: &Expr, op: UpdateOp, prefix: bool, target: ExprId, dest: Dest) -> Reg {
        let reference = self.updated_reference(target, expr.span.end);
        let direct = self.store_dest(&reference);
        let mut src = self.load(&reference, Dest::Any);
        self.code.position = expr.position;
        let wants_old = !prefix && dest != Dest::Unused;
        if wants_old {
            // Nothing can throw after the conversion if the new value goes straight to a register.
            let is_last_step = direct != Dest::Any && direct != dest;
            let old = if is_last_step { self.target(dest) } else { self.scratch(dest) };
            self.emit(op::ToNumeric { dst: old.out(), src, site: self.site() });
            src = old;
        }
        let new = self.target(if wants_old { direct } else { self.assigned_dest(&reference, dest) });
        match op {
            UpdateOp::Increment => self.emit(op::Increment { dst: new.out(), src, site: self.site() }),
            UpdateOp::Decrement => self.emit(op::Decrement { dst: new.out(), src, site: self.site() }),
        }
        self.store(&reference, new);
        self.deliver(if wants_old { src } else { new }, dest)
    }
}
