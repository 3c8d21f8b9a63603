//! What one run of a function shows in the source: its values, its path and its faults.

pub mod inputs;
mod unreached;

use std::collections::{BTreeMap, HashMap, HashSet};

use fmag_bytecode::Leaf;
use fmag_lang::internal::syntax::{ExpressionKind as E, StatementKind};
use fmag_lang::internal::values::{Detail, Fault, Point, Sighting, Values, spell};
use fmag_lang::internal::{Diagnostic, Item, Node, Span};

use self::inputs::Inputs;
use crate::Context;
use crate::function::Function;
use crate::hints::{Hint, HintKind, end_of_code};
use crate::markup::Markup;
use crate::obstacle::Obstacle;

/// The most rows of a hover. The last value is always among them.
const HOVERED_VALUES: usize = 256;

/// The most characters of one value in a hint.
const HINTED_CHARACTERS: usize = 72;

const SHOWN_FAULTS: usize = 16;

pub struct Run<'db> {
    pub function: Function<'db>,
    /// What each input and uniform was set to.
    pub inputs: Inputs,
    values: Values<'db>,
}

impl<'db> Run<'db> {
    pub fn new(function: Function<'db>, inputs: &Inputs) -> Result<Self, Obstacle> {
        let tracer = function.tracer()?;
        let leaves = [&tracer.interface().inputs, &tracer.interface().uniforms];
        let [row, uniforms] = leaves.map(|leaves| inputs::components(leaves, inputs));
        let mut numbers = row.iter().chain(&uniforms).copied();
        let named = |leaf: &Leaf| {
            let own = numbers.by_ref().take(leaf.width as usize);
            (leaf.name.clone(), own.collect())
        };
        Ok(Self {
            function,
            inputs: leaves.into_iter().flatten().map(named).collect(),
            values: tracer.run(function.context.db, &row, &uniforms),
        })
    }

    /// What the function returned, in words.
    pub fn results(&self) -> String {
        let header = self.function.item.function_header(self.function.context.db);
        header.map_or_else(String::new, |it| {
            abridged(spell(&it.result, self.values.results(), Detail::Brief))
        })
    }

    /// The operation behind a NaN of the results, or else the first fault.
    pub fn cause(&self) -> Option<Diagnostic> {
        Some(self.values.diagnostic(self.values.cause()?))
    }

    /// The faults in a file, one for each place.
    pub fn faults(&self, Context { db, file, .. }: Context<'db>) -> Vec<Diagnostic> {
        let mut places = HashSet::new();
        let all = self.values.cause().into_iter().chain(self.values.faults());
        let own = all.filter(|it| it.place().0.file(db) == file && places.insert(it.place()));
        let shown = own.take(SHOWN_FAULTS);
        shown.map(|fault| self.values.diagnostic(fault)).collect()
    }

    /// One hint for each line that gives a variable a value, or returns one.
    pub fn hints(&self, context: Context<'db>, asked: Span) -> Vec<Hint> {
        let (db, source, cause) = (context.db, context.source(), self.values.cause());
        let mut lines = BTreeMap::<usize, BTreeMap<usize, String>>::new();
        let shown =
            HashMap::from_iter(context.items_in(asked).map(|it| (it, returns(context, it))));
        for ((item, point), seen) in self.noteworthy(&shown) {
            let tree = item.syntax(db);
            let start = item.span_of(db, tree.tokens_of(point.node())).start;
            let lead = match seen[0].binding(db) {
                Some(local) => format!("{} =", tree[local].name.text),
                None => "returns".to_owned(),
            };
            let line = lines.entry(seen[0].line(db)).or_default();
            line.insert(start, format!("{lead} {}", self.telling(&seen, cause)));
        }
        let hint = |(line, labels): (usize, BTreeMap<usize, String>)| Hint {
            offset: end_of_code(context, source.line_span(line)),
            label: Vec::from_iter(labels.into_values()).join(", "),
            kind: HintKind::Value,
        };
        let hints = lines.into_iter().map(hint);
        hints.filter(|hint| asked.touches(hint.offset)).collect()
    }

