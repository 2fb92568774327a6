//! CEL text into a small tree of our own. No other module sees the parser's types.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use cel::common::ast::{self, LiteralValue, operators};
use serde_json::Value;

use super::syntax::{BYTES, Expr, LIST, Loop, MAP, OPTIONAL_ELEMENT};

/// The server's own limit is 100,000 characters; no rule that we could enforce comes near these.
const MAX_LENGTH: usize = 20_000;
const MAX_NESTING: u16 = 48;
const MAX_DEPTH: usize = 200;

pub(super) fn parse(text: &str) -> Result<Expr, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("longer than the limit of {MAX_LENGTH} characters"));
    }
    let parser = cel::parser::Parser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
    let parsed =
        parser.max_recursion_depth(MAX_NESTING).parse(text).map_err(|failure| match failure.errors.first() {
            Some(error) => format!("not valid CEL at column {}: {}", error.pos.1, error.msg),
            None => "not valid CEL".to_owned(),
        })?;
    convert(parsed.expr, 0)
}

/// Whether a failure of `parse` is about our limits, and so says nothing of what the server takes.
pub(super) fn is_past_a_limit(failure: &str) -> bool {
    ["the limit of", "ecursion", "nest"].iter().any(|word| failure.contains(word))
}

/// `parse`, remembered: a CRD repeats its rules in every version, and wherever it inlines a type.
pub(crate) fn parse_shared(text: &str) -> Result<Arc<Expr>, String> {
    thread_local! {
        static PARSED: RefCell<HashMap<String, Result<Arc<Expr>, String>>> = RefCell::default();
    }
    PARSED.with_borrow_mut(|parsed| parsed.entry(text.to_owned()).or_insert_with(|| parse(text).map(Arc::new)).clone())
}

fn convert(expr: ast::Expr, depth: usize) -> Result<Expr, String> {
    if depth > MAX_DEPTH {
        return Err(format!("nested deeper than the limit of {MAX_DEPTH} levels"));
    }
    let one = |inner: ast::IdedExpr| convert(inner.expr, depth + 1);
    let all = |inner: Vec<ast::IdedExpr>| inner.into_iter().map(one).collect::<Result<Vec<_>, _>>();
    Ok(match expr {
        ast::Expr::Literal(literal) => convert_literal(literal),
        ast::Expr::Ident(name) => Expr::Name(name),
        ast::Expr::List(list) if list.optional_indices.is_empty() => Expr::List(all(list.elements)?),
        ast::Expr::List(list) => {
            let items = all(list.elements)?.into_iter().enumerate();
            Expr::call(LIST, items.map(|(at, item)| element(item, list.optional_indices.contains(&at))).collect())
        }
        ast::Expr::Select(select) if select.test => Expr::Has(Box::new(one(*select.operand)?), select.field),
        ast::Expr::Select(select) => Expr::Select(Box::new(one(*select.operand)?), select.field),
        ast::Expr::Call(call) => {
            let is_method = call.target.is_some();
            let args = all(call.target.map(|target| *target).into_iter().chain(call.args).collect())?;
            Expr::Call { function: call.func_name, is_method, args }
        }
        ast::Expr::Comprehension(expanded) => {
            let ast::ComprehensionExpr { iter_range, iter_var, accu_init, loop_step, .. } = *expanded;
            recover_macro(one(iter_range)?, iter_var, &one(accu_init)?, one(loop_step)?)
        }
        ast::Expr::Map(map) if let Some(entries) = table(&map) => Expr::Table(entries),
        ast::Expr::Map(ast::MapExpr { entries }) => Expr::call(MAP, convert_entries(entries, depth)?),
        ast::Expr::Struct(ast::StructExpr { entries, .. }) => Expr::Other(convert_entries(entries, depth)?),
        ast::Expr::Unspecified => Expr::Other(Vec::new()),
    })
}

fn element(value: Expr, is_optional: bool) -> Expr {
    if is_optional { Expr::call(OPTIONAL_ELEMENT, vec![value]) } else { value }
}

