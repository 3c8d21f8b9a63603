//! Charts in text, which every editor can show.

use fmag_bytecode::Program;

use crate::report::Share;

const COLUMNS: usize = 48;
const BAR_COLUMNS: usize = 20;

/// Live registers along the program, with a mark under the peak.
pub fn pressure(program: &Program) -> String {
    const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let at_start = program.live_after(0).into_iter().map(u32::from).sum();
    let counts = [vec![at_start], program.pressure()].concat();
    let columns = counts.len().min(COLUMNS);
    let slice = |column: usize| {
        &counts[column * counts.len() / columns..(column + 1) * counts.len() / columns]
    };
    let heights: Vec<_> = (0..columns)
        .map(|column| slice(column).iter().copied().max().unwrap_or(0))
        .collect();
    let highest = heights.iter().copied().max().unwrap_or(0).max(1);
    let level = |&height: &u32| {
        LEVELS[(height as usize * LEVELS.len())
            .div_ceil(highest as usize)
            .max(1)
            - 1]
    };
    let peak = heights
        .iter()
        .position(|&height| height == highest)
        .unwrap_or(0);
    format!(
        "{}\n{:peak$}▲ {highest} live",
        heights.iter().map(level).collect::<String>(),
        ""
    )
}

/// One row for each share of `total`.
pub fn bars(shares: &[Share], total: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let widest = shares
        .iter()
        .map(|(label, _)| label.chars().count())
        .max()
        .unwrap_or(0);
    let digits = total.to_string().len();
    let row = |(label, amount): &Share| {
        let eighths = (amount * BAR_COLUMNS * 8).div_ceil(total);
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        let percent = (amount * 100 + total / 2) / total;
        format!("{label:widest$}  {amount:digits$} {percent:3}% {bar}\n")
    };
    shares.iter().map(row).collect()
}
