//! Diagnostics, their positions, and their quick fixes.

use std::fs;

use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::{actions, column, doubling, editor, editor_with, hover, list, plain_editor, string};

const TYPO: &str = "fn main(gain: f32) -> f32 { return gain * gian; }\n";
const IMPORTER: &str = "import \"./lib dir/é.sl\";\nfn main(x: f32) -> f32 { return twice(x); }\n";
const LIBRARY: &str = "lib dir/é.sl";
const TWICE: &str = "fn twice(x: f32) -> f32 { return x * 2; }\n";

/// Waits until the errors of a file underline exactly these texts.
fn expect_errors(editor: &mut Editor, name: &str, texts: &[&str]) {
    let errors = |all: &[Value]| -> Vec<Value> {
        all.iter()
            .filter(|one| one["severity"] == 1)
            .cloned()
            .collect()
    };
    let found = errors(&editor.diagnostics_when(name, |all| errors(all).len() == texts.len()));
    let found: Vec<_> = found
        .iter()
        .map(|one| editor.excerpt(name, &one["range"]))
        .collect();
    assert_eq!(found, texts);
}

#[test]
fn an_error_comes_and_goes() {
    let mut editor = editor(TYPO);
    let error = editor.diagnostics("a.sl").remove(0);
    assert!(string(&error["code"]).starts_with('E') && error["source"] == "fmagc");
    assert!(string(&error["message"]).contains("`gain`"), "{error}");
    editor.replace("a.sl", "gian", "gain");
    assert_eq!(editor.diagnostics("a.sl"), [] as [Value; 0]);
}

#[test]
fn closing_clears_and_reopening_tells_again() {
    let mut editor = editor(TYPO);
    expect_errors(&mut editor, "a.sl", &["gian"]);
    editor.server.received.clear();
    editor.close("a.sl");
    editor.open("a.sl", TYPO);
    expect_errors(&mut editor, "a.sl", &["gian"]);
    editor.close("a.sl");
    editor.diagnostics_when("a.sl", <[Value]>::is_empty);
}

#[test]
fn positions_hold_in_every_encoding_with_a_mark_and_crlf() {
    let text = "\u{FEFF}/* 🙂 */ const A = one;\r\n// é\r\nfn main() -> f32 { /* 字🙂 */ return A + two; }";
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let general = json!({ "positionEncodings": ["utf-7", encoding] });
        let mut editor = editor_with(json!({ "capabilities": { "general": general } }), text);
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        expect_errors(&mut editor, "a.sl", &["one", "two"]);
        editor.replace("a.sl", "one", "/* 🙂\r\n */ 1");
        editor.replace("a.sl", "two", "three");
        expect_errors(&mut editor, "a.sl", &["three"]);
    }
}

#[test]
fn one_notification_may_hold_several_changes_and_whole_texts() {
    let mut editor = editor("");
    let range = |from, to| json!({ "start": { "line": 1, "character": from }, "end": { "line": 1, "character": to } });
    let changes = json!([
        { "text": "fn main() -> f32 {\n; }" },
        { "range": range(0, 0), "text": "return 1" },
        { "range": range(7, 8), "text": "nope" },
    ]);
    let document = json!({ "uri": editor.uri("a.sl"), "version": 9 });
    editor.server.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    let published = editor
        .server
        .take(|message| message["params"]["version"] == 9);
    assert_eq!(published["params"]["diagnostics"][0]["range"], range(7, 11));
}

#[test]
fn an_untitled_buffer_imports_from_the_workspace() {
    let mut editor = editor("");
    editor.write(LIBRARY, TWICE);
    editor.open("untitled:Untitled-1", &IMPORTER.replace("(x);", "(y);"));
    expect_errors(&mut editor, "untitled:Untitled-1", &["y"]);
}

#[test]
fn imports_follow_unsaved_text_and_go_back_to_the_disk() {
    let mut editor = editor("");
    editor.write(LIBRARY, TWICE);
    editor.replace("a.sl", "", IMPORTER);
    expect_errors(&mut editor, "a.sl", &[]);
    editor.open(LIBRARY, &TWICE.replace("twice", "double"));
    expect_errors(&mut editor, "a.sl", &["twice"]);
    editor.close(LIBRARY);
    expect_errors(&mut editor, "a.sl", &[]);
}

