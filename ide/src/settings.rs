//! What a user can choose.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub fast_math: bool,
    /// Only a project sets it.
    pub max_registers: Option<usize>,
    pub tolerance: Option<fmag_ir::Tolerance>,
    pub code_lens: bool,
    pub cost_hints: bool,
    pub type_hints: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fast_math: false,
            max_registers: None,
            tolerance: None,
            code_lens: true,
            cost_hints: true,
            type_hints: true,
        }
    }
}
