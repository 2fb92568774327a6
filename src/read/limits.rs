//! How much input is taken. Each limit is reached within 2 GB of memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde_json::Value;

use crate::error::{Error, Result};

/// In one document, with its aliases expanded. A list of 100 MB of CRDs still fits.
pub(super) const MAX_VALUES: usize = 2_000_000;
pub(super) const MAX_TEXT: usize = 128 << 20;
pub(super) const MAX_ALIASED_VALUES: usize = 500_000;
pub(super) const MAX_DEPTH: usize = 127;

/// In all the schemas of one input.
const MAX_FIELDS: usize = 1_000_000;
/// Roughly the bytes that the later stages need for each of these.
const FIELD_COST: usize = 1400;
const VALUE_COST: usize = 100;
const KIND_COST: usize = 50 * FIELD_COST;
/// A kind needs twice as much while it is converted. That matters past this size, as several are converted at once.
const LARGE_SCHEMA_COST: usize = 20_000 * FIELD_COST;

/// No API server takes a request of this size, so larger documents are rare.
const LARGE_TEXT: usize = 3 << 20;

pub(super) fn too_deep() -> String {
    format!("nested deeper than the limit of {MAX_DEPTH} levels")
}

/// How much one document holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub values: usize,
    /// The bytes of its keys and scalars.
    pub text: usize,
}

impl Size {
    pub(super) const ONE_VALUE: Self = Self { values: 1, text: 0 };

    pub(super) fn since(self, earlier: Self) -> Self {
        Self { values: self.values - earlier.values, text: self.text - earlier.text }
    }

    pub(super) fn grow(&mut self, by: Self) -> std::result::Result<(), String> {
        *self = Self { values: self.values + by.values, text: self.text + by.text };
        if self.values > MAX_VALUES {
            Err(format!("the document holds more than the limit of {MAX_VALUES} values; split it"))
        } else if self.text > MAX_TEXT {
            Err(format!("the document holds more than the limit of {} MB of text; split it", MAX_TEXT >> 20))
        } else {
            Ok(())
        }
    }
}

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

/// Maps in order: the small items in parallel, and the large ones, which need much memory, one at a time.
pub(super) fn map_by_size<'a, I: Sync, T: Send>(
    items: &'a [I],
    text_length: impl Fn(&I) -> usize + Sync,
    job: impl Fn(&'a I) -> T + Sync,
) -> Vec<T> {
    let small: Vec<_> = items.par_iter().map(|item| (text_length(item) < LARGE_TEXT).then(|| job(item))).collect();
    small.into_iter().zip(items).map(|(done, item)| done.unwrap_or_else(|| job(item))).collect()
}
