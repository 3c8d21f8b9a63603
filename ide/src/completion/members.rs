//! What can follow a dot, and the names of arguments.

use std::collections::HashSet;

use fmag_lang::internal::syntax::{ExpressionId, ExpressionKind, ItemKind, TokenKind};
use fmag_lang::internal::{Scope, Span, Type};

use super::{Candidate, Kind, global, locals, structs};
use crate::call::OpenCall;
use crate::{Context, Description};

/// Fields, swizzles, or the names of an import.
pub fn after_dot(context: Context, dot: usize, typed: Span, is_type: bool) -> Vec<Candidate> {
    if let Some(names) = of_module(context, dot, typed, is_type) {
        return names;
    }
    match type_before(context, dot) {
        Some(Type::Struct(owner)) => {
            let item = owner.item(context.db);
            let written = item.map_or(&[][..], |it| it.syntax(context.db).members());
            let fields = owner.fields.iter().zip(written);
            let field = fields.map(|(field, written)| Candidate {
                docs: written.doc.to_string(),
                ..Candidate::typed(field.name.as_str(), Kind::Member, &field.declared)
            });
            field.collect()
        }
        Some(vector) if vector.has_components() => swizzles(vector, context.text(typed)),
        _ => Vec::new(),
    }
}

fn of_module(context: Context, dot: usize, typed: Span, is_type: bool) -> Option<Vec<Candidate>> {
    let (db, tokens) = (context.db, context.tokens_before(dot));
    let mut tokens = Vec::from_iter(tokens.filter(|token| !token.kind.is_trivia()));
    let alias = context.text(tokens.pop()?.span);
    let scope = context.file.scope(db).module(db, alias)?;
    if is_type {
        return Some(structs(context, scope));
    }
    let is_field = tokens.last().is_some_and(|it| it.kind == TokenKind::Dot);
    if is_field || locals(context, dot).iter().any(|it| it.label == alias) {
        return None;
    }
    Some(names_through(context, (alias, scope), typed))
}

/// What an import with a name offers.
pub fn names_through(
    context: Context,
    (alias, scope): (&str, Scope),
    typed: Span,
) -> Vec<Candidate> {
    let (db, mut names) = (context.db, Vec::from_iter(scope.names()));
    names.sort_unstable();
    let meanings = |name| {
        let mut all = Description::of_name(context, Some(alias), name);
        all.retain(|it| {
            it.item
                .is_some_and(|it| it.declares(db) != ItemKind::Invalid && !it.is_test(db))
        });
        global(context, typed, name, all)
    };
    names.into_iter().filter_map(meanings).collect()
}

/// The type of the value that ends at a dot.
fn type_before(Context { db, file, .. }: Context<'_>, dot: usize) -> Option<&Type> {
    let item = file.item_at(db, dot)?;
    let end = item.tokens_before(db, dot);
    // Children come first, so this is the operand and not the operation that it ends.
    let mut expressions = (0..).map(ExpressionId).zip(&item.syntax(db).expressions);
    let (base, _) =
        expressions.find(|(_, it)| it.tokens.end == end && it.kind != ExpressionKind::Missing)?;
    Some(item.meaning(db).type_of(base))
}

/// The letters, the runs of neighbouring letters, and what has been typed with one letter more.
fn swizzles(vector: &Type, typed: &str) -> Vec<Candidate> {
    let (mut all, width) = (Vec::new(), vector.width());
    for letters in ["xyzw", "rgba"].map(|letters| &letters[..width]) {
        let runs = (1..=width)
            .flat_map(|length| (0..=width - length).map(move |start| &letters[start..][..length]));
        let mut words: Vec<_> = runs.map(str::to_owned).collect();
        if typed.chars().all(|letter| letters.contains(letter)) {
            words.push(typed.to_owned());
            words.extend(letters.chars().map(|letter| format!("{typed}{letter}")));
        }
        for word in words {
            if (1..=4).contains(&word.len()) && !all.contains(&word) {
                all.push(word);
            }
        }
    }
    let candidate = |word: String| {
        let its_type = match (vector.is_truth(), word.len() as u8) {
            (true, 1) => Type::Bool,
            (true, width) => Type::Bools(width),
            (false, width) => Type::Float(width),
        };
        Candidate::typed(word, Kind::Member, &its_type)
    };
    all.into_iter().map(candidate).collect()
}

/// The parameters that an argument which starts here could be named for, and whether it must be.
pub fn labels(context: Context, typed: Span) -> (Vec<Candidate>, bool) {
    let Some(call) = OpenCall::at(context, typed.start) else {
        return (Vec::new(), false);
    };
    let (mut candidates, mut seen) = (Vec::new(), HashSet::new());
    // Nobody names the one argument of `sin`.
    let is_worth_naming = |it: &&Description| {
        it.item.is_some_and(|item| {
            it.parameters.len() > 1 || !item.file(context.db).is_library(context.db)
        })
    };
    for overload in call.overloads(context).iter().filter(is_worth_naming) {
        let open = call
            .open_parameters(overload)
            .map(|it| &overload.parameters[it]);
        let new = open.filter(|it| seen.insert(it.name.clone()));
        candidates.extend(new.map(|parameter| Candidate {
            detail: overload.header[parameter.span.range()].to_owned(),
            docs: parameter.docs.clone(),
            ..Candidate::new(format!("{} = ", parameter.name), Kind::Label)
        }));
    }
    (candidates, call.labels.iter().any(Option::is_some))
}
