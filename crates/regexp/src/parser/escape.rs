//! What follows a backslash, and group names.

use super::{Cursor, Parsed, Parser};
use crate::SyntaxError;
use crate::ast::{Ast, Class, Shorthand};
use crate::unicode::property::Property;
use crate::unicode::{MAX_CODE_POINT, utf16};

/// What `\1` and `\k` mean depends on groups anywhere in the pattern, later ones included.
#[derive(Clone, Copy)]
pub(super) struct GroupCensus {
    captures: u64,
    has_names: bool,
}

impl GroupCensus {
    fn take(mut cursor: Cursor<'_>, classes_nest: bool) -> Self {
        let mut census = GroupCensus { captures: 0, has_names: false };
        let mut class_depth = 0_usize;
        while let Some(code) = cursor.next_char(false) {
            match u8::try_from(code) {
                Ok(b'\\') => _ = cursor.next_char(false),
                Ok(b'[') if classes_nest || class_depth == 0 => class_depth += 1,
                Ok(b']') => class_depth = class_depth.saturating_sub(1),
                Ok(b'(') if class_depth == 0 => {
                    let named = cursor.looking_at("?<") && !cursor.looking_at("?<=") && !cursor.looking_at("?<!");
                    census.has_names |= named;
                    census.captures += u64::from(named || !cursor.looking_at("?"));
                }
                _ => {}
            }
        }
        census
    }
}

impl<'a> Parser<'a> {
    fn census(&mut self) -> GroupCensus {
        *self.census.get_or_insert_with(|| GroupCensus::take(self.cursor.rewound(), self.unicode_sets))
    }

    /// Reads an escape outside of a class.
    pub(super) fn atom_escape(&mut self) -> Parsed<Ast> {
        if let Some(letter) = self.cursor.eat_one_of(b"bB") {
            return Ok(Ast::WordBoundary { negated: letter == b'B' });
        }
        if let Some(reference) = self.back_reference()? {
            self.has_back_references = true;
            return Ok(reference);
        }
        match self.class_escape()? {
            Some(class) => Ok(Ast::Class(class)),
            None => self.character_escape(false).map(Ast::Char),
        }
    }

    fn back_reference(&mut self) -> Parsed<Option<Ast>> {
        match self.cursor.peek_ascii() {
            Some(b'1'..=b'9') => {
                let captures = self.census().captures;
                let group = self.cursor.attempt(|cursor| cursor.number(10).filter(|&group| group <= captures));
                Ok(group.map(|group| Ast::BackReference(group as u32)))
            }
            Some(b'k') if self.unicode || self.census().has_names => {
                if !self.cursor.eat("k<") {
                    return Err(SyntaxError::InvalidNamedReference);
                }
                let name = self.group_name()?;
                self.referenced_names.push(name.clone());
                Ok(Some(Ast::NamedBackReference(name)))
            }
            _ => Ok(None),
        }
    }

    /// Reads an escape that stands for a set, if one comes next.
    pub(super) fn class_escape(&mut self) -> Parsed<Option<Class>> {
        let Some(letter) = self.cursor.eat_one_of(if self.unicode { b"dDsSwWpP" } else { b"dDsSwW" }) else {
            return Ok(None);
        };
        let negated = letter.is_ascii_uppercase();
        Ok(Some(match letter.to_ascii_lowercase() {
            b'd' => Class::Shorthand { kind: Shorthand::Digit, negated },
            b's' => Class::Shorthand { kind: Shorthand::Space, negated },
            b'w' => Class::Shorthand { kind: Shorthand::Word, negated },
            _ => Class::Property { property: self.property(negated).ok_or(SyntaxError::InvalidPropertyName)?, negated },
        }))
    }

    fn property(&mut self, negated: bool) -> Option<Property> {
        self.cursor.eat_one_of(b"{")?;
        let expression: String =
            std::iter::from_fn(|| self.cursor.eat_if(|&byte| byte != b'}')).map(char::from).collect();
        self.cursor.eat_one_of(b"}")?;
        let allows_strings = self.unicode_sets && !negated;
        Property::parse(&expression).filter(|property| allows_strings || !matches!(property, Property::Emoji(_)))
    }

