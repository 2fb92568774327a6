//! Tells Cargo about the embedded folders, digests the source so that `publish` rebuilds after any change to it,
//! turns the built-in overlays into JSON so that `check` starts quickly, and finds where `--version` gets its commit.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// In the order of their paths.
fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries.iter().map(|entry| files(entry)).collect::<io::Result<Vec<_>>>()?.concat())
}

fn source_digest() -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for source in ["src", "snapshot", "overlays/seldom-written.txt"] {
        for path in files(Path::new(source))? {
            // A checkout with Windows line ends is the same source.
            hasher.write(&fs::read(path)?.into_iter().filter(|byte| *byte != b'\r').collect::<Vec<u8>>());
        }
    }
    Ok(hasher.finish())
}

/// A line for each file: its name, a tab, and the list of its entries.
fn overlays_as_json() -> Result<String, Box<dyn Error>> {
    let mut lines = Vec::new();
    for path in files(Path::new("overlays"))? {
        if path.extension().is_some_and(|extension| extension == "yaml") {
            let name = path.to_string_lossy().replace('\\', "/");
            let options = serde_saphyr::options! { legacy_octal_numbers: true, strict_booleans: true };
            let entries = serde_saphyr::from_multiple_with_options(&fs::read_to_string(&path)?, options);
            let entries: Vec<serde_json::Value> = entries.map_err(|error| format!("{name}: {error}"))?;
            lines.push(format!("{name}\t{}\n", serde_json::to_string(&entries)?));
        }
    }
    lines.sort();
    Ok(lines.concat())
}

/// The commit that `cargo package` recorded, spelt as `git describe` would.
fn packaged_commit() -> Option<String> {
    let record: serde_json::Value = serde_json::from_slice(&fs::read(".cargo_vcs_info.json").ok()?).ok()?;
    // A package that was made from a folder of some larger repository has that repository's commit.
    if record["path_in_vcs"] != "" {
        return None;
    }
    let commit = record["git"]["sha1"].as_str()?.get(..12)?;
    Some(if record["git"]["dirty"] == true { format!("{commit}-dirty") } else { commit.to_owned() })
}

fn declare_commit() {
    let packaged = packaged_commit();
    println!("cargo::rustc-check-cfg=cfg(own_repository)");
    // Without a .git here, git would answer for whatever repository the source was unpacked in.
    if packaged.is_none() && Path::new(".git").exists() {
        println!("cargo::rustc-cfg=own_repository");
    } else {
        println!("cargo::rustc-env=KUBESCHEMA_PACKAGED_COMMIT={}", packaged.unwrap_or_default());
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    fs::write(Path::new(&env::var("OUT_DIR")?).join("overlays.jsonl"), overlays_as_json()?)?;
    println!("cargo::rustc-env=KUBESCHEMA_SOURCE_DIGEST={:016x}", source_digest()?);
    declare_commit();
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=overlays");
    println!("cargo::rerun-if-changed=catalog");
    println!("cargo::rerun-if-changed=snapshot");
    Ok(())
}
