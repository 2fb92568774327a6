//! Publishes each profile as one folder, with its built-in and its custom kinds side by side.

use std::collections::{BTreeMap, BTreeSet};

use super::releases::Wanted;
use crate::catalog::project::{Listing, Project};
use crate::catalog::resolve::ResolvedVersion;
use crate::cluster::Cluster;
use crate::cluster::gather;
use crate::digest::Digest;
use crate::emit::dispatch::{self, CustomFile};
use crate::emit::{Flavor, names};
use crate::error::Result;
use crate::inventory::{Author, Inventory, KindReport, ListedRule, Rule};
use crate::model::GroupVersionKind;
use crate::pipeline::{Builder, Output, Settings};
use crate::publish::config::profile::Profile;
use crate::publish::job::{Failure, Job, Outcome, show_warnings};
use crate::source::{self, Document};
use crate::store::index::{AddedRule, Pins, ProfileEntry, profile_name};
use crate::store::paths::PROFILES;
use crate::store::plan::{Plan, PlannedFile};
use crate::words::count;

/// kubeconform calls the core group by the first name, and flux-schema by the second.
const CORE_GROUP: [&str; 2] = ["v1", "core"];
/// The release's own `all.json`.
const BUILT_IN: &str = "built-in.json";

pub(in crate::publish) fn publish(job: &mut Job<'_>, wanted: &Wanted) -> Result<()> {
    for (name, profile) in &job.config.profiles {
        job.attempt(profile_name(name), |job| publish_one(job, name, profile, wanted))?;
    }
    Ok(())
}

/// All of it or none, since a gate that lacks one operator's kinds fails on them.
fn publish_one(job: &mut Job<'_>, name: &str, profile: &Profile, wanted: &Wanted) -> Outcome<()> {
    let settings =
        Settings { flavors: vec![Flavor::StandaloneStrict], all_types: false, ..job.config.settings.clone() };
    let mut cluster = profile.cluster(wanted.iter().map(|(release, spec)| (*release, &spec.source)));
    for (project, _) in &mut cluster.projects {
        project.pins = job.index.pins_of(&project.name);
    }
    let projects = resolve_projects(job, &cluster)?;
    let inputs = inputs(&settings, &cluster, &projects)?;
    let published = job.index.profiles.get(name).map(|entry| &entry.output);
    if published.is_some_and(|part| job.tree.is_current(part, inputs)) {
        return Ok(());
    }

    let pins = pins(&projects)?;
    let feature_gates = cluster.layers.feature_gates.by_name();
    let pod_security = cluster.layers.pod_security.map(|level| level.name().to_owned());
    let builder = Builder::new(&cluster.layers, settings)?;
    let mut outputs = Vec::new();
    let gathered = gather::build(&cluster, gather::OwnSources::read(&cluster, false)?, &[], &builder, &mut |output| {
        show_warnings(profile_name(name), &output);
        outputs.push(output);
        Ok(())
    })?;
    let release = outputs.iter().find_map(|output| output.release);
    let Some(release) = release.filter(|_| gathered.failures.is_empty()) else {
        return Err(Failure::Source(gathered.failures));
    };

    let mut layout = Layout { folder: format!("{PROFILES}/{name}"), ..Layout::default() };
    outputs.iter().for_each(|output| layout.add(output));
    let all_kinds = dispatch::of_tree(Some(BUILT_IN), layout.custom.into_values().collect(), Flavor::StandaloneStrict);
    let mut files: Vec<PlannedFile> = layout.files.into_values().collect();
    files.push((format!("{}/{}", layout.folder, names::ALL), all_kinds).into());
    let (output, change) = job.tree.replace(published, Plan::in_own_folders(Some(inputs), files))?;

    let kinds = layout.kinds.len();
    job.summary.add(change, profile_name(name), Some(format!("{release}, {}", count(kinds, "kind"))));
    let crds = gathered.projects.into_iter().chain(profile.listed.clone()).collect();
    let (policies, rules) = (builder.overlays().policy_names(), layout.rules.into_values().collect());
    let entry = ProfileEntry { release, feature_gates, pod_security, policies, crds, pins, kinds, rules, output };
    job.index.profiles.insert(name.to_owned(), entry);
    Ok(())
}

