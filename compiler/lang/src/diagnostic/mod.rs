//! Diagnostics as plain data, and their renderings.

mod code;
mod excerpt;
mod pages;
mod render;

pub use code::Severity;
pub use pages::Code;

use crate::Location;

/// An error or a warning.
///
/// `L` is how places are given. Users of the crate meet only [`Location`].
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
#[non_exhaustive]
pub struct Diagnostic<L = Location> {
    /// The stable code, which also decides the severity.
    pub code: Code,
    /// The headline. It makes sense with nothing else beside it.
    pub message: String,
    /// The fault.
    pub primary: Label<L>,
    /// Its causes.
    pub secondary: Vec<Label<L>>,
    /// Facts that help to understand it.
    pub notes: Vec<String>,
    /// What to do about it.
    pub hints: Vec<Hint<L>>,
    /// Whether the first hint is the one right answer.
    pub(crate) is_certain: bool,
}

/// A remark on a place in the source.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Label<L = Location> {
    /// The place.
    pub location: L,
    /// The remark. It may be empty.
    pub message: String,
}

/// Advice, with the edits that carry it out where a program can make them.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Hint<L = Location> {
    /// The advice. It also serves as the title of a quick fix.
    pub message: String,
    /// Edits that do not overlap, in source order, to be made together. There may be none.
    pub edits: Vec<Edit<L>>,
}

/// A replacement of some text.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Edit<L = Location> {
    /// The text to remove. It is empty for an insertion.
    pub location: L,
    /// The text to put there.
    pub replacement: String,
}

impl<L> Diagnostic<L> {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    /// Whether this stops a build.
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// The hint that is the one right answer, if there is one. `fmagc fix` applies these.
    pub fn certain_fix(&self) -> Option<&Hint<L>> {
        let first = self.hints.first();
        first.filter(|hint| self.is_certain && !hint.edits.is_empty())
    }

    pub(crate) fn new(code: Code, location: L, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            primary: Label {
                location,
                message: String::new(),
            },
            secondary: Vec::new(),
            notes: Vec::new(),
            hints: Vec::new(),
            is_certain: false,
        }
    }

    /// Sets the remark at the fault.
    pub(crate) fn label(mut self, message: impl Into<String>) -> Self {
        self.primary.message = message.into();
        self
    }

    pub(crate) fn cause(mut self, location: L, message: impl Into<String>) -> Self {
        self.add_cause(location, message);
        self
    }

    pub(crate) fn add_cause(&mut self, location: L, message: impl Into<String>) {
        let message = message.into();
        self.secondary.push(Label { location, message });
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn hint(self, message: impl Into<String>) -> Self {
        self.fix(message, [])
    }

    pub(crate) fn fix<'a>(
        mut self,
        message: impl Into<String>,
        edits: impl IntoIterator<Item = (L, &'a str)>,
    ) -> Self {
        let edit = |(location, replacement): (L, &str)| Edit {
            location,
            replacement: replacement.to_owned(),
        };
        self.hints.push(Hint {
            message: message.into(),
            edits: edits.into_iter().map(edit).collect(),
        });
        self
    }

    /// A fix that keeps what the text meant, whatever language it came from.
    pub(crate) fn sure_fix<'a>(
        self,
        message: impl Into<String>,
        edits: impl IntoIterator<Item = (L, &'a str)>,
    ) -> Self {
        self.fix(message, edits).certain_if(true)
    }

    pub(crate) fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain, ..self }
    }

    /// The same diagnostic with its places given another way.
    pub(crate) fn map<M>(&self, convert: impl Fn(&L) -> M) -> Diagnostic<M> {
        let label = |label: &Label<L>| Label {
            location: convert(&label.location),
            message: label.message.clone(),
        };
        let edit = |edit: &Edit<L>| Edit {
            location: convert(&edit.location),
            replacement: edit.replacement.clone(),
        };
        let hint = |hint: &Hint<L>| Hint {
            message: hint.message.clone(),
            edits: hint.edits.iter().map(edit).collect(),
        };
        Diagnostic {
            code: self.code,
            message: self.message.clone(),
            primary: label(&self.primary),
            secondary: self.secondary.iter().map(label).collect(),
            notes: self.notes.clone(),
            hints: self.hints.iter().map(hint).collect(),
            is_certain: self.is_certain,
        }
    }
}
