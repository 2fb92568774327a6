//! Checks as keywords, worded so that validators print one useful error.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::conditions::{self, Members, object};
use crate::lower::checks::{Check, Checks};
use crate::lower::cond::{Cond, Selector};

/// `else` chains report cleanly but nest, and JSON parsers limit nesting.
const LONGEST_CHAIN: usize = 12;

/// `last` ends the chain of checks. `is_object` chooses how messages are carried.
pub(super) fn keywords(checks: &Checks, is_object: bool, last: Option<Members>) -> Members {
    let mut keywords: Members = checks.simple.iter().flat_map(conditions::keywords).collect();
    // A rule about a field that is seldom there costs nothing while it is absent.
    let (mut always, mut by_field) = (Vec::new(), IndexMap::<String, Vec<&Check>>::new());
    for check in &checks.explained {
        match is_object.then(|| check.needed_field()).flatten() {
            Some(field) => by_field.entry(field).or_default().push(check),
            None => always.push(check),
        }
    }
    keywords.extend(chains(&always, is_object, last));
    if !by_field.is_empty() {
        let chained = by_field.into_iter().map(|(field, checks)| (field, chains(&checks, is_object, None).into()));
        keywords.insert("dependencies".into(), chained.collect::<Members>().into());
    }
    keywords
}

fn chains(checks: &[&Check], is_object: bool, last: Option<Members>) -> Members {
    let chain = |checks: &[&Check], last| {
        checks.iter().rev().fold(last, |next, check| Some(check.link(is_object, next))).unwrap_or_default()
    };
    let mut groups = checks.chunks(LONGEST_CHAIN);
    let mut keywords = chain(groups.next().unwrap_or_default(), last);
    let further: Vec<Value> = groups.map(|group| chain(group, None).into()).collect();
    if !further.is_empty() {
        keywords.insert("allOf".into(), further.into());
    }
    keywords
}

impl Check {
    /// A field without which the check cannot fail. A path such as `metadata.name` is never one.
    fn needed_field(&self) -> Option<String> {
        if let Some(field) = self.field.as_ref().filter(|field| self.valid.holds_without(field)) {
            return Some(field.clone());
        }
        // Each try reads the whole check, which may name thousands of fields.
        const MOST_TRIES: usize = 64;
        let (mut found, mut tries) = (None, 0);
        self.valid.find(&mut |test| {
            if let Cond::Required(name) | Cond::Each(Selector::Field(name), _) = test {
                found = self.valid.holds_without(name).then(|| name.to_string());
                tries += 1;
            }
            found.is_some() || tries == MOST_TRIES
        });
        found
    }

    fn link(&self, is_object: bool, next: Option<Members>) -> Members {
        let violation = match &self.valid {
            Cond::Not(violation) => Some(Cond::clone(violation)),
            Cond::Any(parts) if parts.iter().all(|part| matches!(part, Cond::Not(_))) => {
                Some(Cond::all(parts.iter().map(|part| !part.clone())))
            }
            _ => None,
        };
        let (test, on_failure, on_success) = match &violation {
            Some(violation) => (violation, "then", "else"),
            None => (&self.valid, "else", "then"),
        };
        let mut link = object([("if", conditions::schema(test)), (on_failure, self.complaint(is_object))]);
        link.extend(next.map(|next| (on_success.to_owned(), next.into())));
        link
    }

    /// A schema that always fails, with the message where every validator prints it.
    fn complaint(&self, is_object: bool) -> Value {
        let message = &self.message;
        match &self.field {
            _ if !is_object => json!({"const": message}),
            // Outside an `else`, an editor would offer the sentence as a value.
            Some(field) if self.valid.holds_without(field) => {
                json!({"properties": {field: {"if": false, "else": {"const": message}}}})
            }
            Some(field) => json!({"required": [format!("{field} ({message})")]}),
            None => json!({"required": [message]}),
        }
    }
}
