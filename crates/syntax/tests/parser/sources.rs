//! Lines, columns and text of sources.

use tackjs_syntax::{Location, Name, Source, Span, Text};

use crate::source;

#[test]
fn every_line_terminator_starts_a_line() {
    let source = source("a\r\nb\rc\u{2028}d€\n");
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|line| source.line_text(line)), ["", "a", "b", "c", "d€", "", ""]);
    assert_eq!(source.location(9), Location { line: 4, column: 1 });
}

#[test]
fn columns_count_utf16_units() {
    let text = format!("\n{}x", "é😀".repeat(200));
    assert_eq!(source(&text).location(text.len() as u32 - 1), Location { line: 2, column: 601 });
}

#[test]
fn lone_surrogates_survive() {
    let units = [0x61, 0xDC00, 0xD83D, 0xDE00, 0xD800];
    let source = Source::from_utf16("eval", &units);
    assert_eq!(source.bytes().len(), 11);
    assert_eq!(source.text(Span { start: 0, end: Source::encoded_len(&units) }), Text::from_utf16(&units));
}

#[test]
fn known_names_are_already_interned() {
    let source = source("");
    assert_eq!(source.intern("arguments"), Name::ARGUMENTS);
    assert_eq!(source.intern_text(&"*default*".into()), Name::DEFAULT_EXPORT);
    assert_eq!(source.name_text(source.intern("ü")), "ü".into());
}
