//! `fmagc probe`

use anyhow::Result;

#[cfg(not(feature = "gpu"))]
pub fn run() -> Result<()> {
    anyhow::bail!(crate::engine::WITHOUT_GPU)
}

/// Prints the report, and then fails if the device would give wrong values.
#[cfg(feature = "gpu")]
pub fn run() -> Result<()> {
    let report = fmag_gpu::probe::system()?;
    crate::output::print(report.to_string())?;
    Ok(report.verdict()?)
}
