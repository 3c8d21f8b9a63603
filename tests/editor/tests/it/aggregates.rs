//! Structs, arrays, matrices, named arguments and named imports in each feature.

use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::navigation::{places, rename};
use crate::structure::decode;
use crate::{column, editor, hover, list, string};

const SHAPES: &str = "\
/// Half a line.
struct Ray {
    origin: f32x3,
    /// How far it reaches.
    @range(0, 9) reach: f32 = 2,
}
const RADIUS = 1;
fn ring(p: f32x3, width: f32 = 0.1) -> f32 { return length(p) - width; }
";

const MAIN: &str = "\
import \"./shapes.sl\" as shapes;
struct Hit { ray: shapes.Ray, reach: f32 }
fn main(p: f32x3) -> (hit: Hit, d: f32) {
    var hit = Hit(shapes.Ray(p, reach = 3), reach = shapes.RADIUS);
    hit.ray.reach += hit.reach;
    return (hit, shapes.ring(hit.ray.origin, width = 1));
}
";

fn project(text: &str) -> Editor {
    let mut editor = editor("");
    editor.write("shapes.sl", SHAPES);
    editor.replace("a.sl", "", text);
    editor
}

/// Asks at the `$0` of some text after the declarations of `MAIN`.
fn answer(method: &str, text: &str) -> Value {
    let declarations = &MAIN[..MAIN.find("fn main").unwrap()];
    project(&(declarations.to_owned() + &text.replace("$0", ""))).ask_at(method, "a.sl", text)
}

