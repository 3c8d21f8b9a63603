//! Counts and lists in messages.

pub use fmag_bytecode::text::counted as count;

/// The values with commas between them.
pub(crate) fn list(values: impl IntoIterator<Item = impl ToString>) -> String {
    let texts: Vec<_> = values.into_iter().map(|it| it.to_string()).collect();
    texts.join(", ")
}

/// "a, b and c", with `word` before the last.
pub(crate) fn joined(values: impl IntoIterator<Item = impl ToString>, word: &str) -> String {
    let texts: Vec<_> = values.into_iter().map(|it| it.to_string()).collect();
    match texts.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {word} {last}", others.join(", ")),
        _ => texts.concat(),
    }
}
