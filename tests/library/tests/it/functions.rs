//! The library's public functions, as the compiler sees them.

use fmag_bytecode::Program;
use fmag_lang::{Database, Db, File, Options};
use fmag_library_tests::{Mode, Workbench};
use fmag_stdlib::{MODULES, PRELUDE};

/// The instructions and registers of a program.
pub type Cost = (usize, usize);

pub struct Function {
    pub file: &'static str,
    pub name: String,
    /// `name(x: f32) -> f32`
    pub signature: String,
    pub docs: String,
    /// In strict and in fast math, with every parameter as an input.
    pub programs: [Program; 2],
    /// Likewise, but with the defaults.
    pub costs: [Cost; 2],
}

pub fn cost(program: &Program) -> Cost {
    (program.code().len(), program.registers())
}

fn files(db: &Database) -> impl Iterator<Item = (&'static str, File)> {
    let modules = PRELUDE.iter().chain(MODULES);
    modules.map(|it| (it.name, db.library_file(it.name).unwrap()))
}

/// A program that calls a function without its optional arguments, if it has any.
fn call_with_defaults(file: &str, signature: &str) -> Option<String> {
    let (required, _) = signature.split_once(" = ")?.0.rsplit_once(", ")?;
    let (name, parameters) = required.split_once('(')?;
    let names = parameters
        .split(", ")
        .filter_map(|it| Some(it.split_once(':')?.0));
    let (arguments, result) = (
        Vec::from_iter(names).join(", "),
        signature.rsplit_once("->")?.1,
    );
    Some(format!(
        "import \"{file}\"; fn main({parameters}) ->{result} {{ return {name}({arguments}); }}"
    ))
}

/// In the order of the sources. Of a curve's many overloads, those for 16 stops stand for all.
pub fn public() -> &'static [Function] {
    static FUNCTIONS: std::sync::OnceLock<Vec<Function>> = std::sync::OnceLock::new();
    FUNCTIONS.get_or_init(|| {
        let db = &Database::without_files();
        let items =
            files(db).flat_map(|(name, file)| file.items(db).iter().map(move |it| (name, it)));
        let public = items.filter(|(_, it)| it.is_function(db) && !it.name(db).starts_with('_'));
        let mut bench = Workbench::default();
        let describe = |(file, item): (_, &fmag_lang::Item)| {
            let signature = item.declaration(db).replacen("fn ", "", 1);
            if signature.contains(';') && !signature.contains("; 16]") {
                return None;
            }
            let programs =
                Mode::ALL.map(|mode| item.compile(db, mode.options()).unwrap().program().clone());
            let costs = match call_with_defaults(file, &signature) {
                Some(source) => Mode::ALL.map(|mode| cost(&bench.compile(&source, mode))),
                None => programs.each_ref().map(cost),
            };
            let (name, docs) = (item.name(db).to_owned(), item.docs(db));
            Some(Function {
                file,
                name,
                signature,
                docs,
                programs,
                costs,
            })
        };
        public.filter_map(describe).collect()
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
