//! The modules' functions against their textbook formulas in `f64`.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use fmag_library_tests::{Mode, Subnormals, run};

use crate::functions::{self, Function};
use Argument::{Keys, Rotation, Unit, Within};

/// The rows behind each measured error.
const SAMPLES: usize = 20_000;

/// How to draw some inputs.
#[derive(Clone, Copy)]
enum Argument {
    /// So many numbers in an interval, and often at its ends.
    Within(usize, f64, f64),
    /// A vector of length 1.
    Unit(usize),
    /// So many rising numbers in [0, 1].
    Keys(usize),
    /// The columns of a rotation matrix.
    Rotation,
}

/// What an error is a share of.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Absolute,
    /// The largest component of the true result.
    Relative,
    /// Absolute, but a quaternion's negative is as good.
    Turn,
}

pub struct Formula {
    /// The start of the function's signature.
    signature: &'static str,
    arguments: &'static [Argument],
    /// Gives nothing where the documented bound does not apply.
    reference: fn(&[f64]) -> Vec<f64>,
    scale: Scale,
    bound: f64,
}

const fn absolute(
    signature: &'static str,
    bound: f64,
    arguments: &'static [Argument],
    reference: fn(&[f64]) -> Vec<f64>,
) -> Formula {
    Formula {
        signature,
        arguments,
        reference,
        scale: Scale::Absolute,
        bound,
    }
}

impl Formula {
    const fn scaled(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    pub fn of(function: &Function) -> Option<&'static Self> {
        FORMULAS
            .iter()
            .find(|it| function.signature.starts_with(it.signature))
    }

    /// The largest error in strict and in fast math.
    pub fn errors(&self, function: &Function) -> [f64; 2] {
        let mut rng = Rng::with_seed(1);
        let arguments = self
            .arguments
            .iter()
            .cycle()
            .take(SAMPLES * self.arguments.len());
        let rows = Vec::from_iter(
            arguments
                .flat_map(|it| it.draw(&mut rng))
                .map(|it| it as f32),
        );
        let truths = Vec::from_iter(
            rows.chunks(rows.len() / SAMPLES)
                .map(|row| (self.reference)(&Vec::from_iter(row.iter().map(|&it| f64::from(it))))),
        );
        assert!(truths.iter().filter(|it| !it.is_empty()).count() > SAMPLES / 5);
        function.programs.each_ref().map(|program| {
            let results = run(program, &rows, Subnormals::Kept);
            let pairs = results.chunks(program.outputs()).zip(&truths);
            pairs
                .map(|(found, truth)| self.error(found, truth))
                .fold(0.0, f64::max)
        })
    }

    fn error(&self, found: &[f32], truth: &[f64]) -> f64 {
        let largest = |a: f64, b: f64| {
            if b.is_nan() {
                f64::INFINITY
            } else {
                a.max(b.abs())
            }
        };
        let from = |sign: f64| {
            let differences = found
                .iter()
                .zip(truth)
                .map(|(&a, b)| f64::from(a) - sign * b);
            differences.fold(0.0, largest)
        };
        match self.scale {
            Scale::Absolute => from(1.0),
            Scale::Relative => from(1.0) / truth.iter().copied().fold(1e-30, largest),
            Scale::Turn => from(1.0).min(from(-1.0)),
        }
    }
}

impl Argument {
    fn draw(self, rng: &mut Rng) -> Vec<f64> {
        match self {
            Within(count, low, high) => {
                let share = |_| (rng.f64() * 1.1 - 0.05).clamp(0.0, 1.0);
                (0..count)
                    .map(share)
                    .map(|it| low + (high - low) * it)
                    .collect()
            }
            Unit(count) => {
                // Axes and planes are where signs change.
                let mut v =
                    Vec::from_iter((0..count).map(|_| f64::from(rng.i8(-9..=9)) * rng.f64()));
                v[0] += f64::from(dot(&v, &v) == 0.0);
                unit(&v)
            }
            Keys(count) => {
                let mut keys = Vec::from_iter((0..count).map(|_| f64::from(rng.u8(..=50)) / 50.0));
                keys.sort_by(f64::total_cmp);
                keys
            }
            Rotation => matrix(&Unit(4).draw(rng)),
        }
    }
}

