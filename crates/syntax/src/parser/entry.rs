//! The goals that a parse can start from.

use std::rc::Rc;

use super::functions::FunctionHead;
use super::scopes::{ScopeKind, Scopes};
use super::{Await, Context, In, Parser};
use crate::ast::{Function, List, Module, Program, StmtId};
use crate::error::{Parsed, fail};
use crate::lexer::{Lexer, TokenKind};
use crate::{EvalContext, FunctionKind, FunctionSummary, Name, ParseError, Source};

/// Offsets, node ids and the interned text must all fit in 32 bits.
const MAX_SOURCE_BYTES: usize = 1 << 30;

/// Parses a classic script.
pub fn parse_script(source: &Source, stack_limit: usize) -> Result<Program, ParseError> {
    parse_eval(source, &EvalContext::default(), stack_limit)
}

/// Parses the argument of `eval`.
pub fn parse_eval(source: &Source, context: &EvalContext, stack_limit: usize) -> Result<Program, ParseError> {
    let EvalContext { strict, allow_new_target, allow_super_property, allow_super_call, forbid_arguments, .. } =
        *context;
    let outermost = Context {
        strict,
        allow_new_target,
        allow_super_property,
        allow_super_call,
        forbid_arguments,
        ..Context::default()
    };
    run(source, false, outermost, stack_limit, |parser| {
        parser.begin(ScopeKind::Script)?;
        let body = parser.body(TokenKind::End, true)?;
        parser.check_private_names(&context.private_names)?;
        Ok(parser.take_program(body))
    })
}

/// Parses a module.
pub fn parse_module(source: &Source, stack_limit: usize) -> Result<Module, ParseError> {
    let context = Context { strict: true, await_word: Await::Operator, ..Context::default() };
    run(source, true, context, stack_limit, |parser| {
        parser.begin(ScopeKind::Module)?;
        parser.module()
    })
}

/// Builds the tree of a function that an earlier parse of `source` summarized. Only the stack can make this fail.
pub fn parse_function(source: &Source, summary: &FunctionSummary, stack_limit: usize) -> Result<Function, ParseError> {
    // The first parse found no errors, so everything that the surroundings could forbid is allowed.
    let surroundings = Context {
        strict: summary.strict,
        allow_new_target: true,
        allow_super_property: true,
        allow_super_call: true,
        ..Context::default()
    };
    // Cutting the source short ends an expression body where it ended the first time.
    let bytes = source.bytes().get(..summary.span.end as usize).unwrap_or_default();
    let mut names = source.names.borrow_mut();
    let lexer = Lexer::new(bytes, &mut names, !summary.in_module);
    let mut parser = Parser::new(lexer, summary.in_module, surroundings, stack_limit);
    parser.scopes = Scopes::disabled();
    parser.skippable = &summary.inner;
    parser.reparse(summary).map_err(|error| *error)
}

/// Parses what the `Function` constructor and its relatives assemble: `[async ]function[*] anonymous(PARAMETERS\n)
/// {\nBODY\n}`, where `parameters_end` is the byte offset of that `)` and `body_start` the offset of that `{`.
pub fn parse_dynamic_function(
    source: &Source,
    parameters_end: u32,
    body_start: u32,
    stack_limit: usize,
) -> Result<Rc<FunctionSummary>, ParseError> {
    run(source, false, Context::default(), stack_limit, |parser| {
        parser.begin(ScopeKind::Script)?;
        let mut head = parser.function_keywords()?;
        head.name = Some(parser.identifier_token()?);
        let open = parser.enter_function(head, parser.marks(), parser.token.start);
        let parameters = parser.formal_parameters(head.kind)?;
        if parser.previous_end - 1 != parameters_end || parser.token.start != body_start {
            return fail(parameters_end.min(parser.previous_end - 1), "Arg string terminates parameters early");
        }
        let function = parser.finish_function(open, &parameters, In::Allowed)?;
        parser.expect(TokenKind::End)?;
        parser.check_private_names(&[])?;
        Ok(Rc::clone(&parser.ast[function]))
    })
}

fn run<T>(
    source: &Source,
    in_module: bool,
    context: Context,
    stack_limit: usize,
    goal: impl FnOnce(&mut Parser) -> Parsed<T>,
) -> Result<T, ParseError> {
    let mut names = source.names.borrow_mut();
    let parsed = if source.bytes().len() > MAX_SOURCE_BYTES {
        fail(0, "Source is too large")
    } else {
        goal(&mut Parser::new(Lexer::new(source.bytes(), &mut names, !in_module), in_module, context, stack_limit))
    };
    parsed.map_err(|error| *error)
}

impl Parser<'_> {
    fn begin(&mut self, kind: ScopeKind) -> Parsed<()> {
        self.scopes.open(kind);
        self.advance()
    }

    pub(super) fn take_program(&mut self, body: List<StmtId>) -> Program {
        let ast = std::mem::take(&mut self.ast);
        Program { ast, body, strict: self.context.strict, contains_eval: self.direct_evals > 0 }
    }

    /// Rejects the private names that neither a class nor the code around an `eval` declares.
    pub(super) fn check_private_names(&self, visible: &[Name]) -> Parsed<()> {
        let visible: rustc_hash::FxHashSet<Name> = visible.iter().copied().collect();
        match self.scopes.unresolved_private_names().find(|(name, _)| !visible.contains(name)) {
            Some((name, position)) => {
                Err(self.error_about(name, position, "Private field '%' must be declared in an enclosing class"))
            }
            None => Ok(()),
        }
    }

    fn reparse(&mut self, summary: &FunctionSummary) -> Parsed<Function> {
        let head = FunctionHead {
            is_async: summary.is_async,
            is_generator: summary.is_generator,
            ..FunctionHead::new(summary.span.start, summary.kind)
        };
        self.context = self.function_context(&head);
        self.resume_at(summary.parameters_start)?;
        let parameters =
            if self.at(TokenKind::LeftParen) { self.formal_parameters(head.kind)? } else { self.sole_parameter()? };
        if summary.kind == FunctionKind::Arrow {
            self.expect(TokenKind::Arrow)?;
        }
        let body = self.function_body(summary.kind, true, In::Allowed)?;
        Ok(Function {
            ast: std::mem::take(&mut self.ast),
            parameters: parameters.elements,
            rest: parameters.rest,
            body,
        })
    }
}
