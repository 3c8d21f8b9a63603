//! A verified function: what the builder makes and the compiler reads.

use fmag_bytecode::{Interface, Signature};

use crate::Tolerance;
use crate::constants::Constants;
use crate::op::{Id, Op};
use crate::routine::{Fact, Routine};

/// A front end's name for a place in its source. The compiler only hands it back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

/// Whether the sums and products of a function's body may be rearranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MathMode {
    /// As [`Options::fast_math`](crate::Options::fast_math) says.
    #[default]
    Build,
    /// As in the calling function.
    Caller,
    /// Always.
    Fast,
    /// Never.
    Precise,
}

/// A function in SSA form, made by a [`FunctionBuilder`](crate::FunctionBuilder).
///
/// `Display` prints it as text that [`Module::parse`](crate::Module::parse) reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub(crate) signature: Signature,
    pub(crate) symbol: String,
    pub(crate) mode: MathMode,
    pub(crate) mode_reaches_callees: bool,
    /// All parameters as inputs, where the signature does not say everything about them.
    pub(crate) description: Option<Box<Interface>>,
    /// For each parameter up to the last that is uniform, whether it is.
    pub(crate) uniforms: Vec<bool>,
    pub(crate) tolerance: Option<Tolerance>,
    pub(crate) library: bool,
    pub(crate) routine: Option<Routine>,
    /// The variables that statements are the values of.
    pub(crate) labels: Vec<(Id, Label)>,
    pub(crate) constants: Constants,
    pub(crate) callees: Vec<String>,
    /// The inputs, and then block after block, each with its phis first.
    pub(crate) statements: Vec<Statement>,
    /// Every block is reachable and comes after its predecessors.
    pub(crate) blocks: Vec<BasicBlock>,
}

// Constants compare by their bits, and the ranges of a valid signature are never NaN.
impl Eq for Function {}

impl Function {
    /// The name, parameters and results.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The inputs, uniforms and results of a program that has this function as its entry.
    pub fn interface(&self) -> Interface {
        let description = self.description.as_deref().cloned();
        let mut interface = description.unwrap_or_else(|| Interface::from(&self.signature));
        let parameters = std::mem::take(&mut interface.inputs);
        for (index, leaf) in parameters.into_iter().enumerate() {
            match self.is_uniform(index) {
                true => interface.uniforms.push(leaf),
                false => interface.inputs.push(leaf),
            }
        }
        interface
    }

    /// Whether the signature's parameter with this index is the same for all rows.
    pub fn is_uniform(&self, parameter: usize) -> bool {
        self.uniforms.get(parameter) == Some(&true)
    }

    /// [`Self::is_uniform`] for each component of each parameter.
    #[doc(hidden)]
    pub fn uniform_components(&self) -> impl Iterator<Item = bool> {
        let parameters = self.signature.parameters.iter().enumerate();
        parameters.flat_map(|(index, parameter)| {
            std::iter::repeat_n(self.is_uniform(index), parameter.width as usize)
        })
    }

    /// The name that calls refer to.
    pub fn symbol(&self) -> &str {
        &self.symbol
    }

    /// The symbols that this function calls, each once.
    pub fn callees(&self) -> impl Iterator<Item = &str> {
        self.callees.iter().map(String::as_str)
    }

    /// The facts whose functions it takes to compile this one, beyond what any function needs.
    #[doc(hidden)]
    pub fn needed_facts(&self) -> &'static [Fact] {
        let is_variable = |it: &Statement| {
            matches!(
                it.kind,
                Kind::Op {
                    op: Op::Variable(_),
                    ..
                }
            )
        };
        match self.tolerance {
            Some(_) => Fact::OF_TOLERANCE,
            None if self.statements.iter().any(is_variable) => &[Fact::Derivative],
            None => &[],
        }
    }

    /// Its facts, if it is a routine.
    #[doc(hidden)]
    pub fn routine(&self) -> Option<&Routine> {
        self.routine.as_ref()
    }
}

/// One number of the variable that is declared at a site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Label {
    pub site: Site,
    pub component: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Statement {
    pub kind: Kind,
    pub site: Site,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// `loose` marks an operation that fast math may rearrange.
    Op {
        op: Op,
        loose: bool,
    },
    /// The value from each predecessor, sorted by block.
    Phi(Box<[(u32, Id)]>),
    /// The next `results` statements are `Op::Given` and stand for the results.
    Call {
        callee: u32,
        arguments: Box<[Id]>,
        results: u32,
    },
    /// The next three statements are `Op::Given` and stand for the answer.
    RangeOf(Id),
    Assume {
        value: Id,
        low: Id,
        high: Id,
    },
    WithInverse {
        value: Id,
        inverse: Id,
    },
    KnownInverse(Id),
    Sharpen(Id),
    IsFast,
    Observe(Box<[Id]>),
}

impl Kind {
    pub const GIVEN: Self = Self::Op {
        op: Op::Given,
        loose: false,
    };

    /// Whether other statements can use this one as an operand.
    pub fn is_value(&self) -> bool {
        !matches!(
            self,
            Self::Call { .. } | Self::RangeOf(_) | Self::Observe(_)
        )
    }

    /// Replaces each operand.
    pub fn update(&mut self, mut f: impl FnMut(Id) -> Id) {
        match self {
            Self::Op { op, .. } => *op = op.map(f),
            Self::Phi(incoming) => incoming.iter_mut().for_each(|(_, id)| *id = f(*id)),
            Self::Call { arguments: ids, .. } | Self::Observe(ids) => {
                ids.iter_mut().for_each(|id| *id = f(*id));
            }
            Self::RangeOf(value) | Self::KnownInverse(value) | Self::Sharpen(value) => {
                *value = f(*value);
            }
            Self::WithInverse { value, inverse } => (*value, *inverse) = (f(*value), f(*inverse)),
            Self::Assume { value, low, high } => {
                (*value, *low, *high) = (f(*value), f(*low), f(*high));
            }
            Self::IsFast => {}
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BasicBlock {
    pub statements: std::ops::Range<usize>,
    pub exit: Exit,
    pub exit_site: Site,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Exit {
    Jump(u32),
    Branch {
        guard: Id,
        then: u32,
        otherwise: u32,
    },
    Return(Box<[Id]>),
}

impl Exit {
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let targets = match *self {
            Self::Jump(target) => [Some(target), None],
            Self::Branch {
                then, otherwise, ..
            } => [Some(then), Some(otherwise)],
            Self::Return(_) => [None, None],
        };
        targets.into_iter().flatten().map(|target| target as usize)
    }

    /// Replaces each operand and each target.
    pub fn update(&mut self, mut operand: impl FnMut(Id) -> Id, target: impl Fn(u32) -> u32) {
        match self {
            Self::Jump(to) => *to = target(*to),
            Self::Branch {
                guard,
                then,
                otherwise,
            } => (*guard, *then, *otherwise) = (operand(*guard), target(*then), target(*otherwise)),
            Self::Return(values) => values.iter_mut().for_each(|id| *id = operand(*id)),
        }
    }
}
