//! A view of the kinds and schemas in a Swagger 2 document or a CRD.
//!
//! It reads the JSON as it stands and not through the library, so that a field which the library loses is still tested.

use kubeschema::internals::{custom_kind_file_name, kind_file_name};
use serde_json::{Value, json};

use crate::json::{items, members};

pub(crate) const KIND_KEY: &str = "x-kubernetes-group-version-kind";
pub(crate) const RULES: &str = "x-kubernetes-validations";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Struct,
    List,
    Map,
    String,
    Bytes,
    Integer,
    Number,
    Boolean,
    IntOrString,
    Quantity,
    Time,
    Any,
}

/// One schema, with its `$ref` followed.
#[derive(Clone, Copy)]
pub(crate) struct Schema<'s> {
    pub keywords: &'s Value,
    pub type_: Type,
    /// The name of its definition. A schema that is written inline has none.
    pub name: &'s str,
    definitions: &'s Value,
}

impl<'s> Schema<'s> {
    /// A schema without references, as in a CRD.
    pub(crate) fn inline(keywords: &'s Value) -> Self {
        Self::new(keywords, "", &Value::Null)
    }

    pub(crate) fn defined_in(swagger: &'s Value, name: &'s str) -> Self {
        Self::new(&swagger["definitions"][name], name, &swagger["definitions"])
    }

    fn new(keywords: &'s Value, name: &'s str, definitions: &'s Value) -> Self {
        let target = keywords["$ref"].as_str().and_then(|target| target.strip_prefix("#/definitions/"));
        if let Some(target) = target {
            // The spec leaves these unions blank. A schema is the only form that has anything beneath it.
            let end = target.find("JSONSchemaPropsOr").map_or(target.len(), |at| at + "JSONSchemaProps".len());
            return Self::new(&definitions[&target[..end]], &target[..end], definitions);
        }
        let format = keywords["format"].as_str();
        let type_ = match keywords["type"].as_str() {
            _ if name.ends_with(".Quantity") => Type::Quantity,
            _ if name.ends_with(".IntOrString") || keywords["x-kubernetes-int-or-string"] == true => Type::IntOrString,
            _ if keywords["properties"].is_object() => Type::Struct,
            Some("array") => Type::List,
            Some("object") if name.is_empty() => Type::Map,
            Some("string") if format == Some("byte") => Type::Bytes,
            Some("string") if format == Some("date-time") => Type::Time,
            Some("string") => Type::String,
            Some("integer") => Type::Integer,
            Some("number") => Type::Number,
            Some("boolean") => Type::Boolean,
            _ => Type::Any,
        };
        Self { keywords, type_, name, definitions }
    }

    pub(crate) fn fields(self) -> impl Iterator<Item = (&'s str, Self)> {
        members(&self.keywords["properties"]).map(move |(name, field)| (name.as_str(), self.beneath(field)))
    }

    pub(crate) fn field(self, name: &str) -> Option<(&'s str, Self)> {
        let (name, field) = self.keywords["properties"].as_object()?.get_key_value(name)?;
        Some((name, self.beneath(field)))
    }

    /// The schema of a list's items or a map's values.
    pub(crate) fn item(self) -> Self {
        self.beneath(&self.keywords[if self.type_ == Type::List { "items" } else { "additionalProperties" }])
    }

    fn beneath(self, keywords: &'s Value) -> Self {
        Self::new(keywords, "", self.definitions)
    }

    pub(crate) fn is_collection(self) -> bool {
        matches!(self.type_, Type::List | Type::Map)
    }

    pub(crate) fn requires(self, field: &str) -> bool {
        items(&self.keywords["required"]).any(|name| name == field)
    }

