//! Smooth lines and numerals on an RGB image. Points are in pixels from its top left corner.

use super::Image;

pub type Point = [f64; 2];

/// The size of a numeral, and the step from one to the next, in units of the strokes below.
pub const NUMERAL_HEIGHT: f64 = 8.0;
pub const NUMERAL_STEP: f64 = 6.5;

/// One stroke through points, each written as its column (0 to 4) and its row (0 to 8).
fn numeral(character: char) -> &'static [u8] {
    match character {
        '0' => &[10, 30, 42, 46, 38, 18, 6, 2, 10],
        '1' => &[11, 20, 28, 18, 38],
        '2' => &[1, 10, 30, 41, 43, 8, 48],
        '3' => &[1, 10, 30, 41, 43, 34, 24, 34, 45, 47, 38, 18, 7],
        '4' => &[38, 30, 6, 46],
        '5' => &[40, 0, 3, 33, 44, 47, 38, 18, 7],
        '6' => &[30, 10, 2, 7, 18, 38, 47, 45, 34, 14, 5],
        '7' => &[0, 40, 18],
        '8' => &[14, 3, 1, 10, 30, 41, 43, 34, 14, 5, 7, 18, 38, 47, 45, 34],
        '9' => &[43, 34, 14, 3, 1, 10, 30, 41, 46, 38, 18],
        '-' => &[15, 45],
        '.' => &[28, 28],
        'e' => &[6, 46, 44, 33, 13, 4, 7, 18, 48],
        _ => &[],
    }
}

/// Lines gather as coverage until they are painted, so that they are no darker where they meet.
pub struct Pen {
    pub image: Image,
    coverage: Vec<u8>,
}

impl Pen {
    pub fn new(width: u32, height: u32, paper: [u8; 3]) -> Self {
        let count = width as usize * height as usize;
        let mut image = Image::empty(width, height, 3);
        image.pixels.extend((0..count).flat_map(|_| paper));
        let coverage = vec![0; count];
        Self { image, coverage }
    }

    pub fn line(&mut self, from: Point, to: Point, thickness: f64) {
        let reach = thickness / 2.0 + 0.5;
        let span = |axis: usize, side: u32| {
            let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
            (low - reach) as u32..side.min((high + reach).ceil() as u32)
        };
        let along = [to[0] - from[0], to[1] - from[1]];
        let squared_length = (along[0] * along[0] + along[1] * along[1]).max(f64::MIN_POSITIVE);
        for y in span(1, self.image.height) {
            for x in span(0, self.image.width) {
                let away = [f64::from(x) + 0.5 - from[0], f64::from(y) + 0.5 - from[1]];
                let part = (away[0] * along[0] + away[1] * along[1]) / squared_length;
                let [dx, dy] = [0, 1].map(|axis| away[axis] - along[axis] * part.clamp(0.0, 1.0));
                let covered = &mut self.coverage[(y * self.image.width + x) as usize];
                *covered = (*covered).max(((reach - dx.hypot(dy)) * 255.0) as u8);
            }
        }
    }

    /// Writes a number from its top left corner.
    pub fn write(&mut self, text: &str, corner: Point, unit: f64, thickness: f64) {
        for (index, character) in text.chars().enumerate() {
            let left = corner[0] + index as f64 * NUMERAL_STEP * unit;
            let point = |at: u8| {
                let (column, row) = (f64::from(at / 10), f64::from(at % 10));
                [left + column * unit, corner[1] + row * unit]
            };
            for pair in numeral(character).windows(2) {
                self.line(point(pair[0]), point(pair[1]), thickness);
            }
        }
    }

    /// Colours the lines that were drawn since the last time.
    pub fn paint(&mut self, colour: [u8; 3], opacity: f32) {
        let pixels = self.image.pixels.chunks_exact_mut(3);
        for (pixel, covered) in pixels.zip(&mut self.coverage).filter(|it| *it.1 > 0) {
            let share = opacity * f32::from(std::mem::take(covered)) / 255.0;
            for (old, new) in pixel.iter_mut().zip(colour) {
                *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
            }
        }
    }
}
