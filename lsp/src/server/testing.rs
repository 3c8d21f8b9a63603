//! The requests of a test explorer.

use fmag_ide::function::Function;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::TextDocumentIdentifier;

use super::backend::Backend;
use super::convert::Page;
use super::extension::{FunctionParams, choose, outcome};
use crate::workspace::{Snapshot, Workspace};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestsParams {
    text_document: Option<TextDocumentIdentifier>,
}

impl Backend {
    /// The tests of a document, or else of the whole workspace.
    pub async fn tests(&self, params: TestsParams) -> Result<Vec<Value>> {
        let Some(document) = params.text_document else {
            self.change_everywhere(Workspace::notice_whole_disk);
            return self.session.read(None, |it| Ok(all_tests(it))).await;
        };
        let tests = self.ask(document.uri, (), |page, ()| Some(tests(page)));
        Ok(tests.await?.unwrap_or_default())
    }

    pub async fn run_test(&self, params: FunctionParams) -> Result<Option<Value>> {
        let uri = params.text_document.uri.clone();
        self.ask(uri, params, run).await
    }
}

fn all_tests(snapshot: &Snapshot) -> Vec<Value> {
    let (db, files) = (&snapshot.db, snapshot.all_files().into_iter());
    let files = files.filter(|file| !file.is_library(db) && !file.tests(db).is_empty());
    let uris = files.filter_map(|file| snapshot.uri(file.path(db)));
    let in_file = |uri| Some(tests(&Page::open(snapshot, &uri)?));
    uris.filter_map(in_file).flatten().collect()
}

fn tests(page: &Page) -> Vec<Value> {
    let functions = page.context.into_iter().flat_map(Function::all);
    let describe = |test: Function| {
        let range = page.range(test.span());
        json!({ "uri": page.uri, "id": test.id(), "name": test.name(), "range": range })
    };
    functions.filter(|it| it.is_test()).map(describe).collect()
}

fn run(page: &Page, params: &FunctionParams) -> Option<Value> {
    let test = choose(page, params, Function::is_test).filter(|it| it.is_test())?;
    let verdict = fmag_ide::testing::run(test).map(|verdict| {
        let mut answer = json!({ "passed": verdict.failure.is_none(), "cases": verdict.cases });
        if let Some((message, inputs)) = verdict.failure {
            (answer["message"], answer["inputs"]) = (message.into(), json!(inputs));
        }
        answer
    });
    Some(outcome(page, test, verdict))
}
