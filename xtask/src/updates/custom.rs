//! Updates of custom resources: transition rules, ratcheting, and nulls.
//!
//! Each CRD gets a second version with the same fields and no limits. A resource that is stored through that one is like
//! a resource from before its limits came.

use anyhow::Result;
use fastrand::Rng;
use kubeschema::internals::merge;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Args, Case, Differ, UPDATES_OF_AN_OBJECT};
use crate::crds::schemas;
use crate::examples::read_manifests;
use crate::lab::Server;
use crate::lab::crd::{Installed, without_refused_rules};
use crate::mutate::{Corpus, Hints, Mutator, Site};
use crate::schema::{Kind, RULES};
use crate::setup::{Admission, Setup};
use crate::text::brief;
use crate::tool::Tool;

const LOOSE_VERSION: &str = "v0loose";
const RESOURCES_OF_A_KIND: usize = 40;
const SPEC: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";

/// Those that were named, and random ones. Each has only the version that it stores.
pub(super) fn definitions(args: &Args, server: &Server, rng: &mut Rng) -> Result<Vec<Value>> {
    let mut all = read_manifests(&args.crds)?;
    all.retain(|object| object["kind"] == "CustomResourceDefinition");
    for versions in all.iter_mut().filter_map(|definition| definition["spec"]["versions"].as_array_mut()) {
        versions.retain(|version| version["storage"] == true);
    }
    for index in 0..args.generated {
        let group = format!("seed{}.updates.example", args.options.seed);
        let mut definition = schemas::definition(&mut rng.fork(), &group, &format!("K{index}"));
        definition.pointer_mut(SPEC).into_iter().for_each(|schema| add_transition_rules(schema, false, rng));
        all.push(without_refused_rules(&server.oracle, definition)?);
    }
    Ok(all)
}

fn children(schema: &mut Value) -> Vec<&mut Value> {
    let of_keyword = |(keyword, value): (&String, _)| match (keyword.as_str(), value) {
        ("properties", &mut Value::Object(ref mut fields)) => fields.values_mut().collect(),
        ("items" | "additionalProperties", inner @ &mut Value::Object(_)) => vec![inner],
        _ => Vec::new(),
    };
    schema.as_object_mut().into_iter().flat_map(|keywords| keywords.iter_mut()).flat_map(of_keyword).collect()
}

/// The server refuses those that do not fit their place, and they are then taken out again.
fn add_transition_rules(schema: &mut Value, is_in_default: bool, rng: &mut Rng) {
    let has_default = is_in_default || schema.get("default").is_some();
    let ordered = match schema["type"].as_str() {
        Some("integer" | "number") => "self >= oldSelf",
        Some("string" | "array") => "size(self) >= size(oldSelf)",
        _ => "self == oldSelf",
    };
    let rule = match rng.u8(..24) {
        0 => Some(json!({"rule": "self == oldSelf"})),
        1 => Some(json!({"rule": ordered})),
        // A default must pass its own rules.
        2 if !has_default => Some(json!({"rule": "oldSelf.hasValue()", "optionalOldSelf": true})),
        3 => Some(json!({"rule": "!oldSelf.hasValue() || oldSelf.value() == self", "optionalOldSelf": true})),
        _ => None,
    };
    if let Some(rule) = rule {
        schema[RULES] = schema[RULES].as_array().into_iter().flatten().cloned().chain([rule]).collect();
    }
    children(schema).into_iter().for_each(|child| add_transition_rules(child, has_default, rng));
}

fn remove_limits(schema: &mut Value) {
    const KEPT: [&str; 6] = ["type", "properties", "items", "additionalProperties", "default", "nullable"];
    let keys = schema["x-kubernetes-list-map-keys"].clone();
    let is_kept = |keyword: &str| KEPT.contains(&keyword) || keyword.starts_with("x-kubernetes-") && keyword != RULES;
    schema.as_object_mut().into_iter().for_each(|keywords| keywords.retain(|keyword, _| is_kept(keyword)));
    children(schema).into_iter().for_each(remove_limits);
    if keys.is_array() {
        schema["items"]["required"] = keys;
    }
}

pub(super) fn with_loose_version(definition: &Value) -> Value {
    let (mut both, mut loose) = (definition.clone(), definition["spec"]["versions"][0].clone());
    merge(&mut loose, &json!({"name": LOOSE_VERSION, "storage": false}));
    remove_limits(&mut loose["schema"]["openAPIV3Schema"]);
    both["spec"]["versions"] = json!([definition["spec"]["versions"][0], loose]);
    both
}

/// The server holds back the first requests for a new CRD, so all are installed at once. None for one that it refuses.
pub(super) fn install<'d>(server: &'d Server, definitions: &'d [Value]) -> Result<Vec<Option<Installed<'d>>>> {
    let install = |definition: &'d Value| {
        let installed = Installed::new(&server.oracle, definition)?;
        let tell = |reason: &String| {
            say!("untested: the server refuses {}: {}", definition["metadata"]["name"], brief(reason, 400))
        };
        Ok(installed.inspect_err(tell).ok())
    };
    rayon::ThreadPoolBuilder::new().num_threads(16).build()?.install(|| definitions.par_iter().map(install).collect())
}

pub(super) fn try_definition(
    definition: &Value,
    differ: &mut Differ,
    tool: &Tool,
    server: &Server,
    rng: &mut Rng,
) -> Result<()> {
    let setup = Setup::new(tool, server, definition.clone())?;
    for kind in setup.kinds() {
        let cases = (0..RESOURCES_OF_A_KIND).map(|_| case(kind, rng)).collect();
        differ.try_cases(cases, &setup.check(&Admission::default())?, std::slice::from_ref(definition))?;
    }
    Ok(())
}

fn case(kind: Kind, rng: &mut Rng) -> Case {
    let (corpus, hints, root) = (Corpus::default(), Hints::default(), Site::root(kind));
    let mut mutator = Mutator::for_custom_resources(&corpus, rng, &hints);
    let mut old = mutator.generate(kind.schema);
    if let Some((name, spec)) = kind.schema.field("spec") {
        old[name] = mutator.generate(spec);
    }
    let mut changed = |object: &Value| {
        let mut object = object.clone();
        if mutator.rng.bool() {
            mutator.mutate_for_rule(&mut object, &root)
        } else {
            mutator.mutate_beneath(&mut object, &root, 0.8)
        }
        merge(&mut object, &kind.bare());
        object
    };
    let old = changed(&old);
    let news = (0..UPDATES_OF_AN_OBJECT).map(|_| changed(&old)).collect();
    let mut to_store = old.clone();
    to_store["apiVersion"] = json!(format!("{}/{LOOSE_VERSION}", kind.group));
    Case { old, to_store, news }
}
