//! From a function to native code, with its author's names.

use fmag_ir::internal::{Fact, export_named};
use fmag_ir::{Export, Place};

use super::{Cause, Failure, link};
use crate::lower::{self, Linked};
use crate::parse::Node;
use crate::types::Type;
use crate::{Db, Item, Options};

impl<'db> Item<'db> {
    /// The function and all that it calls, as one function in another language.
    pub fn export(
        self,
        db: &'db dyn Db,
        options: Options,
        export: &Export,
    ) -> Result<String, Failure<'db>> {
        let Linked { module, functions } = link(db, self, Fact::ALL)?;
        let namer = |place: Place<&str>, component: usize| {
            let (item, Node::Local(local)) = functions.node(place.symbol, place.site)? else {
                return None;
            };
            let name = item.syntax(db)[local].name.text.to_string();
            Some(path(
                name,
                item.meaning(db).local_type(local).clone(),
                component,
            ))
        };
        let text = export_named(&module, lower::symbol(db, self), &options, export, &namer);
        text.map_err(|error| Failure {
            item: self,
            cause: Cause::Refused(Box::new(error), functions),
        })
    }
}

/// The name of one scalar in a value, such as `ray.ends[1].x`.
fn path(mut name: String, mut whole: Type, mut scalar: usize) -> String {
    loop {
        let (step, offset, part) = match (&whole, whole.element()) {
            (Type::Struct(owner), _) => {
                let Some(field) = owner.fields.iter().rfind(|it| it.offset <= scalar) else {
                    return name;
                };
                (
                    format!(".{}", field.name),
                    field.offset,
                    field.declared.clone(),
                )
            }
            (Type::Float(_) | Type::Bools(_), Some((element, _))) => (
                format!(".{}", ["x", "y", "z", "w"][scalar]),
                scalar,
                element,
            ),
            (_, Some((element, _))) => {
                let index = scalar / element.width();
                (format!("[{index}]"), index * element.width(), element)
            }
            (_, None) => return name,
        };
        (name, whole, scalar) = (name + &step, part, scalar - offset);
    }
}
