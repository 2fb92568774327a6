//! Validates the objects of a rendered target, and puts each finding at the line to edit.

use std::cell::LazyCell;
use std::collections::HashSet;

use rayon::prelude::*;

use super::base::Partner;
use super::checker::Run;
use super::finding::{Finding, Report, Subject};
use super::{delivery, locate};
use crate::render::{Certainty, Object, Place, Problem, Query, RenderedTarget, Secrets, has_variable};
use crate::validate::Diagnostic;

/// `as_written` are the findings in the files that were taken as they are.
pub(super) fn check_target(run: Run, target: &RenderedTarget, as_written: &[&Finding]) -> Report {
    let (kinds, mut report) = (run.kinds, Report::default());
    let partners = partners_of(run, target);
    let check = |(object, partner): (&Object, &Option<Partner>)| {
        let request = delivery::request(object.site.value(), Some(target), run.method, partner.map(|own| own.earlier));
        kinds.check(object.site.value(), object.namespace.as_deref(), request)
    };
    let verdicts: Vec<_> = target.objects.par_iter().zip(&partners).map(check).collect();
    for (object, partner) in target.objects.iter().zip(&partners) {
        report.summary.count_change(object.site.value(), partner.map(|own| own.earlier.object));
    }
    let secrets = LazyCell::new(|| TargetSecrets::of(target, &partners));
    report.summary.objects = verdicts.len();
    report.summary.unknown_objects = verdicts.iter().filter(|verdict| !verdict.has_schema).count();

    let has_known_cause =
        || as_written.iter().any(|finding| finding.stops_renderers() && target.suspects.contains(&finding.file));
    let is_news = |problem: &&Problem| {
        !kinds.overlays.skips(problem.rule) && (problem.rule != "render/failed" || !has_known_cause())
    };
    for problem in target.problems.iter().filter(is_news) {
        report.findings.push(in_target(target, Place::clone(&problem.place), None, problem.into()));
    }
    for (object, verdict) in target.objects.iter().zip(verdicts) {
        let before_patches =
            (!verdict.diagnostics.is_empty()).then(|| rules_broken_before_patches(run, target, object)).flatten();
        for mut diagnostic in verdict.diagnostics {
            let is_about_a_change = diagnostic.is_about_a_change();
            diagnostic
                .withhold_values_if(|value| secrets.rendered.are_in_value(value) || secrets.taken.are_in_value(value));
            let is_due_to_patch =
                !is_about_a_change && before_patches.as_ref().is_some_and(|rules| !rules.contains(&diagnostic.rule));
            let place = object.site.place_of(Query {
                path: &diagnostic.path.0,
                is_about_key: diagnostic.is_about_key,
                is_due_to_patch,
            });
            if !object.is_partial || is_wrong_whatever_is_added(&diagnostic, &place) {
                report.findings.push(in_target(target, place, Some(object), diagnostic));
            }
        }
    }
    report.findings.iter_mut().for_each(|finding| secrets.hide_in(finding));
    report
}

/// For each object of the target.
fn partners_of<'r>(run: Run<'r, '_>, target: &'r RenderedTarget) -> Vec<Option<Partner<'r>>> {
    let unit = run.partners.map(|partners| (partners, partners.unit_of_target(target)));
    let partner = |object: &'r Object| {
        let (partners, unit) = unit.as_ref().filter(|_| !(object.is_named_by_revision && target.is_release))?;
        partners.of(unit, object.site.value(), object.namespace.as_deref())
    };
    target.objects.iter().map(partner).collect()
}

/// None if it was not patched, or if its variables leave that open.
fn rules_broken_before_patches(run: Run, target: &RenderedTarget, object: &Object) -> Option<Vec<String>> {
    let unpatched = object.site.unpatched().filter(|unpatched| !has_variable(unpatched.value()))?;
    let request = delivery::request(unpatched.value(), Some(target), run.method, None);
    Some(
        run.kinds
            .check(unpatched.value(), None, request)
            .diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.rule)
            .collect(),
    )
}

fn is_wrong_whatever_is_added(diagnostic: &Diagnostic, place: &Place) -> bool {
    !diagnostic.is_error()
        || diagnostic.rule.starts_with("kind/")
        || diagnostic.is_about_one_value() && (diagnostic.is_about_key || place.has_value())
}

fn in_target(
    target: &RenderedTarget,
    mut place: Place,
    object: Option<&Object>,
    mut diagnostic: Diagnostic,
) -> Finding {
    if place.may_be_secret() && place.certainty == Certainty::Written && !target.secrets.is_empty() {
        diagnostic.withhold_input();
    }
    let mut via = target.via.clone();
    via.extend(object.map(|object| object.source.clone()));
    if !place.is_local {
        // Nobody here can edit a file that was downloaded.
        via.push(format!("{}:{}", place.file.name, place.line));
        place = Place { certainty: Certainty::Untraced, ..target.declaration.place() };
    }
    let mut finding = locate::at_place(&place, diagnostic);
    if let Some(object) = object {
        finding.name_subject(Subject::of(object.site.value()));
        if place.certainty == Certainty::Untraced {
            finding.message.push_str(" (in the rendered object; the line that sets it could not be told)");
        }
    }
    via.retain(|file| *file != finding.file);
    via.dedup();
    Finding { via, ..finding }
}

/// A value goes from the line that a finding shows into a Secret, and from a Secret into any field.
#[derive(Default)]
struct TargetSecrets {
    /// The values of the Secrets among its objects.
    rendered: Secrets,
    /// Those that it has taken from other Secrets.
    taken: Secrets,
}

impl TargetSecrets {
    /// A finding may quote the earlier state too.
    fn of(target: &RenderedTarget, partners: &[Option<Partner>]) -> Self {
        let (mut secrets, mut seen) = (Self::default(), HashSet::new());
        let states = partners.iter().flatten().filter_map(|partner| partner.target).chain([target]);
        for state in states.filter(|state| seen.insert(std::ptr::from_ref(*state))) {
            state.objects.iter().for_each(|object| secrets.rendered.add_object(object.site.value()));
            secrets.taken.extend(&state.secrets);
        }
        secrets
    }

    fn hide_in(&self, finding: &mut Finding) {
        let shows_secret = [&self.rendered, &self.taken].iter().any(|secrets| secrets.are_in(&finding.snippet.text));
        if shows_secret || finding.subject.kind == "Secret" {
            finding.snippet = Default::default();
        }
        let texts = [&mut finding.message, &mut finding.path].into_iter().chain(&mut finding.object);
        texts.for_each(|text| *text = self.taken.hidden_in(text));
    }
}

impl From<&Problem> for Diagnostic {
    fn from(problem: &Problem) -> Self {
        let error = Self::error(Vec::new(), problem.rule, problem.message.clone());
        if problem.is_error { error } else { error.into_warning() }
    }
}
