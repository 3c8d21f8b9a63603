//! `fmag.toml`, and the requests of a test explorer.

use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::navigation::rename;
use crate::{column, editor, hover, list, string};

const SQUARE: &str = "fn main(x: f32) -> f32 { return x * x + 1; }";

fn codes(editor: &mut Editor, name: &str, expected: &[&str]) -> Vec<Value> {
    editor.diagnostics_when(name, |all| all.iter().map(|it| &it["code"]).eq(expected))
}

#[test]
fn a_project_is_followed_on_the_disk_and_in_its_buffer() {
    let mut editor = editor(
        "import \"tint.sl\";\nconst N = 1;\nfn main(x: f32) -> f32 { return x * TINT + N; }",
    );
    editor.write("lib/tint.sl", "const TINT = 3;");
    editor.diagnostics_when("a.sl", |all| all.iter().any(|it| it["code"] == "E0106"));
    let project = "import-paths = [\"lib\"]\nfast-math = true\n[constants]\nN = 7\n";
    editor.write("fmag.toml", project);
    codes(&mut editor, "a.sl", &[]);
    assert!(hover(&mut editor, "N;").contains("= 7"));
    let text = hover(&mut editor, "main");
    assert!(
        text.contains("**1 instructions") && text.contains("Fast math is on"),
        "{text}"
    );

    editor.open("fmag.toml", project);
    editor.replace("fmag.toml", "true", "false");
    assert!(hover(&mut editor, "main").contains("**2 instructions"));
    assert_eq!(editor.ask_at("hover", "fmag.toml", "false"), Value::Null);
    editor.close("fmag.toml");
    assert!(hover(&mut editor, "main").contains("**1 instructions"));

    std::fs::remove_file(editor.path("fmag.toml")).unwrap();
    editor.diagnostics_when("a.sl", |all| all.iter().any(|it| it["code"] == "E0106"));
    assert!(hover(&mut editor, "N;").contains("= 1"));
}

#[test]
fn a_rename_does_not_change_which_constant_the_project_sets() {
    let mut editor = editor("const Q = 1;\nconst R = 1;\nfn main() -> f32 { return Q + R; }");
    editor.write("fmag.toml", "[constants]\nQ = 2\nS = 3\n");
    for (old, new, set) in [("Q =", "T", "`Q`"), ("R =", "S", "`S`")] {
        let refusal = rename(&mut editor, old, new).unwrap_err();
        assert!(string(&refusal["message"]).contains(set), "{refusal}");
    }
    assert!(rename(&mut editor, "R =", "T").is_ok());
}

#[test]
fn the_nearest_project_wins_over_others_and_over_the_settings() {
    let mut editor = editor(SQUARE);
    editor.configure(json!({ "fastMath": true }));
    editor.write("fmag.toml", "fast-math = false");
    editor.write("inner/fmag.toml", "max-registers = 16");
    editor.open("inner/deep/b.sl", SQUARE);
    for (name, start) in [
        ("a.sl", "2 instructions"),
        ("inner/deep/b.sl", "1 instructions"),
    ] {
        let lenses = editor.ask_about("codeLens", name);
        assert!(
            column(&lenses, "/command/title")[0].starts_with(start),
            "{name}: {lenses}"
        );
    }
}

#[test]
fn a_mistake_in_a_project_is_located() {
    let mut editor = editor(SQUARE);
    editor.write("fmag.toml", "# é\nfast-maths = true\n");
    let found = editor.diagnostics_when("fmag.toml", |all| !all.is_empty());
    assert_eq!(
        editor.excerpt("fmag.toml", &found[0]["range"]),
        "fast-maths"
    );
    editor.open("fmag.toml", "max-registers = \"few\"\n");
    let found = editor.diagnostics("fmag.toml");
    assert_eq!(editor.excerpt("fmag.toml", &found[0]["range"]), "\"few\"");
    editor.replace("fmag.toml", "\"few\"", "8");
    codes(&mut editor, "fmag.toml", &[]);
}

