//! Diagnostics in the protocol's form.

use fmag_ide::diagnostics::{self, Depth};
use fmag_lang::Severity;
use tower_lsp::lsp_types::*;

use super::convert::{Page, location};
use crate::workspace::{Snapshot, Subject};

pub fn diagnostics(snapshot: &Snapshot, uri: &Url, depth: Depth) -> Vec<Diagnostic> {
    let Some(page) = Page::open(snapshot, uri) else {
        return of_project(snapshot, uri).unwrap_or_default();
    };
    let found = found_in(&page, depth);
    let mut all: Vec<_> = found.iter().map(|one| diagnostic(&page, one)).collect();
    // Some editors show nothing of a file that is not open.
    for (span, first) in page
        .context
        .into_iter()
        .flat_map(diagnostics::broken_imports)
    {
        if snapshot
            .open_uri(first.primary.location.source.path())
            .is_none()
        {
            let message = format!("the imported file has an error: {}", first.message);
            let related_information = related(&page, [&first.primary]);
            all.push(Diagnostic {
                related_information,
                ..error(&page, span, message)
            });
        }
    }
    if depth == Depth::Compiled {
        all.extend(of_run(&page).into_iter().flatten());
    }
    all
}

fn of_project(snapshot: &Snapshot, uri: &Url) -> Option<Vec<Diagnostic>> {
    let Subject::Project(project) = snapshot.subject(uri)? else {
        return None;
    };
    let page = Page {
        snapshot,
        uri,
        source: project.file().source(&snapshot.db).clone(),
        context: None,
    };
    Some(
        project
            .diagnostics()
            .iter()
            .map(|it| diagnostic(&page, it))
            .collect(),
    )
}

/// The faults of the run whose values are shown, and the code that it does not reach.
fn of_run(page: &Page) -> Option<Vec<Diagnostic>> {
    let (run, context) = page.run()?;
    let warning = |fault: &fmag_lang::Diagnostic| Diagnostic {
        severity: Some(DiagnosticSeverity::WARNING),
        ..diagnostic(page, fault)
    };
    let faded = |span| Diagnostic {
        severity: Some(DiagnosticSeverity::HINT),
        tags: Some(vec![DiagnosticTag::UNNECESSARY]),
        ..error(page, span, "not reached with these inputs".to_owned())
    };
    let mut all = Vec::from_iter(run.faults(context).iter().map(warning));
    if page.snapshot.abilities.fades_code {
        all.extend(run.unreached(context).into_iter().map(faded));
    }
    Some(all)
}

pub fn found_in(page: &Page, depth: Depth) -> Vec<fmag_lang::Diagnostic> {
    match page.context {
        Some(context) => diagnostics::diagnostics(context, depth),
        None => fmag_lang::assemble(&page.source).err().unwrap_or_default(),
    }
}

fn error(page: &Page, span: fmag_lang::Span, message: String) -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some("fmagc".to_owned()),
        ..Diagnostic::new_simple(page.range(span), message)
    }
}

pub fn diagnostic(page: &Page, found: &fmag_lang::Diagnostic) -> Diagnostic {
    let is_idle = page.snapshot.abilities.fades_code && diagnostics::marks_idle_code(found.code);
    Diagnostic {
        severity: Some(match found.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(found.code.as_str().to_owned())),
        related_information: related(page, &found.secondary),
        tags: is_idle.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..error(
            page,
            found.primary.location.span,
            diagnostics::message(found),
        )
    }
}

fn related<'a>(
    page: &Page,
    labels: impl IntoIterator<Item = &'a fmag_lang::Label>,
) -> Option<Vec<DiagnosticRelatedInformation>> {
    let information = |label: &fmag_lang::Label| {
        let location = location(page.snapshot, &label.location)?;
        let message = if label.message.is_empty() {
            "here"
        } else {
            &label.message
        };
        Some(DiagnosticRelatedInformation {
            location,
            message: message.to_owned(),
        })
    };
    let is_wanted = page.snapshot.abilities.related_information;
    let all = is_wanted.then(|| {
        labels
            .into_iter()
            .filter_map(information)
            .collect::<Vec<_>>()
    });
    all.filter(|all| !all.is_empty())
}