fn labels(text: &str) -> Vec<String> {
    let items = answer("completion", text);
    column(&items, "/label")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

#[test]
fn completion_after_a_dot_knows_fields_and_imports() {
    for (text, expected) in [
        ("fn f(h: Hit) -> f32 { return h.$0 }", "ray reach"),
        ("fn f(h: Hit) -> f32 { return h.ray.r$0; }", "origin reach"),
        (
            "fn f(h: [Hit; 2]) -> f32 { var g = h;\n g[1].$0\n return 1; }",
            "ray reach",
        ),
        (
            "fn f(p: f32x3) -> f32 { return shapes.Ray(p).$0",
            "origin reach",
        ),
        (
            "fn f(p: f32x2) -> bool { return (p > 0).$0",
            "x y xy r g rg",
        ),
        ("fn f(m: f32x3x2) -> f32 { return m[0].$0", "x y xy r g rg"),
        ("fn f(m: f32x3x2) -> f32 { return m.$0", ""),
        ("fn f() -> f32 { return shapes.$0", "RADIUS Ray ring"),
        ("fn f(shapes: Hit) -> f32 { return shapes.$0", "ray reach"),
        ("fn f(r: shapes.$0", "Ray"),
        ("fn f() -> f32 { let r: [shapes.$0", "Ray"),
    ] {
        assert_eq!(labels(text).join(" "), expected, "{text}");
    }
    let mut editor = project(MAIN);
    let mut params = editor.at("a.sl", "shapes.$0ring");
    params["context"] = json!({ "triggerKind": 2, "triggerCharacter": "." });
    let items = editor.server.request("textDocument/completion", params);
    assert_eq!(list(&items).len(), 3);
}

#[test]
fn completion_knows_its_place_in_the_new_syntax() {
    for (text, offered, withheld) in [
        ("fn f(h: $0", "Hit shapes f32x3x3 boolx2", "sin"),
        ("const N = 2;\nfn f(h: [f32; $0", "N", "f32 fn"),
        ("fn f(h: [f32; 2], g: $0", "Hit", "fn sin"),
        ("fn f(h: [f32; 2]) -> (a: f32, b: $0", "Hit", "fn sin"),
        ("fn f(x: f32 = $0", "PI", "fn f32"),
        ("fn f(x: f32 = 1, y$0", "", "PI Hit fn"),
        ("fn f(x: f32) -> f32 { let a = [x; $0", "x", "return"),
        (
            "fn f(x: f32) -> f32 { return $0",
            "Hit shapes f32x2x2 transpose",
            "Ray ring",
        ),
        ("\ns$0", "struct", "sin"),
        ("struct A$0", "", "struct Hit"),
        ("struct A { a: f32, b$0", "", "Hit sin let"),
        ("struct A { a: [f32; 2], b: $0", "Hit f32", "sin let"),
        ("struct A { a: f32 = $0", "PI", "let"),
        ("struct A { @$0", "range", "uniform fast"),
        ("struct A { @range(0, $0", "PI", "let"),
        ("struct A { a: f32 }\nf$0", "fn", "f32"),
        ("import \"std/noise\" $0", "as", "fn"),
        ("import \"std/noise\" as n$0", "", "fn as"),
        ("@fast($0", "all", "sin"),
    ] {
        let found = labels(text);
        let has = |label: &str| found.iter().any(|it| it == label);
        assert!(offered.split_whitespace().all(has), "{text}: {found:?}");
        assert!(!withheld.split_whitespace().any(has), "{text}: {found:?}");
    }
}

#[test]
fn completion_names_the_arguments_that_are_left() {
    let named = |text| {
        let mut all = labels(text);
        all.retain(|it| it.ends_with('='));
        all.join(" ")
    };
    assert_eq!(
        named("fn f(p: f32x3) -> f32 { return shapes.ring(p, w$0"),
        "width ="
    );
    assert_eq!(
        named("fn f(p: f32x3) -> Hit { return Hit($0"),
        "ray = reach ="
    );
    assert_eq!(named("fn f(p: f32x3) -> f32 { return sin($0"), "");
    assert_eq!(
        named("fn f(p: f32x3) -> f32 { return shapes.ring([1, $0"),
        ""
    );
    let items = answer("completion", "fn f() -> Hit { return Hit(reach = 1, $0");
    assert_eq!(column(&items, "/textEdit/newText"), ["ray = "]);
}

#[test]
fn signature_help_follows_names_and_skips_arrays() {
    for (call, label, active) in [
        (
            "shapes.Ray($0",
            "Ray(origin: f32x3, @range(0, 9) reach: f32 = 2)",
            0,
        ),
        ("shapes.Ray(reach = $0", "Ray(", 1),
        ("shapes.Ray(reach = 1, $0", "Ray(", 0),
        (
            "shapes.ring([[0; 3], [1, 2, $0",
            "fn ring(p: f32x3, width: f32 = 0.1) -> f32",
            0,
        ),
        ("shapes.ring([1, 2][0], $0", "fn ring(", 1),
        (
            "f32x2x3(p, $0",
            "fn f32x2x3(column0: f32x3, column1: f32x3)",
            1,
        ),
    ] {
        let help = answer(
            "signatureHelp",
            &format!("fn f(p: f32x3) -> f32 {{ return {call}"),
        );
        assert!(
            string(&help["signatures"][0]["label"]).starts_with(label),
            "{help}"
        );
        assert_eq!(help["activeParameter"], active, "{call}");
    }
    let help = answer("signatureHelp", "const R = shapes.Ray($0");
    assert_eq!(
        help["signatures"][0]["parameters"][1]["documentation"],
        "How far it reaches."
    );
}

#[test]
fn hovers_explain_types_fields_and_imports() {
    let mut editor = project(&format!(
        "{MAIN}fn f(m: f32x3x2, r: shapes.Ray, i: f32) -> f32 {{ return m[i].x + r.reach; }}"
    ));
    for (snippet, parts) in [
        (
            "Ray,",
            &[
                "struct Ray {\n    origin: f32x3,\n    @range(0, 9) reach: f32 = 2,\n}",
                "Half a line.",
                "4 numbers",
            ][..],
        ),
        (
            "reach +=",
            &[
                "@range(0, 9) reach: f32 = 2",
                "How far it reaches.",
                "A field of `Ray`.",
            ],
        ),
        ("reach = shapes", &["A field of `Hit`."]),
        ("width", &["width: f32 = 0.1"]),
        (
            "shapes.RADIUS",
            &["as shapes", "`shapes.RADIUS`, `shapes.Ray`, `shapes.ring`"],
        ),
        ("RADIUS", &["const RADIUS: f32 = 1"]),
        ("main", &["-> (hit: Hit, d: f32)"]),
        ("f32x3x2", &["3 columns, each an `f32x2`"]),
        ("[i]", &["m[i]: f32x2", "instructions here"]),
        ("r: shapes", &["`r.reach` range: `[0, 9]`"]),
    ] {
        let text = hover(&mut editor, snippet);
        assert!(
            parts.iter().all(|it| text.contains(it)),
            "{snippet}: {text}"
        );
    }
}

#[test]
fn definitions_and_references_tell_namesakes_apart() {
    let mut editor = project(MAIN);
    for (snippet, declared, count) in [
        ("reach +=", "shapes.sl:4 reach", 3),
        ("reach;", "a.sl:1 reach", 3),
        ("Ray,", "shapes.sl:1 Ray", 3),
        ("Hit(", "a.sl:1 Hit", 3),
        ("width", "shapes.sl:7 width", 3),
        ("RADIUS", "shapes.sl:6 RADIUS", 2),
        ("shapes.ring", "a.sl:0 shapes", 5),
    ] {
        let found = editor.ask_at("definition", "a.sl", snippet);
        assert_eq!(places(&editor, &found), [declared]);
        let mut params = editor.at("a.sl", snippet);
        params["context"] = json!({ "includeDeclaration": true });
        let found = editor.server.request("textDocument/references", params);
        assert_eq!(
            list(&found).len(),
            count,
            "{snippet}: {:?}",
            places(&editor, &found)
        );
    }
}

#[test]
fn rename_reaches_types_fields_labels_and_aliases() {
    const FAR: &str = "import \"./a.sl\";\nfn far(h: Hit) -> f32 { return h.ray.reach; }";
    let mut editor = project(MAIN);
    editor.write("far.sl", FAR);
    let changes = rename(&mut editor, "reach +=", "span").unwrap();
    let edited =
        |editor: &Editor, changes: &Value, name| editor.edited(name, &changes[editor.uri(name)]);
    let expected = MAIN
        .replace("ray.reach", "ray.span")
        .replace("reach = 3", "span = 3");
    assert_eq!(edited(&editor, &changes, "a.sl"), expected);
    assert_eq!(
        edited(&editor, &changes, "far.sl"),
        FAR.replace("reach", "span")
    );
    assert_eq!(
        edited(&editor, &changes, "shapes.sl"),
        SHAPES.replace("reach:", "span:")
    );

    for (snippet, old, new) in [("Ray,", "Ray", "Beam"), ("width", "width", "gap")] {
        let changes = rename(&mut editor, snippet, new).unwrap();
        assert_eq!(edited(&editor, &changes, "a.sl"), MAIN.replace(old, new));
        assert_eq!(
            edited(&editor, &changes, "shapes.sl"),
            SHAPES.replace(old, new)
        );
    }
    let changes = rename(&mut editor, "shapes;", "geo").unwrap();
    let expected = MAIN.replace("shapes", "geo").replace("geo.sl", "shapes.sl");
    assert_eq!(edited(&editor, &changes, "a.sl"), expected);

    for (snippet, name) in [
        ("reach +=", "origin"),
        ("shapes;", "p"),
        ("Hit(", "f32x2x2"),
        ("width", "p"),
    ] {
        assert!(
            rename(&mut editor, snippet, name).is_err(),
            "{snippet} became {name}"
        );
    }
    editor.replace("a.sl", "hit.reach", "hat.reach");
    let refusal = rename(&mut editor, "reach +=", "span").unwrap_err();
    assert!(
        string(&refusal["message"]).contains("an error hides"),
        "{refusal}"
    );
}

#[test]
fn colours_and_symbols_know_structs() {
    let mut editor = project(MAIN);
    let tokens = editor.ask_about("semanticTokens/full", "a.sl");
    let colours = decode(&editor, "a.sl", &tokens).replace('\n', ", ");
    for run in [
        "as keyword, shapes namespace.declaration, struct keyword, Hit type.declaration, ray property.declaration, shapes namespace, Ray type,",
        "hit parameter.declaration, Hit type, d parameter.declaration",
        "reach property, shapes namespace, RADIUS variable.readonly",
        "ring function, hit variable.mutable, ray property, origin property, width parameter",
    ] {
        assert!(colours.contains(run), "{run} is not in {colours}");
    }
    let symbols = editor.ask_about("documentSymbol", "a.sl");
    assert_eq!(column(&symbols, "/name"), ["Hit", "main"]);
    assert_eq!(column(&symbols[0]["children"], "/detail"), ["Ray", "f32"]);
}
