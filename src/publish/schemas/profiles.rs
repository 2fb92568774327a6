//! Publishes each profile as one folder, with its built-in and its custom kinds side by side.

use std::collections::{BTreeMap, BTreeSet};

use super::releases::Wanted;
use crate::catalog::gather::{Order, gather};
use crate::catalog::project::{Listing, Project};
use crate::catalog::resolve::Edition;
use crate::digest::Digest;
use crate::emit::dispatch::{self, CustomFile};
use crate::emit::{Flavor, names};
use crate::error::Result;
use crate::model::KindName;
use crate::overlay::pod_security::Level;
use crate::pipeline::{Builder, Output, Settings};
use crate::publish::config::profile::Profile;
use crate::publish::job::{Job, Outcome};
use crate::publish::summary::Change;
use crate::source::{self, Document};
use crate::store::index::{AddedRule, Pins, ProfileEntry};
use crate::store::paths::{PROFILES, folder_of};
use crate::store::tree::Plan;
use crate::words::count;

/// kubeconform calls the core group by the first name, and flux-schema by the second.
const CORE_GROUP: [&str; 2] = ["v1", "core"];
/// The release's own `all.json`.
const BUILT_IN: &str = "built-in.json";

fn label(name: &str) -> String {
    format!("profile {name}")
}

pub(crate) fn publish(job: &mut Job<'_>, wanted: &Wanted) {
    for (name, profile) in &job.config.profiles {
        if let Err(errors) = publish_one(job, name, profile, wanted) {
            job.summary.fail(label(name), errors);
        }
    }
}

pub(crate) fn settle_dropped(job: &mut Job<'_>, prune: bool) {
    let dropped: Vec<String> =
        job.index.profiles.keys().filter(|name| !job.config.profiles.contains_key(*name)).cloned().collect();
    for name in dropped {
        if prune {
            job.index.profiles.remove(&name);
            job.summary.changes.push((Change::Remove, label(&name), None));
        } else if job.summary.errors.is_empty() {
            job.summary.kept.push(label(&name));
        }
    }
}

/// All of it or none, since a gate that lacks one operator's kinds fails on them.
fn publish_one(job: &mut Job<'_>, name: &str, profile: &Profile, wanted: &Wanted) -> Outcome<()> {
    let single = |error| vec![error];
    let settings =
        Settings { flavors: vec![Flavor::StandaloneStrict], all_types: false, ..profile.settings().map_err(single)? };
    let mut order = profile.order(wanted.iter().map(|(release, spec)| (*release, &spec.source)));
    for (project, _) in &mut order.projects {
        project.pins = job.index.pins_of(&project.name);
    }
    let projects = resolve_projects(job, &order).map_err(single)?;
    let inputs = inputs(&settings, &order, &projects).map_err(single)?;
    let published = job.index.profiles.get(name).map(|entry| entry.output.clone());
    if published.as_ref().is_some_and(|part| job.tree.is_current(part, inputs)) {
        return Ok(());
    }
    let pins = pins(&projects).map_err(single)?;
    let (feature_gates, pod_security) =
        (settings.feature_gates.by_name(), settings.pod_security.map(Level::name).map(str::to_owned));
    let (builder, mut outputs) = (Builder::new(settings).map_err(single)?, Vec::new());
    let receive = &mut |output: Output| {
        output.warnings.iter().for_each(|warning| (job.warn)(&format!("{}: {warning}", label(name))));
        outputs.push(output);
        Ok(())
    };
    let gathered = gather(&builder, &order, receive).map_err(single)?;
    let Some(release) = outputs.iter().find_map(|output| output.release).filter(|_| gathered.failures.is_empty())
    else {
        return Err(gathered.failures);
    };

    let Layout { files, kinds, rules, all } = Layout::of(&outputs);
    let render = |number: usize, bytes: &mut Vec<u8>| {
        match files.get(number) {
            Some((_, output, file)) => output.render(&output.files[*file], bytes),
            None => bytes.extend(&all),
        }
        Ok(())
    };
    let names = files.iter().map(|(path, ..)| path.as_str()).chain([names::ALL]);
    let paths: Vec<String> = names.map(|path| format!("{PROFILES}/{name}/{path}")).collect();
    let folders: BTreeSet<String> = paths.iter().map(|path| folder_of(path).to_owned()).collect();
    let before = published.map(|part| job.before(&part));
    let output = job.tree.write(Plan { inputs: Some(inputs), folders, paths, render: &render }).map_err(single)?;
    job.note_change(label(name), format!("{release}, {}", count(kinds, "kind")), before, &output);
    let crds = gathered.projects.into_iter().chain(profile.listed.iter().map(|(name, _)| name.clone())).collect();
    let policies = builder.overlays().policy_names();
    job.index.profiles.insert(
        name.to_owned(),
        ProfileEntry { release, feature_gates, pod_security, policies, crds, pins, kinds, rules, output },
    );
    Ok(())
}

