//! `std/color`, `std/ease` and `std/sdf`.

use fastrand::Rng;
use fmag_library_tests::{ANY, Mode, Subnormals, Workbench, run};

use crate::{assert_close, evaluate, functions};

/// Checks scalar expressions of a point `p`.
fn check(module: &str, cases: &[(&str, [f32; 3], f32)]) {
    let mut bench = Workbench::default();
    for (expression, point, expected) in cases {
        let source =
            format!("import \"{module}\"; fn main(p: f32x3) -> f32 {{ return {expression}; }}");
        for mode in Mode::ALL {
            assert_close(
                expression,
                &evaluate(&mut bench, &source, point, mode),
                &[*expected],
                2e-6,
            );
        }
    }
}

#[test]
#[rustfmt::skip]
fn distances() {
    check("std/sdf", &[
        ("sd_circle(p.xy, 2)", [3., 4., 0.], 3.),
        ("sd_sphere(p, 2)", [0., 0., 0.], -2.),
        ("sd_box(p.xy, f32x2(1, 2))", [-4., 6., 0.], 5.),
        ("sd_box(p.xy, f32x2(1, 2))", [0.25, 1.5, 0.], -0.5),
        ("sd_box(p, f32x3(1, 2, 3))", [2., -4., 5.], 3.),
        ("sd_box(p, f32x3(1, 2, 3))", [0., 0., 2.75], -0.25),
        ("sd_round_box(p.xy, f32x2(2), 1)", [4., 5., 0.], 4.),
        ("sd_round_box(p, f32x3(2), 1)", [0., 3., 0.], 1.),
        ("sd_capsule(p.xy, f32x2(1, 0), f32x2(5, 0), 1)", [8., 4., 0.], 4.),
        ("sd_capsule(p, f32x3(0), f32x3(0, 0, 4), 1)", [3., 4., 2.], 4.),
        ("sd_capsule(f32x3(0), p, p, 1)", [3., 4., 0.], 4.),
        ("sd_torus(p, 2, 1)", [3., 4., 4.], 4.),
        ("sd_cylinder(p, 2, 1)", [3., -5., 4.], 5.),
        ("sd_cylinder(p, 2, 1)", [0., 0.5, 0.], -0.5),
        ("sd_plane(p, f32x3(0, 1, 0), 1)", [9., 3., 9.], 2.),
        ("sd_union(p.x, p.y) + 2 * sd_intersection(p.x, p.y)", [1., 2., 0.], 5.),
        ("sd_difference(p.x, p.y)", [-1., -2., 0.], 2.),
        ("sd_smooth_union(p.x, p.y, p.z)", [1., 1.5, 1.], 0.9375),
        ("sd_smooth_union(p.x, p.y, p.z)", [3., 1., 1.], 1.),
        ("sd_smooth_intersection(p.x, p.y, p.z)", [1., 1., 2.], 1.5),
        ("sd_smooth_difference(p.x, p.y, p.z)", [1., -1., 2.], 1.5),
        ("sd_shell(p.x, 0.25)", [-1., 0., 0.], 0.75),
        ("repeat(p.x, p.y)", [-8., 3., 0.], 1.),
        ("dot(rotate(p.xy, p.z), f32x2(1, 0.5))", [1., 2., std::f32::consts::FRAC_PI_2], -1.5),
    ]);
}

#[test]
#[rustfmt::skip]
fn colors() {
    check("std/color", &[
        ("srgb_to_linear(p.x)", [0.5, 0., 0.], 0.21404114),
        ("srgb_to_linear(p.x)", [0.02, 0., 0.], 0.0015479876),
        ("linear_to_srgb(p.x)", [0.18, 0., 0.], 0.46135613),
        ("linear_to_srgb(p.x) + 2 * linear_to_srgb(p.y)", [1., 0., 0.], 1.),
        ("luminance(p)", [1., 1., 1.], 1.),
        ("distance(hsv_to_rgb(p), f32x3(0.8, 0.6, 0.4))", [1. / 12. - 2., 0.5, 0.8], 0.),
        ("distance(rgb_to_hsv(p), f32x3(7 / 12, 1, 1))", [0., 0.5, 1.], 0.),
        ("length(rgb_to_hsv(p))", [0., 0., 0.], 0.),
        ("tonemap_reinhard(p.x) + tonemap_reinhard(p.y)", [3., f32::INFINITY, 0.], 1.75),
        ("tonemap_aces(p.x) + tonemap_aces(p.y) + tonemap_aces(p.z)", [1., 1e30, -1.], 1.8037975),
    ]);
}

#[test]
fn color_spaces_round_trip() {
    let source = "import \"std/color\";
        fn main(c: f32x3) -> f32x3 { return linear_to_srgb(srgb_to_linear(hsv_to_rgb(rgb_to_hsv(c)))); }";
    let mut rng = Rng::with_seed(1);
    let colors: Vec<_> = (0..30_000)
        .map(|_| f32::from(rng.u8(..=32)) / 32.0)
        .collect();
    for mode in Mode::ALL {
        let results = run(
            &Workbench::default().compile(source, mode),
            &colors,
            Subnormals::Kept,
        );
        for (found, color) in results.chunks(3).zip(colors.chunks(3)) {
            assert_close("a round trip", found, color, 3e-6);
        }
    }
}

#[test]
fn easing_curves_run_from_0_to_1_without_a_jump() {
    let mut bench = Workbench::default();
    let times: Vec<_> = (0..=1000u16).map(|step| f32::from(step) / 1000.0).collect();
    for function in functions::public()
        .iter()
        .filter(|it| it.file == "std/ease")
    {
        let name = &function.name;
        let program = bench.expression(&format!("{name}(x)"), &[ANY], Mode::Strict);
        let values = run(&program, &times, Subnormals::Kept);
        assert_close(name, &[values[0], values[1000]], &[0.0, 1.0], 1e-6);
        assert!(
            values
                .windows(2)
                .all(|pair| (pair[1] - pair[0]).abs() < 0.02),
            "{name} jumps"
        );
        if name.starts_with("ease_in_out") {
            assert_close(name, &[values[300] + values[700]], &[1.0], 1e-5);
        }
    }
    #[rustfmt::skip]
    check("std/ease", &[
        ("ease_in_quad(p.x) + ease_out_cubic(p.x)", [0.5, 0., 0.], 1.125),
        ("ease_in_out_cubic(p.x)", [0.25, 0., 0.], 0.0625),
        ("ease_out_sine(p.x)", [1. / 3., 0., 0.], 0.5),
        ("ease_in_expo(p.x)", [0.5, 0., 0.], 31. / 1023.),
        ("ease_out_bounce(p.x)", [1.5 / 2.75, 0., 0.], 0.75),
    ]);
}
