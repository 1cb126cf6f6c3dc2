//! Bracketed classes, in the classic syntax and in that of the `v` flag.

use super::{MAX_NESTING, Parsed, Parser};
use crate::SyntaxError;
use crate::ast::{Class, SetOperator};

/// With the `v` flag these need a backslash inside a class.
const SET_SYNTAX: &[u8] = b"()[]{}/-|";
/// With the `v` flag two of these in a row are kept for future operators.
const RESERVED_WHEN_DOUBLED: &[u8] = b"&!#$%*+,.:;<=>?@^`~";
/// With the `v` flag these may follow a backslash inside a class.
const ESCAPABLE_PUNCTUATORS: &[u8] = b"&-!#%,:;<=>@`~";

/// Only a single character can be the end of a range.
enum Operand {
    Char(u32),
    Set(Class),
}

impl Operand {
    fn into_class(self) -> Class {
        match self {
            Operand::Char(code) => Class::Range(code, code),
            Operand::Set(class) => class,
        }
    }
}

fn range(low: &Operand, high: &Operand) -> Parsed<Class> {
    match (low, high) {
        (&Operand::Char(low), &Operand::Char(high)) if low <= high => Ok(Class::Range(low, high)),
        (Operand::Char(_), Operand::Char(_)) => Err(SyntaxError::RangeOutOfOrder),
        _ => Err(SyntaxError::InvalidClassRange),
    }
}

impl Parser<'_> {
    /// Reads a class after its `[`.
    pub(super) fn class(&mut self, depth: usize) -> Parsed<Class> {
        if depth > MAX_NESTING {
            return Err(SyntaxError::TooDeeplyNested);
        }
        let negated = self.cursor.eat("^");
        let contents = if self.unicode_sets { self.set_expression(depth)? } else { self.classic_contents()? };
        match negated {
            true if contents.may_contain_strings() => Err(SyntaxError::NegatedClassWithStrings),
            true => Ok(Class::Negated(Box::new(contents))),
            false => Ok(contents),
        }
    }

    fn classic_contents(&mut self) -> Parsed<Class> {
        let mut members = Vec::new();
        while !self.cursor.eat("]") {
            let low = self.classic_operand()?;
            if self.cursor.looking_at("-]") || !self.cursor.eat("-") {
                members.push(low.into_class());
                continue;
            }
            let high = self.classic_operand()?;
            match range(&low, &high) {
                // Annex B takes the dash in `[\w-x]` literally.
                Err(SyntaxError::InvalidClassRange) if !self.unicode => {
                    members.extend([low, Operand::Char(b'-'.into()), high].map(Operand::into_class));
                }
                range => members.push(range?),
            }
        }
        Ok(Class::Operation(SetOperator::Union, members))
    }

    fn classic_operand(&mut self) -> Parsed<Operand> {
        if !self.cursor.eat("\\") {
            return self.cursor.next_char(self.unicode).map(Operand::Char).ok_or(SyntaxError::UnterminatedClass);
        }
        match self.class_escape()? {
            Some(class) => Ok(Operand::Set(class)),
            None => self.character_escape(true).map(Operand::Char),
        }
    }

    fn set_expression(&mut self, depth: usize) -> Parsed<Class> {
        let mut operator = SetOperator::Union;
        let mut operands = Vec::new();
        let mut has_range = false;
        while !self.cursor.eat("]") {
            if self.cursor.at_end() {
                return Err(SyntaxError::UnterminatedClass);
            }
            if !operands.is_empty() {
                let next = self.set_operator()?;
                if operands.len() == 1 && !has_range {
                    operator = next;
                } else if next != operator {
                    return Err(SyntaxError::InvalidSetOperation);
                }
            }
            let low = self.set_operand(depth)?;
            if operator == SetOperator::Union && !self.cursor.looking_at("--") && self.cursor.eat("-") {
                has_range = true;
                operands.push(range(&low, &self.set_operand(depth)?)?);
            } else {
                operands.push(low.into_class());
            }
        }
        Ok(Class::Operation(operator, operands))
    }

    /// Reads what stands between two operands. A union is written as nothing at all.
    fn set_operator(&mut self) -> Parsed<SetOperator> {
        if self.cursor.looking_at("&&&") {
            Err(SyntaxError::InvalidCharacterInClass)
        } else if self.cursor.eat("&&") {
            Ok(SetOperator::Intersection)
        } else if self.cursor.eat("--") {
            Ok(SetOperator::Difference)
        } else {
            Ok(SetOperator::Union)
        }
    }

    fn set_operand(&mut self, depth: usize) -> Parsed<Operand> {
        if self.cursor.eat("[") {
            return self.class(depth + 1).map(Operand::Set);
        }
        if self.cursor.eat(r"\q{") {
            return self.strings().map(Operand::Set);
        }
        let start = self.cursor;
        if self.cursor.eat("\\")
            && let Some(class) = self.class_escape()?
        {
            return Ok(Operand::Set(class));
        }
        self.cursor = start;
        self.set_character().map(Operand::Char)
    }

    fn strings(&mut self) -> Parsed<Class> {
        let mut strings = Vec::new();
        let mut string = Vec::new();
        loop {
            let Some(separator) = self.cursor.eat_one_of(b"|}") else {
                string.push(self.set_character()?);
                continue;
            };
            strings.push(std::mem::take(&mut string));
            if separator == b'}' {
                return Ok(Class::Strings(strings));
            }
        }
    }

    fn set_character(&mut self) -> Parsed<u32> {
        if self.cursor.eat("\\") {
            return match self.cursor.eat_one_of(ESCAPABLE_PUNCTUATORS) {
                Some(punctuator) => Ok(punctuator.into()),
                None => self.character_escape(true),
            };
        }
        let code = self.cursor.next_char(true).ok_or(SyntaxError::UnterminatedClass)?;
        match u8::try_from(code) {
            Ok(byte) if SET_SYNTAX.contains(&byte) => Err(SyntaxError::InvalidCharacterInClass),
            Ok(byte) if RESERVED_WHEN_DOUBLED.contains(&byte) && self.cursor.peek_ascii() == Some(byte) => {
                Err(SyntaxError::InvalidSetOperation)
            }
            _ => Ok(code),
        }
    }
}
