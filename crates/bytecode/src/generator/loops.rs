//! Loops.

use tackjs_syntax::ast::*;

use super::iteration::Protocol;
use super::patterns::BindMode;
use super::{Dest, Generator};
use crate::analysis::ScopeOwner;
use crate::opcodes::op;
use crate::operand::{Pc, Reg, Special, TypeTest};
use crate::runtime_function::RuntimeFunction;

impl Generator<'_> {
    /// Jumps back to the header of a loop statement.
    fn repeat(&mut self, statement: StmtId, header: Pc) {
        self.code.position = self.ast[statement].position;
        self.code.loop_back(header);
    }

    pub(super) fn do_while(&mut self, id: StmtId, body: StmtId, test: ExprId) {
        self.breakable(None, |this, end| {
            let header = this.begin_loop();
            this.continuable(|this| this.statement(body));
            this.branch(test, false, end);
            this.repeat(id, header);
        });
    }

    /// A `while`, or the repeated part of a `for`. With `fresh_variables` each turn gets its own copy of the scope.
    pub(super) fn test_first_loop(
        &mut self,
        id: StmtId,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
        fresh_variables: bool,
    ) {
        let refresh = |this: &mut Self| {
            if fresh_variables {
                this.copy_scope();
            }
        };
        self.breakable(None, |this, end| {
            refresh(this);
            let header = this.begin_loop();
            test.into_iter().for_each(|test| this.branch(test, false, end));
            this.continuable(|this| this.statement(body));
            refresh(this);
            update.into_iter().for_each(|update| this.effect(update));
            this.repeat(id, header);
        });
    }

    pub(super) fn for_loop(
        &mut self,
        id: StmtId,
        init: Option<StmtId>,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    ) {
        self.in_scope(ScopeOwner::Statement(id), |this| {
            let init = init.map(|init| this.ast[init].kind);
            match init {
                Some(StmtKind::Declaration(declaration)) => this.declaration(declaration),
                Some(StmtKind::Expr(init)) => this.effect(init),
                _ => {}
            }
            let is_let = matches!(init, Some(StmtKind::Declaration(Declaration { kind: DeclarationKind::Let, .. })));
            this.test_first_loop(id, test, update, body, is_let);
        });
    }

    /// Evaluates what a `for-in` or `for-of` goes through.
    fn loop_subject(&mut self, id: StmtId, target: ForTarget, subject: ExprId) -> Reg {
        let value = self.temporary();
        self.enter_scope_of(ScopeOwner::LoopHead(id));
        if let ForTarget::Declaration(kind, declarator @ Declarator { init: Some(_), .. }) = target {
            self.declarator(kind, declarator);
        }
        self.expression(subject, Dest::Into(value));
        self.leave_scope();
        self.code.position = self.ast[subject].position;
        value
    }

    /// The register for the value of one turn: if possible, that of the loop's own variable.
    fn turn_register(&mut self, target: ForTarget) -> Reg {
        if let ForTarget::Declaration(kind, declarator) = target
            && let (BindMode::Declare, PatternKind::Identifier(name)) =
                (BindMode::of(kind), self.ast[declarator.target].kind)
        {
            let reference = self.declared_reference(name);
            return self.target(self.store_dest(&reference));
        }
        self.temporary()
    }

    /// Binds the value of one turn, and runs the body.
    fn turn(&mut self, target: ForTarget, value: Reg, body: StmtId) {
        self.continuable(|this| {
            this.with_resources(|this| {
                let (pattern, mode) = match target {
                    ForTarget::Assignment(pattern) => (pattern, BindMode::Assign),
                    ForTarget::Declaration(kind, declarator) => {
                        this.with_temporaries(|this| this.add_resource(value, kind == DeclarationKind::AwaitUsing));
                        (declarator.target, BindMode::of(kind))
                    }
                };
                this.bind(pattern, None, mode, |this, dest| this.deliver(value, dest));
                this.statement(body);
            });
        });
    }

    pub(super) fn for_in(&mut self, id: StmtId, target: ForTarget, subject: ExprId, body: StmtId) {
        self.breakable(None, |this, end| {
            let object = this.loop_subject(id, target, subject);
            this.skippable(|this, is_object| {
                this.jump_if_type(object, TypeTest::Receiver, true, is_object);
                this.jump_if_nullish(object, true, end);
                this.call_runtime(RuntimeFunction::ToObject, &[object], Dest::Into(object));
            });
            let keys = this.temporary();
            this.emit(op::ForInPrepare { dst: keys.out(), object });
            let index = this.load_int(0, Dest::Any);

            let header = this.begin_loop();
            this.enter_scope_of(ScopeOwner::Statement(id));
            let key = this.turn_register(target);
            this.emit(op::ForInNext { dst: key.out(), object, keys, index });
            this.jump_if_special(key, Special::Hole, true, end);
            this.increment(index);
            this.skippable(|this, deleted| {
                this.jump_if_special(key, Special::Undefined, true, deleted);
                this.turn(target, key, body);
            });
            this.leave_scope();
            this.repeat(id, header);
        });
    }

    pub(super) fn for_of(&mut self, id: StmtId, target: ForTarget, subject: ExprId, body: StmtId, is_await: bool) {
        self.breakable(None, |this, end| {
            let iterable = this.loop_subject(id, target, subject);
            let protocol = if is_await { Protocol::Async } else { Protocol::SyncOrArray };
            let iteration = &this.open_iterator(iterable, Some(this.ast[subject].span), protocol);

            let header = this.begin_loop();
            this.enter_scope_of(ScopeOwner::Statement(id));
            let value = this.turn_register(target);
            this.step_iterator(iteration, Some(value), end);
            this.closing(
                |this| {
                    this.turn(target, value, body);
                    this.repeat(id, header);
                },
                |this, quiet| this.close_iterator(iteration, quiet),
            );
            this.leave_scope();
        });
    }
}