const SHARE: Argument = Within(1, 0.0, 1.0);
const ANGLE: Argument = Within(1, -7.0, 7.0);
const INNER: Argument = Within(1, 1e-4, 0.9999);
const POINT: Argument = Within(3, -1.0, 1.0);
const ROUGHNESS: Argument = Within(1, 0.03, 1.0);

#[rustfmt::skip]
const FORMULAS: &[Formula] = &[
    absolute("linear_to_oklab(", 2e-6, &[Within(3, 0., 1.)], oklab),
    absolute("oklab_to_linear(", 3e-6, &[SHARE, Within(2, -0.2, 0.2)], from_oklab),
    absolute("bezier(a: f32, b: f32, c: f32, t", 3e-6, &[POINT, SHARE], |x| casteljau(&x[..3], x[3])),
    absolute("bezier(a: f32, b: f32, c: f32, d", 3e-6, &[Within(4, -1., 1.), SHARE], |x| casteljau(&x[..4], x[4])),
    absolute("hermite(", 2e-6, &[Within(4, -1., 1.), SHARE], |x| casteljau(&[x[0], x[0] + x[1] / 3., x[2] - x[3] / 3., x[2]], x[4])),
    absolute("catmull_rom(", 2e-6, &[Within(4, -1., 1.), SHARE], catmull_rom),
    absolute("ramp(values: [f32; 16]", 4e-6, &[Within(16, -1., 1.), Within(1, -0.2, 1.2)], |x| {
        ramp(&[&Vec::from_iter((0..16).map(|it| f64::from(it) / 15.)), x].concat())
    }),
    absolute("ramp(keys: [f32; 16], values: [f32; 16]", 4e-6, &[Keys(16), Within(16, -1., 1.), Within(1, -0.21, 1.21)], ramp),
    absolute("keyed_curve(keys: [f32; 16], values: [f32; 16], s", 4e-6, &[Keys(16), Within(32, -1., 1.), Within(1, -0.21, 1.21)], keyed_curve),
    absolute("fresnel_schlick(", 5e-7, &[SHARE, SHARE], |x| vec![schlick(x[0], x[1])]),
    absolute("fresnel_dielectric(", 5e-6, &[SHARE, Within(1, 0.1, 3.)], fresnel),
    absolute("ggx_distribution(", 2e-6, &[SHARE, ROUGHNESS], |x| vec![distribution(x[0], x[1])]).scaled(Scale::Relative),
    absolute("ggx_visibility(", 2e-6, &[Within(2, 1e-4, 1.), ROUGHNESS], |x| vec![visibility(x[0], x[1], x[2])]).scaled(Scale::Relative),
    absolute("ggx_specular(", 1e-3, &[Unit(3), Unit(3), Unit(3), Within(1, 0.2, 1.), Within(3, 0.02, 1.)], specular).scaled(Scale::Relative),
    absolute("random_on_circle(", 1e-6, &[SHARE], |u| around(u[0], 1.)),
    absolute("random_in_disk(", 1e-6, &[INNER, SHARE], |u| around(u[1], u[0].sqrt())),
    absolute("random_on_sphere(", 1e-6, &[INNER, SHARE], |u| cone(u, -1.)),
    absolute("random_in_sphere(", 2e-6, &[INNER, SHARE, INNER], |u| times(&cone(u, -1.), u[2].cbrt())),
    absolute("random_in_cone(", 2e-6, &[INNER, SHARE, Within(1, -1., 1.)], |u| cone(u, u[2])),
    absolute("random_in_triangle(u: f32x2, a: f32x3", 1e-6, &[SHARE, SHARE, POINT, POINT, POINT], triangle),
    absolute("quat_from_axis_angle(", 5e-7, &[Unit(3), ANGLE], |x| turn(&x[..3], x[3])),
    absolute("quat_between(", 2e-6, &[Unit(3), Unit(3)], between),
    absolute("quat_from_matrix(", 1e-6, &[Rotation], quaternion).scaled(Scale::Turn),
    absolute("quat_mul(", 3e-7, &[Unit(4), Unit(4)], |x| product(&x[..4], &x[4..])),
    absolute("quat_rotate(", 1e-6, &[Unit(4), Unit(3)], |x| turned(&x[..4], &x[4..])),
    absolute("slerp(", 3e-6, &[Unit(4), Unit(4), SHARE], slerp),
    absolute("rotation(angle", 2e-6, &[ANGLE], |x| vec![x[0].cos(), x[0].sin(), -x[0].sin(), x[0].cos()]),
    absolute("rotation(axis", 2e-6, &[Unit(3), ANGLE], |x| matrix(&turn(&x[..3], x[3]))),
    absolute("rotation(q", 2e-6, &[Unit(4)], matrix),
    absolute("rotation_x(", 5e-7, &[ANGLE], |x| matrix(&turn(&X, x[0]))),
    absolute("rotation_y(", 5e-7, &[ANGLE], |x| matrix(&turn(&Y, x[0]))),
    absolute("rotation_z(", 5e-7, &[ANGLE], |x| matrix(&turn(&Z, x[0]))),
    absolute("frame(", 1e-6, &[Unit(3)], frame),
    absolute("look_at(", 2e-6, &[POINT, POINT, Unit(3)], look_at),
];

