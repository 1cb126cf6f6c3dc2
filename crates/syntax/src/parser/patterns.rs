//! Binding patterns, and the conversion of expressions into assignment targets.

use super::scopes::{Binding, Usage};
use super::{In, Parser};
use crate::Name;
use crate::ast::{
    ExprId, ExprKind, List, Pattern, PatternElement, PatternId, PatternKind, PatternProperty, Property, PropertyKey,
};
use crate::error::{Parsed, fail};
use crate::lexer::{Token, TokenKind};

const INVALID_TARGET: &str = "Invalid destructuring assignment target";
const REST_NOT_LAST: &str = "Rest element must be last element";

impl Parser<'_> {
    fn add_pattern(&mut self, position: u32, kind: PatternKind) -> PatternId {
        self.ast.add(Pattern { kind, position, parenthesized: false })
    }

    /// Parses an identifier or a destructuring pattern. It declares nothing.
    pub(super) fn binding_pattern(&mut self) -> Parsed<PatternId> {
        self.check_stack()?;
        let position = self.token.start;
        let kind = if self.eat(TokenKind::LeftBracket)? {
            let (elements, rest) = self.binding_elements(TokenKind::RightBracket)?;
            self.advance()?;
            PatternKind::Array { elements, rest }
        } else if self.eat(TokenKind::LeftBrace)? {
            self.object_binding()?
        } else {
            PatternKind::Identifier(self.identifier()?.name)
        };
        Ok(self.add_pattern(position, kind))
    }

    /// Parses the inside of an array pattern or a parameter list, and stops at `close`.
    pub(super) fn binding_elements(&mut self, close: TokenKind) -> Parsed<(List<PatternElement>, Option<PatternId>)> {
        let is_array = close == TokenKind::RightBracket;
        let elements = self.start_list();
        let mut rest = None;
        while !self.at(close) {
            if self.eat(TokenKind::Ellipsis)? {
                rest = Some(self.binding_pattern()?);
                if !self.at(close) {
                    return fail(
                        self.token.start,
                        if is_array { REST_NOT_LAST } else { super::functions::REST_NOT_LAST },
                    );
                }
                break;
            }
            let element = if is_array && self.at(TokenKind::Comma) {
                PatternElement { target: None, default: None }
            } else {
                PatternElement { target: Some(self.binding_pattern()?), default: self.initializer(In::Allowed)? }
            };
            self.pending.add(element);
            self.separator(close)?;
        }
        Ok((self.finish_list(elements), rest))
    }

    fn object_binding(&mut self) -> Parsed<PatternKind> {
        let properties = self.start_list();
        let mut rest = None;
        while !self.at(TokenKind::RightBrace) {
            if self.eat(TokenKind::Ellipsis)? {
                let token = self.token;
                rest = Some(self.identifier_pattern(token)?);
                self.advance()?;
                if !self.at(TokenKind::RightBrace) {
                    return fail(self.token.start, REST_NOT_LAST);
                }
                break;
            }
            let key_token = self.token;
            let key = self.property_key()?;
            let has_target = !matches!(key, PropertyKey::Private(_)) && self.eat(TokenKind::Colon)?;
            let target = if has_target { self.binding_pattern()? } else { self.identifier_pattern(key_token)? };
            let default = self.initializer(In::Allowed)?;
            self.pending.add(PatternProperty { key, target, default });
            self.separator(TokenKind::RightBrace)?;
        }
        self.advance()?;
        Ok(PatternKind::Object { properties: self.finish_list(properties), rest })
    }

    fn identifier_pattern(&mut self, token: Token) -> Parsed<PatternId> {
        self.check_identifier(token)?;
        Ok(self.add_pattern(token.start, PatternKind::Identifier(token.name)))
    }

    pub(super) fn declare_pattern(&mut self, pattern: PatternId, binding: Binding) -> Parsed<()> {
        self.visit_bound_names(pattern, &mut |parser, name, position| {
            if name == Name::LET && binding == Binding::Lexical {
                return fail(position, "let is disallowed as a lexically bound name");
            }
            parser.declare(name, position, binding)
        })
    }

    /// Visits the names that a pattern binds, and fails on what only an assignment pattern may hold.
    pub(super) fn visit_bound_names(
        &mut self,
        pattern: PatternId,
        visit: &mut impl FnMut(&mut Self, Name, u32) -> Parsed<()>,
    ) -> Parsed<()> {
        self.check_stack()?;
        let Pattern { kind, position, parenthesized } = self.ast[pattern];
        let rest = match kind {
            PatternKind::Identifier(name) if !parenthesized => return visit(self, name, position),
            PatternKind::Identifier(_) | PatternKind::Expr(_) => return fail(position, INVALID_TARGET),
            PatternKind::Array { elements, rest } => {
                for element in elements.ids() {
                    if let Some(target) = self.ast[element].target {
                        self.visit_bound_names(target, visit)?;
                    }
                }
                rest
            }
            PatternKind::Object { properties, rest } => {
                for property in properties.ids() {
                    self.visit_bound_names(self.ast[property].target, visit)?;
                }
                rest
            }
        };
        rest.map_or(Ok(()), |rest| self.visit_bound_names(rest, visit))
    }

    pub(super) fn is_pattern_literal(&self, expr: ExprId) -> bool {
        let expr = &self.ast[expr];
        matches!(expr.kind, ExprKind::Array(_) | ExprKind::Object(_)) && !expr.parenthesized
    }

    /// Accepts a variable or a property as something to assign to.
    pub(super) fn check_target(&mut self, target: ExprId, message: &'static str) -> Parsed<()> {
        use ExprKind::*;
        let start = self.ast[target].span.start;
        match self.ast[target].kind {
            Identifier(name) => {
                self.scopes.reference(name, start, Usage::Write);
                self.check_strict_target(name, start)
            }
            Member { .. } | Index { .. } | PrivateMember { .. } | SuperMember(_) | SuperIndex(_) => Ok(()),
            _ => fail(start, message),
        }
    }

    /// Also accepts a call in sloppy code: old pages hold such assignments, which only throw when they run.
    pub(super) fn check_target_or_call(&mut self, target: ExprId, message: &'static str) -> Parsed<()> {
        match self.ast[target].kind {
            ExprKind::Call { .. } if !self.context.strict => Ok(()),
            _ => self.check_target(target, message),
        }
    }

    /// Converts the left side of `=`, or of `in` or `of` in a loop head.
    pub(super) fn assignment_target(&mut self, expr: ExprId, message: &'static str) -> Parsed<PatternId> {
        if self.is_pattern_literal(expr) {
            self.literal_error = None;
            return self.nested_target(expr);
        }
        self.check_target_or_call(expr, message)?;
        Ok(self.simple_target(expr))
    }

    fn simple_target(&mut self, id: ExprId) -> PatternId {
        let expr = self.ast[id];
        let kind = if let ExprKind::Identifier(name) = expr.kind {
            PatternKind::Identifier(name)
        } else {
            PatternKind::Expr(id)
        };
        self.ast.add(Pattern { kind, position: expr.position, parenthesized: expr.parenthesized })
    }

    /// Converts an expression that stands where a pattern has a target.
    pub(super) fn nested_target(&mut self, id: ExprId) -> Parsed<PatternId> {
        self.check_stack()?;
        let expr = self.ast[id];
        let kind = match expr.kind {
            ExprKind::Array(items) if !expr.parenthesized => {
                let (elements, rest) = self.convert_elements(items, REST_NOT_LAST)?;
                PatternKind::Array { elements, rest }
            }
            ExprKind::Object(properties) if !expr.parenthesized => self.convert_properties(properties)?,
            _ => {
                self.check_target(id, INVALID_TARGET)?;
                return Ok(self.simple_target(id));
            }
        };
        if self.comma_after_spread.contains(&expr.span.start) {
            return fail(expr.span.start, REST_NOT_LAST);
        }
        Ok(self.add_pattern(expr.position, kind))
    }

    fn target_with_default(&mut self, id: ExprId) -> Parsed<(PatternId, Option<ExprId>)> {
        let expr = self.ast[id];
        match expr.kind {
            ExprKind::Assign { target, value } if !expr.parenthesized => {
                if let PatternKind::Expr(access) = self.ast[target].kind {
                    self.check_target(access, INVALID_TARGET)?;
                }
                Ok((target, Some(value)))
            }
            _ => Ok((self.nested_target(id)?, None)),
        }
    }

    /// Converts the elements of an array literal, or the parameters of an arrow function.
    pub(super) fn convert_elements(
        &mut self,
        items: List<ExprId>,
        rest_not_last: &'static str,
    ) -> Parsed<(List<PatternElement>, Option<PatternId>)> {
        let elements = self.start_list();
        let mut rest: Option<PatternId> = None;
        for item in items.ids() {
            if let Some(rest) = rest {
                return fail(self.ast[rest].position, rest_not_last);
            }
            let item = self.ast[item];
            match self.ast[item].kind {
                ExprKind::Spread(target) => rest = Some(self.nested_target(target)?),
                ExprKind::Hole => _ = self.pending.add(PatternElement { target: None, default: None }),
                _ => {
                    let (target, default) = self.target_with_default(item)?;
                    self.pending.add(PatternElement { target: Some(target), default });
                }
            }
        }
        Ok((self.finish_list(elements), rest))
    }

    fn convert_properties(&mut self, entries: List<Property>) -> Parsed<PatternKind> {
        let properties = self.start_list();
        let mut rest = None;
        for entry in entries.ids() {
            let (key, value) = match self.ast[entry] {
                Property::Value { key, value } => (key, value),
                Property::Prototype(value) => (PropertyKey::Name(Name::PROTO), value),
                Property::Method { function, .. } => return fail(self.ast[function].span.start, INVALID_TARGET),
                Property::Spread(target) => {
                    self.check_target(
                        target,
                        "`...` must be followed by an assignable reference in assignment contexts",
                    )?;
                    rest = Some(self.simple_target(target));
                    continue;
                }
            };
            let (target, default) = self.target_with_default(value)?;
            self.pending.add(PatternProperty { key, target, default });
        }
        Ok(PatternKind::Object { properties: self.finish_list(properties), rest })
    }
}
