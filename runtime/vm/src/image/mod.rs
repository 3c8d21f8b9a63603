//! Pictures of programs, on any [`Engine`](crate::Engine).
//!
//! The first parameter takes a position, and the signature decides the [`Kind`] of picture.

mod canvas;
mod flat;
mod pen;
mod plot;
mod sampler;
mod solid;

use fmag_bytecode::Signature;

use crate::RunError;
pub use canvas::Canvas;

/// The most pixels along one side.
pub const MAX_SIDE: u32 = 1 << 15;

/// The most pixels in one image.
pub const MAX_PIXELS: u64 = 1 << 27;

/// The colour of what is not finite.
const MARK: [u8; 3] = [255, 0, 255];

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field means")]
pub enum ImageError {
    #[error("the first parameter must be an `f32x2`, to take the pixel's position")]
    NoPosition,
    #[error(
        "a picture needs an `f32x2` first for an image, an `f32` first and 1 to 4 outputs for a \
         plot, or an `f32x3` first and a distance as the first result for a solid"
    )]
    NoKind,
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
    /// In how many pixels the program gave a NaN or an infinity. A plot counts whole columns.
    pub non_finite: u64,
    /// The column and row of the first of those.
    pub first_non_finite: Option<(u32, u32)>,
}

impl Image {
    fn empty(width: u32, height: u32, channels: usize) -> Self {
        Self {
            width,
            height,
            channels,
            pixels: Vec::with_capacity(width as usize * height as usize * channels),
            non_finite: 0,
            first_non_finite: None,
        }
    }

    fn count_non_finite(&mut self, pixel: (u32, u32)) {
        self.non_finite += 1;
        self.first_non_finite.get_or_insert(pixel);
    }
}

/// How a program is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An `f32x2` gets the pixel's centre in [0, 1]², with y up. The outputs are grey, RGB or RGBA:
    /// clamped to [0, 1] and rounded to 8 bits, with no gamma, and NaN as 0.
    Image,
    /// An `f32` runs through its range, or from -5 to 5, and each output is a curve over it.
    Plot,
    /// An `f32` runs through its range, or from 0 to 1, and gives the colour of each column.
    Strip,
    /// An `f32x3` is a point, and the first result its signed distance from a surface, which is lit.
    Solid,
}

impl Kind {
    /// The picture that suits a signature.
    pub fn of(signature: &Signature) -> Result<Self, ImageError> {
        match (Self::of_variable(signature)?, signature.outputs()) {
            (Self::Image, 2) => Err(ImageError::Outputs(2)),
            (Self::Solid, 5) => Err(ImageError::NoKind),
            (kind, _) => Ok(kind),
        }
    }

    /// The same for a result that was never meant as a colour: a pair is then red and green.
    /// Four numbers after the distance of a solid paint it.
    pub fn of_variable(signature: &Signature) -> Result<Self, ImageError> {
        let results = signature.results.as_slice();
        match (position_width(signature), signature.outputs()) {
            (2, 1..=4) => Ok(Self::Image),
            (2, outputs) => Err(ImageError::Outputs(outputs)),
            (1, 3 | 4) if results.len() == 1 => Ok(Self::Strip),
            (1, 1..=4) => Ok(Self::Plot),
            (3, _) if matches!(results, [1] | [1, 3 | 4]) => Ok(Self::Solid),
            _ => Err(ImageError::NoKind),
        }
    }

    /// How many of the first inputs take the position.
    pub fn dimensions(self) -> usize {
        match self {
            Self::Plot | Self::Strip => 1,
            Self::Image => 2,
            Self::Solid => 3,
        }
    }
}

/// Assembly that names no parameters takes a pixel's position in `r0` and `r1`.
fn position_width(signature: &Signature) -> u32 {
    match signature.parameters.as_slice() {
        [x, y, ..] if (&*x.name, x.width, &*y.name, y.width) == ("r0", 1, "r1", 1) => 2,
        parameters => parameters.first().map_or(0, |first| first.width),
    }
}

/// What a canvas shows of its picture, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The point in the middle, where the whole picture is [0, 1]² with y up.
    pub centre: [f64; 2],
    /// How many times the picture is magnified.
    pub zoom: f64,
    /// From where a solid is seen, in radians: around the y axis from z towards x, and upwards.
    pub turn: [f64; 2],
    /// The colour behind a plot or a solid, and beyond the range of the position.
    pub paper: [u8; 3],
    /// Whether an image or a strip is magenta where it is not finite, as the others always are.
    pub marks: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            centre: [0.5; 2],
            zoom: 1.0,
            turn: [0.6, 0.4],
            paper: [u8::MAX; 3],
            marks: false,
        }
    }
}

/// The cast saturates, and turns NaN into 0.
fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
