//! `kubeschema rules` lists the rules of each kind, and whether the schemas enforce them.

use std::collections::HashSet;
use std::process::ExitCode;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::conclude;
use super::options::{OverlayArgs, SourceArgs};
use crate::error::{Error, Result};
use crate::inventory::{Enforced, KindReport, ListedRule, Phase, Root, RuleCounts};
use crate::lower::SpotChecks;
use crate::model::GroupVersionKind;
use crate::model::gates::FeatureGates;
use crate::model::history;
use crate::model::release::Release;
use crate::pipeline::Settings;
use crate::source::Source;
use crate::terminal::{print_json, say};
use crate::words::count;

const EXAMPLES: &str = "\
Examples:
  kubeschema rules                           every rule of every kind
  kubeschema rules Deployment                what the schemas enforce in one, and what they do not
  kubeschema rules --spec crds/              each rule of some CRDs
  kubeschema rules autoscaling/v2/HorizontalPodAutoscaler --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A kind, such as Deployment, apps/Deployment or apps/v1/Deployment; sources may follow or take its place
    #[arg(value_name = "KIND")]
    words: Vec<String>,
    /// A file, folder or URL with specs or CRDs; repeatable [default: the bundled snapshot]
    #[arg(long, visible_alias = "source", value_name = "SOURCE")]
    spec: Vec<String>,
    #[command(flatten)]
    from: SourceArgs,
    #[command(flatten)]
    overlays: OverlayArgs,
    /// As given to `build`
    #[arg(long, value_name = "WHICH", default_value = "default")]
    spot_checks: SpotChecks,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(mut args: Args) -> Result<ExitCode> {
    let is_source = |word: &String| {
        let looks_like_kind =
            word.rsplit('/').next().is_some_and(|name| name.starts_with(char::is_uppercase) && !name.contains('.'));
        match word.parse() {
            Ok(Source::Path(path)) => !looks_like_kind && path.exists(),
            _ => true,
        }
    };
    let wanted = args.words.first().filter(|word| !is_source(word)).cloned();
    args.spec.extend(args.words.into_iter().skip(usize::from(wanted.is_some())));
    let (mut release, mut reports) = (None, IndexMap::new());
    let mut gates = FeatureGates::default();
    let cluster = args.from.cluster(args.overlays, &args.spec)?;
    let settings = Settings { spot_checks: args.spot_checks, ..Settings::default() };
    let gathered = args.from.build(&cluster, settings, &mut |output| {
        gates.clone_from(&output.feature_gates);
        release = release.or(output.release);
        reports.extend(output.inventory.reports().into_iter().map(|report| (report.root.file.clone(), report)));
        Ok(())
    })?;
    let mut reports: Vec<KindReport> = reports.into_values().collect();
    match &wanted {
        Some(wanted) => reports = choose(reports, wanted)?,
        None => reports.retain(|report| !report.is_list()),
    }
    reports.sort_by_cached_key(|KindReport { kind, .. }| {
        [&kind.name.group, &kind.name.kind, &kind.name.version].map(String::clone)
    });
    if args.json {
        let proven: Vec<String> = history::proven_releases().iter().map(ToString::to_string).collect();
        print_json(&json!({
            "release": release,
            "proven": release.map(|release| history::is_proven(release.minor)),
            "provenReleases": proven,
            "read": release.map(|release| history::is_read(release.minor)),
            "featureGates": gates,
            "kinds": Value::from_iter(reports.iter().map(kind_as_json)),
        }))?;
    } else {
        release.into_iter().for_each(|release| print_proof(release, &gates));
        let mut listed = wanted.is_none().then(HashSet::new);
        reports.iter().for_each(|report| print_kind(report, listed.as_mut()));
    }
    Ok(conclude(&gathered.failures))
}

fn choose(mut reports: Vec<KindReport>, wanted: &str) -> Result<Vec<KindReport>> {
    let names = |report: &KindReport| {
        let GroupVersionKind { group, version, kind } = &report.kind.name;
        let group = if group.is_empty() { "core" } else { group };
        [kind.clone(), format!("{group}/{kind}"), format!("{version}/{kind}"), format!("{group}/{version}/{kind}")]
    };
    let hint = crate::suggest::hint(
        wanted.rsplit('/').next().unwrap_or_default(),
        reports.iter().map(|report| report.root.kind.as_str()),
    );
    reports.retain(|report| names(report).iter().any(|name| name.eq_ignore_ascii_case(wanted)));
    if reports.is_empty() {
        return Err(Error::new(format!(
            "there is no kind `{wanted}`{}",
            if hint.is_empty() { "; pass its CRD with --spec, or its project with --crds" } else { &hint }
        )));
    }
    Ok(reports)
}

fn kind_as_json(report @ KindReport { kind, root, .. }: &KindReport) -> Value {
    json!({
        "group": kind.name.group,
        "version": kind.name.version,
        "kind": root.kind,
        "custom": root.is_custom,
        "list": report.is_list(),
        "file": root.file,
        "description": root.slot.description.as_ref().map(|text| text.plain()),
        "deprecated": report.deprecated,
        "offByDefault": root.off_by_default,
        "rules": rules_as_json(&report.rules),
        "updateRules": rules_as_json(&report.update_rules),
        "warnings": rules_as_json(&report.warnings),
        "unknown": report.unknown,
    })
}

