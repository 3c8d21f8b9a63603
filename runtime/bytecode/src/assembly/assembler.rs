//! From text to a validated program.

use std::ops::Range;

use super::AssemblyError;
use super::line::Line;
use crate::program::fewest_registers;
use crate::{Instruction, MAX_INSTRUCTIONS, MAX_REGISTERS, Parameter, Program, Signature};

/// A file with more faults than this is probably not assembly at all.
const MAX_ERRORS: usize = 50;

const DEF_HINT: &str = "a program starts with `.def name, inputs, outputs`";

/// Assembles one program, or reports the first fault of each line.
pub fn assemble(text: &str) -> Result<Program, Vec<AssemblyError>> {
    let body = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let mut start = text.len() - body.len();
    let mut assembler = Assembler::default();
    let mut errors = Vec::new();
    for line in body.split(['\n', '\r']) {
        errors.extend(assembler.line(&mut Line::new(line, start)).err());
        start += line.len() + 1;
        if errors.len() == MAX_ERRORS || assembler.is_over_a_limit() {
            break;
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    assembler.finish().map_err(|error| vec![error])
}

struct Definition {
    name: String,
    inputs: usize,
    outputs: usize,
    span: Range<usize>,
}

#[derive(Default)]
struct Assembler {
    /// Whether a `.def` was seen, even a faulty one.
    has_def: bool,
    definition: Option<Definition>,
    parameters: Vec<Parameter>,
    results: Vec<u32>,
    registers: Option<(usize, Range<usize>)>,
    code: Vec<Instruction>,
    /// Whether any line before this one was more than a comment.
    has_started: bool,
}

impl Assembler {
    fn is_over_a_limit(&self) -> bool {
        self.code.len() > MAX_INSTRUCTIONS
            || self.parameters.len().max(self.results.len()) > MAX_REGISTERS
    }

    fn line(&mut self, line: &mut Line<'_>) -> Result<(), AssemblyError> {
        if line.is_finished() {
            return Ok(());
        }
        let start = line.position();
        let is_first = !std::mem::replace(&mut self.has_started, true);
        if is_first && line.peek_word() != ".def" {
            let error = line.expected("`.def`");
            return Err(match error.hint {
                Some(_) => error,
                None => error.with_hint(DEF_HINT),
            });
        }
        if line.peek_word().starts_with('.') {
            self.directive(line)?;
        } else {
            self.code.push(instruction(line)?);
        }
        if self.is_over_a_limit() {
            let message = format!(
                "this line is past the limit of {MAX_INSTRUCTIONS} instructions \
                 and {MAX_REGISTERS} registers"
            );
            return Err(AssemblyError::new(start..line.last.end, message));
        }
        line.finish()
    }

    fn directive(&mut self, line: &mut Line<'_>) -> Result<(), AssemblyError> {
        let known = |word| [".def", ".param", ".result", ".registers"].contains(word);
        let name = line.peek_word();
        line.word("`.def`, `.param`, `.result` or `.registers`", |_| {
            known(&name).then_some(())
        })?;
        match name {
            ".def" if std::mem::replace(&mut self.has_def, true) => {
                return Err(line.error("a second `.def`, but a file holds one program"));
            }
            ".def" => self.definition = Some(definition(line)?),
            ".param" => self.parameters.push(parameter(line)?),
            ".result" => self.results.push(width(line)?),
            _ if self.registers.is_some() => return Err(line.error("a second `.registers`")),
            _ => self.registers = Some((line.count("the register count")?, line.last.clone())),
        }
        Ok(())
    }

    fn finish(self) -> Result<Program, AssemblyError> {
        let Some(def) = self.definition else {
            return Err(AssemblyError::new(0..0, "there is no program here").with_hint(DEF_HINT));
        };
        let fail = |message| AssemblyError::new(def.span.clone(), message);
        let mut signature = Signature::scalars(def.name, def.inputs, def.outputs);
        if !self.parameters.is_empty() {
            signature.parameters = self.parameters;
        }
        if !self.results.is_empty() {
            signature.results = self.results;
        }
        for (what, directive, declared, sum) in [
            ("inputs", ".param", def.inputs, signature.inputs()),
            ("outputs", ".result", def.outputs, signature.outputs()),
        ] {
            if declared != sum {
                return Err(fail(format!(
                    "`.def` declares {declared} {what}, but the `{directive}` widths add up to {sum}"
                )));
            }
        }
        let needed = fewest_registers(&signature, &self.code);
        let registers = match self.registers {
            Some((count, span)) if count < needed => {
                let message = format!("the program needs {needed} registers, but has {count}");
                return Err(AssemblyError::new(span, message)
                    .with_hint("without `.registers`, it gets as many as it needs"));
            }
            Some((count, _)) => count,
            None => needed,
        };
        Program::new(signature, registers, self.code).map_err(|error| fail(error.to_string()))
    }
}

fn definition(line: &mut Line<'_>) -> Result<Definition, AssemblyError> {
    let start = line.last.start;
    let count = |line: &mut Line<'_>, what| line.punctuation(',', what)?.count(what);
    Ok(Definition {
        name: line.name()?,
        inputs: count(line, "the number of inputs")?,
        outputs: count(line, "the number of outputs")?,
        span: start..line.last.end,
    })
}

fn width(line: &mut Line<'_>) -> Result<u32, AssemblyError> {
    line.word("a width from 1 to 4", |word| {
        word.parse().ok().filter(|width| (1..=4).contains(width))
    })
}

fn parameter(line: &mut Line<'_>) -> Result<Parameter, AssemblyError> {
    let parameter = Parameter::new(line.name()?, width(line.punctuation(',', "a width")?)?);
    if line.is_finished() {
        return Ok(parameter);
    }
    let mut bound = |what| line.punctuation(',', what)?.literal(what);
    let (low, high) = (bound("the least value")?, bound("the greatest value")?);
    if low > high {
        return Err(line.error(format!("the range ends below its start of {low:?}")));
    }
    Ok(parameter.with_range(low, high))
}

fn instruction(line: &mut Line<'_>) -> Result<Instruction, AssemblyError> {
    let d = line.register("a destination register such as `%r0`")?;
    line.punctuation('=', "`fmag`")?
        .word("`fmag`, the only instruction", |word| {
            (word == "fmag").then_some(())
        })?;
    Ok(Instruction {
        d,
        a: line.register("a register as the first factor")?,
        b: line.punctuation(',', "the second factor")?.operand()?,
        c: line.punctuation(',', "the addend")?.operand()?,
        guard: line.punctuation(',', "the guard")?.operand()?,
    })
}
