//! Draws a function as `fmagc render` would.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fmag_vm::Simd;
use fmag_vm::image::Canvas;
use salsa::Database as _;

use crate::function::Function;
use crate::obstacle::Obstacle;
use crate::report;

const LARGEST_SIZE: u32 = 2048;

/// The most instructions that one frame runs. A longer program gets a smaller picture.
const FRAME_WORK: usize = 1 << 32;

/// The components of each parameter after the first, by its name.
pub type Values = BTreeMap<String, Vec<f32>>;

pub struct Frame {
    /// The pixels along each side.
    pub size: u32,
    pub rgba: Vec<u8>,
    /// What the parameters were set to.
    pub values: Values,
    /// The cost in one line.
    pub summary: String,
}

/// The `wanted` values may predate an edit, so any that no longer fit are clamped or dropped.
pub fn render(function: Function, size: u32, wanted: &Values) -> Result<Frame, Obstacle> {
    let cost = function.cost()?;
    if !function.is_renderable() {
        let name = function.name();
        return Err(format!(
            "to be previewed, `{name}` must take an f32x2 first, and return f32, f32x3 or f32x4"
        )
        .into());
    }
    let program = cost.program();
    let affordable = (FRAME_WORK / program.code().len().max(1)).isqrt() as u32;
    let size = size.min(affordable).clamp(1, LARGEST_SIZE);
    let mut canvas =
        Canvas::new(program.signature(), size, size).map_err(|error| error.to_string())?;
    for parameter in &program.signature().parameters {
        let (low, high) = parameter.range.unwrap_or((f32::MIN, f32::MAX));
        let values = wanted.get(&parameter.name).into_iter().flatten();
        let values: Vec<_> = values.map(|value| value.clamp(low, high)).collect();
        let _ = canvas.set(&parameter.name, &values);
    }
    let image = canvas.render_with(&Simd::new(program), |_, _| {
        function.context.db.unwind_if_revision_cancelled();
        ControlFlow::Continue(())
    });
    let image = image.map_err(|error| error.to_string())?;
    let values = canvas
        .parameters()
        .map(|(parameter, values)| (parameter.name.clone(), values.to_vec()));
    Ok(Frame {
        size,
        rgba: image.pixels.chunks(image.channels).flat_map(rgba).collect(),
        values: values.collect(),
        summary: report::caption(program),
    })
}

fn rgba(pixel: &[u8]) -> [u8; 4] {
    let mut rgba = [pixel[0], pixel[0], pixel[0], u8::MAX];
    rgba[..pixel.len()].copy_from_slice(pixel);
    rgba
}
