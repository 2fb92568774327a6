//! A static host on loopback.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

/// Serves a folder on loopback until it is dropped.
pub struct Server {
    pub url: String,
    server: Arc<tiny_http::Server>,
}

impl Server {
    pub fn start(root: PathBuf) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let serving = server.clone();
        std::thread::spawn(move || {
            for request in serving.incoming_requests() {
                let path = request.url()[1..].split('?').next().unwrap();
                let (status, body) = fs::read(root.join(path)).map_or((404, Vec::new()), |body| (200, body));
                let _ = request.respond(tiny_http::Response::from_data(body).with_status_code(status));
            }
        });
        Self { url: format!("http://{}", server.server_addr()), server }
    }

    pub fn get(&self, path: &str) -> Value {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let response = agent.get(format!("{}/{path}", self.url)).call().unwrap();
        serde_json::from_reader(response.into_body().into_reader()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
