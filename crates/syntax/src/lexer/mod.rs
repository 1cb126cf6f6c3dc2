//! Splits a source into tokens, one at a time.
//!
//! The lexer knows nothing of the grammar. It only finds where a literal ends, and the parser asks for the value if it
//! keeps the node. The parser also tells it when a `/` starts a regular expression and when a template goes on.

pub(crate) mod escapes;
pub(crate) mod numbers;
mod token;

pub(crate) use token::{Token, TokenKind};

use crate::ast::{BinaryOp, LogicalOp};
use crate::error::{Parsed, fail};
use crate::names::{Interner, Name};
use crate::{Span, text};

const INVALID_TOKEN: &str = "Invalid or unexpected token";

const WORD_PART: u8 = 1;
/// A byte at which the scan of a string literal must look closer.
const STRING_STOP: u8 = 2;

const BYTE_CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0u8;
    while byte < 0x80 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'$' | b'_' => WORD_PART,
            b'"' | b'\'' | b'\\' | b'\n' | b'\r' => STRING_STOP,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn has_class(byte: u8, class: u8) -> bool {
    BYTE_CLASSES[byte as usize] & class != 0
}

fn is_word_start(code: u32) -> bool {
    char::from_u32(code).is_some_and(|c| c == '$' || c == '_' || unicode_id_start::is_id_start(c))
}

fn is_word_part(code: u32) -> bool {
    char::from_u32(code)
        .is_some_and(|c| matches!(c, '$' | '\u{200C}' | '\u{200D}') || unicode_id_start::is_id_continue(c))
}

fn starts_with_line_break(bytes: &[u8]) -> bool {
    matches!(bytes, [b'\n' | b'\r', ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..])
}

fn find_line_break(bytes: &[u8]) -> Option<usize> {
    memchr::memchr3_iter(b'\n', b'\r', 0xE2, bytes).find(|&index| starts_with_line_break(&bytes[index..]))
}

