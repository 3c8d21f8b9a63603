//! What a diagnostic code offers. The codes themselves are in `pages.rs`.

use std::fmt;

use super::Code;

macro_rules! codes {
    ($($(#[doc = $line:literal])+ $name:ident = $id:literal,)+) => {
        /// The stable name of a kind of diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $line])+ $name,)+
        }

        impl Code {
            /// Every code, in order.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// The code as it is printed, such as `E0101`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $id,)+
                }
            }

            pub(super) fn doc_comment(self) -> &'static str {
                match self {
                    $(Self::$name => concat!($($line, "\n"),+),)+
                }
            }
        }
    };
}

pub(super) use codes;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// No program is made.
    Error,
    /// The program is made, but may not be what was meant.
    Warning,
}

impl Code {
    /// The code with this name, in either case.
    pub fn parse(text: &str) -> Option<Self> {
        let is_named = |code: &Self| code.as_str().eq_ignore_ascii_case(text);
        Self::ALL.iter().copied().find(is_named)
    }

    /// Whether the code is that of an error or of a warning.
    pub fn severity(self) -> Severity {
        if self.as_str().starts_with('W') {
            Severity::Warning
        } else {
            Severity::Error
        }
    }

    /// What the code means, in one line.
    pub fn title(self) -> &'static str {
        self.doc_comment().lines().next().unwrap_or("").trim()
    }

    /// The page that `fmagc explain` prints, in Markdown.
    pub fn explain(self) -> String {
        let mut page = format!("## {self}: {}\n", self.title());
        for line in self.doc_comment().lines().skip(1) {
            page.extend([line.strip_prefix(' ').unwrap_or(line), "\n"]);
        }
        page
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}
