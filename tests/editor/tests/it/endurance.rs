//! A long run of random edits, against a fresh server.

use fastrand::Rng;
use fmag_editor_tests::{Connection, Editor};
use serde_json::{Value, json};

use crate::{editor, string};

const FILES: [(&str, &str); 2] = [
    (
        "a.sl",
        "import \"./b.sl\";
/// Shades 🙂.
@budget(instructions = 40)
fn main(@range(0, 1) uv: f32x2, time: f32) -> f32x3 {
    let (d, e) = pair(uv - 0.5);
    var color: f32x3 = f32x3(uv, 1);
    for i in 0..3 {
        if d > i * 0.1 { break; }
        color.rg *= GAIN;
    }
    return d > e ? color : color * wave(time);
}
fn wave(x: f32) -> f32 { return max(x * x, 0.25); }
",
    ),
    (
        "b.sl",
        "const GAIN = 0.5; // é\r\nfn pair(p: f32x2) -> (f32, f32) {\r\n    return (dot(p, p), p[1] + GAIN);\r\n}\r\n",
    ),
];

const FRAGMENTS: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    ";",
    ",",
    ".",
    "\"",
    "@",
    "/*",
    "*/",
    "//",
    "\n",
    "\r\n",
    " ",
    "é",
    "🙂",
    "1",
    "x",
    ".zyx",
    " + 1",
    " * uv.x",
    "-",
    "fn ",
    "let ",
    "return ",
    "wave(",
    "main(uv, 1)",
    "if d > 0 { ",
    "import \"./a.sl\";",
    "const GAIN = GAIN;",
    "fn wave(x: f32) -> f32 { return x; }\n",
];

const AT_A_POSITION: [&str; 7] = [
    "hover",
    "completion",
    "signatureHelp",
    "definition",
    "references",
    "documentHighlight",
    "rename",
];

const ON_A_FILE: [&str; 7] = [
    "codeLens",
    "inlayHint",
    "documentSymbol",
    "foldingRange",
    "semanticTokens/full",
    "codeAction",
    "formatting",
];

/// A place where an editor's cursor can be.
fn cursor(text: &str, near: usize) -> usize {
    let offset = text.floor_char_boundary(near);
    offset - usize::from(text[..offset].ends_with('\r'))
}

/// Damages a file, renames something, or puts the file back so that it stays near valid code.
fn edit(editor: &mut Editor, rng: &mut Rng) -> &'static str {
    let (name, original) = FILES[rng.usize(..FILES.len())];
    let text = editor.text(name);
    if rng.usize(..3) == 0 {
        let renamed = original.replace("wave", &format!("wave{}", rng.u32(..)));
        editor.edit(
            name,
            0..text.len(),
            &renamed.replace("0.5", &rng.f32().to_string()),
        );
    } else {
        let start = cursor(&text, rng.usize(..=text.len()));
        let end = cursor(&text, start + rng.usize(..8) * rng.usize(..2)).max(start);
        editor.edit(name, start..end, rng.choice(FRAGMENTS).unwrap());
    }
    name
}

/// The answer, with the editor's folder left out. Only a rename may be refused.
fn ask(editor: &mut Editor, method: &str, name: &str, near: usize) -> String {
    let text = editor.text(name);
    let offset = cursor(&text, near % (text.len() + 1));
    let params = json!({
        "textDocument": { "uri": editor.uri(name) },
        "position": editor.range(name, offset..offset)["start"],
        "range": editor.range(name, 0..text.len()),
        "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
        "options": { "tabSize": 4, "insertSpaces": true },
        "newName": "renamed",
    });
    let id = editor.server.ask(&format!("textDocument/{method}"), params);
    let answer = editor.server.answer(&id).unwrap_or_else(|error| {
        assert_eq!(
            error["code"], -32803,
            "{method} at {offset}: {error} in\n{text}"
        );
        error
    });
    portable(editor, &answer)
}

