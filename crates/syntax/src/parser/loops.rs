//! `while`, `do` and the three kinds of `for`.

use super::scopes::ScopeKind;
use super::{In, Parser};
use crate::Name;
use crate::ast::{DeclarationKind, Declarator, ForTarget, PatternKind, StmtId, StmtKind};
use crate::error::{Parsed, fail};
use crate::lexer::TokenKind;

/// What stands first in the parentheses of a `for`.
enum ForHead {
    /// A `;` follows.
    Init(Option<StmtId>),
    /// `in` or `of` follows.
    Each(ForTarget),
}

impl Parser<'_> {
    pub(super) fn loop_statement(&mut self) -> Parsed<StmtKind> {
        self.attach_labels_to_loop();
        if self.at_word(Name::WHILE) {
            return Ok(StmtKind::While { test: self.keyword_and_condition()?, body: self.loop_body()? });
        }
        if self.eat_word(Name::DO)? {
            let body = self.loop_body()?;
            if !self.at_word(Name::WHILE) {
                return Err(self.unexpected());
            }
            let test = self.keyword_and_condition()?;
            self.eat(TokenKind::Semicolon)?;
            return Ok(StmtKind::DoWhile { body, test });
        }
        self.scopes.open(ScopeKind::Block);
        let kind = self.for_statement()?;
        self.scopes.close();
        Ok(kind)
    }

    fn loop_body(&mut self) -> Parsed<StmtId> {
        let outer = (self.context.allow_break, self.context.allow_continue);
        (self.context.allow_break, self.context.allow_continue) = (true, true);
        let body = self.statement()?;
        (self.context.allow_break, self.context.allow_continue) = outer;
        Ok(body)
    }

    fn for_body(&mut self) -> Parsed<StmtId> {
        self.expect(TokenKind::RightParen)?;
        self.loop_body()
    }

    fn for_statement(&mut self) -> Parsed<StmtKind> {
        self.advance()?;
        let is_await = self.at_await_operator();
        if is_await {
            self.consume_await()?;
        }
        self.expect(TokenKind::LeftParen)?;
        let head = self.for_head(is_await)?;
        if is_await && !self.at_word(Name::OF) {
            return Err(self.unexpected());
        }
        Ok(match head {
            ForHead::Init(init) => {
                self.expect(TokenKind::Semicolon)?;
                let test = if self.at(TokenKind::Semicolon) { None } else { Some(self.expression()?) };
                self.expect(TokenKind::Semicolon)?;
                let update = if self.at(TokenKind::RightParen) { None } else { Some(self.expression()?) };
                StmtKind::For { init, test, update, body: self.for_body()? }
            }
            ForHead::Each(target) if self.eat_word(Name::OF)? => {
                StmtKind::ForOf { target, iterable: self.assignment(In::Allowed)?, body: self.for_body()?, is_await }
            }
            ForHead::Each(target) => {
                self.advance()?;
                StmtKind::ForIn { target, object: self.expression()?, body: self.for_body()? }
            }
        })
    }

    fn at_in_or_of(&self) -> bool {
        self.at_word(Name::IN) || self.at_word(Name::OF)
    }

    fn for_head(&mut self, is_await: bool) -> Parsed<ForHead> {
        if self.at(TokenKind::Semicolon) {
            return Ok(ForHead::Init(None));
        }
        let position = self.token.start;
        let kind = match self.declaration_kind()? {
            Some(DeclarationKind::Using) if self.at_variable_named_using()? => None,
            kind => kind,
        };
        let Some(kind) = kind else { return self.for_head_expression(is_await) };
        let first = self.first_declarator(kind, In::Excluded)?;
        if self.at_in_or_of() {
            self.check_loop_variable(kind, first)?;
            return Ok(ForHead::Each(ForTarget::Declaration(kind, first)));
        }
        let declaration = self.declaration_after(kind, first, In::Excluded)?;
        Ok(ForHead::Init(Some(self.add_stmt(position, StmtKind::Declaration(declaration)))))
    }

    /// `for (using of x)` assigns to `using`, but `for (using of = x;;)` declares `of`.
    fn at_variable_named_using(&mut self) -> Parsed<bool> {
        let next = self.peek()?;
        Ok(next.is_word(Name::OF) && self.lexer.token_after(next)?.kind != TokenKind::Assign)
    }

    fn check_loop_variable(&self, kind: DeclarationKind, declarator: Declarator) -> Parsed<()> {
        let target = &self.ast[declarator.target];
        let is_in = self.at_word(Name::IN);
        let is_sloppy_var =
            kind == DeclarationKind::Var && !self.context.strict && matches!(target.kind, PatternKind::Identifier(_));
        let message = match declarator.init {
            _ if is_in && kind.is_using() => "Invalid 'using' in for-in loop",
            Some(_) if !is_in => "for-of loop variable declaration may not have an initializer.",
            Some(_) if !is_sloppy_var => "for-in loop variable declaration may not have an initializer.",
            _ => return Ok(()),
        };
        fail(target.position, message)
    }

    fn for_head_expression(&mut self, is_await: bool) -> Parsed<ForHead> {
        let first_token = self.token;
        let start = first_token.start;
        let outer_error = self.literal_error.take();
        // Only `for await` may start with `async of`; elsewhere that starts an arrow function.
        let first = if is_await { self.left_hand_side()? } else { self.assignment_or_pattern(In::Excluded)? };
        let head = if self.at_in_or_of() {
            if first_token.is_word(Name::LET) && self.at_word(Name::OF) {
                return fail(start, "The left-hand side of a for-of loop may not be 'let'.");
            }
            ForHead::Each(ForTarget::Assignment(self.assignment_target(first, "Invalid left-hand side in for-loop")?))
        } else {
            let init = self.sequence_after(start, first, In::Excluded)?;
            ForHead::Init(Some(self.add_stmt(start, StmtKind::Expr(init))))
        };
        self.raise_literal_error()?;
        self.literal_error = outer_error;
        Ok(head)
    }
}
