//! Components of vectors, by letter and by index.

use super::{Checker, Report};
use crate::item::Place;
use crate::parse::{ExpressionId, Name};
use crate::types::Type;
use crate::{Code, Diagnostic};

const POSITION: &str = "xyzw";
const COLOR: &str = "rgba";

/// The component that a letter names.
pub(crate) fn component(letter: char) -> Option<usize> {
    POSITION.find(letter).or(COLOR.find(letter))
}

/// The component that an index names.
pub(crate) fn component_at<'db>(
    place: Place<'db>,
    index: f32,
    vector: &Type,
) -> Result<usize, Box<Report<'db>>> {
    let last = vector.width() - 1;
    let problem = if index.fract() != 0.0 {
        "is not a whole number"
    } else if !(0.0..=last as f32).contains(&index) {
        "is out of range"
    } else {
        return Ok(index as usize);
    };
    let message = format!("the index {index} of an `{vector}` {problem}");
    let error = Diagnostic::new(Code::Index, place, message).label(format!("this is {index}"));
    Err(error.hint(format!("use an index from 0 to {last}")).into())
}

impl<'db> Checker<'db> {
    pub(super) fn swizzle(&mut self, id: ExpressionId, base: ExpressionId, letters: &Name) -> Type {
        let (vector, text) = (self.type_of(base), letters.text.as_str());
        if vector.is_unknown() || text.is_empty() {
            return Type::Unknown;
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
        let error = if !vector.is_vector() {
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
                Some(meant) => error.fix(format!("write `{meant}`"), [(place, &*meant)]),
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
            Type::Float(_) if is_repetition && letters.len() > 1 => {
                let built = Type::Float(letters.len() as u8);
                error.fix(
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
