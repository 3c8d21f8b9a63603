//! What a routine declares about itself, so that passes need not know it by name.

macro_rules! words {
    ($(#[$doc:meta] $name:ident { $(#[$variant_doc:meta] $variant:ident $word:literal,)* })*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[$variant_doc] $variant,)*
        }

        impl $name {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// How each is written.
            pub const WORDS: &[&str] = &[$($word),*];

            /// How it is written.
            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            /// The one that is written so.
            pub fn named(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|it| it.word() == word)
            }
        }
    )*};
}

words! {
    /// One thing that a routine can declare.
    Fact {
        /// Its [`Meaning`].
        Meaning "meaning",
        /// Its [`Trend`].
        Monotone "monotone",
        /// Its [`Shape`], unless it is continuous.
        Shape "shape",
        /// The name under which other languages' back ends know it.
        Native "native",
        /// A function of its arguments that says whether they are in its domain.
        Domain "domain",
        /// A function of its arguments and its result that gives the derivative by each argument.
        Derivative "derivative",
        /// A function of its arguments and its result that bounds the result's error, in any mode.
        Error "error",
        /// A function of its arguments and an absolute and a relative error, within which it stays.
        Cheaper "cheaper",
        /// A function of a dividend, its result and its arguments, for dividing by it in fast math.
        Divides "divides",
    }

    /// The mathematical function that a routine approximates, where a rewrite needs to know.
    Meaning {
        /// `a / b`.
        Quotient "quotient",
        /// The square root.
        Root "root",
        /// One over the square root.
        InverseRoot "inverse_root",
        /// `e^x`.
        Exponential "exponential",
        /// `2^x`.
        BinaryExponential "binary_exponential",
        /// The natural logarithm.
        Logarithm "logarithm",
        /// The logarithm to the base 2.
        BinaryLogarithm "binary_logarithm",
        /// `x^y`.
        Power "power",
        /// The sine.
        Sine "sine",
        /// The cosine.
        Cosine "cosine",
        /// An extremum of two numbers, smoothed over a width, that moves no further than they do.
        Blend "blend",
    }

    /// Which way a function of one number goes, over its whole domain.
    Trend {
        /// It never falls.
        Rising "rising",
        /// It never rises.
        Falling "falling",
    }

    /// How a function jumps.
    Shape {
        /// It is constant between its jumps, like `floor`.
        Steps "steps",
        /// It has a slope between its jumps, like `fract`.
        Teeth "teeth",
        /// It jumps everywhere, like a hash, and counts as having no slope.
        Scrambled "scrambled",
    }
}

impl Fact {
    /// Those whose functions it takes to spend a tolerance.
    pub const OF_TOLERANCE: &[Self] = &[Self::Domain, Self::Derivative, Self::Error, Self::Cheaper];

    /// If its value is a function: how many numbers that takes and gives, for a routine with so
    /// many inputs and outputs.
    pub fn counts(self, inputs: usize, outputs: usize) -> Option<(usize, usize)> {
        match self {
            Self::Domain => Some((inputs, 1)),
            Self::Derivative => Some((inputs + outputs, inputs * outputs)),
            Self::Error => Some((inputs + outputs, 1)),
            Self::Cheaper => Some((inputs + 2, 1)),
            Self::Divides => Some((1 + outputs + inputs, 1)),
            _ => None,
        }
    }
}

/// The facts of a function that stays one node until the compiler expands it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Routine {
    facts: Vec<(Fact, String)>,
}

impl Routine {
    /// The most numbers that a routine can take.
    pub const MOST_ARGUMENTS: usize = 4;

    pub(crate) const NONE: &Self = &Self { facts: Vec::new() };

    /// The same routine with one more fact. A function is given by its symbol.
    #[must_use]
    pub fn with(mut self, fact: Fact, value: impl Into<String>) -> Self {
        self.facts.push((fact, value.into()));
        self
    }

    /// All facts, in the order of their declaration.
    pub fn facts(&self) -> impl Iterator<Item = (Fact, &str)> {
        self.facts.iter().map(|(fact, value)| (*fact, &**value))
    }

    /// The value of one fact.
    pub fn get(&self, fact: Fact) -> Option<&str> {
        Some(self.facts().find(|it| it.0 == fact)?.1)
    }

    /// The function that it approximates.
    pub fn meaning(&self) -> Option<Meaning> {
        Meaning::named(self.get(Fact::Meaning)?)
    }

    /// Which way it goes, if always the same.
    pub fn trend(&self) -> Option<Trend> {
        Trend::named(self.get(Fact::Monotone)?)
    }

    /// How it jumps, if it does.
    pub fn shape(&self) -> Option<Shape> {
        Shape::named(self.get(Fact::Shape)?)
    }
}

impl Meaning {
    /// The argument for which 0 and a tiny number give results that are far apart.
    pub(crate) fn steep_argument(self) -> Option<usize> {
        match self {
            Self::Quotient => Some(1),
            Self::InverseRoot | Self::Power | Self::Logarithm | Self::BinaryLogarithm => Some(0),
            _ => None,
        }
    }
}
