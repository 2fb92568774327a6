//! Knows the rule ids that a finding can have: what each one means, and whether a `--skip-rule` matches any.

use std::collections::{BTreeMap, HashMap};

use super::finding::Finding;
use crate::model::Model;
use crate::model::schema::Schema;
use crate::overlay::Overlays;
use crate::wildcard::Wildcard;

/// What cannot be read cannot be checked, so these cannot be skipped.
const OF_READING: [(&str, &str); 3] = [
    ("input/syntax", "The text must be JSON or YAML that kubectl can parse."),
    ("input/template", "A template must be rendered before it is checked."),
    ("input/unreadable", "The file must exist and hold text."),
];

/// The other ids that come from no overlay and no CRD.
const OF_CHECK: [(&str, &str); 36] = [
    ("apply/generated-name", "An object that is applied must have a name."),
    ("apply/managed-fields", "Server-side apply refuses an object that has managedFields."),
    ("apply/null", "Server-side apply refuses a null in a custom resource, and in a list that it merges."),
    ("apply/repeated-key", "Server-side apply refuses a list in which two items have the same key."),
    ("apply/too-large", "Client-side apply copies the object into an annotation, which has a limit of 256 KiB."),
    ("base/unreadable", "A part of the earlier state does not parse or render, so its objects count as new."),
    ("cel/cost", "A rule took too many steps, and was given up."),
    ("config/unused-ignore", "An entry of the config's `ignore` matches no finding."),
    ("controller/refused", "The server takes the workload, and will refuse the objects that are made from it."),
    ("decode/base64", "The value must be base64."),
    ("decode/quantity", "The value must be a quantity, such as 500m or 1Gi."),
    ("decode/range", "The number must fit the field's integer type."),
    ("decode/time", "The value must be a time in RFC 3339."),
    ("decode/type", "The value must have the field's type."),
    ("decode/unknown-field", "The field must be one that the kind has."),
    ("deprecated/api", "This API version is deprecated."),
    ("deprecated/field", "This field is deprecated."),
    ("gate/dropped-field", "The server discards this field, since its feature gate is off."),
    ("input/key", "A key is repeated, or kubectl reads it as another."),
    ("input/no-objects", "Piped input must hold an object, or the command that made it has probably failed."),
    ("kind/list", "A List must be a v1 List with items, and stand in no other list."),
    ("kind/missing", "Each document in a file of manifests must have an apiVersion and a kind."),
    ("kind/off-by-default", "A default API server does not serve this API version."),
    ("kind/removed", "The release no longer serves this API version."),
    ("kind/unknown", "The release or a CRD must define the apiVersion and the kind."),
    ("kind/unusable", "The kind's schema has an error."),
    ("policy/undecided", "An admission policy depends on something that the input does not show."),
    ("render/cycle", "A kustomization, a chart or a target must not lead back to itself."),
    ("render/download", "A remote chart, base or repository must be there to download."),
    ("render/duplicate", "A target must not define an object twice."),
    ("render/failed", "kustomize or helm must be able to render the target."),
    ("render/path", "A path must lead to a file or a folder in the repository."),
    ("render/skipped", "A target was not rendered, so its objects were not checked."),
    ("render/unused-patch", "A patch's target matches no object."),
    ("render/unused-value", "The chart neither declares nor reads this value."),
    ("render/variable", "Flux must be able to fill in the object's variables."),
];

/// The ids that depend on the user's cluster and files, by how they start. The last stands for all that are left.
const FAMILIES: [(&str, &str); 3] = [
    ("pod-security/*", "The pod must meet the Pod Security level that the check was run with."),
    ("policy/*", "An admission policy must admit the object. The id has its name and the number of its validation."),
    ("*", "The rule of an overlay or a CRD must hold. The command kubeschema rules lists it, given the same options."),
];

