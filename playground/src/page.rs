//! The page's questions, put to the editor features.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fmag_ide::completion::{self, Candidate};
use fmag_ide::diagnostics::{Depth, capitalized, diagnostics, message};
use fmag_ide::function::Function;
use fmag_ide::highlighting::{Class, highlights};
use fmag_ide::hints::{HintKind, hints};
use fmag_ide::markup::Markup;
use fmag_ide::obstacle::Obstacle;
use fmag_ide::preview::{Scene, Wish};
use fmag_ide::values::Run;
use fmag_ide::values::inputs::Inputs;
use fmag_ide::{Context, Settings, fixing, formatting, hover, imports};
use fmag_lang::{Database, Diagnostic, Edit, Export, Language, Location, Span};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::offsets::Offsets;

const FILE: &str = "main.sl";

/// A listing is cut here, since it is made again on every key.
const LISTED_INSTRUCTIONS: usize = 50_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    text: String,
    fast_math: bool,
    /// The id of the function to list, draw or build. If it is empty, the entry is meant.
    function: String,
    /// Those of the drawn function whose values are shown.
    inputs: Option<Inputs>,
    question: Question,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    /// What needs no compiling, with the colours between two offsets.
    Check(usize, usize),
    /// All diagnostics, and the costs and values between two offsets.
    Compile(usize, usize),
    Complete(usize),
    Hover(usize),
    Format,
    FixAll,
    List,
    Draw(Wish),
    /// `fmag`, or a language to export to.
    Download(String),
}

pub fn answer(db: &mut Database, request: Request) -> Value {
    let offsets = Offsets::new(&request.text);
    let file = db.set_text(FILE, request.text);
    let settings = Settings {
        fast_math: request.fast_math,
        type_hints: false,
        ..Settings::default()
    };
    let page = Page {
        context: Context { db, file, settings },
        offsets,
        function: request.function,
        inputs: request.inputs,
    };
    match page.answer(request.question) {
        Ok(answer) => json!({ "ok": answer }),
        Err(obstacle) => {
            let place = obstacle.location.as_ref().and_then(|it| page.place(it));
            json!({ "error": obstacle.to_string(), "place": place })
        }
    }
}

struct Page<'db> {
    context: Context<'db>,
    offsets: Offsets,
    function: String,
    inputs: Option<Inputs>,
}

impl<'db> Page<'db> {
    fn answer(&self, question: Question) -> Result<Value, Obstacle> {
        let context = self.context;
        Ok(match question {
            Question::Check(from, to) => {
                let colours = highlights(context, self.span(from, to)).into_iter();
                let colours =
                    colours.map(|it| (self.range(it.span), Class::NAMES[it.class as usize]));
                let functions = Function::all(context).into_iter().map(Function::id);
                json!({
                    "colours": Vec::from_iter(colours),
                    "problems": self.problems(diagnostics(context, Depth::Checked), false),
                    "functions": Vec::from_iter(functions),
                })
            }
            Question::Compile(from, to) => self.compiled(self.span(from, to)),
            Question::Complete(at) => {
                let (typed, candidates) = completion::complete(context, self.offset(at));
                let candidates = candidates.into_iter().map(|it| self.candidate(it));
                json!({ "typed": self.range(typed), "candidates": Vec::from_iter(candidates) })
            }
            Question::Hover(at) => self.hover(self.offset(at)).into(),
            Question::Format => formatting::edit(context.source().text())
                .map(|(span, text)| self.change(span, &text))
                .into(),
            Question::FixAll => fixing::fix_all(context)
                .map(|it| self.change(it.span, &it.text))
                .into(),
            Question::List => {
                let listing = self.chosen(|_| true)?.cost()?.listing(LISTED_INSTRUCTIONS);
                listing.text.into()
            }
            Question::Draw(wish) => {
                let scene = Scene::new(self.chosen(Function::is_renderable)?, &wish)?;
                scene
                    .answer(1, || true)
                    .map_err(|error| error.to_string())?
            }
            Question::Download(form) => self.download(&form)?,
        })
    }

