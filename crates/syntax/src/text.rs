//! String values, and conversions to and from WTF-8: UTF-8 that may also encode lone surrogates.

use std::fmt::{self, Write};
use std::rc::Rc;

/// An immutable string value. It is Latin-1 whenever every unit fits, so equal strings compare equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Text {
    Latin1(Rc<[u8]>),
    Utf16(Rc<[u16]>),
}

impl Text {
    pub fn from_utf16(units: &[u16]) -> Text {
        if units.iter().all(|&unit| unit <= 0xFF) {
            Text::Latin1(units.iter().map(|&unit| unit as u8).collect())
        } else {
            Text::Utf16(units.into())
        }
    }

    pub(crate) fn from_wtf8(bytes: &[u8]) -> Text {
        if bytes.is_ascii() { Text::Latin1(bytes.into()) } else { Text::from_utf16(&to_utf16(bytes)) }
    }

    /// The length in UTF-16 units.
    pub fn len(&self) -> usize {
        match self {
            Text::Latin1(bytes) => bytes.len(),
            Text::Utf16(units) => units.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn units(&self) -> impl Iterator<Item = u16> + '_ {
        let (narrow, wide): (&[u8], &[u16]) = match self {
            Text::Latin1(bytes) => (bytes, &[]),
            Text::Utf16(units) => (&[], units),
        };
        narrow.iter().map(|&byte| u16::from(byte)).chain(wide.iter().copied())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text::from_wtf8(text.as_bytes())
    }
}

/// Lone surrogates print as U+FFFD.
impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::decode_utf16(self.units())
            .try_for_each(|decoded| formatter.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.to_string())
    }
}

/// The code point that starts `bytes`, and its encoded length. `bytes` must not be empty.
#[inline]
pub(crate) fn decode(bytes: &[u8]) -> (u32, usize) {
    let (lead, length) = match bytes[0] {
        lead @ 0..0xC0 => return (u32::from(lead), 1),
        lead @ 0xC0..0xE0 => (lead & 0x1F, 2),
        lead @ 0xE0..0xF0 => (lead & 0x0F, 3),
        lead => (lead & 0x07, 4),
    };
    let length = length.min(bytes.len());
    (bytes[1..length].iter().fold(u32::from(lead), |code, &byte| code << 6 | u32::from(byte & 0x3F)), length)
}

/// Appends a code point. A trail surrogate joins a preceding lead, so that every string has one encoding.
pub(crate) fn push_code_point(bytes: &mut Vec<u8>, mut code: u32) {
    if let (0xDC00..=0xDFFF, [.., 0xED, 0xA0..=0xAF, _]) = (code, bytes.as_slice()) {
        let lead_start = bytes.len() - 3;
        code = 0x10000 + ((decode(&bytes[lead_start..]).0 - 0xD800) << 10) + (code - 0xDC00);
        bytes.truncate(lead_start);
    }
    match char::from_u32(code) {
        Some(ascii) if code < 0x80 => bytes.push(ascii as u8),
        Some(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => bytes.extend([0xED, 0x80 | (code >> 6 & 0x3F) as u8, 0x80 | (code & 0x3F) as u8]),
    }
}

pub(crate) fn to_wtf8(units: impl Iterator<Item = u16>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(units.size_hint().0);
    units.for_each(|unit| push_code_point(&mut bytes, u32::from(unit)));
    bytes
}

pub(crate) fn to_utf16(mut bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    while !bytes.is_empty() {
        let (code, length) = decode(bytes);
        match code.checked_sub(0x10000) {
            Some(astral) => units.extend([0xD800 | (astral >> 10) as u16, 0xDC00 | (astral & 0x3FF) as u16]),
            None => units.push(code as u16),
        }
        bytes = &bytes[length..];
    }
    units
}
