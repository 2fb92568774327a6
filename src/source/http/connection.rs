//! Sends one GET request with ureq, directly or through a proxy.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::header::{AUTHORIZATION, HOST, PROXY_AUTHORIZATION};
use ureq::tls::TlsConfig;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport};
use ureq::{Agent, ProxyProtocol};
use url::{Position, Url};

use super::proxy::Proxies;
use crate::source::environment::MAX_DURATION;

pub(super) type Response = ureq::http::Response<ureq::Body>;

pub(super) struct Connections {
    agent: Agent,
    /// For plain HTTP through an HTTP proxy.
    forwarding_agent: Agent,
    proxies: Proxies,
}

impl Connections {
    pub(super) fn new(timeout: Duration, proxies: Proxies, tls: TlsConfig) -> Self {
        let config = Agent::config_builder()
            .user_agent(concat!("kubeschema/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls)
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(MAX_DURATION))
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_per_read(Some(timeout))
            .build();
        let connector = DefaultConnector::new().chain(AbsoluteForm(()));
        let forwarding_agent = Agent::with_parts(config.clone(), connector, DefaultResolver::default());
        Self { agent: config.new_agent(), forwarding_agent, proxies }
    }

    /// Without a token, the URL's user and password are sent.
    pub(super) fn get(&self, url: &Url, token: Option<&str>) -> Result<Response, ureq::Error> {
        let target = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterQuery]);
        let mut request = match self.proxies.for_url(url) {
            Some(proxy)
                if url.scheme() == "http" && matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) =>
            {
                let via_proxy = format!("{}://{}:{}/{target}", proxy.protocol(), proxy.host(), proxy.port());
                let host = &url[Position::BeforeHost..Position::AfterPort];
                let request = self.forwarding_agent.get(via_proxy).header(HOST, host);
                match proxy.username() {
                    Some(user) => request
                        .header(PROXY_AUTHORIZATION, basic(format!("{user}:{}", proxy.password().unwrap_or_default()))),
                    None => request,
                }
            }
            Some(proxy) => self.agent.get(target).config().proxy(Some(proxy.clone())).build(),
            None => self.agent.get(target),
        };
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        if let Some(token) = token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        } else if login != ":" {
            request = request.header(AUTHORIZATION, basic(Vec::from_iter(percent_decode_str(&login))));
        }
        request.call()
    }
}

fn basic(login: impl AsRef<[u8]>) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(login))
}

/// Turns `GET /http://host/path` into `GET http://host/path`, which is how a proxy is asked for a plain HTTP URL.
///
/// ureq can only open a tunnel with CONNECT, and proxies commonly allow that for port 443 alone.
#[derive(Debug)]
struct AbsoluteForm<T>(T);

impl<T: Transport> Connector<T> for AbsoluteForm<()> {
    type Out = AbsoluteForm<T>;

    fn connect(&self, _: &ConnectionDetails, inner: Option<T>) -> Result<Option<Self::Out>, ureq::Error> {
        Ok(inner.map(AbsoluteForm))
    }
}

impl<T: Transport> Transport for AbsoluteForm<T> {
    fn transmit_output(&mut self, mut length: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        let output = &mut self.0.buffers().output()[..length];
        if output.starts_with(b"GET /") {
            output.copy_within("GET /".len().., "GET ".len());
            length -= 1;
        }
        self.0.transmit_output(length, timeout)
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.0.buffers()
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.0.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.0.is_open()
    }

    fn is_tls(&self) -> bool {
        self.0.is_tls()
    }
}
