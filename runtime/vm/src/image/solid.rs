//! A signed distance field as a lit solid. The rays of a batch march in step.

use std::array::from_fn;

use super::sampler::Sampler;
use super::{Canvas, Image, ImageError, MARK, to_byte};

type Vector = [f32; 3];

/// The radius that the picture shows, unless the solid is larger or much smaller.
const USUAL_RADIUS: f32 = 1.5;

/// How far from the centre the surface is looked for.
const HORIZON: f32 = 4096.0;

const MOST_STEPS: usize = 192;

/// The directions in which the field is sampled for its normal.
const TETRAHEDRON: [Vector; 4] = [[1., -1., -1.], [-1., -1., 1.], [-1., 1., -1.], [1., 1., 1.]];

const SURFACE: Vector = [0.86, 0.5, 0.24];

/// Where an endless solid is cut open.
const CUT: Vector = [0.3, 0.42, 0.6];

/// The part of space that is drawn, and the camera.
struct Stage {
    centre: Vector,
    /// What fills the shorter side of the picture.
    radius: f32,
    /// Rays stay in the cube between these coordinates.
    bounds: (f32, f32),
    eye: Vector,
    /// To the right, upwards, and towards the eye.
    axes: [Vector; 3],
    /// A part of a pixel's size: how near the surface a ray has to come.
    precision: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Missed,
    Surface,
    /// The ray entered the cube inside the solid, through a face across this axis.
    Cut(usize),
    NotFinite,
}

struct Ray {
    direction: Vector,
    /// Where it is next sampled, and where it ended.
    at: f32,
    exit: f32,
    face: usize,
    /// The farthest sample that was outside the solid, and the nearest that was inside.
    outside: Option<f32>,
    inside: Option<f32>,
    end: Option<End>,
}

pub fn draw(sampler: &mut Sampler) -> Result<Image, ImageError> {
    let (canvas, stage) = (sampler.canvas, Stage::new(sampler)?);
    let mut image = Image::empty(canvas.width, canvas.height, 3);
    let mut pixels = canvas.pixels();
    loop {
        let batch: Vec<_> = pixels.by_ref().take(sampler.batch).collect();
        if batch.is_empty() {
            return Ok(image);
        }
        let rays = stage.march(sampler, &batch)?;
        let hits = rays.iter().filter(|ray| ray.end == Some(End::Surface));
        let around = |ray| TETRAHEDRON.map(|to| stage.near(stage.point(ray), to, stage.precision));
        let samples = sampler.run(&Vec::from_iter(hits.flat_map(around)))?;
        let mut colours = (0..).step_by(4).map(|row| match &samples[1..] {
            [red, green, blue, _] => [red, green, blue].map(|it| it[row].clamp(0.0, 1.0)),
            _ => SURFACE,
        });
        let mut normals = samples[0].chunks_exact(4).map(|distances| {
            let corners = TETRAHEDRON.iter().zip(distances);
            unit(corners.fold([0.0; 3], |sum, (&to, &distance)| along(sum, to, distance)))
        });
        for (ray, &pixel) in rays.iter().zip(&batch) {
            image.pixels.extend(match ray.end {
                Some(End::Surface) => stage.light(
                    colours.next().unwrap_or(SURFACE),
                    normals.next().unwrap_or_default(),
                ),
                Some(End::Cut(face)) => {
                    let outwards = -ray.direction[face].signum();
                    stage.light(CUT, from_fn(|axis| f32::from(axis == face) * outwards))
                }
                Some(End::NotFinite) => MARK,
                Some(End::Missed) | None => canvas.view.paper,
            });
            if ray.end == Some(End::NotFinite) {
                image.count_non_finite(pixel);
            }
        }
        sampler.advance(batch.len())?;
    }
}

/// Where a pixel's ray meets the solid, or a value that is not finite.
pub fn point_at(sampler: &mut Sampler, pixel: (u32, u32)) -> Result<Option<Vector>, ImageError> {
    let stage = Stage::new(sampler)?;
    let ray = &stage.march(sampler, &[pixel])?[0];
    let is_stopped = ray.end.is_some_and(|end| end != End::Missed);
    Ok(is_stopped.then(|| stage.point(ray)))
}

