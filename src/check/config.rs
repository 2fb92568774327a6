//! The `check:` section of `kubeschema.yaml`, and the findings that it accepts.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_saphyr::Spanned;

use super::finding::{Finding, Report};
use crate::error::Position;
use crate::read::config_values::{Many, Name, Scalar};
use crate::validate::{Diagnostic, Method};
use crate::wildcard::Wildcard;

/// As it is written. A key with no value is the same as no key.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckSection {
    pub profile: Option<Scalar<Name>>,
    pub fetch: Option<bool>,
    pub apply: Option<Method>,
    pub exclude: Option<Many<Scalar<Name>>>,
    pub vars: Option<BTreeMap<String, Scalar<String>>>,
    ignore: Option<Vec<IgnoreEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct IgnoreEntry {
    rule: Option<Scalar<String>>,
    group: Option<Scalar<String>>,
    kind: Option<Scalar<String>>,
    name: Option<Scalar<String>>,
    path: Option<Scalar<String>>,
    reason: Spanned<String>,
}

#[derive(Default)]
pub(crate) struct CheckConfig {
    pub file: PathBuf,
    pub section: CheckSection,
}

impl CheckConfig {
    fn folder(&self) -> PathBuf {
        Path::new(".").join(&self.file).parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default()
    }

    /// The way from the config's folder, where its paths start, to the working folder.
    pub(crate) fn way_to_working_folder(&self) -> PathBuf {
        let working_folder = Path::new(".").canonicalize().unwrap_or_default();
        working_folder.strip_prefix(self.folder()).map(Path::to_owned).unwrap_or_default()
    }

    /// Takes out the findings that an entry of `ignore` matches. Where `paths` hold the config's whole folder, an entry
    /// that matches none gets a warning.
    pub(super) fn ignore(&self, report: &mut Report, paths: &[String]) {
        let Some(entries) = self.section.ignore.as_ref().filter(|entries| !entries.is_empty()) else { return };
        let folder = self.folder();
        let mut patterns: Vec<_> = entries.iter().map(|entry| (entry.patterns(), false)).collect();
        let ignored = report.findings.extract_if(.., |finding| {
            let (subject, path) = (&finding.subject, path_from(&folder, &finding.file));
            let texts = [&finding.rule, &subject.group, &subject.kind, &subject.name, &path];
            let mut is_ignored = false;
            for (patterns, has_matched) in &mut patterns {
                let matches = patterns
                    .iter()
                    .zip(texts)
                    .all(|(pattern, text)| pattern.as_ref().is_none_or(|pattern| pattern.matches(text)));
                (*has_matched, is_ignored) = (*has_matched || matches, is_ignored || matches);
            }
            is_ignored
        });
        report.summary.ignored = ignored.count();

        let is_whole =
            paths.iter().any(|path| Path::new(path).canonicalize().is_ok_and(|path| folder.starts_with(path)));
        for (entry, _) in entries.iter().zip(patterns).filter(|(_, (_, has_matched))| is_whole && !has_matched) {
            let message = format!("this entry of `ignore` matches no finding, so it can go: {}", entry.reason.value);
            let warning = Diagnostic::warning(Vec::new(), "config/unused-ignore", message);
            report.findings.push(Finding::new(
                &self.file.display().to_string(),
                Position::line(entry.reason.referenced.line()),
                warning,
            ));
        }
    }
}

impl IgnoreEntry {
    /// For the rule, the group, the kind, the name and the path.
    fn patterns(&self) -> [Option<Wildcard>; 5] {
        let plain = |pattern: &Option<Scalar<String>>| pattern.as_ref().map(|Scalar(text)| Wildcard::new(text));
        // A folder stands for all that is in it, and `**/` for any folder or none.
        let path = self.path.as_ref().map(|Scalar(text)| {
            let text = text.trim_start_matches("./").trim_matches('/');
            let spellings = [text.to_owned(), text.replace("**/", "")];
            Wildcard::any_of(&spellings.map(|own| [format!("{own}/*"), own]).concat())
        });
        let rule = self.rule.as_ref().map(|Scalar(text)| Wildcard::ignoring_case(text));
        [rule, plain(&self.group), plain(&self.kind), plain(&self.name), path]
    }
}

/// With `/` between its parts.
fn path_from(folder: &Path, file: &str) -> String {
    let real = Path::new(file).canonicalize().unwrap_or_else(|_| file.into());
    let names =
        real.strip_prefix(folder).unwrap_or(Path::new(file)).components().filter(|part| *part != Component::CurDir);
    names.map(|name| name.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
