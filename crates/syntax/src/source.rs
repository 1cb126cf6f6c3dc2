//! Source text, positions in it, and the names interned from it.

use std::cell::{OnceCell, RefCell};
use std::fmt;

use crate::names::{Interner, Name};
use crate::text::{self, Text};

/// A half-open range of byte offsets in a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A position for people: both numbers start at 1, and the column counts UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

/// A script, module or `eval` string. The code compiled from it shares it through an `Rc`.
pub struct Source {
    file_name: String,
    /// WTF-8, because a string given to `eval` may hold lone surrogates.
    bytes: Box<[u8]>,
    lines: OnceCell<LineTable>,
    pub(crate) names: RefCell<Interner>,
}

impl Source {
    pub fn new(file_name: impl Into<String>, text: String) -> Source {
        Source::from_wtf8(file_name.into(), text.into_bytes())
    }

    pub fn from_utf16(file_name: impl Into<String>, units: &[u16]) -> Source {
        Source::from_wtf8(file_name.into(), text::to_wtf8(units.iter().copied()))
    }

    fn from_wtf8(file_name: String, bytes: Vec<u8>) -> Source {
        Source { file_name, bytes: bytes.into(), lines: OnceCell::new(), names: RefCell::new(Interner::new()) }
    }

    /// How many bytes `units` take in a source, for turning a UTF-16 index into an offset.
    pub fn encoded_len(units: &[u16]) -> u32 {
        char::decode_utf16(units.iter().copied()).map(|decoded| decoded.map_or(3, char::len_utf8) as u32).sum()
    }

    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The whole text, as WTF-8.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn text(&self, span: Span) -> Text {
        Text::from_wtf8(self.bytes.get(span.start as usize..span.end as usize).unwrap_or_default())
    }

    /// Where a byte offset lies. The first call scans the whole source.
    pub fn location(&self, offset: u32) -> Location {
        let table = self.lines();
        let offset = offset.min(self.bytes.len() as u32);
        let line = table.starts.partition_point(|&start| start <= offset);
        let line_start = table.units_before(&self.bytes, table.starts[line - 1]);
        Location { line: line as u32, column: table.units_before(&self.bytes, offset) - line_start + 1 }
    }

    /// The text of a line, counted from 1, without its terminator. It is empty if there is no such line.
    pub fn line_text(&self, line: u32) -> String {
        let starts = &self.lines().starts;
        let Some(&start) = starts.get((line as usize).wrapping_sub(1)) else { return String::new() };
        let end = starts.get(line as usize).copied().unwrap_or(self.bytes.len() as u32);
        self.text(Span { start, end }).to_string().trim_end_matches(['\n', '\r', '\u{2028}', '\u{2029}']).to_owned()
    }

    pub fn intern(&self, text: &str) -> Name {
        self.names.borrow_mut().intern(text.as_bytes())
    }

    /// Interns a string value, such as the [`name_text`](Source::name_text) of a name from another source.
    pub fn intern_text(&self, text: &Text) -> Name {
        self.names.borrow_mut().intern(&text::to_wtf8(text.units()))
    }

    /// The spelling of a name. Each call allocates.
    pub fn name_text(&self, name: Name) -> Text {
        Text::from_wtf8(self.names.borrow().text(name))
    }

    fn lines(&self) -> &LineTable {
        self.lines.get_or_init(|| LineTable::new(&self.bytes))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Source({:?}, {} bytes)", self.file_name, self.bytes.len())
    }
}

struct LineTable {
    starts: Vec<u32>,
    /// The UTF-16 length of the text before each chunk. It keeps columns cheap in a bundle that is one long line.
    chunk_units: Vec<u32>,
}

impl LineTable {
    const CHUNK: usize = 256;

    fn new(bytes: &[u8]) -> LineTable {
        let mut starts = vec![0];
        for index in memchr::memchr3_iter(b'\n', b'\r', 0xE2, bytes) {
            match bytes[index..] {
                [b'\r', b'\n', ..] => {}
                [b'\r' | b'\n', ..] => starts.push(index as u32 + 1),
                [0xE2, 0x80, 0xA8 | 0xA9, ..] => starts.push(index as u32 + 3),
                _ => {}
            }
        }
        let mut chunk_units = vec![0];
        let mut total = 0;
        for chunk in bytes.chunks(Self::CHUNK) {
            total += utf16_len(chunk);
            chunk_units.push(total);
        }
        LineTable { starts, chunk_units }
    }

    fn units_before(&self, bytes: &[u8], offset: u32) -> u32 {
        let chunk = offset as usize / Self::CHUNK;
        self.chunk_units[chunk] + utf16_len(&bytes[chunk * Self::CHUNK..offset as usize])
    }
}

fn utf16_len(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0)).sum()
}
