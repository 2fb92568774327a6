//! Takes the custom and aggregated kinds out of an OpenAPI document, since they belong to no release.

use std::collections::HashSet;

use rayon::prelude::*;

use super::crd::Found;
use super::custom_kind::CustomKind;
use crate::error::Result;
use crate::model::{GroupVersionKind, Kind, Model, Origin, Role, Semantics};
use crate::read::budget::Budget;
use crate::read::openapi::{KIND_MARK, Merged, unmarked_kinds};

/// The kinds of a catalog project's spec.
pub(crate) fn add_of_project(merged: Merged, found: &mut Found, budget: &Budget) -> Result<()> {
    let Merged { model, mut unmarked_kinds, failures } = merged;
    // A published spec cannot be mended, so its broken types must not fail every later run.
    found.warnings.extend(failures.iter().map(ToString::to_string));
    unmarked_kinds.retain(|kind| unmarked_kinds::may_be_served_without_crd(&kind.name));
    let guessed = unmarked_kinds.iter().find(|kind| !unmarked_kinds::is_of_openshift(&kind.name));
    found.warnings.extend(guessed.map(|kind| guessed_groups(&model, kind)));

    let is_own = |kind: &&Kind| kind.origin == Origin::Aggregated && kind.role.is_written();
    let is_marked = |kind: &Kind| model.types[&kind.type_name].schema.extensions.contains_key(KIND_MARK);
    let (marked, from_paths): (Vec<_>, Vec<_>) = model.kinds.iter().filter(is_own).cloned().partition(is_marked);
    found.kinds.extend(marked.into_iter().map(|kind| as_written(kind, &model)));
    add_unmarked_kinds(&model, &[unmarked_kinds, from_paths].concat(), found, budget)
}

/// Even its metadata is what the spec says, since it need not be a resource of any server.
fn as_written(kind: Kind, spec: &Model) -> CustomKind {
    let (mut model, location) = (Model::default(), spec.types[&kind.type_name].file.to_string());
    model.adopt(spec, &kind.type_name);
    model.kinds.push(kind);
    CustomKind { model, location }
}

/// A CRD says more than a spec, so it wins.
fn defined_kinds(found: &Found) -> HashSet<GroupVersionKind> {
    found.kinds.iter().map(|custom| custom.kind().name.clone()).collect()
}

pub(crate) fn guessed_groups(spec: &Model, example: &Kind) -> String {
    format!(
        "{}: no type is marked as a kind, so groups follow from the types' names, as {} does from {}",
        spec.types[&example.type_name].file, example.name.group, example.type_name
    )
}

pub(crate) fn add_unmarked_kinds(spec: &Model, kinds: &[Kind], found: &mut Found, budget: &Budget) -> Result<()> {
    if kinds.is_empty() {
        return Ok(());
    }
    let (defined, lenient) = (defined_kinds(found), unmarked_kinds::without_doubtful_demands(spec));
    for kind in kinds.iter().filter(|kind| !defined.contains(&kind.name)) {
        let custom = CustomKind::from_go_type(kind, &lenient);
        // Each kind is converted apart from the others, with all the types that it reaches.
        budget.spend_on_fields(custom.model.types.values().map(|found| found.schema.field_count()).sum())?;
        found.kinds.push(custom);
    }
    Ok(())
}

/// Moves the kinds that a cluster serves for its CRDs out of the spec.
pub(crate) fn separate_custom_kinds(mut spec: Model, found: &mut Found) -> Option<Model> {
    let (custom, others): (Vec<_>, Vec<_>) = spec.kinds.drain(..).partition(|kind| kind.origin == Origin::Custom);
    spec.kinds = others;
    if custom.is_empty() {
        return Some(spec);
    }
    let defined = defined_kinds(found);
    let served: Vec<_> =
        custom.iter().filter(|kind| kind.role == Role::Object && !defined.contains(&kind.name)).collect();
    let is_lossy = |kind: &&&Kind| spec.types[&kind.type_name].semantics == Semantics::CustomWithoutDefaults;
    let lossy = served.iter().filter(is_lossy).count();
    if lossy > 0 {
        found.warnings.push(format!(
            "Swagger 2 hides the defaults of custom resources, so {lossy} of them require no field; \
             build from the CRDs or from OpenAPI 3 for more"
        ));
    }
    found.kinds.par_extend(served.par_iter().map(|kind| CustomKind::from_spec(kind, &spec)));
    spec.types.retain(|_, found| found.semantics == Semantics::Go);
    // A custom group's own document also carries Status, Scale and the like, which make no release.
    let is_shared = |kind: &Kind| kind.type_name.starts_with("io.k8s.apimachinery.") || kind.name.kind == "Scale";
    (!spec.kinds.iter().all(is_shared)).then_some(spec)
}
