//! The overlays and policies of one run, as the schema builder and the validator both need them.
//!
//! It also keeps track of which of the user's entries have matched a kind, so that a misspelt one does not pass unnoticed.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::stacks::on_large_stacks;
use crate::error::{Error, Result};
use crate::lower::compile_errors;
use crate::model::release::Minor;
use crate::model::schema::Schema;
use crate::model::{Model, history};
use crate::overlay::item::Route;
use crate::overlay::lint::{self, Lint};
use crate::overlay::policy::{Operation, Policy};
use crate::overlay::scope::target::Step;
use crate::overlay::{Layer, Overlays, builtin};
use crate::read::embedded::builtin_type;
use crate::read::{CustomKind, snapshot};
use crate::validate::store_params;

pub(crate) struct Rules {
    pub overlays: Overlays,
    pub(super) matched: Mutex<Matched>,
}

#[derive(Default)]
pub(super) struct Matched {
    overlays: Lint,
    /// By name.
    policies: HashSet<String>,
}

impl Rules {
    pub(crate) fn new(mut overlays: Overlays) -> Result<Self> {
        on_large_stacks(|| {
            if overlays.policies.has_params() {
                let definitions = std::mem::take(&mut overlays.policies.definitions);
                let models: Vec<&Model> =
                    definitions.iter().map(|custom| &custom.model).chain([snapshot::newest()]).collect();
                store_params(&mut overlays, &models, history::newest_release());
            }
            let rules = Self { overlays, matched: Mutex::default() };
            if rules.overlays.has_layer(Layer::User) {
                compile_errors(&rules.overlays, |layer| layer == Layer::User).into_iter().next().map_or(Ok(()), Err)?;
                // The bundled releases count as seen. An entry for another release is no mistake.
                rules.note_matches([&snapshot::all_releases()]);
            }
            Ok(rules)
        })
    }

    fn matched(&self) -> MutexGuard<'_, Matched> {
        self.matched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note_matches<'m>(&self, models: impl IntoIterator<Item = &'m Model>) {
        let (mut matched, has_users) = (self.matched(), self.overlays.has_layer(Layer::User));
        for model in models {
            for policy in &self.overlays.policies.validating {
                if !matched.policies.contains(&policy.name) && matches_any_kind(policy, model) {
                    matched.policies.insert(policy.name.clone());
                }
            }
            if has_users {
                matched.overlays.visit(&self.overlays, model, is_users);
            }
        }
    }

    /// Adds what the release and the overlays say of a custom kind's schema. Without a `release`, it is for any.
    pub(crate) fn prepare(&self, custom: &mut CustomKind, release: Option<Minor>) {
        release.into_iter().for_each(|release| custom.serve_on(release));
        let ids =
            [self.overlays.routes_from_kind(custom.kind()), self.overlays.routes_from_type(&custom.kind().type_name)]
                .concat();
        for route in ids.into_iter().map(|id| &self.overlays.routes[id]) {
            let held = route.keywords().and_then(|keywords| keywords.holds.as_ref());
            held.into_iter().for_each(|type_name| self.embed(custom, type_name, &route.path));
        }
    }

    /// Says that a place holds a built-in type, if there are rules that could reach it there.
    pub(crate) fn embed(&self, custom: &mut CustomKind, type_name: &str, path: &[Step]) {
        fn follow<'s>(schema: &'s mut Schema, step: &Step) -> Option<&'s mut Schema> {
            match step {
                Step::Field(name) => schema.properties.get_mut(name),
                Step::Element => schema.items.as_deref_mut().or(schema.values.as_deref_mut()),
            }
        }
        let is_wanted = || self.overlays.has_layer(Layer::PodSecurity) || self.overlays.has_layer(Layer::User);
        if let Some(type_name) = builtin_type(type_name).ok().filter(|_| is_wanted()) {
            custom.embed(type_name, |root| path.iter().try_fold(root, follow));
        }
    }

    /// After the last model: fails on an overlay's entry that has matched nothing, and gives all the warnings.
    /// Where a source has failed, such an entry may have been meant for it.
    pub(crate) fn conclude(&self, has_all_sources: bool) -> Result<Vec<String>> {
        self.unmatched_overlays().into_iter().next().filter(|_| has_all_sources).map_or(Ok(()), Err)?;
        let matched = self.matched();
        let policies = self.overlays.policies.validating.iter();
        let unmatched = policies
            .filter(|policy| !matched.policies.contains(&policy.name) && !matches_any_kind(policy, snapshot::newest()));
        let warning = |policy: &Policy| {
            policy.location.error(format!("the policy `{}` matches the creation of no known kind", policy.name))
        };
        Ok(self.warnings().into_iter().chain(unmatched.map(|policy| warning(policy).to_string())).collect())
    }

    /// Those that do not depend on any model.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let idle = lint::without_effect(&self.overlays, |layer| !layer.is_builtin());
        let idle = idle.into_iter().map(|error| format!("{error}; that part checks nothing"));
        let replaced = builtin::replacement_notice().filter(|_| self.overlays.has_builtin);
        replaced.into_iter().chain(idle).chain(self.overlays.policies.warnings.clone()).collect()
    }

    /// The user's entries that fit nothing in any model so far.
    pub(crate) fn unmatched_overlays(&self) -> Vec<Error> {
        self.matched().overlays.findings(&self.overlays, is_users)
    }
}

fn matches_any_kind(policy: &Policy, model: &Model) -> bool {
    model.kinds.iter().any(|kind| Operation::ALL.iter().any(|operation| policy.may_match(kind, *operation)))
}

fn is_users(route: &Route) -> bool {
    route.layer == Layer::User
}
