//! What a tolerance promises, and what it saves.

use fastrand::Rng;
use fmag_bytecode::{Program, disassemble};
use fmag_ir::{Compiled, Obstacle};
use fmag_lang::{Database, Options, Tolerance};

use crate::idioms::build;

const STRICT: Options = Options::new();
const FAST: Options = STRICT.with_fast_math(true);

/// The first result, on a device that flushes subnormals or on one that keeps them.
fn run(program: &Program, inputs: &[f32], flushes: bool) -> f32 {
    let mut registers = inputs.to_vec();
    registers.resize(program.registers(), 0.0);
    let flush = |value: &mut f32| *value *= f32::from(!(flushes && value.is_subnormal()));
    registers.iter_mut().for_each(flush);
    for step in program.code() {
        step.execute(&mut registers);
        flush(&mut registers[step.d.index()]);
    }
    registers[0]
}

/// The ends, what is next to them and to 0, and points at every scale in between.
fn input((low, high): (f32, f32), rng: &mut Rng) -> f32 {
    let small = (high - low) * (-24.0 * rng.f32()).exp2();
    let input = match rng.u8(..16) {
        0 => low,
        1 => high,
        2 => rng.choice([0.0, 1e-44, -1e-44, 2e-38]).unwrap(),
        3 | 4 => low + small,
        5 => high - small,
        6 => rng.choice([small, -small]).unwrap(),
        _ => low + (high - low) * rng.f32(),
    };
    input.clamp(low, high)
}

fn source(ranges: &[(f32, f32)], attribute: &str, body: &str) -> String {
    let parameter = |((low, high), name)| format!("@range({low:?}, {high:?}) {name}: f32");
    let parameters = Vec::from_iter(ranges.iter().copied().zip(["x", "y"]).map(parameter));
    let parameters = parameters.join(", ");
    format!(
        "import \"std/color\"; import \"std/sdf\";\n{attribute} fn main({parameters}) -> f32 {{ {body} }}"
    )
}

/// Holds the promise against the build without the attribute, and gives both lengths.
fn check(
    ranges: &[(f32, f32)],
    body: &str,
    [absolute, relative]: [f32; 2],
    options: Options,
) -> [usize; 2] {
    let attribute = format!("@tolerance(absolute = {absolute:?}, relative = {relative:?})");
    let programs = ["", &attribute].map(|it| build(&source(ranges, it, body), options));
    let rng = &mut Rng::with_seed(7);
    for round in 0..6000 {
        let inputs = Vec::from_iter(ranges.iter().map(|&range| input(range, rng)));
        let [exact, found] = programs
            .each_ref()
            .map(|it| run(it, &inputs, round % 2 == 1));
        // The promise leaves out subnormal results.
        let slack = f32::MIN_POSITIVE * f32::from(exact.is_subnormal());
        let allowed = absolute + relative * exact.abs() + slack;
        assert!(
            !exact.is_finite() || (found - exact).abs() <= allowed,
            "{found} for {exact} at {inputs:?} in {options:?}\n{}\n{}",
            source(ranges, &attribute, body),
            disassemble(&programs[1])
        );
    }
    programs.map(|program| program.code().len())
}

#[test]
fn curves_are_as_short_as_the_known_ones() {
    let cases = [
        ("pow(x, 2.2)", (0.0, 1.0), [1e-3, 0.0], 4),
        ("sqrt(x)", (0.0, 9.0), [3.2e-3, 0.0], 11),
        ("1 / x", (3.0, 90.0), [0.0, 1e-3], 8),
        ("exp(x)", (-8.0, 8.0), [0.0, 1e-3], 7),
        ("log2(x)", (1.0, 16.0), [1e-3, 0.0], 9),
        ("sqrt(x)", (0.0, 300.0), [1e-4, 0.0], 18),
        ("sin(x)", (-3.0, 3.0), [1e-3, 0.0], 5),
        ("sin(x)", (-100.0, 100.0), [1e-3, 0.0], 8),
        ("tanh(x)", (-5.0, 4.0), [1e-3, 0.0], 9),
        ("linear_to_srgb(x)", (0.0, 1.0), [1e-3, 0.0], 11),
        (
            "linear_to_srgb(tonemap_aces(x))",
            (0.0, 32.0),
            [2e-3, 0.0],
            13,
        ),
    ];
    for (expression, range, tolerance, longest) in cases {
        let [_, length] = check(&[range], &format!("return {expression};"), tolerance, FAST);
        assert!(length <= longest, "{expression} takes {length}");
    }
}

