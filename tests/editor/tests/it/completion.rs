//! Completion and signature help, in half-typed code.

use serde_json::{Value, json};

use crate::{column, editor, list, plain_editor, string};

const CONTEXT: &str =
    "const GAIN = 2;\n/// Helps.\nfn helper(a: f32, pair: f32x2) -> f32x2 { return pair * a; }\n";

/// The answer at the `$0` of a text that follows [`CONTEXT`].
fn answer(method: &str, text: &str) -> Value {
    let mut editor = editor(&(CONTEXT.to_owned() + &text.replace("$0", "")));
    editor.write("shapes.sl", "fn circle(r: f32) -> f32 { return r; }");
    editor.write("more/deep.sl", "");
    editor.write("notes.txt", "");
    editor.ask_at(method, "a.sl", text)
}

#[track_caller]
fn check(text: &str, offered: &str, withheld: &str) {
    let items = answer("completion", text);
    let labels = column(&items, "/label");
    for label in offered.split_whitespace() {
        assert!(labels.contains(&label), "{label} is not among {labels:?}");
    }
    for label in withheld.split_whitespace() {
        assert!(!labels.contains(&label), "{label} is among {labels:?}");
    }
}

#[test]
fn names_in_scope() {
    check(
        "fn f(x: f32) -> f32 { let early = 1; if x > 0 { let inner = 2; } let own = $0; let late = 3; }",
        "x early GAIN helper sin PI fma f32x3 true",
        "inner own late pair __min return",
    );
    check(
        "fn f(x: f32) -> f32 { for i in 0..4 { let a = i; $0",
        "x i a let return break",
        "import",
    );
    check(
        "fn f(x: f32) -> f32 { let a = x\n    let b = max(a, $0\n}",
        "x a",
        "b",
    );
    check(
        "import \"./shapes.sl\";\nfn f() -> f32 { return ci$0",
        "circle",
        "",
    );
}

#[test]
fn swizzles_fit_the_type() {
    check(
        "fn f(v: f32x3) -> f32 { return v.$0 }",
        "x y z r b xy xyz rgb",
        "w a sin",
    );
    check(
        "fn f(v: f32x4) -> f32 { let a = max(v.$0",
        "w a xyzw",
        "sin",
    );
    check("fn f(v: f32x4) -> f32 { v.zy.$0\n return 1; }", "x y", "z");
    check(
        "fn f() -> f32 { return helper(1, f32x2(1)).y$0; }",
        "y yx yy",
        "yz yg",
    );
    check("fn f(x: f32) -> f32 { return 1.$0 }", "", "x sin");
}

#[test]
fn types_attributes_and_items() {
    check("fn f(x: $0", "f32 f32x2 bool", "sin GAIN");
    check("fn f(x: f32) -> (f32, f$0", "f32 f32x4", "floor");
    check("fn f(x: f32) -> f32 { let a: $0", "f32x3", "x");
    check("fn f(x: f32) -> f32 { return x > 0 ? 1 : $0", "x sin", "");
    check(
        "@$0\nfn f() -> f32 { return 1; }",
        "budget fast precise",
        "range sin",
    );
    check("fn f(@r$0", "range", "budget");
    check("@budget($0", "instructions registers", "");
    check("\nc$0", "fn const import", "cos let");
    check("const B = $0", "GAIN PI", "let");
}

#[test]
fn import_paths() {
    check(
        "import \"$0",
        "std/noise ./shapes.sl ./more/",
        "./a.sl ./notes.txt",
    );
    check("import \"./more/$0\";", "./more/deep.sl", "./shapes.sl");
}

#[test]
fn nothing_in_comments_or_for_new_names() {
    for text in ["// a comment$0", "fn f() -> f32 { let s$0", "fn s$0"] {
        assert_eq!(answer("completion", text), json!([]), "{text}");
    }
}

#[test]
fn an_item_has_docs_and_replaces_the_word() {
    let text = format!("{CONTEXT}fn f() -> f32 {{ return hel; }}");
    for (mut editor, inserted) in [
        (editor(&text), "helper($0);"),
        (plain_editor(&text), "helper;"),
    ] {
        let items = editor.ask_at("completion", "a.sl", "hel$0;");
        let item = list(&items)
            .iter()
            .find(|item| item["label"] == "helper")
            .unwrap();
        assert_eq!(item["detail"], "fn helper(a: f32, pair: f32x2) -> f32x2");
        assert!(item["documentation"].to_string().contains("\"Helps.\""));
        let edited = editor.edited("a.sl", &json!([item["textEdit"]]));
        assert!(edited.contains(&format!("return {inserted}")), "{edited}");
    }
}

/// The active signature, cut down to its active parameter.
fn active_parameter(text: &str) -> String {
    let help = answer("signatureHelp", text);
    let index = |key: &str| help[key].as_u64().unwrap() as usize;
    let signature = &help["signatures"][index("activeSignature")];
    let bounds = &signature["parameters"][index("activeParameter")]["label"];
    let [start, end] = [0, 1].map(|end| bounds[end].as_u64().unwrap() as usize);
    string(&signature["label"])[start..end].to_owned()
}

#[test]
fn signature_help_follows_the_argument() {
    assert_eq!(
        active_parameter("fn f() -> f32 { return helper($0"),
        "a: f32"
    );
    assert_eq!(
        active_parameter("fn f() -> f32 { return helper(max(1, 2), (3 + $0"),
        "pair: f32x2"
    );
    assert_eq!(
        active_parameter("fn f(v: f32x3) -> f32 { return dot(v, $0); }"),
        "b: f32x3"
    );
    assert_eq!(
        active_parameter("fn f() -> f32 { return fma(1, 2, $0"),
        "c: f32"
    );
    assert_eq!(
        answer("signatureHelp", "fn f() -> f32 { return sin(1) + $0"),
        Value::Null
    );
    assert_eq!(answer("signatureHelp", "fn sin($0"), Value::Null);
}

#[test]
fn only_a_keyword_can_follow_a_loop_index_or_an_else() {
    check("fn f(x: f32) -> f32 { for i $0", "in", "x sin true");
    check("fn f(x: f32) -> f32 { for i i$0", "in", "x if");
    check(
        "fn f(x: f32) -> f32 { if x > 0 { } else $0",
        "if",
        "x sin true",
    );
    check(
        "fn f(x: f32) -> f32 { if x > 0 { } else if $0",
        "x sin",
        "if",
    );
}
