//! What functions and constructors take and give.

use std::fmt;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Type, resolve, struct_type};
use crate::names::Scope;
use crate::parse::{BinaryOperator, Declaration, ExpressionId, Parameter, Tree};
use crate::wording::list;
use crate::{Db, Item};

/// What a function takes and returns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The name and type of each parameter.
    pub parameters: Vec<(SmolStr, Type)>,
    /// Whether a call may leave out each of them.
    pub has_default: Vec<bool>,
    /// The type of the result.
    pub result: Type,
    /// The name of each part of the result, if any has one.
    pub result_names: Vec<Option<SmolStr>>,
    /// Whether an error leaves the parameters in doubt.
    pub is_broken: bool,
}

/// Why the arguments of a call cannot be paired with the parameters.
#[derive(Clone, Copy)]
pub(crate) enum Misfit {
    TooMany,
    Missing,
    /// No parameter has this argument's name.
    Unknown(ExpressionId),
    /// The second argument is for the parameter that the first has filled.
    Twice(ExpressionId, ExpressionId),
    /// This argument has no name, and follows one that has.
    Unnamed(ExpressionId),
}

impl Header {
    /// Whether it takes and returns only `f32`, and so also applies to each component of vectors.
    pub fn is_componentwise(&self) -> bool {
        let mut types = self.parameter_types().chain(self.result.parts());
        !self.parameters.is_empty() && types.all(|it| *it == Type::F32)
    }

    /// How many parameters have no default.
    pub(crate) fn required(&self) -> usize {
        self.has_default.iter().filter(|&&it| !it).count()
    }

    pub(crate) fn takes_scalars(&self) -> bool {
        self.parameter_types().all(|it| *it == Type::F32)
    }

    /// The type of each parameter.
    pub fn parameter_types(&self) -> impl Iterator<Item = &Type> + Clone {
        self.parameters.iter().map(|(_, it)| it)
    }

    /// The argument of each parameter, whatever its type, or `None` where the default stands in.
    pub(crate) fn arrange(
        &self,
        tree: &Tree,
        arguments: &[ExpressionId],
    ) -> Result<Vec<Option<ExpressionId>>, Misfit> {
        let given = self.pair(tree, arguments)?;
        let is_filled =
            |(argument, has_default): (&Option<_>, &bool)| argument.is_some() || *has_default;
        match given.iter().zip(&self.has_default).all(is_filled) {
            true => Ok(given),
            false => Err(Misfit::Missing),
        }
    }

    /// The same, but any parameter may lack its argument.
    pub(crate) fn pair(
        &self,
        tree: &Tree,
        arguments: &[ExpressionId],
    ) -> Result<Vec<Option<ExpressionId>>, Misfit> {
        let mut given = vec![None; self.parameters.len()];
        let mut places: Option<FxHashMap<&str, usize>> = None;
        for (position, &argument) in arguments.iter().enumerate() {
            let place = match tree.label(argument) {
                None if places.is_some() => return Err(Misfit::Unnamed(argument)),
                None => position,
                Some(label) => {
                    let names = self.parameters.iter().map(|it| it.0.as_str());
                    let places = places.get_or_insert_with(|| names.zip(0..).collect());
                    *places
                        .get(label.text.as_str())
                        .ok_or(Misfit::Unknown(argument))?
                }
            };
            if let Some(first) = given
                .get_mut(place)
                .ok_or(Misfit::TooMany)?
                .replace(argument)
            {
                return Err(Misfit::Twice(first, argument));
            }
        }
        Ok(given)
    }

    /// The result as it is declared: `f32`, or `(color: f32x3, alpha: f32)`.
    pub fn written_result(&self) -> String {
        if self.result_names.is_empty() || self.result.is_unknown() {
            return self.result.to_string();
        }
        let part = |(name, part): (&Option<SmolStr>, &Type)| match name {
            Some(name) => format!("{name}: {part}"),
            None => part.to_string(),
        };
        format!(
            "({})",
            list(self.result_names.iter().zip(self.result.parts()).map(part))
        )
    }
}

/// `(x: f32, y: f32) -> f32`
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter();
        let parameters = list(parameters.map(|(name, it)| format!("{name}: {it}")));
        write!(f, "({parameters}) -> {}", self.written_result())
    }
}

#[salsa::tracked]
fn header<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Header> {
    let tree = item.syntax(db);
    let mut header = Header::default();
    match &tree.declaration {
        Declaration::Function(function) if function.is_header_broken => header.is_broken = true,
        Declaration::Function(function) => {
            header.result = resolve(db, item, &function.result);
            let labels = function.result.parts.iter().map(|it| it.label.as_ref());
            if labels.clone().any(|it| it.is_some()) {
                header.result_names = labels.map(|it| Some(it?.text.clone())).collect();
            }
        }
        Declaration::Struct { .. } => {
            header.result = struct_type(db, item).clone();
            header.is_broken = header.result.is_unknown();
        }
        _ => return None,
    }
    for Parameter {
        local,
        annotation,
        default,
        ..
    } in tree.members()
    {
        let declared = resolve(db, item, annotation).single();
        header.is_broken |= declared.is_unknown();
        header
            .parameters
            .push((tree[*local].name.text.clone(), declared));
        header.has_default.push(default.is_some());
    }
    Some(header)
}

impl<'db> Item<'db> {
    /// The parameters and the result, if it is a function.
    #[doc(hidden)]
    pub fn function_header(self, db: &'db dyn Db) -> Option<&'db Header> {
        self.is_function(db).then(|| self.call_header(db))?
    }

    /// The same, or for a struct the header of its constructor.
    #[doc(hidden)]
    pub fn call_header(self, db: &'db dyn Db) -> Option<&'db Header> {
        header(db, self).as_ref()
    }

    /// `shade(f32x2, f32)`, which tells overloads apart and [names an entry](crate::File::entry).
    pub fn full_name(self, db: &'db dyn Db) -> String {
        let types = self
            .function_header(db)
            .into_iter()
            .flat_map(Header::parameter_types);
        format!("{}({})", self.name(db), list(types))
    }
}

impl<'db> Scope<'db> {
    /// The prelude's function that an operator calls. A file's own `div` does not replace it.
    pub fn operator_function(self, db: &'db dyn Db, operator: BinaryOperator) -> Option<Item<'db>> {
        let overloads = self.prelude.get(match operator {
            BinaryOperator::Divide => "div",
            BinaryOperator::Remainder => "rem",
            _ => return None,
        });
        let is_scalar = |item: &Item| {
            item.function_header(db)
                .is_some_and(Header::is_componentwise)
        };
        overloads.iter().copied().find(is_scalar)
    }
}
