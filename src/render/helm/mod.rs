//! Renders a chart with the real helm, version 3 or 4.

mod chart;
mod failure;
mod origin;
mod stand_ins;
mod unused;
mod values;

use std::cell::LazyCell;
use std::sync::Arc;

use serde_json::Value;

pub(super) use self::chart::Chart;
use self::origin::Templated;
pub(super) use self::origin::line_in_template;
use self::values::Values;
pub(super) use self::values::{typed, values_file};
use super::kustomize;
use super::outcome::{Cause, Object, Stop};
use super::target::{Rendered, Run};
use super::trace::Site;
use crate::read::yaml;
use crate::source::renderers::{RenderError, Stage};
use crate::unknown;

/// A chart with all that it is rendered with.
pub(super) struct Release {
    chart: Arc<Chart>,
    name: String,
    /// Where it is declared.
    site: Site,
    pub namespace: Option<String>,
    pub values: Values,
    /// Those that the chart is told of besides the cluster's built-in ones.
    pub api_versions: Vec<String>,
    pub has_crds: bool,
    pub has_tests: bool,
    pub checks_schema: bool,
    /// Whether it may have more values than the repository shows.
    pub is_partial: bool,
    /// Whether these are only the chart's own values, which need not be enough.
    is_bare: bool,
}

/// An object of helm's output, with the template that it has come from, such as `app/templates/web.yaml`.
#[derive(Clone, PartialEq)]
struct Manifest {
    template: String,
    value: Value,
}

type Output = Result<Vec<Manifest>, RenderError>;

/// The chart on a stage, where it can be rendered with any values.
struct Renderer {
    stage: Stage,
    name: String,
    options: Vec<String>,
}

/// For a chart that is a target itself, with its own values and perhaps a file of `ci/`.
pub(super) fn render_own(run: &mut Run, folder: &str, values: Option<&str>) -> Rendered {
    let (tree, site) = (Arc::clone(&run.repository.tree), run.target.declaration.site.clone());
    let chart = Arc::new(Chart::load(run, &tree, folder, &site)?);
    if chart.is_library() {
        return Err(Stop::NoTarget);
    }
    let has_other_values = run.known.is_deployed_chart(folder) || chart.has_values_for_tests();
    let mut release = Release::new(chart, "release", &site);
    for document in values.map(|path| values_file(run, &tree, "", &site.giving(path))).transpose()?.unwrap_or_default()
    {
        release.values.add(&document);
    }
    (release.has_tests, release.is_bare) = (true, values.is_none());
    // Only what is deployed must be whole.
    release.is_partial = release.is_bare && run.known.is_deployed_chart(folder);
    match release.render(run) {
        Err(Stop::Skipped(Cause::NeedsValues, _)) if has_other_values => Err(Stop::NoTarget),
        rendered => rendered,
    }
}

impl Release {
    pub(super) fn new(chart: Arc<Chart>, name: &str, site: &Site) -> Self {
        Self {
            chart,
            name: name.to_owned(),
            site: site.clone(),
            namespace: None,
            values: Values::default(),
            api_versions: Vec::new(),
            has_crds: true,
            has_tests: false,
            checks_schema: true,
            is_partial: false,
            is_bare: false,
        }
    }

