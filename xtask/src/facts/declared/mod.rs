//! Makes an overlay from the rules that kubernetes/api declares in tags, for the releases that no server has proven.
//!
//! A field that is new in them gets all that its tags say. For one that the newest server has, in any version of its
//! type, the server is asked, and only the rules that the other overlays miss are written.

mod items;
mod tags;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use kubeschema::internals::{bundled_spec, read_releases};
use serde_json::{Value, json};

use self::items::Items;
use self::tags::{Declared, Union};
use self::trial::{Bench, Finding, bound, violation};
use super::go_types::{GoField, GoTypes};
use super::probe::Prober;
use super::recorded::Recorded;
use super::{path_of, pointers};
use crate::lab::{NEWEST, Server, Switches};
use crate::next_release::minor_number;
use crate::schema::{FieldName, Kind, Place, Schema, Type};
use crate::setup::{Admission, Setup};
use crate::tool::Tool;
use crate::workspace::Mode;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A git clone of kubernetes/api, with its tags
    repository: PathBuf,
    #[command(flatten)]
    mode: Mode,
}

struct Review<'r> {
    bench: Bench<'r>,
    places: BTreeMap<FieldName<'r>, Vec<Place<'r>>>,
    pointers: Recorded,
    items: Items,
    /// By the rule's field and keywords.
    findings: BTreeMap<String, Finding>,
    /// What a person must look at.
    notes: BTreeSet<String>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, server) = (Tool::find()?, Server::start(NEWEST, &Switches::ALL)?);
    let setup = Setup::built_in(&tool, &server)?;
    let prober = Prober::new(&server.oracle, &setup)?;
    let schemas = setup.schemas(&Admission::default(), &["--skip-rule=declared/*"])?;
    let mut review = Review {
        bench: Bench { prober: &prober, schemas: &schemas },
        places: prober.places(),
        pointers: Recorded::load(pointers::TASK)?,
        items: Items::default(),
        findings: BTreeMap::new(),
        notes: BTreeSet::new(),
    };
    let mut newest = 0;
    for release in read_releases() {
        newest = minor_number(&release)?;
        let (spec, types) = (bundled_spec(&release)?, GoTypes::of_release(&args.repository, newest)?);
        for type_name in written_types(&spec) {
            review.take_type(type_name, &spec, &types, newest)?;
        }
    }
    let agrees = review.report();
    Ok(args.mode.update(&path_of("declared")?, &review.items.print(newest))? && agrees)
}

/// Those that a manifest can hold outside its status.
fn written_types(spec: &Value) -> BTreeSet<&str> {
    let places = Kind::all_in(spec).into_iter().flat_map(Kind::places);
    places.filter(|place| !place.is_in_status()).map(|place| place.field.0).collect()
}

/// `io.k8s.api.apps.Deployment`, for any version of it.
fn without_version(type_name: &str) -> String {
    let mut parts: Vec<&str> = type_name.split('.').collect();
    parts.remove(parts.len().saturating_sub(2));
    parts.join(".")
}

