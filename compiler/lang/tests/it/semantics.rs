//! What tools can ask about source, through the interface that was released.
#![allow(deprecated, reason = "it must keep working")]

use fmag_lang::syntax::{ExpressionId, LocalId};
use fmag_lang::{Database, Node, Options, Target};

use crate::TOUR;

#[test]
fn items_have_docs_declarations_and_values() {
    let mut db = Database::new();
    let file = db.set_text("main.sl", TOUR);
    let &[_, gain, main, _] = file.items(&db) else {
        panic!()
    };
    assert_eq!(main.docs(&db), "Doc comments show on hover.");
    assert_eq!(
        main.declaration(&db),
        "fn main(uv: f32x2, time: f32) -> f32x3"
    );
    assert_eq!(main.budget(&db).registers, Some(16));
    assert_eq!(gain.declaration(&db), "const GAIN: f32");
    assert_eq!(gain.constant_value(&db), Some(&[0.5][..]));
    assert_eq!(file.item_at(&db, TOUR.find("break").unwrap()), Some(main));
    assert_eq!(file.entry(&db, Some("main(f32x2,f32)")).unwrap(), main);
}

#[test]
fn half_typed_code_keeps_its_scopes_and_types() {
    for ending in ["q.", "max(q.", "let r = f32x3(1, q.", "let r = q; "] {
        let text = format!(
            "fn f(p: f32x3) -> f32 {{ {{ let gone = 1; }} let q = p.xy; for i in 0..2 {{ {ending}"
        );
        let mut db = Database::new();
        let item = db.set_text("main.sl", &text).items(&db)[0];
        let (tree, semantics) = (item.tree(&db), item.semantics(&db));
        let locals = semantics.locals_at(item.tokens_before(&db, text.len()));
        let names: Vec<_> = locals.map(|local| tree[local].name.text.as_str()).collect();
        assert_eq!(names[..3], ["p", "q", "i"], "{ending}");
        assert_eq!(names.contains(&"r"), ending.ends_with("; "), "{ending}");
        let mut ids = (0..tree.expressions.len() as u32).map(ExpressionId);
        let q = ids
            .find(|&id| semantics.target(id) == Some(Target::Local(LocalId(2))))
            .unwrap();
        assert_eq!(semantics.type_of(q).to_string(), "f32x2");
    }
}

#[test]
fn instructions_lead_back_through_calls_and_locals_have_ranges() {
    let mut db = Database::new();
    let text = "fn main(@range(1, 2) x: f32) -> f32 { let y = twice(x); return y; }
        fn twice(x: f32) -> f32 { return x * 2; }";
    let main = db.set_text("main.sl", text).items(&db)[0];
    let origin = main
        .compile(&db, Options::default())
        .unwrap()
        .origin(0)
        .into_iter();
    let texts: Vec<_> = origin
        .map(|(item, node)| {
            item.locate(&db, node.tokens(item.tree(&db)))
                .text()
                .to_owned()
        })
        .collect();
    assert_eq!(texts, ["twice(x)", "x * 2"]);
    let range = main
        .ranges_at(&db, Node::Local(LocalId(1)), Options::default())
        .unwrap()[0];
    assert_eq!((range.low, range.high), (2.0, 4.0));
}

#[test]
fn newer_constructs_appear_as_unknown_ones() {
    use fmag_lang::Type;
    use fmag_lang::syntax::{ExpressionKind, ItemKind, StatementKind};

    let mut db = Database::new();
    let file = db.set_text("main.sl", crate::EFFECT);
    let &[_, particle, stops, main, _] = file.items(&db) else {
        panic!()
    };
    assert_eq!(particle.kind(&db), ItemKind::Invalid);
    assert_eq!(stops.constant_type(&db), &Type::Unknown);
    assert_eq!(
        main.header(&db).unwrap().to_string(),
        "(p: ?, turn: ?, dt: f32) -> (?, f32x3)"
    );
    let (tree, text) = (main.tree(&db), |tokens| {
        &crate::EFFECT[main.span_of(&db, tokens).range()]
    });
    let missing = tree
        .expressions
        .iter()
        .filter(|it| it.kind == ExpressionKind::Missing);
    let starts: Vec<_> = missing.map(|it| &text(it.tokens)[..5]).collect();
    assert_eq!(starts, ["[0.5;", "noise", "bounc", "Parti"]);
    let mut empty = tree
        .statements
        .iter()
        .filter(|it| it.kind == StatementKind::Empty);
    assert!(text(empty.next().unwrap().tokens).starts_with("for weight in"));
}
