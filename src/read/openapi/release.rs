//! Finds out which Kubernetes release a spec describes.

use super::Spec;
use crate::error::{Error, Result};
use crate::model::release::{Minor, Release, parse_version};

type Version = (Minor, Option<u32>);

/// From `info.version`, or else the path. A server states only its minor, so the path may supply the patch.
pub(crate) fn release_of(specs: &[Spec]) -> Result<Release> {
    let mut versions = specs.iter().filter_map(|spec| Some((spec.file, version_of(spec)?)));
    let Some((first_file, (minor, mut patch))) = versions.next() else {
        let cause = "neither info.version nor the path names a Kubernetes release; pass --kubernetes-version v1.34.0";
        return Err(Error::new(cause).in_file(specs.first().map_or("the input", |spec| spec.file)));
    };
    for (file, (other_minor, other_patch)) in versions {
        if other_minor != minor {
            let cause = format!("is for {other_minor}, but {first_file} is for {minor}; build one release at a time");
            return Err(Error::new(cause).in_file(file));
        }
        patch = patch.or(other_patch);
    }
    Ok(Release { minor, patch: patch.unwrap_or(0) })
}

fn version_of(spec: &Spec) -> Option<Version> {
    let stated = spec.envelope.version().and_then(parse_version).filter(is_kubernetes);
    match (stated, in_path(spec.file)) {
        (Some((minor, None)), Some(in_path)) if in_path.0 == minor => Some(in_path),
        (stated, in_path) => stated.or(in_path),
    }
}

/// Other APIs call themselves 0.1.0 or 1.0.0.
fn is_kubernetes((minor, _): &Version) -> bool {
    minor.major == 1 && minor.minor > 0
}

fn in_path(path: &str) -> Option<Version> {
    let words = path.rsplit(|letter: char| !letter.is_ascii_digit() && letter != '.');
    words.filter_map(|word| parse_version(word.trim_matches('.'))).find(is_kubernetes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_version_in_a_path_counts() {
        let found = |path| in_path(path).map(|(minor, patch)| (minor.minor, patch));
        assert_eq!(found("specs/1.2/v1.34.3/v3/apis__apps__v1_openapi.json"), Some((34, Some(3))));
        assert_eq!(found("swagger-1.30.json"), Some((30, None)));
        assert_eq!(found("http://127.0.0.1:8001/openapi/v2"), None);
    }
}
