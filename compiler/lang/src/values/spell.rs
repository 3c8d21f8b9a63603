//! Values in words.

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

/// A value of a type. Where the numbers run out, it ends in `…`.
pub fn spell(its_type: &Type, numbers: &[f32], detail: Detail) -> String {
    match (its_type, numbers) {
        (_, []) => "…".to_owned(),
        (Type::Bool, [truth, ..]) => (*truth > 0.0).to_string(),
        (Type::Float(1), [only, ..]) => number(*only, detail),
        _ => {
            let parts = match its_type {
                Type::Float(width) => vec![Type::F32; usize::from(*width)],
                _ => its_type.parts().to_vec(),
            };
            let mut rest = Some(numbers);
            let parts = parts.iter().map_while(|part| {
                let own = rest.take()?;
                rest = own.get(part.width()..);
                Some(spell(part, own, detail))
            });
            match (its_type, detail) {
                (Type::Float(_), Detail::Full) => format!("{its_type}({})", list(parts)),
                _ => format!("({})", list(parts)),
            }
        }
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
