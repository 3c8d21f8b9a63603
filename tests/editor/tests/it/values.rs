//! The values of a run, in hints, hovers and diagnostics.

use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::{actions, column, editor, hover, list, string};

const SUM: &str = "\
fn twice(v: f32) -> f32 {
    return v * 2;
}

fn spare(v: f32) -> f32 { return v; }

fn main(@range(0, 8) x: f32, tint: f32x2) -> f32 {
    var sum = 0; // So far.
    for i in 0..3 {
        sum += twice(x + i);
    }
    if sum > 100 {
        let less = spare(sum) - 1;
        return less;
    }
    return x < 0 && tint.x > 0 ? 1 : sum + tint.y;
}
";

fn command(editor: &mut Editor, name: &str, arguments: Value) -> Result<Value, Value> {
    let params = json!({ "command": name, "arguments": arguments });
    let id = editor.server.ask("workspace/executeCommand", params);
    editor.server.answer(&id)
}

fn try_inputs(editor: &mut Editor, inputs: Value) -> Result<Value, Value> {
    let mut params = editor.document("a.sl");
    params["inputs"] = inputs;
    command(editor, "fmag.setInputs", json!([params]))
}

fn give(editor: &mut Editor, inputs: Value) -> Value {
    editor.configure(json!({ "inlayHints": { "cost": false, "types": false } }));
    try_inputs(editor, inputs).unwrap()["ok"].take()
}

/// Each hint after the last word before it.
fn hints(editor: &mut Editor, name: &str) -> Vec<String> {
    let (mut params, text) = (editor.document(name), editor.text(name));
    params["range"] = editor.range(name, 0..text.len());
    let hints = editor.server.request("textDocument/inlayHint", params);
    let place = |hint: &Value| {
        let at = json!({ "start": hint["position"], "end": hint["position"] });
        let word = text[..editor.bytes(name, &at).start].split(' ').next_back();
        format!("{} {}", word.unwrap(), string(&hint["label"]))
    };
    list(&hints).iter().map(place).collect()
}

#[test]
fn each_binding_shows_its_value_and_follows_edits() {
    let mut editor = editor(SUM);
    let answer = give(&mut editor, json!({ "x": [1], "tint": [0.25, 0.5] }));
    assert_eq!(answer["results"], "12.5");
    assert_eq!(
        hints(&mut editor, "a.sl"),
        [
            "{ v = 3 [3 of 3]",
            "2; returns 6 [3 of 3]",
            "{ x = 1, tint = (0.25, 0.5)",
            "0; sum = 0",
            "{ i = 2 [3 of 3]",
            "i); sum = 12 [3 of 3]",
            "tint.y; returns 12.5",
        ]
    );
    editor.replace("a.sl", "v * 2", "v / 3");
    assert_eq!(hints(&mut editor, "a.sl")[5], "i); sum = 2 [3 of 3]");
    editor.replace("a.sl", "v / 3", "v / ");
    assert_eq!(hints(&mut editor, "a.sl"), [""; 0]);
    editor.replace("a.sl", "v / ", "v");
    editor.replace("a.sl", "@range(0, 8)", "@range(2, 8)");
    assert_eq!(hints(&mut editor, "a.sl")[5], "i); sum = 9 [3 of 3]");
    command(&mut editor, "fmag.clearInputs", json!([])).unwrap();
    assert_eq!(hints(&mut editor, "a.sl"), [""; 0]);
}

#[test]
fn a_hover_lists_each_round_and_call() {
    let mut editor = editor(SUM);
    give(&mut editor, json!("x=1"));
    for (snippet, rows) in [
        (
            "v $0* 2",
            "= 2  round 1 (i=0), call 1 of twice at line 10\n\
             = 4  round 2 (i=1), call 2 of twice at line 10\n\
             = 6  round 3 (i=2), call 3 of twice at line 10",
        ),
        (
            "sum +=",
            "= 2   round 1 (i=0)\n= 6   round 2 (i=1)\n= 12  round 3 (i=2)",
        ),
        (
            "twice(x",
            "= 2  round 1 (i=0)\n= 4  round 2 (i=1)\n= 6  round 3 (i=2)",
        ),
        (
            "sum = 0",
            "= 0   line 8\n= 2   line 10, round 1 (i=0)\n= 6   line 10, round 2 (i=1)\n\
             = 12  line 10, round 3 (i=2)",
        ),
        ("sum $0> 100", "= false"),
    ] {
        let text = hover(&mut editor, snippet);
        assert!(text.starts_with(&format!("```text\n{rows}\n```")), "{text}");
    }
    assert!(!hover(&mut editor, "less =").contains("```text"));
}

