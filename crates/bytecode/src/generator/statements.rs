//! Statements other than loops.

use std::ops::RangeInclusive;

use tackjs_syntax::Name;
use tackjs_syntax::ast::*;

use super::assembler::Label;
use super::folding::Literal;
use super::functions::Naming;
use super::patterns::BindMode;
use super::{Dest, Generator};
use crate::analysis::ScopeOwner;
use crate::opcodes::op;
use crate::operand::{Comparison, Reg, Special};
use crate::runtime_function::RuntimeFunction;

/// A `switch` with fewer cases compares them one by one.
const MIN_TABLE_CASES: usize = 4;
/// A table may have this many entries for each case.
const MAX_TABLE_SPARSENESS: usize = 16;

/// The range that is worth a table. Outliers, such as the few non-ASCII cases of a scanner, are left out of it.
fn dense_range(mut numbers: Vec<i32>) -> Option<RangeInclusive<i32>> {
    numbers.sort_unstable();
    let mut kept = &numbers[..];
    while kept.len() >= MIN_TABLE_CASES {
        let (low, middle, high) = (kept[0], kept[kept.len() / 2], kept[kept.len() - 1]);
        if (high.abs_diff(low) as usize) < kept.len() * MAX_TABLE_SPARSENESS {
            return Some(low..=high);
        }
        kept = if middle.abs_diff(low) > high.abs_diff(middle) { &kept[1..] } else { &kept[..kept.len() - 1] };
    }
    None
}

