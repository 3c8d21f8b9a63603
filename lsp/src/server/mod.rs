//! The edge: the only module that knows the protocol's types.

mod transport;

use std::io::{Read, Write};
use std::time::Duration;
use std::{io, thread};

use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{InitializeParams, InitializeResult};
use tower_lsp::{LanguageServer, LspService, Server};

const PIPE_BYTES: usize = 1 << 20;

/// How long requests that are still running may hold up the exit.
const GRACE: Duration = Duration::from_millis(500);

/// Serves one client until it sends `exit` or closes `input`.
///
/// Returns false where the protocol asks for exit code 1: on `exit` without `shutdown`.
pub fn serve(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let (to_server, requests) = tokio::io::duplex(PIPE_BYTES);
    let (responses, from_server) = tokio::io::duplex(PIPE_BYTES);
    let (ended, mut end) = oneshot::channel();
    let handle = runtime.handle().clone();
    thread::Builder::new()
        .spawn(move || ended.send(transport::forward_input(input, to_server, &handle)))?;
    let handle = runtime.handle().clone();
    let writer = thread::Builder::new()
        .spawn(move || transport::forward_output(from_server, output, &handle))?;

    let (service, socket) = LspService::build(|_| Backend)
        .custom_method(transport::MALFORMED, Backend::malformed)
        .finish();
    let was_orderly = runtime.block_on(async {
        // No request may wait for a free slot behind slow ones, as edits would wait with it.
        let server = Server::new(requests, responses, socket).concurrency_level(usize::MAX);
        let mut serving = tokio::spawn(server.serve(service));
        let was_orderly = tokio::select! {
            ended = &mut end => {
                let _ = tokio::time::timeout(GRACE, &mut serving).await;
                ended
            }
            served = &mut serving => if served.is_ok() { end.await } else { Ok(false) },
        };
        was_orderly.unwrap_or(false)
    });
    runtime.shutdown_background();
    let _ = writer.join();
    Ok(was_orderly)
}

struct Backend;

impl Backend {
    async fn malformed(&self) -> Result<()> {
        Err(Error::parse_error())
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
        Ok(InitializeResult::default())
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }
}
