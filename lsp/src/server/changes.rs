//! Applies changes from the client and the disk, and tells the client what to ask again.

use std::time::Duration;

use tower_lsp::lsp_types::request::{self, Request};
use tower_lsp::lsp_types::{ConfigurationItem, Url};

use super::backend::Backend;
use super::extension::Changed;
use crate::settings;
use crate::workspace::{Snapshot, Workspace};

/// How often files are looked at on the disk. Many clients watch none, and none watches all.
const POLL: Duration = Duration::from_millis(500);

impl Backend {
    /// Applies a change that can alter what other documents show.
    pub(super) fn change_everywhere(&self, apply: impl FnOnce(&mut Workspace) -> bool) {
        if self.session.change(apply) {
            self.refresh();
        }
    }

    /// Applies a change to one document. The client asks anew about that one by itself.
    pub(super) fn change_document(
        &self,
        uri: Url,
        apply: impl FnOnce(&mut Workspace, &Url) -> bool,
    ) {
        self.change_everywhere(Workspace::notice_disk);
        if self.session.change(|workspace| apply(workspace, &uri)) {
            tokio::spawn(self.clone().refresh_others(uri));
        }
    }

    async fn refresh_others(self, uri: Url) {
        let subject = uri.clone();
        let ask = move |snapshot: &Snapshot| Ok(snapshot.affects_others(&subject));
        if self.session.read(Some(&uri), ask).await == Ok(true) {
            self.refresh();
        }
    }

    fn refresh(&self) {
        let abilities = self.abilities();
        self.prompt::<request::CodeLensRefresh>(abilities.refreshes_lenses, ());
        self.prompt::<request::InlayHintRefreshRequest>(abilities.refreshes_hints, ());
        self.prompt::<request::SemanticTokensRefresh>(abilities.refreshes_tokens, ());
        if abilities.live_views {
            let client = self.client.clone();
            tokio::spawn(async move { client.send_notification::<Changed>(()).await });
        }
    }

    /// Sends a request, if the client knows it, and does not wait for an answer that may never come.
    pub(super) fn prompt<R: Request<Params: Send, Result: Send> + 'static>(
        &self,
        is_known: bool,
        params: R::Params,
    ) {
        if is_known {
            let client = self.client.clone();
            tokio::spawn(async move { client.send_request::<R>(params).await });
        }
    }

    pub(super) async fn pull_settings(self) {
        if !self.abilities().gives_configuration {
            return;
        }
        let item = ConfigurationItem {
            scope_uri: None,
            section: Some("fmag".to_owned()),
        };
        if let Ok([json]) = self.client.configuration(vec![item]).await.as_deref() {
            self.change_everywhere(|workspace| settings::update(&mut workspace.settings, json));
        }
    }

    pub(super) async fn poll_disk(self) {
        loop {
            tokio::time::sleep(POLL).await;
            self.change_everywhere(Workspace::notice_disk);
        }
    }
}
