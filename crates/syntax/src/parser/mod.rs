//! The recursive-descent parser: its state, and the token and node helpers that every production uses.
//!
//! It never backtracks. Text that may turn out to be a pattern or the parameters of an arrow function is parsed as an
//! expression and converted, and errors that depend on the outcome wait in [`Parser::literal_error`].

mod classes;
mod declarations;
mod entry;
mod expressions;
mod functions;
mod identifiers;
mod literals;
mod loops;
mod modules;
mod operands;
mod patterns;
mod scopes;
mod statements;

use std::rc::Rc;

pub use entry::{parse_dynamic_function, parse_eval, parse_function, parse_module, parse_script};
use rustc_hash::FxHashSet;

use crate::ast::{Ast, Expr, ExprId, ExprKind, List, Node, Stmt, StmtId, StmtKind};
use crate::error::{Parsed, syntax_error};
use crate::lexer::{Lexer, Token, TokenKind};
use crate::{ErrorKind, FunctionSummary, Name, ParseError, Span, Text};

/// More than the stack that the parser uses between two checks, in an unoptimized build.
const STACK_HEADROOM: usize = 24 * 1024;

/// What the word `await` means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Await {
    #[default]
    Identifier,
    Operator,
    Reserved,
}

/// Whether `in` is an operator, which it is not in the head of a `for` loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum In {
    Allowed,
    Excluded,
}

