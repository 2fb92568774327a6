//! Overlays after loading: items that say something, and the routes that carry them to their places.

use std::sync::Arc;

use serde_json::Value;

use super::file::message::RuleMessage;
use super::file::syntax::{Keywords, OnUpdate};
use super::policy::rules::Admission;
use super::scope::exemption::Exemption;
use super::scope::layer::Layer;
use super::scope::ranges::Range;
use super::scope::target::{Step, Target, path_text};
use crate::cel::Expression;
use crate::error::Error;

#[derive(Debug, Clone)]
pub(crate) struct Location {
    pub file: Arc<str>,
    pub line: u64,
}

impl Location {
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.locate(Error::new(cause))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        error.in_file(&self.file).at_line(self.line)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub expression: Expression,
    pub field: Option<String>,
    pub message: RuleMessage,
    pub inexpressible: Option<String>,
    /// It needs one of some fields, so a field that no known release has may be one more.
    pub is_choice: bool,
    /// The server takes an object that breaks it, so the schemas leave it out.
    pub is_warning: bool,
    pub spot_checks: Option<usize>,
    /// The ids of the rules that it has taken over from.
    pub former_ids: Vec<String>,
    /// For a rule of an admission policy.
    pub admission: Option<Arc<Admission>>,
}

impl Rule {
    pub(super) fn new(expression: Expression, message: RuleMessage) -> Self {
        Self {
            expression,
            field: None,
            message,
            inexpressible: None,
            is_choice: false,
            is_warning: false,
            spot_checks: None,
            former_ids: Vec::new(),
            admission: None,
        }
    }

    /// Whether it compares with the stored object, and so runs on updates only.
    pub(crate) fn is_transition(&self) -> bool {
        self.admission.is_none() && self.expression.reads_old_self()
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Body {
    Field(Box<Keywords>),
    Rule(Box<Rule>),
}

/// One map of keywords, or one rule.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub id: Option<String>,
    /// The id of the rule that this approximates.
    pub part_of: Option<String>,
    pub topic: Option<Arc<str>>,
    pub body: Body,
    pub location: Location,
    /// The path to a field, from the target of the entry that holds it.
    pub path: Vec<Step>,
    pub setting: Arc<Setting>,
    pub on_update: OnUpdate,
    pub with: Option<Value>,
    /// The earlier state of its examples.
    pub from: Option<Value>,
    pub accept: Vec<Value>,
    pub reject: Vec<Value>,
}

impl Item {
    pub(crate) fn has_typed_examples(&self) -> bool {
        !self.accept.is_empty() || !self.reject.is_empty()
    }

    /// Whether it has nothing to say of a create.
    pub(crate) fn is_only_for_updates(&self) -> bool {
        match &self.body {
            Body::Field(keywords) => keywords.is_about_updates() && !keywords.tightens(),
            Body::Rule(rule) => rule.is_transition(),
        }
    }
}

/// Where an entry's examples go.
#[derive(Debug, Default)]
pub(crate) struct Setting {
    /// With `given` merged in.
    pub sample: Option<Value>,
    pub at: Option<Vec<Step>>,
    pub with: Option<Value>,
}

#[derive(Debug)]
pub(crate) struct Format {
    pub keywords: Keywords,
    pub rule: Option<Expression>,
    pub location: Location,
    pub layer: Layer,
}

pub(crate) type RouteId = usize;
/// Numbers the lists of places that `within` and `except` give. Which place of a list was entered does not matter,
/// and telling them apart would multiply the variants of a recursive type.
pub(crate) type PlaceList = usize;

/// A way from a type or a kind to a place, and what happens there.
#[derive(Debug, Clone)]
pub(crate) struct Route {
    pub target: Arc<Target>,
    pub path: Vec<Step>,
    pub effect: Effect,
    pub reach: Arc<Reach>,
    pub location: Location,
    pub layer: Layer,
}

#[derive(Debug, Clone)]
pub(crate) enum Effect {
    Apply(Application),
    /// Notes that a place has been entered.
    Enter(PlaceList),
    /// An entry's own target, for linting and for placing examples.
    Anchor(Arc<Setting>),
}

#[derive(Debug, Clone)]
pub(crate) struct Application {
    pub item: Arc<Item>,
    /// The named set that the item comes from, if any.
    pub set: Option<Arc<str>>,
    /// The target of the entry that holds the item, or that uses its set.
    pub anchor: RouteId,
    pub is_skipped: bool,
}

/// The releases and the places to which a route is limited.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reach {
    pub range: Range,
    /// All of these must have been entered.
    pub(crate) within: Vec<PlaceList>,
    pub(crate) except: Vec<PlaceList>,
    pub exemption: Option<Arc<Exemption>>,
}

impl Reach {
    pub(crate) fn place_lists(&self) -> impl Iterator<Item = PlaceList> {
        self.within.iter().chain(&self.except).copied()
    }

    pub(crate) fn covers(&self, entered: &[PlaceList]) -> bool {
        self.within.iter().all(|place_list| entered.contains(place_list))
            && !self.except.iter().any(|place_list| entered.contains(place_list))
    }
}

impl Route {
    pub(crate) fn application(&self) -> Option<&Application> {
        match &self.effect {
            Effect::Apply(application) => Some(application),
            _ => None,
        }
    }

    pub(crate) fn keywords(&self) -> Option<&Keywords> {
        match &self.application()?.item.body {
            Body::Field(keywords) => Some(keywords),
            Body::Rule(_) => None,
        }
    }

    pub(crate) fn rule(&self) -> Option<&Rule> {
        match &self.application()?.item.body {
            Body::Rule(rule) => Some(rule),
            Body::Field(_) => None,
        }
    }

    pub(crate) fn with_rule(&self, rule: Rule) -> Self {
        let mut route = self.clone();
        if let Effect::Apply(application) = &mut route.effect {
            Arc::make_mut(&mut application.item).body = Body::Rule(rule.into());
        }
        route
    }

    pub(crate) fn part_of(&self) -> Option<&str> {
        self.application()?.item.part_of.as_deref()
    }

    /// The words that follow "cannot be changed", such as "once it is set".
    pub(crate) fn immutable_when(&self) -> Option<&str> {
        self.keywords().filter(|keywords| !keywords.tightens())?.message.as_deref()
    }

    pub(crate) fn former_ids(&self) -> &[String] {
        self.rule().map_or(&[], |rule| &rule.former_ids)
    }

    /// The id that `rules` shows and `--skip-rule` matches.
    pub(crate) fn id(&self) -> String {
        let (owner, path) = match self.application() {
            Some(Application { item, .. }) if item.id.is_some() => return item.id.clone().unwrap_or_default(),
            Some(Application { item, set: Some(set), .. }) => (&**set, &item.path),
            _ => (self.target.name(), &self.path),
        };
        let place = if path.is_empty() { "self".to_owned() } else { path_text(path) };
        // So that skipping what a create demands of a field does not make it mutable.
        let is_immutability = self.keywords().is_some_and(|own| own.immutable.is_some() && !own.tightens());
        format!("{owner}/{place}{}", if is_immutability { "/immutable" } else { "" })
    }
}

/// Errors in order of file and line, each once.
pub(crate) fn in_order(mut errors: Vec<(&Location, String)>) -> Vec<Error> {
    errors.sort_by(|(a, a_cause), (b, b_cause)| (&a.file, a.line, a_cause).cmp(&(&b.file, b.line, b_cause)));
    let mut errors: Vec<Error> = errors.into_iter().map(|(location, cause)| location.error(cause)).collect();
    errors.dedup();
    errors
}
