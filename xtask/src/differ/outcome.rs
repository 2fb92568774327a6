//! What the verdicts of the server, the schema and `check` on one object add up to.

use std::collections::HashSet;

use anyhow::Result;
use serde::Deserialize;

use super::leniency::Leniencies;
use crate::checker::Complaint;
use crate::oracle::{Cause, Verdict};
use crate::tool::{Objection, Subject, output_of};

/// The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    SchemaRejects,
    CheckRejects,
    CheckMisses,
    SchemaMisses,
}

impl Fault {
    pub(super) fn is_miss(self) -> bool {
        matches!(self, Self::CheckMisses | Self::SchemaMisses)
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::SchemaRejects => "FALSE REJECTION by the schema",
            Self::CheckRejects => "FALSE REJECTION by check",
            Self::CheckMisses => "miss by check",
            Self::SchemaMisses => "miss by the schema",
        }
    }
}

/// What the objects of one finding share.
pub(super) type Key = (Fault, String);

#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    AllAccept,
    AllReject,
    /// By a rule that the schema is not said to enforce in full.
    OnlyCheckCatches,
    Unknown,
    /// By the position of a leniency.
    Excused(usize),
    /// With the message of the side that rejects.
    Disagreement(Key, String),
}

/// What kubeschema says of an object.
#[derive(Default)]
pub(super) struct Ours {
    pub schema: Option<Objection>,
    pub check: Vec<Complaint>,
}

impl Ours {
    /// Whether some verdict of the server's would make it this fault.
    pub(super) fn may_have(&self, fault: Fault) -> bool {
        match fault {
            Fault::SchemaRejects => self.schema.is_some(),
            Fault::CheckRejects => !self.check.is_empty(),
            Fault::CheckMisses => self.check.is_empty(),
            Fault::SchemaMisses => self.schema.is_none() && !self.check.is_empty(),
        }
    }
}

/// The kinds and ids of the rules that `kubeschema rules` says the schemas enforce in part or not at all.
#[derive(Default)]
pub(super) struct Shortfalls(HashSet<(String, String)>);

impl Shortfalls {
    pub(super) fn of(subject: &Subject) -> Result<Self> {
        #[derive(Deserialize)]
        struct Account {
            kinds: Vec<Kind>,
        }
        #[derive(Deserialize)]
        struct Kind {
            kind: String,
            rules: Vec<Rule>,
        }
        #[derive(Deserialize)]
        struct Rule {
            id: String,
            enforced: String,
        }
        let Account { kinds } =
            serde_json::from_slice(&output_of(&mut subject.command(&["rules", "--json", "--spec"]))?)?;
        let of_kind = |Kind { kind, rules }| {
            rules.into_iter().filter(|rule| rule.enforced != "full").map(move |rule| (kind.clone(), rule.id))
        };
        Ok(Self(kinds.into_iter().flat_map(of_kind).collect()))
    }

    fn has(&self, kind: &str, rule: &str) -> bool {
        self.0.contains(&(kind.to_owned(), rule.to_owned()))
    }
}

pub(super) struct Excuses {
    pub leniencies: Leniencies,
    pub shortfalls: Shortfalls,
}

impl Excuses {
    pub(super) fn outcome(&self, kind: &str, server: &Verdict, ours: &Ours) -> Outcome {
        let fault = |fault, signature, message| Outcome::Disagreement((fault, signature), message);
        match (server, &ours.schema, &ours.check[..]) {
            (Verdict::Unknown(_), ..) => Outcome::Unknown,
            (Verdict::Accept, None, []) => Outcome::AllAccept,
            (Verdict::Accept, Some(objection), _) => {
                fault(Fault::SchemaRejects, signature(objection), objection.to_string())
            }
            (Verdict::Accept, None, [first, ..]) => fault(Fault::CheckRejects, first.rule.clone(), first.to_string()),
            (Verdict::Reject(_), Some(_), [_, ..]) => Outcome::AllReject,
            // Nothing excuses `check` from what even a schema sees.
            (Verdict::Reject(_), Some(objection), []) => {
                fault(Fault::CheckMisses, signature(objection), format!("the schema says {objection}"))
            }
            (Verdict::Reject(causes), None, []) => self.unless_lenient(Fault::CheckMisses, kind, causes),
            (Verdict::Reject(causes), None, complaints) => {
                match complaints.iter().find(|complaint| !self.shortfalls.has(kind, &complaint.rule)) {
                    None => Outcome::OnlyCheckCatches,
                    Some(promised) => match self.unless_lenient(Fault::SchemaMisses, kind, causes) {
                        Outcome::Disagreement(..) => {
                            fault(Fault::SchemaMisses, promised.rule.clone(), promised.to_string())
                        }
                        excused => excused,
                    },
                }
            }
        }
    }

