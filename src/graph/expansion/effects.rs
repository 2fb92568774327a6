//! What the routes that end at a node do to it.

use super::context::{Context, Inherited};
use super::cursors::Cursor;
use super::enums::Candidates;
use crate::graph::defaults::Defaults;
use crate::graph::node::{Depth, Need, Node, Position};
use crate::graph::proof::Proof;
use crate::model::history::FieldHistory;
use crate::model::schema::{Schema, Treatment};
use crate::model::types::Types;
use crate::model::{Semantics, is_builtin_type};
use crate::overlay::file::syntax::{Keywords, SourceKeyword};
use crate::overlay::item::Route;
use crate::overlay::{Layer, Overlays};

pub(crate) struct Effects<'e, 'a> {
    pub overlays: &'a Overlays,
    pub proof: &'e Proof,
    pub ended: &'e [Cursor],
}

/// A field of a named type.
#[derive(Clone, Copy)]
pub(crate) struct NamedField<'a> {
    pub type_name: &'a str,
    pub history: Option<FieldHistory>,
    pub declared: &'a Schema,
}

impl NamedField<'_> {
    fn has_new_description(&self) -> bool {
        let description = self.declared.description.as_ref().map(|text| text.plain()).unwrap_or_default();
        self.history.is_none_or(|history| !history.had_description(&description))
    }
}

/// What each layer says of `required`.
#[derive(Default)]
struct Needs([Option<bool>; Layer::ALL.len()]);

impl Needs {
    /// Within a layer, "need not be set" wins.
    fn state(&mut self, layer: Layer, is_required: bool) {
        let need = &mut self.0[layer as usize];
        *need = Some(is_required && need.unwrap_or(true));
    }

    fn last_word(&self) -> Option<bool> {
        self.0.iter().rev().find_map(|need| *need)
    }
}

