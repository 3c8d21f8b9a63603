//! Ranges and constants in words.

use std::cmp::Ordering;

use fmag_ir::Range;
use fmag_lang::internal::Type;
use fmag_lang::internal::values::{Detail, spell};

/// What is known of a value, from the bounds of its components.
pub fn ranges(name: &str, its_type: &Type, ranges: &[Range]) -> String {
    if let Some(components) = ranges
        .iter()
        .map(Range::constant)
        .collect::<Option<Vec<_>>>()
    {
        return format!("Value: `{}`", value(its_type, &components));
    }
    if its_type.is_truth() {
        return String::new();
    }
    if ranges
        .iter()
        .all(|range| range.low <= f32::MIN && range.high >= f32::MAX)
    {
        return "Range: unknown".to_owned();
    }
    let bounds = |&Range { low, high, .. }| match low.partial_cmp(&high) {
        Some(Ordering::Less) => format!("`[{}, {}]`", number(low), number(high)),
        Some(Ordering::Equal) => format!("`{}`", number(low)),
        _ => "NaN".to_owned(),
    };
    let all: Vec<_> = ranges.iter().map(bounds).collect();
    if all.iter().all(|bounds| *bounds == all[0]) {
        return format!("Range: {}", all[0]);
    }
    if !its_type.is_vector() {
        return of_leaves(name, its_type, ranges);
    }
    let named = "xyzw"
        .chars()
        .zip(all)
        .map(|(letter, bounds)| format!("{letter} {bounds}"));
    format!("Range: {}", named.collect::<Vec<_>>().join(", "))
}

/// A line for each part of a struct, an array or a matrix of which anything is known.
fn of_leaves(name: &str, its_type: &Type, mut all: &[Range]) -> String {
    const MOST_SHOWN: usize = 12;
    let lines = its_type
        .leaves(name, all.len())
        .into_iter()
        .filter_map(|leaf| {
            let own = all
                .split_off(..leaf.width as usize)
                .filter(|_| !leaf.is_bool)?;
            let known = ranges("", &Type::Float(leaf.width as u8), own);
            (!known.ends_with("unknown")).then(|| {
                format!(
                    "- `{}` {}",
                    leaf.name,
                    known.to_lowercase().replace("nan", "NaN")
                )
            })
        });
    Vec::from_iter(lines.take(MOST_SHOWN)).join("\n")
}

/// A constant, as source would spell it.
pub fn value(its_type: &Type, components: &[f32]) -> String {
    spell(its_type, components, Detail::Full)
}

fn number(value: f32) -> String {
    spell(&Type::F32, &[value], Detail::Full).replace("inf", "∞")
}
