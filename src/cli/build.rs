//! `kubeschema build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;

use super::options::{OverlayArgs, SourceArgs};
use super::terminal::{conclude, say, warn};
use crate::emit::Flavor;
use crate::error::Result;
use crate::pipeline::{Output, Settings};

const EXAMPLES: &str = "\
Examples:
  kubeschema build                                  the bundled release, offline
  kubeschema build --release 1.34                   the newest 1.34 from upstream, with descriptions
  kubeschema build swagger.json --kubernetes-version v1.34.0
  kubeschema build crds/ -o schemas                 every CRD in a folder
  kubeschema build --cluster --context staging      a cluster's spec and CRDs
  kubeschema build --only core.v1.Probe --flavor local -o chart/schemas";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files, folders or URLs with specs or CRDs, or - for standard input [default: the bundled snapshot]
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,
    /// The folder to write to
    #[arg(short, long, visible_alias = "output", value_name = "DIR", default_value = "out")]
    out: PathBuf,
    #[command(flatten)]
    from: SourceArgs,
    /// Repeatable [default: standalone and standalone-strict]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = flavor_names())]
    flavor: Vec<String>,
    /// Also write a file for each helper type, and the short <kind>.json names
    #[arg(long)]
    all_types: bool,
    /// Write only these kinds or types, and the definitions that they refer to
    #[arg(long, value_name = "TYPE", num_args = 1.., value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    overlays: OverlayArgs,
    /// Leave out descriptions
    #[arg(long)]
    no_descriptions: bool,
    /// Indent the JSON
    #[arg(long)]
    pretty: bool,
    /// Where the tree will be served, for the references of the remote flavour
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
}

fn flavor_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Flavor::ALL.map(Flavor::name).into_iter().chain(["all"]))
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let flavors = match args.flavor.iter().any(|name| name == "all") {
        true => Flavor::ALL.to_vec(),
        false => args.flavor.iter().map(|name| name.parse()).collect::<Result<_>>()?,
    };
    let settings = Settings {
        flavors,
        all_types: args.all_types,
        only: args.only,
        descriptions: !args.no_descriptions,
        pretty: args.pretty,
        base_url: args.base_url,
        ..args.overlays.settings()?
    };
    let output = args.from.build(settings, &args.sources)?;
    output.warnings.iter().for_each(warn);
    if !output.files.is_empty() {
        output.write(&args.out)?;
        summarize(&output, &args.out);
    }
    let status = conclude(&output.failures);
    std::mem::forget(output);
    Ok(status)
}

fn summarize(output: &Output, out: &Path) {
    let mut folders: indexmap::IndexMap<&str, (Flavor, usize)> = indexmap::IndexMap::new();
    for file in &output.files {
        folders.entry(file.path.split('/').next().unwrap_or_default()).or_insert((file.flavor, 0)).1 += 1;
    }
    for (folder, (_, count)) in &folders {
        say!("Wrote {count} {} to {}", if *count == 1 { "file" } else { "files" }, out.join(folder).display());
    }
    if let [full, partial, none] = output.source_rules
        && full + partial + none > 0
    {
        say!(
            "CEL rules: {full} enforced in full, {partial} in part, {none} not at all (`kubeschema rules --spec SOURCE` says why)"
        );
    }
    let of_release = |flavor| {
        folders
            .iter()
            .find(|(folder, (found, _))| *found == flavor && !folder.starts_with("crds"))
            .map(|(folder, _)| *folder)
    };
    let out_text = out.display().to_string();
    let mut kubeconform = Vec::new();
    if let Some(release) =
        output.release.filter(|_| of_release(Flavor::StandaloneStrict).or(of_release(Flavor::Standalone)).is_some())
    {
        kubeconform.extend(of_release(Flavor::StandaloneStrict).map(|_| "-strict".to_owned()));
        kubeconform.push(format!(
            "-kubernetes-version {}.{} -schema-location {}",
            release.minor,
            release.patch,
            shell_word(&out_text)
        ));
    }
    if folders.contains_key("crds") {
        kubeconform.extend(kubeconform.is_empty().then(|| "-schema-location default".to_owned()));
        let template = "crds/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
        kubeconform.push(format!("-schema-location {}", shell_word(&format!("{out_text}/{template}"))));
    }
    if !kubeconform.is_empty() {
        say!("\nValidate manifests:\n  kubeconform {} manifests/", kubeconform.join(" "));
    }
    let for_editors = [Flavor::Editor, Flavor::StandaloneStrict, Flavor::Standalone].into_iter().find_map(of_release);
    let all =
        output.files.iter().find(|file| for_editors.is_some_and(|folder| file.path == format!("{folder}/all.json")));
    if let Some(file) = all.or(output.files.iter().find(|file| file.path.starts_with("crds/"))) {
        let path = out.join(&file.path);
        say!("\nCheck them in an editor, with this first line:");
        say!("  # yaml-language-server: $schema={}", std::path::absolute(&path).unwrap_or(path).display());
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "/._-".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