#[test]
fn errors_are_within_the_documented_bounds() {
    let functions = functions::public();
    let mut complaints = String::new();
    for formula in FORMULAS {
        let function = functions
            .iter()
            .find(|it| it.signature.starts_with(formula.signature))
            .unwrap();
        let documented = functions
            .iter()
            .find(|it| it.name == function.name)
            .unwrap();
        let figure = format!("Error: {:e}", formula.bound);
        assert!(
            documented.docs.contains(&figure),
            "{} lacks {figure}",
            function.name
        );
        for (error, mode) in formula.errors(function).into_iter().zip(Mode::ALL) {
            if error > formula.bound {
                complaints += &format!(
                    "{} is off by {error:e} in {mode:?} math\n",
                    function.signature
                );
            }
        }
    }
    assert!(complaints.is_empty(), "{complaints}");
}

const X: [f64; 3] = [1.0, 0.0, 0.0];
const Y: [f64; 3] = [0.0, 1.0, 0.0];
const Z: [f64; 3] = [0.0, 0.0, 1.0];

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn times(v: &[f64], factor: f64) -> Vec<f64> {
    v.iter().map(|it| it * factor).collect()
}

/// `a + b * factor`
fn plus(a: &[f64], b: &[f64], factor: f64) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b * factor).collect()
}

fn unit(v: &[f64]) -> Vec<f64> {
    times(v, dot(v, v).sqrt().recip())
}

fn cross(a: &[f64], b: &[f64]) -> Vec<f64> {
    [(1, 2), (2, 0), (0, 1)]
        .map(|(i, j)| a[i] * b[j] - a[j] * b[i])
        .into()
}

/// The rows of the two matrices that define OKLab.
const TO_CONES: [[f64; 3]; 3] = [
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
];
const TO_LAB: [[f64; 3]; 3] = [
    [0.2104542553, 0.7936177850, -0.0040720468],
    [1.9779984951, -2.4285922050, 0.4505937099],
    [0.0259040371, 0.7827717662, -0.8086757660],
];

fn oklab(color: &[f64]) -> Vec<f64> {
    let roots = TO_CONES.map(|row| dot(&row, color).cbrt());
    TO_LAB.map(|row| dot(&row, &roots)).into()
}

