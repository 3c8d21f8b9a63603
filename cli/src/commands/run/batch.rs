//! Some rows of a table, checked and arranged for the programs that run them.

use anyhow::{Result, bail, ensure};
use fmag_bytecode::{InputError, Leaf, Program};
use fmag_table::number::show;
use fmag_table::{Columns, Rows};
use fmag_vm::Engine;

use crate::inspection::{Checker, Finding};
use crate::settings::Settled;

/// The columns that a table can supply: those of the first program that has names for them.
pub fn columns(programs: &[Settled]) -> Columns {
    let of = |program: &Settled| program.columns(programs.len() > 1);
    let named = programs.iter().map(of).find(Columns::are_named);
    named.unwrap_or_else(|| of(&programs[0]))
}

/// Where an input comes from.
#[derive(Clone, Copy, PartialEq)]
enum Supply {
    /// This value of the row.
    Column(usize),
    /// `--set`, or its default.
    Value(f32),
}

pub struct Batch<'a> {
    programs: Vec<&'a Program>,
    /// For each program, the supply of each input.
    supplies: Vec<Vec<Supply>>,
    /// The values in a row of the table.
    width: usize,
    has_ranges: bool,
    rows: usize,
    /// Each row's program. It is empty where there is only one.
    indices: Vec<u32>,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

/// Under a header a program takes its inputs by name, and otherwise by position.
fn supplies(program: &Settled, columns: &Columns, is_by_name: bool) -> Result<Vec<Supply>, String> {
    let needed = Columns::of_inputs(&program.inputs, false);
    let mut positions = vec![None; needed.width()];
    if is_by_name && needed.are_named() {
        positions = needed.find_in(columns);
    } else {
        let first = columns.width() - columns.inputs().count();
        for (position, input) in (first..).zip(columns.inputs()) {
            positions[input] = Some(position);
        }
    }
    let sources = positions
        .into_iter()
        .zip(&program.given)
        .zip(program.fallbacks());
    let supply = |((position, given), fallback): ((Option<usize>, &Option<f32>), Option<f32>)| {
        let column = position.filter(|_| given.is_none()).map(Supply::Column);
        column.or(fallback.map(Supply::Value))
    };
    let supplies: Option<_> = sources.map(supply).collect();
    supplies.ok_or_else(|| needed.names())
}

impl<'a> Batch<'a> {
    /// `columns` are those that the table has.
    pub fn new(programs: &'a [Settled], columns: &Columns, has_header: bool) -> Result<Self> {
        let is_by_name = has_header && programs.len() > 1;
        let supply = |(index, program)| match supplies(program, columns, is_by_name) {
            Ok(supplies) => Ok(supplies),
            Err(needed) => bail!(
                "program {index} takes {needed}, but the columns are {}; give the programs the \
                 same names{}",
                columns.input_names(),
                match has_header {
                    true => ", or remove the header to pass the inputs by position",
                    false => " and defaults",
                }
            ),
        };
        let mut inputs = programs.iter().flat_map(|program| &program.inputs);
        Ok(Self {
            programs: programs.iter().map(|it| it.binding.program()).collect(),
            supplies: programs
                .iter()
                .enumerate()
                .map(supply)
                .collect::<Result<_>>()?,
            width: columns.width(),
            has_ranges: inputs.any(|input: &Leaf| input.range.is_some()),
            rows: 0,
            indices: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
        })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Reads and checks up to `limit` rows, or says that none are left.
    pub fn read(&mut self, table: &mut dyn Rows, limit: usize) -> Result<bool> {
        table.read(limit, &mut self.inputs)?;
        self.rows = self.inputs.len() / self.width;
        if self.programs.len() > 1 || self.width != self.programs[0].inputs() {
            self.arrange(table)?;
        }
        if self.has_ranges {
            self.check_ranges(table)?;
        }
        Ok(self.rows > 0)
    }

    /// The first row with a fault. There is a checker for each program, or none.
    pub fn check(&self, checkers: &[Checker]) -> Result<Option<Finding>> {
        let rows = self.inputs.chunks_exact(self.supplies[0].len()).enumerate();
        let mut findings = Vec::new();
        for (program, checker) in (0..).zip(checkers) {
            let is_own =
                |(row, _): &(usize, _)| self.indices.get(*row).is_none_or(|&it| it == program);
            findings.extend(checker.check(rows.clone().filter(is_own))?);
        }
        Ok(findings.into_iter().min_by_key(|finding| finding.row))
    }

    pub fn run(&mut self, engine: &dyn Engine) -> Result<&[f32]> {
        self.outputs.resize(self.rows * engine.shape().outputs, 0.0);
        match self.indices.as_slice() {
            [] => engine.run(&self.inputs, &mut self.outputs)?,
            indices => engine.run_per_lane(indices, &self.inputs, &mut self.outputs)?,
        }
        Ok(&self.outputs)
    }

    /// Turns each row of the table into its program's inputs, and notes which program that is.
    fn arrange(&mut self, table: &dyn Rows) -> Result<()> {
        let programs = self.programs.len();
        let mut arranged = Vec::with_capacity(self.rows * self.supplies[0].len());
        self.indices.clear();
        for (row, values) in self.inputs.chunks_exact(self.width).enumerate() {
            let index = if programs > 1 { values[0] } else { 0.0 };
            ensure!(
                index.fract() == 0.0 && (0.0..programs as f32).contains(&index),
                "{}: there is no program {}; the {programs} programs are numbered 0 to {}",
                table.place(row, 0),
                show(index),
                programs - 1
            );
            self.indices.extend((programs > 1).then_some(index as u32));
            arranged.extend(self.supplies[index as usize].iter().map(|&it| match it {
                Supply::Column(at) => values[at],
                Supply::Value(value) => value,
            }));
        }
        self.inputs = arranged;
        Ok(())
    }

    fn check_ranges(&self, table: &dyn Rows) -> Result<()> {
        for (row, inputs) in self.inputs.chunks_exact(self.supplies[0].len()).enumerate() {
            let program = self.indices.get(row).map_or(0, |&index| index as usize);
            let checked = self.programs[program].signature().check_inputs(inputs);
            if let Err(error @ InputError::OutOfRange { index, .. }) = checked
                && let Supply::Column(column) = self.supplies[program][index]
            {
                bail!("{}: {error}", table.place(row, column));
            }
        }
        Ok(())
    }
}
