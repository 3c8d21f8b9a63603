use std::fmt::Write;

use expect_test::{Expect, expect};
use fmag_bytecode::assemble;

/// Compares each error, shown with the text that it points at.
fn check_errors(text: &str, expected: Expect) {
    let mut shown = String::new();
    for error in assemble(text).unwrap_err() {
        write!(shown, "{:?}: {error}", &text[error.span.clone()]).unwrap();
        match error.hint {
            Some(hint) => writeln!(shown, " ({hint})").unwrap(),
            None => shown.push('\n'),
        }
    }
    expected.assert_eq(&shown);
}

#[test]
fn layout_does_not_matter() {
    let clean = assemble(".def f, 1, 1\n%r0 = fmag %r0, 0.5, -0.0, 1.0\n").unwrap();
    for text in [
        "\u{FEFF}; é “x”\r\n\r\n\t.def\tf,1,1;\r\n%r0=fmag %r0,.5,-0,+1",
        ".def \"f\", 1, 1\r%r0 = fmag %r0 , 5e-1 , -0. , 1 ; done\r",
    ] {
        assert_eq!(assemble(text).unwrap(), clean);
    }
}

#[test]
fn every_faulty_line_is_reported() {
    let text = "\
.def f, 1, 1
%r0 = fma %r0, 1, 1, 1
%r0 = fmag 2.0, 1, 1, 1
%r0 = fmag %r0, 1, 1
%r0 = fmag %r0, 1, 1, 1, 1
%r0 = fmag %r0, 1e39, 1, 1
%r0 = fmag %r0, nan, 1, 1
%r65536 = fmag %r0, 1, 1, 1
%r0 = fmag %r0, r1, 1, 1
%r0 = fmag %r0, −1, 1, 1
%r0 = fmag\u{A0}%r0, 1, 1, 1
%r0 = fmag %r\u{200B}0, 1, 1, 1
// comment
.def g, 1, 1
.param x, 5
.param x, 1, 2, 1
.param \"x, 1
.registers 99999999999999999999999
.data
";
    check_errors(
        text,
        expect![[r#"
        "fma": expected `fmag`, the only instruction, found `fma`
        "2.0": expected a register as the first factor, found `2.0`
        "1": expected `,` and the guard, found the end of the line
        ",": expected the end of the line, found character `,`
        "1e39": a literal must be a finite f32 (the largest is 3.4028235e38)
        "nan": a literal must be a finite f32 (the largest is 3.4028235e38)
        "%r65536": this register is past the limit of 65536 registers (the last one is %r65535)
        "r1": expected a register such as `%r0` or a number, found `r1`
        "−": unexpected Unicode minus sign (U+2212) (replace it with `-`)
        "\u{a0}": unexpected no-break space (U+00A0) (replace it with a plain space or line break)
        "\u{200b}": unexpected zero-width space (U+200B) (delete it)
        "/": expected a destination register such as `%r0`, found character `/` (a comment starts with `;`)
        ".def": a second `.def`, but a file holds one program
        "5": expected a width from 1 to 4, found `5`
        "1": the range ends below its start of 2.0
        "\"x, 1": this name has no closing quote, or an unknown escape (the escapes are `\"`, `\\` and `\u{HEX}`)
        "99999999999999999999999": the register count is more than the limit of 65536 registers
        ".data": expected a directive such as `.param`, `.uniform` or `.result`, found `.data`
    "#]],
    );
}

#[test]
fn the_header_must_fit_the_code() {
    check_errors(
        "; nothing",
        expect![[r#"
        "": there is no program here (a program starts with `.def name, inputs, outputs`)
    "#]],
    );
    check_errors(
        "%r0 = fmag %r0, 1, 1, 1\n%r0 = fmag %r0, 1, 1, 1",
        expect![[r#"
            "%r0": expected `.def`, found `%r0` (a program starts with `.def name, inputs, outputs`)
        "#]],
    );
    check_errors(
        ".def f, 1, 1\n.param uv, 2",
        expect![[r#"
        ".def f, 1, 1": `.def` declares 1 inputs, but the `.param` widths add up to 2
    "#]],
    );
    check_errors(
        ".def f, 1, 3\n.registers 2",
        expect![[r#"
        "2": the program needs 3 registers, but has 2 (without `.registers`, it gets as many as it needs)
    "#]],
    );
}

#[test]
fn faults_around_uniforms_are_reported() {
    let text = "\
.def f, 1, 1
.default 1
.uniform u, 2, 0, 1
.default 0.5
.default 0.5, 2
.default nan, 0
.result 1, out
.default 1
.setup 1
%r0 = fmag %r0, %s0, 1, 1
.setup 1
";
    check_errors(
        text,
        expect![[r#"
            ".default": `.default` has nothing to describe (put it after a `.param`, a `.uniform` or a `.result`)
            "0.5": expected `,` and the default of `u.y`, found the end of the line
            "2": the default of `u.y` is outside its range
            "nan": expected the default of `u.x`, found `nan`
            ".default": a result has no default
            "%s0": the setup program cannot read its own results (`.code` starts the per-row instructions)
            ".setup": a second `.setup`
        "#]],
    );
    check_errors(
        ".def f, 1, 1\n.uniform u, 2\n%r0 = fmag %r0, %s1, %s2, 1",
        expect![[r#"
            "%s2": the setup program has only 2 results (`.setup N` gives it the results `%s0` and up)
        "#]],
    );
    check_errors(
        ".def f, 1, 1\n.setup 1",
        expect![[r#"
            "1": there is a `.setup`, but no `.uniform`
        "#]],
    );
}

#[test]
fn errors_do_not_pile_up() {
    assert_eq!(assemble(&"?\n".repeat(10_000)).unwrap_err().len(), 50);
}