    /// The sightings of each binding of these functions, and of each of their listed points.
    fn noteworthy(
        &self,
        functions: &HashMap<Item<'db>, HashSet<Point>>,
    ) -> HashMap<(Item<'db>, Point), Vec<&Sighting<'db>>> {
        let (db, mut found) = (self.function.context.db, HashMap::<_, Vec<_>>::new());
        for sighting in self.values.sightings() {
            if let Some(listed) = functions.get(&sighting.item)
                && (sighting.binding(db).is_some() || listed.contains(&sighting.point))
            {
                let key = (sighting.item, sighting.point);
                found.entry(key).or_default().push(sighting);
            }
        }
        found
    }

    /// Of several values, the one on the way to the fault says most, and otherwise the last.
    fn telling(&self, seen: &[&Sighting<'db>], cause: Option<&Fault<'db>>) -> String {
        let is_around =
            |it: &&Sighting| cause.is_some_and(|cause| self.values.is_around(it, cause));
        let index = seen.iter().position(is_around).unwrap_or(seen.len() - 1);
        let value = abridged(self.values.spell(seen[index], Detail::Brief));
        match seen.len() {
            1 => value,
            count => format!("{value} [{} of {count}]", index + 1),
        }
    }

    /// Each value of the variable, the call or the operator at an offset.
    pub fn hover(&self, context: Context<'db>, offset: usize) -> Option<Markup> {
        let (db, item) = (context.db, context.items_in(Span::at(offset)).last()?);
        let tree = item.syntax(db);
        let at = |offset| item.tokens_before(db, offset);
        let own = Vec::from_iter(self.values.sightings().iter().filter(|it| it.item == item));
        let on_token = |token: u32| {
            let is_there = |it: &&&Sighting| {
                is_hoverable(context, it) && tree.sign_of(it.point.node()).start == token
            };
            // The target of a `+=` is read before it is assigned to.
            let mut there = own.iter().filter(is_there);
            (there.clone().find(|it| it.binding(db).is_some())).or_else(|| there.next())
        };
        let point = on_token(at(offset))
            .or_else(|| on_token(at(offset).checked_sub(1)?))?
            .point;
        let is_listed = |it: &&Sighting| match point {
            Point::Value(Node::Local(local)) => it.binding(db) == Some(local),
            _ => it.point == point,
        };
        let mut listed = Vec::from_iter(own.into_iter().filter(is_listed));
        if !listed.iter().all(|it| self.values.is_component(it)) {
            listed.retain(|it| !self.values.is_component(it));
        }
        let mut markup = Markup::default();
        markup.code("text", self.table(&listed));
        Some(markup)
    }

    fn table(&self, seen: &[&Sighting<'db>]) -> String {
        let db = self.function.context.db;
        let has_several_places = seen.iter().any(|it| it.point != seen[0].point);
        let row = |sighting: &&Sighting<'db>| {
            let place = has_several_places.then(|| format!("line {}", sighting.line(db)));
            let circumstances =
                Some(self.values.circumstances(sighting)).filter(|it| !it.is_empty());
            let when = Vec::from_iter(place.into_iter().chain(circumstances)).join(", ");
            (self.values.spell(sighting, Detail::Full), when)
        };
        let hidden = seen.len().saturating_sub(HOVERED_VALUES);
        let (first, last) = seen.split_at(seen.len() - 1);
        let mut rows = Vec::from_iter(first[..first.len() - hidden].iter().map(row));
        rows.extend((hidden > 0).then(|| ("…".to_owned(), format!("{hidden} more"))));
        rows.extend(last.iter().map(row));
        let widths = rows.iter().map(|(value, _)| value.chars().count());
        let width = widths.max().unwrap_or(0).min(HINTED_CHARACTERS);
        let lines = rows
            .iter()
            .map(|(value, when)| format!("= {value:width$}  {when}"));
        lines
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect()
    }
}

/// The values that a function's `return` statements give.
fn returns<'db>(context: Context<'db>, item: Item<'db>) -> HashSet<Point> {
    let statements = item.syntax(context.db).statements.iter();
    let values = statements.filter_map(|statement| match statement.kind {
        StatementKind::Return(value) => Some(Point::Value(Node::Expression(value))),
        _ => None,
    });
    values.collect()
}

/// Whether its token stands for its value, as the first token of a larger expression does not.
fn is_hoverable<'db>(Context { db, .. }: Context<'db>, sighting: &Sighting<'db>) -> bool {
    match sighting.point {
        Point::Value(Node::Expression(id)) => !matches!(
            sighting.item.syntax(db)[id].kind,
            E::Number(_) | E::Bool(_) | E::Group(_) | E::Tuple(_) | E::Repeat { .. }
        ),
        Point::Effect(Node::Statement(_)) => false,
        _ => true,
    }
}

fn abridged(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(HINTED_CHARACTERS) {
        text.truncate(text[..end].rfind(' ').map_or(end, |space| space + 1));
        text.push('…');
    }
    text
}
