//! `fmagc test`

use crate::sandbox::Sandbox;

const TESTED: &str = "const LIMIT = 0.75;
fn twice(x: f32) -> f32 { return x + x; }
@test fn doubles() -> bool { return twice(2) == 4; }
@test fn grows(@range(0, 1) x: f32, flip: bool) -> bool { return (flip ? -twice(-x) : twice(x)) >= x; }
";

fn stdout(sandbox: &Sandbox, line: &str, code: i32) -> String {
    let outcome = sandbox.run(line);
    assert_eq!(outcome.code, Some(code), "{}", outcome.stderr);
    String::from_utf8(outcome.stdout).unwrap()
}

#[test]
fn tests_run_and_stay_out_of_programs() {
    let plain = "fn twice(x: f32) -> f32 { return x + x; }";
    let sandbox = Sandbox::with(&[("src/a.sl", TESTED), ("plain.sl", plain)]);
    let report = "ok    src/a.sl:3: doubles (1 case)\nok    src/a.sl:4: grows (10000 cases)\n2 passed, 0 failed\n";
    assert_eq!(sandbox.run("test").ok(), report);
    assert_eq!(sandbox.run("test src --max-registers 1").ok(), report);
    for choice in ["--filter doub", "--entry doubles"] {
        assert!(
            sandbox
                .run(&format!("test {choice}"))
                .ok()
                .ends_with("case)\n1 passed, 0 failed\n")
        );
    }
    sandbox
        .run("test --filter triple")
        .fails(1, &["no test matches"]);

    sandbox.run("build src/a.sl").ok();
    sandbox.run("build plain.sl").ok();
    assert_eq!(sandbox.read("src/a.fmag"), sandbox.read("plain.fmag"));
    assert!(!sandbox.run("cost src/a.sl").ok().contains("grows"));
    sandbox
        .run("build src/a.sl --entry grows")
        .fails(1, &["is a test"]);
    sandbox.write("only.sl", "@test fn main() -> bool { return true; }");
    sandbox
        .run("build only.sl")
        .fails(1, &["no function to compile"]);
}

#[test]
fn a_failing_input_is_found_and_can_be_run_again() {
    for (parameters, holds, input) in [
        ("", "1 > 2", ""),
        (
            "@range(-3, 7.123457) x: f32",
            "x < 7.123457",
            "x = 7.123457\n",
        ),
        (
            "@range(1, 2) v: f32x3",
            "v.x > 1 || v.y < 2 || v.z > 1",
            "v = 1, 2, 1\n",
        ),
        (
            "@range(0, 1) x: f32, y: f32",
            "x < LIMIT - 0.01 || x > LIMIT + 0.01",
            "x = 0.3\n      y = 0\n",
        ),
        (
            "x: f32, on: bool",
            "!on || x / x > 0.5",
            "x = 0\n      on = 1\n",
        ),
    ] {
        let text = format!(
            "const LIMIT = 0.75; @test fn holds({parameters}) -> bool {{ return {holds}; }}"
        );
        let sandbox = Sandbox::with(&[("it's.sl", &text)]);
        let report = stdout(&sandbox, "test -D LIMIT=0.3", 1);
        assert!(
            report.starts_with("FAIL  it's.sl:1: holds\n") && report.contains(input),
            "{report}"
        );
        assert_eq!(report, stdout(&sandbox, "test -D LIMIT=0.3", 1));
        let command = report
            .split_once("to repeat: fmagc")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        if cfg!(unix) {
            let again = sandbox.shell(&format!("'{}'{command}", env!("CARGO_BIN_EXE_fmagc")));
            assert_eq!(again.stdout, b"0\n", "{command}");
        }
    }
}

#[test]
fn no_comparison_passes_on_a_nan() {
    let comparisons = [
        "@ <= 1",
        "1 >= @",
        "@ == @",
        "@ < 1",
        "all(f32x2(0, @) <= f32x2(1))",
    ];
    let tests = |value: &str| {
        let test = |(index, comparison): (usize, &&str)| {
            let holds = comparison.replace('@', &value.replace("x", &format!("(x + {index})")));
            format!("@test fn t{index}(@range(0, 1) x: f32) -> bool {{ return {holds}; }}\n")
        };
        String::from_iter(comparisons.iter().enumerate().map(test))
    };
    let sandbox = Sandbox::with(&[
        ("nan.sl", &tests("fma(fma(x, 3e38, 3e38) * 9, 0, 0)")),
        ("infinite.sl", &tests("(fma(x, 3e38, 3e38) * -9)")),
    ]);
    for flags in ["", "--fast-math", "-O0"] {
        let report = stdout(&sandbox, &format!("test nan.sl {flags}"), 1);
        assert!(report.ends_with("0 passed, 5 failed\n"), "{report}");
        let report = stdout(&sandbox, &format!("test infinite.sl {flags}"), 0);
        assert!(report.ends_with("5 passed, 0 failed\n"), "{report}");
    }
}

#[test]
fn a_broken_file_fails_the_run_and_stops_no_other() {
    let sandbox = Sandbox::with(&[
        ("a.sl", "@test fn a() -> f32 { return 1; }"),
        ("b.sl", TESTED),
    ]);
    assert!(stdout(&sandbox, "test", 1).ends_with("2 passed, 0 failed, 1 file with errors\n"));
}
