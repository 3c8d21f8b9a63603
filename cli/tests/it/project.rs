//! `fmag.toml`, `-I`, `-D` and folders.

use crate::sandbox::Sandbox;

const GAIN: &str =
    "const GAIN = 2; const TWICE = GAIN * 2; fn main(x: f32) -> f32 { return x * TWICE; }";
const FUSABLE: &str = "fn main(a: f32, b: f32) -> f32 { return a * b + 1; }";

fn length(sandbox: &Sandbox, arguments: &str) -> u64 {
    let json = sandbox.run(&format!("inspect --json {arguments}")).ok();
    let json: serde_json::Value = json.parse().unwrap();
    json["instructions"].as_u64().unwrap()
}

#[test]
fn the_nearest_project_holds_and_flags_win() {
    let sandbox = Sandbox::with(&[
        (
            "fmag.toml",
            "\u{FEFF}fast-math = true\r\n[constants]\r\nGAIN = 5\r\n",
        ),
        ("a/b/fuse.sl", FUSABLE),
        ("a/gain.sl", GAIN),
        ("own/fmag.toml", "max-registers = 1"),
        ("own/fuse.sl", FUSABLE),
    ]);
    assert_eq!(length(&sandbox, "a/b/fuse.sl"), 1);
    assert_eq!(length(&sandbox, "a/b/fuse.sl --no-fast-math"), 2);
    assert_eq!(
        length(&sandbox, "a/b/fuse.sl --no-fast-math --fast-math"),
        1
    );
    sandbox.run("check own/fuse.sl").fails(1, &["E0302"]);
    assert_eq!(length(&sandbox, "own/fuse.sl --max-registers 2"), 2);
    assert_eq!(sandbox.run("run a/gain.sl 1").ok(), "10\n");
    assert_eq!(sandbox.run("run a/gain.sl 1 -D GAIN=-3").ok(), "-6\n");
    assert_eq!(sandbox.feed("run - 1", GAIN).ok(), "10\n");
}

#[test]
fn a_new_value_has_its_constants_type_and_stays_in_its_file() {
    let main = r#"import "./inner.sl";
        const ON = false; const TINT = f32x3(1); const N = 1;
        fn main() -> (f32x3, f32, f32) {
            var sum = 0;
            for i in 0..N { sum += i; }
            return (ON ? TINT : -TINT, sum, inner());
        }"#;
    let inner = "const N = 7; const HIDDEN = 0; fn inner() -> f32 { return N + HIDDEN; }";
    let sandbox = Sandbox::with(&[("a.sl", main), ("inner.sl", inner)]);
    for (flags, expected) in [
        ("-D ON=true -D TINT=1,2,3 -DN=4", "1 2 3 6 7\n"),
        ("-D TINT=f32x3(4,5,6) -D N=9 -D N=3", "-4 -5 -6 3 7\n"),
        ("-D ON=1 -D TINT=0.5", "0.5 0.5 0.5 0 7\n"),
    ] {
        assert_eq!(sandbox.run(&format!("run a.sl {flags}")).ok(), expected);
    }
    for (flag, code, words) in [
        (
            "TINT=1,2",
            1,
            "`TINT` is `f32x3`, but its new value has 2 components",
        ),
        ("N=true", 1, "has a `true`"),
        ("ON=2", 1, "has the number 2"),
        ("TNIT=1", 1, "did you mean `TINT`?"),
        ("HIDDEN=1", 1, "no top-level constant `HIDDEN`"),
        ("N=1e39", 2, "not a finite number"),
        ("N", 2, "NAME=VALUE"),
    ] {
        sandbox
            .run(&format!("run a.sl -D {flag}"))
            .fails(code, &[words]);
    }
    sandbox.run("check . -D HIDDEN=1").ok();
    sandbox.run("check . -D NONE=1").fails(1, &["no file has"]);
}