fn from_oklab(lab: &[f64]) -> Vec<f64> {
    let solve = |[a, b, c]: [[f64; 3]; 3], v: &[f64]| {
        let sum = plus(
            &plus(&times(&cross(&b, &c), v[0]), &cross(&c, &a), v[1]),
            &cross(&a, &b),
            v[2],
        );
        times(&sum, dot(&a, &cross(&b, &c)).recip())
    };
    let mut color = solve(
        TO_CONES,
        &Vec::from_iter(solve(TO_LAB, lab).iter().map(|it| it.powi(3))),
    );
    if color.iter().any(|it| !(0.0..=1.0).contains(it)) {
        color.clear();
    }
    color
}

fn casteljau(points: &[f64], t: f64) -> Vec<f64> {
    match points {
        [_] => points.into(),
        _ => casteljau(&plus(&times(points, 1.0 - t), &points[1..], t), t),
    }
}

fn catmull_rom(x: &[f64]) -> Vec<f64> {
    let basis = [
        [0., -1., 2., -1.],
        [2., 0., -5., 3.],
        [0., 1., 4., -3.],
        [0., 0., -1., 1.],
    ];
    let powers = [0, 1, 2, 3].map(|it| x[4].powi(it));
    vec![dot(&basis.map(|row| dot(&row, &powers)), x) / 2.0]
}

/// For 16 keys, their values, and `t` last: the end's value, or what `inside` makes of the index of
/// a stretch, its width and the share of it.
fn keyed(x: &[f64], inside: impl Fn(usize, f64, f64) -> Vec<f64>) -> Vec<f64> {
    let t = x[x.len() - 1];
    match x[..16].partition_point(|&key| key < t) {
        0 => vec![x[16]],
        16 => vec![x[31]],
        next => inside(
            next - 1,
            x[next] - x[next - 1],
            (t - x[next - 1]) / (x[next] - x[next - 1]),
        ),
    }
}

fn ramp(x: &[f64]) -> Vec<f64> {
    keyed(x, |at, _, t| casteljau(&x[16 + at..18 + at], t))
}

fn keyed_curve(x: &[f64]) -> Vec<f64> {
    keyed(x, |at, width, t| {
        let (a, b) = (x[16 + at], x[17 + at]);
        casteljau(
            &[
                a,
                a + x[32 + at] * width / 3.0,
                b - x[33 + at] * width / 3.0,
                b,
            ],
            t,
        )
    })
}

fn schlick(cosine: f64, head_on: f64) -> f64 {
    head_on + (1.0 - head_on) * (1.0 - cosine).powi(5)
}

fn fresnel(x: &[f64]) -> Vec<f64> {
    let incident = x[0].acos().max(1e-9);
    let sine = incident.sin() * x[1];
    let (less, more) = (incident - sine.asin(), incident + sine.asin());
    match sine {
        ..0.98 => {
            vec![((less.sin() / more.sin()).powi(2) + (less.tan() / more.tan()).powi(2)) / 2.0]
        }
        1.001.. => vec![1.0],
        _ => vec![],
    }
}

fn distribution(cosine: f64, roughness: f64) -> f64 {
    roughness.powi(4) / (PI * (cosine * cosine * (roughness.powi(4) - 1.0) + 1.0).powi(2))
}

fn visibility(light: f64, view: f64, roughness: f64) -> f64 {
    let lambda =
        |cosine: f64| ((1.0 + roughness.powi(4) * (cosine.powi(-2) - 1.0)).sqrt() - 1.0) / 2.0;
    1.0 / ((1.0 + lambda(light) + lambda(view)) * 4.0 * light * view)
}

fn specular(x: &[f64]) -> Vec<f64> {
    let half = unit(&plus(&x[3..6], &x[6..9], 1.0));
    let (view, light) = (dot(&x[..3], &x[3..6]), dot(&x[..3], &x[6..9]));
    if light < -1e-6 {
        return vec![0.0; 3];
    }
    if light.min(view) < 0.01 {
        return vec![];
    }
    let lobe = distribution(dot(&x[..3], &half), x[9]) * visibility(light, view, x[9]) * light;
    x[10..]
        .iter()
        .map(|&it| schlick(dot(&half, &x[3..6]), it) * lobe)
        .collect()
}

