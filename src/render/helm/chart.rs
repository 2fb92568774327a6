//! A chart with its dependencies, as files in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::{Value, json};

use crate::merge::merge;
use crate::render::downloads::RemoteChart;
use crate::render::files::{self, File, Tree};
use crate::render::outcome::{Cause, Problem, Role, Stop};
use crate::render::survey::CHART_FILE;
use crate::render::target::{Rendered, Run};
use crate::render::trace::{Site, visit};
use crate::source::package::{self, MAX_CHART_BYTES};
use crate::source::work_tree::Unreadable;

const VALUES_FILE: &str = "values.yaml";
const SCHEMA_FILE: &str = "values.schema.json";
const DEEPEST_DEPENDENCY: usize = 10;

pub(in crate::render) struct Chart {
    /// By their paths in the chart. Each dependency is unpacked in a folder of `charts/`.
    files: BTreeMap<String, Arc<File>>,
    /// The dependencies that could not be had, each with why. An empty chart stands in for each.
    missing: Vec<(Cause, Site)>,
}

impl Chart {
    /// The chart in a folder. `site` is where it is named.
    pub(in crate::render) fn load(run: &mut Run, tree: &Tree, folder: &str, site: &Site) -> Rendered<Self> {
        Self::load_within(run, tree, folder, site, 0)
    }

    pub(in crate::render) fn download(run: &mut Run, remote: &RemoteChart, site: &Site) -> Rendered<Self> {
        let tree = run.download_chart(remote, site)?;
        Self::load(run, &tree, "", site)
    }

    fn load_within(run: &mut Run, tree: &Tree, folder: &str, site: &Site, depth: usize) -> Rendered<Self> {
        let fail = |run: &mut Run, rule, cause: &str| run.fail(Problem::error(rule, site.place(), cause));
        if depth > DEEPEST_DEPENDENCY {
            return Err(fail(run, "render/cycle", "the chart depends on itself"));
        } else if tree.file(&files::child(folder, CHART_FILE)).is_err() {
            return Err(fail(run, "render/path", &format!("`{folder:.200}` has no {CHART_FILE}")));
        }
        let (mut chart, mut size) = (Self { files: BTreeMap::new(), missing: Vec::new() }, 0);
        for path in tree.paths_under(folder) {
            let (Ok(file), own_path) = (tree.file(&path), files::beneath(folder, &path)) else { continue };
            size += file.bytes.len() as u64;
            if size > MAX_CHART_BYTES {
                return Err(fail(
                    run,
                    "render/failed",
                    &format!("the chart is larger than helm's limit of {} MB", MAX_CHART_BYTES >> 20),
                ));
            }
            let (if_rendered, otherwise) = roles(own_path, &file);
            run.uses(&file, if_rendered, otherwise);
            chart.add(own_path, file, depth).map_err(|cause| fail(run, "render/failed", &cause))?;
        }
        for own in [CHART_FILE, VALUES_FILE].iter().filter_map(|name| chart.files.get(*name)) {
            run.documents_of(own)?;
        }
        chart.add_dependencies(run, tree, folder, depth)?;
        Ok(chart)
    }

    fn add(&mut self, path: &str, file: Arc<File>, depth: usize) -> Result<(), String> {
        let is_packaged = files::split(files::split(path).0).1 == "charts" && depth <= DEEPEST_DEPENDENCY;
        let Some(folder) = path.strip_suffix(".tgz").filter(|_| is_packaged) else {
            self.files.insert(path.to_owned(), file);
            return Ok(());
        };
        for (inner, bytes) in package::unpack(&file.bytes).map_err(|error| error.in_file(&file.name).to_string())? {
            let Ok(inner) = files::join("", &inner) else { continue };
            self.add(
                &files::child(folder, &inner),
                File::new(format!("{}/{inner}", file.name), None, bytes),
                depth + 1,
            )?;
        }
        Ok(())
    }

    /// Those that are not in `charts/`, as `helm dependency build` would add them.
    fn add_dependencies(&mut self, run: &mut Run, tree: &Tree, folder: &str, depth: usize) -> Rendered<()> {
        let mut present: BTreeSet<String> = self.subcharts("").map(|(_, name)| name).collect();
        let mut first_stop = None;
        for dependency in self.dependencies("", [CHART_FILE, "requirements.yaml"]) {
            let [name, repository] = ["name", "repository"].map(|field| dependency.get(field).to_text());
            if !present.insert(name.clone()) {
                continue;
            }
            let locked = self
                .dependencies("", ["Chart.lock", "requirements.lock"])
                .into_iter()
                .find(|one| one.value()["name"] == *name);
            let version = locked.as_ref().unwrap_or(&dependency).get("version").to_text();
            let loaded = if let Some(path) = repository.strip_prefix("file://") {
                let found = files::join(folder, path).and_then(|path| tree.folder(&path).ok_or(Unreadable::Missing));
                found
                    .map_err(|cause| run.fail_to_read(&dependency.get("repository"), &cause))
                    .and_then(|path| Self::load_within(run, tree, &path, &dependency, depth + 1))
            } else if repository.contains("://") {
                Self::download(run, &RemoteChart { repository, name, version, is_plain_http: false }, &dependency)
            } else {
                // The name of a repository that `helm repo add` has set up, or a git submodule that is not checked out.
                Err(Stop::Skipped(Cause::UnknownSource, dependency.clone()))
            };
            let own_folder = format!("charts/dependency-{}", present.len());
            match loaded {
                Ok(chart) => {
                    self.files
                        .extend(chart.files.into_iter().map(|(path, file)| (files::child(&own_folder, &path), file)));
                    self.missing.extend(chart.missing.into_iter().map(|(cause, _)| (cause, dependency.clone())));
                }
                Err(Stop::Skipped(cause, _)) => {
                    let empty = json!({"apiVersion": "v2", "name": dependency.value()["name"], "version": "0.0.0"});
                    self.files.insert(
                        files::child(&own_folder, CHART_FILE),
                        File::new(String::new(), None, empty.to_string().into()),
                    );
                    self.missing.push((cause, dependency));
                }
                Err(stop) => _ = first_stop.get_or_insert(stop),
            }
        }
        first_stop.map_or(Ok(()), Err)
    }

