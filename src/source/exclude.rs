//! The patterns of `--exclude`, which mean what they would in a `.gitignore` in the working folder.
//!
//! A pattern also matches a whole path as it was written, with `*` crossing slashes, as in `*/patches/*`.

use std::path::{Component, Path, PathBuf};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::error::{Error, Result};
use crate::wildcard::Wildcard;

#[derive(Default)]
pub(crate) struct Exclusions(Vec<Pattern>);

struct Pattern {
    written: String,
    /// The way from the folder whose pattern it is to the working folder.
    above: PathBuf,
    as_gitignore: Gitignore,
    as_whole_path: Wildcard,
    has_matched: bool,
}

impl Exclusions {
    /// Adds patterns that win over the earlier ones. They are for a folder from which `above` leads to the working one.
    pub(crate) fn with(mut self, patterns: &[String], above: &Path) -> Result<Self> {
        let compile = |written: &String| {
            // To git, `./a` matches nothing.
            let line = written.strip_prefix("./").map_or(written.clone(), |rest| format!("/{rest}"));
            let built = GitignoreBuilder::new("").add_line(None, &line).and_then(|builder| builder.build());
            let as_gitignore = built.map_err(|error| Error::new(error).in_file("--exclude"))?;
            Ok(Pattern {
                written: written.clone(),
                above: above.to_owned(),
                as_gitignore,
                as_whole_path: Wildcard::new(written),
                has_matched: false,
            })
        };
        self.0.extend(patterns.iter().map(compile).collect::<Result<Vec<_>>>()?);
        Ok(self)
    }

    /// `named` is the file itself, or the folder in which it was found.
    pub(super) fn excludes(&mut self, file: &Path, named: &Path) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let relative = relative_path(file, named);
        let whole = file.to_string_lossy();
        let mut is_excluded = false;
        // As in git, the last pattern that matches decides, and nothing comes back from a folder that is excluded.
        for path in relative.ancestors().filter(|path| path.file_name().is_some()) {
            let (is_folder, mut verdict) = (path != relative, false);
            for pattern in &mut self.0 {
                verdict = match pattern.as_gitignore.matched(pattern.above.join(path), is_folder) {
                    Match::Ignore(_) => true,
                    Match::Whitelist(_) => false,
                    Match::None if !is_folder && pattern.as_whole_path.matches(whole.trim_start_matches("./")) => true,
                    Match::None => continue,
                };
                pattern.has_matched = true;
            }
            is_excluded |= verdict;
        }
        is_excluded
    }

    pub(super) fn unmatched(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|pattern| !pattern.has_matched).map(|pattern| pattern.written.as_str())
    }
}

/// From the working folder. Outside it, from the folder that was named, so that no folder above that one can match.
fn relative_path(file: &Path, named: &Path) -> PathBuf {
    let working_folder = std::env::current_dir().unwrap_or_default();
    let path = file.strip_prefix(&working_folder).unwrap_or(file);
    let is_outside = path.is_absolute() || path.starts_with("..");
    let path = if is_outside && file != named { file.strip_prefix(named).unwrap_or(file) } else { path };
    path.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_to_git_or_match_a_whole_path() {
        for (patterns, file, is_excluded) in [
            ("patches/", "./apps/patches/a.yaml", true),
            ("patches", "./patches/deep/a.yaml", true),
            ("a.yaml/", "./a.yaml", false),
            ("/patches", "./apps/patches/a.yaml", false),
            ("./apps", "./apps/a.yaml", true),
            ("**/test/*.yaml", "./test/a.yaml", true),
            ("*/patches/*", "./apps/web/patches/deep/a.yaml", true),
            ("*.yaml !keep.yaml", "./apps/keep.yaml", false),
            ("apps/ !keep.yaml", "./apps/keep.yaml", true),
            ("/* !/apps", "./apps/a.yaml", false),
            ("test", "/test/repo/a.yaml", false),
            ("/apps", "/test/repo/apps/a.yaml", true),
        ] {
            let written: Vec<String> = patterns.split(' ').map(String::from).collect();
            let mut exclusions = Exclusions::default().with(&written, Path::new("")).unwrap();
            let named = if file.starts_with('/') { "/test/repo" } else { "." };
            assert_eq!(exclusions.excludes(Path::new(file), Path::new(named)), is_excluded, "{patterns} {file}");
        }
    }
}
