//! Hovers, lenses and hints.

use expect_test::expect;
use fmag_editor_tests::Editor;
use serde_json::{Value, json};

use crate::{column, editor, hover, list, string};

const SOURCE: &str = "const GAIN = 0.25 * 2;

/// One step of the series.
fn advance(x: f32, k: f32) -> f32 {
    return x * x + k;
}

/// Sums a series.
fn main(@range(0, 1) uv: f32x2, k: f32) -> (f32, f32) {
    let scaled = uv * GAIN;
    let three = 1 + 2;
    var sum = k;
    for i in 0..three {
        sum = advance(sum, scaled.x)
            + scaled.y;
    }
    return (k, sum);
}
";

fn hints(editor: &mut Editor) -> Value {
    let mut params = editor.document("a.sl");
    params["range"] = editor.range("a.sl", 0..editor.text("a.sl").len());
    editor.server.request("textDocument/inlayHint", params)
}

fn leading_number(text: &str) -> usize {
    text.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn function_hover() {
    expect![[r#"
        ```sl
        fn main(@range(0, 1) uv: f32x2, k: f32) -> (f32, f32)
        ```

        Sums a series.

        ---

        **12 instructions · 4 registers · depth 9**

        Fits the 8-register interpreter. Fast math would save 6, leaving 6.

        ```text
        advance      6  50% ██████████
        (own code)   6  50% ██████████
        ```

        Register pressure peaks at line 14, holding `scaled` ×2, `k`, the work of `advance(sum, scaled.x)`.

        ```text
        ▆▆▆███████▆▄▄
           ▲ 4 live
        ```

        ```fasm
        %r0 = fmag %r0, 0.5, 0.0, 1.0
        %r1 = fmag %r1, 0.5, 0.0, 1.0
        %r3 = fmag %r2, %r2, 0.0, 1.0
        %r3 = fmag %r0, 1.0, %r3, 1.0
        %r3 = fmag %r1, 1.0, %r3, 1.0
        %r3 = fmag %r3, %r3, 0.0, 1.0
        %r3 = fmag %r0, 1.0, %r3, 1.0
        %r3 = fmag %r1, 1.0, %r3, 1.0
        %r3 = fmag %r3, %r3, 0.0, 1.0
        %r0 = fmag %r0, 1.0, %r3, 1.0
        %r1 = fmag %r1, 1.0, %r0, 1.0
        %r0 = fmag %r2, 1.0, 0.0, 1.0
        ```"#]].assert_eq(&hover(&mut editor(SOURCE), "main"));
}

#[test]
fn hovers_inside_a_function() {
    let mut editor = editor(SOURCE);
    let snippets = [
        "advance(sum",
        "* GAIN",
        "scaled.x",
        "three {",
        "k, sum",
        "GAIN;",
        "i in",
        "range",
    ];
    let hovers = snippets.map(|snippet| format!("== {snippet}\n{}\n", hover(&mut editor, snippet)));
    expect![[r#"
        == advance(sum
        ```sl
        fn advance(x: f32, k: f32) -> f32
        ```

        One step of the series.

        ---

        **6 instructions here**

        ```fasm
        %r3 = fmag %r2, %r2, 0.0, 1.0
        %r3 = fmag %r0, 1.0, %r3, 1.0
        %r3 = fmag %r3, %r3, 0.0, 1.0
        %r3 = fmag %r0, 1.0, %r3, 1.0
        %r3 = fmag %r3, %r3, 0.0, 1.0
        %r0 = fmag %r0, 1.0, %r3, 1.0
        ```
        == * GAIN
        ```sl
        uv * GAIN: f32x2
        ```

        ---

        **2 instructions here**

        ```fasm
        %r0 = fmag %r0, 0.5, 0.0, 1.0
        %r1 = fmag %r1, 0.5, 0.0, 1.0
        ```
        == scaled.x
        ```sl
        let scaled: f32x2
        ```

        Range: `[0, 0.5]`
        == three {
        ```sl
        let three: f32
        ```

        Value: `3`
        == k, sum
        ```sl
        k: f32
        ```

        Range: unknown
        == GAIN;
        ```sl
        const GAIN: f32 = 0.5
        ```
        == i in
        ```sl
        for i: f32
        ```

        Range: `[0, 2]`
        == range
        ```sl
        @range
        ```

        Promises the least and the greatest value of a parameter or a field.
    "#]]
    .assert_eq(&hovers.concat());
}

#[test]
fn a_call_costs_what_its_ranges_leave() {
    let mut editor = editor(
        "fn main(@range(1, 2) a: f32, b: f32) -> f32 { return sqrt(a) + sqrt(b) + sqrt(4); }",
    );
    let [narrow, wide, constant] = ["sqrt(a)", "sqrt(b)", "sqrt(4)"].map(|call| {
        let hover = hover(&mut editor, call);
        assert!(
            hover.contains("ulp") || hover.contains("ULP"),
            "no error bound in {hover}"
        );
        leading_number(hover.split("**").nth(1).unwrap())
    });
    assert!(
        constant == 0 && 0 < narrow && narrow < wide,
        "{constant} {narrow} {wide}"
    );
}

#[test]
fn a_broken_function_costs_its_neighbours_nothing() {
    let mut editor = editor(SOURCE);
    editor.replace("a.sl", "var sum = k;", "var sum = (k +");
    assert!(hover(&mut editor, "advance").contains("2 instructions"));
    assert!(hover(&mut editor, "main").contains("Sums a series."));
    assert!(hover(&mut editor, "scaled =").contains("scaled: f32x2"));
}

#[test]
fn a_doc_comment_stays_text() {
    let mut editor = editor("/// <img src=x> [run](command:x) ```\nfn main() -> f32 { return 1; }");
    assert!(hover(&mut editor, "main").contains(r"\<img src=x> [run\](command:x) \`\`\`"));
}

#[test]
fn hints_in_place() {
    let mut editor = editor(SOURCE);
    let edit = |hint: &Value| {
        let range = json!({ "start": hint["position"], "end": hint["position"] });
        json!({ "range": range, "newText": format!("«{}»", string(&hint["label"])) })
    };
    let edits = list(&hints(&mut editor)).iter().map(edit).collect();
    expect![[r#"
        const GAIN«: f32» = 0.25 * 2;

        /// One step of the series.
        fn advance(x: f32, k: f32) -> f32 {
            return x * x + k;«2 instr»
        }

        /// Sums a series.
        fn main(@range(0, 1) uv: f32x2, k: f32) -> (f32, f32) {
            let scaled«: f32x2» = uv * GAIN;«2 instr»
            let three«: f32» = 1 + 2;
            var sum«: f32» = k;
            for i in 0..three {
                sum = advance(sum, scaled.x)«6 instr»
                    + scaled.y;«3 instr»
            }
            return (k, sum);
        }«1 instr (final shuffle)»
    "#]]
    .assert_eq(&editor.edited("a.sl", &edits));
}

#[test]
fn lines_lens_hover_and_build_agree_on_every_example() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let paths = std::fs::read_dir(examples)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let sources = paths.filter(|path| path.extension().is_some_and(|extension| extension == "sl"));
    let mut functions = 0;
    for path in sources {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut editor = editor(&text);
        editor.configure(json!({ "inlayHints": { "types": false } }));
        let hints = hints(&mut editor);
        for lens in list(&editor.ask_about("codeLens", "a.sl")) {
            let mut params = editor.document("a.sl");
            params["position"] = lens["range"]["start"].clone();
            let function = editor.server.request("fmag/function", params);
            let (name, range) = (string(&function["name"]), &function["range"]);
            let program = crate::build(&text, string(&function["id"]));
            let (instructions, registers) = (program.code().len(), program.registers());
            let title = format!("{instructions} instructions · {registers} registers");
            assert!(
                string(&lens["command"]["title"]).starts_with(&title),
                "{name} in {path:?}"
            );
            assert!(hover(&mut editor, &format!("fn $0{name}(")).contains(&title));

            let line = |position: &Value| position["line"].as_u64();
            let lines = line(&range["start"])..=line(&range["end"]);
            let own = list(&hints)
                .iter()
                .filter(|hint| lines.contains(&line(&hint["position"])));
            assert_eq!(
                own.map(|hint| leading_number(string(&hint["label"])))
                    .sum::<usize>(),
                instructions
            );
            functions += 1;
        }
    }
    assert!(functions >= 6);
}

#[test]
fn a_long_file_resolves_its_lenses_one_by_one() {
    let function = |n| format!("fn f{n}(x: f32, y: f32) -> f32 {{ return x * y + {n}; }}\n");
    let mut editor = editor(&(1..=200).map(function).collect::<String>());
    let lens = editor.ask_about("codeLens", "a.sl")[150].take();
    assert_eq!(lens["command"], Value::Null);
    let lens = editor.server.request("codeLens/resolve", lens);
    assert_eq!(
        lens["command"]["title"],
        "2 instructions · 2 registers · depth 2"
    );
    assert_eq!(lens["command"]["arguments"][1], "f151(f32, f32)");
}

#[test]
fn an_edit_of_an_import_refreshes_the_lenses() {
    let mut editor = editor("import \"./b.sl\";\nfn main(x: f32) -> f32 { return f(x); }");
    editor.open("b.sl", "fn f(x: f32) -> f32 { return x * x; }");
    editor.diagnostics("b.sl");
    editor.server.received.clear();
    editor.replace("b.sl", "x * x", "x * x * x");
    editor
        .server
        .take(|message| message["method"] == "workspace/codeLens/refresh");
    assert!(
        column(&editor.ask_about("codeLens", "a.sl"), "/command/title")[0].starts_with("2 instr")
    );
}

#[test]
fn each_annotation_can_be_switched_off() {
    let mut editor = editor(SOURCE);
    editor.configure(json!({ "codeLens": false, "inlayHints": { "cost": false } }));
    editor
        .server
        .take(|message| message["method"] == "workspace/inlayHint/refresh");
    assert_eq!(editor.ask_about("codeLens", "a.sl"), json!([]));
    assert_eq!(
        column(&hints(&mut editor), "/label"),
        [": f32", ": f32x2", ": f32", ": f32"]
    );
    editor.configure(json!({ "inlayHints": { "types": false } }));
    assert_eq!(hints(&mut editor), json!([]));
}

#[test]
fn hints_and_lenses_leave_out_what_is_too_large() {
    for levels in [40, 60] {
        let mut editor = editor(&crate::doubling(levels));
        let counted = list(&hints(&mut editor)).len();
        assert!((10..20).contains(&counted), "{counted}");
        let lenses = editor.ask_about("codeLens", "a.sl");
        let [small, large] = [3, 20].map(|index| match lenses[index].clone() {
            lens if lens["command"].is_null() => editor.server.request("codeLens/resolve", lens),
            lens => lens,
        });
        assert!(string(&small["command"]["title"]).starts_with("8 instructions"));
        assert!(string(&large["command"]["title"]).starts_with("Too large"));
    }
}

#[test]
fn hovers_speak_of_what_is_written() {
    let mut editor = editor(
        "import \"std/noise\";
fn main(p: f32x2, k: f32) -> f32 { var y = hash(p) % k; y /= k; return y * 3; }
@fast fn quick(x: f32) -> f32 { return x * x + 1; }
@fast fn outer(x: f32) -> f32 { return plain(x); }
@precise fn exact(x: f32) -> f32 { return x * x + 1; }
fn plain(x: f32) -> f32 { return x * x + 1; }",
    );
    for (snippet, words) in [
        ("main", "\n/  "),
        ("main", "\n%  "),
        ("/= k", "Error:"),
        ("* 3", "**1 instruction here**"),
        ("quick", "**1 instructions · 1 registers"),
        ("quick", "Fast math is on."),
        ("outer", "in what it calls would save 1"),
        ("exact", "strict math"),
        ("std/", "`gradient_noise`, `hash`"),
        ("f32x2", "`xy` or `rg`"),
    ] {
        let hover = hover(&mut editor, snippet);
        assert!(hover.contains(words), "{snippet}: {hover}");
    }
}

#[test]
fn a_hover_tells_what_a_tolerance_allowed_and_saved() {
    let text = "fn gamma(x: f32) -> f32 { return pow(x, 2.2); }
@tolerance(0.001)
fn main(@range(0, 1) x: f32, @range(0, 1) y: f32) -> f32x2 {
    return f32x2(gamma(x), exp(y) > 2 ? 1 : 0);
}";
    let mut editor = editor(text);
    let plain = crate::build(&text.replace("@tolerance(0.001)", ""), "main");
    let saved = plain.code().len() - crate::build(text, "main").code().len();
    assert!(saved > 10);
    for (snippet, parts) in [
        (
            "main",
            [
                &*format!("The tolerance saves {saved} instructions."),
                "`pow` was allowed an error of `",
            ],
        ),
        (
            "gamma(x)",
            ["`pow` was allowed an error of `", "and saved about "],
        ),
        (
            "pow",
            ["Under the tolerance of `main`:", "and saved about "],
        ),
        (
            "exp",
            ["`exp` was allowed no error", "saved nothing: a comparison"],
        ),
    ] {
        let found = hover(&mut editor, snippet);
        assert!(parts.iter().all(|it| found.contains(it)), "{found}");
    }
    editor.replace("a.sl", "@tolerance(0.001)", "");
    assert!(!(hover(&mut editor, "main") + &hover(&mut editor, "pow")).contains("allowed"));
}
