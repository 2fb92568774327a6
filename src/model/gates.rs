//! Feature gates: their defaults in each release, and what a cluster has chosen.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::release::Minor;
use crate::error::{Error, Result};
use crate::suggest::hint;

const TABLE: &str = include_str!("../../snapshot/gates.txt");
/// These two set every gate of a stage that is not named itself.
const ALL_ALPHA: &str = "AllAlpha";
const ALL_BETA: &str = "AllBeta";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Alpha,
    Beta,
    Stable,
    Locked,
    /// The server no longer knows it, and behaves as it last did by default.
    Gone,
}

/// A gate from one release until its next change.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Phase {
    since: Minor,
    pub stage: Stage,
    pub is_on: bool,
}

#[derive(Debug)]
pub(crate) struct Gate {
    pub name: &'static str,
    phases: Vec<Phase>,
}

/// What a cluster's flags say of one gate.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Choice {
    own: Option<bool>,
    all_alpha: Option<bool>,
    all_beta: Option<bool>,
}

/// The value of kube-apiserver's `--feature-gates`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub(crate) struct FeatureGates(BTreeMap<&'static str, bool>);

impl Phase {
    /// Reads `1.35 beta on`.
    fn parse(text: &str) -> Option<Self> {
        let [since, stage, default] = text.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let stage = match stage {
            "alpha" => Stage::Alpha,
            "beta" => Stage::Beta,
            "stable" => Stage::Stable,
            "locked" => Stage::Locked,
            "gone" => Stage::Gone,
            _ => return None,
        };
        let is_on = ["off", "on"].iter().position(|word| *word == default)? == 1;
        Some(Self { since: Minor::parse(since)?, stage, is_on })
    }
}

impl Gate {
    pub(crate) fn all() -> &'static [Self] {
        static GATES: LazyLock<Vec<Gate>> = LazyLock::new(|| {
            let lines = TABLE.lines().filter(|line| !line.starts_with('#'));
            lines.map(|line| Gate::parse(line).expect("the bundled table of gates is valid")).collect()
        });
        &GATES
    }

    fn parse(line: &'static str) -> Option<Self> {
        let (name, phases) = line.split_once(':')?;
        Some(Self { name, phases: phases.split(',').map(Phase::parse).collect::<Option<_>>()? })
    }

    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        Self::all().iter().find(|gate| gate.name == name).ok_or_else(|| {
            let names = Self::all().iter().map(|gate| gate.name).chain([ALL_ALPHA, ALL_BETA]);
            Error::new(format!("there is no feature gate `{}`{}", name, hint(name, names)))
        })
    }

    pub(crate) fn first_release(&self) -> Minor {
        self.phases[0].since
    }

    /// None before its first release.
    pub(crate) fn phase(&self, release: Minor) -> Option<Phase> {
        self.phases.iter().rfind(|phase| phase.since <= release).copied()
    }

    pub(crate) fn is_on(&self, release: Minor, choice: Choice) -> bool {
        self.phase(release).is_some_and(|phase| choice.applied_to(phase).unwrap_or(phase.is_on))
    }

    /// Whether a release after this one may turn the gate on unasked. One that is on is taken to stay on.
    pub(crate) fn may_turn_on_after(&self, release: Minor, choice: Choice) -> bool {
        let is_waiting = |phase: Phase| !phase.is_on && matches!(phase.stage, Stage::Alpha | Stage::Beta);
        choice.own.is_none() && !self.is_on(release, choice) && self.phase(release).is_some_and(is_waiting)
    }
}

impl Choice {
    fn applied_to(self, phase: Phase) -> Option<bool> {
        match phase.stage {
            Stage::Alpha => self.own.or(self.all_alpha),
            Stage::Beta => self.own.or(self.all_beta),
            Stage::Stable => self.own,
            Stage::Locked | Stage::Gone => None,
        }
    }
}

