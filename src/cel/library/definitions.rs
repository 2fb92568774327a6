//! For overlays: the schemas inside a CustomResourceDefinition.

use super::Library;

use super::expressions::tree;
use crate::cel::Function;
use crate::cel::value::{Outcome, Value};
use crate::cel::{Name, RULE_VARIABLES, Scope, Typed};
use crate::field_path::FieldPath;
use crate::go::regex;
use crate::suggest::hint;

pub(super) const FUNCTIONS: Library = &[
    (Function::IsRegex, |call| Ok((!regex::is_malformed(call.text(0)?)).into())),
    (Function::Satisfies, |call| {
        call.host.satisfies(&call.arg(0)?.to_json()?, call.arg(1)?.to_json()?).map(Value::Bool)
    }),
    (Function::DeclaresFieldsOfJunctors, |call| declares_junctors(call.arg(0)?, call.arg(0)?).map(Value::Bool)),
    (Function::TypeAt, |call| type_at(call.arg(0)?, call.text(1)?).map(|name| name.to_owned().into())),
    // The arguments are a rule's text, and the schema that has the rule.
    (Function::ReadsDeclaredFieldsOf, |call| {
        let Some(rule) = tree(call)? else { return Ok(true.into()) };
        let subject = Some(Declared(call.arg(1)?));
        let selections = Scope(RULE_VARIABLES.map(|name| (name, subject)).into()).selections(&rule);
        let Some((owner, name)) = selections.into_iter().find(|(owner, name)| owner.lacks(name)) else {
            return Ok(true.into());
        };
        let declared = owner.0.at("properties").entries()?.iter().filter_map(|(name, _)| name.text().ok());
        call.refuse(format!("the field `{name}` at {} is not declared{}", name.span, hint(name, declared)))
    }),
];

/// A schema within a CRD.
#[derive(Clone, Copy)]
struct Declared<'s, 'a>(&'s Value<'a>);

impl Declared<'_, '_> {
    fn under(self, keyword: &str) -> Option<Self> {
        Some(Self(self.0.at(keyword))).filter(|inner| inner.0.entries().is_ok_and(|keywords| !keywords.is_empty()))
    }

    /// Whether it is sure to be an object without this field.
    fn lacks(self, name: &Name) -> bool {
        let is_declared = |name: &str| self.0.at("properties").at(name).is_set() != Ok(false);
        let is_map = self.0.at("additionalProperties").is_set() != Ok(false);
        let is_object = self.0.at("type").text() == Ok("object") && !is_map;
        is_object && !is_declared(name) && !is_declared(&name.unescaped()) && !OF_EVERY_RESOURCE.contains(&&**name)
    }
}

/// A whole resource has these without declaring them, and a schema does not show whether it is a CRD's root.
const OF_EVERY_RESOURCE: [&str; 3] = ["apiVersion", "kind", "metadata"];

impl Typed for Declared<'_, '_> {
    fn field(self, name: &str) -> Option<Self> {
        let declared = || self.under("properties")?.under(name);
        declared().or(self.map_value()).filter(|_| !OF_EVERY_RESOURCE.contains(&name))
    }

    fn item(self) -> Option<Self> {
        self.under("items")
    }

    fn map_value(self) -> Option<Self> {
        self.under("additionalProperties")
    }
}

/// The `type` of the field at a path: `any` if it states none, and nothing if there is no such field.
fn type_at<'s>(mut schema: &'s Value, path: &str) -> Outcome<&'s str> {
    let Some(steps) = FieldPath::fields_of_rule(path) else { return Ok("") };
    for step in steps {
        let fields = schema.at("properties");
        schema = if fields.is_set()? { fields.at(&step) } else { schema.at("additionalProperties") };
        if !schema.is_set()? {
            return Ok("");
        }
    }
    schema.at("type").text().map(|name| if name.is_empty() { "any" } else { name })
}

/// Whether `structure` declares every field and item that the junctors of `schema` mention.
fn declares_junctors(structure: &Value, schema: &Value) -> Outcome<bool> {
    let lists = [schema.at("allOf").items()?, schema.at("anyOf").items()?, schema.at("oneOf").items()?];
    let mut branches = lists.into_iter().flatten().chain([schema.at("not")]);
    branches.try_fold(true, |so_far, branch| Ok(so_far && declares(structure, branch)?))
}

fn declares(structure: &Value, branch: &Value) -> Outcome<bool> {
    if !branch.is_set()? || !structure.is_set()? {
        return Ok(!branch.is_set()?);
    }
    for (name, field) in branch.at("properties").entries()? {
        let declared = structure.at("properties").at(name.text()?);
        if !declares(if declared.is_set()? { declared } else { structure.at("additionalProperties") }, field)? {
            return Ok(false);
        }
    }
    let items = branch.at("items");
    Ok(declares_junctors(structure, branch)? && (items.entries().is_err() || declares(structure.at("items"), items)?))
}
