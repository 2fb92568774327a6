//! For overlays: what can be told of CEL inside a manifest, such as a policy's, without checking its types.

use std::sync::Arc;

use crate::cel::call::{Call, Library};
use crate::cel::parse::{is_past_a_limit, parse_shared};
use crate::cel::syntax::{Expr, Loop};
use crate::cel::value::{Outcome, Stop, Value};

pub(in crate::cel) const FUNCTIONS: Library = &[
    // The text parses, and reads no variables but the listed ones.
    ("isCEL", |call| {
        let mut variables = call.items(1)?.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
        let tree = tree(call)?;
        Ok(tree.as_deref().is_some_and(|tree| reads_only(tree, &mut variables)).into())
    }),
    // The names of the fields that the text reads of a variable, or nothing if it does not mention the variable.
    ("fieldsRead", |call| {
        let mut fields = None;
        if let Some(tree) = tree(call)? {
            gather_fields(&tree, call.text(1)?, &mut fields);
        }
        Ok(Value::optional(fields.map(|fields| fields.into_iter().map(Value::from).collect())))
    }),
    // The text is not plainly of a type other than the listed ones.
    ("mayGive", |call| {
        let types = call.items(1)?.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
        Ok(tree(call)?.and_then(|tree| plain_type(&tree)).is_none_or(|name| types.contains(&name)).into())
    }),
];

fn tree(call: &Call) -> Outcome<Option<Arc<Expr>>> {
    match parse_shared(call.text(0)?.trim()) {
        Err(failure) if is_past_a_limit(&failure) => Err(Stop::Unknown),
        parsed => Ok(parsed.ok()),
    }
}

fn reads_only<'e>(expr: &'e Expr, variables: &mut Vec<&'e str>) -> bool {
    /// The names of types, and the first parts of such names.
    const OF_TYPES: &str = "bool bytes double dyn int list map null_type optional_type string type uint \
                            apiserver google kubernetes net JSONPatch Object";
    let mut within = |subject: &'e Expr, declared: &[&'e str], body: &'e [Expr]| {
        let mut inner = [&variables[..], declared].concat();
        reads_only(subject, variables) && body.iter().all(|part| reads_only(part, &mut inner))
    };
    match expr {
        Expr::Loop { range, variable, body, .. } => within(range, &[variable], std::slice::from_ref(body)),
        _ if let Some(declaring) = expr.as_macro() => within(declaring.subject, &declaring.variables, declaring.body),
        Expr::Name(name) => {
            let name = name.trim_start_matches('.');
            variables.contains(&name) || OF_TYPES.split_whitespace().any(|known| known == name)
        }
        // A bare name before a method may be a library, and a bare first argument may declare a macro's variable.
        Expr::Call { is_method: true, args, .. } if args.len() > 2 && args[1].as_name().is_some() => true,
        Expr::Call { is_method: true, args, .. } if args[0].as_name().is_some() => {
            args[1..].iter().all(|part| reads_only(part, variables))
        }
        _ => expr.parts().all(|part| reads_only(part, variables)),
    }
}

/// A macro may declare a variable of the same name, and then only its subject is searched.
fn gather_fields(expr: &Expr, variable: &str, fields: &mut Option<Vec<String>>) {
    match expr {
        Expr::Name(name) if name == variable => _ = fields.get_or_insert_default(),
        Expr::Select(operand, field) | Expr::Has(operand, field) if operand.as_name() == Some(variable) => {
            fields.get_or_insert_default().push(field.clone());
        }
        Expr::Loop { range, variable: declared, .. } if declared == variable => gather_fields(range, variable, fields),
        _ if let Some(declaring) = expr.as_macro().filter(|declaring| declaring.variables.contains(&variable)) => {
            gather_fields(declaring.subject, variable, fields);
        }
        _ => expr.parts().for_each(|part| gather_fields(part, variable, fields)),
    }
}

/// Whether it is a path of fields in one of the objects that a policy knows no type of.
fn is_untyped(expr: &Expr) -> bool {
    match expr {
        Expr::Select(operand, _) => is_untyped(operand),
        _ => matches!(expr.as_name(), Some("object" | "oldObject" | "params")),
    }
}

fn plain_type(expr: &Expr) -> Option<&'static str> {
    const TESTS: [&str; 10] = ["_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_", "_&&_", "_||_", "!_", "@in"];
    Some(match expr {
        Expr::Literal(value) => Value::of(value).type_name(),
        Expr::List(_) | Expr::Loop { kind: Loop::Filter | Loop::Map, .. } => "list",
        Expr::Table(_) => "map",
        _ if is_untyped(expr) => "dyn",
        Expr::Has(..) | Expr::Loop { .. } => "bool",
        Expr::Call { function, .. } if TESTS.contains(&function.as_str()) => "bool",
        Expr::Call { function, .. } if function == "size" => "int",
        Expr::Call { function, args, .. } if function == "_+_" && plain_type(&args[0]) == plain_type(&args[1]) => {
            return plain_type(&args[0]).filter(|name| *name != "dyn");
        }
        _ => return None,
    })
}
