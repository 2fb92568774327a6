//! The value validations that a source states: bounds, patterns, formats, list types, unions, and logic over them.

use serde_json::{Map, Value};

use super::cond::{Cond, Limit, Selector};
use super::piece::{Piece, limit_in_words};
use super::truth::Truth;
use super::unset::View;
use super::{formats, pattern, whole};
use crate::graph::node::{Node, NodeId};
use crate::model::types::Types;

const JUNCTORS: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];

pub(super) struct Limits<'g, 'a> {
    pub view: View<'g, 'a>,
    /// What could not be enforced, or not in full: a name, what it demands, and why not.
    pub left_out: Vec<LeftOut>,
}

pub(super) struct LeftOut {
    pub keyword: &'static str,
    pub demand: String,
    pub reason: String,
    pub is_partly_enforced: bool,
}

impl Limits<'_, '_> {
    pub(super) fn pieces(&mut self, id: NodeId, limits: &Map<String, Value>, format: Option<&str>) -> Vec<Piece> {
        let node = &self.view.graph[id];
        let mut pieces = Vec::new();
        for (keyword, value) in limits {
            let is_junctor = JUNCTORS.contains(&keyword.as_str());
            // This says only what the `type` keyword will.
            if is_junctor && value.as_array().is_some_and(|branches| branches.iter().all(states_only_a_type)) {
                continue;
            }
            let valid = self.keyword(id, keyword, value, limits).yes;
            let message = match (&valid, Limit::named(keyword), value) {
                (Cond::Limit(limit, bound), ..) if !is_junctor => limit_in_words(*limit, bound),
                (_, Some(limit), Value::Number(bound)) => limit_in_words(limit, bound),
                (_, _, Value::String(pattern)) => format!("text that matches {pattern}"),
                _ => junctor_in_words(keyword, value),
            };
            pieces.push(Piece { valid, message, is_plain: true });
        }
        let format =
            format.filter(|_| !node.is_go() && node.types.contains(Types::STRING)).and_then(formats::custom_resource);
        self.left_out.extend(format.as_ref().filter(|format| !format.exact).map(|format| LeftOut {
            keyword: "format",
            demand: format.message.into(),
            reason: "a pattern can only approximate the server's parser".into(),
            is_partly_enforced: true,
        }));
        pieces.extend(format.map(|format| Piece {
            valid: Cond::pattern(format.pattern),
            message: format.message.into(),
            is_plain: false,
        }));
        pieces.extend(self.list_type(node));
        pieces.extend(self.unions(node));
        pieces
    }

    /// The server enforces list types on custom resources only.
    fn list_type(&mut self, node: &Node) -> Option<Piece> {
        let extensions = &node.schema.extensions;
        let list_type = extensions.get("x-kubernetes-list-type").filter(|kind| *kind != "atomic" && !node.is_go())?;
        if let Some(keys) = node.list_keys().filter(|_| list_type == "map") {
            self.left_out.push(LeftOut {
                keyword: "list-map-keys",
                demand: format!("a list with no {} twice", keys.join(" and ")),
                reason: "compares items with each other; only identical items are caught".into(),
                is_partly_enforced: true,
            });
        }
        Some(Piece { valid: Cond::UniqueItems, message: "a list with no item twice".into(), is_plain: true })
    }

    /// Overlays say this, and more, of the built-in types.
    fn unions(&self, node: &Node) -> Vec<Piece> {
        let unions =
            node.schema.extensions.get("x-kubernetes-unions").and_then(Value::as_array).filter(|_| node.is_go());
        let piece = |union: &Value| {
            let members: Vec<&str> =
                union["fields-to-discriminateBy"].as_object()?.keys().map(String::as_str).collect();
            let are_set =
                members.iter().filter_map(|name| Some(Truth::exactly(self.view.is_set(name, node.field(name)?))));
            let valid = Truth::count_within(&are_set.collect::<Vec<_>>(), 0, 1)?.yes;
            Some(Piece {
                valid,
                message: format!("an object with at most one of {}", members.join(", ")),
                is_plain: false,
            })
        };
        unions.into_iter().flatten().filter_map(piece).collect()
    }

    /// A schema inside a junctor, which the server applies after dropping nulls and filling in defaults.
    fn branch(&mut self, id: NodeId, schema: &Value) -> Truth {
        let Some(keywords) = schema.as_object() else { return Truth::unknown(Cond::TRUE) };
        Truth::all(keywords.iter().map(|(keyword, value)| self.keyword(id, keyword, value, keywords)))
    }

