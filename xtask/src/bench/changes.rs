//! The speed goals of `check --base`, on loose manifests and on rendered targets.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use walkdir::WalkDir;

use super::check::as_yaml;
use super::measure::{once, side_by_side};
use super::render::{TARGETS, write_repository};
use super::{Bench, row, time};

impl Bench<'_> {
    pub(super) fn changes(&self) -> Result<()> {
        if let Some(manifests) = &self.args.manifests {
            let folder = self.path("changed-files");
            fs::create_dir_all(&folder)?;
            for (index, text) in as_yaml(manifests)?.iter().enumerate() {
                fs::write(folder.join(format!("{index}.yaml")), text)?;
            }
            let edit = |text: &str| text.replacen("\nmetadata:\n", "\nmetadata:\n  generateName: a\n", 1);
            self.edit_and_compare(&folder, "the manifests", &edit)?;
        }
        let folder = self.path("changed-targets");
        write_repository(&folder, TARGETS)?;
        self.edit_and_compare(&folder, &format!("{TARGETS} targets"), &|text| text.replace("image: app", "image: app2"))
    }

    /// Commits a folder, and times `--base` with one of its files edited, and then with all.
    fn edit_and_compare(&self, folder: &Path, what: &str, edit: &dyn Fn(&str) -> String) -> Result<()> {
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
}