    /// The first dependency that is missing although these values, on top of the chart's, switch it on.
    pub(super) fn missing_with(&self, given: &Value) -> Option<(Cause, Site)> {
        let mut values = self.document("", VALUES_FILE).map(|own| own.value().clone()).unwrap_or_default();
        merge(&mut values, given);
        let is_on = |dependency: &Site| {
            let switch = |path: &str| path.trim().split('.').fold(&values, |values, key| &values[key]).as_bool();
            let by_condition = dependency.get("condition").to_text().split(',').find_map(switch);
            let by_tags = || {
                dependency.get("tags").items().iter().filter_map(|tag| values["tags"][tag.to_text()].as_bool()).max()
            };
            by_condition.or_else(by_tags).unwrap_or(true)
        };
        self.missing.iter().find(|(_, dependency)| is_on(dependency)).cloned()
    }

    /// The first document of a file, in the chart or in the subchart whose paths start with `prefix`.
    fn document(&self, prefix: &str, name: &str) -> Option<Site> {
        self.files.get(&format!("{prefix}{name}"))?.documents().ok()?.first().cloned()
    }

    fn dependencies(&self, prefix: &str, lists: [&str; 2]) -> Vec<Site> {
        lists
            .iter()
            .filter_map(|list| self.document(prefix, list))
            .flat_map(|list| list.get("dependencies").items())
            .collect()
    }

    /// Each with the start of its paths, and its name.
    fn subcharts(&self, prefix: &str) -> impl Iterator<Item = (String, String)> {
        let start = format!("{prefix}charts/");
        let own = self.files.keys().filter_map(move |path| {
            let (folder, rest) = path.strip_prefix(&start)?.split_once('/')?;
            (rest == CHART_FILE).then(|| format!("{start}{folder}/"))
        });
        own.filter_map(|prefix| Some((self.document(&prefix, CHART_FILE)?.get("name").to_text(), prefix)))
            .map(|(name, prefix)| (prefix, name))
    }

    /// Each with the start of its paths, and a key that its values stand under.
    fn subcharts_by_key(&self, prefix: &str) -> Vec<(String, String)> {
        let dependencies = self.dependencies(prefix, [CHART_FILE, "requirements.yaml"]);
        let keys = |(own_prefix, name): (String, String)| {
            let aliases =
                dependencies.iter().filter(|one| one.value()["name"] == *name).map(|one| one.get("alias").to_text());
            let keys: Vec<String> = aliases.filter(|alias| !alias.is_empty()).chain([name.clone()]).collect();
            keys.into_iter().map(move |key| (own_prefix.clone(), key))
        };
        self.subcharts(prefix).flat_map(keys).collect()
    }

    pub(super) fn is_library(&self) -> bool {
        self.document("", CHART_FILE).is_some_and(|metadata| metadata.value()["type"] == "library")
    }

    pub(super) fn has_values_for_tests(&self) -> bool {
        self.files.keys().any(|path| path.starts_with("ci/") && path.ends_with("-values.yaml"))
    }

