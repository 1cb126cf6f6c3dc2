//! `RegExp.escape`.

use tackjs_runtime::{Arguments, JsResult, StrView, StringBuilder, Value, Vm};

/// These mean themselves after a backslash.
const SYNTAX_CHARACTERS: &str = "^$\\.*+?()[]{}|/";
/// These are special in some places, but a backslash before them is an error with the `u` flag.
const OTHER_PUNCTUATORS: &str = ",-=<>#&!%:;@~'`\"";

/// <https://tc39.es/ecma262/#sec-regexp.escape>
pub(super) fn escape(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = args.get(0).as_string().ok_or_else(|| vm.type_error("Input argument must be a string"))?;
    let mut out = StringBuilder::with_capacity(string.len());
    for decoded in char::decode_utf16(string.view(vm).units()) {
        vm.poll()?;
        match decoded {
            Ok('\t') => out.push_str("\\t"),
            Ok('\n') => out.push_str("\\n"),
            Ok('\x0b') => out.push_str("\\v"),
            Ok('\x0c') => out.push_str("\\f"),
            Ok('\r') => out.push_str("\\r"),
            Ok(c) if SYNTAX_CHARACTERS.contains(c) => out.push_view(StrView::Latin1(&[b'\\', c as u8])),
            // A leading letter or digit could extend an escape that comes before the result.
            Ok(c) if out.is_empty() && c.is_ascii_alphanumeric() => push_hex(&mut out, c as u16),
            Ok(c) if OTHER_PUNCTUATORS.contains(c) || is_white_space(c) => push_hex(&mut out, c as u16),
            Ok(c) => out.push_code_point(c.into()),
            Err(lone) => push_hex(&mut out, lone.unpaired_surrogate()),
        }
    }
    Ok(out.finish(vm)?.into())
}

fn is_white_space(character: char) -> bool {
    StrView::Utf16(character.encode_utf16(&mut [0; 2])).trim_start().is_empty()
}

fn push_hex(out: &mut StringBuilder, unit: u16) {
    out.push_str(&if unit < 256 { format!("\\x{unit:02x}") } else { format!("\\u{unit:04x}") });
}
