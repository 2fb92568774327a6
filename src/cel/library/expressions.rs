//! For overlays: what can be told of CEL inside a manifest, such as a policy's, without checking its types.

use super::{Call, Library};
use crate::cel::syntax::{Access, Expr, Function, Macro, Undefined, parse};
use crate::cel::value::{Outcome, Stop, Value};

/// How the names start of the server's types that our evaluator has no values of.
const OTHER_TYPES: [&str; 7] = ["apiserver", "dyn", "google", "kubernetes", "net", "JSONPatch", "Object"];

pub(super) const FUNCTIONS: Library = &[
    // The text parses, and reads no variables but the listed ones.
    (Function::IsCel, |call| {
        let variables = [&texts(call, 1)?[..], &OTHER_TYPES].concat();
        let tree = match parse(call.text(0)?.trim()) {
            Err(error) if error.is_past_a_limit() => return Err(Stop::Unknown),
            Err(error) => return call.refuse(error.to_string()),
            Ok(tree) => tree,
        };
        // A function that we lack may be one that the server has.
        match tree.undefined_names(&variables).into_iter().find(|name| matches!(name, Undefined::Variable(..))) {
            Some(undefined) => call.refuse(undefined.to_string()),
            None => Ok(true.into()),
        }
    }),
    // The names of the fields that the text reads of a variable, or nothing if it does not mention the variable.
    (Function::FieldsRead, |call| {
        let (variable, tree) = (call.text(1)?, tree(call)?);
        let fields = |tree: Expr| tree.fields_of(variable).into_iter().map(ToString::to_string).collect();
        Ok(Value::optional(tree.filter(|tree| tree.mentions(variable)).map(fields)))
    }),
    // The text is not plainly of a type other than the listed ones.
    (Function::MayGive, |call| {
        let types = texts(call, 1)?;
        Ok(tree(call)?.and_then(|tree| plain_type(&tree)).is_none_or(|name| types.contains(&name)).into())
    }),
];

fn texts<'c>(call: &Call<'c, '_>, position: usize) -> Outcome<Vec<&'c str>> {
    call.items(position)?.iter().map(Value::text).collect()
}

/// That of the first argument, unless it is no CEL.
pub(super) fn tree(call: &Call) -> Outcome<Option<Expr>> {
    match parse(call.text(0)?.trim()) {
        Err(error) if error.is_past_a_limit() => Err(Stop::Unknown),
        parsed => Ok(parsed.ok()),
    }
}

/// Whether it is a path of fields in one of the objects that a policy knows no type of.
fn is_untyped(expr: &Expr) -> bool {
    match expr {
        Expr::Select(owner, _, Access::Read) => is_untyped(owner),
        _ => ["object", "oldObject", "params"].iter().any(|name| expr.is_variable(name)),
    }
}

fn plain_type(expr: &Expr) -> Option<&'static str> {
    use Function::{AtLeast, AtMost, Equal, Greater, In, Less, NotEqual, Plus, Size};
    Some(match expr {
        _ if is_untyped(expr) => "dyn",
        Expr::Literal(value) => Value::of(value).type_name(),
        Expr::List(_) => "list",
        Expr::Map(_) => "map",
        Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Select(_, _, Access::Has) => "bool",
        Expr::Comprehension(own) if matches!(own.kind, Macro::Filter | Macro::Map) => "list",
        Expr::Comprehension(own) if matches!(own.kind, Macro::All | Macro::Exists | Macro::ExistsOne) => "bool",
        _ => match expr.as_call()? {
            (Equal | NotEqual | Less | AtMost | Greater | AtLeast | In, _) => "bool",
            (Size, _) => "int",
            (Plus, [a, b]) => plain_type(a).filter(|name| *name != "dyn" && Some(*name) == plain_type(b))?,
            _ => return None,
        },
    })
}
