//! The tokens that the grammar sees, and the errors that single tokens have.

use fmag_bytecode::text::{confusable, describe};
use rustc_hash::FxHashSet;

use super::recovery::is_boundary;
use crate::limits::{MAX_DIAGNOSTICS, MAX_TOKENS, POLL_INTERVAL};
use crate::parse::token::lex;
use crate::parse::{Token, TokenKind as T};
use crate::{Code, Diagnostic, Span};

#[derive(Default)]
pub(super) struct Lexed {
    pub kinds: Vec<T>,
    pub spans: Vec<Span>,
    /// The tokens at or after a bad character. Other errors near one are likely its effects.
    pub faults: Vec<u32>,
    pub diagnostics: Vec<Diagnostic<Span>>,
    /// Whether the end of the item is missing, for a reason that has been reported.
    pub is_cut_short: bool,
    /// The names beyond ASCII that have been reported.
    foreign_words: FxHashSet<String>,
}

pub(super) fn scan(text: &str, poll: &dyn Fn()) -> Lexed {
    let mut lexed = Lexed::default();
    let mut read_up_to = 0;
    for (index, token) in lex(text, 0).enumerate() {
        if index % POLL_INTERVAL == 0 {
            poll();
        }
        if token.kind.is_trivia() || token.span.start < read_up_to {
            continue;
        }
        if lexed.kinds.len() == MAX_TOKENS {
            return too_long(lexed.spans[0]);
        }
        let written = &text[token.span.range()];
        match token.kind {
            T::Unknown => read_up_to = lexed.stray(text, token.span.start),
            T::UnclosedComment => lexed.unclosed_comment(token.span),
            T::Name if !written.is_ascii() => lexed.foreign_word(token, written),
            T::String if !written[1..].ends_with('"') => lexed.unclosed_string(token, written),
            kind => lexed.push(kind, token.span),
        }
    }
    mark_lengths(&mut lexed, text);
    lexed
}

/// Tells the `;` before an array's length from the end of a statement, by the `]` that follows.
fn mark_lengths(Lexed { kinds, spans, .. }: &mut Lexed, text: &str) {
    // For each open `[`, the `;` in it. A `]` that lacks its `[` takes the last `;` of its line.
    let (mut open, mut last): (Vec<Option<usize>>, _) = (Vec::new(), None);
    for index in 0..kinds.len() {
        match (kinds[index], open.last_mut()) {
            (T::OpenBracket, _) => open.push(None),
            (T::Semicolon, Some(sign @ None)) => *sign = Some(index),
            (T::CloseBracket, _) => {
                let is_near = |&it: &usize| {
                    !text[spans[it].end..spans[index].start].contains(['\n', '\r', '='])
                };
                if let Some(sign) = open.pop().unwrap_or_else(|| last.take().filter(is_near)) {
                    kinds[sign] = T::Times;
                }
            }
            (kind, _) if is_boundary(kind) => {
                open.clear();
                last = (kind == T::Semicolon).then_some(index);
            }
            _ => {}
        }
    }
}

fn too_long(start: Span) -> Lexed {
    let message = format!("this item is longer than the limit of {MAX_TOKENS} tokens");
    let error = Diagnostic::new(Code::Limit, start, message).label("it starts here");
    Lexed {
        diagnostics: vec![error.hint("split it into several functions")],
        is_cut_short: true,
        ..Lexed::default()
    }
}

impl Lexed {
    fn push(&mut self, kind: T, span: Span) {
        self.kinds.push(kind);
        self.spans.push(span);
    }

    fn report(&mut self, error: Diagnostic<Span>) {
        if self.diagnostics.len() <= MAX_DIAGNOSTICS {
            self.diagnostics.push(error);
        }
    }

    fn fault(&mut self, error: Diagnostic<Span>) {
        self.faults.push(self.kinds.len() as u32);
        self.report(error);
    }

