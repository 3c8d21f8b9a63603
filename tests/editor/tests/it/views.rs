//! The disassembly and the preview.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use expect_test::expect;
use serde_json::{Value, json};

use crate::{build, column, editor, editor_with, list, string};

const SOURCE: &str = "fn square(x: f32) -> f32 { return x * x; }

fn main(uv: f32x2, @range(0.2, 1) blue: f32) -> f32x3 {
    let red = square(uv.x);
    return f32x3(red, uv.y + 0.25, blue);
}
";

#[test]
fn the_listing_is_annotated_and_assembles_to_the_program() {
    let mut editor = editor(SOURCE);
    let listing = editor
        .server
        .request("fmag/disassembly", editor.document("a.sl"))["ok"]
        .take();
    let text = string(&listing["text"]);
    expect![[r#"
        .def main, 3, 3
        .param uv, 2
        .param blue, 1, 0.2, 1.0
        .result 3
        ; 2 instructions, 3 registers, depth 1
        ; line 4: let red = square(uv.x);
        %r0 = fmag %r0, %r0, 0.0, 1.0          ; 3 live  square
        ; line 5: return f32x3(red, uv.y + 0.25, blue);
        %r1 = fmag %r1, 1.0, 0.25, 1.0         ; 3 live
    "#]]
    .assert_eq(text);
    assert_eq!(
        fmag_bytecode::assemble(text).unwrap(),
        build(SOURCE, "main")
    );
    let rows = text.lines().zip(list(&listing["origins"]));
    let code = rows.filter(|(row, _)| row.starts_with('%'));
    let mut origins: Vec<_> = code
        .map(|(_, origin)| editor.excerpt("a.sl", origin))
        .collect();
    origins.sort();
    assert_eq!(origins, ["square(uv.x)", "uv.y + 0.25"]);
}

#[test]
fn a_function_keeps_its_id_through_edits_and_errors() {
    let mut editor = editor(SOURCE);
    let mut params = editor.document("a.sl");
    params["id"] = editor
        .server
        .request("fmag/function", editor.at("a.sl", "x * x"))["id"]
        .take();
    editor.replace("a.sl", "", "fn square(v: f32x2) -> f32x2 { return v; }\n");
    editor.replace("a.sl", "x * x", "x * ");
    let answer = editor.server.request("fmag/disassembly", params);
    assert_eq!(answer["function"]["range"]["start"]["line"], 1);
    assert!(answer["error"].is_string(), "{answer}");
}

#[test]
fn the_preview_draws_with_y_up_and_keeps_inputs_in_range() {
    let mut editor = editor(SOURCE);
    for (values, blue) in [(json!({}), 51), (json!({ "blue": [9], "gone": [1] }), 255)] {
        let mut params = editor.document("a.sl");
        (params["size"], params["values"]) = (json!(2), values);
        let answer = editor.server.request("fmag/preview", params);
        assert_eq!(answer["function"]["name"], "main");
        let pixels = BASE64_STANDARD
            .decode(string(&answer["ok"]["pixels"]))
            .unwrap();
        let expected =
            [[16, 255], [143, 255], [16, 128], [143, 128]].map(|[r, g]| [r, g, blue, 255]);
        assert_eq!(pixels, expected.concat());
    }
}

#[test]
fn uniforms_start_at_their_defaults_wherever_they_stand() {
    let mut editor = editor(
        "struct Look { gain: f32 = 0.2, on: bool = true }
        fn main(@uniform look: Look, uv: f32x2) -> f32 { return look.on ? 1 / (5 * look.gain + 4) : 0; }",
    );
    for (values, grey) in [(json!({}), 51), (json!({ "look.gain": [-0.3] }), 102)] {
        let mut params = editor.document("a.sl");
        (params["size"], params["values"]) = (json!(1), values);
        let frame = editor.server.request("fmag/preview", params)["ok"].take();
        assert_eq!(
            column(&frame["controls"], "/name"),
            ["look.gain", "look.on"]
        );
        assert_eq!(frame["controls"][1]["isBool"], true);
        assert_eq!(
            frame["pixels"],
            BASE64_STANDARD.encode([grey, grey, grey, 255])
        );
    }
}

#[test]
fn a_probe_gives_the_inputs_and_the_value_of_a_zoomed_pixel() {
    let mut editor = editor(SOURCE);
    let mut params = editor.document("a.sl");
    (params["size"], params["height"]) = (json!(4), json!(2));
    (params["zoom"], params["centre"]) = (json!(2), json!([0.25, 0.5]));
    (params["probe"], params["values"]) = (json!([3, 0]), json!({ "blue": [0.5] }));
    let probe = editor.server.request("fmag/preview", params)["ok"].take();
    let inputs = json!({ "uv": [0.4375, 0.625], "blue": [0.5] });
    assert_eq!(probe["inputs"], inputs);
    assert_eq!(
        probe["text"],
        "uv = (0.4375, 0.625) → (0.19141, 0.875, 0.5)"
    );
}

#[test]
fn an_edit_does_not_wait_for_a_picture() {
    let slow = "fn main(uv: f32x2) -> f32 {
        var x = uv.x;
        for i in 0..4000 { x = x * x + uv.y; }
        return x;
    }";
    let mut editor = editor(slow);
    editor.ask_about("codeLens", "a.sl");
    let mut params = editor.document("a.sl");
    params["size"] = json!(2048);
    let picture = editor.server.ask("fmag/preview", params);
    editor.ask_about("codeLens", "a.sl");
    editor.edit("a.sl", 0..slow.len(), SOURCE);
    assert_eq!(list(&editor.ask_about("codeLens", "a.sl")).len(), 2);
    editor
        .server
        .notify("$/cancelRequest", json!({ "id": picture }));
    let answer = editor.server.take(|message| message["id"] == picture);
    assert!(answer["error"].is_object(), "the picture was done first");
}

#[test]
fn a_lens_opens_the_listing_in_any_editor() {
    let mut editor = editor(SOURCE);
    let command = editor.ask_about("codeLens", "a.sl")[0]["command"].take();
    let text = editor.server.request("workspace/executeCommand", command);
    let shown = editor
        .server
        .take(|message| message["method"] == "window/showDocument");
    assert_eq!(
        Value::from(editor.text(string(&shown["params"]["uri"]))),
        text
    );
    assert!(string(&text).contains(".def square"));
}

#[test]
fn a_client_with_live_views_gets_a_preview_lens_and_news() {
    let options = json!({ "liveViews": true });
    let mut editor = editor_with(
        json!({ "capabilities": {}, "initializationOptions": options }),
        SOURCE,
    );
    let lenses = editor.ask_about("codeLens", "a.sl");
    assert_eq!(
        column(&lenses, "/command/command"),
        ["fmag.disassemble", "fmag.showPreview"].repeat(2)
    );
    editor.configure(json!({ "fastMath": true }));
    editor
        .server
        .take(|message| message["method"] == "fmag/changed");
}

#[test]
fn the_preview_stays_on_a_function_whose_header_is_half_typed() {
    const GLOW: &str = "fn glow(uv: f32x2, k: f32) -> f32 { return uv.x * k; }\n";
    let others = format!("{SOURCE}fn glow(uv: f32x2) -> f32 {{ return uv.y; }}\n");
    let preview = |glow: &str| {
        let mut editor = editor(&format!("{others}{glow}"));
        let mut params = editor.document("a.sl");
        (params["size"], params["id"]) = (json!(1), json!("glow(f32x2, f32)"));
        editor.server.request("fmag/preview", params)
    };
    assert_eq!(
        preview(GLOW)["ok"]["summary"],
        "1 instruction · 3 registers · depth 1"
    );
    for (old, new) in [
        ("-> f32", "-> f32x"),
        ("-> f32", "-> f32x2"),
        ("uv: f32x2", "uv: f3"),
        ("k: f32", "k:"),
    ] {
        let answer = preview(&GLOW.replace(old, new));
        assert_eq!(answer["function"]["range"]["start"]["line"], 7, "{new}");
        assert!(answer["error"].is_string(), "{answer}");
    }
    let mut editor = editor(SOURCE);
    let mut params = editor.document("a.sl");
    (params["size"], params["id"]) = (json!(1), json!("glow(f32x2)"));
    assert_eq!(editor.server.request("fmag/preview", params), Value::Null);
}

#[test]
fn an_error_is_named_and_linked_in_every_lens_and_view() {
    const MAIN: &str = "fn main(uv: f32x2) -> f32 { return uv.x * TURN; }\n";
    const IDLE: &str = "fn idle() -> f32 { return unrelated; }\n";
    const TYPO: &str = "const TURN = 2 * HALF;\nconst HALF = PIE;\n";
    for (rest, file, fault, words) in [
        (
            format!("{IDLE}{TYPO}"),
            "a.sl",
            "PIE",
            "a.sl:4:14: cannot find `PIE`",
        ),
        (
            format!("{IDLE}import \"./b.sl\";"),
            "b.sl",
            "PIE",
            "b.sl:2:14: cannot find `PIE`",
        ),
        (
            "import \"./c.sl\";".to_owned(),
            "a.sl",
            "\"./c.sl\"",
            "a.sl:2:8: cannot import",
        ),
    ] {
        let mut editor = editor("");
        editor.write("b.sl", TYPO);
        editor.replace("a.sl", "", &format!("{MAIN}{rest}"));
        let uri = editor.uri(file);

        let command = editor.ask_about("codeLens", "a.sl")[0]["command"].take();
        assert!(string(&command["title"]).contains(words), "{command}");
        editor.server.request("workspace/executeCommand", command);
        let shown = editor
            .server
            .take(|it| it["method"] == "window/showDocument");
        assert_eq!(shown["params"]["uri"], uri);
        assert_eq!(editor.excerpt(file, &shown["params"]["selection"]), fault);

        let hover = crate::hover(&mut editor, "main");
        assert!(
            hover.contains(words) && hover.contains(&format!("](<{uri}#L")),
            "{hover}"
        );

        let answer = editor
            .server
            .request("fmag/disassembly", editor.document("a.sl"));
        assert!(string(&answer["error"]).starts_with(words), "{answer}");
        assert_eq!(
            editor.excerpt(file, &answer["errorLocation"]["range"]),
            fault
        );
    }
}
