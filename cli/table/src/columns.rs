//! What a program needs from a table.

use fmag_bytecode::Signature;

use crate::names::{self, Match};
use crate::wording::list;

/// The columns that a table must supply, in the order of a row without a header.
#[derive(Clone, Debug)]
pub struct Columns {
    pub(crate) names: Vec<String>,
    are_named: bool,
}

impl Columns {
    /// The program's inputs, after a `program` column where each row picks a program. That one is
    /// `program_index` if an input has its name.
    pub fn new(signature: &Signature, has_program_index: bool) -> Self {
        let inputs = signature.components();
        let inputs = inputs.map(|(parameter, component)| parameter.component_name(component));
        let mut names: Vec<_> = inputs.collect();
        if has_program_index {
            let mut index = "program".to_owned();
            while names.iter().any(|name| names::is_alike(name, &index)) {
                index += "_index";
            }
            names.insert(0, index);
        }
        let unnamed = Signature::scalars("", signature.inputs(), 0);
        Self {
            names,
            are_named: signature.parameters != unnamed.parameters,
        }
    }

    /// Whether the program's author chose the names. Those of bare assembly mean nothing.
    pub fn are_named(&self) -> bool {
        self.are_named
    }

    /// Where each of these columns is among the others, unless one is missing there.
    pub fn positions_in(&self, others: &Self) -> Option<Vec<usize>> {
        let cells: Vec<_> = others.names.iter().map(String::as_str).collect();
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

    /// The names of the columns, for a message.
    pub fn names(&self) -> String {
        list(&self.names)
    }

    /// The number of columns and their names, for a message.
    pub(crate) fn describe(&self) -> String {
        format!("{} ({})", self.width(), self.names())
    }
}
