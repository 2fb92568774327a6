//! A static host on loopback, which has the tree under a sub-path.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

const SUB_PATH: &str = "/team/schemas/";

/// The address of the tree. It is served until the process ends.
pub(super) fn serve(tree: PathBuf) -> Result<String> {
    let server = Server::http("127.0.0.1:0").map_err(|cause| anyhow!(cause))?;
    let address = format!("http://{}{SUB_PATH}", server.server_addr());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            // A browser may leave before it has its answer.
            let _ = match file_at(&tree, request.url()) {
                Some(response) => request.respond(response),
                None => request.respond(Response::empty(404)),
            };
        }
    });
    Ok(address)
}

fn file_at(tree: &Path, url: &str) -> Option<Response<File>> {
    let path =
        url.split('?').next()?.strip_prefix(SUB_PATH).filter(|path| !path.contains("..") && !path.starts_with('/'))?;
    let media_type = match path.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "js" => "text/javascript",
        _ => "application/json",
    };
    let header = Header::from_bytes("Content-Type", media_type).ok()?;
    Some(Response::from_file(File::open(tree.join(path)).ok()?).with_header(header))
}
