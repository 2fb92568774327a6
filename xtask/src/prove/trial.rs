//! Classifies the four answers for one example, and works out which releases an item's examples fit.

use crate::compare::Rejection;
use crate::examples::{Example, Expect};
use crate::lab::Release;
use crate::oracle::Verdict;

/// One example on one release.
pub(super) struct Trial {
    pub release: Release,
    pub example: Example,
    pub server: Verdict,
    pub schema: Option<Rejection>,
    pub check: Option<Rejection>,
}

/// The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Problem {
    FalseRejection,
    FalseRejectionByCheck,
    DeclaredReject,
    DeclaredAccept,
    Miss,
    MissByCheck,
    Unknown,
}

impl Problem {
    pub(super) fn fails(self) -> bool {
        self != Self::Unknown
    }

    pub(super) fn text(self) -> &'static str {
        match self {
            Self::FalseRejection => "FALSE REJECTION: the server accepts, the schema rejects",
            Self::FalseRejectionByCheck => "FALSE REJECTION: the server accepts, `check` rejects",
            Self::DeclaredReject => "declared reject, but the server, the schema and `check` accept",
            Self::DeclaredAccept => "declared accept, but the server rejects",
            Self::Miss => "miss: the server rejects as declared, the schema accepts",
            Self::MissByCheck => "miss: the server rejects as declared, `check` accepts",
            Self::Unknown => "note: the server's answer is not about the object",
        }
    }
}

impl Trial {
    /// An example says nothing about a release that lacks one of its fields.
    pub(super) fn is_void(&self) -> bool {
        let lacks_field =
            |cause: &crate::oracle::Cause| cause.field.is_empty() && cause.message.contains("unknown field");
        self.schema.is_some() && matches!(&self.server, Verdict::Reject(causes) if causes.iter().any(lacks_field))
    }

    pub(super) fn problem(&self) -> Option<Problem> {
        match (&self.server, self.example.expect) {
            (Verdict::Accept, _) if self.schema.is_some() => Some(Problem::FalseRejection),
            (Verdict::Accept, _) if self.check.is_some() => Some(Problem::FalseRejectionByCheck),
            _ if !self.example.applies || self.is_void() => None,
            (Verdict::Unknown(_), _) => Some(Problem::Unknown),
            (Verdict::Accept, Expect::Reject) => Some(Problem::DeclaredReject),
            (Verdict::Reject(_), Expect::Accept) => Some(Problem::DeclaredAccept),
            (Verdict::Reject(_), Expect::Reject) if self.example.expressible && self.schema.is_none() => {
                Some(Problem::Miss)
            }
            (Verdict::Reject(_), Expect::Reject) if self.example.checkable && self.check.is_none() => {
                Some(Problem::MissByCheck)
            }
            _ => None,
        }
    }

    /// Whether the server answers as declared, if it answers at all.
    fn bears_out(&self) -> Option<bool> {
        let answered = !self.is_void() && !matches!(self.server, Verdict::Unknown(_));
        answered.then(|| (self.server == Verdict::Accept) == (self.example.expect == Expect::Accept))
    }
}

/// The releases that answer one item's examples, each with whether it bears all of them out.
fn evidence(trials: &[Trial]) -> Vec<(Release, bool)> {
    let of_release = |trials: &[Trial]| {
        Some((trials[0].release, trials.iter().filter_map(Trial::bears_out).reduce(|all, this| all && this)?))
    };
    trials.chunk_by(|a, b| a.release == b.release).filter_map(of_release).collect()
}

/// Releases outside the item's range where it holds all the same, and where nothing else catches its rejects.
pub(super) fn uncovered(trials: &[Trial]) -> Vec<Release> {
    let slips_through = |release| {
        let mut outside = trials.iter().filter(|trial| trial.release == release && !trial.example.applies);
        outside.any(|trial| {
            let Trial { example, schema, check, .. } = trial;
            let passes = example.expressible && schema.is_none() || example.checkable && check.is_none();
            passes && matches!(trial.server, Verdict::Reject(_))
        })
    };
    let holding = evidence(trials).into_iter().filter(|&(release, holds)| holds && slips_through(release));
    holding.map(|(release, _)| release).collect()
}

