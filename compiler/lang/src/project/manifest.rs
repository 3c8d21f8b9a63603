//! The keys of `fmag.toml`.

use std::ops::Range;
use std::path::PathBuf;

use fmag_bytecode::MAX_REGISTERS;
use fmag_ir::Tolerance;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Project;
use crate::definition::{Component, Definition};
use crate::host::Unreadable;
use crate::limits::MAX_DIAGNOSTICS;
use crate::wording::list;
use crate::{Database, Db, Diagnostic, Location, Source, spelling};

const KEYS: [&str; 7] = [
    "fast-math",
    "max-registers",
    "tolerance",
    "import-paths",
    "programs",
    "output",
    "constants",
];

type Value<'t> = Spanned<DeValue<'t>>;
type Outcome<T> = Result<T, Box<Diagnostic>>;

struct Reader<'a> {
    db: &'a Database,
    source: &'a Source,
    project: &'a mut Project,
}

pub(super) fn read(db: &Database, project: &mut Project) {
    let source = project.file.source(db);
    let mut reader = Reader {
        db,
        source,
        project,
    };
    // The keys that do parse still hold, so an editor keeps them while a line is half typed.
    let (table, errors) = DeTable::parse_recoverable(source.text());
    for (key, value) in table.get_ref() {
        let outcome = reader.entry(key.get_ref(), key.span(), value);
        reader.keep(outcome);
    }
    if let Some(error) = errors.first() {
        let message = format!("invalid TOML: {}", error.message());
        let place = reader.at(error.span().unwrap_or_default());
        project.diagnostics = vec![Project::fault(place, message).label("here")];
    }
    let diagnostics = &mut project.diagnostics;
    diagnostics.sort_by_key(|it| it.primary.location.span.start);
}