#[test]
fn the_declared_variants_keep_the_promise() {
    type Ranges = &'static [(f32, f32)];
    let cases: [(&str, Ranges); 11] = [
        ("pow(x, y)", &[(0.0, 1.0), (0.3, 0.6)]),
        ("pow(x, y)", &[(0.0, 1.0), (2.0, 200.0)]),
        ("pow(x, y)", &[(-1.0, 3.0), (0.5, 2.0)]),
        ("pow(x, y)", &[(0.5, 2.0), (-3.0, 3.0)]),
        ("pow(x, y)", &[(1e-6, 1e6), (0.1, 1.0)]),
        ("pow(x, y)", &[(0.01, 40.0), (-2.0, -1.0)]),
        ("pow(x, x)", &[(0.2, 4.0)]),
        ("log2(x)", &[(1e-30, 1e30)]),
        ("log(x)", &[(1e-12, 1e9)]),
        ("sin(x)", &[(-1e4, 1e4)]),
        ("cos(x)", &[(-1e4, 1e4)]),
    ];
    // Most lie just above a step from one sequence to the next.
    let errors = [1e-5, 2.7e-4, 6.8e-4, 9e-4, 2e-3, 7.2e-3, 0.3];
    for (expression, ranges) in cases {
        let mut most_saved = 0;
        for (index, error) in errors.into_iter().enumerate() {
            let (body, options) = (format!("return {expression};"), [FAST, STRICT][index % 2]);
            let relative = (ranges.len() == 2).then_some([0.0, error]);
            for tolerance in [[error, 0.0]].into_iter().chain(relative) {
                let [exact, found] = check(ranges, &body, tolerance, options);
                most_saved = most_saved.max(exact - found);
            }
        }
        assert!(most_saved >= 2, "{expression} on {ranges:?}");
    }
}

#[test]
fn an_allowance_reaches_the_routines_behind_common_idioms() {
    let cases = [
        // The base stays below 1, which its interval does not show.
        ("pow(x * y / (x * y + 1), 0.45)", 30),
        ("pow(x / 64, y / 64 + 0.5)", 20),
        ("sd_smooth_union(sqrt(x), sqrt(y), 0.25)", 20),
    ];
    for (expression, least_saved) in cases {
        let body = format!("return {expression};");
        let [exact, found] = check(&[(0.0, 64.0); 2], &body, [2e-3, 0.0], FAST);
        assert!(
            found + least_saved <= exact,
            "{expression}: {found} of {exact}"
        );
    }
}

fn expression(rng: &mut Rng, depth: u32, names: &[&str]) -> String {
    const FORMS: [&str; 37] = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A * K + K)",
        "min(A, B)",
        "max(A, B)",
        "abs(A)",
        "mix(A, B, 0.3)",
        "saturate(A)",
        "smoothstep(0, 2, A)",
        "sqrt(abs(A))",
        "sqrt(A * A + B * B)",
        "rsqrt(abs(A) + K)",
        "(A / (abs(B) + K))",
        "exp(-abs(A))",
        "exp2(clamp(A, -4, 4))",
        "log(abs(A) + K)",
        "pow(abs(A), K)",
        "pow(saturate(A), K)",
        "sin(A)",
        "cos(A)",
        "tanh(A)",
        "atan(A)",
        "sigmoid(A)",
        "(A > K ? B : C)",
        "floor(A)",
        "linear_to_srgb(saturate(A))",
        "srgb_to_linear(saturate(A))",
        "fmag(A, K, B, B, A)",
        "(K / (A * A + K))",
        "(abs(A) / (abs(A) + K))",
        "pow(abs(A), clamp(B, 0.3, 3))",
        "pow(saturate(A), abs(B) + K)",
        "sin(20 * A)",
        "cos(9 * A + B)",
        "sd_smooth_union(A, B, K)",
        "sd_smooth_difference(A, B, 0.01 + saturate(C))",
    ];
    if depth == 0 {
        return (*rng.choice(names).unwrap()).to_owned();
    }
    let mut text = rng.choice(FORMS).unwrap().to_owned();
    for hole in ["A", "B", "C"] {
        let inner = if hole == "A" {
            depth - 1
        } else {
            rng.u32(..depth)
        };
        text = text.replace(hole, &expression(rng, inner, names));
    }
    text.replace('K', rng.choice(["0.4", "0.75", "1", "2.2", "3"]).unwrap())
}

