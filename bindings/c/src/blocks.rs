//! Control flow

use fmag_ir::Block;

use crate::builder::{open, values};
use crate::pointers::{array, place};
use crate::status::{FmagStatus, edge};
use crate::{FmagBuilder, FmagValue};

/// A basic block in one builder's function. All zeros is never valid.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FmagBlock {
    /// Opaque.
    pub bits: u64,
}

impl From<Block> for FmagBlock {
    fn from(block: Block) -> Self {
        let bits = block.to_bits();
        Self { bits }
    }
}

impl From<FmagBlock> for Block {
    fn from(block: FmagBlock) -> Self {
        Self::from_bits(block.bits)
    }
}

/// One arm of a phi.
#[repr(C)]
pub struct FmagIncoming {
    /// A predecessor.
    pub block: FmagBlock,
    /// The value where control came from it.
    pub value: FmagValue,
}

/// Makes an empty block. Every block that is reached must end in a jump, a branch or a return.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_new_block(
    builder: *mut FmagBuilder,
    block: *mut FmagBlock,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (function, block) = unsafe { (open(builder)?, place(block, "block")?) };
        block.write(function.new_block().into());
        Ok(())
    })
}

/// Gives the block that new operations go to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_current_block(
    builder: *mut FmagBuilder,
    block: *mut FmagBlock,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (function, block) = unsafe { (open(builder)?, place(block, "block")?) };
        block.write(function.current_block().into());
        Ok(())
    })
}

/// Sends new operations to `block`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_switch_to(
    builder: *mut FmagBuilder,
    block: FmagBlock,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| Ok(unsafe { open(builder) }?.switch_to(block.into())?))
}

/// Adds a phi, with one arm for each predecessor of the current block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_phi(
    builder: *mut FmagBuilder,
    arms: *const FmagIncoming,
    arm_count: usize,
    result: *mut FmagValue,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let (function, arms) = (open(builder)?, array(arms, arm_count, "arms")?);
        let arms: Vec<_> = arms
            .iter()
            .map(|arm| (arm.block.into(), arm.value.into()))
            .collect();
        place(result, "result")?.write(function.phi(&arms)?.into());
        Ok(())
    })
}

/// Ends the current block by going to `target`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_jump(
    builder: *mut FmagBuilder,
    target: FmagBlock,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| Ok(unsafe { open(builder) }?.jump(target.into())?))
}

/// Ends the current block by going to `then` where `guard > 0`, and to `otherwise` elsewhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_branch(
    builder: *mut FmagBuilder,
    guard: FmagValue,
    then: FmagBlock,
    otherwise: FmagBlock,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| Ok(unsafe { open(builder) }?.branch(guard.into(), then.into(), otherwise.into())?))
}

/// Ends the current block by returning one value for each output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_return(
    builder: *mut FmagBuilder,
    outputs: *const FmagValue,
    output_count: usize,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe { Ok(open(builder)?.ret(&values(outputs, output_count, "outputs")?)?) })
}
