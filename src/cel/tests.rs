use serde_json::{Value as Json, json};

use super::value::{Stop, Value};
use super::{Dialect, Expression};

/// `self` is unknown.
fn verdict(text: &str) -> &'static str {
    let expression = Expression::new(text.to_owned());
    let job = move || match expression
        .evaluate(&Value::Unknown, &Dialect::CustomResource)
        .value
        .and_then(|value| value.truth())
    {
        Ok(true) => "true",
        Ok(false) => "false",
        Err(Stop::Error(_)) => "error",
        Err(Stop::Unknown) => "unknown",
        Err(Stop::TooCostly) => "too costly",
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(job).unwrap().join().unwrap()
}

#[test]
fn expressions_mean_what_they_do_to_the_server() {
    let facts = include_str!("../../tests/fixtures/cel/facts.txt").lines();
    let is_wrong = |fact: &&str| match fact.strip_prefix("error: ") {
        Some(text) => verdict(text) != "error",
        None => verdict(fact) != "true",
    };
    let wrong: Vec<&str> = facts.filter(|line| !line.is_empty() && !line.starts_with('#')).filter(is_wrong).collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn what_is_unknown_decides_nothing() {
    for text in ["self.a", "self.a || 1 / 0 == 0", "[1].all(x, x == self)", "laterFunction(1)", "1 +"] {
        assert_eq!(verdict(text), "unknown", "{text}");
    }
    assert_eq!([verdict("self.a || true"), verdict("self.a && false")], ["true", "false"]);
}

#[test]
fn what_releases_differ_on_or_we_cannot_represent_is_unknown() {
    for text in [
        "isURL('https://[a]/')",
        "isURL('https://a:1:2/')",
        "url('/a#b') == url('/a#c')",
        "url('/?a=%ff').getQuery().size() == 1",
        "format.dns1123Label().validate('A_').value()[0].contains('a')",
        "quantity('2') == quantity('1').add(1)",
        "quantity('1e40').isLessThan(quantity('2e40'))",
        "string([1].filter(x, false).sum()) == '0'",
        "[1.0, 0.0 / 0.0].isSorted()",
        "'a'.indexOf('', -1) == -1",
        "optional.of('1').optMap(x, quantity(x)).value().isInteger()",
        "double('1_0') == 10.0",
    ] {
        assert_eq!(verdict(text), "unknown", "{text}");
    }
}

#[test]
fn a_rule_that_explodes_is_stopped() {
    for text in [
        format!("['ab']{}.size() == 0", ".map(x, x + x + x + x)".repeat(30)),
        format!("[[1]]{}.size() == 0", ".map(x, x + x + x + x)".repeat(30)),
        format!("[1]{}.all(x, x == x)", ".map(x, [x, x, x, x])".repeat(30)),
        format!("['aaaaaaaa']{}.size() == 0", ".map(x, x.replace('a', x))".repeat(8)),
        "lists.range(9000).all(x, lists.range(9000).all(y, true))".to_owned(),
        "lists.range(9000000000000).size() == 0".to_owned(),
    ] {
        assert_eq!(verdict(&text), "too costly", "{text}");
    }
}

/// Each is tried on a short list, which is scanned, and with that list made long enough for an index.
#[test]
fn a_search_through_an_index_gives_what_a_scan_gives() {
    let searches = [
        "self.list.exists(v, v.name == x)",
        "self.list.exists(v, v.size > 1 && x == v.name)",
        "self.list.exists_one(v, x in [v.name, v.alias])",
        "self.list.all(v, v.name != x && v.parts.all(p, p != x))",
        "(self.list + []).filter(v, v.name == x || v.parts.exists(p, v.name + p == x)).size() == 1",
        "x in self.names",
    ];
    let item = |name: Json, size: i64| json!({"name": name, "alias": "alias", "size": size, "parts": ["p"]});
    for own in [
        json!([item("a".into(), 1), item("b".into(), 2), item(1.into(), 2)]),
        json!([{"size": 2}, item(json!(1.0), 2)]),
    ] {
        for (search, sought) in
            searches.iter().flat_map(|one| ["'a'", "'b'", "'ap'", "'p'", "'z'", "1"].map(|x| (one, x)))
        {
            let rule = Expression::new(format!("[{sought}].all(x, {search})"));
            let [scanned, indexed] = [1, 100].map(|padding| {
                let others = (0..padding)
                    .map(|number| json!({"name": format!("n{number}"), "alias": "", "size": 0, "parts": []}));
                let list: Vec<Json> = others.chain(own.as_array().unwrap().clone()).collect();
                let object =
                    json!({"names": list.iter().map(|item| item["name"].clone()).collect::<Json>(), "list": list});
                rule.evaluate(&Value::of(&object), &Dialect::CustomResource).value.and_then(|value| value.truth())
            });
            assert_eq!(scanned, indexed, "{}", rule.text);
        }
    }
}

#[test]
fn searching_a_list_for_each_of_its_items_takes_linear_steps() {
    let rule = Expression::new("self.all(a, (self + []).exists(b, b.name == a.name))");
    let cost = |length: usize| {
        let list: Json = (0..length).map(|number| json!({"name": number.to_string()})).collect();
        rule.evaluate(&Value::of(&list), &Dialect::CustomResource).cost
    };
    assert!(cost(2000) <= 10 * cost(200), "{} against {}", cost(2000), cost(200));
}
