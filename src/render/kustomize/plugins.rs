//! Plans the entries that would have kustomize run another program: plugins, which are left out, and `helmCharts`, which
//! we render ourselves. The plugins that are built into kustomize run no program, and stay.

use std::sync::Arc;

use serde_json::Value;

use super::Field;
use super::plan::{Folder, Patch, Plan, is_inline, is_same_name};
use crate::render::downloads::RemoteChart;
use crate::render::files;
use crate::render::helm::{self, Chart, Release};
use crate::render::outcome::{Cause, Role, Stop};
use crate::render::target::Rendered;
use crate::render::trace::Site;

impl Plan<'_, '_> {
    /// The settings of each plugin that an entry of `generators` or `transformers` leads to, as inline texts.
    pub(super) fn plugin(&mut self, folder: &Folder, entry: &Site) -> Rendered<Vec<Value>> {
        let configs = self.configs(folder, entry, 0)?;
        let is_built_in = |config: &Site| {
            let names_program = config
                .get("metadata")
                .entries()
                .iter()
                .any(|(key, part)| key == "configFn" || part.value().to_string().contains("/function"));
            config.value()["apiVersion"] == "builtin"
                && config.value()["kind"] != "HelmChartInflationGenerator"
                && !names_program
        };
        if !configs.iter().all(is_built_in) {
            return Err(Stop::Skipped(Cause::NeedsPlugin, entry.clone()));
        }
        for config in &configs {
            let kind = config.get("kind").to_text();
            self.named_files(folder, config, kind == "SecretGenerator")?;
            let file =
                files::join(&folder.path, &config.get("path").to_text()).and_then(|path| folder.tree.file(&path));
            match kind {
                _ if kind.starts_with("Patch") => {
                    self.staged.inputs.patches.push(Patch { entry: config.clone(), file: file.ok(), is_marked: false })
                }
                _ if kind.ends_with("Generator") => self.staged.inputs.generators.push(config.clone()),
                _ => self.staged.inputs.settings.push(config.clone()),
            }
        }
        Ok(configs.iter().map(|config| config.value().to_string().into()).collect())
    }

    fn configs(&mut self, folder: &Folder, entry: &Site, depth: usize) -> Rendered<Vec<Site>> {
        const DEEPEST: usize = 5;
        let text = entry.to_text();
        if is_inline(&text) {
            return entry.documents().map_err(|problem| self.run.fail(problem));
        }
        let Some(path) = files::join(&folder.path, &text).ok().and_then(|path| folder.tree.folder(&path)) else {
            let file = self.file(folder, entry, &text)?;
            self.run.uses(&file, Role::Input, Role::Input);
            return self.run.documents_of(&file);
        };
        let (inner, mut configs) = (Folder { path, ..folder.clone() }, Vec::new());
        for (name, site) in self.own_fields(&inner)? {
            match &*name {
                "apiVersion" | "kind" => {}
                "resources" | "bases" if depth < DEEPEST => {
                    for item in site.items() {
                        configs.extend(self.configs(&inner, &item, depth + 1)?);
                    }
                }
                // It may change the settings, and so the files that they name.
                _ => return Err(Stop::Skipped(Cause::NeedsPlugin, site)),
            }
        }
        Ok(configs)
    }

    /// Gives the way to a file with the chart's objects. `fields` are those of the kustomization.
    pub(super) fn chart(&mut self, folder: &Folder, entry: &Site, fields: &[Field]) -> Rendered<Value> {
        let globals = fields.iter().find(|(name, _)| is_same_name("helmGlobals", name));
        let home = globals.and_then(|(_, globals)| globals.value()["chartHome"].as_str()).unwrap_or("charts");
        let [name, repository, version] = ["name", "repo", "version"].map(|field| entry.get(field).to_text());

        let (mut from_files, inline) = (Vec::new(), entry.get("valuesInline"));
        for path in
            [entry.get("valuesFile")].into_iter().chain(entry.get("additionalValuesFiles").items()).filter(Site::exists)
        {
            from_files.push(helm::values_file(self.run, &folder.tree, &folder.path, &path)?);
        }
        let local =
            files::join(&folder.path, &format!("{home}/{name}")).ok().and_then(|path| folder.tree.folder(&path));
        let chart = match local {
            Some(path) => Chart::load(self.run, &folder.tree, &path, entry)?,
            None if repository.is_empty() => {
                return Err(self.run.fail_to_read(&entry.get("name"), &crate::source::work_tree::Unreadable::Missing));
            }
            None => Chart::download(
                self.run,
                &RemoteChart { repository, name: name.clone(), version, is_plain_http: false },
                entry,
            )?,
        };

        let mut release = Release::new(Arc::new(chart), entry.get("releaseName").text().unwrap_or(&name), entry);
        // The inline values go on top of `valuesFile`, or beneath it or in its place, and the other files on top of both.
        let has_main_file = usize::from(entry.get("valuesFile").exists());
        match entry.get("valuesMerge").text() {
            Some("merge") => from_files.insert(0, vec![inline]),
            Some("replace") if inline.exists() => drop(from_files.splice(..has_main_file, [vec![inline]])),
            _ => from_files.insert(has_main_file, vec![inline]),
        }
        from_files.concat().iter().for_each(|values| release.values.add(values));
        let own_namespace = fields.iter().rfind(|(name, _)| name == "namespace").map(|(_, site)| site.clone());
        release.namespace =
            [Some(entry.get("namespace")), own_namespace].iter().flatten().find_map(Site::text).map(str::to_owned);
        release.api_versions = entry.get("apiVersions").items().iter().map(Site::to_text).collect();
        (release.has_crds, release.has_tests) = (entry.get("includeCRDs").is_true(), !entry.get("skipTests").is_true());
        let mut objects = release.render(self.run)?;
        objects.retain(|object| !object.is_helm_hook() || !entry.get("skipHooks").is_true());
        Ok(self.rendered(folder, objects))
    }
}
