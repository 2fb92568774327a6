//! What the search found, and whether that is a fault.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::oracle::Verdict;
use crate::text::{abridged, brief};

/// How much of a rule `kubeschema rules` says that the schema enforces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Claim {
    No,
    Partial,
    Full,
}

pub(super) struct Claims(HashMap<String, Claim>);

impl Claims {
    pub(super) fn read(account: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Account {
            kinds: Vec<Kind>,
        }
        #[derive(Deserialize)]
        struct Kind {
            rules: Vec<Rule>,
        }
        #[derive(Deserialize)]
        struct Rule {
            expression: Option<String>,
            enforced: Claim,
        }
        let Account { kinds } = serde_json::from_slice(account).context("`rules --json` printed no list of kinds")?;
        let mut claims = HashMap::new();
        for Rule { expression, enforced } in kinds.into_iter().flat_map(|kind| kind.rules) {
            let weakest = claims.entry(expression.unwrap_or_default().trim().to_owned()).or_insert(enforced);
            *weakest = enforced.min(*weakest);
        }
        Ok(Self(claims))
    }

    /// A rule that the account leaves out is held to the highest standard.
    pub(super) fn about(&self, rule: &str) -> Claim {
        self.0.get(rule.trim()).copied().unwrap_or(Claim::Full)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finding {
    /// The keyword or the rule that refused a valid resource.
    FalseRejection(String),
    /// With the server's check.
    MissedByCheck(String),
    /// The resource breaks this CEL rule, and nothing else.
    Rule { text: String, claim: Claim, is_caught: bool },
    /// The resource is wrong in another way; `missed` is the server's check, if the schema let it through.
    Other { missed: Option<String> },
}

impl Finding {
    pub(super) fn is_fault(&self) -> bool {
        matches!(
            self,
            Self::FalseRejection(_) | Self::MissedByCheck(_) | Self::Rule { claim: Claim::Full, is_caught: false, .. }
        )
    }

    /// What to call it, if the two sides disagree.
    fn heading(&self) -> Option<String> {
        let one_line = |text: &str| brief(&text.split_whitespace().collect::<Vec<_>>().join(" "), 600);
        Some(match self {
            Self::FalseRejection(keyword) => format!("FALSE REJECTION by {keyword}"),
            Self::MissedByCheck(check) => format!("MISSED by check: {check}"),
            Self::Rule { is_caught: true, .. } | Self::Other { missed: None } => return None,
            Self::Rule { text, claim: Claim::Full, .. } => {
                format!("MISSED, though said to be enforced: {}", one_line(text))
            }
            Self::Rule { text, claim: Claim::Partial, .. } => format!("missed, enforced in part: {}", one_line(text)),
            Self::Rule { text, claim: Claim::No, .. } => format!("missed, not enforced: {}", one_line(text)),
            Self::Other { missed: Some(check) } => format!("missed: {check}"),
        })
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub kinds: usize,
    pub kinds_without_start: usize,
    pub refused_definitions: usize,
    valid: usize,
    counts: BTreeMap<Finding, usize>,
    /// A resource for each disagreement, with what the side that refused it said.
    examples: BTreeMap<Finding, (Value, String)>,
}

impl Tally {
    /// Returns whether this is a disagreement that has no example yet.
    pub(super) fn count(&mut self, verdict: &Verdict, finding: Option<&Finding>) -> bool {
        self.valid += usize::from(*verdict == Verdict::Accept);
        let Some(finding) = finding else { return false };
        *self.counts.entry(finding.clone()).or_default() += 1;
        finding.heading().is_some() && !self.examples.contains_key(finding)
    }

    pub(super) fn illustrate(&mut self, finding: Option<Finding>, object: Value, said: String) {
        self.examples.extend(finding.map(|finding| (finding, (object, said))));
    }

    pub(super) fn keep(&self, folder: &Path, definitions: &[Value]) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (index, (_, (object, _))) in self.examples.iter().filter(|(finding, _)| finding.is_fault()).enumerate() {
            let defines = |definition: &&Value| definition["spec"]["names"]["kind"] == object["kind"];
            let items: Vec<&Value> = definitions.iter().filter(defines).chain([object]).collect();
            let list = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": items});
            fs::write(folder.join(format!("{index}.json")), format!("{list:#}\n"))?;
        }
        Ok(())
    }

    fn sum(&self, is_counted: impl Fn(&Finding) -> bool) -> usize {
        self.counts.iter().filter(|(finding, _)| is_counted(finding)).map(|(_, count)| count).sum()
    }

    /// Returns whether there was no fault. A run that met no valid resource proves nothing, and fails.
    pub(super) fn report(&self, is_verbose: bool) -> bool {
        for (finding, (object, said)) in self.examples.iter().filter(|(finding, _)| is_verbose || finding.is_fault()) {
            let heading = finding.heading().unwrap_or_default();
            say!("{heading} ({} times)\n  {}\n  {}", self.counts[finding], brief(said, 300), abridged(object));
        }
        let Self { kinds, kinds_without_start, refused_definitions, valid, .. } = self;
        say!("{kinds} kinds, {kinds_without_start} of them with no valid resource; {refused_definitions} CRDs refused");
        say!("{valid} valid resources, {} falsely rejected", self.sum(|it| matches!(it, Finding::FalseRejection(_))));
        for (wanted, label) in
            [(Claim::Full, "enforced"), (Claim::Partial, "partly enforced"), (Claim::No, "unenforced")]
        {
            let rule_of = |finding: &Finding| match finding {
                Finding::Rule { text, claim, .. } if *claim == wanted => Some(text.clone()),
                _ => None,
            };
            let rules = self.counts.keys().filter_map(rule_of).collect::<BTreeSet<_>>().len();
            let broken = self.sum(|finding| rule_of(finding).is_some());
            let caught = self.sum(|finding| rule_of(finding).is_some() && finding.heading().is_none());
            say!("{broken} resources break one of {rules} {label} CEL rules, {caught} caught");
        }
        let others = self.sum(|finding| matches!(finding, Finding::Other { .. }));
        say!(
            "{others} resources are wrong in other ways, {} caught",
            self.sum(|it| *it == Finding::Other { missed: None })
        );
        say!("{} invalid resources pass check", self.sum(|it| matches!(it, Finding::MissedByCheck(_))));
        *valid > 0 && !self.counts.keys().any(Finding::is_fault)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(finding: Finding) -> bool {
        let mut tally = Tally::default();
        tally.count(&Verdict::Accept, Some(&finding));
        tally.report(false)
    }

    #[test]
    fn false_rejections_broken_promises_and_empty_runs_fail() {
        let missed = |claim| Finding::Rule { text: "self > 0".into(), claim, is_caught: false };
        assert!(!passes(Finding::FalseRejection("type".into())) && !passes(missed(Claim::Full)));
        assert!(passes(missed(Claim::Partial)) && passes(Finding::Other { missed: Some("a repeated key".into()) }));
        assert!(!passes(Finding::MissedByCheck("a repeated key".into())));
        assert!(!Tally::default().report(false));
    }
}
