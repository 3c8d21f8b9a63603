//! Ranges and constants in words.

use std::cmp::Ordering;

use fmag_ir::Range;
use fmag_lang::internal::Type;

/// What is known of a value, from the bounds of its components.
pub fn ranges(its_type: &Type, ranges: &[Range]) -> String {
    if let Some(components) = ranges
        .iter()
        .map(Range::constant)
        .collect::<Option<Vec<_>>>()
    {
        return format!("Value: `{}`", value(its_type, &components));
    }
    if *its_type == Type::Bool {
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
    let named = "xyzw"
        .chars()
        .zip(all)
        .map(|(letter, bounds)| format!("{letter} {bounds}"));
    format!("Range: {}", named.collect::<Vec<_>>().join(", "))
}

/// A constant, as source would spell it.
pub fn value(its_type: &Type, components: &[f32]) -> String {
    let numbers = components
        .iter()
        .copied()
        .map(number)
        .collect::<Vec<_>>()
        .join(", ");
    match its_type {
        Type::Bool => components.iter().all(|&truth| truth > 0.0).to_string(),
        Type::Float(2..) => format!("{its_type}({numbers})"),
        Type::Tuple(_) => format!("({numbers})"),
        Type::Float(_) | Type::Unknown => numbers,
    }
}

fn number(value: f32) -> String {
    // Adding zero drops the sign of a zero, which means nothing.
    let text = format!("{:?}", value + 0.0).replace("inf", "∞");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}
