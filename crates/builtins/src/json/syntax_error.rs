//! The messages for text that is not JSON.

use tackjs_runtime::{StrView, Thrown, Vm};

/// How many characters are quoted on each side of an unexpected one.
const CONTEXT: usize = 10;

/// An error that says what is wrong, and where.
#[cold]
pub(super) fn at_position(vm: &Vm, text: StrView<'_>, position: usize, problem: &str) -> Thrown {
    let (mut line, mut line_start) = (1, 0);
    for (index, unit) in text.units().enumerate().take(position) {
        if unit == 0x0a || (unit == 0x0d && text.get(index + 1) != Some(0x0a)) {
            (line, line_start) = (line + 1, index + 1);
        }
    }
    let column = position - line_start + 1;
    vm.syntax_error(format!("{problem} JSON at position {position} (line {line} column {column})"))
}

/// An error for whatever is at `position`.
#[cold]
pub(super) fn unexpected(vm: &Vm, text: StrView<'_>, position: usize) -> Thrown {
    match text.get(position) {
        None => return vm.syntax_error("Unexpected end of JSON input"),
        Some(0x2d | 0x30..=0x39) => return at_position(vm, text, position, "Unexpected number in"),
        Some(0x22) => return at_position(vm, text, position, "Unexpected string in"),
        Some(_) => {}
    }
    if ["undefined", "NaN", "Infinity", "[object Object]"].into_iter().any(|common| text == common) {
        return vm.syntax_error(format!("\"{text}\" is not valid JSON"));
    }
    let is_long = text.len() > 2 * CONTEXT;
    let (before, start) = if is_long && position >= CONTEXT { ("...", position - CONTEXT) } else { ("", 0) };
    let (after, end) =
        if is_long && position + CONTEXT < text.len() { ("...", position + CONTEXT) } else { ("", text.len()) };
    let (token, context) = (text.slice(position..position + 1), text.slice(start..end));
    vm.syntax_error(format!("Unexpected token '{token}', {before}\"{context}\"{after} is not valid JSON"))
}
