//! Telling source, assembly and bytecode apart, and reading each within its limit.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use fmag_bytecode::{MAGIC, MAX_FILE_BYTES, text};
use fmag_lang::limits::MAX_SOURCE_BYTES;

use crate::input::{self, Input};

/// It holds the disassembly of the longest program.
const MAX_ASSEMBLY_BYTES: usize = 384 << 20;

/// How much of a file is looked at where its name does not tell its form.
const SNIFFED_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Source,
    Assembly,
    Bytecode,
}

impl Form {
    pub fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "sl" => Some(Self::Source),
            "fasm" => Some(Self::Assembly),
            "fmag" => Some(Self::Bytecode),
            _ => None,
        }
    }

    /// Only assembly can start with a `;`, a `.` or a `%`. Comments of other kinds say nothing,
    /// since people write them in assembly by habit.
    fn of_text(start: &[u8]) -> Self {
        // Keeping only ASCII text also drops the mark and the zeros of UTF-16.
        let is_text = |c: &char| c.is_ascii_graphic() || c.is_ascii_whitespace();
        let text: String = start
            .iter()
            .copied()
            .map(char::from)
            .filter(is_text)
            .collect();
        let mut rest = text.trim_start();
        while let Some(after) = after_comment(rest) {
            rest = after.trim_start();
        }
        match rest.starts_with([';', '.', '%']) {
            true => Self::Assembly,
            false => Self::Source,
        }
    }
}

fn after_comment(text: &str) -> Option<&str> {
    let (_, after) = match text.strip_prefix("/*") {
        Some(block) => block.split_once("*/")?,
        None if text.starts_with("//") || text.starts_with('#') => text.split_once(['\n', '\r'])?,
        None => return None,
    };
    Some(after)
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Source => "source",
            Self::Assembly => "assembly",
            Self::Bytecode => "bytecode",
        })
    }
}

/// Reads a program's file. Bytecode is known by its magic, and text by its name or else its start.
pub fn read(path: &Path) -> Result<(Form, Vec<u8>)> {
    let mut input = Input::open(path)?;
    let mut bytes = Vec::new();
    input.fill(&mut bytes, SNIFFED_BYTES)?;
    let form = match bytes.starts_with(&MAGIC) {
        true => Form::Bytecode,
        false => Form::of_name(path).unwrap_or_else(|| Form::of_text(&bytes)),
    };
    let limit = match form {
        Form::Source => MAX_SOURCE_BYTES,
        Form::Assembly => MAX_ASSEMBLY_BYTES,
        Form::Bytecode => MAX_FILE_BYTES,
    };
    input.finish(&mut bytes, limit, &format!("{form} size"))?;
    Ok((form, bytes))
}

/// The text of the file at `path`, whatever its encoding.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    text::decode(bytes).with_context(|| input::name(path).display().to_string())
}
