//! Changing a source file in place, in the encoding that it has.

use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::WINDOWS_1252;
use fmag_bytecode::text::Encoding;

use crate::failure::unless_fine;
use crate::form::{self, Form};
use crate::input;
use crate::output::{self, Contents, Output};

/// Replaces the text of the file at `path` by what `change` makes of it, or filters standard
/// input. With `is_dry`, it only names a file that would change, and then fails.
pub fn rewrite(
    path: &Path,
    is_dry: bool,
    change: impl FnOnce(&str) -> Result<String>,
) -> Result<()> {
    let name = input::name(path).display();
    let (form, bytes) = form::read(path)?;
    ensure!(form == Form::Source, "{name}: only source can be rewritten");
    let changed = as_saved(&bytes, &form::decode(path, &bytes)?, change);
    if input::is_standard(path) && !is_dry {
        // An editor may replace its buffer with whatever comes out, even after a failure.
        output::print(changed.as_ref().unwrap_or(&bytes))?;
        return changed.map(drop);
    }
    let changed = changed?;
    if changed == bytes {
        return Ok(());
    }
    if is_dry {
        output::print(format!("{name}\n"))?;
        return unless_fine(false);
    }
    ensure!(
        path.is_file(),
        "{name}: only a regular file can be rewritten"
    );
    Output::create(path, Contents::Program(Form::Source), &[])?.save(&changed)
}

/// Changes the `text` of `bytes`, and stores it as they were stored.
fn as_saved(
    bytes: &[u8],
    text: &str,
    change: impl FnOnce(&str) -> Result<String>,
) -> Result<Vec<u8>> {
    let (encoding, mark) = Encoding::detect(bytes);
    let (mark, body) = bytes.split_at(mark);
    let utf16 =
        |text: String, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let body = match encoding {
        Encoding::Utf16Le => utf16(change(text)?, u16::to_le_bytes),
        Encoding::Utf16Be => utf16(change(text)?, u16::to_be_bytes),
        _ if body == text.as_bytes() => change(text)?.into_bytes(),
        // Each byte passes through as one character, so comments in any code page survive.
        _ => {
            let changed = change(&WINDOWS_1252.decode_without_bom_handling(body).0)?;
            WINDOWS_1252.encode(&changed).0.into()
        }
    };
    Ok([mark, &body].concat())
}
