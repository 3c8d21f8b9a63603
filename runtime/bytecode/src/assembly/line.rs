//! Reading the words of one line.

use std::ops::Range;

use super::{AssemblyError, is_word_character};
use crate::{MAX_REGISTERS, Operand, Register, text};

type Result<T> = std::result::Result<T, AssemblyError>;

/// The longest word that a message repeats in full.
const LONGEST_QUOTED: usize = 40;

/// A cursor in one line. Spans count from the start of the whole text.
pub(super) struct Line<'a> {
    rest: &'a str,
    end: usize,
    /// The span of whatever was read last.
    pub(super) last: Range<usize>,
}

impl<'a> Line<'a> {
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let mut line = Self {
            rest: text,
            end: start + text.len(),
            last: start..start,
        };
        line.take(0);
        line
    }

    /// Where the next word starts.
    pub(super) fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    /// Whether nothing but a comment is left.
    pub(super) fn is_finished(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with(';')
    }

    pub(super) fn peek_word(&self) -> &'a str {
        let length = self.rest.find(|next| !is_word_character(next));
        &self.rest[..length.unwrap_or(self.rest.len())]
    }

    /// Passes `length` bytes and the blanks after them.
    fn take(&mut self, length: usize) {
        self.last = self.position()..self.position() + length;
        self.rest = self.rest[length..].trim_start_matches([' ', '\t', '\x0C']);
    }

    /// An error about whatever was read last.
    pub(super) fn error(&self, message: impl Into<String>) -> AssemblyError {
        AssemblyError::new(self.last.clone(), message)
    }

    /// An error about whatever comes next.
    pub(super) fn expected(&self, what: &str) -> AssemblyError {
        let word = self.peek_word();
        // A pasted character inside a word ends it, and is the real fault.
        let after = self.rest[word.len()..].chars().next();
        if let Some(character) = after
            && let Some(confusable) = text::confusable(character)
        {
            let start = self.position() + word.len();
            let message = format!("unexpected {}", text::describe(character));
            let hint = match confusable.replacement {
                "" => "delete it".to_owned(),
                " " | "\n" => "replace it with a plain space or line break".to_owned(),
                ascii => format!("replace it with `{ascii}`"),
            };
            return AssemblyError::new(start..start + character.len_utf8(), message)
                .with_hint(hint);
        }
        let (span, found) = match after {
            _ if self.is_finished() => (self.last.clone(), "the end of the line".to_owned()),
            Some(other) if word.is_empty() => (self.span(other.len_utf8()), text::describe(other)),
            _ if word.len() > LONGEST_QUOTED => {
                let start = &word[..LONGEST_QUOTED];
                (self.span(word.len()), format!("`{start}…`"))
            }
            _ => (self.span(word.len()), format!("`{word}`")),
        };
        let error = AssemblyError::new(span, format!("expected {what}, found {found}"));
        if self.rest.starts_with("//") || self.rest.starts_with('#') {
            return error.with_hint("a comment starts with `;`");
        }
        error
    }

    fn span(&self, length: usize) -> Range<usize> {
        self.position()..self.position() + length
    }

    /// Reads the next word if `parse` accepts it.
    pub(super) fn word<T>(
        &mut self,
        what: &str,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        let word = self.peek_word();
        let value = parse(word).ok_or_else(|| self.expected(what))?;
        self.take(word.len());
        Ok(value)
    }

    /// Reads a mark, which `then` follows.
    pub(super) fn punctuation(&mut self, mark: char, then: &str) -> Result<&mut Self> {
        if !self.rest.starts_with(mark) {
            return Err(self.expected(&format!("`{mark}` and {then}")));
        }
        self.take(mark.len_utf8());
        Ok(self)
    }

    pub(super) fn finish(&self) -> Result<()> {
        if self.is_finished() {
            return Ok(());
        }
        Err(self.expected("the end of the line"))
    }

    /// Reads a number of registers.
    pub(super) fn count(&mut self, what: &str) -> Result<usize> {
        match self.word(what, whole_number)? {
            count if count <= MAX_REGISTERS => Ok(count),
            _ => Err(self.error(format!(
                "{what} is more than the limit of {MAX_REGISTERS} registers"
            ))),
        }
    }

    pub(super) fn register(&mut self, what: &str) -> Result<Register> {
        let index = self.word(what, |word| whole_number(word.strip_prefix("%r")?))?;
        u16::try_from(index).map(Register).map_err(|_| {
            self.error(format!(
                "this register is past the limit of {MAX_REGISTERS} registers"
            ))
            .with_hint(format!("the last one is {}", Register(u16::MAX)))
        })
    }

    pub(super) fn literal(&mut self, what: &str) -> Result<f32> {
        match self.word(what, |word| word.parse::<f32>().ok())? {
            value if value.is_finite() => Ok(value),
            _ => Err(self
                .error("a literal must be a finite f32")
                .with_hint(format!("the largest is {:e}", f32::MAX))),
        }
    }

    /// Reads a result of the setup program, such as `%s0`, if one comes next.
    pub(super) fn slot(&mut self) -> Option<usize> {
        let word = self.peek_word();
        let result = whole_number(word.strip_prefix("%s")?)?;
        self.take(word.len());
        Some(result)
    }

    pub(super) fn operand(&mut self) -> Result<Operand> {
        const WHAT: &str = "a register such as `%r0` or a number";
        if self.rest.starts_with('%') {
            self.register(WHAT).map(Operand::Register)
        } else {
            self.literal(WHAT).map(Operand::Literal)
        }
    }

    /// Reads a word, or any text in quotes.
    pub(super) fn name(&mut self) -> Result<String> {
        let Some(quoted) = self.rest.strip_prefix('"') else {
            return self.word("a name", |word| (!word.is_empty()).then(|| word.to_owned()));
        };
        let Some((name, rest)) = unquote(quoted) else {
            self.take(self.rest.len());
            return Err(self
                .error("this name has no closing quote, or an unknown escape")
                .with_hint(r#"the escapes are `\"`, `\\` and `\u{HEX}`"#));
        };
        self.take(self.rest.len() - rest.len());
        Ok(name)
    }
}

/// Saturates, so that a huge number is reported as over its limit.
fn whole_number(word: &str) -> Option<usize> {
    let is_digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| word.parse().unwrap_or(usize::MAX))
}

/// Splits text after an opening quote into the name and what follows the closing quote.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut name = String::new();
    let mut characters = text.chars();
    loop {
        name.push(match characters.next()? {
            '"' => return Some((name, characters.as_str())),
            '\\' => match characters.next()? {
                escaped @ ('"' | '\\') => escaped,
                'u' => {
                    let (digits, rest) = characters.as_str().strip_prefix('{')?.split_once('}')?;
                    characters = rest.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                _ => return None,
            },
            plain => plain,
        });
    }
}