impl<'a> Effects<'_, 'a> {
    fn routes(&self) -> impl Iterator<Item = (&'a Route, &Cursor)> {
        self.ended.iter().map(|progress| (&self.overlays.routes[progress.route], progress))
    }

    /// Applies what can only inform or relax.
    pub(crate) fn describe(&self, node: &mut Node<'a>, context: &mut Context) {
        self.describe_from_source(node, context);
        let inherited = &mut context.inherited;
        for (route, progress) in self.routes().filter(|(route, _)| self.proof.relaxes(route)) {
            let Some(keywords) = route.keywords() else { continue };
            self.describe_from_keywords(node, route, keywords);
            let types = keywords.types.0.iter().filter_map(|name| Types::named(name));
            // A silenced route may only add types.
            let kept = progress.is_silenced.then_some(node.types);
            node.types = types.chain(kept).reduce(|all, one| all | one).unwrap_or(node.types);
            inherited.is_open |= keywords.open;
            inherited.ignores_required |= keywords.ignore.contains(&SourceKeyword::Required);
            inherited.ignores_enum |= keywords.ignore.contains(&SourceKeyword::Enum);
        }
        node.depth = inherited.depth;
        node.takes_unknown_fields = takes_unknown_fields(node, inherited);
    }

    fn describe_from_source(&self, node: &mut Node<'a>, context: &mut Context) {
        let inherited = &mut context.inherited;
        match node.declared.treatment {
            Treatment::Validated => {}
            Treatment::Unchecked => inherited.limit_depth(Depth::Decoding),
            Treatment::Discarded => (node.is_dropped, inherited.depth) = (true, Depth::FieldNames),
            Treatment::Loose(types) => (node.types, inherited.is_open) = (types, true),
        }
        node.default = node.declared.default.as_deref().or(node.schema.default.as_deref());
        if node.is_go() {
            let overlays_state_it = self.overlays.has_builtin && context.cursors.silenced_by.is_none();
            // OpenAPI 3 gives every non-pointer Go field its zero value as a default, which says nothing.
            node.default = node
                .default
                .filter(|default| !overlays_state_it && *default != Defaults::of(node).zero && !default.is_object());
        }
        node.is_pointer = node.is_struct();
        node.is_uncertain = context.slot.is_uncertain;
        node.deprecated = node.schema.deprecated.as_deref();
        if node.type_name.is_some() && node.is_struct() {
            (inherited.ignores_required, inherited.ignores_enum) = (false, false);
        }
    }

    fn describe_from_keywords(&self, node: &mut Node<'a>, route: &'a Route, keywords: &'a Keywords) {
        node.default = keywords.default.as_deref().or(node.default);
        node.filled = keywords.filled.as_ref().or(node.filled);
        node.is_rewritten = keywords.rewritten.unwrap_or(node.is_rewritten);
        node.is_pointer = keywords.pointer.unwrap_or(node.is_pointer);
        if route.reach.range.contains(self.proof.release) {
            node.deprecated = keywords.deprecated.as_deref().or(node.deprecated);
        }
        let may_be_kept = route.layer.is_builtin() && self.proof.may_keep(&route.reach.range);
        node.is_dropped |= keywords.dropped && !may_be_kept;
        let gates_off = route.reach.range.conditions.iter().filter(|gate| keywords.dropped && !gate.wants_on);
        node.dropped_without.extend(gates_off.map(|condition| condition.gate.name));
        node.dropped_without.sort_unstable();
        node.dropped_without.dedup();
        node.update_exemptions.extend(keywords.is_about_updates().then_some(route));
        node.is_uncertain |= keywords.dropped && may_be_kept;
        let listed = keywords.closed_choices().into_iter().flatten();
        node.meanings.extend(listed.filter_map(|(value, meaning)| value.as_str().zip(meaning.as_deref())));
        node.meanings.extend(keywords.meanings.iter().map(|(value, meaning)| (value.as_str(), meaning.as_str())));
    }

    /// Applies what tightens.
    pub(crate) fn constrain(&self, node: &mut Node<'a>, context: &Context, field: Option<NamedField>) {
        node.arrivals = self.ended.iter().filter(|ended| !ended.is_silenced).map(|ended| ended.route).collect();
        for (route, progress) in self.routes() {
            let demands = route.keywords().is_none_or(|keywords| keywords.tightens() || keywords.can_be_immutable());
            if !demands || !may_tighten(node, route, progress) || !self.proof.tightens(route) {
                continue;
            }
            match self.proof.doubtful_gate(&route.reach.range).filter(|_| route.layer.is_builtin()) {
                Some(gate) => node.lapsed.push((route, format!("it depends on the feature gate {gate}"))),
                None => put_in_force(node, route),
            }
        }
        let has_changed = || field.is_some_and(|field| field.has_new_description());
        let candidates = self.candidates(node, &context.inherited);
        node.choices = candidates.settle(self.proof, has_changed, &mut |route, reason| {
            if !node.lapsed.iter().any(|(known, _)| std::ptr::eq(*known, route)) {
                node.lapsed.push((route, reason));
            }
        });
        if let Some(choices) = node.choices.as_mut().filter(|_| node.semantics != Semantics::Go) {
            // An enum does not lift the field's type.
            choices.retain(|value| value.is_null() || node.types.contains(Types::of(value)));
        }
        if let Some(listed) = node.refinement.map(|own| &own.enum_values).filter(|listed| !listed.is_empty()) {
            node.choices.get_or_insert_with(|| listed.clone()).retain(|value| listed.contains(value));
        }
        self.settle_need(node, context.slot.source_requires);
        node.defaults = Defaults::of(node);
    }

    fn candidates(&self, node: &Node<'a>, inherited: &Inherited) -> Candidates<'a> {
        let has_a_say = |(route, progress): &(&Route, &Cursor)| {
            let with_enum = route.keywords().filter(|keywords| keywords.choices.is_some());
            with_enum.is_some_and(|keywords| keywords.closed_choices().is_none() || may_tighten(node, route, progress))
        };
        Candidates {
            listed: &node.schema.enum_values,
            trusts_source: inherited.depth == Depth::Everything && !inherited.ignores_enum,
            added: self
                .routes()
                .map(|(route, _)| route)
                .filter(|route| route.keywords().is_some_and(|keywords| !keywords.enum_also.is_empty()))
                .collect(),
            routes: self.routes().filter(has_a_say).map(|(route, _)| route).collect(),
        }
    }

    fn settle_need(&self, node: &mut Node<'a>, source_requires: bool) {
        let says = |route: &Route, is_required| route.keywords().is_some_and(|own| own.required == Some(is_required));
        let mut needs = Needs::default();
        for (route, _) in self.routes().filter(|(route, _)| says(route, false) && self.proof.relaxes(route)) {
            needs.state(route.layer, false);
        }
        for route in node.in_force.iter().filter(|route| says(route, true)) {
            needs.state(route.layer, true);
        }
        // Where the default is not one of this place's values, leaving the field out is no way to get a valid one.
        if let (true, Some(choices), Some(default)) = (node.is_go(), &node.choices, node.default)
            && !choices.contains(default)
        {
            node.default = None;
            needs.0[Layer::BuiltIn as usize] = Some(true);
        }
        node.need = match needs.last_word() {
            _ if node.default.is_some() || node.is_dropped || node.position != Position::Field => Need::Optional,
            Some(true) => Need::Set,
            None if source_requires => Need::Present,
            Some(false) | None => Need::Optional,
        };
    }
}

fn put_in_force<'a>(node: &mut Node<'a>, route: &'a Route) {
    match (route.keywords(), route.rule()) {
        (Some(keywords), _) => {
            node.in_force.extend(keywords.tightens().then_some(route));
            node.update_checks.extend(keywords.can_be_immutable().then_some(route));
        }
        (_, Some(rule)) if rule.is_transition() => node.update_checks.push(route),
        (_, Some(rule)) if rule.is_warning => node.warnings.push(route),
        _ => node.in_force.push(route),
    }
}

fn may_tighten(node: &Node, route: &Route, progress: &Cursor) -> bool {
    let is_wanted = route.application().is_some_and(|application| !application.is_skipped);
    is_wanted && !progress.is_silenced && node.depth >= Depth::Decoding
}

fn takes_unknown_fields(node: &Node, inherited: &Inherited) -> bool {
    // Another project's Go type without fields may have a decoder of its own. Kubernetes' are in `well_known`.
    let is_known_struct = node.kind.is_none() && !node.is_uncertain && node.type_name.is_some_and(is_builtin_type);
    let is_empty_struct = node.schema.types == Types::OBJECT && (!node.is_go() || is_known_struct);
    let has_no_fields = node.schema.properties.is_empty() && !is_empty_struct;
    inherited.is_open || node.schema.preserves_unknown_fields || has_no_fields
}
