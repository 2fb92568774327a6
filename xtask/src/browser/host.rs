//! A static host on loopback, which has the tree under a sub-path.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use tiny_http::{Request, Server};

const SUB_PATH: &str = "/team/schemas/";

/// The address of the tree. It is served until the process ends.
pub(super) fn serve(tree: PathBuf) -> Result<String> {
    let server = Server::http("127.0.0.1:0").map_err(|cause| anyhow!(cause))?;
    let address = format!("http://{}{SUB_PATH}", server.server_addr());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            // A browser may leave before it has its answer.
            let _ = respond(file_at(&tree, request.url()), request);
        }
    });
    Ok(address)
}

/// The server can leave a new connection waiting for the thread of one that is kept alive, and a page then never gets its
/// script. So each is closed after one answer, which its `Response` cannot say.
fn respond(file: Option<(&str, Vec<u8>)>, request: Request) -> io::Result<()> {
    let status = if file.is_some() { "200 OK" } else { "404 Not Found" };
    let (media_type, body) = file.unwrap_or(("text/plain", Vec::new()));
    let (mut writer, length) = (request.into_writer(), body.len());
    write!(writer, "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\n")?;
    write!(writer, "Content-Length: {length}\r\nConnection: close\r\n\r\n")?;
    writer.write_all(&body)?;
    writer.flush()
}

/// With its media type.
fn file_at(tree: &Path, url: &str) -> Option<(&'static str, Vec<u8>)> {
    let path =
        url.split('?').next()?.strip_prefix(SUB_PATH).filter(|path| !path.contains("..") && !path.starts_with('/'))?;
    let media_type = match path.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "js" => "text/javascript",
        _ => "application/json",
    };
    Some((media_type, fs::read(tree.join(path)).ok()?))
}