#[test]
fn code_that_is_not_reached_is_dimmed() {
    let mut editor = editor(SUM);
    give(&mut editor, json!("x=1"));
    let found = editor.diagnostics_when("a.sl", |all| !all.is_empty());
    assert!(
        found
            .iter()
            .all(|it| it["tags"] == json!([1]) && it["severity"] == 4)
    );
    let dimmed = found.iter().map(|it| editor.excerpt("a.sl", &it["range"]));
    assert_eq!(
        Vec::from_iter(dimmed),
        [
            "return v;",
            "let less = spare(sum) - 1;\n        return less;",
            "tint.x > 0",
            "1"
        ]
    );
    command(&mut editor, "fmag.clearInputs", json!([])).unwrap();
    editor.diagnostics_when("a.sl", <[Value]>::is_empty);
}

#[test]
fn a_nan_leads_to_the_operation_that_made_it() {
    let mut editor = editor(
        "import \"./lib.sl\";
fn main(x: f32) -> f32 {
    let harmless = min(x * 1e38, 1);
    var sum = harmless;
    for i in 0..4 { sum += spoil(x * i); }
    return sum;
}",
    );
    let library = "fn spoil(v: f32) -> f32 {\n    let large = v * 2e37;\n    return large * 0;\n}";
    editor.write("lib.sl", library);
    editor.open("lib.sl", library);
    let fault = &give(&mut editor, json!("x=10"))["fault"];
    assert_eq!(fault["message"], "`inf * 0` gives NaN");
    assert_eq!(fault["location"]["uri"], editor.uri("lib.sl"));
    assert_eq!(
        editor.excerpt("lib.sl", &fault["location"]["range"]),
        "large * 0"
    );
    assert_eq!(
        hints(&mut editor, "lib.sl")[1],
        "2e37; large = inf [3 of 4]"
    );
    let found = editor.diagnostics_when("lib.sl", |all| all.len() == 2);
    assert_eq!(
        (&found[1]["code"], &found[1]["severity"]),
        (&json!("E0601"), &json!(2))
    );
    assert!(string(&found[1]["message"]).starts_with("`20 * 2e37` gives inf"));
    assert_eq!(
        column(&found[1]["relatedInformation"], "/message"),
        ["this is 20", "`main` calls `spoil` here"]
    );
}

#[test]
fn typed_inputs_are_checked() {
    let mut editor = editor(SUM);
    let answer = give(&mut editor, json!("tint = (1, 2), x=3 tint.y=4"));
    assert_eq!(answer["inputs"], json!({ "x": [3.0], "tint": [1.0, 4.0] }));
    for (text, message) in [
        (
            "y=1",
            "there is no parameter `y`; the function has `x`, `tint`",
        ),
        ("1 2 3", "expected NAME=VALUE; the function has `x`, `tint`"),
        ("x=one", "`one` is not a number"),
        ("x=9", "`x` is 9, outside its @range(0, 8)"),
        ("tint=1,2,3", "`tint` takes 2 numbers, but got 3"),
    ] {
        assert_eq!(
            try_inputs(&mut editor, json!(text)).unwrap_err()["message"],
            message
        );
    }
}

#[test]
fn an_action_shows_and_hides_the_values() {
    let mut editor = editor(SUM);
    editor.configure(json!({ "inlayHints": { "cost": false, "types": false } }));
    for (title, shown) in [("Show values", 2), ("Hide values", 0)] {
        let offered = actions(&mut editor, "twice(v");
        assert_eq!(column(&offered, "/title"), [title]);
        let Value::Object(run) = &offered[0]["command"] else {
            panic!("{offered}")
        };
        let arguments = run.get("arguments").cloned().unwrap_or(json!([]));
        command(&mut editor, string(&run["command"]), arguments).unwrap();
        assert_eq!(hints(&mut editor, "a.sl").len(), shown);
    }
}

#[test]
fn variables_are_listed_for_drawing() {
    let mut editor = editor(SUM);
    let mut params = editor.document("a.sl");
    let position = editor.at("a.sl", "v * 2")["position"].take();
    params["pointer"] = json!({ "uri": editor.uri("a.sl"), "position": position });
    let answer = editor.server.request("fmag/variables", params);
    assert_eq!(column(&answer["names"], "")[..4], ["x", "tint", "sum", "i"]);
    assert_eq!(answer["pointed"], "twice::v");
}

#[test]
fn the_preview_draws_a_variable() {
    let mut editor =
        editor("fn main(uv: f32x2) -> f32 { let right = uv.x > 0.5; return right ? 0.2 : 0.4; }");
    let mut params = editor.document("a.sl");
    (params["size"], params["show"], params["probe"]) = (json!(2), json!("right"), json!([1, 0]));
    let probe = editor.server.request("fmag/preview", params.clone());
    assert!(string(&probe["ok"]["text"]).ends_with("→ 1.0"), "{probe}");
    params["probe"] = Value::Null;
    let frame = editor.server.request("fmag/preview", params);
    assert_eq!(frame["ok"]["variables"], json!(["uv", "right"]));
}
