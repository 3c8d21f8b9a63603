//! Running every row of a table, a batch at a time, so that memory does not grow with the rows.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use fmag_bytecode::Program;
use fmag_table::{Columns, DecimalMark, Format, Rows, Writer};
use fmag_vm::Shape;

use super::batch::{self, Batch};
use super::{Arguments, headings};
use crate::failure::usage;
use crate::input::{self, Input};
use crate::inspection::Checker;
use crate::output::{Contents, Output};
use crate::source::Source;
use crate::terminal::Progress;

/// The most input or output values in one batch.
const BATCH_VALUES: usize = 1 << 20;

/// Batches start at this many rows and grow while they are quick, so slow runs show progress.
const FIRST_BATCH_ROWS: usize = 1 << 10;
const QUICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(next_help_heading = "Table options")]
pub struct Tables {
    /// A table with one row an element: .csv, .tsv, .npy or raw .f32, or `-` for standard input
    #[arg(long, value_name = "IN", value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,

    /// Where to write a row of results for each [default: standard output]
    #[arg(short, long, value_name = "OUT", requires = "input", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// How IN is stored [default: by its extension, or else csv]
    #[arg(long, value_name = "FORMAT", value_enum, requires = "input")]
    input_format: Option<Format>,

    /// How to store OUT [default: by its extension, or else csv]
    #[arg(long, value_name = "FORMAT", value_enum, requires = "input")]
    output_format: Option<Format>,

    /// Start a text table with the names of the results
    #[arg(long, requires = "input")]
    header: bool,

    /// The decimal mark in IN, where its numbers leave that in doubt
    #[arg(long, value_name = "MARK", value_enum, requires = "input")]
    decimal: Option<DecimalMark>,
}

impl Tables {
    fn open(&self, table: &Path, columns: &Columns) -> Result<Box<dyn Rows>> {
        let Input { stream, file, .. } = Input::open(table)?;
        let format = self.input_format.or(Format::of(table));
        fmag_table::open(
            stream,
            file,
            format.unwrap_or(Format::Csv),
            columns,
            self.decimal,
        )
        .with_context(|| input::name(table).display().to_string())
    }

    fn output(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    /// Text in a file that is named as something else would be misread by the next program.
    fn output_format(&self) -> Result<Format> {
        let path = self.output();
        match self.output_format.or(Format::of(path)) {
            None if path.extension().is_some() => usage(format!(
                "cannot tell how to store {}; end its name in .csv, .tsv, .npy or .f32, \
                 or pass `--output-format`",
                path.display()
            )),
            Some(Format::Npy | Format::F32) if self.header => {
                usage("`--header` needs a text table, such as .csv")
            }
            format => Ok(format.unwrap_or(Format::Csv)),
        }
    }
}

pub fn run(arguments: &Arguments, table: &Path) -> Result<()> {
    let tables = &arguments.tables;
    let output_format = tables.output_format()?;
    let (programs, sources, files) = load_programs(arguments, table)?;
    let shape = Shape::of_all(&programs)?;
    let result_names = tables.header.then(|| headings::of_results(&programs[0]));
    let settled = arguments
        .settings
        .apply_all(&programs, &arguments.compile.messages)?;
    let programs: Vec<_> = settled
        .iter()
        .map(|it| it.binding.program().clone())
        .collect();
    let checkers = sources.iter().zip(&settled);
    let checkers = checkers.map(|(source, settled)| Checker::new(source, settled));
    let checkers = checkers.collect::<Result<Vec<_>>>()?;
    let columns = batch::columns(&settled);
    ensure!(
        columns.width() > 0,
        "the program has no inputs to take from a table"
    );
    ensure!(
        shape.outputs > 0,
        "the program has no outputs to make a table of"
    );

    let in_table = || input::name(table).display().to_string();
    let mut rows = tables.open(table, &columns)?;
    let present = rows.columns().unwrap_or(&columns);
    let mut batch = Batch::new(&settled, present, rows.has_header()).with_context(in_table)?;
    headings::warn_of_unread(arguments, &settled, &columns, &*rows)?;
    let contents = match output_format {
        Format::Csv | Format::Tsv => Contents::Text,
        Format::Npy | Format::F32 => Contents::Binary,
    };
    let mut output = Output::create(tables.output(), contents, &files)?;
    let engine = arguments.engine.start(&programs)?;

    // Rows that scroll past show progress themselves, and the line would garble them.
    let mut progress = (!output.is_terminal()).then(Progress::start);
    let failure = output.failure();
    let cannot_write = || failure.clone();
    let mut writer =
        Writer::new(&mut output, output_format, shape.outputs).with_context(cannot_write)?;
    if let Some(names) = result_names {
        writer.write_header(&names).with_context(cannot_write)?;
    }
    let widest = columns.width().max(shape.inputs).max(shape.outputs);
    let most_rows = (BATCH_VALUES / widest).max(1);
    let mut limit = FIRST_BATCH_ROWS.min(most_rows);
    let mut done = 0;
    while batch.read(&mut *rows, limit).with_context(in_table)? {
        let start = Instant::now();
        if let Some(finding) = batch.check(&checkers)? {
            let place = format!("row {} of {}", rows.place(finding.row, 0).row(), in_table());
            drop(progress);
            return arguments.compile.messages.report(&[finding.at(place)]);
        }
        writer
            .write(batch.run(&*engine)?)
            .with_context(cannot_write)?;
        if start.elapsed() < QUICK {
            limit = most_rows.min(limit * 4);
        }
        done += batch.rows() as u64;
        if let Some(progress) = &mut progress {
            progress.count(done, rows.total(), "rows");
        }
    }
    writer.finish().with_context(cannot_write)?;
    output.commit()
}

/// The programs, their sources if they are checked, and every file that the command reads.
fn load_programs<'a>(
    arguments: &'a Arguments,
    table: &Path,
) -> Result<(Vec<Program>, Vec<Source<'a>>, Vec<PathBuf>)> {
    let is_number = |word: &str| word.trim().parse::<f32>().is_ok() && !Path::new(word).exists();
    if arguments
        .rest
        .iter()
        .filter_map(|word| word.to_str())
        .any(is_number)
    {
        return usage("give the inputs either as numbers or with `--input`, not both");
    }
    let others = arguments.rest.iter().map(Path::new);
    let paths: Vec<_> = std::iter::once(arguments.file.as_path())
        .chain(others)
        .collect();
    input::check_one_stdin(paths.iter().chain([&table]))?;
    let (mut programs, mut sources, mut files) = (Vec::new(), Vec::new(), vec![table.to_owned()]);
    for path in paths {
        let flag = arguments.checked.then_some("--checked");
        let (loaded, source) = arguments.compile.load_for(path, flag)?;
        sources.extend(source);
        programs.push(loaded.program);
        files.extend(loaded.files);
    }
    Ok((programs, sources, files))
}
