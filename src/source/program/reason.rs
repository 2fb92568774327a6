//! Shortens what a failed program wrote to standard error, for one line of an error message.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

use crate::credentials::without_credentials;

/// Of a long text, this many lines are kept from each end: a reason comes before its advice, or after its trace.
const LINES_AT_EACH_END: usize = 6;
const MAX_LINE_LENGTH: usize = 500;
/// A shorter secret is hidden only inside URLs, since it would also match parts of ordinary words.
const MIN_SECRET_LENGTH: usize = 4;

/// Gives each distinct line once. The last is seldom enough: a login plugin's reason comes before kubectl's.
pub(super) fn summarize(stderr: &str, secrets: &[String]) -> Option<String> {
    let mut text = without_credentials(stderr).into_owned();
    for secret in secrets.iter().filter(|secret| secret.len() >= MIN_SECRET_LENGTH) {
        text = text.replace(secret, "***");
    }
    let distinct: IndexSet<String> = text.lines().map(tidy).filter(|line| !line.is_empty()).collect();
    let mut lines = Vec::from_iter(distinct);
    if lines.len() > 2 * LINES_AT_EACH_END {
        lines.splice(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END, ["…".to_owned()]);
    }
    (!lines.is_empty()).then(|| lines.join("; "))
}

fn tidy(line: &str) -> String {
    const COLOUR: &str = r"\x1b\[[0-9;]*[A-Za-z]";
    const KLOG_HEADER: &str = r"^[IWEF]\d{4} [\d:.]+ +\d+ \S+\] ";
    static DECORATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&[COLOUR, KLOG_HEADER].join("|")).expect("the pattern is valid"));

    // A progress meter overwrites itself after a carriage return.
    let as_last_shown = line.trim_end().rsplit('\r').next().unwrap_or_default();
    let plain = DECORATION.replace_all(as_last_shown, "").replace('\t', " ");
    plain.trim().chars().take(MAX_LINE_LENGTH).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_has_each_line_once_without_stamps_colours_progress_or_secrets() {
        let stderr = "\x1b[31mtoken hunter2 has expired\x1b[0m\n\
            E0102 09:01:10.462507    7682 memcache.go:265] no list\n\
            token hunter2 has expired\n\n\
            E0102 09:01:10.471483    7682 memcache.go:265] no list\n\
            10%\r20%\rcannot reach 'https://me:p@ss@a.example/b?token=1': \x07\r\n";
        let expected = "token *** has expired; no list; cannot reach 'https://a.example/b': \x07";
        assert_eq!(summarize(stderr, &["hunter2".into()]).unwrap(), expected);
    }

    #[test]
    fn a_long_text_keeps_both_ends() {
        let stderr: String = (1..=99).map(|number| format!("{number}\n")).collect();
        assert_eq!(summarize(&stderr, &[]).unwrap(), "1; 2; 3; 4; 5; 6; …; 94; 95; 96; 97; 98; 99");
    }
}
