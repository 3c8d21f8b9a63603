//! Programs as text.
//!
//! ```text
//! .def shade, 3, 1          ; name, inputs, outputs
//! .param uv, 2, 0.0, 1.0    ; optional: name, width, and perhaps a range
//! .param time, 1
//! .default 0.5              ; optional, as are `.bool` and `.doc`: describes the line above
//! .uniform gain, 1          ; optional: as `.param`
//! .result 1, light          ; optional: width, and perhaps a name
//! .registers 8              ; optional: more than the code names
//! .setup 1                  ; optional: the results of the setup program, and then its code
//! %r0 = fmag %r0, %r0, -0.0, 1.0
//! .code
//! %r0 = fmag %r0, %s0, %r1, 1.0
//! ```

mod assembler;
mod declarations;
mod disassembler;
mod line;

use std::ops::Range;

pub use assembler::assemble;
pub use disassembler::{disassemble, disassemble_header, disassemble_instruction};

/// A fault in assembly text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct AssemblyError {
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub hint: Option<String>,
}

impl AssemblyError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            hint: None,
        }
    }

    fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }
}

/// Whether a character can be part of a number, a register, a directive or a name without quotes.
fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '%' | '+' | '-')
}
