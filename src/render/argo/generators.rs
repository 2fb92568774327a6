//! Makes the Applications of an ApplicationSet, from the generators whose input is in a repository.

use globset::GlobBuilder;
use serde_json::{Value, json};

use super::{files_at, template};
use crate::merge::merge;
use crate::render::files::{self, Tree};
use crate::render::outcome::{Cause, Object, Role, Stop};
use crate::render::target::{Rendered, Run};
use crate::render::trace::{Origin, Place, Query, Site, search};

const MOST_APPLICATIONS: usize = 10_000;

/// What one Application is made from.
#[derive(Clone)]
struct Parameters {
    values: Value,
    /// Where they are written.
    sites: Vec<Site>,
}

struct Generated {
    template: Site,
    sites: Vec<Site>,
}

impl Origin for Generated {
    fn place(&self, application: &Value, query: Query) -> Place {
        let place = self.template.place_of(query);
        let is_parameter = place.text.as_ref().is_some_and(|text| text.starts_with("{{") && text.ends_with("}}"));
        is_parameter.then(|| search::by_value(&self.sites, application, query, "")).flatten().unwrap_or(place)
    }
}

pub(in crate::render) fn generate(run: &mut Run) -> Rendered {
    let set = &run.target.declaration;
    let (spec, mut applications) = (set.site.get("spec"), Vec::new());
    if spec.get("templatePatch").exists() {
        return Err(Stop::Skipped(Cause::UnknownGenerator, spec.get("templatePatch")));
    }
    let is_go = spec.get("goTemplate").is_true();
    for generator in spec.get("generators").items() {
        let own_template = generator.entries().iter().map(|(_, settings)| settings.get("template")).find(Site::exists);
        let template = own_template
            .map_or(spec.get("template"), |own| spec.get("template").merged_with(&without_empty_values(&own)));
        let application = |Parameters { values, sites }: Parameters| {
            let mut value = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"});
            merge(
                &mut value,
                &template::fill_all(template.value(), &values, is_go)
                    .ok_or(Stop::Skipped(Cause::UnknownGenerator, template.clone()))?,
            );
            let site = Site::new(value, Generated { template: template.clone(), sites });
            Ok(Object { namespace: set.namespace().map(str::to_owned), ..Object::new(site, &set.source) })
        };
        match parameters(run, &generator, is_go).and_then(|all| all.into_iter().map(application).collect::<Rendered>())
        {
            Ok(made) => applications.extend(made),
            Err(Stop::Skipped(cause, site)) => run.notes.skipped.push((cause, site)),
            Err(stop) => return Err(stop),
        }
    }
    run.refuse_duplicates(&applications);
    Ok(applications)
}

/// A generator's template must have every field that is required, and people leave those empty.
fn without_empty_values(template: &Site) -> Site {
    fn prune(value: &Value) -> Value {
        let Value::Object(entries) = value else { return value.clone() };
        entries
            .iter()
            .filter(|(_, part)| !part.is_null() && **part != "")
            .map(|(key, part)| (key, prune(part)))
            .collect()
    }
    template.changed_to(prune(template.value()))
}

fn parameters(run: &mut Run, generator: &Site, is_go: bool) -> Rendered<Vec<Parameters>> {
    let unknown = || Stop::Skipped(Cause::UnknownGenerator, generator.clone());
    let mut all = match &generator.entries().into_iter().filter(|(key, _)| key != "selector").collect::<Vec<_>>()[..] {
        [(kind, list)] if kind == "list" && !list.get("elementsYaml").exists() => list
            .get("elements")
            .items()
            .into_iter()
            .map(|site| Parameters { values: site.value().clone(), sites: vec![site] })
            .collect(),
        [(kind, git)] if kind == "git" => of_repository(run, git, is_go)?,
        [(kind, matrix)] if kind == "matrix" => {
            let [outer, inner] = &matrix.get("generators").items()[..] else { return Err(unknown()) };
            let mut pairs = Vec::new();
            for first in parameters(run, outer, is_go)? {
                // The second generator may use the first one's parameters.
                let inner = inner.changed_to(
                    template::fill_all(inner.value(), &first.values, is_go).unwrap_or_else(|| inner.value().clone()),
                );
                for mut second in parameters(run, &inner, is_go)? {
                    merge(&mut second.values, &first.values);
                    second.sites.extend(first.sites.iter().cloned());
                    pairs.push(second);
                }
                if pairs.len() > MOST_APPLICATIONS {
                    return Err(unknown());
                }
            }
            pairs
        }
        _ => return Err(unknown()),
    };
    if generator.get("selector.matchExpressions").exists() {
        return Err(unknown());
    }
    let wanted = generator.get("selector.matchLabels").entries();
    all.retain(|one| {
        wanted.iter().all(|(name, value)| template::parameter(&one.values, name) == Some(value.to_text()))
    });
    Ok(all)
}

