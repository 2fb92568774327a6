//! `cargo xtask bench`: the speed goals, measured side by side with the peers.

mod changes;
mod check;
mod inputs;
pub(crate) mod measure;
mod render;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use self::inputs::TIMES;
use self::measure::{Cost, once, side_by_side};
use crate::tool::Tool;
use crate::{peers, workspace};

/// The name that the release is built under. It only names folders and picks the rules.
const VERSION: &str = "1.34.0";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The swagger.json of Kubernetes 1.34
    spec: PathBuf,
    /// A folder of CRDs, as YAML
    #[arg(long)]
    crds: Option<PathBuf>,
    /// JSON lines with an `object` each, for kubeconform to check
    #[arg(long)]
    manifests: Option<PathBuf>,
    /// How many times to run each quick command
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Take openapi2jsonschema's time and output from the last run on this spec, which saves minutes
    #[arg(long)]
    reuse_peer: bool,
    /// Measure only `check --base`, which needs no other tool to compare with
    #[arg(long)]
    only_changes: bool,
}

struct Bench<'a> {
    args: &'a Args,
    tool: Tool,
    scratch: TempDir,
}

fn row(what: &str, ours: String, other: String, ratio: f64, goal: &str) {
    say!("| {what} | {ours} | {other} | {ratio:.digits$} | {goal} |", digits = if ratio < 100.0 { 2 } else { 0 });
}

fn time(cost: Cost) -> String {
    if cost.seconds < 10.0 { format!("{:.0} ms", cost.seconds * 1000.0) } else { format!("{:.0} s", cost.seconds) }
}

fn memory(cost: Cost) -> String {
    format!("{:.0} MB", cost.megabytes)
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let bench = Bench { args, tool: Tool::find()?, scratch: TempDir::with_prefix("kubeschema-bench-")? };
    say!("| Measure | kubeschema | Against | Ratio | Goal |\n|---|---|---|---|---|");
    if args.only_changes {
        return bench.changes().map(|()| true);
    }
    let kubeconform = args.manifests.as_ref().map(|_| peers::kubeconform()).transpose()?;
    let (peer_tree, peer) = bench.run_peer()?;
    // First, since a child's peak memory starts at its parent's size.
    if let Some((manifests, program)) = args.manifests.as_ref().zip(kubeconform) {
        bench.checking(program, manifests, &peer_tree)?;
    }
    bench.rendering()?;
    bench.changes()?;
    bench.one_release(peer)?;
    if let Some(crds) = &args.crds {
        let large = bench.path("large-crds");
        inputs::enlarge_crds(crds, &large)?;
        let [small, large] =
            side_by_side(3, || bench.build(crds, "crds", &[]), || bench.build(&large, "more-crds", &[]))?;
        row(
            &format!("{TIMES} times the CRDs"),
            time(large),
            format!("{} for them once", time(small)),
            large.seconds / small.seconds,
            "at most 10",
        );
    }
    if let Some((manifests, program)) = args.manifests.as_ref().zip(kubeconform) {
        bench.validation(program, manifests, &peer_tree)?;
    }
    Ok(true)
}

