//! Statements other than loops and declarations.

use super::Parser;
use super::declarations::Naming;
use super::scopes::{Binding, ScopeKind};
use crate::Name;
use crate::ast::{CatchClause, DeclarationKind, ExprId, ExprKind, List, PatternKind, StmtId, StmtKind, SwitchCase};
use crate::error::{Parsed, fail};
use crate::lexer::TokenKind;

pub(super) struct Label {
    name: Name,
    start: u32,
    body_start: u32,
    on_loop: bool,
}

/// Where a statement stands, which decides the declarations that it may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Directly in a block, function or script.
    List,
    /// After `if`, `else`, or labels that stand in a list, where sloppy code may have a plain function.
    SloppyFunction,
    /// The body of another statement.
    Body,
}

impl Parser<'_> {
    pub(super) fn statement_list_item(&mut self) -> Parsed<StmtId> {
        self.statement_in(Place::List)
    }

    pub(super) fn statement(&mut self) -> Parsed<StmtId> {
        self.statement_in(Place::Body)
    }

    /// Adds statements to the open list, and consumes the token that closes it.
    pub(super) fn statements_until(&mut self, close: TokenKind) -> Parsed<()> {
        while !self.eat(close)? {
            let statement = self.statement_list_item()?;
            self.pending.add(statement);
        }
        Ok(())
    }

    /// Parses `{ ... }` in the current scope.
    pub(super) fn braced_statements(&mut self) -> Parsed<List<StmtId>> {
        self.expect(TokenKind::LeftBrace)?;
        let statements = self.start_list();
        self.statements_until(TokenKind::RightBrace)?;
        Ok(self.finish_list(statements))
    }

    fn block(&mut self) -> Parsed<StmtId> {
        self.scopes.open(ScopeKind::Block);
        self.block_closing_scope()
    }

    fn block_closing_scope(&mut self) -> Parsed<StmtId> {
        let position = self.token.start;
        let statements = self.braced_statements()?;
        self.scopes.close();
        Ok(self.add_stmt(position, StmtKind::Block(statements)))
    }

    fn statement_in(&mut self, place: Place) -> Parsed<StmtId> {
        self.check_stack()?;
        let position = self.token.start;
        let kind = match (self.token.kind, self.token.name) {
            (TokenKind::LeftBrace, _) => return self.block(),
            (TokenKind::Keyword, Name::IF) => return self.if_chain(),
            (TokenKind::Semicolon, _) => self.advance().map(|()| StmtKind::Empty),
            (TokenKind::Keyword, Name::FOR | Name::WHILE | Name::DO) => self.loop_statement(),
            (TokenKind::Keyword, Name::RETURN) => self.return_statement(),
            (TokenKind::Keyword, Name::BREAK | Name::CONTINUE) => self.jump_statement(),
            (TokenKind::Keyword, Name::THROW) => self.throw_statement(),
            (TokenKind::Keyword, Name::TRY) => self.try_statement(),
            (TokenKind::Keyword, Name::SWITCH) => self.switch_statement(),
            (TokenKind::Keyword, Name::WITH) => self.with_statement(),
            (TokenKind::Keyword, Name::DEBUGGER) => {
                self.advance().and_then(|()| self.semicolon()).map(|()| StmtKind::Debugger)
            }
            (TokenKind::Keyword, Name::FUNCTION) => self.function_statement(place),
            (TokenKind::Keyword, Name::CLASS) if place == Place::List => self.class_declaration(Naming::Required),
            (TokenKind::Keyword, Name::CLASS) => Err(self.unexpected()),
            (TokenKind::Keyword | TokenKind::Identifier, _) => self.word_statement(place),
            _ => self.expression_statement(),
        }?;
        Ok(self.add_stmt(position, kind))
    }

    /// Parses a statement whose first word does not settle its kind.
    fn word_statement(&mut self, place: Place) -> Parsed<StmtKind> {
        let position = self.token.start;
        if let Some(kind) = self.declaration_kind()? {
            if kind.is_using() && self.scopes.kind() == ScopeKind::Script {
                return fail(position, "Using declarations are not allowed at the top level of a script");
            }
            if kind == DeclarationKind::Var || place == Place::List {
                return self.declaration_statement(kind);
            }
            // Where no declaration can stand, `let` at the end of a line is a variable.
            let next = self.peek()?;
            if kind != DeclarationKind::Let || !next.newline_before || next.kind == TokenKind::LeftBracket {
                return fail(position, "Lexical declaration cannot appear in a single-statement context");
            }
        }
        if self.at_async_function()? {
            if place != Place::List {
                return fail(position, "Async functions can only be declared at the top level or inside a block.");
            }
            return self.function_declaration(Naming::Required);
        }
        if self.at_label()? { self.labelled_statement(place) } else { self.expression_statement() }
    }

    fn expression_statement(&mut self) -> Parsed<StmtKind> {
        let expr = self.expression()?;
        if !self.at_statement_end() && matches!(self.ast[expr].kind, ExprKind::Identifier(Name::AWAIT)) {
            return fail(
                self.ast[expr].position,
                "await is only valid in async functions and the top level bodies of modules",
            );
        }
        self.semicolon()?;
        Ok(StmtKind::Expr(expr))
    }

    fn function_statement(&mut self, place: Place) -> Parsed<StmtKind> {
        let message = match place {
            Place::List => return self.function_declaration(Naming::Required),
            _ if self.context.strict => {
                "In strict mode code, functions can only be declared at top level or inside a block."
            }
            Place::Body => {
                "In non-strict mode code, functions can only be declared at top level, inside a block, \
                 or as the body of an if statement."
            }
            Place::SloppyFunction if self.peek()?.kind == TokenKind::STAR => {
                "Generators can only be declared at the top level or inside a block."
            }
            Place::SloppyFunction => return self.function_declaration(Naming::Required),
        };
        fail(self.token.start, message)
    }

    /// Parses the keyword and the parenthesized expression that start `if`, `while`, `switch` and `with`.
    pub(super) fn keyword_and_condition(&mut self) -> Parsed<ExprId> {
        self.advance()?;
        self.expect(TokenKind::LeftParen)?;
        let condition = self.expression()?;
        self.expect(TokenKind::RightParen)?;
        Ok(condition)
    }

    /// Parses an `if` and every `else if` after it, in a loop.
    fn if_chain(&mut self) -> Parsed<StmtId> {
        let first = self.if_without_else()?;
        let mut last = first;
        while self.eat_word(Name::ELSE)? {
            let continues = self.at_word(Name::IF);
            let branch = if continues { self.if_without_else()? } else { self.branch()? };
            if let StmtKind::If { alternate, .. } = &mut self.ast.get_mut(last).kind {
                *alternate = Some(branch);
            }
            if !continues {
                break;
            }
            last = branch;
        }
        Ok(first)
    }

    fn if_without_else(&mut self) -> Parsed<StmtId> {
        let position = self.token.start;
        let test = self.keyword_and_condition()?;
        let consequent = self.branch()?;
        Ok(self.add_stmt(position, StmtKind::If { test, consequent, alternate: None }))
    }

    /// In sloppy code a branch may be a function, which behaves as if it had a block to itself.
    fn branch(&mut self) -> Parsed<StmtId> {
        if !self.at_word(Name::FUNCTION) {
            return self.statement();
        }
        let (position, statements) = (self.token.start, self.start_list());
        self.scopes.open(ScopeKind::Block);
        let function = self.statement_in(Place::SloppyFunction)?;
        self.scopes.close();
        self.pending.add(function);
        let statements = self.finish_list(statements);
        Ok(self.add_stmt(position, StmtKind::Block(statements)))
    }

    fn at_label(&mut self) -> Parsed<bool> {
        // The bytes after the word nearly always settle this, which saves lexing the next token twice.
        let mut after = self.token.end as usize;
        after += usize::from(self.lexer.byte_at(after) == b' ');
        Ok(self.at(TokenKind::Identifier)
            && !matches!(self.lexer.byte_at(after), b'.' | b'(' | b'=' | b'[')
            && self.peek()?.kind == TokenKind::Colon)
    }

    fn find_label(&self, name: Name) -> Option<&Label> {
        self.labels[self.context.first_label..].iter().rfind(|label| label.name == name)
    }

    fn labelled_statement(&mut self, place: Place) -> Parsed<StmtKind> {
        let token = self.identifier()?;
        if self.find_label(token.name).is_some() {
            return Err(self.error_about(token.name, token.start, "Label '%' has already been declared"));
        }
        self.advance()?;
        self.labels.push(Label { name: token.name, start: token.start, body_start: self.token.start, on_loop: false });
        let body = self.statement_in(if place == Place::Body { Place::Body } else { Place::SloppyFunction })?;
        self.labels.pop();
        Ok(StmtKind::Labelled { label: token.name, body })
    }

    /// Lets `continue` name the labels that stand directly before the loop at hand.
    pub(super) fn attach_labels_to_loop(&mut self) {
        let mut start = self.token.start;
        for label in self.labels.iter_mut().rev() {
            if label.body_start != start {
                break;
            }
            label.on_loop = true;
            start = label.start;
        }
    }

    fn jump_statement(&mut self) -> Parsed<StmtKind> {
        let (position, is_break) = (self.token.start, self.at_word(Name::BREAK));
        self.advance()?;
        let label = if self.at_statement_end() { None } else { Some(self.identifier()?) };
        if let Some(token) = label {
            let message = match self.find_label(token.name) {
                None => Some("Undefined label '%'"),
                Some(label) if is_break || label.on_loop => None,
                Some(_) => Some("Illegal continue statement: '%' does not denote an iteration statement"),
            };
            message.map_or(Ok(()), |message| Err(self.error_about(token.name, token.start, message)))?;
        } else if is_break && !self.context.allow_break {
            return fail(position, "Illegal break statement");
        } else if !is_break && !self.context.allow_continue {
            return fail(position, "Illegal continue statement: no surrounding iteration statement");
        }
        self.semicolon()?;
        let label = label.map(|token| token.name);
        Ok(if is_break { StmtKind::Break(label) } else { StmtKind::Continue(label) })
    }

    fn return_statement(&mut self) -> Parsed<StmtKind> {
        if !self.context.allow_return {
            return fail(self.token.start, "Illegal return statement");
        }
        self.advance()?;
        let value = if self.at_statement_end() { None } else { Some(self.expression()?) };
        self.semicolon()?;
        Ok(StmtKind::Return(value))
    }

    fn throw_statement(&mut self) -> Parsed<StmtKind> {
        let position = self.token.start;
        self.advance()?;
        if self.token.newline_before {
            return fail(position, "Illegal newline after throw");
        }
        let value = self.expression()?;
        self.semicolon()?;
        Ok(StmtKind::Throw(value))
    }

    fn try_statement(&mut self) -> Parsed<StmtKind> {
        self.advance()?;
        let block = self.block()?;
        let handler = if self.eat_word(Name::CATCH)? { Some(self.catch_clause()?) } else { None };
        let finalizer = if self.eat_word(Name::FINALLY)? { Some(self.block()?) } else { None };
        if handler.is_none() && finalizer.is_none() {
            return fail(self.token.start, "Missing catch or finally after try");
        }
        Ok(StmtKind::Try { block, handler, finalizer })
    }

    /// The parameter and the body share a scope, because the body may not redeclare the parameter.
    fn catch_clause(&mut self) -> Parsed<CatchClause> {
        self.scopes.open(ScopeKind::Block);
        let mut parameter = None;
        if self.eat(TokenKind::LeftParen)? {
            let pattern = self.binding_pattern()?;
            let is_identifier = matches!(self.ast[pattern].kind, PatternKind::Identifier(_));
            self.declare_pattern(
                pattern,
                if is_identifier { Binding::CatchIdentifier } else { Binding::CatchPattern },
            )?;
            self.expect(TokenKind::RightParen)?;
            self.scopes.begin_body();
            parameter = Some(pattern);
        }
        Ok(CatchClause { parameter, body: self.block_closing_scope()? })
    }

    fn switch_statement(&mut self) -> Parsed<StmtKind> {
        let discriminant = self.keyword_and_condition()?;
        self.expect(TokenKind::LeftBrace)?;
        self.scopes.open(ScopeKind::Block);
        let outer_allow_break = std::mem::replace(&mut self.context.allow_break, true);
        let cases = self.start_list();
        let mut has_default = false;
        while !self.eat(TokenKind::RightBrace)? {
            let position = self.token.start;
            let case = self.switch_case()?;
            if case.test.is_none() && std::mem::replace(&mut has_default, true) {
                return fail(position, "More than one default clause in switch statement");
            }
            self.pending.add(case);
        }
        self.context.allow_break = outer_allow_break;
        self.scopes.close();
        Ok(StmtKind::Switch { discriminant, cases: self.finish_list(cases) })
    }

    fn switch_case(&mut self) -> Parsed<SwitchCase> {
        let test = if self.eat_word(Name::DEFAULT)? {
            None
        } else {
            self.expect_word(Name::CASE)?;
            Some(self.expression()?)
        };
        self.expect(TokenKind::Colon)?;
        let body = self.start_list();
        while !self.at(TokenKind::RightBrace) && !self.at_word(Name::CASE) && !self.at_word(Name::DEFAULT) {
            let statement = self.statement_list_item()?;
            if matches!(self.ast[statement].kind, StmtKind::Declaration(declaration) if declaration.kind.is_using()) {
                return fail(
                    self.ast[statement].position,
                    "Using declarations are not allowed directly in a switch case",
                );
            }
            self.pending.add(statement);
        }
        Ok(SwitchCase { test, body: self.finish_list(body) })
    }

    fn with_statement(&mut self) -> Parsed<StmtKind> {
        if self.context.strict {
            return fail(self.token.start, "Strict mode code may not include a with statement");
        }
        Ok(StmtKind::With { object: self.keyword_and_condition()?, body: self.statement()? })
    }
}