/// The state that each function, field initializer and static block has for itself.
#[derive(Clone, Copy, Default)]
struct Context {
    strict: bool,
    in_generator: bool,
    await_word: Await,
    allow_return: bool,
    allow_new_target: bool,
    allow_super_property: bool,
    allow_super_call: bool,
    forbid_arguments: bool,
    allow_break: bool,
    allow_continue: bool,
    /// Labels below this index belong to enclosing functions.
    first_label: usize,
    /// The latest `yield` expression, `await` expression and identifier `await`. Parameters that turn out to contain
    /// one are rejected afterwards.
    last_yield: Option<u32>,
    last_await: Option<u32>,
    last_await_identifier: Option<u32>,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token,
    previous_end: u32,
    stack_limit: usize,
    in_module: bool,
    context: Context,
    ast: Ast,
    /// The items of unfinished lists, as stacks. A finished list moves to `ast` in one piece.
    pending: Ast,
    /// Set inside a function whose tree will be thrown away, where literals need no values.
    discarding: bool,
    scopes: scopes::Scopes,
    labels: Vec<statements::Label>,
    /// The finished functions that no enclosing function has claimed yet.
    summaries: Vec<Rc<FunctionSummary>>,
    /// In a reparse, the inner functions that lie ahead.
    skippable: &'a [Rc<FunctionSummary>],
    direct_evals: u32,
    /// Where the innermost assignment expression starts: the only place where an arrow function can.
    assignment_start: Option<u32>,
    /// Parameters that were just parsed; the current token is their `=>`.
    arrow_head: Option<functions::ArrowHead>,
    /// An error in an object literal that is void if the literal turns out to be a pattern.
    literal_error: Option<(u32, &'static str)>,
    /// The starts of the array and object literals that hold `...x,` and so cannot be patterns.
    comma_after_spread: FxHashSet<u32>,
    /// The value of the latest string with escapes.
    cooked: Vec<u8>,
}

impl<'a> Parser<'a> {
    fn new(lexer: Lexer<'a>, in_module: bool, context: Context, stack_limit: usize) -> Parser<'a> {
        Parser {
            lexer,
            token: Token::NONE,
            previous_end: 0,
            stack_limit: stack_limit.saturating_add(STACK_HEADROOM),
            in_module,
            context,
            ast: Ast::default(),
            pending: Ast::default(),
            discarding: false,
            scopes: scopes::Scopes::default(),
            labels: Vec::new(),
            summaries: Vec::new(),
            skippable: &[],
            direct_evals: 0,
            assignment_start: None,
            arrow_head: None,
            literal_error: None,
            comma_after_spread: FxHashSet::default(),
            cooked: Vec::new(),
        }
    }

    #[inline(always)]
    fn check_stack(&self) -> Parsed<()> {
        self.reserve_stack(0)
    }

    #[inline(always)]
    fn reserve_stack(&self, bytes: usize) -> Parsed<()> {
        let probe = 0u8;
        if (&raw const probe).addr().saturating_sub(bytes) < self.stack_limit {
            Err(self.stack_overflow())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn stack_overflow(&self) -> Box<ParseError> {
        let message = "Maximum call stack size exceeded".to_owned();
        Box::new(ParseError { kind: ErrorKind::StackOverflow, message, offset: self.token.start })
    }

    #[inline]
    fn advance(&mut self) -> Parsed<()> {
        self.previous_end = self.token.end;
        self.lexer.next(&mut self.token)
    }

    /// Goes on after text that was not read as tokens.
    fn resume_at(&mut self, offset: u32) -> Parsed<()> {
        self.lexer.seek(offset);
        self.token.end = offset;
        self.advance()
    }

    fn peek(&mut self) -> Parsed<Token> {
        self.lexer.token_after(self.token)
    }

    #[inline]
    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn at_word(&self, word: Name) -> bool {
        self.token.is_word(word)
    }

    #[inline]
    fn advance_if(&mut self, condition: bool) -> Parsed<bool> {
        if condition {
            self.advance()?;
        }
        Ok(condition)
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> Parsed<bool> {
        self.advance_if(self.at(kind))
    }

    #[inline]
    fn eat_word(&mut self, word: Name) -> Parsed<bool> {
        self.advance_if(self.at_word(word))
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.at(kind) { self.advance() } else { Err(self.unexpected()) }
    }

    fn expect_word(&mut self, word: Name) -> Parsed<()> {
        if self.at_word(word) { self.advance() } else { Err(self.unexpected()) }
    }

    /// Consumes the comma after an item, unless the list ends here.
    #[inline]
    fn separator(&mut self, close: TokenKind) -> Parsed<()> {
        if self.at(close) { Ok(()) } else { self.expect(TokenKind::Comma) }
    }

    /// Whether a statement may end here, with a written or an inserted semicolon.
    #[inline]
    fn at_statement_end(&self) -> bool {
        matches!(self.token.kind, TokenKind::Semicolon | TokenKind::RightBrace | TokenKind::End)
            || self.token.newline_before
    }

    fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(TokenKind::Semicolon)? || self.at_statement_end() { Ok(()) } else { Err(self.unexpected()) }
    }

    #[cold]
    fn unexpected(&self) -> Box<ParseError> {
        self.unexpected_token(self.token)
    }

    #[cold]
    fn unexpected_token(&self, token: Token) -> Box<ParseError> {
        let text = || Text::from_wtf8(self.lexer.slice(token.span()));
        let message = match token.kind {
            TokenKind::End => "Unexpected end of input".to_owned(),
            TokenKind::Number | TokenKind::BigInt => "Unexpected number".to_owned(),
            TokenKind::String => "Unexpected string".to_owned(),
            TokenKind::Backtick => "Unexpected template string".to_owned(),
            TokenKind::Identifier if token.name.is_keyword() => {
                "Keyword must not contain escaped characters".to_owned()
            }
            TokenKind::Identifier | TokenKind::PrivateName => format!("Unexpected identifier '{}'", text()),
            _ if token.name == Name::ENUM => "Unexpected reserved word".to_owned(),
            _ => format!("Unexpected token '{}'", text()),
        };
        syntax_error(token.start, message)
    }

    /// An error whose message has the spelling of `name` in place of its `%`.
    #[cold]
    fn error_about(&self, name: Name, position: u32, message: &str) -> Box<ParseError> {
        syntax_error(position, message.replacen('%', &self.lexer.spelling(name).to_string(), 1))
    }

    #[inline]
    fn span_from(&self, start: u32) -> Span {
        Span { start, end: self.previous_end }
    }

    /// Adds an expression that ends with the previous token.
    #[inline]
    fn add_expr(&mut self, start: u32, position: u32, kind: ExprKind) -> ExprId {
        self.ast.add(Expr { kind, span: self.span_from(start), position, parenthesized: false })
    }

    #[inline]
    fn add_stmt(&mut self, position: u32, kind: StmtKind) -> StmtId {
        self.ast.add(Stmt { kind, position })
    }

    #[inline]
    fn start_list<T: Node>(&self) -> ListStart<T> {
        ListStart(self.pending.count::<T>(), std::marker::PhantomData)
    }

    #[inline]
    fn finish_list<T: Node + Copy>(&mut self, start: ListStart<T>) -> List<T> {
        self.ast.take_list(&mut self.pending, start.0)
    }
}

/// Where the items of an unfinished list begin in [`Parser::pending`].
struct ListStart<T>(usize, std::marker::PhantomData<T>);