    fn keyword(&mut self, id: NodeId, keyword: &str, value: &Value, siblings: &Map<String, Value>) -> Truth {
        let node = &self.view.graph[id];
        let unknown = || Truth::unknown(Cond::TRUE);
        let list = value.as_array().map_or(&[][..], Vec::as_slice);
        let is_exclusive = |flag: &str| siblings.get(flag).is_some_and(|flag| flag == true);
        match (keyword, value) {
            ("allOf", _) => Truth::all(list.iter().map(|schema| self.branch(id, schema))),
            ("anyOf" | "oneOf", _) if list.is_empty() => Truth::constant(true),
            ("anyOf", _) => Truth::any(list.iter().map(|schema| self.branch(id, schema))),
            ("oneOf", _) => {
                let branches: Vec<Truth> = list.iter().map(|schema| self.branch(id, schema)).collect();
                Truth::count_within(&branches, 1, 1).unwrap_or_else(|| Truth { no: Cond::TRUE, ..Truth::any(branches) })
            }
            ("not", _) => !self.branch(id, value),
            ("required", _) => Truth::all(list.iter().filter_map(Value::as_str).map(|name| self.is_present(id, name))),
            ("properties", Value::Object(fields)) => {
                Truth::all(fields.iter().map(|(name, schema)| self.field(id, name, schema)))
            }
            ("items", _) => node.element.map_or_else(unknown, |item| {
                let Truth { yes, no, .. } = self.branch(item, value);
                let every = |cond| Cond::each(Selector::ITEMS, cond);
                let (yes, no) = (self.view.element(item, yes, None), self.view.element(item, no, None));
                Truth { yes: every(yes), no: !every(!no), never_fails: true }
            }),
            ("enum", _) if !list.is_empty() => {
                whole::is_one_of(self.view.graph, id, list).map_or_else(unknown, Truth::exactly)
            }
            ("type", Value::String(name)) => {
                Types::named(name).map_or_else(unknown, |types| Truth::exactly(Cond::Type(types)))
            }
            ("uniqueItems", Value::Bool(true)) => Truth::exactly(Cond::UniqueItems),
            ("pattern", Value::String(re2)) => match pattern::portable(re2) {
                Ok(pattern) => Truth::exactly(Cond::Pattern(pattern)),
                Err(reason) => {
                    let demand = format!("text that matches {re2}");
                    let rough = Truth::roughly_matching(re2);
                    let is_partly_enforced = rough.yes != Cond::TRUE;
                    self.left_out.push(LeftOut { keyword: "pattern", demand, reason, is_partly_enforced });
                    rough
                }
            },
            ("format", Value::String(name)) => match formats::custom_resource(name) {
                Some(format) if format.exact => Truth::exactly(Cond::pattern(format.pattern)),
                Some(format) => Truth { yes: Cond::pattern(format.pattern), ..unknown() },
                None => unknown(),
            },
            // The server compares a whole number with the bound's whole part.
            ("minimum" | "maximum", Value::Number(bound))
                if !node.is_go()
                    && let Some(whole) =
                        bound.as_f64().filter(|bound| bound.fract() != 0.0).map(|bound| bound as i64)
                    && let Some(limit) = Limit::named(keyword) =>
            {
                let exclusive = if limit.is_lower() { Limit::ExclusiveMinimum } else { Limit::ExclusiveMaximum };
                let limit = if is_exclusive(exclusive.keyword()) { exclusive } else { limit };
                let (within, is_whole_part) = (limit.of(bound.clone()), Cond::equal_to(whole));
                let is_spared = limit != exclusive && !within.holds(&whole.into());
                let yes = if is_spared { Cond::any([is_whole_part.clone(), within.clone()]) } else { within.clone() };
                Truth { yes, no: Cond::any([is_whole_part, !within]), never_fails: true }
            }
            ("minimum", Value::Number(bound)) if is_exclusive("exclusiveMinimum") => {
                Truth::exactly(Limit::ExclusiveMinimum.of(bound.clone()))
            }
            ("maximum", Value::Number(bound)) if is_exclusive("exclusiveMaximum") => {
                Truth::exactly(Limit::ExclusiveMaximum.of(bound.clone()))
            }
            // The server installs these, and then finds no value of that type to fit.
            ("multipleOf", _) if value.as_f64().is_some_and(|step| step <= 0.0) => {
                Truth::exactly(!Cond::Type(Types::NUMBER))
            }
            (_, Value::Number(bound))
                if let Some(limit) = Limit::named(keyword).filter(|limit| limit.is_size())
                    && bound.as_i64().is_some_and(|bound| bound < 0) =>
            {
                let fits_none = Cond::all([limit.of(0), limit.opposite().of(1)]);
                Truth::exactly(if limit.is_lower() { Cond::TRUE } else { fits_none })
            }
            // Validators differ from the server, and from each other, on multiples of a fraction.
            ("multipleOf", _) if value.as_f64().is_none_or(|step| step < 1.0 || step.fract() != 0.0) => {
                let (demand, reason) =
                    (format!("a multiple of {value}"), "validators round fractions differently".into());
                self.left_out.push(LeftOut { keyword: "multipleOf", demand, reason, is_partly_enforced: false });
                unknown()
            }
            ("minProperties" | "maxProperties", _) if !node.is_go() => {
                value.as_u64().map_or_else(unknown, |bound| self.field_count(id, keyword, bound as usize))
            }
            (_, Value::Number(bound)) => match Limit::named(keyword) {
                Some(limit) if bound.is_u64() || !limit.is_size() => Truth::exactly(limit.of(bound.clone())),
                _ => unknown(),
            },
            ("exclusiveMinimum" | "exclusiveMaximum" | "uniqueItems" | "description" | "title" | "enum", _) => {
                Truth::constant(true)
            }
            _ => unknown(),
        }
    }

