//! One overlay file into entries whose own consistency is checked.

use std::sync::Arc;

use serde_json::Value;

use super::message::RuleMessage;
use super::syntax::{self, FORMAT_VERSION, Keywords, OnUpdate, RuleSeverity};
use crate::cel::{Expr, Expression};
use crate::error::{Error, Result};
use crate::merge::merge;
use crate::model::gates::{Choice, Gate};
use crate::model::release::Minor;
use crate::model::types::Types;
use crate::overlay::item::{Body, Format, Item, Location, Rule, Setting};
use crate::overlay::scope::layer::Layer;
use crate::overlay::scope::ranges::{GateCondition, Range};
use crate::overlay::scope::target::{Step, Target, parse_path};
use crate::read::config_values::Many;
use crate::read::embedded::builtin_type;
use crate::read::yaml;

/// The limits that an entry, a field or a rule puts on itself, as written.
#[derive(Default)]
pub(crate) struct Bounds {
    pub range: Range,
    pub within: Vec<String>,
    pub except: Vec<String>,
    pub except_namespaces: Vec<String>,
}

pub(crate) struct Use {
    pub set: String,
    pub path: Vec<Step>,
    pub bounds: Bounds,
    pub location: Location,
}

pub(crate) struct Entry {
    pub targets: Vec<Arc<Target>>,
    pub paths: Vec<Vec<Step>>,
    pub defines: Option<Arc<str>>,
    pub bounds: Bounds,
    pub items: Vec<(Arc<Item>, Bounds)>,
    pub uses: Vec<Use>,
    pub patterns: Vec<(String, String, Location)>,
    pub formats: Vec<(String, Format)>,
    topic: Option<Arc<str>>,
    /// For the items that do not say.
    on_update: OnUpdate,
    pub setting: Arc<Setting>,
    pub location: Location,
    pub layer: Layer,
}

/// What an entry takes from the earlier ones of its file.
#[derive(Clone, Default)]
struct Inherited {
    sample: Option<Value>,
    topic: Option<Arc<str>>,
}

pub(crate) fn parse_file(name: &str, text: &str, layer: Layer) -> Result<Vec<Entry>> {
    let file: Arc<str> = name.into();
    let chunks = yaml::split(text);
    if chunks.is_empty() {
        return Err(Error::new("is empty; an overlay starts with `version: 1`").in_file(name));
    }
    let mut inherited = Inherited::default();
    let mut entries = Vec::new();
    for (position, chunk) in chunks.iter().enumerate() {
        let location = Location { file: Arc::clone(&file), line: chunk.first_line() };
        let parsed = chunk.parse::<syntax::Entry>(yaml::Dialect::Strict);
        // A later format may have keys that this one lacks, and its version is the better complaint.
        let version = match &parsed {
            Ok(written) => written.version.map(u64::from),
            Err(_) => chunk.parse::<Value>(yaml::Dialect::Strict).ok().and_then(|value| value["version"].as_u64()),
        };
        if let Some(version) = version.filter(|version| *version != u64::from(FORMAT_VERSION)) {
            return Err(location.error(format!("has format version {version}; this kubeschema reads {FORMAT_VERSION}")));
        }
        if parsed.is_err() && chunk.parse::<Value>(yaml::Dialect::Kubectl).is_ok_and(|value| is_policy(&value)) {
            return Err(location.error("is an admission policy, not an overlay; give it with --policy"));
        }
        let written = parsed.map_err(|error| error.in_file(name))?;
        if position == 0 && version.is_none() {
            return Err(location.error("the first entry must state `version: 1`"));
        }
        entries.push(inherited.next_entry(written, &location, chunk.lines_before, layer)?);
    }
    Ok(entries)
}

fn is_policy(value: &Value) -> bool {
    let is_one =
        |value: &Value| value["kind"].as_str().is_some_and(|kind| kind.starts_with("ValidatingAdmissionPolicy"));
    value["apiVersion"].is_string() && (is_one(value) || is_one(&value["items"][0]))
}

/// For a file of `builtin::prepared`.
pub(crate) fn parse_prepared(name: &str, json: &str, layer: Layer) -> Result<Vec<Entry>> {
    let (location, mut inherited) = (Location { file: name.into(), line: 0 }, Inherited::default());
    let written: Vec<syntax::Entry> = serde_json::from_str(json).map_err(|error| location.error(error))?;
    written.into_iter().map(|written| inherited.next_entry(written, &location, 0, layer)).collect()
}

impl Inherited {
    fn next_entry(&mut self, mut written: syntax::Entry, at: &Location, offset: u64, layer: Layer) -> Result<Entry> {
        self.sample = written.sample.take().or(self.sample.take());
        self.topic = written.topic.take().map(Into::into).or(self.topic.take());
        Entry::new(written, self.clone(), at, offset, layer).map_err(|error| at.locate(error))
    }
}

