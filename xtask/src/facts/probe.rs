//! Builds objects around a field, from the overlays' valid examples, so that a server can be asked about it.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use fastrand::Rng;
use serde_json::Value;

use crate::examples::Expect;
use crate::mutate::{self, Corpus, Mutator, Site};
use crate::oracle::{Oracle, Verdict};
use crate::schema::{FieldName, Kind, Place, path_text};
use crate::setup::Setup;

/// An object with a value at the place in question, and the server's verdict on it.
pub(super) struct Setting<'s> {
    pub object: Value,
    pub site: Site<'s>,
    pub verdict: Verdict,
}

pub(super) struct Prober<'s> {
    pub oracle: &'s Oracle,
    pub kinds: Vec<Kind<'s>>,
    corpus: Corpus,
}

impl<'s> Prober<'s> {
    pub(super) fn new(oracle: &'s Oracle, setup: &'s Setup) -> Result<Self> {
        let (kinds, mut corpus, rng) = (setup.kinds(), Corpus::default(), &mut Rng::with_seed(0));
        for (kind, object) in mutate::seeds(&kinds, setup.examples()?.objects(Expect::Accept)) {
            if corpus.is_novel(kind, &object) && oracle.ask(&object)? == Verdict::Accept {
                corpus.keep(kind, &object, rng);
            }
        }
        Ok(Self { oracle, kinds, corpus })
    }

    /// Every place of every kind, by the field that it belongs to.
    pub(super) fn places(&self) -> BTreeMap<FieldName<'s>, Vec<Place<'s>>> {
        let mut by_field: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for place in self.kinds.iter().flat_map(|kind| kind.places()) {
            by_field.entry(place.field).or_default().push(place);
        }
        by_field
    }

    /// Up to `wanted` different valid settings, or failing that the least invalid one.
    pub(super) fn settings(&self, place: &Place<'s>, wanted: usize) -> Result<Vec<Setting<'s>>> {
        // Each place has a seed of its own, so that a change elsewhere does not move its answer.
        let seed =
            path_text(&place.steps).bytes().fold(0u64, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        let (rng, mut tried) = (&mut Rng::with_seed(seed), HashSet::new());
        let (mut valid, mut invalid) = (Vec::new(), Vec::new());
        for _ in 0..wanted + 5 {
            let Some((object, mut trail)) = Mutator::new(&self.corpus, rng).graft(place) else { continue };
            let Some(site) = trail.pop().filter(|_| valid.len() < wanted && tried.insert(object.to_string())) else {
                continue;
            };
            match self.oracle.ask(&object)? {
                verdict @ Verdict::Accept => valid.push(Setting { object, site, verdict }),
                verdict @ Verdict::Reject(_) => invalid.push(Setting { object, site, verdict }),
                Verdict::Unknown(_) => {}
            }
        }
        if valid.is_empty() {
            valid.extend(invalid.into_iter().min_by_key(|setting| setting.verdict.signatures().len()));
        }
        Ok(valid)
    }
}
