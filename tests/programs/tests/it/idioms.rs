//! The lengths of common shapes of code, and the values that shortening must not change.

use fmag_bytecode::{Program, disassemble};
use fmag_lang::Options;

const INFINITY: f32 = f32::INFINITY;

pub fn build(source: &str, options: Options) -> Program {
    fmag_program_tests::compile(source, options).unwrap_or_else(|errors| panic!("{errors}"))
}

/// A function of as many of `x`, `y`, `z` and `w` as the expression needs.
fn function(expression: &str) -> String {
    let words: Vec<_> = expression.split(|c: char| !c.is_alphanumeric()).collect();
    let names = ["x", "y", "z", "w"];
    let count = names
        .iter()
        .rposition(|name| words.contains(name))
        .map_or(0, |last| last + 1);
    let parameters: Vec<_> = names[..count]
        .iter()
        .map(|name| format!("{name}: f32"))
        .collect();
    format!(
        "fn main({}) -> f32 {{ return {expression}; }}",
        parameters.join(", ")
    )
}

fn assert_lengths(options: Options, cases: &[(&str, usize)]) {
    let wrong = cases.iter().filter_map(|&(expression, length)| {
        let program = build(&function(expression), options);
        let code = disassemble(&program);
        (program.code().len() != length).then(|| format!("`{expression}` is not {length}:\n{code}"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn strict_idioms_are_at_their_minimum() {
    assert_lengths(
        Options::default(),
        &[
            ("x", 0),
            ("x * 1 + 0", 0),
            ("-(-x)", 0),
            ("select(y, x, z)", 1),
            ("z > 0 ? y : x", 1),
            ("fmag(y, z, 2, x, w)", 1),
            ("w > 0 ? fma(y, z, 2) : x", 1),
            ("w > 0 ? x * y : x", 1),
            ("abs(x)", 2),
            ("abs(y)", 2),
            ("x < 0 ? -x : x", 2),
            ("x > 0 ? x : -x", 2),
            ("min(x, y)", 2),
            ("min(y, x)", 2),
            ("max(x, y)", 2),
            ("max(y, x)", 2),
            ("max(x, 0)", 2),
            ("max(0, x)", 2),
            ("min(x, 0)", 1),
            ("min(3, x)", 2),
            ("step(x, y)", 3),
            ("step(y, x)", 3),
            ("clamp(x, y, z)", 5),
            ("clamp(y, x, z)", 4),
            ("clamp(z, y, x)", 4),
            ("saturate(x)", 4),
            ("abs(x) - 1", 2),
            ("abs(x) * abs(x)", 1),
            ("x * 2 - 1", 1),
            ("-(x - y)", 1),
            ("-x + y", 1),
            ("-(x * 3) - y", 2),
            ("y > 0 && z > 0 ? w : x", 2),
            ("y < 1 && z < 1 ? w : x", 3),
            ("y != 3 ? z : x", 3),
            ("select(z, x, 1 - (y > 0 ? 0 : 1))", 1),
            ("min(x, -y)", 2),
        ],
    );
}

#[test]
fn fast_math_contracts_and_merges() {
    assert_lengths(
        Options::default().with_fast_math(true),
        &[
            ("x * y + z", 1),
            ("z + x * y", 1),
            ("x * 3 * 5", 1),
            ("(x + 1) * 3 + 2", 1),
            ("x + 1 + y + 2", 2),
            ("x * y + z * w + 1", 2),
            ("x * y + y * z + w", 2),
            ("x + y * 0", 0),
            ("x + x + x", 1),
            ("x * 3 + x * 4", 1),
            ("(x * 3) * (y * 5) + z", 2),
            ("z - (x - y) * w", 2),
            ("x + y * (z > 0 ? 1 : 0)", 1),
            ("max(x - 3, 1 - x) + 1", 4),
            ("fma(fma(x, 3, 1), 5, 2)", 2),
        ],
    );
}

#[test]
fn strict_math_rounds_each_operation() {
    let (x, y, z) = (1.000_000_1_f32, 0.999_999_94, -1.0);
    let cases = [
        ("x * y + z", x * y + z),
        ("x * 0.1 * 0.7 + y + z", x * 0.1 * 0.7 + y + z),
        ("(x + 12582912) - 12582912 + y * z", 1.0 + y * z),
        ("x * 3e38 * 2 * 0.25 + y + z", INFINITY),
    ];
    for (expression, expected) in cases {
        let program = build(&function(expression), Options::default());
        assert_eq!(
            fmag_vm::evaluate(&program, &[x, y, z]).unwrap(),
            [expected],
            "{expression}"
        );
    }
}

#[test]
fn fast_math_keeps_a_small_constant_that_outlasts_a_cancellation() {
    let fast = Options::default().with_fast_math(true);
    let cases = [
        ("(1 - x) + 1e-8", 1e-8),
        ("1e-7 + (1 - x)", 1e-7),
        ("(x - 1) - 1e-6", -1e-6),
        ("(x - y) + 1e-8", 1e-8),
        ("x * y - y + 1e-8", 1e-8),
        ("(1 - x) * 3 + 1e-8", 1e-8),
        ("(1000 - 1000 * x) + 0.001", 0.001),
        ("(1 - x) + ((y - y) + 1e-8)", 1e-8),
        ("((1 - x) + 1e-8) * 4", 4e-8),
        ("1 / ((1 - x) + 1e-8)", 1e8),
    ];
    for (expression, expected) in cases {
        let program = build(&function(expression), fast);
        let found = fmag_vm::evaluate(&program, &vec![1.0; program.inputs()]).unwrap()[0];
        assert!(
            (found / expected - 1.0).abs() < 1e-6,
            "{expression}: {found}"
        );
    }
    // Nothing cancels in these.
    assert_lengths(
        fast,
        &[("x * x + y * y + 1e-8", 2), ("(x * x + 1) + 1e-8", 1)],
    );
}

#[test]
fn fast_math_leaves_precise_code_alone() {
    let source = "
        @precise fn snap(x: f32) -> f32 { return (x + 12582912) - 12582912; }
        fn main(x: f32) -> f32 { return snap(x + 1) + 1; }";
    let program = build(source, Options::default().with_fast_math(true));
    assert_eq!(fmag_vm::evaluate(&program, &[2.3]).unwrap(), [4.0]);
}

#[test]
fn infinities_on_untaken_paths_stay_there() {
    let source = "fn main(x: f32, y: f32) -> f32x3 {
        var sum = 0;
        if y > 0 { sum += x * x; }
        return f32x3(sum, y > 0 ? x - x : 7, 5);
    }";
    for fast in [false, true] {
        for optimize in [false, true] {
            let program = build(
                source,
                Options::default()
                    .with_fast_math(fast)
                    .with_optimize(optimize),
            );
            for x in [INFINITY, -INFINITY, f32::NAN, 3e38] {
                assert_eq!(
                    fmag_vm::evaluate(&program, &[x, -1.0]).unwrap(),
                    [0.0, 7.0, 5.0]
                );
            }
        }
    }
}

#[test]
fn ranges_shrink_library_calls() {
    let length = |source: &str| {
        build(source, Options::default().with_fast_math(true))
            .code()
            .len()
    };
    assert!(length("fn main(@range(-1, 1) x: f32) -> f32 { return 1 / (1 + x * x); }") <= 8);
    assert_eq!(
        length("fn main(@range(0, 1) x: f32) -> f32 { return saturate(abs(x)); }"),
        0
    );
    assert!(length(&function("x > 1 && x < 2 ? 1 / x : 0")) < length(&function("1 / x")) - 10);
}

#[test]
fn a_shared_divisor_is_inverted_once() {
    let length = |expression| {
        build(&function(expression), Options::default())
            .code()
            .len()
    };
    let one = length("x / y");
    assert!(length("x / y + z / y") <= one + 7);
    assert!(length("x / y + (y > 0.001 ? z / y : 0)") <= one + 10);
}

#[test]
fn values_that_are_needed_twice_are_made_twice_to_fit() {
    let each = |term: &dyn Fn(usize) -> String| (0..30).map(term).collect::<String>();
    let cases = [
        ("x: f32, y: f32", "", "sin(x * K + y)", 10),
        // Only `p` has to stay, and none of the inputs.
        (
            "a: f32x4, b: f32x4, c: f32x4",
            "let p = dot(a, b + c);",
            "p * K + 1",
            12,
        ),
    ];
    for (parameters, shared, value, limit) in cases {
        let values = each(&|i| format!("let v{i} = {};", value.replace('K', &format!("{i}.5"))));
        let (sum, spread) = (
            each(&|i| format!(" + v{i}")),
            each(&|i| format!(" + abs(v{i} - m)")),
        );
        let source = format!(
            "fn main({parameters}) -> f32 {{ {shared} {values} let m = 0{sum}; return 0{spread}; }}"
        );
        let free = build(&source, Options::default());
        let fitted = build(&source, Options::default().with_max_registers(Some(limit)));
        assert!(free.registers() > 16 && fitted.registers() <= limit);
        assert!(fitted.code().len() < 3 * free.code().len());
        let run = |program| fmag_vm::evaluate(program, &vec![0.3; free.inputs()]).unwrap();
        assert_eq!(run(&fitted), run(&free));
    }
}

#[test]
fn a_loop_with_break_keeps_few_values() {
    let source = "fn main(c: f32x2) -> f32 {
        var z = c;
        var steps = 0;
        for _i in 0..100 {
            if dot(z, z) > 4 { break; }
            z = f32x2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
            steps += 1;
        }
        return steps + z.x;
    }";
    let program = build(source, Options::default());
    assert!(program.registers() <= 12, "{}", program.registers());
    assert_eq!(fmag_vm::evaluate(&program, &[1.0, 0.0]).unwrap(), [7.0]);
}