/// The exact version of each of the order's projects.
fn resolve_projects<'o>(job: &mut Job<'_>, order: &'o Order) -> Result<Vec<(&'o Project, Edition)>> {
    let mut resolved = Vec::new();
    for (project, choice) in &order.projects {
        let edition = project.editions(std::slice::from_ref(choice), Listing::Fresh)?.swap_remove(0);
        job.report_drift(&project.title(&edition), &edition.label, edition.drift);
        resolved.push((project, edition));
    }
    Ok(resolved)
}

fn inputs(settings: &Settings, order: &Order, projects: &[(&Project, Edition)]) -> Result<Digest> {
    let documents = source::load_all(&order.sources)?.whole()?;
    let own = [settings.digest()?, Digest::of(format!("{:?}", order.release)), Document::digest_of(&documents)];
    let of_projects = projects.iter().map(|(project, edition)| project.digest_of(edition));
    Ok(Digest::combine(own.into_iter().chain(of_projects)))
}

/// A profile records its own pins, since it may take a version that has no folder in `projects/`.
fn pins(projects: &[(&Project, Edition)]) -> Result<BTreeMap<String, Pins>> {
    let mut pins = BTreeMap::new();
    for (project, edition) in projects {
        if let Some(version) = project.pinned_name(edition) {
            let pin = project.pin(edition, &project.load(edition)?.documents);
            pins.insert(project.name.clone(), Pins::from([(version, pin)]));
        }
    }
    Ok(pins)
}

struct Layout<'o> {
    /// Each path in the profile's folder, with its output and the position of its file there.
    files: Vec<(String, &'o Output, usize)>,
    kinds: usize,
    rules: Vec<AddedRule>,
    all: Vec<u8>,
}

impl<'o> Layout<'o> {
    /// A kind that comes again has the better definition.
    fn of(outputs: &'o [Output]) -> Self {
        let (mut files, mut custom, mut kinds) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        let mut rules: BTreeMap<String, AddedRule> = BTreeMap::new();
        for output in outputs {
            let within_folder = output
                .files
                .iter()
                .enumerate()
                .filter_map(|(position, file)| Some((file.path.split_once('/')?.1, position)));
            let positions: BTreeMap<&str, usize> = within_folder.collect();
            files.extend(positions.get(names::ALL).map(|position| (BUILT_IN.to_owned(), (output, *position))));
            for report in output.reports() {
                let groups = if report.group.is_empty() { CORE_GROUP.to_vec() } else { vec![report.group.as_str()] };
                let name = |group: &str| KindName {
                    group: group.to_owned(),
                    version: report.version.clone(),
                    kind: report.kind.clone(),
                };
                let (path, position) = (names::of_custom_kind(&name(groups[0])), positions[report.file.as_str()]);
                files.extend(groups.iter().map(|group| (names::of_custom_kind(&name(group)), (output, position))));
                kinds.extend((!report.list).then(|| path.clone()));
                for rule in report.added_rules() {
                    let first = rules.entry(rule.id.clone()).or_insert(rule.clone());
                    first.shortfall = first.shortfall.take().or(rule.shortfall);
                }
                if report.custom {
                    custom.insert(
                        path.clone(),
                        CustomFile { api_version: name(&report.group).api_version(), kind: report.kind.clone(), path },
                    );
                }
            }
        }
        Self {
            files: files.into_iter().map(|(path, (output, position))| (path, output, position)).collect(),
            kinds: kinds.len(),
            rules: rules.into_values().collect(),
            all: dispatch::of_tree(Some(BUILT_IN), custom.into_values().collect()),
        }
    }
}
