//! The public SSA builder: blocks, calls and the checks on handles.

mod arithmetic;
mod entry;
mod handles;
mod verify;

use std::sync::atomic::{AtomicU32, Ordering};

use fmag_bytecode::{Signature, ValidationError};
use rustc_hash::FxHashMap;

pub use self::handles::{Block, Value};
use crate::Tolerance;
use crate::constants::Constants;
use crate::function::{Exit, Function, Kind, Label, MathMode, Site, Statement};
use crate::op::Id;
use crate::routine::Routine;

/// The most statements in one function. Inlining has its own, lower limit.
const MAX_STATEMENTS: usize = 1 << 24;

/// A misuse of the builder. Blocks are numbered in the order of their making, from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each variant means")]
pub enum BuildError {
    #[error(transparent)]
    Signature(#[from] ValidationError),
    #[error("the value was not made by this builder")]
    ForeignValue,
    #[error("the block was not made by this builder")]
    ForeignBlock,
    #[error("block {0} has already ended in a jump, a branch or a return")]
    BlockEnded(u32),
    #[error("block {0} does not end in a jump, a branch or a return")]
    BlockNotEnded(u32),
    #[error("the function has {expected} outputs, but {found} values are returned")]
    ReturnCount { expected: usize, found: usize },
    #[error("block {0} can reach itself, but the machine has no loops: unroll it")]
    Cycle(u32),
    #[error("a phi in block {0} does not have exactly one value for each predecessor")]
    PhiMismatch(u32),
    #[error("block {0} uses a value that is not computed on every path to it")]
    NotDominated(u32),
    #[error("the function has more than {MAX_STATEMENTS} operations")]
    TooLarge,
    #[error("a routine takes at most {} numbers", Routine::MOST_ARGUMENTS)]
    RoutineArguments,
    #[error("the function has no parameter {0}")]
    NoParameter(usize),
    #[error("the leaves do not have the widths and ranges of the function's signature")]
    DescriptionMismatch,
    #[error("a gradient is taken by a value that `variable` did not make")]
    NotAVariable,
}

/// Builds one [`Function`] as an acyclic graph of blocks in SSA form.
///
/// Every value is a scalar `f32`; a vector is several values. A condition holds where its value
/// is above zero, and comparisons give 1 or 0. New operations go to the end of the current block.
///
/// ```
/// use fmag_ir::{FunctionBuilder, Signature};
///
/// let mut f = FunctionBuilder::new(Signature::scalars("leaky", 1, 1))?;
/// let x = f.inputs()[0];
/// let (entry, negative, end) = (f.current_block(), f.new_block(), f.new_block());
/// f.branch(x, end, negative)?;
///
/// f.switch_to(negative)?;
/// let slope = f.constant(0.1);
/// let scaled = f.mul(x, slope)?;
/// f.jump(end)?;
///
/// f.switch_to(end)?;
/// let result = f.phi(&[(entry, x), (negative, scaled)])?;
/// f.ret(&[result])?;
/// assert!(f.finish()?.to_string().contains("phi"));
/// # Ok::<(), fmag_ir::BuildError>(())
/// ```
#[derive(Debug)]
pub struct FunctionBuilder {
    identity: u32,
    /// Its statements are in the order of their making, and it has no blocks yet.
    function: Function,
    block_of: Vec<u32>,
    exits: Vec<Option<(Exit, Site)>>,
    callee_indices: FxHashMap<String, u32>,
    current: u32,
    site: Site,
}

impl FunctionBuilder {
    /// Starts a function, in its entry block.
    pub fn new(signature: Signature) -> Result<Self, BuildError> {
        static BUILDERS: AtomicU32 = AtomicU32::new(0);
        signature.validate()?;
        let input = Statement {
            kind: Kind::GIVEN,
            site: Site::default(),
        };
        let inputs = signature.inputs();
        Ok(Self {
            identity: BUILDERS.fetch_add(1, Ordering::Relaxed) % u32::MAX + 1,
            function: Function {
                symbol: signature.name.clone(),
                signature,
                mode: MathMode::default(),
                mode_reaches_callees: false,
                description: None,
                uniforms: Vec::new(),
                tolerance: None,
                library: false,
                routine: None,
                labels: Vec::new(),
                constants: Constants::default(),
                callees: Vec::new(),
                statements: vec![input; inputs],
                blocks: Vec::new(),
            },
            block_of: vec![0; inputs],
            exits: vec![None],
            callee_indices: FxHashMap::default(),
            current: 0,
            site: Site::default(),
        })
    }

    /// Sets the name that calls refer to, by default the signature's. It never reaches bytecode.
    pub fn set_symbol(&mut self, symbol: impl Into<String>) {
        self.function.symbol = symbol.into();
    }

    /// Sets whether this function's sums and products may be rearranged.
    pub fn set_math_mode(&mut self, mode: MathMode) {
        self.function.mode = mode;
    }

