//! Cases and editor checks for the unrendered flavour.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use serde_json::Value;

use super::editor::{Editor, KITE, POD, SERVICE};
use super::{Case, Job};
use crate::examples::{Example, Expect};
use crate::json::{descendants, replaced};

const PLACEHOLDERS: [&str; 4] = ["${A}", "${A:=1}", "a-${B}", "ENC[AES256_GCM,data:YQ==,type:int]"];

const PATCH: &str = "apiVersion: apps/v1
kind: Deployment
spec:
  replicas: ${REPLICAS:=1}
  selector: null
  strategy: {$retainKeys: [type], type: Recreate}
  template:
    metadata:
      labels: {$patch: replace, '${DOMAIN}/app': a}
    spec:
      $setElementOrder/containers: [{name: a}]
      tolerations: ${TOLERATIONS}
      containers:
      - ENC[AES256_GCM,data:YQ==,type:comment]
      - {name: b, $patch: delete}
sops: {version: 3.9.0}";

/// From every tenth valid example: one with a placeholder for a value, and the same with an unknown field.
pub(super) fn cases(strict: &[Case], folder: &Path) -> Vec<Case> {
    let (mut rng, mut cases) = (Rng::with_seed(1), Vec::new());
    for Case { example, .. } in strict.iter().filter(|case| case.example.expect == Expect::Accept).step_by(10) {
        // kubeconform reads these before it looks for a schema.
        let is_free =
            |(pointer, _): &(String, &Value)| !["/apiVersion", "/kind", "/metadata", ""].contains(&pointer.as_str());
        let places: Vec<_> = descendants(&example.object).into_iter().filter(is_free).collect();
        let (Some((pointer, _)), Some(placeholder)) = (rng.choice(places), rng.choice(PLACEHOLDERS)) else { continue };
        let valid = replaced(&example.object, &pointer, placeholder.into());
        let mut invalid = valid.clone();
        invalid["unknown"] = placeholder.into();
        for (object, expect) in [(valid, Expect::Accept), (invalid, Expect::Reject)] {
            let example = Example { item: example.item.clone(), expect, object, earlier: None, ..*example };
            cases.push(Case { schema: folder.join(example.file_name()), example });
        }
    }
    cases
}

pub(super) fn what_people_see(editor: &mut Editor, job: &Job) -> Vec<Result<()>> {
    let (all, for_rendered) = (job.tree.path().join("all-unrendered.json"), job.tree.path().join("all.json"));
    let protocol = format!("{SERVICE}  ports:\n  - port: ${{PORT}}\n    protocol: ");
    let mut checks = vec![
        editor.complains(&all, PATCH, &[]),
        editor.complains(&all, &format!("{KITE}  shape: ${{SHAPE}}"), &[]),
        editor.complains(&all, &format!("{protocol}tcp"), &[(8, "\"TCP\"")]),
        editor.complains(&all, &format!("{protocol}TCP\n    prot: ${{A}}"), &[(9, "prot is not allowed")]),
        editor.complains(&all, &format!("{POD}  priority: high"), &[(8, "Expected one of integer")]),
        editor.completes(&all, &protocol, &["SCTP", "TCP", "UDP"]),
        editor.explains_offers(&all, &protocol),
        editor.hovers(&all, KITE, 6, "The wingspan, in metres."),
        editor.hovers(&all, &format!("{KITE}  shape: ${{SHAPE}}"), 7, "How it is built."),
    ];
    for text in [format!("{KITE}  "), format!("{KITE}  shape: "), format!("{POD}  "), format!("{POD}  hostPID: ")] {
        checks.push(editor.offers_the_same([&all, &for_rendered], &text));
    }
    checks
}
