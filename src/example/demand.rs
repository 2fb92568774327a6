//! One thing that a node demands, whoever states it, and the manifests that may meet it or break it.

use serde_json::Value;

use super::Generator;
use super::derived;
use super::edit::{Edit, Path};
use super::samples::LONGEST_TEXT;
use super::text::Outcome;
use crate::cel::{Expr, Function, Macro};
use crate::field_path::{Step, follow};
use crate::graph::node::{Depth, Need};
use crate::model::constraint::{Branch, Constraint, Junctor, Limit};
use crate::model::formats::crd_format;
use crate::model::short_name;
use crate::model::types::Types;
use crate::overlay::item::{Effect, Route};
use crate::overlay::{Layer, Overlays};
use crate::validate::Diagnostic;

/// Named formats can be made of each other.
const DEEPEST_FORMAT: usize = 8;

/// It may be tried on another graph than its own, as `diff` does.
#[derive(Clone)]
pub(crate) struct Demand<'a> {
    /// As a diagnostic has it: an overlay's id, or one like `Kite/spec.size/minimum` and `Kite/spec/rule-0`.
    pub id: String,
    /// The text of a CEL rule.
    pub rule: Option<&'a str>,
    /// As they are stated.
    pub constraints: Vec<Constraint>,
    pub route: Option<&'a Route>,
    /// Whether the value has to be set.
    pub is_requirement: bool,
    path: Path,
    /// All of it as a condition on `self`.
    pub(super) test: Expr,
}

impl Demand<'_> {
    pub(crate) fn is_warning(&self) -> bool {
        self.route.and_then(Route::rule).is_some_and(|rule| rule.is_warning)
    }

    pub(crate) fn is_broken_in(&self, found: &Diagnostic) -> bool {
        let is_alike = |(own, other): (&Step, &Step)| !matches!(own, Step::Field(_)) || own.name() == other.name();
        found.rule == self.id && self.path.iter().zip(&found.path.0).all(is_alike)
    }

    /// Whether breaking it may bring this error. Several overlays may limit one value in the same way.
    pub(super) fn goes_with(&self, error: &Diagnostic) -> bool {
        self.is_broken_in(error) || self.route.is_some() && self.rule.is_none() && error.path.0 == self.path
    }

    /// Whether a manifest with these diagnostics has a value that meets it, or else breaks it.
    pub(super) fn is_shown(&self, manifest: &Value, diagnostics: &[Diagnostic], is_met: bool) -> bool {
        let is_broken = diagnostics.iter().any(|found| self.is_broken_in(found));
        if is_met { !is_broken && follow(manifest, &self.path).is_some() } else { is_broken }
    }
}

