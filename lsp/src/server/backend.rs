//! Routes each message: changes to the workspace, and questions to their handlers.

use std::sync::Arc;

use fmag_ide::imports::is_about_unknown_name;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::capabilities::capabilities;
use super::convert::Page;
use super::extension;
use super::publisher::Publisher;
use super::session::Session;
use super::transport::verbatim;
use super::{actions, annotations, editing, navigation, structure};
use crate::abilities::Abilities;
use crate::settings;
use crate::workspace::{Copies, Edit, Workspace};

#[derive(Clone)]
pub struct Backend {
    pub(super) client: Client,
    pub(super) session: Arc<Session>,
}

impl Backend {
    /// Also starts the tasks that publish diagnostics and watch the disk.
    pub fn start(client: Client, session: Arc<Session>) -> Self {
        let backend = Self { client, session };
        tokio::spawn(Publisher::run(backend.clone()));
        tokio::spawn(backend.clone().poll_disk());
        backend
    }

    /// Answers a question about one document. For a document that cannot be read, it is null.
    pub async fn ask<P: Send + Sync + 'static, T: Send + 'static>(
        &self,
        uri: Url,
        params: P,
        handler: fn(&Page, &P) -> Option<T>,
    ) -> Result<Option<T>> {
        self.try_ask(uri, move |page| Ok(handler(page, &params)))
            .await
    }

