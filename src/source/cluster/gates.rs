//! A cluster's feature gates, from the metrics of its API server.

use crate::model::gates::FeatureGates;

/// None if the metrics name no gate, as before 1.26. A gate that the table lacks changes no rule.
pub(super) fn from_metrics(metrics: &str) -> Option<FeatureGates> {
    let mut gates = FeatureGates::default();
    for sample in metrics.lines().filter_map(|line| line.strip_prefix("kubernetes_feature_enabled{")) {
        let name = sample.split_once("name=\"").and_then(|(_, rest)| rest.split_once('"')).map(|(name, _)| name);
        let value = sample.rsplit_once('}').and_then(|(_, rest)| rest.split_whitespace().next());
        if let Some((name, value)) = name.zip(value) {
            _ = gates.set(name, value == "1");
        }
    }
    (!gates.is_empty()).then_some(gates)
}
