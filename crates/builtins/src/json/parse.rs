//! The JSON parser.
//!
//! The members of the open arrays and objects wait on one stack, so each is made at its final size. Most objects
//! have the keys of an earlier one: while that prediction holds, a key costs one comparison and no lookup.

use std::ops::Range;

use tackjs_runtime::{
    Array, Gc, JsResult, JsString, Object, PropertyKey, Shape, StrView, StringBuilder, Thrown, Value, ValueList, Vm,
};

use super::revive::Sources;
use super::scan::Unit;
use super::shapes::{Context, Predictions, irregular_object, shape_with_keys};
use super::syntax_error;

/// Up to this many digits make an integer that a double holds exactly.
const MAX_EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; MAX_EXACT_DIGITS] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

/// Parses a whole text, and notes in `sources` where each value came from.
pub(super) fn parse(vm: &Vm, text: JsString, sources: Option<&mut Sources>) -> JsResult<Value> {
    match text.view(vm) {
        StrView::Latin1(bytes) => Parser::new(vm, bytes, sources).document(),
        StrView::Utf16(units) => Parser::new(vm, units, sources).document(),
    }
}

struct Parser<'a, U> {
    vm: &'a Vm,
    text: &'a [U],
    position: usize,
    values: ValueList,
    /// The keys of the open objects whose prediction has failed.
    keys: ValueList,
    predictions: Predictions,
    /// The contents of the last string that had an escape.
    unescaped: StringBuilder,
    sources: Option<&'a mut Sources>,
}

impl<'a, U: Unit> Parser<'a, U> {
    fn new(vm: &'a Vm, text: &'a [U], sources: Option<&'a mut Sources>) -> Self {
        let (values, keys, predictions) = (ValueList::new(), ValueList::new(), Predictions::of_realm(vm));
        Parser { vm, text, position: 0, values, keys, predictions, unescaped: StringBuilder::new(), sources }
    }

    fn document(&mut self) -> JsResult<Value> {
        let value = self.value(self.vm.names.empty)?;
        self.skip_space();
        if self.position < self.text.len() {
            return Err(self.error("Unexpected non-whitespace character after"));
        }
        Ok(value)
    }

    #[cold]
    fn error(&self, problem: &str) -> Thrown {
        syntax_error::at_position(self.vm, U::view(self.text), self.position, problem)
    }

    #[cold]
    fn unexpected(&self) -> Thrown {
        syntax_error::unexpected(self.vm, U::view(self.text), self.position)
    }

    /// The unit at a position, or zero past the end.
    #[inline(always)]
    fn byte_at(&self, position: usize) -> u8 {
        self.text.get(position).map_or(0, |unit| unit.byte())
    }

    #[inline(always)]
    fn peek(&self) -> u8 {
        self.byte_at(self.position)
    }

    #[inline(always)]
    fn skip(&mut self, byte: u8) -> bool {
        // Rust 1.95 drops a comparison that is both cast and branched on (rust-lang/rust#158206), so do not add it.
        if self.peek() != byte {
            return false;
        }
        self.position += 1;
        true
    }

