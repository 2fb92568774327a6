//! Asks the real programs about a file, and stops each before it does anything else.
//!
//! Each runs in a network namespace of its own, in which no interface is up. So it can reach no address, whatever a file says.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::lab::{Release, programs_folder};
use crate::tool::output_of;

const FILE: &str = "config.json";
/// Nothing listens here, and nothing could.
const NOWHERE: &str = "https://127.0.0.1:1";
/// With these, the programs take as much as they ever do.
const ALL_GATES: &str = "--feature-gates=AllAlpha=true,AllBeta=true";
/// No version of TLS. The kubelet looks at it after it has validated its file, and before it looks at the machine.
const KUBELET_STOP: &str = "StopHere";
/// No file can be here. `kubeadm upgrade plan` opens it as soon as it has validated its own.
const NO_KUBECONFIG: &str = "/dev/null/no-kubeconfig";
/// The API server logs this once it has read all its files, and before it needs etcd.
const SERVER_HAS_READ: &str = "validating admission controller(s) successfully";

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Program {
    Kubelet,
    KubeProxy,
    KubeScheduler,
    Kubeadm,
    /// `kubeadm config validate` passes over an UpgradeConfiguration in the proven releases.
    KubeadmUpgrade,
    /// With the flag that names the file.
    KubeApiserver(String),
    /// The API server, with an admission plugin of this name whose configuration the file is.
    AdmissionPlugin(String),
}

pub(super) enum Outcome {
    Takes,
    /// It reports an unknown field, and goes on.
    Complains(String),
    Refuses(String),
}

pub(super) struct Programs {
    pub release: Release,
    binaries: PathBuf,
    /// Has the keys that the API server makes on its first run.
    folder: TempDir,
}

impl Programs {
    pub(super) fn of(release: Release) -> Result<Self> {
        output_of(&mut isolated(Path::new("true"))).context("the programs need a network namespace of their own")?;
        let folder = TempDir::with_prefix("kubeschema-configs-")?;
        let programs = Self { release, binaries: programs_folder(release)?, folder };
        // Later runs are in parallel, and must find the keys.
        programs.ask(&Program::KubeApiserver("--audit-policy-file".into()), &json!({}))?;
        Ok(programs)
    }

    pub(super) fn ask(&self, program: &Program, file: &Value) -> Result<Outcome> {
        let folder = TempDir::new_in(self.folder.path())?;
        fs::write(folder.path().join(FILE), file.to_string())?;
        // A file must give this one's absolute path, which is /proc/self/cwd/kubeconfig.
        let kubeconfig = json!({"current-context": "a", "contexts": [{"name": "a", "context": {"cluster": "a"}}],
            "clusters": [{"name": "a", "cluster": {"server": NOWHERE}}]});
        fs::write(folder.path().join("kubeconfig"), kubeconfig.to_string())?;
        let (mut command, sign_of_success) = match program {
            Program::Kubelet => (self.kubelet(), Some(KUBELET_STOP)),
            Program::KubeProxy => (self.config_writer("kube-proxy", &[]), None),
            Program::KubeScheduler => {
                (self.config_writer("kube-scheduler", &["--secure-port=0", "--master", NOWHERE, ALL_GATES]), None)
            }
            Program::KubeadmUpgrade => {
                let mut command = self.command("kubeadm");
                command.args(["upgrade", "plan", "--config", FILE, "--kubeconfig", NO_KUBECONFIG]);
                (command, Some(NO_KUBECONFIG))
            }
            Program::Kubeadm => (self.kubeadm(file, folder.path())?, None),
            Program::KubeApiserver(flag) => (self.api_server(flag, FILE, file), Some(SERVER_HAS_READ)),
            Program::AdmissionPlugin(name) => {
                let outer = json!({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AdmissionConfiguration",
                    "plugins": [{"name": name, "path": FILE}]});
                fs::write(folder.path().join("outer.json"), outer.to_string())?;
                (self.api_server("--admission-control-config-file", "outer.json", &outer), Some(SERVER_HAS_READ))
            }
        };
        let (succeeded, log) = run(command.current_dir(folder.path()), sign_of_success)?;
        let complaint = log.iter().find(|line| line.contains("unknown field")).cloned();
        Ok(match complaint {
            // `kubeadm config validate` stops at what `init` and `join` only warn of.
            Some(complaint) if succeeded || matches!(program, Program::Kubeadm) => Outcome::Complains(complaint),
            _ if succeeded => Outcome::Takes,
            _ => Outcome::Refuses(error_in(&log)),
        })
    }

    fn command(&self, name: &str) -> Command {
        isolated(&self.binaries.join(name))
    }

    fn kubelet(&self) -> Command {
        let mut command = self.command("kubelet");
        command.args(["--config", FILE, "--tls-cert-file=none", "--tls-private-key-file=none"]);
        // Without a lock file, the second flag would stop it next.
        command.args(["--tls-min-version", KUBELET_STOP, "--exit-on-lock-contention"]);
        command
    }