impl Entry {
    fn new(
        written: syntax::Entry,
        Inherited { mut sample, topic }: Inherited,
        location: &Location,
        offset: u64,
        layer: Layer,
    ) -> Result<Self> {
        if let Some((sample, given)) = sample.as_mut().zip(written.given.as_ref()) {
            merge(sample, given);
        }
        let at = written.at.as_deref().map(parse_path).transpose()?;
        let types = written.types.0.iter().map(|name| Ok(Target::of_type(name, layer)));
        let kinds = written.kind.0.iter().map(|name| Target::of_kind(name, layer));
        let mut entry = Self {
            targets: types.chain(kinds).map(|target| target.map(Arc::new)).collect::<Result<_>>()?,
            paths: written.path.0.iter().map(|path| parse_path(path)).collect::<Result<_>>()?,
            defines: written.define.map(Into::into),
            bounds: Bounds {
                range: range(written.since, written.until, &written.gate_on, &written.gate_off)?,
                within: written.within.0,
                except: written.except.0,
                except_namespaces: written.except_namespaces.0,
            },
            items: Vec::new(),
            uses: Vec::new(),
            patterns: Vec::new(),
            formats: Vec::new(),
            topic,
            on_update: written.on_update.unwrap_or_default(),
            setting: Arc::new(Setting { sample, at, with: written.with }),
            location: location.clone(),
            layer,
        };
        let line = |at: serde_saphyr::Location| Location { file: Arc::clone(&location.file), line: offset + at.line() };
        let mut own = Keywords::default();
        (own.patch, own.deprecated, own.unchecked) = (written.patch, written.deprecated, written.unchecked);
        (own.ignore, own.uses) = (written.ignore, written.uses);
        if own.patch.is_some()
            || own.deprecated.is_some()
            || own.unchecked
            || !own.ignore.is_empty()
            || !own.uses.0.is_empty()
        {
            entry.add_field(Vec::new(), own, &Range::default(), location)?;
        }
        for (path, maps) in written.fields.0 {
            let location = line(path.referenced);
            let add = |keywords| entry.add_field(parse_path(&path.value)?, keywords, &Range::default(), &location);
            maps.0.into_iter().try_for_each(add).map_err(|error| location.locate(error))?;
        }
        for rule in written.rules {
            let location = line(rule.referenced);
            entry.add_rule(rule.value, &location).map_err(|error| location.locate(error))?;
        }
        entry
            .patterns
            .extend(written.patterns.0.into_iter().map(|(name, re2)| (name.value, re2, line(name.referenced))));
        for (name, mut keywords) in written.formats.0 {
            let location = line(name.referenced);
            if keywords.message.is_none() {
                return Err(location.error(format!("the format `{}` needs a `message`", name.value)));
            }
            let rule = keywords.rule.take().map(Expression::new);
            entry.formats.push((name.value, Format { keywords, rule, location, layer }));
        }
        entry.check_target()?;
        Ok(entry)
    }

    fn check_target(&self) -> Result<()> {
        let says_something = !self.items.is_empty() || !self.uses.is_empty();
        match (self.targets.is_empty(), &self.defines) {
            (false, Some(_)) => Err(Error::new("an entry has either `define` or a target, not both")),
            (true, _) if !self.bounds.except_namespaces.is_empty() => {
                Err(Error::new("`exceptNamespaces` needs a `type` or a `kind`"))
            }
            (true, Some(_)) if !self.paths.is_empty() => Err(Error::new("`path` needs a `type` or a `kind`")),
            (true, None) if says_something => Err(Error::new("this entry needs a `type`, a `kind` or a `define`")),
            _ => Ok(()),
        }
    }

    fn add_field(&mut self, path: Vec<Step>, mut keywords: Keywords, outer: &Range, location: &Location) -> Result<()> {
        check_keywords(&keywords)?;
        let range = outer.narrowed(&range(keywords.since, keywords.until, &keywords.gate_on, &keywords.gate_off)?);
        let bounds = || Bounds { range: range.clone(), ..Bounds::default() };
        for mut element in [keywords.items.take(), keywords.values.take()].into_iter().flatten() {
            element.with = element.with.or_else(|| keywords.with.clone());
            element.on_update = element.on_update.or(keywords.on_update);
            element.id = element.id.or_else(|| keywords.id.clone());
            self.add_field([&path[..], &[Step::Element]].concat(), *element, &range, location)?;
        }
        for set in keywords.uses.0.drain(..) {
            self.uses.push(Use { set, path: path.clone(), bounds: bounds(), location: location.clone() });
        }
        let item = Item {
            id: keywords.id.take(),
            part_of: keywords.part_of.take(),
            topic: self.topic.clone(),
            location: location.clone(),
            path,
            setting: Arc::clone(&self.setting),
            on_update: keywords.on_update.unwrap_or(self.on_update),
            with: keywords.with.take().map(|with| *with),
            from: keywords.from.take().map(|from| *from),
            accept: std::mem::take(&mut keywords.accept),
            reject: std::mem::take(&mut keywords.reject),
            body: Body::Field(Box::new(keywords)),
        };
        self.items.push((Arc::new(item), bounds()));
        Ok(())
    }

