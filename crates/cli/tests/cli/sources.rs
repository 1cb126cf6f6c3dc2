//! Files as editors and other systems save them.

use crate::{Folder, Run, tack};

const GREETING: &str = "console.log('h\u{e9} \u{1f600}')";

fn run(bytes: impl AsRef<[u8]>) -> Run {
    Folder::new().with("a.js", bytes).tack(&["a.js"])
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn utf8_and_utf16_are_read() {
    let marked = format!("\u{feff}{GREETING}");
    for bytes in [GREETING.into(), utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into()] {
        run(bytes).prints("h\u{e9} \u{1f600}\n");
    }
}

#[test]
fn a_shebang_is_skipped_after_a_byte_order_mark_too() {
    run("#!/usr/bin/env tack\nconsole.log(1)").prints("1\n");
    run("\u{feff}#!/usr/bin/env tack\r\nconsole.log(1)").prints("1\n");
}

#[test]
fn crlf_is_one_line_break() {
    run("console.log(`a\r\nb`.length)\r\n").prints("3\n");
    run("1;\r\n2;\r\nmissing;\r\n").fails(1, "a.js:3:1\nmissing;\n^\n");
}

#[test]
fn other_bytes_are_refused_with_the_cause() {
    run(b"1;\n'caf\xe9'").fails(2, "cannot read a.js: line 2 is not valid UTF-8");
    run(b"\xff\xfe1\0\x00\xd8").fails(2, "cannot read a.js: line 1 is not valid UTF-16LE");
    run(utf16("console.log(1)", u16::to_le_bytes)).fails(2, "cannot read a.js: it looks like UTF-16");
}

#[test]
fn an_empty_file_is_a_program() {
    run("").prints("");
}

#[test]
fn a_missing_file_or_a_folder_is_named() {
    tack(&["missing.js"]).fails(2, "tack: cannot read missing.js: ");
    tack(&["."]).fails(2, "tack: cannot read .: ");
}