    pub(crate) fn enum_values(self) -> &'s [Value] {
        self.keywords["enum"].as_array().map_or(&[], Vec::as_slice)
    }

    /// The text of each CEL rule.
    pub(crate) fn rules(self) -> impl Iterator<Item = &'s str> {
        items(&self.keywords[RULES]).filter_map(|rule| rule["rule"].as_str())
    }

    /// Go's zero value, as JSON.
    pub(crate) fn zero(self) -> Value {
        match self.type_ {
            Type::Struct | Type::Map | Type::Any => json!({}),
            Type::List => json!([]),
            Type::String | Type::Bytes => json!(""),
            Type::Integer | Type::Number | Type::IntOrString | Type::Quantity => json!(0),
            Type::Boolean => json!(false),
            Type::Time => Value::Null,
        }
    }

    /// The simplest value that is not a zero value, with the fields that the spec calls required.
    pub(crate) fn plain(self) -> Value {
        match self.type_ {
            Type::Struct => {
                let required = self.fields().filter(|(name, _)| self.requires(name));
                required.map(|(name, field)| (name, field.plain())).collect()
            }
            Type::List => json!([self.item().plain()]),
            Type::Map => json!({"a": self.item().plain()}),
            Type::String => self.enum_values().iter().find(|value| *value != "").cloned().unwrap_or(json!("a")),
            Type::Bytes => json!("YQ=="),
            Type::Integer | Type::Number | Type::IntOrString => json!(1),
            Type::Boolean => json!(true),
            Type::Quantity => json!("1"),
            Type::Time => json!("2030-01-02T03:04:05.000000Z"),
            Type::Any => json!({"a": 1}),
        }
    }
}

/// A kind that can be created, in one API version.
#[derive(Clone, Copy)]
pub(crate) struct Kind<'s> {
    /// Empty for the core group.
    pub group: &'s str,
    pub version: &'s str,
    pub name: &'s str,
    pub schema: Schema<'s>,
}

impl<'s> Kind<'s> {
    /// The kinds of a Swagger 2 document in a fixed order, or the served versions of a CRD.
    pub(crate) fn all_in(document: &'s Value) -> Vec<Self> {
        let text = |value: &'s Value| value.as_str().unwrap_or_default();
        let mut kinds = Vec::new();
        let spec = &document["spec"];
        for version in items(&spec["versions"]).filter(|version| version["served"] == true) {
            let (group, name) = (text(&spec["group"]), text(&spec["names"]["kind"]));
            let schema = Schema::inline(&version["schema"]["openAPIV3Schema"]);
            kinds.push(Self { group, version: text(&version["name"]), name, schema });
        }
        let collections = members(&document["paths"]).filter(|(path, _)| !path.contains("{name}"));
        let creatable: Vec<&Value> = collections.filter_map(|(_, item)| item["post"].get(KIND_KEY)).collect();
        for (type_name, definition) in members(&document["definitions"]) {
            for kind in items(&definition[KIND_KEY]).filter(|kind| creatable.contains(kind)) {
                let [group, version, name] = ["group", "version", "kind"].map(|key| text(&kind[key]));
                kinds.push(Self { group, version, name, schema: Schema::defined_in(document, type_name) });
            }
        }
        kinds.sort_by_key(|kind| (kind.name, kind.api_version()));
        kinds
    }

    pub(crate) fn api_version(self) -> String {
        [self.group, self.version].join("/").trim_start_matches('/').to_owned()
    }

    pub(crate) fn is_kind_of(self, object: &Value) -> bool {
        object["kind"] == self.name && object["apiVersion"] == self.api_version()
    }

    pub(crate) fn is_custom(self) -> bool {
        self.schema.name.is_empty()
    }

    /// Its schema's path, under `crds/` or else in a release's folder.
    pub(crate) fn file(self) -> String {
        match self.is_custom() {
            true => custom_kind_file_name(self.group, self.version, self.name),
            false => kind_file_name(&self.api_version(), self.name),
        }
    }

    /// An object with a name and nothing else.
    pub(crate) fn bare(self) -> Value {
        json!({"apiVersion": self.api_version(), "kind": self.name, "metadata": {"name": "a"}})
    }

