//! How a failure is shown, and the exit status that it gives.

use std::fmt::Write;

use tackjs::{Error, ErrorKind, Location};
use unicode_width::UnicodeWidthStr;

use crate::output;

/// How many characters of a long source line are shown on each side of the caret.
const WINDOW: usize = 60;

/// The exit status of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Failure = 1,
    Usage = 2,
    OutOfMemory = 3,
}

/// Shows an error on standard error.
pub fn report(error: &Error) -> Status {
    if error.kind() == ErrorKind::Exception {
        let excerpt = error.location().map(excerpt).unwrap_or_default();
        let text = format!("{excerpt}{}\n{}", error.summary(), error.stack());
        output::print_error(&text.trim_end().split('\n').map(escape_controls).collect::<Vec<_>>().join("\n"));
    } else {
        output::print_error(&format!("tack: {}", escape_controls(error.message())));
    }
    match error.kind() {
        ErrorKind::Host => Status::Usage,
        ErrorKind::OutOfMemory => Status::OutOfMemory,
        _ => Status::Failure,
    }
}

/// The place, the source line around it, and a caret.
fn excerpt(location: &Location) -> String {
    let line: Vec<char> = location.source_line.chars().collect();
    let mut units = 0;
    let is_before_caret = |character: &&char| {
        units += character.len_utf16();
        units < location.column as usize
    };
    let caret = line.iter().take_while(is_before_caret).count();
    let start = caret.saturating_sub(WINDOW).min(line.len().saturating_sub(2 * WINDOW));
    let end = line.len().min(start + 2 * WINDOW);

    let text = |characters: &[char]| escape_controls(&String::from_iter(characters));
    let before = format!("{}{}", if start > 0 { "..." } else { "" }, text(&line[start..caret]));
    let after = format!("{}{}", text(&line[caret..end]), if end < line.len() { "..." } else { "" });
    let indent: Vec<String> = before.split('\t').map(|part| " ".repeat(part.width())).collect();
    format!("{location}\n{before}{after}\n{}^\n", indent.join("\t"))
}

/// Keeps a script's text from steering the terminal, or from breaking a line.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' {
            _ = write!(escaped, "{}", character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}
