//! Tokens.

use crate::ast::{BinaryOp, LogicalOp};
use crate::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    End,
    /// Any word but an unescaped keyword. Whether it may name a variable depends on the context.
    Identifier,
    Keyword,
    PrivateName,
    Number,
    BigInt,
    String,
    /// The parser asks for the text of the template separately.
    Backtick,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Dot,
    Ellipsis,
    Semicolon,
    Comma,
    Colon,
    Question,
    QuestionDot,
    Arrow,
    Not,
    Tilde,
    Increment,
    Decrement,
    Assign,
    /// An operator made of punctuation. `/` and `/=` start a regular expression where an operand is due.
    Binary(BinaryOp),
    Logical(LogicalOp),
    CompoundAssign(BinaryOp),
    LogicalAssign(LogicalOp),
}

impl TokenKind {
    pub(crate) const STAR: TokenKind = TokenKind::Binary(BinaryOp::Mul);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub newline_before: bool,
    /// Whether a word or string holds a backslash.
    pub escaped: bool,
    /// The word or private name; `Name::EMPTY` in other tokens.
    pub name: Name,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub(crate) const NONE: Token =
        Token { kind: TokenKind::End, newline_before: false, escaped: false, name: Name::EMPTY, start: 0, end: 0 };

    /// Whether this is `word` written without escapes, as keywords and contextual keywords must be.
    #[inline]
    pub(crate) fn is_word(&self, word: Name) -> bool {
        self.name == word && !self.escaped
    }

    #[inline]
    pub(crate) fn is_identifier_name(&self) -> bool {
        matches!(self.kind, TokenKind::Identifier | TokenKind::Keyword)
    }

    #[inline]
    pub(crate) fn span(&self) -> Span {
        Span { start: self.start, end: self.end }
    }
}
