//! Comparisons of two values in a CRD: equal texts and ordered amounts are never refused, and slips are.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::cel_tests::built;

type Verdict = Box<dyn Fn(&Value) -> bool + Send + Sync>;

fn two(schema: Value, rule: &str) -> Verdict {
    Box::new(built(json!({"type": "object", "properties": {"a": schema, "b": schema}}), Some(rule)).0)
}

fn text() -> Value {
    json!({"type": "string"})
}

static EQUAL: LazyLock<Verdict> = LazyLock::new(|| two(text(), "self.a == self.b"));
static AMONG: LazyLock<Verdict> =
    LazyLock::new(|| two(json!({"type": "array", "items": text()}), "self.a.all(x, x in self.b)"));
static SELECTS: LazyLock<Verdict> = LazyLock::new(|| {
    let labels = json!({"type": "object", "additionalProperties": text()});
    two(labels, "self.a.all(k, k in self.b && self.b[k] == self.a[k])")
});
static NUMBERS: LazyLock<Verdict> = LazyLock::new(|| two(json!({"type": "number"}), "self.a <= self.b"));
static DURATIONS: LazyLock<Verdict> = LazyLock::new(|| two(text(), "duration(self.a) <= duration(self.b)"));
static QUANTITIES: LazyLock<Verdict> = LazyLock::new(|| {
    let rule = "!quantity(string(self.a)).isGreaterThan(quantity(string(self.b)))";
    two(json!({"x-kubernetes-int-or-string": true}), rule)
});

/// Each suffix, with the billionths in it.
const UNITS: &[(&str, u128)] = &[
    ("n", 1),
    ("u", 1000),
    ("m", 1_000_000),
    ("", ONE),
    ("k", 1000 * ONE),
    ("e3", 1000 * ONE),
    ("Ki", ONE << 10),
    ("M", 1_000_000 * ONE),
    ("Mi", ONE << 20),
    ("G", ONE * ONE),
    ("Gi", ONE << 30),
    ("Ti", ONE << 40),
];
const ONE: u128 = 1_000_000_000;

/// The amount in this unit, rounded down or up to four places.
fn spelled(billionths: u128, (suffix, unit): (&str, u128), rounds_up: bool, style: u8) -> Value {
    let scaled = if rounds_up { (billionths * 10_000).div_ceil(unit) } else { billionths * 10_000 / unit };
    let long = format!("{}.{:04}", scaled / 10_000, scaled % 10_000);
    let short = long.trim_end_matches('0').trim_end_matches('.');
    match (style, short.parse::<i64>()) {
        (0, Ok(whole)) if suffix.is_empty() => whole.into(),
        (1, _) => format!("{long}{suffix}").into(),
        (2, _) => format!("0{short}{suffix}").into(),
        (3, _) => format!("+{short}{suffix}").into(),
        (4, _) if short.starts_with("0.") => format!("{}{suffix}", &short[1..]).into(),
        _ => format!("{short}{suffix}").into(),
    }
}

/// In billionths, and mostly at or near a round amount.
fn amounts() -> impl Strategy<Value = u128> {
    let round = select(&[0, 1, 2, 20, 30, 60, 100, 120, 128, 150, 200, 250, 256, 500, 750, 1000, 1024, 1500_u128][..]);
    let near = |(round, (_, unit), off): (u128, (&str, u128), u128)| (round * unit * (980 + off)).div_ceil(1000);
    (prop_oneof![3 => round, 1 => 0..5000_u128], select(UNITS), prop_oneof![Just(20), 0..40_u128]).prop_map(near)
}

