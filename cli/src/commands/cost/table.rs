//! The costs as a table for people.

use fmag_bytecode::Estimates;

use super::baseline::Comparison;
use super::measure::{Function, Identity};

const HEADINGS: [&str; 8] = [
    "function",
    "instructions",
    "registers",
    "depth",
    "interpreter",
    "latency",
    "occupancy",
    "setup",
];

type Row = [String; HEADINGS.len()];

/// A longer signature gets a line of its own, above its figures.
const WIDEST_COLUMN: usize = 60;

pub fn draw(functions: &[Function], comparison: Option<&Comparison<'_>>) -> String {
    let mut rows = vec![HEADINGS.map(String::from)];
    for (index, function) in functions.iter().enumerate() {
        let old = comparison.map(|comparison| comparison.old[index]);
        let mut row = row(function, old.flatten());
        if matches!(old, Some(None)) {
            row[0] += " (new)";
        }
        rows.push(row);
    }
    let has_setup = functions.iter().any(|it| it.setup_instructions.is_some());
    let mut text = align(&rows, HEADINGS.len() - usize::from(!has_setup));
    for removed in comparison.iter().flat_map(|comparison| &comparison.removed) {
        let Identity { name, signature } = &removed.identity;
        let name = if signature.is_empty() {
            name
        } else {
            signature
        };
        text += &format!("{} (removed)\n", name.escape_debug());
    }
    let setup = match has_setup {
        true => "setup: instructions that run when a uniform changes; all else is for each row\n",
        false => "",
    };
    text + &format!(
        "\ninterpreter: the size that fits, and its measured slow-down\n\
         latency, occupancy: estimates, in cycles and in warps of {}\n{setup}",
        Estimates::MAX_WARPS
    )
}

fn row(function: &Function, old: Option<&Function>) -> Row {
    let figure = |of: fn(&Function) -> Option<usize>| {
        let now = of(function).unwrap_or(0);
        match old.and_then(of).filter(|&before| before != now) {
            Some(before) => format!("{now} ({:+})", now as i128 - before as i128),
            None => now.to_string(),
        }
    };
    let estimates = function.estimates();
    let slowdown = estimates
        .slowdown
        .map_or(String::new(), |times| format!(" ({times:.1}x)"));
    [
        function.identity.signature.escape_debug().to_string(),
        figure(|it| Some(it.instructions)),
        figure(|it| Some(it.registers)),
        figure(|it| it.depth),
        format!("{}{slowdown}", estimates.interpreter_registers),
        estimates.latency_cycles.to_string(),
        estimates.occupancy_warps.to_string(),
        figure(|it| it.setup_instructions),
    ]
}

/// Names go to the left, and figures to the right.
fn align(rows: &[Row], columns: usize) -> String {
    let widths: [_; HEADINGS.len()] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.filter(|&it| it <= WIDEST_COLUMN).max().unwrap_or(0)
    });
    let mut text = String::new();
    for row in rows {
        text += &match row[0].chars().count() > widths[0] {
            true => format!("{}\n{:2$}", row[0], "", widths[0]),
            false => format!("{:<1$}", row[0], widths[0]),
        };
        for (cell, width) in row.iter().zip(widths).take(columns).skip(1) {
            text += &format!("  {cell:>width$}");
        }
        text.push('\n');
    }
    text
}