    /// These two validate their file, write it out again and exit.
    fn config_writer(&self, name: &str, more: &[&str]) -> Command {
        let mut command = self.command(name);
        command.args(["--config", FILE, "--write-config-to=written.yaml"]).args(more);
        command
    }

    /// Without the other of these two kinds, kubeadm would look up the newest release or the machine's address.
    fn kubeadm(&self, file: &Value, folder: &Path) -> Result<Command> {
        let version = format!("v{}", self.release.version());
        let mut file = file.clone();
        let companion = match file["kind"].as_str() {
            Some("InitConfiguration") => Some(json!({"kind": "ClusterConfiguration", "kubernetesVersion": version})),
            Some("ClusterConfiguration") => {
                if file["kubernetesVersion"].is_null() || file["kubernetesVersion"].is_string() {
                    file["kubernetesVersion"] = version.into();
                }
                Some(json!({"kind": "InitConfiguration", "localAPIEndpoint": {"advertiseAddress": "192.0.2.1"},
                    "nodeRegistration": {"name": "a", "criSocket": "unix:///dev/null/cri"}}))
            }
            _ => None,
        };
        let mut text = file.to_string();
        if let Some(mut companion) = companion {
            companion["apiVersion"] = file["apiVersion"].clone();
            text = format!("---\n{text}\n---\n{companion}\n");
        }
        fs::write(folder.join(FILE), text)?;
        let mut command = self.command("kubeadm");
        match self.release.minor() {
            ..28 => command.args(["config", "migrate", "--old-config", FILE]),
            // The later of these had v1beta4 as an experiment.
            _ => command.args(["config", "validate", "--allow-experimental-api", "--config", FILE]),
        };
        Ok(command)
    }

    fn api_server(&self, flag: &str, name: &str, file: &Value) -> Command {
        let certificates = self.folder.path().join("certs");
        let mut command = self.command("kube-apiserver");
        command.args([flag, name, "--audit-log-path=-", "--etcd-servers=http://127.0.0.1:1"]);
        command.args(["--advertise-address=192.0.2.1", "--service-cluster-ip-range=10.96.0.0/12"]);
        command.arg("--service-account-issuer=https://lab.invalid").arg("--cert-dir").arg(&certificates);
        for key_flag in ["--service-account-key-file", "--service-account-signing-key-file"] {
            command.arg(key_flag).arg(certificates.join("apiserver.key"));
        }
        // The first is deprecated, and with the second the server needs etcd before it has read its files.
        let since_1_28 = ",KMSv1=true,UnknownVersionInteroperabilityProxy=false";
        command.arg(format!("{ALL_GATES}{}", if self.release.minor() < 28 { "" } else { since_1_28 }));
        // A plugin that is off does not read its configuration, and one of these two does not start without any.
        let names = crate::json::items(&file["plugins"]).filter_map(|plugin| plugin["name"].as_str());
        let off_by_default = names.filter(|name| ["EventRateLimit", "PodTolerationRestriction"].contains(name));
        command.args(off_by_default.map(|name| format!("--enable-admission-plugins={name}")));
        command
    }
}

/// `unshare` becomes the program, so ending the child ends that.
fn isolated(program: &Path) -> Command {
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-root-user", "--net", "--"]).arg(program).env_clear();
    // Such a short run is quickest on one thread and without garbage collection.
    command.env("GOMAXPROCS", "1").env("GOGC", "off");
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

/// Runs the command until it logs the sign of success, or else to its end. Returns whether it succeeded, and its log.
fn run(command: &mut Command, sign_of_success: Option<&str>) -> Result<(bool, Vec<String>)> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let (stderr, mut log) = (child.stderr.take().context("the program has no log")?, Vec::new());
    for line in BufReader::new(stderr).lines().map_while(Result::ok) {
        // The kubelet prints all its settings with an error, and its flags if it is verbose.
        let is_echo = line.contains("failed to validate") || line.contains("FLAG: ");
        if !is_echo && sign_of_success.is_some_and(|sign| line.contains(sign)) {
            // A failure here means that it has already gone.
            let _ = child.kill();
            child.wait()?;
            return Ok((true, log));
        }
        log.push(line);
    }
    Ok((child.wait()?.success() && sign_of_success.is_none(), log))
}

/// A log without its notes and warnings, and without the time in front of an error.
fn error_in(log: &[String]) -> String {
    let level =
        |line: &str| line.chars().next().filter(|_| line.get(1..5).is_some_and(|date| date.parse::<u32>().is_ok()));
    let errors = log.iter().filter_map(|line| match level(line) {
        Some('I' | 'W') => None,
        _ if line.contains("/dev/null/kms: connect") || line.starts_with("Flag --") => None,
        Some(_) => line.split_once("] ").map(|(_, message)| message),
        None => Some(line.as_str()),
    });
    errors.take(6).collect::<Vec<_>>().join(" ")
}
