//! Dependency files for make and ninja.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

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

fn escape(path: &Path) -> Result<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    ensure!(
        !bytes.iter().any(u8::is_ascii_control),
        "a depfile cannot name {path:?}, because of its control character"
    );
    let mut escaped = Vec::new();
    for &byte in bytes {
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
