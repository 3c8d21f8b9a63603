//! JSON-RPC with one server.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The pipes to a server.
pub struct Connection {
    input: Box<dyn Write>,
    output: Receiver<Value>,
    last_id: u64,
    /// What the server has sent, in order, less the responses that were taken.
    pub received: Vec<Value>,
    /// The server, if it has a process of its own.
    pub process: Option<Child>,
}

impl Connection {
    /// Starts `command` as the server.
    pub fn spawn(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut connection = Self::new(
            process.stdin.take().unwrap(),
            process.stdout.take().unwrap(),
        );
        connection.process = Some(process);
        connection
    }

    /// Starts a server on a thread of this process.
    pub fn in_process() -> Self {
        let (requests, input) = io::pipe().unwrap();
        let (output, responses) = io::pipe().unwrap();
        thread::spawn(move || fmag_lsp::serve(requests, responses));
        Self::new(input, output)
    }

    fn new(input: impl Write + 'static, output: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            std::iter::from_fn(|| read_message(&mut output))
                .try_for_each(|message| sender.send(message))
        });
        Self {
            input: Box::new(input),
            output: receiver,
            last_id: 0,
            received: Vec::new(),
            process: None,
        }
    }

    /// Sends any text as the body of a message.
    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.input.write_all(frame.as_bytes()).unwrap();
    }

    /// Closes the server's input.
    pub fn hang_up(&mut self) {
        self.input = Box::new(io::sink());
    }

    /// Sends a notification.
    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// Sends a request without waiting, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        json!(id)
    }

    /// Waits for the result or the error of a request.
    pub fn answer(&mut self, id: &Value) -> Result<Value, Value> {
        let mut response =
            self.take(|message| message.get("id") == Some(id) && message["method"].is_null());
        match response["error"].take() {
            Value::Null => Ok(response["result"].take()),
            error => Err(error),
        }
    }

    /// Sends a request and waits for its result.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.answer(&id)
            .unwrap_or_else(|error| panic!("{method} failed: {error}"))
    }

    /// Waits for a message that fits, and removes it from those received.
    pub fn take(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            match self.received.iter().position(&fits) {
                Some(index) => return self.received.remove(index),
                None => self.receive(),
            }
        }
    }

    /// Waits for one more message. A request of the server's gets an empty result.
    pub fn receive(&mut self) {
        let message = self.output.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            panic!("{error}; the server last said {:?}", self.received.last())
        });
        if let (Some(id), Some(method)) = (message.get("id"), message.get("method")) {
            let result = (method == "window/showDocument").then(|| json!({ "success": true }));
            self.send(json!({ "jsonrpc": "2.0", "id": id, "result": result }));
        }
        self.received.push(message);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut length = 0;
    for line in output
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
    {
        if let Some(value) = line.strip_prefix("Content-Length: ") {
            length = value.parse().ok()?;
        }
    }
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
