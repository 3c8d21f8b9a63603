//! From a program to text that assembles to the same bytes.

use std::fmt::{self, Write};

use super::is_word_character;
use crate::program::fewest_registers;
use crate::{Program, Signature};

/// The program as assembly.
pub fn disassemble(program: &Program) -> String {
    let mut text = disassemble_header(program);
    for step in program.code() {
        writeln!(text, "{step}").expect("a string takes any text");
    }
    text
}

/// The lines before the first instruction: `.def`, and whatever else it does not imply.
pub fn disassemble_header(program: &Program) -> String {
    Header(program).to_string()
}

struct Header<'a>(&'a Program);

impl fmt::Display for Header<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = self.0;
        let signature = program.signature();
        let (inputs, outputs) = (program.inputs(), program.outputs());
        let implied = Signature::scalars("", inputs, outputs);
        writeln!(f, ".def {}, {inputs}, {outputs}", Name(program.name()))?;
        if signature.parameters != implied.parameters {
            for parameter in &signature.parameters {
                write!(f, ".param {}, {}", Name(&parameter.name), parameter.width)?;
                match parameter.range {
                    Some((low, high)) => writeln!(f, ", {low:?}, {high:?}")?,
                    None => writeln!(f)?,
                }
            }
        }
        if signature.results != implied.results {
            for width in &signature.results {
                writeln!(f, ".result {width}")?;
            }
        }
        if program.registers() != fewest_registers(signature, program.code()) {
            writeln!(f, ".registers {}", program.registers())?;
        }
        Ok(())
    }
}

/// A name, in quotes unless it is one word. The builder accepts any string as a name.
struct Name<'a>(&'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() && self.0.chars().all(is_word_character) {
            return f.write_str(self.0);
        }
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                plain if plain == ' ' || plain.is_ascii_graphic() || plain.is_alphanumeric() => {
                    f.write_char(plain)?;
                }
                other => write!(f, "{}", other.escape_unicode())?,
            }
        }
        f.write_char('"')
    }
}
