//! Downloads, against HTTPS servers and proxies on loopback. Names under `.test` exist only behind those proxies.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::sandbox::{KITE, SNAPSHOT, Sandbox};

/// It notes what each connection asked for.
struct Server {
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

type Log<'a> = &'a dyn Fn(String);

impl Server {
    fn start(serve: impl Fn(TcpStream, Log) -> io::Result<()> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client that refuses the certificate hangs up.
                let _ = serve(stream, &|request| requests.lock().unwrap().push(request));
            }
        });
        server
    }

    fn http(status_and_headers: &'static str, body: &'static str) -> Self {
        Self::start(move |stream, log| answer(stream, log, status_and_headers, body))
    }

    /// Serves a CRD. Its authority is written to `authorities/ca.pem`.
    fn https(sandbox: &Sandbox) -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "Test authority");
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        sandbox.write("authorities/ca.pem", authority.pem());
        let key = KeyPair::generate().unwrap();
        let names = CertificateParams::new(["127.0.0.1".to_owned(), "files.corp.test".to_owned()]).unwrap();
        let chain = vec![names.signed_by(&key, &authority).unwrap().into()];
        #[allow(deprecated, reason = "the alternative to ring compiles AWS-LC")]
        let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(builder.with_single_cert(chain, key.into()).unwrap());
        Self::start(move |stream, log| {
            let connection = ServerConnection::new(Arc::clone(&config)).unwrap();
            answer(StreamOwned::new(connection, stream), log, "200 OK", KITE)
        })
    }

    /// An HTTP proxy that leads to `self`, whatever is asked for.
    fn behind_proxy(&self) -> Self {
        let target = self.address.clone();
        Self::start(move |mut stream, log| {
            log(read_head(&mut stream)?);
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            relay(stream, &target)
        })
    }

    /// The same in SOCKS 5, for a client that sends a name and no password.
    fn behind_socks(&self) -> Self {
        let target = self.address.clone();
        Self::start(move |mut stream, log| {
            let methods = read_bytes(&mut stream, 2)?[1];
            read_bytes(&mut stream, methods)?;
            stream.write_all(&[5, 0])?;
            let length = read_bytes(&mut stream, 5)?[4];
            log(String::from_utf8_lossy(&read_bytes(&mut stream, length + 2)?).into());
            stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
            relay(stream, &target)
        })
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_bytes(stream: &mut impl Read, count: u8) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

pub fn read_head(stream: &mut impl Read) -> io::Result<String> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.extend(read_bytes(stream, 1)?);
    }
    Ok(String::from_utf8_lossy(&head).into())
}

fn answer(mut stream: impl Read + Write, log: Log, status_and_headers: &str, body: &str) -> io::Result<()> {
    log(read_head(&mut stream)?);
    write!(
        stream,
        "HTTP/1.1 {status_and_headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )?;
    stream.flush()
}

fn relay(mut client: TcpStream, target: &str) -> io::Result<()> {
    let mut server = TcpStream::connect(target)?;
    let (mut from_client, mut to_server) = (client.try_clone()?, server.try_clone()?);
    thread::spawn(move || io::copy(&mut from_client, &mut to_server));
    io::copy(&mut server, &mut client).map(drop)
}

/// Runs with no other variables than these, and gives standard error.
#[track_caller]
fn exits(status: i32, sandbox: &Sandbox, words: &str, variables: &[(&str, &str)]) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubeschema"));
    command.current_dir(sandbox.path("")).args(words.split(' ')).env_clear();
    command.env("KUBESCHEMA_HTTP_RETRIES", "0").env("KUBESCHEMA_CACHE", "cache").envs(variables.iter().copied());
    String::from_utf8_lossy(&command.assert().code(status).get_output().stderr).into()
}

const TRUST: (&str, &str) = ("SSL_CERT_FILE", "authorities/ca.pem");
const BUILD: &str = "build https://files.corp.test/kite.yaml";

#[test]
fn an_unknown_issuer_comes_with_advice_that_works() {
    let sandbox = Sandbox::with(&[("empty.pem", "")]);
    let build = format!("build https://{}/kite.yaml?private_token=secret", Server::https(&sandbox).address);
    let error = exits(1, &sandbox, &build, &[]);
    assert!(
        error.contains("unknown issuer") && error.contains("SSL_CERT_FILE") && !error.contains("secret"),
        "{error}"
    );
    exits(0, &sandbox, &build, &[TRUST]);
    exits(0, &sandbox, &build, &[("SSL_CERT_DIR", "authorities")]);
    assert!(exits(1, &sandbox, &build, &[("SSL_CERT_FILE", "empty.pem")]).contains("holds no PEM certificate"));
}