fn of_repository(run: &mut Run, git: &Site, is_go: bool) -> Rendered<Vec<Parameters>> {
    let (is_for_files, mut found) = (git.get("files").exists(), Vec::new());
    let entries = git.get(if is_for_files { "files" } else { "directories" }).items();
    let start = |pattern: &str| {
        files::split(&pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())]).0.to_owned()
    };
    let first_pattern = entries.first().map(|entry| entry.get("path").to_text()).unwrap_or_default();
    let tree = files_at(run, &git.get("repoURL"), &git.get("revision"), &start(&first_pattern))?;

    let (mut included, mut excluded) = (std::collections::BTreeSet::new(), Vec::new());
    for entry in &entries {
        let pattern = entry.get("path").to_text().trim_start_matches("./").to_owned();
        // For files, a star also crosses folders.
        let glob = GlobBuilder::new(&pattern)
            .literal_separator(!is_for_files)
            .build()
            .map_err(|_| Stop::Skipped(Cause::UnknownGenerator, entry.clone()))?;
        let matcher = glob.compile_matcher();
        if entry.get("exclude").is_true() {
            excluded.push(matcher);
        } else {
            included.extend(
                paths_under(&tree, &start(&pattern), is_for_files).into_iter().filter(|path| matcher.is_match(path)),
            );
        }
    }
    for path in included.into_iter().filter(|path| !excluded.iter().any(|matcher| matcher.is_match(path))) {
        let mut of_path = path_parameters(&path, is_for_files, is_go);
        if let Some(prefix) = git.get("pathParamPrefix").text() {
            of_path = json!({prefix: of_path});
        }
        let documents = match tree.file(&path).ok().filter(|_| is_for_files) {
            Some(file) => {
                run.uses(&file, Role::Input, Role::Input);
                run.documents_of(&file)?
            }
            None => vec![git.giving(json!({}))],
        };
        for site in documents {
            let mut values = site.value().clone();
            merge(&mut values, &of_path);
            let extra = template::fill_all(git.get("values").value(), &values, is_go)
                .ok_or(Stop::Skipped(Cause::UnknownGenerator, git.get("values")))?;
            merge(&mut values, &if extra.is_object() { json!({"values": extra}) } else { json!({}) });
            found.push(Parameters { values, sites: vec![site] });
        }
    }
    Ok(found)
}

/// Those of the files beneath a folder, or else of the folders that are not hidden.
fn paths_under(tree: &Tree, folder: &str, are_files_wanted: bool) -> Vec<String> {
    let paths = files::join("", folder)
        .ok()
        .and_then(|folder| tree.folder(&folder))
        .map(|folder| tree.paths_under(&folder))
        .unwrap_or_default();
    if are_files_wanted {
        return paths;
    }
    let folders = paths.iter().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    folders.filter(|folder| !folder.split('/').any(|name| name.starts_with('.'))).map(str::to_owned).collect()
}

fn path_parameters(path: &str, is_file: bool, is_go: bool) -> Value {
    let (folder, file) = if is_file { files::split(path) } else { (path, "") };
    let (name, segments): (&str, Vec<&str>) = (files::split(folder).1, folder.split('/').collect());
    let named = [
        ("basename", name.to_owned()),
        ("basenameNormalized", template::normalized(name)),
        ("filename", file.to_owned()),
        ("filenameNormalized", template::normalized(file)),
    ];
    if is_go {
        let own = named
            .into_iter()
            .map(|(key, text)| (key, Value::from(text)))
            .chain([("path", folder.into()), ("segments", segments.into())]);
        return json!({"path": own.collect::<Value>()});
    }
    let by_position =
        segments.iter().enumerate().map(|(index, segment)| (format!("path[{index}]"), (*segment).to_owned()));
    named
        .into_iter()
        .map(|(key, text)| (format!("path.{key}"), text))
        .chain(by_position)
        .chain([("path".to_owned(), folder.to_owned())])
        .collect()
}