impl<'a> Generator<'a> {
    /// The overlays' items that are in force at a path or warn there, and the source's rules and constraints.
    pub(crate) fn demands(&self, path: &[Step]) -> Vec<Demand<'a>> {
        let Some(node) = self.node_at(path) else { return Vec::new() };
        let steps: Vec<&str> = path.iter().map(|step| if let Step::Field(name) = step { name } else { "[]" }).collect();
        let kind = short_name(self.node(self.schema.root).type_name.unwrap_or_default());
        let place = [kind, &steps.join(".").replace(".[]", "[]")].join("/");
        let of_source = |what: &str, test: Expr| Demand {
            id: format!("{}/{what}", place.trim_end_matches('/')),
            rule: None,
            constraints: Vec::new(),
            route: None,
            is_requirement: false,
            path: path.to_vec(),
            test,
        };
        let subject = Expr::variable("self");
        let of_route = |route: &&'a Route| {
            let keywords = route.keywords();
            let stated = keywords.into_iter().flat_map(|keywords| keywords.constraints_and_enum());
            let constraints: Vec<Constraint> = stated.map(|constraint| constraint.into_owned()).collect();
            let spelt_out = constraints.iter().flat_map(|own| flattened(self.schema.overlays, route.layer, own));
            let test = match route.rule() {
                Some(rule) => rule.expression.tree_or_unknown().clone(),
                None => branch_test(&spelt_out.collect(), &subject),
            };
            Demand {
                id: route.id(),
                rule: route.rule().map(|rule| rule.expression.text.as_str()),
                constraints,
                route: Some(*route),
                is_requirement: keywords.is_some_and(|keywords| keywords.required == Some(true)),
                ..of_source("", test)
            }
        };
        let mut demands: Vec<Demand> = node.in_force.iter().chain(&node.warnings).map(of_route).collect();
        for constraint in node.constraints().cloned().chain(node.choices.clone().map(Constraint::Enum)) {
            let demand = of_source(constraint.id(), test_of(&constraint, &subject));
            demands.push(Demand { constraints: vec![constraint], ..demand });
        }
        for (index, validation) in node.checked_schemas().flat_map(|schema| schema.validations.iter().enumerate()) {
            let demand = of_source(&format!("rule-{index}"), validation.rule.tree_or_unknown().clone());
            demands.push(Demand { rule: Some(&validation.rule.text), ..demand });
        }
        if node.need != Need::Optional {
            demands.push(Demand { is_requirement: true, ..of_source("required", Expr::TRUE) });
        }
        demands
    }

    /// Manifests that may meet the demand at this path, or else may break it. They are not validated, and may need a
    /// repair. The demand's own examples come first.
    pub(crate) fn attempts<'s>(
        &'s self,
        path: &'s [Step],
        demand: &'s Demand,
        is_met: bool,
    ) -> impl Iterator<Item = Value> + 's {
        self.attempts_from(&self.approaching(path), path, demand, is_met)
    }

    pub(super) fn attempts_from<'s>(
        &'s self,
        start: &Value,
        path: &'s [Step],
        demand: &'s Demand<'s>,
        is_met: bool,
    ) -> impl Iterator<Item = Value> + use<'s, 'a> {
        let start = self.edited(start, &[Edit::Ensure(path.to_vec())]);
        let staged = demand.route.map_or_else(|| start.clone(), |route| self.staged(path, route, &start));
        let typed = self.typed_edits(path, demand, is_met, &staged).into_iter().map(|edit| vec![edit]);
        let solved = std::iter::once_with(move || self.ways(path, &demand.test, is_met)).flatten();
        let left_out = (demand.is_requirement && !is_met).then(|| vec![Edit::Remove(path.to_vec())]);
        let unchanged = is_met.then(Vec::new);
        typed.chain(left_out).chain(solved).chain(unchanged).map(move |edits| self.edited(&staged, &edits))
    }

    /// What an overlay's own examples of the demand, and those derived from its keywords, do to the value.
    pub(super) fn typed_edits(&self, path: &[Step], demand: &Demand, is_met: bool, manifest: &Value) -> Vec<Edit> {
        let Some((route, application)) = demand.route.and_then(|route| Some((route, route.application()?))) else {
            return Vec::new();
        };
        let mut values = if is_met { &application.item.accept } else { &application.item.reject }.clone();
        if let Some((keywords, node)) = route.keywords().zip(self.node_at(path)) {
            let derived = derived::for_field(self.schema.overlays, route.layer, keywords, node, follow(manifest, path));
            values.extend(if is_met { derived.passing } else { derived.refused });
        }
        let is_merged = route.rule().is_some() || application.item.path.is_empty();
        let edit = if is_merged { Edit::Merge } else { Edit::Put };
        values.into_iter().map(|value| edit(path.to_vec(), value)).collect()
    }

    /// The manifest that an overlay's item has its examples merged into: its own sample if that is of this kind, or else
    /// `start`, with each `with` in its place.
    fn staged(&self, path: &[Step], route: &Route, start: &Value) -> Value {
        let Some(application) = route.application() else { return start.clone() };
        let (item, anchor) = (&application.item, &self.schema.overlays.routes[application.anchor]);
        let above = |steps: usize| path[..path.len().saturating_sub(steps)].to_vec();
        let entry = match &anchor.effect {
            Effect::Anchor(setting) if item.setting.sample.is_none() => setting,
            _ => &item.setting,
        };
        let (entry_target, target) =
            (above(route.path.len().saturating_sub(anchor.path.len())), above(item.path.len()));
        let sample = entry.sample.as_ref().and_then(|sample| self.as_own_kind(sample));
        let of_entry = entry.with.as_ref().filter(|_| item.setting.sample.is_none()).map(|with| (&entry_target, with));
        let own = [&item.setting.with, &item.with].into_iter().flatten().map(|with| (&target, with));
        let edits: Vec<Edit> =
            of_entry.into_iter().chain(own).map(|(path, with)| Edit::Merge(path.clone(), with.clone())).collect();
        self.edited(sample.as_ref().unwrap_or(start), &edits)
    }

    /// Whether the field, or one above it, may not be set.
    pub(crate) fn forbids(&self, path: &[Step]) -> bool {
        let mut ids = (1..=path.len()).filter_map(|length| self.id_at(&path[..length]));
        ids.any(|id| self.constraints(id).contains(&Constraint::Forbidden))
    }

    /// Whether it is certain that no value which this graph takes at the path breaks the demand.
    pub(crate) fn rules_out_breaking(&self, path: &[Step], demand: &Demand) -> bool {
        let Some((id, node)) = self.id_at(path).zip(self.node_at(path)) else { return false };
        let may_be_missing = || demand.is_requirement && !self.demands(path).iter().any(|own| own.is_requirement);
        if node.depth != Depth::Everything || may_be_missing() {
            return false;
        }
        if node.default.is_none() && self.forbids(path) {
            return true;
        }
        let subject = Expr::variable("self");
        if let Some(choices) = node.choices.as_ref().filter(|_| !node.is_parsed_by_cel()) {
            return choices.iter().all(|choice| {
                demand.test.replacing(&subject, &Expr::of(choice)).constant().is_ok_and(|truth| truth == true)
            });
        }
        let spelt_out =
            |own| flattened(self.schema.overlays, demand.route.map_or(Layer::User, |route| route.layer), own);
        let is_never_broken = |constraint: Constraint| {
            let mut wanted = self.wanted_text(id);
            // Go takes the empty text for none.
            wanted.shortest = wanted.shortest.max(node.defaults.means_unset(&"".into()).into());
            match constraint {
                Constraint::Pattern(pattern) => wanted.patterns.push((pattern, false)),
                Constraint::NotPattern(pattern) => wanted.patterns.push((pattern, true)),
                Constraint::Limit(Limit::MaxLength, most) => {
                    wanted.shortest = most.as_u64().map_or(0, |most| most.saturating_add(1) as usize)
                }
                Constraint::Limit(Limit::MinLength, least) if let Some(least @ 1..) = least.as_u64() => {
                    wanted.longest = Some(least as usize - 1);
                }
                _ => return false,
            }
            wanted.shortest <= LONGEST_TEXT && wanted.search() == Outcome::Impossible
        };
        let has_only_constraints = demand.rule.is_none() && (demand.is_requirement || !demand.constraints.is_empty());
        has_only_constraints
            && node.types == Types::STRING
            && demand.constraints.iter().flat_map(spelt_out).all(is_never_broken)
    }
}