#[test]
fn a_schemes_own_proxy_wins_and_passwords_are_decoded() {
    let sandbox = Sandbox::with(&[]);
    let server = Server::https(&sandbox);
    let (proxy, socks) = (server.behind_proxy(), server.behind_socks());
    let (own, all) = (format!("http://me:p%40ss@{}", proxy.address), format!("socks5h://{}", socks.address));
    let variables = [TRUST, ("HTTPS_PROXY", &own), ("ALL_PROXY", &all), ("HTTP_PROXY", &socks.address)];
    exits(0, &sandbox, "build https://me:p%40ss@files.corp.test/kite.yaml", &variables);
    let basic = "Basic bWU6cEBzcw==";
    assert!(proxy.requests()[0].starts_with("CONNECT files.corp.test:443") && proxy.requests()[0].contains(basic));
    assert!(server.requests()[0].contains(basic) && socks.requests().is_empty());

    exits(0, &sandbox, BUILD, &[TRUST, ("ALL_PROXY", &all), ("HTTPS_PROXY", "")]);
    assert!(socks.requests()[0].starts_with("files.corp.test"));
}

#[test]
fn plain_http_is_forwarded_by_the_proxy_and_not_tunnelled() {
    let (sandbox, proxy) = (Sandbox::with(&[]), Server::http("200 OK", KITE));
    let address = format!("me:p%40ss@{}", proxy.address);
    exits(0, &sandbox, "build http://files.corp.test:81/kite.yaml?a=b", &[("http_proxy", &address)]);
    let request = &proxy.requests()[0];
    assert!(request.starts_with("GET http://files.corp.test:81/kite.yaml?a=b HTTP/1.1\r\n"), "{request}");
    assert!(request.contains("host: files.corp.test:81\r\n"), "{request}");
    assert!(request.contains("proxy-authorization: Basic bWU6cEBzcw==\r\n"), "{request}");
}

#[test]
fn a_proxy_that_cannot_be_used_is_an_error_without_its_password() {
    let (sandbox, refusing) = (Sandbox::with(&[]), Server::http("407 Proxy Authentication Required", ""));
    for (proxy, cause) in [
        (format!("gopher://me:secret@{}", refusing.address), "ALL_PROXY names no usable proxy"),
        ("http://me:secret@[".to_owned(), "ALL_PROXY names no usable proxy"),
        (format!("me:secret@{}", refusing.address), "proxy auth"),
    ] {
        let error = exits(1, &sandbox, &format!("{BUILD}?token=secret"), &[("ALL_PROXY", &proxy)]);
        assert!(error.contains(cause) && !error.contains("secret"), "{error}");
    }
}

#[test]
fn no_proxy_covers_subdomains_and_loopback_is_always_direct() {
    let (sandbox, proxy) = (Sandbox::with(&[]), Server::http("200 OK", KITE));
    // No resolver can be asked for a label this long, so a direct attempt fails without leaving the machine.
    let build = format!("build http://{}.corp.test/kite.yaml", "a".repeat(64));
    for (list, status) in [("a.test , corp.test", 1), (".corp.test", 1), ("*.corp.test", 1), ("*", 1), ("orp.test", 0)]
    {
        exits(status, &sandbox, &build, &[("http_proxy", &proxy.address), ("NO_PROXY", list)]);
    }
    let local = Server::http("200 OK", KITE);
    exits(0, &sandbox, &format!("build http://{}/kite.yaml", local.address), &[("http_proxy", &proxy.address)]);
    assert_eq!((proxy.requests().len(), local.requests().len()), (1, 1));
}

#[test]
fn a_run_stops_asking_a_host_that_has_said_to_wait() {
    let busy = Server::http("429 Too Many Requests\r\nRetry-After: 1800", "");
    let url = format!("http://{}", busy.address);
    let config = format!("releases: [1.33.1, 1.34.1, 1.34.2]\ncrds: {{kite: ['{url}/kite.yaml']}}");
    let sandbox = Sandbox::with(&[("kubeschema.yaml", &config)]);
    let errors = exits(1, &sandbox, "publish", &[("KUBESCHEMA_UPSTREAM_FILES", &url)]);
    assert_eq!((errors.matches("try again in 30 minutes").count(), busy.requests().len()), (4, 1), "{errors}");
}

#[test]
fn a_release_in_the_query_names_a_spec_that_states_none() {
    let mut spec: serde_json::Value = serde_json::from_str(SNAPSHOT).unwrap();
    for (stated, release) in [("unversioned", "v1.33.2"), ("v1.32.1", "v1.32.1")] {
        spec["info"]["version"] = stated.into();
        let (sandbox, server) = (Sandbox::with(&[]), Server::http("200 OK", spec.to_string().leak()));
        exits(0, &sandbox, &format!("build http://{}/raw?ref=v1.33.2&token=a --only ConfigMap", server.address), &[]);
        assert!(sandbox.path(&format!("out/{release}-standalone")).exists(), "{stated}");
    }
}