/// A map's keys and values in turn, or a message's values.
fn convert_entries(entries: Vec<ast::IdedEntryExpr>, depth: usize) -> Result<Vec<Expr>, String> {
    let mut parts = Vec::new();
    for entry in entries {
        match entry.expr {
            ast::EntryExpr::MapEntry(ast::MapEntryExpr { key, value, optional }) => {
                parts.extend([convert(key.expr, depth + 1)?, element(convert(value.expr, depth + 1)?, optional)]);
            }
            ast::EntryExpr::StructField(field) => parts.push(convert(field.value.expr, depth + 1)?),
        }
    }
    Ok(parts)
}

fn table(map: &ast::MapExpr) -> Option<Vec<(Value, Value)>> {
    const MOST_ENTRIES: usize = 16;
    let literal = |part: &ast::IdedExpr| match &part.expr {
        ast::Expr::Literal(literal) if let Expr::Literal(value) = convert_literal(literal.clone()) => Some(value),
        _ => None,
    };
    let entries = map.entries.iter().map(|entry| match &entry.expr {
        ast::EntryExpr::MapEntry(entry) if !entry.optional => literal(&entry.key).zip(literal(&entry.value)),
        _ => None,
    });
    entries.collect::<Option<Vec<_>>>().filter(|entries| entries.len() <= MOST_ENTRIES)
}

fn convert_literal(literal: LiteralValue) -> Expr {
    Expr::Literal(match literal {
        LiteralValue::Boolean(value) => value.into_inner().into(),
        LiteralValue::Int(value) => value.into_inner().into(),
        LiteralValue::UInt(value) => return Expr::call("uint", vec![Expr::Literal(value.into_inner().into())]),
        LiteralValue::Double(value) => value.into_inner().into(),
        LiteralValue::String(value) => value.into_inner().into(),
        LiteralValue::Null => Value::Null,
        LiteralValue::Bytes(bytes) => return Expr::call(BYTES, vec![Expr::Literal(bytes.inner().into())]),
    })
}

/// The parser expands each macro into a fold; its first value and its step tell which one it was.
fn recover_macro(range: Expr, variable: String, first: &Expr, step: Expr) -> Expr {
    let make = |kind, range, body| Expr::Loop {
        kind,
        range: Box::new(range),
        variable: variable.clone(),
        body: Box::new(body),
    };
    let Expr::Call { function, mut args, .. } = step else { return Expr::Other(vec![range]) };
    let appended = |step: Option<Expr>| match step {
        Some(Expr::List(mut appended)) => appended.pop(),
        _ => None,
    };
    let recovered = match (function.as_str(), args.pop(), args.pop(), args.pop()) {
        (operators::LOGICAL_AND, Some(body), ..) => Some(make(Loop::All, range, body)),
        (operators::LOGICAL_OR, Some(body), ..) => Some(make(Loop::Exists, range, body)),
        (operators::ADD, list, ..) => appended(list).map(|body| make(Loop::Map, range, body)),
        (operators::CONDITIONAL, _, _, Some(test)) if matches!(first, Expr::Literal(_)) => {
            Some(make(Loop::ExistsOne, range, test))
        }
        (operators::CONDITIONAL, _, Some(Expr::Call { mut args, .. }), Some(test)) => {
            let kept = make(Loop::Filter, range, test);
            appended(args.pop())
                .map(|body| if body == Expr::Name(variable.clone()) { kept } else { make(Loop::Map, kept, body) })
        }
        _ => None,
    };
    recovered.unwrap_or(Expr::Other(Vec::new()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macros_are_recovered() {
        let kinds = [("all", Loop::All), ("exists", Loop::Exists), ("exists_one", Loop::ExistsOne)];
        for (name, wanted) in kinds.into_iter().chain([("filter", Loop::Filter), ("map", Loop::Map)]) {
            let Ok(Expr::Loop { kind, body, .. }) = parse(&format!("self.{name}(x, x.a)")) else { panic!("{name}") };
            assert_eq!((kind, *body), (wanted, Expr::Select(Box::new(Expr::Name("x".into())), "a".into())));
        }
    }
}
