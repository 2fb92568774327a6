//! Gives a task a real API server, by starting one or by using one that already runs.

mod cluster;
pub(crate) mod crd;
pub(crate) mod install;
mod programs;
mod release;

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use kubeschema::internals::is_builtin_type;
use serde_json::Value;

use crate::oracle::Oracle;
use cluster::Cluster;
pub(crate) use cluster::Switches;
pub(crate) use programs::{install_package, programs_folder};
pub(crate) use release::{NEWEST, PROVEN, Release};

/// Where a task gets its servers.
#[derive(clap::Args)]
pub(crate) struct Lab {
    /// Use the server on this loopback port (bearer token `lab`) for its release, instead of starting one
    #[arg(long = "server", value_name = "PORT", env = "KUBESCHEMA_SERVERS", value_delimiter = ',')]
    ports: Vec<u16>,
    /// For the server and for kubeschema alike: A=true,B=false. With --server, those that it was started with
    #[arg(long, value_name = "GATES")]
    feature_gates: Option<String>,
}

impl Lab {
    /// The releases to work on, oldest first: those asked for, else those of the running servers, else all.
    pub(crate) fn releases(&self, asked: &[Release]) -> Result<Vec<Release>> {
        let mut releases = match (asked, &self.ports[..]) {
            ([], []) => PROVEN.to_vec(),
            ([], ports) => ports.iter().map(|&port| release_on(port)).collect::<Result<_>>()?,
            _ => asked.to_vec(),
        };
        releases.sort();
        releases.dedup();
        Ok(releases)
    }

    /// A server with the chosen feature gates and every API version on.
    pub(crate) fn server(&self, release: Release) -> Result<Server> {
        for &port in &self.ports {
            if release_on(port)? == release {
                return Ok(Server {
                    release,
                    feature_gates: self.feature_gates.clone(),
                    oracle: Oracle::new(port),
                    cluster: None,
                });
            }
        }
        Server::start(release, &Switches { feature_gates: self.feature_gates.as_deref(), has_all_apis: true })
    }
}

fn release_on(port: u16) -> Result<Release> {
    let answer = Oracle::new(port).get("/version")?;
    answer["gitVersion"].as_str().with_context(|| format!("the server on port {port} has no version"))?.parse()
}

/// Dropping it stops the processes that were started for it, and no others.
pub(crate) struct Server {
    pub release: Release,
    pub feature_gates: Option<String>,
    pub oracle: Oracle,
    cluster: Option<Cluster>,
}

impl Server {
    pub(crate) fn start(release: Release, switches: &Switches) -> Result<Self> {
        eprintln!("starting kube-apiserver {}", release.version());
        let cluster = Cluster::start(release, switches)?;
        let feature_gates = switches.feature_gates.map(str::to_owned);
        Ok(Self { release, feature_gates, oracle: Oracle::new(cluster.port), cluster: Some(cluster) })
    }

    /// Whether it was started here, and so is known to call no webhook.
    pub(crate) fn is_ours(&self) -> bool {
        self.cluster.is_some()
    }

    /// The server's Swagger 2 document, without the types of any CRD that it holds.
    pub(crate) fn swagger(&self) -> Result<Value> {
        let mut swagger = self.oracle.get("/openapi/v2")?;
        let definitions = swagger["definitions"].as_object_mut().context("the server's spec has no definitions")?;
        definitions.retain(|name, _| is_builtin_type(name));
        Ok(swagger)
    }
}

pub(crate) fn wait_until(what: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    for _ in 0..600 {
        if is_done()? {
            return Ok(());
        }
        sleep(Duration::from_millis(100));
    }
    bail!("the server took too long to {what}")
}
