//! The work of each row, and that of the setup program.

use serde_json::json;

use crate::{build, column, editor, editor_with, hover};

const FADE: &str = "\
fn main(@uniform rate: f32 = 1, uv: f32x2) -> f32 {
    let decay = exp(rate);
    return uv.x * (decay + 1);
}
";

#[test]
fn lenses_hints_and_hovers_tell_rows_from_setup() {
    let (mut editor, program) = (editor(FADE), build(FADE, "main"));
    let setup = program.setup_instructions();
    assert!(setup > 5 && program.code().len() == 1);
    let lenses = editor.ask_about("codeLens", "a.sl");
    let title = format!("1 instructions · 2 registers · depth 1 · {setup} in setup");
    assert_eq!(column(&lenses, "/command/title"), [title]);

    let mut params = editor.document("a.sl");
    params["range"] = editor.range("a.sl", 0..FADE.len());
    let hints = editor.server.request("textDocument/inlayHint", params);
    let moved = format!("moved to setup ({})", setup - 1);
    assert_eq!(
        column(&hints, "/label"),
        [": f32", &moved, "1 instr, the rest moved to setup (1)"]
    );

    let text = hover(&mut editor, "main");
    assert!(
        text.contains(&format!("takes {setup} instructions in the setup program")),
        "{text}"
    );
    let text = hover(&mut editor, "exp");
    assert!(
        text.contains("0 instructions here") && text.contains("It has moved to setup"),
        "{text}"
    );
    assert!(!hover(&mut editor, "* (").contains("setup"));
}

#[test]
fn the_position_is_the_first_parameter_that_is_no_uniform() {
    let params = json!({ "capabilities": {}, "initializationOptions": { "liveViews": true } });
    let mut editor = editor_with(
        params,
        &FADE.replace("rate: f32 = 1", "on: bool, @uniform rate: f32 = 1"),
    );
    let lenses = editor.ask_about("codeLens", "a.sl");
    assert_eq!(column(&lenses, "/command/title")[1], "Preview");
}

#[test]
fn values_take_uniforms_and_their_defaults() {
    let mut editor = editor(FADE);
    for (inputs, results) in [("uv=2 rate=0", "4"), ("uv=1", "3.7183")] {
        let mut params = editor.document("a.sl");
        params["inputs"] = json!(inputs);
        let command = json!({ "command": "fmag.setInputs", "arguments": [params] });
        let answer = editor.server.request("workspace/executeCommand", command);
        assert_eq!(answer["ok"]["results"], results);
    }
}
