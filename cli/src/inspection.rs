//! `--values` and `--checked`: runs that follow the source.

use std::cell::{Cell, RefCell};
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use fmag_bytecode::Leaf;
use fmag_lang::internal::values::{Detail, Sighting, Tracer, Values};
use fmag_lang::internal::{Database, Diagnostic};
use fmag_table::number::show;
use fmag_vm::{Engine, RunError, Shape, Simd};

use crate::settings::Settled;
use crate::source::Source;

/// An entry function with the values of its uniforms.
pub struct Inspector<'a> {
    db: &'a Database,
    tracer: &'a Tracer<'a>,
    uniforms: &'a [f32],
}

impl<'a> Inspector<'a> {
    pub fn new(source: &'a Source, settled: &'a Settled) -> Result<Self> {
        Ok(Self {
            db: &source.db,
            tracer: source.tracer()?,
            uniforms: settled.binding.values(),
        })
    }

    /// Prints each binding that a row reaches on standard error.
    pub fn print_values(&self, row: &[f32]) {
        let values = self.tracer.run(self.db, row, self.uniforms);
        let mut stderr = BufWriter::new(io::stderr().lock());
        // The outputs matter even if nobody reads the values to their end.
        let _ = (values.sightings().iter())
            .filter_map(|sighting| self.binding(&values, sighting))
            .try_for_each(|line| writeln!(stderr, "{line}"));
    }

    fn binding(&self, values: &Values<'a>, sighting: &Sighting<'a>) -> Option<String> {
        let (local, tree) = (sighting.binding(self.db)?, sighting.item.syntax(self.db));
        let path = sighting.item.file(self.db).path(self.db).display();
        let line = sighting.line(self.db);
        let (name, value) = (&tree[local].name.text, values.spell(sighting, Detail::Full));
        Some(match values.circumstances(sighting).as_str() {
            "" => format!("{path}:{line}: {name} = {value}"),
            circumstances => format!("{path}:{line}: {name} = {value}  [{circumstances}]"),
        })
    }

    /// The first fault of a row.
    pub fn fault(&self, row: &[f32]) -> Option<Diagnostic> {
        let values = self.tracer.run(self.db, row, self.uniforms);
        let fault = values.faults().next()?;
        Some(values.diagnostic(fault))
    }
}

/// Checks many rows. Only those for which the alarm goes off are followed through the source.
pub struct Checker<'a> {
    inspector: Inspector<'a>,
    alarm: Simd,
}

/// A row with a fault.
pub struct Finding {
    pub row: usize,
    pub inputs: Vec<f32>,
    error: Diagnostic,
}

impl Finding {
    /// The error, with the row or the pixel in its headline.
    pub fn at(mut self, place: impl std::fmt::Display) -> Diagnostic {
        self.error.message = format!("{place}: {}", self.error.message);
        self.error
    }
}

impl<'a> Checker<'a> {
    pub fn new(source: &'a Source, settled: &'a Settled) -> Result<Self> {
        let inspector = Inspector::new(source, settled)?;
        let alarm = inspector.tracer.alarm(inspector.db);
        let alarm = Simd::new(&alarm.context("the program is too large for `--checked`")?);
        Ok(Self { inspector, alarm })
    }

    /// The first fault among numbered rows of inputs.
    pub fn check<'r>(
        &self,
        rows: impl Iterator<Item = (usize, &'r [f32])> + Clone,
    ) -> Result<Option<Finding>, RunError> {
        let Inspector {
            tracer, uniforms, ..
        } = self.inspector;
        let arguments = (rows.clone()).flat_map(|(_, row)| tracer.arguments(row, uniforms));
        let mut alarms = vec![0.0; rows.clone().count()];
        self.alarm.run(&Vec::from_iter(arguments), &mut alarms)?;
        let mut suspects = rows.zip(alarms).filter(|&(_, alarm)| alarm != 0.0);
        Ok(suspects.find_map(|((row, inputs), _)| {
            let mut error = self.inspector.fault(inputs)?;
            error.notes.push(self.describe(inputs));
            let inputs = inputs.to_vec();
            Some(Finding { row, inputs, error })
        }))
    }

    /// The inputs in a form that `run --values` takes.
    fn describe(&self, inputs: &[f32]) -> String {
        const MOST: usize = 32;
        let mut numbers = inputs.iter().map(|&it| show(it));
        let setting = |leaf: &Leaf| {
            let own = Vec::from_iter(numbers.by_ref().take(leaf.width as usize));
            format!("--set {}={}", leaf.name, own.join(","))
        };
        let leaves = &self.inspector.tracer.interface().inputs;
        let settings = Vec::from_iter(leaves.iter().take(MOST).map(setting)).join(" ");
        let more = if leaves.len() > MOST { " …" } else { "" };
        format!("`fmagc run --values` shows the way there, with `{settings}{more}`")
    }
}

/// An engine that also checks the rows that it runs, up to the first fault.
pub struct CheckedEngine<'a> {
    engine: &'a dyn Engine,
    checker: Checker<'a>,
    rows: Cell<usize>,
    finding: RefCell<Option<Finding>>,
}

impl<'a> CheckedEngine<'a> {
    pub fn new(engine: &'a dyn Engine, checker: Checker<'a>) -> Self {
        Self {
            engine,
            checker,
            rows: Cell::new(0),
            finding: RefCell::new(None),
        }
    }

    pub fn has_finding(&self) -> bool {
        self.finding.borrow().is_some()
    }

    /// Its row counts from the engine's first.
    pub fn finding(self) -> Option<Finding> {
        self.finding.into_inner()
    }
}

impl Engine for CheckedEngine<'_> {
    fn shape(&self) -> Shape {
        self.engine.shape()
    }

    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError> {
        self.engine.run(inputs, outputs)?;
        let rows = inputs.chunks_exact(self.shape().inputs);
        let first = self.rows.replace(self.rows.get() + rows.len());
        if !self.has_finding() {
            self.finding
                .replace(self.checker.check((first..).zip(rows))?);
        }
        Ok(())
    }

    fn run_per_lane(&self, _: &[u32], inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError> {
        self.run(inputs, outputs)
    }
}
