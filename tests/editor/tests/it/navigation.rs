//! Definition, references, highlights and rename.

use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::{column, editor, list, string};

const SHAPES: &str = "const SIZE = 1;
fn ball(p: f32x2) -> f32 { return length(p) - SIZE; }
fn ball(p: f32x3) -> f32 { return length(p) - SIZE; }
";

const MAIN: &str = "import \"./shapes.sl\";
fn main(p: f32x2) -> f32 {
    var d = ball(p);
    d += ball(f32x3(p, 1)) / SIZE;
    let d = sin(d);
    return d;
}
";

/// `b.sl` is neither open nor imported.
fn project() -> Editor {
    let mut editor = editor("");
    editor.write("shapes.sl", SHAPES);
    editor.write(
        "sub/b.sl",
        "import \"../shapes.sl\";\nfn b(q: f32x2) -> f32 { return ball(q); }\n",
    );
    editor.write(
        "target/c.sl",
        "import \"../shapes.sl\";\nfn c(q: f32x2) -> f32 { return ball(q); }\n",
    );
    editor.replace("a.sl", "", MAIN);
    editor
}

/// `file:line text` for each location.
pub fn places(editor: &Editor, locations: &Value) -> Vec<String> {
    let place = |location: &Value| {
        let (uri, range) = (string(&location["uri"]), &location["range"]);
        let file = uri.rsplit('/').next().unwrap();
        format!(
            "{file}:{} {}",
            range["start"]["line"],
            editor.excerpt(uri, range)
        )
    };
    list(locations).iter().map(place).collect()
}

pub fn rename(editor: &mut Editor, snippet: &str, name: &str) -> Result<Value, Value> {
    let mut params = editor.at("a.sl", snippet);
    params["newName"] = json!(name);
    let id = editor.server.ask("textDocument/rename", params);
    editor
        .server
        .answer(&id)
        .map(|mut edit| edit["changes"].take())
}

#[test]
fn definition_knows_shadowing_overloads_and_imports() {
    let mut editor = project();
    for (snippet, place) in [
        ("sin($0d)", "a.sl:2 d"),
        ("return d$0", "a.sl:4 d"),
        ("ball(p)", "shapes.sl:1 ball"),
        ("ball(f32x3", "shapes.sl:2 ball"),
        ("SIZE", "shapes.sl:0 SIZE"),
        ("shapes.sl", "shapes.sl:0 "),
    ] {
        let found = editor.ask_at("definition", "a.sl", snippet);
        assert_eq!(places(&editor, &found), [place]);
    }
    assert_eq!(editor.ask_at("definition", "a.sl", "return"), Value::Null);
}

#[test]
fn definition_leads_into_the_library_where_features_still_work() {
    let mut editor = project();
    for (snippet, name) in [("sin(", "sin"), ("/ SIZE", "div")] {
        let found = editor.ask_at("definition", "a.sl", snippet);
        let uri = string(&found[0]["uri"]);
        assert_eq!(editor.excerpt(uri, &found[0]["range"]), name);
        editor.open(uri, &editor.text(uri));
        assert_eq!(editor.diagnostics(uri), [] as [Value; 0]);
        let hover = editor.ask_at("hover", uri, &format!("fn $0{name}("));
        assert!(string(&hover["contents"]["value"]).contains(" instructions"));
        editor.close(uri);
    }
}

#[test]
fn references_span_the_workspace() {
    let mut editor = project();
    let mut params = editor.at("a.sl", "ball(p)");
    let all = ["a.sl:2 ball", "shapes.sl:1 ball", "b.sl:1 ball"];
    for (with_declaration, expected) in [(true, &all[..]), (false, &[all[0], all[2]])] {
        params["context"] = json!({ "includeDeclaration": with_declaration });
        let found = editor
            .server
            .request("textDocument/references", params.clone());
        assert_eq!(places(&editor, &found), expected);
    }
}

