//! Symbols, semantic tokens, folding and formatting.

use expect_test::expect;
use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::{column, editor, list, plain_editor, string};

const SOURCE: &str = "import \"std/ease\";
import \"std/noise\";
/* 🙂 two
   lines */
const GAIN = 2;

/// Docs
/// go on.
@fast
fn main(uv: f32x2) -> f32 {
    var sum = sin(uv.x);
    if sum > 0 {
        sum *= GAIN;
    }
    return sum;
}
";

#[test]
fn document_symbols_take_the_form_that_the_client_knows() {
    let mut editor = editor(SOURCE);
    let symbols = editor.ask_about("documentSymbol", "a.sl");
    assert_eq!(column(&symbols, "/name"), ["GAIN", "main"]);
    assert_eq!(
        editor.excerpt("a.sl", &symbols[1]["selectionRange"]),
        "main"
    );
    assert!(
        editor
            .excerpt("a.sl", &symbols[1]["range"])
            .ends_with("sum;\n}")
    );

    let mut plain = plain_editor(SOURCE);
    let symbols = plain.ask_about("documentSymbol", "a.sl");
    assert_eq!(
        plain.excerpt("a.sl", &symbols[0]["location"]["range"]),
        "const GAIN = 2;"
    );
}

/// One line for each token: its text, type and modifiers.
pub fn decode(editor: &Editor, name: &str, tokens: &Value) -> String {
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"];
    let numbers: Vec<_> = list(&tokens["data"])
        .iter()
        .map(|n| n.as_u64().unwrap() as usize)
        .collect();
    let (mut line, mut start, mut decoded) = (0, 0, String::new());
    for token in numbers.chunks(5) {
        (line, start) = (
            line + token[0],
            token[1] + if token[0] == 0 { start } else { 0 },
        );
        let position = |character| json!({ "line": line, "character": character });
        let range = json!({ "start": position(start), "end": position(start + token[2]) });
        decoded += &format!(
            "{} {}",
            editor.excerpt(name, &range),
            string(&legend["tokenTypes"][token[3]])
        );
        for (bit, modifier) in list(&legend["tokenModifiers"]).iter().enumerate() {
            if token[4] >> bit & 1 == 1 {
                decoded += &format!(".{}", string(modifier));
            }
        }
        decoded.push('\n');
    }
    decoded
}

#[test]
fn semantic_tokens() {
    let mut editor = editor(SOURCE);
    let tokens = editor.ask_about("semanticTokens/full", "a.sl");
    expect![[r#"
        import keyword
        "std/ease" string
        import keyword
        "std/noise" string
        /* 🙂 two comment
           lines */ comment
        const keyword
        GAIN variable.declaration.readonly
        2 number
        /// Docs comment.documentation
        /// go on. comment.documentation
        @ decorator
        fast decorator
        fn keyword
        main function.declaration
        uv parameter.declaration
        f32x2 type
        f32 type
        var keyword
        sum variable.declaration.mutable
        sin function.defaultLibrary
        uv parameter
        x property
        if keyword
        sum variable.mutable
        0 number
        sum variable.mutable
        GAIN variable.readonly
        return keyword
        sum variable.mutable
    "#]]
    .assert_eq(&decode(&editor, "a.sl", &tokens));

    let mut params = editor.document("a.sl");
    let start = SOURCE.find("return").unwrap();
    params["range"] = editor.range("a.sl", start..start + 11);
    let tokens = editor
        .server
        .request("textDocument/semanticTokens/range", params);
    assert_eq!(
        decode(&editor, "a.sl", &tokens),
        "return keyword\nsum variable.mutable\n"
    );
}

#[test]
fn semantic_tokens_of_assembly() {
    let mut editor = editor("");
    editor.open(
        "b.fasm",
        ".def b, 1, 1 ; é\n%r0 = fmag %r0, 2e-3, -0.0, 1.0\n",
    );
    let tokens = editor.ask_about("semanticTokens/full", "b.fasm");
    expect![[r#"
        .def decorator
        b function
        1 number
        1 number
        ; é comment
        %r0 variable
        fmag keyword
        %r0 variable
        2e-3 number
        -0.0 number
        1.0 number
    "#]]
    .assert_eq(&decode(&editor, "b.fasm", &tokens));
}

#[test]
fn folding() {
    let folds = editor(SOURCE).ask_about("foldingRange", "a.sl");
    let summary = |fold: &Value| json!([fold["startLine"], fold["endLine"], fold["kind"]]);
    let folds: Value = list(&folds).iter().map(summary).collect();
    let expected = json!([
        [0, 1, "imports"],
        [2, 3, "comment"],
        [6, 7, "comment"],
        [9, 14, null],
        [11, 12, null]
    ]);
    assert_eq!(folds, expected);
}

#[test]
fn formatting_is_that_of_the_command_line() {
    let format = |text: &str| {
        let mut editor = editor(text);
        let mut params = editor.document("a.sl");
        params["options"] = json!({ "tabSize": 4, "insertSpaces": true });
        let edits = editor.server.request("textDocument/formatting", params);
        (!list(&edits).is_empty()).then(|| editor.edited("a.sl", &edits))
    };
    let formatted = format("// é 🙂\nfn  main(x:f32)->f32{return x*2; // twice\n}").unwrap();
    assert_eq!(
        formatted,
        "// é 🙂\nfn main(x: f32) -> f32 {\n    return x * 2; // twice\n}\n"
    );
    assert_eq!(format(&formatted), None);
    assert_eq!(format("fn  main(x:f32)->f32{return x*; }"), None);
}

#[test]
fn the_grammar_of_the_extension_has_the_words_of_the_language() {
    let grammar = include_str!("../../../../editors/vscode/syntaxes/sl.tmLanguage.json");
    let grammar: Value = serde_json::from_str(grammar).unwrap();
    let patterns = list(&grammar["patterns"])
        .iter()
        .filter_map(|pattern| pattern["match"].as_str());
    let lists = patterns.filter_map(|pattern| pattern.strip_prefix(r"\b(")?.strip_suffix(r")\b"));
    let mut found: Vec<_> = lists.flat_map(|words| words.split('|')).collect();
    let mut words = [
        fmag_lang::internal::syntax::KEYWORDS,
        fmag_lang::internal::syntax::TYPE_NAMES,
    ]
    .concat();
    found.sort_unstable();
    words.sort_unstable();
    assert_eq!(found, words);
}