impl Review<'_> {
    fn server_has(&self, type_name: &str, field: Option<&str>) -> bool {
        let (family, mut slots) = (without_version(type_name), self.places.keys());
        slots.any(|slot| field.is_none_or(|field| field == slot.1) && without_version(slot.0) == family)
    }

    fn take_type(&mut self, type_name: &str, spec: &Value, types: &GoTypes, minor: u32) -> Result<()> {
        let mut unions: BTreeMap<(Union, String), Vec<&str>> = BTreeMap::new();
        for field in types.fields(type_name).into_iter().filter(|field| !["metadata", "status"].contains(&&*field.name))
        {
            let Some((name, schema)) = Schema::defined_in(spec, type_name).field(&field.name) else { continue };
            let declared = Declared::of(field, schema, types);
            if let Some(union) = declared.union.clone() {
                unions.entry(union).or_default().push(name);
            }
            if self.server_has(type_name, Some(name)) {
                self.take_old_field(type_name, field, schema, &declared, minor)?;
            } else {
                self.take_new_field(type_name, field, schema, &declared, minor);
            }
        }
        for (number, ((union, _), fields)) in unions.iter().enumerate() {
            if !self.server_has(type_name, None) {
                let id = format!("{}/union-{number}", type_name.rsplit('.').next().unwrap_or_default());
                let keyword = if *union == Union::ExactlyOne { "exactlyOneOf" } else { "atMostOneOf" };
                self.items.add(type_name, None, &json!({"id": id, keyword: fields}), minor);
            } else if fields.iter().any(|field| !self.server_has(type_name, Some(field))) {
                self.notes.insert(format!("{type_name}: its one-of list is now {}", fields.join(", ")));
            } else {
                self.try_union(type_name, fields)?;
            }
        }
        Ok(())
    }

    fn take_new_field(&mut self, type_name: &str, field: &GoField, schema: Schema, declared: &Declared, minor: u32) {
        let pointer = pointer_fact(field, schema).map(|pointer| json!({"pointer": pointer}));
        let default = declared.default.iter().map(|default| json!({"default": default}));
        let dropped = declared.gates.iter().map(|gate| json!({"dropped": true, "gateOff": gate}));
        let rules = declared.rules.iter().map(|rule| declared.gated(&rule.keywords));
        for keywords in pointer.into_iter().chain(default).chain(dropped).chain(rules) {
            self.items.add(type_name, Some(&field.name), &keywords, minor);
        }
        let untranslated = declared.untranslated.iter();
        self.notes.extend(untranslated.map(|tag| format!("{type_name}.{}: +{tag} needs a rule by hand", field.name)));
    }

    fn take_old_field(
        &mut self,
        type_name: &str,
        field: &GoField,
        schema: Schema,
        declared: &Declared,
        minor: u32,
    ) -> Result<()> {
        let Some(places) = self.places.get(&(type_name, &*field.name)) else { return Ok(()) };
        let recorded = self.pointers.pointer(&(type_name.to_owned(), field.name.clone()), NEWEST);
        if recorded != pointer_fact(field, schema) && schema.type_ != Type::Time {
            let is = if field.is_pointer() { "is" } else { "is not" };
            self.notes
                .insert(format!("{type_name}.{} {is} a pointer in 1.{minor}, unlike in pointers.yaml", field.name));
        }
        for keywords in
            declared.rules.iter().map(|rule| &rule.keywords).filter(|keywords| keywords["gateOff"].is_null())
        {
            let label = format!("{type_name}.{} {keywords}", field.name);
            if !self.findings.contains_key(&label) {
                let finding = self.bench.try_rule(places, |valid| violation(keywords, valid), bound(keywords))?;
                self.findings.insert(label.clone(), finding);
            }
            if self.findings[&label] == Finding::Missing {
                self.items.add(type_name, Some(&field.name), &declared.gated(keywords), minor);
            }
        }
        Ok(())
    }

    /// Without the one member that a valid object has, a union is empty.
    fn try_union(&mut self, type_name: &str, fields: &[&str]) -> Result<()> {
        let label = format!("{type_name} one of {}", fields.join(", "));
        if let Some(places) = self.places.get(&(type_name, fields[0])).filter(|_| !self.findings.contains_key(&label)) {
            let finding = self.bench.try_rule(places, |_| Value::Null, None)?;
            self.findings.insert(label, finding);
        }
        Ok(())
    }

    /// Returns whether no declared rule contradicts ours.
    fn report(&self) -> bool {
        let with = |wanted: Finding| self.findings.iter().filter(move |(_, finding)| **finding == wanted);
        for (finding, words) in [
            (Finding::Contradicts, "CONTRADICTS OURS: the schema refuses what the tag and the server take"),
            (Finding::Missing, "enforced by the server, and missing from the other overlays"),
            (Finding::NotOnServer, "not enforced by the server everywhere, so left out; write it by hand if it is new"),
            (Finding::Untried, "left out, since no valid object with the field was found"),
        ] {
            say!("\n{} {words}", with(finding).count());
            with(finding).for_each(|(label, _)| say!("  {label}"));
        }
        say!("\n{} to review", self.notes.len());
        self.notes.iter().for_each(|note| say!("  {note}"));
        let (asked, known) = (self.findings.len(), with(Finding::Known).count());
        say!(
            "\n{asked} rules were put to {NEWEST}, and {known} are in the other overlays; {} items are written",
            self.items.len()
        );
        with(Finding::Contradicts).next().is_none()
    }
}

/// Only the exceptions are stated: scalars that are pointers, and structs that are not.
fn pointer_fact(field: &GoField, schema: Schema) -> Option<bool> {
    match schema.type_ {
        Type::List | Type::Map | Type::Any | Type::Bytes => None,
        Type::Struct => (!field.is_pointer()).then_some(false),
        _ => field.is_pointer().then_some(true),
    }
}
