//! Fits fixes to their file. They are worded from trees, which have no comments or line endings.

use crate::parse::{TokenKind, tokenize};
use crate::{Code, Diagnostic, Edit, preamble};

pub(crate) fn fit(diagnostic: &mut Diagnostic) {
    for hint in &mut diagnostic.hints {
        let written: String = hint.edits.iter().map(|it| &*it.replacement).collect();
        for edit in &mut hint.edits {
            place_import(edit);
            // Dead code takes its comments along.
            if diagnostic.code != Code::Unreachable {
                keep_comments(edit, &written);
            }
            match_line_endings(edit);
        }
    }
}

/// A new import is worded for the top of the file.
fn place_import(edit: &mut Edit) {
    let path = edit.replacement.strip_prefix("import \"");
    if let Some(path) = path.and_then(|it| it.strip_suffix("\";\n"))
        && edit.location.text().is_empty()
    {
        *edit = preamble::add_import(&edit.location.source, path);
    }
}

/// Puts each comment that would be lost before the new text.
fn keep_comments(edit: &mut Edit, written: &str) {
    let (old, mut kept) = (edit.location.text(), String::new());
    let comments = |text| tokenize(text).filter(|token| token.kind.is_comment());
    let mut rewritten = comments(written)
        .map(|token| &written[token.span.range()])
        .collect::<Vec<_>>();
    rewritten.sort_unstable();
    for token in comments(old) {
        let comment = &old[token.span.range()];
        if rewritten.binary_search(&comment).is_err() {
            let end = if token.kind == TokenKind::BlockComment {
                " "
            } else {
                "\n"
            };
            kept.extend([comment, end]);
        }
    }
    let follows_slash = edit.location.source.text()[..edit.location.span.start].ends_with('/');
    if follows_slash && !kept.is_empty() {
        kept.insert(0, ' ');
    }
    edit.replacement.insert_str(0, &kept);
}

fn match_line_endings(edit: &mut Edit) {
    if edit.replacement.contains('\n') {
        let source = &edit.location.source;
        let rest = &source.text()[source.line_span(1).end..];
        let ending = ["\r\n", "\r"].into_iter().find(|it| rest.starts_with(it));
        let lines: Vec<_> = edit
            .replacement
            .split('\n')
            .map(|line| line.trim_end_matches('\r'))
            .collect();
        edit.replacement = lines.join(ending.unwrap_or("\n"));
    }
}
