//! Inputs ten times as large as the given ones.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value};
use walkdir::WalkDir;

pub(super) const TIMES: usize = 10;

/// Copies each type and path under other names and groups. The overlays still reach the copied types.
pub(super) fn enlarge_spec(spec: &Path, to: &Path) -> Result<()> {
    let text = fs::read_to_string(spec)?;
    let mut whole: Value = serde_json::from_str(&text)?;
    for copy in 1..TIMES {
        let renamed = text
            .replace("io.k8s.api.", &format!("io.k8s.api.copy{copy}."))
            .replace("\"/api", &format!("\"/copy{copy}/api"));
        let mut other: Value = serde_json::from_str(&renamed)?;
        for definition in other["definitions"].as_object_mut().into_iter().flat_map(Map::values_mut) {
            for kind in definition
                .get_mut("x-kubernetes-group-version-kind")
                .and_then(Value::as_array_mut)
                .into_iter()
                .flatten()
            {
                kind["group"] = format!("copy{copy}{}", kind["group"].as_str().unwrap_or_default()).into();
            }
        }
        for part in ["definitions", "paths"] {
            let (known, more) = (whole[part].as_object_mut(), other[part].as_object().cloned());
            let (known, more) = known.zip(more).with_context(|| format!("{} has no {part}", spec.display()))?;
            for (name, value) in more {
                known.entry(name).or_insert(value);
            }
        }
    }
    Ok(fs::write(to, serde_json::to_vec_pretty(&whole)?)?)
}

/// Copies each CRD into other groups.
pub(super) fn enlarge_crds(folder: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    let files = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "yaml"));
    for (index, file) in files.enumerate() {
        let text = fs::read_to_string(file.path())?;
        for copy in 0..TIMES {
            fs::write(
                to.join(format!("{index}-{copy}.yaml")),
                text.replace("\n  group: ", &format!("\n  group: copy{copy}.")),
            )?;
        }
    }
    Ok(())
}

/// Writes the `object` of each line as a file, and returns the path of a Deployment's. CRDs are left out, since
/// openapi2jsonschema writes no schema for them.
pub(super) fn write_manifests(lines: &Path, to: &Path) -> Result<std::path::PathBuf> {
    fs::create_dir_all(to)?;
    let mut deployment = None;
    for (index, line) in fs::read_to_string(lines)?.lines().enumerate() {
        let (case, path): (Value, _) = (serde_json::from_str(line)?, to.join(format!("{index}.json")));
        if case["object"]["kind"] == "CustomResourceDefinition" {
            continue;
        }
        fs::write(&path, case["object"].to_string())?;
        deployment = deployment.or((case["object"]["kind"] == "Deployment").then_some(path));
    }
    deployment.with_context(|| format!("{} holds no Deployment", lines.display()))
}
