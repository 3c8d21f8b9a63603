//! Imports that the server adds and mends.

use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::{actions, column, editor, editor_with, list};

const RING: &str = "fn ring(p: f32x2) -> f32 { return length(p) - 1; }\n";

fn source(imports: &str, call: &str) -> String {
    format!("// Rings.\n\n{imports}/// Draws.\nfn main(p: f32x2) -> f32 {{ return {call}; }}\n")
}

/// `loop.sl` imports `a.sl`, so `a.sl` cannot import it.
fn project(call: &str) -> Editor {
    let editor = editor(&source("", call));
    editor.write("lib/shapes.sl", RING);
    editor.write("loop.sl", format!("import \"./a.sl\";\n{RING}"));
    editor
}

#[test]
fn a_completion_brings_its_import() {
    for (typed, name, path) in [
        ("rin", "ring", "./lib/shapes.sl"),
        ("grno", "gradient_noise", "std/noise"),
    ] {
        let mut editor = project(typed);
        let items = editor.ask_at("completion", "a.sl", &format!("{typed}$0;"));
        let named: Vec<_> = list(&items)
            .iter()
            .filter(|it| it["label"] == name)
            .collect();
        assert_eq!(named.len(), 1, "{items}");
        let edits = json!([named[0]["textEdit"], named[0]["additionalTextEdits"][0]]);
        let expected = source(&format!("import \"{path}\";\n\n"), &format!("{name}($0)"));
        assert_eq!(editor.edited("a.sl", &edits), expected);
    }
}

#[test]
fn a_completion_reaches_into_an_import_with_a_name() {
    let import = "import \"std/noise\" as n;\n";
    let mut editor = editor(&source(import, "simpl"));
    let items = editor.ask_at("completion", "a.sl", "simpl$0;");
    let item = list(&items)
        .iter()
        .find(|it| it["label"] == "n.simplex_noise");
    let edited = editor.edited("a.sl", &json!([item.unwrap()["textEdit"]]));
    assert_eq!(edited, source(import, "n.simplex_noise($0)"));
}

#[test]
fn a_fix_imports_an_unknown_name() {
    for (call, path) in [("ring(p)", "./lib/shapes.sl"), ("hash(p)", "std/noise")] {
        let mut editor = project(call);
        let fixes = actions(&mut editor, call);
        let titles = column(&fixes, "/title");
        assert_eq!(
            titles.iter().filter(|it| it.contains("import")).count(),
            1,
            "{titles:?}"
        );
        let edited = editor.edited("a.sl", &fixes[0]["edit"]["changes"][editor.uri("a.sl")]);
        assert_eq!(edited, source(&format!("import \"{path}\";\n\n"), call));
    }
}

#[test]
fn accepting_a_function_opens_signature_help_where_the_client_can() {
    let completion = json!({ "completionItem": { "snippetSupport": true } });
    for is_ours in [false, true] {
        let params = json!({
            "capabilities": { "textDocument": { "completion": completion } },
            "initializationOptions": { "liveViews": is_ours },
        });
        let items = editor_with(params, &source("", "si")).ask_at("completion", "a.sl", "si$0;");
        let command =
            |name| &list(&items).iter().find(|it| it["label"] == name).unwrap()["command"];
        assert_eq!(
            command("sin")["command"] == "editor.action.triggerParameterHints",
            is_ours
        );
        assert!(command("PI").is_null());
    }
}

#[test]
fn imports_follow_a_renamed_file_or_folder() {
    let mut editor = editor("import \"std/noise\";\nimport \"./lib/shapes.sl\";");
    editor.write(
        "lib/shapes.sl",
        "import \"./base.sl\";\nimport \"../top.sl\";",
    );
    editor.write("lib/base.sl", "");
    editor.write("top.sl", "");
    assert!(editor.capabilities["workspace"]["fileOperations"]["willRename"].is_object());
    for (old, new, in_main, in_shapes) in [
        (
            "lib/shapes.sl",
            "lib/forms.sl",
            &["\"./lib/forms.sl\""][..],
            &[][..],
        ),
        (
            "lib/shapes.sl",
            "shapes.sl",
            &["\"./shapes.sl\""],
            &["\"./lib/base.sl\"", "\"./top.sl\""],
        ),
        (
            "lib",
            "new/é lib",
            &["\"./new/é lib/shapes.sl\""],
            &["\"../../top.sl\""],
        ),
        ("a.sl", "fx/a.sl", &["\"../lib/shapes.sl\""], &[]),
        ("li", "other", &[], &[]),
    ] {
        let files = json!({ "files": [{ "oldUri": editor.uri(old), "newUri": editor.uri(new) }] });
        let edit = editor.server.request("workspace/willRenameFiles", files);
        for (name, expected) in [("a.sl", in_main), ("lib/shapes.sl", in_shapes)] {
            let edits = &edit["changes"][editor.uri(name)];
            let texts = if *edits == Value::Null {
                Vec::new()
            } else {
                column(edits, "/newText")
            };
            assert_eq!(texts, expected, "{old} to {new}");
        }
    }
}
