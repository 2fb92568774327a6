//! From an expression to its cases.

use serde_json::Value;

use super::cases::{Cases, Leaf};
use super::state::{Reading, Rewriter};
use crate::cel::Expr;
use crate::cel::value::Stop;
use crate::model::Scope;
use crate::model::types::Types;

impl Rewriter<'_, '_> {
    pub(super) fn truth(&mut self, expr: &Expr) -> Expr {
        let cases = self.cases(expr);
        self.flatten(&cases)
    }

    pub(super) fn cases(&mut self, expr: &Expr) -> Cases {
        if self.is_exhausted() {
            return Leaf::Unknown.into();
        }
        match expr {
            Expr::Literal(value) => Leaf::Constant(value.clone()).into(),
            Expr::Name(name) => self.name(name),
            Expr::Table(_) => folded(expr.clone()).into(),
            Expr::List(items) => self.strictly(items, &mut |_, items| list_of(items).into()),
            Expr::Select(owner, name) => {
                self.with_value_of(owner, &mut |this, owner| this.read(owner, &Leaf::constant(&**name)))
            }
            Expr::Has(owner, name) => {
                self.with_value_of(owner, &mut |this, owner| this.has(owner, &Leaf::constant(&**name)))
            }
            Expr::Loop { kind, range, variable, body } => {
                self.with_value_of(range, &mut |this, range| this.run_loop(*kind, range, (variable, None), body))
            }
            Expr::Call { function, .. } if let Some(declaring) = expr.as_macro() => {
                self.run_macro(function, &declaring)
            }
            Expr::Call { function, is_method, args } => self
                .lazily(function, args)
                .unwrap_or_else(|| self.strictly(args, &mut |this, args| this.apply(function, *is_method, args))),
            Expr::Other(_) => Leaf::Unknown.into(),
        }
    }

    pub(super) fn with_value_of(&mut self, expr: &Expr, next: &mut dyn FnMut(&mut Self, &Leaf) -> Cases) -> Cases {
        let cases = self.cases(expr);
        self.then(&cases, next)
    }

    fn strictly(&mut self, args: &[Expr], next: &mut dyn FnMut(&mut Self, &[Leaf]) -> Cases) -> Cases {
        let all: Vec<Cases> = args.iter().map(|arg| self.cases(arg)).collect();
        self.then_all(&all, next)
    }

    fn name(&self, name: &str) -> Cases {
        if let Some((_, value)) = self.names.iter().rfind(|(known, _)| known == name) {
            return value.clone();
        }
        Cases::Only(match (self.reading, name) {
            (Reading::Go(_), "self") | (Reading::Policy(..), "object") => self.subject(),
            (Reading::Policy(..), "oldObject") => Leaf::Constant(Value::Null),
            (Reading::Policy(admission, _), "params") => Leaf::Constant(admission.params.clone()),
            (Reading::Policy(..), "variables") => Leaf::Variables,
            (Reading::Policy(..), "request") => Leaf::Request,
            (Reading::Policy(_, kind), "namespaceObject")
                if kind.scope == Some(Scope::Cluster) && kind.name.kind != "Namespace" =>
            {
                Leaf::Constant(Value::Null)
            }
            (Reading::Policy(..), "namespaceObject" | "authorizer") => Leaf::Unknown,
            // A type, or a library of functions.
            _ => Leaf::Computed(Expr::name(name)),
        })
    }

    /// The operators that need not evaluate all their operands.
    fn lazily(&mut self, function: &str, args: &[Expr]) -> Option<Cases> {
        Some(match (function, args) {
            ("_&&_" | "_||_", [first, second]) => {
                let (is_and, first) = (function == "_&&_", self.truth(first));
                let is_decided = first == Expr::Literal((!is_and).into());
                let second =
                    if is_decided { first.clone() } else { self.assuming(&first, is_and, |this| this.truth(second)) };
                Leaf::computed(if is_and { Expr::all([first, second]) } else { Expr::any([first, second]) }).into()
            }
            ("!_", [operand]) => Leaf::computed(self.truth(operand).negated()).into(),
            ("_?_:_", [test, then, otherwise]) => {
                let test = self.truth(test);
                self.branch(test, |this, outcome| this.cases(if outcome { then } else { otherwise }))
            }
            ("orValue" | "or", [optional, fallback]) => {
                self.with_value_of(optional, &mut |this, optional| match optional {
                    Leaf::Optional(None) => this.cases(fallback),
                    Leaf::Optional(Some(value)) if function == "orValue" => (**value).clone().into(),
                    Leaf::Computed(_) => this.with_value_of(fallback, &mut |this, fallback| {
                        this.call(function, true, &[optional.clone(), fallback.clone()]).into()
                    }),
                    // The server passes on a value that is no optional, too.
                    _ => optional.clone().into(),
                })
            }
            _ => return None,
        })
    }

