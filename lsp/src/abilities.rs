//! What the client said that it can do. The server uses nothing else.

use fmag_lang::lines::Encoding;
use serde_json::Value;

const ENCODINGS: [(&str, Encoding); 3] = [
    ("utf-8", Encoding::Utf8),
    ("utf-16", Encoding::Utf16),
    ("utf-32", Encoding::Utf32),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub markdown_in_hovers: bool,
    pub markdown_in_completions: bool,
    pub markdown_in_signatures: bool,
    pub snippets: bool,
    pub parameter_offsets: bool,
    pub nested_symbols: bool,
    pub related_information: bool,
    pub prepare_rename: bool,
    pub watches_files: bool,
    pub gives_configuration: bool,
    pub shows_documents: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    /// The client has a live disassembly and a preview of its own, as our extension does.
    pub live_views: bool,
}

impl Abilities {
    /// Reads the `capabilities` and `initializationOptions` of `initialize`.
    pub fn new(capabilities: &Value, options: &Value) -> Self {
        let has = |path: &str| capabilities.pointer(path) == Some(&Value::Bool(true));
        let list = |path: &str| {
            let entries = capabilities.pointer(path).and_then(Value::as_array);
            entries.into_iter().flatten().filter_map(Value::as_str)
        };
        let markdown = |path| list(path).next() == Some("markdown");
        let encoding = list("/general/positionEncodings")
            .find_map(|name| ENCODINGS.iter().find(|it| it.0 == name));
        Self {
            encoding: encoding.map_or_else(Encoding::default, |it| it.1),
            markdown_in_hovers: markdown("/textDocument/hover/contentFormat"),
            markdown_in_completions: markdown(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            markdown_in_signatures: markdown(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
            ),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            parameter_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            related_information: has("/textDocument/publishDiagnostics/relatedInformation"),
            prepare_rename: has("/textDocument/rename/prepareSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            gives_configuration: has("/workspace/configuration"),
            shows_documents: has("/window/showDocument/support"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            live_views: options["liveViews"] == true,
        }
    }

    pub fn encoding_name(&self) -> Option<&'static str> {
        Some(ENCODINGS.iter().find(|it| it.1 == self.encoding)?.0)
    }
}
