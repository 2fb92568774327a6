//! Validates the objects of a rendered target, and puts each finding at the line to edit.

use rayon::prelude::*;

use super::finding::{Finding, Report, Subject};
use super::kinds::Kinds;
use super::locate;
use crate::render::{Certainty, Object, Place, Problem, Query, RenderedTarget, Secrets, has_variable};
use crate::validate::Diagnostic;

/// `as_written` are the findings in the files that were taken as they are.
pub(super) fn check_target(kinds: &Kinds, target: &RenderedTarget, as_written: &[&Finding]) -> Report {
    let verdicts: Vec<_> = target
        .objects
        .par_iter()
        .map(|object| kinds.validate_in(object.site.value(), object.namespace.as_deref()))
        .collect();
    let mut report = Report::default();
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
            (!verdict.diagnostics.is_empty()).then(|| rules_broken_before_patches(kinds, object)).flatten();
        for diagnostic in verdict.diagnostics {
            let is_due_to_patch = before_patches.as_ref().is_some_and(|rules| !rules.contains(&diagnostic.rule));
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
    hide_secrets(target, &mut report.findings);
    report
}

/// None if it was not patched, or if its variables leave that open.
fn rules_broken_before_patches(kinds: &Kinds, object: &Object) -> Option<Vec<String>> {
    let unpatched = object.site.unpatched().filter(|unpatched| !has_variable(unpatched.value()))?;
    Some(kinds.validate(unpatched.value()).diagnostics.into_iter().map(|diagnostic| diagnostic.rule).collect())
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
fn hide_secrets(target: &RenderedTarget, findings: &mut [Finding]) {
    let mut rendered = Secrets::default();
    target.objects.iter().filter(|_| !findings.is_empty()).for_each(|object| rendered.add_object(object.site.value()));
    for finding in findings {
        let shows_secret = [&rendered, &target.secrets].iter().any(|secrets| secrets.are_in(&finding.snippet.text));
        if shows_secret || finding.subject.kind == "Secret" {
            finding.snippet = Default::default();
        }
        let texts = [&mut finding.message, &mut finding.path].into_iter().chain(&mut finding.object);
        texts.for_each(|text| *text = target.secrets.hidden_in(text));
    }
}

impl From<&Problem> for Diagnostic {
    fn from(problem: &Problem) -> Self {
        let error = Self::error(Vec::new(), problem.rule, problem.message.clone());
        if problem.is_error { error } else { error.into_warning() }
    }
}
