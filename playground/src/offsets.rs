//! The compiler counts bytes, and the page UTF-16 units.

pub struct Offsets {
    /// The bytes and the units up to the end of each character that is not ASCII.
    marks: Vec<[usize; 2]>,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        let mut end = [0, 0];
        let marks = text.chars().filter_map(|character| {
            end = [
                end[0] + character.len_utf8(),
                end[1] + character.len_utf16(),
            ];
            (!character.is_ascii()).then_some(end)
        });
        Self {
            marks: marks.collect(),
        }
    }

    pub fn to_units(&self, bytes: usize) -> usize {
        self.convert(bytes, 0, 1)
    }

    pub fn to_bytes(&self, units: usize) -> usize {
        self.convert(units, 1, 0)
    }

    fn convert(&self, offset: usize, from: usize, to: usize) -> usize {
        let passed = self.marks.partition_point(|mark| mark[from] <= offset);
        let mark = self.marks[..passed].last().unwrap_or(&[0, 0]);
        mark[to] + offset - mark[from]
    }
}
