//! The features of `.fasm` files.

use fmag_lang::{Source, Span, assemble};

use crate::highlighting::{Class, Highlight};
use crate::markup::Markup;
use crate::report;

/// The cost of the program, on the line of its `.def`.
pub fn hover(source: &Source, offset: usize) -> Option<(Span, Markup)> {
    let line = source.line_span(source.line_at(offset));
    if !source.text()[line.range()].trim_start().starts_with(".def") {
        return None;
    }
    Some((line, report::of_program(&assemble(source).ok()?)))
}

pub fn highlights(text: &str, asked: Span) -> Vec<Highlight> {
    let mut highlights = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next().filter(|_| start < asked.end) {
        let (length, class) = token(first, &text[start..]);
        let span = Span::new(start, start + length);
        let class = class.filter(|_| span.end > asked.start);
        highlights.extend(class.map(|class| Highlight {
            span,
            class,
            modifiers: 0,
        }));
        start = span.end;
    }
    highlights
}

/// The length and class of the token that `rest` starts with.
fn token(first: char, rest: &str) -> (usize, Option<Class>) {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_.%+-".contains(c);
    let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
    if first == ';' {
        return (until(&|c| c == '\r' || c == '\n'), Some(Class::Comment));
    }
    if !is_in_word(first) {
        return (first.len_utf8(), None);
    }
    let word = &rest[..until(&|c| !is_in_word(c))];
    let class = match first {
        '%' => Class::Variable,
        _ if word.parse::<f32>().is_ok() => Class::Number,
        '.' => Class::Attribute,
        _ if word == "fmag" => Class::Keyword,
        _ => Class::Function,
    };
    (word.len(), Some(class))
}
