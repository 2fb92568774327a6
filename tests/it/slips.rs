//! The built-in rules that compare two values: what the server takes is never refused, and a slip gives one error.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, Schema};

static DEPLOYMENT: LazyLock<Schema> = LazyLock::new(|| {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only apps.v1.Deployment");
    sandbox.schema("out/*-standalone-strict/deployment-apps-v1.json")
});

/// The errors of a Deployment with these parts, where null stands for a plain one.
fn errors(labels: [Value; 2], volumes: Value, mut container: Value) -> Vec<String> {
    let [selector, labels] = labels.map(|labels| if labels.is_null() { json!({"app": "web"}) } else { labels });
    (container["name"], container["image"]) = ("web".into(), "web".into());
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [container], "volumes": volumes}});
    DEPLOYMENT.errors(&format!("spec: {}", json!({"selector": {"matchLabels": selector}, "template": template})))
}

fn mounting(mounts: &[impl AsRef<str>], volumes: &[impl AsRef<str>]) -> Vec<String> {
    let mounts: Value = mounts.iter().map(|name| json!({"name": name.as_ref(), "mountPath": name.as_ref()})).collect();
    let volumes: Value = volumes.iter().map(|name| json!({"name": name.as_ref()})).collect();
    errors(Default::default(), volumes, json!({"volumeMounts": mounts}))
}

fn requesting(resource: &str, request: Value, limit: Value) -> Vec<String> {
    let resources = json!({"requests": {resource: request}, "limits": {resource: limit}});
    errors(Default::default(), Value::Null, json!({"resources": resources}))
}

/// Spellings of an amount in ten-thousandths of a core.
fn cores(amount: u64) -> Vec<Value> {
    let decimal = amount as f64 / 10_000.0;
    vec![
        decimal.into(),
        decimal.to_string().into(),
        format!("{}m", amount as f64 / 10.0).into(),
        format!("{amount}e-4").into(),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mounts_of_volumes_pass(volumes in prop::collection::btree_set("[a-z0-9]{1,6}(-[a-z]{1,5})?", 1..6), some: Index) {
        let volumes = Vec::from_iter(volumes);
        prop_assert_eq!(mounting(&volumes[some.index(volumes.len())..], &volumes), [""; 0]);
    }

    #[test]
    fn a_selector_among_the_labels_passes(
        labels in prop::collection::btree_map("(app.kubernetes.io/)?(app|name|instance|[a-z]{1,4})", "[a-zA-Z0-9]{0,8}", 1..6),
        some: Index,
        is_null_empty: bool,
    ) {
        let selector = json!(labels.iter().skip(some.index(labels.len())).collect::<std::collections::BTreeMap<_, _>>());
        let written = labels.iter().map(|(key, value)| (key.clone(), json!((!value.is_empty() || !is_null_empty).then_some(value))));
        prop_assert_eq!(errors([selector, Value::Object(written.collect())], Value::Null, json!({})), [""; 0]);
    }

    /// The server rounds up to thousandths before it compares.
    #[test]
    fn a_request_passes_if_the_limit_rounds_up_to_it(
        millis in select(&[1, 20, 50, 100, 150, 200, 250, 300, 500, 750, 1000, 1500, 2000, 4000_u64][..]),
        less in 0..10_u64,
        spellings: [Index; 2],
    ) {
        let (requests, limits) = (cores(millis * 10), cores(millis * 10 - less));
        prop_assert_eq!(requesting("cpu", spellings[0].get(&requests).clone(), spellings[1].get(&limits).clone()), [""; 0]);
    }
}

#[test]
fn a_null_or_absent_limit_limits_nothing() {
    assert_eq!(requesting("cpu", 2.into(), Value::Null), [""; 0]);
    assert_eq!(errors(Default::default(), Value::Null, json!({"resources": {"requests": {"cpu": 2}}})), [""; 0]);
    assert_eq!(errors([json!({"app": "web", "tier": null}), Value::Null], Value::Null, json!({})), [""; 0]);
}

#[test]
fn a_slip_gives_one_error_at_its_field() {
    const CONTAINER: &str = "/spec/template/spec/containers/0";
    for (errors, place) in [
        (mounting(&["data", "log"], &["data", "logs"]), format!("{CONTAINER}/volumeMounts/1/name")),
        (mounting(&["data", "logs"], &[""; 0]), format!("{CONTAINER}/volumeMounts")),
        (requesting("memory", "1.5Gi".into(), "1024Mi".into()), format!("{CONTAINER}/resources/requests/memory")),
        (requesting("cpu", 0.5.into(), "250m".into()), format!("{CONTAINER}/resources/requests/cpu")),
        (errors([json!({"app": "wbe"}), Value::Null], Value::Null, json!({})), "/spec/selector".into()),
        (errors([json!({"k8s-app": "web"}), Value::Null], Value::Null, json!({})), "/spec/selector".into()),
    ] {
        assert!(errors.len() == 1 && errors[0].starts_with(&format!("{place}: ")), "{place}: {errors:?}");
    }
}
