//! The kinds of table file.

use std::path::Path;

/// How a table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Format {
    /// Text with commas; on input also semicolons, tabs, bars or spaces
    Csv,
    /// Text with tabs
    Tsv,
    /// A NumPy array
    Npy,
    /// Raw little-endian f32, row after row
    F32,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" | "txt" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "npy" => Some(Self::Npy),
            "f32" => Some(Self::F32),
            _ => None,
        }
    }
}
