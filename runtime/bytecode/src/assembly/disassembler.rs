//! From a program to text that assembles to the same bytes.

use std::fmt::{self, Write};

use super::is_word_character;
use crate::program::fewest_registers;
use crate::{Instruction, Interface, Leaf, Program, Signature};

/// The program as assembly.
pub fn disassemble(program: &Program) -> String {
    let mut text = disassemble_header(program);
    for index in 0..program.code().len() {
        writeln!(text, "{}", Step(program, index)).expect("a string takes any text");
    }
    text
}

/// The lines before the first instruction of a row: `.def`, whatever else it does not imply, and
/// the setup program.
pub fn disassemble_header(program: &Program) -> String {
    Header(program).to_string()
}

/// One instruction. A slot is shown as its setup result, such as `%s0`.
///
/// # Panics
/// If there is no such instruction.
pub fn disassemble_instruction(program: &Program, index: usize) -> String {
    Step(program, index).to_string()
}

struct Step<'a>(&'a Program, usize);

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(program, index) = *self;
        let Instruction { d, a, b, c, guard } = program.code()[index];
        write!(f, "{d} = fmag {a}")?;
        for (operand, slot) in [b, c, guard].into_iter().zip(program.slots_of(index)) {
            match slot {
                Some(result) => write!(f, ", %s{result}")?,
                None => write!(f, ", {operand}")?,
            }
        }
        Ok(())
    }
}

struct Header<'a>(&'a Program);

impl fmt::Display for Header<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = self.0;
        let interface = program.interface();
        let (inputs, outputs) = (program.inputs(), program.outputs());
        let implied = Interface::from(&Signature::scalars("", inputs, outputs));
        writeln!(f, ".def {}, {inputs}, {outputs}", Name(program.name()))?;
        if interface.inputs != implied.inputs {
            parameters(f, ".param", &interface.inputs)?;
        }
        parameters(f, ".uniform", &interface.uniforms)?;
        if interface.results != implied.results {
            for result in &interface.results {
                write!(f, ".result {}", result.width)?;
                if !result.name.is_empty() {
                    write!(f, ", {}", Name(&result.name))?;
                }
                notes(f, result)?;
            }
        }
        spare_registers(f, program)?;
        if let Some(setup) = program.setup() {
            writeln!(f, ".setup {}", setup.program().outputs())?;
            spare_registers(f, setup.program())?;
            for step in setup.program().code() {
                writeln!(f, "{step}")?;
            }
            writeln!(f, ".code")?;
        }
        Ok(())
    }
}

fn parameters(f: &mut fmt::Formatter<'_>, directive: &str, leaves: &[Leaf]) -> fmt::Result {
    for leaf in leaves {
        write!(f, "{directive} {}, {}", Name(&leaf.name), leaf.width)?;
        if let Some((low, high)) = leaf.range {
            write!(f, ", {low:?}, {high:?}")?;
        }
        notes(f, leaf)?;
    }
    Ok(())
}

/// Ends a leaf's line, and adds those that describe it.
fn notes(f: &mut fmt::Formatter<'_>, leaf: &Leaf) -> fmt::Result {
    for (index, value) in leaf.default.iter().flatten().enumerate() {
        let lead = if index == 0 { "\n.default" } else { "," };
        write!(f, "{lead} {value:?}")?;
    }
    if leaf.is_bool {
        f.write_str("\n.bool")?;
    }
    if !leaf.doc.is_empty() {
        write!(f, "\n.doc {}", Name(&leaf.doc))?;
    }
    writeln!(f)
}

fn spare_registers(f: &mut fmt::Formatter<'_>, program: &Program) -> fmt::Result {
    if program.registers() != fewest_registers(program.signature(), program.code()) {
        writeln!(f, ".registers {}", program.registers())?;
    }
    Ok(())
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
