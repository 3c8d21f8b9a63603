//! Inlay hints: inferred types, and the instructions of each line.

use std::collections::BTreeMap;

use fmag_lang::cost::Cost;
use fmag_lang::internal::syntax::{Declaration, StatementKind, TokenKind, tokenize};
use fmag_lang::internal::{Database, Item, Span, Type};

use crate::Context;
use crate::function::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    Type,
    Cost,
    Value,
}

pub struct Hint {
    pub offset: usize,
    pub label: String,
    pub kind: HintKind,
}

pub fn hints(context: Context, asked: Span) -> Vec<Hint> {
    let mut hints = Vec::new();
    if context.settings.type_hints {
        hints.extend(
            context
                .items_in(asked)
                .flat_map(|item| types(context.db, item)),
        );
    }
    if context.settings.cost_hints {
        let functions = context
            .items_in(asked)
            .filter_map(|item| Function::new(context, item));
        let mut functions: Vec<_> = functions.collect();
        let affordable = Function::affordable(context, &functions);
        functions.retain(|function| affordable.contains(&function.item));
        hints.extend(functions.into_iter().filter_map(costs).flatten());
    }
    hints.retain(|hint| asked.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn types<'db>(db: &'db Database, item: Item<'db>) -> impl Iterator<Item = Hint> {
    let (tree, semantics) = (item.syntax(db), item.meaning(db));
    let constant = match &tree.declaration {
        Declaration::Constant {
            name,
            annotation: None,
            ..
        } => Some((name, item.value_type(db))),
        _ => None,
    };
    let locals = tree
        .statements
        .iter()
        .flat_map(|statement| match &statement.kind {
            StatementKind::Declare {
                locals,
                annotation: None,
                ..
            } => &**locals,
            StatementKind::Each { element, .. } => std::slice::from_ref(element),
            _ => &[],
        });
    let locals = locals.map(|&local| (&tree[local].name, semantics.local_type(local)));
    let known = locals
        .chain(constant)
        .filter(|&(name, its_type)| !name.text.is_empty() && *its_type != Type::Unknown);
    known.map(move |(name, its_type)| Hint {
        offset: item.span_of(db, name.tokens).end,
        label: format!(": {its_type}"),
        kind: HintKind::Type,
    })
}

/// With the final shuffle at the closing brace, they add up to the function's instructions.
fn costs(function: Function) -> Option<Vec<Hint>> {
    let cost = function.compiled()?;
    let (source, extent) = (function.context.source(), function.span());
    let hint = |offset, label| Hint {
        offset,
        label,
        kind: HintKind::Cost,
    };
    let mut labels = BTreeMap::new();
    for (line, moved) in cost.setup().into_iter().flat_map(Cost::lines) {
        labels.insert(line, format!("moved to setup ({moved})"));
    }
    for (line, instructions) in cost.lines() {
        let moved = labels.remove(&line).map(|it| format!(", the rest {it}"));
        labels.insert(
            line,
            format!("{instructions} instr{}", moved.unwrap_or_default()),
        );
    }
    let lines = labels.into_iter().map(|(line, label)| {
        let line = source.line_span(line);
        let own = Span::new(line.start.max(extent.start), line.end.min(extent.end));
        hint(end_of_code(function.context, own), label)
    });
    let shuffle = Some(cost.shuffle()).filter(|&instructions| instructions > 0);
    let shuffle = shuffle
        .map(|instructions| hint(extent.end, format!("{instructions} instr (final shuffle)")));
    Some(lines.chain(shuffle).collect())
}

/// A long comment should not push the hint out of sight.
pub(crate) fn end_of_code(context: Context, line: Span) -> usize {
    let code = tokenize(context.text(line))
        .filter(|token| !token.kind.is_trivia() && token.kind != TokenKind::UnclosedComment);
    code.last()
        .map_or(line.end, |token| line.start + token.span.end)
}
