use ::regex::Regex;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn portable_patterns_are_left_as_they_are() {
    for pattern in [
        r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$",
        r"^(?:[0-9]{1,5}(h|m|s|ms)){1,4}$",
        r"^(\*\.)?[^/]+|a{2,}|[a\-z_.-]|(x|)$",
        "",
    ] {
        assert_eq!(portable(pattern).as_deref(), Ok(pattern));
    }
}

#[test]
fn syntax_that_only_go_reads_is_rewritten() {
    for (re2, expected) in [
        (r"^(?i)(on|off)$", "^([Oo][Nn]|[Oo][Ff][Ff])$"),
        (r"(a(?i)b|c)d", "(a[Bb]|[Cc])d"),
        (r"(?i:a(?-i)b)c", "(?:[Aa]b)c"),
        (r"(?i)k", "[Kk\u{212A}]"),
        (r"\A[[:alpha:]][[:^digit:]]\z", "^[A-Za-z][^0-9]$"),
        (r"(?P<year>\d+?)(?<rest>.)", r"([0-9]+)([^\n])"),
        (r"(?s).", r"[\s\S]"),
        (r"\s\S", r"[\t\n\f\r ][^\t\n\f\r ]"),
        (r"\_\:\@\-\/\<", "_:@-/<"),
        (r"[\w-.]", r"[0-9A-Za-z_\-.]"),
        (r"[a&&b][+--][a[b][]a]", r"[a&\x26b][+-\-][a\[b][\]a]"),
        (r"a{b{,2}c{01}]", r"a\{b\{,2\}c\{01\}\]"),
        (r"\Qa.b\E+\Q(", r"a\.b+\("),
        (r"\012\x{41}\x42\v", r"\nAB\x0B"),
        (r"^*(?:)+", "(^)*()+"),
        (r"(?m)^a$", r"(^|\n)a($|\n)"),
        (r"[\x{80}-\x{10FFFF}]😀+", r"[^\x00-\x7F](😀)+"),
    ] {
        assert_eq!(portable(re2).as_deref(), Ok(expected), "{re2}");
    }
}

#[test]
fn what_has_no_portable_form_is_refused_with_the_reason() {
    for (re2, reason) in [
        (r"\bword", "word boundary"),
        (r"\p{L}", "Unicode class"),
        (r"(?m)a$b", "line anchor"),
        (r"[😀-😏]", "U+FFFF"),
        (r"\x{D800}", "no character"),
        (r"a{1001}", "1000 times"),
        (r"(a{100}){11}", "1000 times"),
        (r"a{99999999999}", "1000 times"),
        (r"(?=a)", "look-ahead"),
        (r"(?<!a)b", "look-behind"),
        (r"(a)\1", "unknown escape"),
        (r"\u0041", "unknown escape"),
        (r"a**", "follows a repeat"),
        (r"*a", "follows nothing"),
        (r"a{3,2}", "below its minimum"),
        (r"[z-a]", "backwards"),
        (r"[[:nope:]]", "POSIX"),
        (r"[a", "never closed"),
        (r"(a", "never closed"),
        (r"a)", "closes nothing"),
    ] {
        let error = portable(re2).unwrap_err();
        assert!(error.contains(reason), "{re2}: {error}");
    }
}

