//! A picture before it is drawn: its kind, size, view and inputs.

use std::ops::ControlFlow;

use fmag_bytecode::{Parameter, Signature};

use super::sampler::Sampler;
use super::{
    Image, ImageError, Kind, MAX_PIXELS, MAX_SIDE, View, flat, plot, position_width, solid,
};
use crate::{Engine, RunError};

/// The limit of a view's numbers. Beyond this zoom, neighbouring pixels are the same `f32`.
const FARTHEST: f64 = 1e6;

/// The size of a picture, and the values of its program's other parameters.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(super) kind: Kind,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) outputs: usize,
    pub(super) view: View,
    /// The promised range of each component of the position.
    pub(super) ranges: Vec<Option<(f32, f32)>>,
    parameters: Vec<Parameter>,
    /// One row of inputs, with room for the position at its start.
    pub(super) row: Vec<f32>,
}

impl Canvas {
    /// Checks that a program with this signature can be drawn as an image of this size.
    ///
    /// Assembly that names no parameters gets the position in `r0` and `r1`.
    pub fn new(signature: &Signature, width: u32, height: u32) -> Result<Self, ImageError> {
        if position_width(signature) != 2 {
            return Err(ImageError::NoPosition);
        }
        Self::with_kind(Kind::of(signature)?, signature, width, height)
    }

    /// A canvas for any kind of picture. The signature must suit the kind.
    pub fn with_kind(
        kind: Kind,
        signature: &Signature,
        width: u32,
        height: u32,
    ) -> Result<Self, ImageError> {
        if Kind::of_variable(signature)?.dimensions() != kind.dimensions()
            || (kind == Kind::Strip && signature.outputs() < 3)
        {
            return Err(ImageError::NoKind);
        }
        let in_position = kind.dimensions() / signature.parameters[0].width as usize;
        let (position, parameters) = signature.parameters.split_at(in_position);
        let sides = 1..=MAX_SIDE;
        let pixels = u64::from(width) * u64::from(height);
        if !sides.contains(&width) || !sides.contains(&height) || pixels > MAX_PIXELS {
            return Err(ImageError::Size { width, height });
        }
        let side = width.max(height);
        for Parameter { name, range, .. } in position {
            if let Some((low, high)) = *range
                && kind == Kind::Image
                && (low > centre(0, side) || high < centre(side - 1, side))
            {
                let name = name.clone();
                return Err(ImageError::PositionRange { name, low, high });
            }
        }
        let mut row = vec![0.0; kind.dimensions()];
        for parameter in parameters {
            let nearest_zero = |(low, high): (f32, f32)| 0.0_f32.max(low).min(high);
            let value = parameter.range.map_or(0.0, nearest_zero);
            row.extend(std::iter::repeat_n(value, parameter.width as usize));
        }
        let ranges = position
            .iter()
            .flat_map(|it| std::iter::repeat_n(it.range, it.width as usize));
        Ok(Self {
            kind,
            width,
            height,
            outputs: signature.outputs(),
            view: View::default(),
            ranges: ranges.collect(),
            parameters: parameters.to_vec(),
            row,
        })
    }

    /// The parameters after the position, with their values: 0, or the nearest that the range
    /// allows, until they are set.
    pub fn parameters(&self) -> impl Iterator<Item = (&Parameter, &[f32])> {
        self.placed()
            .map(|(start, parameter)| (parameter, &self.row[start..][..parameter.width as usize]))
    }

    fn placed(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        let first = self.kind.dimensions();
        self.parameters.iter().scan(first, |next, parameter| {
            let start = *next;
            *next += parameter.width as usize;
            Some((start, parameter))
        })
    }

    /// Sets a parameter, from a value for each component or one for all.
    pub fn set(&mut self, name: &str, values: &[f32]) -> Result<(), ImageError> {
        let found = self.placed().find(|(_, parameter)| parameter.name == name);
        let name = name.to_owned();
        let Some((start, &Parameter { width, range, .. })) = found else {
            let settable = self.parameters.iter().map(|p| p.name.clone()).collect();
            return Err(ImageError::UnknownParameter { name, settable });
        };
        let found = values.len();
        if found != 1 && found != width as usize {
            return Err(ImageError::ValueCount { name, width, found });
        }
        if let Some((low, high)) = range
            && let Some(&value) = values.iter().find(|value| !(low..=high).contains(value))
        {
            return Err(ImageError::OutOfRange {
                name,
                low,
                high,
                value,
            });
        }
        let components = &mut self.row[start..][..width as usize];
        for (component, &value) in components.iter_mut().zip(values.iter().cycle()) {
            *component = value;
        }
        Ok(())
    }