    pub async fn try_ask<T: Send + 'static>(
        &self,
        uri: Url,
        handler: impl Fn(&Page) -> Result<Option<T>> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        if self.session.workspace().version(&uri).is_none() {
            self.change_everywhere(|workspace| workspace.notice_file(&uri));
        }
        let subject = uri.clone();
        self.session
            .read(Some(&subject), move |snapshot| {
                Page::open(snapshot, &uri).map_or(Ok(None), |page| handler(&page))
            })
            .await
    }

    async fn ask_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        handler: impl Fn(&Page, usize) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let answer = move |page: &Page| Ok(handler(page, page.offset(at.position)));
        self.try_ask(at.text_document.uri, answer).await
    }

    pub(super) fn abilities(&self) -> Abilities {
        self.session.workspace().abilities
    }

    pub async fn lenses(&self, params: CodeLensParams) -> Result<Option<String>> {
        let handler = |page: &Page, (): &()| verbatim(&annotations::lenses(page)?);
        self.ask(params.text_document.uri, (), handler).await
    }

    pub async fn malformed(&self) -> Result<()> {
        Err(Error::parse_error())
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        // The transport has put all of the parameters there.
        let params = params.initialization_options.unwrap_or_default();
        let (abilities, options) = (Abilities::new(&params), &params["initializationOptions"]);
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders
            .map(|folder| &folder["uri"])
            .chain([&params["rootUri"]]);
        let uris = uris.filter_map(|uri| Url::parse(uri.as_str()?).ok());
        let root = params["rootPath"]
            .as_str()
            .filter(|_| params["rootUri"].is_null());
        let root = root.and_then(|path| Url::from_file_path(path).ok());
        let mut workspace = self.session.workspace();
        workspace.abilities = abilities;
        settings::update(&mut workspace.settings, options);
        workspace.copies = Arc::new(Copies::new(options["storagePath"].as_str()));
        workspace.change_folders(uris.chain(root), []);
        Ok(InitializeResult {
            capabilities: capabilities(abilities),
            server_info: Some(ServerInfo {
                name: "fmagc".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        tokio::spawn(self.clone().pull_settings());
        let registrations = vec![Registration {
            id: "sources".to_owned(),
            method: "workspace/didChangeWatchedFiles".to_owned(),
            register_options: Some(
                json!({ "watchers": [{ "globPattern": "**/*.[sS][lL]" }, { "globPattern": "**/fmag.toml" }] }),
            ),
        }];
        let params = RegistrationParams { registrations };
        self.prompt::<request::RegisterCapability>(self.abilities().watches_files, params);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem {
            uri,
            language_id,
            version,
            text,
        } = params.text_document;
        self.change_document(uri, |workspace, uri| {
            workspace.open(uri.clone(), &language_id, version, text)
        });
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let place = |at: Position| (at.line as usize, at.character as usize);
        let edits = params.content_changes.into_iter().map(|change| Edit {
            range: change
                .range
                .map(|range| [range.start, range.end].map(place)),
            text: change.text,
        });
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.change_document(uri, |workspace, uri| workspace.edit(uri, version, edits));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.change_everywhere(Workspace::notice_disk);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.change_everywhere(|workspace| workspace.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.change_everywhere(Workspace::notice_disk);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        let [added, removed] = [added, removed].map(|all| all.into_iter().map(|folder| folder.uri));
        self.session.workspace().change_folders(added, removed);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.is_null() {
            tokio::spawn(self.clone().pull_settings());
        }
        self.change_everywhere(|workspace| {
            settings::update(&mut workspace.settings, &params.settings)
        });
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.ask_at(params.text_document_position_params, annotations::hover)
            .await
    }

    async fn code_lens_resolve(&self, lens: CodeLens) -> Result<CodeLens> {
        let uri = extension::parse(lens.data.clone().unwrap_or_default())?;
        let resolved = self.ask(uri, lens, annotations::resolve_lens).await?;
        resolved.ok_or_else(Error::content_modified)
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(params.text_document.uri, params.range, annotations::hints)
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let is_triggered = params.context.is_some_and(|context| {
            context.trigger_kind == CompletionTriggerKind::TRIGGER_CHARACTER
        });
        self.change_everywhere(Workspace::notice_whole_disk);
        let handler = move |page: &Page, offset| editing::completion(page, offset, is_triggered);
        self.ask_at(params.text_document_position, handler).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.ask_at(
            params.text_document_position_params,
            editing::signature_help,
        )
        .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        if actions::shown_codes(&params).any(is_about_unknown_name) {
            self.change_everywhere(Workspace::notice_whole_disk);
        }
        self.ask(params.text_document.uri.clone(), params, actions::actions)
            .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.ask(params.text_document.uri, (), editing::formatting)
            .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.ask_at(params.text_document_position_params, navigation::definition)
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.change_everywhere(Workspace::notice_all_files);
        let with_declaration = params.context.include_declaration;
        let handler =
            move |page: &Page, offset| navigation::references(page, offset, with_declaration);
        self.ask_at(params.text_document_position, handler).await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.ask_at(params.text_document_position_params, navigation::highlights)
            .await
    }

    async fn prepare_rename(
        &self,
        at: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let handler = move |page: &Page| navigation::prepare_rename(page, at.position);
        self.try_ask(at.text_document.uri, handler).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.change_everywhere(Workspace::notice_all_files);
        let (at, name) = (params.text_document_position, params.new_name);
        let handler = move |page: &Page| navigation::rename(page, at.position, &name);
        self.try_ask(at.text_document.uri, handler).await
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        self.change_everywhere(Workspace::notice_all_files);
        let handler = move |snapshot: &_| Ok(navigation::follow_files(snapshot, &params.files));
        self.session.read(None, handler).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(params.text_document.uri, (), structure::document_symbols)
            .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        self.change_everywhere(Workspace::notice_whole_disk);
        let handler =
            move |snapshot: &_| Ok(Some(structure::workspace_symbols(snapshot, &params.query)));
        self.session.read(None, handler).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        let tokens = self.ask(params.text_document.uri, None, structure::semantic_tokens);
        Ok(tokens.await?.map(Into::into))
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let tokens = self.ask(
            params.text_document.uri,
            Some(params.range),
            structure::semantic_tokens,
        );
        Ok(tokens.await?.map(Into::into))
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask(params.text_document.uri, (), structure::folds)
            .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.execute(params).await
    }
}
