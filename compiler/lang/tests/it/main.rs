//! Tests of the front end, through its public interface.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "tests may use files"
)]

mod aggregates;
mod entry;
mod fixes;
mod imports;
mod incremental;
mod limits;
mod meaning;
mod pages;
mod pasted;
mod recovery;
mod semantics;
mod stages;
mod ui;

use fmag_lang::{Compiler, Diagnostic, Options};

/// The outputs of a program, which must be the same with and without the optimizer.
#[track_caller]
fn run_with(compiler: Compiler, text: &str, inputs: &[f32]) -> Vec<f32> {
    let [plain, optimized] = [false, true].map(|optimize| {
        let options = Options::default().with_optimize(optimize);
        let compilation = compiler.clone().options(options).compile("main.sl", text);
        let program = compilation
            .program
            .unwrap_or_else(|| panic!("{}", render(&compilation.diagnostics)));
        fmag_vm::evaluate(&program, inputs).unwrap()
    });
    assert_eq!(plain, optimized, "the optimizer changed the result");
    optimized
}

#[track_caller]
fn run(text: &str, inputs: &[f32]) -> Vec<f32> {
    run_with(Compiler::new().forbid_files(), text, inputs)
}

fn check(text: &str) -> Vec<Diagnostic> {
    Compiler::new().forbid_files().check("main.sl", text)
}

fn render(diagnostics: &[Diagnostic]) -> String {
    let texts: Vec<_> = diagnostics.iter().map(|it| it.human(false)).collect();
    texts.join("\n")
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|it| it.code.as_str()).collect()
}

/// The example of the language's first page.
const TOUR: &str = r#"import "std/noise";

const GAIN = 0.5;

/// Doc comments show on hover.
@budget(instructions = 400, registers = 16)
fn main(@range(0, 1) uv: f32x2, time: f32) -> f32x3 {
    let d = length(uv - 0.5) - 0.25;
    var color: f32x3 = f32x3(uv, hash(1));
    for i in 0..4 {
        if d > i * 0.1 { break; }
        color.rg *= GAIN;
    }
    if d < 0 && time >= 1 { return f32x3(1); } else if d < 0.01 { color = color.bgr; }
    let (p, v) = bounce(color, color[0] * f32x3(1, .5, 1e-3f,));
    return d > 0.2 ? p : v * sin(time);
}

fn bounce(p: f32x3, v: f32x3) -> (f32x3, f32x3) { return (p + v, -v); }
"#;

/// The rest of the language.
const EFFECT: &str = r#"import "std/noise" as noise;

struct Particle {
    @range(-100, 100) position: f32x3,
    velocity: f32x3,
    age: f32 = 0,
}

const STOPS: [f32x3; 3] = [f32x3(1, 0, 0), f32x3(1, 1, 0), f32x3(1)];

fn main(p: Particle, @uniform turn: f32x3x3, @uniform @range(0, 0.1) dt: f32 = 0.016)
    -> (next: Particle, color: f32x3) {
    var weights = [0.5; len(STOPS)];
    weights[p.age] = noise.hash(p.age);
    var speed = gradient(dot(p.position, p.position), p.position);
    for weight in weights { speed *= weight; }
    let (position, _) = bounce(v = turn * speed, p = p.position);
    return (Particle(position, speed < 0 ? 0 : speed, age = p.age + dt), STOPS[p.age]);
}

fn bounce(p: f32x3, v: f32x3) -> (f32x3, f32x3) { return (p + v, -v); }
"#;