    fn compiled(&self, asked: Span) -> Value {
        let context = self.context;
        let mut problems = self.problems(diagnostics(context, Depth::Compiled), false);
        let (mut hints, mut unreached, mut cause) = (hints(context, asked), Vec::new(), None);
        if let Some(run) = self.run() {
            hints.extend(run.hints(context, asked));
            problems.extend(self.problems(run.faults(context), true));
            unreached.extend(run.unreached(context).into_iter().map(|it| self.range(it)));
            cause = run.cause().and_then(|it| self.place(&it.primary.location));
        }
        let hints = hints.into_iter().map(|hint| {
            let kind = if hint.kind == HintKind::Value {
                "value"
            } else {
                "cost"
            };
            (self.offsets.to_units(hint.offset), kind, hint.label)
        });
        json!({
            "hints": Vec::from_iter(hints),
            "problems": problems,
            "unreached": unreached,
            "cause": cause,
        })
    }

    fn hover(&self, offset: usize) -> Option<Value> {
        let (span, markup) = hover::hover(self.context, offset)?;
        let values = self.run().and_then(|run| run.hover(self.context, offset));
        let blocks = values.iter().chain([&markup]).flat_map(Markup::to_json);
        Some(json!({ "range": self.range(span), "blocks": Vec::from_iter(blocks) }))
    }

    fn run(&self) -> Option<Run<'db>> {
        let inputs = self.inputs.as_ref()?;
        Run::new(self.chosen(Function::is_renderable).ok()?, inputs).ok()
    }

    /// The function that the user chose, or else `main`, or else the last one that fits.
    fn chosen(&self, fits: fn(Function<'db>) -> bool) -> Result<Function<'db>, Obstacle> {
        let named = [&*self.function, "main"].map(|id| Function::with_id(self.context, id));
        let mut all = Function::all(self.context);
        all.sort_by_key(|&function| fits(function));
        let found = named.into_iter().flatten().chain(all.pop()).next();
        Ok(found.ok_or("there is no function yet".to_owned())?)
    }

    /// Like `fmagc`, it refuses a file with any error.
    fn download(&self, form: &str) -> Result<Value, Obstacle> {
        let (Context { db, file, .. }, options) = (self.context, self.context.options());
        let function = self.chosen(|_| true)?;
        let (_, found) = file.build(db, Some(&function.id()), options);
        if let Some(error) = found.into_iter().find(Diagnostic::is_error) {
            return Err(error.into());
        }
        let (extension, bytes) = match form.parse::<Language>() {
            Ok(language) => {
                let text = function.item.export(db, options, &Export::new(language));
                let text =
                    text.map_err(|failure| Obstacle::of(self.context, function.item, &failure))?;
                (language.extension(), text.into_bytes())
            }
            Err(_) => ("fmag", function.cost()?.program().to_bytes()),
        };
        let name = format!("{}.{extension}", function.name());
        Ok(json!({ "name": name, "bytes": BASE64_STANDARD.encode(bytes) }))
    }

    fn problems(&self, found: Vec<Diagnostic>, are_warnings: bool) -> Vec<Value> {
        let describe = |found: Diagnostic| {
            let imports = imports::fixes(self.context, &found, Vec::new);
            let fixes = imports
                .iter()
                .chain(&found.hints)
                .filter(|it| !it.edits.is_empty());
            let fixes = fixes.map(|fix| {
                let changes = Vec::from_iter(fix.edits.iter().map(|it| self.edit(it)));
                json!({ "title": capitalized(&fix.message), "changes": changes })
            });
            json!({
                "range": self.range(found.primary.location.span),
                "severity": if found.is_error() && !are_warnings { "error" } else { "warning" },
                "code": found.code.as_str(),
                "message": message(&found),
                "fixes": Vec::from_iter(fixes),
            })
        };
        found.into_iter().map(describe).collect()
    }

    fn candidate(&self, candidate: Candidate) -> Value {
        json!({
            "label": candidate.label,
            "kind": format!("{:?}", candidate.kind).to_lowercase(),
            "detail": candidate.detail,
            "docs": candidate.docs,
            "import": candidate.import.map(|it| self.edit(&it)),
        })
    }

    fn edit(&self, edit: &Edit) -> Value {
        self.change(edit.location.span, &edit.replacement)
    }

    fn change(&self, span: Span, insert: &str) -> Value {
        let [from, to] = self.range(span);
        json!({ "from": from, "to": to, "insert": insert })
    }

    /// There is none in the library.
    fn place(&self, location: &Location) -> Option<[usize; 2]> {
        (location.source == *self.context.source()).then(|| self.range(location.span))
    }

    fn range(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|it| self.offsets.to_units(it))
    }

    fn offset(&self, units: usize) -> usize {
        let text = self.context.source().text();
        text.floor_char_boundary(self.offsets.to_bytes(units))
    }

    fn span(&self, from: usize, to: usize) -> Span {
        Span::new(self.offset(from), self.offset(to))
    }
}
