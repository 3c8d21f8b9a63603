//! Ranges and constants in words.

use std::cmp::Ordering;

use fmag_ir::Range;
use fmag_lang::internal::Type;
use fmag_lang::internal::values::{Detail, spell};

/// What is known of a value, from the bounds of its components.
pub fn ranges(its_type: &Type, ranges: &[Range]) -> String {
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
        return format!("Ranges: {}", all.join(", "));
    }
    let named = "xyzw"
        .chars()
        .zip(all)
        .map(|(letter, bounds)| format!("{letter} {bounds}"));
    format!("Range: {}", named.collect::<Vec<_>>().join(", "))
}

/// A constant, as source would spell it.
pub fn value(its_type: &Type, components: &[f32]) -> String {
    spell(its_type, components, Detail::Full)
}

fn number(value: f32) -> String {
    spell(&Type::F32, &[value], Detail::Full).replace("inf", "∞")
}