#[test]
fn changes_on_disk_are_seen_whether_or_not_the_client_watches() {
    for watches in [true, false] {
        let mut editor = if watches {
            editor(IMPORTER)
        } else {
            plain_editor(IMPORTER)
        };
        let tell = |editor: &mut Editor, kind: u8| {
            let changes = json!([{ "uri": editor.uri(LIBRARY), "type": kind }]);
            if watches {
                editor.server.notify(
                    "workspace/didChangeWatchedFiles",
                    json!({ "changes": changes }),
                );
            }
        };
        if watches {
            editor
                .server
                .take(|message| message["method"] == "client/registerCapability");
        }
        let path = "\"./lib dir/é.sl\"";
        expect_errors(&mut editor, "a.sl", &[path]);
        editor.write(LIBRARY, TWICE);
        tell(&mut editor, 1);
        expect_errors(&mut editor, "a.sl", &[]);
        editor.write(LIBRARY, TWICE.replace("2;", "two;"));
        tell(&mut editor, 2);
        expect_errors(&mut editor, LIBRARY, &["two"]);
        expect_errors(&mut editor, "a.sl", &[path]);
        fs::remove_file(editor.path(LIBRARY)).unwrap();
        tell(&mut editor, 3);
        editor.diagnostics_when(LIBRARY, <[Value]>::is_empty);
    }
}

#[test]
fn fast_edits_to_several_files_leave_none_stale_or_lost() {
    let mut editor = editor("");
    let names = ["b.sl", "c.sl", "d.sl"];
    for name in names {
        editor.open(name, &TYPO.replace("gian", "n0"));
    }
    for step in 0..300 {
        let round = step / names.len();
        editor.replace(
            names[step % names.len()],
            &format!("n{round}"),
            &format!("n{}", round + 1),
        );
    }
    for name in names {
        expect_errors(&mut editor, name, &["n100"]);
        let uri = editor.uri(name);
        assert!(
            editor
                .published(&uri)
                .map(|params| params["version"].as_i64())
                .is_sorted()
        );
        for params in editor.published(&uri) {
            let name = format!("`n{}`", params["version"].as_i64().unwrap() - 1);
            assert!(
                string(&params["diagnostics"][0]["message"]).contains(&name),
                "{params}"
            );
        }
    }
}

#[test]
fn budgets_are_live_and_follow_the_math_mode() {
    let mut editor =
        editor("@budget(instructions = 2)\nfn main(x: f32) -> f32 { return x * x + 1; }");
    expect_errors(&mut editor, "a.sl", &[]);
    editor.replace("a.sl", "= 2", "= 1");
    editor.diagnostics_when("a.sl", |all| {
        all.len() == 1 && string(&all[0]["message"]).contains("budget")
    });
    editor.configure(json!({ "fastMath": true }));
    expect_errors(&mut editor, "a.sl", &[]);
}

#[test]
fn limits_are_refused_by_name() {
    let nested = format!("fn main() -> f32 {{ return {}1; }}", "(".repeat(50_000));
    let texts = [
        doubling(60),
        "fn main(x: f32) -> f32 { var s = x; for i in 0..1e9 { s *= s; } return s; }".to_owned(),
        nested,
    ];
    for text in texts {
        let mut editor = editor(&text);
        editor.diagnostics_when("a.sl", |all| {
            all.iter()
                .any(|one| string(&one["message"]).contains("limit"))
        });
    }
}

#[cfg(unix)]
#[test]
fn importing_a_pipe_is_an_error_and_no_hang() {
    let mut editor = editor("");
    let made = std::process::Command::new("mkfifo")
        .arg(editor.path("pipe.sl"))
        .status();
    assert!(made.unwrap().success());
    editor.replace("a.sl", "", "import \"./pipe.sl\";");
    expect_errors(&mut editor, "a.sl", &["\"./pipe.sl\""]);
}

#[test]
fn a_long_sum_survives_an_edit() {
    let mut editor = editor(&format!(
        "fn main(x: f32) -> f32 {{ return x{}; }}",
        " + x".repeat(20_000)
    ));
    expect_errors(&mut editor, "a.sl", &[]);
    editor.replace("a.sl", "return", "return ");
    assert!(hover(&mut editor, "main").contains("20000 instructions"));
}

