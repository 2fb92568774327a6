//! `kubeschema build` writes a tree of schemas, and says what it wrote and how to use it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;

use super::conclude;
use super::hints;
use super::options::{OverlayArgs, SourceArgs};
use crate::catalog::builtin;
use crate::cluster::needs::Needs;
use crate::emit::Flavor;
use crate::error::Result;
use crate::inventory::Enforced;
use crate::lower::SpotChecks;
use crate::pipeline::{BuiltTree, Settings};
use crate::terminal::{say, warn};
use crate::words::count;

const EXAMPLES: &str = "\
Examples:
  kubeschema build                                  the bundled release, offline
  kubeschema build --release 1.34                   the newest 1.34 from upstream, with descriptions
  kubeschema build swagger.json --kubernetes-version v1.34.0
  kubeschema build crds/ -o schemas                 every CRD in a folder
  kubeschema build --crds cert-manager@1.18         a project of the catalog too
  kubeschema build --for manifests/                 whatever these manifests need
  kubeschema build --for . --flavor unrendered      for an editor, on patches, variables and SOPS files
  kubeschema build --cluster --context staging      a cluster's spec and CRDs
  kubeschema build --only core.v1.Probe --flavor standalone-strict -o types
                                                    types/*/_definitions.json, to merge into a chart's schema";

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
    /// Whether the schemas spot-check the rules that compare two values
    #[arg(long, value_name = "WHICH", default_value = "default")]
    spot_checks: SpotChecks,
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
        spot_checks: args.spot_checks,
        base_url: args.base_url,
        ..Settings::default()
    };
    let is_whole = settings.only.is_empty();
    let mut policies: BTreeMap<String, BTreeSet<Enforced>> = BTreeMap::new();
    let (mut tree, mut source_rules) = (BuiltTree::new(&args.out), [0; 3]);
    let cluster = args.from.cluster(args.overlays, &args.sources)?;
    let gathered = args.from.build(&cluster, settings, &mut |output| {
        output.warnings.iter().for_each(warn);
        for rule in &output.inventory.rules {
            source_rules[rule.enforced as usize] += usize::from(rule.is_cel_of_source());
            if let Some(policy) = rule.policy() {
                policies.entry(policy.to_owned()).or_default().insert(rule.enforced);
            }
        }
        tree.add(&output)
    })?;
    tree.stale_files().filter(|_| is_whole).into_iter().for_each(warn);
    if !tree.written.is_empty() {
        let all_kinds = tree.write_all_kinds()?;
        summarize(&tree, &gathered.projects, source_rules);
        summarize_policies(&policies);
        if let Some((objects, left)) = &gathered.needs {
            report_needs(*objects, left, &gathered.tried)?;
        }
        hints::print(&tree, &all_kinds);
    }
    Ok(conclude(&gathered.failures))
}

fn summarize(tree: &BuiltTree, projects: &[String], [full, partial, none]: [usize; 3]) {
    for (folder, paths) in &tree.written {
        say!("Wrote {} to {}", count(paths.len(), "file"), tree.root.join(folder).display());
    }
    if !projects.is_empty() {
        say!("Projects: {}", projects.join(", "));
    }
    if full + partial + none > 0 {
        say!("CEL rules: {full} enforced in full, {partial} in part, {none} not at all (`kubeschema rules` says why)");
    }
}

fn summarize_policies(policies: &BTreeMap<String, BTreeSet<Enforced>>) {
    let only = |level| policies.values().filter(|levels| levels.iter().eq([&level])).count();
    let (full, none) = (only(Enforced::Full), only(Enforced::No));
    if !policies.is_empty() {
        let partial = policies.len() - full - none;
        say!("Policies: {full} enforced in full, {partial} in part, {none} not at all (`kubeschema rules` says why)");
    }
}

fn report_needs(objects: usize, left: &Needs, tried: &HashMap<String, Option<String>>) -> Result<()> {
    if let Some(first) = left.unread.first() {
        warn(format!("{} could not be read as manifests, such as {first}", count(left.unread.len(), "file")));
    }
    say!("{} of {} have a schema", objects - left.objects(), count(objects, "object"));
    if left.kinds.is_empty() {
        return Ok(());
    }
    say!("");
    say!("Kinds without one:");
    let catalog = builtin::all()?;
    for ((api_version, kind), need) in &left.kinds {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let owners: Vec<&str> =
            catalog.iter().filter(|project| project.owns(group)).map(|project| &*project.name).collect();
        let advice = match owners.iter().find(|name| tried.get(**name) == Some(&None)) {
            Some(name) => format!("; {name} could not be built"),
            None if owners.is_empty() => String::new(),
            None => format!("; another release of {} may have it: --crds NAME@VERSION", owners.join(" or ")),
        };
        say!("  {api_version} {kind}: {}, first at {}{advice}", count(need.objects, "object"), need.example);
    }
    Ok(())
}
