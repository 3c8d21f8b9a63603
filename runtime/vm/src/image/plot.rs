//! Curves over one number, with a grid and numbered axes. The curves set the vertical scale.

use super::pen::{NUMERAL_HEIGHT, NUMERAL_STEP, Pen, Point};
use super::sampler::Sampler;
use super::{Image, ImageError, MARK};

/// For x, y, z and w. A single curve is blue.
const COLOURS: [[u8; 3]; 4] = [
    [229, 72, 77],
    [48, 164, 108],
    [55, 138, 240],
    [214, 152, 20],
];

/// The numbers at the two ends of one side of the picture: left and right, or top and bottom.
struct Axis {
    ends: [f64; 2],
    pixels: f64,
}

impl Axis {
    fn pixel(&self, number: f64) -> f64 {
        let [first, last] = self.ends;
        // Far enough outside that a line towards it keeps its slope on the picture.
        ((number - first) / (last - first)).clamp(-1e3, 1e3) * self.pixels
    }

    /// Round numbers that are at least `apart` pixels apart, with their places.
    fn ticks(&self, apart: f64) -> Vec<(f64, f64)> {
        let [first, last] = self.ends;
        let least = (last - first).abs() * apart / self.pixels;
        if !least.is_normal() {
            return Vec::new();
        }
        let exponent = least.log10().floor() as i32;
        let power = 10_f64.powi(exponent);
        let factor = [1, 2, 5].into_iter().find(|&it| it as f64 * power >= least);
        let factor: i64 = factor.unwrap_or(10);
        let steps = |number: f64| number / (factor as f64 * power);
        let (low, high) = (steps(first.min(last)), steps(first.max(last)));
        // Through its decimal digits, 3 × 0.1 is 0.3.
        let number = |step: i64| {
            format!("{}e{exponent}", step.checked_mul(factor)?)
                .parse()
                .ok()
        };
        let numbers = ((low - 1e-6).ceil() as i64..=(high + 1e-6).floor() as i64).map_while(number);
        numbers.map(|it| (it, self.pixel(it))).collect()
    }
}

pub fn draw(sampler: &mut Sampler) -> Result<Image, ImageError> {
    let canvas = sampler.canvas;
    let (columns, positions): (Vec<_>, Vec<_>) = (0..canvas.width)
        .filter_map(|x| Some((x, canvas.position((x, 0))?)))
        .unzip();
    let outputs = sampler.run(&positions)?;

    let (width, height) = (f64::from(canvas.width), f64::from(canvas.height));
    let edge = |side: f64| canvas.number_at(canvas.view.centre[0] + side / canvas.view.zoom);
    let across = Axis {
        ends: [-0.5, 0.5].map(edge),
        pixels: width,
    };
    let (mut has_pole, step) = (false, (across.ends[1] - across.ends[0]) / width);
    for (curve, values) in outputs.iter().enumerate() {
        let samples = positions.iter().map(|it| it[0]).zip(values.iter().copied());
        let finite = samples.filter(|it| it.1.is_finite());
        if let Some(peak) = finite.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) {
            has_pole |= keeps_growing(sampler, curve, peak, step)?;
        }
    }
    let down = Axis {
        ends: top_and_bottom(&outputs.concat(), has_pole),
        pixels: height,
    };
    let unit = ((width * height).sqrt() / 420.0).max(1.0);
    let ticks = [across.ticks(64.0 * unit), down.ticks(36.0 * unit)];
    let paper = canvas.view.paper;
    let ink = [if paper[1] < 128 { u8::MAX } else { 0 }; 3];
    let mut pen = Pen::new(canvas.width, canvas.height, paper);

    for (is_axis, opacity) in [(false, 0.12), (true, 0.5)] {
        let lines = |side: usize| {
            let chosen = ticks[side].iter().filter(|it| (it.0 == 0.0) == is_axis);
            Vec::from_iter(chosen.map(|it| it.1.floor() + 0.5))
        };
        for x in lines(0) {
            pen.line([x, 0.0], [x, height], unit.round());
        }
        for y in lines(1) {
            pen.line([0.0, y], [width, y], unit.round());
        }
        pen.paint(ink, opacity);
    }
    let is_broken = |row: usize| outputs.iter().any(|curve| !curve[row].is_finite());
    for (_, &x) in columns.iter().enumerate().filter(|it| is_broken(it.0)) {
        (0..canvas.height).for_each(|y| pen.image.count_non_finite((x, y)));
        let x = f64::from(x) + 0.5;
        pen.line([x, 0.0], [x, height], 1.0);
    }
    pen.paint(MARK, 0.4);
    for (curve, values) in outputs.iter().enumerate() {
        let mut last = None;
        for (index, (&x, &value)) in columns.iter().zip(values).enumerate() {
            last = last.filter(|_| !has_pole_before(values, index));
            let value = Some(value).filter(|value| value.is_finite());
            let point = value.map(|value| [f64::from(x) + 0.5, down.pixel(value.into())]);
            if let Some(point) = point {
                pen.line(last.unwrap_or(point), point, 1.8 * unit);
            }
            last = point;
        }
        pen.paint(COLOURS[if canvas.outputs == 1 { 2 } else { curve }], 1.0);
    }
    let labels = labels(&ticks, [width, height], unit);
    // A rim of paper keeps a number legible on top of a curve.
    for (colour, thickness, opacity) in [(paper, 5.0, 0.9), (ink, 1.1, 0.8)] {
        for (text, corner) in &labels {
            pen.write(text, *corner, unit, thickness * unit);
        }
        pen.paint(colour, opacity);
    }
    sampler.advance(canvas.width as usize * canvas.height as usize)?;
    Ok(pen.image)
}

