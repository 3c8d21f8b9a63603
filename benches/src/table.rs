//! Results as Markdown, ready for `docs/performance.md`.

/// Starts a table. Rows are printed as they are measured.
pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n");
    println!("| {} |", columns.join(" | "));
    println!("|{}", " --- |".repeat(columns.len()));
}

/// Prints a row of anything that can be displayed.
#[macro_export]
macro_rules! row {
    ($($cell:expr),+ $(,)?) => {
        println!("| {} |", [$($cell.to_string()),+].join(" | "))
    };
}

/// A number to three digits, or to the unit if it has more.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0);
    format!(
        "{value:.*}",
        if value == 0.0 { 0 } else { decimals as usize }
    )
}

/// Seconds, in the unit that suits them.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let found = units.into_iter().find(|&(size, _)| seconds >= size);
    let (size, unit) = found.unwrap_or((1e-9, "ns"));
    format!("{} {unit}", figure(seconds / size))
}

/// A ratio: `2.50x`.
pub fn times(ratio: f64) -> String {
    figure(ratio) + "x"
}

/// A ratio, marked if it is below its target.
pub fn at_least(ratio: f64, target: f64) -> String {
    marked(times(ratio), ratio >= target)
}

/// A ratio, marked if it is above its target.
pub fn at_most(ratio: f64, target: f64) -> String {
    marked(times(ratio), ratio <= target)
}

/// Any figure, marked unless it meets its target.
pub fn marked(figure: String, is_met: bool) -> String {
    if is_met {
        figure
    } else {
        figure + " **(missed)**"
    }
}