#[test]
fn deep_and_huge_patterns_are_refused() {
    for (re2, reason) in [
        ("(".repeat(20_000), "nest"),
        ("(".repeat(40) + &")".repeat(40), "nest"),
        ("a".repeat(1 << 20), "longer than"),
        (".{1000}".repeat(100), "unfold"),
        (format!("a{}", "*(?i)".repeat(5000)), "repeats a repeat"),
        (format!("(?i){}", r"[\x00-\x{FFFF}]".repeat(1000)), "too many characters"),
    ] {
        let error = portable(&re2).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn the_largest_patterns_still_compile_in_rust() {
    for unit in [".{0,1000}", "[a-z0-9]{0,1000}", "(é|[α-ω]){1000}"] {
        let largest = (1..).map_while(|count| portable(&unit.repeat(count)).ok()).last().unwrap();
        assert!(Regex::new(&largest).is_ok(), "{unit}");
    }
}

#[test]
fn unicode_classes_are_bounded_from_both_sides_and_exact_on_ascii() {
    assert_eq!(wider(r"^\p{Lu}$").unwrap(), r"^[^\x00-@\[-\x7F]$");
    assert_eq!(narrower(r"^[\pN_]$").unwrap(), "^[0-9_]$");
    assert_eq!(wider(r"[^\pN]").unwrap(), "[^0-9]");
}

/// Pairs of a Go spelling and the `regex` crate's spelling of the same thing.
const ATOMS: &[(&str, &str)] = &[
    ("a", "a"),
    ("K", "K"),
    ("é", "é"),
    ("😀", "😀"),
    (r"\_", "_"),
    (r"\-", "-"),
    ("]", r"\]"),
    ("(?:{)", r"\{"),
    (r"\012", r"\n"),
    (r"(?:\Q.&\E)", r"(?:\.&)"),
    (".", "."),
    ("^", "^"),
    ("$", "$"),
    (r"\A", r"\A"),
    (r"\z", r"\z"),
    (r"\b", r"(?-u:\b)"),
    (r"\d", "[0-9]"),
    (r"\W", "[^0-9A-Za-z_]"),
    (r"\S", r"[^\t\n\f\r ]"),
    (r"\pL", r"\pL"),
];
const MEMBERS: &[(&str, &str)] = &[
    ("a-k", "a-k"),
    ("&", r"\&"),
    ("~", r"\~"),
    ("[", r"\["),
    (r"\^", r"\^"),
    (r"\-", r"\-"),
    ("+--", r"+-\-"),
    (r"\w-.", r"0-9A-Za-z_\-."),
    (r"\s", r"\t\n\f\r "),
    (r"\D", "[^0-9]"),
    ("[:upper:]", "A-Z"),
    ("[:^alpha:]", "[^A-Za-z]"),
    ("😀-😏", "😀-😏"),
    (r"\p{Ll}", r"\p{Ll}"),
    (r"\PN", r"\PN"),
];

type Spellings = (String, String);

fn wrapped(before: &str, parts: &[Spellings], between: &str, after: &str) -> Spellings {
    let (go, rust): (Vec<_>, Vec<_>) = parts.iter().cloned().unzip();
    let join = |parts: Vec<String>| format!("{before}{}{after}", parts.join(between));
    (join(go), join(rust))
}

fn spellings() -> impl Strategy<Value = Spellings> {
    use prop::collection::vec;
    use prop::sample::select;
    let one_of = |pairs: &'static [(&str, &str)]| select(pairs).prop_map(|(go, rust)| (go.into(), rust.into()));
    let class =
        (select(&["[", "[^"][..]), vec(one_of(MEMBERS), 1..4)).prop_map(|(open, all)| wrapped(open, &all, "", "]"));
    let node = prop_oneof![3 => one_of(ATOMS), 1 => class].prop_recursive(3, 12, 3, |inner| {
        let open = select(&["(", "(?:", "(?i:", "(?s:", "(?m:", "((?i)", "(?-i:"][..]);
        let close = select(&[")", ")", ")*", ")+?", ")?", "){2}", "){0,2}"][..]);
        (open, vec(inner, 1..4), select(&["", "|"][..]), close)
            .prop_map(|(open, parts, between, close)| wrapped(open, &parts, between, close))
    });
    (select(&["", "^", "(?i)^", "(?m)^"][..]), vec(node, 1..3), select(&["", "$"][..]))
        .prop_map(|(before, parts, after)| wrapped(before, &parts, "", after))
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_rewritten_pattern_matches_what_the_original_does(
        (go, rust) in spellings(),
        texts in prop::collection::vec("[-aAkK\u{212A}éÉ😀_.&~^,7 \n\r\\[\\]{]{0,3}", 40),
    ) {
        let original = Regex::new(&rust).unwrap();
        let compiled = |pattern: String| Regex::new(&pattern).unwrap();
        let (most, least) = (compiled(wider(&go).unwrap()), compiled(narrower(&go).unwrap()));
        let exact = portable(&go).ok().map(|pattern| compiled(pattern.to_string()));
        for text in &texts {
            let expected = original.is_match(text);
prop_assert_eq!(regex::search(&go, text), Ok(expected), "{:?}", text);
            prop_assert!(least.is_match(text) <= expected && expected <= most.is_match(text), "{text:?}");
            prop_assert!(exact.as_ref().is_none_or(|exact| exact.is_match(text) == expected), "{text:?}");
        }
    }

    #[test]
    fn any_text_is_refused_or_gives_a_pattern_that_is_already_portable(
        texts in prop::collection::vec(r"[-a1,:^$.*+?|(){}\[\]\\&<>PpQExisdé😀]{0,12}", 20),
    ) {
        for pattern in texts.iter().filter_map(|text| wider(text).ok()) {
            prop_assert!(Regex::new(&pattern).is_ok(), "{pattern}");
            prop_assert_eq!(portable(&pattern), Ok(pattern.into()));
        }
    }

    #[test]
    fn a_literal_matches_its_own_text_and_no_near_miss(text in "[ -~\n\t\u{A0}é😀]{1,8}") {
        let pattern = Regex::new(&format!("^{}$", literal(&text))).unwrap();
        let near_miss: String = std::iter::once('¤').chain(text.chars().skip(1)).collect();
        prop_assert!(pattern.is_match(&text) && !pattern.is_match(&near_miss));
    }
}
