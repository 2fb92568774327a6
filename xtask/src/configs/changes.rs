//! Finds the places of a file in the generated types, and makes the files that differ from it in one of them.

use serde_json::Value;

use crate::json::{child, children, items, members, remove, replaced};

const UNKNOWN_FIELD: &str = "unheardOf";

/// The generated types, as one release has them.
pub(super) struct Types<'a> {
    pub schemas: &'a Value,
    pub minor: u32,
}

/// A field, an item or a map's value. A field need not be written.
struct Place {
    pointer: String,
    is_in_release: bool,
    is_struct: bool,
}

impl<'a> Types<'a> {
    /// Each kind's `apiVersion` and name, with its type.
    pub(super) fn kinds(&self) -> impl Iterator<Item = (String, &'a str, &'a Value)> {
        members(self.schemas).filter_map(|(_, schema)| {
            let [group, version, kind] =
                ["group", "version", "kind"].map(|part| schema["x-kubernetes-group-version-kind"][part].as_str());
            Some((format!("{}/{}", group?, version?), kind?, schema))
        })
    }

    fn places(&self, file: &Value) -> Vec<Place> {
        let mut places = Vec::new();
        let own =
            self.kinds().find(|(api_version, kind, _)| file["apiVersion"] == **api_version && file["kind"] == *kind);
        own.into_iter().for_each(|(.., schema)| self.visit(schema, file, "", &mut places));
        places.retain(|place| !["/apiVersion", "/kind"].contains(&place.pointer.as_str()));
        places
    }

    fn visit(&self, declared: &'a Value, value: &Value, pointer: &str, places: &mut Vec<Place>) {
        let target = declared["$ref"].as_str().and_then(|reference| reference.rsplit('/').next());
        let schema = target.map_or(declared, |name| &self.schemas[name]);
        let (first, last) = (declared["x-since"].as_u64(), declared["x-until"].as_u64());
        let is_in_release = (first.unwrap_or(0)..=last.unwrap_or(u64::MAX)).contains(&self.minor.into());
        let is_struct = schema["properties"].is_object() && value.is_object();
        places.push(Place { pointer: pointer.to_owned(), is_in_release, is_struct });
        if !is_in_release {
            return;
        }
        let cases = || items(&schema["x-kubeschema-cases"]);
        for (key, field) in members(&schema["properties"]).filter(|_| is_struct) {
            if cases().all(|case| case["property"] != **key) {
                let holds = |case: &&Value| case["field"] == **key && value[text(&case["when"])] == case["is"];
                let field = cases().find(holds).map_or(field, |case| &schema["properties"][text(&case["property"])]);
                self.visit(field, &value[key], &child(pointer, key), places);
            }
        }
        // One sample serves all API versions of its kind.
        let is_of_another_version =
            |key: &String| is_struct && key != UNKNOWN_FIELD && schema["properties"][key].is_null();
        for (key, _) in members(value).filter(|(key, _)| is_of_another_version(key)) {
            places.push(Place { pointer: child(pointer, key), is_in_release: false, is_struct: false });
        }
        for (key, inner) in children(value).into_iter().filter(|_| !is_struct) {
            if let Some(element) = schema.get("items").or(schema.get("additionalProperties")) {
                self.visit(element, inner, &child(pointer, &key), places);
            }
        }
    }

    /// Without the fields that only other releases or API versions have.
    pub(super) fn pruned(&self, file: &Value) -> Value {
        let mut pruned = file.clone();
        self.places(file)
            .iter()
            .filter(|place| !place.is_in_release)
            .for_each(|place| _ = remove(&mut pruned, &place.pointer));
        pruned
    }

    /// The files in which one place has another value or none, or one struct has an unknown field.
    pub(super) fn changes_of(&self, file: &Value, values: &[Value]) -> Vec<Value> {
        let mut changed = Vec::new();
        for Place { pointer, is_struct, .. } in self.places(file).into_iter().filter(|place| place.is_in_release) {
            if is_struct {
                changed.push(with(file, &child(&pointer, UNKNOWN_FIELD), true.into()));
            }
            if !pointer.is_empty() {
                changed.extend(values.iter().map(|value| with(file, &pointer, value.clone())));
            }
            let mut without = file.clone();
            changed.extend(remove(&mut without, &pointer).map(|_| without));
        }
        changed
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A copy of the file with this value, in a place whose parent it has.
pub(super) fn with(file: &Value, pointer: &str, value: Value) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
    match file.pointer(parent) {
        Some(Value::Object(fields)) if file.pointer(pointer).is_none() => {
            replaced(file, parent, fields.clone().into_iter().chain([(key.to_owned(), value)]).collect())
        }
        _ => replaced(file, pointer, value),
    }
}
