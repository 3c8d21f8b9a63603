//! What an edit makes run again, as salsa's event log shows it.

use std::sync::{Arc, Mutex, mpsc};

use fmag_lang::{Database, Options};

const TEXT: &str = "const GAIN = 2;
const BIAS = 1;
struct Pair { a: f32, b: f32 = 4 }
struct Idle { c: f32 }
fn paired(x: f32) -> f32 { return Pair(x).b; }
/// A leaf.
fn leaf(x: f32) -> f32 { return x * GAIN; }
@budget(instructions = 99)
fn caller(x: f32) -> f32 { return leaf(x) + sin(x); }
fn other(x: f32) -> f32 { let unused = 1; return x + BIAS; }
fn main(x: f32) -> f32 { return caller(x); }
";

/// The queries that run after an edit, as `query(item)`, for the file and for each function.
fn queries_after(from: &str, to: &str) -> Vec<String> {
    let log = Arc::new(Mutex::new(Vec::new()));
    let sink = log.clone();
    let mut db = Database::with_events(move |event| {
        if let salsa::EventKind::WillExecute { database_key } = event.kind {
            sink.lock().unwrap().push(database_key);
        }
    });
    let mut ran = Vec::new();
    for text in [TEXT.to_owned(), TEXT.replacen(from, to, 1)] {
        let file = db.set_text("main.sl", text);
        ran.clear();
        for item in file.items(&db).iter().filter(|item| item.is_function(&db)) {
            item.compile(&db, Options::default()).unwrap();
            // Callees come first in the file, so all that ran is for this function.
            for key in log.lock().unwrap().drain(..) {
                let query = salsa::Database::ingredient_debug_name(&db, key.ingredient_index());
                ran.push(format!("{query}({})", item.name(&db)));
            }
        }
        assert_eq!(
            crate::codes(&file.diagnostics(&db, Options::default())),
            ["W0001"]
        );
        for key in log.lock().unwrap().drain(..) {
            ran.push(format!(
                "{}(file)",
                salsa::Database::ingredient_debug_name(&db, key.ingredient_index())
            ));
        }
    }
    ran
}

fn only<'a>(ran: &'a [String], queries: &[&str]) -> Vec<&'a str> {
    let is_wanted = |entry: &&str| {
        queries
            .iter()
            .any(|it| entry.starts_with(&format!("{it}(")))
    };
    ran.iter().map(String::as_str).filter(is_wanted).collect()
}

const COMPILING: &[&str] = &["check", "lowered", "compile", "computed"];

#[test]
fn a_comment_edit_recompiles_nothing() {
    let edits = [
        ("const", "// A new first line.\n\nconst"),
        ("A leaf.", "A longer description."),
        ("leaf(x) +", "leaf( x ) /* and */\n +"),
        ("let unused", "/* moves a warning */ let unused"),
    ];
    for (from, to) in edits {
        let ran = queries_after(from, to);
        assert!(
            only(&ran, COMPILING).is_empty() && only(&ran, &["parse"]).len() <= 1,
            "{ran:?}"
        );
        assert_eq!(only(&ran, &["outline"]).len(), 1, "the edit was not seen");
    }
}

#[test]
fn a_body_edit_recompiles_only_that_function_and_its_callers() {
    let ran = queries_after("x * GAIN", "x * GAIN + 1");
    let expected = [
        "lowered(leaf)",
        "check(leaf)",
        "compile(leaf)",
        "compile(caller)",
        "compile(main)",
    ];
    assert_eq!(only(&ran, COMPILING), expected);
}

#[test]
fn a_constant_edit_recompiles_only_its_users() {
    let ran = queries_after("BIAS = 1", "BIAS = 3");
    assert_eq!(
        only(&ran, &["lowered", "compile"]),
        ["lowered(other)", "compile(other)"]
    );
}

#[test]
fn a_struct_edit_recompiles_only_its_users() {
    let ran = queries_after("b: f32 = 4", "b: f32 = 5");
    assert_eq!(
        only(&ran, &["lowered", "compile"]),
        ["lowered(paired)", "compile(paired)"]
    );
    let ran = queries_after("c: f32", "c: bool, d: f32x2");
    assert!(
        only(&ran, &["lowered", "compile"]).is_empty() && only(&ran, &["check"]).len() == 1,
        "{ran:?}"
    );
}

#[test]
fn a_new_function_recompiles_only_itself() {
    let ran = queries_after("fn other", "fn added() -> f32 { return 1; }\nfn other");
    assert_eq!(
        only(&ran, &["lowered", "compile"]),
        ["compile(added)", "lowered(added)"]
    );
}

#[test]
fn an_edit_cancels_a_long_loop() {
    let (started, has_started) = mpsc::channel();
    let mut db = Database::with_events(move |event| {
        if matches!(event.kind, salsa::EventKind::WillExecute { database_key } if format!("{database_key:?}").starts_with("lowered"))
        {
            started.send(()).unwrap();
        }
    });
    let text =
        "fn main(x: f32) -> f32 { var y = 0; for i in 0..3e6 { y = y * 0.5 + i; } return x + y; }";
    let (file, snapshot) = (db.set_text("main.sl", text), db.clone());
    let reader = std::thread::spawn(move || {
        salsa::Cancelled::catch(std::panic::AssertUnwindSafe(|| {
            file.diagnostics(&snapshot, Options::default())
        }))
    });
    has_started
        .recv_timeout(std::time::Duration::from_secs(60))
        .unwrap();
    db.set_text("main.sl", "");
    assert!(reader.join().unwrap().is_err());
}
