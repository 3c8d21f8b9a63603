//! What the client said that it can do. The server uses nothing else.

use fmag_ide::highlighting::Class;
use fmag_lang::internal::lines::Encoding;
use serde::Serialize;
use serde_json::{Value, json};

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
    pub completion_kinds: Kinds,
    pub document_symbol_kinds: Kinds,
    pub workspace_symbol_kinds: Kinds,
    /// Whether it knows each [`Class`] of token.
    pub token_classes: [bool; Class::NAMES.len()],
    pub comment_folds: bool,
    pub import_folds: bool,
    pub most_folds: Option<usize>,
    pub action_literals: bool,
    pub preferred_actions: bool,
    pub applies_edits: bool,
    pub fades_code: bool,
    pub parameter_offsets: bool,
    pub nested_symbols: bool,
    pub related_information: bool,
    pub prepare_rename: bool,
    pub announces_renames: bool,
    pub watches_files: bool,
    pub gives_configuration: bool,
    pub shows_documents: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    /// The client has a live disassembly, a preview and the commands of VS Code, as our extension does.
    pub live_views: bool,
}

impl Abilities {
    /// Reads the parameters of `initialize`, and passes over each value that it does not know.
    pub fn new(params: &Value) -> Self {
        let get = |path: &str| params["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let has = |path: &str| get(path) == true;
        let entries = |path: &str| get(path).as_array().into_iter().flatten();
        let list = |path: &str| entries(path).filter_map(Value::as_str);
        let allows = |path, name| !get(path).is_array() || list(path).any(|it| it == name);
        let kinds = |path| Kinds::new(get(path));
        let markdown =
            |path| list(path).find(|&it| it == "markdown" || it == "plaintext") == Some("markdown");
        let fold_kinds = "/textDocument/foldingRange/foldingRangeKind/valueSet";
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
            completion_kinds: kinds("/textDocument/completion/completionItemKind/valueSet"),
            document_symbol_kinds: kinds("/textDocument/documentSymbol/symbolKind/valueSet"),
            workspace_symbol_kinds: kinds("/workspace/symbol/symbolKind/valueSet"),
            token_classes: Class::NAMES
                .map(|it| allows("/textDocument/semanticTokens/tokenTypes", it)),
            comment_folds: allows(fold_kinds, "comment"),
            import_folds: allows(fold_kinds, "imports"),
            most_folds: get("/textDocument/foldingRange/rangeLimit")
                .as_u64()
                .map(|it| it as usize),
            action_literals: get("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            preferred_actions: has("/textDocument/codeAction/isPreferredSupport"),
            applies_edits: has("/workspace/applyEdit"),
            fades_code: entries("/textDocument/publishDiagnostics/tagSupport/valueSet")
                .any(|tag| tag == 1),
            parameter_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            related_information: has("/textDocument/publishDiagnostics/relatedInformation"),
            prepare_rename: has("/textDocument/rename/prepareSupport"),
            announces_renames: has("/workspace/fileOperations/willRename"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            gives_configuration: has("/workspace/configuration"),
            shows_documents: has("/window/showDocument/support"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            live_views: params["initializationOptions"]["liveViews"] == true,
        }
    }

    pub fn encoding_name(&self) -> Option<&'static str> {
        Some(ENCODINGS.iter().find(|it| it.1 == self.encoding)?.0)
    }
}

/// The kinds of completion or symbol that a client knows, one bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Kinds(u64);

impl Kinds {
    /// A client that lists none knows those of the protocol's first version, 1 to 18.
    fn new(listed: &Value) -> Self {
        let Some(listed) = listed.as_array() else {
            return Self((1 << 19) - 2);
        };
        Self(listed.iter().map(bit).fold(0, |all, bit| all | bit))
    }

    /// The first of the `choices` that the client knows.
    pub fn first<K: Serialize + Copy>(self, choices: &[K]) -> Option<K> {
        choices
            .iter()
            .copied()
            .find(|kind| self.0 & bit(&json!(kind)) != 0)
    }
}

fn bit(kind: &Value) -> u64 {
    kind.as_u64().filter(|&it| it < 64).map_or(0, |it| 1 << it)
}
