//! Folding ranges, from tokens alone, so that broken code folds too.

use fmag_lang::Source;
use fmag_lang::internal::syntax::{TokenKind as T, tokenize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Brackets,
    Comment,
    Imports,
}

/// Lines, from 0. A closing bracket's line stays outside, as `} else {` may stand on it.
#[derive(Clone, Copy, Debug)]
pub struct Fold {
    pub first_line: usize,
    pub last_line: usize,
    pub kind: FoldKind,
}

pub fn folds(source: &Source) -> Vec<Fold> {
    let mut folds = Vec::new();
    let (mut braces, mut parentheses) = (Vec::new(), Vec::new());
    let mut line_of_code = None;
    for token in tokenize(source.text()).filter(|token| token.kind != T::Whitespace) {
        let [first_line, last_line] =
            [token.span.start, token.span.end].map(|at| source.line_at(at) - 1);
        let fold = |kind| Fold {
            first_line,
            last_line,
            kind,
        };
        let closed = |first_line| Fold {
            first_line,
            last_line: last_line.saturating_sub(1),
            kind: FoldKind::Brackets,
        };
        match token.kind {
            T::OpenBrace => braces.push(first_line),
            T::OpenParen => parentheses.push(first_line),
            T::CloseBrace => folds.extend(braces.pop().map(closed).filter(is_worthwhile)),
            T::CloseParen => folds.extend(parentheses.pop().map(closed).filter(is_worthwhile)),
            T::Import => join(&mut folds, fold(FoldKind::Imports)),
            kind if kind.is_comment() && line_of_code != Some(first_line) => {
                join(&mut folds, fold(FoldKind::Comment));
            }
            _ => {}
        }
        if !token.kind.is_comment() {
            line_of_code = Some(last_line);
        }
    }
    folds.retain(is_worthwhile);
    folds.sort_by_key(|fold| fold.first_line);
    folds
}

fn is_worthwhile(fold: &Fold) -> bool {
    fold.first_line < fold.last_line
}

/// Extends the run on the line above, or starts a new one.
fn join(folds: &mut Vec<Fold>, next: Fold) {
    match folds.last_mut() {
        Some(run) if run.kind == next.kind && run.last_line + 1 >= next.first_line => {
            run.last_line = next.last_line;
        }
        _ => folds.push(next),
    }
}