impl FeatureGates {
    pub(crate) fn set(&mut self, name: &str, is_on: bool) -> Result<()> {
        // Since 1.31 the flag may name the component.
        let name = name.strip_prefix("kube:").unwrap_or(name);
        let whole_stage = [ALL_ALPHA, ALL_BETA].into_iter().find(|all| *all == name);
        self.0.insert(whole_stage.map_or_else(|| Gate::named(name).map(|gate| gate.name), Ok)?, is_on);
        Ok(())
    }

    /// The later choices win.
    pub(crate) fn overridden_by(mut self, later: Self) -> Self {
        self.0.extend(later.0);
        self
    }

    pub(crate) fn by_name(&self) -> BTreeMap<String, bool> {
        self.0.iter().map(|(name, is_on)| ((*name).to_owned(), *is_on)).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn choice(&self, gate: &Gate) -> Choice {
        let [own, all_alpha, all_beta] = [gate.name, ALL_ALPHA, ALL_BETA].map(|name| self.0.get(name).copied());
        Choice { own, all_alpha, all_beta }
    }

    /// Only the choices that change something in this release.
    pub(crate) fn without_defaults(mut self, release: Minor) -> Self {
        let default = |name: &str| Gate::named(name).map(|gate| gate.is_on(release, Choice::default()));
        self.0.retain(|name, is_on| default(name).is_ok_and(|default| default != *is_on));
        self
    }

    /// A warning for each choice that this release cannot follow.
    pub(crate) fn ignored_in(&self, release: Minor) -> Vec<String> {
        let complaint = |(name, wanted): (&&str, &bool)| {
            let gate = Gate::named(name).ok().filter(|gate| gate.is_on(release, self.choice(gate)) != *wanted)?;
            let reason = match gate.phase(release) {
                None => format!("it came in {}", gate.first_release()),
                Some(phase) => format!("it is always {} there", if phase.is_on { "on" } else { "off" }),
            };
            Some(format!("the feature gate {name}={wanted} has no effect on {release}: {reason}"))
        };
        self.0.iter().filter_map(complaint).collect()
    }
}

impl<'de> Deserialize<'de> for FeatureGates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let mut gates = Self::default();
        for (name, is_on) in BTreeMap::<String, bool>::deserialize(deserializer)? {
            gates.set(&name, is_on).map_err(de::Error::custom)?;
        }
        Ok(gates)
    }
}

impl FromStr for FeatureGates {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut gates = Self::default();
        for pair in text.split(',').map(str::trim).filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            // Go's spellings of a boolean.
            let is_on = match value.trim() {
                "true" | "True" | "TRUE" | "t" | "T" | "1" => true,
                "false" | "False" | "FALSE" | "f" | "F" | "0" => false,
                _ => return Err(Error::new(format!("`{}` must end in =true or =false", pair))),
            };
            gates.set(name.trim(), is_on)?;
        }
        Ok(gates)
    }
}

impl fmt::Display for FeatureGates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> = self.0.iter().map(|(name, is_on)| format!("{name}={is_on}")).collect();
        formatter.write_str(&pairs.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_on(flag: &str, name: &str, release: &str) -> bool {
        let gate = Gate::named(name).unwrap();
        gate.is_on(Minor::parse(release).unwrap(), flag.parse::<FeatureGates>().unwrap().choice(gate))
    }

    #[test]
    fn a_choice_counts_only_while_the_gate_can_be_set() {
        let through = |flag| ["1.30", "1.31", "1.34", "1.35", "1.36"].map(|minor| is_on(flag, "ImageVolume", minor));
        assert_eq!(through(""), [false, false, false, true, true]);
        assert_eq!(through(" kube:ImageVolume = T ,"), [false, true, true, true, true]);
        assert_eq!(through("ImageVolume=false"), [false, false, false, false, true]);
        assert_eq!(through("AllAlpha=true"), [false, true, false, true, true]);
        assert_eq!(through("ImageVolume=false,AllBeta=true"), [false, false, false, false, true]);
    }

    #[test]
    fn each_gate_stands_once_with_its_phases_in_order() {
        assert!(Gate::all().is_sorted_by(|a, b| a.name.to_lowercase() < b.name.to_lowercase()));
        assert!(Gate::all().iter().all(|gate| gate.phases.is_sorted_by(|a, b| a.since < b.since)));
    }
}
