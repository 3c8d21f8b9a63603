//! What a program needs from a table.

use fmag_bytecode::Signature;

use crate::wording::list;

/// The columns that a table must supply, in the order of a row without a header.
#[derive(Clone, Debug)]
pub struct Columns {
    pub(crate) names: Vec<String>,
    /// Whether the program's author chose the names, so that a header must use them.
    pub(crate) are_named: bool,
}

impl Columns {
    /// The program's inputs, after a `program` column where each row picks a program.
    pub fn new(signature: &Signature, has_program_index: bool) -> Self {
        let index = has_program_index.then(|| "program".to_owned());
        let inputs = signature.components();
        let inputs = inputs.map(|(parameter, component)| parameter.component_name(component));
        let unnamed = Signature::scalars("", signature.inputs(), 0);
        Self {
            names: index.into_iter().chain(inputs).collect(),
            are_named: signature.parameters != unnamed.parameters,
        }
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
