//! The ways in which editors start the server.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};

use crate::sandbox::Sandbox;

fn session() -> String {
    let frame = |fields| {
        let body = format!(r#"{{"jsonrpc":"2.0",{fields}}}"#);
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    };
    let initialize = r#""id":1,"method":"initialize","params":{"capabilities":{}}"#;
    [
        initialize,
        r#""id":2,"method":"shutdown""#,
        r#""method":"exit""#,
    ]
    .map(frame)
    .concat()
}

#[test]
fn the_flags_that_clients_add_are_taken() {
    for flags in ["--clientProcessId=1", "--stdio --clientProcessId 1"] {
        let outcome = Sandbox::with(&[]).feed(&format!("lsp {flags}"), session());
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        assert!(String::from_utf8_lossy(&outcome.stdout).contains("hoverProvider"));
    }
}

fn converse<S: Read + Write>(sandbox: &Sandbox, flag: &str, accept: impl FnOnce() -> S) {
    let mut server = sandbox.command(&format!("lsp {flag}")).spawn().unwrap();
    let (mut stream, mut answers) = (accept(), String::new());
    stream.write_all(session().as_bytes()).unwrap();
    stream.read_to_string(&mut answers).unwrap();
    assert!(answers.contains("hoverProvider"));
    assert!(server.wait().unwrap().success());
}

#[test]
fn the_server_connects_to_a_listening_editor() {
    let sandbox = Sandbox::with(&[]);
    let editor = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let flag = format!("--socket={}", editor.local_addr().unwrap().port());
    converse(&sandbox, &flag, || editor.accept().unwrap().0);
    #[cfg(unix)]
    {
        let editor = std::os::unix::net::UnixListener::bind(sandbox.path("editor")).unwrap();
        converse(&sandbox, "--pipe editor", || editor.accept().unwrap().0);
    }
}
