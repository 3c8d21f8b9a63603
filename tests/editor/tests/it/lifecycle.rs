//! Starting, stopping, and surviving what a client may send.

use expect_test::expect;
use fmag_editor_tests::Connection;
use serde_json::{Value, json};

use crate::{doubling, editor, hover, plain_editor, process, string};

const SOURCE: &str = "fn main(x: f32, y: f32) -> f32 { return x * x + y; }\n";

fn exit_code(server: &mut Connection) -> Option<i32> {
    server.process.as_mut().unwrap().wait().unwrap().code()
}

/// A capability that joins this list needs a test of its own.
#[test]
fn capabilities() {
    let editor = editor(SOURCE);
    let mut names: Vec<_> = editor
        .capabilities
        .as_object()
        .unwrap()
        .keys()
        .cloned()
        .collect();
    names.sort();
    expect![[r#"
        codeActionProvider
        codeLensProvider
        completionProvider
        definitionProvider
        documentFormattingProvider
        documentHighlightProvider
        documentSymbolProvider
        executeCommandProvider
        foldingRangeProvider
        hoverProvider
        inlayHintProvider
        positionEncoding
        referencesProvider
        renameProvider
        semanticTokensProvider
        signatureHelpProvider
        textDocumentSync
        workspace
        workspaceSymbolProvider"#]]
    .assert_eq(&names.join("\n"));
}

#[test]
fn exit_exits_while_the_input_is_still_open() {
    for (shutdown, code) in [(None, 1), (Some(Value::Null), 0), (Some(json!({})), 0)] {
        let mut editor = editor(SOURCE);
        if let Some(params) = shutdown {
            assert_eq!(editor.server.request("shutdown", params), Value::Null);
        }
        editor.server.notify("exit", Value::Null);
        assert_eq!(exit_code(&mut editor.server), Some(code));
    }
}

#[test]
fn a_library_file_is_read_only_and_outlasts_its_server() {
    let mut first = editor("fn main(x: f32) -> f32 { return sin(x); }");
    let found = first.ask_at("definition", "a.sl", "sin");
    let uri = string(&found[0]["uri"]);
    first.server.request("shutdown", Value::Null);
    first.server.notify("exit", Value::Null);
    assert_eq!(exit_code(&mut first.server), Some(0));
    let copy = url::Url::parse(uri).unwrap().to_file_path().unwrap();
    assert_eq!(
        copy.metadata().unwrap().permissions().readonly(),
        cfg!(unix)
    );

    let (mut second, text) = (editor(""), first.text(uri));
    second.open(uri, &text);
    assert_eq!(second.diagnostics(uri), [] as [Value; 0]);
    assert!(second.ask_at("hover", uri, "fn $0sin(").is_object());
    let of_another_release = "fmag/library-0123456789abcdef/std/gone.sl";
    second.open(of_another_release, "fn f() -> f32 { return _private(); }");
    assert_eq!(second.diagnostics(of_another_release), [] as [Value; 0]);
}

#[test]
fn the_end_of_input_exits_even_in_the_middle_of_work() {
    let mut editor = editor(&doubling(20));
    editor
        .server
        .ask("textDocument/hover", editor.at("a.sl", "f20"));
    editor.server.hang_up();
    assert_eq!(exit_code(&mut editor.server), Some(0));
}

#[test]
fn a_script_need_not_wait_for_answers() {
    let mut server = process();
    let document = json!({ "uri": "untitled:a", "languageId": "sl", "version": 1, "text": SOURCE });
    server.ask("initialize", json!({ "capabilities": {} }));
    server.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let position = json!({ "line": 0, "character": 4 });
    let id = server.ask(
        "textDocument/hover",
        json!({ "textDocument": document, "position": position }),
    );
    let answer = server.answer(&id).unwrap();
    assert!(string(&answer["contents"]["value"]).contains("2 instructions"));
}

#[test]
fn bad_messages_get_errors_and_cost_nothing_else() {
    let mut editor = editor(SOURCE);
    for body in ["{", "[]", "7", r#"{"jsonrpc":"2.0","id":{},"method":3}"#] {
        editor.server.send(body);
        assert_eq!(
            editor.server.answer(&Value::Null).unwrap_err()["code"],
            -32700
        );
    }
    for (method, code) in [
        ("no/suchMethod", -32601),
        ("$/noSuchMethod", -32601),
        ("textDocument/hover", -32602),
    ] {
        let id = editor.server.ask(method, json!({ "position": 1 }));
        assert_eq!(editor.server.answer(&id).unwrap_err()["code"], code);
    }
    let mut far = editor.at("a.sl", "main");
    far["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(
        editor.server.request("textDocument/hover", far.clone()),
        Value::Null
    );
    far["textDocument"]["uri"] = json!(editor.uri("absent.sl"));
    assert_eq!(
        editor.server.request("textDocument/hover", far.clone()),
        Value::Null
    );
    far["textDocument"]["version"] = json!(2);
    far["contentChanges"] = json!([{ "text": "to a file that is not open" }]);
    editor.server.notify("textDocument/didChange", far);
    assert!(hover(&mut editor, "main").contains("2 instructions"));
}

#[test]
fn half_a_surrogate_pair_keeps_positions_in_step() {
    let mut editor = editor("");
    let text = "/* HALF */ fn main() -> f32 { return nope; }";
    let document = json!({ "uri": "untitled:b", "languageId": "sl", "version": 1, "text": text });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } });
    editor
        .server
        .send(message.to_string().replace("HALF", "\\ud83d"));
    let published = editor
        .server
        .take(|message| message["params"]["uri"] == "untitled:b");
    let column = text.find("nope").unwrap() - "HALF".len() + 1;
    assert_eq!(
        published["params"]["diagnostics"][0]["range"]["start"]["character"],
        column
    );
}

