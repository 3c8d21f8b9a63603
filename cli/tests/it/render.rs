use std::io::Cursor;

use expect_test::expect;
use png::ColorType;

use crate::sandbox::Sandbox;

/// The width, height, colour type and pixels of a PNG file.
fn decode(bytes: Vec<u8>) -> (u32, u32, ColorType, Vec<u8>) {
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
        ],
        expect![[r#"
            $ fmagc render f.fasm -o out.png --size 100000x100000
            ! error: cannot render f.fasm: cannot make an image of 100000x100000: each side must be 1 to 32768 pixels, and the whole at most 134217728
            exit 1
            $ fmagc render f.fasm -o out.png --set time=1
            ! error: cannot render f.fasm: there is no parameter `time` to set; the program has `tint`
            exit 1
            $ fmagc render f.fasm -o out.png --set tint=2
            ! error: cannot render f.fasm: `tint` promises [0, 1], but got 2
            exit 1
            $ fmagc render f.fasm -o out.png --set tint=1,1,1
            ! error: cannot render f.fasm: `tint` has 2 components, but got 3 values
            exit 1
        "#]],
    );
    assert_eq!(sandbox.names(), ["f.fasm"]);
}
