//! For overlays: the schemas inside a CustomResourceDefinition.

use super::annotations::to_json;
use crate::cel::call::Library;
use crate::cel::scalars::re2;
use crate::cel::syntax::field_path;
use crate::cel::value::{Outcome, Value};

pub(in crate::cel) const FUNCTIONS: Library = &[
    ("isRegex", |call| Ok((!re2::is_malformed(call.text(0)?)).into())),
    ("satisfies", |call| call.host.satisfies(&to_json(call.arg(0)?)?, to_json(call.arg(1)?)?).map(Value::Bool)),
    ("declaresFieldsOfJunctors", |call| declares_junctors(call.arg(0)?, call.arg(0)?).map(Value::Bool)),
    ("typeAt", |call| type_at(call.arg(0)?, call.text(1)?).map(|name| name.to_owned().into())),
];

/// The `type` of the field at a path: `any` if it states none, and nothing if there is no such field.
fn type_at<'s>(mut schema: &'s Value, path: &str) -> Outcome<&'s str> {
    let Some(steps) = field_path(path) else { return Ok("") };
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
