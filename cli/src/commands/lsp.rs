//! `fmagc lsp`, with the flags that the protocol recommends.

use std::io;
use std::net::{Ipv4Addr, TcpStream};
#[cfg(unix)]
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result};

use crate::failure::unless_fine;

#[derive(clap::Args)]
pub struct Arguments {
    /// Talk on standard input and output, which is the default
    #[arg(long, group = "channel")]
    stdio: bool,

    /// Connect to the editor on this port of this machine
    #[arg(long, visible_alias = "port", value_name = "PORT", group = "channel")]
    socket: Option<u16>,

    /// Connect to the editor through this socket file
    #[cfg(unix)]
    #[arg(long, value_name = "PATH", group = "channel")]
    pipe: Option<std::path::PathBuf>,

    /// Changes nothing, as the server ends with its connection; some editors pass it
    #[arg(long = "clientProcessId", value_name = "ID")]
    client_process_id: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    #[cfg(unix)]
    if let Some(path) = arguments.pipe {
        let stream = UnixStream::connect(&path)
            .with_context(|| format!("cannot connect to `{}`", path.display()))?;
        return unless_fine(fmag_lsp::serve(stream.try_clone()?, stream)?);
    }
    if let Some(port) = arguments.socket {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot connect to port {port}"))?;
        return unless_fine(fmag_lsp::serve(stream.try_clone()?, stream)?);
    }
    unless_fine(fmag_lsp::serve(io::stdin(), io::stdout())?)
}
