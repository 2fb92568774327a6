use super::Expression;
use super::constant::NoObject;
use super::value::{Stop, Value};

/// `self` is unknown.
fn verdict(text: &str) -> &'static str {
    let expression = Expression::new(text.to_owned());
    let job = move || match expression.evaluate(&Value::Unknown, &NoObject).value.and_then(|value| value.truth()) {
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