impl Stage {
    fn new(sampler: &mut Sampler) -> Result<Self, ImageError> {
        let canvas = sampler.canvas;
        let (low, high) = canvas.ranges[0].unwrap_or((f32::MIN, f32::MAX));
        let middle = if low < 0.0 && high > 0.0 {
            0.0
        } else {
            low.midpoint(high)
        };
        let whole = (high - middle).max(middle - low);
        // Sizes go in steps, so that a solid is seen to grow with its parameters.
        let (radius, half) = match reach(sampler, middle, whole.min(HORIZON), (low, high))? {
            Some(0.25..=USUAL_RADIUS) => (USUAL_RADIUS, 2.0 * USUAL_RADIUS),
            Some(reach) => {
                let radius = USUAL_RADIUS * (reach / USUAL_RADIUS).log2().ceil().exp2();
                (radius, 2.0 * radius)
            }
            None if whole <= 8.0 => (1.7 * whole, whole),
            None => (3.4, 2.0),
        };
        let half = half / (canvas.view.zoom as f32).min(1.0);
        let [(sin_around, cos_around), (sin_up, cos_up)] =
            canvas.view.turn.map(|angle| (angle as f32).sin_cos());
        let back = [sin_around * cos_up, sin_up, cos_around * cos_up];
        let up = [-sin_around * sin_up, cos_up, -cos_around * sin_up];
        let side = canvas.width.min(canvas.height) as f32 * canvas.view.zoom as f32;
        Ok(Self {
            centre: [middle; 3],
            radius,
            bounds: ((middle - half).max(low), (middle + half).min(high)),
            eye: along([middle; 3], back, 6.0 * half),
            axes: [[cos_around, 0.0, -sin_around], up, back],
            precision: (0.5 * radius / side.max(256.0)).max(1e-5 * half),
        })
    }

    fn ray(&self, canvas: &Canvas, pixel: (u32, u32)) -> Ray {
        let sides = [canvas.width as f32, canvas.height as f32];
        let scale = 2.1 * self.radius / sides[0].min(sides[1]);
        let place = canvas.place(pixel);
        let [x, y] = [0, 1].map(|axis| (place[axis] as f32 - 0.5) * sides[axis] * scale);
        let target = along(along(self.centre, self.axes[0], x), self.axes[1], y);
        let direction = unit(along(target, self.eye, -1.0));
        let (mut at, mut exit, mut face) = (0.0, f32::INFINITY, 0);
        for (axis, (eye, pace)) in self.eye.into_iter().zip(direction).enumerate() {
            let [a, b] = [self.bounds.0, self.bounds.1].map(|wall| (wall - eye) / pace);
            if a.min(b) > at {
                (at, face) = (a.min(b), axis);
            }
            exit = exit.min(a.max(b));
        }
        let is_through_cube = at < exit && exit.is_finite();
        Ray {
            direction,
            at,
            exit,
            face,
            outside: None,
            inside: None,
            end: (!is_through_cube).then_some(End::Missed),
        }
    }

    fn march(&self, sampler: &mut Sampler, pixels: &[(u32, u32)]) -> Result<Vec<Ray>, ImageError> {
        let rays = pixels.iter().map(|&pixel| self.ray(sampler.canvas, pixel));
        let mut rays: Vec<_> = rays.collect();
        let mut moving: Vec<_> = rays.iter_mut().collect();
        for step in 0..MOST_STEPS {
            moving.retain(|ray| ray.end.is_none());
            let points: Vec<_> = moving.iter().map(|ray| self.point(ray)).collect();
            // Late steps are longer, so that a ray that grazes a surface still gets past it.
            let shortest = self.precision * (1.0 + (step as f32 / 32.0).powi(3));
            for (ray, distance) in moving.iter_mut().zip(sampler.distances(&points)?) {
                self.step(ray, distance, shortest);
            }
        }
        Ok(rays)
    }

