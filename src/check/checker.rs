//! Runs a check: each file that is taken as it is written is parsed, validated and its findings located, and then the
//! rendered targets follow.
//!
//! Files are read a piece at a time, so memory does not grow with their size.

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use super::base::{Base, Partners, Unit};
use super::config::CheckConfig;
use super::finding::{Finding, NotChecked, Reason, Report, Summary};
use super::kinds::{Kinds, Verdict};
use super::locate::{self, Locator};
use super::validator::{Loaded, Validator};
use super::{delivery, rendered, rule_ids, type_meta};
use crate::error::{Position, Warn};
use crate::overlay::Overlays;
use crate::read::manifests::{self, ParsedDocument, kustomization};
use crate::read::{Problem, yaml};
use crate::render::{LooseFile, Placeholders, Rendering, Role};
use crate::source::stream::{Opener, Origin, Piece, Stream};
use crate::validate::{Diagnostic, Method, Request};

/// What is to be checked.
pub(crate) struct Checked<'c> {
    /// As the user has named them.
    pub paths: &'c [String],
    pub rendering: &'c Rendering,
    /// The names of the files that were left out, and what tells that of any other.
    pub excluded: Vec<String>,
    pub opener: Opener,
    pub config: &'c CheckConfig,
    /// It wins over what the targets say.
    pub method: Option<Method>,
    pub base: Option<&'c Base>,
}

/// What is the same for every object of a check.
#[derive(Clone, Copy)]
pub(super) struct Run<'r, 'm> {
    pub kinds: &'r Kinds<'m>,
    pub method: Option<Method>,
    pub partners: Option<&'r Partners<'r, 'm>>,
}

impl Validator {
    /// The report is still to be [concluded](Report::conclude).
    pub(crate) fn check(&self, checked: Checked, warn: Warn) -> Report {
        let Checked { paths, rendering, excluded, mut opener, config, method, base } = checked;
        let Loaded { overlays, models, .. } = self.loaded();
        let (as_written, mut of_targets) = self.with_kinds(|kinds| {
            let mut partners = base.map(|base| Partners::new(base, rendering, kinds));
            let of_base = partners.as_mut().map(|partners| std::mem::take(&mut partners.warnings));
            let run = Run { kinds, method, partners: partners.as_ref() };
            let files = rendering.files.par_iter().map(|file| check_file(run, file, &rendering.placeholders));
            let as_written = files.reduce(Report::default, Report::followed_by);
            let causes: Vec<&Finding> =
                as_written.findings.iter().filter(|finding| finding.stops_renderers()).collect();
            let targets = rendering.targets.par_iter().map(|target| rendered::check_target(run, target, &causes));
            let mut of_targets = targets.reduce(Report::default, Report::followed_by);
            of_targets.findings.extend(of_base.into_iter().flatten());
            (as_written, of_targets)
        });
        let warnings = rendering.warnings.iter().filter(|warning| !overlays.skips(warning.rule));
        of_targets.findings.extend(warnings.map(|warning| locate::at_place(&warning.place, warning.into())));
        of_targets.findings.retain(|finding| !opener.excludes(&finding.file));
        of_targets.findings.sort_by_cached_key(|finding| (finding.file.clone(), finding.line, finding.column));

        let mut report = as_written.followed_by(of_targets);
        if !rendering.targets.is_empty() {
            report.drop_repeats();
        }
        config.ignore(&mut report, paths);
        report.summary.base = base.map(|base| base.name.clone());
        report.summary.release = models.release.to_string();
        report.summary.excluded_files = excluded.len();
        report.summary.rendered_targets = rendering.rendered;
        report.summary.unrendered_targets.clone_from(&rendering.not_rendered);
        report.not_checked.extend(excluded.into_iter().map(|file| NotChecked { file, reason: Reason::Excluded }));
        report.rule_descriptions = rule_ids::describe(&report.findings, overlays);
        if report.summary.unknown_objects > 0 {
            models.unreadable_crds.iter().for_each(|error| warn(&error.to_string()));
        }
        if report.summary.objects == 0 && report.findings.is_empty() {
            warn("no object was found, so nothing was checked");
        }
        report
    }
}

const CR_SEPARATOR: &str = "lines end in CR alone, so kubectl does not see the `---` lines; save it with LF line ends";
const NO_OBJECTS: &str = "it holds no object; did the command that made it fail?";
const STRAY: &str =
    "this document has no apiVersion and kind, so kubectl refuses it; remove it, or the `---` before it";

