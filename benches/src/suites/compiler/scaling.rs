//! The time and memory of `fmagc build` when the source grows tenfold.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fmag_bench::process::{Usage, run_process};
use fmag_bench::table::{at_most, duration, figure, heading};
use fmag_bench::{Settings, row};

const MOST_GROWTH: f64 = 12.0;

/// Makes a source of about that many lines.
type Shape = fn(usize) -> String;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// Many independent values, all named before they are summed.
fn wide(count: usize) -> String {
    let values = lines(count, |i| format!("let v{i} = abs(x * {i}.5 - y);"));
    let sum = lines(count, |i| format!("+ v{i}"));
    format!("fn main(x: f32, y: f32) -> f32 {{\n{values}return x {sum};\n}}\n")
}

/// One chain, in which each value needs the one before.
fn deep(count: usize) -> String {
    let chain = lines(count, |i| {
        format!("let v{} = min(v{i} * y + {i}.5, v{i});", i + 1)
    });
    format!("fn main(v0: f32, y: f32) -> f32 {{\n{chain}return v{count};\n}}\n")
}

/// A chain of early returns.
fn branching(count: usize) -> String {
    let steps = lines(count, |i| {
        format!("if v > {i}.5 {{ return v; }} v = v * y + x;")
    });
    format!("fn main(x: f32, y: f32) -> f32 {{\nvar v = x;\n{steps}return v;\n}}\n")
}

/// Each function calls the next, a shared helper and the library.
fn call_heavy(count: usize) -> String {
    let functions = lines(count, |i| {
        format!(
            "fn f{i}(x: f32) -> f32 {{ return f{}(bend(x, {i}.5)) + sin(x); }}",
            i + 1
        )
    });
    format!(
        "fn bend(x: f32, k: f32) -> f32 {{ return max(x * 0.5, k - x); }}
{functions}fn f{count}(x: f32) -> f32 {{ return x; }}
fn main(x: f32) -> f32 {{ return f0(x); }}\n"
    )
}

pub fn run(settings: &Settings, fmagc: &Path, folder: &Path) -> Result<()> {
    let columns = ["Shape", "Lines", "Time", "Growth", "Peak memory", "Growth"];
    heading("Ten times the source", &columns);
    let shapes: [(&str, Shape, usize); 4] = [
        ("wide", wide, 10_000),
        ("deep", deep, 10_000),
        ("branching", branching, 5_000),
        ("call-heavy", call_heavy, 2_000),
    ];
    for (name, source, count) in shapes {
        let count = settings.size(count, 20);
        fs::write(folder.join("small.sl"), source(count))?;
        fs::write(folder.join("large.sl"), source(10 * count))?;
        let build = |file| run_process(fmagc, &["build", file, "-o", "out.fmag"], folder);
        let (mut small, mut large) = (build("small.sl")?, build("large.sl")?);
        for _ in 1..settings.size(5, 1) {
            (small, large) = (
                faster(small, build("small.sl")?),
                faster(large, build("large.sl")?),
            );
        }
        let megabytes = |usage: Usage| figure(usage.peak_bytes / 1e6);
        row!(
            name,
            format!("{count} → {}", 10 * count),
            format!("{} → {}", duration(small.seconds), duration(large.seconds)),
            at_most(large.seconds / small.seconds, MOST_GROWTH),
            format!("{} → {} MB", megabytes(small), megabytes(large)),
            at_most(large.peak_bytes / small.peak_bytes, MOST_GROWTH),
        );
    }
    Ok(())
}

fn faster(left: Usage, right: Usage) -> Usage {
    if left.seconds <= right.seconds {
        left
    } else {
        right
    }
}
