//! Declarations of variables, functions and classes.

use super::scopes::{Binding, ScopeKind};
use super::{In, Parser};
use crate::Name;
use crate::ast::{Declaration, DeclarationKind, Declarator, PatternKind, StmtKind};
use crate::error::{Parsed, fail};
use crate::lexer::{Token, TokenKind};

/// Whether a function or class may go without a name, as it may after `export default`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    DefaultExport,
}

impl Parser<'_> {
    /// The kind of variable declaration that starts here, if one does.
    pub(super) fn declaration_kind(&mut self) -> Parsed<Option<DeclarationKind>> {
        let continues_line = |token: Token| token.kind == TokenKind::Identifier && !token.newline_before;
        Ok(match self.token.name {
            _ if self.token.escaped => None,
            Name::VAR => Some(DeclarationKind::Var),
            Name::CONST => Some(DeclarationKind::Const),
            Name::LET => {
                matches!(self.peek()?.kind, TokenKind::Identifier | TokenKind::LeftBracket | TokenKind::LeftBrace)
                    .then_some(DeclarationKind::Let)
            }
            Name::USING => continues_line(self.peek()?).then_some(DeclarationKind::Using),
            Name::AWAIT if self.at_await_operator() => {
                let next = self.peek()?;
                (next.is_word(Name::USING) && !next.newline_before && continues_line(self.lexer.token_after(next)?))
                    .then_some(DeclarationKind::AwaitUsing)
            }
            _ => None,
        })
    }

    pub(super) fn declaration_statement(&mut self, kind: DeclarationKind) -> Parsed<StmtKind> {
        let first = self.first_declarator(kind, In::Allowed)?;
        let declaration = self.declaration_after(kind, first, In::Allowed)?;
        self.semicolon()?;
        Ok(StmtKind::Declaration(declaration))
    }

    /// Parses the keywords of a declaration and one declarator, which may still turn out to head a `for-in` or `for-of`.
    pub(super) fn first_declarator(&mut self, kind: DeclarationKind, in_mode: In) -> Parsed<Declarator> {
        if kind == DeclarationKind::AwaitUsing {
            self.consume_await()?;
        }
        self.advance()?;
        self.declarator(kind, in_mode)
    }

    fn declarator(&mut self, kind: DeclarationKind, in_mode: In) -> Parsed<Declarator> {
        if kind.is_using() && !self.at(TokenKind::Identifier) {
            return Err(self.unexpected());
        }
        let target = self.binding_pattern()?;
        self.declare_pattern(target, if kind == DeclarationKind::Var { Binding::Var } else { Binding::Lexical })?;
        Ok(Declarator { target, init: self.initializer(in_mode)? })
    }

    pub(super) fn declaration_after(
        &mut self,
        kind: DeclarationKind,
        first: Declarator,
        in_mode: In,
    ) -> Parsed<Declaration> {
        let declarators = self.start_list();
        let mut declarator = first;
        loop {
            if declarator.init.is_none() {
                self.check_optional_initializer(kind, declarator)?;
            }
            self.pending.add(declarator);
            if !self.eat(TokenKind::Comma)? {
                return Ok(Declaration { kind, declarators: self.finish_list(declarators) });
            }
            declarator = self.declarator(kind, in_mode)?;
        }
    }

    fn check_optional_initializer(&self, kind: DeclarationKind, declarator: Declarator) -> Parsed<()> {
        let target = &self.ast[declarator.target];
        let message = match kind {
            _ if !matches!(target.kind, PatternKind::Identifier(_)) => {
                "Missing initializer in destructuring declaration"
            }
            DeclarationKind::Var | DeclarationKind::Let => return Ok(()),
            DeclarationKind::Const => "Missing initializer in const declaration",
            DeclarationKind::Using => "Missing initializer in using declaration",
            DeclarationKind::AwaitUsing => "Missing initializer in await using declaration",
        };
        fail(target.position, message)
    }

    pub(super) fn function_declaration(&mut self, naming: Naming) -> Parsed<StmtKind> {
        let mut head = self.function_keywords()?;
        if !self.at(TokenKind::LeftParen) {
            head.name = Some(self.identifier()?);
        } else if naming == Naming::Required {
            return fail(head.start, "Function statements require a function name");
        }
        let binding = match self.scopes.kind() {
            ScopeKind::Script | ScopeKind::Function | ScopeKind::Arrow => Binding::Var,
            ScopeKind::Block if !self.context.strict && !head.is_async && !head.is_generator => Binding::SloppyFunction,
            ScopeKind::Block | ScopeKind::Module => Binding::Lexical,
        };
        let (name, position) = head.name.map_or((Name::DEFAULT_EXPORT, head.start), |token| (token.name, token.start));
        self.declare(name, position, binding)?;
        Ok(StmtKind::Function { name, function: self.function(head)? })
    }

    pub(super) fn class_declaration(&mut self, naming: Naming) -> Parsed<StmtKind> {
        let next = self.peek()?;
        if next.kind != TokenKind::Identifier && naming == Naming::Required {
            return Err(self.unexpected_token(next));
        }
        let class = self.class()?;
        let name = self.ast[class].name.unwrap_or(Name::DEFAULT_EXPORT);
        self.declare(name, next.start, Binding::Lexical)?;
        Ok(StmtKind::Class { name, class })
    }
}