impl Bench<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A folder that does not exist yet. Earlier writes are flushed, so that they slow no later run.
    fn fresh(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        if path.exists() {
            fs::remove_dir_all(&path)?;
        }
        Command::new("sync").status()?;
        Ok(path)
    }

    fn build(&self, source: &Path, out: &str, flags: &[&str]) -> Result<Cost> {
        // Not `Tool::command`, which reads the overlays from disk.
        let mut build = Command::new(&self.tool.binary);
        once(
            build
                .arg("build")
                .arg(source)
                .args(["--kubernetes-version", VERSION, "-o"])
                .arg(self.fresh(out)?)
                .args(flags),
            &[0],
        )
    }

    fn one_release(&self, peer: Cost) -> Result<()> {
        let flags = [
            "--flavor",
            "standalone,standalone-strict,local,remote",
            "--all-types",
            "--base-url",
            "https://schemas.example.com",
        ];
        let (spec, runs) = (&self.args.spec, usize::from(self.args.runs));
        let copy = || once(Command::new("cp").arg("-r").arg(self.path("ours")).arg(self.fresh("copy")?), &[0]);
        let [ours, copy] = side_by_side(runs, || self.build(spec, "ours", &flags), copy)?;
        row(
            "Four layouts with all types",
            time(ours),
            format!("{} for openapi2jsonschema's eight runs", time(peer)),
            peer.seconds / ours.seconds,
            "at least 600",
        );
        row(
            "The same",
            time(ours),
            format!("{} for `cp -r` of the output", time(copy)),
            ours.seconds / copy.seconds,
            "at most 2",
        );
        row("Its peak memory", memory(ours), "300 MB".into(), ours.megabytes / 300.0, "under 1");
        let large = self.path("large.json");
        inputs::enlarge_spec(spec, &large)?;
        let [small, large] =
            side_by_side(3, || self.build(spec, "ours", &flags), || self.build(&large, "large", &flags))?;
        row(
            &format!("A spec {TIMES} times the size"),
            time(large),
            format!("{} for it once", time(small)),
            large.seconds / small.seconds,
            "at most 12",
        );
        // A child's peak starts at its parent's size, which the large spec has raised, so the earlier one is used.
        row(
            "Its peak memory",
            memory(large),
            format!("{} for it once", memory(ours)),
            large.megabytes / ours.megabytes,
            "at most 12",
        );
        Ok(())
    }

    fn run_peer(&self) -> Result<(PathBuf, Cost)> {
        let digest = kubeschema::internals::digest(&fs::read(&self.args.spec)?);
        let tree = workspace::root()?.join("target/bench").join(&digest[..12]);
        let record = tree.join("cost.json");
        if self.args.reuse_peer && record.exists() {
            return Ok((tree, serde_json::from_slice(&fs::read(record)?)?));
        }
        let installs: [&[&str]; 2] =
            [&["--no-deps", "openapi2jsonschema==0.9.1"], &["pyyaml", "click", "colorama", "jsonref==0.2"]];
        let program = peers::from_pypi("openapi2jsonschema", &installs)?;
        let layouts: [(&str, &[&str]); 4] = [
            ("-standalone-strict", &["--stand-alone", "--strict"]),
            ("-standalone", &["--stand-alone"]),
            ("-local", &[]),
            ("", &["--prefix", "https://schemas.example.com/_definitions.json"]),
        ];
        fs::create_dir_all(&tree)?;
        let mut total = Cost { seconds: 0.0, processor_seconds: 0.0, megabytes: 0.0 };
        for ((suffix, flags), expanded) in
            layouts.into_iter().flat_map(|layout| [(layout, None), (layout, Some("--expanded"))])
        {
            eprintln!("running openapi2jsonschema for v{VERSION}{suffix} {}", expanded.unwrap_or_default());
            // It resolves references against a relative output folder only.
            let mut command = Command::new(&program);
            command
                .current_dir(&tree)
                .args(["--kubernetes", "-o", &format!("v{VERSION}{suffix}")])
                .args(flags)
                .args(expanded);
            let cost = once(command.arg(std::path::absolute(&self.args.spec)?), &[0])?;
            // It has one thread, so this is its time on an idle machine, however busy this one is.
            let seconds = total.seconds + cost.processor_seconds;
            total = Cost { seconds, processor_seconds: seconds, megabytes: total.megabytes.max(cost.megabytes) };
        }
        fs::write(record, serde_json::to_vec(&total)?)?;
        Ok((tree, total))
    }

    fn validation(&self, program: &str, manifests: &Path, peer_tree: &Path) -> Result<()> {
        let (folder, ours) = (self.path("manifests"), self.path("ours"));
        let deployment = inputs::write_manifests(manifests, &folder)?;
        let lean = self.path("lean");
        self.build(&self.args.spec, "lean", &["--flavor", "standalone-strict", "--spot-checks", "none"])?;
        for (what, ours, target, goal) in [
            ("kubeconform over the manifests", &ours, &folder, "at most 1.9"),
            ("The same with `--spot-checks none`", &lean, &folder, "at most 1.5"),
            ("kubeconform over one Deployment", &ours, &deployment, "at most 1.9"),
        ] {
            let check = |tree: &Path| {
                let mut command = Command::new(program);
                command.args([
                    "-strict",
                    "-ignore-missing-schemas",
                    "-kubernetes-version",
                    VERSION,
                    "-schema-location",
                ]);
                once(command.arg(tree).arg(target), &[0, 1])
            };
            let [ours, theirs] = side_by_side(usize::from(self.args.runs), || check(ours), || check(peer_tree))?;
            row(
                what,
                time(ours),
                format!("{} with openapi2jsonschema's schemas", time(theirs)),
                ours.seconds / theirs.seconds,
                goal,
            );
        }
        Ok(())
    }
}
