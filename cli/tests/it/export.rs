//! `fmagc export`. What the text computes is tested in `tests/programs`.

use expect_test::expect;

use crate::sandbox::Sandbox;

const WAVE: &str = "
struct Ripple { size: f32, phases: [f32x2; 2] }

fn ripple(p: f32x2) -> f32x2 {
    let it = Ripple(1, [p, p * 6]);
    return sin(it.phases[1]);
}

fn wave(p: f32x2, half: f32) -> (f32x2, bool) {
    let height = ripple(p) * half;
    let is_high = height.x >= 1 || height.y > height.x;
    return (height, is_high);
}
";

#[test]
fn it_prints_the_entry_or_says_why_not() {
    let sandbox = Sandbox::with(&[
        ("wave.sl", WAVE),
        ("bad.sl", "fn main() -> f32 { return x; }"),
    ]);
    sandbox.check(
        &[
            "export wave.sl --entry wave --lang wgsl",
            "export wave.sl --entry ripple --lang msl --name Ripple",
            "export wave.sl --entry ripple --lang c --name f();",
            "export bad.sl --lang c --message-format short",
            "export wave.sl --entry ripple --lang c -o wave.sl",
            "build wave.sl --entry ripple",
            "export wave.fmag --lang c",
            "export wave.sl --entry ripple --lang glsl -o ripple.glsl",
        ],
        expect![[r#"
            $ fmagc export wave.sl --entry wave --lang wgsl
            // `wave`, exported by FMAG. It needs an fma that rounds once.

            struct fmag_wave_Results {
                value0: vec2f,
                value1: f32, // true above 0
            }

            fn fmag_wave(p: vec2f, half_: f32) -> fmag_wave_Results {
                let it_phases_1_x = p.x * 6.0;
                let it_phases_1_y = p.y * 6.0;
                let height_x = sin(it_phases_1_x) * half_;
                let height_y = sin(it_phases_1_y) * half_;
                let is_high = select(1.0, select(0.0, 1.0, height_y > height_x), height_x < 1.0);
                var results: fmag_wave_Results;
                results.value0 = vec2f(height_x, height_y);
                results.value1 = is_high;
                return results;
            }
            $ fmagc export wave.sl --entry ripple --lang msl --name Ripple
            // `ripple`, exported by FMAG. It needs an fma that rounds once.
            #include <metal_stdlib>

            inline float2 Ripple(float2 p) {
                using namespace metal;
                float it_phases_1_x = p.x * 6.0f;
                float it_phases_1_y = p.y * 6.0f;
                return float2(sin(it_phases_1_x), sin(it_phases_1_y));
            }
            $ fmagc export wave.sl --entry ripple --lang c --name f();
            ! error: invalid value for `--name`: a function cannot be called "f();": a name starts with a letter, has at most 56 ASCII letters, digits and single underscores between them, and is no reserved word or name of math.h
            exit 2
            $ fmagc export bad.sl --lang c --message-format short
            ! bad.sl:1:27: error[E0101]: cannot find `x` in this scope
            exit 1
            $ fmagc export wave.sl --entry ripple --lang c -o wave.sl
            ! error: cannot write wave.sl: it is an input of this command; choose another output
            exit 1
            $ fmagc build wave.sl --entry ripple
            $ fmagc export wave.fmag --lang c
            ! error: wave.fmag: `export` needs source, but this is already compiled
            exit 1
            $ fmagc export wave.sl --entry ripple --lang glsl -o ripple.glsl
        "#]],
    );
    assert!(
        sandbox
            .text("ripple.glsl")
            .contains("vec2 fmag_ripple(vec2 p) {")
    );
}
