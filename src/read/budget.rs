//! Limits how many fields the schemas of one input may have in all, so that a build stays within 2 GB of memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::error::{Error, Result};

/// In all the schemas of one input.
const MAX_FIELDS: usize = 1_000_000;
/// Roughly the bytes that the later stages need for each of these.
const FIELD_COST: usize = 1400;
const VALUE_COST: usize = 100;
const KIND_COST: usize = 50 * FIELD_COST;
/// A kind needs twice as much while it is converted. That matters past this size, as several are converted at once.
const LARGE_SCHEMA_COST: usize = 20_000 * FIELD_COST;

/// What the schemas of one input have used. Which of them passes the limit depends on the threads, so the input
/// fails as a whole.
#[derive(Default)]
pub(super) struct Budget(AtomicUsize);

impl Budget {
    pub(super) fn spend_on_schema(&self, schema: &Value) -> Result<()> {
        let cost = cost_of(schema);
        self.spend(cost + cost.saturating_sub(LARGE_SCHEMA_COST))
    }

    pub(super) fn spend_on_kind(&self) -> Result<()> {
        self.spend(KIND_COST)
    }

    /// For a copy of a schema that has been paid for.
    pub(super) fn spend_on_fields(&self, count: usize) -> Result<()> {
        self.spend(count * FIELD_COST)
    }

    fn spend(&self, cost: usize) -> Result<()> {
        self.0.fetch_add(cost, Ordering::Relaxed);
        self.check()
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) <= MAX_FIELDS * FIELD_COST {
            return Ok(());
        }
        Err(Error::new(format!(
            "the input's schemas are larger than the limit of about {MAX_FIELDS} fields in all; build it in parts"
        )))
    }
}

fn cost_of(value: &Value) -> usize {
    match value {
        Value::Object(entries) => {
            let cost = FIELD_COST + entries.iter().map(|(key, value)| key.len() + cost_of(value)).sum::<usize>();
            // The map under `properties` is no field itself.
            if value["properties"].is_object() { cost - FIELD_COST } else { cost }
        }
        Value::Array(items) => items.iter().map(|item| 3 * VALUE_COST + cost_of(item)).sum(),
        Value::String(text) => VALUE_COST + text.len(),
        _ => VALUE_COST,
    }
}
