//! What the benchmark's suites share: timing, tables and the programs to measure.

pub mod measure;
pub mod model;
pub mod node_graph;
pub mod process;
pub mod table;
pub mod workload;

use std::path::PathBuf;

use anyhow::Result;

use model::Model;

/// The options of every suite.
#[derive(Clone, Debug, clap::Args)]
pub struct Settings {
    /// A folder of Fidget's `.vm` models; without it, their rows are left out
    #[arg(long, value_name = "FOLDER")]
    pub models: Option<PathBuf>,

    /// Do little work: it shows that the suites run, but its figures mean nothing
    #[arg(long)]
    pub quick: bool,
}

impl Settings {
    /// The models, smallest first.
    pub fn models(&self) -> Result<Vec<Model>> {
        self.models.as_deref().map_or(Ok(Vec::new()), Model::all)
    }

    /// `full`, or `quick` under `--quick`.
    pub fn size<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }
}

/// The root of the checkout that this was built from.
pub fn checkout() -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}