    /// Sets whether the callees that choose no math mode get this function's, and not the build's.
    pub fn set_mode_reaches_callees(&mut self, reaches: bool) {
        self.function.mode_reaches_callees = reaches;
    }

    /// Lets each result differ by so much from what the same build gives without a tolerance, for
    /// inputs in their ranges. The optimizer spends that on shorter code.
    pub fn set_tolerance(&mut self, tolerance: Option<Tolerance>) {
        self.function.tolerance = tolerance;
    }

    /// Marks a library routine, in which [`Self::is_fast`] tells of the nearest other caller.
    pub fn set_library(&mut self, library: bool) {
        self.function.library = library;
    }

    /// Makes the function a routine, which stays one node until the compiler expands it.
    #[doc(hidden)]
    pub fn set_routine(&mut self, routine: Routine) -> Result<(), BuildError> {
        if self.function.signature.inputs() > Routine::MOST_ARGUMENTS {
            return Err(BuildError::RoutineArguments);
        }
        self.function.routine = Some(routine);
        Ok(())
    }

    /// Says that `value` is a component of the variable that is declared at `site`, for
    /// [`Compiled::label`](crate::Compiled::label). A value keeps its first label.
    pub fn label(&mut self, value: Value, site: Site, component: usize) -> Result<(), BuildError> {
        let (id, component) = (self.id(value)?, component as u32);
        if !id.is_constant() {
            self.function.labels.push((id, Label { site, component }));
        }
        Ok(())
    }

    /// Sets the site of everything that is built from now on.
    pub fn set_site(&mut self, site: Site) {
        self.site = site;
    }

    /// The components of all parameters, in order.
    pub fn inputs(&self) -> Vec<Value> {
        self.values(0..self.function.signature.inputs()).collect()
    }

    /// A constant, usable in any block. It may be infinite or NaN.
    pub fn constant(&mut self, value: f32) -> Value {
        let id = self.function.constants.intern(value);
        self.value(id)
    }

    /// The number that `value` stands for, if it came from [`Self::constant`].
    pub fn as_constant(&self, value: Value) -> Option<f32> {
        self.function.constants.get(self.id(value).ok()?)
    }

    /// Calls the function with that symbol, which the module must have when it is compiled.
    pub fn call(
        &mut self,
        symbol: &str,
        arguments: &[Value],
        results: usize,
    ) -> Result<Vec<Value>, BuildError> {
        let arguments = self.ids(arguments)?;
        let known = self.callee_indices.get(symbol).copied();
        let callee = known.unwrap_or(self.function.callees.len() as u32);
        let call = Kind::Call {
            callee,
            arguments,
            results: results as u32,
        };
        let values = self.push_with_results(call, results)?;
        if known.is_none() {
            self.callee_indices.insert(symbol.to_owned(), callee);
            self.function.callees.push(symbol.to_owned());
        }
        Ok(values)
    }

    /// Three constants, known once calls are inlined: a lower and an upper bound of `value`, and a
    /// lower bound on the size of its nonzero values. Branches on them cost nothing.
    pub fn range_of(&mut self, value: Value) -> Result<[Value; 3], BuildError> {
        let answer = self.push_with_results(Kind::RangeOf(self.id(value)?), 3)?;
        Ok([answer[0], answer[1], answer[2]])
    }

    /// Gives `value` back, with the promise that it lies between `low` and `high`.
    pub fn assume(&mut self, value: Value, low: Value, high: Value) -> Result<Value, BuildError> {
        let (value, low, high) = (self.id(value)?, self.id(low)?, self.id(high)?);
        self.push(Kind::Assume { value, low, high })
    }

    /// Gives `value` back, and offers `inverse` as its reciprocal, which costs nothing unless used.
    pub fn with_inverse(&mut self, value: Value, inverse: Value) -> Result<Value, BuildError> {
        let (value, inverse) = (self.id(value)?, self.id(inverse)?);
        self.push(Kind::WithInverse { value, inverse })
    }

    /// The reciprocal that [`Self::with_inverse`] offered for `value`, or else the constant 0.
    pub fn known_inverse(&mut self, value: Value) -> Result<Value, BuildError> {
        self.push(Kind::KnownInverse(self.id(value)?))
    }

    /// Gives `value` back for code that jumps at whole numbers. A fast quotient or root behind it
    /// becomes strict, as it does for `floor`.
    #[doc(hidden)]
    pub fn sharpen(&mut self, value: Value) -> Result<Value, BuildError> {
        self.push(Kind::Sharpen(self.id(value)?))
    }

    /// The constant 1 under fast math and 0 otherwise.
    pub fn is_fast(&mut self) -> Result<Value, BuildError> {
        self.push(Kind::IsFast)
    }