    /// Moves to the next unit that is no white space, and gives it.
    #[inline(always)]
    fn skip_space(&mut self) -> u8 {
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\r' | b'\t' => self.position += 1,
                byte => return byte,
            }
        }
    }

    /// Takes the comma before another member, or the bracket after the last one.
    #[inline(always)]
    fn has_more(&mut self, close: u8, problem: &str) -> JsResult<bool> {
        let byte = self.skip_space();
        if byte != b',' && byte != close {
            return Err(self.error(problem));
        }
        self.position += 1;
        Ok(byte == b',')
    }

    /// Parses the value of a property with this key, or an element of that value.
    #[inline(always)]
    fn value(&mut self, key: PropertyKey) -> JsResult<Value> {
        let first = self.skip_space();
        let start = self.position;
        let value = match first {
            b'"' => self.string()?.into(),
            b'-' | b'0'..=b'9' => self.number()?,
            b'{' => self.object(key)?.into(),
            b'[' => self.array(key)?.into(),
            b't' => self.word(b"true", Value::TRUE)?,
            b'f' => self.word(b"false", Value::FALSE)?,
            b'n' => self.word(b"null", Value::NULL)?,
            _ => return Err(self.unexpected()),
        };
        if let Some(sources) = &mut self.sources {
            sources.push(self.vm, value, start..self.position);
        }
        Ok(value)
    }

    #[inline(always)]
    fn word(&mut self, spelling: &[u8], value: Value) -> JsResult<Value> {
        if spelling.iter().all(|&letter| self.skip(letter)) { Ok(value) } else { Err(self.unexpected()) }
    }

    fn array(&mut self, key: PropertyKey) -> JsResult<Array> {
        let (vm, base) = (self.vm, self.values.len());
        vm.check_stack()?;
        self.position += 1;
        self.skip_space();
        let mut has_more = !self.skip(b']');
        while has_more {
            vm.poll()?;
            let element = self.value(key)?;
            self.values.push(vm, element);
            has_more = self.has_more(b']', "Expected ',' or ']' after array element in")?;
        }
        let array = Array::new(vm, &self.values[base..]);
        self.values.truncate(base);
        if let Some(sources) = &mut self.sources {
            sources.assign(vm, array.object(), (0..array.length()).map(PropertyKey::index));
        }
        Ok(array)
    }

    fn object(&mut self, parent_key: PropertyKey) -> JsResult<Object> {
        let (vm, base, key_base) = (self.vm, self.values.len(), self.keys.len());
        vm.check_stack_and_poll()?;
        self.position += 1;
        if self.skip_space() != b'"' {
            return if self.skip(b'}') {
                Ok(Object::new(vm))
            } else {
                Err(self.error("Expected property name or '}' in"))
            };
        }
        let context = Context::new(parent_key, [1, 2, 3, 4].map(|offset| self.byte_at(self.position + offset)));
        let mut has_more = true;
        if let Some(shape) = self.predictions.get(context).filter(|_| self.sources.is_none()) {
            let mut count = 0;
            while has_more && let Some(key) = self.take_predicted_key(shape, count) {
                has_more = self.member_value(key)?;
                count += 1;
            }
            if !has_more && count == shape.slot_count() {
                let object = Object::with_shape(vm, shape, &self.values[base..]);
                self.values.truncate(base);
                return Ok(object);
            }
            for property in (0..count).filter_map(|index| shape.property_at(index)) {
                self.keys.push(vm, property.key.to_stored());
            }
        }
        let mut has_escapes = false;
        while has_more {
            vm.poll()?;
            let key = self.key(&mut has_escapes)?;
            self.keys.push(vm, key.to_stored());
            has_more = self.member_value(key)?;
        }
        self.finish_unpredicted(base, key_base, (!has_escapes).then_some(context))
    }

    /// Makes an object from the tops of the stacks, and predicts its shape in `context` from now on.
    #[inline(never)]
    fn finish_unpredicted(&mut self, base: usize, key_base: usize, context: Option<Context>) -> JsResult<Object> {
        let (vm, keys, values) = (self.vm, &self.keys[key_base..], &self.values[base..]);
        let object = match shape_with_keys(vm, keys) {
            Some(shape) => {
                context.inspect(|&context| self.predictions.set(vm, context, shape));
                Object::with_shape(vm, shape, values)
            }
            None => irregular_object(vm, keys, values)?,
        };
        if let Some(sources) = &mut self.sources {
            sources.assign(vm, object, keys.iter().map(|&key| PropertyKey::from_stored(key)));
        }
        self.keys.truncate(key_base);
        self.values.truncate(base);
        Ok(object)
    }

    /// Takes the next key if it is the one that the shape has at `index`.
    #[inline(always)]
    fn take_predicted_key(&mut self, shape: Gc<Shape>, index: u32) -> Option<PropertyKey> {
        let key = shape.property_at(index)?.key;
        let name = key.as_atom()?.view(self.vm);
        let (start, end) = (self.position + 1, self.position + 1 + name.len());
        let is_next = self.byte_at(end) == b'"' && self.peek() == b'"' && U::view(&self.text[start..end]) == name;
        is_next.then(|| {
            self.position = end + 1;
            key
        })
    }

    fn key(&mut self, has_escapes: &mut bool) -> JsResult<PropertyKey> {
        if self.peek() != b'"' {
            return Err(self.error("Expected double-quoted property name in"));
        }
        let plain = self.scan_string()?;
        *has_escapes |= plain.is_none();
        Ok(PropertyKey::from_view(self.vm, plain.unwrap_or_else(|| self.unescaped.view())))
    }

    /// Parses from a key to the next one, and says whether there is a next one.
    #[inline(always)]
    fn member_value(&mut self, key: PropertyKey) -> JsResult<bool> {
        if self.skip_space() != b':' {
            return Err(self.error("Expected ':' after property name in"));
        }
        self.position += 1;
        let value = self.value(key)?;
        self.values.push(self.vm, value);
        let has_more = self.has_more(b'}', "Expected ',' or '}' after property value in")?;
        if has_more {
            self.skip_space();
        }
        Ok(has_more)
    }

    fn string(&mut self) -> JsResult<JsString> {
        let plain = self.scan_string()?;
        Ok(JsString::from_view(self.vm, plain.unwrap_or_else(|| self.unescaped.view())))
    }

    /// Takes a string and gives its contents, unless it has escapes: then they are in `unescaped`.
    #[inline(always)]
    fn scan_string(&mut self) -> JsResult<Option<StrView<'a>>> {
        self.position += 1;
        let run = self.plain_run();
        if self.skip(b'"') { Ok(Some(run)) } else { self.unescape_after(run).map(|()| None) }
    }

    #[inline(always)]
    fn plain_run(&mut self) -> StrView<'a> {
        let rest = &self.text[self.position..];
        let len = U::plain_len(rest);
        self.position += len;
        U::view(&rest[..len])
    }

    #[inline(never)]
    fn unescape_after(&mut self, first_run: StrView<'_>) -> JsResult<()> {
        self.unescaped.truncate(0);
        self.unescaped.push_view(first_run);
        while self.skip(b'\\') {
            let unit = self.escape()?;
            let run = self.plain_run();
            self.unescaped.push_unit(unit);
            self.unescaped.push_view(run);
        }
        if self.skip(b'"') {
            Ok(())
        } else if self.position == self.text.len() {
            Err(self.error("Unterminated string in"))
        } else {
            Err(self.error("Bad control character in string literal in"))
        }
    }

    fn escape(&mut self) -> JsResult<u16> {
        let unit = match self.peek() {
            byte @ (b'"' | b'\\' | b'/') => byte.into(),
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'f' => 12,
            b'r' => 13,
            b'u' => (0..4).try_fold(0, |unit, _| {
                self.position += 1;
                let digit = char::from(self.peek()).to_digit(16).ok_or_else(|| self.error("Bad Unicode escape in"))?;
                Ok(unit << 4 | digit as u16)
            })?,
            _ if self.position == self.text.len() => return Err(self.unexpected()),
            _ => return Err(self.error("Bad escaped character in")),
        };
        self.position += 1;
        Ok(unit)
    }

    /// Appends one or more digits to `integer`, which wraps, and gives their count.
    #[inline(always)]
    fn digits(&mut self, integer: &mut u64, problem: &str) -> JsResult<usize> {
        let start = self.position;
        while let digit @ b'0'..=b'9' = self.peek() {
            *integer = integer.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.position += 1;
        }
        if self.position == start { Err(self.error(problem)) } else { Ok(self.position - start) }
    }

    fn number(&mut self) -> JsResult<Value> {
        let (start, is_negative) = (self.position, self.skip(b'-'));
        if self.peek() == b'0' && self.byte_at(self.position + 1).is_ascii_digit() {
            self.position += 1;
            return Err(self.unexpected());
        }
        let mut integer = 0;
        let whole = self.digits(&mut integer, "No number after minus sign in")?;
        let places = if self.skip(b'.') { self.digits(&mut integer, "Unterminated fractional number in")? } else { 0 };
        if self.skip(b'e') || self.skip(b'E') {
            _ = self.skip(b'+') || self.skip(b'-');
            self.digits(&mut integer, "Exponent part is missing a number in")?;
        } else if places == 0 && whole < 10 && !is_negative {
            return Ok(Value::int32(integer as i32));
        } else if whole + places <= MAX_EXACT_DIGITS {
            // Both operands are exact, so the quotient is correctly rounded.
            let magnitude = integer as f64 / POWERS_OF_TEN[places];
            return Ok(Value::number(if is_negative { -magnitude } else { magnitude }));
        }
        Ok(self.long_number(start..self.position).into())
    }

    fn long_number(&self, range: Range<usize>) -> f64 {
        match U::view(&self.text[range]) {
            StrView::Latin1(bytes) => fast_float2::parse(bytes),
            wide => fast_float2::parse(wide.units().map(Unit::byte).collect::<smallvec::SmallVec<[u8; 32]>>()),
        }
        .unwrap_or(f64::NAN)
    }
}
