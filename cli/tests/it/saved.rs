//! Sources and assembly as people save them, and `fmt` on such files.

use crate::SCALE;
use crate::sandbox::Sandbox;

const SOURCE: &str = "fn main(x: f32) -> f32 {\n    // Größe\n    return x * 2 - 1;\n}\n";

/// The same text in each encoding, with each kind of line ending.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    vec![
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.chars().map(|latin1| latin1 as u8).collect(),
    ]
}

#[test]
fn every_way_to_save_gives_the_same_bytes() {
    let sandbox = Sandbox::with(&[]);
    for (name, clean) in [("a.sl", SOURCE), ("a.fasm", &format!("; Größe\n{SCALE}"))] {
        let expected = sandbox.feed("build -", clean).bytes();
        let mut saved = encodings(clean.replace(' ', "\t").trim_end());
        saved.push(clean.replace('\n', "\r").into());
        for bytes in saved {
            sandbox.write(name, &bytes);
            assert_eq!(sandbox.run(&format!("build {name} -o -")).bytes(), expected);
            assert_eq!(sandbox.feed("build -", bytes).bytes(), expected);
        }
    }
}

#[test]
fn imports_are_decoded_too() {
    let sandbox = Sandbox::with(&[(
        "a.sl",
        "import \"./b.sl\"; fn f() -> f32 { return main(3); }",
    )]);
    for bytes in encodings(SOURCE) {
        sandbox.write("b.sl", bytes);
        assert_eq!(sandbox.run("run a.sl --entry f").ok(), "5\n");
    }
}

#[test]
fn pasted_characters_are_named() {
    let sandbox = Sandbox::with(&[]);
    for (pasted, name) in [
        ("\u{2212}", "minus sign (U+2212)"),
        ("\u{201C}", "smart quote (U+201C)"),
        ("\u{A0}-", "no-break space (U+00A0)"),
        ("\u{200B}-", "zero-width space (U+200B)"),
        ("\u{FEFF}-", "(U+FEFF)"),
    ] {
        let source = SOURCE.replace("- 1", &format!("{pasted} 1"));
        sandbox
            .feed("check -", source)
            .fails(1, &[name, "<stdin>:3:"]);
        sandbox
            .feed("check -", SCALE.replace('-', pasted))
            .fails(1, &[name, "<stdin>:4:"]);
    }
}

#[test]
fn fmt_keeps_the_encoding() {
    let sandbox = Sandbox::with(&[]);
    let untidy = SOURCE.replace("    ", "").replace(" * ", "*");
    for (before, after) in encodings(&untidy).into_iter().zip(encodings(SOURCE)) {
        sandbox.write("a.sl", &before);
        let checked = sandbox.run("fmt --check a.sl");
        assert_eq!(
            (checked.code, &checked.stdout[..]),
            (Some(1), &b"a.sl\n"[..])
        );
        assert_eq!(sandbox.read("a.sl"), before);
        assert_eq!(sandbox.feed("fmt -", before).bytes(), after);
        sandbox.run("fmt a.sl").ok();
        assert_eq!(sandbox.read("a.sl"), after);
        assert_eq!(sandbox.run("fmt --check a.sl").ok(), "");
    }
}

#[test]
fn fmt_keeps_each_kind_of_line_ending() {
    let tidy = format!("/* a\n   b */\n\n{SOURCE}");
    for ending in ["\n", "\r\n", "\r"] {
        let tidy = tidy.replace('\n', ending);
        assert_eq!(
            Sandbox::with(&[])
                .feed("fmt -", tidy.replace(" * ", "*"))
                .ok(),
            tidy
        );
    }
}

#[test]
fn fmt_leaves_broken_code_alone_and_goes_on() {
    let broken = "fn  main( {";
    let sandbox = Sandbox::with(&[("a.sl", broken), ("b.fasm", SCALE), ("c.sl", "const A=1;")]);
    sandbox
        .run("fmt a.sl b.fasm c.sl")
        .fails(1, &["a.sl:1:", "b.fasm: only source"]);
    assert_eq!(
        ["a.sl", "b.fasm", "c.sl"].map(|name| sandbox.text(name)),
        [broken, SCALE, "const A = 1;\n"]
    );
    assert_eq!(sandbox.feed("fmt -", broken).stdout, broken.as_bytes());
}