    /// A field may overstate its distances, so steps are limited, and one that lands inside is
    /// halved until it is on the surface.
    fn step(&self, ray: &mut Ray, distance: f32, shortest: f32) {
        *(if distance > 0.0 {
            &mut ray.outside
        } else {
            &mut ray.inside
        }) = Some(ray.at);
        match (ray.outside, ray.inside) {
            _ if !distance.is_finite() => ray.end = Some(End::NotFinite),
            (None, _) => ray.end = Some(End::Cut(ray.face)),
            (Some(outside), Some(inside)) if inside - outside <= 1.5 * self.precision => {
                ray.end = Some(End::Surface);
            }
            (Some(outside), Some(inside)) => ray.at = outside.midpoint(inside),
            _ if ray.at >= ray.exit => ray.end = Some(End::Missed),
            _ => {
                let longest = (self.bounds.1 - self.bounds.0) / 24.0;
                ray.at = ray.exit.min(ray.at + distance.min(longest).max(shortest));
            }
        }
    }

    fn point(&self, ray: &Ray) -> Vector {
        self.near(self.eye, ray.direction, ray.at)
    }

    /// Rounding must not take a point out of the parameter's range.
    fn near(&self, start: Vector, direction: Vector, length: f32) -> Vector {
        along(start, direction, length).map(|it| it.max(self.bounds.0).min(self.bounds.1))
    }

    /// The lights turn with the camera. A field that is flat here has no normal, and faces it.
    fn light(&self, colour: Vector, normal: Vector) -> [u8; 3] {
        let normal = match normal.iter().all(|it| it.is_finite()) {
            true => self.axes.map(|axis| dot(axis, normal)),
            false => [0.0, 0.0, 1.0],
        };
        let lit = |from: Vector| dot(normal, unit(from)).max(0.0);
        let diffuse = 0.04 + 0.8 * lit([-0.5, 0.7, 0.6]) + 0.16 * lit([0.8, -0.2, 0.4]);
        let gloss = 0.3 * lit([-0.5, 0.7, 1.65]).powi(48);
        colour.map(|it| to_byte((it * it * diffuse + gloss).sqrt()))
    }
}

/// How far from the middle the surface goes, if it ends within `half`. A grid closes in on it.
fn reach(
    sampler: &mut Sampler,
    middle: f32,
    mut half: f32,
    (low, high): (f32, f32),
) -> Result<Option<f32>, ImageError> {
    const CELLS: i16 = 7;
    let mut reach = None;
    for round in 0..12 {
        let cell = half / f32::from(CELLS);
        let line = || (-CELLS..=CELLS).map(|it| (middle + f32::from(it) * cell).clamp(low, high));
        let plane = |x| line().flat_map(move |y| line().map(move |z| [x, y, z]));
        let points: Vec<_> = line().flat_map(plane).collect();
        let samples = points.iter().zip(sampler.distances(&points)?);
        let near = samples.filter(|(_, distance)| (f32::MIN..=cell).contains(distance));
        // A field may overstate how deep a point lies.
        let near = near.map(|(point, distance)| (point, distance.max(-cell)));
        let reaches = near.map(|(&point, distance)| length(point.map(|it| it - middle)) - distance);
        let farthest = reaches.reduce(f32::max).filter(|&it| it > 0.0);
        let next = farthest.unwrap_or(0.0) + 2.0 * cell;
        if round == 0 && farthest.is_some_and(|it| it > half) {
            return Ok(None);
        }
        reach = farthest.or(reach);
        if next > 0.8 * half {
            break;
        }
        half = next;
    }
    Ok(reach)
}

fn along(start: Vector, direction: Vector, length: f32) -> Vector {
    from_fn(|axis| start[axis] + direction[axis] * length)
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

fn unit(vector: Vector) -> Vector {
    along([0.0; 3], vector, length(vector).recip())
}
