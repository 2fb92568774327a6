//! A loopback server for tests. It sends raw text, so that it can also send a broken answer.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

pub(crate) struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

/// Each of `headers` ends in CRLF.
pub(crate) fn reply(status: u16, headers: &str, body: &str) -> String {
    format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n{body}", body.len())
}

impl Mock {
    /// Answers each request by its path. `{url}` in an answer's headers stands for the server's own address.
    pub(crate) fn start(mut answer: impl FnMut(&str) -> String + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (url, requests) = (mock.url.clone(), Arc::clone(&mock.requests));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                let text = answer(head.split(' ').nth(1).unwrap_or_default()).replace("{url}", &url);
                requests.lock().unwrap().push(head);
                // A client that has seen enough may already be gone.
                let _ = stream.write_all(text.as_bytes());
            }
        });
        mock
    }

    pub(crate) fn in_turn(answers: Vec<String>) -> Self {
        let mut answers = answers.into_iter();
        Self::start(move |_| answers.next().unwrap_or_default())
    }

    /// The head of each request so far.
    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}