    fn apply(&mut self, function: &str, is_method: bool, args: &[Leaf]) -> Cases {
        let is_library = |leaf: &Leaf| *leaf == Leaf::Computed(Expr::name("optional"));
        let is_never_null = |leaf: &Leaf| match leaf {
            Leaf::Place(_, Some(id)) => self.graph[*id].is_go() || !self.graph[*id].schema.nullable,
            other => matches!(other, Leaf::Joined(_) | Leaf::List(_) | Leaf::Items(..) | Leaf::Request),
        };
        Cases::Only(match (function, args) {
            ("_[_]", [owner, key]) => return self.read(owner, key),
            ("_?._" | "_[?_]", [owner, key]) => return self.look_up(owner, key),
            ("@in", [item, collection]) => return self.is_in(item, collection),
            ("dyn", [value]) => value.clone(),
            ("none", [library]) if is_library(library) => Leaf::NONE,
            ("of", [library, value]) if is_library(library) => value.clone().some(),
            ("hasValue", [Leaf::Optional(value)]) => Leaf::constant(value.is_some()),
            ("value", [Leaf::Optional(value)]) => value.as_deref().cloned().unwrap_or(Leaf::Error),
            ("size", [object]) if self.is_small_struct(object) => return self.count_fields(object),
            ("size", [collection]) => self.size(collection),
            ("_==_" | "_!=_", [first, second]) if let Some(is_equal) = self.stored_equality(first, second) => {
                Leaf::computed(if function == "_==_" { is_equal } else { is_equal.negated() })
            }
            ("_==_" | "_!=_", [Leaf::Constant(Value::Null), other] | [other, Leaf::Constant(Value::Null)])
                if is_never_null(other) =>
            {
                Leaf::constant(function == "_!=_")
            }
            _ if args.iter().any(|arg| self.is_typed_otherwise(function, arg)) => Leaf::Unknown,
            ("_+_", [first, second]) if self.is_list(first) && self.is_list(second) => joined(first, second),
            // The server has made it a string of the same amount.
            ("string", [amount]) if self.is_quantity(amount) => amount.clone(),
            ("isQuantity", [amount]) if self.is_quantity(amount) => Leaf::constant(true),
            ("quantity", [amount @ Leaf::Place(value, _)]) if self.is_quantity(amount) => {
                Leaf::Computed(Expr::call("@amount", vec![value.clone()]))
            }
            ("quantity", [amount])
                if matches!(self.reading, Reading::Go(_))
                    && self.node(amount).is_none_or(|node| node.types != Types::STRING) =>
            {
                let text = self.call("string", false, args);
                self.call(function, false, &[text])
            }
            _ => self.call(function, is_method, args),
        })
    }

    /// Leaves a function to the evaluator or the compiler, unless its value is known now.
    pub(super) fn call(&self, function: &str, is_method: bool, args: &[Leaf]) -> Leaf {
        let args: Vec<Expr> = args.iter().map(|arg| self.expression(arg)).collect();
        match args.contains(&Expr::UNKNOWN) {
            true => Leaf::Unknown,
            false => folded(Expr::Call { function: function.to_owned(), is_method, args }),
        }
    }

    pub(super) fn size(&self, collection: &Leaf) -> Leaf {
        match collection {
            Leaf::List(items) => Leaf::constant(items.len()),
            Leaf::Items(list, _) => Leaf::Computed(list.clone().method("size", [])),
            Leaf::Place(value, Some(id)) if self.graph[*id].element.is_some() => {
                Leaf::Computed(value.clone().method("size", []))
            }
            Leaf::Joined(parts) if self.is_list(collection) => {
                let sizes = parts.iter().map(|part| self.size(part));
                sizes.reduce(|sum, size| self.call("_+_", false, &[sum, size])).unwrap_or(Leaf::Unknown)
            }
            other => self.call("size", false, std::slice::from_ref(other)),
        }
    }

    fn is_in(&mut self, item: &Leaf, collection: &Leaf) -> Cases {
        match collection {
            Leaf::Joined(parts) if self.is_list(collection) => {
                let tests =
                    parts.iter().map(|part| self.expression(&self.call("@in", false, &[item.clone(), part.clone()])));
                Leaf::computed(Expr::any(tests)).into()
            }
            Leaf::Joined(_) | Leaf::Blank(_) => self.has(collection, item),
            Leaf::Place(_, Some(id)) if self.graph[*id].is_struct() || self.graph[*id].is_map() => {
                self.has(collection, item)
            }
            _ => self.call("@in", false, &[item.clone(), collection.clone()]).into(),
        }
    }
}

pub(super) fn folded(expr: Expr) -> Leaf {
    match if expr.mentions("self") { Err(Stop::Unknown) } else { expr.constant() } {
        Ok(value) => Leaf::Constant(value),
        Err(Stop::Error(_)) => Leaf::Error,
        Err(_) => Leaf::Computed(expr),
    }
}

fn list_of(items: &[Leaf]) -> Leaf {
    let constant = |item: &Leaf| if let Leaf::Constant(value) = item { Some(value.clone()) } else { None };
    items.iter().map(constant).collect::<Option<Value>>().map_or_else(|| Leaf::List(items.to_vec()), Leaf::Constant)
}

fn joined(first: &Leaf, second: &Leaf) -> Leaf {
    let parts = |list: &Leaf| match list {
        Leaf::Joined(parts) => parts.clone(),
        Leaf::Constant(Value::Array(items)) if items.is_empty() => Vec::new(),
        other => vec![other.clone()],
    };
    match &[parts(first), parts(second)].concat()[..] {
        [] => first.clone(),
        [only] => only.clone(),
        [Leaf::Constant(Value::Array(a)), Leaf::Constant(Value::Array(b))] => Leaf::constant([&a[..], b].concat()),
        several => Leaf::Joined(several.to_vec()),
    }
}
