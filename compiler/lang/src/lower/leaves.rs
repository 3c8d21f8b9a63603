//! What parameters, fields and results flatten to: scalars and vectors, each named by its path.

use fmag_bytecode::Leaf;
use fmag_ir::Signature;

use super::{Lowerer, Outcome, Stop, constants};
use crate::attributes::AttributeKind;
use crate::parse::{Attribute, Parameter};
use crate::types::Type;
use crate::{Code, Db, Diagnostic, Item};

/// About the size of a leaf without its texts, which is what making one counts as in steps.
const STEPS_OF_A_LEAF: usize = 16;

/// A function's parameters and results, or a struct's fields, with their ranges and defaults.
#[derive(Clone, Debug, Default, PartialEq, salsa::SalsaValue)]
#[non_exhaustive]
pub struct Leaves {
    /// Those of each parameter or field.
    pub members: Vec<Vec<Leaf>>,
    /// Those of all the results.
    pub results: Vec<Leaf>,
}

impl<'db> Item<'db> {
    /// The leaves of a function or a struct, unless it has an error.
    #[doc(hidden)]
    pub fn leaves(self, db: &'db dyn Db) -> Option<&'db Leaves> {
        checked_leaves(db, self).as_ref().ok()
    }
}

pub(crate) fn checked_leaves<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db Outcome<'db, Leaves> {
    constants::prepare(db, item.file(db));
    leaves(db, item)
}

/// Unlike a function's IR, they stay equal when its body changes.
#[salsa::tracked]
pub(super) fn leaves<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Leaves> {
    Lowerer::new(db, item)?.leaves()
}

impl Leaves {
    pub(super) fn signature(&self, name: &str) -> Signature {
        Signature {
            name: name.into(),
            parameters: self.members.iter().flatten().map(Leaf::parameter).collect(),
            results: self.results.iter().map(|it| it.width).collect(),
        }
    }
}

impl<'db> Lowerer<'db> {
    pub(super) fn leaves(&mut self) -> Outcome<'db, Leaves> {
        let members = self.tree.members().iter().map(|it| self.member(it));
        let mut leaves = Leaves {
            members: members.collect::<Outcome<_>>()?,
            results: Vec::new(),
        };
        let Some((function, header)) = self.tree.function().zip(self.item.function_header(self.db))
        else {
            return Ok(leaves);
        };
        for (written, part) in function.result.parts.iter().zip(header.result.parts()) {
            let name = written.label.as_ref().map_or("", |it| &it.text);
            // The fields of a lone struct need no name before them.
            let has_paths = !name.is_empty() || matches!(header.result, Type::Struct(_));
            for mut leaf in self.flatten(part, name, &written.doc)? {
                leaf.name = if has_paths {
                    leaf.name.trim_start_matches('.').into()
                } else {
                    String::new()
                };
                (leaf.range, leaf.default) = (None, None);
                leaves.results.push(leaf);
            }
        }
        Ok(leaves)
    }

    /// The leaves of a value, with what the fields in it declare.
    fn flatten(&mut self, whole: &Type, path: &str, doc: &str) -> Outcome<'db, Vec<Leaf>> {
        let mut flat = Vec::new();
        match (whole, whole.element()) {
            (Type::Struct(owner), _) => {
                let fields = owner
                    .item(self.db)
                    .and_then(|it| leaves(self.db, it).as_ref().ok());
                for leaf in fields.ok_or(Stop::Unsound)?.members.iter().flatten() {
                    let mut leaf = leaf.clone();
                    leaf.name = format!("{path}.{}", leaf.name);
                    flat.push(self.documented(leaf, doc)?);
                }
            }
            (Type::Array(_) | Type::Matrix { .. }, Some((element, count))) => {
                for index in 0..count {
                    flat.extend(self.flatten(&element, &format!("{path}[{index}]"), doc)?);
                }
            }
            _ => {
                let mut leaf = Leaf::new(path, whole.width() as u32);
                leaf.is_bool = whole.is_truth();
                flat.push(self.documented(leaf, doc)?);
            }
        }
        Ok(flat)
    }

    /// The innermost doc comment counts.
    fn documented(&mut self, leaf: Leaf, outer: &str) -> Outcome<'db, Leaf> {
        let leaf = if leaf.doc.is_empty() {
            leaf.with_doc(outer)
        } else {
            leaf
        };
        self.visit(STEPS_OF_A_LEAF + leaf.name.len() + leaf.doc.len())?;
        Ok(leaf)
    }

    /// The outermost default counts, and every range.
    fn member(&mut self, member: &Parameter) -> Outcome<'db, Vec<Leaf>> {
        let name = &self.tree[member.local].name;
        let mut flat = self.flatten(
            self.semantics.local_type(member.local),
            &name.text,
            &member.doc,
        )?;
        let attribute = Attribute::find(&member.attributes, AttributeKind::Range);
        let range = attribute.map(|it| self.range(it)).transpose()?;
        let default = member.default.map(|it| self.numbers(it)).transpose()?;
        let mut default = default.as_deref();
        let blamed = member.default.map(|it| self.tree[it].tokens);
        let own_range = attribute.map(|it| it.tokens);
        for leaf in &mut flat {
            if let Some((low, high)) = range.filter(|_| !leaf.is_bool) {
                let (least, most) = leaf.range.unwrap_or((low, high));
                if least > high || most < low {
                    let message = format!("no value of `{}` lies in both of its ranges", leaf.name);
                    let error = Diagnostic::new(
                        Code::Default,
                        self.item.place(own_range.unwrap_or(name.tokens)),
                        message,
                    );
                    let error = error.label(format!("the field is from {least} to {most}"));
                    return Err(error.hint("widen one range, or remove it").into());
                }
                leaf.range = Some((least.max(low), most.min(high)));
            }
            if let Some(rest) = &mut default {
                leaf.default = rest.split_off(..leaf.width as usize).map(Vec::from);
            }
            let is_refused = |&&value: &&f32| value.is_nan() || !leaf.admits(value);
            if let Some(value) = leaf.default.iter().flatten().find(is_refused) {
                let (problem, hint) = match leaf.range.filter(|_| !value.is_nan()) {
                    Some((low, high)) => (
                        format!("is outside its range from {low} to {high}"),
                        "change the default, or widen the range",
                    ),
                    None => (
                        "is not a number".into(),
                        "look for `0 / 0`, or a call outside its domain",
                    ),
                };
                let place = self.item.place(blamed.or(own_range).unwrap_or(name.tokens));
                let error = Diagnostic::new(
                    Code::Default,
                    place,
                    format!("the default of `{}` {problem}", leaf.name),
                );
                return Err(error
                    .label(format!("the default is {value}"))
                    .hint(hint)
                    .into());
            }
        }
        Ok(flat)
    }
}
