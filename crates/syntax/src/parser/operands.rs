//! Primary expressions, and the property accesses and calls that follow them.

use super::functions::ArrowHead;
use super::scopes::Usage;
use super::{In, Parser};
use crate::Name;
use crate::ast::{BinaryOp, ExprId, ExprKind, List};
use crate::error::{Parsed, fail};
use crate::lexer::{Token, TokenKind};

/// Whether a `(` continues an expression, which it does not in the callee of `new`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calls {
    Allowed,
    Excluded,
}

/// What stood between parentheses that may be the parameters of an arrow function.
struct Parenthesized {
    items: List<ExprId>,
    /// The position of a comma before the `)`.
    trailing_comma: Option<u32>,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn left_hand_side(&mut self) -> Parsed<ExprId> {
        let start = self.token.start;
        let primary = self.primary(Calls::Allowed)?;
        self.suffixes(start, primary, Calls::Allowed)
    }

    fn suffixes(&mut self, start: u32, mut expr: ExprId, calls: Calls) -> Parsed<ExprId> {
        let mut in_chain = false;
        loop {
            let optional = self.at(TokenKind::QuestionDot);
            if optional {
                if calls == Calls::Excluded {
                    return fail(self.token.start, "Invalid optional chain from new expression");
                }
                in_chain = true;
                self.advance()?;
            }
            let mut position = self.token.start;
            let kind = match self.token.kind {
                TokenKind::LeftBracket => ExprKind::Index { object: expr, index: self.bracketed_index()?, optional },
                TokenKind::LeftParen if calls == Calls::Allowed => {
                    if matches!(self.ast[expr].kind, ExprKind::Identifier(Name::EVAL)) && !optional {
                        self.direct_evals += 1;
                    }
                    position = self.call_position(expr);
                    ExprKind::Call { callee: expr, arguments: self.arguments()?, optional }
                }
                TokenKind::Backtick if in_chain => return fail(position, "Invalid tagged template on optional chain"),
                TokenKind::Backtick => self.template(Some(expr))?,
                kind if optional || kind == TokenKind::Dot => {
                    self.advance_if(!optional)?;
                    position = self.token.start;
                    self.member(expr, optional)?
                }
                _ if in_chain => return Ok(self.add_expr(start, start, ExprKind::OptionalChain(expr))),
                _ => return Ok(expr),
            };
            expr = self.add_expr(start, position, kind);
        }
    }

    /// A call points at the name that it calls, or else at its `(`.
    fn call_position(&self, callee: ExprId) -> u32 {
        let callee = &self.ast[callee];
        match callee.kind {
            ExprKind::Identifier(_)
            | ExprKind::Member { .. }
            | ExprKind::PrivateMember { .. }
            | ExprKind::SuperMember(_) => callee.position,
            _ => self.token.start,
        }
    }

    #[inline]
    fn member(&mut self, object: ExprId, optional: bool) -> Parsed<ExprKind> {
        let name = self.token.name;
        if self.at(TokenKind::PrivateName) {
            self.scopes.reference(name, self.token.start, Usage::Private);
            self.advance()?;
            return Ok(ExprKind::PrivateMember { object, name, optional });
        }
        Ok(ExprKind::Member { object, name: self.identifier_name()?, optional })
    }

    /// Consumes any word, reserved or not.
    #[inline]
    pub(super) fn identifier_name(&mut self) -> Parsed<Name> {
        let name = self.token.name;
        if self.advance_if(self.token.is_identifier_name())? { Ok(name) } else { Err(self.unexpected()) }
    }

    fn bracketed_index(&mut self) -> Parsed<ExprId> {
        self.advance()?;
        let index = self.expression()?;
        self.expect(TokenKind::RightBracket)?;
        Ok(index)
    }

    fn arguments(&mut self) -> Parsed<List<ExprId>> {
        let outer_error = self.literal_error.take();
        let arguments = self.parenthesized_items(true)?.items;
        self.raise_literal_error()?;
        self.literal_error = outer_error;
        Ok(arguments)
    }

    fn parenthesized_items(&mut self, is_call: bool) -> Parsed<Parenthesized> {
        self.advance()?;
        let items = self.start_list();
        let mut trailing_comma = None;
        while !self.at(TokenKind::RightParen) {
            let item = self.element()?;
            self.pending.add(item);
            trailing_comma = self.at(TokenKind::Comma).then_some(self.token.start);
            if is_call && trailing_comma.is_none() && !self.at(TokenKind::RightParen) {
                return fail(self.token.start, "missing ) after argument list");
            }
            self.separator(TokenKind::RightParen)?;
        }
        self.advance()?;
        Ok(Parenthesized { items: self.finish_list(items), trailing_comma })
    }

