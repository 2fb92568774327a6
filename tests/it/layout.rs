//! Between the folders of `src/`, imports run one way, in the order of `docs/architecture.md`.

use std::path::Path;

/// Files at the top of `src/` come before all of these.
const FOLDERS: &str = "go cel model source read render overlay graph inventory lower validate example emit store pipeline catalog cluster check \
                       diff site publish convert cli internals";

/// The later folders that a file names outside its tests.
fn later_folders(path: &str, text: &str) -> Vec<&'static str> {
    let own = path.split(['/', '\\', '.']).next().unwrap();
    let is_in_folder = path.contains(['/', '\\']);
    let position = FOLDERS.split_whitespace().position(|folder| folder == own);
    assert!(position.is_some() || !is_in_folder, "{path} is in no known folder");
    let code = if path.ends_with("tests.rs") { "" } else { text.split("#[cfg(test)]\nmod tests {").next().unwrap() };
    let later = FOLDERS.split_whitespace().skip(position.map_or(0, |position| position + 1));
    later.filter(|folder| code.contains(&format!("crate::{folder}::"))).collect()
}

#[test]
fn no_folder_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        if name.ends_with(".rs") {
            assert_eq!(later_folders(name, &std::fs::read_to_string(&path).unwrap()), [""; 0], "{name}");
        }
    }
}

#[test]
fn an_import_of_a_later_folder_is_found() {
    assert_eq!(later_folders("read/a.rs", "use crate::model::Kind;\nfn a() { crate::cli::run() }"), ["cli"]);
}
