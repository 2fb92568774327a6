//! Compares kubeschema's verdicts with those of a reference, such as the API server. Every differ reports through this.

mod shrink;
mod tally;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;

use crate::oracle::{Cause, Verdict};
pub(crate) use tally::{Counts, Tally};

/// The options that all differs have.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// Decides every random choice [default: a fresh one, which is printed]
    #[arg(long, default_value_t = fastrand::u64(..1_000_000), hide_default_value = true)]
    pub seed: u64,
    /// The most groups of disagreements to shrink and print
    #[arg(long, value_name = "N", default_value_t = 40)]
    pub show: usize,
    /// Also print the misses that are allowed
    #[arg(long)]
    pub verbose: bool,
    /// Write each printed object to this folder, with its CRD or policy
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
}

/// The two implementations under test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Check,
    Schema,
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::Check { "check" } else { "the schema" })
    }
}

/// One reason of a side's to reject an object.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Rejection {
    pub path: String,
    /// The same for one constraint in every kind.
    pub rule: String,
    pub message: String,
}

impl From<&kubeschema::Diagnostic> for Rejection {
    fn from(found: &kubeschema::Diagnostic) -> Self {
        Self { path: found.path(), rule: found.rule().to_owned(), message: found.message() }
    }
}

/// `misses` has each reason to pass a file that a program refuses, with pieces of the errors that it explains.
pub(crate) fn reason_to_miss<'m>(misses: &'m IndexMap<String, Vec<String>>, error: &str) -> Option<&'m str> {
    let explains = |pieces: &[String]| pieces.iter().any(|piece| error.contains(piece));
    misses.iter().find(|(_, pieces)| explains(pieces)).map(|(reason, _)| reason.as_str())
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.path, self.message)
    }
}

/// What everyone says of one object.
#[derive(Clone)]
pub(crate) struct Answers {
    pub reference: Verdict,
    pub sides: BTreeMap<Side, Vec<Rejection>>,
    /// Why a side is allowed to miss this object. A false rejection is never allowed.
    pub excuses: BTreeMap<Side, String>,
}

/// The worse comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mistake {
    FalseRejection,
    Miss,
}

/// Objects that have the same disagreement are reported together. Those that fail the task sort first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Disagreement {
    pub excuse: Option<String>,
    pub mistake: Mistake,
    pub side: Side,
    /// The rule that rejects, or the reference's check.
    pub cause: String,
}

impl Answers {
    pub(crate) fn new(reference: Verdict, sides: impl IntoIterator<Item = (Side, Vec<Rejection>)>) -> Self {
        Self { reference, sides: sides.into_iter().collect(), excuses: BTreeMap::new() }
    }

    pub(crate) fn rejections(&self, side: Side) -> &[Rejection] {
        self.sides.get(&side).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn all_accept(&self) -> bool {
        self.reference == Verdict::Accept && self.sides.values().all(Vec::is_empty)
    }

    /// The reference's causes, if this side accepts what it rejects.
    pub(crate) fn missed_by(&self, side: Side) -> Option<&[Cause]> {
        match &self.reference {
            Verdict::Reject(causes) if self.rejections(side).is_empty() => Some(causes),
            _ => None,
        }
    }

    pub(crate) fn allow_miss(&mut self, side: Side, reason: Option<&str>) {
        self.excuses.extend(reason.map(|reason| (side, reason.to_owned())));
    }

    /// Each with the words of the one that rejects.
    pub(crate) fn disagreements(&self) -> Vec<(Disagreement, String)> {
        let of_side = |(&side, rejections): (&Side, &Vec<Rejection>)| match (&self.reference, rejections.first()) {
            (Verdict::Accept, Some(first)) => {
                let cause = first.rule.clone();
                Some((Disagreement { excuse: None, mistake: Mistake::FalseRejection, side, cause }, first.to_string()))
            }
            (Verdict::Reject(causes), None) => {
                // The other side's rule, if it has one, is where to look for the mistake.
                let other = self.sides.values().flatten().next();
                let cause = other.map_or_else(|| causes[0].signature(), |other| other.rule.clone());
                let (excuse, words) = (self.excuses.get(&side).cloned(), causes.iter().map(Cause::to_string));
                Some((Disagreement { excuse, mistake: Mistake::Miss, side, cause }, Vec::from_iter(words).join("; ")))
            }
            _ => None,
        };
        self.sides.iter().filter_map(of_side).collect()
    }
}
