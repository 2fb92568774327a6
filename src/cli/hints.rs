//! Prints the commands that point kubeconform and an editor at a tree that was just built.
//!
//! Each works as it stands, on built-in and custom kinds together.

use crate::emit::{Flavor, names};
use crate::pipeline::BuiltTree;
use crate::read::snapshot;
use crate::terminal::say;

const CUSTOM_KINDS: &str = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
const BUILTIN_KINDS: &str = "{{.ResourceKind}}{{.KindSuffix}}.json";
/// The best first.
const FOR_VALIDATORS: [Flavor; 6] = [
    Flavor::StandaloneStrict,
    Flavor::Standalone,
    Flavor::Editor,
    Flavor::Local,
    Flavor::Unrendered,
    Flavor::Structural,
];

/// `all_kinds` are the files at the root of the tree that refer to every kind.
pub(super) fn print(tree: &BuiltTree, all_kinds: &[&str]) {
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
    let custom = if flavor == Flavor::Unrendered { flavor } else { Flavor::StandaloneStrict }.custom_folder();
    options.extend(tree.root.join(&custom).is_dir().then(|| location(&format!("/{custom}/{CUSTOM_KINDS}"))));
    options.push(location(&if is_known { String::new() } else { format!("/{folder}/{BUILTIN_KINDS}") }));
    say!("  kubeconform {} manifests/", options.join(" "));

    let print_first_line = |purpose: &str, all: &str, of_release: Option<(Flavor, String)>, custom: Flavor| {
        let of_tree = all_kinds.contains(&all).then(|| all.to_owned());
        let of_release = of_release.map(|(_, folder)| format!("{folder}/{}", names::ALL));
        let of_custom_kind = tree.written.get(&custom.custom_folder()).and_then(|paths| paths.first().cloned());
        let mut candidates =
            [of_tree, of_release, of_custom_kind].into_iter().flatten().map(|path| tree.root.join(path));
        if let Some(path) = candidates.find(|path| path.is_file()) {
            say!("");
            say!("Check {purpose} in an editor, with this first line:");
            say!("  # yaml-language-server: $schema={}", std::path::absolute(&path).unwrap_or(path).display());
        }
    };
    if flavor != Flavor::Unrendered {
        print_first_line("them", names::ALL, tree.release_folder(&Flavor::FOR_EDITORS), Flavor::StandaloneStrict);
    }
    let of_release = tree.release_folder(&[Flavor::Unrendered]);
    print_first_line("unrendered files", names::ALL_UNRENDERED, of_release, Flavor::Unrendered);
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "/._-".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
