//! The arithmetic that built functions and the optimizer's graphs have in common.

use crate::Tolerance;
use crate::routine::Routine;

/// An operand: an operation's index, or an entry of the constant pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(pub u32);

const CONSTANT_TAG: u32 = 1 << 31;
const UNIFORM_TAG: u32 = 3 << 30;

impl Id {
    pub const ZERO: Self = Self(CONSTANT_TAG);
    pub const ONE: Self = Self(CONSTANT_TAG | 1);
    pub const MINUS_ONE: Self = Self(CONSTANT_TAG | 2);

    pub fn of_node(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn of_number(index: usize) -> Self {
        Self(CONSTANT_TAG | index as u32)
    }

    pub fn of_uniform(index: usize) -> Self {
        Self(UNIFORM_TAG | index as u32)
    }

    /// The index of the operation, unless this is a constant.
    pub fn node(self) -> Option<usize> {
        (!self.is_constant()).then_some(self.0 as usize)
    }

    /// Whether an instruction can hold it as a literal. That is a number, or after
    /// [hoisting](crate::passes::hoist) a value of the setup program.
    pub fn is_constant(self) -> bool {
        self.0 & CONSTANT_TAG != 0
    }

    pub fn is_number(self) -> bool {
        self.0 & UNIFORM_TAG == CONSTANT_TAG
    }

    pub fn is_uniform(self) -> bool {
        self.0 >= UNIFORM_TAG
    }

    /// The index among the operations or in the pool, whichever applies.
    pub fn index(self) -> usize {
        (self.0 & !UNIFORM_TAG) as usize
    }

    /// The new name of this operand, where `map` has the new name of each operation.
    pub fn through(self, map: &[Id]) -> Id {
        self.node().map_or(self, |index| map[index])
    }
}

/// Whether scaling by `value` changes no digits.
pub(crate) fn is_power_of_two(value: f32) -> bool {
    value.to_bits().trailing_zeros() >= f32::MANTISSA_DIGITS - 1
}

/// `a * b + c`, rounded once. Sums, products, negations and copies are all of this shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fma {
    pub a: Id,
    pub b: Id,
    pub c: Id,
}

impl Fma {
    pub fn new(a: Id, b: Id, c: Id) -> Self {
        Self { a, b, c }
    }

    pub fn sum(left: Id, right: Id) -> Self {
        Self::new(left, Id::ONE, right)
    }

    pub fn difference(left: Id, right: Id) -> Self {
        Self::new(right, Id::MINUS_ONE, left)
    }

    pub fn product(left: Id, right: Id) -> Self {
        Self::new(left, right, Id::ZERO)
    }

    pub fn negation(value: Id) -> Self {
        Self::product(value, Id::MINUS_ONE)
    }

    pub fn copy(value: Id) -> Self {
        Self::product(value, Id::ONE)
    }

    /// The operand, if this only copies it.
    pub fn copied(self) -> Option<Id> {
        (self == Self::copy(self.a)).then_some(self.a)
    }

    /// The operand, if this only negates it.
    pub fn negated(self) -> Option<Id> {
        (self == Self::negation(self.a)).then_some(self.a)
    }

    pub fn map(self, mut f: impl FnMut(Id) -> Id) -> Self {
        Self::new(f(self.a), f(self.b), f(self.c))
    }
}

/// One result of a routine, before `expand` puts its code in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    /// Which of the planner's plans has the code.
    pub plan: u32,
    pub result: u16,
    count: u8,
    slots: [Id; Routine::MOST_ARGUMENTS],
}

impl Call {
    pub fn new(plan: u32, arguments: &[Id]) -> Self {
        let mut slots = [Id::ZERO; Routine::MOST_ARGUMENTS];
        slots[..arguments.len()].copy_from_slice(arguments);
        Self {
            plan,
            result: 0,
            count: arguments.len() as u8,
            slots,
        }
    }

    pub fn arguments(&self) -> &[Id] {
        &self.slots[..self.count.into()]
    }

    pub fn with_result(self, result: usize) -> Self {
        let result = result as u16;
        Self { result, ..self }
    }
}

/// A pure operation on `f32` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// A value from outside: an input, a phi or the result of a call.
    Given,
    Fma(Fma),
    /// `guard > 0 ? value : fallback`.
    Fmag {
        value: Fma,
        fallback: Id,
        guard: Id,
    },
    /// With a NaN the result is either operand, which lets the compiler keep the cheaper one.
    Min(Id, Id),
    /// As `Min`.
    Max(Id, Id),
    Abs(Id),
    /// Only in an [`Outline`](crate::outline::Outline).
    Call(Call),
    /// A copy by which derivatives are taken. It lasts until they are.
    Variable(Id),
    /// The derivative of a value by a variable.
    Slope(Id, Id),
    /// A copy at the edge of a function that has a tolerance: a result, with that tolerance, or an
    /// argument. It lasts until the tolerance is spent.
    Boundary(Id, Option<Tolerance>),
}

impl Op {
    pub fn copy(value: Id) -> Self {
        Self::Fma(Fma::copy(value))
    }

    pub fn select(then: Id, otherwise: Id, guard: Id) -> Self {
        Self::Fmag {
            value: Fma::copy(then),
            fallback: otherwise,
            guard,
        }
    }

    /// The true arm, the false arm and the guard, if this only chooses between two values.
    pub fn as_select(self) -> Option<(Id, Id, Id)> {
        match self {
            Self::Fmag {
                value,
                fallback,
                guard,
            } => Some((value.copied()?, fallback, guard)),
            _ => None,
        }
    }

    pub fn as_fma(self) -> Option<Fma> {
        match self {
            Self::Fma(fma) => Some(fma),
            _ => None,
        }
    }