    fn is_present(&self, parent: NodeId, name: &str) -> Truth {
        let node = &self.view.graph[parent];
        let Some(id) = node.field(name).or(node.element.filter(|_| node.is_map())) else {
            return Truth::exactly(Cond::Required(name.into()));
        };
        let field = &self.view.graph[id];
        let is_present = match (field.schema.nullable && !field.is_dropped, field.default) {
            (true, None) => Cond::Required(name.into()),
            (true, Some(_)) if !node.is_map() => Cond::TRUE,
            _ => self.view.is_set(name, id),
        };
        let truth = Truth::exactly(is_present);
        if self.view.is_vague(parent, name, id) || field.is_go() { Truth { yes: Cond::TRUE, ..truth } } else { truth }
    }

    fn field(&mut self, parent: NodeId, name: &str, schema: &Value) -> Truth {
        let Some(id) = self.view.graph[parent].field(name) else { return Truth::unknown(Cond::TRUE) };
        let Truth { yes, no, .. } = self.branch(id, schema);
        let (is_set, is_nullable) = (self.view.is_set(name, id), self.view.graph[id].schema.nullable);
        let yes = Cond::any([!is_set.clone(), self.view.read(parent, name, id, yes)]);
        if is_nullable || self.view.is_vague(parent, name, id) {
            return Truth { yes, no: Cond::TRUE, never_fails: true };
        }
        Truth { yes, no: Cond::all([is_set, self.view.read(parent, name, id, no)]), never_fails: true }
    }

    /// Nulls are dropped, and defaults are added, before the server counts.
    fn field_count(&self, id: NodeId, keyword: &str, bound: usize) -> Truth {
        let node = &self.view.graph[id];
        let is_least = keyword == "minProperties";
        if !node.is_map() && !node.takes_unknown_fields {
            let present: Vec<Truth> = node.fields.iter().map(|(name, _)| self.is_present(id, name)).collect();
            let counted = if is_least {
                Truth::count_within(&present, bound, usize::MAX)
            } else {
                Truth::count_within(&present, 0, bound)
            };
            if let Some(counted) = counted {
                return counted;
            }
        }
        let added = |(name, _): &&(&str, NodeId)| self.is_present(id, name).yes == Cond::TRUE;
        let has_null = !Cond::each(Selector::VALUES, !Cond::Type(Types::NULL));
        let yes = match is_least {
            true => Limit::MinProperties.of(bound.saturating_sub(node.fields.iter().filter(added).count())),
            false => Cond::any([Limit::MaxProperties.of(bound), has_null]),
        };
        Truth { yes, no: Cond::TRUE, never_fails: true }
    }
}

pub(super) fn states_only_a_type(schema: &Value) -> bool {
    schema.as_object().is_some_and(|keywords| keywords.len() == 1 && keywords.contains_key("type"))
}

pub(super) fn junctor_in_words(keyword: &str, value: &Value) -> String {
    const LONGEST: usize = 200;
    let fields = |schema: &Value| {
        let names = schema.as_object().filter(|keywords| keywords.len() == 1)?.get("required")?.as_array()?;
        Some(names.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" with "))
    };
    let branches = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let listed = branches.iter().map(fields).collect::<Option<Vec<_>>>().map(|fields| fields.join(", "));
    match (keyword, listed) {
        ("oneOf", Some(fields)) => format!("an object with exactly one of {fields}"),
        ("anyOf", Some(fields)) => format!("at least one of {fields}"),
        ("not", Some(fields)) => format!("anything but {fields}"),
        _ => format!(
            "a match for {keyword}: {}",
            value.to_string().replace('"', "").chars().take(LONGEST).collect::<String>()
        ),
    }
}
