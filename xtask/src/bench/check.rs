//! The speed goals of `kubeschema check`, on manifests in YAML.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::inputs::TIMES;
use super::measure::{Cost, once, side_by_side};
use super::{Bench, VERSION, memory, row, time};

impl Bench<'_> {
    pub(super) fn checking(&self, kubeconform: &str, manifests: &Path, peer_tree: &Path) -> Result<()> {
        let (folder, deployment) = (self.path("yaml/0"), self.path("deployment.yaml"));
        let [stream, long_stream] = ["once.yaml", "many.yaml"].map(|name| self.path(name));
        let documents = as_yaml(manifests)?;
        let one = documents.iter().find(|text| text.lines().any(|line| line == "kind: Deployment"));
        fs::write(&deployment, one.context("the manifests hold no Deployment")?)?;
        fs::write(&stream, documents.join("---\n"))?;
        let mut long = File::create(&long_stream)?;
        for copy in 0..TIMES {
            std::io::copy(&mut std::io::Read::chain(File::open(&stream)?, &b"---\n"[..]), &mut long)?;
            let folder = self.path(&format!("yaml/{copy}"));
            fs::create_dir_all(&folder)?;
            documents
                .iter()
                .enumerate()
                .try_for_each(|(index, text)| fs::write(folder.join(format!("{index}.yaml")), text))?;
        }

        let runs = usize::from(self.args.runs);
        let theirs = |target: &Path| {
            let mut command = Command::new(kubeconform);
            command.args(["-strict", "-ignore-missing-schemas", "-kubernetes-version", VERSION, "-schema-location"]);
            once(command.arg(peer_tree).arg(target), &[0, 1])
        };
        for (what, target, goal) in
            [("the manifests", &folder, "at least 5"), ("one Deployment", &deployment, "at least 1")]
        {
            let [ours, theirs] = side_by_side(runs, || self.check(target), || theirs(target))?;
            let other = format!("{} for kubeconform with openapi2jsonschema's schemas", time(theirs));
            row(&format!("`check` of {what}"), time(ours), other, theirs.seconds / ours.seconds, goal);
        }
        for (what, small, large) in [("as files", &folder, &self.path("yaml")), ("in one file", &stream, &long_stream)]
        {
            let [small, large] = side_by_side(3, || self.check(small), || self.check(large))?;
            let what = format!("`check` of {TIMES} times the manifests, {what}");
            row(
                &what,
                time(large),
                format!("{} for them once", time(small)),
                large.seconds / small.seconds,
                "at most 10",
            );
            let other = format!("{} for them once", memory(small));
            row("Its peak memory", memory(large), other, large.megabytes / small.megabytes, "about 1");
        }
        Ok(())
    }

    pub(super) fn check(&self, target: &Path) -> Result<Cost> {
        once(&mut self.check_command(target), &[0, 1])
    }

    pub(super) fn check_command(&self, target: &Path) -> Command {
        let mut command = Command::new(&self.tool.binary);
        command.args(["check", "--allow-unknown-kinds", "--kubernetes-version", VERSION]).arg(target);
        command
    }
}

pub(super) fn as_yaml(lines: &Path) -> Result<Vec<String>> {
    let document = |line| Ok(serde_saphyr::to_string(&serde_json::from_str::<Value>(line)?["object"])?);
    fs::read_to_string(lines)?.lines().map(document).collect()
}
