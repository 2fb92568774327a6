//! The built-in catalog: the entries of `catalog/`, which are part of the binary.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

use super::entry::ProjectEntry;
use super::project::Project;
use crate::error::{Error, Result};
use crate::read::yaml::{self, Dialect};
use crate::source::Document;

/// `NAME.yaml` is an entry. A folder `NAME` beside it holds schemas that are written here.
static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/catalog");

/// Stands for every project.
pub(crate) const ALL: &str = "all";

fn document(file: &File) -> Document {
    let name = format!("catalog/{}", file.path().to_string_lossy().replace('\\', "/"));
    Document { name, text: file.contents_utf8().unwrap_or_default().replace("\r\n", "\n"), named: true }
}

fn entries() -> impl Iterator<Item = (&'static str, &'static File<'static>)> {
    EMBEDDED.files().filter_map(|file| Some((file.path().to_str()?.strip_suffix(".yaml")?, file)))
}

fn read((name, file): (&str, &File)) -> Result<Project> {
    let Document { name: file, text, .. } = document(file);
    let bundled = EMBEDDED.get_dir(name).into_iter().flat_map(Dir::files).map(document).collect();
    let entry: Result<ProjectEntry> = yaml::from_str(&text, Dialect::Strict);
    entry.and_then(|entry| entry.into_project(name, Path::new(""), bundled)).map_err(|error| error.in_file(file))
}

/// Sorted by name.
pub(crate) fn all() -> Result<Vec<Project>> {
    let mut projects = entries().map(read).collect::<Result<Vec<_>>>()?;
    projects.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(projects)
}

/// Those whose schemas are part of the binary too.
pub(crate) fn bundled() -> Result<Vec<Project>> {
    entries().filter(|(name, _)| EMBEDDED.get_dir(name).is_some()).map(read).collect()
}

/// One project, or every one for [`ALL`].
pub(crate) fn find(name: &str) -> Result<Vec<Project>> {
    match entries().find(|(known, _)| *known == name) {
        Some(entry) => Ok(vec![read(entry)?]),
        None if name == ALL => all(),
        None => Err(Error::new(format!("the catalog has no project `{name}`{}", suggestion(name)))),
    }
}

fn suggestion(unknown: &str) -> String {
    let names = || entries().map(|(name, _)| name);
    let mut longer: Vec<&str> = names().filter(|name| unknown.len() > 2 && name.contains(unknown)).collect();
    longer.sort_unstable();
    match crate::suggest::hint(unknown, names()) {
        _ if (1..=8).contains(&longer.len()) => format!("; did you mean `{}`?", longer.join("`, `")),
        hint if hint.is_empty() => "; `kubeschema catalog` lists them".to_owned(),
        hint => hint,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_valid_and_names_its_groups() {
        let projects = all().unwrap();
        assert!(projects.iter().filter(|project| project.unproven.is_none()).count() >= 100);
        for project in projects {
            assert!(!project.groups.is_empty() && project.location.starts_with("https://"), "{}", project.name);
        }
    }
}
