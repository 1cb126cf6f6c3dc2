//! Reads dates: the ISO format, and the looser spellings that V8 accepts, such as `March 9, 2024 3:05 pm EST`.

use smallvec::SmallVec;
use tackjs_runtime::{StrView, Vm};

use super::calendar::{MONTH_NAMES, MS_PER_MINUTE, clip, join};
use super::zone::LocalZone;

/// Digits after this many significant ones are ignored.
const MAX_DIGITS: u32 = 9;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// `thousandths` is what the digits mean after a decimal point.
    Number {
        value: i64,
        digits: usize,
        thousandths: i64,
    },
    /// The first letters in lower case, padded with spaces.
    Word {
        start: [u8; 3],
        is_longer: bool,
    },
    Symbol(u8),
    Space,
    /// A remark in parentheses.
    Remark,
    End,
}

const LETTER_T: Token = Token::Word { start: *b"t  ", is_longer: false };
const LETTER_Z: Token = Token::Word { start: *b"z  ", is_longer: false };

struct Scanner<'a> {
    rest: StrView<'a>,
    next: Token,
}

impl<'a> Scanner<'a> {
    fn new(text: StrView<'a>) -> Scanner<'a> {
        let mut scanner = Scanner { rest: text, next: Token::End };
        scanner.advance();
        scanner
    }

    fn take_units(&mut self, count: usize) -> StrView<'a> {
        let taken = self.rest.slice(0..count);
        self.rest = self.rest.slice(count..self.rest.len());
        taken
    }

    fn take_while(&mut self, mut belongs: impl FnMut(u16) -> bool) -> StrView<'a> {
        self.take_units(self.rest.units().take_while(|&unit| belongs(unit)).count())
    }

    fn scan(&mut self) -> Token {
        let is_space = |unit: u16| StrView::Utf16(&[unit]).trim_start().is_empty();
        match self.rest.get(0) {
            None | Some(0) => Token::End,
            Some(0x30..=0x39) => {
                let text = self.take_while(|unit| (0x30..=0x39).contains(&unit));
                let digits = text.units().map(|unit| i64::from(unit - 0x30));
                let append = |number, digit| number * 10 + digit;
                Token::Number {
                    value: digits.clone().skip_while(|&digit| digit == 0).take(MAX_DIGITS as usize).fold(0, append),
                    digits: text.len(),
                    thousandths: digits.chain([0, 0]).take(3).fold(0, append),
                }
            }
            Some(unit) if is_space(unit) => {
                self.rest = self.rest.trim_start();
                Token::Space
            }
            Some(0x41..) => {
                let word = self.take_while(|unit| unit >= 0x41 && !is_space(unit));
                let letter = |index| word.get(index).map_or(b' ', |unit| (unit.min(0xff) as u8).to_ascii_lowercase());
                Token::Word { start: [0, 1, 2].map(letter), is_longer: word.len() > 3 }
            }
            Some(0x28) => {
                let mut depth = 0;
                self.take_while(|unit| {
                    depth += i32::from(unit == 0x28) - i32::from(unit == 0x29);
                    depth > 0
                });
                self.take_units(self.rest.len().min(1));
                Token::Remark
            }
            Some(_) => Token::Symbol(self.take_units(1).at(0) as u8),
        }
    }

    fn advance(&mut self) -> Token {
        let following = self.scan();
        std::mem::replace(&mut self.next, following)
    }

    fn skip(&mut self, token: Token) -> bool {
        self.next == token && self.advance() == token
    }

    fn skip_symbol(&mut self, symbol: u8) -> bool {
        self.skip(Token::Symbol(symbol))
    }

    fn sign(&mut self) -> Option<i64> {
        if self.skip_symbol(b'-') { Some(-1) } else { self.skip_symbol(b'+').then_some(1) }
    }

    /// Takes a number of exactly `width` digits in `low..=high`.
    fn field(&mut self, width: usize, low: i64, high: i64) -> Option<i64> {
        let Token::Number { value, digits, .. } = self.next else { return None };
        (digits == width && (low..=high).contains(&value)).then(|| {
            self.advance();
            value
        })
    }

    fn thousandths(&mut self) -> Option<i64> {
        let Token::Number { thousandths, .. } = self.advance() else { return None };
        Some(thousandths)
    }
}

