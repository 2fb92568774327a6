//! Starts one kube-apiserver and its etcd on loopback, and stops them when the value is dropped.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::{Release, programs};
use crate::oracle::{Oracle, TOKEN};

const START_LIMIT: Duration = Duration::from_secs(240);

/// These plugins admit or refuse an object by what else the cluster holds. The last two would also call the addresses
/// in a webhook configuration that a test has stored.
const STATEFUL_ADMISSION: &str = "ServiceAccount,NamespaceLifecycle,Priority,RuntimeClass,ResourceQuota,LimitRanger,\
    DefaultStorageClass,PersistentVolumeClaimResize,MutatingAdmissionWebhook,ValidatingAdmissionWebhook";

/// What a server has on, besides its defaults.
pub(crate) struct Switches<'s> {
    pub feature_gates: Option<&'s str>,
    pub has_all_apis: bool,
}

impl Switches<'_> {
    /// Some kinds are only served with their gate on.
    pub(crate) const ALL: Self = Self { feature_gates: Some("AllAlpha=true,AllBeta=true"), has_all_apis: true };
}

pub(super) struct Cluster {
    pub port: u16,
    /// Each with its log.
    children: Vec<(Child, PathBuf)>,
    folder: TempDir,
}

impl Cluster {
    pub(super) fn start(release: Release, switches: &Switches) -> Result<Self> {
        let (etcd, api_server) = (programs::etcd()?, programs::api_server(release)?);
        let [port, client, peer] = free_ports()?;
        let [client, peer] = [client, peer].map(|port| format!("http://127.0.0.1:{port}"));
        let mut cluster = Self { port, children: Vec::new(), folder: TempDir::with_prefix("kubeschema-lab-")? };
        fs::write(cluster.folder.path().join("tokens.csv"), format!("{TOKEN},admin,1,system:masters\n"))?;

        let mut command = Command::new(etcd);
        command
            .args(["--data-dir", "etcd", "--initial-cluster", &format!("default={peer}")])
            .args(["--listen-client-urls", &client, "--advertise-client-urls", &client])
            .args(["--listen-peer-urls", &peer, "--initial-advertise-peer-urls", &peer]);
        cluster.spawn("etcd", command)?;

        let mut command = Command::new(api_server);
        command
            .args(["--etcd-servers", &client, "--secure-port", &port.to_string()])
            .args(["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"])
            .args(["--token-auth-file=tokens.csv", "--authorization-mode=AlwaysAllow", "--allow-privileged"])
            .arg("--service-cluster-ip-range=10.96.0.0/12")
            .args(["--disable-admission-plugins", STATEFUL_ADMISSION])
            // The server makes its serving key before it reads these, so that one key does for both.
            .args(["--cert-dir=certs", "--service-account-issuer=https://lab.invalid"])
            .arg("--service-account-key-file=certs/apiserver.key")
            .arg("--service-account-signing-key-file=certs/apiserver.key");
        command.args(switches.has_all_apis.then_some("--runtime-config=api/all=true"));
        command.args(switches.feature_gates.map(|gates| format!("--feature-gates={gates}")));
        cluster.spawn("kube-apiserver", command)?;
        cluster.wait_until_ready().with_context(|| format!("the server for {release} did not start"))?;
        Ok(cluster)
    }

    fn spawn(&mut self, name: &str, mut command: Command) -> Result<()> {
        let path = self.folder.path().join(format!("{name}.log"));
        let log = File::create(&path)?;
        command.current_dir(self.folder.path()).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        self.children.push((command.spawn().with_context(|| format!("cannot run {name}"))?, path));
        Ok(())
    }

    fn wait_until_ready(&mut self) -> Result<()> {
        let (oracle, started) = (Oracle::new(self.port), Instant::now());
        while !oracle.request("GET", "/readyz", None).is_ok_and(|(status, _)| status == 200) {
            // The API server's log comes first: it is the one to read after a timeout.
            for (child, log) in self.children.iter_mut().rev() {
                if child.try_wait()?.is_some() || started.elapsed() > START_LIMIT {
                    let log = fs::read_to_string(log)?;
                    let lines: Vec<&str> = log.lines().collect();
                    bail!("the log ends:\n{}", lines[lines.len().saturating_sub(5)..].join("\n"));
                }
            }
            sleep(Duration::from_millis(250));
        }
        Ok(())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for (child, _) in self.children.iter_mut().rev() {
            // A failure here means that the child has already gone.
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

fn free_ports() -> Result<[u16; 3]> {
    // All are held until the last is chosen, so that they differ.
    let listen = || TcpListener::bind("127.0.0.1:0");
    let (first, second, third) = (listen()?, listen()?, listen()?);
    Ok([first.local_addr()?.port(), second.local_addr()?.port(), third.local_addr()?.port()])
}
