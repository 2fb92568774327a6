//! The overlays that are part of the binary.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use crate::error::Result;

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/overlays");

/// Names a folder to read in their place, so that work on them needs no recompiling.
const FOLDER_VARIABLE: &str = "KUBESCHEMA_BUILTIN_OVERLAYS";

/// Each file's name, such as `overlays/core/service.yaml`, and its text.
pub(crate) fn files() -> Result<Vec<(String, Cow<'static, str>)>> {
    let name = |path: &Path| format!("overlays/{}", path.to_string_lossy().replace('\\', "/"));
    let mut files = Vec::new();
    if let Some(folder) = replacement() {
        for document in crate::source::load_path(&folder)?.whole()? {
            let path = Path::new(&document.name);
            files.push((name(path.strip_prefix(&folder).unwrap_or(path)), document.text.into()));
        }
    } else {
        let mut entries: Vec<&DirEntry> = EMBEDDED.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            entries.extend(entry.children());
            let file =
                entry.as_file().filter(|file| file.path().extension().is_some_and(|extension| extension == "yaml"));
            files.extend(file.and_then(|file| Some((name(file.path()), file.contents_utf8()?.into()))));
        }
    }
    files.sort();
    Ok(files)
}

/// The same files as lists of entries in JSON, which `build.rs` makes. They are many times quicker to read, but they do
/// not know their lines. Nothing, if a folder replaces them.
pub(super) fn prepared() -> Option<Vec<(&'static str, &'static str)>> {
    const LINES: &str = include_str!(concat!(env!("OUT_DIR"), "/overlays.jsonl"));
    replacement().is_none().then(|| LINES.lines().filter_map(|line| line.split_once('\t')).collect())
}

fn replacement() -> Option<PathBuf> {
    std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub(crate) fn replacement_notice() -> Option<String> {
    replacement().map(|folder| format!("{FOLDER_VARIABLE} is set, so {} replaces the built-in rules", folder.display()))
}