impl Reader<'_> {
    fn entry(&mut self, key: &str, span: Range<usize>, value: &Value) -> Outcome<()> {
        match key {
            "fast-math" => {
                let flag = value.get_ref().as_bool();
                let flag = flag.ok_or_else(|| self.expected(key, "`true` or `false`", value))?;
                self.project.settings.fast_math = Some(flag);
            }
            "max-registers" => {
                let count = whole(value).and_then(|it| usize::try_from(it).ok());
                let count = count.filter(|it| (1..=MAX_REGISTERS).contains(it));
                let wanted = format!("a whole number from 1 to {MAX_REGISTERS}");
                let count = count.ok_or_else(|| self.expected(key, &wanted, value))?;
                self.project.settings.max_registers = Some(count);
            }
            "tolerance" => self.project.settings.tolerance = Some(self.tolerance(value)?),
            "import-paths" => {
                for (text, place) in self.strings(key, value)? {
                    let folder = self.folder(&text, place);
                    let folder = self.keep(folder);
                    self.project.settings.import_paths.extend(folder);
                }
            }
            "programs" => self.project.programs = self.strings(key, value)?,
            "output" => {
                let text = value.get_ref().as_str();
                let text = text.ok_or_else(|| self.expected(key, "a folder in quotes", value))?;
                self.project.output = Some(self.project.folder.join(text));
            }
            "constants" => {
                let table = value.get_ref().as_table();
                let table = table.ok_or_else(|| self.expected(key, "a table", value))?;
                for (name, value) in table {
                    let definition = self.definition(name.get_ref(), name.span(), value);
                    let definition = self.keep(definition);
                    self.project.settings.constants.extend(definition);
                }
            }
            _ => return Err(self.unknown(key, span).into()),
        }
        Ok(())
    }

    /// `0.002`, or `{ absolute = 1e-4, relative = 1e-3 }`.
    fn tolerance(&self, value: &Value) -> Outcome<Tolerance> {
        let wanted = "a number from 0 up, or a table of an `absolute` and a `relative` one";
        let wrong = |value| self.expected("tolerance", wanted, value);
        let (mut absolute, mut relative) = (0.0, 0.0);
        match value.get_ref().as_table() {
            Some(table) => {
                for (key, part) in table {
                    *match &**key.get_ref() {
                        "absolute" => &mut absolute,
                        "relative" => &mut relative,
                        _ => return Err(wrong(value)),
                    } = number(part).ok_or_else(|| wrong(part))?;
                }
            }
            None => absolute = number(value).ok_or_else(|| wrong(value))?,
        }
        Tolerance::new(absolute, relative).ok_or_else(|| wrong(value))
    }

    fn unknown(&self, key: &str, span: Range<usize>) -> Diagnostic {
        let (place, message) = (
            self.at(span),
            format!("unknown key `{}`", key.escape_debug()),
        );
        let error = Project::fault(place.clone(), message).label("not a setting");
        match spelling::closest(key, KEYS) {
            Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
            None => error.note(format!(
                "the keys are {}",
                list(KEYS.map(|it| format!("`{it}`")))
            )),
        }
    }

    fn strings(&self, key: &str, value: &Value) -> Outcome<Vec<(String, Location)>> {
        let wrong = |value| self.expected(key, "a list of paths in quotes, as in `[\"a\"]`", value);
        let string = |element| match Value::get_ref(element).as_str() {
            Some(text) => Ok((text.to_owned(), self.at(element.span()))),
            None => Err(wrong(element)),
        };
        let array = value.get_ref().as_array().ok_or_else(|| wrong(value))?;
        array.iter().map(string).collect()
    }

    fn folder(&self, text: &str, place: Location) -> Outcome<PathBuf> {
        let path = self.project.folder.join(text);
        if self.db.file(&path.join(".")).contents(self.db).error == Some(Unreadable::Folder) {
            return Ok(path);
        }
        let message = format!("there is no folder `{}`", path.display());
        let error = Project::fault(place, message).label("paths start at this file's folder");
        Err(error.into())
    }

    fn definition(&self, name: &str, span: Range<usize>, value: &Value) -> Outcome<Definition> {
        let place = self.at(span.start..value.span().end.max(span.end));
        // A setting that is added at the end of the file lands here, and would have no effect.
        if KEYS.contains(&name)
            && (name.contains('-') || name == "tolerance" || value.get_ref().is_str())
        {
            let error = Project::fault(place, format!("`{name}` is under `[constants]`"));
            return Err(error
                .label("not a constant")
                .hint("move it above that line")
                .into());
        }
        let (mut components, mut pending) = (Vec::new(), vec![value]);
        while let Some(value) = pending.pop() {
            let component = match value.get_ref() {
                DeValue::Array(elements) if !elements.is_empty() => {
                    pending.extend(elements.iter().rev());
                    continue;
                }
                DeValue::Boolean(flag) => Some(Component::Bool(*flag)),
                _ => number(value).map(Component::Number),
            };
            let wanted = "a finite number, `true`, `false` or a list of those";
            components.push(component.ok_or_else(|| self.expected(name, wanted, value))?);
        }
        Ok(Definition {
            name: name.to_owned(),
            components,
            place: Some(place),
        })
    }

    fn expected(&self, key: &str, wanted: &str, value: &Value) -> Box<Diagnostic> {
        let message = format!("`{}` must be {wanted}", key.escape_debug());
        let error = Project::fault(self.at(value.span()), message);
        error
            .label(format!("found this {}", value.get_ref().type_str()))
            .into()
    }

    fn at(&self, span: Range<usize>) -> Location {
        self.source.locate(span.into())
    }

    /// The value, or else nothing and one more diagnostic.
    fn keep<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        let diagnostics = &mut self.project.diagnostics;
        let has_room = diagnostics.len() < MAX_DIAGNOSTICS;
        let note = |error: Box<_>| diagnostics.extend(has_room.then_some(*error));
        outcome.map_err(note).ok()
    }
}

fn number(value: &Value) -> Option<f32> {
    match value.get_ref() {
        DeValue::Float(number) => number
            .as_str()
            .parse()
            .ok()
            .filter(|it: &f32| it.is_finite()),
        _ => whole(value).map(|it| it as f32),
    }
}

fn whole(value: &Value) -> Option<i64> {
    let integer = value.get_ref().as_integer()?;
    i64::from_str_radix(integer.as_str(), integer.radix()).ok()
}