/// A distance from UTC. The minutes are None between a colon and the number after it.
#[derive(Clone, Copy, PartialEq)]
struct Offset {
    sign: i64,
    hours: i64,
    minutes: Option<i64>,
}

impl Offset {
    const UTC: Offset = Offset { sign: 1, hours: 0, minutes: Some(0) };

    fn named(word: &[u8; 3]) -> Option<Offset> {
        let hours_behind = match word {
            b"z  " | b"ut " | b"utc" | b"gmt" => return Some(Offset::UTC),
            b"edt" => 4,
            b"est" | b"cdt" => 5,
            b"cst" | b"mdt" => 6,
            b"mst" | b"pdt" => 7,
            b"pst" => 8,
            _ => return None,
        };
        Some(Offset { sign: -1, hours: hours_behind, minutes: Some(0) })
    }
}

/// What has been read so far.
#[derive(Default)]
struct Reading {
    /// Up to three numbers, whose order is decided at the end.
    date: SmallVec<[i64; 3]>,
    named_month: Option<i64>,
    /// Hour, minute, second and millisecond.
    clock: SmallVec<[i64; 4]>,
    is_afternoon: Option<bool>,
    offset: Option<Offset>,
    is_iso: bool,
}

impl Reading {
    /// Reads as much of an ISO date as there is, and says whether it was whole.
    fn read_iso_date(&mut self, scanner: &mut Scanner<'_>) -> Option<bool> {
        let year = match scanner.sign() {
            Some(sign) => match scanner.field(6, 0, 999_999) {
                Some(0) if sign < 0 => return None,
                year => year.map(|year| sign * year),
            },
            None => scanner.field(4, 0, 9999),
        };
        let Some(year) = year else { return Some(false) };
        self.date.push(year);
        for high in [12, 31] {
            if scanner.skip_symbol(b'-') {
                let Some(field) = scanner.field(2, 1, high) else { return Some(false) };
                self.date.push(field);
            }
        }
        Some(true)
    }

    fn read_iso_clock(&mut self, scanner: &mut Scanner<'_>) -> Option<()> {
        self.clock.push(scanner.field(2, 0, 24)?);
        scanner.skip_symbol(b':').then_some(())?;
        self.clock.push(scanner.field(2, 0, 59)?);
        if scanner.skip_symbol(b':') {
            self.clock.push(scanner.field(2, 0, 59)?);
            if scanner.skip_symbol(b'.') {
                self.clock.push(scanner.thousandths()?);
            }
        }
        if scanner.skip(LETTER_Z) {
            self.offset = Some(Offset::UTC);
        } else if let Some(sign) = scanner.sign() {
            let (hours, minutes) = match scanner.field(4, 0, 2359) {
                Some(both) => (both / 100, both % 100),
                None => (scanner.field(2, 0, 23).filter(|_| scanner.skip_symbol(b':'))?, scanner.field(2, 0, 59)?),
            };
            self.offset = Some(Offset { sign, hours, minutes: Some((minutes < 60).then_some(minutes)?) });
        }
        (scanner.next == Token::End).then_some(())
    }

    /// Reads words and numbers in any order. Unknown words may only come before the first number.
    fn read_loosely(&mut self, scanner: &mut Scanner<'_>) -> Option<()> {
        let mut has_number = !self.date.is_empty();
        loop {
            match scanner.advance() {
                Token::End => return Some(()),
                Token::Number { value, .. } => {
                    has_number = true;
                    self.place_number(scanner, value)?;
                }
                Token::Word { start, is_longer } => {
                    let month = MONTH_NAMES.iter().position(|name| name.as_bytes().eq_ignore_ascii_case(&start));
                    if let Some(month) = month {
                        self.named_month = Some(month as i64 + 1);
                        scanner.skip_symbol(b'-');
                    } else if matches!(&start, b"am " | b"pm ") && !self.clock.is_empty() {
                        self.is_afternoon = Some(start[0] == b'p');
                    } else if has_number {
                        self.offset = Some(Offset::named(&start).filter(|_| !is_longer)?);
                    } else if matches!(scanner.next, Token::Number { .. }) {
                        return None;
                    }
                }
                Token::Symbol(sign @ (b'+' | b'-')) if self.offset == Some(Offset::UTC) || !self.clock.is_empty() => {
                    self.read_loose_offset(scanner, if sign == b'-' { -1 } else { 1 })?;
                }
                Token::Symbol(b'+' | b'-' | b')') if has_number => return None,
                Token::Symbol(_) | Token::Space | Token::Remark => {}
            }
        }
    }