/// A named format as the constraints that it is made of. One with a CEL rule stays among them as itself.
pub(super) fn flattened(overlays: &Overlays, layer: Layer, constraint: &Constraint) -> Vec<Constraint> {
    let (mut pending, mut found) = (vec![(constraint.clone(), layer, 0)], Vec::new());
    while let Some((constraint, layer, depth)) = pending.pop() {
        let format = match &constraint {
            Constraint::NamedFormat(name) if depth < DEEPEST_FORMAT => overlays.format(name, layer).ok(),
            _ => None,
        };
        if let Some(format) = format {
            pending
                .extend(format.keywords.constraints_and_enum().map(|own| (own.into_owned(), format.layer, depth + 1)));
        }
        found.extend(format.is_none_or(|format| format.rule.is_some()).then_some(constraint));
    }
    found
}

fn branch_test(branch: &Branch, subject: &Expr) -> Expr {
    Expr::all(branch.iter().map(|constraint| test_of(constraint, subject)))
}

/// A constraint as CEL, so that one solver serves both. It is only good for proposing values.
fn test_of(constraint: &Constraint, subject: &Expr) -> Expr {
    let call = |function, argument: Expr| subject.clone().call(function, [argument]);
    let has = |name: &String| subject.clone().has(name);
    match constraint {
        Constraint::Limit(Limit::MultipleOf, step) => {
            call(Function::Remainder, Expr::literal(step.clone())).call(Function::Equal, [Expr::literal(0)])
        }
        Constraint::Limit(limit, bound) => {
            let operator = match limit {
                Limit::ExclusiveMinimum => Function::Greater,
                Limit::ExclusiveMaximum => Function::Less,
                _ if limit.is_lower() => Function::AtLeast,
                _ => Function::AtMost,
            };
            let measure = if limit.is_size() { subject.clone().call(Function::Size, []) } else { subject.clone() };
            measure.call(operator, [Expr::literal(bound.clone())])
        }
        Constraint::Pattern(pattern) => call(Function::Matches, Expr::literal(pattern.as_str())),
        Constraint::NotPattern(pattern) => call(Function::Matches, Expr::literal(pattern.as_str())).negated(),
        Constraint::Format(name) if let Some(format) = crd_format(name) => {
            call(Function::Matches, Expr::literal(&*format.pattern))
        }
        Constraint::Enum(values) => call(Function::In, Expr::List(values.iter().map(Expr::of).collect())),
        Constraint::Unique(_) | Constraint::ListType(_) => subject.clone().call(Function::IsDistinct, []),
        Constraint::Forbidden => Expr::FALSE,
        Constraint::Required(names) => Expr::all(names.iter().map(has)),
        Constraint::Union(names) => exactly_one(&names.iter().map(has).collect::<Vec<_>>()),
        Constraint::Properties(fields) => {
            Expr::all(fields.iter().map(|(name, branch)| {
                Expr::any([branch_test(branch, &subject.clone().field(name)), has(name).negated()])
            }))
        }
        Constraint::Items(branch) => {
            subject.clone().over(Macro::All, "item", branch_test(branch, &Expr::variable("item")))
        }
        Constraint::Junctor(junctor, branches) => {
            let tests: Vec<Expr> = branches.iter().map(|branch| branch_test(branch, subject)).collect();
            match junctor {
                Junctor::AllOf => Expr::all(tests),
                Junctor::AnyOf => Expr::any(tests),
                Junctor::OneOf => exactly_one(&tests),
                Junctor::Not => Expr::all(tests).negated(),
            }
        }
        _ => Expr::Unknown(vec![subject.clone()]),
    }
}

/// As a count, which has far fewer ways to fail than the same in `&&` and `||`, where each test is one `has`.
fn exactly_one(tests: &[Expr]) -> Expr {
    if tests.iter().all(|test| matches!(test, Expr::Select(..))) {
        return Expr::List(tests.to_vec()).over(Macro::ExistsOne, "test", Expr::variable("test"));
    }
    let only = |chosen: usize| {
        let others = tests.iter().enumerate().filter(|(position, _)| *position != chosen);
        Expr::all([tests[chosen].clone()].into_iter().chain(others.map(|(_, test)| test.clone().negated())))
    };
    Expr::any((0..tests.len()).map(only))
}
