//! Numbers, quoted strings and property keys.

use std::fmt::Write;

use tackjs_runtime::{PropertyKey, StrView, Unpacked, Value, Vm};

use super::layout::LINE_WIDTH;

const MAX_STRING_LEN: usize = 10_000;
/// A string this short is never split at its newlines.
const MAX_UNSPLIT_LEN: usize = 16;

pub(super) fn show(vm: &Vm, value: Value, indentation: usize) -> String {
    match value.unpack() {
        Unpacked::String(string) => show_string(string.view(vm), indentation),
        Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => "-0".into(),
        Unpacked::BigInt(bigint) => format!("{}n", bigint.value()),
        _ => vm.describe(value),
    }
}

/// Such as `3 more items`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn show_string(text: StrView<'_>, indentation: usize) -> String {
    let units: Vec<u16> = text.units().take(MAX_STRING_LEN).collect();
    let shown = if units.len() > MAX_UNSPLIT_LEN.max(LINE_WIDTH.saturating_sub(indentation + 4)) {
        let lines: Vec<String> = units.split_inclusive(|&unit| unit == u16::from(b'\n')).map(quote).collect();
        lines.join(&format!(" +\n{}", " ".repeat(indentation + 2)))
    } else {
        quote(&units)
    };
    match text.len() - units.len() {
        0 => shown,
        rest => format!("{shown}... {}", counted(rest as u64, "more character")),
    }
}

/// Uses the first kind of quote that needs no escaping.
fn quote(units: &[u16]) -> String {
    let has = |character: char| units.contains(&(character as u16));
    let has_substitution = units.windows(2).any(|pair| pair == [u16::from(b'$'), u16::from(b'{')]);
    let mark =
        ['\'', '"', '`'].into_iter().find(|&mark| !(has(mark) || mark == '`' && has_substitution)).unwrap_or('\'');
    let mut quoted = String::from(mark);
    for decoded in char::decode_utf16(units.iter().copied()) {
        _ = match decoded {
            Ok('\u{8}') => quoted.write_str("\\b"),
            Ok('\u{c}') => quoted.write_str("\\f"),
            Ok(special @ ('\t' | '\n' | '\r' | '\\')) => write!(quoted, "{}", special.escape_default()),
            Ok(character) if character == mark => write!(quoted, "\\{mark}"),
            Ok(character) if character.is_control() => write!(quoted, "\\x{:02X}", u32::from(character)),
            Ok(character) => quoted.write_char(character),
            Err(lone) => write!(quoted, "\\u{:04x}", lone.unpaired_surrogate()),
        };
    }
    quoted.push(mark);
    quoted
}

pub(super) fn show_key(vm: &Vm, key: PropertyKey, is_enumerable: bool) -> String {
    if let Some(symbol) = key.as_symbol() {
        return symbol.describe(vm);
    }
    let string = key.to_string(vm);
    let text = string.to_rust_string(vm);
    let is_word = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    match text.as_str() {
        "__proto__" => "['__proto__']".into(),
        _ if !is_enumerable => format!("[{text}]"),
        _ if is_word => text,
        _ => quote(&string.view(vm).units().collect::<Vec<_>>()),
    }
}
