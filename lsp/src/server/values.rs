//! Choosing the inputs whose values are shown, and the variables that can be drawn.

use fmag_ide::values::Run;
use fmag_ide::values::inputs::{self, Inputs};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Location, Position, Url};

use super::backend::Backend;
use super::convert::{Page, location};
use super::extension::{FunctionParams, choose, outcome};
use super::session::refusal;
use crate::workspace::Choice;

#[derive(Deserialize)]
pub struct InputParams {
    #[serde(flatten)]
    function: FunctionParams,
    inputs: Option<Given>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`inputs` is a text, or has a list of numbers for each path"
)]
enum Given {
    ByPath(Inputs),
    Typed(String),
}

#[derive(Deserialize)]
pub struct VariableParams {
    #[serde(flatten)]
    function: FunctionParams,
    pointer: Option<Pointer>,
}

#[derive(Deserialize)]
struct Pointer {
    uri: Url,
    position: Position,
}

impl Backend {
    /// Shows the values for these inputs from now on.
    pub(super) async fn set_inputs(&self, params: InputParams) -> Result<Option<Value>> {
        let uri = params.function.text_document.uri.clone();
        let chosen = self.try_ask(uri, move |page| choice(page, &params)).await?;
        let (answer, choice) = chosen.unzip();
        if let Some(choice) = choice {
            self.change_everywhere(|workspace| workspace.choose(Some(choice)));
        }
        Ok(answer)
    }

    pub async fn variables(&self, params: VariableParams) -> Result<Option<Value>> {
        let uri = params.function.text_document.uri.clone();
        self.ask(uri, params, variables).await
    }
}

/// A function with an error is chosen too, and its values come once it is mended.
fn choice(page: &Page, params: &InputParams) -> Result<Option<(Value, Choice)>> {
    let Some(function) = choose(page, &params.function, |_| true) else {
        return Ok(None);
    };
    let inputs = match &params.inputs {
        None => Inputs::new(),
        Some(Given::ByPath(inputs)) => inputs.clone(),
        Some(Given::Typed(text)) => {
            let interface = function.tracer().map_err(refusal)?.interface();
            inputs::parse(text, interface).map_err(refusal)?
        }
    };
    let summary = Run::new(function, &inputs).map(|run| {
        let mut summary = json!({ "inputs": run.inputs, "results": run.results() });
        if let Some(cause) = run.cause() {
            let place: Option<Location> = location(page.snapshot, &cause.primary.location);
            summary["fault"] = json!({ "message": cause.message, "location": place });
        }
        summary
    });
    let choice = Choice {
        uri: page.uri.clone(),
        id: function.id(),
        inputs,
    };
    Ok(Some((outcome(page, function, summary), choice)))
}

fn variables(page: &Page, params: &VariableParams) -> Option<Value> {
    let function = choose(page, &params.function, |_| true)?;
    let pointed = params.pointer.as_ref().and_then(|pointer| {
        let page = Page::open(page.snapshot, &pointer.uri)?;
        function.variable_at(page.context?, page.offset(pointer.position))
    });
    let mut answer = json!({ "names": function.variables() });
    if let Some(name) = pointed {
        answer["pointed"] = name.into();
    }
    Some(answer)
}
