//! Puts an object's entries on one line, on a line each, or in columns.

use unicode_width::UnicodeWidthStr;

pub(super) const LINE_WIDTH: usize = 80;
/// An object with this many levels of objects in it never goes on one line.
const MAX_INLINE_LEVELS: usize = 3;
/// A list with more entries is put in columns, if they are short.
const MAX_UNGROUPED: usize = 6;
const MAX_COLUMNS: usize = 12;
/// The width of ", ".
const GAP: usize = 2;

/// What stands between two commas.
pub(super) struct Entry {
    pub(super) text: String,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Numbers line up on the right.
    Number,
    Other,
    /// The note on how many entries were left out.
    Remainder,
}

impl From<String> for Entry {
    fn from(text: String) -> Entry {
        Entry { text, role: Role::Other }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) indentation: usize,
    pub(super) levels_below: usize,
    pub(super) is_list: bool,
}

pub(super) fn enclose(heading: &str, entries: Vec<Entry>, style: Style) -> String {
    let (open, close) = if style.is_list { ('[', ']') } else { ('{', '}') };
    let opening = if heading.is_empty() { open.to_string() } else { format!("{} {open}", heading.trim_end()) };
    let rows = if style.is_list { in_columns(&entries, style.indentation) } else { None };
    let is_grouped = rows.is_some();
    let lines = rows.unwrap_or_else(|| entries.into_iter().map(|entry| entry.text).collect());

    let texts = || lines.iter().chain([&opening]);
    let length: usize = texts().map(|text| text.encode_utf16().count()).sum();
    let fits = style.indentation + length + GAP * lines.len() + 10 <= LINE_WIDTH;
    if fits && !is_grouped && style.levels_below < MAX_INLINE_LEVELS && !texts().any(|text| text.contains('\n')) {
        return format!("{opening} {} {close}", lines.join(", "));
    }
    let margin = " ".repeat(style.indentation);
    format!("{opening}\n{margin}  {}\n{margin}{close}", lines.join(&format!(",\n{margin}  ")))
}

/// The rows of a table, if the entries are many, short and alike enough for one.
fn in_columns(entries: &[Entry], indentation: usize) -> Option<Vec<String>> {
    let (cells, remainder) = match entries.split_last().filter(|_| entries.len() > MAX_UNGROUPED)? {
        (last, cells) if last.role == Role::Remainder => (cells, Some(last.text.clone())),
        _ => (entries, None),
    };
    let widths: Vec<usize> = cells.iter().map(|cell| cell.text.width()).collect();
    let columns = column_count(&widths, entries.len(), indentation)?;
    let column_width = |column: usize| widths.iter().skip(column).step_by(columns).copied().max().unwrap_or(0);
    let are_numbers = cells.iter().all(|cell| cell.role == Role::Number);

    let rows = cells.chunks(columns).map(|row| {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(column_width(column) - cell.text.width());
            let text = cell.text.as_str();
            line.extend(match (are_numbers, column + 1 == row.len()) {
                (true, false) => [&padding, text, ", "],
                (true, true) => [&padding, text, ""],
                (false, false) => [text, ", ", &padding],
                (false, true) => [text, "", ""],
            });
        }
        line
    });
    Some(rows.chain(remainder).collect())
}

/// Aims for a table that looks square, where a character is 2.5 times as high as it is wide.
fn column_count(widths: &[usize], entry_count: usize, indentation: usize) -> Option<usize> {
    let widest = widths.iter().max()? + GAP;
    let total = widths.iter().sum::<usize>() + GAP * widths.len();
    let are_alike = total > 5 * widest || widest <= 8;
    if 3 * widest + indentation >= LINE_WIDTH || !are_alike {
        return None;
    }
    let spread = (widest as f64 - total as f64 / entry_count as f64).sqrt();
    let typical = (widest as f64 - 3.0 - spread).max(1.0);
    let square = ((2.5 * typical * widths.len() as f64).sqrt() / typical).round() as usize;
    Some(square.min((LINE_WIDTH - indentation) / widest).min(MAX_COLUMNS)).filter(|&columns| columns > 1)
}
