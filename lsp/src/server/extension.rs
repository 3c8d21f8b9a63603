//! The requests that the server adds to the protocol.
//!
//! Their other side is `editors/vscode/src/protocol.ts`.

use fmag_ide::function::Function;
use fmag_ide::obstacle::Obstacle;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{Position, TextDocumentIdentifier};

use super::backend::Backend;
use super::convert::{Page, location};

/// A listing is cut here, since it is sent again on every key.
pub const LISTED_INSTRUCTIONS: usize = 50_000;

/// Tells the client that its live views may be out of date.
pub enum Changed {}

impl Notification for Changed {
    type Params = ();
    const METHOD: &'static str = "fmag/changed";
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FunctionParams {
    pub text_document: TextDocumentIdentifier,
    id: Option<String>,
    position: Option<Position>,
}

impl Backend {
    pub async fn function(&self, params: FunctionParams) -> Result<Option<Value>> {
        self.ask(params.text_document.uri.clone(), params, |page, params| {
            Some(describe(page, choose(page, params, |_| true)?))
        })
        .await
    }

    pub async fn disassembly(&self, params: FunctionParams) -> Result<Option<Value>> {
        self.ask(params.text_document.uri.clone(), params, disassembly)
            .await
    }
}

fn disassembly(page: &Page, params: &FunctionParams) -> Option<Value> {
    let function = choose(page, params, |_| true)?;
    let listing = function.cost().map(|cost| {
        let listing = cost.listing(LISTED_INSTRUCTIONS);
        let origins = listing
            .origins
            .iter()
            .map(|origin| origin.map(|span| page.range(span)));
        json!({ "text": listing.text, "origins": origins.collect::<Vec<_>>() })
    });
    Some(outcome(page, function, listing))
}

/// The function at the position if it fits, or else the one with the id. Only without an id is it
/// the entry or any other that fits, since a view must not wander off while a header is half typed.
pub fn choose<'a>(
    page: &Page<'a>,
    params: &FunctionParams,
    fits: fn(Function<'a>) -> bool,
) -> Option<Function<'a>> {
    let context = page.context?;
    let pointed = params
        .position
        .and_then(|position| Function::at(context, page.offset(position)));
    let pointed = pointed.filter(|&function| fits(function));
    pointed.or_else(|| match &params.id {
        Some(id) => Function::with_id(context, id),
        None => {
            let entry = Function::with_id(context, "main").into_iter();
            entry
                .chain(Function::all(context))
                .find(|&function| fits(function))
        }
    })
}

fn describe(page: &Page, function: Function) -> Value {
    let parameters = function.parameters().iter().map(|parameter| {
        json!({ "name": parameter.name, "width": parameter.width, "range": parameter.range })
    });
    json!({
        "id": function.id(),
        "name": function.name(),
        "range": page.range(function.span()),
        "parameters": parameters.collect::<Vec<_>>(),
    })
}

pub fn outcome(
    page: &Page,
    function: Function,
    made: std::result::Result<Value, Obstacle>,
) -> Value {
    let function = describe(page, function);
    match made {
        Ok(value) => json!({ "function": function, "ok": value }),
        Err(obstacle) => {
            let mut answer = json!({ "function": function, "error": obstacle.to_string() });
            if let Some(place) = obstacle
                .location
                .and_then(|it| location(page.snapshot, &it))
            {
                answer["errorLocation"] = json!(place);
            }
            answer
        }
    }
}

pub fn parse<T: DeserializeOwned>(json: Value) -> Result<T> {
    serde_json::from_value(json).map_err(|error| Error::invalid_params(error.to_string()))
}
