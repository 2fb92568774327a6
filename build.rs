//! Tells Cargo about the embedded folders, and digests the source so that `publish` rebuilds after any change to it.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

fn digest(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        // A checkout with Windows line ends is the same source.
        hasher.write(&fs::read(path)?.into_iter().filter(|byte| *byte != b'\r').collect::<Vec<u8>>());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| digest(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    digest(Path::new("src"), &mut hasher)?;
    digest(Path::new("snapshot"), &mut hasher)?;
    digest(Path::new("overlays/seldom-written.txt"), &mut hasher)?;
    println!("cargo::rustc-env=KUBESCHEMA_SOURCE_DIGEST={:016x}", hasher.finish());
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=overlays");
    println!("cargo::rerun-if-changed=catalog");
    println!("cargo::rerun-if-changed=snapshot");
    Ok(())
}
