//! Values in words.

use crate::lower::MOST_WATCHED;
use crate::types::Type;
use crate::wording::list;

/// How much of a value to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// As source would have it, with the digits that give the same bits.
    Full,
    /// For the end of a line: five digits, and no names of types.
    Brief,
}

/// A value of a type. Where the numbers run out or are too many, it ends in `…`.
pub fn spell(its_type: &Type, numbers: &[f32], detail: Detail) -> String {
    let mut rest = Some(&numbers[..numbers.len().min(MOST_WATCHED)]);
    let mut next = |part: &Type| {
        let own = rest.take()?;
        rest = own.get(part.width()..);
        Some(spell(part, own, detail))
    };
    let parts = match (its_type, its_type.element(), numbers) {
        (.., []) => return "…".to_owned(),
        (_, Some((element, count)), _) => list((0..count).map_while(|_| next(&element))),
        (Type::Struct(it), ..) => {
            let fields = it.fields.iter();
            list(fields.map_while(|it| Some(format!("{} = {}", it.name, next(&it.declared)?))))
        }
        (Type::Tuple(parts), ..) => list(parts.iter().map_while(next)),
        (Type::Bool, _, [truth, ..]) => return (*truth > 0.0).to_string(),
        (.., [only, ..]) => return number(*only, detail),
    };
    match (its_type, detail) {
        (Type::Array(_), _) => format!("[{parts}]"),
        (Type::Tuple(_), _) | (_, Detail::Brief) => format!("({parts})"),
        (_, Detail::Full) => format!("{its_type}({parts})"),
    }
}

fn number(value: f32, detail: Detail) -> String {
    let value = match detail {
        Detail::Brief if value.fract() != 0.0 || value.abs() > 1e7 => {
            format!("{value:.4e}").parse().unwrap_or(value)
        }
        _ => value,
    };
    // Adding zero drops the sign of a zero, which means nothing.
    let text = format!("{:?}", value + 0.0);
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}