    /// Decides from what surrounds a number whether it belongs to the clock, the offset or the date.
    fn place_number(&mut self, scanner: &mut Scanner<'_>, number: i64) -> Option<()> {
        let continues_clock = matches!((self.clock.len(), number), (1 | 2, 0..60) | (3, 0..1000));
        if scanner.skip_symbol(b':') {
            self.clock.push(number);
            if scanner.skip_symbol(b':') {
                (self.clock.len() == 1).then(|| self.clock.push(0))?;
            } else {
                scanner.skip_symbol(b'.');
            }
        } else if scanner.skip_symbol(b'.') && continues_clock {
            self.clock.extend([number, scanner.thousandths()?]);
            self.clock.resize(4, 0);
        } else if let Some(offset) = self.offset.as_mut().filter(|offset| offset.minutes.is_none() && number < 60) {
            offset.minutes = Some(number);
        } else if continues_clock {
            self.clock.push(number);
            self.clock.resize(4, 0);
            matches!(scanner.next, Token::End | Token::Space | LETTER_Z | Token::Symbol(b'+' | b'-')).then_some(())?;
        } else {
            self.date.push(number);
            scanner.skip_symbol(b'-');
        }
        (self.date.len() <= 3 && self.clock.len() <= 4).then_some(())
    }

    fn read_loose_offset(&mut self, scanner: &mut Scanner<'_>, sign: i64) -> Option<()> {
        let Token::Number { value, digits, .. } = scanner.advance() else { return None };
        let (hours, minutes) = match digits {
            _ if scanner.next == Token::Symbol(b':') => (value, None),
            1 | 2 => (value, Some(0)),
            3 | 4 => (value / 100, Some(value % 100)),
            _ => return None,
        };
        self.offset = Some(Offset { sign, hours, minutes });
        Some(())
    }

    fn year_month_day(&self) -> Option<[i64; 3]> {
        let first = *self.date.first()?;
        let [second, third] = [1, 2].map(|index| self.date.get(index).copied().unwrap_or(1));
        let starts_with_year = self.is_iso || !(1..=31).contains(&first);
        let (year, month, day) = match (self.named_month, starts_with_year) {
            (None, true) => (first, second, third),
            (None, false) => (third, first, second),
            (Some(month), true) => (first, month, second),
            (Some(month), false) => (second, month, first),
        };
        let century = match year {
            0..50 if !self.is_iso => 2000,
            50..100 if !self.is_iso => 1900,
            _ => 0,
        };
        ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some([century + year, month - 1, day])
    }

    fn time_of_day(&self) -> Option<[i64; 4]> {
        let mut clock = [0, 1, 2, 3].map(|index| self.clock.get(index).copied().unwrap_or(0));
        if let Some(is_afternoon) = self.is_afternoon {
            clock[0] = (clock[0] <= 12).then(|| clock[0] % 12 + if is_afternoon { 12 } else { 0 })?;
        }
        matches!(clock, [0..24, 0..60, 0..60, 0..1000] | [24, 0, 0, 0]).then_some(clock)
    }
}

/// The time value that a text names, if it names one.
pub(super) fn parse(vm: &Vm, text: StrView<'_>) -> Option<i64> {
    let (mut scanner, mut reading) = (Scanner::new(text), Reading::default());
    reading.is_iso = reading.read_iso_date(&mut scanner)? && matches!(scanner.next, Token::End | LETTER_T);
    if !reading.is_iso {
        reading.read_loosely(&mut scanner)?;
    } else if scanner.skip(LETTER_T) {
        reading.read_iso_clock(&mut scanner)?;
    } else {
        reading.offset = Some(Offset::UTC);
    }
    let ([year, month, day], [hour, minute, second, millisecond]) = (reading.year_month_day()?, reading.time_of_day()?);
    let time = join([year, month, day, hour, minute, second, millisecond].map(|field| field as f64));
    match reading.offset {
        Some(Offset { sign, hours, minutes }) => {
            clip(time - (sign * (hours * 60 + minutes.unwrap_or(0)) * MS_PER_MINUTE) as f64)
        }
        None => LocalZone::of(vm).instant_of(time),
    }
}
