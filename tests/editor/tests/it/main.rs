//! The language server, driven over JSON-RPC as an editor drives it.

mod abilities;
mod aggregates;
mod completion;
mod cost;
mod diagnostics;
mod disk;
mod endurance;
mod imports;
mod lifecycle;
mod navigation;
mod projects;
mod structure;
mod uniforms;
mod values;
mod views;

use std::process::Command;

use fmag_editor_tests::{Connection, Editor};
use serde_json::{Value, json};

fn process() -> Connection {
    Connection::spawn(&mut command())
}

fn command() -> Command {
    let mut server = Command::new(env!("CARGO_BIN_EXE_fmag-test-server"));
    // A test ends by killing its server, which then cannot remove its temporary folder.
    server.env("TMPDIR", env!("CARGO_TARGET_TMPDIR"));
    server.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    server
}

/// An editor that can do everything, with `a.sl` open.
fn editor(text: &str) -> Editor {
    let markdown = json!(["markdown", "plaintext"]);
    let refresh = json!({ "refreshSupport": true });
    let capabilities = json!({
        "textDocument": {
            "hover": { "contentFormat": markdown },
            "completion": {
                "completionItem": { "snippetSupport": true, "documentationFormat": markdown },
            },
            "signatureHelp": {
                "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } },
            },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
            "rename": { "prepareSupport": true },
        },
        "window": { "showDocument": { "support": true } },
        "workspace": {
            "didChangeWatchedFiles": { "dynamicRegistration": true },
            "fileOperations": { "willRename": true },
            "codeLens": refresh,
            "inlayHint": refresh,
        },
    });
    editor_with(json!({ "capabilities": capabilities }), text)
}

/// An editor that declares nothing, with `a.sl` open.
fn plain_editor(text: &str) -> Editor {
    editor_with(json!({ "capabilities": {} }), text)
}

fn editor_with(params: Value, text: &str) -> Editor {
    let mut editor = Editor::new(process(), params);
    editor.open("a.sl", text);
    editor
}

fn list(value: &Value) -> &[Value] {
    value
        .as_array()
        .unwrap_or_else(|| panic!("{value} is no list"))
}

fn string(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
}

/// One field of each entry.
fn column<'a>(entries: &'a Value, pointer: &str) -> Vec<&'a str> {
    let field = |entry: &'a Value| string(entry.pointer(pointer).unwrap_or(&Value::Null));
    list(entries).iter().map(field).collect()
}

fn hover(editor: &mut Editor, snippet: &str) -> String {
    string(&editor.ask_at("hover", "a.sl", snippet)["contents"]["value"]).to_owned()
}

/// The code actions at a snippet of `a.sl`.
fn actions(editor: &mut Editor, snippet: &str) -> Value {
    let mut params = editor.at("a.sl", snippet);
    params["range"] = json!({ "start": params["position"], "end": params["position"] });
    params["context"] = json!({ "diagnostics": [] });
    editor.server.request("textDocument/codeAction", params)
}

/// What `fmagc build --entry` makes.
fn build(text: &str, entry: &str) -> fmag_bytecode::Program {
    let compilation = fmag_lang::Compiler::new()
        .entry(entry)
        .compile("a.sl", text);
    compilation.program.unwrap()
}

/// A program of `2^levels` instructions and more, which is slow to compile.
fn doubling(levels: usize) -> String {
    let level = |n| {
        format!(
            "fn f{n}(x: f32) -> f32 {{ return f{0}(f{0}(x)); }}\n",
            n - 1
        )
    };
    let levels: String = (1..=levels).map(level).collect();
    format!("fn f0(x: f32) -> f32 {{ return fma(x, x, 0.25); }}\n{levels}")
}