    pub(super) fn render(mut self, run: &mut Run) -> Rendered {
        run.stop_if_dry()?;
        let missing = self.chart.missing_with(&self.values.merged);
        self.is_partial |= run.target.declaration.is_partial || missing.is_some();
        let mut renderer = Renderer::new(&self, run).map_err(|error| run.not_run(error, &self.site))?;
        let mut outcome = stand_ins::render(&renderer, &self);
        // A chart may refuse to render until it is told that the cluster has an operator's CRDs.
        if let (Err(RenderError::Refused(_)), asked @ [_, ..]) =
            (&outcome.output, &self.chart.custom_api_versions()[..])
        {
            renderer.options.extend(asked.iter().map(|version| format!("--api-versions={version}")));
            outcome = stand_ins::render(&renderer, &self);
        }
        let mut manifests = match outcome.output {
            Ok(manifests) => manifests,
            Err(RenderError::Refused(_)) if let Some((cause, site)) = missing => {
                return Err(Stop::Skipped(cause, site));
            }
            Err(RenderError::Refused(_)) if outcome.is_partial && !self.is_bare => {
                return Err(Stop::Skipped(Cause::UnknownValue, self.site.clone()));
            }
            Err(RenderError::Refused(said)) => return Err(failure::explain(run, &renderer, &self, &said)),
            Err(error) => return Err(run.not_run(error, &self.site)),
        };
        run.notes.skipped.extend(missing);
        if !outcome.is_partial {
            run.notes.problems.extend(unused::warnings(&renderer, &self, &outcome.values, &manifests));
        }
        // helm claims every version that it was built with, also those that this release no longer serves.
        let served = &run.repository.capabilities.api_versions;
        manifests.retain(|manifest| {
            manifest.value["apiVersion"]
                .as_str()
                .is_none_or(|version| served.contains(version) || !self.chart.asks_for_built_in(version))
        });

        let release = Arc::new(self);
        let reads_revision = LazyCell::new(|| release.chart.mentions(".Release.Revision"));
        let object = |Manifest { template, value }: Manifest| {
            let file = release.chart.template(&template);
            let source = file.as_ref().filter(|file| file.path.is_some()).map_or(template, |file| file.name.clone());
            // Offline, `lookup` finds nothing.
            let is_partial = outcome.is_partial || file.as_ref().is_some_and(|file| file.mentions("lookup "));
            let mut numbers =
                value["metadata"]["name"].as_str().unwrap_or_default().split(|letter: char| !letter.is_ascii_digit());
            let is_named_by_revision = numbers.any(|number| number.trim_start_matches('0') == "1") && *reads_revision;
            let site = Site::new(value, Templated { release: Arc::clone(&release), file });
            Object { site, source, namespace: release.namespace.clone(), is_partial, is_named_by_revision }
        };
        let objects: Vec<Object> = manifests.into_iter().map(object).collect();
        run.refuse_duplicates(&objects);
        Ok(objects)
    }
}

impl Renderer {
    fn new(release: &Release, run: &Run) -> Result<Self, RenderError> {
        let (mut stage, capabilities) =
            (Stage::new(run.repository.options.outputs.clone())?, run.repository.capabilities);
        for (path, file) in release.chart.files_to_stage(release.checks_schema, run.repository.options.may_fetch) {
            stage.write(&format!("chart/{path}"), &file.bytes)?;
        }
        let api_versions: Vec<&str> =
            capabilities.api_versions.iter().chain(&release.api_versions).map(String::as_str).collect();
        let mut options = vec![
            format!("--kube-version={}", capabilities.release),
            format!("--api-versions={}", api_versions.join(",")),
        ];
        // A command line is there for every user of the machine to see.
        let harmless = |name: &str| {
            if run.notes.secrets.are_in(name) { "name".to_owned() } else { unknown::filled_with(name, "name") }
        };
        options.push(format!("--namespace={}", harmless(release.namespace.as_deref().unwrap_or("default"))));
        options.extend(release.has_crds.then(|| "--include-crds".to_owned()));
        options.extend((!release.has_tests).then(|| "--skip-tests".to_owned()));
        Ok(Self { stage, name: harmless(&release.name), options })
    }

    fn render(&self, values: &Value) -> Output {
        let text = self.stage.helm_template(&self.name, &self.options, &values.to_string())?;
        let (mut manifests, mut template) = (Vec::new(), "");
        for chunk in yaml::split(&text) {
            // A file of CRDs has this line only before its first document.
            template = source_comment(chunk.text).unwrap_or(template);
            let unreadable = |cause| RenderError::Refused(format!("the output of {template} cannot be read: {cause}"));
            let values = kustomize::parse(chunk.text).map_err(unreadable)?;
            manifests.extend(values.into_iter().map(|value| Manifest { template: template.to_owned(), value }));
        }
        Ok(manifests)
    }
}

/// The template that helm names in a comment at the start of a document.
pub(super) fn source_comment(document: &str) -> Option<&str> {
    let mut comments = document.lines().take_while(|line| line.is_empty() || line.starts_with(['#', '-']));
    comments.find_map(|line| line.strip_prefix("# Source: ")).map(str::trim)
}
