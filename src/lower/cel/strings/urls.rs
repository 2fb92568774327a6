//! Patterns for the host, the port, the path and the query of `url(self)`.
//!
//! Go unescapes some parts and escapes others, so a pattern can tell only in a plain URL, whose parts are as they are written.

use super::segment::Segment;
use crate::cel::Function;
use crate::lower::cel::predicate::Predicate;
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::model::formats::PLAIN_URL;

/// The scheme and the user, if there is one.
const BEFORE_HOST: &str = "^[^/]*//([^#/?@]*@)?";
const AFTER_HOST: [char; 3] = ['#', '/', '?'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::lower::cel) enum UrlPart {
    /// With its port.
    Host,
    Hostname,
    Port,
    Path,
    /// A map, of which a pattern can tell only whether it is empty.
    Query,
}

impl UrlPart {
    pub(super) fn of(method: Function) -> Option<Self> {
        Some(match method {
            Function::GetHost => Self::Host,
            Function::GetHostname => Self::Hostname,
            Function::GetPort => Self::Port,
            Function::GetEscapedPath => Self::Path,
            Function::GetQuery => Self::Query,
            _ => return None,
        })
    }

    pub(super) fn test(self, predicate: &Predicate) -> Option<Truth> {
        let in_authority = |before: &str, stops: &[char]| {
            // Where there is a user, the host must not be looked for in its place.
            let [with_user, without] =
                ["^[^/]*//[^@]*@", "^[^/]*//"].map(|start| Segment::new(start.to_owned() + before, stops));
            Some(finds("^[^/]*//[^#/?@]*@").choose(with_user.test(predicate)?, without.test(predicate)?))
        };
        let or_empty = |is_there: &str, truth: Truth| finds(is_there).choose(truth, predicate.on_constant(&"".into()));
        Some(if_plain(match (self, predicate) {
            (Self::Host, _) => in_authority("", &AFTER_HOST)?,
            (Self::Hostname, _) => in_authority("", &['#', '/', ':', '?'])?,
            (Self::Port, _) => {
                or_empty(&format!("{BEFORE_HOST}[^#/:?@]*:[0-9]*([#/?]|$)"), in_authority("[^:]*:", &AFTER_HOST)?)
            }
            (Self::Path, _) => {
                const WITH_FIRST_SLASH: &str = "^[^/]*//[^#/?]*/";
                let path = Segment { head: "/".into(), ..Segment::new(WITH_FIRST_SLASH, &['#', '?']) };
                or_empty(WITH_FIRST_SLASH, path.test(predicate)?)
            }
            (Self::Query, Predicate::In(values)) if values[..] == [serde_json::json!({})] => !has_query(),
            (Self::Query, _) => return None,
        }))
    }
}

/// Whether the number of the query's keys is in one of these ranges.
pub(super) fn query_size(counts: &[(usize, usize)]) -> Truth {
    let if_some = match counts.iter().find(|(_, most)| *most > 0) {
        None => Truth::constant(false),
        Some((..=1, usize::MAX)) => Truth::constant(true),
        Some(_) => Truth::unknown(Cond::TRUE),
    };
    if_plain(has_query().choose(if_some, Truth::constant(counts.iter().any(|(least, _)| *least == 0))))
}

fn has_query() -> Truth {
    finds(r"^[^#?]*\?&*[^#&]")
}

fn finds(portable: &str) -> Truth {
    Truth::exactly(Cond::pattern(portable))
}

fn if_plain(truth: Truth) -> Truth {
    let is_other = !Cond::pattern(PLAIN_URL);
    Truth { yes: Cond::any([is_other.clone(), truth.yes]), no: Cond::any([is_other, truth.no]), ..truth }
}
