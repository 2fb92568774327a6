//! The library's validator. It reads a cluster's specs, CRDs, overlays and policies once, and then needs no more I/O.

use std::collections::HashSet;

use serde_json::Value;

use super::first_pass::Definitions;
use super::kinds::{Kinds, Models};
use super::rule_ids;
use super::unknown::Tried;
use crate::cluster::Cluster;
use crate::cluster::gather::{OwnSources, gather};
use crate::error::{Error, Result};
use crate::field_path::Step;
use crate::model::history;
use crate::overlay::Overlays;
use crate::pipeline::{Rules, on_large_stacks};
use crate::source::stream::Stream;
use crate::validate::{Diagnostic, Earlier, Method, Request, Standing, store_params};

/// Gives the API server's verdict on objects, as `kubeschema check` does. See the [crate's example](crate).
///
/// It may be shared between threads.
pub struct Validator(Owned);

self_cell::self_cell!(
    struct Owned {
        owner: Loaded,
        #[not_covariant]
        dependent: Kinds,
    }
);

pub(crate) struct Loaded {
    pub overlays: Overlays,
    pub models: Models,
    pub tried: Tried,
    /// Of the objects that name none.
    pub namespace: Option<String>,
    pub tells_described_deprecations: bool,
    pub warnings: Vec<String>,
    /// The sources and projects that could not be loaded.
    pub failures: Vec<Error>,
}

/// What `check` knows besides the cluster.
#[derive(Default)]
pub(crate) struct Context {
    /// The CRDs among these files count too, and so do the Namespaces and the like.
    pub manifests: Vec<Stream>,
    /// The catalog's projects are taken for the kinds in these.
    pub needing_projects: Vec<Stream>,
    pub namespace: Option<String>,
    pub allows_unknown_kinds: bool,
    /// Whether to warn also of the fields that only their descriptions call deprecated.
    pub tells_described_deprecations: bool,
}

impl Validator {
    /// Reads all that the cluster names. The bundled snapshot gives the built-in kinds, unless a source does.
    ///
    /// # Errors
    ///
    /// If the description has a mistake, or a source, an overlay or a policy cannot be read.
    pub fn new(cluster: &Cluster) -> Result<Self> {
        let own = OwnSources::read(cluster.unless_mistaken()?, true)?;
        let mut cluster = cluster.clone().with_bundled_projects()?;
        cluster.layers.has_updates = true;
        let validator = Self::load(cluster, own, Context::default())?;
        validator.loaded().failures.first().cloned().map_or(Ok(validator), Err)
    }

    /// What is wrong with an object, if it were created. It is valid if no diagnostic is an error.
    ///
    /// The items of a List are validated one by one.
    pub fn validate(&self, object: &Value) -> Vec<Diagnostic> {
        let is_list = object["kind"].as_str().is_some_and(|kind| kind.ends_with("List"));
        let Some(items) = object["items"].as_array().filter(|_| is_list) else {
            return self.with_kinds(|kinds| kinds.check(object, None, Request::CREATE).diagnostics);
        };
        let of_item = |(index, item)| {
            let mut diagnostics = self.validate(item);
            diagnostics
                .iter_mut()
                .for_each(|one| _ = one.path.0.splice(..0, [Step::Field("items".into()), Step::Item(index)]));
            diagnostics
        };
        items.iter().enumerate().flat_map(of_item).collect()
    }

