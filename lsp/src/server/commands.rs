//! The commands that lenses and fixes name.

use fmag_ide::function::Function;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::backend::Backend;
use super::convert::Page;
use super::extension::{LISTED_INSTRUCTIONS, parse};
use super::session::refusal;

/// The command of a cost lens. It takes a document and a function's id.
pub const DISASSEMBLE: &str = "fmag.disassemble";

/// The command of a cost lens that an error has left without a cost. It takes a document and a range.
pub const SHOW_ERROR: &str = "fmag.showError";

/// The command of a fix, for a client that takes no edit in a code action.
pub const APPLY_EDIT: &str = "fmag.applyEdit";

/// Shows a function's values. It takes the parameters that name a function, with `inputs`.
pub const SET_INPUTS: &str = "fmag.setInputs";

/// Hides the values again.
pub const CLEAR_INPUTS: &str = "fmag.clearInputs";

/// The command of a preview lens, which the client runs.
pub const PREVIEW: &str = "fmag.showPreview";

/// The command of VS Code that opens signature help.
pub const SHOW_PARAMETERS: &str = "editor.action.triggerParameterHints";

/// Those that the server runs.
pub const SERVED: [&str; 5] = [
    DISASSEMBLE,
    SHOW_ERROR,
    APPLY_EDIT,
    SET_INPUTS,
    CLEAR_INPUTS,
];

pub fn hide_values() -> Command {
    Command::new("Hide values".into(), CLEAR_INPUTS.into(), None)
}

impl Backend {
    pub(super) async fn execute(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let arguments = Value::from(params.arguments);
        match params.command.as_str() {
            DISASSEMBLE => {
                let (uri, id): (Url, String) = parse(arguments)?;
                let listing = self.try_ask(uri, move |page| save_listing(page, &id));
                if let Some((text, uri)) = listing.await? {
                    self.show(uri, None);
                    return Ok(Some(text.into()));
                }
            }
            SHOW_ERROR => {
                let (uri, range) = parse(arguments)?;
                self.show(uri, Some(range));
            }
            APPLY_EDIT => {
                let [edit] = parse(arguments)?;
                let params = ApplyWorkspaceEditParams { label: None, edit };
                self.prompt::<request::ApplyWorkspaceEdit>(self.abilities().applies_edits, params);
            }
            SET_INPUTS => {
                let [params] = parse(arguments)?;
                return self.set_inputs(params).await;
            }
            CLEAR_INPUTS => self.change_everywhere(|workspace| workspace.choose(None)),
            other => {
                return Err(Error::invalid_params(format!(
                    "there is no command `{other}`"
                )));
            }
        }
        Ok(None)
    }

    fn show(&self, uri: Url, selection: Option<Range>) {
        let params = ShowDocumentParams {
            uri,
            external: None,
            take_focus: Some(true),
            selection,
        };
        self.prompt::<request::ShowDocument>(self.abilities().shows_documents, params);
    }
}

/// Writes a function's listing to a file, for a client that has no view of its own.
fn save_listing(page: &Page, id: &str) -> Result<Option<(String, Url)>> {
    let Some(function) = page.context.and_then(|it| Function::with_id(it, id)) else {
        return Ok(None);
    };
    let listing = function
        .cost()
        .map_err(refusal)?
        .listing(LISTED_INSTRUCTIONS);
    let name = format!("{}.fasm", function.name());
    let uri = page.snapshot.copies.passing(name.as_ref(), &listing.text);
    Ok(Some((listing.text, uri.map_err(refusal)?)))
}