#[test]
fn a_client_that_declares_nothing_is_asked_nothing() {
    let mut editor = plain_editor(SOURCE);
    editor.configure(json!({ "fastMath": true }));
    let contents = editor.ask_at("hover", "a.sl", "main")["contents"].take();
    assert_eq!(contents["kind"], "plaintext");
    assert!(!string(&contents["value"]).contains("```"));
    editor.diagnostics("a.sl");
    let received = &editor.server.received;
    assert!(
        received
            .iter()
            .all(|message| message["method"] == "textDocument/publishDiagnostics")
    );
}

#[test]
fn a_huge_function_holds_nothing_up_and_an_edit_cancels_it() {
    let mut editor = editor(&(doubling(21) + SOURCE));
    let slow = editor
        .server
        .ask("textDocument/hover", editor.at("a.sl", "f21"));
    assert!(hover(&mut editor, "main").contains("2 instructions"));
    editor.replace("a.sl", "+ y", "+ z");
    assert_eq!(editor.server.answer(&slow).unwrap_err()["code"], -32801);
    editor.diagnostics_when("a.sl", |all| {
        all.iter()
            .any(|one| string(&one["message"]).contains("`z`"))
    });
}

#[test]
fn a_request_can_be_cancelled() {
    let mut editor = editor(&(doubling(21) + SOURCE));
    let slow = editor
        .server
        .ask("textDocument/hover", editor.at("a.sl", "f21"));
    editor
        .server
        .notify("$/cancelRequest", json!({ "id": slow }));
    assert_eq!(editor.server.answer(&slow).unwrap_err()["code"], -32800);
    assert!(hover(&mut editor, "main").contains("2 instructions"));
}

#[test]
fn settings_are_asked_for_at_the_start() {
    let capabilities = json!({ "workspace": { "configuration": true } });
    let mut editor = crate::editor_with(json!({ "capabilities": capabilities }), SOURCE);
    let request = editor
        .server
        .take(|message| message["method"] == "workspace/configuration");
    assert_eq!(request["params"]["items"][0]["section"], "fmag");
}