pub(crate) struct Lexer<'a> {
    bytes: &'a [u8],
    position: usize,
    html_comments: bool,
    pub names: &'a mut Interner,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(bytes: &'a [u8], names: &'a mut Interner, html_comments: bool) -> Lexer<'a> {
        Lexer { bytes, position: 0, html_comments, names }
    }

    #[inline]
    pub(crate) fn seek(&mut self, offset: u32) {
        self.position = offset as usize;
    }

    #[inline]
    pub(crate) fn slice(&self, span: Span) -> &'a [u8] {
        &self.bytes[span.start as usize..span.end as usize]
    }

    /// The byte at an offset, or zero past the end.
    #[inline]
    pub(crate) fn byte_at(&self, offset: usize) -> u8 {
        self.bytes.get(offset).copied().unwrap_or(0)
    }

    /// The token that follows `token`. The lexer stays where it is.
    pub(crate) fn token_after(&mut self, token: Token) -> Parsed<Token> {
        let saved = std::mem::replace(&mut self.position, token.end as usize);
        let mut next = Token::NONE;
        self.next(&mut next)?;
        self.position = saved;
        Ok(next)
    }

    pub(crate) fn next(&mut self, token: &mut Token) -> Parsed<()> {
        use BinaryOp::*;
        use TokenKind::*;

        *token = Token::NONE;
        let at_source_start = self.position == 0;
        let mut start = self.position;
        let (kind, length) = loop {
            let rest = self.bytes.get(start..).unwrap_or_default();
            let Some((&first, tail)) = rest.split_first() else { break (End, 0) };
            // An arm either ends the loop with a token or gives the length of the blank that it found.
            start += match first {
                b' ' | b'\t' | 0x0B | 0x0C => 1,
                b'\n' | b'\r' => {
                    token.newline_before = true;
                    1 + tail.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count()
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'_' | b'\\' => break self.word(start, token)?,
                b'(' => break (LeftParen, 1),
                b')' => break (RightParen, 1),
                b'[' => break (LeftBracket, 1),
                b']' => break (RightBracket, 1),
                b'{' => break (LeftBrace, 1),
                b'}' => break (RightBrace, 1),
                b';' => break (Semicolon, 1),
                b',' => break (Comma, 1),
                b':' => break (Colon, 1),
                b'~' => break (Tilde, 1),
                b'`' => break (Backtick, 1),
                b'0'..=b'9' => break self.number(start)?,
                b'"' | b'\'' => break (String, self.string(start, token)?),
                b'.' => match tail {
                    [b'0'..=b'9', ..] => break self.number(start)?,
                    [b'.', b'.', ..] => break (Ellipsis, 3),
                    _ => break (Dot, 1),
                },
                b'=' => match tail {
                    [b'=', b'=', ..] => break (Binary(StrictEq), 3),
                    [b'=', ..] => break (Binary(Eq), 2),
                    [b'>', ..] => break (Arrow, 2),
                    _ => break (Assign, 1),
                },
                b'!' => match tail {
                    [b'=', b'=', ..] => break (Binary(StrictNotEq), 3),
                    [b'=', ..] => break (Binary(NotEq), 2),
                    _ => break (Not, 1),
                },
                b'+' => match tail {
                    [b'+', ..] => break (Increment, 2),
                    _ => break binary(Add, 1, rest),
                },
                b'-' => match tail {
                    [b'-', b'>', ..] if self.html_comments && (token.newline_before || at_source_start) => {
                        line_length(rest)
                    }
                    [b'-', ..] => break (Decrement, 2),
                    _ => break binary(Sub, 1, rest),
                },
                b'*' => match tail {
                    [b'*', ..] => break binary(Exp, 2, rest),
                    _ => break binary(Mul, 1, rest),
                },
                b'/' => match tail {
                    [b'/', ..] => line_length(rest),
                    [b'*', ..] => block_comment(rest, start, token)?,
                    _ => break binary(Div, 1, rest),
                },
                b'%' => break binary(Rem, 1, rest),
                b'^' => break binary(BitXor, 1, rest),
                b'&' => match tail {
                    [b'&', ..] => break logical(LogicalOp::And, rest),
                    _ => break binary(BitAnd, 1, rest),
                },
                b'|' => match tail {
                    [b'|', ..] => break logical(LogicalOp::Or, rest),
                    _ => break binary(BitOr, 1, rest),
                },
                b'?' => match tail {
                    [b'?', ..] => break logical(LogicalOp::Coalesce, rest),
                    [b'.', b'0'..=b'9', ..] => break (Question, 1),
                    [b'.', ..] => break (QuestionDot, 2),
                    _ => break (Question, 1),
                },
                b'<' => match tail {
                    [b'!', b'-', b'-', ..] if self.html_comments => line_length(rest),
                    [b'<', ..] => break binary(Shl, 2, rest),
                    [b'=', ..] => break (Binary(LtEq), 2),
                    _ => break (Binary(Lt), 1),
                },
                b'>' => match tail {
                    [b'>', b'>', ..] => break binary(UShr, 3, rest),
                    [b'>', ..] => break binary(Shr, 2, rest),
                    [b'=', ..] => break (Binary(GtEq), 2),
                    _ => break (Binary(Gt), 1),
                },
                b'#' => match tail {
                    [b'!', ..] if start == 0 => line_length(rest),
                    _ => break (PrivateName, self.unusual_word(start, start + 1, token)?),
                },
                0x80.. => match text::decode(rest) {
                    (0x2028 | 0x2029, length) => {
                        token.newline_before = true;
                        length
                    }
                    (0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF, length) => length,
                    _ => break self.word(start, token)?,
                },
                _ => return fail(start as u32, INVALID_TOKEN),
            };
        };
        self.position = start + length;
        token.kind = kind;
        token.start = start as u32;
        token.end = self.position as u32;
        Ok(())
    }

    #[inline(always)]
    fn word(&mut self, start: usize, token: &mut Token) -> Parsed<(TokenKind, usize)> {
        let rest = &self.bytes[start..];
        let mut length = rest.iter().position(|&byte| !has_class(byte, WORD_PART)).unwrap_or(rest.len());
        if matches!(rest.get(length), Some(b'\\' | 0x80..)) {
            length = self.unusual_word(start, start, token)?;
        } else {
            token.name = self.names.intern(&rest[..length]);
        }
        let is_keyword = token.name.is_keyword() && !token.escaped;
        Ok((if is_keyword { TokenKind::Keyword } else { TokenKind::Identifier }, length))
    }

    /// Scans a word that may hold escapes or non-ASCII letters. A `#` may stand between `start` and `first_letter`.
    #[inline(never)]
    fn unusual_word(&mut self, start: usize, first_letter: usize, token: &mut Token) -> Parsed<usize> {
        let mut unescaped = Vec::new();
        let mut copied = start;
        let mut end = first_letter;
        while end < self.bytes.len() {
            let is_allowed = if end == first_letter { is_word_start } else { is_word_part };
            let (code, length) = text::decode(&self.bytes[end..]);
            if code == u32::from(b'\\') {
                let escape = self.bytes[end + 1..].strip_prefix(b"u").and_then(|rest| escapes::unicode(rest).ok());
                let Some((code, length)) = escape.filter(|&(code, _)| is_allowed(code)) else {
                    return fail(end as u32, escapes::INVALID_UNICODE);
                };
                unescaped.extend_from_slice(&self.bytes[copied..end]);
                text::push_code_point(&mut unescaped, code);
                end += 2 + length;
                copied = end;
            } else if is_allowed(code) {
                end += length;
            } else {
                break;
            }
        }
        if end == first_letter {
            return fail(start as u32, INVALID_TOKEN);
        }
        token.escaped = copied != start;
        token.name = if token.escaped {
            unescaped.extend_from_slice(&self.bytes[copied..end]);
            self.names.intern(&unescaped)
        } else {
            self.names.intern(&self.bytes[start..end])
        };
        Ok(end - start)
    }

    fn number(&self, start: usize) -> Parsed<(TokenKind, usize)> {
        let rest = &self.bytes[start..];
        let (kind, length) = numbers::scan(rest).or_else(|message| fail(start as u32, message))?;
        let touches_word = match rest.get(length) {
            Some(0x80..) => is_word_start(text::decode(&rest[length..]).0),
            Some(&byte) => byte == b'\\' || has_class(byte, WORD_PART),
            None => false,
        };
        if touches_word { fail(start as u32, INVALID_TOKEN) } else { Ok((kind, length)) }
    }

    fn string(&self, start: usize, token: &mut Token) -> Parsed<usize> {
        let rest = &self.bytes[start..];
        let mut end = 1;
        loop {
            end += rest[end..].iter().take_while(|&&byte| !has_class(byte, STRING_STOP)).count();
            end += match rest[end..] {
                [quote, ..] if quote == rest[0] => return Ok(end + 1),
                [b'"' | b'\'', ..] => 1,
                [b'\\', next, ..] => {
                    token.escaped = true;
                    if next == b'\r' && rest.get(end + 2) == Some(&b'\n') { 3 } else { 2 }
                }
                _ => return fail(start as u32, INVALID_TOKEN),
            };
        }
    }

    /// Scans the template text that starts at `start`. Returns it, whether it is the last, and where the code resumes.
    pub(crate) fn template_text(&self, start: u32) -> Parsed<(Span, bool, u32)> {
        let mut end = start as usize;
        while let Some(skipped) = self.bytes.get(end..).and_then(|rest| memchr::memchr3(b'`', b'$', b'\\', rest)) {
            end += skipped;
            let span = Span { start, end: end as u32 };
            end += match self.bytes[end..] {
                [b'`', ..] => return Ok((span, true, span.end + 1)),
                [b'$', b'{', ..] => return Ok((span, false, span.end + 2)),
                [b'$', ..] => 1,
                _ => 2,
            };
        }
        fail(start - 1, "Unterminated template literal")
    }

    /// Scans the regular expression whose opening `/` is at `start`. Returns its pattern and its flags.
    pub(crate) fn regexp(&self, start: u32) -> Parsed<(Span, Span)> {
        let mut end = start as usize + 1;
        let (mut in_class, mut escaped) = (false, false);
        loop {
            let rest = &self.bytes[end..];
            if rest.is_empty() || starts_with_line_break(rest) {
                return fail(start, "Invalid regular expression: missing /");
            }
            match rest[0] {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
            end += 1;
        }
        let flag_count = self.bytes[end + 1..].iter().take_while(|&&byte| has_class(byte, WORD_PART)).count();
        let end = end as u32;
        Ok((Span { start: start + 1, end }, Span { start: end + 1, end: end + 1 + flag_count as u32 }))
    }

    /// The spelling of a name, for messages.
    pub(crate) fn spelling(&self, name: Name) -> text::Text {
        text::Text::from_wtf8(self.names.text(name))
    }
}

/// The operator of `length` bytes that starts `rest`, or its assignment form.
#[inline]
fn binary(op: BinaryOp, length: usize, rest: &[u8]) -> (TokenKind, usize) {
    if rest.get(length) == Some(&b'=') {
        (TokenKind::CompoundAssign(op), length + 1)
    } else {
        (TokenKind::Binary(op), length)
    }
}

#[inline]
fn logical(op: LogicalOp, rest: &[u8]) -> (TokenKind, usize) {
    if rest.get(2) == Some(&b'=') { (TokenKind::LogicalAssign(op), 3) } else { (TokenKind::Logical(op), 2) }
}

fn line_length(rest: &[u8]) -> usize {
    find_line_break(rest).unwrap_or(rest.len())
}

/// The length of the `/* */` comment that starts `rest`.
fn block_comment(rest: &[u8], start: usize, token: &mut Token) -> Parsed<usize> {
    let Some(slash) = memchr::memchr_iter(b'/', rest).find(|&index| index >= 3 && rest[index - 1] == b'*') else {
        return fail(start as u32, INVALID_TOKEN);
    };
    token.newline_before = token.newline_before || find_line_break(&rest[..slash]).is_some();
    Ok(slash + 1)
}