/// The `since` and `until` that fit the servers' answers, if the item does not have them already.
pub(super) fn fitting_range(trials: &[Trial]) -> Option<String> {
    let evidence = evidence(trials);
    let applies = |release| trials.iter().any(|trial| trial.release == release && trial.example.applies);
    if evidence.iter().all(|&(release, holds)| holds == applies(release)) {
        return None;
    }
    let range = |run: &[(Release, bool)]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let since = (Some(&first) != evidence.first()).then(|| format!("since: \"{}\"", first.0));
        let until = (Some(&last) != evidence.last()).then(|| format!("until: \"{}\"", last.0));
        match since.into_iter().chain(until).collect::<Vec<_>>() {
            bounds if bounds.is_empty() => "no bound among these releases".to_owned(),
            bounds => bounds.join(", "),
        }
    };
    let ranges: Vec<String> = evidence.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1).map(range).collect();
    (!ranges.is_empty()).then(|| ranges.join("; and a variant with "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::Item;
    use crate::lab::PROVEN;
    use crate::oracle::Cause;

    fn rejection(message: &str) -> Verdict {
        Verdict::Reject(vec![Cause { field: String::new(), message: message.into() }])
    }

    fn trial(expect: Expect, applies: bool, server: Verdict, both_reject: bool) -> Trial {
        let item = Item { file: "a.yaml".into(), line: 1, id: "a/b".into() };
        let example = Example {
            item,
            expect,
            applies,
            expressible: true,
            checkable: true,
            object: ().into(),
            earlier: None,
            is_for_warning: false,
        };
        let (schema, check) = (both_reject.then(Rejection::default), both_reject.then(Rejection::default));
        Trial { release: PROVEN[0], example, server, schema, check }
    }

    /// A reject example on successive releases: whether the item applies, and whether the server rejects.
    fn series(releases: &[(bool, bool)]) -> Vec<Trial> {
        let on = |(&(applies, rejects), release)| {
            let server = if rejects { rejection("no") } else { Verdict::Accept };
            Trial { release, ..trial(Expect::Reject, applies, server, applies) }
        };
        releases.iter().zip(PROVEN).map(on).collect()
    }

    #[test]
    fn each_disagreement_has_its_problem() {
        use Expect::{Accept, Reject};
        for (trial, problem) in [
            (trial(Accept, true, Verdict::Accept, false), None),
            (trial(Reject, true, rejection("no"), true), None),
            (trial(Reject, false, Verdict::Accept, false), None),
            (trial(Accept, true, rejection("unknown field x"), true), None),
            (trial(Reject, false, Verdict::Accept, true), Some(Problem::FalseRejection)),
            (trial(Reject, true, Verdict::Accept, false), Some(Problem::DeclaredReject)),
            (trial(Accept, true, rejection("no"), true), Some(Problem::DeclaredAccept)),
            (trial(Reject, true, rejection("no"), false), Some(Problem::Miss)),
            (trial(Accept, true, Verdict::Unknown(String::new()), false), Some(Problem::Unknown)),
        ] {
            assert_eq!(trial.problem(), problem);
        }
    }

    #[test]
    fn an_inexpressible_reject_must_fail_check_unless_it_is_left_to_the_server() {
        let mut trial = trial(Expect::Reject, true, rejection("no"), false);
        trial.example.expressible = false;
        assert_eq!(trial.problem(), Some(Problem::MissByCheck));
        trial.example.checkable = false;
        assert_eq!(trial.problem(), None);
        (trial.server, trial.check) = (Verdict::Accept, Some(Rejection::default()));
        assert_eq!(trial.problem(), Some(Problem::FalseRejectionByCheck));
    }

    #[test]
    fn the_range_follows_the_servers() {
        let middle = series(&[(true, false), (true, true), (true, true), (true, false)]);
        assert_eq!(fitting_range(&middle).unwrap(), r#"since: "1.29", until: "1.30""#);
        let ends = series(&[(true, true), (true, false), (true, true)]);
        assert_eq!(fitting_range(&ends).unwrap(), r#"until: "1.25"; and a variant with since: "1.30""#);
        assert_eq!(fitting_range(&series(&[(false, false), (true, true)])), None);
    }

    #[test]
    fn a_range_is_too_narrow_unless_another_item_covers_the_release() {
        let mut trials = series(&[(false, true), (true, true)]);
        assert_eq!(uncovered(&trials), [PROVEN[0]]);
        (trials[0].schema, trials[0].check) = (trials[1].schema.clone(), trials[1].check.clone());
        assert_eq!(uncovered(&trials), []);
    }
}
