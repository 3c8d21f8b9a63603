//! The parts of messages.

/// Some names in quotes, cut to a readable length.
pub(crate) fn list(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 12;
    let shown = names.iter().take(MOST).map(|name| quote(name.as_ref()));
    let more = (names.len() > MOST).then(|| "…".to_owned());
    shown.chain(more).collect::<Vec<_>>().join(", ")
}

/// Text from a file in quotes, cut short and safe for a terminal.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST);
    let shown: String = shown
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let more = text.chars().nth(LONGEST).map_or("", |_| "…");
    format!("`{shown}{more}`")
}