    /// What is wrong with one object that is applied, over its `earlier` manifest if it has one.
    ///
    /// With no `method`, what only some methods refuse is a warning.
    ///
    /// ```
    /// use kubeschema::{Cluster, Method, Validator};
    /// use serde_json::json;
    ///
    /// let class = |handler| json!({
    ///     "apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "safe"}, "handler": handler,
    /// });
    /// let validator = Validator::new(&Cluster::new())?;
    ///
    /// let diagnostics = validator.validate_apply(&class("kata"), Some(&class("gvisor")), Some(Method::Server));
    /// assert!(diagnostics[0].to_string().starts_with("handler: cannot be changed (from `gvisor` to `kata`)"));
    /// # Ok::<(), kubeschema::Error>(())
    /// ```
    pub fn validate_apply(&self, object: &Value, earlier: Option<&Value>, method: Option<Method>) -> Vec<Diagnostic> {
        let earlier = earlier.map(|object| Earlier { object, standing: Standing::Stored });
        self.with_kinds(|kinds| {
            kinds.check(object, None, Request { method, earlier, ..Request::default() }).diagnostics
        })
    }

    /// What was left out or guessed while the cluster was read.
    pub fn warnings(&self) -> &[String] {
        &self.loaded().warnings
    }

    pub(crate) fn loaded(&self) -> &Loaded {
        self.0.borrow_owner()
    }

    pub(super) fn with_kinds<T: Send>(&self, job: impl FnOnce(&Kinds) -> T + Send) -> T {
        on_large_stacks(|| self.0.with_dependent(|_, kinds| job(kinds)))
    }

    pub(crate) fn load(cluster: Cluster, own: OwnSources, context: Context) -> Result<Self> {
        on_large_stacks(|| Ok(Self(Owned::new(Loaded::read(cluster, own, context)?, |loaded| Kinds::new(loaded)))))
    }
}

impl Loaded {
    fn read(mut cluster: Cluster, own: OwnSources, context: Context) -> Result<Self> {
        let rules = Rules::new(Overlays::load_without_lines(&cluster.layers)?)?;
        let mut found = Definitions::among(&context.manifests, &rules.overlays.policies.wanted_kinds())?;
        cluster.projects.append(&mut found.bundled_projects);

        let mut inputs = Vec::new();
        let mut gathered = gather(&cluster, own, &context.needing_projects, &rules, &mut |input| {
            inputs.push(input);
            Ok(())
        })?;
        inputs.append(&mut gathered.last);
        inputs.iter().try_for_each(|input| input.require_kinds(false))?;
        let mut warnings: Vec<String> = inputs.iter_mut().flat_map(|input| input.warnings.drain(..)).collect();
        let mut models =
            Models::new(inputs, cluster.is_live()).ok_or_else(|| Error::new("no source has the built-in kinds"))?;
        let release = models.release;
        if rules.overlays.has_builtin && !history::known_releases().any(|known| known == release) {
            warnings.push(format!("no API server has proven the rules on {release}, so doubtful ones are left out"));
        }

        rules.note_matches(models.all().chain(found.kinds.iter().map(|custom| &custom.model)));
        warnings.extend(found.crds.iter().filter_map(|crd| gathered.precedence.conflict(crd)));
        found.kinds.retain(|custom| !gathered.precedence.overrules(&custom.kind().name));
        models.replace_custom_kinds(found.kinds);
        models.custom_kinds_mut().for_each(|custom| rules.prepare(custom, Some(release)));
        models.crds = [gathered.crds, found.crds].concat();
        models.unreadable_crds = found.failures;
        warnings.extend(rules.conclude(gathered.failures.is_empty())?);

        let mut overlays = rules.overlays;
        overlays.policies.add_surroundings(&found.surroundings);
        store_params(&mut overlays, &models.all().collect::<Vec<_>>(), release);

        let unmatched = overlays.unmatched_skips().filter(|glob| !rule_ids::matches_any(glob, models.custom_kinds()));
        warnings.extend(unmatched.map(|glob| format!("no rule's id matches `{glob}`")));
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        let tried = Tried {
            allows_unknown_kinds: context.allows_unknown_kinds,
            has_sources: !cluster.sources.is_empty(),
            projects: gathered.tried,
        };
        Ok(Self {
            overlays,
            models,
            tried,
            namespace: context.namespace,
            tells_described_deprecations: context.tells_described_deprecations,
            warnings,
            failures: gathered.failures,
        })
    }
}
