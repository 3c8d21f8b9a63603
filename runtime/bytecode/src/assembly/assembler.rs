//! From text to a validated program.

use std::ops::Range;

use super::AssemblyError;
use super::declarations::Declarations;
use super::line::Line;
use crate::leaf::components;
use crate::program::fewest_registers;
use crate::{
    Instruction, Interface, MAX_INSTRUCTIONS, MAX_REGISTERS, Operand, Program, Setup, Signature,
    Slot, Word,
};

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

type Spanned<T> = (T, Range<usize>);

struct Definition {
    name: String,
    inputs: usize,
    outputs: usize,
    span: Range<usize>,
}

/// The per-row code, or the setup program.
#[derive(Default)]
struct Body {
    registers: Option<Spanned<usize>>,
    code: Vec<Instruction>,
}

#[derive(Default)]
struct Assembler {
    /// Whether a `.def` was seen, even a faulty one.
    has_def: bool,
    definition: Option<Definition>,
    declarations: Declarations,
    rows: Body,
    slots: Vec<Spanned<Slot>>,
    setup: Body,
    setup_results: Option<Spanned<usize>>,
    /// Whether this line lies between `.setup` and `.code`.
    is_in_setup: bool,
    /// Whether any line before this one was more than a comment.
    has_started: bool,
}

impl Assembler {
    fn is_over_a_limit(&self) -> bool {
        self.rows.code.len().max(self.setup.code.len()) > MAX_INSTRUCTIONS
            || self.declarations.is_over_a_limit()
    }

    fn body(&mut self) -> &mut Body {
        match self.is_in_setup {
            true => &mut self.setup,
            false => &mut self.rows,
        }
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
            let instruction = self.instruction(line)?;
            self.body().code.push(instruction);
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
        let mut known = [".def", ".registers", ".setup", ".code"]
            .into_iter()
            .chain(Declarations::DIRECTIVES);
        let what = "a directive such as `.param`, `.uniform` or `.result`";
        match line.word(what, |word| known.find(|&name| name == word))? {
            ".def" if std::mem::replace(&mut self.has_def, true) => {
                return Err(line.error("a second `.def`, but a file holds one program"));
            }
            ".def" => self.definition = Some(definition(line)?),
            ".registers" if self.body().registers.is_some() => {
                return Err(line.error("a second `.registers`"));
            }
            ".registers" => {
                self.body().registers = Some((line.count("the register count")?, line.last.clone()))
            }
            ".setup" if self.setup_results.is_some() => return Err(line.error("a second `.setup`")),
            ".setup" => {
                self.is_in_setup = true;
                self.setup_results =
                    Some((line.count("the number of results")?, line.last.clone()));
            }
            ".code" => self.is_in_setup = false,
            other => self.declarations.read(other, line)?,
        }
        Ok(())
    }

    fn instruction(&mut self, line: &mut Line<'_>) -> Result<Instruction, AssemblyError> {
        let d = line.register("a destination register such as `%r0`")?;
        line.punctuation('=', "`fmag`")?
            .word("`fmag`, the only instruction", |word| {
                (word == "fmag").then_some(())
            })?;
        Ok(Instruction {
            d,
            a: line.register("a register as the first factor")?,
            b: self.operand(line.punctuation(',', "the second factor")?, Word::B)?,
            c: self.operand(line.punctuation(',', "the addend")?, Word::C)?,
            guard: self.operand(line.punctuation(',', "the guard")?, Word::Guard)?,
        })
    }

    fn operand(&mut self, line: &mut Line<'_>, word: Word) -> Result<Operand, AssemblyError> {
        let Some(result) = line.slot() else {
            return line.operand();
        };
        if self.is_in_setup {
            let error = line.error("the setup program cannot read its own results");
            return Err(error.with_hint("`.code` starts the per-row instructions"));
        }
        let slot = Slot::new(self.rows.code.len(), word, result);
        self.slots.push((slot, line.last.clone()));
        // The starting value takes its place.
        Ok(Operand::Literal(0.0))
    }

    fn finish(self) -> Result<Program, AssemblyError> {
        let Some(def) = self.definition else {
            return Err(AssemblyError::new(0..0, "there is no program here").with_hint(DEF_HINT));
        };
        let fail = |message| AssemblyError::new(def.span.clone(), message);
        let mut interface = Interface::from(&Signature::scalars(def.name, def.inputs, def.outputs));
        let [inputs, uniforms, results] = self.declarations.leaves;
        interface.uniforms = uniforms;
        for (what, directive, declared, written, leaves) in [
            (
                "inputs",
                ".param",
                def.inputs,
                inputs,
                &mut interface.inputs,
            ),
            (
                "outputs",
                ".result",
                def.outputs,
                results,
                &mut interface.results,
            ),
        ] {
            match components(&written) {
                0 => {}
                sum if sum == declared => *leaves = written,
                sum => {
                    return Err(fail(format!(
                        "`.def` declares {declared} {what}, but the `{directive}` widths add up to {sum}"
                    )));
                }
            }
        }
        let uniforms = components(&interface.uniforms);
        // Without a setup program, the results are the uniforms as they come.
        let results = match self.setup_results {
            Some((_, span)) if uniforms == 0 => {
                return Err(AssemblyError::new(
                    span,
                    "there is a `.setup`, but no `.uniform`",
                ));
            }
            Some((results, _)) => results,
            None => uniforms,
        };
        if let Some((_, span)) = self.slots.iter().find(|(slot, _)| slot.result >= results) {
            let message = format!("the setup program has only {results} results");
            return Err(AssemblyError::new(span.clone(), message)
                .with_hint("`.setup N` gives it the results `%s0` and up"));
        }
        let slots = self.slots.into_iter().map(|(slot, _)| slot).collect();
        let signature = Signature::scalars("", uniforms, results);
        let setup = Setup::new(self.setup.finish(signature, &def.span)?, slots);
        self.rows
            .finish(interface.signature(), &def.span)?
            .with_interface(interface, (uniforms > 0).then_some(setup))
            .map_err(|error| fail(error.to_string()))
    }
}

impl Body {
    fn finish(self, signature: Signature, def: &Range<usize>) -> Result<Program, AssemblyError> {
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
        Program::new(signature, registers, self.code)
            .map_err(|error| AssemblyError::new(def.clone(), error.to_string()))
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
