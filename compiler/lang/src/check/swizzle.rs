//! Components of vectors, and what else can follow a `.`.

use super::{Checker, Report};

use crate::parse::{ExpressionId, Name};
use crate::types::Type;
use crate::{Code, Diagnostic};

const POSITION: &str = "xyzw";
const COLOR: &str = "rgba";

/// The component that a letter names.
pub(crate) fn component(letter: char) -> Option<usize> {
    POSITION.find(letter).or(COLOR.find(letter))
}

impl<'db> Checker<'db> {
    pub(super) fn swizzle(&mut self, id: ExpressionId, base: ExpressionId, letters: &Name) -> Type {
        if let Some(alias) = self.alias_in(base) {
            return self.imported_constant(id, alias, letters);
        }
        let (vector, text) = (self.type_of(base), letters.text.as_str());
        if vector.is_unknown() || text.is_empty() {
            return Type::Unknown;
        }
        if let Type::Struct(owner) = &vector {
            return self.field(base, owner, letters);
        }
        let place = self.at(letters.tokens);
        let error = |message: String| Diagnostic::new(Code::Swizzle, place, message);
        let set = if text.starts_with(|c| COLOR.contains(c)) {
            COLOR
        } else {
            POSITION
        };
        // The same components, spelled in one set of letters.
        let respelled = |position: fn(char) -> Option<usize>| -> Option<String> {
            text.chars()
                .map(|c| set[position(c)?..].chars().next())
                .collect()
        };
        let is_beyond = |&c: &char| component(c).is_none_or(|index| index >= vector.width());
        let error = if !vector.has_components() {
            self.no_components(
                id,
                base,
                error(format!("`{vector}` has no components")),
                text,
            )
        } else if let Some(letter) = text.chars().find(is_beyond) {
            let own = &set[..vector.width()];
            let is_letter = text.chars().all(|c| component(c).is_some());
            let missing = if is_letter {
                letter.to_string()
            } else {
                text.into()
            };
            let error = error(format!("`{vector}` has no component `{missing}`"))
                .label("no such component")
                .cause(self.at_expression(base), self.type_label(base));
            match respelled(|c| "stpq".find(c)) {
                Some(meant) => error.sure_fix(format!("write `{meant}`"), [(place, &*meant)]),
                None => error.hint(format!(
                    "use the letters `{own}`, or `{}`",
                    other_set(set, own.len())
                )),
            }
        } else if !text.chars().all(|c| set.contains(c)) {
            let meant = respelled(component).unwrap_or_default();
            let error = error(format!("`{text}` mixes the letters of `xyzw` and `rgba`"));
            error
                .label("two sets of letters")
                .fix(format!("write `{meant}`"), [(place, &*meant)])
        } else if text.len() > 4 {
            let error = error(format!(
                "a swizzle has at most 4 letters, but this has {}",
                text.len()
            ));
            error.label("too long").hint("the widest vector is `f32x4`")
        } else if vector.is_truth() {
            return Type::truths(text.len());
        } else {
            return Type::Float(text.len() as u8);
        };
        self.report(error)
    }

    fn no_components(
        &self,
        id: ExpressionId,
        base: ExpressionId,
        error: Report<'db>,
        letters: &str,
    ) -> Report<'db> {
        let error = error
            .label("only a vector has these")
            .cause(self.at_expression(base), self.type_label(base));
        let is_repetition = letters.len() <= 4 && letters.chars().all(|c| component(c) == Some(0));
        let (whole, value) = (self.at_expression(id), self.quote(base));
        match self.type_of(base) {
            Type::Tuple(_) => error.hint("take the tuple apart with `let (a, b) = …`"),
            Type::Array(_) if matches!(letters, "length" | "Length" | "len" | "size" | "count") => {
                error.fix("call `len`", [(whole, &*format!("len({value})"))])
            }
            Type::Array(_) => error.hint("choose an element with an index, as in `a[0]`"),
            Type::Matrix { .. } => error.hint("choose a column first, as in `m[0].x`"),
            Type::Float(_) if is_repetition && letters.len() > 1 => {
                let built = Type::Float(letters.len() as u8);
                error.sure_fix(
                    format!("repeat it with `{built}(…)`"),
                    [(whole, &*format!("{built}({value})"))],
                )
            }
            _ => error.fix("use the value itself", [(whole, value)]),
        }
    }
}

fn other_set(set: &str, width: usize) -> &'static str {
    &(if set == COLOR { POSITION } else { COLOR })[..width]
}
