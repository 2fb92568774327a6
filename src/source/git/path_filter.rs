//! Chooses files of a git repository by the `paths` and `exclude` globs of a project's entry.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use crate::error::{Error, Result};
use crate::source::files::has_known_extension;

/// Each pattern names files, or folders with all that is in them. `*` stays within a folder, and `**` does not.
#[derive(Debug, Clone)]
pub(crate) struct PathFilter {
    paths: GlobSet,
    exclude: GlobSet,
    /// The patterns of `paths`, without a leading `./` or a trailing `/`.
    written: Vec<String>,
    /// Equal for filters that were written alike.
    pub key: String,
}

impl PathFilter {
    pub(crate) fn new(paths: &[String], exclude: &[String]) -> Result<Self> {
        let [paths, exclude] = [paths, exclude].map(|all| all.iter().map(|one| normalized(one)).collect::<Vec<_>>());
        let key = serde_json::json!([paths, exclude]).to_string();
        Ok(Self { paths: compile(&paths)?, exclude: compile(&exclude)?, written: paths, key })
    }

    /// The position of the first pattern that takes the file.
    pub(super) fn position(&self, file: &str) -> Option<usize> {
        let file_and_folders = || file.match_indices('/').map(|(end, _)| &file[..end]).chain([file]);
        let is_readable = has_known_extension(Path::new(file)) || self.written.iter().any(|named| named == file);
        if !is_readable || file_and_folders().any(|path| self.exclude.is_match(path)) {
            return None;
        }
        file_and_folders().flat_map(|path| self.paths.matches(path)).min()
    }
}

fn normalized(pattern: &str) -> String {
    let steps: Vec<&str> = pattern.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    if steps.is_empty() { "**".to_owned() } else { steps.join("/") }
}

fn compile(patterns: &[String]) -> Result<GlobSet> {
    let glob = |pattern: &String| match pattern.split('/').any(|step| step == "..") {
        true => Err(Error::new(format!("the path `{pattern}` leads out of the repository"))),
        false => GlobBuilder::new(pattern).literal_separator(true).build().map_err(Error::new),
    };
    GlobSet::new(patterns.iter().map(glob).collect::<Result<Vec<_>>>()?).map_err(Error::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_globs_and_exclusions_choose_files_in_order() {
        let paths = ["./config/*/bases/", "**/crd-*.yaml", "install"].map(String::from);
        let filter = PathFilter::new(&paths, &["**/testdata".into()]).unwrap();
        for (file, position) in [
            ("config/crd/bases/deep/crd-a.yaml", Some(0)),
            ("crd-a.yaml", Some(1)),
            ("install", Some(2)),
            ("config/a/b/bases/c.yaml", None),
            ("config/crd/bases/README.md", None),
            ("config/crd/bases/testdata/a.yaml", None),
        ] {
            assert_eq!(filter.position(file), position, "{file}");
        }
        assert_eq!(PathFilter::new(&[".".into()], &[]).unwrap().position("a/b.yml"), Some(0));
        assert!(PathFilter::new(&["../a".into()], &[]).is_err());
    }
}
