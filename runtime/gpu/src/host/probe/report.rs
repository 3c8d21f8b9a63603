//! The probe's findings, and their wording.

use std::fmt;

use crate::GpuError;

/// What one device does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The adapter and its driver.
    pub adapter: wgpu::AdapterInfo,
    /// Whether multiply and add round once, in every interpreter.
    pub fused: bool,
    /// Whether a subnormal operand keeps its value.
    pub keeps_subnormal_operands: bool,
    /// Whether a subnormal result keeps its value.
    pub keeps_subnormal_results: bool,
    /// Whether a subnormal guard is above zero.
    pub keeps_subnormal_guards: bool,
    /// Whether guards that are NaN or a zero are false, and then keep a NaN from the result.
    pub guards_hold: bool,
    /// For `a`, `b`, `c`, the guard and the fallback: whether it sees what was just written.
    pub read_after_write: [(&'static str, bool); 5],
    /// How many generated programs ran, on all the interpreters together.
    pub programs: usize,
    /// How many of their outputs were compared with the reference's.
    pub compared: usize,
    /// How many of those differed in any bit but a NaN's payload.
    pub differing: usize,
}

impl Report {
    /// Fails unless the device gives the reference's results, apart from subnormals.
    pub fn verdict(&self) -> Result<(), GpuError> {
        let adapter = self.adapter.name.clone();
        let sees_writes = self.read_after_write.iter().all(|&(_, sees)| sees);
        match (
            self.fused,
            self.guards_hold && sees_writes && self.differing == 0,
        ) {
            (false, _) => Err(GpuError::NotFused { adapter }),
            (_, false) => Err(GpuError::Disagrees { adapter }),
            _ => Ok(()),
        }
    }
}

/// A line for each finding.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adapter = &self.adapter;
        let kept = |keeps| if keeps { "kept" } else { "flushed" };
        let right = |is_right| if is_right { "ok" } else { "WRONG" };
        let reads = (self.read_after_write).map(|(name, sees)| format!("{name} {}", right(sees)));
        let (backend, kind) = (adapter.backend, adapter.device_type);
        writeln!(
            f,
            "adapter:          {} ({backend:?}, {kind:?})",
            adapter.name
        )?;
        writeln!(
            f,
            "driver:           {} {}",
            adapter.driver, adapter.driver_info
        )?;
        writeln!(
            f,
            "fused:            {}",
            if self.fused { "yes" } else { "no" }
        )?;
        writeln!(
            f,
            "subnormals:       operands {}, results {}, guards {}",
            kept(self.keeps_subnormal_operands),
            kept(self.keeps_subnormal_results),
            kept(self.keeps_subnormal_guards),
        )?;
        writeln!(f, "NaN guards:       {}", right(self.guards_hold))?;
        writeln!(f, "read after write: {}", reads.join(", "))?;
        writeln!(
            f,
            "agreement:        {} of {} outputs of {} generated programs equal the reference's",
            self.compared - self.differing,
            self.compared,
            self.programs,
        )
    }
}
