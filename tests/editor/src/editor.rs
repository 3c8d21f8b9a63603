//! An editor with a folder of its own and some open buffers.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

use crate::{Connection, text};

/// A client that has been through `initialize`. Files go by their names within its folder.
pub struct Editor {
    /// The pipes to the server.
    pub server: Connection,
    /// What the server advertised.
    pub capabilities: Value,
    folder: TempDir,
    /// The version and text of each open URI.
    buffers: HashMap<String, (i64, String)>,
}

impl Editor {
    /// Initializes `server` with these parameters, to which the folder is added.
    pub fn new(mut server: Connection, mut params: Value) -> Self {
        // Every test thus has a space and a letter outside ASCII in its paths.
        let folder = TempDir::with_prefix("fmag é ").unwrap();
        params["rootUri"] = json!(Url::from_file_path(folder.path()).unwrap().as_str());
        let capabilities = server.request("initialize", params)["capabilities"].take();
        server.notify("initialized", json!({}));
        Self {
            server,
            capabilities,
            folder,
            buffers: HashMap::new(),
        }
    }

    /// The path of a file.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The URI of a file. A name that is a URI already stays as it is.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.to_owned();
        }
        Url::from_file_path(self.path(name)).unwrap().into()
    }

    /// Writes a file to the disk, without telling the server.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The text of a buffer, or else of the file.
    pub fn text(&self, name: &str) -> String {
        let uri = self.uri(name);
        match self.buffers.get(&uri) {
            Some((_, text)) => text.clone(),
            None => fs::read_to_string(Url::parse(&uri).unwrap().to_file_path().unwrap()).unwrap(),
        }
    }

    /// Opens a buffer.
    pub fn open(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        let language = if name.ends_with(".fasm") {
            "fasm"
        } else {
            "sl"
        };
        let document = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.server
            .notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.buffers.insert(uri, (1, text.to_owned()));
    }

    /// Closes a buffer without saving it.
    pub fn close(&mut self, name: &str) {
        self.server
            .notify("textDocument/didClose", self.document(name));
        self.buffers.remove(&self.uri(name));
    }

    /// Replaces some bytes of a buffer, as an incremental change.
    pub fn edit(&mut self, name: &str, bytes: Range<usize>, new: &str) {
        let (uri, range) = (self.uri(name), self.range(name, bytes.clone()));
        let (version, text) = self.buffers.get_mut(&uri).unwrap();
        *version += 1;
        text.replace_range(bytes, new);
        let params = json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "range": range, "text": new }],
        });
        self.server.notify("textDocument/didChange", params);
    }

    /// Replaces the first `old` in a buffer.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).unwrap();
        self.edit(name, start..start + old.len(), new);
    }

    /// The parameters of a request about a whole file.
    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// The parameters of a request at the first `snippet`: at its `$0`, or else at its start.
    pub fn at(&self, name: &str, snippet: &str) -> Value {
        let found = self.text(name).find(&snippet.replace("$0", ""));
        let start = found.unwrap_or_else(|| panic!("{name} has no {snippet:?}"));
        let offset = start + snippet.find("$0").unwrap_or(0);
        let mut params = self.document(name);
        params["position"] = self.range(name, offset..offset)["start"].take();
        params
    }

    /// Asks `textDocument/{method}` about a whole file.
    pub fn ask_about(&mut self, method: &str, name: &str) -> Value {
        self.server
            .request(&format!("textDocument/{method}"), self.document(name))
    }

    /// Asks `textDocument/{method}` at a snippet, as in [`Self::at`].
    pub fn ask_at(&mut self, method: &str, name: &str, snippet: &str) -> Value {
        self.server
            .request(&format!("textDocument/{method}"), self.at(name, snippet))
    }

    /// Changes some settings.
    pub fn configure(&mut self, settings: Value) {
        let params = json!({ "settings": { "fmag": settings } });
        self.server
            .notify("workspace/didChangeConfiguration", params);
    }

    /// The protocol's range for some bytes.
    pub fn range(&self, name: &str, bytes: Range<usize>) -> Value {
        let text = self.text(name);
        let position = |offset| text::position(&text, offset, self.encoding());
        json!({ "start": position(bytes.start), "end": position(bytes.end) })
    }

    /// The bytes of a range of the protocol.
    pub fn bytes(&self, name: &str, range: &Value) -> Range<usize> {
        let text = self.text(name);
        let offset = |end| text::offset(&text, &range[end], self.encoding());
        offset("start")..offset("end")
    }

    /// The text in a range.
    pub fn excerpt(&self, name: &str, range: &Value) -> String {
        self.text(name)[self.bytes(name, range)].to_owned()
    }

    /// The text of a file as these text edits would leave it.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let edits = edits.as_array().unwrap().iter();
        let mut edits: Vec<_> = edits
            .map(|edit| (self.bytes(name, &edit["range"]), edit))
            .collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        let mut text = self.text(name);
        for (bytes, edit) in edits.into_iter().rev() {
            text.replace_range(bytes, edit["newText"].as_str().unwrap());
        }
        text
    }

    /// Waits for diagnostics of a buffer's current version.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.diagnostics_when(name, |_| true)
    }

    /// Waits until the latest diagnostics of a file are current and pass `test`.
    pub fn diagnostics_when(&mut self, name: &str, test: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let uri = self.uri(name);
        let version = self.buffers.get(&uri).map(|&(version, _)| version);
        loop {
            let latest = self.published(&uri).last();
            if let Some(params) = latest.filter(|params| params["version"].as_i64() == version)
                && let Some(diagnostics) = params["diagnostics"].as_array().filter(|all| test(all))
            {
                return diagnostics.clone();
            }
            self.server.receive();
        }
    }

    /// Each set of diagnostics that has arrived for a URI.
    pub fn published<'a>(&'a self, uri: &'a str) -> impl Iterator<Item = &'a Value> {
        let messages = self.server.received.iter();
        messages
            .filter(|message| message["method"] == "textDocument/publishDiagnostics")
            .map(|message| &message["params"])
            .filter(move |params| params["uri"] == uri)
    }

    fn encoding(&self) -> &str {
        self.capabilities["positionEncoding"]
            .as_str()
            .unwrap_or("utf-16")
    }
}
