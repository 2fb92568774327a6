//! `cargo xtask changes`: real servers give each example of `kubeschema diff` the two verdicts that it claims.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use kubeschema::internals::{bundled_spec, default_gates, kubectl_documents};
use serde_json::Value;
use tempfile::TempDir;

use crate::json::items;
use crate::lab::crd::Installed;
use crate::lab::{NEWEST, PROVEN, Release, Server, Switches};
use crate::oracle::{Oracle, Verdict};
use crate::tool::{Tool, output_of};
use crate::workspace;

/// A server has some kinds only with one of these on, whatever API versions it is told to serve.
const GATES_OF_KINDS: [&str; 12] = [
    "APISelfSubjectReview",
    "APIServerIdentity",
    "ClusterTrustBundle",
    "CoordinatedLeaderElection",
    "DynamicResourceAllocation",
    "MultiCIDRRangeAllocator",
    "MultiCIDRServiceAllocator",
    "MutatingAdmissionPolicy",
    "StorageVersionAPI",
    "StorageVersionMigrator",
    "ValidatingAdmissionPolicy",
    "VolumeAttributesClass",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Each of these minors is compared with the next; the default is every proven one
    #[arg(long = "release", value_name = "MINOR", value_delimiter = ',')]
    releases: Vec<Release>,
    /// Compare two files of CRDs instead, each on a server of the newest proven release
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], conflicts_with = "releases")]
    crds: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let tool = Tool::find()?;
    if let [old, new] = &args.crds[..] {
        return compare_crds(&tool, [old, new]);
    }
    let releases = if args.releases.is_empty() { &PROVEN[..] } else { &args.releases };
    ensure!(releases.len() > 1, "--release needs at least two minors");
    let (folder, mut passed) = (TempDir::with_prefix("kubeschema-changes-")?, true);
    let mut old = Servers::start(releases[0])?;
    for &release in &releases[1..] {
        let new = Servers::start(release)?;
        let operands = [old.operand(folder.path())?, new.operand(folder.path())?];
        passed &= compare(&tool, &format!("{} to {release}", old.usual.release), &operands, [&old, &new])?;
        old = new;
    }
    Ok(passed)
}

fn compare_crds(tool: &Tool, files: [&PathBuf; 2]) -> Result<bool> {
    let read = |file: &Path| -> Result<Vec<Value>> { Ok(kubectl_documents(&workspace::read(file)?)?) };
    let definitions = [read(files[0])?, read(files[1])?];
    let servers = [Servers::start(NEWEST)?, Servers::start(NEWEST)?];
    let mut installed = Vec::new();
    for (servers, definitions) in servers.iter().zip(&definitions) {
        for definition in definitions.iter().filter(|object| object["kind"] == "CustomResourceDefinition") {
            let refused = |cause| anyhow!("the server refuses {}: {cause}", definition["metadata"]["name"]);
            installed.push(Installed::new(&servers.usual.oracle, definition)?.map_err(refused)?);
        }
    }
    let title = format!("{} to {}", files[0].display(), files[1].display());
    compare(tool, &title, &files.map(PathBuf::clone), servers.each_ref())
}