/// The exact version of each of the cluster's projects.
fn resolve_projects<'o>(job: &mut Job<'_>, cluster: &'o Cluster) -> Result<Vec<(&'o Project, ResolvedVersion)>> {
    let mut versions = Vec::new();
    for (project, choice) in &cluster.projects {
        let resolved = project.resolve(choice, Listing::Fresh)?;
        job.report_drift(&project.title(&resolved), &resolved.label, resolved.drift);
        versions.push((project, resolved));
    }
    Ok(versions)
}

fn inputs(settings: &Settings, cluster: &Cluster, projects: &[(&Project, ResolvedVersion)]) -> Result<Digest> {
    let documents = source::load_all(&cluster.sources)?.whole()?;
    let own = [
        settings.digest(&cluster.layers)?,
        Digest::of(format!("{:?}", cluster.release)),
        Document::digest_of(&documents),
    ];
    let of_projects = projects.iter().map(|(project, resolved)| project.digest_of(resolved));
    Ok(Digest::combine(own.into_iter().chain(of_projects)))
}

/// A profile records its own pins, since it may take a version that has no folder in `projects/`.
fn pins(projects: &[(&Project, ResolvedVersion)]) -> Result<BTreeMap<String, Pins>> {
    let mut pins = BTreeMap::new();
    for (project, resolved) in projects {
        if let Some(version) = project.pinned_name(resolved) {
            let pin = project.pin(resolved, &project.load(resolved)?.documents);
            pins.insert(project.name.clone(), Pins::from([(version, pin)]));
        }
    }
    Ok(pins)
}

/// A profile's folder, as it is put together from its builds. Paths are relative to it.
#[derive(Default)]
struct Layout<'o> {
    folder: String,
    files: BTreeMap<String, PlannedFile<'o>>,
    /// The path of each kind that is no List.
    kinds: BTreeSet<String>,
    custom: BTreeMap<String, CustomFile>,
    /// By id and message.
    rules: BTreeMap<(String, String), AddedRule>,
}

impl<'o> Layout<'o> {
    /// A kind that comes again has the better definition, and replaces the first.
    fn add(&mut self, output: &'o Output) {
        let by_name_in_flavor: BTreeMap<&str, _> =
            output.files.iter().filter_map(|file| Some((file.path.split_once('/')?.1, file))).collect();
        let mut add_file = |path: String, name_in_flavor: &str| {
            if let Some(&file) = by_name_in_flavor.get(name_in_flavor) {
                let render = move |bytes: &mut Vec<u8>| output.render(file, bytes);
                self.files.insert(path.clone(), PlannedFile::infallible(format!("{}/{path}", self.folder), render));
            }
        };
        add_file(BUILT_IN.to_owned(), names::ALL);
        for report in output.inventory.reports() {
            let (name, root) = (&report.kind.name, &report.root);
            let in_group = |group: &str| GroupVersionKind { group: group.to_owned(), ..name.clone() };
            let groups = if name.group.is_empty() { CORE_GROUP.to_vec() } else { vec![name.group.as_str()] };
            for group in &groups {
                add_file(names::of_custom_kind(&in_group(group)), &root.file);
            }
            let path = names::of_custom_kind(&in_group(groups[0]));
            if !report.is_list() {
                self.kinds.insert(path.clone());
            }
            if !report.is_list() {
                add_rules(&mut self.rules, &output.inventory, &report);
            }
            if root.is_custom {
                let api_version = name.api_version();
                self.custom.insert(path.clone(), CustomFile { api_version, kind: name.kind.clone(), path });
            }
        }
    }
}

/// Notes the kind and its paths in each rule that the profile adds to it.
fn add_rules(rules: &mut BTreeMap<(String, String), AddedRule>, inventory: &Inventory, report: &KindReport) {
    let is_added = |rule: &Rule| rule.author == Author::User;
    let added: Vec<&ListedRule> = report.rules_of_every_phase().filter(|listed| is_added(&listed.rule)).collect();
    if added.is_empty() {
        return;
    }
    let all_paths = inventory.paths_of_rules(&report.root, is_added);
    for ListedRule { rule, place, .. } in added {
        let paths = all_paths.get(&(rule.id.as_str(), &rule.message));
        let paths = paths.map_or_else(|| vec![place.clone()], |paths| paths.iter().cloned().collect());
        let key = (rule.id.clone(), rule.message.to_string());
        rules.entry(key).or_insert_with(|| AddedRule::new(rule, &paths[0])).add_kind(&report.root.kind, rule, paths);
    }
}
