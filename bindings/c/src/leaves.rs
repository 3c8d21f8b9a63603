//! Inputs, uniforms and results

use std::ffi::{CString, c_char};

use fmag_bytecode::{Interface, Leaf};

use crate::pointers::{array, c_string, item, object, optional_text, place, text};
use crate::status::{FmagStatus, Result, edge};
use crate::{FmagParameter, FmagProgram};

/// One of a program's three lists of leaves: the scalars and vectors that it takes and returns.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FmagLeafKind(pub u32);

impl FmagLeafKind {
    /// What each element brings.
    pub const INPUT: Self = Self(0);
    /// What is the same for all elements, and set through a binding.
    pub const UNIFORM: Self = Self(1);
    /// What each element gives.
    pub const RESULT: Self = Self(2);
}

/// All that a program says of an input, a uniform or a result.
#[repr(C)]
pub struct FmagLeaf {
    /// Its name, width and range. The name is a path such as "forces.drag" or "stops[2]", and may
    /// be empty for a result.
    pub parameter: FmagParameter,
    /// Its doc comment, which may be empty.
    pub doc: *const c_char,
    /// Nonzero if it is read as `> 0`, and written as 1 or 0.
    pub is_bool: u32,
    /// Nonzero if `start` is a default that its author gave.
    pub has_default: u32,
    /// For each component its default, or else the value of its range nearest 0.
    pub start: *const f32,
    /// The number of those, which is its width.
    pub start_count: usize,
}

impl FmagLeaf {
    pub(crate) unsafe fn read(&self) -> Result<Leaf> {
        let FmagParameter {
            name,
            width,
            has_range,
            low,
            high,
        } = self.parameter;
        // SAFETY: the caller keeps the header's rules.
        unsafe {
            let mut leaf = Leaf::new(text(name, "name")?, width);
            leaf.range = (has_range != 0).then_some((low, high));
            leaf.is_bool = self.is_bool != 0;
            leaf.doc = optional_text(self.doc, "doc")?.unwrap_or_default().into();
            if self.has_default != 0 {
                leaf.default = Some(array(self.start, self.start_count, "start")?.into());
            }
            Ok(leaf)
        }
    }
}

/// A leaf, and what the pointers of its description point at.
pub(crate) struct HeldLeaf {
    leaf: Leaf,
    name: CString,
    doc: CString,
    start: Vec<f32>,
}

impl HeldLeaf {
    /// The lists in the order of their kinds.
    pub(crate) fn lists(interface: Interface) -> [Vec<Self>; 3] {
        let hold = |leaf: Leaf| Self {
            name: c_string(&leaf.name),
            doc: c_string(&leaf.doc),
            start: leaf.start(),
            leaf,
        };
        [interface.inputs, interface.uniforms, interface.results]
            .map(|list| list.into_iter().map(hold).collect())
    }

    pub(crate) fn parameter(&self) -> FmagParameter {
        let (low, high) = self.leaf.range.unwrap_or_default();
        FmagParameter {
            name: self.name.as_ptr(),
            width: self.leaf.width,
            has_range: self.leaf.range.is_some().into(),
            low,
            high,
        }
    }
}

impl FmagProgram {
    pub(crate) fn leaves(&self, FmagLeafKind(kind): FmagLeafKind) -> Result<&[HeldLeaf]> {
        let unknown = || {
            FmagStatus::INVALID_ARGUMENT.because(format_args!("there is no kind of leaf {kind}"))
        };
        Ok(self.leaves.get(kind as usize).ok_or_else(unknown)?)
    }
}

/// Gives the number of inputs, uniforms or results. A vector counts once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_leaves(
    program: *const FmagProgram,
    kind: FmagLeafKind,
    count: *mut usize,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (held, count) = unsafe { (object(program, "program")?, place(count, "count")?) };
        count.write(held.leaves(kind)?.len());
        Ok(())
    })
}

/// Describes one input, uniform or result, counted from 0 within its kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_leaf(
    program: *const FmagProgram,
    kind: FmagLeafKind,
    index: usize,
    leaf: *mut FmagLeaf,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (program, out) = unsafe { (object(program, "program")?, place(leaf, "leaf")?) };
        let held = item(program.leaves(kind)?, index, "leaf")?;
        out.write(FmagLeaf {
            parameter: held.parameter(),
            doc: held.doc.as_ptr(),
            is_bool: held.leaf.is_bool.into(),
            has_default: held.leaf.default.is_some().into(),
            start: held.start.as_ptr(),
            start_count: held.start.len(),
        });
        Ok(())
    })
}
