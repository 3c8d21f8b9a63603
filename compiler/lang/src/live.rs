//! The values in the registers, by the names that the source gives them.

use fmag_ir::Held;
use rustc_hash::FxHashMap;

use crate::Db;
use crate::build::Built;
use crate::parse::Node;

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
        let node_of = |instruction| self.own_node(instruction);
        let node = peak.instruction.and_then(node_of);
        let (item, tree) = (self.item(), self.item().syntax(db));
        let inputs: Vec<_> = self.program().signature().components().collect();
        let quote = |node: Node| format!("`{}`", abridge(item.quote(db, tree.tokens_of(node))));
        let describe = |held| match held {
            Held::Input(index) => format!("`{}`", inputs[index].0.name),
            Held::Result(instruction) => match self.origin(instruction)[..] {
                [] => "a result".into(),
                [(_, made), _, ..] if Some(made) == node => format!("the work of {}", quote(made)),
                [(_, made), ..] => match self.compiled().label(instruction).and_then(Node::of) {
                    Some(Node::Local(local)) => format!("`{}`", tree[local].name.text),
                    _ => quote(made),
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