fn portable(editor: &Editor, answer: &Value) -> String {
    let mut answer = answer.clone();
    answer.sort_all_objects();
    let answer = answer.to_string().replace(&editor.uri(""), "");
    let answer = answer.replace(&*editor.path("").to_string_lossy(), "");
    // Each server has a folder of its own for the library.
    let parts = answer
        .split("file://")
        .map(|part| part.split_once("/std/").map_or(part, |(_, rest)| rest));
    parts.collect()
}

fn compare_with_a_fresh_server(veteran: &mut Editor, rng: &mut Rng) {
    let mut fresh = editor("");
    fresh.open("b.sl", &veteran.text("b.sl"));
    fresh.replace("a.sl", "", &veteran.text("a.sl"));
    for (name, _) in FILES {
        for method in ON_A_FILE.into_iter().chain(AT_A_POSITION.repeat(3)) {
            let near = rng.usize(..);
            let text = veteran.text(name);
            assert_eq!(
                ask(veteran, method, name, near),
                ask(&mut fresh, method, name, near),
                "{method} in\n{text}"
            );
        }
        // This edit changes nothing, but its version marks diagnostics that saw every other edit.
        fresh.edit(name, 0..0, "");
        let expected = json!(fresh.diagnostics(name));
        assert!(
            expected
                .as_array()
                .unwrap()
                .iter()
                .all(|one| !string(&one["message"]).contains("bug in"))
        );
        let (expected, folder) = (portable(&fresh, &expected), veteran.uri(""));
        veteran.diagnostics_when(name, |all| {
            let mut all = json!(all);
            all.sort_all_objects();
            all.to_string().replace(&folder, "") == expected
        });
    }
}

/// The server's resident memory in KiB, where the system tells.
fn resident(editor: &Editor) -> Option<usize> {
    let id = editor.server.process.as_ref()?.id();
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let mut words = status
        .split_whitespace()
        .skip_while(|&word| word != "RssAnon:");
    words.nth(1)?.parse().ok()
}

/// `FMAG_EDITS` sets the length of the run, and is also its seed.
#[test]
fn random_edits_end_where_a_fresh_server_starts_and_memory_is_flat() {
    const STAGES: usize = 12;
    let edits = std::env::var("FMAG_EDITS").map_or(3000, |edits| edits.parse().unwrap());
    let mut rng = Rng::with_seed(edits as u64);
    let mut veteran = editor(FILES[0].1);
    veteran.open(FILES[1].0, FILES[1].1);
    let mut memory = Vec::new();
    for _ in 0..STAGES {
        for _ in 0..edits / STAGES {
            let name = edit(&mut veteran, &mut rng);
            let methods = [AT_A_POSITION, ON_A_FILE][rng.usize(..2)];
            if rng.usize(..4) > 0 {
                ask(
                    &mut veteran,
                    rng.choice(methods).unwrap(),
                    name,
                    rng.usize(..),
                );
            }
        }
        compare_with_a_fresh_server(&mut veteran, &mut rng);
        memory.extend(resident(&veteran));
    }
    println!("resident KiB after each stage: {memory:?}");
    if let (Some(warm), Some(last)) = (memory.get(STAGES / 3), memory.last()) {
        assert!(
            *last < warm + warm / 4 + 2048,
            "memory grows: {memory:?} KiB"
        );
    }
}

#[test]
fn closing_a_document_frees_its_large_programs() {
    // Otherwise glibc keeps what is freed for later use.
    let server = Connection::spawn(crate::command().env("MALLOC_MMAP_THRESHOLD_", "131072"));
    let mut editor = Editor::new(server, json!({ "capabilities": {} }));
    editor.open("a.sl", &crate::doubling(19));
    editor.open("b.sl", FILES[1].1);
    crate::hover(&mut editor, "f19");
    let before = resident(&editor);
    editor.close("a.sl");
    let hover = editor.ask_at("hover", "b.sl", "pair");
    assert!(string(&hover["contents"]["value"]).contains(" instructions"));
    if let (Some(before), Some(after)) = (before, resident(&editor)) {
        assert!(after < before / 2, "{before} KiB, and then {after}");
    }
}
