//! Numbers, strings, templates, regular expressions, arrays and objects.

use super::functions::FunctionHead;
use super::{In, Parser};
use crate::ast::{ExprId, ExprKind, Property, PropertyKey, TemplateString, TextId};
use crate::error::{Parsed, fail, syntax_error};
use crate::lexer::escapes::{self, Quoting};
use crate::lexer::{Token, TokenKind, numbers};
use crate::{FunctionKind, Name, Span, Text, text};

/// The modifiers and the key that start an entry of an object literal or a class.
pub(super) struct MemberHead {
    pub key: PropertyKey,
    pub key_token: Token,
    /// Present if a modifier or a `(` shows that the entry is a method or an accessor.
    pub method: Option<FunctionHead>,
}

impl Parser<'_> {
    fn add_text(&mut self, wtf8: &[u8]) -> TextId {
        if self.discarding { TextId::new(0) } else { self.ast.add(Text::from_wtf8(wtf8)) }
    }

    fn add_cooked_text(&mut self) -> TextId {
        let cooked = std::mem::take(&mut self.cooked);
        let text = self.add_text(&cooked);
        self.cooked = cooked;
        text
    }

    /// Leaves the value of the text of a string or template in `self.cooked`.
    fn cook(&mut self, span: Span, quoting: Quoting) -> Parsed<()> {
        escapes::cook(self.lexer.slice(span), quoting, &mut self.cooked)
            .map_err(|invalid| syntax_error(span.start + invalid.index, invalid.message))
    }

    /// Checks the escapes of the string literal at `literal`, and leaves its value in `self.cooked`.
    pub(super) fn cook_string(&mut self, literal: Span) -> Parsed<()> {
        self.cook(
            between_quotes(literal),
            if self.context.strict { Quoting::StrictString } else { Quoting::SloppyString },
        )
    }

    pub(super) fn string_literal(&mut self) -> Parsed<ExprKind> {
        let text = if self.token.escaped {
            self.cook_string(self.token.span())?;
            self.add_cooked_text()
        } else {
            self.add_text(self.lexer.slice(between_quotes(self.token.span())))
        };
        self.advance()?;
        Ok(ExprKind::String(text))
    }

    /// Consumes a string literal and interns its value.
    pub(super) fn string_name(&mut self) -> Parsed<Name> {
        let token = self.token;
        self.expect(TokenKind::String)?;
        if token.escaped {
            self.cook_string(token.span())?;
            return Ok(self.lexer.names.intern(&self.cooked));
        }
        let value = self.lexer.slice(between_quotes(token.span()));
        Ok(self.lexer.names.intern(value))
    }

    pub(super) fn numeric_literal(&mut self) -> Parsed<ExprId> {
        let start = self.token.start;
        let literal = self.lexer.slice(self.token.span());
        if self.context.strict && numbers::has_leading_zero(literal) {
            return if numbers::is_legacy_octal(literal) {
                fail(start, "Octal literals are not allowed in strict mode.")
            } else {
                fail(start, "Decimals with leading zeros are not allowed in strict mode.")
            };
        }
        let kind = if self.at(TokenKind::BigInt) {
            let (digits, radix) = numbers::digits(literal);
            ExprKind::BigInt { digits: self.add_text(&digits), radix: radix as u8 }
        } else {
            ExprKind::Number(if self.discarding { 0.0 } else { numbers::value(literal) })
        };
        self.advance()?;
        Ok(self.add_expr(start, start, kind))
    }

    pub(super) fn template(&mut self, tag: Option<ExprId>) -> Parsed<ExprKind> {
        let (strings, expressions) = (self.start_list(), self.start_list());
        loop {
            let (span, is_last, resume) = self.lexer.template_text(self.token.end)?;
            let cooked = match self.cook(span, Quoting::Template) {
                Ok(()) => Some(self.add_cooked_text()),
                Err(_) if tag.is_some() => None,
                Err(error) => return Err(error),
            };
            let raw = self.add_text(&escapes::normalize_line_breaks(self.lexer.slice(span)));
            self.pending.add(TemplateString { cooked, raw });
            self.resume_at(resume)?;
            if is_last {
                return Ok(ExprKind::Template {
                    tag,
                    strings: self.finish_list(strings),
                    expressions: self.finish_list(expressions),
                });
            }
            let expression = self.expression()?;
            self.pending.add(expression);
            if !self.at(TokenKind::RightBrace) {
                return fail(self.token.start, "Missing } in template expression");
            }
        }
    }

    pub(super) fn regexp_literal(&mut self) -> Parsed<ExprKind> {
        let (pattern, flags) = self.lexer.regexp(self.token.start)?;
        if !self.scopes.is_disabled() {
            self.validate_regexp(pattern, flags)?;
        }
        self.resume_at(flags.end)?;
        Ok(ExprKind::RegExp {
            pattern: self.add_text(self.lexer.slice(pattern)),
            flags: self.add_text(self.lexer.slice(flags)),
        })
    }

    fn validate_regexp(&self, pattern: Span, flags: Span) -> Parsed<()> {
        let letters = String::from_utf8_lossy(self.lexer.slice(flags));
        let Some(parsed_flags) = tackjs_regexp::Flags::parse(&letters) else {
            return fail(flags.start, "Invalid regular expression flags");
        };
        let source = self.lexer.slice(pattern);
        // The validator recurses without checking the stack: a little for each group, more for the classes of `v`.
        let levels = memchr::memchr2_iter(b'(', b'[', source).count().min(tackjs_regexp::MAX_NESTING);
        self.reserve_stack(levels * if letters.contains('v') { 2048 } else { 512 })?;
        let units = text::to_utf16(source);
        tackjs_regexp::validate(&units, parsed_flags).map_err(|error| {
            let shown = Text::from_utf16(&units);
            syntax_error(pattern.start - 1, format!("Invalid regular expression: /{shown}/{letters}: {error}"))
        })
    }

    pub(super) fn array_literal(&mut self) -> Parsed<ExprKind> {
        let start = self.token.start;
        self.advance()?;
        let elements = self.start_list();
        while !self.at(TokenKind::RightBracket) {
            let position = self.token.start;
            let element = if self.eat(TokenKind::Comma)? {
                self.add_expr(position, position, ExprKind::Hole)
            } else {
                let is_spread = self.at(TokenKind::Ellipsis);
                let element = self.element()?;
                self.literal_separator(start, is_spread, TokenKind::RightBracket)?;
                element
            };
            self.pending.add(element);
        }
        self.advance()?;
        Ok(ExprKind::Array(self.finish_list(elements)))
    }

    #[inline]
    fn literal_separator(&mut self, literal_start: u32, after_spread: bool, close: TokenKind) -> Parsed<()> {
        if after_spread && self.at(TokenKind::Comma) {
            self.comma_after_spread.insert(literal_start);
        }
        self.separator(close)
    }

    pub(super) fn object_literal(&mut self) -> Parsed<ExprKind> {
        let start = self.token.start;
        self.advance()?;
        let properties = self.start_list();
        let mut has_prototype = false;
        while !self.at(TokenKind::RightBrace) {
            let position = self.token.start;
            let property = self.property()?;
            if matches!(property, Property::Prototype(_)) && std::mem::replace(&mut has_prototype, true) {
                self.literal_error
                    .get_or_insert((position, "Duplicate __proto__ fields are not allowed in object literals"));
            }
            self.pending.add(property);
            self.literal_separator(start, matches!(property, Property::Spread(_)), TokenKind::RightBrace)?;
        }
        self.advance()?;
        Ok(ExprKind::Object(self.finish_list(properties)))
    }

    fn property(&mut self) -> Parsed<Property> {
        if self.eat(TokenKind::Ellipsis)? {
            return Ok(Property::Spread(self.assignment(In::Allowed)?));
        }
        let MemberHead { key, key_token, method } = self.member_head()?;
        if matches!(key, PropertyKey::Private(_)) {
            return Err(self.unexpected_token(key_token));
        }
        if let Some(head) = method {
            return Ok(Property::Method { key, function: self.function(head)? });
        }
        if self.eat(TokenKind::Colon)? {
            let value = self.assignment_or_pattern(In::Allowed)?;
            let is_prototype = matches!(key, PropertyKey::Name(Name::PROTO));
            return Ok(if is_prototype { Property::Prototype(value) } else { Property::Value { key, value } });
        }
        Ok(Property::Value { key, value: self.shorthand_value(key_token)? })
    }

    /// The value of `{ x }`, or of `{ x = 1 }`, which only a pattern may hold.
    fn shorthand_value(&mut self, key_token: Token) -> Parsed<ExprId> {
        if !key_token.is_identifier_name() {
            return Err(self.unexpected());
        }
        let identifier = self.identifier_reference(key_token)?;
        let position = self.token.start;
        let Some(value) = self.initializer(In::Allowed)? else { return Ok(identifier) };
        self.literal_error.get_or_insert((position, "Invalid shorthand property initializer"));
        let target = self.nested_target(identifier)?;
        Ok(self.add_expr(key_token.start, position, ExprKind::Assign { target, value }))
    }

    pub(super) fn member_head(&mut self) -> Parsed<MemberHead> {
        let mut head = FunctionHead::new(self.token.start, FunctionKind::Method);
        if matches!(self.token.name, Name::ASYNC | Name::GET | Name::SET) && !self.token.escaped {
            let next = self.peek()?;
            match self.token.name {
                Name::GET if starts_key(next) => head.kind = FunctionKind::Getter,
                Name::SET if starts_key(next) => head.kind = FunctionKind::Setter,
                Name::ASYNC => {
                    head.is_async = !next.newline_before && (starts_key(next) || next.kind == TokenKind::STAR)
                }
                _ => {}
            }
            self.advance_if(head.is_async || head.kind != FunctionKind::Method)?;
        }
        head.is_generator = self.eat(TokenKind::STAR)?;
        let key_token = self.token;
        let key = self.property_key()?;
        let is_method = key_token.start != head.start || self.at(TokenKind::LeftParen);
        Ok(MemberHead { key, key_token, method: is_method.then_some(head) })
    }

    pub(super) fn property_key(&mut self) -> Parsed<PropertyKey> {
        Ok(match self.token.kind {
            TokenKind::String => PropertyKey::Name(self.string_name()?),
            TokenKind::Number | TokenKind::BigInt => PropertyKey::Numeric(self.numeric_literal()?),
            TokenKind::LeftBracket => {
                self.advance()?;
                let key = self.assignment(In::Allowed)?;
                self.expect(TokenKind::RightBracket)?;
                PropertyKey::Computed(key)
            }
            TokenKind::PrivateName => {
                let name = self.token.name;
                self.advance()?;
                PropertyKey::Private(name)
            }
            _ => PropertyKey::Name(self.identifier_name()?),
        })
    }
}

pub(super) fn starts_key(token: Token) -> bool {
    use TokenKind::*;
    matches!(token.kind, Identifier | Keyword | PrivateName | String | Number | BigInt | LeftBracket)
}

fn between_quotes(literal: Span) -> Span {
    Span { start: literal.start + 1, end: literal.end - 1 }
}
