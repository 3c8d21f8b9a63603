//! Pictures of programs, on any [`Engine`].
//!
//! The first parameter gets the pixel's centre in [0, 1]², with y up. One, three or four outputs
//! are grey, RGB or RGBA: clamped to [0, 1] and rounded to 8 bits, with no gamma, and NaN as 0.

use std::ops::ControlFlow;

use fmag_bytecode::{Parameter, Signature};

use crate::{Engine, RunError};

/// The most pixels along one side.
pub const MAX_SIDE: u32 = 1 << 15;

/// The most pixels in one image.
pub const MAX_PIXELS: u64 = 1 << 27;

/// The most input values in one batch, which bounds the memory used beside the image.
const BATCH_VALUES: usize = 1 << 19;

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field means")]
pub enum ImageError {
    #[error("the first parameter must be an `f32x2`, to take the pixel's position")]
    NoPosition,
    #[error("a picture needs 1, 3 or 4 outputs (grey, RGB or RGBA), but there are {0}")]
    Outputs(usize),
    #[error(
        "cannot make an image of {width}x{height}: each side must be 1 to {MAX_SIDE} pixels, \
         and the whole at most {MAX_PIXELS}"
    )]
    Size { width: u32, height: u32 },
    #[error("`{name}` promises [{low}, {high}], but takes pixel positions between 0 and 1")]
    PositionRange { name: String, low: f32, high: f32 },
    #[error("there is no parameter `{name}` to set; {}", list_settable(.settable))]
    UnknownParameter { name: String, settable: Vec<String> },
    #[error("`{name}` has {width} components, but got {found} values")]
    ValueCount {
        name: String,
        width: u32,
        found: usize,
    },
    #[error("`{name}` promises [{low}, {high}], but got {value}")]
    OutOfRange {
        name: String,
        low: f32,
        high: f32,
        value: f32,
    },
    #[error("the picture was cancelled")]
    Cancelled,
    #[error(transparent)]
    Run(#[from] RunError),
}

fn list_settable(names: &[String]) -> String {
    match names {
        [] => "the program takes only the pixel's position".to_owned(),
        _ => format!("the program has `{}`", names.join("`, `")),
    }
}

/// 8-bit pixels, row after row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// The pixels in a row.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The bytes in a pixel: 1 (grey), 3 (RGB) or 4 (RGBA).
    pub channels: usize,
    /// `width * height * channels` bytes.
    pub pixels: Vec<u8>,
}

/// The size of a picture, and the values of its program's other parameters.
#[derive(Clone, Debug)]
pub struct Canvas {
    width: u32,
    height: u32,
    channels: usize,
    parameters: Vec<Parameter>,
    /// One row of inputs, with room for the position at its start.
    row: Vec<f32>,
}

impl Canvas {
    /// Checks that a program with this signature can be drawn at this size.
    ///
    /// Assembly that names no parameters gets the position in `r0` and `r1`.
    pub fn new(signature: &Signature, width: u32, height: u32) -> Result<Self, ImageError> {
        let (position, parameters) = match signature.parameters.as_slice() {
            [first, ..] if first.width == 2 => signature.parameters.split_at(1),
            [x, y, ..] if (&*x.name, x.width, &*y.name, y.width) == ("r0", 1, "r1", 1) => {
                signature.parameters.split_at(2)
            }
            _ => return Err(ImageError::NoPosition),
        };
        let channels = signature.outputs();
        if ![1, 3, 4].contains(&channels) {
            return Err(ImageError::Outputs(channels));
        }
        let sides = 1..=MAX_SIDE;
        let pixels = u64::from(width) * u64::from(height);
        if !sides.contains(&width) || !sides.contains(&height) || pixels > MAX_PIXELS {
            return Err(ImageError::Size { width, height });
        }
        let side = width.max(height);
        for Parameter { name, range, .. } in position {
            if let Some((low, high)) = *range
                && (low > centre(0, side) || high < centre(side - 1, side))
            {
                let name = name.clone();
                return Err(ImageError::PositionRange { name, low, high });
            }
        }
        let mut row = vec![0.0; 2];
        for parameter in parameters {
            let nearest_zero = |(low, high): (f32, f32)| 0.0_f32.max(low).min(high);
            let value = parameter.range.map_or(0.0, nearest_zero);
            row.extend(std::iter::repeat_n(value, parameter.width as usize));
        }
        Ok(Self {
            width,
            height,
            channels,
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
        self.parameters.iter().scan(2, |next, parameter| {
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
        let total = self.width as usize * self.height as usize;
        let largest = (BATCH_VALUES / self.row.len()).max(1);
        let mut batch = largest.min(4096);
        let mut pixels = Vec::with_capacity(total * self.channels);
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        let mut done = 0;
        while done < total {
            let count = batch.min(total - done);
            self.fill(&mut inputs, done, count);
            outputs.resize(count * self.channels, 0.0);
            let start = std::time::Instant::now();
            engine.run(&inputs, &mut outputs)?;
            if start.elapsed().as_millis() < 50 {
                batch = largest.min(batch * 4);
            }
            pixels.extend(outputs.iter().map(|&value| to_byte(value)));
            done += count;
            if progress(done as u64, total as u64).is_break() {
                return Err(ImageError::Cancelled);
            }
        }
        Ok(Image {
            width: self.width,
            height: self.height,
            channels: self.channels,
            pixels,
        })
    }

    /// Writes the inputs of `count` pixels, from pixel `first` on.
    fn fill(&self, inputs: &mut Vec<f32>, first: usize, count: usize) {
        if inputs.len() < count * self.row.len() {
            *inputs = self.row.repeat(count);
        }
        inputs.truncate(count * self.row.len());
        for (pixel, row) in (first as u32..).zip(inputs.chunks_exact_mut(self.row.len())) {
            row[0] = centre(pixel % self.width, self.width);
            row[1] = centre(self.height - 1 - pixel / self.width, self.height);
        }
    }
}

fn centre(index: u32, side: u32) -> f32 {
    (index as f32 + 0.5) / side as f32
}

/// The cast saturates, and turns NaN into 0.
fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
