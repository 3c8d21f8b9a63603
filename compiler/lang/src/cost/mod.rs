//! What a function costs, and which of its lines and calls the cost goes to.
//!
//! Every figure is read from the program that [`Item::compile`] makes, so an editor's hover,
//! `fmagc cost` and `fmagc build` cannot disagree.
//!
//! ```
//! use fmag_lang::{Database, Options, cost::Cost};
//!
//! let mut db = Database::new();
//! let file = db.set_text("a.sl", "fn main(x: f32) -> f32 {\n    return x * x + 1;\n}");
//! let cost = Cost::of(&db, file.items(&db)[0], Options::default()).unwrap();
//! assert_eq!(cost.program().code().len(), 2);
//! assert_eq!((cost.lines(), cost.shuffle()), (vec![(2, 2)], 0));
//! ```

mod listing;
pub(crate) mod size;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fmag_bytecode::{Instruction, Interface, Program};
use fmag_ir::{Compiled, Spending};
use rustc_hash::FxHashMap;

pub use listing::Listing;
pub use size::affordable;

use crate::build::{Built, Failure};
use crate::check::Target;
use crate::limits::POLL_INTERVAL;
use crate::parse::{ExpressionKind as E, Node, StatementKind};
use crate::{Db, Item, Options, Span};

/// A compiled function, with its instructions sorted by where they came from.
#[derive(Clone, Copy)]
pub struct Cost<'db> {
    db: &'db dyn Db,
    built: &'db Built<'db>,
    /// The program of `built`, or its setup.
    compiled: &'db Compiled,
}

/// All the calls to one name in a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallCost<'db> {
    /// The name, or `/` or `%`, which call the library.
    pub name: &'db str,
    /// How many of the calls in the source have instructions.
    pub sites: usize,
    /// Their instructions, without those of the arguments.
    pub instructions: usize,
}

impl<'db> Cost<'db> {
    /// Compiles a function as the entry of a program.
    pub fn of(
        db: &'db dyn Db,
        function: Item<'db>,
        options: Options,
    ) -> Result<Self, &'db Failure<'db>> {
        let built = function.compile(db, options)?;
        let compiled = built.compiled();
        Ok(Self {
            db,
            built,
            compiled,
        })
    }

    /// The work that depends only on uniforms, if there are any. Its program, lines, calls and
    /// instructions are those of the setup program.
    #[doc(hidden)]
    pub fn setup(self) -> Option<Self> {
        let compiled = self.compiled.setup()?;
        Some(Self { compiled, ..self })
    }

    /// The inputs, uniforms and results, with their doc comments and `bool`s.
    #[doc(hidden)]
    pub fn interface(self) -> &'db Interface {
        self.compiled.interface()
    }

    /// The program, which has the totals: instructions, registers, depth and estimates.
    pub fn program(self) -> &'db Program {
        &self.compiled.program
    }

    /// Each line that has instructions, counted from 1, and how many. They are in order, and add
    /// up to the program's length with [`shuffle`](Self::shuffle).
    pub fn lines(self) -> Vec<(usize, usize)> {
        let mut lines = BTreeMap::new();
        for (node, instructions) in self.by_node() {
            *lines.entry(self.line_of(node)).or_default() += instructions;
        }
        lines.into_iter().collect()
    }

    /// The instructions that only move results into the output registers.
    pub fn shuffle(self) -> usize {
        self.nodes().filter(Option::is_none).count()
    }

    /// The calls that have instructions, dearest first.
    pub fn calls(self) -> Vec<CallCost<'db>> {
        let mut calls = BTreeMap::new();
        for (node, instructions) in self.by_node() {
            if let Some(name) = self.callee(node) {
                let call = calls.entry(name).or_insert(CallCost {
                    name,
                    sites: 0,
                    instructions: 0,
                });
                call.sites += 1;
                call.instructions += instructions;
            }
        }
        let mut calls: Vec<_> = calls.into_values().collect();
        calls.sort_by_key(|call| Reverse(call.instructions));
        calls
    }

    /// The instructions of one operator or call, without those of its operands.
    pub fn instructions_of(self, node: Node) -> Vec<Instruction> {
        let all = self.program().code().iter().zip(self.nodes());
        all.filter_map(|(&step, made_by)| (made_by == Some(node)).then_some(step))
            .collect()
    }

    /// How many instructions the tolerances save.
    #[doc(hidden)]
    pub fn saved(self) -> usize {
        self.compiled.saved()
    }

    /// What became of each call of a routine under a tolerance, with the routine's name. With a
    /// node of this function or of one that it calls, only of the calls that lie within that.
    #[doc(hidden)]
    pub fn spending(self, within: Option<(Item<'db>, Node)>) -> Vec<(&'db str, &'db Spending)> {
        let functions = self.built.functions();
        let is_within = |call: &&Spending| {
            let mut places = call.at.iter().map(|it| functions.node(&it.symbol, it.site));
            within.is_none() || places.any(|place| place == within)
        };
        let named = |call: &'db Spending| Some((functions.item(&call.callee)?.name(self.db), call));
        self.compiled
            .spending()
            .iter()
            .filter(is_within)
            .filter_map(named)
            .collect()
    }

    /// The line on which the most registers are live, and what they hold there.
    ///
    /// Before the first instruction and in the final shuffle, it is the line of the function's name.
    pub fn peak(self) -> (usize, Vec<crate::LiveValue>) {
        let peak = self.built.peak(self.db);
        let header = || self.line_at(self.function().name_span(self.db).start);
        (
            peak.node.map_or_else(header, |node| self.line_of(node)),
            peak.live,
        )
    }

    fn function(self) -> Item<'db> {
        self.built.item()
    }

    /// For each instruction, the part of the function's own text that it came from.
    fn nodes(self) -> impl Iterator<Item = Option<Node>> {
        (0..self.program().code().len()).map(move |index| {
            if index % POLL_INTERVAL == 0 {
                self.db.unwind_if_revision_cancelled();
            }
            let site = self.compiled.entry_site(index)?;
            Node::of(site)
        })
    }

    fn by_node(self) -> FxHashMap<Node, usize> {
        let mut counts = FxHashMap::default();
        for node in self.nodes().flatten() {
            *counts.entry(node).or_default() += 1;
        }
        counts
    }

    fn callee(self, node: Node) -> Option<&'db str> {
        let function = self.function();
        let tree = function.syntax(self.db);
        let operator = match node {
            Node::Expression(id) => match (&tree[id].kind, function.meaning(self.db).target(id)?) {
                (&E::Binary { operator, .. }, _) => operator,
                (_, Target::Item(callee)) => return Some(callee.name(self.db)),
                _ => return None,
            },
            Node::Statement(id) => match tree[id].kind {
                StatementKind::Assign { operator, .. } => operator?,
                _ => return None,
            },
            Node::Local(_) => return None,
        };
        let scope = function.file(self.db).scope(self.db);
        scope
            .operator_function(self.db, operator)
            .map(|_| operator.symbol())
    }

    fn sign_of(self, node: Node) -> Span {
        let function = self.function();
        function.span_of(self.db, function.syntax(self.db).sign_of(node))
    }

    fn line_of(self, node: Node) -> usize {
        self.line_at(self.sign_of(node).start)
    }

    fn line_at(self, offset: usize) -> usize {
        self.function()
            .file(self.db)
            .source(self.db)
            .line_at(offset)
    }
}

#[allow(deprecated, reason = "it stays where it was released")]
pub use crate::released::sign;
