//! Functions of every kind: parsing them down to summaries, and skipping them in a reparse.

use std::rc::Rc;

use super::scopes::{Binding, ScopeKind};
use super::{Await, Context, In, Parser};
use crate::arena::Checkpoint;
use crate::ast::{ExprId, ExprKind, FunctionId, List, PatternElement, PatternId, PatternKind, StmtId, StmtKind};
use crate::error::{Parsed, fail};
use crate::lexer::{Token, TokenKind};
use crate::{FunctionKind, FunctionSummary, Name};

pub(super) const REST_NOT_LAST: &str = "Rest parameter must be last formal parameter";

/// What stands before the parameters of a function.
#[derive(Clone, Copy)]
pub(super) struct FunctionHead {
    pub start: u32,
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub name: Option<Token>,
    pub binds_own_name: bool,
}

impl FunctionHead {
    pub(super) fn new(start: u32, kind: FunctionKind) -> FunctionHead {
        FunctionHead { start, kind, is_async: false, is_generator: false, name: None, binds_own_name: false }
    }
}

/// How much the parser had recorded where a function starts. Everything later belongs to the function.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    references: u32,
    summaries: u32,
    direct_evals: u32,
}

/// The parameters of an arrow function, still as expressions.
pub(super) struct ArrowHead {
    /// Differs from `parameters_start` if `async` stands first.
    pub start: u32,
    pub parameters_start: u32,
    pub items: List<ExprId>,
    pub trailing_comma: Option<u32>,
    pub marks: Marks,
}

pub(super) struct Parameters {
    pub elements: List<PatternElement>,
    pub rest: Option<PatternId>,
}

/// A function that is being parsed, with the state to restore at its end.
pub(super) struct OpenFunction {
    head: FunctionHead,
    parameters_start: u32,
    marks: Marks,
    checkpoint: Checkpoint,
    outer_context: Context,
    outer_discarding: bool,
}

