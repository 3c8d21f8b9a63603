//! The values in the registers, by the names that the source gives them.

use fmag_ir::Held;
use rustc_hash::FxHashMap;

use crate::Db;
use crate::build::Built;
use crate::check::Target;
use crate::parse::{
    ExpressionId, ExpressionKind as E, LocalId, Node, StatementId, StatementKind as S, Tree,
};

/// The point of a program at which the most registers are live.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peak {
    /// The node of the compiled function that is running. `None` before or after all of them.
    pub node: Option<Node>,
    /// What is live, in the order of the registers.
    pub live: Vec<LiveValue>,
}

/// A variable or an intermediate result that takes up registers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveValue {
    /// A name or a short expression in backticks, or a few words.
    pub description: String,
    /// How many registers it takes.
    pub registers: usize,
}

impl<'db> Built<'db> {
    /// Where the most registers are live, and what they hold.
    pub fn peak(&self, db: &'db dyn Db) -> Peak {
        let peak = self.compiled().peak();
        let node_of = |instruction| self.origin(instruction).first().map(|&(_, node)| node);
        let (node, owners) = (peak.instruction.and_then(node_of), self.owners(db));
        let (item, tree) = (self.item(), self.item().syntax(db));
        let inputs: Vec<_> = self.program().signature().components().collect();
        let quote = |node: Node| format!("`{}`", abridge(item.quote(db, tree.tokens_of(node))));
        let describe = |held| match held {
            Held::Input(index) => format!("`{}`", inputs[index].0.name),
            Held::Result(instruction) => match self.origin(instruction)[..] {
                [] => "a result".into(),
                [(_, made), _, ..] if Some(made) == node => format!("the work of {}", quote(made)),
                [(_, made), ..] => match owners.get(&made) {
                    Some(&local) => format!("`{}`", tree[local].name.text),
                    None => quote(made),
                },
            },
        };
        let (mut live, mut indices) = (Vec::<LiveValue>::new(), FxHashMap::default());
        for description in peak.live.iter().map(|&(_, held)| describe(held)) {
            let index = *indices.entry(description.clone()).or_insert(live.len());
            match live.get_mut(index) {
                Some(value) => value.registers += 1,
                None => live.push(LiveValue {
                    description,
                    registers: 1,
                }),
            }
        }
        Peak { node, live }
    }

    /// For each node whose result goes straight into one variable, that variable.
    fn owners(&self, db: &'db dyn Db) -> FxHashMap<Node, LocalId> {
        let (tree, semantics) = (self.item().syntax(db), self.item().meaning(db));
        let mut owners = FxHashMap::default();
        for (id, statement) in (0..).map(StatementId).zip(&tree.statements) {
            let (local, value) = match statement.kind {
                S::Declare {
                    ref locals, value, ..
                } if locals.len() == 1 => (locals[0], Some(value)),
                S::Assign {
                    target,
                    operator,
                    value,
                    ..
                } => match semantics.target(tree[target].first) {
                    Some(Target::Local(local)) => (local, operator.is_none().then_some(value)),
                    _ => continue,
                },
                S::If { .. } => match semantics.assigned.get(&id).map(Vec::as_slice) {
                    Some(&[only]) => (only, None),
                    _ => continue,
                },
                _ => continue,
            };
            owners.insert(Node::Statement(id), local);
            let is_constructor = |id| semantics.target(id) == Some(Target::Constructor);
            let parts = value
                .map(|value| producers(tree, value, is_constructor))
                .unwrap_or_default();
            owners.extend(
                parts
                    .into_iter()
                    .map(|part| (Node::Expression(part), local)),
            );
        }
        owners
    }
}

/// The expressions that compute the components of `value`, past those that only arrange them.
fn producers(
    tree: &Tree,
    value: ExpressionId,
    is_constructor: impl Fn(ExpressionId) -> bool,
) -> Vec<ExpressionId> {
    let (mut work, mut found) = (vec![value], Vec::new());
    while let Some(id) = work.pop() {
        match &tree[id].kind {
            kind @ (E::Group(_) | E::Swizzle { .. }) => work.extend(kind.children()),
            kind if is_constructor(id) => work.extend(kind.children()),
            _ => found.push(id),
        }
    }
    found
}

/// The text on one line, cut to a length that fits in a list.
fn abridge(text: &str) -> String {
    const MOST_CHARACTERS: usize = 32;
    let words = text
        .split_whitespace()
        .flat_map(|word| word.chars().chain([' ']));
    let mut short: String = words.take(MOST_CHARACTERS + 2).collect();
    short.pop();
    if short.chars().count() > MOST_CHARACTERS {
        short.pop();
        short.push('…');
    }
    short
}
