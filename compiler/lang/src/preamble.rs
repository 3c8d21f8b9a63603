//! Where a new import goes: after the others, or else below the comment that heads the file.

use crate::parse::{TokenKind as T, tokenize};
use crate::source::mark_length;
use crate::{Edit, Source, Span};

/// The edit that adds `import "path";`, with the file's own line endings.
pub fn add_import(source: &Source, path: &str) -> Edit {
    let text = source.text();
    let rest = &text[source.line_span(1).end..];
    let ending = ["\r\n", "\r"].into_iter().find(|it| rest.starts_with(it));
    let import = format!("import \"{path}\";");
    let (offset, new) = match (end_of_imports(source), end_of_header(source)) {
        (Some(end), _) => (end, format!("\n{import}")),
        (None, Some((end, true))) => (end, format!("\n\n{import}")),
        (None, Some((end, false))) => (end, format!("\n\n{import}\n")),
        (None, None) => (mark_length(text), format!("{import}\n")),
    };
    Edit {
        location: source.locate(Span::at(offset)),
        replacement: new.replace('\n', ending.unwrap_or("\n")),
    }
}

/// After the last of the imports that the file starts with, and any comment on its line.
fn end_of_imports(source: &Source) -> Option<usize> {
    let (mut end, mut is_open) = (None, false);
    for token in tokenize(source.text()).filter(|token| token.kind != T::Whitespace) {
        let is_beside = |end| source.line_at(end) == source.line_at(token.span.start);
        match token.kind {
            T::Import => is_open = true,
            T::String | T::Name if is_open => {}
            T::Semicolon if is_open => (end, is_open) = (Some(token.span.end), false),
            kind if kind.is_comment() && end.is_some_and(is_beside) => end = Some(token.span.end),
            kind if kind.is_trivia() => {}
            _ => break,
        }
    }
    end
}

/// After the last opening comment that a blank line follows, which is then true, or else after
/// all of them. A doc comment belongs to its item.
fn end_of_header(source: &Source) -> Option<(usize, bool)> {
    let (mut header, mut comment) = (None, None);
    for token in tokenize(source.text()).filter(|token| token.kind != T::Whitespace) {
        if let Some(end) = comment
            && source.line_at(token.span.start) > source.line_at(end) + 1
        {
            header = Some((end, true));
        }
        if !token.kind.is_comment() || token.kind == T::DocComment {
            break;
        }
        comment = Some(token.span.end);
    }
    header.or(comment.map(|end| (end, false)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_goes_with_the_others_or_below_the_header() {
        for (before, after) in [
            ("fn f", "NEW\nfn f"),
            (
                "\u{feff}/// Docs.\r\nfn f",
                "\u{feff}NEW\r\n/// Docs.\r\nfn f",
            ),
            ("// Title.\r\nfn f", "// Title.\r\n\r\nNEW\r\n\r\nfn f"),
            (
                "/* A */\n\n// B\n\n// Of f.\nfn f",
                "/* A */\n\n// B\n\nNEW\n\n// Of f.\nfn f",
            ),
            (
                "// A\nimport \"a\"; // Why.\n// Of f.\nfn f",
                "// A\nimport \"a\"; // Why.\nNEW\n// Of f.\nfn f",
            ),
        ] {
            let edit = add_import(&Source::new("", before), "b");
            let mut text = before.to_owned();
            text.insert_str(edit.location.span.start, &edit.replacement);
            assert_eq!(text, after.replace("NEW", "import \"b\";"));
        }
    }
}