    /// Parses an argument or an array element, either of which may be spread and may become a pattern.
    #[inline]
    pub(super) fn element(&mut self) -> Parsed<ExprId> {
        let start = self.token.start;
        let is_spread = self.eat(TokenKind::Ellipsis)?;
        let value = self.assignment_or_pattern(In::Allowed)?;
        Ok(if is_spread { self.add_expr(start, start, ExprKind::Spread(value)) } else { value })
    }

    fn primary(&mut self, calls: Calls) -> Parsed<ExprId> {
        let start = self.token.start;
        let kind = match self.token.kind {
            TokenKind::Identifier => return self.word_operand(),
            TokenKind::LeftParen => return self.group(),
            TokenKind::Number | TokenKind::BigInt => return self.numeric_literal(),
            TokenKind::String => self.string_literal()?,
            TokenKind::LeftBracket => self.array_literal()?,
            TokenKind::LeftBrace => self.object_literal()?,
            TokenKind::Backtick => self.template(None)?,
            TokenKind::Binary(BinaryOp::Div) | TokenKind::CompoundAssign(BinaryOp::Div) => self.regexp_literal()?,
            _ => match self.token.name {
                Name::THIS => {
                    self.scopes.reference(Name::THIS, start, Usage::Read);
                    self.single_token(ExprKind::This)?
                }
                Name::NULL => self.single_token(ExprKind::Null)?,
                Name::TRUE => self.single_token(ExprKind::Boolean(true))?,
                Name::FALSE => self.single_token(ExprKind::Boolean(false))?,
                Name::FUNCTION => self.function_expression()?,
                Name::CLASS => ExprKind::Class(self.class()?),
                Name::NEW => self.new_expression()?,
                Name::SUPER => return self.super_expression(calls),
                Name::IMPORT => self.import_expression(calls)?,
                _ => return Err(self.unexpected()),
            },
        };
        Ok(self.add_expr(start, start, kind))
    }

    fn single_token(&mut self, kind: ExprKind) -> Parsed<ExprKind> {
        self.advance()?;
        Ok(kind)
    }

    /// Parses an identifier, or what starts with one: an async function or the head of an arrow function.
    #[inline]
    fn word_operand(&mut self) -> Parsed<ExprId> {
        let token = self.token;
        if token.is_word(Name::ASYNC)
            && let Some(expr) = self.async_operand()?
        {
            return Ok(expr);
        }
        self.advance()?;
        if self.at(TokenKind::Arrow) {
            return self.sole_arrow_parameter(token.start, token);
        }
        self.identifier_reference(token)
    }

    /// Parses what follows from an `async` that is more than an identifier.
    fn async_operand(&mut self) -> Parsed<Option<ExprId>> {
        let keyword = self.token;
        let start = keyword.start;
        let next = self.peek()?;
        let may_be_arrow = self.assignment_start == Some(start);
        Ok(Some(match next.kind {
            _ if next.newline_before => return Ok(None),
            TokenKind::Keyword if next.name == Name::FUNCTION => {
                let function = self.function_expression()?;
                self.add_expr(start, start, function)
            }
            TokenKind::Identifier if may_be_arrow => {
                self.advance()?;
                self.advance()?;
                if !self.at(TokenKind::Arrow) {
                    return Err(self.unexpected_token(next));
                }
                self.sole_arrow_parameter(start, next)?
            }
            TokenKind::LeftParen if may_be_arrow => {
                self.advance()?;
                let Some(Parenthesized { items, .. }) = self.parentheses_or_arrow_head(start)? else {
                    return Ok(Some(self.placeholder(start)));
                };
                let callee = self.identifier_reference(keyword)?;
                self.ast.get_mut(callee).span = keyword.span();
                self.add_expr(start, start, ExprKind::Call { callee, arguments: items, optional: false })
            }
            _ => return Ok(None),
        }))
    }

    /// Takes a word that was just consumed as the parameter of the arrow function that starts at `start`.
    fn sole_arrow_parameter(&mut self, start: u32, token: Token) -> Parsed<ExprId> {
        let marks = self.marks();
        let items = self.start_list();
        let parameter = self.identifier_reference(token)?;
        self.pending.add(parameter);
        let items = self.finish_list(items);
        self.arrow_head = Some(ArrowHead { start, parameters_start: token.start, items, trailing_comma: None, marks });
        Ok(parameter)
    }

    /// Stands for the head of an arrow function. No operator matches `=>`, so it goes straight up to the assignment.
    fn placeholder(&mut self, start: u32) -> ExprId {
        self.add_expr(start, start, ExprKind::Hole)
    }

