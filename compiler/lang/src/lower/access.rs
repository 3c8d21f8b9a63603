//! Parts of values: fields, components and elements.
//!
//! A path such as `a[i].b.x` is followed in one step, so that reading a part of a large variable
//! never copies the rest.

use smallvec::{SmallVec, smallvec};

use super::expression::Step;
use super::scalar::Scalar;
use super::{Lowerer, Node, Outcome, Stop, constants};
use crate::check::{Target, component, element_at};

use crate::parse::{ExpressionId, ExpressionKind as E, LocalId};
use crate::types::Type;

/// The scalars of a value that a path may lead to.
pub(super) struct Selection {
    /// Where the part starts, for each combination of the choices. The last one changes fastest.
    starts: SmallVec<[usize; 1]>,
    /// After a swizzle, how far each component is from the start.
    picks: Option<SmallVec<[usize; 4]>>,
    width: usize,
    /// Each index that is only known when running, and how many elements it chooses from.
    choices: Vec<(Scalar, usize)>,
}

impl Selection {
    fn offset(&self, scalar: usize) -> usize {
        self.picks.as_ref().map_or(scalar, |picks| picks[scalar])
    }

    /// The scalars of the first combination, then those of the second, and so on.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        let part = move |start| (0..self.width).map(move |scalar| start + self.offset(scalar));
        self.starts.iter().copied().flat_map(part)
    }

    /// Goes on to the parts that start at these scalars of the current one.
    fn narrow(&mut self, parts: impl Iterator<Item = usize> + Clone) {
        let within = |&start: &usize| parts.clone().map(move |part| (start, part));
        let pairs = self.starts.iter().flat_map(within);
        self.starts = pairs
            .map(|(start, part)| start + self.offset(part))
            .collect();
        self.picks = None;
    }
}

impl<'db> Lowerer<'db> {
    /// The value that a path starts from, and its fields and indices from the last to the first.
    fn path(&self, mut id: ExpressionId) -> (ExpressionId, SmallVec<[ExpressionId; 4]>) {
        let mut links = SmallVec::new();
        loop {
            id = match self.tree[id].kind {
                E::Group(inner) => inner,
                E::Swizzle { base, .. } | E::Index { base, .. } if !self.is_stored(id) => {
                    links.push(id);
                    base
                }
                _ => return (id, links),
            };
        }
    }

    /// Whether an expression names a local or a constant.
    pub(super) fn is_stored(&self, id: ExpressionId) -> bool {
        matches!(self.tree[id].kind, E::Name(_) | E::Swizzle { .. })
            && self.semantics.target(id).is_some()
    }

    fn index_of(&self, link: ExpressionId) -> Option<ExpressionId> {
        match self.tree[link].kind {
            E::Index { index, .. } => Some(index),
            _ => None,
        }
    }

    /// Plans the indices of a path, and the value that it starts from unless that has a name.
    pub(super) fn enter_path(&mut self, id: ExpressionId) {
        let (root, links) = self.path(id);
        self.steps.push(Step::Finish(id));
        for &link in &links {
            if let Some(index) = self.index_of(link) {
                let during = Step::Fold(self.is_folding || self.semantics.is_constant(index));
                self.steps
                    .extend([Step::Fold(self.is_folding), Step::Enter(index), during]);
            }
        }
        if !self.is_stored(root) {
            self.steps.push(Step::Enter(root));
        }
    }

