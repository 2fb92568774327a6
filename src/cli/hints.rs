//! Prints the commands that point kubeconform and an editor at a tree that was just built.
//!
//! Each works as it stands, on built-in and custom kinds together.

use crate::emit::{Flavor, names};
use crate::pipeline::BuiltTree;
use crate::read::snapshot;
use crate::terminal::say;

const CUSTOM_KINDS: &str = "/crds/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
const BUILTIN_KINDS: &str = "{{.ResourceKind}}{{.KindSuffix}}.json";
/// The best first.
const FOR_VALIDATORS: [Flavor; 5] =
    [Flavor::StandaloneStrict, Flavor::Standalone, Flavor::Editor, Flavor::Local, Flavor::Structural];

pub(super) fn print(tree: &BuiltTree, has_all_kinds: bool) {
    say!("");
    say!("Validate manifests:");
    let root = tree.root.display().to_string();
    let location = |template: &str| format!("-schema-location {}", shell_word(&format!("{root}{template}")));
    let found = tree.release_folder(&FOR_VALIDATORS);
    let release = tree.release().filter(|_| found.is_some()).unwrap_or_else(snapshot::release);
    let (flavor, folder) = found.unwrap_or_else(|| {
        say!("  kubeschema build -o {}    # once, for the built-in kinds", shell_word(&root));
        (Flavor::StandaloneStrict, String::new())
    });
    let mut options = Vec::new();
    options.extend((flavor == Flavor::StandaloneStrict).then(|| "-strict".to_owned()));
    // kubeconform knows the folders of these two flavours.
    let is_known = Flavor::DEFAULT.contains(&flavor);
    options.extend(is_known.then(|| format!("-kubernetes-version {}.{}", release.minor, release.patch)));
    // This comes first: a built-in kind's file is named by the first label of its group, which a custom kind may share.
    options.extend(tree.has_custom_kinds().then(|| location(CUSTOM_KINDS)));
    options.push(location(&if is_known { String::new() } else { format!("/{folder}/{BUILTIN_KINDS}") }));
    say!("  kubeconform {} manifests/", options.join(" "));

    let of_release = tree.release_folder(&Flavor::FOR_EDITORS).map(|(_, folder)| format!("{folder}/{}", names::ALL));
    let of_custom_kind = tree.written.get("crds").and_then(|paths| paths.first().cloned());
    let candidates = has_all_kinds.then(|| names::ALL.to_owned()).into_iter().chain(of_release).chain(of_custom_kind);
    if let Some(path) = candidates.map(|path| tree.root.join(path)).find(|path| path.is_file()) {
        say!("");
        say!("Check them in an editor, with this first line:");
        say!("  # yaml-language-server: $schema={}", std::path::absolute(&path).unwrap_or(path).display());
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "/._-".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
