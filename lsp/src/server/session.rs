//! Runs edits in order on the server's one thread, and everything else beside it.
//!
//! tower-lsp interleaves its handlers at each `.await`. So an edit is applied, and a request takes
//! its snapshot, before the first one.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use salsa::{CancellationToken, Cancelled, Database as _};
use tokio::sync::watch;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::Url;

use crate::workspace::{Snapshot, Workspace};

/// How often a request starts again because another one failed in a query that both needed.
const RETRIES: usize = 8;

#[derive(Default)]
pub struct Session {
    workspace: Mutex<Workspace>,
    /// Counts the changes.
    revision: watch::Sender<u64>,
}

impl Session {
    /// The workspace, for what changes no answer.
    pub fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.workspace
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies a change, which tells whether it did anything.
    pub fn change(&self, apply: impl FnOnce(&mut Workspace) -> bool) -> bool {
        let is_changed = apply(&mut self.workspace());
        if is_changed {
            self.revision.send_modify(|revision| *revision += 1);
        }
        is_changed
    }

    pub fn revision(&self) -> u64 {
        *self.revision.borrow()
    }

    pub fn subscribe(&self) -> watch::Receiver<u64> {
        self.revision.subscribe()
    }

    /// Runs `work` on another thread. Dropping the future cancels it.
    ///
    /// Any edit interrupts it. It then starts again, unless the edit was to `subject`, the
    /// document whose positions it was given.
    pub async fn read<T: Send + 'static>(
        &self,
        subject: Option<&Url>,
        work: impl Fn(&Snapshot) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let work = Arc::new(work);
        let version = || subject.map(|uri| self.workspace().version(uri));
        let first_version = version();
        let mut retries = 0;
        while version() == first_version {
            let (revision, work) = (self.revision(), Arc::clone(&work));
            let snapshot = self.workspace().snapshot();
            let _guard = CancelOnDrop(snapshot.db.cancellation_token());
            let job = move || Cancelled::catch(AssertUnwindSafe(|| work(&snapshot)));
            match tokio::task::spawn_blocking(job).await {
                Ok(Ok(answer)) => return answer,
                Ok(Err(_)) if revision != self.revision() => {}
                Ok(Err(Cancelled::PendingWrite)) => {}
                Ok(Err(_)) if retries < RETRIES => retries += 1,
                Ok(Err(cause)) => return Err(bug(&cause.to_string())),
                Err(error) => {
                    let payload = error.try_into_panic().ok();
                    return Err(bug(payload.as_deref().map_or("", panic_message)));
                }
            }
        }
        Err(Error::content_modified())
    }
}

struct CancelOnDrop(CancellationToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let literal = payload.downcast_ref::<&str>().copied();
    let formatted = || payload.downcast_ref::<String>().map(String::as_str);
    literal.or_else(formatted).unwrap_or_default()
}

fn bug(cause: &str) -> Error {
    Error {
        code: ErrorCode::InternalError,
        message: format!("this is a bug in fmagc: {cause}").into(),
        data: None,
    }
}

/// The error for a request that was understood, and cannot be granted.
pub fn refusal(message: impl ToString) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    Error {
        code: ErrorCode::ServerError(REQUEST_FAILED),
        message: message.to_string().into(),
        data: None,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

    use super::*;

    fn uri(name: &str) -> Url {
        Url::parse(&format!("untitled:{name}")).unwrap()
    }

    fn open(session: &Session, name: &str, version: i32) {
        session
            .change(|workspace| workspace.open(uri(name), "sl", version, format!("// {version}")));
    }

    /// Work that only a cancellation can end, the first time, and that is quick after that.
    fn endless(started: UnboundedSender<()>) -> impl Fn(&Snapshot) -> Result<()> {
        let has_run = AtomicBool::new(false);
        move |snapshot| {
            if !has_run.swap(true, Ordering::Relaxed) {
                started.send(()).unwrap();
                loop {
                    snapshot.db.unwind_if_revision_cancelled();
                    std::thread::sleep(Duration::from_millis(1));
                }
            }
            Ok(())
        }
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let session = Session::default();
        let failure = session.read::<()>(None, |_| panic!("planted")).await;
        assert_eq!(failure, Err(bug("planted")));
        open(&session, "a", 1);
        assert_eq!(session.read(None, |_| Ok(7)).await, Ok(7));
    }

    #[tokio::test]
    async fn an_edit_ends_requests_on_its_document_and_restarts_the_others() {
        for (edited, outcome) in [("a", Err(Error::content_modified())), ("b", Ok(()))] {
            let (session, subject) = (Session::default(), uri("a"));
            open(&session, "a", 1);
            open(&session, "b", 1);
            let (started, mut start) = unbounded_channel();
            let edit = async {
                start.recv().await;
                open(&session, edited, 2);
            };
            let (answer, ()) = tokio::join!(session.read(Some(&subject), endless(started)), edit);
            assert_eq!(answer, outcome);
        }
    }

    #[tokio::test]
    async fn a_dropped_request_stops_working() {
        let session = Session::default();
        let (started, mut start) = unbounded_channel();
        tokio::select! {
            _ = session.read(None, endless(started)) => unreachable!("the work has no end"),
            _ = start.recv() => {}
        }
        assert_eq!(start.recv().await, None, "the work still holds its sender");
    }
}
