//! `fmagc superopt`

use crate::sandbox::Sandbox;

/// The ranges are narrow, so that the sweeps are short.
const FOLD: &str = "
fn fold(@range(1, 2) x: f32) -> f32 {
    var distance = x - 1.5;
    if distance < 0 { distance = 0 - distance; }
    return distance > 0 ? (distance + distance) * 0.5 : 0;
}";

const INVERSE: &str = "fn inverse(@range(1, 2) x: f32) -> f32 { return 1 / x; }";

fn stdout(sandbox: &Sandbox, line: &str) -> String {
    let outcome = sandbox.run(line);
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    String::from_utf8(outcome.stdout).unwrap()
}

#[test]
fn both_forms_of_the_result_run() {
    let sandbox = Sandbox::with(&[("fold.sl", FOLD)]);
    for (emit, file) in [("asm", "found.fasm"), ("sl", "found.sl")] {
        stdout(
            &sandbox,
            &format!("superopt fold.sl --constants -1.5,1.5 --emit {emit} -o {file}"),
        );
        let text = sandbox.text(file);
        for part in [
            "exhaustive, all 8388609 values of [1.0, 2.0]",
            "0 (exact)",
            "length: minimal for",
        ] {
            assert!(text.contains(part), "{text}");
        }
        assert_eq!(sandbox.run(&format!("run {file} 1.25")).ok(), "0.25\n");
        assert_eq!(sandbox.run(&format!("run {file} 2")).ok(), "0.5\n");
    }
}

const QUICK_SOURCE: &str = "--emit sl -o found.sl --time-limit 0 --verify-limit 0";

#[test]
fn source_keeps_its_bools() {
    let source = "fn f(b: bool, x: f32) -> bool { return b && x > 1; }";
    let caller =
        "import \"./found.sl\"; fn main(x: f32, y: f32) -> f32 { return f(x < 0, y) ? 5 : 7; }";
    let sandbox = Sandbox::with(&[("f.sl", source), ("caller.sl", caller)]);
    for tolerance in ["", "--abs 0.1"] {
        stdout(
            &sandbox,
            &format!("superopt f.sl {tolerance} {QUICK_SOURCE}"),
        );
        for (inputs, expected) in [("-1 2", "5\n"), ("1 2", "7\n"), ("-1 1", "7\n")] {
            assert_eq!(
                sandbox.run(&format!("run caller.sl {inputs}")).ok(),
                expected
            );
        }
    }
}

#[test]
fn source_gets_names_that_the_language_allows() {
    let keywords = fmag_lang::internal::syntax::KEYWORDS
        .iter()
        .map(|&word| (word, "x"));
    for (first, second) in keywords.chain([("x", "x"), ("t1", "fma"), ("if", "if")]) {
        let assembly = format!(
            ".def {first}, 2, 1\n.param {first}, 1, 1, 1\n.param {second}, 1, 2, 2\n%r0 = fmag %r1, 3, %r0, 1"
        );
        let sandbox = Sandbox::with(&[("a.fasm", &assembly)]);
        stdout(&sandbox, &format!("superopt a.fasm {QUICK_SOURCE}"));
        assert_eq!(
            stdout(&sandbox, "run found.sl 1 2"),
            "7\n",
            "{first}, {second}"
        );
    }
}

#[test]
fn a_tolerance_shortens_and_the_printed_flags_repeat_it() {
    let sandbox = Sandbox::with(&[("inverse.sl", INVERSE)]);
    let command = "superopt inverse.sl --against rcp --abs 1e-2 --search stochastic";
    let text = stdout(
        &sandbox,
        &format!("{command} --seed 5 --rounds 12 --threads 2"),
    );
    assert!(text.starts_with("; 2 instructions"), "{text}");
    let flags = text
        .lines()
        .find_map(|line| line.strip_prefix("; repeat with: "))
        .unwrap();
    assert_eq!(
        stdout(&sandbox, &format!("{command} {flags} --threads 1")),
        text
    );
}

#[test]
fn the_evolution_meets_a_relative_error() {
    let sandbox = Sandbox::with(&[("inverse.sl", INVERSE)]);
    let flags = "--rel 1e-3 --search evolution --rounds 2 -o found.fasm";
    stdout(&sandbox, &format!("superopt inverse.sl {flags}"));
    let text = sandbox.text("found.fasm");
    assert!(text.contains("largest error: relative "), "{text}");
    let found = sandbox.run("run found.fasm 1.6").ok();
    assert!((found.trim().parse::<f64>().unwrap() / 0.625 - 1.0).abs() <= 1e-3);
    sandbox
        .run("superopt inverse.sl --search evolution")
        .fails(1, &["and a tolerance"]);
}

#[test]
fn bad_requests_are_refused() {
    let three = "fn main(p: f32x3) -> f32 { return p.x; }";
    let sandbox = Sandbox::with(&[("three.sl", three), ("inverse.sl", INVERSE)]);
    sandbox
        .run("superopt three.sl")
        .fails(1, &["one or two numbers", "takes 3"]);
    sandbox
        .run("superopt inverse.sl --against pow")
        .fails(1, &["the reference takes 2"]);
    sandbox
        .run("superopt inverse.sl --against sin --rounds 1 --search stochastic")
        .fails(1, &["no sequence"]);
    for point in ["0", "1,2.5", "inf", "nan"] {
        sandbox
            .run(&format!("superopt inverse.sl --exact-at {point}"))
            .fails(1, &["outside the input's @range(1.0, 2.0)"]);
    }
    for flag in [
        "--ulp nan",
        "--abs=-1",
        "--constants 1e40",
        "--time-limit soon",
        "--against cot",
    ] {
        sandbox
            .run(&format!("superopt inverse.sl {flag}"))
            .fails(2, &["invalid value"]);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let sandbox = Sandbox::with(&[("inverse.sl", INVERSE)]);
    let mut command =
        sandbox.command("superopt inverse.sl --abs 1e-4 --search stochastic --time-limit 600");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("found a sequence")));
    sandbox.shell(&format!("kill -INT {}", child.id())).ok();
    assert!(progress.any(|line| line.unwrap().contains("interrupted")));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    let found: f32 = sandbox
        .feed("run - 2", output.stdout)
        .ok()
        .trim()
        .parse()
        .unwrap();
    assert!((found - 0.5).abs() <= 1e-4);
}
