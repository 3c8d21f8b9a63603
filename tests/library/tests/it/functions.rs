//! The library's public functions, as the compiler sees them.

use fmag_lang::{Database, Db, File, Options};
use fmag_library_tests::Mode;
use fmag_stdlib::{MODULES, PRELUDE};

/// The instructions and registers of a program.
pub type Cost = (usize, usize);

pub struct Function {
    pub file: &'static str,
    pub name: String,
    /// `name(x: f32) -> f32`
    pub signature: String,
    pub docs: String,
    /// In strict and in fast math.
    pub costs: [Cost; 2],
}

pub fn cost(program: &fmag_bytecode::Program) -> Cost {
    (program.code().len(), program.registers())
}

fn files(db: &Database) -> impl Iterator<Item = (&'static str, File)> {
    let modules = PRELUDE.iter().chain(MODULES);
    modules.map(|it| (it.name, db.library_file(it.name).unwrap()))
}

/// In the order of the sources.
pub fn public() -> &'static [Function] {
    static FUNCTIONS: std::sync::OnceLock<Vec<Function>> = std::sync::OnceLock::new();
    FUNCTIONS.get_or_init(|| {
        let db = &Database::without_files();
        let items =
            files(db).flat_map(|(name, file)| file.items(db).iter().map(move |it| (name, it)));
        let public = items.filter(|(_, it)| it.is_function(db) && !it.name(db).starts_with('_'));
        let describe = |(file, item): (_, &fmag_lang::Item)| Function {
            file,
            name: item.name(db).to_owned(),
            signature: item.declaration(db).replacen("fn ", "", 1),
            docs: item.docs(db),
            costs: Mode::ALL.map(|mode| cost(item.compile(db, mode.options()).unwrap().program())),
        };
        public.map(describe).collect()
    })
}

#[test]
fn sources_have_no_warnings() {
    let db = Database::without_files();
    let diagnostics = files(&db).flat_map(|(_, file)| file.diagnostics(&db, Options::default()));
    let report: String = diagnostics.map(|it| it.human(false)).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn every_function_is_documented() {
    for function in public() {
        assert!(
            !function.docs.is_empty(),
            "{} has no docs",
            function.signature
        );
    }
}

#[test]
fn docs_state_the_bounds_that_are_tested() {
    for routine in fmag_library_tests::ROUTINES {
        let function = public()
            .iter()
            .find(|it| it.name == routine.name())
            .unwrap();
        let docs = function.docs.replace('\n', " ");
        for figure in Mode::ALL
            .into_iter()
            .flat_map(|mode| routine.bound(mode).figures())
        {
            assert!(
                docs.contains(&format!(" {figure}")),
                "the docs of {} lack {figure}",
                function.name
            );
        }
    }
}
