//! Assembly with the source lines and the live registers in its comments.

use fmag_bytecode::{disassemble_header, disassemble_instruction};

use super::Cost;
use crate::Span;
use crate::parse::Node;
use crate::wording::count;

/// Where the comment of an instruction starts.
const COMMENT_COLUMN: usize = 38;

/// The most characters that are quoted of a source line.
const QUOTED_CHARACTERS: usize = 80;

/// The most inlined functions that are named for one instruction.
const NAMED_CALLS: usize = 3;

/// An annotated disassembly.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The assembly. Unless it was cut short, it assembles to the program.
    pub text: String,
    /// For each row of the text, the part of the function's source that it came from.
    pub origins: Vec<Option<Span>>,
}

impl Listing {
    fn push(&mut self, row: &str, origin: Option<Span>) {
        self.text.extend([row, "\n"]);
        self.origins.push(origin);
    }
}

impl<'db> Cost<'db> {
    /// The program with each run of instructions under its source line, and beside each
    /// instruction the registers live after it and the calls that it was inlined through.
    ///
    /// It stops after `most` instructions.
    pub fn listing(self, most: usize) -> Listing {
        let program = self.program();
        let mut listing = Listing::default();
        for row in disassemble_header(program).lines() {
            listing.push(row, None);
        }
        let (length, registers) = (program.code().len(), program.registers());
        listing.push(
            &format!(
                "; {}, {}, depth {}",
                count(length, "instruction"),
                count(registers, "register"),
                program.depth()
            ),
            None,
        );

        let (pressure, digits) = (program.pressure(), registers.to_string().len());
        let (mut heading, chains) = (None, self.call_chains());
        for (index, node) in self.nodes().enumerate().take(most) {
            let line = node.map(|node| self.line_of(node));
            if heading.replace(line) != Some(line) {
                self.add_heading(&mut listing, line);
            }
            let (step, live) = (disassemble_instruction(program, index), pressure[index]);
            let names = chains[index].into_iter().flatten();
            let calls = Vec::from_iter(names.filter(|name| !name.is_empty())).join(" > ");
            let row = format!("{step:COMMENT_COLUMN$} ; {live:digits$} live  {calls}");
            listing.push(row.trim_end(), Some(self.origin(node)));
        }
        if length > most {
            listing.push(&format!("; … and {} more", length - most), None);
        }
        listing
    }

    fn add_heading(self, listing: &mut Listing, line: Option<usize>) {
        let Some(line) = line else {
            return listing.push("; final shuffle", Some(self.origin(None)));
        };
        let source = self.function().file(self.db).source(self.db);
        let span = source.line_span(line);
        let text = source.text()[span.range()].trim_start();
        let printable = |character: char| {
            if character.is_control() {
                ' '
            } else {
                character
            }
        };
        let quote: String = text
            .chars()
            .take(QUOTED_CHARACTERS)
            .map(printable)
            .collect();
        let cut = if quote.len() < text.len() { "…" } else { "" };
        let origin = Span::new(span.end - text.len(), span.end);
        listing.push(
            &format!("; line {line}: {}{cut}", quote.trim_end()),
            Some(origin),
        );
    }

    /// It starts on the line that the instruction counts for. The shuffle has the closing brace.
    fn origin(self, node: Option<Node>) -> Span {
        let function = self.function();
        let Some(node) = node else {
            let end = function.span(self.db).end;
            return Span::new(end - 1, end);
        };
        let whole = function.span_of(self.db, function.syntax(self.db).tokens_of(node));
        let sign = self.sign_of(node);
        let is_on_first_line = self.line_at(whole.start) == self.line_at(sign.start);
        Span::new(
            if is_on_first_line {
                whole.start
            } else {
                sign.start
            },
            whole.end,
        )
    }

    /// For each instruction, the first functions that it was inlined through. The library's
    /// private helpers would mean nothing to the reader.
    fn call_chains(self) -> Vec<Option<[&'db str; NAMED_CALLS]>> {
        self.compiled.fold_origins(None, |chain, place| {
            let Some(mut names): Option<[&str; NAMED_CALLS]> = chain else {
                return Some([""; NAMED_CALLS]);
            };
            if let Some(free) = names.iter().position(|name| name.is_empty())
                && let Some(name) = self.built.function(place.symbol).map(|it| it.name(self.db))
                && !name.starts_with('_')
                && names[..free].last() != Some(&name)
            {
                names[free] = name;
            }
            Some(names)
        })
    }
}