/// Whether the curve runs off ever faster, and at `index` comes back from the other side.
fn has_pole_before(values: &[f32], index: usize) -> bool {
    let around = values.get(index.wrapping_sub(3)..index + 3);
    around.is_some_and(|it| {
        let [a, b, jump, c, d] = std::array::from_fn(|at| it[at + 1] - it[at]);
        let steepens = |outer: f32, inner: f32| inner / outer > 1.0 && jump / inner < -1.0;
        steepens(a, b) && steepens(d, c)
    })
}

/// Whether a curve is far larger within `step` of its largest sample. That tells a pole from a peak.
fn keeps_growing(
    sampler: &mut Sampler,
    curve: usize,
    (mut at, sampled): (f32, f32),
    mut step: f64,
) -> Result<bool, ImageError> {
    const PARTS: i32 = 16;
    let (low, high) = sampler.canvas.ranges[0].unwrap_or((f32::MIN, f32::MAX));
    let mut largest = sampled.abs();
    for _ in 0..3 {
        step /= f64::from(PARTS);
        let near = (-PARTS..=PARTS).map(|part| f64::from(at) + step * f64::from(part));
        let near = Vec::from_iter(near.map(|x| [(x as f32).max(low).min(high)]));
        for (&[x], value) in near.iter().zip(sampler.run(&near)?.swap_remove(curve)) {
            if value.abs() > largest {
                (at, largest) = (x, value.abs());
            }
        }
    }
    Ok(largest > 4.0 * sampled.abs())
}

/// A span around the values, with room for the numbers. A pole does not flatten the rest.
fn top_and_bottom(outputs: &[f32], has_pole: bool) -> [f64; 2] {
    let finite = outputs.iter().filter(|value| value.is_finite());
    let mut values: Vec<_> = finite.map(|&value| f64::from(value)).collect();
    if values.is_empty() {
        return [1.0, -1.0];
    }
    values.sort_by(f64::total_cmp);
    let without = |count: usize| (values[count], values[values.len() - 1 - count]);
    let (all, most) = (without(0), without(values.len() / 50));
    let is_cut = has_pole && most.0 < most.1 && all.1 - all.0 > 8.0 * (most.1 - most.0);
    let (low, high) = if is_cut { most } else { all };
    let span = match high - low {
        0.0 if low == 0.0 => 10.0,
        0.0 => 10.0 * low.abs(),
        span => span,
    };
    [high + 0.08 * span, low - 0.12 * span]
}

/// The numbers along the bottom and the left edge, each with its top left corner.
fn labels(ticks: &[Vec<(f64, f64)>; 2], size: Point, unit: f64) -> Vec<(String, Point)> {
    let (margin, tall) = (4.0 * unit, NUMERAL_HEIGHT * unit);
    let bottom = size[1] - margin - tall;
    let across = ticks[0].iter().map(|&(number, x)| {
        let text = spell(number);
        let wide = text.len() as f64 * NUMERAL_STEP * unit;
        let left = (x - wide / 2.0).min(size[0] - wide).max(margin);
        (text, [left.floor() + 0.5, bottom])
    });
    let down = ticks[1].iter().map(|&(number, y)| {
        let top = (y - tall / 2.0).floor() + 0.5;
        (spell(number), [margin + 0.5, top])
    });
    let fits = |(_, [_, top]): &(String, Point)| (0.0..bottom - tall - margin).contains(top);
    across.chain(down.filter(fits)).collect()
}

fn spell(number: f64) -> String {
    match number.abs() {
        0.0 | 1e-4..1e6 => number.to_string(),
        _ => format!("{number:e}"),
    }
}
