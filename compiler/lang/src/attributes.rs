//! The one table of attributes: where each may stand, and what it takes.

use fmag_ir::internal::{Meaning, Shape, Trend};

/// An attribute that the language has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the table describes each one")]
pub enum AttributeKind {
    Range,
    Budget,
    Fast,
    Precise,
    Routine,
    Test,
    Uniform,
    Tolerance,
}

/// What an attribute stands before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Home {
    /// A function.
    Function,
    /// A function of the standard library.
    LibraryFunction,
    /// A parameter.
    Parameter,
    /// A field of a struct.
    Field,
}

/// One row of the table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Definition {
    /// Which attribute it is.
    pub kind: AttributeKind,
    /// The word after `@`.
    pub name: &'static str,
    /// How it is typically written.
    pub example: &'static str,
    /// What it does, as Markdown.
    pub docs: &'static str,
    /// Where it may stand.
    pub homes: &'static [Home],
    /// Its arguments. Those that can go without a name come first.
    pub slots: &'static [Slot],
    /// The fewest arguments that it needs.
    pub fewest: usize,
    /// Its arguments in words, to follow "takes".
    pub takes: &'static str,
}

/// An argument of an attribute.
#[derive(Debug)]
#[non_exhaustive]
pub struct Slot {
    /// What it is called.
    pub name: &'static str,
    /// Whether the name is written.
    pub naming: Naming,
    /// What it holds.
    pub content: Content,
}

/// Whether an argument is written as `name = value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Naming {
    /// Its position says which it is.
    Never,
    /// It needs its name.
    Always,
    /// Either is fine.
    Optional,
}

/// What an argument holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A constant `f32`.
    Number,
    /// One of these words, or any word if there are none.
    Word(&'static [&'static str]),
    /// The name of a function of scalars.
    Function,
}

const fn slot(name: &'static str, naming: Naming, content: Content) -> Slot {
    Slot {
        name,
        naming,
        content,
    }
}

const REACH: &[Slot] = &[slot("reach", Naming::Never, Content::Word(&["all"]))];

/// Every attribute, in the order of [`AttributeKind`].
pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: AttributeKind::Range,
        name: "range",
        example: "@range(0, 1)",
        docs: "Promises the least and the greatest value of a parameter or a field.",
        homes: &[Home::Parameter, Home::Field],
        slots: &[
            slot("low", Naming::Never, Content::Number),
            slot("high", Naming::Never, Content::Number),
        ],
        fewest: 2,
        takes: "the least and the greatest value",
    },
    Definition {
        kind: AttributeKind::Budget,
        name: "budget",
        example: "@budget(instructions = 100, registers = 16)",
        docs: "Makes it an error for a function to cost more.",
        homes: &[Home::Function],
        slots: &[
            slot("instructions", Naming::Always, Content::Number),
            slot("registers", Naming::Always, Content::Number),
        ],
        fewest: 1,
        takes: "`instructions`, `registers` or both, by name",
    },
    Definition {
        kind: AttributeKind::Fast,
        name: "fast",
        example: "@fast",
        docs: "Compiles the function's body with fast math. `@fast(all)` also reaches the callees \
               that choose no mode themselves.",
        homes: &[Home::Function],
        slots: REACH,
        fewest: 0,
        takes: "nothing, or `all`",
    },
    Definition {
        kind: AttributeKind::Precise,
        name: "precise",
        example: "@precise",
        docs: "Keeps the function's body in strict math. `@precise(all)` also reaches the callees \
               that choose no mode themselves.",
        homes: &[Home::Function],
        slots: REACH,
        fewest: 0,
        takes: "nothing, or `all`",
    },
    Definition {
        kind: AttributeKind::Routine,
        name: "routine",
        example: "@routine(monotone = rising, derivative = _slope)",
        docs: "Keeps a call whole until the compiler expands it, and tells the passes about it.",
        homes: &[Home::LibraryFunction],
        slots: &[
            slot("meaning", Naming::Always, Content::Word(Meaning::WORDS)),
            slot("monotone", Naming::Always, Content::Word(Trend::WORDS)),
            slot("shape", Naming::Always, Content::Word(Shape::WORDS)),
            slot("native", Naming::Always, Content::Word(&[])),
            slot("domain", Naming::Always, Content::Function),
            slot("derivative", Naming::Always, Content::Function),
            slot("error", Naming::Always, Content::Function),
            slot("cheaper", Naming::Always, Content::Function),
            slot("divides", Naming::Always, Content::Function),
        ],
        fewest: 1,
        takes: "its facts, by name",
    },
    Definition {
        kind: AttributeKind::Test,
        name: "test",
        example: "@test",
        docs: "Makes a function that returns `bool` a test, which `fmagc test` runs.",
        homes: &[Home::Function],
        slots: &[],
        fewest: 0,
        takes: "no arguments",
    },
    Definition {
        kind: AttributeKind::Uniform,
        name: "uniform",
        example: "@uniform",
        docs: "Says that a parameter of the entry function is the same for all rows.",
        homes: &[Home::Parameter],

        slots: &[],
        fewest: 0,
        takes: "no arguments",
    },
    Definition {
        kind: AttributeKind::Tolerance,
        name: "tolerance",
        example: "@tolerance(0.002)",
        docs: "Lets each result be off by `absolute + relative * abs(value)`, for shorter code.",
        homes: &[Home::Function],
        slots: &[
            slot("absolute", Naming::Optional, Content::Number),
            slot("relative", Naming::Always, Content::Number),
        ],
        fewest: 1,
        takes: "an absolute error, or `absolute`, `relative` or both by name",
    },
];

impl AttributeKind {
    /// The attribute with this name.
    pub fn named(name: &str) -> Option<Self> {
        Some(DEFINITIONS.iter().find(|it| it.name == name)?.kind)
    }

    /// Its row of the table.
    pub const fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    /// Whether it may stand there.
    pub fn is_at_home(self, home: Home) -> bool {
        let homes = self.definition().homes;
        homes.contains(&home) || home == Home::LibraryFunction && homes.contains(&Home::Function)
    }

    /// Whether the two cannot stand together.
    pub(crate) fn excludes(self, other: Self) -> bool {
        let is_mode = |kind| matches!(kind, Self::Fast | Self::Precise);
        self == other || is_mode(self) && is_mode(other)
    }
}

impl Definition {
    /// The slot that an argument fills, by its name or else by its position.
    pub fn slot(&self, position: usize, name: Option<&str>) -> Option<&'static Slot> {
        let is_named = |slot: &&Slot| Some(slot.name) == name && slot.naming != Naming::Never;
        match name {
            Some(_) => self.slots.iter().find(is_named),
            None => self
                .slots
                .get(position)
                .filter(|it| it.naming != Naming::Always),
        }
    }
}

impl Home {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Function => "a function",
            Self::LibraryFunction => "a function of the standard library",
            Self::Parameter => "a parameter",
            Self::Field => "a field",
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_kind_finds_its_own_row() {
        for row in super::DEFINITIONS {
            assert_eq!(row.kind.definition().name, row.name);
        }
    }
}