fn texts() -> impl Strategy<Value = String> {
    prop_oneof![
        "[-a-z0-9]{0,12}",
        "[a-cé😀/\n\r\u{2028} ]{0,5}",
        select(&["app", "name", "tier"][..]).prop_map(Into::into)
    ]
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn equal_texts_are_never_refused(entries in prop::collection::btree_map(texts(), texts(), 1..6), some: Index) {
        let chosen: serde_json::Map<_, _> =
            entries.iter().skip(some.index(entries.len())).map(|(key, value)| (key.clone(), json!(value))).collect();
        let (all, chosen_values): (Vec<_>, Vec<_>) = (entries.values().collect(), chosen.values().collect());
        prop_assert!(EQUAL(&json!({"a": all[0], "b": all[0]})), "equal");
        prop_assert!(AMONG(&json!({"a": chosen_values, "b": all})), "among");
        prop_assert!(SELECTS(&json!({"a": chosen, "b": entries})), "selects");
    }

    #[test]
    fn ordered_quantities_are_never_refused(amount in amounts(), units in [select(UNITS), select(UNITS)], styles in [0..8_u8, 0..8]) {
        let pair = json!({"a": spelled(amount, units[0], false, styles[0]), "b": spelled(amount, units[1], true, styles[1])});
        prop_assert!(QUANTITIES(&pair), "{pair}");
    }

    #[test]
    fn a_quantity_is_never_put_on_the_wrong_side_of_a_literal(bound in 0..4_usize, unit in select(UNITS), style in 0..8_u8) {
        const BOUNDS: [(&str, u128); 4] = [("250m", ONE / 4), ("1.5Gi", 3 * (ONE << 29)), ("2", 2 * ONE), ("100M", ONE * ONE / 10)];
        static WITHIN: LazyLock<[Verdict; 4]> = LazyLock::new(|| BOUNDS.map(|(literal, _)| {
            let side = |field| format!("quantity(string(self.{field})).compareTo(quantity('{literal}'))");
            two(json!({"x-kubernetes-int-or-string": true}), &format!("{} <= 0 && {} >= 0", side("a"), side("b")))
        }));
        let [a, b] = [false, true].map(|rounds_up| spelled(BOUNDS[bound].1, unit, rounds_up, style));
        prop_assert!(WITHIN[bound](&json!({"a": a, "b": b})), "{a} {b}");
        let too_much = format!("{}m", BOUNDS[bound].1 / 1_000_000 + 1);
        prop_assert!(!WITHIN[bound](&json!({"a": too_much, "b": b})), "{too_much}");
    }

    #[test]
    fn ordered_numbers_and_durations_are_never_refused(low in -40..4000_i64, more in 0..3_i64, forms in [0..4_usize, 0..4]) {
        let duration = |seconds: i64, form: usize| match form {
            0 if seconds >= 0 => format!("{}m{}s", seconds / 60, seconds % 60),
            1 => format!("{}ms", seconds * 1000),
            2 if seconds % 15 == 0 => format!("{}m", seconds as f64 / 60.0),
            _ => format!("{seconds}s"),
        };
        let durations = json!({"a": duration(low, forms[0]), "b": duration(low + more, forms[1])});
        prop_assert!(DURATIONS(&durations), "{durations}");
        prop_assert!(NUMBERS(&json!({"a": low as f64 / 4.0, "b": (low + more) as f64 / 4.0})), "numbers");
    }
}

#[test]
fn everyday_slips_are_refused() {
    for (accepts, a, b) in [
        (&EQUAL, json!("config"), json!("cofnig")),
        (&EQUAL, json!(""), json!("a")),
        (&AMONG, json!(["data", "log"]), json!(["data", "logs", "cache"])),
        (&SELECTS, json!({"app": "web"}), json!({"app": "webs", "tier": "web"})),
        (&SELECTS, json!({"team": "a"}), json!({"app": "a"})),
        (&NUMBERS, json!(3), json!(2)),
        (&DURATIONS, json!("5m"), json!("90s")),
        (&QUANTITIES, json!("1.5Gi"), json!("512Mi")),
        (&QUANTITIES, json!(1), json!("500m")),
        (&QUANTITIES, json!("0.5"), json!("250m")),
    ] {
        assert!(!accepts(&json!({"a": a, "b": b})), "{a} {b}");
    }
}
