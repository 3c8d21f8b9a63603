//! The preview's request.

use std::sync::Arc;
use std::thread;

use fmag_ide::function::Function;
use fmag_ide::preview::{Scene, Wish};
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::Result;

use super::backend::Backend;
use super::convert::Page;
use super::extension::{FunctionParams, choose, outcome};
use super::session::refusal;

#[derive(Deserialize)]
pub struct PreviewParams {
    #[serde(flatten)]
    function: FunctionParams,
    #[serde(flatten)]
    wish: Wish,
}

impl Backend {
    /// Drawing starts once the snapshot is given back, and leaves a core to the other requests.
    pub async fn preview(&self, params: PreviewParams) -> Result<Option<Value>> {
        let uri = params.function.text_document.uri.clone();
        let (mut answer, scene) = match self.ask(uri, params, prepare).await? {
            Some((answer, Some(scene))) => (answer, scene),
            other => return Ok(other.map(|(answer, _)| answer)),
        };
        let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        // A cancelled request is dropped, and this with it.
        let request = Arc::new(());
        let watched = Arc::downgrade(&request);
        let draw = move || scene.answer(threads, || watched.strong_count() > 0);
        let drawn = tokio::task::spawn_blocking(draw).await;
        answer["ok"] = drawn.map_err(refusal)?.map_err(refusal)?;
        Ok(Some(answer))
    }
}

fn prepare(page: &Page, params: &PreviewParams) -> Option<(Value, Option<Scene>)> {
    let function = choose(page, &params.function, Function::is_renderable)?;
    Some(match Scene::new(function, &params.wish) {
        Ok(scene) => (outcome(page, function, Ok(Value::Null)), Some(scene)),
        Err(obstacle) => (outcome(page, function, Err(obstacle)), None),
    })
}
