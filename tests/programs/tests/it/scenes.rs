//! Generated distance fields, against their value in f64. `FMAG_SEEDS=1000` tries more of them.

use fastrand::Rng;
use fmag_lang::Options;

use crate::idioms::build;

const FAST: Options = Options::new().with_fast_math(true);

type Point = [f64; 3];

/// An expression of `p`, and its meaning.
struct Field(String, Box<dyn Fn(Point) -> f64>);

impl Field {
    fn join(self, name: &str, other: Self) -> Self {
        let pick = if name == "min" { f64::min } else { f64::max };
        let text = format!("{name}({}, {})", self.0, other.0);
        Self(text, Box::new(move |p| pick(self.1(p), other.1(p))))
    }

    fn negated(self) -> Self {
        Self(format!("-({})", self.0), Box::new(move |p| -self.1(p)))
    }
}

/// Few digits, so that shapes share edges and radii.
fn number(rng: &mut Rng, low: f64, high: f64) -> f64 {
    ((low + rng.f64() * (high - low)) * 50.0).round() / 50.0
}

/// The axes along which shapes lie in a plane, or all three.
fn shape(rng: &mut Rng, axes: &'static [usize], size: f64) -> Field {
    let center = [(); 3].map(|()| number(rng, -1.0, 1.0));
    let radius = number(rng, size / 2.0, size);
    let moved = |&axis: &usize| format!("p[{axis}] - ({})", center[axis]);
    let offset = Vec::from_iter(axes.iter().map(moved)).join(", ");
    let offset = format!("f32x{}({offset})", axes.len());
    let offsets = move |p: Point| axes.iter().map(move |&axis| p[axis] - center[axis]);
    let ball = |radius: f64| {
        let meaning = move |p| offsets(p).map(|it| it * it).sum::<f64>().sqrt() - radius;
        Field(format!("length({offset}) - {radius}"), Box::new(meaning))
    };
    let edge = |slopes: Point| {
        let slope = Vec::from_iter(axes.iter().map(|&axis| slopes[axis].to_string())).join(", ");
        let terms = (axes.iter()).map(|axis| format!("({}) * {}", moved(axis), slopes[*axis]));
        let text = match slope.len() % 4 {
            0 => format!("dot({offset}, f32x{}({slope})) - {radius}", axes.len()),
            _ => format!("{} - {radius}", Vec::from_iter(terms).join(" + ")),
        };
        let products = move |p| {
            offsets(p)
                .zip(axes)
                .map(move |(it, &axis)| it * slopes[axis])
        };
        Field(text, Box::new(move |p| products(p).sum::<f64>() - radius))
    };
    let unit = |axis: usize, sign: f64| std::array::from_fn(|it| sign * f64::from(it == axis));
    let sides = axes
        .iter()
        .flat_map(|&axis| [1.0, -1.0].map(|sign| edge(unit(axis, sign))));
    let block = sides.reduce(|all, side| all.join("max", side)).unwrap();
    match rng.u8(..6) {
        0 => ball(radius),
        1 => ball(radius).join("max", ball(radius / 2.0).negated()),
        2 => block,
        3 => block.join("max", edge([(); 3].map(|()| number(rng, -2.0, 2.0)))),
        4 => block.join("max", ball(radius).negated()),
        _ => {
            let beyond = move |p| offsets(p).map(move |it| it.abs() - radius);
            let meaning = move |p| match beyond(p).fold(f64::MIN, f64::max) {
                inside @ ..0.0 => inside,
                _ => beyond(p).map(|it| it.max(0.0).powi(2)).sum::<f64>().sqrt(),
            };
            let text = format!("sd_box({offset}, f32x{}({radius}))", axes.len());
            Field(text, Box::new(meaning))
        }
    }
}

/// The statements that leave the field in `d`. Some shapes are cut out of the others, if `is_cut`.
fn scene(rng: &mut Rng, count: usize, size: f64, is_cut: bool) -> Field {
    let axes: &[usize] = [&[0, 1][..], &[0, 2], &[0, 1, 2]][rng.usize(..3)];
    let (mut text, mut steps) = ("var d = 1e8;".to_owned(), Vec::new());
    for _ in 0..count {
        let (field, cuts) = (shape(rng, axes, size), is_cut && rng.u8(..12) == 0);
        text += &match cuts {
            true => format!("d = max(d, -({}));\n", field.0),
            false => format!("d = min(d, {});\n", field.0),
        };
        steps.push((field.1, cuts));
    }
    let meaning = move |p| {
        (steps.iter()).fold(
            1e8_f64,
            |d, (it, cuts)| if *cuts { d.max(-it(p)) } else { d.min(it(p)) },
        )
    };
    Field(text, Box::new(meaning))
}

fn source(field: &Field, result: &str) -> String {
    let head = "import \"std/sdf\"; fn main(@range(-1, 1) p: f32x3) -> f32";
    format!("{head} {{ {} return {result}; }}", field.0)
}

/// Some lie on the borders of cells and of the ranges.
fn points(rng: &mut Rng) -> impl Iterator<Item = [f32; 3]> {
    (0..600).map(|_| {
        [(); 3].map(|()| match rng.u8(..4) {
            0 => f32::from(rng.i8(-16..=16)) / 16.0,
            _ => rng.f32() * 2.0 - 1.0,
        })
    })
}

#[test]
fn scenes_keep_their_values() {
    let seeds = std::env::var("FMAG_SEEDS").map_or(10, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let (count, size) = (rng.usize(2..40), [0.1, 0.3, 1.0][rng.usize(..3)]);
        let field = scene(rng, count, size, seed % 2 == 1);
        let result = ["d", "d < 0.02 ? 1 : 0", "sqrt(saturate(d) + 1)"][seed as usize % 3];
        let source = source(&field, result);
        let written = Options::new().with_optimize(false);
        let programs = [written, Options::new(), FAST].map(|options| build(&source, options));
        for point in points(rng) {
            let run = |program| fmag_vm::evaluate(program, &point).unwrap()[0];
            let [written, strict, fast] = programs.each_ref().map(run);
            assert_eq!(strict, written, "seed {seed} at {point:?}");
            let d = field.1(point.map(f64::from));
            let expected = match seed % 3 {
                0 => d,
                1 if (d - 0.02).abs() < 1e-5 => continue,
                1 => f64::from(d < 0.02),
                _ => (d.clamp(0.0, 1.0) + 1.0).sqrt(),
            };
            let error = (f64::from(fast) - expected).abs();
            assert!(
                error < 1e-5 * expected.max(1.0),
                "seed {seed} at {point:?}: {fast}, not {expected}"
            );
        }
    }
}

#[test]
fn scattered_shapes_take_turns() {
    for seed in 0..3 {
        let source = source(&scene(&mut Rng::with_seed(seed), 120, 0.08, false), "d");
        let without_ranges = source.replace("@range(-1, 1)", "");
        let [shared, apart] = [source, without_ranges].map(|it| build(&it, FAST).code().len());
        assert!(shared * 10 < apart * 7, "seed {seed}: {shared} of {apart}");
    }
}