/// What one document of a file has turned out to be.
enum Outcome {
    Checked(Box<Report>),
    /// Data that is no manifest, with its first line.
    Other(u64),
    Empty,
}

/// What is known of a file so far.
struct FileCheck<'c, 'm> {
    run: Run<'c, 'm>,
    stream: &'c Stream,
    /// How the earlier state knows it.
    unit: Option<Unit>,
    /// Whether only its names and types are checked.
    is_fragment: bool,
    placeholders: &'c Placeholders,
    report: Report,
    has_manifest: bool,
    /// The first line of each document that is no manifest. Whether that is an error depends on the rest of the file.
    other_documents: Vec<u64>,
}

fn check_file(run: Run, LooseFile { stream, role }: &LooseFile, placeholders: &Placeholders) -> Report {
    let (is_fragment, mut report) = (*role == Role::Fragment, Report::default());
    report.summary.files = 1;
    if *role > Role::Fragment {
        return report;
    }
    let unit = run.partners.map(|partners| partners.unit_of_file(&stream.name));
    let mut file = FileCheck {
        run,
        stream,
        unit,
        is_fragment,
        placeholders,
        report,
        has_manifest: false,
        other_documents: Vec::new(),
    };
    for piece in stream.pieces() {
        match piece {
            Ok(piece) => file.check_piece(&piece),
            Err(error) => file.add_error(error.position().map_or(1, |at| at.line), "input/unreadable", error.cause()),
        }
    }
    file.finish(run.kinds.overlays)
}

impl FileCheck<'_, '_> {
    fn check_piece(&mut self, piece: &Piece) {
        let check = |parsed: ParsedDocument| self.check_document(piece, &parsed);
        for outcome in manifests::documents(&piece.document, |_| true, check) {
            match outcome {
                Outcome::Checked(found) => {
                    self.report = std::mem::take(&mut self.report).followed_by(*found);
                    self.has_manifest = true;
                }
                Outcome::Other(line) => self.other_documents.push(piece.lines_before + line),
                Outcome::Empty => {}
            }
        }
        if self.report.summary.objects > 0 && hides_documents(piece) {
            self.add_error(piece.lines_before + 1, "input/syntax", CR_SEPARATOR);
        }
    }

    fn check_document(&self, piece: &Piece, parsed: &ParsedDocument) -> Outcome {
        let (stream, kinds) = (self.stream, self.run.kinds);
        // Dot-folders are full of other tools' settings, such as JSON with comments.
        let is_foreign = || stream.origin == Origin::Hidden && !parsed.text().to_lowercase().contains("apiversion");
        let has_error = parsed.errors().next().is_some();
        if parsed.objects.is_empty() && parsed.lists.is_empty() && !has_error {
            return Outcome::Empty;
        } else if !parsed.has_manifest() && (!has_error || is_foreign()) {
            return Outcome::Other(parsed.first_line());
        }

        let (mut report, mut diagnostics) = (Report::default(), Vec::new());
        // After a syntax error the objects are not what their author meant, and may be a mix of two.
        if !has_error {
            for list in &parsed.lists {
                let diagnostic =
                    type_meta::check_list(list).filter(|diagnostic| !kinds.overlays.skips(&diagnostic.rule));
                diagnostics.extend(diagnostic.map(|diagnostic| (list, vec![diagnostic])));
            }
            for object in &parsed.objects {
                let verdict = self.validate(&object.value, &mut report.summary);
                report.summary.objects += 1;
                report.summary.unknown_objects += usize::from(!verdict.has_schema);
                diagnostics.extend((!verdict.diagnostics.is_empty()).then_some((object, verdict.diagnostics)));
            }
        }

        let is_shown = |problem: &Problem| !problem.is_warning() || !kinds.overlays.skips("input/key");
        let problems: Vec<_> = parsed.problems.iter().filter(|found| is_shown(&found.problem)).collect();
        if !diagnostics.is_empty() || !problems.is_empty() {
            let locator = Locator::new(&stream.name, piece.lines_before, parsed);
            let in_text = problems
                .iter()
                .map(|found| locator.at_position(found.position, syntax_diagnostic(&found.problem, stream)));
            let in_objects = diagnostics.into_iter().flat_map(|(object, diagnostics)| {
                locator.in_object(object, diagnostics, stream.origin == Origin::Piped)
            });
            report.findings.extend(in_text.chain(in_objects));
        }
        Outcome::Checked(Box::new(report))
    }

