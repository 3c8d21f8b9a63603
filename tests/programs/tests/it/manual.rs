//! The examples and links of the README and of `docs/`.
//!
//! A block tagged `sl` compiles, one tagged `sl,error` does not, and one tagged `fasm` assembles.
//! One tagged `ir,PASS` or `ir,PASS,MAX_REGISTERS` shows the `sl` block above it after that pass;
//! `UPDATE_EXPECT=1` writes those anew.

use std::fs;
use std::path::{Path, PathBuf};

use fmag_ir::Pass;
use fmag_lang::{Compiler, Database, Options, Severity};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let read = |path| (fs::read_to_string(&path).unwrap(), path);
    pages
        .chain([root.join("README.md")])
        .map(read)
        .map(|(text, path)| (path, text))
        .collect()
}

/// The tag and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap_or((block, "")))
}

#[test]
fn every_example_compiles_as_its_tag_says() {
    let (mut faults, mut examples) = (Vec::new(), 0);
    for (path, page) in pages() {
        for (tag, text) in blocks(&page) {
            let errors = || {
                let mut diagnostics = Compiler::new().forbid_files().check("example.sl", text);
                diagnostics.retain(|diagnostic| diagnostic.severity() == Severity::Error);
                diagnostics
                    .iter()
                    .map(|error| error.human(false))
                    .collect::<String>()
            };
            let fault = match tag {
                "sl" => errors(),
                "sl,error" if errors().is_empty() => format!("this compiles:\n{text}"),
                "fasm" => fmag_bytecode::assemble(text)
                    .err()
                    .map_or(String::new(), |e| format!("{e:?}")),
                _ => continue,
            };
            examples += 1;
            faults.extend((!fault.is_empty()).then(|| format!("{}: {fault}", path.display())));
        }
    }
    assert!(examples > 20 && faults.is_empty(), "{}", faults.join("\n"));
}

fn listing(source: &str, pass: &str, max_registers: Option<&str>) -> String {
    let mut db = Database::without_files();
    let file = db.set_text("example.sl", source);
    let options = Options::default().with_max_registers(max_registers.map(|n| n.parse().unwrap()));
    let item = file.build(&db, None, options).0.unwrap().item();
    let (module, symbol) = item.module(&db).ok().unwrap();
    fmag_ir::dump(&module, symbol, &options, pass.parse().unwrap()).unwrap()
}

#[test]
fn every_pass_has_a_true_listing() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/optimizations.md");
    let page = fs::read_to_string(&path).unwrap();
    let (mut parts, mut source, mut shown) = (Vec::new(), "", Vec::new());
    for part in page.split("```") {
        let (tag, text) = part.split_once('\n').unwrap_or_default();
        source = if tag == "sl" { text } else { source };
        parts.push(match tag.split(',').collect::<Vec<_>>()[..] {
            ["ir", pass, ref rest @ ..] => {
                shown.push(pass.parse::<Pass>().unwrap());
                format!("{tag}\n{}", listing(source, pass, rest.first().copied()))
            }
            _ => part.to_owned(),
        });
    }
    assert_eq!(shown, Pass::ALL);
    expect_test::expect_file![path].assert_eq(&parts.join("```"));
}

#[test]
fn every_relative_link_leads_to_a_file() {
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose: String = page.split("\n```").step_by(2).collect();
        for (target, _) in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split_once(')'))
        {
            let file = target.split('#').next().unwrap();
            if !target.contains("://") && !path.parent().unwrap().join(file).exists() {
                broken.push(format!("{}: {target}", path.display()));
            }
        }
    }
    assert_eq!(broken, Vec::<String>::new());
}