#[test]
fn generated_programs_keep_the_promise() {
    const ENDS: [f32; 8] = [-20.0, -3.0, -1.0, 0.0, 0.1, 1.0, 4.0, 50.0];
    let seeds = std::env::var("FMAG_SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    let mut shortened = 0;
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let ranges = [(); 2].map(|()| {
            let low = rng.usize(..ENDS.len() - 1);
            (ENDS[low], ENDS[rng.usize(low + 1..ENDS.len())])
        });
        let [first, second] = [rng.u32(1..3), rng.u32(1..4)];
        let body = format!(
            "let shared = {}; return {};",
            expression(rng, first, &["x", "y"]),
            expression(rng, second, &["x", "y", "shared", "shared"])
        );
        let mut part = || rng.choice([0.0, 1e-4, 1e-3, 1e-2, 0.1]).unwrap();
        let tolerance = [part(), part()];
        let [exact, found] = check(
            &ranges,
            &body,
            tolerance,
            if seed % 3 == 0 { STRICT } else { FAST },
        );
        assert!(found <= exact);
        shortened += u64::from(found < exact);
    }
    assert!(shortened > seeds / 3, "{shortened}");
}

#[test]
fn a_caller_is_compiled_for_results_that_have_moved() {
    let source = "
        @tolerance(0.01) fn dim(@range(0, 1) x: f32) -> f32 { return pow(x, 2.2); }
        fn main(@range(0, 1) x: f32) -> f32 { return saturate(dim(x)); }";
    let program = build(source, FAST);
    assert!(program.code().len() < 12);
    for x in (0..=1000).map(|step| step as f32 / 1000.0) {
        let found = run(&program, &[x], false);
        assert!((0.0..=1.0).contains(&found) && (found - x.powf(2.2)).abs() <= 0.01);
    }
}

#[test]
fn a_guarded_nan_stays_guarded() {
    let body = "return pow(saturate(x / y), 2.2);";
    let [exact, found] = check(&[(0.0, 1.0); 2], body, [1e-3, 0.0], STRICT);
    assert!(found < exact);
}

fn compiled(source: &str, options: Options) -> Compiled {
    let mut db = Database::without_files();
    let file = db.set_text("main.sl", source);
    file.build(&db, None, options).0.unwrap().compiled().clone()
}

#[test]
fn what_cannot_be_spent_leaves_the_code_and_says_why() {
    let cases = [
        ("@range(0, 1)", "floor(pow(x, 2.2) * 9)", Obstacle::Decision),
        ("", "sin(x)", Obstacle::NoRange),
        ("@range(1, 2)", "pow(x, y)", Obstacle::SeveralVariables),
        ("@range(1, 2)", "sqrt(x) * y", Obstacle::Magnified),
    ];
    for (range, expression, obstacle) in cases {
        let source = format!("fn main({range} x: f32, y: f32) -> f32 {{ return {expression}; }}");
        let tolerant = compiled(&source, FAST.with_tolerance(Tolerance::new(1e-3, 0.0)));
        assert_eq!(tolerant.program, compiled(&source, FAST).program);
        let reasons = Vec::from_iter(tolerant.spending().iter().map(|call| call.obstacle));
        assert_eq!(reasons, [Some(obstacle)], "{expression}");
    }
}

#[test]
fn the_grade_example_loses_over_half_its_length() {
    let source = include_str!("../../../../examples/grade.sl").replace("@uniform", "");
    let tolerant = compiled(
        &source,
        FAST.with_tolerance(Tolerance::new(1.0 / 512.0, 0.0)),
    );
    let (program, exact) = (&tolerant.program, build(&source, FAST));
    assert!(program.code().len() <= 170, "{}", program.code().len());
    assert_eq!(tolerant.saved(), exact.code().len() - program.code().len());
    let rng = &mut Rng::with_seed(1);
    for _ in 0..4000 {
        let inputs = [(0.0, 1.0), (0.5, 1.0), (-4.0, 4.0)].map(|range| input(range, rng));
        let [found, exact] = [program, &exact].map(|it| fmag_vm::evaluate(it, &inputs).unwrap());
        assert!(
            found
                .iter()
                .zip(exact)
                .all(|(a, b)| (a - b).abs() <= 1.0 / 512.0)
        );
    }
}

#[test]
fn an_outer_tolerance_leaves_the_inner_curves_as_they_are() {
    let source = "
        @tolerance(0.05) fn root(x: f32) -> f32 { return sqrt(x); }
        fn main(@range(0, 1) x: f32, @range(0, 1) y: f32) -> (f32, f32) {
            return (root(x) * 100, sqrt(x) * y);
        }";
    let outer = compiled(source, FAST.with_tolerance(Tolerance::new(0.01, 0.0)));
    assert_eq!(outer.program, compiled(source, FAST).program);
    let mut obstacles = outer.spending().iter().map(|call| call.obstacle);
    assert!(obstacles.any(|it| it == Some(Obstacle::InnerTolerance)));
}
