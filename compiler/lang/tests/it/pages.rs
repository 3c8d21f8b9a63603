//! The `explain` pages say what the compiler does.

use expect_test::expect_file;
use fmag_lang::Code;

use crate::check;

#[test]
fn the_first_example_raises_the_code_and_the_second_is_clean() {
    for &code in Code::ALL {
        let page = code.explain();
        let blocks = page.split("```").skip(1).step_by(2);
        let examples: Vec<_> = blocks
            .map(|block| block.split_once('\n').unwrap().1)
            .collect();
        if let [wrong, right] = examples[..] {
            let raised: Vec<_> = check(wrong).iter().map(|it| it.code).collect();
            assert_eq!(raised, [code], "{wrong}");
            assert_eq!(check(right), [], "{right}");
        }
        assert_eq!(Code::parse(&code.as_str().to_lowercase()), Some(code));
    }
}

#[test]
fn the_manual_lists_every_page() {
    const MARK: &str =
        "<!-- The rest is generated from compiler/lang/src/diagnostic/pages.rs. -->\n";
    let path = std::path::absolute("../../docs/diagnostics.md").unwrap();
    let manual = std::fs::read_to_string(&path).unwrap();
    let mut wanted = manual.split(MARK).next().unwrap().to_owned() + MARK;
    for code in Code::ALL {
        wanted += &format!("\n#{}", code.explain());
    }
    expect_file![path].assert_eq(&wanted);
}