impl Generator<'_> {
    pub(super) fn statements(&mut self, list: List<StmtId>) {
        self.ast[list].iter().for_each(|&statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        use StmtKind::*;
        let Stmt { kind, position } = self.ast[id];
        if !self.code.is_reachable() || !self.may_descend(position) {
            return;
        }
        let mark = self.mark();
        self.code.position = position;
        if let If { .. }
        | While { .. }
        | DoWhile { .. }
        | For { .. }
        | ForIn { .. }
        | ForOf { .. }
        | Switch { .. }
        | Try { .. }
        | With { .. } = kind
        {
            self.reset_completion();
        }
        match kind {
            Empty | Debugger => {}
            Expr(value) => _ = self.expression(value, self.completion.map_or(Dest::Unused, Dest::Into)),
            Block(body) => self.in_scope(ScopeOwner::Statement(id), |this| this.statements(body)),
            Declaration(declaration) => self.declaration(declaration),
            Function { name, function } if self.analysis.hoisted_from_blocks.contains(&function) => {
                self.hoist_from_block(name)
            }
            Function { .. } => {}
            Class { name, class } => self.declare(name, |this, dest| this.class(class, Naming::Variable(name), dest)),
            ExportDefault(value) => {
                self.declare(Name::DEFAULT_EXPORT, |this, dest| {
                    this.named_expression(value, Naming::Property(Name::DEFAULT), dest)
                });
            }
            If { .. } => self.if_chain(id),
            While { test, body } => self.test_first_loop(id, Some(test), None, body, false),
            DoWhile { body, test } => self.do_while(id, body, test),
            For { init, test, update, body } => self.for_loop(id, init, test, update, body),
            ForIn { target, object, body } => self.for_in(id, target, object, body),
            ForOf { target, iterable, body, is_await } => self.for_of(id, target, iterable, body, is_await),
            Switch { discriminant, cases } => self.switch(id, discriminant, &self.ast[cases]),
            Labelled { label, body } => self.breakable(Some(label), |this, _| this.statement(body)),
            Break(name) | Continue(name) => {
                let label = self.label_for(name, matches!(kind, Continue(_)));
                self.code.goto(label);
            }
            Return(None) => self.return_undefined(),
            Return(Some(value)) => self.conditional(value, |this, branch| {
                let value = this.value(branch);
                this.return_awaited(value);
            }),
            Throw(value) => {
                let value = self.value(value);
                self.code.position = position;
                self.emit(op::Throw { value, rethrow: false });
            }
            Try { block, handler, finalizer: None } => self.try_block(id, block, handler),
            Try { block, handler, finalizer: Some(finalizer) } => {
                self.try_finally(|this| this.try_block(id, block, handler), |this, _, _| this.finalizer(finalizer));
            }
            With { object, body } => self.with_statement(id, object, body),
        }
        self.release(mark);
    }

    pub(super) fn reset_completion(&mut self) {
        if let Some(completion) = self.completion {
            self.load_special(Special::Undefined, Dest::Into(completion));
        }
    }

    fn declare(&mut self, name: Name, evaluate: impl FnOnce(&mut Self, Dest) -> Reg) {
        let reference = self.declared_reference(name);
        let value = evaluate(self, self.store_dest(&reference));
        self.store(&reference, value);
    }

    pub(super) fn declaration(&mut self, declaration: Declaration) {
        for &declarator in &self.ast[declaration.declarators] {
            self.with_temporaries(|this| this.declarator(declaration.kind, declarator));
        }
    }

    pub(super) fn declarator(&mut self, kind: DeclarationKind, Declarator { target, init }: Declarator) {
        let mode = BindMode::of(kind);
        match (init, self.ast[target].kind) {
            (None, _) if kind == DeclarationKind::Var => {}
            (None, _) => self.bind(target, None, mode, |this, dest| this.load_special(Special::Undefined, dest)),
            (Some(init), PatternKind::Identifier(_)) => self.bind(target, None, mode, |this, dest| {
                let value = this.named_expression(init, this.naming_of(target), dest);
                if kind.is_using() {
                    this.add_resource(value, kind == DeclarationKind::AwaitUsing);
                }
                value
            }),
            (Some(init), _) => _ = self.destructure_expression(target, init, mode),
        }
    }

    fn if_chain(&mut self, id: StmtId) {
        self.skippable(|this, end| {
            let mut next = Some(id);
            while let Some(StmtKind::If { test, consequent, alternate }) = next.map(|id| this.ast[id].kind) {
                match this.sole_jump(consequent) {
                    Some(label) => this.branch(test, true, label),
                    None => this.skippable(|this, otherwise| {
                        this.branch(test, false, otherwise);
                        this.statement(consequent);
                        if alternate.is_some() {
                            this.code.goto(end);
                        }
                    }),
                }
                next = alternate;
            }
            next.into_iter().for_each(|last| this.statement(last));
        });
    }

    /// Where a statement goes, if it is nothing but a `break` or a `continue`.
    fn sole_jump(&mut self, mut id: StmtId) -> Option<Label> {
        if let StmtKind::Block(body) = self.ast[id].kind
            && let [only] = self.ast[body]
        {
            id = only;
        }
        match self.ast[id].kind {
            StmtKind::Break(name) => Some(self.label_for(name, false)),
            StmtKind::Continue(name) => Some(self.label_for(name, true)),
            _ => None,
        }
    }

    fn switch(&mut self, id: StmtId, discriminant: ExprId, cases: &[SwitchCase]) {
        let last_test = cases
            .iter()
            .filter_map(|case| case.test)
            .rfind(|&test| !matches!(self.ast[test].kind, ExprKind::Number(_) | ExprKind::String(_)));
        let value = self.operand(discriminant, last_test.map_or(0, |test| self.ast[test].span.end));
        self.in_scope(ScopeOwner::Statement(id), |this| {
            this.breakable(None, |this, end| {
                let labels: Vec<Label> = cases.iter().map(|_| this.code.label()).collect();
                let tests = cases.iter().zip(&labels).filter_map(|(case, &label)| Some((case.test?, label)));
                for (test, label) in this.switch_by_table(value, tests.collect()) {
                    this.branch_on_comparison(
                        Comparison::StrictEqual,
                        value,
                        test,
                        this.ast[test].position,
                        true,
                        label,
                    );
                }
                this.code.goto(cases.iter().position(|case| case.test.is_none()).map_or(end, |index| labels[index]));
                for (case, &label) in cases.iter().zip(&labels) {
                    this.code.bind(label);
                    this.statements(case.body);
                }
            });
        });
    }

    /// If all cases are literals, emits a table for the integers that lie close together. Gives the other cases.
    fn switch_by_table(&mut self, value: Reg, mut tests: Vec<(ExprId, Label)>) -> Vec<(ExprId, Label)> {
        let Some(literals) = tests.iter().map(|&(test, _)| self.literal(test)).collect::<Option<Vec<_>>>() else {
            return tests;
        };
        // -0 is no int32, but as a case it would have to win over a later 0.
        let number_of = |literal: &Literal| if *literal == Literal::Number(0.0) { Some(0) } else { literal.as_int() };
        let Some(range) = dense_range(literals.iter().filter_map(number_of).collect()) else { return tests };
        let low = *range.start();
        let mut table = vec![None; range.end().abs_diff(low) as usize + 1];
        let mut numbers = literals.iter().map(number_of);
        tests.retain(|&(_, label)| {
            let entry = numbers.next().flatten().filter(|number| range.contains(number));
            entry.map(|number| table[number.abs_diff(low) as usize].get_or_insert(label)).is_none()
        });
        self.code.switch(value, low, &table);
        tests
    }

    fn try_block(&mut self, id: StmtId, block: StmtId, handler: Option<CatchClause>) {
        let Some(CatchClause { parameter, body }) = handler else { return self.statement(block) };
        self.try_catch(
            |this| this.statement(block),
            |this, exception| {
                this.reset_completion();
                this.in_scope(ScopeOwner::Statement(id), |this| {
                    if let Some(parameter) = parameter {
                        this.bind(parameter, None, BindMode::Declare, |this, dest| this.deliver(exception, dest));
                    }
                    this.statement(body);
                });
            },
        );
    }

    /// The value of a `finally` block counts only if the block is left by a jump.
    fn finalizer(&mut self, block: StmtId) {
        let Some(completion) = self.completion else { return self.statement(block) };
        let saved = self.temporary();
        self.copy(saved, completion);
        self.reset_completion();
        self.statement(block);
        self.copy(completion, saved);
    }

    fn with_statement(&mut self, id: StmtId, object: ExprId, body: StmtId) {
        let value = self.value(object);
        let value = self.call_runtime(RuntimeFunction::ToObject, &[value], Dest::Any);
        self.in_scope(ScopeOwner::Statement(id), |this| {
            this.emit(op::SetScoped { scope: this.scope_register(), depth: 0, slot: 0, value });
            this.statement(body);
        });
    }
}