    /// The file that helm names, as in `app/charts/db/templates/a.yaml`.
    pub(super) fn template(&self, name: &str) -> Option<Arc<File>> {
        let (mut prefix, (_, mut rest)) = (String::new(), name.split_once('/')?);
        while let Some((key, inner)) = rest.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) {
            (prefix, rest) = (self.subcharts_by_key(&prefix).into_iter().find(|(_, own)| own == key)?.0, inner);
        }
        self.files.get(&format!("{prefix}{rest}")).cloned()
    }

    pub(super) fn mentions(&self, words: &str) -> bool {
        self.files.iter().any(|(path, file)| path.contains("templates/") && file.mentions(words))
    }

    /// The values of the chart and of its subcharts, where they are in the repository. The chart's own come last.
    pub(super) fn local_values(&self) -> Vec<Site> {
        let mut own: Vec<_> = self
            .files
            .iter()
            .filter(|(path, file)| file.path.is_some() && files::split(path).1 == VALUES_FILE)
            .collect();
        own.sort_unstable_by_key(|(path, _)| (usize::MAX - path.len(), *path));
        own.into_iter().flat_map(|(_, file)| file.documents().unwrap_or_default().to_vec()).collect()
    }

    /// Its values with those of its subcharts. A key that only its schema has is there too, as null.
    pub(super) fn declared_values(&self, prefix: &str) -> Value {
        let mut declared = self
            .files
            .get(&format!("{prefix}{SCHEMA_FILE}"))
            .and_then(|file| serde_json::from_slice(&file.bytes).ok())
            .map(|schema| keys_of(&schema))
            .unwrap_or_default();
        for (own_prefix, key) in self.subcharts_by_key(prefix) {
            merge(&mut declared, &json!({key: self.declared_values(&own_prefix)}));
        }
        self.document(prefix, VALUES_FILE).iter().for_each(|own| add_keys(&mut declared, own.value()));
        for (_, dependency) in self.missing.iter().filter(|_| prefix.is_empty()) {
            let key = dependency.get("alias").text().map_or_else(|| dependency.get("name").to_text(), str::to_owned);
            merge(&mut declared, &json!({key: null}));
        }
        declared
    }

    /// helm would follow a schema's references to any file or host.
    pub(super) fn files_to_stage(
        &self,
        checks_schema: bool,
        may_fetch: bool,
    ) -> impl Iterator<Item = (&String, &Arc<File>)> {
        let is_harmless = move |file: &File| {
            let Ok(schema) = serde_json::from_slice::<Value>(&file.bytes) else { return false };
            let mut is_harmless = true;
            visit(&schema, &mut Vec::new(), &mut |path, value| {
                let (Some(key), Some(address)) = (path.last().and_then(|step| step.name()), value.as_str()) else {
                    return;
                };
                let is_allowed = address.starts_with('#') || may_fetch && address.starts_with("http");
                let is_known = address.split_once("://").is_some_and(|(_, rest)| rest.starts_with("json-schema.org/"));
                is_harmless &= is_allowed
                    || !["$ref", "$dynamicRef", "$recursiveRef"].contains(&key) && (key != "$schema" || is_known);
            });
            is_harmless
        };
        self.files
            .iter()
            .filter(move |(path, file)| files::split(path).1 != SCHEMA_FILE || checks_schema && is_harmless(file))
    }

    /// The API versions that its templates ask the cluster about.
    fn api_versions_asked(&self) -> BTreeSet<&str> {
        static QUESTION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"APIVersions\.Has +"([\w./-]+)""#).expect("the pattern is valid"));
        let templates = self.files.iter().filter(|(path, _)| path.contains("templates/"));
        templates
            .flat_map(|(_, file)| {
                QUESTION.captures_iter(&file.text().text).filter_map(|found| Some(found.get(1)?.as_str()))
            })
            .collect()
    }

    pub(super) fn custom_api_versions(&self) -> Vec<&str> {
        // OpenShift's would make it render for another platform.
        self.api_versions_asked()
            .into_iter()
            .filter(|version| !is_built_in(version) && !version.contains("openshift"))
            .collect()
    }

    pub(super) fn asks_for_built_in(&self, api_version: &str) -> bool {
        is_built_in(api_version) && self.api_versions_asked().contains(api_version)
    }
}

fn is_built_in(api_version: &str) -> bool {
    let group = api_version.split('/').next().unwrap_or_default();
    !group.contains('.')
        || group
            .strip_suffix(".k8s.io")
            .is_some_and(|start| !["autoscaling", "gateway.networking", "snapshot.storage"].contains(&start))
}

/// If it is rendered, and if not.
fn roles(path: &str, file: &File) -> (Role, Role) {
    let (first_folder, name) = (path.split_once('/').map_or("", |(folder, _)| folder), files::split(path).1);
    match first_folder {
        _ if path.starts_with("crds/") || path.contains("/crds/") && !file.mentions("{{") => {
            (Role::Rendered, Role::Manifest)
        }
        "templates" | "charts" | "ci" | "tests" => (Role::Input, Role::Input),
        _ if name.starts_with("Chart.") || name.contains("values") || files::is_yaml(name) && file.mentions("{{") => {
            (Role::Input, Role::Input)
        }
        // Such as an example beside a chart that is at the repository's root.
        _ => (Role::Manifest, Role::Manifest),
    }
}

fn keys_of(schema: &Value) -> Value {
    let properties = schema["properties"].as_object().filter(|properties| !properties.is_empty());
    properties.map(|properties| properties.iter().map(|(key, part)| (key, keys_of(part))).collect()).unwrap_or_default()
}

/// As `merge`, but that a map keeps its keys where the values have null or an empty map.
fn add_keys(declared: &mut Value, values: &Value) {
    match (declared, values) {
        (Value::Object(known), Value::Object(more)) => {
            more.iter().for_each(|(key, part)| add_keys(known.entry(key).or_insert(Value::Null), part))
        }
        (Value::Object(_), Value::Null) => {}
        (declared, values) => *declared = values.clone(),
    }
}