/// People are told once of rules that say the same. A program looks a rule up by its id, so each id has an entry.
fn rules_as_json(rules: &[ListedRule]) -> Value {
    let by_id = rules.iter().flat_map(|listed| listed.rule.ids().map(move |id| (id, listed)));
    let mut seen = HashSet::new();
    let distinct = by_id.filter(|(id, listed)| seen.insert((*id, &listed.rule.message)));
    distinct.map(|(id, listed)| rule_as_json(id, listed)).collect()
}

fn rule_as_json(id: &str, ListedRule { place, rule, parts }: &ListedRule) -> Value {
    json!({
        "id": id,
        "sameAs": Value::from_iter(rule.ids().filter(|other| *other != id)),
        "place": place,
        "message": rule.message.to_string(),
        "expression": rule.cel(),
        "enforced": rule.enforced,
        "reason": rule.reason,
        "runByCheck": rule.is_run_by_check.or((rule.enforced == Enforced::Full).then_some(true)),
        "gates": rule.gates,
        "read": rule.is_unproven,
        "parts": Value::from_iter(parts.iter().map(|part| json!({"id": part.id, "message": part.message.to_string()}))),
    })
}

fn print_proof(release: Release, gates: &FeatureGates) {
    let proven = history::proven_releases();
    let listed: Vec<String> = proven.iter().map(ToString::to_string).collect();
    let caveat = if proven.contains(&release.minor) {
        ""
    } else if history::is_read(release.minor) {
        " This release is unproven: what it changes was read from upstream's source."
    } else {
        " This release is unproven: doubtful rules are left out, and its new rules are unknown."
    };
    let gates = if gates.is_empty() { String::new() } else { format!(", with the feature gates {gates}") };
    say!("Kubernetes {release}{gates}. The rules are proven against API servers of {}.{caveat}", listed.join(", "));
    say!("");
}

/// In an overview of all kinds, a rule is listed once, under the first kind that has it.
fn print_kind(report: &KindReport, mut listed: Option<&mut HashSet<String>>) {
    let Root { kind, api_version, off_by_default, .. } = &report.root;
    let RuleCounts { enforced, partial, unchecked, unknown } = report.rule_counts();
    let unknown = if unknown == 0 { String::new() } else { format!(", unknown at {}", count(unknown, "place")) };
    say!("{kind} ({api_version}): {enforced} enforced, {partial} in part, {unchecked} not enforced{unknown}");
    if let Some(deprecated) = &report.deprecated {
        say!("  Deprecated: {deprecated}");
    }
    if let Some(advice) = off_by_default {
        say!("  Off by default: {advice}");
    }
    if !report.unknown.is_empty() {
        say!("");
        say!("  Unknown");
    }
    for unknown in &report.unknown {
        say!("    at {}", place_in_words(&unknown.place));
        say!("        {}", unknown.reason);
    }
    let at_level = |level| Vec::from_iter(report.rules.iter().filter(|listed| listed.rule.enforced == level));
    for (heading, mut rules) in [
        ("Not enforced", at_level(Enforced::No)),
        ("Enforced in part", at_level(Enforced::Partial)),
        ("Enforced", at_level(Enforced::Full)),
        ("On an update, by `check --base`", report.update_rules.iter().collect()),
        ("Warnings, by `check`", report.warnings.iter().collect()),
    ] {
        rules.retain(|ListedRule { rule, .. }| {
            listed.as_mut().is_none_or(|listed| listed.insert(format!("{}\n{}", rule.id, rule.message)))
        });
        if !rules.is_empty() {
            say!("");
            say!("  {heading}");
        }
        rules.into_iter().for_each(print_rule);
    }
    say!("");
}

fn print_rule(ListedRule { place, rule, parts }: &ListedRule) {
    say!("    {}  at {}", rule.id, place_in_words(place));
    // A rule without a message shows its expression, which is often laid out over several lines.
    say!("        {}", rule.message.to_string().lines().map(str::trim).collect::<Vec<_>>().join(" "));
    if !rule.same_as.is_empty() {
        say!("        also stated by {}", rule.same_as.join(" and "));
    }
    if !rule.gates.is_empty() {
        say!("        with the feature gate {}", rule.gates.join(" and "));
    }
    if rule.is_unproven {
        say!("        read from upstream's source, and not proven");
    }
    if let Some(reason) = rule.reason.as_ref().filter(|_| rule.phase == Phase::Create) {
        say!("        why not: {reason}");
        match rule.is_run_by_check {
            Some(true) => say!("        `check` runs it"),
            Some(false) => say!("        `check` cannot run all of it either"),
            None => {}
        }
    }
    for part in parts {
        say!("        approximated by {}: {}", part.id, part.message);
    }
}

fn place_in_words(place: &str) -> &str {
    if place.is_empty() { "the object" } else { place }
}
