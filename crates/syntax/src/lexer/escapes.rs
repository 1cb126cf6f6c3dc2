//! Escape sequences in strings, templates and identifiers.

use std::borrow::Cow;

use crate::text;

pub(super) const INVALID_UNICODE: &str = "Invalid Unicode escape sequence";

/// Where a text stands, which decides whether it may hold `\1` or `\8`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    SloppyString,
    StrictString,
    Template,
}

pub(crate) struct InvalidEscape {
    /// The offset of the backslash in the text.
    pub index: u32,
    pub message: &'static str,
}

/// The value of hexadecimal digits, saturated.
fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |value, &byte| Some(value.saturating_mul(16) | char::from(byte).to_digit(16)?))
}

/// The code point and the length of what follows `\u`.
pub(super) fn unicode(bytes: &[u8]) -> Result<(u32, usize), &'static str> {
    let Some(inner) = bytes.strip_prefix(b"{") else {
        return Ok((bytes.get(..4).and_then(hexadecimal).ok_or(INVALID_UNICODE)?, 4));
    };
    let count = inner.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    match hexadecimal(&inner[..count]) {
        Some(0x11_0000..) => Err("Undefined Unicode code-point"),
        Some(code) if count > 0 && inner.get(count) == Some(&b'}') => Ok((code, count + 2)),
        _ => Err(INVALID_UNICODE),
    }
}

/// The code point, unless it is a line continuation, and the length of what follows a backslash.
fn escape(bytes: &[u8], quoting: Quoting) -> Result<(Option<u32>, usize), &'static str> {
    let (code, length) = match *bytes {
        [b'\r', b'\n', ..] => return Ok((None, 2)),
        [b'\r' | b'\n', ..] => return Ok((None, 1)),
        [0xE2, 0x80, 0xA8 | 0xA9, ..] => return Ok((None, 3)),
        [b'b', ..] => (0x08, 1),
        [b't', ..] => (0x09, 1),
        [b'n', ..] => (0x0A, 1),
        [b'v', ..] => (0x0B, 1),
        [b'f', ..] => (0x0C, 1),
        [b'r', ..] => (0x0D, 1),
        [b'x', ..] => (bytes.get(1..3).and_then(hexadecimal).ok_or("Invalid hexadecimal escape sequence")?, 3),
        [b'u', ..] => unicode(&bytes[1..]).map(|(code, length)| (code, length + 1))?,
        [b'0', ..] if !bytes.get(1).is_some_and(u8::is_ascii_digit) => (0, 1),
        [first @ b'0'..=b'7', ..] => match quoting {
            Quoting::StrictString => return Err("Octal escape sequences are not allowed in strict mode."),
            Quoting::Template => return Err("Octal escape sequences are not allowed in template strings"),
            Quoting::SloppyString => {
                let digits = bytes.iter().take(if first <= b'3' { 3 } else { 2 });
                digits
                    .map_while(|&byte| char::from(byte).to_digit(8))
                    .fold((0, 0), |(code, length), digit| (code * 8 + digit, length + 1))
            }
        },
        [b'8' | b'9', ..] if quoting == Quoting::StrictString => {
            return Err("\\8 and \\9 are not allowed in strict mode.");
        }
        [b'8' | b'9', ..] if quoting == Quoting::Template => {
            return Err("\\8 and \\9 are not allowed in template strings.");
        }
        _ => text::decode(bytes),
    };
    Ok((Some(code), length))
}

/// Replaces the contents of `value` with the WTF-8 value of the text between a literal's delimiters.
pub(crate) fn cook(raw: &[u8], quoting: Quoting, value: &mut Vec<u8>) -> Result<(), InvalidEscape> {
    value.clear();
    let mut index = 0;
    while let Some(&byte) = raw.get(index) {
        let (code, length) = match byte {
            b'\\' => escape(&raw[index + 1..], quoting)
                .map(|(code, length)| (code, length + 1))
                .map_err(|message| InvalidEscape { index: index as u32, message })?,
            b'\r' => (Some(0x0A), if raw.get(index + 1) == Some(&b'\n') { 2 } else { 1 }),
            _ => {
                let (code, length) = text::decode(&raw[index..]);
                (Some(code), length)
            }
        };
        if let Some(code) = code {
            text::push_code_point(value, code);
        }
        index += length;
    }
    Ok(())
}

/// The raw value of a template's text, in which CR and CR LF read as LF.
pub(crate) fn normalize_line_breaks(raw: &[u8]) -> Cow<'_, [u8]> {
    if !raw.contains(&b'\r') {
        return Cow::Borrowed(raw);
    }
    (0..raw.len())
        .filter(|&index| !raw[index..].starts_with(b"\r\n"))
        .map(|index| if raw[index] == b'\r' { b'\n' } else { raw[index] })
        .collect()
}