#[test]
fn a_register_overrun_shows_while_typing() {
    let test = "@test fn wide(a: f32x4, b: f32x4) -> bool { return dot(a, b) == dot(b, a); }";
    let mut editor = editor(&format!(
        "{test}\nfn main(p: f32x2) -> f32 {{ return p.x * p.y; }}"
    ));
    editor.write("fmag.toml", "max-registers = 2");
    editor.replace("a.sl", "f32x2", "f32x3");
    let found = codes(&mut editor, "a.sl", &["E0302"]);
    assert!(string(&found[0]["message"]).contains("2 registers"));
    editor.replace("a.sl", "f32x3", "f32x2");
    codes(&mut editor, "a.sl", &[]);
    assert!(hover(&mut editor, "wide").contains(" registers · depth "));
}

#[test]
fn import_paths_serve_completion_and_renaming_in_closed_files() {
    let mut editor = editor("import \"\";");
    editor.write("fmag.toml", "import-paths = [\"lib\"]");
    editor.write("lib/tint.sl", "const TINT = 3;");
    editor.write(
        "effects/b.SL",
        "import \"tint.sl\";\nfn main() -> f32 { return TINT; }",
    );
    editor.open("lib/tint.sl", "const TINT = 3;");
    let offered = editor.ask_at("completion", "a.sl", "\"$0\"");
    let offered = offered.get("items").unwrap_or(&offered);
    assert!(column(offered, "/label").contains(&"tint.sl"), "{offered}");

    let mut params = editor.at("lib/tint.sl", "TINT");
    params["newName"] = json!("HUE");
    let changes = editor.server.request("textDocument/rename", params)["changes"].take();
    assert!(
        editor
            .edited("effects/b.SL", &changes[editor.uri("effects/b.SL")])
            .contains("return HUE;")
    );

    let files =
        json!([{ "oldUri": editor.uri("lib/tint.sl"), "newUri": editor.uri("lib/hue.sl") }]);
    let moved = editor
        .server
        .request("workspace/willRenameFiles", json!({ "files": files }));
    let text = editor.edited(
        "effects/b.SL",
        &moved["changes"][editor.uri("effects/b.SL")],
    );
    assert!(text.starts_with("import \"hue.sl\";"), "{text}");
}

#[test]
fn tests_are_found_and_run_and_a_failure_has_its_values() {
    let mut editor = editor(
        "fn half(x: f32) -> f32 { return x / 2; }
@test fn halves(@range(0, 8) x: f32) -> bool { return half(x) <= 4; }
@test fn shrinks(@range(0, 8) x: f32) -> bool { return half(x) < x; }",
    );
    editor.write("fmag.toml", "[constants]\nN = 2");
    editor.write(
        "closed/b.sl",
        "const N = 1;\n@test fn is_two() -> bool { return N == 2; }",
    );
    let all = editor.server.request("fmag/tests", json!({}));
    assert_eq!(
        column(&all, "/id"),
        ["halves(f32)", "shrinks(f32)", "is_two()"]
    );
    let own = editor.server.request("fmag/tests", editor.document("a.sl"));
    assert_eq!(list(&own), &list(&all)[..2]);

    let params = |test: &Value| json!({ "textDocument": { "uri": test["uri"] }, "id": test["id"] });
    let mut run = |test| editor.server.request("fmag/runTest", params(test))["ok"].take();
    assert_eq!(run(&all[0]), json!({ "passed": true, "cases": 10_000 }));
    assert_eq!(run(&all[2]), json!({ "passed": true, "cases": 1 }));
    let failure = run(&all[1]);
    assert_eq!(failure["message"], "`shrinks` is false for x = 0");
    let mut inputs = params(&all[1]);
    inputs["inputs"] = failure["inputs"].clone();
    let command = json!({ "command": "fmag.setInputs", "arguments": [inputs] });
    let shown = editor.server.request("workspace/executeCommand", command);
    assert_eq!(shown["ok"]["results"], "false");
}
