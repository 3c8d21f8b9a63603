//! Images and strips, where the outputs are a pixel's colour.

use std::array::from_fn;

use super::sampler::Sampler;
use super::{Image, ImageError, MARK, to_byte};

pub fn draw(sampler: &mut Sampler) -> Result<Image, ImageError> {
    let canvas = sampler.canvas;
    let channels = match canvas.outputs {
        1 if !canvas.view.marks => 1,
        outputs => outputs.max(3),
    };
    let [red, green, blue] = canvas.view.paper;
    let mut image = Image::empty(canvas.width, canvas.height, channels);
    let mut pixels = canvas.pixels();
    loop {
        let batch = pixels.by_ref().take(sampler.batch);
        let batch: Vec<_> = batch.map(|pixel| (pixel, canvas.position(pixel))).collect();
        if batch.is_empty() {
            return Ok(image);
        }
        let positions: Vec<_> = batch.iter().filter_map(|it| it.1).collect();
        let outputs = sampler.run(&positions)?;
        let mut rows = (0..positions.len()).map(|row| rgba(&outputs, row));
        for &(pixel, position) in &batch {
            let row = position.and_then(|_| rows.next());
            let mut colour = row.map_or([red, green, blue, u8::MAX], |it| it.map(to_byte));
            if row.is_some_and(|row| !row.iter().all(|value| value.is_finite())) {
                image.count_non_finite(pixel);
                if canvas.view.marks {
                    colour = [MARK[0], MARK[1], MARK[2], u8::MAX];
                }
            }
            image.pixels.extend_from_slice(&colour[..channels]);
        }
        sampler.advance(batch.len())?;
    }
}

fn rgba(outputs: &[Vec<f32>], row: usize) -> [f32; 4] {
    match outputs {
        [grey] => [grey[row], grey[row], grey[row], 1.0],
        _ => from_fn(|channel| {
            outputs
                .get(channel)
                .map_or(f32::from(channel == 3), |it| it[row])
        }),
    }
}