fn compare(tool: &Tool, title: &str, operands: &[PathBuf; 2], servers: [&Servers; 2]) -> Result<bool> {
    let printed: Value = serde_json::from_slice(&output_of(tool.command().args(["diff", "--json"]).args(operands))?)?;
    let (mut examples, mut disagreements, mut undecided, mut lines) = (0, 0, 0, Vec::new());
    for change in items(&printed["changes"]) {
        let sentence = format!("{} {}", text(&change["subject"]), text(&change["message"]));
        if matches!(text(&change["section"]), "mayBreak" | "mayLoosen") {
            lines.push(format!("no example: {sentence}"));
        }
        if change["example"].is_null() {
            continue;
        }
        examples += 1;
        let (mut agrees, mut is_decided) = (true, true);
        for (side, servers) in ["old", "new"].into_iter().zip(servers) {
            let claim = &change["verdicts"][side];
            match servers.objection(change, claim)? {
                None => {}
                Some(Objection::AboutTheCluster(reason)) => {
                    lines.push(format!("no verdict: {sentence}\n    {side}: {reason}"));
                    is_decided = false;
                }
                Some(Objection::Other(answer)) => {
                    lines.push(format!(
                        "WRONG: {sentence}\n    {}\n    {side}: we say {claim}, and the server {answer}",
                        change["example"]
                    ));
                    agrees = false;
                }
            }
        }
        disagreements += usize::from(!agrees);
        undecided += usize::from(agrees && !is_decided);
    }
    let [may_break, may_loosen] = ["mayBreak", "mayLoosen"].map(|section| &printed["counts"][section]);
    say!(
        "{title}: {} of {examples} examples have both verdicts; without an example, {may_break} may break and {may_loosen} may be looser",
        examples - disagreements - undecided
    );
    lines.iter().for_each(|line| say!("  {line}"));
    ensure!(examples > undecided, "{title} has no example to check");
    Ok(disagreements == 0)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

enum Objection {
    /// Such as a name that is taken, or an address outside this server's range.
    AboutTheCluster(String),
    Other(String),
}

/// Those of one release. All but the first are started only if an example needs them.
struct Servers {
    /// With the default feature gates, and every API version.
    usual: Server,
    with_gated_kinds: OnceCell<Server>,
    with_default_apis: OnceCell<Server>,
}

impl Servers {
    fn start(release: Release) -> Result<Self> {
        let usual = Server::start(release, &Switches { feature_gates: None, has_all_apis: true })?;
        Ok(Self { usual, with_gated_kinds: OnceCell::new(), with_default_apis: OnceCell::new() })
    }

    /// The release as users name it if it is bundled, and else its server's spec.
    fn operand(&self, folder: &Path) -> Result<PathBuf> {
        let release = self.usual.release;
        if bundled_spec(&release.version()).is_ok() {
            return Ok(release.to_string().into());
        }
        let (mut swagger, path) = (self.usual.swagger()?, folder.join(format!("{release}.json")));
        swagger["info"]["version"] = format!("v{}", release.version()).into();
        fs::write(&path, swagger.to_string())?;
        Ok(path)
    }

    fn started<'s>(&self, cell: &'s OnceCell<Server>, switches: &Switches) -> Result<&'s Oracle> {
        if cell.get().is_none() {
            _ = cell.set(Server::start(self.usual.release, switches)?);
        }
        Ok(&cell.get().context("the server is not there")?.oracle)
    }

    fn oracle_for(&self, change: &Value, claim: &Value) -> Result<&Oracle> {
        if change["aspect"] == "serving" {
            return self.started(&self.with_default_apis, &Switches { feature_gates: None, has_all_apis: false });
        }
        if claim["outcome"] == "unserved" || self.usual.oracle.collection(&change["example"])?.is_some() {
            return Ok(&self.usual.oracle);
        }
        let gates = default_gates(&self.usual.release.to_string()).into_iter();
        let needed = gates.filter(|(name, _, is_on)| !is_on && GATES_OF_KINDS.contains(name));
        let gates = needed.map(|(name, ..)| format!("{name}=true")).collect::<Vec<_>>().join(",");
        self.started(&self.with_gated_kinds, &Switches { feature_gates: Some(&gates), has_all_apis: true })
    }

    /// What the server does with a change's example, if that is not what we claim.
    fn objection(&self, change: &Value, claim: &Value) -> Result<Option<Objection>> {
        let (oracle, outcome) = (self.oracle_for(change, claim)?, text(&claim["outcome"]));
        let manifest = &as_admitted(change["example"].clone());
        let (verdict, stored) = match &change["exampleUpdates"] {
            Value::Null => oracle.echo(manifest)?,
            earlier => (oracle.ask_to_update(earlier, manifest)?, Value::Null),
        };
        let at_pointer = stored.pointer(text(&claim["pointer"]));
        let (is_so, answer) = match (outcome, &verdict) {
            ("unserved", _) => (oracle.collection(manifest)?.is_none(), "serves it".to_owned()),
            ("refused", Verdict::Reject(_)) => return Ok(None),
            (_, Verdict::Unknown(reason)) if !reason.starts_with("status 404") => {
                return Ok(Some(Objection::AboutTheCluster(reason.clone())));
            }
            ("refused", _) | (_, Verdict::Reject(_) | Verdict::Unknown(_)) => (false, format!("says {verdict:?}")),
            ("warned", _) => (oracle.warns(manifest)? != Verdict::Accept, "does not warn".to_owned()),
            ("accepted", _) if change["aspect"] == "warning" => {
                let warnings = oracle.warns(manifest)?;
                (warnings == Verdict::Accept, format!("warns: {warnings:?}"))
            }
            ("accepted" | "deprecated", _) => return Ok(None),
            ("stored", _) => {
                (at_pointer.is_some_and(|found| includes(found, &claim["value"])), format!("stores {at_pointer:?}"))
            }
            ("notStored", _) => (at_pointer.is_none(), format!("stores {at_pointer:?}")),
            ("namespaced" | "clusterWide", _) => {
                let namespace = &stored["metadata"]["namespace"];
                (namespace.is_string() == (outcome == "namespaced"), format!("stores the namespace {namespace}"))
            }
            _ => bail!("`diff` has an outcome that this task does not know: {claim}"),
        };
        Ok((!is_so).then_some(Objection::Other(answer)))
    }
}

/// A projected token needs the service account that a cluster's admission fills in, which is off on these servers.
fn as_admitted(mut manifest: Value) -> Value {
    let has_token = manifest["kind"] == "Pod" && manifest.to_string().contains("serviceAccountToken");
    if has_token && manifest["spec"]["serviceAccountName"].is_null() {
        manifest["spec"]["serviceAccountName"] = "default".into();
    }
    manifest
}

/// The server adds the defaults inside a value.
fn includes(stored: &Value, written: &Value) -> bool {
    match (stored, written) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, inner)| includes(&stored[name], inner)),
        (Value::Array(stored), Value::Array(written)) => {
            stored.len() == written.len()
                && stored.iter().zip(written).all(|(stored, written)| includes(stored, written))
        }
        _ => stored == written,
    }
}
