//! Carries messages between plain byte streams and tower-lsp.
//!
//! tower-lsp stops serving at the first message that it cannot parse, refuses `shutdown` with
//! empty parameters, outlives `exit`, refuses an `initialize` with a value that it does not know,
//! drops what arrives while it answers that, and leaves a request that starts with `$/`
//! unanswered. Reading each message here first mends all six.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::DuplexStream;
use tokio::runtime::Handle;
use tokio_util::io::SyncIoBridge;
use tower_lsp::jsonrpc::{Request, Response};

/// The method that stands in for a message that could not be read.
pub const MALFORMED: &str = "fmag/malformed";

/// The method that stands in for `textDocument/codeLens`, so that it can answer [`verbatim`].
pub const LENSES: &str = "fmag/lenses";

/// What a [`verbatim`] result starts with, and no other.
const VERBATIM: char = '\0';

const MAX_HEADER_LINE: u64 = 4096;

/// The longest that later messages wait for the answer to `initialize`.
const INITIALIZE_WAIT: Duration = Duration::from_secs(5);

/// Forwards messages until `exit` or the end of input. Returns false if `exit` came without a
/// `shutdown` before it. `written` signals that the server has said something.
pub fn forward_input(
    input: impl Read,
    server: DuplexStream,
    written: &Receiver<()>,
    runtime: &Handle,
) -> bool {
    let mut input = BufReader::new(input);
    let mut server = SyncIoBridge::new_with_handle(server, runtime.clone());
    let mut was_shut_down = false;
    while let Ok(Some(body)) = read_body(&mut input) {
        let mut message = parse(&body)
            .unwrap_or_else(|| json!({ "jsonrpc": "2.0", "id": null, "method": MALFORMED }));
        match message["method"].as_str() {
            Some("exit") => return was_shut_down,
            Some("shutdown") => {
                was_shut_down = true;
                message = json!({ "jsonrpc": "2.0", "id": message["id"], "method": "shutdown" });
            }
            Some("initialize") => {
                // The options are the one part that tower-lsp passes on unread.
                let params = message["params"].take();
                message["params"] = json!({ "capabilities": {}, "initializationOptions": params });
            }
            Some("textDocument/codeLens") => message["method"] = LENSES.into(),
            Some(method) if method.starts_with("$/") && message.get("id").is_some() => {
                message["method"] = format!("unknown {method}").into();
            }
            _ => {}
        }
        let _ = written.try_recv();
        if server
            .write_all(&frame(message.to_string().as_bytes()))
            .is_err()
        {
            break;
        }
        if message["method"] == "initialize" {
            let _ = written.recv_timeout(INITIALIZE_WAIT);
        }
    }
    true
}

/// Copies the server's messages out until either side closes.
pub fn forward_output(
    server: DuplexStream,
    mut output: impl Write,
    wrote: &SyncSender<()>,
    runtime: &Handle,
) -> io::Result<()> {
    let mut server = BufReader::new(SyncIoBridge::new_with_handle(server, runtime.clone()));
    while let Some(body) = read_body(&mut server)? {
        let _ = wrote.try_send(());
        output.write_all(&frame(&unwrap_verbatim(&body).unwrap_or(body)))?;
        output.flush()?;
    }
    Ok(())
}

/// A result that is written as JSON here and now.
///
/// tower-lsp would first turn it into a tree of maps, on the thread that also applies edits. For
/// the lenses of a long file, that takes longer than all the compiler does after a key.
pub fn verbatim(result: &impl Serialize) -> Option<String> {
    Some(format!("{VERBATIM}{}", serde_json::to_string(result).ok()?))
}

fn unwrap_verbatim(body: &[u8]) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    struct Wrapped {
        id: Value,
        result: String,
    }
    let Wrapped { id, result } = serde_json::from_slice(body).ok()?;
    let result = result.strip_prefix(VERBATIM)?;
    Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#).into_bytes())
}

fn frame(body: &[u8]) -> Vec<u8> {
    [
        format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(),
        body,
    ]
    .concat()
}

/// The body of the next message, or `None` at the end of input.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_LINE).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let (Some(length), "") = (length, line.trim()) {
            // The buffer grows with what arrives, not with what the header claims.
            let mut body = Vec::new();
            let count = input.take(length).read_to_end(&mut body)?;
            return Ok((count as u64 == length).then_some(body));
        }
    }
}

/// The message, if tower-lsp will accept it.
fn parse(body: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(body);
    let message: Value = serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str(&replace_lone_surrogates(&text)))
        .ok()?;
    let is_valid = message.is_object()
        && (Request::deserialize(&message).is_ok() || Response::deserialize(&message).is_ok());
    is_valid.then_some(message)
}

/// An editor's buffer can hold half of a surrogate pair, which a Rust string cannot. U+FFFD is
/// one UTF-16 unit too, so positions stay in step.
fn replace_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut mended = json.to_owned();
    let mut next = 0;
    for (at, _) in json.match_indices('\\') {
        if at >= next {
            next = match (unit(at), unit(at + 6)) {
                (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at + 12,
                (Some(0xD800..0xE000), _) => {
                    mended.replace_range(at..at + 6, "\\ufffd");
                    at + 6
                }
                _ => at + 2,
            };
        }
    }
    mended
}
