//! The modules, at values that are known or by their properties.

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

/// Planck's law, summed over the CIE 1931 observer in steps of 1 nm.
#[test]
fn glowing_bodies() {
    let source = "import \"std/color\"; fn main(k: f32) -> f32x3 { return blackbody(k); }";
    let colors = [
        (300.0, [4.6002, 0.0396, 0.0]),
        (1500.0, [3.2646, 0.4341, 0.0]),
        (1900.0, [2.6393, 0.6135, 0.0]),
        (2856.0, [1.8451, 0.8261, 0.2334]),
        (4500.0, [1.3009, 0.9456, 0.6527]),
        (6500.0, [1.0434, 0.9836, 1.035]),
        (10000.0, [0.872, 0.9946, 1.4307]),
        (25000.0, [0.7284, 0.9872, 1.9272]),
        (1e9, [0.7013, 0.9832, 2.0467]),
    ];
    let mut bench = Workbench::default();
    for ((kelvins, color), mode) in colors
        .into_iter()
        .flat_map(|it| Mode::ALL.map(|mode| (it, mode)))
    {
        let found = evaluate(&mut bench, source, &[kelvins], mode);
        assert_close("blackbody", &found, &color, 2e-3 * color[0].max(color[2]));
    }
}

/// AgX's default curve has the slope 2 at middle grey, and powers of 3 and 3.25 in its toe and its
/// shoulder. It spans 16.5 stops, and is meant for a display with a gamma of 2.2.
fn agx(stops: f32) -> f32 {
    let (reach, power) = if stops < 0.0 {
        (10f32, 3.0)
    } else {
        (6.5, 3.25)
    };
    let line = stops * (2.0 / 16.5);
    let bend = 0.5f32.powf(-power) - (reach * (2.0 / 16.5)).powf(-power);
    (0.5 + line / (1.0 + bend * line.abs().powf(power)).powf(power.recip()))
        .max(0.0)
        .powf(2.2)
}

#[test]
fn agx_follows_its_curve_and_fades_to_white() {
    let mut bench = Workbench::default();
    let error = "linear_to_srgb(tonemap_agx(f32x3(x)).b) - linear_to_srgb(y)";
    let stops = (-100..=65i8).map(|step| f32::from(step) / 10.0);
    let rows = Vec::from_iter(stops.flat_map(|it| [0.18 * it.exp2(), agx(it)]));
    for mode in Mode::ALL {
        let errors = run(
            &bench.expression(error, &[ANY; 2], mode),
            &rows,
            Subnormals::Kept,
        );
        assert_close("AgX", &errors, &[0.0; 166], 1e-3);
    }
    check(
        "std/color",
        &[
            ("tonemap_agx(p).g", [1e3, 0., 0.], 1.),
            ("tonemap_agx(p).b", [17.; 3], 1.),
            ("length(tonemap_agx(p))", [-1., 0., 0.], 0.),
        ],
    );
}

#[test]
fn curves_take_any_number_of_stops() {
    let mut bench = Workbench::default();
    for stops in 2..=16 {
        let source = format!(
            "import \"std/curve\";
            fn main(@range(0, 1) t: f32) -> (f32x4, f32x3, f32x2, f32) {{
                var (keys, values) = ([0; {stops}], [0; {stops}]);
                var (pairs, colors, fades) = ([f32x2(0); {stops}], [f32x3(0); {stops}], [f32x4(0); {stops}]);
                for i in 0..{stops} {{
                    (keys[i], values[i]) = (i / ({stops} - 1), i * i);
                    (pairs[i], colors[i], fades[i]) = (f32x2(i * i), f32x3(i * i), f32x4(i * i));
                }}
                return (ramp(fades, t), ramp(keys, colors, t), ramp(pairs, t), keyed_curve(keys, values, t));
            }}"
        );
        let program = bench.compile(&source, Mode::Fast);
        for stop in 0..stops {
            let t = stop as f32 / (stops - 1) as f32;
            let found = fmag_vm::evaluate(&program, &[t]).unwrap();
            assert_close(&source, &found, &[(stop * stop) as f32; 10], 1e-4);
        }
    }
}

#[test]
fn constant_stops_are_cheap_and_a_keyed_curve_does_not_overshoot() {
    let mut bench = Workbench::default();
    let keyed = "keyed_curve([0, 0.1, 0.5, 0.6, 1], [0, 1, 1.1, 5, 2], x)";
    for (curve, most) in [
        ("bezier(1, 3, 2, 7, x)", 3),
        ("ramp([1, 3, 2, 7, 4], x)", 10),
        (keyed, 20),
    ] {
        let length = bench
            .expression(curve, &[(0.0, 1.0)], Mode::Fast)
            .code()
            .len();
        assert!(length <= most, "{curve} takes {length}");
    }
    let times = Vec::from_iter((0..=100u8).map(|step| f32::from(step) / 100.0));
    let values = run(
        &bench.expression(keyed, &[ANY], Mode::Strict),
        &times,
        Subnormals::Kept,
    );
    assert!(
        values[..=60].is_sorted() && values[60..].iter().rev().is_sorted(),
        "{values:?}"
    );
    assert_close(
        keyed,
        &[values[10], values[60], values[100]],
        &[1.0, 5.0, 2.0],
        1e-5,
    );
}

#[test]
#[rustfmt::skip]
fn turns_in_their_special_cases() {
    let opposite = "distance(quat_rotate(quat_between(p, -p), p), -p)";
    check("std/transform", &[
        (opposite, [0., 0., 1.], 0.), (opposite, [0.6, -0.8, 0.], 0.),
        ("distance(quat_between(p, p), QUAT_IDENTITY)", [0., 1., 0.], 0.),
        ("distance(slerp(f32x4(p, 0), f32x4(p, 0), 0.3).xyz, p)", [0.6, 0.8, 0.], 0.),
        ("distance(slerp(f32x4(p, 0), f32x4(-p, 0), 0.3).xyz, p)", [0.6, 0.8, 0.], 0.),
        ("quat_mul(f32x4(p, 0.5), quat_inverse(f32x4(p, 0.5))).w", [0.5, -0.5, 0.5], 1.),
        ("distance(look_at(p, f32x3(0)) * f32x3(1, 2, -1), f32x3(1, 2, -1))", [0., 0., 5.], 0.),
    ]);
}

/// Each of these names was free in the release.
#[test]
fn a_programs_own_names_win() {
    let own = "fn blackbody(_k: f32) -> f32 { return 1; } fn cbrt(_x: f32) -> f32 { return 2; }
        fn voronoi(_p: f32x2) -> f32 { return 4; } fn hash(_a: f32, _b: f32) -> f32 { return 8; }
        const Voronoi2 = 16;";
    let main = "import \"std/color\"; import \"std/noise\";
        fn main(x: f32) -> f32 { return blackbody(x) + cbrt(x) + voronoi(f32x2(x)) + hash(x, x) + Voronoi2
            + luminance(f32x3(0)) + gradient_noise(0); }";
    for first in [own, "import \"./own.sl\";"] {
        let compiler = fmag_lang::Compiler::new().import("own.sl", own);
        let compilation = compiler.compile("main.sl", format!("{first}\n{main}"));
        assert!(
            compilation.diagnostics.is_empty(),
            "{:?}",
            compilation.diagnostics
        );
        assert_eq!(
            fmag_vm::evaluate(&compilation.program.unwrap(), &[3.0]).unwrap(),
            [31.0]
        );
    }
}
