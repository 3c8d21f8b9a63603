//! Generates `fmag.h` and `fmag.odin` from the library's source. `UPDATE_EXPECT=1` rewrites them.

mod c;
mod odin;
mod read;

use expect_test::expect_file;

pub use read::declarations;

/// The modules with declarations, in an order in which C meets each type before its use.
const MODULES: [&str; 13] = [
    "status",
    "buffer",
    "program",
    "leaves",
    "run",
    "binding",
    "diagnostics",
    "compile",
    "module",
    "builder",
    "operations",
    "blocks",
    "export",
];

const NOTICE: &str = "Generated from bindings/c/src by `UPDATE_EXPECT=1 cargo test -p fmag-c`.";

pub struct Declarations {
    rules: Vec<String>,
    /// Each module's title, and its items.
    sections: Vec<(String, Vec<Item>)>,
}

impl Declarations {
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let items = self.sections.iter().flat_map(|(_, items)| items);
        let functions = items.filter(|item| matches!(item.kind, Kind::Function { .. }));
        functions.map(|item| item.name.as_str())
    }
}

struct Item {
    name: String,
    docs: Vec<String>,
    kind: Kind,
}

enum Kind {
    Opaque,
    Struct(Vec<Member<Type>>),
    /// A `u32` with named values.
    Enum(Vec<Member<u32>>),
    Function {
        parameters: Vec<Member<Type>>,
        result: Type,
    },
}

struct Member<T> {
    name: String,
    docs: Vec<String>,
    value: T,
}

enum Type {
    Named(String),
    Pointer { to: Box<Type>, is_const: bool },
}

/// `FmagMathMode` gives `Math` and `Mode`.
fn words(type_name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for letter in type_name.trim_start_matches("Fmag").chars() {
        match words.last_mut() {
            Some(word) if !letter.is_uppercase() => word.push(letter),
            _ => words.push(letter.into()),
        }
    }
    words
}

fn comment(indent: &str, docs: &[String]) -> String {
    let line = |line| format!("{indent}// {line}").trim_end().to_owned() + "\n";
    docs.iter().map(line).collect()
}

#[test]
fn the_header_is_current() {
    expect_file!["../../../include/fmag.h"].assert_eq(&c::header(&declarations()));
}

/// Each function, struct, typedef and named number of a header, with its comments left out.
fn promises(header: &str) -> Vec<String> {
    let lines = header.lines().map(str::trim);
    let mut promises = vec![String::new()];
    let mut is_in_struct = false;
    for line in lines.filter(|line| !line.starts_with("//")) {
        let promise = promises.last_mut().unwrap();
        *promise += line;
        is_in_struct |= promise.starts_with("typedef struct") && line.ends_with('{');
        is_in_struct &= !line.starts_with('}');
        let is_open = is_in_struct || promise.contains('(') && !line.ends_with(';');
        if !is_open {
            promises.push(String::new());
        }
    }
    promises
}

/// `UPDATE_EXPECT` does not rewrite the fixture, so a change that breaks callers cannot slip by.
#[test]
fn released_declarations_stay_as_they_are() {
    let current = promises(&c::header(&declarations()));
    for released in promises(include_str!("../../fixtures/v1/declarations.h")) {
        assert!(current.contains(&released), "changed or gone: {released}");
    }
}

#[test]
fn the_odin_bindings_are_current() {
    expect_file!["../../../../odin/fmag/fmag.odin"].assert_eq(&odin::bindings(&declarations()));
}
