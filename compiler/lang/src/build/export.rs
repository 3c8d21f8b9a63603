//! From a function to native code, with its author's names.

use fmag_ir::internal::{Fact, export_named};
use fmag_ir::{Export, Leaf, Place};

use super::{Cause, Failure, link};
use crate::lower::{self, Linked};
use crate::parse::Node;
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
            let width = item.meaning(db).local_type(local).width();
            let leaf = Leaf::new(item.syntax(db)[local].name.text.as_str(), width as u32);
            Some(leaf.component_name(component as u32))
        };
        let text = export_named(&module, lower::symbol(db, self), &options, export, &namer);
        text.map_err(|error| Failure {
            item: self,
            cause: Cause::Refused(Box::new(error), functions),
        })
    }
}
