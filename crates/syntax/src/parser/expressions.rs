//! Operators, from the comma down to the unary ones.

use smallvec::SmallVec;

use super::scopes::Usage;
use super::{Await, In, Parser};
use crate::Name;
use crate::ast::{BinaryOp, ExprId, ExprKind, LogicalOp, UnaryOp, UpdateOp};
use crate::error::{Parsed, fail};
use crate::lexer::TokenKind;

const INVALID_ASSIGNMENT: &str = "Invalid left-hand side in assignment";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Lowest,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Exponent,
}

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp),
    Logical(LogicalOp),
}

impl Infix {
    #[inline]
    fn precedence(self) -> Precedence {
        use BinaryOp::*;
        match self {
            Infix::Logical(LogicalOp::Or | LogicalOp::Coalesce) => Precedence::Or,
            Infix::Logical(LogicalOp::And) => Precedence::And,
            Infix::Binary(BitOr) => Precedence::BitOr,
            Infix::Binary(BitXor) => Precedence::BitXor,
            Infix::Binary(BitAnd) => Precedence::BitAnd,
            Infix::Binary(Eq | NotEq | StrictEq | StrictNotEq) => Precedence::Equality,
            Infix::Binary(Lt | LtEq | Gt | GtEq | In | Instanceof) => Precedence::Relational,
            Infix::Binary(Shl | Shr | UShr) => Precedence::Shift,
            Infix::Binary(Add | Sub) => Precedence::Additive,
            Infix::Binary(Mul | Div | Rem) => Precedence::Multiplicative,
            Infix::Binary(Exp) => Precedence::Exponent,
        }
    }
}

