//! Positions, counted the slow and obvious way.

use serde_json::{Value, json};

/// How many units of the named encoding a text has.
fn units(text: &str, encoding: &str) -> usize {
    match encoding {
        "utf-8" => text.len(),
        "utf-32" => text.chars().count(),
        _ => text.encode_utf16().count(),
    }
}

pub fn position(text: &str, offset: usize, encoding: &str) -> Value {
    let before = &text[..offset];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let line = before.matches('\n').count();
    json!({ "line": line, "character": units(&before[line_start..], encoding) })
}

pub fn offset(text: &str, position: &Value, encoding: &str) -> usize {
    let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    (start..=text.len())
        .filter(|&end| text.is_char_boundary(end))
        .find(|&end| units(&text[start..end], encoding) == column)
        .unwrap_or_else(|| panic!("there is no {position} in {text:?}"))
}
