//! Removes credentials from text that may quote a URL.
//!
//! A URL that has been parsed prints without them (see `source::Address`). This is for all other text: a URL given in
//! the wrong place, a parser's message that quotes one, and what another program prints.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// The first group, and the second, is what stays.
const URL: &str = r#"(?x)
    (://)
    (?: [^/\s]* @                                           # a user, with or without a password
      | [^/\s:@\[]* : (?: / | \d* [^\d/\s@'"`] ) [^@\n]* @  # a password with a slash or a space, which is no port
    )?
    ( [^?\s'"`]* )                                          # the host and the path
    (?: \? [^\s'"`\\]* )?                                   # the query
"#;

/// `user:password@host`, where the scheme was forgotten.
const LOGIN_WITHOUT_SCHEME: &str = r#"(^|[\s'"`/=])[^\s'"`/:@=]+:[^\s'"`/@\\]+@"#;

/// Leaves each URL in the text without its user, password and query.
pub(crate) fn without_credentials(text: &str) -> Cow<'_, str> {
    static PATTERNS: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [URL, LOGIN_WITHOUT_SCHEME].map(|pattern| Regex::new(pattern).expect("the pattern is valid")));

    let may_hold_query = text.contains("://") && text.contains('?');
    if !text.contains('@') && !may_hold_query {
        return text.into();
    }
    let [url, login] = &*PATTERNS;
    let text = url.replace_all(text, "$1$2");
    login.replace_all(&text, "$1").into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_a_password_and_a_query_go() {
        for (text, expected) in [
            ("'https://me:p@ss@a.example/b?token=1': no", "'https://a.example/b': no"),
            ("string \"http://me:se/cr et@a.example/b\", expected", "string \"http://a.example/b\", expected"),
            ("oci://TOKEN@a.example:5000/b@1.0", "oci://a.example:5000/b@1.0"),
            ("helper::https://me:s?c#t@a.example", "helper::https://a.example"),
            ("`me:secret@a.example/b`", "`a.example/b`"),
        ] {
            assert_eq!(without_credentials(text), expected);
        }
    }

    #[test]
    fn other_uses_of_the_same_signs_stay() {
        for text in [
            "http://127.0.0.1:8000/op@v1.0:crds/a@b.yaml",
            "http://[::1]:8000/op@v1.0",
            "git@a.example:team/op@v1.0",
            "keda@2.16: did you mean `https://a.example`?",
        ] {
            assert_eq!(without_credentials(text), text);
        }
    }
}
