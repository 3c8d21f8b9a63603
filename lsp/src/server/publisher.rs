//! Keeps the client's diagnostics current.
//!
//! Each change starts a round over all files that are open or imported, and ends the round before
//! it. So no file's diagnostics are lost to an edit of another, and no stale ones leave.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fmag_ide::diagnostics::Depth;
use tokio::task::JoinSet;
use tokio::time::timeout;

use tower_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, Range, Url};

use super::backend::Backend;
use super::diagnostics::diagnostics;
use crate::workspace::{Snapshot, Version};

/// How long a file's budgets and limits may hold back its other errors.
const PATIENCE: Duration = Duration::from_millis(300);

/// How long a file may hold back the next one.
const TURN: Duration = Duration::from_millis(20);

#[derive(Clone, Default, PartialEq)]
struct Report {
    version: Option<Version>,
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    fn errors(&self) -> impl Iterator<Item = &str> {
        let all = self.diagnostics.iter();
        all.filter(|diagnostic| diagnostic.severity == Some(DiagnosticSeverity::ERROR))
            .map(|diagnostic| diagnostic.message.as_str())
    }
}

pub struct Publisher {
    backend: Backend,
    /// What the client was last told of each file.
    told: Mutex<HashMap<Url, Report>>,
}

impl Publisher {
    pub async fn run(backend: Backend) {
        let mut changes = backend.session.subscribe();
        let publisher = Arc::new(Self {
            backend,
            told: Mutex::default(),
        });
        loop {
            let revision = *changes.borrow_and_update();
            let round = async {
                publisher.round(revision).await;
                std::future::pending::<()>().await;
            };
            tokio::select! {
                biased;
                _ = changes.changed() => {}
                () = round => {}
            }
        }
    }

    async fn round(self: &Arc<Self>, revision: u64) {
        let survey = |snapshot: &Snapshot| Ok((snapshot.reported(), snapshot.import_paths()));
        let (uris, paths) = self
            .backend
            .session
            .read(None, survey)
            .await
            .unwrap_or_default();
        self.backend
            .change_everywhere(|workspace| workspace.watch(paths));
        let told: Vec<_> = self.told().keys().cloned().collect();
        for gone in told.into_iter().filter(|uri| !uris.contains(uri)) {
            self.publish(revision, &gone, Report::default()).await;
        }
        let mut checks = JoinSet::new();
        for uri in uris {
            checks.spawn(Arc::clone(self).check(revision, uri));
            let _ = timeout(TURN, checks.join_next()).await;
        }
        checks.join_all().await;
    }

    async fn check(self: Arc<Self>, revision: u64, uri: Url) {
        let mut full = std::pin::pin!(self.report(&uri, Depth::Compiled));
        let report = match timeout(PATIENCE, &mut full).await {
            Ok(report) => report,
            Err(_) => {
                let early = self.report(&uri, Depth::Checked).await;
                let told = self.told().get(&uri).cloned().unwrap_or_default();
                if early.errors().ne(told.errors()) {
                    self.publish(revision, &uri, early).await;
                }
                full.await
            }
        };
        self.publish(revision, &uri, report).await;
    }

    /// A bug in the compiler is reported too, since silence would say that the file is fine.
    async fn report(&self, uri: &Url, depth: Depth) -> Report {
        let version = self.backend.session.workspace().version(uri);
        let subject = uri.clone();
        let work = move |snapshot: &Snapshot| Ok(diagnostics(snapshot, &subject, depth));
        let diagnostics = self
            .backend
            .session
            .read(None, work)
            .await
            .unwrap_or_else(|bug| {
                vec![Diagnostic {
                    severity: Some(DiagnosticSeverity::ERROR),
                    ..Diagnostic::new_simple(Range::default(), bug.message.into())
                }]
            });
        Report {
            version,
            diagnostics,
        }
    }

    /// Edits run on this thread too, so none can come between the test and the sending.
    async fn publish(&self, revision: u64, uri: &Url, report: Report) {
        if revision != self.backend.session.revision() {
            return;
        }
        let previous = match report == Report::default() {
            true => self.told().remove(uri),
            false => self.told().insert(uri.clone(), report.clone()),
        };
        if previous.unwrap_or_default() != report {
            let version = report.version.map(|version| version.number);
            self.backend
                .client
                .publish_diagnostics(uri.clone(), report.diagnostics, version)
                .await;
        }
    }

    fn told(&self) -> MutexGuard<'_, HashMap<Url, Report>> {
        self.told.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
