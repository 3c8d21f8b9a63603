//! The edge: the only module that knows the protocol's types.

mod actions;
mod annotations;
mod backend;
mod capabilities;
mod changes;
mod commands;
mod convert;
mod diagnostics;
mod editing;
mod extension;
mod navigation;
mod preview;
mod publisher;
mod session;
mod structure;
mod testing;
mod transport;
mod values;

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::time::Duration;
use std::{io, thread};

use tokio::sync::oneshot;
use tower_lsp::{LspService, Server};

use backend::Backend;
use session::Session;

const PIPE_BYTES: usize = 1 << 20;

/// As much as a main thread has, so that the server takes what the command line takes.
const STACK_BYTES: usize = 8 << 20;

/// How long requests that are still running may hold up the exit.
const GRACE: Duration = Duration::from_millis(500);

/// Serves one client until it sends `exit` or closes `input`.
///
/// Returns false where the protocol asks for exit code 1: on `exit` without `shutdown`.
pub fn serve(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<bool> {
    serve_boxed(Box::new(input), Box::new(output))
}

/// Not generic, so that the server is compiled once and not again in each crate that starts it.
fn serve_boxed(input: Box<dyn Read + Send>, output: Box<dyn Write + Send>) -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let (to_server, requests) = tokio::io::duplex(PIPE_BYTES);
    let (responses, from_server) = tokio::io::duplex(PIPE_BYTES);
    let (ended, mut end) = oneshot::channel();
    let (wrote, written) = sync_channel(1);
    let handle = runtime.handle().clone();
    thread::Builder::new().spawn(move || {
        ended.send(transport::forward_input(
            input, to_server, &written, &handle,
        ))
    })?;
    let handle = runtime.handle().clone();
    let writer = thread::Builder::new()
        .spawn(move || transport::forward_output(from_server, output, &wrote, &handle))?;

    let session = Arc::new(Session::default());
    let was_orderly = runtime.block_on(async {
        let start = |client| Backend::start(client, Arc::clone(&session));
        let (service, socket) = LspService::build(start)
            .custom_method(transport::MALFORMED, Backend::malformed)
            .custom_method(transport::LENSES, Backend::lenses)
            .custom_method("fmag/function", Backend::function)
            .custom_method("fmag/disassembly", Backend::disassembly)
            .custom_method("fmag/preview", Backend::preview)
            .custom_method("fmag/variables", Backend::variables)
            .custom_method("fmag/tests", Backend::tests)
            .custom_method("fmag/runTest", Backend::run_test)
            .finish();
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
    session.workspace().copies.remove_passing();
    let _ = writer.join();
    Ok(was_orderly)
}
