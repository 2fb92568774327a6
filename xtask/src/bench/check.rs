//! The speed goals of `kubeschema check`, on manifests in YAML.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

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
        self.changes(&folder, "loose files", &|text| {
            text.replacen("\nmetadata:\n", "\nmetadata:\n  generateName: a\n", 1)
        })
    }

    /// Commits a folder, and times `--base` with one of its files edited, and then with all.
    pub(super) fn changes(&self, folder: &Path, what: &str, edit: &dyn Fn(&str) -> String) -> Result<()> {
        for words in [
            "init --quiet",
            "add .",
            "-c user.name=bench -c user.email=bench@example.com commit --quiet --message=base",
        ] {
            once(Command::new("git").args(words.split(' ')).current_dir(folder), &[0])?;
        }
        let files =
            WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != ".git");
        let files = files.flatten().filter(|entry| entry.file_type().is_file());
        let mut edits = files.filter_map(|file| {
            let text = fs::read_to_string(file.path()).ok()?;
            Some(edit(&text)).filter(|edited| *edited != text).map(|edited| (file.into_path(), edited))
        });
        for (count, changed, goal) in [(1, "one", "less"), (usize::MAX, "all", "at most 2.2")] {
            edits.by_ref().take(count).try_for_each(|(path, text)| fs::write(path, text))?;
            let with_base = || once(self.check_command(folder).args(["--base", "HEAD"]), &[0, 1]);
            let [ours, plain] = side_by_side(usize::from(self.args.runs), with_base, || self.check(folder))?;
            let what = format!("`check --base` of {what}, with {changed} changed");
            row(&what, time(ours), format!("{} without", time(plain)), ours.seconds / plain.seconds, goal);
        }
        Ok(())
    }

    fn check(&self, target: &Path) -> Result<Cost> {
        once(&mut self.check_command(target), &[0, 1])
    }

    fn check_command(&self, target: &Path) -> Command {
        let mut command = Command::new(&self.tool.binary);
        command.args(["check", "--allow-unknown-kinds", "--kubernetes-version", VERSION]).arg(target);
        command
    }
}

fn as_yaml(lines: &Path) -> Result<Vec<String>> {
    let document = |line| Ok(serde_saphyr::to_string(&serde_json::from_str::<Value>(line)?["object"])?);
    fs::read_to_string(lines)?.lines().map(document).collect()
}