    pub fn as_call(self) -> Option<Call> {
        match self {
            Self::Call(call) => Some(call),
            _ => None,
        }
    }

    /// About how many instructions it takes, if it is no call.
    pub fn length(self) -> usize {
        match self {
            Self::Min(..) | Self::Max(..) | Self::Abs(_) => 2,
            _ => 1,
        }
    }

    /// The value that survives in the destination where the guard is false.
    pub fn fallback(self) -> Option<Id> {
        match self {
            Self::Fmag { fallback, .. } => Some(fallback),
            _ => None,
        }
    }

    /// Everything that the operation reads, with repeats. All liveness comes from here.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Id> {
        let (slots, count) = self.slots();
        slots.into_iter().take(count)
    }

    /// The operands, padded with a constant, and their number.
    #[inline]
    fn slots(self) -> ([Id; 5], usize) {
        let unused = Id::ZERO;
        match self {
            Self::Given => ([unused; 5], 0),
            Self::Fma(Fma { a, b, c }) => ([a, b, c, unused, unused], 3),
            Self::Fmag {
                value: Fma { a, b, c },
                fallback,
                guard,
            } => ([a, b, c, fallback, guard], 5),
            Self::Min(a, b) | Self::Max(a, b) | Self::Slope(a, b) => {
                ([a, b, unused, unused, unused], 2)
            }
            Self::Abs(a) | Self::Variable(a) | Self::Boundary(a, _) => {
                ([a, unused, unused, unused, unused], 1)
            }
            Self::Call(Call { slots, count, .. }) => {
                let [a, b, c, d] = slots;
                ([a, b, c, d, unused], count.into())
            }
        }
    }

    /// The operations that this one reads, each once.
    #[inline]
    pub fn reads(self) -> Reads {
        let mut reads = Reads::default();
        self.for_each_read(|read| {
            reads.nodes[reads.count] = read;
            reads.count += 1;
        });
        reads
    }

    /// Calls `visit` on each of [`Self::reads`], without the cost of listing them.
    #[inline(always)]
    pub fn for_each_read(self, mut visit: impl FnMut(usize)) {
        // This is the compiler's hottest code, and written out it stays in machine registers.
        let ([a, b, c, fallback, guard], count) = self.slots();
        let is_new =
            |id: Id, earlier: &[Id]| !id.is_constant() && earlier.iter().all(|&it| it != id);
        if is_new(a, &[]) {
            visit(a.index());
        }
        if is_new(b, &[a]) {
            visit(b.index());
        }
        if is_new(c, &[a, b]) {
            visit(c.index());
        }
        if count > 3 && is_new(fallback, &[a, b, c]) {
            visit(fallback.index());
        }
        if count > 3 && is_new(guard, &[a, b, c, fallback]) {
            visit(guard.index());
        }
    }

    /// The same operation on other operands.
    #[inline]
    pub fn map(self, mut f: impl FnMut(Id) -> Id) -> Self {
        match self {
            Self::Given => Self::Given,
            Self::Fma(fma) => Self::Fma(fma.map(f)),
            Self::Fmag {
                value,
                fallback,
                guard,
            } => Self::Fmag {
                value: value.map(&mut f),
                fallback: f(fallback),
                guard: f(guard),
            },
            Self::Min(a, b) => Self::Min(f(a), f(b)),
            Self::Max(a, b) => Self::Max(f(a), f(b)),
            Self::Abs(a) => Self::Abs(f(a)),
            Self::Variable(a) => Self::Variable(f(a)),
            Self::Slope(a, b) => Self::Slope(f(a), f(b)),
            Self::Boundary(a, tolerance) => Self::Boundary(f(a), tolerance),
            Self::Call(mut call) => {
                (call.slots[..call.count.into()].iter_mut()).for_each(|id| *id = f(*id));
                Self::Call(call)
            }
        }
    }

    /// The result by the machine's own arithmetic, if `known` has every operand.
    #[inline(always)]
    pub fn evaluate(self, known: impl Fn(Id) -> Option<f32>) -> Option<f32> {
        // Most operations end here, without a call.
        known(self.slots().0[0])?;
        self.evaluate_fully(known)
    }

    fn evaluate_fully(self, known: impl Fn(Id) -> Option<f32>) -> Option<f32> {
        let fmag = |Fma { a, b, c }: Fma, fallback: Id, guard: Id| {
            let (a, b, c) = (known(a)?, known(b)?, known(c)?);
            Some(fmag_bytecode::fmag(
                a,
                b,
                c,
                known(fallback)?,
                known(guard)?,
            ))
        };
        match self {
            Self::Given | Self::Call(_) | Self::Variable(_) | Self::Slope(..) => None,
            Self::Boundary(a, _) => known(a),
            Self::Fma(fma) => fmag(fma, Id::ZERO, Id::ONE),
            Self::Fmag {
                value,
                fallback,
                guard,
            } => fmag(value, fallback, guard),
            Self::Min(a, b) => Some(known(a)?.min(known(b)?)),
            Self::Max(a, b) => Some(known(a)?.max(known(b)?)),
            Self::Abs(a) => Some(known(a)?.abs()),
        }
    }
}

/// Up to five distinct operation indices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reads {
    nodes: [usize; 5],
    count: usize,
}

impl std::ops::Deref for Reads {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.nodes[..self.count]
    }
}

impl std::ops::DerefMut for Reads {
    fn deref_mut(&mut self) -> &mut [usize] {
        &mut self.nodes[..self.count]
    }
}

impl IntoIterator for Reads {
    type Item = usize;
    type IntoIter = std::iter::Take<std::array::IntoIter<usize, 5>>;

    fn into_iter(self) -> Self::IntoIter {
        self.nodes.into_iter().take(self.count)
    }
}
