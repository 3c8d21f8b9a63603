//! Writes out the overloads of `std/curve`, since a function cannot be generic in a length.

use std::path::Path;
use std::{env, fs, io};

/// The start of the line above the functions that are repeated. They are written for 16 stops.
const MARK: &str = "// stdlib/build.rs";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=sl/curve.sl");
    let source = include_str!("sl/curve.sl").replace('\r', "");
    let (head, rest) = source.split_once(MARK).expect("the mark");
    let mut text = head.to_owned();
    for function in rest
        .split_once("\n\n")
        .expect("functions")
        .1
        .trim_end()
        .split("\n\n")
    {
        let widths = ["f32x4", "f32x3", "f32x2", "f32"];
        let count = if function.contains("f32x4") { 4 } else { 1 };
        for width in widths[..count].iter().rev() {
            for stops in 2..=16 {
                text += &function
                    .replace("f32x4", width)
                    .replace("; 16]", &format!("; {stops}]"));
                text += "\n\n";
            }
        }
    }
    text.pop();
    fs::write(
        Path::new(&env::var_os("OUT_DIR").expect("set by cargo")).join("curve.sl"),
        text,
    )
}
