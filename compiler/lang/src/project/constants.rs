//! Matches new values with the constants of a file.

use crate::definition::Definition;
use crate::parse::ItemKind;
use crate::{Code, Db, Diagnostic, File, Item, lower, spelling};

impl Definition {
    /// Whether the file has a constant of this name.
    pub fn applies_to(&self, db: &dyn Db, file: File) -> bool {
        constants(db, file).any(|it| it.name(db) == self.name)
    }

    /// The constant of the file that the name may be a misspelling of.
    pub fn closest_in<'db>(&self, db: &'db dyn Db, file: File) -> Option<&'db str> {
        spelling::closest(&self.name, constants(db, file).map(|it| it.name(db)))
    }

    /// The warning for a project's constant that none of its programs has.
    pub fn unused(&self) -> Option<Diagnostic> {
        let message = format!("no program has a constant `{}`", self.name);
        let warning = Diagnostic::new(Code::UnusedConstant, self.place.clone()?, message);
        Some(warning.label("this changes nothing"))
    }
}

fn constants(db: &dyn Db, file: File) -> impl Iterator<Item = Item<'_>> {
    let items = file.items(db).iter().copied();
    items.filter(move |item| item.declares(db) == ItemKind::Constant)
}

/// An error for each new value that does not have its constant's type.
pub(crate) fn misfits(db: &dyn Db, file: File) -> impl Iterator<Item = Diagnostic> {
    constants(db, file).filter_map(move |item| {
        let (definition, value) = lower::new_value(db, item)?;
        let wanted = item.value_type(db);
        let fault = value.err().filter(|_| !wanted.is_unknown())?;
        let message = format!(
            "`{}` is `{wanted}`, but its new value {fault}",
            item.name(db)
        );
        let error = Diagnostic::new(Code::Project, item.name_place(db).locate(db), message);
        let error = error.label(format!("this is `{wanted}`"));
        Some(match &definition.place {
            Some(place) => error.cause(place.clone(), "the new value"),
            None => error.note("the new value comes from `-D`"),
        })
    })
}
