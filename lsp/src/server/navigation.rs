//! Definition, references, highlights and rename in the protocol's form.

use fmag_ide::names::Access;
use fmag_ide::{imports, navigation, rename};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::convert::{Page, location, workspace_edit};
use super::session::refusal;
use crate::workspace::{Snapshot, real_place};

pub fn definition(page: &Page, offset: usize) -> Option<GotoDefinitionResponse> {
    let place = navigation::definition(page.context?, offset)?;
    Some(vec![location(page.snapshot, &place)?].into())
}

pub fn references(page: &Page, offset: usize, with_declaration: bool) -> Option<Vec<Location>> {
    let found = navigation::references(page.context?, offset, || page.snapshot.all_files())?;
    let wanted = found
        .iter()
        .filter(|(_, access)| with_declaration || *access != Access::Declare);
    Some(
        wanted
            .filter_map(|(place, _)| location(page.snapshot, place))
            .collect(),
    )
}

pub fn highlights(page: &Page, offset: usize) -> Option<Vec<DocumentHighlight>> {
    let found = navigation::references(page.context?, offset, Vec::new)?;
    let highlight = |(place, access): (fmag_lang::Location, _)| DocumentHighlight {
        range: page.range(place.span),
        kind: Some(match access {
            Access::Read => DocumentHighlightKind::READ,
            Access::Declare | Access::Write => DocumentHighlightKind::WRITE,
        }),
    };
    Some(found.into_iter().map(highlight).collect())
}

pub fn prepare_rename(page: &Page, position: Position) -> Result<Option<PrepareRenameResponse>> {
    let span = page
        .context
        .map(|context| rename::prepare(context, page.offset(position)));
    let span = span.transpose().map_err(refusal)?;
    Ok(span.map(|span| PrepareRenameResponse::Range(page.range(span))))
}

pub fn rename(page: &Page, position: Position, name: &str) -> Result<Option<WorkspaceEdit>> {
    let Some(context) = page.context else {
        return Ok(None);
    };
    let files = || page.snapshot.all_files();
    let places = rename::rename(context, page.offset(position), name, files).map_err(refusal)?;
    Ok(workspace_edit(
        page.snapshot,
        places.iter().map(|place| (place, name)),
    ))
}

/// Mends the imports of files and folders that are about to be renamed, and those in them.
pub fn follow_files(snapshot: &Snapshot, renames: &[FileRename]) -> Option<WorkspaceEdit> {
    let place = |uri: &str| real_place(&Url::parse(uri).ok()?);
    let moves = renames
        .iter()
        .filter_map(|it| place(&it.old_uri).zip(place(&it.new_uri)));
    let edits = imports::after_moves(&snapshot.db, &snapshot.all_files(), &Vec::from_iter(moves));
    let edits = edits
        .iter()
        .map(|it| (&it.location, it.replacement.as_str()));
    workspace_edit(snapshot, edits).filter(|it| it.changes.iter().any(|all| !all.is_empty()))
}
