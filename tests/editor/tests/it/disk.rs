//! Links, and files that change while no open document uses them.

use serde_json::{Value, json};

use crate::{column, editor, hover};

const OLD: &str = "fn f(x: f32) -> f32 { return x * 2; }\n";
const NEW: &str = "\nfn g(x: f32) -> f32 { return x; }\nfn f(x: f32) -> f32 { return nope; }\n";
const IMPORTER: &str = "import \"./cur.sl\";\nfn main(x: f32) -> f32 { return f(x); }\n";

fn has_any(diagnostics: &[Value]) -> bool {
    !diagnostics.is_empty()
}

#[test]
fn a_file_that_was_read_long_ago_is_read_again_when_it_matters() {
    let mut editor = editor("");
    editor.write("cur.sl", OLD);
    let query = json!({ "query": "" });
    assert_eq!(
        column(
            &editor.server.request("workspace/symbol", query.clone()),
            "/name"
        ),
        ["f"]
    );
    editor.write("cur.sl", NEW);
    assert_eq!(
        column(&editor.server.request("workspace/symbol", query), "/name"),
        ["g", "f"]
    );
    editor.write("cur.sl", OLD);
    assert_eq!(
        column(&editor.ask_about("documentSymbol", "cur.sl"), "/name"),
        ["f"]
    );
    editor.write("cur.sl", NEW);
    editor.replace("a.sl", "", IMPORTER);
    assert!(has_any(&editor.diagnostics("a.sl")));
}

#[test]
fn a_file_that_nothing_open_imports_is_not_watched() {
    let mut editor = editor(OLD);
    editor.write("idle.sl", OLD);
    editor
        .server
        .request("workspace/symbol", json!({ "query": "" }));
    editor.write("idle.sl", NEW);
    editor.replace("a.sl", "2", "3");
    hover(&mut editor, "f(");
    editor.diagnostics("a.sl");
    let is_refresh = |message: &Value| message["method"] == "workspace/codeLens/refresh";
    assert!(!editor.server.received.iter().any(is_refresh));
}

#[cfg(unix)]
mod links {
    use fmag_editor_tests::Editor;

    use super::*;

    fn link(editor: &Editor, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, editor.path("new link")).unwrap();
        std::fs::rename(editor.path("new link"), editor.path(name)).unwrap();
    }

    #[test]
    fn an_import_follows_a_link_that_is_made_and_then_moved() {
        let mut editor = editor(IMPORTER);
        editor.write("old.sl", OLD);
        editor.write("new.sl", NEW.replace("nope", "x"));
        editor.diagnostics_when("a.sl", has_any);
        link(&editor, "cur.sl", "old.sl");
        editor.diagnostics_when("a.sl", <[Value]>::is_empty);

        link(&editor, "cur.sl", "new.sl");
        let mut params = editor.at("a.sl", "f(x)");
        params["newName"] = json!("h");
        let changes = editor.server.request("textDocument/rename", params)["changes"].take();
        assert_eq!(changes.as_object().unwrap().len(), 2);
        let edited = editor.edited("new.sl", &changes[editor.uri("new.sl")]);
        assert_eq!(edited, editor.text("new.sl").replace("f(", "h("));
    }

    #[test]
    fn an_open_link_takes_its_unsaved_text_along() {
        let mut editor = editor("");
        editor.write("old.sl", OLD);
        editor.write("new.sl", "");
        link(&editor, "cur.sl", "old.sl");
        editor.open("cur.sl", "// Nothing.");
        editor.replace("a.sl", "", &IMPORTER.replace("cur", "old"));
        editor.diagnostics_when("a.sl", has_any);
        link(&editor, "cur.sl", "new.sl");
        editor.diagnostics_when("a.sl", <[Value]>::is_empty);
        editor.replace("cur.sl", "// Nothing.", NEW);
        assert!(has_any(&editor.diagnostics("cur.sl")));
    }

    #[test]
    fn files_keep_the_spelling_of_a_linked_folder() {
        let mut editor = editor("");
        editor.write("real/cur.sl", OLD);
        link(&editor, "linked", "real");
        let folder = |name| json!([{ "uri": editor.uri(name).trim_end_matches('/'), "name": "" }]);
        let event = json!({ "event": { "added": folder("linked"), "removed": folder("") } });
        editor
            .server
            .notify("workspace/didChangeWorkspaceFolders", event);
        editor.open("linked/b.sl", IMPORTER);
        let found = editor.ask_at("definition", "linked/b.sl", "f(x)");
        assert_eq!(column(&found, "/uri"), [editor.uri("linked/cur.sl")]);
    }
}
