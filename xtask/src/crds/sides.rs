//! The three that judge a resource.

use anyhow::Result;
use jsonschema::Validator;
use serde_json::Value;

use super::tally::Finding;
use crate::checker::Checker;
use crate::oracle::{Oracle, Verdict};

pub(super) struct Sides<'a> {
    pub oracle: &'a Oracle,
    pub validator: &'a Validator,
    pub checker: &'a Checker,
}

impl Sides<'_> {
    /// `check` must agree with the server on every resource.
    pub(super) fn fault_of_check(&self, object: &Value, verdict: &Verdict) -> Result<Option<Finding>> {
        Ok(match (verdict, self.checker.complaints(object)?.first()) {
            (Verdict::Accept, Some(complaint)) => Some(Finding::FalseRejection(format!("check's {}", complaint.rule))),
            // The status is thrown away, but the server also names the fields in a value of the wrong type there.
            (Verdict::Reject(causes), None)
                if causes[0].message.contains("unknown field \"status.") && self.validator.is_valid(object) =>
            {
                None
            }
            (Verdict::Reject(causes), None) => Some(Finding::MissedByCheck(causes[0].signature())),
            _ => None,
        })
    }

    /// What the first one that refuses it says.
    pub(super) fn objection(&self, object: &Value) -> Result<String> {
        Ok(match (self.oracle.ask(object)?, self.validator.validate(object)) {
            (Verdict::Reject(causes), _) => causes[0].to_string(),
            (_, Err(error)) => format!("{}: {error}", error.instance_path()),
            _ => self.checker.complaints(object)?.first().map(ToString::to_string).unwrap_or_default(),
        })
    }
}
