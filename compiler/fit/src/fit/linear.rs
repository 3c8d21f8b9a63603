//! Damped linear least squares by modified Gram-Schmidt. The normal equations would square a
//! condition number that is already near 1e7.

/// The equations of a fit, and the most unknowns. Damping adds one equation for each unknown.
pub const POINTS: usize = 96;
pub const MAX_UNKNOWNS: usize = 32;

/// A number for each point.
pub type Row = [f64; POINTS];
pub type Unknowns = [f64; MAX_UNKNOWNS];

/// A column with its damping, aligned for the widest vectors.
#[derive(Clone)]
#[repr(align(64))]
struct Tall([f64; POINTS + MAX_UNKNOWNS]);

/// The order of the sums is fixed, so every processor gives the same bits.
#[inline(always)]
pub fn dot<const N: usize>(left: &[f64; N], right: &[f64; N]) -> f64 {
    let mut sums = [0.0; 16];
    for (left, right) in left
        .as_chunks::<16>()
        .0
        .iter()
        .zip(right.as_chunks::<16>().0)
    {
        for lane in 0..16 {
            sums[lane] = left[lane].mul_add(right[lane], sums[lane]);
        }
    }
    let [a, b, c, d] = halve::<8, 4>(halve::<16, 8>(sums));
    (a + c) + (b + d)
}

#[inline(always)]
fn halve<const N: usize, const HALF: usize>(sums: [f64; N]) -> [f64; HALF] {
    let mut halves = [0.0; HALF];
    for lane in 0..HALF {
        halves[lane] = sums[lane] + sums[lane + HALF];
    }
    halves
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f64; N], scale: f64, term: &[f64; N]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum = scale.mul_add(*term, *sum);
    }
}

/// The QR factors of some columns, each with a row of damping in proportion to its length.
#[derive(Default)]
pub struct Factors {
    q: Vec<Tall>,
    r: Vec<Unknowns>,
}

impl Factors {
    pub fn factor(&mut self, columns: &[Row], damping: f64) {
        self.q.resize(columns.len(), Tall([0.0; _]));
        self.r.resize(columns.len(), [0.0; _]);
        vectorized! {
            for (index, (Tall(tall), column)) in self.q.iter_mut().zip(columns).enumerate() {
                tall[..POINTS].copy_from_slice(column);
                tall[POINTS..].fill(0.0);
                tall[POINTS + index] = (dot(column, column) * damping).sqrt().max(1e-100);
            }
            for index in 0..columns.len() {
                let (done, rest) = self.q.split_at_mut(index + 1);
                let (pivot, r) = (&mut done[index].0, &mut self.r[index]);
                r[index] = dot(pivot, pivot).sqrt();
                let inverse = r[index].recip();
                pivot.iter_mut().for_each(|entry| *entry *= inverse);
                for (Tall(later), projection) in rest.iter_mut().zip(&mut r[index + 1..]) {
                    *projection = dot(pivot, later);
                    add_scaled(later, -*projection, pivot);
                }
            }
        }
    }

    /// The step that best cancels `residuals`. `settle` may change each unknown, last to first,
    /// and the earlier ones then make up for it.
    pub fn solve(&self, residuals: &Row, settle: impl Fn(usize, f64) -> f64) -> Unknowns {
        vectorized! {
            let mut rest = [0.0; _];
            rest[..POINTS].copy_from_slice(residuals);
            let mut step: Unknowns = [0.0; _];
            for (Tall(pivot), unknown) in self.q.iter().zip(&mut step) {
                *unknown = -dot(pivot, &rest);
                add_scaled(&mut rest, *unknown, pivot);
            }
            for (index, r) in self.r.iter().enumerate().rev() {
                let mut sum = step[index];
                for later in index + 1..self.r.len() {
                    sum -= r[later] * step[later];
                }
                step[index] = settle(index, sum / r[index]);
            }
            step
        }
    }
}
