//! Applies the fixes that have one right answer, until none is left.

mod integers;
mod scan;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use salsa::Setter;

use crate::file::Contents;
use crate::item::parse;
use crate::limits::MAX_SOURCE_BYTES;
use crate::parse::TokenKind as T;
use crate::{Database, Db, Diagnostic, File, Span, habits, report};
use scan::Words;

/// A round undoes one layer of nested habits. Nothing that people write comes near this.
const MOST_ROUNDS: usize = 256;

/// The text of a file with every certain fix made, and those that they bring to light. The file
/// itself ends as it was.
pub fn fixed(db: &mut Database, file: File) -> String {
    let original = file.contents(db).clone();
    let mut text = original.source.text().to_owned();
    if certain(db, file).is_empty() {
        return text;
    }
    // The first fixes erase the types of other languages, so what depends on those comes before.
    let octals = integers::octals(&Words::of(&text));
    if !octals.is_empty() {
        text = applied(&text, octals);
        let contents = Contents::new(file.path(db), Ok(text.clone()));
        file.set_contents(db).to(contents);
    }
    let words = Words::of(&text);
    let (mut edits, keeps_rows) = (integers::truncations(&words), depends_on_rows(&words));
    edits.extend(guarded_precision(&words).map(|span| (span, String::new())));
    let own_functions = declared_functions(&words);
    // Some fixes repeat an argument, so each layer of nested calls may double the text.
    let longest = MAX_SOURCE_BYTES.min(8 * text.len() + (1 << 16));
    for _ in 0..MOST_ROUNDS {
        if !edits.is_empty() {
            let next = applied(&text, edits);
            if next.len() > longest {
                break;
            }
            text = next;
            let contents = Contents::new(file.path(db), Ok(text.clone()));
            file.set_contents(db).to(contents);
        }
        let mut found = certain(db, file);
        found.retain(|it| !(keeps_rows && touches_rows(it) || is_captured(it, &own_functions)));
        edits = compatible(&found);
        if edits.is_empty() {
            break;
        }
    }
    if *file.contents(db) != original {
        file.set_contents(db).to(original);
    }
    text
}

/// The diagnostics with a certain fix. Those of names and types wait for those of syntax, which
/// may hide a declaration.
fn certain(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let (source, mut found) = (file.source(db), Vec::new());
    for &item in file.items(db) {
        let locate = |span: &Span| source.locate(span.shifted(item.span(db).start));
        let own = parse(db, item).diagnostics.iter();
        found.extend(own.filter(|it| it.is_certain).map(|it| it.map(locate)));
    }
    if found.iter().all(touches_rows) {
        let all = file.items(db).iter();
        let all = all.flat_map(|item| &item.meaning(db).diagnostics);
        let all = all.filter(|it| it.is_certain);
        found.extend(all.map(|it| it.map(|place| place.locate(db))));
    }
    found.retain(|it| it.certain_fix().is_some());
    found.iter_mut().for_each(report::fit_fixes);
    found
}

/// The edits of as many fixes as keep apart. The others come up again in the next round.
fn compatible(diagnostics: &[Diagnostic]) -> Vec<(Span, String)> {
    let (mut ends, mut edits) = (BTreeMap::<usize, usize>::new(), Vec::new());
    for hint in diagnostics.iter().filter_map(Diagnostic::certain_fix) {
        let is_free = |span: Span| {
            let before = ends.range(..=span.end).next_back();
            before.is_none_or(|(_, &end)| end < span.start)
        };
        if hint.edits.iter().all(|edit| is_free(edit.location.span)) {
            for edit in &hint.edits {
                ends.insert(edit.location.span.start, edit.location.span.end);
                edits.push((edit.location.span, edit.replacement.clone()));
            }
        }
    }
    edits
}

