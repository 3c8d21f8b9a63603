//! Dependency files for make and ninja.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// The rule that `target` depends on `files`, of which all but the first are imports.
///
/// Each import also gets an empty rule, so that deleting it does not stop make.
pub fn rules(target: &Path, files: &[PathBuf]) -> Result<Vec<u8>> {
    let files = files
        .iter()
        .map(|file| escape(file))
        .collect::<Result<Vec<_>>>()?;
    let mut text = [&escape(target)?[..], b": ", &files.join(&b' '), b"\n"].concat();
    for import in files.iter().skip(1) {
        text.extend([&import[..], b":\n"].concat());
    }
    Ok(text)
}

/// What in a path make or ninja would misread, where they share no way to escape it.
fn obstacle(path: &str) -> Option<String> {
    let is_special = |c: &char| c.is_ascii_control() || "%*;<=>[^`|".contains(*c);
    if let Some(special) = path.chars().find(is_special) {
        return Some(format!("its {special:?}"));
    }
    // A backslash would merge with the one that escapes the next character.
    if let Some(pair) = ["\\ ", "\\#", "\\:"]
        .iter()
        .find(|&pair| path.contains(pair))
    {
        return Some(format!("its `{pair}`"));
    }
    if path.trim_start_matches("./").starts_with('~') {
        return Some("the '~' at its start".to_owned());
    }
    let last = path.chars().next_back().filter(|&c| " &):\\".contains(c))?;
    Some(format!("the {last:?} at its end"))
}

fn escape(path: &Path) -> Result<Vec<u8>> {
    if let Some(obstacle) = obstacle(&path.to_string_lossy()) {
        bail!("a depfile cannot name {path:?}: make or ninja would misread {obstacle}; rename it");
    }
    let mut escaped = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b' ' | b'#' => escaped.push(b'\\'),
            // On Windows a colon follows a drive letter, and both tools know that.
            b':' if !cfg!(windows) => escaped.push(b'\\'),
            b'$' => escaped.push(b'$'),
            _ => {}
        }
        escaped.push(byte);
    }
    Ok(escaped)
}
