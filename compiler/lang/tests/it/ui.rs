//! The rendered diagnostics of each file in `tests/ui`. `UPDATE_EXPECT=1` rewrites the snapshots.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::{expect, expect_file};
use fmag_lang::{Code, Compiler, Diagnostic, Hint, Options, Source};

use crate::{check, render};

const FOLDER: &str = "../../tests/ui/";

pub fn cases() -> Vec<PathBuf> {
    let paths = fs::read_dir(FOLDER)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_case = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| it == "sl" || it == "fasm")
    };
    let mut cases: Vec<_> = paths.filter(is_case).collect();
    cases.sort();
    cases
}

/// A case may start with `// entry: NAME` or `// max-registers: N`.
fn compiler(text: &str) -> Compiler {
    let setting = |name: &str| text.lines().next()?.strip_prefix(&format!("// {name}: "));
    let registers = setting("max-registers").map(|count| count.parse().unwrap());
    let compiler = Compiler::new().options(Options::default().with_max_registers(registers));
    setting("entry").into_iter().fold(compiler, Compiler::entry)
}

fn diagnostics(path: &Path) -> Vec<Diagnostic> {
    let text = fs::read_to_string(path).unwrap();
    if path.extension().is_some_and(|it| it == "fasm") {
        return fmag_lang::assemble(&Source::new(path, text)).unwrap_err();
    }
    compiler(&text).compile_file(path).diagnostics
}

#[test]
fn snapshots_match_and_cover_every_code() {
    let mut missing = Code::ALL.to_vec();
    // No source is known to raise the first, and the command line's tests have the others.
    let of_runs = [Code::NotFinite, Code::Domain, Code::BrokenRange];
    missing
        .retain(|code| ![Code::Internal, Code::Project].contains(code) && !of_runs.contains(code));
    for path in cases() {
        let diagnostics = diagnostics(&path);
        missing.retain(|&code| diagnostics.iter().all(|it| it.code != code));
        let snapshot = std::path::absolute(path.with_extension("stderr")).unwrap();
        let rendered = render(&diagnostics).replace('\\', "/").replace(FOLDER, "");
        expect_file![snapshot].assert_eq(&rendered);
    }
    assert_eq!(missing, [], "these codes have no case in tests/ui");
}

pub fn apply(text: &str, hint: &Hint) -> String {
    let mut text = text.to_owned();
    for edit in hint.edits.iter().rev() {
        text.replace_range(edit.location.span.range(), &edit.replacement);
    }
    text
}

#[test]
fn each_fix_removes_its_diagnostic_and_breaks_no_syntax() {
    for path in cases() {
        let (text, before) = (fs::read_to_string(&path).unwrap(), diagnostics(&path));
        let own = before
            .iter()
            .filter(|it| it.primary.location.source.path() == path);
        for (diagnostic, hint) in own.flat_map(|it| it.hints.iter().map(move |hint| (it, hint))) {
            if hint.edits.is_empty() {
                continue;
            }
            let fixed = apply(&text, hint);
            let after = compiler(&text).check(&path, &fixed);
            let count = |all: &[Diagnostic], test: &dyn Fn(&&Diagnostic) -> bool| {
                all.iter().filter(test).count()
            };
            let is_same = |it: &&Diagnostic| it.message == diagnostic.message;
            let is_syntax =
                |it: &&Diagnostic| matches!(it.code, Code::Syntax | Code::UnclosedDelimiter);
            assert!(
                count(&after, &is_same) < count(&before, &is_same),
                "{diagnostic}\n{fixed}"
            );
            assert!(
                count(&after, &is_syntax) <= count(&before, &is_syntax),
                "{diagnostic}\n{fixed}"
            );
        }
    }
}

#[test]
fn fixes_alone_translate_a_glsl_shader() {
    let mut text = fs::read_to_string(Path::new(FOLDER).join("habits_glsl.sl")).unwrap();
    for _ in 0..20 {
        if let Some(first) = check(&text).first() {
            text = apply(&text, &first.hints[0]);
        }
    }
    assert_eq!(check(&text), []);
    expect![[r#"
        const GAIN = 0.5;
        const BIAS = 1;

        fn wave(x: f32, p: f32x2) -> f32 {
            return sin(x) * p.x;
        }

        fn main(uv: f32x2) -> f32x3 {
            var sum = wave(BIAS, uv);
            for i in 0..4 {
                sum += i * GAIN;
            }
            if (sum > 1) { return f32x3(1); }
            sum += 1;
            return f32x3(uv.xy, mix(0, 1, sum));
        }
    "#]]
    .assert_eq(&text);
}

#[test]
fn short_and_json_forms_count_columns_in_characters() {
    let error = &check("/* é */ fn main(radius: f32) -> f32 {\r\n\t/* ü */ return raduis; }")[0];
    expect!["main.sl:2:17: error[E0101]: cannot find `raduis` in this scope"]
        .assert_eq(&error.short());
    let mut json: serde_json::Value = error.json().parse().unwrap();
    json.sort_all_objects();
    expect![[r#"{"code":"E0101","column":17,"end":63,"end_column":23,"end_line":2,"file":"main.sl","hints":[{"edits":[{"column":17,"end":63,"end_column":23,"end_line":2,"file":"main.sl","line":2,"replacement":"radius","start":57}],"message":"did you mean `radius`?"}],"label":"unknown name","line":2,"message":"cannot find `raduis` in this scope","notes":[],"related":[],"severity":"error","start":57}"#]].assert_eq(&json.to_string());
    assert!(error.human(true).contains('\x1b') && !error.human(false).contains('\x1b'));
}