    /// Reads a character that starts no token, and gives the offset to go on from.
    fn stray(&mut self, text: &str, start: usize) -> usize {
        let rest = &text[start..];
        let Some(character) = rest.chars().next() else {
            return start;
        };
        if is_quote(character)
            && let Some(end) = self.quoted(text, start, character)
        {
            return end;
        }
        if character == '#' {
            return self.directive(text, start);
        }
        let span = Span::new(start, text.len() - rest.trim_start_matches(character).len());
        let error = unexpected(span, character);
        let Some(lookalike) = confusable(character) else {
            self.fault(match character {
                '²' => error.hint("multiply the value by itself, or call `pow`"),
                '~' => error.hint("there are no bit operators; `!` negates a `bool`"),
                '°' => error.hint("angles are in radians: convert with `radians`"),
                _ => error,
            });
            return span.end;
        };
        let meant = lookalike.replacement;
        let repeated = meant.repeat(span.range().len() / character.len_utf8());
        let advice = match meant {
            "" => "remove it".into(),
            " " | "\n" => "replace it with plain white space".into(),
            _ => format!("replace it with `{meant}`"),
        };
        let error = error.sure_fix(advice, [(span, &*repeated)]);
        match lex(meant, 0).next().map(|token| token.kind) {
            Some(T::Whitespace) => self.report(error),
            None | Some(T::Unknown | T::String) => self.fault(error),
            Some(kind) => {
                self.fault(error);
                self.push(kind, span);
            }
        }
        span.end
    }

    /// Reads a path in the wrong kind of quotes as a string.
    fn quoted(&mut self, text: &str, start: usize, quote: char) -> Option<usize> {
        let open = Span::new(start, start + quote.len_utf8());
        let mut inside = text[open.end..].char_indices();
        let ends = |c| is_quote(c) || matches!(c, '"' | '\n' | '\r');
        let (length, last) = inside.find(|&(_, c)| ends(c)).filter(|it| it.1 > '\r')?;
        let close = Span::new(0, last.len_utf8()).shifted(open.end + length);
        let edits = [(open, "\""), (close, "\"")];
        self.fault(unexpected(open, quote).sure_fix("use plain double quotes", edits));
        self.push(T::String, Span::new(start, close.end));
        Some(close.end)
    }

    /// Skips a line of the C preprocessor, or a comment in Python's style.
    fn directive(&mut self, text: &str, start: usize) -> usize {
        let line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
        // A comment after it stays.
        let code = ["//", "/*"]
            .iter()
            .fold(line, |code, sign| code.split(sign).next().unwrap_or(code))
            .trim_end();
        let (directive, rest) = first_word(code);
        let ((name, value), code) = (first_word(rest), Span::new(start, start + code.len()));
        let head = Span::new(start, start + directive.len());
        let error = Diagnostic::new(Code::ForeignDeclaration, head, "there is no preprocessor");
        let error = error.label("not supported");
        self.report(match directive {
            "#define" if !name.contains('(') && !value.is_empty() => {
                let constant = format!("const {name} = {value};");
                error
                    .fix("declare a constant", [(code, &*constant)])
                    .certain_if(is_operand(value))
            }
            "#define" => error.hint("declare a `const` or a function"),
            "#include" => error.hint("write `import \"./file.sl\";`"),
            "#version" | "#extension" => error.sure_fix("remove the line", [(code, "")]),
            "#if" | "#ifdef" | "#ifndef" | "#else" | "#endif" | "#pragma" => {
                error.hint("remove the line; an `if` on constants costs nothing")
            }
            _ if line.starts_with("#[") => {
                let error = Diagnostic::new(Code::ForeignDeclaration, head, "there is no `#[…]`");
                let note = "every call is inlined, and attributes are written like `@fast`";
                error.label("not an attribute").note(note).hint("remove it")
            }
            _ => {
                let sign = Span::new(start, start + 1);
                unexpected(sign, '#').fix("start a comment with `//`", [(sign, "//")])
            }
        });
        start + line.len()
    }

    fn unclosed_comment(&mut self, span: Span) {
        let opening = Span::new(span.start, span.start + 2);
        let error = Diagnostic::new(Code::Unterminated, opening, "this comment is never closed");
        self.fault(error.label("it starts here").hint("end it with `*/`"));
        self.is_cut_short = true;
    }