    /// Asks for the ranges of `values` here, as [`Compiled::observed`](crate::Compiled::observed)
    /// gives them for the current site. It costs no instruction.
    pub fn observe(&mut self, values: &[Value]) -> Result<(), BuildError> {
        self.push(Kind::Observe(self.ids(values)?)).map(drop)
    }

    /// Makes an empty block. One that nothing jumps to is dropped.
    pub fn new_block(&mut self) -> Block {
        self.exits.push(None);
        self.block(self.exits.len() as u32 - 1)
    }

    /// The block that new operations go to.
    pub fn current_block(&self) -> Block {
        self.block(self.current)
    }

    /// Sends new operations to `block`.
    pub fn switch_to(&mut self, block: Block) -> Result<(), BuildError> {
        self.current = self.block_index(block)?;
        Ok(())
    }

    /// The value that is paired with the block from which control came.
    pub fn phi(&mut self, incoming: &[(Block, Value)]) -> Result<Value, BuildError> {
        let incoming = incoming
            .iter()
            .map(|&(block, value)| Ok((self.block_index(block)?, self.id(value)?)))
            .collect::<Result<_, BuildError>>()?;
        self.push(Kind::Phi(incoming))
    }

    /// Ends the current block by going to `target`.
    pub fn jump(&mut self, target: Block) -> Result<(), BuildError> {
        self.end_block(Exit::Jump(self.block_index(target)?))
    }

    /// Ends the current block by going to `then` where `guard > 0`, and to `otherwise` elsewhere.
    pub fn branch(
        &mut self,
        guard: Value,
        then: Block,
        otherwise: Block,
    ) -> Result<(), BuildError> {
        let guard = self.id(guard)?;
        let (then, otherwise) = (self.block_index(then)?, self.block_index(otherwise)?);
        self.end_block(if then == otherwise {
            Exit::Jump(then)
        } else {
            Exit::Branch {
                guard,
                then,
                otherwise,
            }
        })
    }

    /// Ends the current block by returning one value for each output.
    pub fn ret(&mut self, values: &[Value]) -> Result<(), BuildError> {
        let (expected, found) = (self.function.signature.outputs(), values.len());
        if expected != found {
            return Err(BuildError::ReturnCount { expected, found });
        }
        self.end_block(Exit::Return(self.ids(values)?))
    }

    /// Verifies the function and hands it over.
    pub fn finish(self) -> Result<Function, BuildError> {
        verify::arrange(self.function, &self.block_of, self.exits)
    }

    fn value(&self, id: Id) -> Value {
        let builder = self.identity;
        Value { builder, id }
    }

    fn values(&self, indices: std::ops::Range<usize>) -> impl Iterator<Item = Value> {
        indices.map(|index| self.value(Id::of_node(index)))
    }

    fn block(&self, index: u32) -> Block {
        let builder = self.identity;
        Block { builder, index }
    }

    fn id(&self, value: Value) -> Result<Id, BuildError> {
        let function = &self.function;
        let exists = match value.id.node() {
            Some(index) => function
                .statements
                .get(index)
                .is_some_and(|s| s.kind.is_value()),
            None => value.id.index() < function.constants.values().len(),
        };
        (exists && value.builder == self.identity)
            .then_some(value.id)
            .ok_or(BuildError::ForeignValue)
    }

    pub(crate) fn ids(&self, values: &[Value]) -> Result<Box<[Id]>, BuildError> {
        values.iter().map(|&value| self.id(value)).collect()
    }

    fn block_index(&self, block: Block) -> Result<u32, BuildError> {
        (block.builder == self.identity && (block.index as usize) < self.exits.len())
            .then_some(block.index)
            .ok_or(BuildError::ForeignBlock)
    }

    fn ensure_open(&self) -> Result<(), BuildError> {
        match self.exits[self.current as usize] {
            Some(_) => Err(BuildError::BlockEnded(self.current)),
            None => Ok(()),
        }
    }

    fn push(&mut self, kind: Kind) -> Result<Value, BuildError> {
        self.ensure_open()?;
        let index = self.block_of.len();
        if index >= MAX_STATEMENTS {
            return Err(BuildError::TooLarge);
        }
        let site = self.site;
        self.function.statements.push(Statement { kind, site });
        self.block_of.push(self.current);
        Ok(self.value(Id::of_node(index)))
    }

    fn push_with_results(&mut self, kind: Kind, results: usize) -> Result<Vec<Value>, BuildError> {
        if results >= MAX_STATEMENTS - self.block_of.len() {
            return Err(BuildError::TooLarge);
        }
        self.push(kind)?;
        (0..results).map(|_| self.push(Kind::GIVEN)).collect()
    }

    fn end_block(&mut self, exit: Exit) -> Result<(), BuildError> {
        self.ensure_open()?;
        self.exits[self.current as usize] = Some((exit, self.site));
        Ok(())
    }
}