    pub(crate) fn root(self) -> Place<'s> {
        Place { kind: self, steps: Vec::new(), field: ("", ""), schema: self.schema }
    }

    /// Every place beneath it but `apiVersion` and `kind`. A recursive type is entered once on each path.
    pub(crate) fn places(self) -> Vec<Place<'s>> {
        let mut places = Vec::new();
        let mut pending = vec![(self.root(), Vec::<&str>::new())];
        while let Some((place, mut entered)) = pending.pop() {
            let below =
                |step, field, schema| Place { kind: self, steps: [&place.steps[..], &[step]].concat(), field, schema };
            let type_name = place.schema.name;
            if place.schema.is_collection() {
                pending.push((below(Step::Each, place.field, place.schema.item()), entered));
            } else if type_name.is_empty() || !entered.contains(&type_name) {
                entered.push(type_name);
                for (name, schema) in place.schema.fields() {
                    pending.push((below(Step::Field(name), (type_name, name), schema), entered.clone()));
                }
            }
            if !matches!(place.steps[..], [] | [Step::Field("apiVersion" | "kind")]) {
                places.push(place);
            }
        }
        places.reverse();
        places
    }
}

/// One step of a field path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Step<'s> {
    Field(&'s str),
    /// Into an item of a list or a value of a map.
    Each,
}

/// A field by its type's name and its own.
pub(crate) type FieldName<'s> = (&'s str, &'s str);

/// A field path in a kind.
#[derive(Clone)]
pub(crate) struct Place<'s> {
    pub kind: Kind<'s>,
    pub steps: Vec<Step<'s>>,
    /// The last field on the way.
    pub field: FieldName<'s>,
    pub schema: Schema<'s>,
}

impl Place<'_> {
    pub(crate) fn is_item(&self) -> bool {
        self.steps.last() == Some(&Step::Each)
    }

    pub(crate) fn is_in_status(&self) -> bool {
        self.steps.first() == Some(&Step::Field("status"))
    }
}

/// A path as overlays write it: `spec.ports[].name`.
pub(crate) fn path_text(steps: &[Step]) -> String {
    let step_text = |step: &Step| match step {
        Step::Field(name) => format!(".{name}"),
        Step::Each => "[]".to_owned(),
    };
    steps.iter().map(step_text).collect::<String>().trim_start_matches('.').to_owned()
}

#[cfg(test)]
pub(crate) mod tests {
    use std::sync::LazyLock;

    use super::*;

    /// One kind, `Tree`, with a recursive type beneath it.
    pub(crate) static TREES: LazyLock<Value> = LazyLock::new(|| {
        let kind = json!({"group": "", "version": "v1", "kind": "Tree"});
        let branch = json!({"$ref": "#/definitions/t.Branch"});
        json!({
            "paths": {"/api/v1/trees": {"post": {KIND_KEY: kind}}},
            "definitions": {
                "t.Tree": {KIND_KEY: [kind], "properties": {
                    "apiVersion": {"type": "string"},
                    "kind": {"type": "string"},
                    "branches": {"type": "array", "items": branch},
                    "sizes": {"type": "object", "additionalProperties": {"$ref": "#/definitions/t.Quantity"}},
                }},
                "t.TreeList": {KIND_KEY: [{"group": "", "version": "v1", "kind": "TreeList"}], "properties": {}},
                "t.Branch": {"properties": {
                    "side": {"type": "string", "enum": ["Left", "Right"]}, "age": {"type": "integer"}, "fork": branch,
                }},
            },
        })
    });

    pub(crate) fn tree() -> Kind<'static> {
        let [only] = Kind::all_in(&TREES)[..] else { panic!("a list kind cannot be created") };
        only
    }

    #[test]
    fn places_cover_every_field_and_stop_at_recursion() {
        let places = tree().places();
        let paths: Vec<String> = places.iter().map(|place| path_text(&place.steps)).collect();
        let expected =
            ["branches[].side", "branches[].age", "branches[].fork", "branches[]", "branches", "sizes[]", "sizes"];
        assert_eq!(paths, expected);
        let size = places.iter().find(|place| place.schema.type_ == Type::Quantity).unwrap();
        assert_eq!(size.field, ("t.Tree", "sizes"));
    }
}
