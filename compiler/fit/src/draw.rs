//! Random indices that do not depend on the width of `usize`, as those of `fastrand` do.

use std::ops::RangeBounds;

use fastrand::Rng;

pub trait Draw {
    fn index(&mut self, range: impl RangeBounds<usize>) -> usize;

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.index(..items.len())])
    }
}

impl Draw for Rng {
    fn index(&mut self, range: impl RangeBounds<usize>) -> usize {
        let bounds = [range.start_bound(), range.end_bound()];
        let [start, end] = bounds.map(|bound| bound.map(|&it| it as u64));
        self.u64((start, end)) as usize
    }
}