    fn validate(&self, written: &Value, summary: &mut Summary) -> Verdict {
        let (Run { kinds, method, partners }, filled) = (self.run, self.placeholders.applied_to(written));
        let object = filled.as_ref().unwrap_or(written);
        if !self.is_fragment {
            let partner = partners.zip(self.unit.as_ref()).and_then(|(partners, unit)| partners.of(unit, object, None));
            summary.count_change(object, partner.map(|own| own.earlier.object));
            return kinds.check(object, None, delivery::request(object, None, method, partner.map(|own| own.earlier)));
        }
        let mut verdict = kinds.validate(&without_directives(object), None, Request::CREATE);
        verdict
            .diagnostics
            .retain(|diagnostic| ["decode/", "kind/"].iter().any(|start| diagnostic.rule.starts_with(start)));
        // A patch that has a `target` may say any kind.
        let mild = |diagnostic: Diagnostic| {
            if diagnostic.rule.starts_with("kind/") { diagnostic.into_warning() } else { diagnostic }
        };
        Verdict { diagnostics: verdict.diagnostics.into_iter().map(mild).collect(), ..verdict }
    }

    fn add_error(&mut self, line: u64, rule: &str, message: &str) {
        self.report.findings.push(Finding::new(
            &self.stream.name,
            Position::line(line),
            Diagnostic::error(Vec::new(), rule, message),
        ));
    }

    fn finish(mut self, overlays: &Overlays) -> Report {
        let (has_objects, has_findings) = (self.report.summary.objects > 0, !self.report.findings.is_empty());
        // kustomize reads only the first document of its file.
        let may_hold_others =
            kustomization::has_its_name(&self.stream.name) || self.is_fragment || overlays.skips("kind/missing");
        if self.stream.origin == Origin::Piped && !has_objects && !has_findings && !overlays.skips("input/no-objects") {
            self.add_error(1, "input/no-objects", NO_OBJECTS);
        } else if !self.has_manifest && !has_findings {
            self.report.summary.other_files = 1;
            self.report.not_checked.push(NotChecked { file: self.stream.name.clone(), reason: Reason::NoManifest });
        } else if has_objects && !may_hold_others {
            for line in std::mem::take(&mut self.other_documents) {
                self.add_error(line, "kind/missing", STRAY);
            }
        } else {
            self.report.summary.other_documents = self.other_documents.len();
        }
        self.report.findings.sort_by_key(|finding| (finding.line, finding.column, finding.severity));
        self.report
    }
}

/// kubectl's YAML parser takes a CR for a line end, but the code that splits a file into documents does not.
fn hides_documents(Piece { document, has_separator_with_cr, .. }: &Piece) -> bool {
    *has_separator_with_cr && (document.text.starts_with("---") || yaml::split(&document.text).len() > 1)
}

/// Without `$patch` and its like.
fn without_directives(patch: &Value) -> Value {
    match patch {
        Value::Array(items) => items.iter().map(without_directives).collect(),
        Value::Object(fields) => {
            let is_directive = |key: &str| {
                ["$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"]
                    .iter()
                    .any(|start| key.starts_with(start))
            };
            fields
                .iter()
                .filter(|(key, _)| !is_directive(key))
                .map(|(key, part)| (key, without_directives(part)))
                .collect()
        }
        scalar => scalar.clone(),
    }
}

fn syntax_diagnostic(problem: &Problem, stream: &Stream) -> Diagnostic {
    match problem {
        Problem::Template => {
            let message = "this is a template; check its chart's folder, or render it first, as in `helm template CHART | kubeschema check -`";
            // Such a folder that is no chart's is Ansible's or another tool's, and nobody applies it as it is.
            let is_another_tools = |(path, named): (&Path, &Path)| {
                path.strip_prefix(named).is_ok_and(|inside| inside.iter().any(|name| name == "templates"))
            };
            let error = Diagnostic::error(Vec::new(), "input/template", message);
            if stream.path_and_folder().is_some_and(is_another_tools) { error.into_warning() } else { error }
        }
        _ if problem.is_warning() => Diagnostic::warning(Vec::new(), "input/key", problem.to_string()),
        _ => Diagnostic::error(Vec::new(), "input/syntax", problem.to_string()),
    }
}
