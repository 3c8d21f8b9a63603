use expect_test::{Expect, expect};
use fmag_bytecode::Signature;
use fmag_table::{Columns, DecimalMark, Format};

use crate::{columns, read};

const VALUES: [f32; 9] = [0.5, -1.25, 3.0, 1234.5, 0.0, 1e-3, 7.0, 8.0, 9.125];

fn shade() -> Columns {
    columns(&[("uv", 2), ("time", 1)])
}

fn csv(text: &str, columns: &Columns) -> Result<Vec<f32>, String> {
    read(text.as_bytes(), Format::Csv, columns, None)
}

/// Compares what each table gives: its numbers, or its refusal.
fn check(columns: &Columns, tables: &[&str], expected: Expect) {
    let outcome = |table: &&str| match csv(table, columns) {
        Ok(values) => format!("{table:?}\n    {values:?}\n"),
        Err(message) => format!("{table:?}\n    {message}\n"),
    };
    expected.assert_eq(&tables.iter().map(outcome).collect::<String>());
}

/// One way to save [`VALUES`], with each habit chosen at random.
fn saved(rng: &mut fastrand::Rng) -> Vec<u8> {
    let separator = rng.choice([",", ", ", ";", "; ", "\t", "|", " "]).unwrap();
    let has_quotes = rng.bool();
    let has_comma = rng.bool() && (has_quotes || !separator.starts_with(','));
    let quote = if has_quotes { "\"" } else { "" };
    let row = |cells: Vec<String>| {
        let cells: Vec<_> = cells
            .iter()
            .map(|cell| format!("{quote}{cell}{quote}"))
            .collect();
        cells.join(separator)
    };
    let (mut lines, mut order) = (Vec::new(), [0, 1, 2]);
    if rng.bool() {
        rng.shuffle(&mut order);
        if rng.bool() {
            let titles = [
                "Particles",
                "Run 7, 3 March; uv and time",
                "Messwerte für Lauf 2;;",
            ];
            lines.push(rng.choice(titles).unwrap().to_owned());
        }
        let names = rng
            .choice([["uv.x", "uv.y", "time"], ["UV.X", "Uv_y", "Time"]])
            .unwrap();
        lines.push(row(order.map(|index| names[index].to_owned()).into()));
    }
    for values in VALUES.chunks(3) {
        let cell = |index: usize| {
            values[index]
                .to_string()
                .replace('.', if has_comma { "," } else { "." })
        };
        lines.push(row(order.map(cell).into()));
    }
    for _ in 0..rng.usize(..3) {
        let blank = if rng.bool() {
            String::new()
        } else {
            separator.repeat(2)
        };
        lines.insert(rng.usize(..=lines.len()), blank);
    }
    lines.extend(rng.bool().then(String::new));
    let text = lines.join(rng.choice(["\n", "\r\n", "\r"]).unwrap());
    let marked = format!("\u{FEFF}{text}");
    match rng.u8(..4) {
        0 => text.into_bytes(),
        1 => marked.into_bytes(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

#[test]
fn every_mix_of_habits_gives_the_same_numbers() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let bytes = saved(&mut rng);
        let text = fmag_bytecode::text::decode(&bytes).unwrap();
        assert_eq!(
            read(&bytes, Format::Csv, &shade(), None),
            Ok(VALUES.into()),
            "{text:?}"
        );
    }
}

#[test]
fn what_other_programs_write_is_read() {
    let tables = [
        ",time,uv.x,uv.y\n0,3,1,2\n",
        "note,uv.x,uv.y,time\n\"a, \"\"b\"\"\nc\",1,2,3\n",
        "# uv.y uv.x time\n2.0e+00 1.0e+00 3.0e+00\n",
        "sep=;\nuv.r;uv.g;time\n1;2;3\n",
        "#TYPE System.Object\n\"uv.x\",\"uv.y\",\"time\"\n\"1\",\"2\",\"3\"\n",
        "Particles\n1,2,3\n",
        "2024\nuv.x,uv.y,time\n1,2,3\n",
        "   1    2    3\n",
        "1,2,3,\n",
        "\u{A0}+1,2.,\u{200B}3e0\n",
    ];
    for table in tables {
        assert_eq!(csv(table, &shade()), Ok(vec![1.0, 2.0, 3.0]), "{table:?}");
    }
    assert_eq!(
        csv("1.234,5;−2;1 000,25", &shade()),
        Ok(vec![1234.5, -2.0, 1000.25])
    );
    for empty in ["", "\n\n", "uv.x,uv.y,time\n"] {
        assert_eq!(csv(empty, &shade()), Ok(Vec::new()));
    }
}

#[test]
fn faults_have_a_row_a_column_and_a_cause() {
    let tables = [
        "1,2,3\n4,5\n",
        "1,2,3\n4,5,6,7\n",
        "1,5,2,5,3,5\n",
        "1,2,3\n\n4,,6\n",
        "1,2,oops\n4,5,6\n",
        "N/A,N/A,N/A\n4,5,6\n",
        "1,2,3\n4,5,#DIV/0!\n",
        "1,2,3\n#N/A,5,6\n",
        "1,2,3\n4,5,1e39\n",
        "1,2,3\n4,5,–6\n",
        "1,2,3\n4,“5”,6\n",
        "1,2,3\n4,\"5,6\n7,8,9\n",
        "1,2,3\nTotal,5,6\n",
        "1,2,3\n4;5;6\n",
        "1;2;50%\n",
        "uv.x,uv.y\n1,2\n",
        "uv.x,uv.y,tme\n1,2,3\n",
        "a,b,c\n1,2,3\n",
        "uv.x,uv.y,time,Time,TIME\n1,2,3,4,5\n",
        "uv.x,uv.y,time,time\n1,2,3,4\n",
        "uv.x,uv.y,time\n1,2,3,4\n",
        "uv.x,uv.y,time\n1,2,3\ntime,uv.x,uv.y\n1,2,3\n",
        "1;2,5;3\n1;2.5;3\n",
        "1.250;2;3\n",
        "\"1,250\",2,3\n",
        "1,250\t2\t3\n",
        "1\0\0\0",
    ];
    check(
        &shade(),
        &tables,
        expect![[r#"
        "1,2,3\n4,5\n"
            row 2, column 3: the row has 2 columns, but the program needs 3 (`uv.x`, `uv.y`, `time`)
        "1,2,3\n4,5,6,7\n"
            row 2, column 4: the row has 4 columns, but the program needs 3 (`uv.x`, `uv.y`, `time`); a number with a comma in it needs quotes, or semicolons between the cells
        "1,5,2,5,3,5\n"
            row 1, column 4: the row has 6 columns, but the program needs 3 (`uv.x`, `uv.y`, `time`); a number with a comma in it needs quotes, or semicolons between the cells
        "1,2,3\n\n4,,6\n"
            row 3, column 2: the cell for `uv.y` is empty
        "1,2,oops\n4,5,6\n"
            row 1, column 3: `oops` is not a number
        "N/A,N/A,N/A\n4,5,6\n"
            row 1: the header has no column named `uv.x`, `uv.y`, `time`; it has `N/A`, `N/A`, `N/A`, and the program needs 3 (`uv.x`, `uv.y`, `time`)
        "1,2,3\n4,5,#DIV/0!\n"
            row 2, column 3: `#DIV/0!` is not a number
        "1,2,3\n#N/A,5,6\n"
            row 2, column 1: `#N/A` is not a number
        "1,2,3\n4,5,1e39\n"
            row 2, column 3: `1e39` is too large for an f32
        "1,2,3\n4,5,–6\n"
            row 2, column 3: `–6` is not a number, because of its en dash (U+2013)
        "1,2,3\n4,“5”,6\n"
            row 2, column 2: `“5”` is not a number, because of its left smart quote (U+201C)
        "1,2,3\n4,\"5,6\n7,8,9\n"
            row 2, column 2: the quote that opens this cell is never closed
        "1,2,3\nTotal,5,6\n"
            row 2, column 1: `Total` is not a number
        "1,2,3\n4;5;6\n"
            row 2, column 2: the row has 1 column, but the program needs 3 (`uv.x`, `uv.y`, `time`)
        "1;2;50%\n"
            row 1, column 3: `50%` is not a number
        "uv.x,uv.y\n1,2\n"
            row 1: the header has no column named `time`; it has `uv.x`, `uv.y`, and the program needs 3 (`uv.x`, `uv.y`, `time`)
        "uv.x,uv.y,tme\n1,2,3\n"
            row 1: the header has no column named `time`; it has `uv.x`, `uv.y`, `tme`, and the program needs 3 (`uv.x`, `uv.y`, `time`)
        "a,b,c\n1,2,3\n"
            row 1: the header has no column named `uv.x`, `uv.y`, `time`; it has `a`, `b`, `c`, and the program needs 3 (`uv.x`, `uv.y`, `time`)
        "uv.x,uv.y,time,Time,TIME\n1,2,3,4,5\n"
            [1.0, 2.0, 3.0]
        "uv.x,uv.y,time,time\n1,2,3,4\n"
            row 1: columns 3 and 4 are both named `time`
        "uv.x,uv.y,time\n1,2,3,4\n"
            row 2, column 4: the row has 4 columns, but the header has 3; a number with a comma in it needs quotes, or semicolons between the cells
        "uv.x,uv.y,time\n1,2,3\ntime,uv.x,uv.y\n1,2,3\n"
            row 3, column 1: `time` is not a number
        "1;2,5;3\n1;2.5;3\n"
            row 2, column 2: `2.5` has a decimal point, but row 1 has a decimal comma
        "1.250;2;3\n"
            row 1, column 1: `1.250` is ambiguous: pass `--decimal point` to read it as 1.25, or `--decimal comma` to read it as 1250
        "\"1,250\",2,3\n"
            row 1, column 1: `1,250` is ambiguous: pass `--decimal point` to read it as 1250, or `--decimal comma` to read it as 1.25
        "1,250\t2\t3\n"
            row 1, column 1: `1,250` is ambiguous: pass `--decimal point` to read it as 1250, or `--decimal comma` to read it as 1.25
        "1\0\0\0"
            row 1 has a NUL byte, so this is not a text table; for raw floats, pass `--input-format f32`
    "#]],
    );
}

#[test]
fn one_column_has_no_separator_to_go_by() {
    let tables = [
        "1\n2.5\n",
        "X\n1,5\n2\n",
        "X\n\"1,5\"\n2\n",
        "Heights\nx\n1.5\n",
        "Heights\n\n1.5\n",
        "2024\nx\n1.5\n",
        "1,5\n2,5\n",
        "1\n2,5\n",
        "1;\n2,5;\n",
        "y\n1\n",
        "x\n1,500\n",
        "x\n1 500\n",
        "1 500\n",
    ];
    check(
        &columns(&[("x", 1)]),
        &tables,
        expect![[r#"
        "1\n2.5\n"
            [1.0, 2.5]
        "X\n1,5\n2\n"
            row 2, column 2: the row has 2 columns, but the header has 1; if the comma is a decimal comma, pass `--decimal comma`
        "X\n\"1,5\"\n2\n"
            [1.5, 2.0]
        "Heights\nx\n1.5\n"
            [1.5]
        "Heights\n\n1.5\n"
            [1.5]
        "2024\nx\n1.5\n"
            row 2, column 1: `x` is not a number
        "1,5\n2,5\n"
            row 1, column 2: the row has 2 columns, but the program needs 1 (`x`); if the comma is a decimal comma, pass `--decimal comma`
        "1\n2,5\n"
            row 2, column 2: the row has 2 columns, but the program needs 1 (`x`); if the comma is a decimal comma, pass `--decimal comma`
        "1;\n2,5;\n"
            [1.0, 2.5]
        "y\n1\n"
            row 1: the header has no column named `x`; it has `y`, and the program needs 1 (`x`)
        "x\n1,500\n"
            row 2, column 2: the row has 2 columns, but the header has 1; if the comma is a decimal comma, pass `--decimal comma`
        "x\n1 500\n"
            [1500.0]
        "1 500\n"
            row 1, column 2: the row has 2 columns, but the program needs 1 (`x`)
    "#]],
    );
}

#[test]
fn assembly_without_names_takes_any_header() {
    let unnamed = Columns::new(&Signature::scalars("f", 2, 1), false);
    assert_eq!(csv("a,b\n1,2\n", &unnamed), Ok(vec![1.0, 2.0]));
    assert_eq!(csv("r1,r0\n1,2\n", &unnamed), Ok(vec![2.0, 1.0]));
}

#[test]
fn names_that_differ_only_in_case_stay_apart() {
    let columns = columns(&[("r", 1), ("R", 1)]);
    assert_eq!(csv("R,r\n1,2\n", &columns), Ok(vec![2.0, 1.0]));
}

#[test]
fn a_leaf_is_headed_by_its_path() {
    let leaves = columns(&[("w[0]", 1), ("w[1]", 1), ("p.stops[2]", 2)]);
    for header in [
        "p.stops[2].y,w[1],p.stops[2].x,w[0]",
        "P_Stops_2_g,w_1,p.stops.2.r,W[0]",
        "p.stops[2].y (m),w[1] [kg],p.stops[2].x [m],w[0](kg)",
        "# p.stops[2].y w[1] p.stops[2].x w[0]",
    ] {
        let values = csv(&format!("{header}\n4,2,3,1\n"), &leaves);
        assert_eq!(values, Ok(vec![1.0, 2.0, 3.0, 4.0]), "{header}");
    }
    let shifted = csv("w[1],w[2],p.stops[2].x,p.stops[2].y\n1,2,3,4\n", &leaves);
    assert!(shifted.unwrap_err().contains("no column named `w[0]`"));
}

#[test]
fn a_chosen_mark_settles_doubt() {
    let one = columns(&[("x", 1)]);
    let with = |mark, text: &str| read(text.as_bytes(), Format::Csv, &one, Some(mark));
    assert_eq!(
        with(DecimalMark::Comma, "1,5\n1.250\n"),
        Ok(vec![1.5, 1250.0])
    );
    assert_eq!(
        with(DecimalMark::Point, "\"1,250\"\n1.250\n"),
        Ok(vec![1250.0, 1.25])
    );
}

#[test]
fn a_mark_that_changes_far_down_is_noticed() {
    let table = "1,250;2;3\n".repeat(500) + "1.5;2;3\n";
    expect!["row 501, column 1: `1.5` has a decimal point, but row 1 has a decimal comma"]
        .assert_eq(&csv(&table, &shade()).unwrap_err());
}

fn pair() -> Columns {
    columns(&[("x", 1), ("y", 1)])
}

#[test]
fn headers_in_comments_and_with_units_give_the_order() {
    let long = format!("# y,x\n{}2,1\n", "# more\n".repeat(20_000));
    let chatty = format!("# y,x\n{}2,1\n", "#more on x\n".repeat(120));
    let late = format!("Title\n{}y,x\n2,1\n", "# more\n".repeat(120));
    for table in [
        "y (m),x (m)\n2,1\n",
        "Y [m/s];x(m)\n2;1\n",
        "y (m) x (m)\n2 1\n",
        "x (error),y,x\n9,2,1\n",
        "# y (m), x (m)\n2,1\n",
        "# columns: y, x\n2,1\n",
        "# Fields: y x\n2 1\n",
        "# y x\n2,1\n",
        "# y,x\n2 1\n",
        "#y x\n2 1\n",
        "## y,x\n2,1\n",
        "#\ty\tx\n2\t1\n",
        "#\ty\tx\n9\t2\t1\n",
        "#,y,x\n9,2,1\n",
        "# name,y,x\na,2,1\n",
        "# x,y\ny,x\n2,1\n",
        "# x is east, and y north\n# y,x\n2,1\n",
        &long,
        &chatty,
        &late,
    ] {
        assert_eq!(csv(table, &pair()), Ok(vec![1.0, 2.0]), "{table:.60}");
    }
}

#[test]
fn comments_are_passed_over() {
    for comment in [
        "#comment",
        "## title",
        "#\ttabbed",
        "#",
        "########",
        "#3,4",
        "#TODO",
        "# x values",
        "# y values",
        "# x, in metres",
        "# values of x, y",
        "# y ist oben",
        "# y is measured from the floor",
        "# x and y of each point, sorted by y and then x",
    ] {
        for row in ["1,2", "1 2", "1\t2"] {
            for table in [format!("{comment}\n{row}\n"), format!("{row}\n{comment}\n")] {
                assert_eq!(csv(&table, &pair()), Ok(vec![1.0, 2.0]), "{table:?}");
            }
        }
    }
    assert_eq!(
        csv("# time in seconds\n1 2 3\n", &shade()),
        Ok(vec![1.0, 2.0, 3.0])
    );
    let one = columns(&[("x", 1)]);
    assert_eq!(csv("# x, in metres\n#note\n1\n#2\n", &one), Ok(vec![1.0]));
}

#[test]
fn a_comment_that_may_be_a_header_or_a_row_is_refused() {
    let tables = ["# t,uv.y,uv.x\n1,2,3\n", "# t uv.x uv.y\n1 2 3\n"];
    check(
        &shade(),
        &tables,
        expect![[r##"
            "# t,uv.y,uv.x\n1,2,3\n"
                row 1: the header has no column named `time`; it has `t`, `uv.y`, `uv.x`, and the program needs 3 (`uv.x`, `uv.y`, `time`)
            "# t uv.x uv.y\n1 2 3\n"
                row 1: the header has no column named `time`; it has `t`, `uv.x`, `uv.y`, and the program needs 3 (`uv.x`, `uv.y`, `time`)
        "##]],
    );
    let tables = [
        "# x,z\n1,2\n",
        "# y (m),z (m)\n1,2\n",
        "y (m),z (m)\n1,2\n",
        "# sorted by: y, x\n1,2\n",
        "# x,y\n# y,x\n1,2\n",
        "# y,x\n1,oops\n",
        "id,x,y\n1,1,2\n#2,3,4\n",
        "id,x,y\n\"#1\",1,2\n# 2,3,4\n",
        "#FEHLER,2\n3,4\n",
        "1,2\n####,####\n",
    ];
    check(
        &pair(),
        &tables,
        expect![[r##"
            "# x,z\n1,2\n"
                row 1: the header has no column named `y`; it has `x`, `z`, and the program needs 2 (`x`, `y`)
            "# y (m),z (m)\n1,2\n"
                row 1: the header has no column named `x`; it has `y (m)`, `z (m)`, and the program needs 2 (`x`, `y`)
            "y (m),z (m)\n1,2\n"
                row 1: the header has no column named `x`; it has `y (m)`, `z (m)`, and the program needs 2 (`x`, `y`)
            "# sorted by: y, x\n1,2\n"
                row 1: the header has no column named `y`; it has `sorted by: y`, `x`, and the program needs 2 (`x`, `y`)
            "# x,y\n# y,x\n1,2\n"
                rows 1 and 2 name the columns in different orders; remove one
            "# y,x\n1,oops\n"
                row 2, column 2: `oops` is not a number
            "id,x,y\n1,1,2\n#2,3,4\n"
                row 3, column 1: `#2,3,4` may be a row or a comment; start a comment with `# `, or put a cell that starts with `#` in quotes
            "id,x,y\n\"#1\",1,2\n# 2,3,4\n"
                [1.0, 2.0]
            "#FEHLER,2\n3,4\n"
                row 1, column 1: `#FEHLER,2` may be a row or a comment; start a comment with `# `, or put a cell that starts with `#` in quotes
            "1,2\n####,####\n"
                row 2, column 1: `####` is not a number
        "##]],
    );
    let tables = ["1\n####\n", "1\n#NV\n", "#NAME?\n1\n"];
    check(
        &columns(&[("x", 1)]),
        &tables,
        expect![[r##"
        "1\n####\n"
            row 2, column 1: `####` may be a row or a comment; start a comment with `# `, or put a cell that starts with `#` in quotes
        "1\n#NV\n"
            row 2, column 1: `#NV` is not a number
        "#NAME?\n1\n"
            row 1, column 1: `#NAME?` is not a number
    "##]],
    );
    let endless = csv(&"# on x\n".repeat(20_000), &pair());
    assert!(endless.unwrap_err().contains("over the limit"));
}

#[test]
fn an_empty_cell_in_quotes_is_a_missing_value() {
    let tables = ["x\n1\n\"\"\n3\n", "\"\"\n1\n", "x\n1\n\"\n3\n"];
    check(
        &columns(&[("x", 1)]),
        &tables,
        expect![[r#"
        "x\n1\n\"\"\n3\n"
            row 3, column 1: the cell for `x` is empty
        "\"\"\n1\n"
            row 1, column 1: the cell for `x` is empty
        "x\n1\n\"\n3\n"
            row 3, column 1: the quote that opens this cell is never closed
    "#]],
    );
    let tables = [
        "x,y\n\"\",\"\"\n1,2\n",
        "\"\",\"\"\n1,2\n",
        "\"\"\n1,oops\n1,2\n",
        "1,2\n\"\",\"\"\n",
        "\"Title\",\"\"\n\"\",\"\"\n\"x\",\"y\"\n\"1\",\"2\"\n",
        "1,2\n,\n;;\n3,4\n",
    ];
    check(
        &pair(),
        &tables,
        expect![[r#"
        "x,y\n\"\",\"\"\n1,2\n"
            row 2, column 1: the cell for `x` is empty
        "\"\",\"\"\n1,2\n"
            row 1, column 1: the cell for `x` is empty
        "\"\"\n1,oops\n1,2\n"
            row 1, column 2: the row has 1 column, but the program needs 2 (`x`, `y`)
        "1,2\n\"\",\"\"\n"
            row 2, column 1: the cell for `x` is empty
        "\"Title\",\"\"\n\"\",\"\"\n\"x\",\"y\"\n\"1\",\"2\"\n"
            [1.0, 2.0]
        "1,2\n,\n;;\n3,4\n"
            [1.0, 2.0, 3.0, 4.0]
    "#]],
    );
}

#[test]
fn a_bare_comma_is_a_separator_or_a_decimal_mark() {
    let with_comma = |text: &str| {
        read(
            text.as_bytes(),
            Format::Csv,
            &pair(),
            Some(DecimalMark::Comma),
        )
    };
    for table in ["1.500,2.250\n", "1,5\n", "x,y\n1.500,2.250\n"] {
        assert!(
            with_comma(table).unwrap_err().contains("cannot be both"),
            "{table:?}"
        );
    }
    assert_eq!(with_comma("3,4\n\"1,5\",2\n"), Ok(vec![3.0, 4.0, 1.5, 2.0]));
    assert_eq!(with_comma("\"1.500\",\"2\"\n"), Ok(vec![1500.0, 2.0]));
    assert_eq!(with_comma("x,y\n3,4\n"), Ok(vec![3.0, 4.0]));

    let tsv = |text: &str, columns: &Columns| read(text.as_bytes(), Format::Tsv, columns, None);
    for table in ["1,5\n2,5\n", "1.500,2\n", "1,500.5\n"] {
        assert!(
            tsv(table, &pair()).unwrap_err().contains("has 1 column"),
            "{table:?}"
        );
    }
    assert_eq!(tsv("x,y\n1,5\n", &pair()), Ok(vec![1.0, 5.0]));
    assert_eq!(tsv("1.5,2.5\n", &pair()), Ok(vec![1.5, 2.5]));
    for table in ["1,5\n2\n", "x\n1,5\n2\n"] {
        assert_eq!(tsv(table, &columns(&[("x", 1)])), Ok(vec![1.5, 2.0]));
    }
}