    /// Reads an escape that stands for one character.
    pub(super) fn character_escape(&mut self, in_class: bool) -> Parsed<u32> {
        let start = self.cursor;
        let code = self.cursor.next_char(self.unicode).ok_or(SyntaxError::BackslashAtEnd)?;
        let (value, error) = match u8::try_from(code) {
            Ok(b'b') => return Ok(0x08),
            Ok(b't') => return Ok(0x09),
            Ok(b'n') => return Ok(0x0A),
            Ok(b'v') => return Ok(0x0B),
            Ok(b'f') => return Ok(0x0C),
            Ok(b'r') => return Ok(0x0D),
            Ok(b'c') => return self.control_escape(start, in_class),
            Ok(b'0'..=b'7') if !self.unicode => return Ok(self.legacy_octal(code - u32::from(b'0'))),
            Ok(b'0') => (self.cursor.digit(10).is_none().then_some(0), SyntaxError::InvalidDecimalEscape),
            Ok(b'x') => (self.cursor.hex_digits(2), SyntaxError::InvalidEscape),
            Ok(b'u') => (unicode_escape(&mut self.cursor, self.unicode), SyntaxError::InvalidUnicodeEscape),
            Ok(b'k') if self.census().has_names => return Err(SyntaxError::InvalidEscape),
            Ok(b'-') if in_class => return Ok(code),
            Ok(byte) if br"^$\.*+?()[]{}|/".contains(&byte) => return Ok(code),
            _ => (None, SyntaxError::InvalidEscape),
        };
        // Annex B reads a malformed escape as the character after the backslash.
        value.or((!self.unicode).then_some(code)).ok_or(error)
    }

    fn control_escape(&mut self, at_letter_c: Cursor<'a>, in_class: bool) -> Parsed<u32> {
        let lenient = in_class && !self.unicode;
        match self.cursor.eat_if(|&b| b.is_ascii_alphabetic() || lenient && (b.is_ascii_digit() || b == b'_')) {
            Some(letter) => Ok(u32::from(letter % 32)),
            None if self.unicode => Err(SyntaxError::InvalidUnicodeEscape),
            None => {
                // The backslash stands for itself, and the `c` is read again.
                self.cursor = at_letter_c;
                Ok(b'\\'.into())
            }
        }
    }

    fn legacy_octal(&mut self, first: u32) -> u32 {
        let further_digits = if first < 4 { 2 } else { 1 };
        (0..further_digits).map_while(|_| self.cursor.digit(8)).fold(first, |value, digit| value * 8 + digit)
    }

    /// Reads a name and its closing `>`.
    pub(super) fn group_name(&mut self) -> Parsed<Box<[u16]>> {
        let mut name = Vec::new();
        while name.is_empty() || !self.cursor.eat(">") {
            let code = if self.cursor.eat(r"\u") {
                unicode_escape(&mut self.cursor, true).ok_or(SyntaxError::InvalidUnicodeEscape)?
            } else {
                self.cursor.next_char(true).ok_or(SyntaxError::InvalidGroupName)?
            };
            let is_allowed = char::from_u32(code).is_some_and(|c| match c {
                '$' | '_' => true,
                _ if name.is_empty() => unicode_id_start::is_id_start(c),
                _ => matches!(c, '\u{200C}' | '\u{200D}') || unicode_id_start::is_id_continue(c),
            });
            if !is_allowed {
                return Err(SyntaxError::InvalidGroupName);
            }
            name.extend(utf16::encode(code));
        }
        Ok(name.into())
    }
}

/// Reads what follows `\u`, or nothing if it is malformed.
fn unicode_escape(cursor: &mut Cursor<'_>, unicode: bool) -> Option<u32> {
    if unicode && cursor.eat("{") {
        let code = cursor.number(16).filter(|&code| code <= MAX_CODE_POINT.into())?;
        return cursor.eat("}").then_some(code as u32);
    }
    let first = cursor.hex_digits(4)?;
    let pair = cursor
        .attempt(|cursor| if unicode && cursor.eat(r"\u") { utf16::join(first, cursor.hex_digits(4)?) } else { None });
    pair.or(Some(first))
}