impl Parser<'_> {
    pub(super) fn marks(&self) -> Marks {
        Marks {
            references: self.scopes.reference_height(),
            summaries: self.summaries.len() as u32,
            direct_evals: self.direct_evals,
        }
    }

    pub(super) fn at_async_function(&mut self) -> Parsed<bool> {
        Ok(self.at_word(Name::ASYNC) && {
            let next = self.peek()?;
            next.is_word(Name::FUNCTION) && !next.newline_before
        })
    }

    /// Parses `[async] function [*]`.
    pub(super) fn function_keywords(&mut self) -> Parsed<FunctionHead> {
        let mut head = FunctionHead::new(self.token.start, FunctionKind::Normal);
        head.is_async = self.eat_word(Name::ASYNC)?;
        self.expect_word(Name::FUNCTION)?;
        head.is_generator = self.eat(TokenKind::STAR)?;
        Ok(head)
    }

    pub(super) fn function_expression(&mut self) -> Parsed<ExprKind> {
        let mut head = self.function_keywords()?;
        if !self.at(TokenKind::LeftParen) {
            // The function's own kind decides whether it may be called `yield` or `await`.
            let own_context = self.function_context(&head);
            let outer_context = std::mem::replace(&mut self.context, own_context);
            head.name = Some(self.identifier()?);
            head.binds_own_name = true;
            self.context = outer_context;
        }
        Ok(ExprKind::Function(self.function(head)?))
    }

    /// Parses the parameters and body of any function but an arrow.
    pub(super) fn function(&mut self, head: FunctionHead) -> Parsed<FunctionId> {
        if let Some(function) = self.skip_function_if(|summary| summary.span.start == head.start)? {
            return Ok(function);
        }
        let open = self.enter_function(head, self.marks(), self.token.start);
        let parameters = self.formal_parameters(head.kind)?;
        self.finish_function(open, &parameters, In::Allowed)
    }

    /// In a reparse, jumps over the next inner function if it is the one at hand.
    #[inline]
    fn skip_function_if(&mut self, is_here: impl FnOnce(&FunctionSummary) -> bool) -> Parsed<Option<FunctionId>> {
        let Some((summary, later)) = self.skippable.split_first().filter(|(summary, _)| is_here(summary)) else {
            return Ok(None);
        };
        self.skippable = later;
        self.resume_at(summary.span.end)?;
        Ok(Some(self.ast.add(Rc::clone(summary))))
    }

    #[inline]
    pub(super) fn skip_arrow_function(&mut self) -> Parsed<Option<ExprId>> {
        let start = self.token.start;
        let function =
            self.skip_function_if(|summary| summary.span.start == start && summary.kind == FunctionKind::Arrow)?;
        Ok(function.map(|function| self.add_expr(start, start, ExprKind::Function(function))))
    }

    /// Parses from the `=>` of the arrow function that starts at `start`.
    #[inline(never)]
    pub(super) fn arrow_function(&mut self, start: u32, in_mode: In) -> Parsed<ExprId> {
        if self.token.newline_before {
            return Err(self.unexpected());
        }
        let Some(arrow) = self.arrow_head.take().filter(|arrow| arrow.start == start) else {
            return fail(start, "Malformed arrow function parameter list");
        };
        let head =
            FunctionHead { is_async: start != arrow.parameters_start, ..FunctionHead::new(start, FunctionKind::Arrow) };
        self.check_no_suspension_since(start)?;
        if let Some(position) =
            self.context.last_await_identifier.filter(|&position| head.is_async && position >= start)
        {
            return fail(position, "'await' is not a valid identifier name in an async function");
        }
        let open = self.enter_function(head, arrow.marks, arrow.parameters_start);
        let (elements, rest) = self.convert_elements(arrow.items, REST_NOT_LAST)?;
        if let (Some(_), Some(comma)) = (rest, arrow.trailing_comma) {
            return fail(comma, REST_NOT_LAST);
        }
        self.advance()?;
        let function = self.finish_function(open, &Parameters { elements, rest }, in_mode)?;
        Ok(self.add_expr(start, start, ExprKind::Function(function)))
    }

    pub(super) fn function_context(&self, head: &FunctionHead) -> Context {
        let own = Context {
            strict: self.context.strict,
            in_generator: head.is_generator,
            await_word: if head.is_async { Await::Operator } else { Await::Identifier },
            allow_return: true,
            allow_new_target: true,
            allow_super_property: head.kind != FunctionKind::Normal,
            allow_super_call: head.kind == FunctionKind::DerivedConstructor,
            first_label: self.labels.len(),
            ..Context::default()
        };
        if head.kind != FunctionKind::Arrow {
            return own;
        }
        let Context { allow_new_target, allow_super_property, allow_super_call, forbid_arguments, .. } = self.context;
        Context { allow_new_target, allow_super_property, allow_super_call, forbid_arguments, ..own }
    }

    pub(super) fn enter_function(&mut self, head: FunctionHead, marks: Marks, parameters_start: u32) -> OpenFunction {
        let kind = if head.kind == FunctionKind::Arrow { ScopeKind::Arrow } else { ScopeKind::Function };
        self.scopes.open_around(kind, marks.references);
        let context = self.function_context(&head);
        OpenFunction {
            head,
            parameters_start,
            marks,
            checkpoint: self.ast.checkpoint(),
            outer_context: std::mem::replace(&mut self.context, context),
            outer_discarding: std::mem::replace(&mut self.discarding, true),
        }
    }

    pub(super) fn formal_parameters(&mut self, kind: FunctionKind) -> Parsed<Parameters> {
        let start = self.token.start;
        self.expect(TokenKind::LeftParen)?;
        let (elements, rest) = self.binding_elements(TokenKind::RightParen)?;
        let parameters = Parameters { elements, rest };
        self.check_accessor_parameters(kind, start, &parameters)?;
        self.check_no_suspension_since(start)?;
        self.advance()?;
        Ok(parameters)
    }

    /// Parses the `x` of `x => ...` in a reparse.
    pub(super) fn sole_parameter(&mut self) -> Parsed<Parameters> {
        let elements = self.start_list();
        let target = Some(self.binding_pattern()?);
        self.pending.add(PatternElement { target, default: None });
        Ok(Parameters { elements: self.finish_list(elements), rest: None })
    }

    fn check_no_suspension_since(&self, start: u32) -> Parsed<()> {
        match (self.context.last_yield, self.context.last_await) {
            (Some(position), _) if position >= start => {
                fail(position, "Yield expression not allowed in formal parameter")
            }
            (_, Some(position)) if position >= start => fail(position, "Illegal await-expression in formal parameters"),
            _ => Ok(()),
        }
    }

    /// Runs at the `)`. A setter, unlike other functions, may not have a comma before it.
    fn check_accessor_parameters(&self, kind: FunctionKind, start: u32, parameters: &Parameters) -> Parsed<()> {
        let message = match (kind, parameters.elements.len(), parameters.rest) {
            (FunctionKind::Getter, 0, None) => return Ok(()),
            (FunctionKind::Setter, 1, None) if self.lexer.byte_at(self.previous_end as usize - 1) != b',' => {
                return Ok(());
            }
            (FunctionKind::Getter, ..) => "Getter must not have any formal parameters.",
            (FunctionKind::Setter, 0, Some(_)) => "Setter function argument must not be a rest parameter",
            (FunctionKind::Setter, ..) => "Setter must have exactly one formal parameter.",
            _ => return Ok(()),
        };
        fail(start, message)
    }

    fn visit_parameter_names(
        &mut self,
        parameters: &Parameters,
        mut visit: impl FnMut(&mut Self, Name, u32) -> Parsed<()>,
    ) -> Parsed<()> {
        for element in parameters.elements.ids() {
            if let Some(target) = self.ast[element].target {
                self.visit_bound_names(target, &mut visit)?;
            }
        }
        parameters.rest.map_or(Ok(()), |rest| self.visit_bound_names(rest, &mut visit))
    }

    /// Parses the body, checks what depends on its strictness, and replaces the function's tree with its summary.
    pub(super) fn finish_function(
        &mut self,
        open: OpenFunction,
        parameters: &Parameters,
        in_mode: In,
    ) -> Parsed<FunctionId> {
        let mut duplicate = None;
        self.visit_parameter_names(parameters, |parser, name, position| {
            if !parser.scopes.declare(name, Binding::Parameter) {
                duplicate.get_or_insert(position);
            }
            Ok(())
        })?;
        let simple =
            parameters.rest.is_none() && self.ast[parameters.elements].iter().all(|&element| self.is_plain(element));
        self.scopes.begin_body();
        self.function_body(open.head.kind, simple, in_mode)?;

        let allows_duplicates = simple && !self.context.strict && open.head.kind == FunctionKind::Normal;
        if let Some(position) = duplicate.filter(|_| !allows_duplicates) {
            return fail(position, "Duplicate parameter name not allowed in this context");
        }
        if self.context.strict {
            open.head.name.map_or(Ok(()), |name| self.check_strict_target(name.name, name.start))?;
            self.visit_parameter_names(parameters, |parser, name, position| {
                parser.check_strict_target(name, position)
            })?;
        }
        Ok(self.summarize(&open, parameters, simple))
    }

    fn is_plain(&self, parameter: PatternElement) -> bool {
        parameter.default.is_none()
            && parameter.target.is_some_and(|target| matches!(self.ast[target].kind, PatternKind::Identifier(_)))
    }

    #[inline(never)]
    fn summarize(&mut self, open: &OpenFunction, parameters: &Parameters, simple_parameters: bool) -> FunctionId {
        let FunctionHead { start, kind, is_async, is_generator, name, binds_own_name } = open.head;
        let name = name.map(|token| token.name);
        let summary = Rc::new(FunctionSummary {
            span: self.span_from(start),
            parameters_start: open.parameters_start,
            kind,
            is_async,
            is_generator,
            name,
            binds_own_name,
            strict: self.context.strict,
            in_module: self.in_module,
            length: self.ast[parameters.elements].iter().take_while(|element| element.default.is_none()).count() as u32,
            simple_parameters,
            contains_eval: self.direct_evals != open.marks.direct_evals,
            uses_super_property: self.scopes.is_referenced(Name::HOME_OBJECT),
            free_names: self.scopes.close_function(name.filter(|_| binds_own_name)),
            inner: self.summaries.drain(open.marks.summaries as usize..).collect(),
        });
        self.context = open.outer_context;
        self.discarding = open.outer_discarding;
        self.ast.rewind(&open.checkpoint);
        self.summaries.push(Rc::clone(&summary));
        self.ast.add(summary)
    }

    pub(super) fn function_body(
        &mut self,
        kind: FunctionKind,
        simple_parameters: bool,
        in_mode: In,
    ) -> Parsed<List<StmtId>> {
        if kind != FunctionKind::Arrow || self.at(TokenKind::LeftBrace) {
            self.expect(TokenKind::LeftBrace)?;
            return self.body(TokenKind::RightBrace, simple_parameters);
        }
        let (position, statements) = (self.token.start, self.start_list());
        let value = self.assignment(in_mode)?;
        let statement = self.add_stmt(position, StmtKind::Return(Some(value)));
        self.pending.add(statement);
        Ok(self.finish_list(statements))
    }

    /// Parses the directives and statements of a function or script, and the token that closes them.
    pub(super) fn body(&mut self, close: TokenKind, allow_use_strict: bool) -> Parsed<List<StmtId>> {
        let statements = self.start_list();
        let mut escaped_directives = Vec::new();
        while self.at(TokenKind::String) {
            let token = self.token;
            let statement = self.statement_list_item()?;
            self.pending.add(statement);
            if !matches!(self.ast[statement].kind, StmtKind::Expr(expr) if self.ast[expr].span == token.span()) {
                break;
            }
            if token.escaped {
                escaped_directives.push(token.span());
            } else if matches!(self.lexer.slice(token.span()), b"'use strict'" | b"\"use strict\"") {
                if !allow_use_strict {
                    return fail(
                        token.start,
                        "Illegal 'use strict' directive in function with non-simple parameter list",
                    );
                }
                self.context.strict = true;
                // Earlier directives were read as sloppy code, which allows octal escapes.
                escaped_directives.drain(..).try_for_each(|span| self.cook_string(span))?;
            }
        }
        self.statements_until(close)?;
        Ok(self.finish_list(statements))
    }
}
