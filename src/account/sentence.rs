//! A rule's message is worded for the error that carries it. Here it becomes the end of a whole sentence.

/// Messages that start with one of these have their verb.
const VERBS: [&str; 6] = ["must ", "may ", "needs ", "has ", "is ", "cannot "];
const COUNTS: [&str; 3] = ["exactly one of ", "at most one of ", "at least one of "];
/// Messages with one of these are sentences already.
const CLAUSES: [&str; 4] = [" must ", " may ", " needs ", " cannot "];
const COMMANDS: [&str; 3] = ["set ", "add ", "give "];
const ASIDES: [&str; 4] = [";", ", since ", ", which ", ", as "];

/// What follows the name of the rule's place. A CRD's author writes sentences, and an overlay's mostly does not.
pub(super) fn predicate(message: &str, is_overlays: bool) -> String {
    let starts_with = |starts: &[&str]| starts.iter().any(|start| message.starts_with(start));
    let first_clause = ASIDES.iter().fold(message, |clause, aside| clause.split(aside).next().unwrap_or_default());
    let lead = match message {
        _ if starts_with(&VERBS) => " ",
        _ if message.starts_with("a match for ") => " must be ",
        _ if !is_overlays || starts_with(&COMMANDS) => ": ",
        _ if starts_with(&["needed", "required"]) => " is ",
        _ if starts_with(&COUNTS) => " must have ",
        _ if CLAUSES.iter().any(|clause| first_clause.contains(clause)) => ": ",
        _ => " must be ",
    };
    format!("{lead}{message}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sort_of_message_completes_a_sentence() {
        for (message, sentence) in [
            ("must be at most 3", "x must be at most 3"),
            ("needed unless a is set", "x is needed unless a is set"),
            ("exactly one of a, b", "x must have exactly one of a, b"),
            ("without a when b is set", "x must be without a when b is set"),
            ("set at most one of a, b", "x: set at most one of a, b"),
            ("this type needs a key", "x: this type needs a key"),
        ] {
            assert_eq!(format!("x{}", predicate(message, true)), sentence);
        }
        assert_eq!(predicate("low above high", false), ": low above high");
    }
}