fn applied(text: &str, mut edits: Vec<(Span, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in &edits {
        result.extend([&text[done..span.start], replacement]);
        done = span.end;
    }
    result + &text[done..]
}

/// The three lines that most WebGL shaders start with. No one of them can go by itself.
fn guarded_precision(words: &Words) -> Option<Span> {
    let is_at = |at: usize, texts: &[&str]| (at..).zip(texts).all(|(at, &it)| words.text(at) == it);
    let is_start = |&at: &usize| {
        is_at(at, &["#", "ifdef", "GL_ES", "precision"]) && is_at(at + 6, &[";", "#", "endif"])
    };
    let start = (0..words.len()).find(is_start)?;
    Some(Span::new(
        words.span(start).start,
        words.span(start + 8).end,
    ))
}

fn declared_functions(words: &Words) -> FxHashSet<String> {
    let is_header = |&at: &usize| {
        let is_led = words.kind(at - 1) == T::Fn || habits::type_name(words.text(at - 1)).is_some();
        is_led && words.kind(at + 1) == T::OpenParen
    };
    let names = (1..words.len()).filter(is_header);
    names.map(|at| words.text(at).to_owned()).collect()
}

/// Whether the fix brings in a call for the library that one of the file's functions would take.
fn is_captured(diagnostic: &Diagnostic, own_functions: &FxHashSet<String>) -> bool {
    let edits = diagnostic.certain_fix().map_or(&[][..], |it| &it.edits);
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '_');
    let old = FxHashSet::from_iter(edits.iter().flat_map(|it| words(it.location.text())));
    let mut new = edits.iter().flat_map(|it| words(&it.replacement));
    new.any(|word| own_functions.contains(word) && !old.contains(word))
}

/// Whether an HLSL matrix is indexed or meets a `*`. Both are valid here and mean something else,
/// so the errors that point at those matrices must stay.
fn depends_on_rows(words: &Words) -> bool {
    let types = (0..words.len()).filter(|&at| habits::is_hlsl_matrix(words.text(at)));
    let names = types.map(|at| at + usize::from(words.kind(at + 1) == T::Name));
    let mut names: FxHashSet<_> = names.map(|at| words.text(at)).collect();
    let is_product = |at| matches!(words.kind(at), T::Star | T::StarEqual);
    (1..words.len()).any(|at| {
        let Some(mut end) = end_of_matrix(words, at, &names) else {
            return false;
        };
        let mut before = at - 1;
        let is_group =
            |open: usize| words.kind(open) == T::OpenParen && words.kind(open - 1) != T::Name;
        while before > 0 && (words.kind(before) == T::Minus || is_group(before)) {
            if words.kind(before) == T::OpenParen {
                end = words.partner(before);
            }
            before -= 1;
        }
        if before > 0 && words.kind(before) == T::Equal {
            names.insert(words.text(before - 1));
        }
        is_product(before) || is_product(end + 1) || words.kind(end + 1) == T::OpenBracket
    })
}

/// The last word of the HLSL matrix that starts here, if one does. It is one of `names`, or a call
/// that makes a matrix of matrices.
fn end_of_matrix(words: &Words, at: usize, names: &FxHashSet<&str>) -> Option<usize> {
    let end = match words.kind(at + 1) {
        T::OpenParen => words.partner(at + 1),
        _ => at,
    };
    let is_named = |at: usize| names.contains(words.text(at));
    let is_matrix = match words.text(at) {
        "transpose" | "inverse" => (at..end).any(is_named),
        "mul" => is_named(at + 2) && end > at + 2 && is_named(end - 1),
        _ => is_named(at),
    };
    is_matrix.then_some(end)
}

fn touches_rows(diagnostic: &Diagnostic) -> bool {
    let edits = diagnostic
        .certain_fix()
        .into_iter()
        .flat_map(|it| &it.edits);
    let mut words =
        edits.flat_map(|edit| edit.location.text().split(|c: char| !c.is_alphanumeric()));
    words.any(|word| word == "mul" || habits::is_hlsl_matrix(word))
}