    fn foreign_word(&mut self, token: Token, word: &str) {
        if !self.foreign_words.insert(word.into()) {
            self.faults.push(self.kinds.len() as u32);
        } else if let Some((offset, letter)) = word.char_indices().find(|(_, c)| !c.is_ascii()) {
            let span = Span::new(0, letter.len_utf8()).shifted(token.span.start + offset);
            let error = unexpected(span, letter);
            self.fault(match letter {
                'π' if word == "π" => error.sure_fix("write `PI`", [(span, "PI")]),
                _ => error.hint("write names with ASCII letters, digits and `_`"),
            });
        }
        self.push(T::Name, token.span);
    }

    fn unclosed_string(&mut self, token: Token, written: &str) {
        let path = written.trim_end().trim_end_matches(';');
        let end = token.span.start + path.len();
        self.fault(match path.chars().next_back().filter(|&c| is_quote(c)) {
            Some(quote) => {
                let span = Span::new(end - quote.len_utf8(), end);
                unexpected(span, quote).fix("use a plain double quote", [(span, "\"")])
            }
            None => Diagnostic::new(Code::Unterminated, token.span, "this path is never closed")
                .label("no closing quote on this line")
                .fix("add the closing quote", [(Span::at(end), "\"")]),
        });
        self.push(T::String, token.span);
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// Whether a macro's text holds together wherever it is pasted, as `2 * PI` does not after a `/`.
fn is_operand(text: &str) -> bool {
    let mut depth = 0;
    let mut tokens = lex(text.trim_start_matches('-'), 0).map(|token| token.kind);
    tokens.all(|kind| {
        depth += i32::from(kind == T::OpenParen) - i32::from(kind == T::CloseParen);
        depth > 0
            || matches!(
                kind,
                T::Name | T::Number | T::Dot | T::CloseParen | T::True | T::False
            )
    })
}

fn is_quote(character: char) -> bool {
    let looks_like_one = |meant| matches!(meant, "\"" | "'");
    character == '\'' || confusable(character).is_some_and(|it| looks_like_one(it.replacement))
}

fn unexpected(span: Span, character: char) -> Diagnostic<Span> {
    let message = format!("unexpected {}", describe(character));
    let label = match confusable(character).map(|it| it.replacement) {
        Some("") => "an invisible character is here".into(),
        Some(" " | "\n") => "this only looks like white space".into(),
        Some(meant) => format!("this only looks like `{meant}`"),
        None => "not part of the language".into(),
    };
    Diagnostic::new(Code::UnexpectedCharacter, span, message).label(label)
}

/// The value of a number token. `is_divisor` tells whether it follows a `/` or a `%`.
pub(super) fn number(
    written: &str,
    span: Span,
    is_divisor: bool,
) -> Result<f32, Box<Diagnostic<Span>>> {
    let error = |message, label| Diagnostic::new(Code::InvalidNumber, span, message).label(label);
    match written
        .strip_suffix(['f', 'F'])
        .unwrap_or(written)
        .parse::<f32>()
    {
        Ok(value) if value.is_finite() => return Ok(value),
        Ok(_) => {
            let error = error("this number is too large for an f32".into(), "too large");
            return Err(error.note("the largest f32 is about 3.4e38").into());
        }
        Err(_) => {}
    }
    let error = error(format!("`{written}` is not a number"), "cannot be read");
    let hexadecimal = written
        .strip_prefix("0x")
        .map(|it| u32::from_str_radix(it, 16));
    let plain = written.replace('_', "");
    let (digits, suffix) = plain.split_at(plain.find(char::is_alphabetic).unwrap_or(plain.len()));
    let is_type =
        ["", "u", "i", "h", "d", "l", "lf", "f32", "f64"].contains(&&*suffix.to_lowercase());
    let meant = match hexadecimal {
        Some(Ok(value)) => value.to_string(),
        None if is_type => digits.into(),
        None if !suffix.starts_with(['e', 'E', 'b']) && !written.contains("._") => match is_divisor
        {
            true => format!("({digits} * {suffix})"),
            false => format!("{digits} * {suffix}"),
        },
        _ => return Err(error.hint("write it like `1`, `0.5` or `1e-3`").into()),
    };
    // A large integer would lose its low bits.
    let is_exact = meant.parse::<f64>().is_ok_and(|it| it <= 16_777_216.0);
    let error = error.fix(format!("write `{meant}`"), [(span, &*meant)]);
    Err(error.certain_if(is_exact).into())
}
