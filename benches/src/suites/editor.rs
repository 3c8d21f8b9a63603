//! The language server, timed from a client's side of the pipes.

use anyhow::Result;
use fmag_bench::measure::{once, percentile};
use fmag_bench::table::{at_most, duration, heading, times};
use fmag_bench::{Settings, row};
use fmag_editor_tests::{Connection, Editor};
use serde_json::{Value, json};

const FILE: &str = "a.sl";

/// How many functions fit on a screen.
const VISIBLE: usize = 6;

/// The most that a keystroke may take, as a share of the same work from cold.
const TARGET: f64 = 0.2;

/// The most that fresh values may take, in multiples of fresh costs.
const VALUES_TARGET: f64 = 2.0;

/// A file, and the place in it where the user works.
struct Scene {
    name: String,
    text: String,
    /// The function that is edited and hovered, which is the first on the screen.
    function: String,
    first_visible: usize,
    /// Where a digit changes the function's code.
    digit: usize,
    target: Option<f64>,
}

pub fn run(settings: &Settings) -> Result<()> {
    heading(
        "Editor: diagnostics, visible lenses and a hover",
        &[
            "File",
            "Cold p50",
            "Cold p95",
            "After an edit p50",
            "After an edit p95",
            "Edit / cold",
        ],
    );
    let models = settings.models()?;
    let prospero = models.iter().find(|model| model.name == "prospero");
    let scenes = [
        Some(many_functions(settings.size(1000, 100))),
        prospero.map(|it| one_function(&it.name, it.source(true))),
    ];
    for scene in scenes.into_iter().flatten() {
        let (cold, warm) = measure(&scene, settings.size(20, 1));
        let ratio = percentile(&warm, 50) / percentile(&cold, 50);
        let [cold, warm] =
            [cold, warm].map(|samples| [50, 95].map(|it| duration(percentile(&samples, it))));
        let ratio = scene
            .target
            .map_or(times(ratio), |target| at_most(ratio, target));
        row!(scene.name, cold[0], cold[1], warm[0], warm[1], ratio);
    }
    values(settings.size(200, 2));
    Ok(())
}

/// Two servers take turns at the same edits. The one with values also shows the costs.
fn values(edits: usize) {
    const MARBLE: &str = include_str!("../../../examples/marble.sl");
    heading(
        "Editor: the hints of a whole file after an edit",
        &["File", "Costs", "Costs and values", "Ratio"],
    );
    let digit = MARBLE.find("31.7").expect("a test runs this") + "31.".len();
    let mut editors = [false, true].map(|has_values| {
        let mut editor = Editor::new(Connection::in_process(), json!({ "capabilities": {} }));
        editor.open(FILE, MARBLE);
        if has_values {
            let mut inputs = editor.document(FILE);
            inputs["inputs"] = json!("uv=0.3,0.6");
            let command = json!({ "command": "fmag.setInputs", "arguments": [inputs] });
            editor.server.request("workspace/executeCommand", command);
        }
        (editor, has_values, Vec::new())
    });
    for edit in 0..edits {
        for (editor, has_values, samples) in &mut editors {
            let mut params = editor.document(FILE);
            params["range"] = editor.range(FILE, 0..MARBLE.len());
            let mut hints = Value::Null;
            samples.push(once(|| {
                editor.edit(FILE, digit..digit + 1, &(edit % 10).to_string());
                hints = editor.server.request("textDocument/inlayHint", params);
            }));
            let hints = hints.to_string();
            assert!(hints.contains(" instr") && hints.contains("grain = ") == *has_values);
            editor.diagnostics(FILE);
        }
    }
    let [costs, values] = editors.map(|(_, _, samples)| percentile(&samples, 50));
    let ratio = at_most(values / costs, VALUES_TARGET);
    row!("marble.sl", duration(costs), duration(values), ratio);
}

/// Each round starts a server, so cold and warm samples take turns. The start is not timed.
fn measure(scene: &Scene, rounds: usize) -> (Vec<f64>, Vec<f64>) {
    let (mut cold, mut warm) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        let mut editor = Editor::new(Connection::in_process(), json!({ "capabilities": {} }));
        cold.push(time(&mut editor, scene, |editor| {
            editor.open(FILE, &scene.text)
        }));
        for digit in 1..=9 {
            let bytes = scene.digit..scene.digit + 1;
            warm.push(time(&mut editor, scene, |editor| {
                editor.edit(FILE, bytes, &digit.to_string())
            }));
        }
    }
    (cold, warm)
}

/// The seconds from a change to the last answer. The client frees the answers after that.
fn time(editor: &mut Editor, scene: &Scene, change: impl FnOnce(&mut Editor)) -> f64 {
    let name = format!("fn {}(", scene.function);
    let line = scene.text.lines().position(|line| line.starts_with(&name));
    let mut hover = editor.document(FILE);
    hover["position"] = json!({ "line": line, "character": "fn ".len() });
    let mut answers = None;
    once(|| {
        change(editor);
        answers.replace(look(editor, scene, hover))
    })
}

/// Asks what an editor asks after a key, and waits for all of it. Returns the lenses.
fn look(editor: &mut Editor, scene: &Scene, hover: Value) -> Value {
    let hover = editor.server.ask("textDocument/hover", hover);
    let lenses = editor.ask_about("codeLens", FILE);
    let visible = lenses
        .as_array()
        .into_iter()
        .flatten()
        .skip(scene.first_visible)
        .take(VISIBLE);
    let unresolved = visible.filter(|lens| lens["command"].is_null());
    let asked: Vec<_> = unresolved
        .map(|lens| editor.server.ask("codeLens/resolve", lens.clone()))
        .collect();
    for id in asked.iter().chain([&hover]) {
        let answer = editor.server.answer(id);
        assert!(answer.is_ok_and(|answer| answer.to_string().contains(" instructions")));
    }
    assert!(
        editor
            .diagnostics(FILE)
            .iter()
            .all(|it| it["severity"] != 1)
    );
    lenses
}

/// Small shading functions in groups of four, in which each calls the one before. The edit is to
/// the second of a group, so two visible callers change with it.
fn many_functions(count: usize) -> Scene {
    let function = |n: usize| {
        let base = if n.is_multiple_of(4) {
            "time".to_owned()
        } else {
            format!("shade{}(q, time)", n - 1)
        };
        format!(
            "/// Layer {n}.
fn shade{n}(p: f32x2, time: f32) -> f32 {{
    let q = p * 1.{n}0 - f32x2(0.5, time);
    var d = length(q) - 0.25;
    if d < 0 {{
        d = d * d + sin(q.x * {n});
    }}
    return mix(d, {base}, 0.5);
}}

"
        )
    };
    let text: String = (0..count).map(function).collect();
    let edited = count / 8 * 4 + 1;
    let number = format!("p * 1.{edited}0");
    Scene {
        name: format!("{count} functions"),
        digit: text.find(&number).map_or(0, |at| at + number.len() - 1),
        text,
        function: format!("shade{edited}"),
        first_visible: edited,
        target: Some(TARGET),
    }
}

/// Any edit of its code compiles all of it again.
fn one_function(name: &str, text: String) -> Scene {
    let middle = text.len() / 2;
    Scene {
        name: format!("{name}, one function"),
        digit: text[middle..]
            .find("0.")
            .map_or(0, |at| middle + at + "0.".len()),
        text,
        function: "main".to_owned(),
        first_visible: 0,
        target: None,
    }
}
