//! Building a function

use std::ffi::c_char;

use fmag_ir::{BuildError, FunctionBuilder, MathMode, Parameter, Signature, Value};

use crate::pointers::{self, Object, array, item, object_mut, place, slot, text};
use crate::status::{Failure, FmagStatus, Result, edge};
use crate::{FmagLeaf, FmagModule, FmagParameter, FmagTolerance};

/// One function in the making: an acyclic graph of blocks in SSA form.
pub struct FmagBuilder {
    /// `None` once it is finished.
    function: Option<FunctionBuilder>,
    inputs: Vec<Value>,
}

impl Object for FmagBuilder {
    const TAG: [u8; 8] = *b"FMAGbild";
}

/// One f32 in one builder's function. A vector is several values. All zeros is never valid.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FmagValue {
    /// Opaque.
    pub bits: u64,
}

impl From<Value> for FmagValue {
    fn from(value: Value) -> Self {
        let bits = value.to_bits();
        Self { bits }
    }
}

impl From<FmagValue> for Value {
    fn from(value: FmagValue) -> Self {
        Self::from_bits(value.bits)
    }
}

/// Whether a function's sums and products may be rearranged.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FmagMathMode(pub u32);

impl FmagMathMode {
    /// As the options of the compilation say.
    pub const DEFAULT: Self = Self(0);
    /// Always, as under `@fast`.
    pub const FAST: Self = Self(1);
    /// Never, as under `@precise`.
    pub const PRECISE: Self = Self(2);
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Self {
        let status = match error {
            BuildError::ForeignValue | BuildError::ForeignBlock => FmagStatus::FOREIGN_HANDLE,
            BuildError::ReturnCount { .. } => FmagStatus::WRONG_SIZE,
            BuildError::Signature(_)
            | BuildError::NoParameter(_)
            | BuildError::DescriptionMismatch => FmagStatus::INVALID_ARGUMENT,
            _ => FmagStatus::BUILD_ERROR,
        };
        status.because(error)
    }
}

fn finished() -> Failure {
    FmagStatus::BUILD_ERROR.because("the builder's function is already finished")
}

pub(crate) unsafe fn open<'a>(builder: *mut FmagBuilder) -> Result<&'a mut FunctionBuilder> {
    // SAFETY: the caller keeps the header's rules.
    let builder = unsafe { object_mut(builder, "builder") }?;
    builder.function.as_mut().ok_or_else(finished)
}

/// A copy of the caller's values, so that results may overwrite them.
pub(crate) unsafe fn values(
    first: *const FmagValue,
    count: usize,
    name: &str,
) -> Result<Vec<Value>> {
    // SAFETY: the caller keeps the header's rules.
    let values = unsafe { array(first, count, name) }?;
    Ok(values.iter().map(|&value| value.into()).collect())
}

/// Starts a function in its entry block. `result_widths` has the components of each result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_new(
    name: *const c_char,
    parameters: *const FmagParameter,
    parameter_count: usize,
    result_widths: *const u32,
    result_count: usize,
    builder: *mut *mut FmagBuilder,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let builder = slot(builder, "builder")?;
        let parameter = |given: &FmagParameter| {
            Ok(Parameter {
                name: text(given.name, "parameters[].name")?.to_owned(),
                width: given.width,
                range: (given.has_range != 0).then_some((given.low, given.high)),
            })
        };
        let parameters = array(parameters, parameter_count, "parameters")?;
        let function = FunctionBuilder::new(Signature {
            name: text(name, "name")?.to_owned(),
            parameters: parameters.iter().map(parameter).collect::<Result<_>>()?,
            results: array(result_widths, result_count, "result_widths")?.to_vec(),
        })?;
        let (inputs, function) = (function.inputs(), Some(function));
        *builder = FmagBuilder { function, inputs }.hand_out();
        Ok(())
    })
}

/// Sets the symbol, by which calls and `fmag_module_compile` find the function. It is the name at
/// first. Where users choose the name, set a symbol that no math routine has, such as "<graph>".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_set_symbol(
    builder: *mut FmagBuilder,
    symbol: *const c_char,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (function, symbol) = unsafe { (open(builder)?, text(symbol, "symbol")?) };
        function.set_symbol(symbol);
        Ok(())
    })
}

/// Sets the math mode of the whole function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_set_math_mode(
    builder: *mut FmagBuilder,
    mode: FmagMathMode,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        unsafe { open(builder) }?.set_math_mode(match mode {
            FmagMathMode::DEFAULT => MathMode::Build,
            FmagMathMode::FAST => MathMode::Fast,
            FmagMathMode::PRECISE => MathMode::Precise,
            FmagMathMode(other) => {
                let message = format_args!("there is no math mode {other}");
                return Err(FmagStatus::INVALID_ARGUMENT.because(message));
            }
        });
        Ok(())
    })
}

/// Gives the function a tolerance, as `@tolerance` does, or with null takes it away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_set_tolerance(
    builder: *mut FmagBuilder,
    tolerance: *const FmagTolerance,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (function, tolerance) = unsafe { (open(builder)?, FmagTolerance::read(tolerance)?) };
        function.set_tolerance(tolerance);
        Ok(())
    })
}

/// Makes a parameter, counted from 0, the same for all elements where this function is the entry.
/// It then takes no register, and what depends only on uniforms moves to the setup program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_set_uniform(
    builder: *mut FmagBuilder,
    parameter: usize,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| Ok(unsafe { open(builder) }?.set_uniform(parameter)?))
}

/// Gives the defaults, doc comments, truth values and names of results that the program will list.
/// There is a leaf for each parameter, uniform or not, and each result, with its width and range.
/// `doc` may be null, and `start` is read only under `has_default`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_describe(
    builder: *mut FmagBuilder,
    parameters: *const FmagLeaf,
    parameter_count: usize,
    results: *const FmagLeaf,
    result_count: usize,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let read = |leaves: &[FmagLeaf]| leaves.iter().map(|it| it.read()).collect::<Result<_>>();
        let parameters = read(array(parameters, parameter_count, "parameters")?)?;
        let results = read(array(results, result_count, "results")?)?;
        Ok(open(builder)?.describe(parameters, results)?)
    })
}

/// Gives one input. The components of all parameters are counted in order, from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_input(
    builder: *mut FmagBuilder,
    index: usize,
    result: *mut FmagValue,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (builder, result) =
            unsafe { (object_mut(builder, "builder")?, place(result, "result")?) };
        result.write((*item(&builder.inputs, index, "input")?).into());
        Ok(())
    })
}

/// Gives a constant, which any block can use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_constant(
    builder: *mut FmagBuilder,
    number: f32,
    result: *mut FmagValue,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (function, result) = unsafe { (open(builder)?, place(result, "result")?) };
        result.write(function.constant(number).into());
        Ok(())
    })
}

/// Verifies the function and adds it to `module`, in place of any other of its symbol. Whether or
/// not it is well formed, the builder is then good only for freeing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_finish(
    builder: *mut FmagBuilder,
    module: *mut FmagModule,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (builder, module) = unsafe {
            (
                object_mut(builder, "builder")?,
                object_mut(module, "module")?,
            )
        };
        module
            .0
            .add(builder.function.take().ok_or_else(finished)?.finish()?);
        Ok(())
    })
}

/// Frees a builder, finished or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_free(builder: *mut FmagBuilder) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe { pointers::free(builder, "builder") })
}
