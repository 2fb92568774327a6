//! The state of one evaluation, and its limit.

use super::call::{Host, MAX_COST, Meaning};
use super::program::Code;
use super::value::{Outcome, Stop, Value};

pub(crate) struct Evaluation<'a> {
    pub value: Outcome<Value<'a>>,
    /// If the value is false: the origins of the elements that made it so, as far as they can be told.
    pub culprits: Vec<usize>,
    pub cost: u64,
}

pub(super) struct Machine<'a> {
    pub host: &'a dyn Host,
    pub meaning: Meaning,
    pub variables: Vec<Value<'a>>,
    /// The arguments of the calls under way.
    pub arguments: Vec<Value<'a>>,
    pub culprits: Vec<usize>,
    pub cost: u64,
}

/// Runs code. The macros are written against this, as they are both called by the evaluator and call it.
pub(super) trait Runner<'a> {
    fn machine(&mut self) -> &mut Machine<'a>;

    fn value(&mut self, code: &'a Code) -> Outcome<Value<'a>>;

    /// The code as a condition. Only a false one keeps its culprits.
    fn truth(&mut self, code: &'a Code) -> Outcome<bool> {
        let earlier = self.machine().culprits.len();
        let truth = self.value(code).and_then(|value| value.truth());
        let machine = self.machine();
        if truth != Ok(false) {
            machine.culprits.truncate(earlier);
        }
        match truth {
            Err(Stop::Error(_)) if machine.meaning == Meaning::Go => Ok(false),
            other => other,
        }
    }

    /// A condition whose being false is no fault in itself.
    fn blameless_truth(&mut self, code: &'a Code) -> Outcome<bool> {
        let (earlier, truth) = (self.machine().culprits.len(), self.truth(code));
        self.machine().culprits.truncate(earlier);
        truth
    }
}

impl Machine<'_> {
    pub(super) fn spend(&mut self, steps: u64) -> Outcome<()> {
        self.cost = self.cost.saturating_add(steps);
        if self.cost > MAX_COST { Err(Stop::TooCostly) } else { Ok(()) }
    }
}

/// Of two operands that leave `&&` or `||` undecided, the one to report: what is unknown may still decide it.
pub(super) fn graver(first: Option<Stop>, second: Stop) -> Stop {
    match (first, second) {
        (Some(first), Stop::Error(_)) | (Some(first @ Stop::TooCostly), _) => first,
        (_, second) => second,
    }
}