    /// Sets all inputs at once, unchecked. Those of the position are there, and are ignored.
    pub fn set_inputs(&mut self, row: &[f32]) -> Result<(), ImageError> {
        let (expected, found) = (self.row.len(), row.len());
        if found != expected {
            return Err(RunError::InputCount { expected, found }.into());
        }
        self.row.copy_from_slice(row);
        Ok(())
    }

    /// Moves, magnifies or turns the picture.
    pub fn set_view(&mut self, view: View) {
        // Unlike `clamp`, this leaves no NaN.
        let limit = |value: f64, low: f64| FARTHEST.min(value.max(low));
        self.view = View {
            centre: view.centre.map(|at| limit(at, -FARTHEST)),
            zoom: limit(view.zoom, FARTHEST.recip()),
            turn: view.turn.map(|angle| limit(angle, -FARTHEST)),
            ..view
        };
    }

    /// The inputs that decide a pixel, counted from the top left. There are none outside the
    /// position's range, or beside a solid.
    pub fn inputs_at(
        &self,
        engine: &dyn Engine,
        pixel: (u32, u32),
    ) -> Result<Option<Vec<f32>>, ImageError> {
        if pixel.0 >= self.width || pixel.1 >= self.height {
            return Ok(None);
        }
        let mut progress = |_, _| ControlFlow::Continue(());
        let position = match self.kind {
            Kind::Solid => solid::point_at(&mut Sampler::new(self, engine, &mut progress), pixel)?,
            _ => self.position(pixel).map(|[x, y]| [x, y, 0.0]),
        };
        let (start, rest) = self.row.split_at(self.kind.dimensions());
        Ok(position.map(|position| [&position[..start.len()], rest].concat()))
    }

    /// Draws the engine's first program.
    pub fn render(&self, engine: &dyn Engine) -> Result<Image, ImageError> {
        self.render_with(engine, |_, _| ControlFlow::Continue(()))
    }

    /// Like [`Self::render`], but between batches it tells `progress` how many pixels are done, of
    /// how many, and stops if that breaks.
    ///
    /// Batches start small and grow while they are quick, so a slow program still answers soon.
    pub fn render_with(
        &self,
        engine: &dyn Engine,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Image, ImageError> {
        let sampler = &mut Sampler::new(self, engine, &mut progress);
        match self.kind {
            Kind::Image | Kind::Strip => flat::draw(sampler),
            Kind::Plot => plot::draw(sampler),
            Kind::Solid => solid::draw(sampler),
        }
    }

    /// The column and row of each pixel, from the top left.
    pub(super) fn pixels(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// Where a pixel lies in the whole picture, which is [0, 1]² with y up.
    pub(super) fn place(&self, (x, y): (u32, u32)) -> [f64; 2] {
        let on_canvas = [
            centre(x, self.width),
            centre(self.height - 1 - y, self.height),
        ];
        [0, 1].map(|axis| {
            self.view.centre[axis] + (f64::from(on_canvas[axis]) - 0.5) / self.view.zoom
        })
    }

    /// The number that a fraction of the whole picture's width stands for.
    pub(super) fn number_at(&self, across: f64) -> f64 {
        let (low, high) = match (self.kind, self.ranges[0]) {
            (Kind::Image, _) | (Kind::Strip, None) => (0.0, 1.0),
            (_, None) => (-5.0, 5.0),
            (_, Some((low, high))) => (low.max(f32::MIN).into(), high.min(f32::MAX).into()),
        };
        low + (high - low) * across
    }

    /// What the first parameter gets at a pixel of a flat picture, if its range allows that.
    pub(super) fn position(&self, pixel: (u32, u32)) -> Option<[f32; 2]> {
        let [across, up] = self.place(pixel);
        let position = [self.number_at(across) as f32, up as f32];
        let admits = |(range, value): (&Option<(f32, f32)>, f32)| {
            range.is_none_or(|(low, high)| (low..=high).contains(&value))
        };
        self.ranges
            .iter()
            .zip(position)
            .all(admits)
            .then_some(position)
    }
}

fn centre(index: u32, side: u32) -> f32 {
    (index as f32 + 0.5) / side as f32
}