    /// Parses a list in parentheses. If `=>` follows, the list goes to `arrow_head` and is not returned.
    fn parentheses_or_arrow_head(&mut self, start: u32) -> Parsed<Option<Parenthesized>> {
        let (parameters_start, marks) = (self.token.start, self.marks());
        let outer_error = self.literal_error.take();
        let list = self.parenthesized_items(start != parameters_start)?;
        let result = if self.at(TokenKind::Arrow) {
            let Parenthesized { items, trailing_comma } = list;
            self.arrow_head = Some(ArrowHead { start, parameters_start, items, trailing_comma, marks });
            None
        } else {
            self.raise_literal_error()?;
            Some(list)
        };
        self.literal_error = outer_error;
        Ok(result)
    }

    fn group(&mut self) -> Parsed<ExprId> {
        let start = self.token.start;
        let Some(Parenthesized { items, trailing_comma }) = self.parentheses_or_arrow_head(start)? else {
            return Ok(self.placeholder(start));
        };
        let mut nodes = self.ast[items].iter().map(|&item| &self.ast[item]);
        if let Some(spread) = nodes.find(|item| matches!(item.kind, ExprKind::Spread(_))) {
            return fail(spread.position, "Unexpected token '...'");
        }
        let close = self.previous_end - 1;
        let expr = match (&self.ast[items], trailing_comma) {
            ([], _) | (_, Some(_)) => return fail(close, "Unexpected token ')'"),
            (&[only], _) => only,
            _ => {
                let sequence = self.add_expr(start + 1, start + 1, ExprKind::Sequence(items));
                self.ast.get_mut(sequence).span.end = close;
                sequence
            }
        };
        self.ast.get_mut(expr).parenthesized = true;
        Ok(expr)
    }

    fn new_expression(&mut self) -> Parsed<ExprKind> {
        self.check_stack()?;
        let position = self.token.start;
        self.advance()?;
        if self.eat(TokenKind::Dot)? {
            self.expect_word(Name::TARGET)?;
            if !self.context.allow_new_target {
                return fail(position, "new.target expression is not allowed here");
            }
            self.scopes.reference(Name::NEW_TARGET, position, Usage::Read);
            return Ok(ExprKind::NewTarget);
        }
        let start = self.token.start;
        let primary = self.primary(Calls::Excluded)?;
        let callee = self.suffixes(start, primary, Calls::Excluded)?;
        let arguments = if self.at(TokenKind::LeftParen) { self.arguments()? } else { List::EMPTY };
        Ok(ExprKind::New { callee, arguments })
    }

    fn super_expression(&mut self, calls: Calls) -> Parsed<ExprId> {
        let start = self.token.start;
        self.advance()?;
        if self.at(TokenKind::LeftParen) && self.context.allow_super_call && calls == Calls::Allowed {
            self.scopes.reference(Name::SUPER_CALL, start, Usage::Read);
            self.scopes.reference(Name::NEW_TARGET, start, Usage::Read);
            self.scopes.reference(Name::THIS, start, Usage::Write);
            let arguments = self.arguments()?;
            return Ok(self.add_expr(start, start, ExprKind::SuperCall(arguments)));
        }
        if !self.context.allow_super_property || !matches!(self.token.kind, TokenKind::Dot | TokenKind::LeftBracket) {
            return fail(start, "'super' keyword unexpected here");
        }
        self.scopes.reference(Name::HOME_OBJECT, start, Usage::Read);
        self.scopes.reference(Name::THIS, start, Usage::Read);
        let is_named = self.eat(TokenKind::Dot)?;
        let position = self.token.start;
        let kind = if is_named {
            ExprKind::SuperMember(self.identifier_name()?)
        } else {
            ExprKind::SuperIndex(self.bracketed_index()?)
        };
        Ok(self.add_expr(start, position, kind))
    }

    fn import_expression(&mut self, calls: Calls) -> Parsed<ExprKind> {
        let start = self.token.start;
        self.advance()?;
        if self.eat(TokenKind::Dot)? {
            self.expect_word(Name::META)?;
            return if self.in_module {
                Ok(ExprKind::ImportMeta)
            } else {
                fail(start, "Cannot use 'import.meta' outside a module")
            };
        }
        if !self.in_module && !self.at(TokenKind::LeftParen) {
            return fail(start, "Cannot use import statement outside a module");
        }
        if calls == Calls::Excluded {
            return fail(start, "Cannot use new with import");
        }
        self.expect(TokenKind::LeftParen)?;
        let specifier = self.assignment(In::Allowed)?;
        let mut options = None;
        if self.eat(TokenKind::Comma)? && !self.at(TokenKind::RightParen) {
            options = Some(self.assignment(In::Allowed)?);
            self.eat(TokenKind::Comma)?;
        }
        self.expect(TokenKind::RightParen)?;
        Ok(ExprKind::ImportCall { specifier, options })
    }
}
