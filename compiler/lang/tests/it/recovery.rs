//! Broken text gives few errors, near the fault, and never a panic.

use fmag_lang::internal::syntax::{Token, TokenKind, is_well_formed, tokenize};
use fmag_lang::{Database, Options};

use crate::ui::cases;
use crate::{EFFECT, TOUR, check, render};

/// Each token, with the text that it is in.
fn tokens() -> impl Iterator<Item = (&'static str, Token)> {
    let all = [TOUR, EFFECT]
        .into_iter()
        .flat_map(|text| tokenize(text).map(move |it| (text, it)));
    all.filter(|(_, token)| !token.kind.is_trivia())
}

#[test]
fn a_missing_keyword_or_sign_is_one_error() {
    let mut cascades = String::new();
    // Without a name the program means something else, which may well be wrong in many places.
    for (tour, token) in tokens().filter(|it| it.1.kind != TokenKind::Name) {
        let (before, after) = (
            &tour[..token.span.start],
            tour[token.span.end..].trim_start_matches(' '),
        );
        let gap = if before.ends_with('\n') { "" } else { " " };
        let text = [before, gap, after].concat();
        if is_well_formed(&text) {
            continue;
        }
        let mut errors = check(&text);
        errors.retain(|it| it.is_error());
        if errors.len() > 1 {
            cascades += &render(&errors);
        }
    }
    assert!(cascades.is_empty(), "{cascades}");
}

#[test]
fn a_half_typed_item_costs_its_neighbours_nothing() {
    let mut db = Database::without_files();
    for (tour, first, next) in [
        (TOUR, "fn main", "fn bounce"),
        (EFFECT, "fn main", "fn bounce"),
        (EFFECT, "struct", "const STOPS"),
        (EFFECT, "const STOPS", "fn main"),
        (EFFECT, "import", "struct"),
    ] {
        let (start, end) = (tour.find(first).unwrap(), tour.find(next).unwrap() - 2);
        for cut in start + 1..end {
            let text = [&tour[..cut], &tour[end..]].concat();
            let file = db.set_text("main.sl", &text);
            let neighbour = file.item_at(&db, cut + 2).unwrap();
            assert!(neighbour.text(&db).starts_with(next), "{text}");
            assert!(is_well_formed(neighbour.text(&db)), "{text}");
            assert!(file.quick_diagnostics(&db).len() <= 4, "{text}");
            let bounce = *file.items(&db).last().unwrap();
            assert!(bounce.compile(&db, Options::default()).is_ok(), "{text}");
        }
    }
}

/// Also shows that a database which has seen many edits agrees with a fresh one.
#[test]
fn random_edits_give_a_program_or_an_error() {
    let mut texts: Vec<_> = cases()
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    texts.retain(|text| !text.contains("import \"."));
    texts.extend(vec![[TOUR.into(), EFFECT.into()]; texts.len() / 4].concat());
    let split = |text| {
        tokenize(text)
            .map(move |token| &text[token.span.range()])
            .collect::<Vec<_>>()
    };
    let words: Vec<_> = texts.iter().flat_map(|text| split(text)).collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut db = Database::without_files();
    for round in 0..1000 {
        let mut parts = split(&texts[random.usize(..texts.len())]);
        for _ in 0..random.usize(1..8) {
            let at = random.usize(..=parts.len());
            let end = parts.len().min(at + random.usize(..4));
            parts.splice(
                at..end,
                (0..random.usize(..3))
                    .map(|_| words[random.usize(..words.len())])
                    .collect::<Vec<_>>(),
            );
        }
        let text = parts.concat();
        let file = db.set_text("main.sl", &text);
        let (built, diagnostics) = file.build(&db, None, Options::default());
        assert_eq!(
            built.is_none(),
            diagnostics.iter().any(|it| it.is_error()),
            "{text}"
        );
        assert!(is_well_formed(&text) || built.is_none(), "{text}");
        let rendered = render(&diagnostics);
        assert!(!rendered.contains("E0304"), "{text}\n{rendered}");
        diagnostics
            .iter()
            .for_each(|it| assert!(it.json().starts_with('{')));
        if round % 25 == 0 {
            assert_eq!(file.diagnostics(&db, Options::default()), check(&text));
        }
    }
}

#[test]
fn indentation_alone_does_not_end_a_function() {
    for (text, expected) in [
        (
            "fn main(x: f32) -> f32 {\nconst K = 2;\nconst L = 3;\n    return x * K * L;\n}",
            &["E0006", "E0006"][..],
        ),
        (
            "fn main(\n@ /* why */ range(0, 1) x: f32) -> f32 { return x; }",
            &[],
        ),
        (
            "fn f() -> f32 {\n    return K;\nconst K = 2;\nfn main() -> f32 { return K; }",
            &["E0005"],
        ),
    ] {
        assert_eq!(crate::codes(&check(text)), expected, "{text}");
    }
}
