//! git and helm as sources: old servers, stalled ones, and credentials in their addresses.

use std::fs;
use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::file_server::Server;
use crate::operator::crd;
use crate::sandbox::{KITE, Sandbox};

const SECRET: &str = "HUNTER2";
const NEWEST: &str = "out/crds/toys.example/kite_v1.json";

fn with_kites() -> Option<Sandbox> {
    let sandbox = Sandbox::with_git(&[])?;
    sandbox.release("a/kites", "v1.0.0", &[("kite.yaml", &crd("toys.example", "Kite", "a"))]);
    Some(sandbox)
}

fn take_from(sandbox: &Sandbox, repository: &str) {
    sandbox.write("kubeschema.yaml", format!("crds: {{kites: {{git: '{repository}', paths: [kite.yaml]}}}}"));
}

#[track_caller]
fn assert_no_file_holds_the_secret(sandbox: &Sandbox) {
    for (path, bytes) in sandbox.tree("") {
        assert!(path == "kubeschema.yaml" || !String::from_utf8_lossy(&bytes).contains(SECRET), "{path}");
    }
}

/// Returns once every process at the other end has closed the connection, and fails if one holds on to it.
#[track_caller]
fn assert_is_hung_up(mut connection: TcpStream) {
    connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let outcome = connection.read_to_end(&mut Vec::new()).map_err(|error| error.kind());
    assert!(matches!(outcome, Ok(_) | Err(std::io::ErrorKind::ConnectionReset)), "{outcome:?}");
}

#[test]
fn an_annotated_tag_is_read_over_protocol_0_and_from_a_bundle() {
    let Some(mut sandbox) = with_kites() else { return };
    sandbox.release("a/kites", "next", &[]);
    sandbox.git("a/kites", &["bundle", "create", "../kites.bundle", "--all"]);
    // `ext::` reaches a server with git's default settings, as a host on the network would be.
    let server = format!("ext::git %s {}", sandbox.path("hub/a/kites").display());
    sandbox.set("GIT_ALLOW_PROTOCOL", "file:ext");
    sandbox.write("gitconfig", "[protocol]\nversion = 0");
    for repository in [&*server, "hub/a/kites.bundle"] {
        take_from(&sandbox, repository);
        sandbox.run("publish");
        assert_eq!(sandbox.field_of(NEWEST), "a");
        fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn a_dumb_http_server_is_read_and_its_password_reaches_no_file() {
    let Some(mut sandbox) = with_kites() else { return };
    sandbox.git("a/kites", &["update-server-info"]);
    let host = Server::start(sandbox.path("hub/a/kites/.git"));
    sandbox.set("GIT_ALLOW_PROTOCOL", "http");
    sandbox.set("no_proxy", "127.0.0.1");
    sandbox.write("gitconfig", format!("[credential]\nhelper = store --file {}", sandbox.path("stored").display()));
    take_from(&sandbox, &host.url.replace("://", &format!("://me:{SECRET}@")));
    sandbox.run("publish");
    assert_eq!(sandbox.field_of(NEWEST), "a");
    assert_no_file_holds_the_secret(&sandbox);
}

#[cfg(unix)]
#[test]
fn a_stalled_git_host_fails_in_time_and_holds_back_no_other_source() {
    let Some(mut sandbox) = Sandbox::with_git(&[("kite.yaml", KITE)]) else { return };
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let repository = format!("http://{}/op", silent.local_addr().unwrap());
    sandbox.write("kubeschema.yaml", format!("crds: {{a: {{git: '{repository}', paths: [crds]}}, b: [kite.yaml]}}"));
    for (name, value) in [("GIT_ALLOW_PROTOCOL", "http"), ("no_proxy", "127.0.0.1")] {
        sandbox.set(name, value);
    }
    sandbox.set("KUBESCHEMA_HTTP_TIMEOUT", "1");
    sandbox.set("KUBESCHEMA_HTTP_RETRIES", "1");
    sandbox.fails("publish", &[&repository, "git timed out after 2 s"]);
    assert!(!sandbox.tree("out/crds").is_empty());
    assert_is_hung_up(silent.accept().unwrap().0);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_in_a_fetch_leaves_no_password_and_no_process() {
    use std::io::Write;

    let Some(sandbox) = Sandbox::with_git(&[("tmp/.keep", "")]) else { return };
    let host = TcpListener::bind("127.0.0.1:0").unwrap();
    take_from(&sandbox, &format!("http://me:{SECRET}@{}/op", host.local_addr().unwrap()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubeschema"));
    command.arg("publish").current_dir(sandbox.path("")).stderr(Stdio::null());
    command.env("TMPDIR", sandbox.path("tmp")).env("KUBESCHEMA_CACHE", "cache").env("no_proxy", "127.0.0.1");
    let mut run = command.env("GIT_CONFIG_GLOBAL", sandbox.path("gitconfig")).spawn().unwrap();

    // The host lists a tag as a dumb server does, and then stalls at the first request from within the clone.
    let is_cloning = || sandbox.tree("tmp").keys().any(|path| path.ends_with("/config"));
    let stalled = loop {
        let (mut connection, _) = host.accept().unwrap();
        if is_cloning() {
            break connection;
        }
        let is_listing = crate::network::read_head(&mut connection).unwrap().contains("/info/refs");
        let body =
            if is_listing { format!("{}\trefs/tags/v1.0.0\n", "1".repeat(40)) } else { "ref: refs/heads/a\n".into() };
        write!(connection, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    };
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_is_hung_up(stalled);
    assert_no_file_holds_the_secret(&sandbox);
}

#[test]
fn no_mistake_in_a_config_shows_or_stores_a_credential() {
    let url = format!("http://me:{SECRET}@127.0.0.1:1/op?token={SECRET}");
    for config in [
        "crds: {a: 'URL'}",
        "crds: {'URL': []}",
        "crds: {a: {'URL': b}}",
        "crds: {a: {git: 'URL', paths: [b], tags: 'URL'}}",
        "crds: {a: {git: 'helper::URL', paths: [b]}}",
        "crds: {a: {chart: 'URL'}}",
        "crds: {a: {git: 'me:HUNTER2@127.0.0.1/op', paths: [b]}}",
        "crds: {a: ['me:HUNTER2@127.0.0.1/op']}",
        "specs: ['me:HUNTER2@127.0.0.1/op']",
        "catalog: ['URL']",
        "releases: ['URL']",
        "overlays: ['URL']",
        "out: 'URL'",
    ] {
        let mut sandbox = Sandbox::with(&[("kubeschema.yaml", &config.replace("URL", &url))]);
        sandbox.set("KUBESCHEMA_HTTP_RETRIES", "0");
        let printed = sandbox.exits(1, "publish", "");
        assert!(!(printed.stdout + &printed.stderr).contains(SECRET), "{config}: {}", printed.stderr);
        assert_no_file_holds_the_secret(&sandbox);
    }
}
