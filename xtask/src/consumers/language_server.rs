//! A client for yaml-language-server, over its real protocol.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::NPM_PACKAGES;
use crate::peers;

const PATIENCE: Duration = Duration::from_secs(600);

pub(crate) struct LanguageServer {
    process: Child,
    messages: Receiver<Value>,
    sent: usize,
    diagnostics: HashMap<String, Vec<Value>>,
}

/// An open document. Its first line names the schema.
pub(crate) struct Document(String);

impl LanguageServer {
    pub(crate) fn start() -> Result<Self> {
        let program = peers::from_npm(&NPM_PACKAGES)?.join(".bin/yaml-language-server");
        let mut process = Command::new(program).arg("--stdio").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(process.stdout.take().context("no pipe")?);
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
        });
        let mut server = Self { process, messages, sent: 0, diagnostics: HashMap::new() };
        let capabilities =
            json!({"workspace": {"configuration": true}, "textDocument": {"hover": {"contentFormat": ["markdown"]}}});
        server.request("initialize", json!({"processId": null, "rootUri": null, "capabilities": capabilities}))?;
        server.send(json!({"method": "initialized", "params": {}}))?;
        while server.receive()?["method"] != "workspace/configuration" {}
        Ok(server)
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let (body, input) = (message.to_string(), self.process.stdin.as_mut().context("no pipe")?);
        Ok(write!(input, "Content-Length: {}\r\n\r\n{body}", body.len())?)
    }

    /// Takes the next message, answering it or noting its diagnostics.
    fn receive(&mut self) -> Result<Value> {
        let message = self.messages.recv_timeout(PATIENCE).context("the language server has gone quiet")?;
        if message["method"] == "textDocument/publishDiagnostics" {
            let uri = message["params"]["uri"].as_str().unwrap_or_default().to_owned();
            self.diagnostics.insert(uri, message["params"]["diagnostics"].as_array().cloned().unwrap_or_default());
        } else if message.get("method").is_some() && message.get("id").is_some() {
            // Both catalogs are off, so that it asks nothing of the network.
            let off = json!({"enable": false});
            let yaml = json!({"validate": true, "hover": true, "completion": true, "schemaStore": off, "kubernetesCRDStore": off});
            let sections = message["params"]["items"].as_array().into_iter().flatten();
            let settings: Vec<Value> =
                sections.map(|item| if item["section"] == "yaml" { yaml.clone() } else { json!({}) }).collect();
            self.send(json!({"id": message["id"], "result": settings}))?;
        }
        Ok(message)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.sent += 1;
        self.send(json!({"id": self.sent, "method": method, "params": params}))?;
        loop {
            let mut message = self.receive()?;
            if message["id"] == self.sent && message.get("method").is_none() {
                return Ok(message["result"].take());
            }
        }
    }

    pub(crate) fn open(&mut self, schema: &Path, text: &str) -> Result<Document> {
        self.open_text(&format!("# yaml-language-server: $schema=file://{}\n{text}", schema.display()))
    }

    pub(crate) fn open_text(&mut self, text: &str) -> Result<Document> {
        self.sent += 1;
        let uri = format!("file:///manifests/{}.yaml", self.sent);
        let document = json!({"uri": uri, "languageId": "yaml", "version": 1, "text": text});
        self.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}))?;
        Ok(Document(uri))
    }

    /// Each diagnostic's line, counted from 1 after the schema's, and its text. This closes the document.
    pub(crate) fn diagnostics(&mut self, document: Document) -> Result<Vec<(u64, String)>> {
        let diagnostic =
            |item: &Value| Some((item["range"]["start"]["line"].as_u64()?, item["message"].as_str()?.to_owned()));
        Ok(self.whole_diagnostics(document)?.iter().filter_map(diagnostic).collect())
    }

    /// The diagnostics as the server sends them. This closes the document.
    pub(crate) fn whole_diagnostics(&mut self, document: Document) -> Result<Vec<Value>> {
        let found = loop {
            match self.diagnostics.remove(&document.0) {
                Some(found) => break found,
                None => self.receive()?,
            };
        };
        self.send(json!({"method": "textDocument/didClose", "params": {"textDocument": {"uri": document.0}}}))?;
        Ok(found)
    }

    /// `method` is `hover` or `completion`.
    pub(crate) fn ask(&mut self, method: &str, document: &Document, line: usize, character: usize) -> Result<Value> {
        let params = json!({"textDocument": {"uri": document.0}, "position": {"line": line, "character": character}});
        self.request(&format!("textDocument/{method}"), params)
    }
}

impl Drop for LanguageServer {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers = output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