/// Every id or glob above with its meaning, for the site.
pub(crate) fn meanings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut ids = [&OF_READING[..], &OF_CHECK].concat();
    ids.sort_unstable();
    ids.into_iter().chain(FAMILIES)
}

/// The last part of an id such as `Kite/spec.size/minimum`, besides `rule-0` and its like.
const CRD_KEYWORDS: &str = "enum format required union pattern multipleOf list-type list-map-keys uniqueItems \
    minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties \
    maxProperties allOf anyOf oneOf not";

/// One sentence for each rule that has a finding.
pub(super) fn describe(findings: &[Finding], overlays: &Overlays) -> BTreeMap<String, String> {
    if findings.is_empty() {
        return BTreeMap::new();
    }
    let of_overlays: HashMap<String, _> = overlays
        .routes
        .iter()
        .filter(|route| route.application().is_some())
        .map(|route| (route.id(), route.rule()))
        .collect();
    let sentence =
        |id: &str| match (OF_READING.iter().chain(&OF_CHECK).find(|(own, _)| *own == id), of_overlays.get(id)) {
            (Some((_, sentence)), _) => (*sentence).to_owned(),
            (_, Some(Some(rule))) => {
                rule.field.iter().cloned().chain([rule.message.to_string()]).collect::<Vec<_>>().join(": ")
            }
            (_, Some(None)) if let Some(field) = id.strip_suffix("/immutable") => {
                format!("An update may not change {}.", field.replace('/', "."))
            }
            (_, Some(None)) => format!("The API server limits the values of {}.", id.replace('/', ".")),
            _ if let ["policy", name, _] = id.split('/').collect::<Vec<_>>()[..] => {
                format!("The admission policy {name} must admit the object.")
            }
            _ => format!("The object must satisfy its schema at {}.", id.replace('/', " ")),
        };
    let mut sentences = BTreeMap::new();
    for finding in findings {
        sentences.entry(finding.rule.clone()).or_insert_with(|| sentence(&finding.rule));
    }
    sentences
}

pub(crate) fn can_be_skipped(id: &str) -> bool {
    OF_READING.iter().all(|(own, _)| *own != id)
}

/// Whether a glob matches one of the ids above, or a keyword or a CEL rule of one of these custom kinds.
pub(super) fn matches_any<'m>(glob: &str, mut custom_kinds: impl Iterator<Item = &'m Model>) -> bool {
    let glob = Wildcard::ignoring_case(glob);
    let in_model = |model: &Model| {
        let kind = &model.kinds[0];
        matches_in(&glob, &kind.name.kind, "", &model.types[&kind.type_name].schema, model, &mut Vec::new())
    };
    OF_CHECK.iter().any(|(id, _)| glob.matches(id)) || custom_kinds.any(in_model)
}

/// `entered` has the types that were seen already, since references may go in a circle.
fn matches_in<'m>(
    glob: &Wildcard,
    kind: &str,
    path: &str,
    schema: &'m Schema,
    model: &'m Model,
    entered: &mut Vec<&'m str>,
) -> bool {
    let owner = if path.is_empty() { kind.to_owned() } else { format!("{kind}/{}", path.trim_start_matches('.')) };
    let rules = (0..schema.validations.len()).map(|index| format!("rule-{index}"));
    if CRD_KEYWORDS.split(' ').map(str::to_owned).chain(rules).any(|last| glob.matches(&format!("{owner}/{last}"))) {
        return true;
    }
    let referred = schema.reference.as_deref().filter(|name| !entered.contains(name));
    entered.extend(referred);
    let referred = referred.and_then(|name| model.types.get(name)).map(|found| (path.to_owned(), &*found.schema));
    let fields = schema.properties.iter().map(|(name, field)| (format!("{path}.{name}"), field));
    let elements = schema.items.iter().chain(&schema.values).map(|element| (format!("{path}[]"), &**element));
    fields.chain(elements).chain(referred).any(|(path, inner)| matches_in(glob, kind, &path, inner, model, entered))
}
