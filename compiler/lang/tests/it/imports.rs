//! Imports from memory and from the disk.

use std::fs;

use fmag_lang::{Compiler, Database, Db, Options};

use crate::{codes, run_with};

const MAIN: &str = r#"import "./lib/a.sl"; fn main(x: f32) -> f32 { return a(x); }"#;

#[test]
fn paths_start_at_the_importer_and_files_keep_their_own_names() {
    let compiler = Compiler::new()
        .forbid_files()
        .import("lib/a.sl", r#"import "../a.sl"; fn a(x: f32) -> f32 { return own(b(x)); } fn own(x: f32) -> f32 { return x + K; }"#)
        .import("./a.sl", "const K = 1; fn b(x: f32) -> f32 { return own(x); } fn own(x: f32) -> f32 { return x * 10; }");
    assert_eq!(run_with(compiler, MAIN, &[2.0]), [21.0]);
}

#[test]
fn files_are_read_once_listed_and_can_be_forbidden() {
    let folder = tempfile::tempdir().unwrap();
    let [main, a, b] = ["main.sl", "lib/a.sl", "b.sl"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(
        &a,
        r#"import "../b.sl"; fn a(x: f32) -> f32 { return x * K; }"#,
    )
    .unwrap();
    let utf16 = "\u{feff}const K = 3;"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    fs::write(&b, utf16.collect::<Vec<_>>()).unwrap();
    let text =
        r#"import "lib/a.sl"; import "./lib/../b.sl"; fn main(x: f32) -> f32 { return a(x) + K; }"#;

    let compilation = Compiler::new().compile(&main, text);
    assert_eq!(
        (compilation.diagnostics, compilation.files),
        (vec![], vec![b, a])
    );
    assert_eq!(
        fmag_vm::evaluate(&compilation.program.unwrap(), &[2.0]).unwrap(),
        [9.0]
    );

    let forbidden = Compiler::new().forbid_files().compile(&main, text);
    assert_eq!(codes(&forbidden.diagnostics), ["E0106", "E0106"]);
    assert!(forbidden.diagnostics[0].message.contains("forbidden") && forbidden.files.is_empty());
}

#[test]
fn an_import_follows_the_disk_and_unsaved_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lib/a.sl");
    let mut db = Database::new();
    let main = db.set_text(folder.path().join("main.sl"), MAIN);
    let found = |db: &Database| codes(&main.diagnostics(db, Options::default()));
    assert_eq!(found(&db), ["E0106"]);

    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(&path, "fn a(x: f32) -> f32 { return x; }").unwrap();
    assert!(db.reload(&path) && found(&db).is_empty());

    assert_eq!(db.set_text(&path, ""), db.file(&path));
    assert!(!db.reload(&path));
    assert_eq!(found(&db), ["E0102"]);
    db.close(&path);
    assert!(found(&db).is_empty());
}

#[test]
fn a_cycle_further_in_is_one_error() {
    let compiler = Compiler::new()
        .forbid_files()
        .import(
            "lib/a.sl",
            r#"import "b.sl"; const A = B; fn a(x: f32) -> f32 { return x * A; }"#,
        )
        .import("lib/b.sl", r#"import "a.sl"; const B = A;"#);
    assert_eq!(
        codes(&compiler.compile("main.sl", MAIN).diagnostics),
        ["E0110"]
    );
}

#[test]
fn private_library_names_stay_private() {
    let db = Database::new();
    let items = fmag_lang::library::files(&db)
        .into_iter()
        .flat_map(|file| file.items(&db));
    let private = items
        .map(|item| item.name(&db))
        .find(|name| name.starts_with('_'))
        .unwrap();
    let text = format!("fn main(x: f32) -> f32 {{ return {private}(x) + {private}; }}");
    assert!(crate::check(&text)[0].message.starts_with("cannot find"));
}

#[cfg(unix)]
#[test]
fn devices_and_pipes_are_refused_unopened() {
    let folder = tempfile::tempdir().unwrap();
    let made = std::process::Command::new("mkfifo")
        .arg(folder.path().join("pipe.sl"))
        .status();
    assert!(made.unwrap().success());
    let errors = Compiler::new().check(
        folder.path().join("main.sl"),
        r#"import "./pipe.sl"; import "/dev/zero";"#,
    );
    assert_eq!(codes(&errors), ["E0106", "E0106"]);
    assert!(
        errors
            .iter()
            .all(|error| error.message.contains("a device or a pipe"))
    );
}

#[cfg(unix)]
#[test]
fn the_imports_of_a_linked_file_start_where_it_really_lies() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("lib")).unwrap();
    fs::write(
        at("lib/a.sl"),
        r#"import "./k.sl"; fn a(x: f32) -> f32 { return x * K; }"#,
    )
    .unwrap();
    fs::write(at("lib/k.sl"), "const K = 3;").unwrap();
    fs::write(at("k.sl"), "const K = 5;").unwrap();
    std::os::unix::fs::symlink("lib/a.sl", at("link.sl")).unwrap();
    let linked = Compiler::new().compile_file(at("link.sl"));
    let imported = Compiler::new().compile(at("main.sl"), MAIN.replace("lib/a", "link"));
    for compilation in [linked, imported] {
        assert_eq!(
            fmag_vm::evaluate(&compilation.program.unwrap(), &[2.0]).unwrap(),
            [6.0]
        );
    }
}

#[test]
fn a_misspelt_path_gets_the_closest_that_exists() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(folder.path().join("lib/shapes.sl"), "").unwrap();
    let mut db = Database::new();
    let main = folder.path().join("main.sl");
    let file = db.set_text(&main, "");
    salsa::Setter::to(
        file.set_search_paths(&mut db),
        vec![folder.path().join("lib")],
    );
    for (written, meant) in [
        ("./lib/shaeps.sl", Some("./lib/shapes.sl")),
        ("lbi/shape", Some("lib/shapes.sl")),
        ("shaeps.sl", Some("shapes.sl")),
        ("./shaeps.sl", None),
        ("./lib/colors.sl", None),
    ] {
        db.set_text(&main, format!("import \"{written}\";"));
        let errors = file.diagnostics(&db, Options::default());
        let mut edits = errors[0].hints.iter().flat_map(|it| &it.edits);
        assert_eq!(
            edits.next().map(|it| it.replacement.trim_matches('"')),
            meant
        );
    }
}
