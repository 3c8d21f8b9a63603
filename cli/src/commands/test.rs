//! `fmagc test`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{ValueHint, value_parser};
use fmag_bytecode::text::counted;
use fmag_lang::Item;
use fmag_lang::internal::testing;
use fmag_table::number::show;

use crate::failure::{Reported, unless_fine};
use crate::program::CompileOptions;
use crate::source::Source;
use crate::{folders, input, output, project};

#[derive(clap::Args)]
pub struct Arguments {
    /// The source files or folders, or `-` for standard input [default: the folder of the nearest
    /// fmag.toml, or else the current one]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Run only the tests whose names contain TEXT
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// The seed of the random inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// How many inputs a test with parameters gets
    #[arg(long, value_name = "N", default_value_t = testing::CASES as u32,
        value_parser = value_parser!(u32).range(1..))]
    cases: u32,

    #[command(flatten)]
    pub compile: CompileOptions,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    /// The files with errors, whose tests did not run.
    broken: usize,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    if arguments.files.is_empty() {
        let project = project::find(None, &arguments.compile.messages)?;
        let folder = project.as_ref().map_or(Path::new(""), |it| it.folder());
        arguments.files.push(Path::new(".").join(folder));
    }
    let (compile, mut tally) = (&arguments.compile, Tally::default());
    let outcome = compile.for_each(&folders::expand(&arguments.files)?, |path| {
        let outcome = arguments.test_file(path, &mut tally);
        tally.broken += usize::from(outcome.is_err());
        outcome
    });
    let Tally {
        passed,
        failed,
        broken,
    } = tally;
    if let Some(name) = compile.entry.as_ref().or(arguments.filter.as_ref()) {
        ensure!(passed + failed + broken > 0, "no test matches `{name}`");
    }
    let untested = match broken {
        0 => String::new(),
        _ => format!(", {} with errors", counted(broken, "file")),
    };
    print(format!("{passed} passed, {failed} failed{untested}\n"))?;
    outcome.and(unless_fine(failed == 0))
}

/// A reader that has gone must not turn a failure into a success.
fn print(text: String) -> Result<()> {
    match output::print(text) {
        Err(error) if crate::failure::is_closed_pipe(&error) => Ok(()),
        outcome => outcome,
    }
}

impl Arguments {
    fn test_file(&self, path: &Path, tally: &mut Tally) -> Result<()> {
        let source = self.compile.open_source(path, "test")?;
        let Source {
            db, file, options, ..
        } = &source;
        self.compile
            .report(&file.diagnostics_with_imports(db, *options))?;
        let entry = self.compile.entry.as_deref();
        let is_chosen = |test: &Item| {
            test.name(db).contains(self.filter.as_deref().unwrap_or(""))
                && entry.is_none_or(|name| file.entry(db, Some(name)).ok() == Some(*test))
        };
        for test in file.tests(db).into_iter().filter(is_chosen) {
            let verdict = match testing::run(db, test, *options, self.seed, self.cases as usize) {
                Ok(verdict) => verdict,
                Err(failure) => {
                    self.compile.report(failure.diagnostic(db).as_slice())?;
                    bail!(Reported);
                }
            };
            let line = file.source(db).position(test.name_span(db).start).line;
            let title = format!("{}:{line}: {}", input::name(path).display(), test.name(db));
            match &verdict.failing {
                None => {
                    tally.passed += 1;
                    print(format!(
                        "ok    {title} ({})\n",
                        counted(verdict.cases, "case")
                    ))?;
                }
                Some(input) => {
                    tally.failed += 1;
                    print(format!(
                        "FAIL  {title}\n{}",
                        self.explain(&source, path, test, input)
                    ))?;
                }
            }
        }
        Ok(())
    }

    /// The failing input, and the command that runs it again.
    fn explain(
        &self,
        source: &Source,
        path: &Path,
        test: Item,
        input: &[(String, Vec<f32>)],
    ) -> String {
        let (db, mut text) = (&source.db, String::new());
        let entry = match source.file.entry(db, Some(test.name(db))) {
            Ok(_) => test.name(db).to_owned(),
            Err(_) => test.full_name(db),
        };
        let mut words = vec![path.display().to_string(), "--entry".into(), entry];
        words.extend(self.compile.flags_for(source));
        for (name, values) in input {
            let values = Vec::from_iter(values.iter().map(|&it| show(it).to_string()));
            text += &format!("      {name} = {}\n", values.join(", "));
            words.extend(["--set".into(), format!("{name}={}", values.join(","))]);
        }
        let quoted = words.into_iter().map(|it| shell_escape::escape(it.into()));
        text + &format!(
            "      to repeat: fmagc run {}\n",
            Vec::from_iter(quoted).join(" ")
        )
    }
}
