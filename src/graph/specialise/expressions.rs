//! From an expression to its cases.

use serde_json::Value;

use super::cases::{Cases, Leaf};
use super::state::{Reading, Rewriter};
use crate::cel::value::Stop;
use crate::cel::{Access, Expr, Function};
use crate::graph::defaults::Null;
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
            Expr::Bytes(_) | Expr::Type(_) => Leaf::Computed(expr.clone()).into(),
            Expr::Variable(name) => self.name(name),
            Expr::List(items) => self.strictly(items, &mut |_, items| list_of(items).into()),
            Expr::Map(entries) => self.strictly(entries.as_flattened(), &mut |this, parts| this.map_of(parts).into()),
            Expr::Select(owner, name, access) => self.with_value_of(owner, &mut |this, owner| match access {
                Access::Read => this.read(owner, &Leaf::constant(&**name)),
                Access::Has => this.has(owner, &Leaf::constant(&**name)),
                Access::Optional => this.look_up(owner, &Leaf::constant(&**name)),
            }),
            Expr::Not(operand) => Leaf::computed(self.truth(operand).negated()).into(),
            Expr::And(operands) => Leaf::computed(Expr::all(self.in_turn(operands, true))).into(),
            Expr::Or(operands) => Leaf::computed(Expr::any(self.in_turn(operands, false))).into(),
            Expr::Conditional(parts) => {
                let test = self.truth(&parts[0]);
                self.branch(test, |this, outcome| this.cases(if outcome { &parts[1] } else { &parts[2] }))
            }
            Expr::Call(function @ (Function::Or | Function::OrValue), args) if let [optional, fallback] = &args[..] => {
                self.with_fallback(*function, optional, fallback)
            }
            Expr::Call(function, args) => self.strictly(args, &mut |this, args| this.apply(*function, args)),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::Error => Leaf::Error.into(),
            Expr::OptionalElement(_) | Expr::UndefinedCall(..) | Expr::Unknown(_) => Leaf::Unknown.into(),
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
            (Reading::Policy(admission, _), "params") => Leaf::Constant(admission.params.object.clone()),
            (Reading::Policy(..), "variables") => Leaf::Variables,
            (Reading::Policy(..), "request") => Leaf::Request,
            (Reading::Policy(_, kind), "namespaceObject")
                if kind.scope == Some(Scope::Cluster) && kind.name.kind != "Namespace" =>
            {
                Leaf::Constant(Value::Null)
            }
            _ => Leaf::Unknown,
        })
    }

    /// The operands of `&&` or `||`. Each matters only while the earlier ones come out as `goes_on`.
    fn in_turn(&mut self, operands: &[Expr], goes_on: bool) -> Vec<Expr> {
        let Some((first, later)) = operands.split_first() else { return Vec::new() };
        let first = self.truth(first);
        let later = if first == Expr::literal(!goes_on) { &[] } else { later };
        let mut all = self.assuming(&first, goes_on, |this| this.in_turn(later, goes_on));
        all.insert(0, first);
        all
    }

    fn with_fallback(&mut self, function: Function, optional: &Expr, fallback: &Expr) -> Cases {
        self.with_value_of(optional, &mut |this, optional| match optional {
            Leaf::Optional(None) => this.cases(fallback),
            Leaf::Optional(Some(value)) if function == Function::OrValue => (**value).clone().into(),
            // The fallback is evaluated only if it is needed, so its error may be none.
            Leaf::Computed(optional) => Leaf::Computed(optional.clone().call(function, [this.truth(fallback)])).into(),
            // The server passes on a value that is no optional, too.
            _ => optional.clone().into(),
        })
    }

    /// From keys and values in turn.
    fn map_of(&self, parts: &[Leaf]) -> Leaf {
        let entry = |pair: &[Leaf; 2]| pair.each_ref().map(|leaf| self.expression(leaf));
        folded(Expr::Map(parts.as_chunks().0.iter().map(entry).collect()))
    }

    fn apply(&mut self, function: Function, args: &[Leaf]) -> Cases {
        let is_never_null = |leaf: &Leaf| match leaf {
            Leaf::Place(_, Some(id)) => self.graph[*id].defaults.null != Null::Kept,
            other => matches!(other, Leaf::Joined(_) | Leaf::List(_) | Leaf::Items(..) | Leaf::Request),
        };
        Cases::Only(match (function, args) {
            (Function::Index, [owner, key]) => return self.read(owner, key),
            (Function::OptionalIndex, [owner, key]) => return self.look_up(owner, key),
            (Function::In, [item, collection]) => return self.is_in(item, collection),
            (Function::Dyn, [value]) => value.clone(),
            (Function::OptionalNone, []) => Leaf::NONE,
            (Function::OptionalOf, [value]) => value.clone().some(),
            (Function::HasValue, [Leaf::Optional(value)]) => Leaf::constant(value.is_some()),
            (Function::Value, [Leaf::Optional(value)]) => value.as_deref().cloned().unwrap_or(Leaf::Error),
            (Function::Size, [object]) if self.is_small_struct(object) => return self.count_fields(object),
            (Function::Size, [collection]) => self.size(collection),
            (Function::Equal | Function::NotEqual, [first, second])
                if let Some(is_equal) = self.stored_equality(first, second) =>
            {
                Leaf::computed(if function == Function::Equal { is_equal } else { is_equal.negated() })
            }
            (
                Function::Equal | Function::NotEqual,
                [Leaf::Constant(Value::Null), other] | [other, Leaf::Constant(Value::Null)],
            ) if is_never_null(other) => Leaf::constant(function == Function::NotEqual),
            _ if args.iter().any(|arg| self.is_typed_otherwise(function, arg)) => Leaf::Unknown,
            (Function::Plus, [first, second]) if self.is_list(first) && self.is_list(second) => joined(first, second),
            // The server has made it a string of the same amount.
            (Function::String, [amount]) if self.is_quantity(amount) => amount.clone(),
            (Function::IsQuantity, [amount]) if self.is_quantity(amount) => Leaf::constant(true),
            (Function::Quantity, [amount @ Leaf::Place(value, _)]) if self.is_quantity(amount) => {
                Leaf::Computed(value.clone().call(Function::ResourceAmount, []))
            }
            (Function::Quantity, [amount])
                if matches!(self.reading, Reading::Go(_))
                    && self.node(amount).is_none_or(|node| node.types != Types::STRING) =>
            {
                let text = self.call(Function::String, args);
                self.call(function, &[text])
            }
            _ => self.call(function, args),
        })
    }

    /// Leaves a function to the evaluator or the compiler, unless its value is known now.
    pub(super) fn call(&self, function: Function, args: &[Leaf]) -> Leaf {
        let args: Vec<Expr> = args.iter().map(|arg| self.expression(arg)).collect();
        match args.contains(&Expr::UNKNOWN) {
            true => Leaf::Unknown,
            false => folded(Expr::Call(function, args)),
        }
    }

    pub(super) fn size(&self, collection: &Leaf) -> Leaf {
        match collection {
            Leaf::List(items) => Leaf::constant(items.len()),
            Leaf::Items(list, _) => Leaf::Computed(list.clone().call(Function::Size, [])),
            Leaf::Place(value, Some(id)) if self.graph[*id].element.is_some() => {
                Leaf::Computed(value.clone().call(Function::Size, []))
            }
            Leaf::Joined(parts) if self.is_list(collection) => {
                let sizes = parts.iter().map(|part| self.size(part));
                sizes.reduce(|sum, size| self.call(Function::Plus, &[sum, size])).unwrap_or(Leaf::Unknown)
            }
            other => self.call(Function::Size, std::slice::from_ref(other)),
        }
    }

    fn is_in(&mut self, item: &Leaf, collection: &Leaf) -> Cases {
        match collection {
            Leaf::Joined(parts) if self.is_list(collection) => {
                let tests =
                    parts.iter().map(|part| self.expression(&self.call(Function::In, &[item.clone(), part.clone()])));
                Leaf::computed(Expr::any(tests)).into()
            }
            Leaf::Joined(_) | Leaf::Blank(_) => self.has(collection, item),
            Leaf::Place(_, Some(id)) if self.graph[*id].is_struct() || self.graph[*id].is_map() => {
                self.has(collection, item)
            }
            _ => self.call(Function::In, &[item.clone(), collection.clone()]).into(),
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
