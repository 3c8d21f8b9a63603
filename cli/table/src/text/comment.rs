//! Telling `#` comments from cells that start with `#`.

/// What may stand before a colon in a comment that is a header. After `sorted by:` there is none.
const LABELS: [&str; 5] = ["cols", "columns", "fields", "header", "names"];

/// The text of a comment line, after its marks.
pub(super) fn text(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let text = line.strip_prefix('#')?.trim_start_matches('#');
    let (word, rest) = line.split_at(line.find([',', ';', '|', '\t', ' ']).unwrap_or(line.len()));
    let is_cell =
        is_error_value(word) || is_overflow(word) && rest.starts_with([',', ';', '|', '\t']);
    (!is_cell).then_some(text)
}

/// Whether a line starts with `#` or `##` as a word of its own, so that it cannot be a row.
pub(super) fn is_certain(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("#" | "##"))
}

/// `####` is what a spreadsheet shows for a number that is too wide for its column.
pub(super) fn is_overflow(cell: &str) -> bool {
    cell.len() > 2 && cell.bytes().all(|byte| byte == b'#')
}

/// `#N/A`, `#DIV/0!`, `#NAME?` and their translations.
fn is_error_value(word: &str) -> bool {
    let name = word.trim_start_matches('#');
    let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    is_capitals && (name.ends_with(['!', '?']) || name.contains('/') || matches!(name, "NA" | "NV"))
}

/// `columns: x, y` becomes `x, y`.
pub(super) fn without_label(comment: &str) -> &str {
    match comment.split_once(':') {
        Some((label, rest)) if LABELS.contains(&label.trim().to_lowercase().as_str()) => rest,
        _ => comment,
    }
}