#[test]
fn highlights_tell_reads_from_writes() {
    let found = project().ask_at("documentHighlight", "a.sl", "d +=");
    let summary = |one: &Value| json!([one["range"]["start"]["line"], one["kind"]]);
    let found: Value = list(&found).iter().map(summary).collect();
    assert_eq!(found, json!([[2, 3], [3, 3], [4, 2]]));
}

#[test]
fn rename_edits_every_file() {
    let mut editor = project();
    let range = editor.ask_at("prepareRename", "a.sl", "ba$0ll(p)");
    assert_eq!(editor.excerpt("a.sl", &range), "ball");
    let changes = rename(&mut editor, "ball(p)", "disc").unwrap();
    let edited = |name| editor.edited(name, &changes[editor.uri(name)]);
    assert_eq!(edited("a.sl"), MAIN.replacen("ball", "disc", 1));
    assert_eq!(edited("shapes.sl"), SHAPES.replacen("ball", "disc", 1));
    assert!(edited("sub/b.sl").contains("disc(q)"));
    assert_eq!(changes.as_object().unwrap().len(), 3);
}

#[test]
fn rename_refuses_what_would_break_or_change_the_program() {
    let mut editor = project();
    for (snippet, name) in [
        ("sin(", "wave"),
        ("d +=", "let"),
        ("d +=", "two words"),
        ("d +=", "p"),
        ("d +=", "SIZE"),
        ("SIZE", "p"),
        ("ball(p)", "main"),
        ("ball(p)", "length"),
        ("ball(p)", "f32x2"),
    ] {
        let refusal = rename(&mut editor, snippet, name).expect_err(name);
        assert_eq!(refusal["code"], -32803, "{refusal}");
    }
    let changes = rename(&mut editor, "return $0d", "p").unwrap();
    assert_eq!(list(&changes[editor.uri("a.sl")]).len(), 2);
}

#[test]
fn workspace_symbols_match_loosely_and_follow_the_folders() {
    let mut editor = project();
    let found = editor
        .server
        .request("workspace/symbol", json!({ "query": "Bl" }));
    assert_eq!(column(&found, "/name"), ["ball", "ball"]);
    let added = json!([{ "uri": editor.uri("target"), "name": "target" }]);
    let event = json!({ "event": { "added": added, "removed": [] } });
    editor
        .server
        .notify("workspace/didChangeWorkspaceFolders", event);
    let found = editor
        .server
        .request("workspace/symbol", json!({ "query": "c" }));
    assert_eq!(column(&found, "/location/uri"), [editor.uri("target/c.sl")]);
}

#[test]
fn rename_in_broken_code_is_whole_or_refused() {
    const F: &str = "fn f(x: f32) -> f32 { return x; }\n";
    const OVERLOAD: &str = "fn f(x: f32x2) -> f32 { return x.x; }\n";
    let attempt = |others: &str, body: &str, snippet: &str| {
        let mut editor = editor(&format!("{F}{others}fn main(y: f32) -> f32 {{ {body} }}"));
        let changes = rename(&mut editor, snippet, "fresh")?;
        Ok::<_, Value>(list(&changes[editor.uri("a.sl")]).len())
    };
    for (others, body, snippet) in [
        ("", "let a = y; while a > 0 { } return a;", "let $0a"),
        ("", "let q = f; return f(y);", "fn $0f"),
        ("", "let b = f(y) f(y); return b;", "fn $0f"),
        ("float g(float y) { return f(y); }\n", "return y;", "fn $0f"),
        (OVERLOAD, "return f(oops);", "fn $0f"),
        (OVERLOAD, "return f(oops);", "fn $0f(x: f32x2"),
    ] {
        let refusal = attempt(others, body, snippet).expect_err(body);
        assert!(
            string(&refusal["message"]).contains("an error hides"),
            "{refusal}"
        );
    }
    assert_eq!(attempt("", "return f(oops) + f(y, y);", "fn $0f"), Ok(3));
    assert_eq!(attempt("", "return y * oops.y;", "main($0y"), Ok(2));
    assert_eq!(attempt("", "return y/2;", "y$0/"), Ok(2));
}
