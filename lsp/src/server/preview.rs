//! The preview's request.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fmag_ide::function::Function;
use fmag_ide::preview::{self, Values};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::backend::Backend;
use super::convert::Page;
use super::extension::{FunctionParams, choose, outcome};

#[derive(Deserialize)]
pub struct PreviewParams {
    #[serde(flatten)]
    function: FunctionParams,
    size: u32,
    #[serde(default)]
    values: Values,
}

impl Backend {
    pub async fn preview(&self, params: PreviewParams) -> Result<Option<Value>> {
        self.ask(params.function.text_document.uri.clone(), params, frame)
            .await
    }
}

fn frame(page: &Page, params: &PreviewParams) -> Option<Value> {
    let function = choose(page, &params.function, Function::is_renderable)?;
    let frame = preview::render(function, params.size, &params.values).map(|frame| {
        let pixels = BASE64_STANDARD.encode(frame.rgba);
        json!({ "size": frame.size, "pixels": pixels, "values": frame.values, "summary": frame.summary })
    });
    Some(outcome(page, function, frame))
}
