use std::io::Cursor;

use expect_test::expect;
use png::ColorType;

use crate::sandbox::Sandbox;

/// The width, height, colour type and pixels of a PNG file.
pub fn decode(bytes: Vec<u8>) -> (u32, u32, ColorType, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    (frame.width, frame.height, frame.color_type, pixels)
}

/// A program whose outputs are the first of its inputs.
fn identity(outputs: usize) -> Sandbox {
    let text = format!(".def f, 4, {outputs}\n.param uv, 2, 0, 1\n.param tint, 2, 0, 1\n");
    Sandbox::with(&[("f.fasm", &text)])
}

#[test]
fn pixels_get_their_centres_with_y_up() {
    let sandbox = identity(3);
    let pixels = vec![64, 191, 0, 191, 191, 0, 64, 64, 0, 191, 64, 0];
    for engine in ["reference", "simd"] {
        sandbox
            .run(&format!(
                "render f.fasm -o out.png --size 2x2 --engine {engine}"
            ))
            .ok();
        assert_eq!(
            decode(sandbox.read("out.png")),
            (2, 2, ColorType::Rgb, pixels.clone())
        );
    }
}

#[test]
fn the_outputs_choose_the_colour_type() {
    let grey = identity(1).run("render f.fasm -o - --size 2x1").bytes();
    assert_eq!(decode(grey), (2, 1, ColorType::Grayscale, vec![64, 191]));
    let rgba = identity(4)
        .run("render f.fasm -o - --size 1 --set tint=1,0.2")
        .bytes();
    assert_eq!(
        decode(rgba),
        (1, 1, ColorType::Rgba, vec![128, 128, 255, 51])
    );
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    identity(2)
        .run("render f.fasm -o out.png")
        .fails(1, &["1, 3 or 4 outputs"]);
    let sandbox = identity(1);
    sandbox.check(
        &[
            "render f.fasm -o out.png --size 100000x100000",
            "render f.fasm -o out.png --set time=1",
            "render f.fasm -o out.png --set tint=2",
            "render f.fasm -o out.png --set tint=1,1,1",
            "render f.fasm -o out.png --set uv=0",
            "render f.fasm -o out.png --turn 90,0",
        ],
        expect![[r#"
            $ fmagc render f.fasm -o out.png --size 100000x100000
            ! error: cannot render f.fasm: cannot make an image of 100000x100000: each side must be 1 to 32768 pixels, and the whole at most 134217728
            exit 1
            $ fmagc render f.fasm -o out.png --set time=1
            ! error: cannot render f.fasm: there is no parameter `time` to set; the program has `uv`, `tint`
            exit 1
            $ fmagc render f.fasm -o out.png --set tint=2
            ! error: cannot render f.fasm: `tint.x` is 2.0, outside its @range(0.0, 1.0)
            exit 1
            $ fmagc render f.fasm -o out.png --set tint=1,1,1
            ! error: cannot render f.fasm: `tint` takes 2 numbers, but got 3
            exit 1
            $ fmagc render f.fasm -o out.png --set uv=0
            ! error: cannot render f.fasm: `uv` takes the position, so it cannot be set
            exit 1
            $ fmagc render f.fasm -o out.png --turn 90,0
            ! error: cannot render f.fasm: `--turn` is for a distance field, which takes an `f32x3` first
            exit 1
        "#]],
    );
    assert_eq!(sandbox.names(), ["f.fasm"]);
}

/// The RGB pixels of a picture of `source`, by row and column.
fn picture(source: &str, flags: &str) -> Vec<Vec<[u8; 3]>> {
    let sandbox = Sandbox::with(&[("f.sl", source)]);
    let command = sandbox
        .command(&format!("render f.sl -o - {flags}"))
        .output();
    let (width, _, colour, pixels) = decode(command.unwrap().stdout);
    assert_eq!(colour, ColorType::Rgb);
    let rows = pixels.as_chunks().0.chunks(width as usize);
    rows.map(<[_]>::to_vec).collect()
}

const MAGENTA: [u8; 3] = [255, 0, 255];
const WHITE: [u8; 3] = [255; 3];

#[test]
fn uniforms_and_inputs_start_at_their_defaults() {
    let text = ".def f, 3, 3\n.param uv, 2\n.param blue, 1\n.default 0.2\n\
        .uniform red, 1\n.default 0.4\n%r0 = fmag %r0, 0, %s0, 1";
    let sandbox = Sandbox::with(&[("f.fasm", text)]);
    for (flags, pixel) in [
        ("", [102, 128, 51]),
        ("--set red=1 --set blue=0", [255, 128, 0]),
    ] {
        let png = sandbox.run(&format!("render f.fasm -o - --size 1 {flags}"));
        assert_eq!(decode(png.bytes()).3, pixel);
    }
}

#[test]
fn pixels_that_are_not_finite_are_counted_and_can_be_marked() {
    let source = "fn main(uv: f32x2) -> f32 { return floor(uv.x * 2) * 3e38 * (uv.y + 1.0); }";
    Sandbox::with(&[("f.sl", source)]).check(
        &["render f.sl -o f.png --size 4x2"],
        expect![[r#"
            $ fmagc render f.sl -o f.png --size 4x2
            ! warning: 4 of 8 pixels are not finite; the first is (2, 0) from the top left
        "#]],
    );
    assert_eq!(picture(source, "--size 2x1 --mark"), [[[0; 3], MAGENTA]]);
}

#[test]
fn a_colour_of_one_number_is_a_strip_over_its_range() {
    let source = "fn main(@range(2, 4) t: f32) -> f32x3 { return f32x3(t - 3, t * 0.2, 1); }";
    let row = [[0, 128, 255], [128, 179, 255]];
    assert_eq!(picture(source, "--size 2x2"), [row, row]);
}

#[test]
fn a_plot_follows_its_function() {
    let source = "fn main(@range(-1, 1) x: f32) -> f32 { return x * x; }";
    let rows = picture(source, "--size 400x360");
    for column in (40..400).step_by(13) {
        let is_blue = |row: &Vec<[u8; 3]>| row[column][0] < 128 && row[column][2] > 200;
        let top = rows.iter().position(is_blue).unwrap() as f32;
        // The values, 0 to 0.995, get 300 rows, below 24 that are spare.
        let x = (column as f32 + 0.5) / 200.0 - 1.0;
        assert!(
            (top - (324.0 - 301.5 * x * x)).abs() < 4.0,
            "{column} {top}"
        );
    }
}

#[test]
fn a_plot_shows_a_narrow_peak_whole() {
    let source = "fn main(x: f32) -> f32 { return exp(-x * x * 400); }";
    let is_blue = |pixel: &[u8; 3]| pixel[0] < 128 && pixel[2] > 200;
    let rows = picture(source, "--size 401x360");
    // 24 rows are spare above the largest value.
    let top = rows.iter().position(|row| row.iter().any(is_blue));
    assert!(matches!(top, Some(22..=25)), "{top:?}");
}

#[test]
fn a_plot_joins_a_step_and_leaves_a_pole_open() {
    let blue_rows = |function: &str| {
        let source = format!("fn main(@range(1, 2) x: f32) -> f32 {{ return {function}; }}");
        let is_blue = |pixel: &[u8; 3]| pixel[0] < 128 && pixel[2] > 200;
        let rows = picture(&source, "--size 400x360");
        rows.iter()
            .filter(|row| row[225..232].iter().any(is_blue))
            .count()
    };
    // Both break at column 228. So near it, the tangent is far outside the picture.
    assert!(blue_rows("step(1.5708, x)") > 290);
    assert_eq!(blue_rows("tan(x)"), 0);
}

#[test]
fn a_distance_field_is_lit_and_can_be_turned() {
    let covered = |field: &str, flags: &str| {
        let source = format!("fn main(p: f32x3) -> f32 {{ return {field}; }}");
        let rows = picture(&source, &format!("--size 64 {flags}"));
        let drawn = |row: &[[u8; 3]]| row.iter().filter(|&&pixel| pixel != WHITE).count();
        (drawn(&rows[32]), rows)
    };
    // 3.15 units fill 64 pixels, so a ball of radius 1 is 41 across, however its field is written.
    for field in ["length(p) - 1", "5 * (dot(p, p) - 1)", "length(p) - 64"] {
        let (across, rows) = covered(field, "");
        assert!((40..=42).contains(&across), "{field}: {across}");
        assert!(
            rows[22][22][0] > rows[42][42][0] + 40,
            "lit from the top left"
        );
    }
    let with_normal = "fn main(p: f32x3) -> (f32, f32x3) { return (length(p) - 1, p); }";
    assert!(picture(with_normal, "--size 64") == covered("length(p) - 1", "").1);
    let rod = "length(p - f32x3(clamp(p.x, -1, 1), 0, 0)) - 0.25";
    assert!((50..=52).contains(&covered(rod, "--turn 0,0").0));
    assert!((10..=12).contains(&covered(rod, "--turn 90,0").0));
}
