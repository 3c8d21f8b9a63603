//! The server takes any `initialize`, and sends only what the client has declared.

use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::{actions, editor_with, hover, list, plain_editor};

const TYPO: &str = "const GAIN = 2;\nfn main(x: f32) -> f32 { let idle = 1; return x * GAIM; }\n";

fn declaring(capabilities: Value, text: &str) -> Editor {
    editor_with(json!({ "capabilities": capabilities }), text)
}

#[test]
fn unknown_values_are_passed_over() {
    let params = json!({
        "trace": "compact",
        "processId": -1,
        "workspaceFolders": [{ "uri": "no uri" }],
        "capabilities": {
            "textDocument": {
                "hover": { "contentFormat": ["asciidoc", "markdown"] },
                "completion": { "completionItemKind": { "valueSet": [3, 99, "new"] } },
                "foldingRange": { "foldingRangeKind": { "valueSet": ["tests"] } },
            },
            "workspace": { "workspaceEdit": { "resourceOperations": ["copy"], "failureHandling": "retry" } },
        },
    });
    assert!(hover(&mut editor_with(params, TYPO), "main").starts_with("```sl"));
}

#[test]
fn a_fix_takes_a_form_that_the_client_can_carry_out() {
    assert_eq!(actions(&mut plain_editor(TYPO), "GAIM"), json!([]));

    let mut editor = declaring(json!({ "workspace": { "applyEdit": true } }), TYPO);
    let command = actions(&mut editor, "GAIM")[0].take();
    assert!(command["command"].is_string() && command["edit"].is_null());
    editor.server.request("workspace/executeCommand", command);
    let applied = editor
        .server
        .take(|it| it["method"] == "workspace/applyEdit");
    let edits = &applied["params"]["edit"]["changes"][editor.uri("a.sl")];
    assert_eq!(editor.edited("a.sl", edits), TYPO.replace("GAIM", "GAIN"));

    for is_known in [false, true] {
        let support = json!({ "codeActionLiteralSupport": {}, "isPreferredSupport": is_known });
        let mut editor = declaring(json!({ "textDocument": { "codeAction": support } }), TYPO);
        assert_eq!(
            actions(&mut editor, "GAIM")[0].get("isPreferred").is_some(),
            is_known
        );
    }
}

#[test]
fn kinds_and_tags_are_those_that_the_client_knows() {
    let text = TYPO.replace("GAIM", "GAIN") + "// One.\n// Two.\n\n// Three.\n// Four.\n";
    let kinds = |editor: &mut Editor| -> Vec<_> {
        let items = editor.ask_at("completion", "a.sl", "x * $0");
        list(&items)
            .iter()
            .filter_map(|it| it["kind"].as_u64())
            .collect()
    };
    let mut plain = plain_editor(&text);
    assert_eq!(kinds(&mut plain).iter().max(), Some(&14));
    assert_eq!(plain.diagnostics("a.sl")[0].get("tags"), None);

    let capabilities = json!({ "textDocument": {
        "completion": { "completionItemKind": { "valueSet": [21] } },
        "documentSymbol": { "symbolKind": { "valueSet": [12, 13] } },
        "foldingRange": { "rangeLimit": 1, "foldingRangeKind": { "valueSet": [] } },
        "semanticTokens": { "tokenTypes": ["number"] },
    } });
    let mut picky = declaring(capabilities, &text);
    let mut offered = kinds(&mut picky);
    offered.dedup();
    assert_eq!(offered, [21]);
    assert_eq!(picky.ask_about("documentSymbol", "a.sl")[0]["kind"], 13);
    assert_eq!(
        picky.ask_about("foldingRange", "a.sl"),
        json!([{ "startLine": 2, "endLine": 3 }])
    );
    assert_eq!(
        list(&picky.ask_about("semanticTokens/full", "a.sl")["data"]).len(),
        2 * 5
    );
}
