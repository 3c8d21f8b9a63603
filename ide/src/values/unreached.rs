//! The code that a run does not reach.

use std::collections::HashSet;

use fmag_lang::internal::syntax::{
    BinaryOperator, ExpressionId, ExpressionKind as E, StatementId, StatementKind as S, Tokens,
    Tree,
};
use fmag_lang::internal::values::Point;
use fmag_lang::internal::{Node, Span};

use super::Run;
use crate::Context;

impl<'db> Run<'db> {
    /// The parts of a file's functions that the entry could reach with other inputs, in order.
    pub fn unreached(&self, Context { db, file, .. }: Context<'db>) -> Vec<Span> {
        let sightings = self.values.sightings().iter();
        let passed: HashSet<_> = sightings.map(|it| (it.item, it.point)).collect();
        let mut spans = Vec::new();
        for &item in self
            .values
            .functions()
            .iter()
            .filter(|it| it.file(db) == file)
        {
            let missed = missed(item.syntax(db), |point| passed.contains(&(item, point)));
            spans.extend(missed.into_iter().map(|tokens| item.span_of(db, tokens)));
        }
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| inner.end <= outer.end);
        spans
    }
}

/// Runs of statements, conditions, arms and right sides. Some may lie inside others.
fn missed(tree: &Tree, is_passed: impl Fn(Point) -> bool) -> Vec<Tokens> {
    let is_run = |id: &StatementId| is_passed(Point::Effect(Node::Statement(*id)));
    let (mut missed, mut optional) = (Vec::new(), Vec::<ExpressionId>::new());
    for statement in &tree.statements {
        match &statement.kind {
            S::Block(inner) => {
                if let (Some(&first), Some(&last)) =
                    (inner.iter().find(|it| !is_run(it)), inner.last())
                {
                    let (start, end) = (tree[first].tokens.start, tree[last].tokens.end);
                    missed.push(Tokens { start, end });
                }
            }
            S::If { arms, .. } => optional.extend(arms.iter().map(|arm| arm.0)),
            _ => {}
        }
    }
    let body = tree.function().map_or(0, |it| tree[it.body].tokens.start);
    for expression in tree.expressions.iter().filter(|it| it.tokens.start > body) {
        match expression.kind {
            E::Conditional {
                then, otherwise, ..
            } => optional.extend([then, otherwise]),
            E::Binary {
                operator: BinaryOperator::And | BinaryOperator::Or,
                right,
                ..
            } => optional.push(right),
            _ => {}
        }
    }
    optional.retain(|&id| !is_passed(Point::Value(Node::Expression(id))));
    missed.extend(optional.into_iter().map(|id| tree[id].tokens));
    missed
}