#[test]
fn imports_are_found_beside_the_file_then_by_flags_then_by_the_project() {
    let which = |number| format!("const WHICH = {number};");
    let sandbox = Sandbox::with(&[
        ("fmag.toml", r#"import-paths = ["lib"]"#),
        (
            "src/a.sl",
            r#"import "outer.sl"; fn main() -> f32 { return outer(); }"#,
        ),
        (
            "lib/outer.sl",
            r#"import "deep/which.sl"; fn outer() -> f32 { return WHICH; }"#,
        ),
        ("one/deep/which.sl", &which(1)),
        ("two/deep/which.sl", &which(2)),
    ]);
    sandbox
        .run("run src/a.sl")
        .fails(1, &["cannot import `deep/which.sl`"]);
    assert_eq!(sandbox.run("run src/a.sl -I two -I one").ok(), "2\n");
    sandbox.write("lib/deep/which.sl", which(3));
    assert_eq!(sandbox.run("run src/a.sl -I one").ok(), "3\n");
    sandbox.write("one/outer.sl", "fn outer() -> f32 { return 4; }");
    assert_eq!(sandbox.run("run src/a.sl -I one").ok(), "4\n");
    sandbox
        .run("run src/a.sl -I nowhere")
        .fails(1, &["-I nowhere"]);
    sandbox.write(
        "src/b.sl",
        r#"import "./outer.sl"; fn main() -> f32 { return outer(); }"#,
    );
    sandbox.run("run src/b.sl").fails(1, &["cannot import"]);

    sandbox.run("build src/a.sl --depfile").ok();
    let rule = "src/a.fmag: src/a.sl fmag.toml lib/deep/which.sl lib/outer.sl\n";
    assert!(sandbox.text("src/a.fmag.d").starts_with(rule));
}

#[test]
fn a_mistake_in_the_project_has_a_place() {
    let sandbox = Sandbox::with(&[("a.sl", GAIN), ("b.sl", GAIN)]);
    for (text, place, words) in [
        ("\nfast_math = true", "2:1", "unknown key `fast_math`"),
        ("fast-math = \"yes\"", "1:13", "must be `true` or `false`"),
        ("fast-math = True", "1:13", "invalid TOML"),
        ("max-registers = 0", "1:17", "from 1 to"),
        ("programs = \"a.sl\"", "1:12", "a list of paths"),
        ("import-paths = [\".\", \"lbi\"]", "1:22", "no folder `lbi`"),
        ("[constants]\nGAIN = \"2\"", "2:8", "a finite number"),
        (
            "[constants]\nfast-math = true",
            "2:1",
            "under `[constants]`",
        ),
        (
            "programs = [\"*.sl\", \"c*.sl\"]",
            "1:21",
            "no file matches `c*.sl`",
        ),
        ("programs = [\"a**\"]", "1:13", "invalid pattern"),
        ("", "1:1", "lists no programs"),
    ] {
        sandbox.write("fmag.toml", text);
        let place = format!("fmag.toml:{place}: error[E0501]");
        sandbox
            .run("build --message-format short")
            .fails(1, &[&place, words]);
    }
    assert_eq!(sandbox.names(), ["a.sl", "b.sl", "fmag.toml"]);
    sandbox.write("fmag.toml", "color = 1");
    let checked = sandbox.run("check . --message-format short");
    assert_eq!((checked.code, checked.stderr.lines().count()), (Some(1), 1));
}

#[test]
fn a_bare_build_builds_the_programs() {
    let project =
        "programs = [\"fx/**/*.sl\", \"fx/fire.sl\"]\noutput = \"build\"\n[constants]\nGAIN = 3\n";
    let sandbox = Sandbox::with(&[
        ("p[1]/fmag.toml", project),
        ("p[1]/fx/fire.sl", GAIN),
        ("p[1]/fx/wet/rain.SL", FUSABLE),
    ]);
    sandbox.run("build").fails(2, &["name a FILE"]);
    let mut below = sandbox.command("build --depfile");
    assert!(
        below
            .current_dir(sandbox.path("p[1]/fx/wet"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(sandbox.run("run p[1]/build/fire.fmag 1").ok(), "6\n");
    assert_eq!(sandbox.run("run p[1]/build/wet/rain.fmag 2 3").ok(), "7\n");
    assert!(
        sandbox
            .text("p[1]/build/fire.fmag.d")
            .contains(" ../../fmag.toml")
    );

    sandbox.write("p[1]/fx/broken.sl", "fn main(");
    sandbox.run("build p[1] -o out").fails(1, &["broken.sl"]);
    assert_eq!(
        sandbox.read("out/fire.fmag"),
        sandbox.read("p[1]/build/fire.fmag")
    );

    sandbox.write(
        "p[1]/fmag.toml",
        "programs = [\"fx/fire.sl\"]\nconstants.GIAN = 1",
    );
    sandbox
        .run("build p[1] --deny-warnings")
        .fails(1, &["no program has a constant `GIAN`"]);
    assert_eq!(sandbox.run("run p[1]/fx/fire.fmag 1").ok(), "4\n");

    sandbox.write("p[1]/fire.sl", GAIN);
    sandbox.write("p[1]/fmag.toml", "programs = [\"*.sl\", \"fx/f*.sl\"]");
    sandbox
        .run("build p[1] -o both")
        .fails(1, &["would both be built as"]);
}

#[test]
fn a_folder_stands_for_the_sources_below_it() {
    let sandbox = Sandbox::with(&[
        ("src/b.sl", "const B=1;"),
        ("src/a/a.SL", "const A=1;"),
        ("src/.hidden/c.sl", "broken"),
        ("notes/read.txt", "broken"),
    ]);
    sandbox.run("check .").ok();
    assert_eq!(
        sandbox.run("fmt --check .").stdout,
        b"src/a/a.SL\nsrc/b.sl\n"
    );
    sandbox.run("fmt src").ok();
    assert_eq!(sandbox.text("src/a/a.SL"), "const A = 1;\n");
    sandbox.run("check notes").fails(1, &["has no `.sl` file"]);
}

#[test]
fn a_tolerance_comes_from_the_flag_or_the_project() {
    let gamma = "fn main(@range(0, 1) x: f32) -> f32 { return pow(x, 2.2); }";
    let sandbox = Sandbox::with(&[("a.sl", gamma)]);
    let (exact, loose) = (
        length(&sandbox, "a.sl"),
        length(&sandbox, "a.sl --tolerance 1/512"),
    );
    assert!(loose < exact, "{loose} and {exact}");
    for setting in ["0.001953125", "{ absolute = 0.001953125, relative = 0 }"] {
        sandbox.write("fmag.toml", format!("tolerance = {setting}"));
        assert_eq!(length(&sandbox, "a.sl"), loose);
    }
    let value: f64 = sandbox.run("run a.sl 0.5").ok().trim().parse().unwrap();
    assert!((value - 0.5_f64.powf(2.2)).abs() <= 1.0 / 512.0);
    assert_eq!(length(&sandbox, "a.sl --tolerance 0"), exact);
    for flag in ["-1", "1/0", "nan", "some"] {
        sandbox
            .run(&format!("check a.sl --tolerance={flag}"))
            .fails(2, &["from 0 up"]);
    }
    for setting in ["-1", "\"1/512\"", "{ abs = 1 }", "inf"] {
        sandbox.write("fmag.toml", format!("tolerance = {setting}"));
        sandbox.run("check a.sl").fails(1, &["E0501", "from 0 up"]);
    }
}
