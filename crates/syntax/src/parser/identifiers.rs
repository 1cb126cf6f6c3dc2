//! Which words may name a variable or a label, and the declaring and using of names.

use super::scopes::{Binding, Usage};
use super::{Await, Parser};
use crate::Name;
use crate::ast::{ExprId, ExprKind};
use crate::error::{Parsed, fail};
use crate::lexer::{Token, TokenKind};

impl Parser<'_> {
    /// Consumes a word that is not a keyword, without asking what the context reserves.
    pub(super) fn identifier_token(&mut self) -> Parsed<Token> {
        let token = self.token;
        self.expect(TokenKind::Identifier)?;
        Ok(token)
    }

    /// Consumes a word that may be an identifier here.
    pub(super) fn identifier(&mut self) -> Parsed<Token> {
        let token = self.token;
        self.check_identifier(token)?;
        self.advance()?;
        Ok(token)
    }

    #[inline]
    pub(super) fn check_identifier(&mut self, token: Token) -> Parsed<()> {
        if token.kind == TokenKind::Identifier && !token.name.is_restricted() {
            Ok(())
        } else {
            self.check_restricted_identifier(token)
        }
    }

    fn check_restricted_identifier(&mut self, token: Token) -> Parsed<()> {
        if token.kind != TokenKind::Identifier || token.name.is_keyword() {
            return Err(self.unexpected_token(token));
        }
        if token.name == Name::AWAIT {
            if self.context.await_word != Await::Identifier || self.in_module {
                return fail(token.start, "Unexpected reserved word");
            }
            self.context.last_await_identifier = Some(token.start);
        }
        self.check_not_strict_reserved(token.name, token.start)?;
        if token.name == Name::YIELD && self.context.in_generator { Err(self.unexpected_token(token)) } else { Ok(()) }
    }

    fn check_not_strict_reserved(&self, name: Name, position: u32) -> Parsed<()> {
        if self.context.strict && name.is_reserved_in_strict_code() {
            return fail(position, "Unexpected strict mode reserved word");
        }
        Ok(())
    }

    /// Rejects the names that strict code may not declare or assign.
    #[inline]
    pub(super) fn check_strict_target(&self, name: Name, position: u32) -> Parsed<()> {
        if self.context.strict && matches!(name, Name::EVAL | Name::ARGUMENTS) {
            return fail(position, "Unexpected eval or arguments in strict mode");
        }
        self.check_not_strict_reserved(name, position)
    }

    /// Makes an expression of a word that was just consumed.
    #[inline]
    pub(super) fn identifier_reference(&mut self, token: Token) -> Parsed<ExprId> {
        self.check_identifier(token)?;
        if token.name == Name::ARGUMENTS && self.context.forbid_arguments {
            return fail(
                token.start,
                "'arguments' is not allowed in class field initializer or static initialization block",
            );
        }
        self.scopes.reference(token.name, token.start, Usage::Read);
        Ok(self.add_expr(token.start, token.start, ExprKind::Identifier(token.name)))
    }

    pub(super) fn declare(&mut self, name: Name, position: u32, binding: Binding) -> Parsed<()> {
        self.check_strict_target(name, position)?;
        if self.scopes.declare(name, binding) {
            Ok(())
        } else {
            Err(self.error_about(name, position, "Identifier '%' has already been declared"))
        }
    }
}