    /// Follows the links of a path, whose indices it takes off the stack.
    fn select(&mut self, links: &[ExpressionId]) -> Outcome<'db, Selection> {
        let indices = links.iter().filter_map(|&it| self.index_of(it)).count();
        let first = self.stack.len() - indices;
        let mut indices = self.stack[first..].iter();
        let mut selection = Selection {
            starts: smallvec![0],
            picks: None,
            width: 0,
            choices: Vec::new(),
        };
        for &link in links.iter().rev() {
            let width = self.width(link);
            match self.tree[link].kind {
                E::Swizzle { base, ref letters } => match self.semantics.type_of(base) {
                    Type::Struct(owner) => {
                        let field = owner.position(&letters.text).ok_or(Stop::Unsound)?;
                        selection.narrow([owner.fields[field].offset].into_iter());
                    }
                    _ => {
                        let picks = letters.text.chars().filter_map(component);
                        selection.picks = Some(picks.map(|it| selection.offset(it)).collect());
                    }
                },
                E::Index { base, index } => {
                    let (whole, count) = (self.semantics.type_of(base), self.width(base) / width);
                    let elements = match *indices.next().ok_or(Stop::Unsound)? {
                        Scalar::Known(number) if self.semantics.is_constant(index) => {
                            let element =
                                element_at(self.at(index), number, whole).map_err(Stop::Error)?;
                            element..element + 1
                        }
                        // The cast floors, and takes a NaN or a negative number to 0.
                        Scalar::Known(number) => {
                            let element = (number as usize).min(count - 1);
                            element..element + 1
                        }
                        running => {
                            selection.choices.push((running, count));
                            0..count
                        }
                    };
                    selection.narrow(elements.map(|it| it * width));
                }
                _ => return Err(Stop::Unsound),
            }
            selection.width = width;
        }
        self.stack.truncate(first);
        self.visit(links.len())?;
        self.visit_copy(selection.starts.len() * selection.width)?;
        Ok(selection)
    }

    /// Replaces what [`Self::enter_path`] has planned by the part that the path leads to.
    pub(super) fn read_path(&mut self, id: ExpressionId) -> Outcome<'db> {
        let (root, links) = self.path(id);
        let selection = self.select(&links)?;
        let mut start = self.stack.len();
        match self.semantics.target(root).filter(|_| self.is_stored(root)) {
            Some(Target::Local(local)) => {
                let scalars = &self.locals[local.index()];
                self.stack
                    .extend(selection.positions().map(|at| scalars[at]));
                self.note_owner(Node::Expression(root), local)?;
                self.set_node(Node::Expression(id));
            }
            Some(Target::Item(constant)) => {
                let numbers = constants::numbers(self.db, constant)?;
                self.stack
                    .extend(selection.positions().map(|at| Scalar::Known(numbers[at])));
            }
            _ => {
                let whole = start - self.width(root)..start;
                selection
                    .positions()
                    .for_each(|at| self.stack.push(self.stack[whole.start + at]));
                start = whole.start;
                self.stack.drain(whole);
            }
        }
        for &(index, count) in selection.choices.iter().rev() {
            let (all, width) = (self.stack.split_off(start), selection.width);
            let columns = all
                .chunks(count * width)
                .flat_map(|it| (0..width).map(move |at| &it[at..]));
            let candidates =
                Vec::from_iter(columns.map(|it| it.iter().copied().step_by(width).collect()));
            let chosen = self.look_up(index, &candidates)?;
            self.stack.extend(chosen);
        }
        Ok(())
    }

    /// The variable that is assigned to, and its part. It is `None` for a `_`.
    pub(super) fn place(&mut self, id: ExpressionId) -> Outcome<'db, Option<(LocalId, Selection)>> {
        let (root, links) = self.path(id);
        let Some(Target::Local(local)) = self.semantics.target(root) else {
            return Ok(None);
        };
        for &link in links.iter().rev() {
            if let Some(index) = self.index_of(link) {
                self.expression(index, self.semantics.is_constant(index))?;
            }
        }
        let width = self.width(id);
        Ok(Some((
            local,
            Selection {
                width,
                ..self.select(&links)?
            },
        )))
    }

    /// Stores the scalars that the stack has from `source` on.
    pub(super) fn write(
        &mut self,
        local: LocalId,
        selection: &Selection,
        source: usize,
    ) -> Outcome<'db> {
        let mut hits: SmallVec<[Scalar; 1]> = smallvec![Scalar::Known(1.0)];
        for &(index, count) in &selection.choices {
            let own = self.hits(index, count)?;
            let pairs = hits
                .iter()
                .flat_map(|&outer| own.iter().map(move |&inner| (outer, inner)));
            let both = pairs.map(|(outer, inner)| self.choice(inner, Scalar::Known(0.0), outer));
            hits = both.collect::<Outcome<_>>()?;
        }
        for (order, at) in selection.positions().enumerate() {
            let (new, old) = (
                self.stack[source + order % selection.width],
                self.locals[local.index()][at],
            );
            self.locals[local.index()][at] =
                self.choice(new, old, hits[order / selection.width])?;
        }
        self.label(local, selection.positions())
    }
}