    fn unless_lenient(&self, fault: Fault, kind: &str, causes: &[Cause]) -> Outcome {
        let covering = |cause| self.leniencies.covering(kind, cause, fault == Fault::SchemaMisses);
        match causes.iter().find(|cause| covering(cause).is_none()) {
            Some(cause) => Outcome::Disagreement((fault, cause.signature()), cause.general()),
            None => causes.first().and_then(covering).map_or(Outcome::Unknown, Outcome::Excused),
        }
    }
}

/// The same for one constraint in every kind. The schema's own path has no indexes or map keys in it.
fn signature(objection: &Objection) -> String {
    let fields = objection.keyword.split("/properties/").skip(1).filter_map(|rest| rest.split('/').next());
    Cause { field: fields.collect::<Vec<_>>().join("."), message: objection.message.clone() }.signature()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(server: &[&str], schema: Option<&str>, check: &[&str]) -> Outcome {
        let folder = tempfile::tempdir().unwrap();
        let listed = "[{pattern: '^known', reason: a signature}, {pattern: '^date', schemaOnly: true, reason: a sum}]";
        std::fs::write(folder.path().join("a.yaml"), listed).unwrap();
        let shortfalls = Shortfalls([("Pod".into(), "a/partial".into())].into());
        let causes: Vec<_> = server.iter().map(|&field| Cause { field: field.into(), message: "bad".into() }).collect();
        let ours = Ours {
            schema: schema.map(|at| Objection { at: at.into(), keyword: at.into(), message: "no match".into() }),
            check: check.iter().map(|&rule| Complaint { rule: rule.into(), ..Complaint::default() }).collect(),
        };
        let server = if causes.is_empty() { Verdict::Accept } else { Verdict::Reject(causes) };
        Excuses { leniencies: Leniencies::load(folder.path()).unwrap(), shortfalls }.outcome("Pod", &server, &ours)
    }

    fn key(outcome: Outcome) -> Key {
        match outcome {
            Outcome::Disagreement(key, _) => key,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_miss_by_check_is_excused_only_if_every_cause_is() {
        assert_eq!(outcome(&["known"], None, &[]), Outcome::Excused(0));
        assert_eq!(key(outcome(&["known", "new"], None, &[])), (Fault::CheckMisses, "new: bad".into()));
        assert_eq!(key(outcome(&["known"], Some(""), &[])).0, Fault::CheckMisses);
        assert_eq!(key(outcome(&["date"], None, &[])).0, Fault::CheckMisses);
    }

    #[test]
    fn a_schema_may_miss_what_it_does_not_promise() {
        assert_eq!(outcome(&["new"], None, &["a/partial"]), Outcome::OnlyCheckCatches);
        assert_eq!(key(outcome(&["new"], None, &["a/partial", "a/full"])), (Fault::SchemaMisses, "a/full".into()));
        assert_eq!(outcome(&["date"], None, &["a/full"]), Outcome::Excused(1));
    }

    #[test]
    fn one_constraint_is_one_false_rejection_in_every_kind() {
        let of = |prefix: &str| {
            key(outcome(&[], Some(&format!("{prefix}/properties/ports/items/properties/name/else/pattern")), &[]))
        };
        assert_eq!(of(""), (Fault::SchemaRejects, "ports.name: no match".into()));
        assert_eq!(of("/properties/template"), of(""));
        assert_eq!(key(outcome(&[], None, &["a/full"])), (Fault::CheckRejects, "a/full".into()));
    }
}
