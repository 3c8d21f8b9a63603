//! A diagnostic for a terminal, for an editor's error list, and for a program.

use std::fmt;

use ariadne::{Color, Config, FnCache, IndexType, Report, ReportKind};
use serde_json::{Value, json};

use super::excerpt::{Excerpt, LONGEST_LINE};
use super::{Diagnostic, Edit, Hint, Label, Severity};
use crate::Location;

impl Diagnostic {
    /// The full form: the headline, the labelled source, the notes and the hints.
    pub fn human(&self, color: bool) -> String {
        let tint = match self.severity() {
            Severity::Error => Color::Red,
            Severity::Warning => Color::Yellow,
        };
        let title = format!("{}[{}]", self.severity(), self.code);
        let config = Config::new()
            .with_index_type(IndexType::Byte)
            .with_color(color);
        let (files, labels) = self.excerpts();
        let mut report = Report::build(ReportKind::Custom(&title, tint), labels[0].1.clone());
        report = report.with_config(config).with_message(&self.message);
        // Ariadne starts a new snippet whenever a label lies before the previous one.
        let mut ordered: Vec<_> = labels.iter().enumerate().collect();
        ordered.sort_by_key(|(_, (label, (file, range)))| {
            let line = label.location.source.line_at(label.location.span.start);
            (file.index, line, std::cmp::Reverse(range.start + range.end))
        });
        for (order, (index, (label, span))) in (0..).zip(ordered) {
            let mut shown = ariadne::Label::new(span.clone()).with_order(order);
            shown = shown.with_color(if index == 0 { tint } else { Color::Blue });
            report.add_label(shown.with_message(if label.message.is_empty() {
                "here"
            } else {
                &label.message
            }));
        }
        report.with_notes(&self.notes);
        report.with_helps(self.hints.iter().map(with_preview));
        let fetch = |file: &Shown| Ok::<_, ()>(files[file.index].as_str());
        let mut bytes = Vec::new();
        if report
            .finish()
            .write(FnCache::new(fetch), &mut bytes)
            .is_err()
        {
            return self.short() + "\n";
        }
        tidy(&String::from_utf8_lossy(&bytes), color)
    }

    /// The text of each file's excerpt, and each label with its place in one. The fault comes first.
    fn excerpts(&self) -> (Vec<String>, Vec<(&Label, ShownSpan)>) {
        let mut rest: Vec<_> = std::iter::once(&self.primary)
            .chain(&self.secondary)
            .collect();
        let (mut texts, mut labels) = (Vec::new(), Vec::new());
        while let Some(&first) = rest.first() {
            let source = &first.location.source;
            let own: Vec<_> = rest
                .extract_if(.., |it| it.location.source.path() == source.path())
                .collect();
            let spans: Vec<_> = own.iter().map(|label| label.location.span).collect();
            let Excerpt { text, ranges } = Excerpt::new(source, &spans);
            let file = Shown {
                index: texts.len(),
                place: first.location.to_string(),
            };
            labels.extend(
                own.into_iter()
                    .zip(ranges.into_iter().map(|range| (file.clone(), range))),
            );
            texts.push(text);
        }
        (texts, labels)
    }

    /// One line: `path:line:column: error[E0101]: headline`.
    pub fn short(&self) -> String {
        format!(
            "{}: {}[{}]: {}",
            self.primary.location,
            self.severity(),
            self.code,
            self.message
        )
    }

    /// One line of JSON. `docs/diagnostics.md` describes the fields.
    pub fn json(&self) -> String {
        let label = |label: &Label| located(&label.location, json!({ "message": label.message }));
        let hints = self.hints.iter().map(|hint| {
            let edit =
                |edit: &Edit| located(&edit.location, json!({ "replacement": edit.replacement }));
            json!({ "message": hint.message, "edits": Vec::from_iter(hint.edits.iter().map(edit)) })
        });
        let fields = json!({
            "severity": self.severity().to_string(),
            "code": self.code.as_str(),
            "message": self.message,
            "label": self.primary.message,
            "related": Vec::from_iter(self.secondary.iter().map(label)),
            "notes": self.notes,
            "hints": Vec::from_iter(hints),
        });
        located(&self.primary.location, fields).to_string()
    }
}

/// The [short](Diagnostic::short) form.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.short())
    }
}

impl std::error::Error for Diagnostic {}

/// The advice, and below it the line as its edits leave it, if they change one short line.
fn with_preview(hint: &Hint) -> String {
    let preview = || {
        let Location { source, span } = &hint.edits.first()?.location;
        let line = source.line_span(source.line_at(span.start));
        let is_on_line = |edit: &Edit| {
            edit.location.span.start >= line.start && edit.location.span.end <= line.end
        };
        if line.range().len() > LONGEST_LINE || !hint.edits.iter().all(is_on_line) {
            return None;
        }
        let mut text = source.text()[line.range()].to_owned();
        for Edit {
            location,
            replacement,
        } in hint.edits.iter().rev()
        {
            text.replace_range(
                location.span.start - line.start..location.span.end - line.start,
                replacement,
            );
        }
        let text = text.trim().replace('\t', " ");
        (!text.is_empty() && !text.contains(char::is_control)).then_some(text)
    };
    match preview() {
        Some(line) => format!("{}\n{line}", hint.message),
        None => hint.message.clone(),
    }
}

fn located(location: &Location, mut fields: Value) -> Value {
    let Location { source, span } = location;
    let (start, end) = (source.position(span.start), source.position(span.end));
    fields["file"] = source.path().display().to_string().into();
    let numbers = [
        ("line", start.line),
        ("column", start.column),
        ("end_line", end.line),
        ("end_column", end.column),
        ("start", span.start),
        ("end", span.end),
    ];
    for (name, number) in numbers {
        fields[name] = number.into();
    }
    fields
}

/// A file, which ariadne calls by the true place of its first label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Shown {
    index: usize,
    place: String,
}

type ShownSpan = (Shown, std::ops::Range<usize>);

/// Ariadne follows the name with a place in the excerpt. This marks where that starts.
const MARK: char = '\0';

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{MARK}", self.place)
    }
}

/// Drops the places in excerpts, trailing spaces, and the colour that a custom title always gets.
fn tidy(rendered: &str, color: bool) -> String {
    let mut text = String::new();
    for line in rendered.lines() {
        let (before, after) = line.split_once(MARK).unwrap_or((line, ""));
        let mut rest = &*(before.to_owned()
            + after.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit()));
        while let Some((plain, escape)) = rest.split_once('\x1b').filter(|_| !color) {
            text += plain;
            rest = escape.split_once('m').map_or("", |(_, after)| after);
        }
        text.extend([rest.trim_end(), "\n"]);
    }
    text
}
