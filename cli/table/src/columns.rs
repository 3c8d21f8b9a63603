//! What a program needs from a table.

use fmag_bytecode::{Interface, Leaf, Signature};

use crate::names::{self, Match};
use crate::wording::list;

/// The columns that a table supplies, in the order of a row without a header.
#[derive(Clone, Debug)]
pub struct Columns {
    pub(crate) names: Vec<String>,
    roles: Vec<Role>,
    are_named: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Role {
    /// Its input register. The column that picks a program has none.
    input: Option<usize>,
    /// The number of its leaf, if that has a default, so that a table may leave the column out.
    optional: Option<usize>,
}

impl Columns {
    /// The program's inputs, after a `program` column where each row picks a program. That one is
    /// `program_index` if an input has its name.
    pub fn new(signature: &Signature, has_program_index: bool) -> Self {
        Self::of_inputs(&Interface::from(signature).inputs, has_program_index)
    }

    /// As [`Self::new`], but a table may leave out the inputs that have defaults.
    pub fn of_inputs(inputs: &[Leaf], has_program_index: bool) -> Self {
        let (mut names, mut roles) = (Vec::new(), Vec::new());
        for (index, leaf) in inputs.iter().enumerate() {
            for component in 0..leaf.width {
                names.push(leaf.component_name(component));
                roles.push(Role {
                    input: Some(roles.len()),
                    optional: leaf.default.is_some().then_some(index),
                });
            }
        }
        let unnamed = Signature::scalars("", names.len(), 0).parameters;
        if has_program_index {
            let mut index = "program".to_owned();
            while names.iter().any(|name| names::is_alike(name, &index)) {
                index += "_index";
            }
            names.insert(0, index);
            roles.insert(0, Role::default());
        }
        Self {
            names,
            roles,
            are_named: !inputs.iter().map(Leaf::parameter).eq(unnamed),
        }
    }

    /// The same columns without the input registers that get their values elsewhere.
    #[must_use]
    pub fn without(&self, is_given: impl Fn(usize) -> bool) -> Self {
        self.keep(|column| !self.roles[column].input.is_some_and(&is_given))
    }

    fn keep(&self, mut is_kept: impl FnMut(usize) -> bool) -> Self {
        let kept = (0..self.width()).filter(|&column| is_kept(column));
        let (names, roles) = kept
            .map(|at| (self.names[at].clone(), self.roles[at]))
            .unzip();
        Self {
            names,
            roles,
            are_named: self.are_named,
        }
    }

    /// The columns that `count` values in order stand for: every needed one, and as many of the
    /// first leaves with defaults as there are values left. `None` if that does not come out even.
    pub fn counted(&self, count: usize) -> Option<Self> {
        let mut optional = self.roles.iter().filter_map(|role| role.optional);
        let first_left_out = optional.nth(count.checked_sub(self.fewest())?);
        let is_kept = |leaf| first_left_out.is_none_or(|first| leaf < first);
        let kept = self.keep(|column| self.roles[column].optional.is_none_or(is_kept));
        (kept.width() == count).then_some(kept)
    }

    /// Every needed column, and the others that these headings name.
    pub(crate) fn headed(&self, cells: &[&str]) -> Self {
        let found = names::find(&self.names, cells);
        self.keep(|at| self.roles[at].optional.is_none() || found[at] != Match::Missing)
    }

    /// Whether the program's author chose the names. Those of bare assembly mean nothing.
    pub fn are_named(&self) -> bool {
        self.are_named
    }

    /// The input register of each column, but for the one that picks a program.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.roles.iter().filter_map(|role| role.input)
    }

    /// Where each of these columns is among the others, unless one is missing there.
    pub fn positions_in(&self, others: &Self) -> Option<Vec<usize>> {
        self.find_in(others).into_iter().collect()
    }

    /// Where each of these columns is among the others, if it is.
    pub fn find_in(&self, others: &Self) -> Vec<Option<usize>> {
        self.find_among(&others.names)
    }

    /// Where each of these columns is among some headings, if it is.
    pub fn find_among(&self, headings: &[String]) -> Vec<Option<usize>> {
        let cells: Vec<_> = headings.iter().map(String::as_str).collect();
        let position = |found| match found {
            Match::At(position) => Some(position),
            Match::Missing | Match::Twice(..) => None,
        };
        names::find(&self.names, &cells)
            .into_iter()
            .map(position)
            .collect()
    }

    /// The number of values in a row.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The number of columns that have no default.
    pub fn fewest(&self) -> usize {
        self.roles.iter().filter(|it| it.optional.is_none()).count()
    }

    /// The names of the columns, for a message.
    pub fn names(&self) -> String {
        list(&self.names)
    }

    /// The same without the column that picks a program.
    pub fn input_names(&self) -> String {
        self.keep(|at| self.roles[at].input.is_some()).names()
    }

    /// Which columns may be left out, as the end of a message. Empty if none may.
    pub fn choices(&self) -> String {
        match self.keep(|column| self.roles[column].optional.is_some()) {
            optional if optional.width() == 0 => String::new(),
            optional => format!("; there are defaults for {}", optional.names()),
        }
    }

    /// The number of columns and their names, for a message.
    pub(crate) fn describe(&self) -> String {
        format!("{} ({}{})", self.width(), self.names(), self.choices())
    }
}
