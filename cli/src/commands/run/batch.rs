//! Some rows of a table, checked and arranged for the programs that run them.

use anyhow::{Result, bail, ensure};
use fmag_bytecode::{InputError, Program};
use fmag_table::number::show;
use fmag_table::{Columns, Rows};
use fmag_vm::Engine;

/// The columns that a table supplies: those of the first program that has names for them.
pub fn columns(programs: &[Program], has_program_index: bool) -> Columns {
    let of = |program: &Program| Columns::new(program.signature(), has_program_index);
    let named = programs.iter().map(of).find(Columns::are_named);
    named.unwrap_or_else(|| of(&programs[0]))
}

pub struct Batch<'a> {
    programs: &'a [Program],
    /// For each program, where each of its inputs is among those of a row.
    orders: Vec<Vec<usize>>,
    has_ranges: bool,
    rows: usize,
    /// Each row's program. It is empty where there is only one.
    indices: Vec<u32>,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl<'a> Batch<'a> {
    /// Under a header each program takes its inputs by name, and otherwise by position.
    pub fn new(programs: &'a [Program], has_header: bool) -> Result<Self> {
        let supplied = columns(programs, false);
        let order = |(index, program): (usize, &Program)| {
            let needed = Columns::new(program.signature(), false);
            if !has_header || !needed.are_named() || programs.len() == 1 {
                return Ok((0..needed.width()).collect());
            }
            match needed.positions_in(&supplied) {
                Some(order) => Ok(order),
                None => bail!(
                    "program {index} takes {}, but the columns are {}; give the programs the same \
                     names, or remove the header to pass the inputs by position",
                    needed.names(),
                    supplied.names(),
                ),
            }
        };
        let mut parameters = programs.iter().flat_map(|it| &it.signature().parameters);
        Ok(Self {
            programs,
            orders: programs
                .iter()
                .enumerate()
                .map(order)
                .collect::<Result<_>>()?,
            has_ranges: parameters.any(|parameter| parameter.range.is_some()),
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
        self.rows = self.inputs.len() / (self.first_input() + self.width());
        if self.first_input() > 0 {
            self.take_indices(table)?;
        }
        if self.has_ranges {
            self.check_ranges(table)?;
        }
        Ok(self.rows > 0)
    }

    pub fn run(&mut self, engine: &dyn Engine) -> Result<&[f32]> {
        self.outputs.resize(self.rows * engine.shape().outputs, 0.0);
        match self.indices.as_slice() {
            [] => engine.run(&self.inputs, &mut self.outputs)?,
            indices => engine.run_per_lane(indices, &self.inputs, &mut self.outputs)?,
        }
        Ok(&self.outputs)
    }

    fn width(&self) -> usize {
        self.orders[0].len()
    }

    fn first_input(&self) -> usize {
        usize::from(self.programs.len() > 1)
    }

    /// Moves the first value of each row to the indices, and puts the rest in its program's order.
    fn take_indices(&mut self, table: &dyn Rows) -> Result<()> {
        let (width, programs) = (self.width(), self.programs.len());
        let mut arranged = Vec::with_capacity(self.rows * width);
        self.indices.clear();
        for (row, values) in self.inputs.chunks_exact(1 + width).enumerate() {
            let index = values[0];
            ensure!(
                index.fract() == 0.0 && (0.0..programs as f32).contains(&index),
                "{}: there is no program {}; the {programs} programs are numbered 0 to {}",
                table.place(row, 0),
                show(index),
                programs - 1
            );
            self.indices.push(index as u32);
            arranged.extend(self.orders[index as usize].iter().map(|at| values[1 + at]));
        }
        self.inputs = arranged;
        Ok(())
    }

    fn check_ranges(&self, table: &dyn Rows) -> Result<()> {
        for (row, inputs) in self.inputs.chunks_exact(self.width()).enumerate() {
            let program = self.indices.get(row).map_or(0, |&index| index as usize);
            let checked = self.programs[program].signature().check_inputs(inputs);
            if let Err(error @ InputError::OutOfRange { index, .. }) = checked {
                let column = self.first_input() + self.orders[program][index];
                bail!("{}: {error}", table.place(row, column));
            }
        }
        Ok(())
    }
}