enum Step {
    Complete(ExprId),
    /// The test of a conditional expression; the current token is its `?`.
    Test(ExprId),
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let start = self.token.start;
        let first = self.assignment(In::Allowed)?;
        self.sequence_after(start, first, In::Allowed)
    }

    #[inline]
    pub(super) fn sequence_after(&mut self, start: u32, first: ExprId, in_mode: In) -> Parsed<ExprId> {
        if !self.at(TokenKind::Comma) {
            return Ok(first);
        }
        let items = self.start_list();
        self.pending.add(first);
        while self.eat(TokenKind::Comma)? {
            let item = self.assignment(in_mode)?;
            self.pending.add(item);
        }
        let items = self.finish_list(items);
        Ok(self.add_expr(start, start, ExprKind::Sequence(items)))
    }

    /// Parses an assignment expression that will not become a pattern.
    pub(super) fn assignment(&mut self, in_mode: In) -> Parsed<ExprId> {
        let outer_error = self.literal_error.take();
        let expr = self.assignment_with_pending_error(in_mode)?;
        self.raise_literal_error()?;
        self.literal_error = outer_error;
        Ok(expr)
    }

    /// Parses an assignment expression that may still become a pattern, and so may leave a `literal_error`.
    pub(super) fn assignment_or_pattern(&mut self, in_mode: In) -> Parsed<ExprId> {
        let outer_error = self.literal_error.take();
        let expr = self.assignment_with_pending_error(in_mode)?;
        if self.literal_error.is_some() && !self.is_pattern_literal(expr) {
            self.raise_literal_error()?;
        }
        self.literal_error = outer_error.or(self.literal_error);
        Ok(expr)
    }

    #[inline]
    pub(super) fn raise_literal_error(&self) -> Parsed<()> {
        self.literal_error.map_or(Ok(()), |(position, message)| fail(position, message))
    }

    #[inline]
    fn assignment_with_pending_error(&mut self, in_mode: In) -> Parsed<ExprId> {
        let start = self.token.start;
        match self.assignment_or_test(in_mode)? {
            Step::Complete(expr) => Ok(expr),
            Step::Test(test) => self.conditional_chain(start, test, in_mode),
        }
    }

    /// Parses `? b : c ? d : e` after its first test, in a loop.
    fn conditional_chain(&mut self, mut start: u32, mut test: ExprId, in_mode: In) -> Parsed<ExprId> {
        let mut links = SmallVec::<[_; 4]>::new();
        let last = loop {
            self.raise_literal_error()?;
            let position = self.token.start;
            self.advance()?;
            links.push((start, position, test, self.assignment(In::Allowed)?));
            self.expect(TokenKind::Colon)?;
            start = self.token.start;
            match self.assignment_or_test(in_mode)? {
                Step::Complete(last) => break last,
                Step::Test(next) => test = next,
            }
        };
        Ok(links.into_iter().rfold(last, |alternate, (start, position, test, consequent)| {
            self.add_expr(start, position, ExprKind::Conditional { test, consequent, alternate })
        }))
    }

    /// Parses an assignment expression, but stops at the `?` of a conditional one.
    fn assignment_or_test(&mut self, in_mode: In) -> Parsed<Step> {
        self.check_stack()?;
        let start = self.token.start;
        if self.at_word(Name::YIELD) && self.context.in_generator {
            return self.yield_expression(in_mode).map(Step::Complete);
        }
        if let Some(arrow) = self.skip_arrow_function()? {
            return Ok(Step::Complete(arrow));
        }
        self.assignment_start = Some(start);
        let left = self.binary(Precedence::Lowest, in_mode)?;
        let position = self.token.start;
        let kind = match self.token.kind {
            TokenKind::Arrow => return self.arrow_function(start, in_mode).map(Step::Complete),
            TokenKind::Question => return Ok(Step::Test(left)),
            TokenKind::Assign => {
                let target = self.assignment_target(left, INVALID_ASSIGNMENT)?;
                ExprKind::Assign { target, value: self.assigned_value(in_mode)? }
            }
            TokenKind::CompoundAssign(op) => {
                self.check_target_or_call(left, INVALID_ASSIGNMENT)?;
                ExprKind::CompoundAssign { op, target: left, value: self.assigned_value(in_mode)? }
            }
            TokenKind::LogicalAssign(op) => {
                self.check_target(left, INVALID_ASSIGNMENT)?;
                ExprKind::LogicalAssign { op, target: left, value: self.assigned_value(in_mode)? }
            }
            _ => return Ok(Step::Complete(left)),
        };
        Ok(Step::Complete(self.add_expr(start, position, kind)))
    }

    fn assigned_value(&mut self, in_mode: In) -> Parsed<ExprId> {
        self.advance()?;
        self.assignment(in_mode)
    }

    /// Parses `= value`, if it is there.
    pub(super) fn initializer(&mut self, in_mode: In) -> Parsed<Option<ExprId>> {
        if self.at(TokenKind::Assign) { self.assigned_value(in_mode).map(Some) } else { Ok(None) }
    }

    fn yield_expression(&mut self, in_mode: In) -> Parsed<ExprId> {
        use TokenKind::{Colon, Comma, RightBracket, RightParen};
        let start = self.token.start;
        self.context.last_yield = Some(start);
        self.advance()?;
        let has_no_operand = self.at_statement_end()
            || matches!(self.token.kind, RightParen | RightBracket | Comma | Colon)
            || self.at_word(Name::IN);
        let kind = if has_no_operand {
            ExprKind::Yield(None)
        } else if self.eat(TokenKind::STAR)? {
            ExprKind::YieldStar(self.assignment(in_mode)?)
        } else {
            ExprKind::Yield(Some(self.assignment(in_mode)?))
        };
        Ok(self.add_expr(start, start, kind))
    }

    #[inline]
    fn infix(&self, in_mode: In) -> Option<Infix> {
        match self.token.kind {
            TokenKind::Binary(op) => Some(Infix::Binary(op)),
            TokenKind::Logical(op) => Some(Infix::Logical(op)),
            TokenKind::Keyword => match self.token.name {
                Name::INSTANCEOF => Some(Infix::Binary(BinaryOp::Instanceof)),
                Name::IN if in_mode == In::Allowed => Some(Infix::Binary(BinaryOp::In)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Parses operands joined by the operators that bind tighter than `floor`.
    fn binary(&mut self, floor: Precedence, in_mode: In) -> Parsed<ExprId> {
        let start = self.token.start;
        let mut left = if self.at(TokenKind::PrivateName) { self.private_in(floor, in_mode)? } else { self.unary()? };
        while let Some(infix) = self.infix(in_mode).filter(|infix| infix.precedence() > floor) {
            let operator = self.token;
            self.advance()?;
            let kind = match infix {
                Infix::Binary(op @ BinaryOp::Exp) => {
                    self.check_exponent_base(left)?;
                    ExprKind::Binary { op, left, right: self.binary(Precedence::Multiplicative, in_mode)? }
                }
                Infix::Binary(op) => ExprKind::Binary { op, left, right: self.binary(infix.precedence(), in_mode)? },
                Infix::Logical(op) => {
                    let right = self.binary(infix.precedence(), in_mode)?;
                    if self.mixes_coalescing(op, left) || self.mixes_coalescing(op, right) {
                        return Err(self.unexpected_token(operator));
                    }
                    ExprKind::Logical { op, left, right }
                }
            };
            left = self.add_expr(start, operator.start, kind);
        }
        Ok(left)
    }

    /// `??` needs parentheses to stand next to `&&` or `||`.
    fn mixes_coalescing(&self, outer: LogicalOp, operand: ExprId) -> bool {
        let operand = &self.ast[operand];
        matches!(operand.kind, ExprKind::Logical { op, .. }
            if !operand.parenthesized && (op == LogicalOp::Coalesce) != (outer == LogicalOp::Coalesce))
    }

    fn check_exponent_base(&self, base: ExprId) -> Parsed<()> {
        let base = &self.ast[base];
        if matches!(base.kind, ExprKind::Unary { .. } | ExprKind::Await(_)) && !base.parenthesized {
            return fail(
                base.span.start,
                "Unary operator used immediately before exponentiation expression. \
                 Parenthesis must be used to disambiguate operator precedence",
            );
        }
        Ok(())
    }

    fn private_in(&mut self, floor: Precedence, in_mode: In) -> Parsed<ExprId> {
        let token = self.token;
        self.advance()?;
        let position = self.token.start;
        if floor >= Precedence::Relational || in_mode == In::Excluded || !self.eat_word(Name::IN)? {
            return Err(self.unexpected_token(token));
        }
        self.scopes.reference(token.name, token.start, Usage::Private);
        let object = self.binary(Precedence::Relational, in_mode)?;
        Ok(self.add_expr(token.start, position, ExprKind::PrivateIn { name: token.name, object }))
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        self.check_stack()?;
        let start = self.token.start;
        let op = match (self.token.kind, self.token.name) {
            (TokenKind::Not, _) => UnaryOp::Not,
            (TokenKind::Tilde, _) => UnaryOp::BitNot,
            (TokenKind::Binary(BinaryOp::Sub), _) => UnaryOp::Minus,
            (TokenKind::Binary(BinaryOp::Add), _) => UnaryOp::Plus,
            (TokenKind::Keyword, Name::TYPEOF) => UnaryOp::Typeof,
            (TokenKind::Keyword, Name::VOID) => UnaryOp::Void,
            (TokenKind::Keyword, Name::DELETE) => UnaryOp::Delete,
            (TokenKind::Identifier, Name::AWAIT) if self.at_await_operator() => {
                self.consume_await()?;
                let operand = self.unary()?;
                return Ok(self.add_expr(start, start, ExprKind::Await(operand)));
            }
            _ => return self.update(),
        };
        self.advance()?;
        let operand = self.unary()?;
        if op == UnaryOp::Delete {
            self.check_deletable(operand)?;
        }
        Ok(self.add_expr(start, start, ExprKind::Unary { op, operand }))
    }

    pub(super) fn at_await_operator(&self) -> bool {
        self.at_word(Name::AWAIT) && self.context.await_word == Await::Operator
    }

    pub(super) fn consume_await(&mut self) -> Parsed<()> {
        self.context.last_await = Some(self.token.start);
        self.advance()
    }

    fn check_deletable(&self, operand: ExprId) -> Parsed<()> {
        let mut operand = &self.ast[operand];
        if let ExprKind::OptionalChain(last_link) = operand.kind {
            operand = &self.ast[last_link];
        }
        match operand.kind {
            ExprKind::Identifier(_) if self.context.strict => {
                fail(operand.position, "Delete of an unqualified identifier in strict mode.")
            }
            ExprKind::PrivateMember { .. } => fail(operand.position, "Private fields can not be deleted"),
            _ => Ok(()),
        }
    }

    #[inline]
    fn update_op(&self) -> Option<UpdateOp> {
        match self.token.kind {
            TokenKind::Increment => Some(UpdateOp::Increment),
            TokenKind::Decrement => Some(UpdateOp::Decrement),
            _ => None,
        }
    }

    #[inline]
    fn update(&mut self) -> Parsed<ExprId> {
        let start = self.token.start;
        if let Some(op) = self.update_op() {
            self.advance()?;
            let target = self.unary()?;
            self.check_target_or_call(target, "Invalid left-hand side expression in prefix operation")?;
            return Ok(self.add_expr(start, start, ExprKind::Update { op, prefix: true, target }));
        }
        let target = self.left_hand_side()?;
        let Some(op) = self.update_op().filter(|_| !self.token.newline_before) else { return Ok(target) };
        self.check_target_or_call(target, "Invalid left-hand side expression in postfix operation")?;
        self.advance()?;
        Ok(self.add_expr(start, start, ExprKind::Update { op, prefix: false, target }))
    }
}