#[test]
fn causes_are_related_information_and_unused_names_fade() {
    let mut editor = editor("fn main() -> f32 { let fixed = 1; fixed = 2; return fixed; }");
    let cause = &editor.diagnostics("a.sl")[0]["relatedInformation"][0]["location"];
    assert!(editor.excerpt("a.sl", &cause["range"]).contains("fixed"));
    editor.replace("a.sl", "fixed = 2", "let idle = 2");
    let warning = editor.diagnostics("a.sl").remove(0);
    assert_eq!(
        (&warning["severity"], &warning["tags"]),
        (&json!(2), &json!([1]))
    );
}

#[test]
fn hints_are_quick_fixes() {
    for (text, fault, mended) in [
        (TYPO, "gian", "gain * gain"),
        (
            "fn main(v: vec3) -> f32 { return v.x; }",
            "vec3",
            "v: f32x3",
        ),
        (
            "fn main() -> f32 { let a = 1; a = 2; return a; }",
            "a = 2",
            "var a",
        ),
    ] {
        let mut editor = editor(text);
        let mut params = editor.at("a.sl", fault);
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["context"] = json!({ "diagnostics": [] });
        let actions = editor
            .server
            .request("textDocument/codeAction", params.clone());
        assert_eq!(actions[0]["kind"], "quickfix");
        let edits = &actions[0]["edit"]["changes"][editor.uri("a.sl")];
        assert!(editor.edited("a.sl", edits).contains(mended));
        params["context"]["only"] = json!(["refactor"]);
        assert!(list(&editor.server.request("textDocument/codeAction", params)).is_empty());
    }
}

#[test]
fn assembly_is_checked() {
    let mut editor = editor("");
    editor.open(
        "b.fasm",
        "; é\n.def b, 1, 1\n%r0 = fmag %r0, two, -0.0, 1.0\n",
    );
    expect_errors(&mut editor, "b.fasm", &["two"]);
    editor.replace("b.fasm", "two", "2.0");
    expect_errors(&mut editor, "b.fasm", &[]);
    let hover = editor.ask_at("hover", "b.fasm", ".def");
    assert!(string(&hover["contents"]["value"]).contains("depth 1"));
}

#[test]
fn assembly_and_budgets_have_quick_fixes() {
    for (name, text, old, new) in [
        (
            "b.fasm",
            ".def b, 1, 1\n%r0 = fmag %r0, −1.0, 0, 1\n",
            "−",
            "-",
        ),
        (
            "b.fasm",
            ".def b, 1, 1\n%r0 = fmag %r0, 2, 0, 1 // twice\n",
            "//",
            ";",
        ),
        (
            "b.sl",
            "@budget(instructions = 1) fn f(x: f32) -> f32 { return x * x * x; }",
            "= 1",
            "= 2",
        ),
    ] {
        let mut editor = editor("");
        editor.open(name, text);
        let (shown, mut params) = (editor.diagnostics(name), editor.document(name));
        params["range"] = shown[0]["range"].clone();
        params["context"] = json!({ "diagnostics": shown });
        let actions = editor.server.request("textDocument/codeAction", params);
        let edits = &actions[0]["edit"]["changes"][editor.uri(name)];
        assert_eq!(editor.edited(name, edits), text.replace(old, new));
    }
}

#[test]
fn fix_all_turns_a_pasted_function_into_source() {
    let pasted = "import \"./lib.sl\";\n\nfloat shade(vec2 p) {\n    float d = dot(p, p);\n    return d * GAIN;\n}\n";
    let mut editor = editor("");
    editor.open("lib.sl", "const GAIN = 2;");
    editor.replace("a.sl", "", pasted);
    let fix_all = |editor: &mut Editor| {
        let mut params = editor.document("a.sl");
        params["range"] = editor.range("a.sl", 0..0);
        params["context"] = json!({ "diagnostics": [], "only": ["source.fixAll"] });
        editor.server.request("textDocument/codeAction", params)
    };
    let offered = fix_all(&mut editor);
    assert_eq!(column(&offered, "/kind"), ["source.fixAll"]);
    assert_eq!(
        list(&actions(&mut editor, "float shade")).last(),
        Some(&offered[0])
    );
    let fixed = editor.edited("a.sl", &offered[0]["edit"]["changes"][editor.uri("a.sl")]);
    assert!(
        fixed.contains("\n\nfn shade(p: f32x2) -> f32 {\n"),
        "{fixed}"
    );
    editor.replace("a.sl", pasted, &fixed);
    assert_eq!(editor.diagnostics("a.sl"), Vec::<Value>::new());
    assert_eq!(fix_all(&mut editor), json!([]));
}
