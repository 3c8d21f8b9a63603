//! How a command fails. Any error but those named here is bad input, and is printed as it is.

use std::io;

/// The command line makes no sense, whatever the files hold.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// The command has already said what is wrong.
#[derive(Debug, thiserror::Error)]
#[error("see the messages above")]
pub struct Reported;

/// A [`Usage`] error.
pub fn usage<T>(message: impl Into<String>) -> anyhow::Result<T> {
    Err(Usage(message.into()).into())
}

/// Fails with [`Reported`] unless all went well.
pub fn unless_fine(is_fine: bool) -> anyhow::Result<()> {
    if is_fine {
        Ok(())
    } else {
        Err(Reported.into())
    }
}

/// Whether the reader of the results has gone, as `head` does. That is no failure.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