    fn add_rule(&mut self, written: syntax::Rule, location: &Location) -> Result<()> {
        let is_choice = written.exactly_one_of.is_some() || written.at_least_one_of.is_some();
        let (expression, own_message) =
            match (written.rule, written.exactly_one_of, written.at_most_one_of, written.at_least_one_of) {
                (None, None, None, None) if written.left_to_server.is_some() => (Expression::unknown(), None),
                _ if written.left_to_server.is_some() => {
                    return Err(Error::new("a rule that is `leftToServer` has no test"));
                }
                (Some(text), None, None, None) => (Expression::new(text), None),
                (None, Some(fields), None, None) => counting(&fields, "==", "set exactly"),
                (None, None, Some(fields), None) => counting(&fields, "<=", "set at most"),
                (None, None, None, Some(fields)) => counting(&fields, ">=", "at least"),
                _ => {
                    return Err(Error::new(
                        "a rule has one of `rule`, `exactlyOneOf`, `atMostOneOf` and `atLeastOneOf`",
                    ));
                }
            };
        let message = written.message.or(own_message).ok_or_else(|| Error::new("this rule needs a `message`"))?;
        let left_to_server = written.left_to_server.map(|reason| format!("left to the server: it {reason}"));
        let rule = Rule {
            expression,
            field: written.field,
            message: RuleMessage::read(message),
            inexpressible: left_to_server.or(written.inexpressible),
            is_choice,
            is_warning: written.severity == RuleSeverity::Warning,
            spot_checks: written.spot_checks,
            former_ids: written.formerly.0,
            admission: None,
        };
        let item = Item {
            id: Some(written.id),
            part_of: written.part_of,
            topic: self.topic.clone(),
            body: Body::Rule(Box::new(rule)),
            location: location.clone(),
            path: Vec::new(),
            setting: Arc::clone(&self.setting),
            on_update: written.on_update.unwrap_or(self.on_update),
            with: written.with,
            from: written.from,
            accept: written.accept,
            reject: written.reject,
        };
        let range = range(written.since, written.until, &written.gate_on, &written.gate_off)?;
        self.items.push((
            Arc::new(item),
            Bounds { range, within: written.within.0, except: written.except.0, ..Bounds::default() },
        ));
        Ok(())
    }
}

fn range(since: Option<Minor>, until: Option<Minor>, on: &Many<String>, off: &Many<String>) -> Result<Range> {
    if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
        return Err(Error::new(format!("`since` {since} is after `until` {until}")));
    }
    let mut range = Range { since, until, conditions: Vec::new() };
    for (names, wants_on) in [(on, true), (off, false)] {
        for name in &names.0 {
            range.conditions.push(GateCondition { gate: Gate::named(name)?, wants_on, choice: Choice::default() });
        }
    }
    match range.contradiction() {
        Some(gate) => Err(Error::new(format!("{gate} is under both `gateOn` and `gateOff`"))),
        None => Ok(range),
    }
}

fn check_keywords(keywords: &Keywords) -> Result<()> {
    if keywords.rule.is_some() {
        return Err(Error::new("a field takes no `rule`; put it under `rules`, or in a named format"));
    }
    if let Some(unknown) =
        keywords.types.0.iter().find(|name| Types::named(name).is_none_or(|types| types == Types::NULL))
    {
        return Err(Error::new(format!(
            "`{unknown}` is not a JSON type{}",
            crate::suggest::hint(unknown, Types::ANY.names())
        )));
    }
    keywords.holds.as_deref().map(builtin_type).transpose().map_err(Error::new)?;
    keywords.keys.as_deref().map_or(Ok(()), check_keywords)
}

/// `[has(self.a), has(self.b)].filter(set, set).size() == 1`. It is parsed with stand-ins for the fields, so that any
/// field name will do.
fn counting(fields: &[String], operator: &str, amount: &str) -> (Expression, Option<String>) {
    let text_for = |tests: &str| format!("[{tests}].filter(set, set).size() {operator} 1");
    let tests = Expr::List(fields.iter().map(|field| Expr::variable("self").has(field)).collect());
    let tree = Expression::new(text_for("")).tree_or_unknown().replacing(&Expr::List(Vec::new()), &tests);
    let written: Vec<String> = fields.iter().map(|field| format!("has(self.{field})")).collect();
    (Expression::from_tree(text_for(&written.join(", ")), tree), Some(format!("{amount} one of {}", fields.join(", "))))
}