fn around(turns: f64, radius: f64) -> Vec<f64> {
    times(&[(turns * TAU).cos(), (turns * TAU).sin()], -radius)
}

/// By Archimedes, equal steps in height cut equal areas from a sphere.
fn cone(u: &[f64], cosine: f64) -> Vec<f64> {
    let height = 1.0 - u[0] * (1.0 - cosine);
    match (1.0 - height * height).sqrt() {
        ..0.019 => vec![],
        radius => [around(u[1], radius), vec![height]].concat(),
    }
}

fn triangle(x: &[f64]) -> Vec<f64> {
    let [b, c] = [x[0], x[1]].map(|it| if x[0] + x[1] > 1.0 { 1.0 - it } else { it });
    plus(
        &plus(&times(&x[2..5], 1.0 - b - c), &x[5..8], b),
        &x[8..],
        c,
    )
}

fn turn(axis: &[f64], angle: f64) -> Vec<f64> {
    [times(axis, (angle / 2.0).sin()), vec![(angle / 2.0).cos()]].concat()
}

fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    let imaginary = plus(&plus(&cross(a, b), a, b[3]), b, a[3]);
    [imaginary, vec![a[3] * b[3] - dot(&a[..3], b)]].concat()
}

fn turned(q: &[f64], v: &[f64]) -> Vec<f64> {
    product(
        &product(q, &[v[0], v[1], v[2], 0.0]),
        &[-q[0], -q[1], -q[2], q[3]],
    )[..3]
        .into()
}

fn matrix(q: &[f64]) -> Vec<f64> {
    [X, Y, Z].map(|axis| turned(q, &axis)).concat()
}

/// `q - (m e) q e`, summed over the three axes, is 4 times the part of `q` that turns as `m` does.
fn quaternion(m: &[f64]) -> Vec<f64> {
    let pure = |v: &[f64]| [v[0], v[1], v[2], 0.0];
    let project = |q: [f64; 4]| {
        let terms = m
            .chunks(3)
            .zip([X, Y, Z])
            .map(|(to, from)| product(&product(&pure(to), &q), &pure(&from)));
        terms.fold(q.to_vec(), |sum, term| plus(&sum, &term, -1.0))
    };
    let parts = [pure(&X), pure(&Y), pure(&Z), [0.0, 0.0, 0.0, 1.0]].map(project);
    unit(
        parts
            .iter()
            .max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)))
            .unwrap(),
    )
}

fn between(x: &[f64]) -> Vec<f64> {
    let (axis, cosine) = (cross(x, &x[3..]), dot(&x[..3], &x[3..]));
    match dot(&axis, &axis).sqrt() {
        _ if cosine < -0.98 => vec![],
        0.0 => turn(&X, 0.0),
        sine => turn(&unit(&axis), sine.atan2(cosine)),
    }
}

fn slerp(x: &[f64]) -> Vec<f64> {
    let cosine = dot(&x[..4], &x[4..]);
    let angle = cosine.abs().min(1.0).acos().max(1e-9);
    let weight = |share: f64| (share * angle).sin() / angle.sin();
    if cosine.abs() < 1e-6 {
        return vec![];
    }
    plus(
        &times(&x[..4], weight(1.0 - x[8])),
        &x[4..],
        weight(x[8]) * cosine.signum(),
    )
}

fn frame(normal: &[f64]) -> Vec<f64> {
    let start = turn(&X, if normal[2] > 0.0 { 0.0 } else { PI });
    matrix(&product(
        &between(&[&turned(&start, &Z), normal].concat()),
        &start,
    ))
}

fn look_at(x: &[f64]) -> Vec<f64> {
    let back = unit(&plus(&x[..3], &x[3..6], -1.0));
    let height = dot(&x[6..], &back);
    if height.is_nan() || height.abs() > 0.98 {
        return vec![];
    }
    let up = unit(&plus(&x[6..], &back, -height));
    [cross(&up, &back), up, back].concat()
}
