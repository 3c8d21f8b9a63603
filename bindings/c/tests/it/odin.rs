//! No Odin compiler runs here. These tests parse the bindings and the example with tree-sitter's
//! Odin grammar, and hold them against each other and the library's exported symbols.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use tree_sitter::{Node, Parser, Tree};

use crate::generate::declarations;
use crate::tools::{has, in_crate, library_folder, text};

struct Source {
    text: String,
    tree: Tree,
}

impl Source {
    fn parse(text: String) -> Self {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_odin::LANGUAGE.into())
            .unwrap();
        let tree = parser.parse(&text, None).unwrap();
        Self { text, tree }
    }

    fn read(path: &str) -> Self {
        let source = Self::parse(std::fs::read_to_string(in_crate(path)).unwrap());
        let is_fault = |node: &Node| node.is_error() || node.is_missing();
        assert_eq!(source.nodes().into_iter().find(is_fault), None, "{path}");
        source
    }

    fn nodes(&self) -> Vec<Node<'_>> {
        descendants(self.tree.root_node())
    }

    fn text_of(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    /// The name of each declaration of these kinds, with the number of its parameters.
    fn declared(&self, kinds: &[&str]) -> BTreeMap<&str, usize> {
        let count = |node, kind| {
            descendants(node)
                .iter()
                .filter(|it| it.kind() == kind)
                .count()
        };
        let declarations = self
            .nodes()
            .into_iter()
            .filter(|node| kinds.contains(&node.kind()));
        declarations
            .map(|node| {
                (
                    self.text_of(node.named_child(0).unwrap()),
                    count(node, "parameter"),
                )
            })
            .collect()
    }
}

fn descendants(root: Node) -> Vec<Node> {
    let (mut nodes, mut next) = (vec![root], 0);
    while let Some(&node) = nodes.get(next) {
        nodes.extend(node.children(&mut node.walk()));
        next += 1;
    }
    nodes
}

const BINDINGS: &str = "../odin/fmag/fmag.odin";

#[test]
fn the_grammar_rejects_what_is_not_odin() {
    let source = Source::parse("package fmag\nrun :: proc(program: *Program) Status;".to_owned());
    assert!(source.tree.root_node().has_error());
}

#[test]
fn the_library_exports_exactly_what_the_bindings_declare() {
    let bindings = Source::read(BINDINGS);
    let procedures = bindings.declared(&["procedure_declaration"]);
    let declared: BTreeSet<String> = procedures
        .keys()
        .map(|name| format!("fmag_{name}"))
        .collect();
    assert_eq!(
        declared,
        declarations().function_names().map(str::to_owned).collect()
    );
    if has("nm") {
        let library = library_folder().join("libfmag.so");
        let listing = text(
            Command::new("nm")
                .args(["-D", "--defined-only"])
                .arg(library),
        );
        let symbols = listing
            .lines()
            .filter_map(|line| line.split(' ').next_back());
        assert_eq!(declared, symbols.map(str::to_owned).collect());
    }
}

#[test]
fn the_example_uses_what_the_bindings_declare() {
    let (bindings, example) = (
        Source::read(BINDINGS),
        Source::read("../odin/example/main.odin"),
    );
    let known = bindings.declared(&[
        "procedure_declaration",
        "struct_declaration",
        "enum_declaration",
    ]);
    let mut calls = 0;
    for node in example.nodes() {
        let after_dot = node.next_sibling().filter(|dot| dot.kind() == ".");
        let Some(member) = after_dot.filter(|_| example.text_of(node) == "fmag") else {
            continue;
        };
        let member = member.next_sibling().unwrap();
        let name = example.text_of(member).split(['(', '{']).next().unwrap();
        assert!(known.contains_key(name), "fmag.{name} is not declared");
        if member.kind() == "call_expression" {
            let arguments = member
                .children_by_field_name("argument", &mut member.walk())
                .count();
            assert_eq!(arguments, known[name], "the arguments of fmag.{name}");
            calls += 1;
        }
    }
    assert_eq!(
        calls,
        example.text.matches("(fmag.").count() + example.text.matches("defer fmag.").count()
    );
}
